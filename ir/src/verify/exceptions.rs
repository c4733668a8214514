//! The operands of pads, and of the terminators that leave them.

use super::typing::Operand;
use super::{Check, Verifier, require};
use crate::{Clause, Flags, Function, Inst, Op, Type, TypeId};

impl Verifier<'_> {
    pub(super) fn exception_handling(
        &self,
        function: &Function,
        inst: &Inst,
        operands: &[Operand],
    ) -> Check {
        require!(
            function.personality.is_some(),
            "`{}` needs a function with a personality",
            inst.op.keyword()
        );
        match (&inst.op, operands) {
            (Op::Resume, [_]) => self.require_type("the result", inst.ty, TypeId::VOID),
            (Op::LandingPad(clauses), _) if clauses.len() == operands.len() => {
                require!(
                    inst.flags.contains(Flags::CLEANUP) || !clauses.is_empty(),
                    "a `landingpad` needs a clause or `cleanup`"
                );
                for (clause, operand) in clauses.iter().zip(operands) {
                    let fits = match clause {
                        Clause::Catch => self.ctx.is_pointer(operand.ty),
                        Clause::Filter => matches!(self.ctx[operand.ty], Type::Array { .. }),
                    };
                    require!(
                        fits && operand.constant.is_some(),
                        "`{}` cannot take this {}",
                        clause.keyword(),
                        self.show(operand.ty)
                    );
                }
                Ok(())
            }
            (Op::CatchPad | Op::CleanupPad, [pad, ..])
            | (Op::CatchSwitch { .. } | Op::CatchRet | Op::CleanupRet, [pad]) => {
                self.require_type("the pad", pad.ty, TypeId::TOKEN)?;
                let wanted = match inst.op {
                    Op::CatchPad => "catchswitch",
                    Op::CatchRet => "catchpad",
                    Op::CleanupRet => "cleanuppad",
                    _ => return Ok(()),
                };
                let actual = inst.operands[0].as_inst().map(|pad| function[pad].op.keyword());
                require!(actual == Some(wanted), "`{}` needs a `{wanted}`", inst.op.keyword());
                Ok(())
            }
            _ => self.wrong_operands(inst),
        }
    }
}
