//! Fixed-point products and quotients. They are worked out in a type that loses nothing.
//!
//! Which way an inexact one rounds is a choice. LangRef makes overflow undefined, but LLVM runs
//! these intrinsics speculatively, so here it gives poison.

use ir::{Flags, IntPredicate};

use super::vector::require;
use crate::choice::ChoiceKind;
use crate::limits::Limits;
use crate::machine::Machine;
use crate::ops::{Arithmetic, IntOp, Operation, Sign, from_u128};
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::Run;
use crate::types::{Lane, LaneKind};

#[derive(Clone, Copy)]
pub(crate) struct Fixed {
    sign: Sign,
    divides: bool,
    saturates: bool,
}

impl Fixed {
    pub fn named(name: &str) -> Option<Fixed> {
        let (name, saturates) =
            name.strip_suffix(".sat").map_or((name, false), |name| (name, true));
        let (sign, divides) = match name {
            "smul.fix" => (Sign::Signed, false),
            "umul.fix" => (Sign::Unsigned, false),
            "sdiv.fix" => (Sign::Signed, true),
            "udiv.fix" => (Sign::Unsigned, true),
            _ => return None,
        };
        Some(Fixed { sign, divides, saturates })
    }

    pub fn call(self, machine: &mut Machine<'_>, call: &Native<'_>) -> Run<Regs> {
        let (lane, scale) = (call.result.lane, call.word(2).bits);
        require(
            call.args[..2].iter().all(|arg| arg.ty == call.result_type)
                && lane.kind == LaneKind::Int,
        )?;
        require(scale <= lane.width.into() && lane.width < Limits::INTEGER_WIDTH / 2)?;
        let mut words = Regs::new();
        for index in 0..call.result.lanes as usize {
            let operands = [call.args[0].lane(index), call.args[1].lane(index)];
            words.extend(self.apply(machine, lane, operands, scale)?);
        }
        Ok(words)
    }

    fn apply(
        self,
        machine: &mut Machine<'_>,
        lane: Lane,
        operands: [&[Reg]; 2],
        scale: u64,
    ) -> Run<Regs> {
        use Arithmetic::{Add, Mul, Shl, Sub};
        let (wide, signed) = (Lane::int(2 * lane.width + 2), Sign::Signed);
        let number = |number: u64| {
            from_u128(number.into(), wide).into_iter().map(Reg::plain).collect::<Regs>()
        };
        let int = |machine: &mut Machine<'_>, op, left: &[Reg], right: &[Reg]| {
            let output = if matches!(op, IntOp::Compare(_)) { Lane::BOOL } else { wide };
            machine.apply_int(op, wide, output, &[left, right])
        };
        let power = |machine: &mut Machine<'_>, power| {
            int(machine, IntOp::Wrapping(Shl), &number(1), &number(power))
        };
        let left = machine.apply_int(IntOp::Resize(self.sign), lane, wide, &[operands[0]])?;
        let right = machine.apply_int(IntOp::Resize(self.sign), lane, wide, &[operands[1]])?;
        let unit = power(machine, scale)?;
        let (factor, divisor) = if self.divides { (&unit, &right) } else { (&right, &unit) };
        let dividend = int(machine, IntOp::Wrapping(Mul), &left, factor)?;
        let mut result = int(machine, IntOp::Div(signed), &dividend, divisor)?;
        let rest = int(machine, IntOp::Rem(signed), &dividend, divisor)?;
        if rest.iter().any(|word| *word != Reg::ZERO) {
            // The quotient is truncated. LLVM's own results round down, which is option 0.
            let is_inexact = int(machine, IntOp::Compare(IntPredicate::Ne), &rest, &number(0))?[0];
            let signs = int(machine, IntOp::Xor, &dividend, divisor)?;
            let is_negative =
                int(machine, IntOp::Compare(IntPredicate::Slt), &signs, &number(0))?[0];
            let is_negative = machine.apply_int(
                IntOp::Resize(Sign::Unsigned),
                Lane::BOOL,
                wide,
                &[&[is_negative]],
            )?;
            let (up, taint) = machine.choose(ChoiceKind::Unspecified, Some(2));
            let up: Regs = number(up).iter().map(|word| word.tainted(taint)).collect();
            let floor = int(machine, IntOp::Wrapping(Sub), &result, &is_negative)?;
            let rounded = int(machine, IntOp::Wrapping(Add), &floor, &up)?;
            result = machine.select(is_inexact, &rounded, &result, wide.word_widths());
        }
        if self.saturates {
            let end = power(machine, (lane.width - u32::from(self.sign == signed)).into())?;
            let most = int(machine, IntOp::Wrapping(Sub), &end, &number(1))?;
            let least = int(machine, IntOp::Wrapping(Sub), &number(0), &end)?;
            result = int(machine, IntOp::Min(signed), &result, &most)?;
            result = int(machine, IntOp::Max(signed), &result, &least)?;
        }
        let fits = match self.sign {
            _ if self.saturates => Flags::empty(),
            Sign::Signed => Flags::NSW,
            Sign::Unsigned => Flags::NUW,
        };
        machine.apply(&Operation::int(IntOp::Resize(Sign::Unsigned), fits, wide, lane), &[&result])
    }
}
