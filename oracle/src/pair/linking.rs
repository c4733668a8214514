//! What the linker and the loader may make of a module, other than the obvious.
//!
//! An `extern_weak` symbol may be null, a weak alias may be overridden, and an internal variable
//! that is `externally_initialized` or in `llvm.used` may start with another value. All this is fixed
//! before anything runs, so this part of an input is applied to the modules.

use ir::{
    AliasId, ConstExpr, ConstId, Constant, Context, Function, GlobalId, Linkage, Module, Symbol,
    Value, VarId, Variable,
};
use rustc_hash::FxHashMap;

use crate::pair::interface::has_constructors;
use crate::pair::names::is_interposable;

fn weak_symbols(module: &Module) -> impl Iterator<Item = GlobalId> {
    module.globals().filter(|&global| module.symbol(global).linkage == Linkage::ExternWeak)
}

fn weak_aliases(module: &Module) -> impl Iterator<Item = AliasId> {
    module.aliases.ids().filter(|&id| is_interposable(module.aliases[id].symbol.linkage))
}

/// The internal variables that something out of the module's sight may write before the first call.
///
/// Being in `llvm.used` only makes a variable as good as visible, and the world writes to none of
/// those before the constructors of `source` have run: they may be folded into initializers.
fn exposed_variables(module: &Module, source: &Module) -> impl Iterator<Item = VarId> {
    let used = match module.find_global("llvm.used") {
        Some(GlobalId::Variable(list)) if !has_constructors(source) => module.variables[list].init,
        _ => None,
    };
    let used = used.map_or(&[][..], |list| module.ctx[list].kind.operands());
    module.variables.ids().filter(move |&id| {
        let variable = &module.variables[id];
        let is_used = || used.iter().any(|&entry| module.ctx.as_global(entry) == Some(id.into()));
        variable.symbol.linkage.is_local()
            && !variable.constant
            && (variable.externally_initialized || is_used())
    })
}

/// Whether the pair can be linked in another way. A target that has split or renamed an exposed
/// variable cannot be given the same value as the source.
pub(crate) fn applies([source, target]: [&Module; 2]) -> bool {
    let is_kept = |id: VarId| match source.find_global(target.name_of(id)) {
        Some(GlobalId::Variable(twin)) => {
            ir::print_type(&source.ctx, source.variables[twin].ty)
                == ir::print_type(&target.ctx, target.variables[id].ty)
        }
        _ => false,
    };
    let varies = weak_symbols(source).count()
        + weak_aliases(source).count()
        + exposed_variables(source, source).count()
        > 0;
    varies && exposed_variables(target, source).all(is_kept)
}

/// `module` as it is when linked in the other way. The ids of functions and instructions stay the same.
pub(crate) fn relinked(module: &Module, source: &Module) -> Module {
    let original = module;
    let mut module = module.clone();
    let mut images = FxHashMap::default();
    for global in weak_symbols(source) {
        if let Some(twin) = module.find_global(source.name_of(global)) {
            let address = module.address_of(twin);
            images.insert(address, module.ctx.zero(module.ctx[address].ty));
        }
    }
    for alias in weak_aliases(original) {
        let address = module.address_of(alias);
        images.insert(address, override_alias(&mut module, alias));
    }
    for id in exposed_variables(original, source) {
        let Variable { ty, init, .. } = module.variables[id];
        if let Some(value) = init.and_then(|init| module.ctx.as_u64(init)) {
            module.variables[id].init = Some(module.ctx.int(ty, (value ^ 1).into()));
        }
    }

    let Module { ctx, functions, variables, aliases, .. } = &mut module;
    for id in functions.ids().collect::<Vec<_>>() {
        let mut image = |value: Value| {
            value.as_const().map_or(value, |id| Value::Const(substitute(ctx, id, &mut images)))
        };
        // A function that stays the same stays shared.
        let changes = |inst: &ir::Inst| {
            !inst.debug.is_empty() || inst.operands.iter().any(|&value| image(value) != value)
        };
        if functions[id].instructions().map(|(_, inst)| inst).any(changes) {
            functions[id].map_values(image);
        }
    }
    for id in variables.ids().collect::<Vec<_>>() {
        variables[id].init = variables[id].init.map(|init| substitute(ctx, init, &mut images));
    }
    for id in aliases.ids().collect::<Vec<_>>() {
        aliases[id].target = substitute(ctx, aliases[id].target, &mut images);
    }
    module
}

/// Puts a declaration in the alias's place, and gives its address. The alias stays, with no name.
fn override_alias(module: &mut Module, alias: AliasId) -> ConstId {
    let ir::Alias { symbol, ty, .. } = module.aliases[alias].clone();
    module.rename(alias.into(), None);
    module.aliases[alias].symbol.linkage = Linkage::Private;
    let symbol = Symbol { linkage: Linkage::External, ..symbol };
    let declaration: GlobalId = match module.ctx.signature(ty) {
        Some(_) => module.add_function(Function::new(&module.ctx, symbol, ty)).into(),
        None => module.add_variable(Variable::new(symbol, ty, None)).into(),
    };
    module.address_of(declaration)
}

fn substitute(
    ctx: &mut Context,
    constant: ConstId,
    images: &mut FxHashMap<ConstId, ConstId>,
) -> ConstId {
    if let Constant::Int(_) | Constant::Float(_) = ctx[constant].kind {
        return constant;
    }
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
