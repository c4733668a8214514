//! Attributes of functions, calls, results and parameters.

use smallvec::SmallVec;

use crate::{AttrsId, ConstId, Context, Name, TypeId};

keywords! {
    /// The attributes that some part of the project acts on. Any other is an [`Attr::Other`].
    AttrKind {
        // Without an argument.
        AlwaysInline "alwaysinline", Builtin "builtin", Cold "cold", Convergent "convergent",
        DeadOnReturn "dead_on_return", DeadOnUnwind "dead_on_unwind", Hot "hot", ImmArg "immarg",
        InlineHint "inlinehint", InReg "inreg", MinSize "minsize", MustProgress "mustprogress", Naked "naked",
        Nest "nest", NoAlias "noalias", NoBuiltin "nobuiltin", NoCallback "nocallback", NoDuplicate "noduplicate",
        NoFree "nofree", NoInline "noinline", NonNull "nonnull", NoRecurse "norecurse", NoReturn "noreturn",
        NoSync "nosync", NoUndef "noundef", NoUnwind "nounwind", NullPointerIsValid "null_pointer_is_valid",
        OptNone "optnone", OptSize "optsize", PresplitCoroutine "presplitcoroutine",
        /// On parameters only: on a function it is read as [`Attr::Memory`].
        ReadNone "readnone",
        /// On parameters only: on a function it is read as [`Attr::Memory`].
        ReadOnly "readonly",
        Returned "returned", ReturnsTwice "returns_twice", SignExt "signext", Speculatable "speculatable",
        StrictFp "strictfp", SwiftAsync "swiftasync", SwiftError "swifterror", SwiftSelf "swiftself",
        WillReturn "willreturn", Writable "writable",
        /// On parameters only: on a function it is read as [`Attr::Memory`].
        WriteOnly "writeonly",
        ZeroExt "zeroext",
        // With a number: `Attr::Int`.
        Align "align", Dereferenceable "dereferenceable", DereferenceableOrNull "dereferenceable_or_null",
        /// Its number is a mask of classes, as for `llvm.is.fpclass`.
        NoFpClass "nofpclass",
        // With a type: `Attr::Type`.
        ByRef "byref", ByVal "byval", ElementType "elementtype", InAlloca "inalloca", Preallocated "preallocated",
        StructRet "sret",
        // With a variant of their own.
        Captures "captures", Initializes "initializes", Memory "memory", Range "range",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Attr {
    Flag(AttrKind),
    Int(AttrKind, u64),
    Type(AttrKind, TypeId),
    Memory(MemoryEffects),
    /// What may be captured other than through the result, and through the result.
    Captures {
        other: Captures,
        result: Captures,
    },
    /// The half-open, wrapping range between two integer constants.
    Range(ConstId, ConstId),
    /// Half-open ranges of byte offsets.
    Initializes(Vec<(i64, i64)>),
    /// An attribute that is only kept and printed, as its whole text: `uwtable(sync)`, `allocsize(0)`.
    Other(Name),
    /// `"key"="value"`. Without a value, the value is [`Name::EMPTY`].
    String(Name, Name),
}

impl Attr {
    pub fn kind(&self) -> Option<AttrKind> {
        match *self {
            Self::Flag(kind) | Self::Int(kind, _) | Self::Type(kind, _) => Some(kind),
            Self::Memory(_) => Some(AttrKind::Memory),
            Self::Captures { .. } => Some(AttrKind::Captures),
            Self::Range(..) => Some(AttrKind::Range),
            Self::Initializes(_) => Some(AttrKind::Initializes),
            Self::Other(_) | Self::String(..) => None,
        }
    }
}

bitflags::bitflags! {
    /// The ways in which memory may be accessed.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub struct ModRef: u8 {
        const READ = 1;
        const WRITE = 2;
    }

    /// The parts of a pointer that may be captured. The stronger of each pair includes the weaker.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub struct Captures: u8 {
        const ADDRESS_IS_NULL = 1;
        const ADDRESS = 3;
        const READ_PROVENANCE = 4;
        const PROVENANCE = 12;
    }
}

keywords! {
    /// A kind of memory that `memory(...)` tells apart.
    Location {
        Argument "argmem", Inaccessible "inaccessiblemem", Errno "errnomem",
        /// Has no keyword: it gets the default access.
        Other "",
        Target0 "target_mem0", Target1 "target_mem1",
    }
}

/// The accesses that `memory(...)` allows, for each [`Location`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemoryEffects(u16);

impl MemoryEffects {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self::everywhere(ModRef::all());

    pub const fn everywhere(access: ModRef) -> Self {
        Self(access.bits() as u16 * 0b01_01_01_01_01_01)
    }

    pub fn get(self, location: Location) -> ModRef {
        ModRef::from_bits_truncate((self.0 >> (2 * location as u16)) as u8)
    }

    #[must_use]
    pub fn with(self, location: Location, access: ModRef) -> Self {
        let shift = 2 * location as u16;
        Self(self.0 & !(3 << shift) | u16::from(access.bits()) << shift)
    }

    /// The accesses allowed to at least one location.
    pub fn anywhere(self) -> ModRef {
        Location::ALL.iter().fold(ModRef::empty(), |access, &location| access | self.get(location))
    }

    #[must_use]
    pub fn intersect(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl AttrsId {
    pub const EMPTY: AttrsId = AttrsId(0);
}

impl Default for AttrsId {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// All attributes of a function or of a call. Attribute groups are expanded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttrList {
    pub function: AttrsId,
    pub result: AttrsId,
    /// Never ends in an empty set, so that equal lists compare equal.
    params: SmallVec<[AttrsId; 4]>,
}

impl AttrList {
    pub fn param(&self, index: usize) -> AttrsId {
        self.params.get(index).copied().unwrap_or_default()
    }

    /// The sets of the parameters, up to the last that is not empty.
    pub fn params(&self) -> &[AttrsId] {
        &self.params
    }

    pub fn set_param(&mut self, index: usize, attrs: AttrsId) {
        if self.param(index) != attrs {
            self.params.resize(self.params.len().max(index + 1), AttrsId::EMPTY);
            self.params[index] = attrs;
            self.trim();
        }
    }

    /// Drops a parameter's set, and moves the later ones down.
    pub fn remove_param(&mut self, index: usize) {
        if index < self.params.len() {
            self.params.remove(index);
            self.trim();
        }
    }

    /// The list with each of its sets replaced.
    #[must_use]
    pub fn map_sets(&self, mut map: impl FnMut(AttrsId) -> AttrsId) -> Self {
        let (function, result) = (map(self.function), map(self.result));
        let mut list =
            Self { function, result, params: self.params.iter().copied().map(map).collect() };
        list.trim();
        list
    }

    fn trim(&mut self) {
        while self.params.last() == Some(&AttrsId::EMPTY) {
            self.params.pop();
        }
    }
}

impl Context {
    pub fn attr(&self, set: AttrsId, kind: AttrKind) -> Option<&Attr> {
        self[set].iter().find(|attr| attr.kind() == Some(kind))
    }

    pub fn has_attr(&self, set: AttrsId, kind: AttrKind) -> bool {
        self.attr(set, kind).is_some()
    }

    pub fn int_attr(&self, set: AttrsId, kind: AttrKind) -> Option<u64> {
        if let Attr::Int(_, value) = self.attr(set, kind)? { Some(*value) } else { None }
    }

    pub fn type_attr(&self, set: AttrsId, kind: AttrKind) -> Option<TypeId> {
        if let Attr::Type(_, ty) = self.attr(set, kind)? { Some(*ty) } else { None }
    }

    /// The value of the attribute `"key"`.
    pub fn string_attr(&self, set: AttrsId, key: impl AsRef<[u8]>) -> Option<Name> {
        self[set].iter().find_map(|attr| match *attr {
            Attr::String(name, value) if self[name] == *key.as_ref() => Some(value),
            _ => None,
        })
    }

    /// What the set's `memory(...)` allows: anything, if it has none.
    pub fn memory_effects(&self, set: AttrsId) -> MemoryEffects {
        if let Some(Attr::Memory(effects)) = self.attr(set, AttrKind::Memory) {
            *effects
        } else {
            MemoryEffects::ANY
        }
    }

    /// The set with `attr` in place of any attribute of the same kind.
    #[must_use]
    pub fn with_attr(&mut self, set: AttrsId, attr: Attr) -> AttrsId {
        let kind = attr.kind();
        let kept: SmallVec<[Attr; 8]> =
            self[set].iter().filter(|old| kind.is_none() || old.kind() != kind).cloned().collect();
        self.intern_attrs(kept.into_iter().chain([attr]))
    }

    #[must_use]
    pub fn without_attrs(&mut self, set: AttrsId, kinds: &[AttrKind]) -> AttrsId {
        let unwanted = |attr: &Attr| attr.kind().is_some_and(|kind| kinds.contains(&kind));
        if !self[set].iter().any(unwanted) {
            return set;
        }
        let kept: SmallVec<[Attr; 8]> =
            self[set].iter().filter(|attr| !unwanted(attr)).cloned().collect();
        self.intern_attrs(kept)
    }
}
