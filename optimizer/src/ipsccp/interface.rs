//! Changes that a function shares with its calls: results that are no longer returned, and
//! attributes that no longer hold.

use ir::{
    AttrKind, AttrList, Constant, Context, EntitySet, FuncId, InstId, Module, Name, Op, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::faults;
use crate::analysis::CallSite;
use crate::attributes::release_parameter;
use crate::report::Run;
use crate::solver::Solution;

/// For each function, the pointer parameters that constants have replaced.
pub(super) type Released = FxHashMap<FuncId, SmallVec<[usize; 2]>>;

pub(super) fn release_parameters(module: &mut Module, released: &Released) {
    let mut functions = EntitySet::new();
    functions.extend(released.keys().copied());
    edit_attributes(module, &functions, |ctx, function, attrs| {
        released[&function].iter().for_each(|&index| release_parameter(ctx, attrs, index));
    });
}

/// Applies `edit` to the attributes of each of the functions, and of every call of one. Returns those calls.
fn edit_attributes(
    module: &mut Module,
    functions: &EntitySet<FuncId>,
    edit: impl Fn(&mut Context, FuncId, &mut AttrList),
) -> Vec<(FuncId, CallSite)> {
    let mut calls = Vec::new();
    if functions.is_empty() {
        return calls;
    }
    for (caller, function) in module.functions.iter() {
        calls.extend(function.instructions().filter_map(|(id, inst)| {
            let callee = module.callee(inst).filter(|&callee| functions.contains(callee))?;
            Some((callee, CallSite { caller, inst: id }))
        }));
    }
    // A function that is not written to stays shared with the module's clones.
    let edited = |ctx: &mut Context, function, old: &AttrList| {
        let mut new = old.clone();
        edit(ctx, function, &mut new);
        (new != *old).then_some(new)
    };
    for id in functions.iter() {
        if let Some(attrs) = edited(&mut module.ctx, id, &module.functions[id].attrs) {
            module.functions[id].attrs = attrs;
        }
    }
    for &(callee, CallSite { caller, inst }) in &calls {
        if let Some(attrs) = module.functions[caller][inst]
            .call()
            .and_then(|call| edited(&mut module.ctx, callee, &call.attrs))
            && let Some(call) = module.functions[caller][inst].call_mut()
        {
            call.attrs = attrs;
        }
    }
    calls
}

/// Returns poison from functions whose every call has been replaced by a constant.
pub(super) fn zap_returns(module: &mut Module, solution: &Solution, run: Run) {
    let mut zapped = EntitySet::new();
    let mut count = 0;
    for id in solution.entered_functions(module) {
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
    let calls = edit_attributes(module, &zapped, |ctx, _, attrs| {
        attrs.result = ctx.without_attrs(attrs.result, forbid_poison);
        for index in 0..attrs.params().len() {
            attrs.set_param(index, ctx.without_attrs(attrs.param(index), &[AttrKind::Returned]));
        }
    });
    for (_, CallSite { caller, inst: call }) in calls {
        if module.functions[caller][call].metadata.get(Name::NOUNDEF).is_some() {
            module.functions[caller][call].metadata.remove(Name::NOUNDEF);
        }
    }
}
