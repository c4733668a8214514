//! The `_chk` functions of `_FORTIFY_SOURCE`: each aborts if its destination is too small, and else
//! is the plain function without the extra arguments.

use super::printf::Arguments;
use super::string::read_string;
use super::{argument, optional_argument, printf, stdio};
use crate::machine::{Machine, Operands};
use crate::reg::Regs;
use crate::stack::{Native, NativeFn};
use crate::stop::{Cause, Run, Stop};

/// How many bytes of its destination a call needs.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// It only takes a flag.
    Nothing,
    /// The product of the arguments with these indices, in the plain call.
    Product(&'static [usize]),
    Copy,
    Concatenation,
}

/// `extra` has the indices of the arguments that `plain` lacks, the last being the room.
pub(super) fn check(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    extra: &[usize],
    need: Need,
    plain: NativeFn,
) -> Run<Regs> {
    let kept = call.args.iter().enumerate().filter(|(index, _)| !extra.contains(index));
    let args: Operands = kept.map(|(_, arg)| arg.clone()).collect();
    let room = argument(machine, call, extra[extra.len() - 1])?;
    let mut call = Native { world: &mut *call.world, args: &args, ..*call };
    let length = |machine: &mut Machine<'_>, index: usize, most| {
        read_string(machine, args[index].words[0], most).map(|string| string.len() as u64)
    };
    let needed = match need {
        Need::Nothing => 0,
        Need::Product(factors) => factors.iter().try_fold(1u64, |product, &index| {
            argument(machine, &call, index).map(|factor| product.saturating_mul(factor))
        })?,
        Need::Copy => length(machine, 1, None)? + 1,
        Need::Concatenation => {
            let most = optional_argument(machine, &call, 2)?;
            length(machine, 0, None)? + length(machine, 1, most)? + 1
        }
    };
    if needed > room { Err(Stop::new(Cause::Abort)) } else { plain(machine, &mut call) }
}

/// With `listed`, `__vsprintf_chk`. Only its text tells how much room it needs.
pub(super) fn sprintf(machine: &mut Machine<'_>, call: &mut Native<'_>, listed: bool) -> Run<Regs> {
    let (room, format) = (argument(machine, call, 2)?, read_string(machine, call.word(3), None)?);
    let text = printf::format(machine, &format, Arguments::new(&call.args[4..], listed))?;
    machine.choices.steered |= text.taint;
    if text.bytes.len() as u64 >= room {
        return Err(Stop::new(Cause::Abort));
    }
    stdio::store_text(machine, call, &text, room)
}
