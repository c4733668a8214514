//! The text format writes narrow floats as doubles. These conversions are exact, NaNs included.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::FloatKind;

const DOUBLE_FRACTION_BITS: u32 = 52;

fn narrow<To: Float>(bits: u64) -> Option<u128>
where
    Double: FloatConvert<To>,
{
    if f64::from_bits(bits).is_nan() {
        // A conversion would make a signalling NaN quiet.
        let dropped = DOUBLE_FRACTION_BITS - (To::PRECISION as u32 - 1);
        let fraction = bits & ((1 << DOUBLE_FRACTION_BITS) - 1);
        let sign = u128::from(bits >> 63) << (To::BITS - 1);
        return (fraction.trailing_zeros() >= dropped)
            .then(|| sign | To::INFINITY.to_bits() | u128::from(fraction >> dropped));
    }
    let mut inexact = false;
    let narrowed: To = Double::from_bits(bits.into()).convert(&mut inexact).value;
    (!inexact).then(|| narrowed.to_bits())
}

impl FloatKind {
    /// The double with these bits in this format, if that is no wider and holds it exactly.
    pub(crate) fn narrow_double(self, bits: u64) -> Option<u128> {
        match self {
            Self::Double => Some(bits.into()),
            Self::Float => narrow::<Single>(bits),
            Self::Half => narrow::<Half>(bits),
            Self::BFloat => narrow::<BFloat>(bits),
            Self::X86Fp80 | Self::Fp128 | Self::PpcFp128 => None,
        }
    }
}

/// The bits of the double that stands for the `float` with these bits.
pub(crate) fn widen_float(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if value.is_nan() {
        u64::from(bits >> 31) << 63 | f64::INFINITY.to_bits() | u64::from(bits & 0x7F_FFFF) << 29
    } else {
        f64::from(value).to_bits()
    }
}
