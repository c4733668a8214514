//! A record of what memory held at one moment, to tell whether it holds the same again.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Memory, Object, State};
use crate::reg::Tag;

/// A loop that changes more bytes than this is not watched.
const MOST_BYTES: usize = 2048;

pub(crate) struct Journal {
    /// Objects from this birth on are new, and must be gone again.
    first_new: u64,
    population: u64,
    bytes: FxHashMap<(u32, usize), (u8, Tag)>,
    states: FxHashMap<u32, State>,
    /// Whether the moment can never come again, or too much has changed to know.
    lost: bool,
}

impl Journal {
    #[inline(never)]
    pub(super) fn note_write(&mut self, slot: u32, object: &Object, offset: usize, size: usize) {
        if object.birth >= self.first_new || self.lost {
            return;
        }
        self.lost = self.bytes.len() + size > MOST_BYTES;
        for at in (offset..offset + size).take_while(|_| !self.lost) {
            self.bytes.entry((slot, at)).or_insert_with(|| object.byte(at));
        }
    }

    pub(super) fn note_state(&mut self, slot: u32, object: &Object) {
        if object.birth < self.first_new {
            self.states.entry(slot).or_insert(object.state);
        }
    }

    pub(super) fn note_death(&mut self, object: &Object) {
        self.lost |= object.birth < self.first_new;
    }

    pub fn is_lost(&self) -> bool {
        self.lost
    }
}

impl Memory {
    pub fn start_journal(&mut self) {
        self.journal = Some(Journal {
            first_new: self.next_birth(),
            population: self.population(),
            bytes: FxHashMap::with_capacity_and_hasher(112, FxBuildHasher),
            states: FxHashMap::default(),
            lost: false,
        });
    }

    /// Whether memory is as it was when the journal was started.
    pub fn is_as_journaled(&self) -> bool {
        let object = |slot: u32| &self.objects[slot as usize];
        self.journal.as_ref().is_some_and(|journal| {
            !journal.lost
                && journal.population == self.population()
                && journal.states.iter().all(|(&slot, &state)| object(slot).state == state)
                && journal.bytes.iter().all(|(&(slot, at), &byte)| object(slot).byte(at) == byte)
        })
    }
}
