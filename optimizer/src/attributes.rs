//! The attributes that several passes read or must keep true.

use ir::{Attr, AttrKind, AttrList, AttrsId, Context, Inst, Location, ModRef, Module};

/// The function attributes that hold for a call: its own, and those of its callee if that is known.
#[derive(Clone, Copy)]
pub(crate) struct CallAttrs<'a> {
    ctx: &'a Context,
    sets: [AttrsId; 2],
}

impl<'a> CallAttrs<'a> {
    /// An instruction that is no call has none.
    pub fn of(module: &'a Module, inst: &Inst) -> Self {
        let own = inst.call().map(|call| call.attrs.function);
        let declared = module.callee(inst).map(|callee| module.functions[callee].attrs.function);
        Self { ctx: &module.ctx, sets: [own, declared].map(Option::unwrap_or_default) }
    }

    pub fn has(self, kind: AttrKind) -> bool {
        self.sets.iter().any(|&set| self.ctx.has_attr(set, kind))
    }

    /// What the call may do to any memory.
    pub fn access(self) -> ModRef {
        let [own, declared] = self.sets.map(|set| self.ctx.memory_effects(set));
        own.intersect(declared).anywhere()
    }
}

/// Whether the parameter is not simply the value that the caller passes: it points to a copy, or to
/// a slot that the calling convention owns.
pub(crate) fn is_special_parameter(ctx: &Context, attrs: AttrsId) -> bool {
    use AttrKind::{ByVal, InAlloca, Preallocated, SwiftError};
    ctx[attrs]
        .iter()
        .any(|attr| matches!(attr.kind(), Some(ByVal | InAlloca | Preallocated | SwiftError)))
}

/// Mends the attributes of a function, or of a call of it, once a constant has replaced the uses of
/// a pointer parameter.
///
/// What was argument memory is now other memory. And nothing writes through the parameter any more,
/// so `initializes` would leave its bytes undef.
pub(crate) fn release_parameter(ctx: &mut Context, attrs: &mut AttrList, index: usize) {
    let effects = ctx.memory_effects(attrs.function);
    let widened = effects
        .with(Location::Other, effects.get(Location::Other) | effects.get(Location::Argument));
    if widened != effects {
        attrs.function = ctx.with_attr(attrs.function, Attr::Memory(widened));
    }
    if ctx.has_attr(attrs.param(index), AttrKind::Initializes) {
        attrs.set_param(index, ctx.without_attrs(attrs.param(index), &[AttrKind::Initializes]));
    }
}
