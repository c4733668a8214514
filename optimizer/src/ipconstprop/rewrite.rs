//! Applies the replacements, and mends the attributes that they make false.

use ir::{AttrKind, AttrList, FuncId, Module, Op, Value};

use super::agreement::Replacements;
use super::{Calls, faults};
use crate::analysis::Used;
use crate::attributes::release_parameter;
use crate::report::Run;
use crate::types::is_address;

pub(super) fn apply(module: &mut Module, calls: &Calls, replacements: &Replacements, run: Run) {
    for (id, replaced) in replacements.0.iter().filter(|entry| !entry.1.is_empty()) {
        let used = Used::new(&module.functions[id]);
        let mut changes: Vec<Value> =
            replaced.keys().copied().filter(|&old| used.contains(old)).collect();
        if changes.is_empty() {
            continue;
        }
        changes.sort();
        for &old in &changes {
            let new = || {
                replaced[&old].as_const().map_or("an argument of the call".to_owned(), |new| {
                    ir::print_const(module, new)
                })
            };
            match old {
                Value::Arg(index) => {
                    run.changed("parameters replaced by constants", 1);
                    run.applied(module, id, || format!("parameter {index} is always {}", new()));
                    mend_attributes(module, calls, id, index as usize, run);
                }
                _ => {
                    run.changed("results replaced", 1);
                    run.applied(module, id, || format!("the result of a call is always {}", new()));
                }
            }
            run.at(module, || match old {
                Value::Inst(call) => Some((id, call)),
                _ => {
                    let mut all = module.functions[id].instructions();
                    all.find(|(_, inst)| inst.operands.contains(&old)).map(|(user, _)| (id, user))
                }
            });
        }
        let function = &mut module.functions[id];
        function.map_values(|value| replaced.get(&value).copied().unwrap_or(value));
        for block in function.layout.clone() {
            function.retain_insts(block, |id, inst| {
                !matches!(inst.op, Op::ExtractValue(_)) || !replaced.contains_key(&id.into())
            });
        }
    }
}

/// What the function did through a pointer parameter, it now does through a constant.
fn mend_attributes(module: &mut Module, calls: &Calls, id: FuncId, index: usize, run: Run) {
    let Module { ctx, functions, .. } = module;
    if !is_address(ctx, functions[id].params[index].ty) || run.planted(&faults::MEMORY_EFFECTS) {
        return;
    }
    let mut mend = |attrs: &mut AttrList| {
        release_parameter(ctx, attrs, index);
        attrs.set_param(index, ctx.without_attrs(attrs.param(index), &[AttrKind::NoAlias]));
    };
    mend(&mut functions[id].attrs);
    for site in &calls[id] {
        if let Some(call) = functions[site.caller][site.inst].call_mut() {
            mend(&mut call.attrs);
        }
    }
}
