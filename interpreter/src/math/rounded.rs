//! Arithmetic in any rounding direction, with the exceptions that it raises.
//!
//! A result is worked out exactly and then rounded. Operands must be finite.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_traits::{Signed, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use super::Rounding;
use super::format::{Format, Parts};

/// A rounding mode, with the number that `FLT_ROUNDS` has for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    TowardZero,
    #[default]
    ToNearest,
    Upward,
    Downward,
    ToNearestAway,
}

impl Direction {
    pub const ALL: [Self; 5] =
        [Self::TowardZero, Self::ToNearest, Self::Upward, Self::Downward, Self::ToNearestAway];

    /// As the constrained intrinsics spell it, after `round.`.
    pub fn name(self) -> &'static str {
        ["towardzero", "tonearest", "upward", "downward", "tonearestaway"][self as usize]
    }

    pub(crate) fn to_integer(self) -> Rounding {
        use Rounding::*;
        [Trunc, NearestEven, Ceil, Floor, NearestAway][self as usize]
    }
}

bitflags::bitflags! {
    /// The status flags of IEEE 754.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Exceptions: u8 {
        const INVALID = 1;
        const DIVIDE_BY_ZERO = 2;
        const OVERFLOW = 4;
        const UNDERFLOW = 8;
        const INEXACT = 16;
    }
}

/// `significand * 2^exponent`.
#[derive(Clone)]
pub(crate) struct Exact {
    significand: BigInt,
    exponent: i32,
}

/// The bits to which a quotient or root is worked out: more than twice any format's precision.
const DIGITS: i32 = 256;

impl Exact {
    pub fn of(format: Format, x: u128) -> Self {
        let Parts { negative, significand, exponent } = format.parts(x);
        let sign = if negative { Sign::Minus } else { Sign::Plus };
        Self { significand: BigInt::from_biguint(sign, significand.into()), exponent }
    }

    pub fn integer(significand: BigInt) -> Self {
        Self { significand, exponent: 0 }
    }

    pub fn is_zero(&self) -> bool {
        self.significand.is_zero()
    }

    /// Multiplies by `2^power`. A power far outside every format rounds like any other such.
    pub fn scale(self, power: i32) -> Self {
        Self { exponent: self.exponent + power.clamp(-1 << 16, 1 << 16), ..self }
    }

    pub fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.min(other.exponent);
        let aligned = |x: Self| x.significand << (x.exponent - exponent);
        Self { significand: aligned(self) + aligned(other), exponent }
    }

    pub fn times(self, other: Self) -> Self {
        Self {
            significand: self.significand * other.significand,
            exponent: self.exponent + other.exponent,
        }
    }

    /// The divisor must not be zero.
    pub fn over(self, divisor: Self) -> Self {
        let dividend = self.significand << DIGITS;
        let inexact = !(&dividend % &divisor.significand).is_zero();
        let exponent = self.exponent - DIGITS - divisor.exponent;
        Self::truncated(dividend / divisor.significand, exponent, inexact)
    }

    /// The number must not be negative.
    pub fn sqrt(self) -> Self {
        let shift = DIGITS + (self.exponent & 1);
        let square = self.significand << shift;
        let root = square.sqrt();
        let inexact = &root * &root != square;
        Self::truncated(root, (self.exponent - shift) / 2, inexact)
    }

    /// One more bit stands for all that were dropped, which is enough to round by.
    fn truncated(kept: BigInt, exponent: i32, inexact: bool) -> Self {
        let sticky = kept.signum() * u8::from(inexact);
        Self { significand: kept * 2 + sticky, exponent: exponent - 1 }
    }

    fn compare(&self, other: Self) -> Ordering {
        let negated = Self { significand: -other.significand, ..other };
        self.clone().plus(negated).significand.cmp(&BigInt::ZERO)
    }

    /// The number must not be zero, whose sign depends on the operation.
    pub fn round(self, format: Format, direction: Direction) -> (u128, Exceptions) {
        let negative = self.significand.is_negative();
        let size = Self { significand: self.significand.abs(), ..self };
        let excess = size.significand.bits().saturating_sub(128);
        let sticky = size.significand.trailing_zeros().is_some_and(|zeros| zeros < excess);
        let kept = (&size.significand >> excess).to_u128().expect("128 bits are left");
        let nearest = format.nearest(Parts {
            negative: false,
            significand: kept | u128::from(sticky),
            exponent: size.exponent + excess as i32,
        });
        // The fields of an infinity read as the first number that is too large.
        let value = |x| Self::of(format, x);
        let (below, above) = match size.compare(value(nearest)) {
            Ordering::Equal if format.is_finite(nearest) => {
                return (format.signed(negative, nearest), Exceptions::empty());
            }
            Ordering::Greater if format.is_finite(nearest) => (nearest, format.next_up(nearest)),
            _ => (format.next_down(nearest), nearest),
        };
        let is_tie = || size.compare(value(below).plus(value(above)).scale(-1)).is_eq();
        let result = match (direction, negative) {
            (Direction::ToNearestAway, _) if is_tie() => above,
            (Direction::ToNearest | Direction::ToNearestAway, _) => nearest,
            (Direction::Upward, false) | (Direction::Downward, true) => above,
            _ => below,
        };
        let mut raised = Exceptions::INEXACT;
        let too_large = size.compare(value(format.infinity())).is_ge();
        raised.set(Exceptions::OVERFLOW, format.is_inf(result) || too_large);
        raised.set(Exceptions::UNDERFLOW, format.is_zero(below) || format.is_subnormal(below));
        (format.signed(negative, result), raised)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, TestRng, TestRunner};
    use rustc_apfloat::{Float, Round, Status, ieee::Half};

    use super::*;

    /// `half` is narrow enough that ties, overflow and underflow all come up by chance.
    #[test]
    fn results_and_flags_are_those_of_a_soft_float() {
        use Round::*;
        let modes =
            [TowardZero, NearestTiesToEven, TowardPositive, TowardNegative, NearestTiesToAway];
        let config = Config { cases: 2000, failure_persistence: None, ..Config::default() };
        let rng = TestRng::deterministic_rng(config.rng_algorithm);
        let number = || {
            (1..0x7c00u128, any::<bool>()).prop_map(|(size, sign)| Format::Half.signed(sign, size))
        };
        let checked = TestRunner::new_with_rng(config, rng).run(&(number(), number()), |(a, b)| {
            let ([x, y], exact) = ([a, b].map(Half::from_bits), |x| Exact::of(Format::Half, x));
            for (direction, mode) in Direction::ALL.into_iter().zip(modes) {
                for (ours, theirs) in [
                    (exact(a).plus(exact(b)), x.add_r(y, mode)),
                    (exact(a).times(exact(b)), x.mul_r(y, mode)),
                    (exact(a).over(exact(b)), x.div_r(y, mode)),
                ] {
                    if !ours.is_zero() {
                        let (bits, raised) = ours.round(Format::Half, direction);
                        prop_assert_eq!(bits, theirs.value.to_bits());
                        prop_assert_eq!(raised.is_empty(), theirs.status == Status::OK);
                    }
                }
            }
            Ok(())
        });
        checked.unwrap();
    }

    #[test]
    fn a_root_lies_between_its_two_roundings() {
        let root = |x: f64, direction| {
            let (bits, raised) = Exact::of(Format::Double, x.to_bits().into())
                .sqrt()
                .round(Format::Double, direction);
            (f64::from_bits(bits as u64), raised)
        };
        assert_eq!(root(2.0, Direction::Upward), (2f64.sqrt(), Exceptions::INEXACT));
        assert_eq!(root(2.0, Direction::Downward), (2f64.sqrt().next_down(), Exceptions::INEXACT));
        assert_eq!(root(6.25, Direction::Upward), (2.5, Exceptions::empty()));
    }
}
