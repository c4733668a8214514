//! The commonest instructions that the inner loop leaves, without the work of finding their
//! operands and types. Every rule is still the general path's.

use ir::ModRef;

use super::{Machine, Operand};
use crate::bits::mask;
use crate::code::{Op, Slot};
use crate::reg::{Kind, Reg, Tag, one};
use crate::stop::Run;
use crate::value::Value;
use crate::world::World;

impl Machine<'_> {
    /// Executes the instruction at `pc`, by way of its op where that saves work.
    #[inline]
    pub(super) fn step_by_op(&mut self, world: &mut dyn World) -> Run<()> {
        let (from, pointer, misaligned, width, volatile) = match self.code.ops[self.pc as usize] {
            Op::Store1 { from, pointer, misaligned } => (from, pointer, misaligned, 8, false),
            Op::Store2 { from, pointer, misaligned } => (from, pointer, misaligned, 16, false),
            Op::Store4 { from, pointer, misaligned } => (from, pointer, misaligned, 32, false),
            Op::Store8 { from, pointer, misaligned } => (from, pointer, misaligned, 64, false),
            Op::StoreOther { from, pointer, misaligned, width, volatile } => {
                (from, pointer, misaligned, u32::from(width), volatile)
            }
            Op::Return { from } => {
                let ty = self.module.functions[self.site().function].result;
                let (shape, words) = (self.types.shape(ty)?, one(self.register(from)));
                return self.finish_call(world, Operand { ty, shape, words });
            }
            _ => return self.step(world),
        };
        let (word, pointer) = (self.register(from), self.register(pointer));
        let stored = match width {
            _ if pointer.kind() == Kind::Plain => return self.step(world),
            _ if width.is_multiple_of(8) => word,
            // The spare bits of the byte are undef.
            ..8 if word.tag.is_plain() => {
                Reg { tag: Tag::new(Kind::Mask, 0xff & !mask(width) as u32), ..word }
            }
            _ => return self.step(world),
        };
        let size = width.div_ceil(8).into();
        let reach = self.reach(pointer, size, u64::from(misaligned) + 1, ModRef::WRITE)?;
        self.memory.write_word(&self.shadow, reach.slot, reach.at, size as usize, stored);
        if volatile {
            let value = Value::from_buf([self.export(word, width)]);
            self.report_volatile(world, ModRef::WRITE, pointer, size, value);
        }
        self.pc += 1;
        Ok(())
    }

    fn register(&self, slot: Slot) -> Reg {
        self.regs[self.base() + slot as usize]
    }
}
