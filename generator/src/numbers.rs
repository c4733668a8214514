//! Numbers worth trying, and their encodings.

use ir::FloatKind;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use crate::rng::Rng;

/// The low `width` bits set, or all 64.
pub(crate) fn mask(width: u32) -> u64 {
    u64::MAX >> 64u32.saturating_sub(width)
}

/// `bits`, an integer of that width, extended by its sign.
pub(crate) fn sign_extend(bits: u64, width: u32) -> u64 {
    let unused = 64u32.saturating_sub(width);
    ((bits << unused) as i64 >> unused) as u64
}

/// An integer of that width: mostly small, or next to a power of two.
pub(crate) fn integer(rng: &mut Rng, width: u32) -> u64 {
    let near = rng.pick(&[0, 0, 1, u64::MAX, u64::MAX]);
    let number = match rng.below(20) {
        0..=8 => rng.below(9),
        9..=10 => rng.below(5).wrapping_neg(),
        11..=12 => rng.below(200),
        13..=15 => (mask(width) / 2 + 1).wrapping_add(near),
        16..=18 => (1u64 << rng.below(width.min(64).into())).wrapping_add(near),
        _ => rng.bits(),
    };
    number & mask(width)
}

pub(crate) fn float(rng: &mut Rng) -> f64 {
    const SPECIAL: &[f64] =
        &[0.0, 0.0, 1.0, 0.5, 2.0, f64::INFINITY, f64::MAX, 1e-320, 1e-42, 3e38, 2147483648.0, 0.1];
    let magnitude = match rng.below(20) {
        0 => return f64::NAN,
        1..=11 => rng.pick(SPECIAL),
        _ => rng.below(1200) as f64 / 4.0,
    };
    if rng.chance(35) { -magnitude } else { magnitude }
}

/// The bits of the number of that format nearest to `value`, or with a `step` of 1 or -1 those of
/// the one above or below it.
pub(crate) fn float_bits(kind: FloatKind, value: f64, step: i8) -> u128 {
    fn encode<F: Float>(value: f64, step: i8) -> u128
    where
        Double: FloatConvert<F>,
    {
        let nearest: F = Double::from_bits(value.to_bits().into()).convert(&mut false).value;
        match step {
            0 => nearest,
            1.. => nearest.next_up().value,
            _ => nearest.next_down().value,
        }
        .to_bits()
    }

    match kind {
        FloatKind::Half => encode::<Half>(value, step),
        FloatKind::BFloat => encode::<BFloat>(value, step),
        FloatKind::Float => encode::<Single>(value, step),
        // The low half of a `ppc_fp128` is its leading double.
        FloatKind::Double | FloatKind::PpcFp128 => encode::<Double>(value, step),
        FloatKind::X86Fp80 => encode::<X87DoubleExtended>(value, step),
        FloatKind::Fp128 => encode::<Quad>(value, step),
    }
}
