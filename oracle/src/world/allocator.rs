//! Allocators other than the C library's, which `allockind` and `allocsize` describe.
//!
//! An optimizer may remove and merge their calls, so these are no observations: the world does what
//! `malloc`, `realloc` and `free` would.

use interpreter::{Content, ForeignCall, Machine, Run, Stop, Value, Word};

use super::callee::{Contract, pointer_argument};

/// A larger allocation might fail, which is not played.
const LARGEST: u64 = 1 << 26;

fn number(call: &ForeignCall<'_>, index: usize) -> Option<u64> {
    match call.args.get(index)?.1[..] {
        [Word { content: Content::Bits(bits), taint }] if taint.is_none() => Some(bits),
        _ => None,
    }
}

/// The bytes that `allocsize` promises, if there is such a promise and its arguments are plain.
pub(super) fn promised_size(
    call: &ForeignCall<'_>,
    contract: &Contract<'_>,
) -> Option<Option<u64>> {
    let mut indices = contract.arguments_of("allocsize")?.split(',');
    Some(
        indices.try_fold(1u64, |size, index| {
            size.checked_mul(number(call, index.trim().parse().ok()?)?)
        }),
    )
}

/// `None` unless the callee is an allocator.
pub(super) fn play(
    machine: &mut Machine<'_>,
    call: &ForeignCall<'_>,
    contract: &Contract<'_>,
) -> Option<Run<Value>> {
    let kinds = contract.arguments_of("allockind")?.trim_matches('"');
    let is = |kind| kinds.split(',').any(|listed| listed == kind);
    let unplayed = || Stop::unsupported("this call of a custom allocator");
    let mut play = || {
        let given = contract.param_with("allocptr", call.args.len());
        let old = given.and_then(|index| pointer_argument(call, machine.module(), index));
        let mut result = Value::new();
        if !is("alloc") && old.is_none() && given.and_then(|index| number(call, index)) != Some(0) {
            return Err(unplayed());
        }
        if !is("free") {
            let size = promised_size(call, contract)
                .flatten()
                .filter(|&size| size <= LARGEST)
                .ok_or_else(unplayed)?;
            let asked = contract
                .param_with("allocalign", call.args.len())
                .map_or(Some(1), |index| number(call, index));
            let align = asked
                .filter(|align| align.is_power_of_two() && *align <= 1 << 12)
                .ok_or_else(unplayed)?;
            let zeroed = is("zeroed") || !is("uninitialized");
            let new = machine.create_heap_object(
                size,
                align.max(contract.result().align).max(1),
                zeroed,
            )?;
            let kept = old.map_or(0, |old| machine.object(old.object).size.min(size));
            for (offset, old) in (0..kept).step_by(8).zip(old.into_iter().cycle()) {
                let bytes = (kept - offset).min(8);
                let word = machine.load(old.at(offset as i64), bytes)?;
                machine.set_word(new.at(offset as i64), bytes, &word)?;
            }
            result.push(Word::pointer(new));
        }
        old.map_or(Ok(()), |old| machine.free(old))?;
        Ok(result)
    };
    Some(play())
}
