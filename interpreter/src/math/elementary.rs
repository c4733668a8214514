//! The elementary functions on [`Wide`] numbers inside their domains, by series.

use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive, Zero};

use super::wide::Wide;

const ONE: Wide = Wide::ONE;
const TWO: Wide = Wide::new(false, 2, 0);
pub(super) const LN_2: Wide = Wide::new(false, 0xb17217f7d1cf79abc9e3b39803f2f6af, -128);
pub(super) const LN_10: Wide = Wide::new(false, 0x935d8dddaaa8ac16ea56d62b82d30a28, -126);
const PI: Wide = Wide::new(false, 0xc90fdaa22168c234c4c6628b80dc1cd1, -126);

/// Sums `first` and the terms that `next(1)`, `next(2)`, ... give, until they no longer count.
fn series(first: Wide, mut next: impl FnMut(u32) -> Wide) -> Wide {
    let terms = (1..)
        .map(&mut next)
        .take_while(|term| !term.is_zero() && term.magnitude() > first.magnitude() - 128);
    terms.fold(first, |sum, term| sum + term)
}

/// `x + x r/3 + x r^2/5 + ...`: atanh where `r` is `x^2`, atan where it is `-x^2`.
fn odd_series(x: Wide, ratio: Wide) -> Wide {
    let mut power = x;
    series(x, |n| {
        power = power * ratio;
        power.over(2 * n + 1)
    })
}

pub(super) fn expm1(x: Wide) -> Wide {
    if x.magnitude() >= -1 {
        return exp(x) - ONE;
    }
    let mut term = x;
    series(x, |n| {
        term = (term * x).over(n + 1);
        term
    })
}

pub(super) fn exp(x: Wide) -> Wide {
    if x.magnitude() > 15 {
        return ONE.scale(if x.negative { -1 << 17 } else { 1 << 17 });
    }
    let power = (x.to_f64() * std::f64::consts::LOG2_E).round() as i32;
    (ONE + expm1(x - Wide::integer(power) * LN_2)).scale(power)
}

pub(super) fn exp2(x: Wide) -> Wide {
    exp(x * LN_2)
}

pub(super) fn log(x: Wide) -> Wide {
    let power = (x + x.scale(-1)).magnitude();
    log1p(x.scale(-power) - ONE) + Wide::integer(power) * LN_2
}

pub(super) fn log1p(x: Wide) -> Wide {
    if x.magnitude() >= -1 {
        return log(ONE + x);
    }
    let t = x / (TWO + x);
    odd_series(t, t * t).scale(1)
}

pub(super) fn sinh(x: Wide) -> Wide {
    let t = expm1(x.abs());
    (t + t / (t + ONE)).scale(-1).with_sign(x.negative)
}

pub(super) fn cosh(x: Wide) -> Wide {
    let t = exp(x.abs());
    (t + ONE / t).scale(-1)
}

pub(super) fn tanh(x: Wide) -> Wide {
    let t = expm1(x.abs().scale(1));
    (t / (t + TWO)).with_sign(x.negative)
}

pub(super) fn asinh(x: Wide) -> Wide {
    log1p(x.abs() + x * x / (ONE + (ONE + x * x).sqrt())).with_sign(x.negative)
}

pub(super) fn acosh(x: Wide) -> Wide {
    let t = x - ONE;
    log1p(t + (t * (t + TWO)).sqrt())
}

pub(super) fn atanh(x: Wide) -> Wide {
    log1p(x.abs().scale(1) / (ONE - x.abs())).scale(-1).with_sign(x.negative)
}

pub(super) fn cbrt(x: Wide) -> Wide {
    exp(log(x.abs()) / Wide::integer(3)).with_sign(x.negative)
}

pub(super) fn atan(x: Wide) -> Wide {
    if x.magnitude() >= -2 {
        return atan(x / (ONE + (ONE + x * x).sqrt())).scale(1);
    }
    odd_series(x, -(x * x))
}

pub(super) fn atan2(y: Wide, x: Wide) -> Wide {
    let angle = atan((y / x).abs());
    (if x.negative { PI - angle } else { angle }).with_sign(y.negative)
}

pub(super) fn asin(x: Wide) -> Wide {
    atan2(x, ((ONE - x) * (ONE + x)).sqrt())
}

pub(super) fn acos(x: Wide) -> Wide {
    atan2(((ONE - x) * (ONE + x)).sqrt(), x)
}

pub(super) fn sin(x: Wide) -> Wide {
    let (quadrant, rest) = reduce(x);
    sine(quadrant, rest)
}

pub(super) fn cos(x: Wide) -> Wide {
    let (quadrant, rest) = reduce(x);
    sine(quadrant + 1, rest)
}

pub(super) fn tan(x: Wide) -> Wide {
    let (quadrant, rest) = reduce(x);
    sine(quadrant, rest) / sine(quadrant + 1, rest)
}

/// The sine of `quadrant * pi/2 + x` for a small `x`.
fn sine(quadrant: u32, x: Wide) -> Wide {
    let cosine = quadrant & 1;
    let mut term = if cosine == 1 { ONE } else { x };
    let sum = series(term, |n| {
        term = -(term * x * x).over((2 * n - cosine) * (2 * n + 1 - cosine));
        term
    });
    if quadrant & 2 == 0 { sum } else { -sum }
}

/// Bits after the point of [`two_over_pi`]: enough for the largest exponent, and [`SPARE`].
const SCALE: i32 = 16384 + SPARE;
/// Bits of a reduced argument, enough to survive the cancellation next to a multiple of pi/2.
const SPARE: i32 = 448;

fn two_over_pi() -> &'static BigUint {
    static VALUE: OnceLock<BigUint> = OnceLock::new();
    VALUE.get_or_init(|| {
        let arccot = |n: u32| {
            let (mut sum, mut power, mut odd) =
                (BigInt::ZERO, (BigInt::from(1) << (SCALE + 32)) / n, 1u32);
            while !power.is_zero() {
                sum += &power / odd;
                power = -power / (n * n);
                odd += 2;
            }
            sum
        };
        // Machin's formula.
        let pi: BigInt = arccot(5) * 16 - arccot(239) * 4;
        (BigUint::from(2u8) << (2 * SCALE + 32)) / pi.magnitude()
    })
}

/// Writes `x` as `quadrant * pi/2 + rest`, modulo a full turn, with `|rest| <= pi/4`.
fn reduce(x: Wide) -> (u32, Wide) {
    if x.magnitude() < -1 {
        return (0, x);
    }
    let parts = x.parts();
    let quarters =
        BigInt::from((two_over_pi() >> (SCALE - SPARE - parts.exponent)) * parts.significand);
    let quarters = if x.negative { -quarters } else { quarters };
    let whole: BigInt = (&quarters + (BigInt::from(1) << (SPARE - 1))) >> SPARE;
    let fraction = quarters - (&whole << SPARE);
    let excess = fraction.bits().saturating_sub(128);
    let leading = (fraction.magnitude() >> excess).to_u128().expect("128 bits are left");
    let rest = Wide::new(fraction.is_negative(), leading, excess as i32 - SPARE) * PI.scale(-1);
    (u32::from(whole.bit(0)) + 2 * u32::from(whole.bit(1)), rest)
}
