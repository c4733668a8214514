//! Deletes the globals that only ever hold one value. Constants have replaced what was loaded from them.

use ir::{Context, EntitySet, Inst, Module, Op};

use super::debug_info::keep_value_for_debugger;
use crate::analysis::variable_at;
use crate::report::Run;
use crate::solver::Solution;

pub(super) fn remove_constant_globals(module: &mut Module, solution: &Solution, run: Run) {
    let mut constant = EntitySet::new();
    let mut values = Vec::new();
    for (id, variable) in module.variables.iter() {
        if let Some(value) = solution
            .variable(id)
            .and_then(|node| solution.constant(&mut module.ctx, node, variable.ty))
        {
            constant.insert(id);
            values.push((id, value));
        }
    }
    explain_limits(module, solution, run);
    if values.is_empty() {
        return;
    }

    let is_dead = |ctx: &Context, inst: &Inst| {
        let pointer = match inst.op {
            Op::Load(_) => inst.operands[0],
            Op::Store(_) => inst.operands[1],
            _ => return false,
        };
        variable_at(ctx, pointer).is_some_and(|id| constant.contains(id))
    };
    let mut blocks = Vec::new();
    for (id, function) in module.functions.iter() {
        let affected = function.layout.iter().filter(|&&block| {
            function[block].insts.iter().any(|&inst| is_dead(&module.ctx, &function[inst]))
        });
        blocks.extend(affected.map(|&block| (id, block)));
    }
    for (id, block) in blocks {
        module.functions[id].retain_insts(block, |_, inst| !is_dead(&module.ctx, inst));
    }

    run.changed("constant globals removed", values.len());
    for (id, value) in values {
        run.applied(module, None, || {
            format!("removed @{} and its stores: it only ever holds one value", module.name_of(id))
        });
        keep_value_for_debugger(module, id, value);
        module.remove(id.into());
    }
}

fn explain_limits(module: &Module, solution: &Solution, run: Run) {
    if !run.wants_remarks {
        return;
    }
    for (id, variable) in module.variables.iter() {
        if variable.symbol.linkage.is_local()
            && !variable.constant
            && solution.usage.escaped.contains(id)
        {
            run.refused(module, None, || {
                format!("contents of @{} not tracked: it has a use that is no plain load or store of its type", module.name_of(id))
            });
        }
    }
}
