//! Values as the outside sees them: flat lists of words, each with what is known about it.

use std::ops::{BitOr, BitOrAssign};
use std::sync::Arc;

use smallvec::SmallVec;

use crate::undef::Set;

/// A first-class value: the words of its [lanes](crate::Machine::lanes), in order. Empty for `void`.
pub type Value = SmallVec<[Word; 1]>;

/// At most 64 bits of a value. A wider scalar is several words, least significant first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub content: Content,
    pub taint: Taint,
}

impl Word {
    pub const POISON: Word = Word::new(Content::Poison);
    pub const UNDEF: Word = Word::new(Content::Undef);

    /// A word that depends on no choice.
    pub const fn new(content: Content) -> Word {
        Word { content, taint: Taint::NONE }
    }

    /// A well-defined integer, a float's bit pattern, or a pointer into no object (null is 0).
    pub const fn bits(bits: u64) -> Word {
        Word::new(Content::Bits(bits))
    }

    pub const fn pointer(pointer: Pointer) -> Word {
        Word::new(Content::Pointer(pointer))
    }
}

/// What a word holds. `==` on contents of two machines is meaningless for pointers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// Exactly these bits, zero-extended.
    Bits(u64),
    /// An address in an object; also an integer that `ptrtoint` or a load made from one.
    Pointer(Pointer),
    /// One fixed value of which only a part is specified: the NaN that an operation produced, or
    /// what `memcmp` and its kin return for unequal bytes.
    Unspecified(Unspecified),
    /// Derived from undef: each use may see a different member of the set.
    Set(Arc<Set>),
    /// Every bit is undef.
    Undef,
    Poison,
}

/// The values that a partly specified word may have: one word of a NaN, or a number with a sign
/// or a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unspecified {
    /// The bits that this run happens to use.
    pub bits: u64,
    /// The bits that are set in all of them, and those that are in none.
    pub(crate) set: u64,
    pub(crate) clear: u64,
    /// Bits of which each has at least one set, unless there are none.
    pub(crate) some: u64,
    /// The least and the greatest of them.
    pub(crate) range: (u64, u64),
    /// Of a NaN: its sign bit if this word has it, else 0.
    pub(crate) sign: u64,
    pub(crate) is_float: bool,
}

impl Unspecified {
    /// Whether the word may be `bits`.
    pub fn admits(self, bits: u64) -> bool {
        bits & (self.set | self.clear) == self.set
            && (self.some == 0 || bits & self.some != 0)
            && (self.range.0..=self.range.1).contains(&bits)
    }

    /// Some values that the word really may have.
    pub fn examples(self) -> impl Iterator<Item = u64> {
        [self.bits, self.bits ^ self.sign].into_iter().filter(move |&bits| self.admits(bits))
    }

    /// Whether the word may be anything that `other` may.
    pub fn admits_all(self, other: Unspecified) -> bool {
        let has_some =
            other.set & self.some != 0 || other.some != 0 && other.some & !self.some == 0;
        self.set & !other.set == 0
            && self.clear & !other.clear == 0
            && (self.some == 0 || has_some)
            && self.range.0 <= other.range.0
            && other.range.1 <= self.range.1
    }
}

/// An allocated object of one machine. An id that was handed out stays valid until the reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub(crate) u32);

impl ObjectId {
    /// A small dense number, for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An object and an offset, which may lie outside it.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub object: ObjectId,
    pub offset: i64,
    /// The parameter whose promises (`readonly`, `noalias`, ...) bind this copy of the pointer.
    /// It is no part of the pointer's identity.
    pub(crate) param: Option<u32>,
}

impl Pointer {
    /// The start of `object`, bound by no parameter's promises.
    pub const fn to(object: ObjectId) -> Pointer {
        Pointer { object, offset: 0, param: None }
    }

    /// The pointer at `offset` from the start of the object that is based on this one.
    pub const fn at(self, offset: i64) -> Pointer {
        Pointer { offset, ..self }
    }
}

impl PartialEq for Pointer {
    fn eq(&self, other: &Pointer) -> bool {
        (self.object, self.offset) == (other.object, other.offset)
    }
}

impl Eq for Pointer {}

impl std::hash::Hash for Pointer {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.object, self.offset).hash(state);
    }
}

/// The sorts of choice that a value, or the path of a run, depends on.
///
/// Undef is no choice in this sense: a [`Set`] holds all its outcomes at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Taint(pub(crate) u8);

impl Taint {
    pub const NONE: Taint = Taint(0);
    /// Depends on a [`Choice`](crate::Choice) whose options can all be tried.
    pub const LISTED: Taint = Taint(1);
    /// Depends on something that cannot be enumerated: an address, a wide `freeze`, fast-math.
    /// The value seen is a real behaviour, but there are unknown others.
    pub const OPEN: Taint = Taint(2);
    /// Might be poison, or derived from undef, under other choices. Never set alone.
    pub const FRAGILE: Taint = Taint(4);

    pub fn is_none(self) -> bool {
        self == Taint::NONE
    }

    pub fn is_open(self) -> bool {
        self.contains(Taint::OPEN)
    }

    pub fn contains(self, other: Taint) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Taint {
    type Output = Taint;

    fn bitor(self, other: Taint) -> Taint {
        Taint(self.0 | other.0)
    }
}

impl BitOrAssign for Taint {
    fn bitor_assign(&mut self, other: Taint) {
        self.0 |= other.0;
    }
}
