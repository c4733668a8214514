//! `extern_weak` symbols that the linker leaves null.
//!
//! An address is fixed before anything runs, so this part of an input is applied to the modules.

use ir::{ConstExpr, ConstId, Constant, Context, GlobalId, Linkage, Module, Value};
use rustc_hash::FxHashMap;

use crate::report::Witness;

impl Witness {
    /// Marks a witness that was found on modules from [`with_null_symbols`].
    pub(crate) fn require_null_symbols(&mut self) {
        self.input.weak_is_null = true;
        self.run_arguments = None;
    }
}

fn weak_symbols(module: &Module) -> impl Iterator<Item = GlobalId> {
    module.globals().filter(|&global| module.symbol(global).linkage == Linkage::ExternWeak)
}

pub(crate) fn has_weak_symbols(module: &Module) -> bool {
    weak_symbols(module).next().is_some()
}

/// `module` with null for each symbol that is `extern_weak` in `source`. All ids stay the same.
pub(crate) fn with_null_symbols(module: &Module, source: &Module) -> Module {
    let mut module = module.clone();
    let mut images = FxHashMap::default();
    for global in weak_symbols(source) {
        if let Some(twin) = module.find_global(source.name_of(global)) {
            let address = module.address_of(twin);
            images.insert(address, module.ctx.zero(module.ctx[address].ty));
        }
    }
    let Module { ctx, functions, variables, .. } = &mut module;
    for id in functions.ids().collect::<Vec<_>>() {
        functions[id].map_values(|value| {
            value.as_const().map_or(value, |id| Value::Const(substitute(ctx, id, &mut images)))
        });
    }
    for id in variables.ids().collect::<Vec<_>>() {
        variables[id].init = variables[id].init.map(|init| substitute(ctx, init, &mut images));
    }
    module
}

fn substitute(
    ctx: &mut Context,
    constant: ConstId,
    images: &mut FxHashMap<ConstId, ConstId>,
) -> ConstId {
    if let Some(&image) = images.get(&constant) {
        return image;
    }
    let ir::ConstData { ty, kind } = ctx[constant].clone();
    let operands: Vec<_> =
        kind.operands().iter().map(|&part| substitute(ctx, part, images)).collect();
    let image = match &kind {
        _ if operands == kind.operands() => constant,
        Constant::Aggregate(_) => ctx.aggregate(ty, &operands),
        Constant::Splat(_) => ctx.splat(ty, operands[0]),
        Constant::Expr(expr) => {
            let ConstExpr { op, flags, .. } = &**expr;
            ctx.expr(ty, op.clone(), *flags, &operands)
        }
        _ => constant,
    };
    images.insert(constant, image);
    image
}
