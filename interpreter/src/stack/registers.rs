//! The register file.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use crate::limits::Limit;
use crate::memory::Memory;
use crate::reg::Reg;
use crate::stop::{Run, Stop};

/// The fast path sees this many registers from the start of its frame, among them its callee's.
pub(crate) const WINDOW: usize = 1 << u16::BITS;

thread_local! {
    /// The files of machines that are gone, all zero. Clearing a new one takes longer than most runs.
    static UNUSED: RefCell<Vec<Vec<Reg>>> = const { RefCell::new(Vec::new()) };
}

/// The registers that frames may use, then at least a [`WINDOW`] of spare ones that stay zero.
#[derive(Default)]
pub(crate) struct Registers {
    words: Vec<Reg>,
    room: usize,
}

impl Registers {
    pub fn room(&self) -> usize {
        self.room
    }

    pub fn with_spare(&mut self) -> &mut [Reg] {
        &mut self.words
    }

    /// Makes room for `needed` registers and some more, since the fast path cannot make any.
    pub fn reserve(&mut self, needed: usize, memory: &Memory) -> Run<()> {
        if needed > self.room {
            let room = (needed + needed / 4).max(256);
            memory.check_room((room * size_of::<Reg>()) as u64)?;
            u32::try_from(2 * room).map_err(|_| Stop::limit(Limit::Registers))?;
            self.room = room;
        }
        if self.words.is_empty() {
            self.words = UNUSED.with_borrow_mut(Vec::pop).unwrap_or_default();
        }
        self.words.resize(self.words.len().max(self.room + WINDOW), Reg::ZERO);
        Ok(())
    }
}

impl Drop for Registers {
    fn drop(&mut self) {
        if (WINDOW..2 * WINDOW).contains(&self.words.len()) {
            self.fill(Reg::ZERO);
            _ = UNUSED.try_with(|unused| unused.borrow_mut().push(std::mem::take(&mut self.words)));
        }
    }
}

impl Deref for Registers {
    type Target = [Reg];

    fn deref(&self) -> &[Reg] {
        &self.words[..self.room]
    }
}

impl DerefMut for Registers {
    fn deref_mut(&mut self) -> &mut [Reg] {
        &mut self.words[..self.room]
    }
}
