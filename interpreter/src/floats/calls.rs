//! `nnan`, `ninf` and `nsz` on the call of a function, where they bear on arguments and result.

use ir::{Flags, Inst};

use crate::machine::{Machine, Operand};
use crate::reg::{Reg, taint_of};
use crate::stop::Run;
use crate::value::Taint;

const FORBIDDING: Flags = Flags::NNAN.union(Flags::NINF);

impl Machine<'_> {
    /// To be called before the callee's frame is there.
    #[cold]
    pub(crate) fn begin_fast_math_call(&mut self, inst: &Inst, args: &mut [Operand]) -> Run<()> {
        let depth = self.stack.frames.len();
        self.floats.broken_calls.retain(|call| call.0 < depth);
        for arg in args.iter_mut().filter(|arg| arg.shape.lane.format().is_some()) {
            let mut checked = arg.clone();
            self.apply_fast_math(&mut checked, inst.flags & FORBIDDING)?;
            let mut pairs = checked.words.iter().zip(&arg.words);
            let taint = taint_of(&checked.words);
            if pairs.any(|(checked, word)| checked.is_poison() && !word.is_poison()) {
                self.floats.broken_calls.push((depth, Reg::POISON.tainted(taint)));
                // LangRef also lets the callee be optimized as if there were no such argument.
                self.choices.doubt();
            } else if taint.contains(Taint::FRAGILE) {
                self.floats.broken_calls.push((depth, Reg::ZERO.tainted(taint)));
            }
            self.apply_fast_math(arg, inst.flags & Flags::NSZ)?;
        }
        Ok(())
    }

    /// To be called while the callee's frame is still there.
    #[cold]
    pub(crate) fn end_fast_math_call(&mut self, inst: &Inst, result: &mut Operand) -> Run<()> {
        let depth = self.stack.frames.len() - 1;
        while let Some((at, broken)) = self.floats.broken_calls.pop_if(|call| call.0 >= depth) {
            for word in result.words.iter_mut().filter(|_| at == depth) {
                *word = if broken.is_poison() { broken } else { word.tainted(broken.taint()) };
            }
        }
        self.apply_fast_math(result, inst.flags & Flags::NSZ)
    }
}
