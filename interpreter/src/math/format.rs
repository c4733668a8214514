//! The binary float formats: their fields, their special values, and rounding into them.

/// A binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
    /// `x86_fp80`, the one format that stores its integer bit.
    X87,
    Quad,
}

/// A finite number: `significand * 2^exponent`, with a sign.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parts {
    pub negative: bool,
    pub significand: u128,
    pub exponent: i32,
}

impl Format {
    pub const fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::X87 => 80,
            Self::Quad => 128,
        }
    }

    /// Bits of significand, the integer bit included.
    pub const fn precision(self) -> u32 {
        match self {
            Self::Half => 11,
            Self::BFloat => 8,
            Self::Single => 24,
            Self::Double => 53,
            Self::X87 => 64,
            Self::Quad => 113,
        }
    }

    const fn exponent_shift(self) -> u32 {
        self.precision() - !matches!(self, Self::X87) as u32
    }

    const fn max_biased(self) -> u128 {
        (1 << (self.bits() - 1 - self.exponent_shift())) - 1
    }

    const fn integer_bit(self) -> u128 {
        1 << (self.precision() - 1)
    }

    /// The exponent of the largest finite number, which is also the bias.
    pub const fn max_exponent(self) -> i32 {
        (self.max_biased() / 2) as i32
    }

    /// The exponent of the smallest subnormal number.
    pub const fn least_exponent(self) -> i32 {
        2 - self.max_exponent() - self.precision() as i32
    }

    const fn biased(self, x: u128) -> u128 {
        (x >> self.exponent_shift()) & self.max_biased()
    }

    const fn fraction(self, x: u128) -> u128 {
        x & (self.integer_bit() - 1)
    }

    const fn pack(self, biased: u128, fraction: u128) -> u128 {
        let stored = matches!(self, Self::X87) && biased != 0;
        (biased << self.exponent_shift()) | if stored { self.integer_bit() } else { 0 } | fraction
    }

    pub const fn sign_mask(self) -> u128 {
        1 << (self.bits() - 1)
    }

    pub const fn quiet_bit(self) -> u128 {
        self.integer_bit() >> 1
    }

    pub const fn infinity(self) -> u128 {
        self.pack(self.max_biased(), 0)
    }

    /// The positive quiet NaN with no payload.
    pub const fn quiet_nan(self) -> u128 {
        self.infinity() | self.quiet_bit()
    }

    pub const fn one(self) -> u128 {
        self.pack(self.max_exponent() as u128, 0)
    }

    /// An `x86_fp80` whose integer bit contradicts its exponent is a NaN, as it is to the FPU.
    pub const fn is_nan(self, x: u128) -> bool {
        let unnormal =
            matches!(self, Self::X87) && self.biased(x) != 0 && x & self.integer_bit() == 0;
        unnormal || (self.biased(x) == self.max_biased() && self.fraction(x) != 0)
    }

    pub const fn is_signaling(self, x: u128) -> bool {
        self.is_nan(x) && x & self.quiet_bit() == 0
    }

    pub const fn is_inf(self, x: u128) -> bool {
        x & !self.sign_mask() == self.infinity()
    }

    pub const fn is_finite(self, x: u128) -> bool {
        !self.is_nan(x) && !self.is_inf(x)
    }

    pub const fn is_zero(self, x: u128) -> bool {
        x & !self.sign_mask() == 0
    }

    pub const fn is_subnormal(self, x: u128) -> bool {
        !self.is_zero(x) && x & !self.sign_mask() < self.integer_bit()
    }

    pub const fn is_negative(self, x: u128) -> bool {
        x & self.sign_mask() != 0
    }

    pub(super) const fn signed(self, negative: bool, magnitude: u128) -> u128 {
        if negative { magnitude | self.sign_mask() } else { magnitude }
    }

    pub fn from_f64(self, value: f64) -> u128 {
        super::convert(Self::Double, self, value.to_bits().into())
    }

    pub fn to_f64(self, x: u128) -> f64 {
        f64::from_bits(super::convert(self, Self::Double, x) as u64)
    }

    /// The least number above `x`. NaN and positive infinity stay as they are.
    pub fn next_up(self, x: u128) -> u128 {
        if self.is_nan(x) || x == self.infinity() {
            return x;
        }
        let rank = (self.biased(x) << (self.precision() - 1)) | self.fraction(x);
        let negative = self.is_negative(x) && rank != 0;
        let rank = if negative { rank - 1 } else { rank + 1 };
        self.signed(negative, self.pack(rank >> (self.precision() - 1), self.fraction(rank)))
    }

    pub fn next_down(self, x: u128) -> u128 {
        self.next_up(x ^ self.sign_mask()) ^ self.sign_mask()
    }

    /// Splits a finite number.
    pub(super) fn parts(self, x: u128) -> Parts {
        let biased = self.biased(x) as i32;
        let integer = match self {
            Self::X87 => x & self.integer_bit(),
            _ if biased == 0 => 0,
            _ => self.integer_bit(),
        };
        Parts {
            negative: self.is_negative(x),
            significand: integer | self.fraction(x),
            exponent: self.least_exponent() + (biased - 1).max(0),
        }
    }

    /// The nearest number of this format. A caller that dropped non-zero low bits sets the lowest
    /// bit that it kept, which must lie at least two places below this format's precision.
    pub(super) fn nearest(self, parts: Parts) -> u128 {
        let Parts { negative, significand, exponent } = parts;
        if significand == 0 {
            return self.signed(negative, 0);
        }
        let (exponent, least) = (i64::from(exponent), i64::from(self.least_exponent()));
        let length = i64::from(128 - significand.leading_zeros());
        let unit = (exponent + length - i64::from(self.precision())).max(least);
        let kept = match unit - exponent {
            excess @ ..=0 => significand << -excess,
            excess @ 1..=128 => {
                let half = 1 << (excess - 1);
                let kept = significand >> (excess - 1) >> 1;
                let dropped = significand & (half | (half - 1));
                kept + u128::from(dropped > half || (dropped == half && kept & 1 == 1))
            }
            _ => 0,
        };
        // The integer bit, and a carry out of it, count into the exponent field.
        let biased = (unit - least) as u128 + (kept >> (self.precision() - 1));
        let finite = biased < self.max_biased();
        self.signed(
            negative,
            if finite { self.pack(biased, self.fraction(kept)) } else { self.infinity() },
        )
    }

    /// The quiet NaN of format `to` with the sign and the leading payload bits of `x`.
    pub(super) fn convert_nan(self, to: Self, x: u128) -> u128 {
        let payload = self.fraction(x) << (129 - self.precision()) >> (129 - to.precision());
        to.signed(self.is_negative(x), to.quiet_nan() | payload)
    }
}
