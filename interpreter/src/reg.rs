//! The word that registers hold: concrete bits, and a tag that says what else is true of them.
//!
//! Memory uses the same tags, one for each byte. The common cases, plain bits and a pointer into
//! an object, are the smallest tags, so that one comparison admits a word to the fast path.

use smallvec::SmallVec;

use crate::bits::{mask, word_width};
use crate::math::Format;
use crate::value::Taint;

/// The words of one value.
pub(crate) type Regs = SmallVec<[Reg; 2]>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reg {
    pub bits: u64,
    pub tag: Tag,
}

impl Reg {
    pub const ZERO: Reg = Reg::plain(0);
    pub const POISON: Reg = Reg { bits: 0, tag: Tag::POISON };
    pub const UNDEF: Reg = Reg { bits: 0, tag: Tag::new(Kind::Mask, Tag::EVERY_BIT) };

    #[inline]
    pub const fn plain(bits: u64) -> Reg {
        Reg { bits, tag: Tag::PLAIN }
    }

    /// A signed number in `width` bits.
    pub fn signed(value: i64, width: u32) -> Reg {
        Reg::plain(value as u64 & mask(width))
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.tag.kind()
    }

    #[inline]
    pub fn taint(self) -> Taint {
        self.tag.taint()
    }

    #[inline]
    pub fn tainted(self, taint: Taint) -> Reg {
        Reg { bits: self.bits, tag: self.tag.tainted(taint) }
    }

    /// Marks a word that has just passed a test that would have made it poison. If it depends on
    /// a choice, it might not have passed.
    pub fn fragile(self) -> Reg {
        if self.taint().is_none() { self } else { self.tainted(Taint::FRAGILE) }
    }

    pub fn is_poison(self) -> bool {
        self.kind() == Kind::Poison
    }

    /// Whether it is derived from undef.
    pub fn varies(self) -> bool {
        matches!(self.kind(), Kind::Mask | Kind::Set)
    }

    /// Whether its bits come from where objects lie.
    pub fn is_address(self) -> bool {
        matches!(self.kind(), Kind::Pointer | Kind::Param | Kind::Linear)
    }

    /// The address `bytes` further on, with the same provenance.
    pub fn offset(self, bytes: u64) -> Reg {
        Reg { bits: self.bits.wrapping_add(bytes), tag: self.tag }
    }
}

/// A value of one word.
#[inline]
pub(crate) fn one(word: Reg) -> Regs {
    Regs::from_buf_and_len([word, Reg::ZERO], 1)
}

/// A copy of the words. Nearly always there is one, which is not worth a call of `memcpy`.
#[inline]
pub(crate) fn copy_of(words: &[Reg]) -> Regs {
    match *words {
        [word] => one(word),
        [low, high] => Regs::from_buf([low, high]),
        _ => Regs::from_slice(words),
    }
}

/// The taint of all the words together.
pub(crate) fn taint_of(words: &[Reg]) -> Taint {
    words.iter().fold(Taint::NONE, |taint, word| taint | word.taint())
}

/// What is known of a NaN beyond that it is one.
#[derive(Clone, Copy)]
pub(crate) struct Nan {
    /// Whether its sign is the one in its bits.
    pub has_sign: bool,
    pub may_signal: bool,
}

/// What a tag's payload means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Plain,
    /// An address in the object with this slot.
    Pointer,
    /// An address based on the [parameter](crate::memory::Param) with this index.
    Param,
    Poison,
    /// Some bits are undef, and zero in `bits`. The payload names their mask.
    Mask,
    /// One of a set, whose first member is in `bits`. In memory, the low three bits of the payload
    /// say which byte of the word this is.
    Set,
    /// One fixed value of which only a part is specified: that it is a NaN, the sign of a
    /// comparison's result, or a bound on a size.
    /// What depends on no more than that part is certain, and all else open.
    Unspecified,
    /// A sum of multiples of addresses, with this linear form.
    Linear,
}

/// From the low end: 26 bits of payload, a [`Kind`], a [`Taint`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tag(u32);

const KIND_SHIFT: u32 = 26;
const TAINT_SHIFT: u32 = 29;
/// Two words of each format, two magnitudes and two bounds. After the sort, a payload has the
/// significance of a byte in memory, and then details.
const UNSPECIFIED_SORTS: u32 = 16;
const UNSPECIFIED_DETAIL: u32 = 8 * UNSPECIFIED_SORTS;
const FIRST_BOUND: u32 = 14;
const FORMATS: [Format; 6] =
    [Format::Half, Format::BFloat, Format::Single, Format::Double, Format::X87, Format::Quad];

impl Tag {
    pub const PLAIN: Tag = Tag(0);
    pub const POISON: Tag = Tag::new(Kind::Poison, 0);
    pub const UNDEF_BYTE: Tag = Tag::new(Kind::Mask, 0xff);
    /// The payload of a mask of all bits, whatever the width. A smaller payload is its own mask.
    pub const EVERY_BIT: u32 = 0x100;
    pub const PAYLOADS: usize = 1 << KIND_SHIFT;

    #[inline]
    pub const fn new(kind: Kind, payload: u32) -> Tag {
        Tag((kind as u32) << KIND_SHIFT | payload)
    }

    /// The tag of the word with this index of a NaN.
    pub fn of_nan(format: Format, word: usize, nan: Nan) -> Tag {
        let known = (u32::from(nan.has_sign) | u32::from(nan.may_signal) << 1) * UNSPECIFIED_DETAIL;
        let format = FORMATS.iter().position(|&other| other == format).expect("all are listed");
        Tag::new(Kind::Unspecified, (2 * format + word) as u32 + known)
    }

    /// What is known of the NaN that an operation gave, if this is a word of one.
    pub fn nan(self) -> Option<Nan> {
        let known = self.payload() / UNSPECIFIED_DETAIL;
        (self.kind() == Kind::Unspecified && self.nan_word().is_some())
            .then_some(Nan { has_sign: known & 1 != 0, may_signal: known & 2 != 0 })
    }

    /// The tag of an `i32` or `i64` that is only specified to be at least its bits, or at most.
    pub fn bound(at_least: bool, width: u32) -> Tag {
        let detail = u32::from(width == 64) * UNSPECIFIED_DETAIL;
        Tag::new(Kind::Unspecified, FIRST_BOUND + u32::from(at_least) + detail)
    }

    /// For a tag of kind [`Kind::Unspecified`] that is a bound's: whether the word is at least that.
    pub fn is_lower_bound(self) -> Option<bool> {
        (self.payload() % UNSPECIFIED_SORTS).checked_sub(FIRST_BOUND).map(|sort| sort == 1)
    }

    /// The tag of an `i32` that is only specified not to be zero, and with `signed` to have its sign.
    pub fn magnitude(signed: bool) -> Tag {
        Tag::new(Kind::Unspecified, 2 * FORMATS.len() as u32 + u32::from(signed))
    }

    /// For a tag of kind [`Kind::Unspecified`] that is a NaN's: its format, and the index of the word.
    pub fn nan_word(self) -> Option<(Format, usize)> {
        let sort = (self.payload() % UNSPECIFIED_SORTS) as usize;
        Some((*FORMATS.get(sort / 2)?, sort % 2))
    }

    /// For a tag of kind [`Kind::Unspecified`]: that of the word's byte with this significance in
    /// memory. Pieces of two neighbours then never pass for one word.
    pub fn unspecified_byte(self, significance: u32) -> Tag {
        let detail = self.payload() / UNSPECIFIED_DETAIL * UNSPECIFIED_DETAIL;
        let payload =
            self.payload() % UNSPECIFIED_SORTS + significance * UNSPECIFIED_SORTS + detail;
        Tag::new(Kind::Unspecified, payload).tainted(self.taint())
    }

    /// The width of a word of kind [`Kind::Unspecified`].
    pub fn unspecified_width(self) -> u32 {
        let integer = if self.payload() < UNSPECIFIED_DETAIL { 32 } else { 64 };
        self.nan_word().map_or(integer, |(format, index)| word_width(format.bits(), index))
    }

    #[inline]
    pub fn kind(self) -> Kind {
        match self.0 >> KIND_SHIFT & 7 {
            0 => Kind::Plain,
            1 => Kind::Pointer,
            2 => Kind::Param,
            3 => Kind::Poison,
            4 => Kind::Mask,
            5 => Kind::Set,
            6 => Kind::Unspecified,
            _ => Kind::Linear,
        }
    }

    #[inline]
    pub fn payload(self) -> u32 {
        self.0 & (Tag::PAYLOADS as u32 - 1)
    }

    #[inline]
    pub fn taint(self) -> Taint {
        Taint((self.0 >> TAINT_SHIFT) as u8)
    }

    #[inline]
    pub fn tainted(self, taint: Taint) -> Tag {
        Tag(self.0 | u32::from(taint.0) << TAINT_SHIFT)
    }

    #[inline]
    pub fn untainted(self) -> Tag {
        Tag(self.0 & ((1 << TAINT_SHIFT) - 1))
    }

    #[inline]
    pub fn is_plain(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn both_plain(self, other: Tag) -> bool {
        self.0 | other.0 == 0
    }

    /// Whether it is plain or an unrestricted pointer, and untainted.
    #[inline]
    pub fn is_simple(self) -> bool {
        self.0 < Tag::new(Kind::Param, 0).0
    }

    /// The slot of an untainted, unrestricted pointer; for any other tag, a number past every slot.
    #[inline]
    pub fn slot_or_beyond(self) -> usize {
        (self.0 ^ Tag::new(Kind::Pointer, 0).0) as usize
    }
}
