//! Edits of variables and aliases, and the removal of whole globals.

use ir::{ConstId, Constant, GlobalId, Module, Op, TypeId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Picker, definitions, empty_body};
use crate::reduce::tidy::keep_reachable;

/// The globals that another global mentions.
pub(super) fn referenced(module: &Module) -> FxHashSet<GlobalId> {
    let mut pending: Vec<(GlobalId, ConstId)> = Vec::new();
    pending.extend(
        module.variables.iter().filter_map(|(id, variable)| Some((id.into(), variable.init?))),
    );
    pending.extend(module.aliases.iter().map(|(id, alias)| (id.into(), alias.target)));
    for (id, function) in module.functions.iter() {
        let operands = function
            .instructions()
            .flat_map(|(_, inst)| &inst.operands)
            .filter_map(|operand| operand.as_const());
        let data = [function.prefix, function.prologue, function.personality].into_iter().flatten();
        pending.extend(operands.chain(data).map(|constant| (id.into(), constant)));
    }
    let mut referenced = FxHashSet::default();
    while let Some((user, constant)) = pending.pop() {
        match &module.ctx[constant].kind {
            &Constant::Global(global) if global != user => _ = referenced.insert(global),
            kind => pending.extend(kind.operands().iter().map(|&operand| (user, operand))),
        }
    }
    referenced
}

/// One big cut: functions that never ran lose their bodies, and go if nothing that ran mentions them.
pub(super) fn drop_all_but_what_ran(module: &mut Module, picker: &mut Picker<'_>) {
    let Some(run) = picker.run().filter(|_| picker.pick()) else { return };
    let (ran, idle): (Vec<_>, Vec<_>) =
        definitions(module).into_iter().partition(|&id| run.entered(id));
    idle.into_iter().for_each(|id| empty_body(module, id));
    keep_reachable(module, ran.into_iter().map(GlobalId::from).collect());
}

/// Entries and other globals that nothing mentions. What only they led to goes with them.
pub(super) fn drop_unused(module: &mut Module, picker: &mut Picker<'_>) {
    let referenced = referenced(module);
    for global in picker.picked(module.globals().filter(|global| !referenced.contains(global))) {
        module.remove(global);
    }
}

/// Makes instructions use what an alias stands for.
pub(super) fn resolve_aliases(module: &mut Module, picker: &mut Picker<'_>) {
    for id in
        picker.picked(module.aliases.iter().filter(|(_, alias)| !alias.ifunc).map(|(id, _)| id))
    {
        let (alias, target) =
            (Value::Const(module.address_of(id)), Value::Const(module.aliases[id].target));
        for function in definitions(module) {
            module.functions[function]
                .map_values(|value| if value == alias { target } else { value });
        }
        module.remove(id.into());
    }
}

/// Whole initializers, and the members of those that must stay.
pub(super) fn zero_initializers(module: &mut Module, picker: &mut Picker<'_>) {
    for id in module.variables.ids().collect::<Vec<_>>() {
        let ctx = &mut module.ctx;
        let Some(init) = module.variables[id].init.filter(|&init| !ctx.is_zero(init)) else {
            continue;
        };
        let ty = ctx[init].ty;
        module.variables[id].init = Some(match ctx[init].kind.clone() {
            Constant::Aggregate(members) => {
                let zeroed = |&member: &ConstId| {
                    if !ctx.is_zero(member) && picker.pick() {
                        ctx.zero(ctx[member].ty)
                    } else {
                        member
                    }
                };
                let members: Vec<ConstId> = members.iter().map(zeroed).collect();
                ctx.aggregate(ty, &members)
            }
            _ if picker.pick() => ctx.zero(ty),
            _ => init,
        });
    }
}

/// Gives an aggregate variable the type that it is loaded or stored with, or else that of a byte.
pub(super) fn plain_contents(module: &mut Module, picker: &mut Picker<'_>) {
    let mut accessed = FxHashMap::<GlobalId, TypeId>::default();
    for function in module.functions.values() {
        for (_, inst) in function.instructions() {
            let (address, ty) = match inst.op {
                Op::Load(_) => (inst.operands[0], inst.ty),
                Op::Store(_) => (inst.operands[1], function.type_of(&module.ctx, inst.operands[0])),
                _ => continue,
            };
            accessed.extend(
                address
                    .as_const()
                    .and_then(|address| module.ctx.as_global(address))
                    .map(|global| (global, ty)),
            );
        }
    }
    let aggregates = module
        .variables
        .iter()
        .filter(|(_, variable)| module.ctx.element_count(variable.ty).is_some());
    for id in picker.picked(aggregates.map(|(id, _)| id)) {
        let (ctx, variable) = (&mut module.ctx, &mut module.variables[id]);
        variable.ty = accessed.get(&id.into()).copied().unwrap_or(TypeId::I8);
        variable.init = variable.init.map(|init| {
            let firsts = std::iter::successors(Some(init), |&outer| ctx.element(outer, 0))
                .collect::<Vec<_>>();
            firsts
                .into_iter()
                .find(|&first| ctx[first].ty == variable.ty)
                .unwrap_or_else(|| ctx.zero(variable.ty))
        });
    }
}
