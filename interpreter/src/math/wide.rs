//! A working float with 128 bits of significand and no range limits, for the formats that are
//! wider than `f64`. Operations truncate; the one rounding that matters comes at the end.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::format::{Format, Parts};

/// `significand * 2^exponent`. The top bit of the significand is set unless the number is zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wide {
    pub negative: bool,
    significand: u128,
    exponent: i32,
}

/// An exponent far outside every format, which stands for infinity.
const HUGE: i32 = 1 << 20;

impl Wide {
    pub const ONE: Self = Self::new(false, 1, 0);

    pub const fn new(negative: bool, significand: u128, exponent: i32) -> Self {
        if significand == 0 {
            return Self { negative, significand, exponent: -4 * HUGE };
        }
        let shift = significand.leading_zeros();
        Self { negative, significand: significand << shift, exponent: exponent - shift as i32 }
    }

    pub fn of(format: Format, x: u128) -> Self {
        if format.is_inf(x) {
            return Self::new(format.is_negative(x), 1, HUGE);
        }
        let Parts { negative, significand, exponent } = format.parts(x);
        Self::new(negative, significand, exponent)
    }

    pub fn integer(n: i32) -> Self {
        Self::new(n < 0, n.unsigned_abs().into(), 0)
    }

    pub fn parts(self) -> Parts {
        Parts { negative: self.negative, significand: self.significand, exponent: self.exponent }
    }

    pub fn to_f64(self) -> f64 {
        f64::from_bits(Format::Double.nearest(self.parts()) as u64)
    }

    pub fn is_zero(self) -> bool {
        self.significand == 0
    }

    /// The floor of the binary logarithm of the magnitude; very negative for zero.
    pub fn magnitude(self) -> i32 {
        self.exponent + 127
    }

    pub fn with_sign(self, negative: bool) -> Self {
        Self { negative, ..self }
    }

    pub fn abs(self) -> Self {
        self.with_sign(false)
    }

    /// Multiplies by `2^power`.
    pub fn scale(self, power: i32) -> Self {
        Self::new(self.negative, self.significand, self.exponent + power)
    }

    /// Division by a small number, much faster than `/` and a few bits less precise.
    pub fn over(self, divisor: u32) -> Self {
        Self::new(self.negative, self.significand / u128::from(divisor), self.exponent)
    }

    pub fn sqrt(self) -> Self {
        if self.is_zero() {
            return self;
        }
        let half = self.magnitude() >> 1;
        let square = self.scale(-2 * half);
        let guess = Self::of(Format::Double, square.to_f64().sqrt().to_bits().into());
        let newton = |root: Self| (root + square / root).scale(-1);
        newton(newton(guess)).scale(half)
    }
}

impl Neg for Wide {
    type Output = Self;

    fn neg(self) -> Self {
        self.with_sign(!self.negative)
    }
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let size = |x: Self| (x.exponent, x.significand);
        let (large, small) = if size(self) >= size(other) { (self, other) } else { (other, self) };
        let aligned =
            small.significand.checked_shr(large.exponent.abs_diff(small.exponent)).unwrap_or(0);
        if large.negative != small.negative {
            let difference = large.significand - aligned;
            return Self::new(large.negative && difference != 0, difference, large.exponent);
        }
        match large.significand.overflowing_add(aligned) {
            (sum, false) => Self::new(large.negative, sum, large.exponent),
            (sum, true) => Self::new(large.negative, (1 << 127) | (sum >> 1), large.exponent + 1),
        }
    }
}

impl Sub for Wide {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (_, high) = self.significand.carrying_mul(other.significand, 0);
        Self::new(self.negative != other.negative, high, self.exponent + other.exponent + 128)
    }
}

impl Div for Wide {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let negative = self.negative != other.negative;
        if self.is_zero() || other.is_zero() {
            return Self::new(negative, u128::from(!self.is_zero()), 2 * HUGE);
        }
        let (mut rest, divisor) = (self.significand >> 1, other.significand >> 1);
        let mut quotient = 0;
        for _ in 0..128 {
            let fits = rest >= divisor;
            quotient = (quotient << 1) | u128::from(fits);
            rest = (rest - if fits { divisor } else { 0 }) << 1;
        }
        Self::new(negative, quotient, self.exponent - other.exponent - 127)
    }
}
