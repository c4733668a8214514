//! The tables behind the tags of unusual words: undef masks, sets and linear forms.
//!
//! Entries are interned, so equal words have equal tags and loops do not make the tables grow.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::operations::SetResults;
use super::set::{Bounds, Extent, Set};
use crate::bits::mask;
use crate::reg::{Kind, Reg, Tag};
use crate::value::Taint;

/// Past this many words in the tables, a new value keeps only one of its outcomes, and is open.
const MOST_WORDS: usize = 4 << 20;

/// How a word depends on where objects lie: a constant plus these multiples of their addresses.
pub(crate) type Terms = SmallVec<[(u32, i64); 2]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    /// The tag of the pointer that it is based on; plain if there is none.
    pub provenance: Tag,
    /// Sorted by slot, and with no zero multiple.
    pub terms: Terms,
}

struct Interner<T> {
    items: Vec<T>,
    indices: FxHashMap<T, u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Interner { items: Vec::new(), indices: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    /// The index of the item, unless it is new and `weight` more would overfill the tables.
    fn intern(&mut self, item: T, weight: usize, total: &mut usize) -> Option<u32> {
        if let Some(&index) = self.indices.get(&item) {
            return Some(index);
        }
        (*total < MOST_WORDS).then(|| {
            let index = self.items.len() as u32;
            *total += weight;
            self.items.push(item.clone());
            self.indices.insert(item, index);
            index
        })
    }
}

#[derive(Default)]
pub(crate) struct Shadow {
    masks: Interner<u64>,
    sets: Interner<Arc<Set>>,
    forms: Interner<Linear>,
    words: usize,
    pub(super) results: SetResults,
}

impl Shadow {
    /// Whether the tables are large enough to be worth starting afresh.
    pub fn is_crowded(&self) -> bool {
        self.words > MOST_WORDS / 8
    }

    /// The undef bits of a word of kind [`Kind::Mask`].
    pub fn mask_of(&self, tag: Tag) -> u64 {
        match tag.payload() {
            Tag::EVERY_BIT => u64::MAX,
            small @ ..Tag::EVERY_BIT => small.into(),
            index => self.masks.items[(index - Tag::EVERY_BIT - 1) as usize],
        }
    }

    /// The word that is undef in the bits `free` and `fixed` elsewhere.
    pub fn masked(&mut self, width: u32, free: u64, fixed: u64) -> Reg {
        let free = free & mask(width);
        let bits = fixed & !free;
        let payload = match free {
            0 => return Reg::plain(bits),
            _ if free == mask(width) => return Reg::UNDEF,
            1..0x100 => Some(free as u32),
            _ => self.masks.intern(free, 4, &mut self.words).map(|at| at + Tag::EVERY_BIT + 1),
        };
        tagged(bits, Kind::Mask, payload)
    }

    /// The set of a word of kind [`Kind::Set`].
    pub fn stored_set(&self, tag: Tag) -> &Arc<Set> {
        &self.sets.items[tag.payload() as usize >> 3]
    }

    /// The values of a word that is not poison.
    pub fn set_of(&self, word: Reg, width: u32) -> Set {
        match word.kind() {
            Kind::Mask => Set::with_free_bits(width, self.mask_of(word.tag), word.bits),
            Kind::Set => Set::clone(self.stored_set(word.tag)),
            _ => Set::of(width, &[word.bits]),
        }
    }

    /// The simplest word that stands for the set.
    pub fn word_for(&mut self, set: Set) -> Reg {
        let Bounds { free, fixed, .. } = set.bounds;
        let fills_mask = 1usize.checked_shl(free.count_ones()) == Some(set.members.len());
        if set.bounds.single() {
            Reg::plain(set.members[0])
        } else if fills_mask || set.is_mask() {
            self.masked(set.width, free, fixed)
        } else {
            let (first, weight) = (set.members[0], 32 + set.members.len());
            let index = self.sets.intern(Arc::new(set), weight, &mut self.words);
            tagged(first, Kind::Set, index.map(|index| index << 3))
        }
    }

    pub fn form_of(&self, tag: Tag) -> &Linear {
        &self.forms.items[tag.payload() as usize]
    }

    pub fn linear(&mut self, bits: u64, form: Linear) -> Reg {
        let weight = 16 + 4 * form.terms.len();
        tagged(bits, Kind::Linear, self.forms.intern(form, weight, &mut self.words))
    }
}

fn tagged(bits: u64, kind: Kind, payload: Option<u32>) -> Reg {
    match payload {
        Some(payload) => Reg { bits, tag: Tag::new(kind, payload) },
        None => Reg::plain(bits).tainted(Taint::OPEN | Taint::FRAGILE),
    }
}

/// Builds a word from stretches of the bits of others, as a load or a `bitcast` does.
#[derive(Default)]
pub(crate) struct Splice {
    /// The result if every set takes its first member, and if every set takes its last.
    first: u64,
    last: u64,
    /// Bits that are undef, each by itself.
    free: u64,
    /// Bits that vary with a set.
    varying: u64,
    poison: bool,
    taint: Taint,
}

impl Splice {
    /// Puts `count` bits of `word`, from bit `from` up, at bit `to`.
    pub fn put(&mut self, shadow: &Shadow, word: Reg, from: u32, count: u32, to: u32) {
        let moved = |bits: u64| (bits >> from & mask(count)) << to;
        let (mut first, mut last) = (word.bits, word.bits);
        self.taint |= word.taint();
        match word.kind() {
            Kind::Plain => {}
            Kind::Poison => self.poison = true,
            Kind::Mask => self.free |= moved(shadow.mask_of(word.tag)),
            Kind::Set => {
                let set = shadow.stored_set(word.tag);
                (first, last) = (set.members[0], set.members[set.members.len() - 1]);
                self.varying |= moved(set.bounds.free);
            }
            Kind::Pointer | Kind::Param | Kind::Linear | Kind::Unspecified => {
                self.taint |= Taint::OPEN
            }
        }
        self.first |= moved(first);
        self.last |= moved(last);
    }

    pub fn finish(self, shadow: &mut Shadow, width: u32) -> Reg {
        let word = if self.poison {
            Reg::POISON
        } else if self.varying == 0 {
            shadow.masked(width, self.free, self.first)
        } else {
            let mut set = Set::of(width, &[self.first, self.last, self.last | self.free]);
            set.bounds = Bounds::from_bits(width, self.free | self.varying, self.first);
            set.extent = Extent::Between;
            shadow.word_for(set)
        };
        word.tainted(self.taint)
    }
}
