//! Sets of integers that are consecutive modulo 2^width, for widths up to 64.
//!
//! A [`Range`] is never empty. An operation that can have no result (an empty intersection,
//! arithmetic that is always poison) returns `None`. Every operation over-approximates: its result
//! holds each value that the operation can give for members of its operands.

mod arithmetic;
mod compare;
#[cfg(test)]
mod tests;

pub(crate) use arithmetic::NoWrap;
pub(crate) use compare::{Order, Relation};

/// The widest integer type that has ranges. Wider values are either constant or overdefined.
pub(crate) const MAX_WIDTH: u32 = 64;

/// The values `first`, `first + 1`, ..., `first + span`, wrapping at 2^width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    /// Zero for the full range, so that equal sets compare equal.
    first: u64,
    span: u64,
    width: u8,
}

/// The largest unsigned value of `width` bits.
fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// Reads the low `width` bits as a two's complement number.
pub(crate) fn signed(value: u64, width: u32) -> i64 {
    ((value << (64 - width)) as i64) >> (64 - width)
}

impl Range {
    fn with_span(width: u32, first: u64, span: u128) -> Self {
        debug_assert!((1..=MAX_WIDTH).contains(&width));
        let mask = mask(width);
        let (first, span) =
            if span >= u128::from(mask) { (0, mask) } else { (first & mask, span as u64) };
        Self { first, span, width: width as u8 }
    }

    pub fn full(width: u32) -> Self {
        Self::with_span(width, 0, u128::MAX)
    }

    pub fn single(width: u32, value: u64) -> Self {
        Self::with_span(width, value, 0)
    }

    /// From `first` up to and including `last`, wrapping if `last` is the smaller.
    pub fn inclusive(width: u32, first: u64, last: u64) -> Self {
        Self::with_span(width, first, (last.wrapping_sub(first) & mask(width)).into())
    }

    /// LLVM's notation, in which the upper bound is excluded. Equal bounds give the full range.
    pub fn half_open(width: u32, lower: u64, upper: u64) -> Self {
        Self::inclusive(width, lower, upper.wrapping_sub(1))
    }

    /// The low bits of the mathematical integers `low..=high`.
    fn wrapping(width: u32, low: i128, high: i128) -> Self {
        debug_assert!(low <= high);
        Self::with_span(width, low as u64, high.abs_diff(low))
    }

    pub fn width(self) -> u32 {
        self.width.into()
    }

    fn mask(self) -> u64 {
        mask(self.width())
    }

    fn sign_bit(self) -> u64 {
        1 << (self.width - 1)
    }

    fn last(self) -> u64 {
        self.first.wrapping_add(self.span) & self.mask()
    }

    /// The bounds in LLVM's notation; see [`Range::half_open`].
    pub fn bounds(self) -> (u64, u64) {
        (self.first, self.last().wrapping_add(1) & self.mask())
    }

    /// The number of members.
    pub fn count(self) -> u128 {
        u128::from(self.span) + 1
    }

    pub fn is_full(self) -> bool {
        self.span == self.mask()
    }

    pub fn as_single(self) -> Option<u64> {
        (self.span == 0).then_some(self.first)
    }

    /// How far `value` lies after the first member.
    fn offset_of(self, value: u64) -> u64 {
        value.wrapping_sub(self.first) & self.mask()
    }

    pub fn contains(self, value: u64) -> bool {
        self.offset_of(value) <= self.span
    }

    pub fn includes(self, other: Self) -> bool {
        self.is_full() || self.span_to_end_of(other) <= self.span.into()
    }

    fn span_to_end_of(self, other: Self) -> u128 {
        u128::from(self.offset_of(other.first)) + u128::from(other.span)
    }

    fn wraps_unsigned(self) -> bool {
        self.last() < self.first
    }

    fn wraps_signed(self) -> bool {
        self.last() ^ self.sign_bit() < self.first ^ self.sign_bit()
    }

    fn unsigned_min(self) -> u64 {
        if self.wraps_unsigned() { 0 } else { self.first }
    }

    fn unsigned_max(self) -> u64 {
        if self.wraps_unsigned() { self.mask() } else { self.last() }
    }

    fn signed_min(self) -> i64 {
        signed(if self.wraps_signed() { self.sign_bit() } else { self.first }, self.width())
    }

    fn signed_max(self) -> i64 {
        signed(if self.wraps_signed() { self.sign_bit() - 1 } else { self.last() }, self.width())
    }

    fn unsigned_bounds(self) -> (i128, i128) {
        (self.unsigned_min().into(), self.unsigned_max().into())
    }

    fn signed_bounds(self) -> (i128, i128) {
        (self.signed_min().into(), self.signed_max().into())
    }

    pub fn is_non_negative(self) -> bool {
        self.unsigned_max() < self.sign_bit()
    }

    /// The smallest range that includes both.
    pub fn union(self, other: Self) -> Self {
        let from = |a: Self, b: Self| {
            Self::with_span(a.width(), a.first, a.span_to_end_of(b).max(a.span.into()))
        };
        from(self, other).smaller(from(other, self))
    }

    /// The smallest range that includes every common member.
    pub fn intersect(self, other: Self) -> Option<Self> {
        if other.includes(self) {
            return Some(self);
        }
        if self.includes(other) {
            return Some(other);
        }
        match (self.contains(other.first), other.contains(self.first)) {
            (false, false) => None,
            (true, false) => Some(Self::inclusive(self.width(), other.first, self.last())),
            (false, true) => Some(Self::inclusive(self.width(), self.first, other.last())),
            // They overlap at both ends, and either one covers the two pieces.
            (true, true) => Some(self.smaller(other)),
        }
    }

    fn smaller(self, other: Self) -> Self {
        if (self.span, self.first) <= (other.span, other.first) { self } else { other }
    }

    /// Includes `grown`, with each bound that moved away from `self` pushed on to the next place
    /// where the signed or unsigned order wraps. Repeating this reaches the full range in at most
    /// four steps, yet a counter that only rises keeps its lower bound.
    pub fn widen(self, grown: Self) -> Self {
        let below_sign = self.sign_bit() - 1;
        let down = if grown.first == self.first { 0 } else { grown.first & below_sign };
        let up = if grown.last() == self.last() { 0 } else { !grown.last() & below_sign };
        let span = u128::from(grown.span) + u128::from(down) + u128::from(up);
        Self::with_span(self.width(), grown.first - down, span)
    }

    /// Splits the range where it passes from `at - 1` to `at`.
    fn split(self, at: u64) -> impl Iterator<Item = Self> + Clone {
        let width = self.width();
        let pieces = if at != self.first && self.contains(at) {
            [
                Some(Self::half_open(width, self.first, at)),
                Some(Self::inclusive(width, at, self.last())),
            ]
        } else {
            [Some(self), None]
        };
        pieces.into_iter().flatten()
    }

    /// Pieces whose members all have one sign, so that both orders agree within each.
    fn by_sign(self) -> impl Iterator<Item = Self> + Clone {
        self.split(0).flat_map(move |piece| piece.split(self.sign_bit()))
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.wraps_signed() {
            write!(f, "i{} {}..={}", self.width, self.first, self.last())
        } else {
            write!(f, "i{} {}..={}", self.width, self.signed_min(), self.signed_max())
        }
    }
}
