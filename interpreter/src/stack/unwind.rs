//! Exceptions on their way up the stack.

use ir::{Clause, Flags, Inst, Op};

use crate::library::exceptions;
use crate::machine::Machine;
use crate::memory::NOWHERE;
use crate::reg::Reg;
use crate::stop::{Run, Stop};
use crate::value::Taint;
use crate::world::{Promises, World};

impl Machine<'_> {
    /// Leaves frames until a landing pad takes the exception in flight, or only `depth` are left.
    /// Says whether one did.
    pub(crate) fn unwind(&mut self, world: &mut dyn World, depth: usize) -> Run<bool> {
        while let Some(&frame) = self.stack.frames[depth..].last() {
            if self.add_promises(Promises::NONE, &frame).no_unwind {
                return Err(Stop::undefined("an exception leaves a nounwind function"));
            }
            self.settle_params(true);
            self.memory.release_stack(frame.stack_objects as usize, self.stack.pc);
            self.pop_frame();
            if frame.caller_pc == NOWHERE {
                break;
            }
            self.stack.pc = frame.caller_pc;
            let call = self.inst_at(self.stack.pc).expect("a call");
            if let Op::Invoke(_) = call.op {
                let function =
                    &self.module.functions[self.code.sites[self.stack.pc as usize].function];
                let block = call.blocks[1];
                let pad = &function[function[block].insts[function.phis(block).len()]];
                if let Some(selector) = self.selector(pad)? {
                    self.library.exceptions.selector = selector;
                    self.follow_edge(world, 1)?;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// What the pad is told about the exception in flight; `None` if it lets it pass.
    fn selector(&mut self, pad: &Inst) -> Run<Option<Reg>> {
        let Op::LandingPad(clauses) = &pad.op else {
            return Err(Stop::unsupported("funclet exception handling"));
        };
        for (clause, &operand) in clauses.iter().zip(&pad.operands) {
            let types = self.operand(operand)?.words;
            let mut listed = false;
            for &type_info in &types {
                listed |= exceptions::catches(self, type_info)?;
            }
            match clause {
                Clause::Catch if listed => return Ok(Some(exceptions::type_id(self, types[0]))),
                Clause::Filter if !listed => return Ok(Some(Reg::signed(-1, 32))),
                _ => {}
            }
        }
        // Inlining gives a cleanup the clauses of the caller, and so another selector.
        Ok(pad.flags.contains(Flags::CLEANUP).then_some(Reg::ZERO.tainted(Taint::OPEN)))
    }
}
