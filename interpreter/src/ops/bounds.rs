//! What an integer operation on one word can give, from bounds on its operands.
//!
//! Flags are ignored by [`of_result`]: they only turn results into poison, which [`is_safe`] covers.

use ir::{Flags, IntPredicate};

use super::{Arithmetic, Code, IntOp, Operation, Sign};
use crate::bits::{mask, sign_bit, signed};
use crate::undef::Bounds;

type Range = (i128, i128);

fn range(bounds: &Bounds, sign: Sign) -> Range {
    match sign {
        Sign::Signed => (bounds.signed.0.into(), bounds.signed.1.into()),
        Sign::Unsigned => (bounds.unsigned.0.into(), bounds.unsigned.1.into()),
    }
}

fn fits((least, most): Range, width: u32, sign: Sign) -> bool {
    let (low, high) = range(&Bounds::any(width), sign);
    low <= least && most <= high
}

/// The range of the exact result.
fn exact(arithmetic: Arithmetic, sign: Sign, left: &Bounds, right: &Bounds) -> Range {
    let ((a, b), (c, d)) = (range(left, sign), range(right, sign));
    let products = |c: i128, d: i128| {
        let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| x.saturating_mul(y));
        corners.iter().fold((i128::MAX, i128::MIN), |(least, most), &x| (least.min(x), most.max(x)))
    };
    match arithmetic {
        Arithmetic::Add => (a + c, b + d),
        Arithmetic::Sub => (a - d, b - c),
        Arithmetic::Mul => products(c, d),
        Arithmetic::Shl => products(1 << right.unsigned.0.min(64), 1 << right.unsigned.1.min(64)),
    }
}

/// Narrows the bounds to a range of exact results, unless some of those wrap.
fn narrow(mut bounds: Bounds, width: u32, sign: Sign, (least, most): Range) -> Bounds {
    if !fits((least, most), width, sign) {
        return bounds;
    }
    let (low, high) = (least as u64 & mask(width), most as u64 & mask(width));
    let same_sign = (low ^ high) & sign_bit(width) == 0;
    if sign == Sign::Unsigned || same_sign {
        bounds.unsigned = (bounds.unsigned.0.max(low), bounds.unsigned.1.min(high));
        let common = !mask(64 - (low ^ high).leading_zeros());
        bounds.fixed |= low & common & bounds.free;
        bounds.free &= !common;
    }
    if sign == Sign::Signed || same_sign {
        let (low, high) = (signed(low, width), signed(high, width));
        bounds.signed = (bounds.signed.0.max(low), bounds.signed.1.min(high));
    }
    bounds
}

/// The known bits of a bitwise result. If every operand is just undef bits beside known ones, the
/// result takes every value that they allow.
pub(crate) fn of_bits(operation: &Operation, operands: &[Bounds]) -> Option<Bounds> {
    let Code::Int(op) = operation.code else { return None };
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    let by = (b.free == 0 && b.fixed < operation.input.width.into()).then_some(b.fixed);
    let (free, fixed) = match op {
        IntOp::And => {
            let ones = a.fixed & b.fixed;
            ((a.fixed | a.free) & (b.fixed | b.free) & !ones, ones)
        }
        IntOp::Or => ((a.free | b.free) & !(a.fixed | b.fixed), a.fixed | b.fixed),
        IntOp::Xor => (a.free | b.free, a.fixed ^ b.fixed),
        IntOp::Wrapping(Arithmetic::Shl) => (a.free << by?, a.fixed << by?),
        IntOp::Shr(Sign::Unsigned) => (a.free >> by?, a.fixed >> by?),
        IntOp::Resize(Sign::Unsigned) => (a.free, a.fixed),
        IntOp::SwapBytes => {
            let swap = |bits: u64| bits.swap_bytes() >> (64 - operation.input.width);
            (swap(a.free), swap(a.fixed))
        }
        _ => return None,
    };
    Some(Bounds::from_bits(operation.output.width, free, fixed))
}

/// Bounds on every result that is not poison.
pub(crate) fn of_result(operation: &Operation, operands: &[Bounds]) -> Bounds {
    use Sign::{Signed, Unsigned};
    let width = operation.output.width;
    let bounds = of_bits(operation, operands).unwrap_or(Bounds::any(width));
    let Code::Int(op) = operation.code else { return bounds };
    let (a, b) = (&operands[0], &operands[operands.len() - 1]);
    let within = |sign, range| narrow(bounds, width, sign, range);
    match op {
        IntOp::Wrapping(arithmetic) => [Unsigned, Signed]
            .into_iter()
            .fold(low_bits(arithmetic, a, b, width).unwrap_or(bounds), |bounds, sign| {
                narrow(bounds, width, sign, exact(arithmetic, sign, a, b))
            }),
        IntOp::Resize(sign) => within(sign, range(a, sign)),
        IntOp::Shr(sign) => {
            let (least, most) = range(a, sign);
            let (near, far) = (b.unsigned.0.min(63), b.unsigned.1.min(63));
            within(sign, ((least >> near).min(least >> far), (most >> near).max(most >> far)))
        }
        IntOp::Div(Unsigned) => within(Unsigned, (0, (a.unsigned.1 / b.unsigned.0.max(1)).into())),
        IntOp::Rem(Unsigned) => {
            within(Unsigned, (0, a.unsigned.1.min(b.unsigned.1.saturating_sub(1)).into()))
        }
        IntOp::Rem(Signed) => {
            let (least, most) = range(b, Signed);
            let largest = (least.abs().max(most.abs()) - 1).max(0);
            within(Signed, (if a.signed.0 < 0 { -largest } else { 0 }, largest))
        }
        IntOp::Min(sign) | IntOp::Max(sign) => {
            let pick = if op == IntOp::Min(sign) { i128::min } else { i128::max };
            let (a, b) = (range(a, sign), range(b, sign));
            within(sign, (pick(a.0, b.0), pick(a.1, b.1)))
        }
        IntOp::CountOnes | IntOp::LeadingZeros | IntOp::TrailingZeros => {
            within(Unsigned, (0, operation.input.width.into()))
        }
        IntOp::Compare(predicate) => match compare(predicate, a, b) {
            Some(holds) => Bounds::from_bits(1, 0, holds.into()),
            None => bounds,
        },
        _ => bounds,
    }
}

/// The low bits of a sum, difference or product, as far as the operands' are known.
fn low_bits(arithmetic: Arithmetic, a: &Bounds, b: &Bounds, width: u32) -> Option<Bounds> {
    let known = mask((a.free | b.free).trailing_zeros());
    let (known, fixed) = match arithmetic {
        Arithmetic::Add => (known, a.fixed.wrapping_add(b.fixed)),
        Arithmetic::Sub => (known, a.fixed.wrapping_sub(b.fixed)),
        Arithmetic::Mul => {
            let zeros = |x: &Bounds| (x.free | x.fixed).trailing_zeros();
            (known | mask(zeros(a) + zeros(b)), a.fixed.wrapping_mul(b.fixed))
        }
        Arithmetic::Shl => return None,
    };
    Some(Bounds::from_bits(width, !known, fixed))
}

fn compare(predicate: IntPredicate, a: &Bounds, b: &Bounds) -> Option<bool> {
    use IntPredicate::*;
    use Sign::{Signed, Unsigned};
    let less = |a: &Bounds, b: &Bounds, sign| {
        let (a, b) = (range(a, sign), range(b, sign));
        (a.1 < b.0 || a.0 >= b.1).then_some(a.1 < b.0)
    };
    let apart = |sign| less(a, b, sign) == Some(true) || less(b, a, sign) == Some(true);
    let sign = if matches!(predicate, Sgt | Sge | Slt | Sle) { Signed } else { Unsigned };
    match predicate {
        Eq | Ne => {
            let differ = (a.fixed ^ b.fixed) & !(a.free | b.free) != 0;
            (differ || apart(Signed) || apart(Unsigned)).then_some(predicate == Ne)
        }
        Ult | Slt => less(a, b, sign),
        Ugt | Sgt => less(b, a, sign),
        Uge | Sge => less(a, b, sign).map(|less| !less),
        Ule | Sle => less(b, a, sign).map(|less| !less),
    }
}

/// Whether no operands within the bounds give poison.
pub(crate) fn is_safe(operation: &Operation, operands: &[Bounds]) -> bool {
    let Code::Int(op) = operation.code else { return !operation.can_poison() };
    let (a, b) = (&operands[0], &operands[operands.len() - 1]);
    let width = operation.output.width;
    let cannot_wrap = |sign| match op {
        IntOp::Wrapping(arithmetic) => fits(exact(arithmetic, sign, a, b), width, sign),
        IntOp::Resize(_) => fits(range(a, sign), width, sign),
        _ => false,
    };
    let flag_holds = |flag| match flag {
        Flags::NUW => cannot_wrap(Sign::Unsigned),
        Flags::NSW => cannot_wrap(Sign::Signed),
        Flags::NNEG => a.signed.0 >= 0,
        Flags::SAMESIGN => a.signed.0 >= 0 && b.signed.0 >= 0 || a.signed.1 < 0 && b.signed.1 < 0,
        Flags::DISJOINT => (a.free | a.fixed) & (b.free | b.fixed) == 0,
        _ => false,
    };
    (!op.can_poison() || b.unsigned.1 < width.into()) && operation.flags.iter().all(flag_holds)
}

/// Whether no operands within the bounds make a division undefined.
pub(crate) fn is_defined(sign: Sign, width: u32, dividend: &Bounds, divisor: &Bounds) -> bool {
    let overflows =
        dividend.contains(width, sign_bit(width)) && divisor.contains(width, mask(width));
    !divisor.contains(width, 0) && (sign == Sign::Unsigned || !overflows)
}
