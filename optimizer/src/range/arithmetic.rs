//! LLVM's integer operations over ranges. Operands that give poison or undefined behaviour add
//! nothing to a result.

use ir::BinaryOp;

use super::{Order, Range, mask};

/// The `nuw` and `nsw` flags of an operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NoWrap {
    pub unsigned: bool,
    pub signed: bool,
}

/// The least and greatest result of an operation on unbounded integers.
type Bounds = (i128, i128);

/// The bounds of an operation that is monotonic in each operand.
fn corners((a, b): Bounds, (c, d): Bounds, operation: impl Fn(i128, i128) -> i128) -> Bounds {
    let (p, q, r, s) = (operation(a, c), operation(a, d), operation(b, c), operation(b, d));
    (p.min(q).min(r).min(s), p.max(q).max(r).max(s))
}

fn union_of(ranges: impl Iterator<Item = Range>) -> Option<Range> {
    ranges.reduce(Range::union)
}

impl Range {
    fn sum_bounds(self, other: Self, order: Order) -> Bounds {
        let ((a, b), (c, d)) = (self.bounds_in(order), other.bounds_in(order));
        (a + c, b + d)
    }

    fn difference_bounds(self, other: Self, order: Order) -> Bounds {
        let ((a, b), (c, d)) = (self.bounds_in(order), other.bounds_in(order));
        (a - d, b - c)
    }

    /// Only products of two unsigned 64-bit values saturate, far outside every width.
    fn product_bounds(self, other: Self, order: Order) -> Bounds {
        corners(self.bounds_in(order), other.bounds_in(order), i128::saturating_mul)
    }

    /// `amount` must hold only amounts below the width.
    fn shift_bounds(self, amount: Self, order: Order) -> Bounds {
        corners(self.bounds_in(order), amount.unsigned_bounds(), |value, by| value << by)
    }

    /// Drops the results that the flags make poison.
    fn without_wrapping(mut self, flags: NoWrap, bounds: impl Fn(Order) -> Bounds) -> Option<Self> {
        for (promised, order) in [(flags.unsigned, Order::Unsigned), (flags.signed, Order::Signed)]
        {
            if promised {
                let (low, high) = bounds(order);
                self = self.intersect(Self::clamp(order, self.width(), low, high)?)?;
            }
        }
        Some(self)
    }

    /// The flags that hold for every result within the bounds.
    fn never_wraps(width: u32, bounds: impl Fn(Order) -> Bounds) -> NoWrap {
        let fits = |order| {
            let ((low, high), (min, max)) = (bounds(order), Self::full(width).bounds_in(order));
            min <= low && high <= max
        };
        NoWrap { unsigned: fits(Order::Unsigned), signed: fits(Order::Signed) }
    }

    /// The better of the two readings of an operation whose low bits do not depend on the order.
    fn low_bits(width: u32, bounds: impl Fn(Order) -> Bounds) -> Self {
        let reading = |order| match bounds(order) {
            (_, i128::MAX) => Self::full(width),
            (low, high) => Self::wrapping(width, low, high),
        };
        reading(Order::Unsigned).smaller(reading(Order::Signed))
    }

    pub fn add(self, other: Self, flags: NoWrap) -> Option<Self> {
        let span = u128::from(self.span) + u128::from(other.span);
        Self::with_span(self.width(), self.first.wrapping_add(other.first), span)
            .without_wrapping(flags, |order| self.sum_bounds(other, order))
    }

    pub fn sub(self, other: Self, flags: NoWrap) -> Option<Self> {
        let span = u128::from(self.span) + u128::from(other.span);
        Self::with_span(self.width(), self.first.wrapping_sub(other.last()), span)
            .without_wrapping(flags, |order| self.difference_bounds(other, order))
    }

    pub fn mul(self, other: Self, flags: NoWrap) -> Option<Self> {
        let bounds = |order| self.product_bounds(other, order);
        Self::low_bits(self.width(), bounds).without_wrapping(flags, bounds)
    }

    /// The members that are shift amounts without giving poison.
    fn valid_amounts(self) -> Option<Self> {
        let limit = u64::from(self.width() - 1);
        union_of(
            self.split(0)
                .filter(|piece| piece.first <= limit)
                .map(|piece| Self::inclusive(self.width(), piece.first, piece.last().min(limit))),
        )
        .map(|hull| {
            Self::inclusive(self.width(), hull.unsigned_min(), hull.unsigned_max().min(limit))
        })
    }

    pub fn shl(self, amount: Self, flags: NoWrap) -> Option<Self> {
        let amount = amount.valid_amounts()?;
        let bounds = |order| self.shift_bounds(amount, order);
        let low_zeros = Self::inclusive(self.width(), 0, self.mask() << amount.first);
        Self::low_bits(self.width(), bounds).smaller(low_zeros).without_wrapping(flags, bounds)
    }

    /// The flags that could be put on `self op other` without making any result poison.
    pub fn flags_of(self, op: BinaryOp, other: Self) -> NoWrap {
        let (bounds, other): (fn(Self, Self, Order) -> Bounds, _) = match op {
            BinaryOp::Add => (Self::sum_bounds, Some(other)),
            BinaryOp::Sub => (Self::difference_bounds, Some(other)),
            BinaryOp::Mul => (Self::product_bounds, Some(other)),
            BinaryOp::Shl => (Self::shift_bounds, other.valid_amounts()),
            _ => return NoWrap::default(),
        };
        other.map_or_else(NoWrap::default, |other| {
            Self::never_wraps(self.width(), |order| bounds(self, other, order))
        })
    }

    pub fn trunc_flags(self, width: u32) -> NoWrap {
        Self::never_wraps(width, |order| self.bounds_in(order))
    }

    pub fn shift_right(self, amount: Self, order: Order) -> Option<Self> {
        let amounts = amount.valid_amounts()?.unsigned_bounds();
        union_of(self.by_sign().map(|piece| {
            let (low, high) = corners(piece.bounds_in(order), amounts, |value, by| value >> by);
            Self::wrapping(self.width(), low, high)
        }))
    }

    /// Unites the results for each pair of pieces of one sign.
    fn piecewise(
        self,
        other: Self,
        operation: impl Fn(Self, Self) -> Option<Self>,
    ) -> Option<Self> {
        let mut result: Option<Self> = None;
        for left in self.by_sign() {
            for piece in other.by_sign().filter_map(|right| operation(left, right)) {
                result = Some(result.map_or(piece, |so_far| so_far.union(piece)));
            }
        }
        result
    }

    /// The bounds of a piece of one sign, without zero.
    fn divisor_bounds(self, order: Order) -> Option<Bounds> {
        match self.bounds_in(order) {
            (0, 0) => None,
            (0, high) => Some((1, high)),
            bounds => Some(bounds),
        }
    }

    pub fn div(self, divisor: Self, order: Order) -> Option<Self> {
        self.piecewise(divisor, |left, right| {
            let (low, high) =
                corners(left.bounds_in(order), right.divisor_bounds(order)?, |a, b| a / b);
            Self::clamp(order, self.width(), low, high)
        })
    }

    pub fn rem(self, divisor: Self, order: Order) -> Option<Self> {
        self.piecewise(divisor, |left, right| {
            let ((low, high), (c, d)) = (left.bounds_in(order), right.divisor_bounds(order)?);
            let (least, greatest) = (c.abs().min(d.abs()), c.abs().max(d.abs()));
            let (low, high) = if low.abs().max(high.abs()) < least {
                (low, high)
            } else if least == greatest && low / least == high / least {
                (low % least, high % least)
            } else if low >= 0 {
                (0, high.min(greatest - 1))
            } else {
                (low.max(1 - greatest), 0)
            };
            Some(Self::wrapping(self.width(), low, high))
        })
    }

    /// The bits that are set in every member, and those that are set in some member.
    pub fn known_bits(self) -> (u64, u64) {
        let (min, max) = (self.unsigned_min(), self.unsigned_max());
        let varying = u64::MAX.checked_shr((min ^ max).leading_zeros()).unwrap_or(0);
        (min & !varying, min | varying)
    }

    /// `bounds` gets two pieces of one sign each, and gives unsigned bounds.
    fn bitwise(self, other: Self, bounds: impl Fn(Self, Self) -> (u64, u64)) -> Option<Self> {
        self.piecewise(other, |left, right| {
            let (low, high) = bounds(left, right);
            Some(Self::inclusive(self.width(), low, high))
        })
    }

    pub fn and(self, other: Self) -> Option<Self> {
        self.bitwise(other, |a, b| {
            let ((a_all, a_some), (b_all, b_some)) = (a.known_bits(), b.known_bits());
            (a_all & b_all, (a_some & b_some).min(a.last()).min(b.last()))
        })
    }

    pub fn or(self, other: Self) -> Option<Self> {
        self.bitwise(other, |a, b| {
            let ((a_all, a_some), (b_all, b_some)) = (a.known_bits(), b.known_bits());
            (
                (a_all | b_all).max(a.first).max(b.first),
                (a_some | b_some).min(a.last().saturating_add(b.last())),
            )
        })
    }

    pub fn xor(self, other: Self) -> Option<Self> {
        let ones = Self::single(self.width(), u64::MAX);
        match (self.as_single(), other.as_single()) {
            (Some(0), _) => Some(other),
            (_, Some(0)) => Some(self),
            _ if self == ones => ones.sub(other, NoWrap::default()),
            _ if other == ones => ones.sub(self, NoWrap::default()),
            _ => self.bitwise(other, |a, b| {
                let ((a_all, a_some), (b_all, b_some)) = (a.known_bits(), b.known_bits());
                let varying = (a_all ^ a_some) | (b_all ^ b_some);
                ((a_all ^ b_all) & !varying, (a_all ^ b_all) | varying)
            }),
        }
    }

    pub fn extend(self, width: u32, order: Order) -> Self {
        let (low, high) = self.bounds_in(order);
        Self::wrapping(width, low, high)
    }

    /// The values of `width` bits whose extension is a member.
    pub fn before_extension(self, width: u32, order: Order) -> Option<Self> {
        let seam = if order == Order::Signed { self.sign_bit() } else { 0 };
        union_of(self.split(seam).filter_map(|piece| {
            let (low, high) = piece.bounds_in(order);
            Self::clamp(order, width, low, high)
        }))
    }

    pub fn trunc(self, width: u32, flags: NoWrap) -> Option<Self> {
        Self::with_span(width, self.first, self.span.into())
            .without_wrapping(flags, |order| self.bounds_in(order))
    }

    /// The members whose sign bit is clear, which is what `nneg` leaves.
    pub fn non_negative_part(self) -> Option<Self> {
        self.intersect(Self::inclusive(self.width(), 0, self.mask() >> 1))
    }

    pub fn min(self, other: Self, order: Order) -> Self {
        let (low, high) = corners(self.bounds_in(order), other.bounds_in(order), i128::min);
        Self::wrapping(self.width(), low, high)
    }

    pub fn max(self, other: Self, order: Order) -> Self {
        let (low, high) = corners(self.bounds_in(order), other.bounds_in(order), i128::max);
        Self::wrapping(self.width(), low, high)
    }

    pub fn abs(self) -> Self {
        let (low, high) = self.signed_bounds();
        let least = if low <= 0 && 0 <= high { 0 } else { low.abs().min(high.abs()) };
        Self::wrapping(self.width(), least, low.abs().max(high.abs()))
    }

    fn saturate(width: u32, (low, high): Bounds, order: Order) -> Self {
        let (min, max) = Self::full(width).bounds_in(order);
        Self::wrapping(width, low.clamp(min, max), high.clamp(min, max))
    }

    pub fn saturating_add(self, other: Self, order: Order) -> Self {
        Self::saturate(self.width(), self.sum_bounds(other, order), order)
    }

    pub fn saturating_sub(self, other: Self, order: Order) -> Self {
        Self::saturate(self.width(), self.difference_bounds(other, order), order)
    }

    pub fn count_ones(self) -> Self {
        let (all, some) = self.known_bits();
        let least = all.count_ones().max((!self.contains(0)).into());
        Self::inclusive(self.width(), least.into(), some.count_ones().into())
    }

    pub fn leading_zeros(self) -> Self {
        let zeros = |value: u64| u64::from(value.leading_zeros() - (64 - self.width()));
        Self::inclusive(self.width(), zeros(self.unsigned_max()), zeros(self.unsigned_min()))
    }

    pub fn trailing_zeros(self) -> Self {
        let width = self.width();
        match self.as_single() {
            Some(value) => Self::single(width, value.trailing_zeros().min(width).into()),
            None if self.contains(0) => {
                Self::inclusive(width, 0, u64::from(width).min(mask(width)))
            }
            None => Self::inclusive(width, 0, self.unsigned_max().ilog2().into()),
        }
    }
}
