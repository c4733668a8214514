//! Pointers that are based on a parameter whose attributes promise something about their use.
//!
//! Each time such a parameter is passed, a [`Param`] records its attributes, and the callee's
//! pointer names that in its tag, also through memory. An access is held to each parameter on the
//! chain from its pointer to the object.

use std::cell::Cell;
use std::ops::{Index, IndexMut, Range};

use ir::ModRef;
use rustc_hash::FxHashMap;

use super::{Intervals, Memory, NOWHERE};
use crate::promises::{Makers, Position};
use crate::reg::{Kind, Tag};

pub(crate) struct Param {
    pub object: u32,
    pub parent: Option<u32>,
    /// The depth of the frame that it was made for.
    pub depth: u32,
    /// Whether that call is still running.
    pub active: bool,
    /// What the callee may do through it.
    pub during: ModRef,
    /// What anyone may do through it after the call.
    pub after: ModRef,
    /// Whether the result of the call may carry the pointer's provenance, and its address.
    pub returns_provenance: bool,
    pub returns_address: bool,
    pub no_free: bool,
    /// Whether anyone may have its address after the call.
    pub keeps_address: bool,
    /// Whether the program has seen the bits of a pointer that is based on it.
    pub exposed: bool,
    /// Whether it stands for no parameter, but for any [exposed one](Params::maybe_bases).
    pub from_integer: bool,
    pub uses: Option<Box<Uses>>,
    /// Where its promises are written.
    pub makers: Makers,
    pub position: Position,
}

impl Param {
    /// One that is based on the pointer with this tag, belongs to no call and forbids nothing.
    pub fn unrestricted(object: u32, base: Tag) -> Param {
        Param {
            object,
            parent: (base.kind() == Kind::Param).then(|| base.payload()),
            depth: 0,
            active: false,
            during: ModRef::all(),
            after: ModRef::all(),
            returns_provenance: false,
            returns_address: true,
            no_free: false,
            keeps_address: true,
            exposed: false,
            from_integer: false,
            uses: None,
            makers: (NOWHERE, NOWHERE),
            position: Position::Result,
        }
    }
}

/// The bytes that were accessed during the call, for the promises that depend on that.
#[derive(Default)]
pub(crate) struct Uses {
    pub no_alias: bool,
    pub dead_on_return: bool,
    pub dead_on_unwind: bool,
    /// What `initializes` promises and has not been written yet.
    pub uninitialized: Intervals,
    pub written: Intervals,
    /// What `writable` stores back on entry, which only `noalias` takes for a write.
    stored_back: Intervals,
    read: Intervals,
    written_otherwise: Intervals,
    read_otherwise: Intervals,
}

impl Uses {
    /// Whether `noalias` forbids the access, which is `based` on the parameter or not.
    pub fn conflicts(&self, based: bool, access: ModRef, bytes: &Range<u64>) -> bool {
        let (written, read) = match based {
            true => (&self.written_otherwise, &self.read_otherwise),
            false => (&self.written, &self.read),
        };
        written.overlaps(bytes)
            || !based && self.stored_back.overlaps(bytes)
            || access.contains(ModRef::WRITE) && read.overlaps(bytes)
    }

    pub fn record_store_back(&mut self, based: bool, bytes: Range<u64>) {
        if based { &mut self.stored_back } else { &mut self.written_otherwise }.insert(bytes);
    }

    pub fn record(&mut self, based: bool, access: ModRef, bytes: Range<u64>) {
        match (based, access.contains(ModRef::WRITE)) {
            (true, true) => {
                self.uninitialized.remove(bytes.clone());
                self.written.insert(bytes);
            }
            (true, false) => self.read.insert(bytes),
            (false, true) => self.written_otherwise.insert(bytes),
            (false, false) => self.read_otherwise.insert(bytes),
        }
    }
}

#[derive(Default)]
pub(crate) struct Params {
    all: Vec<Param>,
    /// The parameters of the active calls, oldest first.
    pub active: Vec<u32>,
    /// The first this many must stay, because a pointer with one may outlive its call.
    kept: Cell<u32>,
    /// Those that an instruction has made, by the tag that it was given and its `pc`.
    derived: FxHashMap<(Tag, u32), u32>,
}

impl Params {
    /// The parameter in the tag, and those that it is based on.
    pub fn chain(&self, tag: Tag) -> impl Iterator<Item = u32> {
        let first = (tag.kind() == Kind::Param).then(|| tag.payload());
        std::iter::successors(first, |&param| self[param].parent)
    }

    /// Notes that the tag is going where the call's end cannot find it.
    #[inline]
    pub fn keep(&self, tag: Tag) {
        if tag.kind() == Kind::Param {
            self.kept.set(self.kept.get().max(tag.payload() + 1));
        }
    }

    /// Notes that the program has seen the bits of a pointer with this tag.
    pub fn expose(&mut self, tag: Tag) {
        let mut next = self.chain(tag).next();
        while let Some(index) = next {
            self[index].exposed = true;
            next = self[index].parent;
        }
    }

    /// The active parameters that a pointer made from an integer may be based on besides its tag.
    pub fn maybe_bases(&self, slot: u32, tag: Tag) -> impl Iterator<Item = u32> {
        self.active.iter().copied().filter(move |&index| {
            self[index].exposed
                && self[index].object == slot
                && !self.chain(tag).any(|own| own == index)
        })
    }

    /// The tag for what the instruction at `pc` makes of a pointer with the tag `base`.
    pub fn derive(&mut self, base: Tag, pc: u32, param: Param) -> Tag {
        // A pointer that goes round a loop needs only one.
        let is_own = |&index: &u32| self.derived.get(&(self.base_of(index), pc)) == Some(&index);
        if self.chain(base).any(|index| is_own(&index)) || self.all.len() + 1 >= Tag::PAYLOADS {
            return base;
        }
        let index = *self.derived.entry((base, pc)).or_insert_with(|| {
            self.all.push(param);
            self.all.len() as u32 - 1
        });
        let tag = Tag::new(Kind::Param, index);
        self.keep(tag);
        tag
    }

    /// The tag of the pointer that was bound to it.
    pub fn base_of(&self, index: u32) -> Tag {
        let whole = Tag::new(Kind::Pointer, self[index].object);
        self[index].parent.map_or(whole, |parent| Tag::new(Kind::Param, parent))
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.derived.clear();
        self.kept.set(0);
    }
}

impl Index<u32> for Params {
    type Output = Param;

    fn index(&self, param: u32) -> &Param {
        &self.all[param as usize]
    }
}

impl IndexMut<u32> for Params {
    fn index_mut(&mut self, param: u32) -> &mut Param {
        &mut self.all[param as usize]
    }
}

impl Memory {
    /// Gives the tag of the pointer that the callee gets.
    pub fn bind_param(&mut self, mut param: Param) -> Tag {
        // A parameter whose call has ended and restricts nothing would only make the chain longer.
        while let Some(parent) = param.parent.map(|parent| &self.params[parent])
            && !parent.active
            && parent.after.is_all()
            && parent.keeps_address
            && !parent.from_integer
        {
            param.parent = parent.parent;
        }
        if param.uses.as_ref().is_some_and(|uses| uses.no_alias) {
            let object = &mut self.objects[param.object as usize];
            object.watchers += 1;
            object.admit();
        }
        let index = self.params.all.len() as u32;
        self.params.all.push(param);
        self.params.active.push(index);
        Tag::new(Kind::Param, index)
    }

    /// Ends the active parameters past the first `kept`, and forgets those that nothing can refer to.
    pub fn end_params(&mut self, kept: usize) {
        let Some(&first) = self.params.active.get(kept) else { return };
        for index in self.params.active.drain(kept..) {
            let param = &mut self.params.all[index as usize];
            param.active = false;
            if param.uses.take().is_some_and(|uses| uses.no_alias) {
                let object = &mut self.objects[param.object as usize];
                object.watchers = object.watchers.saturating_sub(1);
                object.admit();
            }
        }
        self.params.all.truncate(first.max(self.params.kept.get()) as usize);
    }
}
