//! Applies the replacements, and mends the attributes that they make false.

use ir::{Attr, AttrKind, AttrList, Context, FuncId, Location, Module, Op, Value};

use super::agreement::Replacements;
use super::faults;
use crate::analysis::{References, Used};
use crate::report::Run;

pub(super) fn apply(
    module: &mut Module,
    references: &References,
    replacements: &Replacements,
    run: Run,
) {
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
                    release_parameter(module, references, id, index as usize, run);
                }
                _ => {
                    run.changed("results replaced", 1);
                    run.applied(module, id, || format!("the result of a call is always {}", new()));
                }
            }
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
fn release_parameter(
    module: &mut Module,
    references: &References,
    id: FuncId,
    index: usize,
    run: Run,
) {
    let Module { ctx, functions, .. } = module;
    if !ctx.is_pointer(ctx.scalar_type(functions[id].params[index].ty))
        || run.planted(&faults::MEMORY_EFFECTS)
    {
        return;
    }
    widen(ctx, &mut functions[id].attrs, index);
    for site in &references.calls[id] {
        if let Some(call) = functions[site.caller][site.inst].call_mut() {
            widen(ctx, &mut call.attrs, index);
        }
    }
}

fn widen(ctx: &mut Context, attrs: &mut AttrList, index: usize) {
    let effects = ctx.memory_effects(attrs.function);
    let widened = effects
        .with(Location::Other, effects.get(Location::Other) | effects.get(Location::Argument));
    if widened != effects {
        attrs.function = ctx.with_attr(attrs.function, Attr::Memory(widened));
    }
    attrs.set_param(
        index,
        ctx.without_attrs(attrs.param(index), &[AttrKind::Initializes, AttrKind::NoAlias]),
    );
}
