//! Whether a word of the target refines a word of the source.

use interpreter::{Content, Machine, ObjectId, ObjectInfo, Origin, Pointer, Set, Taint, Word};
use ir::{FuncId, GlobalId, Module};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::pair::names::{counterpart, is_visible};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    Refines,
    /// It does not refine this run's word. With other choices of the sorts named, it might.
    Differs(Taint),
}

impl Fit {
    /// Nothing can be shown either way.
    const UNSURE: Fit = Fit::Differs(Taint::OPEN);
}

/// What kind of value a word is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    /// A pointer: provenance counts.
    Pointer,
    /// An integer or a float: only the bits count.
    Number,
    /// Memory or an aggregate, which could be either.
    Unknown,
}

/// Which object of the target stands for which object of the source.
///
/// Objects that the world owns or can name correspond from the start. An internal one is matched
/// when it is first observed, whatever its name, and must then keep its partner.
pub(crate) struct Correspondence<'a, 'm> {
    source: &'a Machine<'m>,
    partners: FxHashMap<ObjectId, Pointer>,
    /// The pointer to each partner that the world kept. Promises go with each copy of a pointer, so
    /// it must be the copy that stands where the one that it kept of the source's stood.
    kept: FxHashMap<ObjectId, Pointer>,
    /// The other way round, for the objects whose identity is observable.
    owners: FxHashMap<ObjectId, ObjectId>,
}

impl<'a, 'm> Correspondence<'a, 'm> {
    /// With room for this many objects.
    pub fn new(source: &'a Machine<'m>, objects: usize) -> Self {
        Self {
            source,
            partners: FxHashMap::with_capacity_and_hasher(objects, FxBuildHasher),
            kept: FxHashMap::with_capacity_and_hasher(objects, FxBuildHasher),
            owners: FxHashMap::with_capacity_and_hasher(objects, FxBuildHasher),
        }
    }

    pub fn bind(&mut self, source: Pointer, target: Pointer) {
        self.partners.insert(source.object, target);
        self.kept.insert(source.object, target);
        self.owners.insert(target.object, source.object);
    }

    pub fn partner(&self, source: ObjectId) -> Option<Pointer> {
        self.partners.get(&source).copied()
    }

    pub fn is_partner(&self, target: ObjectId) -> bool {
        self.partners.values().any(|partner| partner.object == target)
    }

    /// Notes that the world keeps two words that have just been compared.
    pub fn keep(&mut self, source: &Word, target: &Word) {
        if let (Content::Pointer(from), &Content::Pointer(to)) = (&source.content, &target.content)
            && !source.taint.is_open()
            && self.partner(from.object).is_some_and(|partner| partner.object == to.object)
            && self.kept(from.object).is_none_or(|kept| kept.object != to.object)
        {
            self.kept.insert(from.object, to);
        }
    }

    pub fn kept(&self, source: ObjectId) -> Option<Pointer> {
        self.kept.get(&source).copied()
    }

    /// The function that the target handed out where the source handed out `function`.
    pub fn partner_function(&self, machine: &Machine<'_>, function: FuncId) -> Option<FuncId> {
        let mut partners = self.partners.iter();
        let (_, partner) = partners
            .find(|&(&ours, _)| self.source.object(ours).origin == Origin::Function(function))?;
        if let Origin::Function(id) = machine.object(partner.object).origin {
            Some(id)
        } else {
            None
        }
    }

    pub fn word(
        &mut self,
        machine: &Machine<'_>,
        source: &Word,
        target: &Word,
        usage: Usage,
    ) -> Fit {
        use Content::{Bits, Pointer, Poison, Undef, Unspecified};
        let differs = Fit::Differs(source.taint);
        let decide = |refines: Option<bool>| match refines {
            Some(true) => Fit::Refines,
            Some(false) => differs,
            None => Fit::UNSURE,
        };
        // Whichever single value the source chooses, it is not as undefined as this.
        let too_undefined = match source.taint {
            taint if taint.contains(Taint::FRAGILE) || !taint.is_open() => differs,
            _ if usage == Usage::Unknown && target.content != Poison => differs,
            _ => Fit::Differs(Taint::LISTED),
        };
        match (&source.content, &target.content) {
            (Poison, _) => Fit::Refines,
            (_, Poison) => too_undefined,
            (Undef, _) => Fit::Refines,
            (Unspecified(partial), &Unspecified(other)) if partial.admits_all(other) => {
                Fit::Refines
            }
            (Unspecified(partial), &Unspecified(other)) => {
                decide(other.examples().any(|bits| !partial.admits(bits)).then_some(false))
            }
            (Content::Set(set), Undef) => decide(subset(&Set::all(set.width()), set)),
            (Content::Set(set), Content::Set(other)) => decide(subset(other, set)),
            (Content::Set(set), &Bits(bits)) => decide(set.contains(bits)),
            (Content::Set(set), _) => decide(Set::all(set.width()).is_within(set).then_some(true)),
            (_, Undef) => too_undefined,
            (Unspecified(partial), Content::Set(set)) => {
                decide(Some(set.members().iter().all(|&bits| partial.admits(bits))))
            }
            (_, Content::Set(set)) if set.members().len() > 1 => too_undefined,
            (_, Content::Set(set)) => {
                self.word(machine, source, &Word::bits(set.members()[0]), usage)
            }
            (Unspecified(partial), &Bits(bits)) => decide(Some(partial.admits(bits))),
            (&Bits(bits), &Bits(other)) => decide(Some(bits == other)),
            (&Pointer(from), &Pointer(to)) => match self.pointer(machine, from, to) {
                Some(false) if usage != Usage::Pointer && is_garbled(self.source, from) => {
                    Fit::UNSURE
                }
                Some(false) if usage != Usage::Pointer => self
                    .same_address(machine, from, to, usage)
                    .map_or(Fit::UNSURE, |same| decide(Some(same))),
                Some(true) => Fit::Refines,
                known => {
                    let ours = self.source.object(from.object);
                    decide(known.filter(|_| ours.live || ours.origin != Origin::Stack))
                }
            },
            (&Bits(bits), &Pointer(pointer)) => {
                decide(Some(fixed_address(machine, pointer) == Some(bits)))
            }
            (&Pointer(pointer), &Bits(bits)) => decide(match fixed_address(self.source, pointer) {
                // No integer gives back a pointer that lies in no object, but is based on one.
                Some(address)
                    if address == bits
                        && usage == Usage::Pointer
                        && is_far(self.source, pointer) =>
                {
                    Some(false)
                }
                Some(address) if address == bits => (usage == Usage::Number).then_some(true),
                Some(_) => Some(false),
                // The source could have put its object at any address that a program can have.
                None => (bits < 4096 && is_inside(self.source, pointer)).then_some(false),
            }),
            (Pointer(_), Unspecified(_))
            | (Unspecified(_), Pointer(_))
            | (Bits(_), Unspecified(_)) => differs,
        }
    }

    /// Whether two pointers that do not correspond are the same number all the same.
    fn same_address(
        &self,
        machine: &Machine<'_>,
        from: Pointer,
        to: Pointer,
        usage: Usage,
    ) -> Option<bool> {
        match (fixed_address(self.source, from), fixed_address(machine, to)) {
            (Some(ours), Some(theirs)) if ours == theirs => {
                (usage == Usage::Number).then_some(true)
            }
            (Some(_), Some(_)) => Some(false),
            _ if self.partner(from.object).is_some_and(|partner| partner.object == to.object) => {
                Some(false)
            }
            _ => (is_inside(self.source, from) && is_inside(machine, to)).then_some(false),
        }
    }

    /// Whether the pointers correspond; `None` if the source does not fix its pointer's identity.
    fn pointer(&mut self, machine: &Machine<'_>, from: Pointer, to: Pointer) -> Option<bool> {
        let partner = self.partner(from.object);
        if partner.is_some_and(|partner| partner.object == to.object) && from.offset == to.offset {
            return Some(true);
        }
        let (source, target) = (self.source.module(), machine.module());
        let (ours, theirs) = (self.source.object(from.object), machine.object(to.object));
        let mergeable = has_no_identity(source, &ours);
        let same_object = match (ours.origin, theirs.origin) {
            (Origin::Block(..), Origin::Block(..)) => true,
            (
                Origin::Buffer(_)
                | Origin::Callback(_)
                | Origin::Errno
                | Origin::Library(_)
                | Origin::Block(..),
                origin,
            ) => partner.map_or(ours.origin == origin, |partner| partner.object == to.object),
            _ if is_public(source, &ours) => {
                let twin = global_of(&ours).and_then(|global| counterpart(source, global, target));
                partner.map_or(twin.is_some() && twin == global_of(&theirs), |partner| {
                    partner.object == to.object
                })
            }
            _ if matches!(ours.origin, Origin::Function(_))
                != matches!(theirs.origin, Origin::Function(_)) =>
            {
                return Some(false);
            }
            _ if is_public(target, &theirs) => false,
            _ => {
                mergeable
                    || (partner.is_none_or(|partner| partner.object == to.object)
                        && self.owners.get(&to.object).is_none_or(|&owner| owner == from.object))
            }
        };
        if same_object && from.offset == to.offset {
            self.partners.insert(from.object, to);
            if !mergeable {
                self.owners.insert(to.object, from.object);
            }
            return Some(true);
        }
        // A copy on the stack may give way to its original, and a constant to a part of another.
        let replaced = !same_object || ours.size != theirs.size;
        let negotiable = if ours.origin == Origin::Stack {
            !self.source.may_capture(from) || !machine.may_capture(to)
        } else {
            mergeable
        };
        (!(replaced && negotiable)).then_some(false)
    }
}

/// Whether all of `inner` is in `outer`, as far as its known members tell.
fn subset(inner: &Set, outer: &Set) -> Option<bool> {
    if inner == outer || inner.is_within(outer) {
        return Some(true);
    }
    if inner.member_outside(outer).is_some() {
        return Some(false);
    }
    inner.members().iter().all(|&member| outer.contains(member) == Some(true)).then_some(true)
}

/// The address of a pointer into a buffer, which is part of the input.
fn fixed_address(machine: &Machine<'_>, pointer: Pointer) -> Option<u64> {
    let object = machine.object(pointer.object);
    let address = object.address.wrapping_add(pointer.offset as u64)
        & (u64::MAX >> (64 - machine.pointer_width()));
    matches!(object.origin, Origin::Buffer(_)).then_some(address)
}

/// Whether no other object can have the pointer's address.
fn is_inside(machine: &Machine<'_>, pointer: Pointer) -> bool {
    let object = machine.object(pointer.object);
    let size =
        if let Origin::Function(_) | Origin::Callback(_) = object.origin { 1 } else { object.size };
    (pointer.offset as u64) < size
}

/// Whether the word may be pieces of two pointers to one object, which read as a pointer far from
/// it. Its offset then depends on where the object lies.
fn is_garbled(machine: &Machine<'_>, pointer: Pointer) -> bool {
    fixed_address(machine, pointer).is_none() && is_far(machine, pointer)
}

fn is_far(machine: &Machine<'_>, pointer: Pointer) -> bool {
    pointer.offset.unsigned_abs() > machine.object(pointer.object).size.saturating_add(1 << 12)
}

fn global_of(object: &ObjectInfo) -> Option<GlobalId> {
    match object.origin {
        Origin::Variable(id) => Some(id.into()),
        Origin::Function(id) => Some(id.into()),
        _ => None,
    }
}

/// Whether the world knows the object without being told.
fn is_public(module: &Module, object: &ObjectInfo) -> bool {
    global_of(object).map_or(!matches!(object.origin, Origin::Stack | Origin::Heap), |global| {
        is_visible(module, global)
    })
}

/// Whether an optimizer may merge the object with others. Stack slots can be, when their lifetimes
/// do not overlap; their contents are compared all the same.
fn has_no_identity(module: &Module, object: &ObjectInfo) -> bool {
    let unnamed = |global| module.symbol(global).unnamed_addr == Some(ir::UnnamedAddr::Global);
    object.origin == Origin::Stack || (!object.writable && global_of(object).is_some_and(unnamed))
}
