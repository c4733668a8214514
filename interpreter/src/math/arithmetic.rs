//! The operations whose result IEEE 754 fixes.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;
use rustc_apfloat::{Float, Round, ieee};

use super::format::{Format, Parts};

/// Evaluates `$body` with the named bit patterns rebound to soft floats of `$format`.
macro_rules! soft {
    ($format:expr, |$($x:ident),+| $body:expr) => {
        match $format {
            Format::Half => { $(let $x = ieee::Half::from_bits($x);)+ $body }
            Format::BFloat => { $(let $x = ieee::BFloat::from_bits($x);)+ $body }
            Format::Single => { $(let $x = ieee::Single::from_bits($x);)+ $body }
            Format::Double => { $(let $x = ieee::Double::from_bits($x);)+ $body }
            Format::X87 => { $(let $x = ieee::X87DoubleExtended::from_bits($x);)+ $body }
            Format::Quad => { $(let $x = ieee::Quad::from_bits($x);)+ $body }
        }
    };
}

/// Like `soft!` for an operation that gives a float, which is a NaN if any operand is.
macro_rules! operation {
    ($format:ident, |$($x:ident),+| $body:expr) => {
        match [$($x),+].into_iter().find(|&x| $format.is_nan(x)) {
            Some(nan) => $format.convert_nan($format, nan),
            None => soft!($format, |$($x),+| $body.value.to_bits()),
        }
    };
}

pub fn add(format: Format, a: u128, b: u128) -> u128 {
    operation!(format, |a, b| a + b)
}

pub fn sub(format: Format, a: u128, b: u128) -> u128 {
    operation!(format, |a, b| a - b)
}

pub fn mul(format: Format, a: u128, b: u128) -> u128 {
    operation!(format, |a, b| a * b)
}

pub fn div(format: Format, a: u128, b: u128) -> u128 {
    operation!(format, |a, b| a / b)
}

pub fn fma(format: Format, a: u128, b: u128, c: u128) -> u128 {
    operation!(format, |a, b, c| a.mul_add(b, c))
}

/// `frem` and `fmod`: the remainder has the sign of `a`.
pub fn rem(format: Format, a: u128, b: u128) -> u128 {
    if !format.is_finite(a) || !format.is_finite(b) || format.is_zero(b) {
        return operation!(format, |a, b| a.c_fmod(b));
    }
    let (dividend, divisor) = (format.parts(a), format.parts(b));
    if dividend.exponent < divisor.exponent {
        return a;
    }
    // Long division on the significands: the soft float's own loop subtracts once for each bit of
    // the quotient, which can have 32,000.
    let mut rest = dividend.significand % divisor.significand;
    let mut gap = dividend.exponent.abs_diff(divisor.exponent);
    while gap > 0 && rest != 0 {
        let step = gap.min(128 - format.precision());
        rest = (rest << step) % divisor.significand;
        gap -= step;
    }
    format.nearest(Parts { significand: rest, exponent: divisor.exponent, ..dividend })
}

pub fn sqrt(format: Format, a: u128) -> u128 {
    if format.is_nan(a) {
        return format.convert_nan(format, a);
    }
    if format.is_zero(a) || a == format.infinity() {
        return a;
    }
    if format.is_negative(a) {
        return format.quiet_nan();
    }
    if format.bits() <= 64 {
        // Rounding twice is harmless: a double has more than twice the digits of the narrower formats.
        return format.from_f64(format.to_f64(a).sqrt());
    }
    let Parts { significand, exponent, .. } = format.parts(a);
    let shift = 112 + significand.leading_zeros() as i32;
    let shift = shift + ((exponent - shift) & 1);
    let square = BigUint::from(significand) << shift;
    let root = square.sqrt();
    let inexact = &root * &root != square;
    let significand = root.to_u128().expect("the root of 241 bits has 121") | u128::from(inexact);
    format.nearest(Parts { negative: false, significand, exponent: (exponent - shift) / 2 })
}

pub fn neg(format: Format, a: u128) -> u128 {
    a ^ format.sign_mask()
}

pub fn abs(format: Format, a: u128) -> u128 {
    a & !format.sign_mask()
}

pub fn copysign(format: Format, a: u128, b: u128) -> u128 {
    abs(format, a) | (b & format.sign_mask())
}

/// A way to round to an integral value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Floor,
    Ceil,
    Trunc,
    NearestAway,
    NearestEven,
}

pub fn round(format: Format, a: u128, rounding: Rounding) -> u128 {
    let mode = match rounding {
        Rounding::Floor => Round::TowardNegative,
        Rounding::Ceil => Round::TowardPositive,
        Rounding::Trunc => Round::TowardZero,
        Rounding::NearestAway => Round::NearestTiesToAway,
        Rounding::NearestEven => Round::NearestTiesToEven,
    };
    operation!(format, |a| a.round_to_integral(mode))
}

/// The minimum and maximum intrinsics, which differ in what a NaN operand does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MinMax {
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
    MinimumNum,
    MaximumNum,
}

/// Orders -0 below +0. Only `Minimum` and `Maximum` prefer a NaN to a number.
pub fn min_max(format: Format, kind: MinMax, a: u128, b: u128) -> u128 {
    let Some(order) = compare(format, a, b) else {
        let (nan, other) = if format.is_nan(a) { (a, b) } else { (b, a) };
        let propagates = matches!(kind, MinMax::Minimum | MinMax::Maximum) || format.is_nan(other);
        return if propagates { format.convert_nan(format, nan) } else { other };
    };
    let order = order.then(format.is_negative(b).cmp(&format.is_negative(a)));
    let least = matches!(kind, MinMax::MinNum | MinMax::Minimum | MinMax::MinimumNum);
    if order.is_lt() == least { a } else { b }
}

/// `None` if the two are unordered.
pub fn compare(format: Format, a: u128, b: u128) -> Option<Ordering> {
    if format.is_nan(a) || format.is_nan(b) {
        return None;
    }
    let rank = |x: u128| {
        let magnitude = abs(format, x) as i128;
        if format.is_negative(x) { -magnitude } else { magnitude }
    };
    Some(rank(a).cmp(&rank(b)))
}

/// The bit that stands for the class of `a` in the masks of `llvm.is.fpclass` and `nofpclass`.
pub fn class_mask(format: Format, a: u128) -> u32 {
    if format.is_nan(a) {
        return if format.is_signaling(a) { 1 } else { 2 };
    }
    let size = match a {
        _ if format.is_zero(a) => 0,
        _ if format.is_subnormal(a) => 1,
        _ if format.is_inf(a) => 3,
        _ => 2,
    };
    if format.is_negative(a) { 32 >> size } else { 64 << size }
}

/// `fpext` and `fptrunc`.
pub fn convert(from: Format, to: Format, a: u128) -> u128 {
    if from.is_nan(a) {
        from.convert_nan(to, a)
    } else if from == to {
        a
    } else if from.is_inf(a) {
        to.signed(from.is_negative(a), to.infinity())
    } else {
        to.nearest(from.parts(a))
    }
}

pub fn from_u128(format: Format, negative: bool, magnitude: u128) -> u128 {
    format.nearest(Parts {
        negative: negative && magnitude != 0,
        significand: magnitude,
        exponent: 0,
    })
}

pub fn from_int(format: Format, negative: bool, magnitude: &BigUint) -> u128 {
    let excess = magnitude.bits().saturating_sub(128);
    let inexact = magnitude.trailing_zeros().is_some_and(|zeros| zeros < excess);
    let significand =
        (magnitude >> excess).to_u128().expect("128 bits are left") | u128::from(inexact);
    let exponent = excess.min(1 << 20) as i32;
    format.nearest(Parts { negative: negative && significand != 0, significand, exponent })
}

/// The integer part of a finite number.
pub fn to_int(format: Format, a: u128) -> Option<BigInt> {
    format.is_finite(a).then(|| {
        let Parts { negative, significand, exponent } = format.parts(a);
        let magnitude = BigUint::from(significand) << exponent.max(0) >> (-exponent).max(0);
        BigInt::from_biguint(if negative { Sign::Minus } else { Sign::Plus }, magnitude)
    })
}

pub fn ldexp(format: Format, a: u128, exponent: i32) -> u128 {
    if !format.is_finite(a) {
        return convert(format, format, a);
    }
    let parts = format.parts(a);
    format.nearest(Parts { exponent: parts.exponent.saturating_add(exponent), ..parts })
}

/// A fraction in [0.5, 1) and its exponent. Zeros, infinities and NaNs have the exponent 0.
pub fn frexp(format: Format, a: u128) -> (u128, i32) {
    if !format.is_finite(a) || format.is_zero(a) {
        return (convert(format, format, a), 0);
    }
    let parts = format.parts(a);
    let exponent = parts.exponent + (128 - parts.significand.leading_zeros()) as i32;
    (ldexp(format, a, -exponent), exponent)
}

/// The fractional and the integral part, both with the sign of `a`.
pub fn modf(format: Format, a: u128) -> (u128, u128) {
    let integral = round(format, a, Rounding::Trunc);
    let fraction = if format.is_inf(a) { 0 } else { sub(format, a, integral) };
    (copysign(format, fraction, a), integral)
}

/// `llvm.powi` by squaring. LangRef leaves the order of the multiplications open.
pub fn powi(format: Format, a: u128, exponent: i32) -> u128 {
    let (mut result, mut square, mut rest) = (format.one(), a, exponent.unsigned_abs());
    while rest != 0 {
        if rest & 1 == 1 {
            result = mul(format, result, square);
        }
        square = mul(format, square, square);
        rest >>= 1;
    }
    if exponent < 0 { div(format, format.one(), result) } else { result }
}
