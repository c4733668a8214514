//! Numbers, characters and sorting, in the "C" locale.

use std::collections::VecDeque;

use ir::{Flags, TypeId};
use smallvec::smallvec;

use super::program::call_back;
use super::string::comparison_result;
use super::{argument, consume, integer, touch_library_state};
use crate::bits::signed;
use crate::machine::Machine;
use crate::memory::Fill;
use crate::object::Origin;
use crate::ops::{Code, IntOp};
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::Run;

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

pub(super) fn bsearch(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (mut low, mut high, size) = (0, argument(machine, call, 2)?, argument(machine, call, 3)?);
    while low < high {
        let middle = low.midpoint(high);
        let element = call.word(1).offset(middle.wrapping_mul(size));
        let (compare, pointers) = (call.word(4), [call.word(0), element]);
        let result = call_back(machine, call.world, compare, &pointers, TypeId::I32)?;
        match signed(sign_of(machine, result[0])?, 32) {
            ..0 => high = middle,
            0 => return Ok(smallvec![element]),
            _ => low = middle + 1,
        }
    }
    Ok(smallvec![Reg::ZERO])
}

/// glibc's generator: each number is the sum of those 31 and 3 places before it.
fn next_random(state: &mut VecDeque<u32>) -> u32 {
    let number = state[0].wrapping_add(state[28]);
    state.pop_front();
    state.push_back(number);
    number >> 1
}

fn seeded(seed: u32) -> VecDeque<u32> {
    let next = |&last: &u32| Some((16807 * i64::from(last as i32)).rem_euclid(0x7fff_ffff) as u32);
    let mut state: VecDeque<u32> =
        std::iter::successors(Some(seed.max(1)), next).take(31).collect();
    state.rotate_left(3);
    (0..310).for_each(|_| _ = next_random(&mut state));
    state
}

pub(super) fn srand(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    touch_library_state(machine)?;
    machine.stop_watching();
    machine.library.random = seeded(argument(machine, call, 0)? as u32);
    machine.fuel.charge(100).map(|()| Regs::new())
}

pub(super) fn rand(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    touch_library_state(machine)?;
    machine.stop_watching();
    let state = &mut machine.library.random;
    if state.is_empty() {
        *state = seeded(1);
    }
    integer(call, next_random(state).into())
}

/// Bits with the sign of a word, for a course that depends on no more than that.
fn sign_of(machine: &mut Machine<'_>, word: Reg) -> Run<u64> {
    if word.tag == crate::reg::Tag::magnitude(true) {
        Ok(word.bits)
    } else {
        consume(machine, word)
    }
}
