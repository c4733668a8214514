//! What the solver knows about one value.
//!
//! ```text
//!                     Overdefined
//!            /        |        |         \
//!        Range     NonNull    Not     Address
//!          |           \       |       /
//!    (one value)            Constant
//!            \              /
//!                 Undef
//!                   |
//!                Unknown
//! ```
//!
//! Every element also admits poison, since poison may be replaced by any value. None but
//! `Overdefined` admits undef unless it says so: undef may differ at each use, so a range that
//! forgets it would justify flags that turn a defined result into poison.

use ir::ConstId;

use crate::range::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    /// Never computed, or only ever poison.
    Unknown,
    Undef,
    /// Any constant but an integer that has a [`Range`]. Only one that is `poison_free` in all its
    /// parts may stand for undef, since poison does not refine undef.
    Constant {
        id: ConstId,
        non_null: bool,
        poison_free: bool,
        undef: bool,
    },
    /// An integer. With `undef`, it may also be undef.
    Range {
        range: Range,
        undef: bool,
    },
    /// A pointer with this constant's address and any provenance. It compares as the constant does,
    /// but cannot be replaced by it.
    Address {
        id: ConstId,
        non_null: bool,
    },
    /// A pointer whose address differs from this constant's, which is not null.
    Not(ConstId),
    NonNull,
    Overdefined,
}

use Lattice::{Address, Constant, NonNull, Not, Overdefined, Undef, Unknown};

impl Lattice {
    pub fn range(range: Range) -> Self {
        Self::range_or_undef(range, false)
    }

    fn range_or_undef(range: Range, undef: bool) -> Self {
        if range.is_full() { Overdefined } else { Self::Range { range, undef } }
    }

    pub fn boolean(value: bool) -> Self {
        Self::range(Range::single(1, value.into()))
    }

    /// Whether a constant can stand for the value. Undef and poison count.
    pub fn is_constant(self) -> bool {
        match self {
            Unknown | Undef | Constant { .. } => true,
            Self::Range { range, .. } => range.as_single().is_some(),
            _ => false,
        }
    }

    /// The range that holds every value that a use can see.
    ///
    /// A single value that may be undef counts, because rewriting replaces all its uses by that value.
    pub fn definite_range(self) -> Option<Range> {
        match self {
            Self::Range { range, undef } if !undef || range.as_single().is_some() => Some(range),
            _ => None,
        }
    }

    /// A range from which each use may pick the value. That is enough to decide a comparison or a
    /// branch, which is then replaced, but not to compute another range.
    pub fn possible_range(self) -> Option<Range> {
        if let Self::Range { range, .. } = self { Some(range) } else { None }
    }

    /// The constant that has a pointer's address.
    pub fn address(self) -> Option<ConstId> {
        if let Constant { id, .. } | Address { id, .. } = self { Some(id) } else { None }
    }

    pub fn is_non_null(self) -> bool {
        matches!(
            self,
            NonNull
                | Constant { non_null: true, undef: false, .. }
                | Address { non_null: true, .. }
        )
    }

    /// The least element that admits all that either admits.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Unknown, value) | (value, Unknown) => value,
            (Self::Range { range: a, undef: x }, Self::Range { range: b, undef: y }) => {
                Self::range_or_undef(a.union(b), x || y)
            }
            _ if self == other => self,
            (Undef, Self::Range { range, .. }) | (Self::Range { range, .. }, Undef) => {
                Self::Range { range, undef: true }
            }
            (Undef, Constant { id, non_null, poison_free: true, .. })
            | (Constant { id, non_null, poison_free: true, .. }, Undef) => {
                Constant { id, non_null, poison_free: true, undef: true }
            }
            (Constant { id, non_null, poison_free, .. }, Constant { id: same, .. })
                if id == same =>
            {
                Constant { id, non_null, poison_free, undef: true }
            }
            (Constant { id, undef: false, .. }, address @ Address { id: same, .. })
            | (address @ Address { id: same, .. }, Constant { id, undef: false, .. })
                if id == same =>
            {
                address
            }
            _ if self.is_non_null() && other.is_non_null() => NonNull,
            _ => Overdefined,
        }
    }

    /// Narrows the value by something else that is known to hold for it, unless it is poison.
    pub fn meet(self, promise: Self) -> Self {
        match (self, promise) {
            (_, Unknown) => Unknown,
            (Self::Range { range, undef }, Self::Range { range: allowed, .. }) => {
                range.intersect(allowed).map_or(Unknown, |range| Self::Range { range, undef })
            }
            (Overdefined, Undef) => Overdefined,
            (Overdefined, _) | (NonNull | Not(_), Address { .. }) | (Not(_), NonNull) => promise,
            _ => self,
        }
    }

    /// `grown`, which must be above `self`, pushed far enough up that few more steps are left.
    pub fn widen(self, grown: Self) -> Self {
        match (self, grown) {
            (Self::Range { range: old, .. }, Self::Range { range, undef }) => {
                Self::range_or_undef(old.widen(range), undef)
            }
            _ => grown,
        }
    }
}

#[cfg(test)]
mod tests {
    use ir::EntityRef;

    use super::*;

    /// A value at run time. A pointer is an address and whether it has its constant's provenance.
    #[derive(Clone, Copy, PartialEq)]
    enum Concrete {
        Undef,
        Integer(u64),
        Pointer(usize, bool),
    }

    /// Constant number 0 stands for null.
    fn admits(element: Lattice, value: Concrete) -> bool {
        match (element, value) {
            (Overdefined, _) | (Undef, Concrete::Undef) => true,
            (Constant { undef, .. } | Lattice::Range { undef, .. }, Concrete::Undef) => undef,
            (Lattice::Range { range, .. }, Concrete::Integer(value)) => range.contains(value),
            (Constant { id, .. }, Concrete::Pointer(address, same_provenance)) => {
                id.index() == address && same_provenance
            }
            (Address { id, .. }, Concrete::Pointer(address, _)) => id.index() == address,
            (Not(id), Concrete::Pointer(address, _)) => id.index() != address,
            (NonNull, Concrete::Pointer(address, _)) => address != 0,
            _ => false,
        }
    }

    /// The elements and the values of a 2-bit integer type, and of a pointer type.
    fn domains() -> [(Vec<Lattice>, Vec<Concrete>); 2] {
        let mut integers = vec![Unknown, Undef, Overdefined];
        let mut pointers = vec![Unknown, Undef, NonNull, Not(ConstId::new(1)), Overdefined];
        for undef in [false, true] {
            let ranges = (0..4)
                .flat_map(|first| (0..3).map(move |span| Range::inclusive(2, first, first + span)));
            integers.extend(ranges.map(|range| Lattice::Range { range, undef }));
            pointers.extend((0..3).map(|n| Constant {
                id: ConstId::new(n),
                non_null: n != 0,
                poison_free: true,
                undef,
            }));
        }
        pointers.extend((0..3).map(|n| Address { id: ConstId::new(n), non_null: n != 0 }));
        pointers.push(Constant {
            id: ConstId::new(3),
            non_null: true,
            poison_free: false,
            undef: false,
        });
        let addresses =
            (0..4).flat_map(|n| [Concrete::Pointer(n, true), Concrete::Pointer(n, false)]);
        [
            (integers, (0..4).map(Concrete::Integer).chain([Concrete::Undef]).collect()),
            (pointers, addresses.chain([Concrete::Undef]).collect()),
        ]
    }

    fn pairs(elements: &[Lattice]) -> impl Iterator<Item = (Lattice, Lattice)> {
        elements.iter().flat_map(move |&a| elements.iter().map(move |&b| (a, b)))
    }

    #[test]
    fn join_is_commutative_idempotent_and_absorbs_its_operands() {
        for (elements, _) in domains() {
            for (a, b) in pairs(&elements) {
                assert_eq!(a.join(b), b.join(a));
                assert_eq!(a.join(b).join(a), a.join(b));
                assert_eq!((a.join(a), a.join(Unknown), a.join(Overdefined)), (a, a, Overdefined));
            }
        }
    }

    /// Not so for wrapped ranges, where two smallest covers may tie.
    #[test]
    fn join_of_pointers_is_associative() {
        let [_, (elements, _)] = domains();
        for (a, b) in pairs(&elements) {
            for &c in &elements {
                assert_eq!(a.join(b).join(c), a.join(b.join(c)), "{a:?} {b:?} {c:?}");
            }
        }
    }

    #[test]
    fn join_and_widening_admit_what_either_operand_does() {
        for (elements, values) in domains() {
            for (a, b) in pairs(&elements) {
                for &value in values.iter().filter(|&&value| admits(a, value) || admits(b, value)) {
                    assert!(
                        admits(a.join(b), value) && admits(a.widen(a.join(b)), value),
                        "{a:?} {b:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn meet_admits_what_both_operands_do() {
        for (elements, values) in domains() {
            for (a, b) in pairs(&elements) {
                for &value in values.iter().filter(|&&value| {
                    value != Concrete::Undef && admits(a, value) && admits(b, value)
                }) {
                    assert!(admits(a.meet(b), value), "{a:?} {b:?}");
                }
            }
        }
    }
}
