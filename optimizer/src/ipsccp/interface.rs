//! What a function promises to its callers: attributes that can now be added, and those that no longer hold.

use ir::{
    Attr, AttrKind, AttrList, AttrsId, Constant, Context, EntitySet, FuncId, InstId, Location,
    Module, Name, Op, TypeId, Value,
};

use super::faults;
use crate::fold::Linker;
use crate::range::Range;
use crate::report::Run;
use crate::solver::{Lattice, Solution};

/// Lets code that now names a global directly access it as it could through its arguments.
pub(crate) fn widen_argument_memory(ctx: &mut Context, attrs: &mut AttrList) {
    let effects = ctx.memory_effects(attrs.function);
    let widened = effects
        .with(Location::Other, effects.get(Location::Other) | effects.get(Location::Argument));
    if widened != effects {
        attrs.function = ctx.with_attr(attrs.function, Attr::Memory(widened));
    }
}

pub(super) fn widen_memory_effects(module: &mut Module, functions: &EntitySet<FuncId>) {
    edit_attributes(module, functions, widen_argument_memory);
}

/// Applies `edit` to the attributes of each of the functions, and of every call of one. Returns those calls.
fn edit_attributes(
    module: &mut Module,
    functions: &EntitySet<FuncId>,
    edit: impl Fn(&mut Context, &mut AttrList),
) -> Vec<(FuncId, InstId)> {
    let mut calls = Vec::new();
    if functions.is_empty() {
        return calls;
    }
    for (caller, function) in module.functions.iter() {
        let matching = function.instructions().filter(|(_, inst)| {
            module.callee(inst).is_some_and(|callee| functions.contains(callee))
        });
        calls.extend(matching.map(|(inst, _)| (caller, inst)));
    }
    let edited = |ctx: &mut Context, old: &AttrList| {
        let mut new = old.clone();
        edit(ctx, &mut new);
        (new != *old).then_some(new)
    };
    for id in functions.iter() {
        if let Some(attrs) = edited(&mut module.ctx, &module.functions[id].attrs) {
            module.functions[id].attrs = attrs;
        }
    }
    for &(caller, inst) in &calls {
        if let Some(attrs) = module.functions[caller][inst]
            .call()
            .and_then(|call| edited(&mut module.ctx, &call.attrs))
            && let Some(call) = module.functions[caller][inst].call_mut()
        {
            call.attrs = attrs;
        }
    }
    calls
}

fn entered_functions(module: &Module, solution: &Solution) -> Vec<FuncId> {
    module.functions.ids().filter(|&id| solution.is_entered(id)).collect()
}

/// Records `range` and `nonnull` on results and on tracked parameters.
pub(super) fn infer_attributes(module: &mut Module, solution: &Solution, run: Run) {
    let mut count = 0;
    for id in entered_functions(module, solution) {
        explain_limits(module, solution, id, run);
        let function = &module.functions[id];
        let mut attrs = function.attrs.clone();
        let short_by = u64::from(run.planted(&faults::RESULT_RANGE_INCLUSIVE));
        if let Some(set) = annotate(
            &mut module.ctx,
            attrs.result,
            function.result,
            solution.value(solution.result(id)),
            short_by,
        ) {
            attrs.result = set;
            count += 1;
        }
        for (index, param) in
            function.params.iter().enumerate().filter(|_| solution.tracks_arguments(id))
        {
            if let Some(set) = annotate(
                &mut module.ctx,
                attrs.param(index),
                param.ty,
                solution.value(solution.param(id, index)),
                0,
            ) {
                attrs.set_param(index, set);
                count += 1;
            }
        }
        if attrs != function.attrs {
            module.functions[id].attrs = attrs;
            run.applied(module, id, || {
                "recorded what its parameters or its result can be".to_owned()
            });
        }
    }
    run.changed("range and nonnull attributes added", count);
}

/// The set with what `value` adds to it, if anything. A value that may be undef adds nothing: the
/// attribute would make it poison.
fn annotate(
    ctx: &mut Context,
    set: AttrsId,
    ty: TypeId,
    value: Lattice,
    short_by: u64,
) -> Option<AttrsId> {
    let attr = match value {
        Lattice::NonNull
            if !ctx.has_attr(set, AttrKind::NonNull)
                && !ctx.has_attr(set, AttrKind::Dereferenceable) =>
        {
            Attr::Flag(AttrKind::NonNull)
        }
        Lattice::Range { range, undef: false } if range.as_single().is_none() => {
            if let Some(&Attr::Range(lower, upper)) = ctx.attr(set, AttrKind::Range) {
                let old = Range::half_open(range.width(), ctx.as_u64(lower)?, ctx.as_u64(upper)?);
                if old == range || !old.includes(range) {
                    return None;
                }
            }
            let (lower, upper) = range.bounds();
            Attr::Range(ctx.int(ty, lower.into()), ctx.int(ty, upper.wrapping_sub(short_by).into()))
        }
        _ => return None,
    };
    Some(ctx.with_attr(set, attr))
}

/// Says why the solver could not follow values into or out of a function.
fn explain_limits(module: &Module, solution: &Solution, id: FuncId, run: Run) {
    if !run.wants_remarks {
        return;
    }
    let function = &module.functions[id];
    if !function.params.is_empty() && !solution.tracks_arguments(id) {
        let reason = if function.symbol.linkage.is_local() {
            "its address is taken"
        } else {
            "other modules can call it"
        };
        run.refused(module, id, || format!("arguments not tracked: {reason}"));
    }
    if function.result != TypeId::VOID && !Linker::new(module).is_exact(&function.symbol) {
        run.refused(module, id, || {
            "result not tracked: the linker may choose another definition".to_owned()
        });
    }
}

/// Returns poison from functions whose every call has been replaced by a constant.
pub(super) fn zap_returns(module: &mut Module, solution: &Solution, run: Run) {
    let mut zapped = EntitySet::new();
    let mut count = 0;
    for id in entered_functions(module, solution) {
        if !solution.tracks_arguments(id) || !solution.is_constant(solution.result(id)) {
            continue;
        }
        if solution.usage.result_pinned.contains(id) {
            run.refused(module, id, || {
                "constant result still returned: a musttail or attached call uses it".to_owned()
            });
            continue;
        }
        // Every `ret` has a constant by now, except after a musttail call, where it must stay as it is.
        let function = &module.functions[id];
        let returns_value = |&inst: &InstId| {
            matches!((&function[inst].op, &function[inst].operands[..]), (Op::Ret, &[Value::Const(value)])
                if !matches!(module.ctx[value].kind, Constant::Undef | Constant::Poison))
        };
        let returns: Vec<InstId> = function
            .layout
            .iter()
            .filter_map(|&block| function.terminator(block))
            .filter(returns_value)
            .collect();
        if !returns.is_empty() {
            let poison = module.ctx.poison(function.result);
            returns.iter().for_each(|&inst| module.functions[id][inst].operands[0] = poison.into());
            count += returns.len();
            zapped.insert(id);
            run.applied(module, id, || {
                "returns poison: every call was replaced by its constant result".to_owned()
            });
        }
    }
    run.changed("returned values dropped", count);

    let forbid_poison =
        [AttrKind::NoUndef, AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull];
    let forbid_poison =
        &forbid_poison[usize::from(run.planted(&faults::ZAPPED_RETURN_KEEPS_NOUNDEF))..];
    let calls = edit_attributes(module, &zapped, |ctx, attrs| {
        attrs.result = ctx.without_attrs(attrs.result, forbid_poison);
        for index in 0..attrs.params().len() {
            attrs.set_param(index, ctx.without_attrs(attrs.param(index), &[AttrKind::Returned]));
        }
    });
    for (caller, call) in calls {
        if module.functions[caller][call].metadata.get(Name::NOUNDEF).is_some() {
            module.functions[caller][call].metadata.remove(Name::NOUNDEF);
        }
    }
}
