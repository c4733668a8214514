//! The shortcuts' arithmetic. `None` leaves the instruction to the general path.

use crate::code::{FloatArithmetic, SIGNED_WRAP, UNSIGNED_WRAP};

/// The operand moved to the top of a word, where the host's overflow and sign are its own.
#[inline(always)]
pub(super) fn top(bits: u64, unused: u8) -> i64 {
    (bits << unused) as i64
}

#[inline(always)]
pub(super) fn extend(bits: u64, unused: u8) -> i64 {
    top(bits, unused) >> unused
}

#[inline(always)]
pub(super) fn int(result: Option<i32>) -> Option<u64> {
    result.map(|result| (result as u32).into())
}

/// The result, unless it wrapped in a way that is forbidden.
#[inline(always)]
pub(super) fn unless(
    result: u64,
    forbid: u8,
    unsigned_wrap: bool,
    signed_wrap: bool,
) -> Option<u64> {
    let wraps = (u8::from(unsigned_wrap) * UNSIGNED_WRAP) | (u8::from(signed_wrap) * SIGNED_WRAP);
    (wraps & forbid == 0).then_some(result)
}

#[inline(always)]
pub(super) fn add(a: u64, b: u64, unused: u8, forbid: u8) -> Option<u64> {
    let (sum, unsigned_wrap) = (a << unused).overflowing_add(b << unused);
    unless(sum >> unused, forbid, unsigned_wrap, top(a, unused).overflowing_add(top(b, unused)).1)
}

#[inline(always)]
pub(super) fn sub(a: u64, b: u64, unused: u8, forbid: u8) -> Option<u64> {
    let (difference, signed_wrap) = top(a, unused).overflowing_sub(top(b, unused));
    unless(difference as u64 >> unused, forbid, a < b, signed_wrap)
}

#[inline(always)]
pub(super) fn mul(a: u64, b: u64, unused: u8, forbid: u8) -> Option<u64> {
    let (product, signed_wrap) = top(a, unused).overflowing_mul(extend(b, unused));
    unless(product as u64 >> unused, forbid, (a << unused).overflowing_mul(b).1, signed_wrap)
}

#[inline(always)]
pub(super) fn shl(a: u64, by: u64, unused: u8, forbid: u8) -> Option<u64> {
    may_shift(a, by, unused, false).then_some(())?;
    let (before, after) = (top(a, unused), top(a, unused) << by);
    let unsigned_wrap = after as u64 >> by != before as u64;
    unless(after as u64 >> unused, forbid, unsigned_wrap, after >> by != before)
}

#[inline(always)]
pub(super) fn may_shift(a: u64, by: u64, unused: u8, exact: bool) -> bool {
    by < u64::from(64 - unused) && (!exact || a >> by << by == a)
}

#[inline(always)]
pub(super) fn signed_division(a: u64, b: u64, unused: u8, remainder: bool) -> Option<u64> {
    let (a, b) = (extend(a, unused), extend(b, unused));
    // -1 is the only divisor that can overflow.
    (b != 0 && b != -1).then(|| (if remainder { a % b } else { a / b }) as u64 & u64::MAX >> unused)
}

#[inline(always)]
pub(super) fn arithmetic<T: num_traits::Float>(op: FloatArithmetic, a: T, b: T) -> T {
    match op {
        FloatArithmetic::Add => a + b,
        FloatArithmetic::Sub => a - b,
        FloatArithmetic::Mul => a * b,
        FloatArithmetic::Div => a / b,
    }
}

/// 0 to 3 for equal, greater, less and unordered.
#[inline(always)]
pub(super) fn float_relation(a: u64, b: u64, double: bool) -> u8 {
    let read =
        |bits| if double { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() };
    read(a)
        .partial_cmp(&read(b))
        .map_or(3, |order| u8::from(order.is_gt()) + 2 * u8::from(order.is_lt()))
}

#[inline(always)]
pub(super) fn int_to_float(bits: u64, unused: u8, signed: bool, double: bool) -> u64 {
    match (signed, double) {
        (true, true) => (extend(bits, unused) as f64).to_bits(),
        (true, false) => (extend(bits, unused) as f32).to_bits().into(),
        (false, true) => (bits as f64).to_bits(),
        (false, false) => (bits as f32).to_bits().into(),
    }
}

#[inline(always)]
pub(super) fn float_to_float(bits: u64, double: bool) -> Option<u64> {
    let number = if double { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
    let result = if double { number.to_bits() } else { (number as f32).to_bits().into() };
    (!number.is_nan()).then_some(result)
}
