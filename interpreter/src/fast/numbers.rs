//! The fast path's arithmetic. `None` leaves the instruction to the general path.

use crate::code::{Binary, Cast, FloatArithmetic, NSW, NUW, OTHER_FLAG};
use crate::math::Format;

/// The operand moved to the top of a word, where the host's overflow and sign are its own.
fn top(bits: u64, unused: u8) -> i64 {
    (bits << unused) as i64
}

pub(super) fn extend(bits: u64, unused: u8) -> i64 {
    top(bits, unused) >> unused
}

/// The result, unless it wrapped in a way that the flags forbid.
fn unless(result: u64, flags: u8, unsigned_wrap: bool, signed_wrap: bool) -> Option<u64> {
    (!(signed_wrap && flags & NSW != 0 || unsigned_wrap && flags & NUW != 0)).then_some(result)
}

pub(super) fn add32(op: &Binary, a: u64, b: u64) -> Option<u64> {
    let (sum, unsigned_wrap) = (a as u32).overflowing_add(b as u32);
    unless(sum.into(), op.flags, unsigned_wrap, (a as i32).overflowing_add(b as i32).1)
}

pub(super) fn sub32(op: &Binary, a: u64, b: u64) -> Option<u64> {
    let (difference, signed_wrap) = (a as i32).overflowing_sub(b as i32);
    unless((difference as u32).into(), op.flags, a < b, signed_wrap)
}

pub(super) fn add(&Binary { unused, flags, .. }: &Binary, a: u64, b: u64) -> Option<u64> {
    let (sum, unsigned_wrap) = (a << unused).overflowing_add(b << unused);
    unless(sum >> unused, flags, unsigned_wrap, top(a, unused).overflowing_add(top(b, unused)).1)
}

pub(super) fn sub(&Binary { unused, flags, .. }: &Binary, a: u64, b: u64) -> Option<u64> {
    let (difference, signed_wrap) = top(a, unused).overflowing_sub(top(b, unused));
    unless(difference as u64 >> unused, flags, a < b, signed_wrap)
}

pub(super) fn mul(&Binary { unused, flags, .. }: &Binary, a: u64, b: u64) -> Option<u64> {
    let (product, signed_wrap) = top(a, unused).overflowing_mul(extend(b, unused));
    unless(product as u64 >> unused, flags, (a << unused).overflowing_mul(b).1, signed_wrap)
}

pub(super) fn shl(&Binary { unused, flags, .. }: &Binary, a: u64, by: u64) -> Option<u64> {
    (by < u64::from(64 - unused)).then_some(())?;
    let (before, after) = (top(a, unused), top(a, unused) << by);
    let unsigned_wrap = after as u64 >> by != before as u64;
    unless(after as u64 >> unused, flags, unsigned_wrap, after >> by != before)
}

pub(super) fn lshr(op: &Binary, a: u64, by: u64) -> Option<u64> {
    let exact = op.flags & OTHER_FLAG != 0;
    (by < u64::from(64 - op.unused) && (!exact || a >> by << by == a)).then(|| a >> by)
}

pub(super) fn ashr(op: &Binary, a: u64, by: u64) -> Option<u64> {
    lshr(op, a, by).map(|_| (top(a, op.unused) >> by) as u64 >> op.unused)
}

pub(super) fn or(op: &Binary, a: u64, b: u64) -> Option<u64> {
    (op.flags & OTHER_FLAG == 0 || a & b == 0).then_some(a | b)
}

pub(super) fn signed_division(op: &Binary, a: u64, b: u64, remainder: bool) -> Option<u64> {
    let (a, b, kept) = (extend(a, op.unused), extend(b, op.unused), u64::MAX >> op.unused);
    // -1 is the only divisor that can overflow.
    (b != 0 && b != -1).then(|| (if remainder { a % b } else { a / b }) as u64 & kept)
}

pub(super) fn below(op: &Binary, a: u64, b: u64) -> Option<bool> {
    (op.flags & OTHER_FLAG == 0 || top(a ^ b, op.unused) >= 0).then_some(a < b)
}

pub(super) fn less(op: &Binary, a: u64, b: u64) -> Option<bool> {
    below(op, a, b).map(|_| top(a, op.unused) < top(b, op.unused))
}

pub(super) fn zext(op: &Cast, bits: u64) -> Option<u64> {
    (op.flags & OTHER_FLAG == 0 || top(bits, op.unused) >= 0).then_some(bits)
}

pub(super) fn sext(op: &Cast, bits: u64) -> Option<u64> {
    Some(extend(bits, op.unused) as u64 & u64::MAX >> op.unused_after)
}

pub(super) fn trunc(op: &Cast, bits: u64) -> Option<u64> {
    let result = bits & u64::MAX >> op.unused_after;
    let signed_wrap = extend(result, op.unused_after) != extend(bits, op.unused);
    unless(result, op.flags, result != bits, signed_wrap)
}

pub(super) fn format(unused: u8) -> Format {
    if unused == 0 { Format::Double } else { Format::Single }
}

fn read_float(bits: u64, unused: u8) -> f64 {
    if unused == 0 { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() }
}

/// Which NaN a result is, is a choice.
fn write_float(number: f64, unused: u8) -> Option<u64> {
    let bits = if unused == 0 { number.to_bits() } else { (number as f32).to_bits().into() };
    (!number.is_nan()).then_some(bits)
}

/// Rounding twice is harmless: a `double` has more than twice the digits of a `float`.
pub(super) fn float(op: &Binary, kind: FloatArithmetic, a: u64, b: u64) -> Option<u64> {
    let (a, b) = (read_float(a, op.unused), read_float(b, op.unused));
    let result = match kind {
        FloatArithmetic::Add => a + b,
        FloatArithmetic::Sub => a - b,
        FloatArithmetic::Mul => a * b,
        FloatArithmetic::Div => a / b,
    };
    write_float(result, op.unused)
}

/// 0 to 3 for equal, greater, less and unordered.
pub(super) fn float_relation(op: &Binary, a: u64, b: u64) -> u8 {
    let order = read_float(a, op.unused).partial_cmp(&read_float(b, op.unused));
    order.map_or(3, |order| u8::from(order.is_gt()) + 2 * u8::from(order.is_lt()))
}

pub(super) fn int_to_float(op: &Cast, bits: u64, signed: bool) -> Option<u64> {
    Some(match (signed, op.unused_after) {
        (true, 0) => (extend(bits, op.unused) as f64).to_bits(),
        (true, _) => (extend(bits, op.unused) as f32).to_bits().into(),
        (false, 0) => (bits as f64).to_bits(),
        (false, _) => (bits as f32).to_bits().into(),
    })
}

pub(super) fn float_to_float(op: &Cast, bits: u64) -> Option<u64> {
    write_float(read_float(bits, op.unused), op.unused_after)
}
