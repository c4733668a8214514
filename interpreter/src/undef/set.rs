//! The values that a word derived from undef may take.
//!
//! A set is known from both sides. Its *members* are values that it certainly contains, so what
//! they show of a target is real. Its *bounds* contain every value that it may have, so what they
//! rule out for a source is impossible. An exact set has nothing in between.

use smallvec::SmallVec;

use crate::bits::{mask, sign_bit, signed};

pub(crate) type Members = SmallVec<[u64; 8]>;

/// The most values that are worth going through one by one.
pub(crate) const MOST_LISTED: usize = 256;

/// A set of values of one word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Set {
    pub(crate) width: u32,
    /// Sorted and distinct; never empty.
    pub(crate) members: Members,
    pub(crate) bounds: Bounds,
    pub(crate) extent: Extent,
}

/// How the set relates to its members and bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    /// The members are the whole set.
    Members,
    /// Everything within the bounds is in the set.
    Bounds,
    /// The set lies somewhere between the two.
    Between,
}

/// Known bits, an unsigned range and a signed range, all of which every value satisfies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    /// The bits that may vary.
    pub free: u64,
    /// The value of the other bits.
    pub fixed: u64,
    pub unsigned: (u64, u64),
    pub signed: (i64, i64),
}

impl Bounds {
    pub fn from_bits(width: u32, free: u64, fixed: u64) -> Bounds {
        let free = free & mask(width);
        let fixed = fixed & mask(width) & !free;
        let sign = free & sign_bit(width);
        let range = (signed(fixed | sign, width), signed((fixed | free) & !sign, width));
        Bounds { free, fixed, unsigned: (fixed, fixed | free), signed: range }
    }

    pub fn any(width: u32) -> Bounds {
        Bounds::from_bits(width, u64::MAX, 0)
    }

    /// The tightest bounds around `values`, which must not be empty.
    pub fn around(width: u32, values: &[u64]) -> Bounds {
        let mut bounds = Bounds::from_bits(width, 0, values[0]);
        for &value in values {
            bounds = bounds.union(Bounds::from_bits(width, 0, value));
        }
        bounds
    }

    pub fn union(self, other: Bounds) -> Bounds {
        let free = self.free | other.free | (self.fixed ^ other.fixed);
        Bounds {
            free,
            fixed: self.fixed & !free,
            unsigned: (
                self.unsigned.0.min(other.unsigned.0),
                self.unsigned.1.max(other.unsigned.1),
            ),
            signed: (self.signed.0.min(other.signed.0), self.signed.1.max(other.signed.1)),
        }
    }

    pub fn contains(&self, width: u32, value: u64) -> bool {
        value & !self.free == self.fixed
            && (self.unsigned.0..=self.unsigned.1).contains(&value)
            && (self.signed.0..=self.signed.1).contains(&signed(value, width))
    }

    /// Whether they leave only one value.
    pub fn single(&self) -> bool {
        self.free == 0 || self.unsigned.0 == self.unsigned.1 || self.signed.0 == self.signed.1
    }

    fn within(&self, outer: &Bounds) -> bool {
        self.free & !outer.free == 0
            && self.fixed & !outer.free == outer.fixed
            && outer.unsigned.0 <= self.unsigned.0
            && self.unsigned.1 <= outer.unsigned.1
            && outer.signed.0 <= self.signed.0
            && self.signed.1 <= outer.signed.1
    }
}

impl Set {
    /// Every value of `width` bits.
    pub fn all(width: u32) -> Set {
        Set::with_free_bits(width, u64::MAX, 0)
    }

    /// The values that equal `fixed` outside the undef bits `free`.
    pub fn with_free_bits(width: u32, free: u64, fixed: u64) -> Set {
        let bounds = Bounds::from_bits(width, free, fixed);
        let sign = sign_bit(width);
        let lowest = bounds.free & bounds.free.wrapping_neg();
        let patterns = [0, lowest, u64::MAX, sign, !sign, 0x3a5c_96e1_4b2d_78c6];
        let mut members =
            Members::from_slice(&patterns.map(|pattern| bounds.fixed | pattern & bounds.free));
        members.sort_unstable();
        members.dedup();
        Set { width, members, bounds, extent: Extent::Bounds }
    }

    /// Exactly `values`, which must not be empty.
    pub fn of(width: u32, values: &[u64]) -> Set {
        let mut members = Members::from_slice(values);
        members.sort_unstable();
        members.dedup();
        Set { width, bounds: Bounds::around(width, &members), members, extent: Extent::Members }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    /// Values that are certainly in the set, in ascending order. There is at least one.
    pub fn members(&self) -> &[u64] {
        &self.members
    }

    /// Whether [`contains`](Set::contains) always knows the answer.
    pub fn is_exact(&self) -> bool {
        self.extent != Extent::Between
    }

    /// Whether `value` is in the set; `None` if that is not known.
    pub fn contains(&self, value: u64) -> Option<bool> {
        if !self.bounds.contains(self.width, value) {
            return Some(false);
        }
        let member = self.members.binary_search(&value).is_ok();
        match self.extent {
            Extent::Members => Some(member),
            Extent::Bounds => Some(true),
            Extent::Between => member.then_some(true),
        }
    }

    /// A value that is certainly in this set and certainly not in `other`.
    pub fn member_outside(&self, other: &Set) -> Option<u64> {
        let flipped = (0..self.width).map(|bit| self.members[0] ^ 1 << bit);
        let small = 0..=mask(self.width).min(256);
        (self.members.iter().copied().chain(flipped).chain(small)).find(|&value| {
            self.contains(value) == Some(true) && other.contains(value) == Some(false)
        })
    }

    /// Whether every value of this set is certainly in `other`.
    pub fn is_within(&self, other: &Set) -> bool {
        match self.all_values(MOST_LISTED) {
            Some(values) => values.iter().all(|&value| other.contains(value) == Some(true)),
            None => other.extent == Extent::Bounds && self.bounds.within(&other.bounds),
        }
    }

    /// Whether it is some undef bits beside known ones, and nothing else.
    pub(crate) fn is_mask(&self) -> bool {
        let Bounds { free, fixed, .. } = self.bounds;
        self.extent == Extent::Bounds && self.bounds == Bounds::from_bits(self.width, free, fixed)
    }

    /// The values that are in either set.
    pub(crate) fn union(&self, other: &Set) -> Set {
        if self.is_within(other) {
            return other.clone();
        } else if other.is_within(self) {
            return self.clone();
        }
        match (self.all_values(MOST_LISTED), other.all_values(MOST_LISTED)) {
            (Some(left), Some(right)) => Set::of(self.width, &[&left[..], &right[..]].concat()),
            _ => {
                let members = [&self.members[..], &other.members[..]].concat();
                Set::between(self.width, &members, self.bounds.union(other.bounds))
            }
        }
    }

    /// A set that has `values` and lies within `bounds`. It keeps a spread of the values.
    pub(crate) fn between(width: u32, values: &[u64], bounds: Bounds) -> Set {
        const KEPT: usize = 12;
        let mut members = Set::of(width, values).members;
        if members.len() > KEPT {
            members = (0..KEPT).map(|n| members[n * (members.len() - 1) / (KEPT - 1)]).collect();
        }
        Set { width, members, bounds, extent: Extent::Between }
    }

    /// The whole set, if it is known and has at most `most` values.
    pub(crate) fn all_values(&self, most: usize) -> Option<Members> {
        let Bounds { free, fixed, .. } = self.bounds;
        match self.extent {
            Extent::Members if self.members.len() <= most => Some(self.members.clone()),
            Extent::Bounds if self.bounds == Bounds::any(self.width) => {
                (self.width <= most.ilog2()).then(|| Members::from_vec((0..=free).collect()))
            }
            Extent::Bounds if free.count_ones() <= most.ilog2() => {
                let subsets = std::iter::successors(Some(0u64), |&subset| {
                    (subset != free).then(|| subset.wrapping_sub(free) & free)
                });
                let values = subsets.map(|subset| fixed | subset);
                Some(values.filter(|&value| self.bounds.contains(self.width, value)).collect())
            }
            _ => None,
        }
    }
}
