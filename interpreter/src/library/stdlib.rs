//! Numbers, characters and sorting, in the "C" locale.

use ir::{Flags, TypeId};
use smallvec::smallvec;

use super::program::call_back;
use super::string::{comparison_result, read_string};
use super::{argument, consume, integer, set_errno};
use crate::bits::{mask, sign_bit, signed};
use crate::machine::Machine;
use crate::math::ERANGE;
use crate::memory::Fill;
use crate::object::Origin;
use crate::ops::{Code, IntOp};
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::{Run, Stop};

/// `abs` and `ffs`. C leaves `abs` of the least value undefined.
pub(super) fn on_integer(machine: &mut Machine<'_>, call: &mut Native<'_>, op: IntOp) -> Run<Regs> {
    let flags = if op == IntOp::Abs { Flags::NSW } else { Flags::empty() };
    machine.map_lanes(Code::Int(op), flags, call.args, call.result.lane)
}

pub(super) fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

pub(super) fn classify(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    test: fn(&u8) -> bool,
) -> Run<Regs> {
    let holds =
        u8::try_from(argument(machine, call, 0)?).is_ok_and(|byte| byte.is_ascii() && test(&byte));
    Ok(smallvec![comparison_result(machine, call, holds.into(), false)])
}

pub(super) fn convert_case(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    convert: fn(&u8) -> u8,
) -> Run<Regs> {
    let bits = argument(machine, call, 0)?;
    integer(call, u8::try_from(bits).map_or(bits, |byte| convert(&byte).into()) as i64)
}

pub(super) fn toascii(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    integer(call, argument(machine, call, 0)? as i64 & 0x7f)
}

/// The number at the start of the text, saturated, and how many bytes it takes.
fn parse(text: &[u8], mut base: u32) -> (i128, usize) {
    let mut at = text.iter().take_while(|byte| is_space(byte)).count();
    let negative = text.get(at) == Some(&b'-');
    at += usize::from(matches!(text.get(at), Some(b'-' | b'+')));
    if matches!(base, 0 | 16)
        && matches!(text[at..], [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit())
    {
        (at, base) = (at + 2, 16);
    } else if base == 0 {
        base = if text.get(at) == Some(&b'0') { 8 } else { 10 };
    }
    let digits = text[at..].iter().map_while(|&byte| char::from(byte).to_digit(base));
    let (number, count) = digits.fold((0i128, 0), |(number, count), digit| {
        (number.saturating_mul(base.into()).saturating_add(digit.into()), count + 1)
    });
    (if negative { -number } else { number }, if count == 0 { 0 } else { at + count })
}

pub(super) fn atoi(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (number, _) = parse(&read_string(machine, call.word(0), None)?, 10);
    if i128::from(signed(number as u64, call.result.lane.width)) != number {
        return Err(Stop::undefined("atoi of a number that does not fit"));
    }
    integer(call, number as i64)
}

/// Unless `is_signed`, `strtoul`.
pub(super) fn strtol(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    is_signed: bool,
) -> Run<Regs> {
    let base @ (0 | 2..=36) = argument(machine, call, 2)? else {
        return Err(Stop::unsupported("strtol with a base that is out of range"));
    };
    let (number, length) = parse(&read_string(machine, call.word(0), None)?, base as u32);
    machine.require_pointer(call.word(1), "poison is passed to the C library")?;
    if call.word(1).bits != 0 {
        machine.store_word(
            call.word(1),
            machine.pointer_size(),
            call.word(0).offset(length as u64),
        )?;
    }
    let (half, all) =
        (i128::from(sign_bit(call.result.lane.width)), i128::from(mask(call.result.lane.width)));
    let clamped = match is_signed {
        true => number.clamp(-half, half - 1),
        false if number.abs() > all => all,
        false => number,
    };
    if clamped != number {
        set_errno(machine, ERANGE)?;
    }
    integer(call, clamped as i64)
}

/// A stable merge sort. The comparison sees the elements where they were.
pub(super) fn qsort(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (base, count, size) =
        (call.word(0), argument(machine, call, 1)?, argument(machine, call, 2)?);
    let compare = call.word(3);
    if count < 2 || size == 0 {
        return Ok(Regs::new());
    }
    machine.require_dereferenceable(base, count.saturating_mul(size), false)?;
    machine.memory.check_room(16 * count)?;
    let mut order: Vec<u64> = (0..count).map(|index| index * size).collect();
    for run in
        std::iter::successors(Some(1), |run| Some(2 * run)).take_while(|&run| run < count as usize)
    {
        let mut merged = Vec::with_capacity(order.len());
        for pair in order.chunks(2 * run) {
            let (mut left, mut right) = pair.split_at(run.min(pair.len()));
            while let (&[a, ..], &[b, ..]) = (left, right) {
                let result = call_back(
                    machine,
                    call.world,
                    compare,
                    &[base.offset(a), base.offset(b)],
                    TypeId::I32,
                )?;
                let side = if signed(sign_of(machine, result[0])?, 32) > 0 {
                    &mut right
                } else {
                    &mut left
                };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        order = merged;
    }
    let sorted = machine.allocate(Origin::Stack, count * size, 1, Fill::Zero)?;
    for (index, from) in (0..).zip(order) {
        machine.copy_bytes(sorted.offset(index * size), base.offset(from), size)?;
    }
    machine.copy_bytes(base, sorted, count * size).map(|()| Regs::new())
}

/// Bits with the sign of a word, for a course that depends on no more than that.
fn sign_of(machine: &mut Machine<'_>, word: Reg) -> Run<u64> {
    if word.tag == crate::reg::Tag::magnitude(true) {
        Ok(word.bits)
    } else {
        consume(machine, word)
    }
}
