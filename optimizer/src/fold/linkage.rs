//! What the linker may do to a definition, and so how far a pass may rely on it.

use ir::{Linkage, Module, Symbol};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Linker {
    /// The module flag `SemanticInterposition`: a shared library's symbols may be overridden.
    semantic_interposition: bool,
}

impl Linker {
    pub fn new(module: &Module) -> Self {
        Self { semantic_interposition: module.has_flag("SemanticInterposition") }
    }

    /// Whether an unrelated definition may take this one's place.
    pub fn is_interposable(self, symbol: &Symbol) -> bool {
        match symbol.linkage {
            Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::ExternWeak => true,
            Linkage::Private | Linkage::Internal => false,
            _ => self.semantic_interposition && !symbol.dso_local && symbol.visibility.is_none(),
        }
    }

    /// Whether this very definition runs. One that is merely equivalent at source level may have
    /// been optimized differently, and so may resolve undef or undefined behaviour another way.
    pub fn is_exact(self, symbol: &Symbol) -> bool {
        !self.is_interposable(symbol)
            && !matches!(
                symbol.linkage,
                Linkage::LinkOnceOdr | Linkage::WeakOdr | Linkage::AvailableExternally
            )
    }
}
