//! The objects that the world has been given a pointer to, and what it sees in them.

use interpreter::{Cause, Content, Limit, Machine, Origin, Pointer, Run, Stop, Word};
use ir::{Location, ModRef};

use super::Recorder;
use crate::world::trace::{Seen, Via, View};

/// The most bytes of memory in one trace.
pub(super) const MOST_COPIED: u64 = 256 << 20;
/// An object larger than this is only looked at once something has written to it.
const LARGE_OBJECT: u64 = 1 << 16;

impl Recorder<'_, '_> {
    pub(super) fn expose(&mut self, machine: &Machine<'_>, pointer: Pointer) {
        if self.known.insert(pointer.object) {
            match machine.object(pointer.object).origin {
                Origin::Function(id) if !machine.module().functions[id].is_declaration() => {
                    self.functions.push(id)
                }
                Origin::Variable(_) | Origin::Buffer(_) | Origin::Stack | Origin::Heap => {
                    self.exposed.push(pointer)
                }
                _ => {}
            }
        }
    }

    pub(super) fn expose_words(&mut self, machine: &Machine<'_>, words: &[Word]) {
        for word in words {
            // Where a pointer is one of several that a choice picks from, the target may have
            // picked another, and the world must not write to an object that it never got.
            if let (Content::Pointer(pointer), false) = (&word.content, word.taint.is_open()) {
                self.expose(machine, *pointer);
            }
        }
    }

    /// Copies an object if the running function may read it, and says whether it did.
    fn look(&mut self, machine: &mut Machine<'_>, via: Via, view: &mut View) -> Run<bool> {
        let object = machine.object(via.pointer.object);
        if (object.size > LARGE_OBJECT && !object.written)
            || !machine.may_access(via.pointer.at(0), 1, ModRef::READ)
        {
            return Ok(false);
        }
        if self.trace.copied + object.size > MOST_COPIED {
            return Err(Stop::new(Cause::Limit(Limit::Memory)));
        }
        let image = machine.image(via.pointer.object)?;
        self.trace.copied += image.size() + 64;
        image
            .cells
            .iter()
            .for_each(|cell| self.expose_words(machine, std::slice::from_ref(&cell.word)));
        view.objects.push(Seen { via, image, unread: Vec::new(), written_at: object.written_at });
        Ok(true)
    }

    /// Everything that can be read through `arguments` and through what was exposed.
    pub(super) fn view(&mut self, machine: &mut Machine<'_>, arguments: &[Via]) -> Run<View> {
        let mut view = View::default();
        view.objects.reserve(arguments.len() + self.exposed.len());
        for &via in arguments {
            self.look(machine, via, &mut view)?;
        }
        let (direct, mut index) = (view.objects.len(), 0);
        while let Some(&pointer) = self.exposed.get(index) {
            let object = machine.object(pointer.object);
            let seen =
                view.objects[..direct].iter().any(|seen| seen.via.pointer.object == pointer.object)
                    || self.look(machine, Via { pointer, argument: None }, &mut view)?;
            if !object.live {
                self.known.remove(&pointer.object);
            }
            if !object.live || (seen && !object.writable) {
                self.exposed.swap_remove(index);
            } else {
                index += 1;
            }
        }
        if machine.promises().memory.get(Location::Errno).contains(ModRef::READ) {
            view.errno =
                Some((machine.errno(), machine.object(machine.errno_location().object).written_at));
        }
        Ok(view)
    }
}
