//! Reading and setting the rounding mode.

use ir::AttrKind;

use super::vector::require;
use crate::machine::Machine;
use crate::math::Direction;
use crate::reg::{Reg, Regs, one};
use crate::stack::Native;
use crate::stop::{Run, Stop};

pub(super) fn get(machine: &mut Machine<'_>, _: &mut Native<'_>) -> Run<Regs> {
    let (module, rounding) = (machine.module, machine.floats.status.rounding);
    let attrs = machine.place().map(|place| module.functions[place.function].attrs.function);
    // Any other function may be compiled for the default mode.
    if rounding != Direction::ToNearest
        && !attrs.is_some_and(|attrs| module.ctx.has_attr(attrs, AttrKind::StrictFp))
    {
        machine.choices.doubt();
    }
    Ok(one(Reg::plain(rounding as u64)))
}

pub(super) fn set(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    require(call.args[0].width() == 32)?;
    let mode = machine.require_bits(call.word(0), "a rounding mode that is poison or undef")?;
    machine.floats.status.rounding = *Direction::ALL
        .get(mode as usize)
        .ok_or_else(|| Stop::unsupported("a rounding mode of the target's own"))?;
    machine.stop_watching();
    Ok(Regs::new())
}
