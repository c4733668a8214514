//! Pointers that are based on a parameter which promises something about their use.
//!
//! Passing such a parameter makes a *loan*, and the callee's pointer carries it in its tag, also
//! through memory. An access is held to each loan on the chain from its pointer to the object.

use std::cell::Cell;
use std::ops::{Index, IndexMut, Range};

use ir::ModRef;

use super::{Intervals, Memory};
use crate::reg::{Kind, Tag};

pub(crate) struct Loan {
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
    pub uses: Option<Box<Uses>>,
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
        written.overlaps(bytes) || access.contains(ModRef::WRITE) && read.overlaps(bytes)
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
pub(crate) struct Loans {
    all: Vec<Loan>,
    /// The loans of the active calls, oldest first.
    pub active: Vec<u32>,
    /// The first this many must stay, because a pointer with one may outlive its call.
    kept: Cell<u32>,
}

impl Loans {
    /// The loan in the tag, and those that it is based on.
    pub fn chain(&self, tag: Tag) -> impl Iterator<Item = u32> {
        let first = (tag.kind() == Kind::Loan).then(|| tag.payload());
        std::iter::successors(first, |&loan| self[loan].parent)
    }

    /// Notes that the tag is going where the call's end cannot find it.
    #[inline]
    pub fn keep(&self, tag: Tag) {
        if tag.kind() == Kind::Loan {
            self.kept.set(self.kept.get().max(tag.payload() + 1));
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.kept.set(0);
    }
}

impl Index<u32> for Loans {
    type Output = Loan;

    fn index(&self, loan: u32) -> &Loan {
        &self.all[loan as usize]
    }
}

impl IndexMut<u32> for Loans {
    fn index_mut(&mut self, loan: u32) -> &mut Loan {
        &mut self.all[loan as usize]
    }
}

impl Memory {
    /// Gives the tag of the pointer that the callee gets.
    pub fn lend(&mut self, mut loan: Loan) -> Tag {
        // A loan that has ended and restricts nothing would only make the chain longer.
        while let Some(parent) = loan.parent.map(|parent| &self.loans[parent])
            && !parent.active
            && parent.after.is_all()
        {
            loan.parent = parent.parent;
        }
        if loan.uses.as_ref().is_some_and(|uses| uses.no_alias) {
            let object = &mut self.objects[loan.object as usize];
            object.watchers += 1;
            object.admit();
        }
        let index = self.loans.all.len() as u32;
        self.loans.all.push(loan);
        self.loans.active.push(index);
        Tag::new(Kind::Loan, index)
    }

    /// Ends the active loans past the first `kept`, and forgets those that nothing can refer to.
    pub fn end_loans(&mut self, kept: usize) {
        let Some(&first) = self.loans.active.get(kept) else { return };
        for index in self.loans.active.drain(kept..) {
            let loan = &mut self.loans.all[index as usize];
            loan.active = false;
            if loan.uses.take().is_some_and(|uses| uses.no_alias) {
                let object = &mut self.objects[loan.object as usize];
                object.watchers = object.watchers.saturating_sub(1);
                object.admit();
            }
        }
        self.loans.all.truncate(first.max(self.loans.kept.get()) as usize);
    }
}
