//! Global variables and aliases, and what they share with functions.

use crate::{Attachments, AttrsId, ConstId, Name, Pos, TypeId};

/// What every global has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbol {
    /// `None` for a numbered global such as `@0`. Change it only through [`Module::rename`](crate::Module::rename).
    pub name: Option<Name>,
    pub linkage: Linkage,
    pub dso_local: bool,
    pub visibility: Option<Visibility>,
    /// `dllimport` or `dllexport`.
    pub dll_storage: Option<Name>,
    /// The whole text: `thread_local` or `thread_local(initialexec)`.
    pub thread_local: Option<Name>,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub address_space: u32,
    pub section: Option<Name>,
    pub partition: Option<Name>,
    /// The name of its [`Comdat`].
    pub comdat: Option<Name>,
    /// In bytes.
    pub align: Option<u64>,
    pub metadata: Attachments,
    pub pos: Pos,
}

impl Symbol {
    pub fn new(name: Name, linkage: Linkage) -> Self {
        Self { name: Some(name), linkage, ..Self::default() }
    }
}

keywords! {
    #[derive(Default)]
    Linkage {
        #[default]
        External "external",
        Private "private", Internal "internal", AvailableExternally "available_externally", LinkOnce "linkonce",
        LinkOnceOdr "linkonce_odr", Weak "weak", WeakOdr "weak_odr", Common "common", Appending "appending",
        ExternWeak "extern_weak",
    }
}

impl Linkage {
    /// Whether no other module can name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

keywords! { Visibility { Hidden "hidden", Protected "protected", } }

keywords! { UnnamedAddr { Local "local_unnamed_addr", Global "unnamed_addr", } }

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub symbol: Symbol,
    /// The type of its contents.
    pub ty: TypeId,
    pub constant: bool,
    pub externally_initialized: bool,
    /// `None` for a declaration.
    pub init: Option<ConstId>,
    pub attrs: AttrsId,
    /// Clauses that are only kept and printed, each as its text: `code_model "large"`, `no_sanitize_address`.
    pub clauses: Vec<Name>,
}

impl Variable {
    pub fn new(symbol: Symbol, ty: TypeId, init: Option<ConstId>) -> Self {
        Self {
            symbol,
            ty,
            constant: false,
            externally_initialized: false,
            init,
            attrs: AttrsId::EMPTY,
            clauses: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    pub symbol: Symbol,
    /// The type of what it points to.
    pub ty: TypeId,
    /// The aliasee, or an ifunc's resolver.
    pub target: ConstId,
    pub ifunc: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comdat {
    pub name: Name,
    /// The selection kind's keyword.
    pub selection: Name,
}
