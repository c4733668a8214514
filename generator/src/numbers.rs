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

/// An integer of that width with a shape that rewrites look for: small, a power of two, a mask or an extreme.
pub(crate) fn pattern(rng: &mut Rng, width: u32) -> u64 {
    let (high, sign) = (rng.below(width.min(64).into()), mask(width) / 2 + 1);
    let power = 1u64 << if rng.chance(50) { high.min(rng.between(1, 4)) } else { high };
    match rng.below(32) {
        0..=3 => 0,
        4..=7 => 1,
        8..=11 => u64::MAX,
        12..=16 => power,
        17..=19 => power | (power - 1),
        20..=21 => power.wrapping_neg(),
        22..=23 => sign,
        24 => sign - 1,
        25..=27 => rng.between(2, 12),
        28 => u64::from(width) - rng.below(2),
        _ => integer(rng, width),
    }
}

/// An integer of that width that has to do with `number`.
pub(crate) fn related(rng: &mut Rng, number: u64, width: u32) -> u64 {
    let bit = 1u64 << (number % u64::from(width.min(64)));
    match rng.below(22) {
        0..=6 => number,
        7..=8 => number.wrapping_add(1),
        9..=10 => number.wrapping_sub(1),
        11..=12 => number.wrapping_neg(),
        13..=14 => !number,
        15 => u64::from(width).wrapping_sub(number),
        16 => bit,
        17 => rng.pick(&[bit - 1, bit.wrapping_neg(), mask(width) / bit]),
        18 => number.trailing_zeros().into(),
        19 => number.wrapping_mul(rng.between(2, 4)),
        20 => (number & mask(width)) >> 1,
        _ => number ^ (mask(width) / 2 + 1),
    }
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
