//! What the linker may do to a definition, and so how far a pass may rely on it.

use ir::{AttrKind, Context, Function, Linkage, Module, Symbol};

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
    fn is_exact(self, symbol: &Symbol) -> bool {
        !self.is_interposable(symbol)
            && !matches!(
                symbol.linkage,
                Linkage::LinkOnceOdr | Linkage::WeakOdr | Linkage::AvailableExternally
            )
    }

    /// Why a call need not get what the definition's `ret`s return, if it need not. A planted fault
    /// may have it `trust` every definition to be the one that runs.
    pub fn result_obstacle(
        self,
        ctx: &Context,
        function: &Function,
        trust: bool,
    ) -> Option<&'static str> {
        let has = |kind| ctx.has_attr(function.attrs.function, kind);
        if has(AttrKind::Naked) {
            Some("the function is naked")
        } else if has(AttrKind::PresplitCoroutine) {
            Some("a coroutine gets its returns when it is split")
        } else if !trust && !self.is_exact(&function.symbol) {
            Some("the linker may choose another definition")
        } else {
            None
        }
    }
}
