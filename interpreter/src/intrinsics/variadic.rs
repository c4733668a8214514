//! Variadic arguments.
//!
//! A call packs them into one stack object, as a target that passes everything in memory would.
//! A `va_list` of a target with argument registers says that those are used up, so the code that
//! clang emits for `va_arg` finds every argument in that object too.

use ir::{AttrKind, TypeId};

use crate::machine::{Machine, Operand};
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::Run;

/// The layout of a `va_list`.
struct List {
    size: u64,
    /// Where the pointer to the next argument is.
    cursor: u64,
    /// The offsets of two `i32`s, and the values that say that no register is left.
    counters: &'static [(u64, u64)],
}

impl Machine<'_> {
    fn list_layout(&self, list: Reg) -> List {
        let triple =
            self.module.triple.map_or(String::new(), |name| self.module.ctx[name].to_string());
        let object = self
            .memory
            .slot_of(self.provenance(list))
            .map(|slot| &self.memory.objects[slot as usize]);
        let room = object.map_or(0, |object| (object.base + object.size).saturating_sub(list.bits));
        let is = |arch: &str| {
            triple.starts_with(arch) && self.pointer_size() == 8 && !triple.contains("windows")
        };
        if (is("x86_64") || triple.is_empty()) && self.pointer_size() == 8 && room >= 24 {
            List { size: 24, cursor: 8, counters: &[(0, 48), (4, 304)] }
        } else if is("aarch64") && !triple.contains("apple") && room >= 32 {
            List { size: 32, cursor: 0, counters: &[(24, 0), (28, 0)] }
        } else {
            List { size: self.pointer_size(), cursor: 0, counters: &[] }
        }
    }

    /// The size and alignment that an argument of the type has among the others.
    fn variadic_slot(&mut self, ty: TypeId) -> Run<(u64, u64)> {
        let (footprint, word) = (self.types.footprint(ty)?, self.pointer_size());
        let align = if word == 8 && footprint.align >= 16 { 16 } else { word };
        Ok((footprint.alloc_size.next_multiple_of(word), align))
    }

    /// Gives the start of a new object that holds the last arguments of the executing call.
    pub(crate) fn pack_variadic(&mut self, args: &[Operand]) -> Run<Reg> {
        let (ctx, inst) = (&self.module.ctx, self.inst_at(self.stack.pc));
        let mut places = Vec::new();
        let mut end = 0u64;
        for (index, arg) in args.iter().enumerate() {
            let attrs = inst.and_then(|inst| {
                Some(inst.call()?.attrs.param(inst.args().len() - args.len() + index))
            });
            let copied = attrs.and_then(|attrs| ctx.type_attr(attrs, AttrKind::ByVal));
            let (size, align) = self.variadic_slot(copied.unwrap_or(arg.ty))?;
            end = end.next_multiple_of(align);
            places.push((end, copied));
            end += size;
        }
        let start = self.allocate(Origin::Stack, end, 16, Fill::Undef)?;
        for (arg, (offset, copied)) in args.iter().zip(places) {
            match copied {
                Some(ty) => {
                    let size = self.types.footprint(ty)?.alloc_size;
                    self.copy_bytes(start.offset(offset), arg.words[0], size)?;
                }
                None => self.store_value(start.offset(offset), arg, 1)?,
            }
        }
        Ok(start)
    }

    /// `va_arg`.
    pub(crate) fn next_variadic(&mut self, list: Reg, ty: TypeId) -> Run<Regs> {
        let cursor = list.offset(self.list_layout(list).cursor);
        let next = self.load_pointer(cursor)?;
        let (size, align) = self.variadic_slot(ty)?;
        let next = next.offset(next.bits.wrapping_neg() % align);
        let words = self.load_value(next, ty, 1)?;
        self.store_word(cursor, self.pointer_size(), next.offset(size))?;
        Ok(words)
    }

    /// The next argument in a `va_list`, as the C library gets it: `list` is the list itself if
    /// that is a single pointer, and is then advanced.
    pub(crate) fn next_listed(&mut self, list: &mut Reg, ty: TypeId) -> Run<Regs> {
        let is_area = self.memory.slot_of(list.tag).is_some_and(|slot| {
            self.inst_at(self.memory.objects[slot as usize].allocated_at)
                .is_some_and(|inst| inst.call().is_some())
        });
        if !is_area {
            return self.next_variadic(*list, ty);
        }
        let (size, align) = self.variadic_slot(ty)?;
        let next = list.offset(list.bits.wrapping_neg() % align);
        *list = next.offset(size);
        self.load_value(next, ty, 1)
    }
}

pub(super) fn start(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (list, arguments) = (call.word(0), machine.variadic_arguments()?);
    let layout = machine.list_layout(list);
    machine.fill_bytes(list, Reg::ZERO, layout.size)?;
    for &(offset, used_up) in layout.counters {
        machine.store_word(list.offset(offset), 4, Reg::plain(used_up))?;
    }
    machine.store_word(list.offset(layout.cursor), machine.pointer_size(), arguments)?;
    Ok(Regs::new())
}

pub(super) fn copy(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = machine.list_layout(call.word(1)).size;
    machine.copy_bytes(call.word(0), call.word(1), size)?;
    Ok(Regs::new())
}
