//! Deletes the globals that only ever hold one value. Their loads are gone already.

use ir::{
    ConstId, Constant, Context, EntitySet, Inst, Md, MdBody, MdField, MdId, MdNode, MdValue,
    Module, Name, Op, VarId,
};

use crate::report::Run;
use crate::solver::{Solution, variable_at};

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

/// Describes the variable by its value, now that it has no address.
fn keep_value_for_debugger(module: &mut Module, id: VarId, value: ConstId) {
    let attached: Vec<MdId> = module.variables[id]
        .symbol
        .metadata
        .0
        .iter()
        .filter(|entry| entry.0 == Name::DBG)
        .map(|entry| entry.1)
        .collect();
    let ctx = &mut module.ctx;
    let bits = match ctx[value].kind {
        Constant::Int(_) => ctx
            .as_signed(value)
            .and_then(|number| i64::try_from(number).ok())
            .map(|number| number as u64),
        Constant::Float(bits)
            if ctx.float_kind(ctx[value].ty).is_some_and(|kind| kind.bits() <= 64) =>
        {
            Some(bits as u64)
        }
        Constant::Zero if ctx.is_pointer(ctx[value].ty) => Some(0),
        _ => None,
    };
    let (&[description], Some(bits)) = (&attached[..], bits) else { return };
    let words = ["DW_OP_constu", &bits.to_string(), "DW_OP_stack_value"];
    let fields =
        words.map(|word| MdField { key: None, value: MdValue::Text(ctx.intern_name(word)) }).into();
    let (kind, key) = (ctx.intern_name("DIExpression"), ctx.intern_name("expr"));
    // An expression that is there already selects a fragment of a larger variable, or transforms it.
    let MdBody::Specialized { fields: old, .. } = &ctx[description].body else { return };
    let is_plain = |node: MdId| matches!(&ctx[node].body, MdBody::Specialized { fields, .. } if fields.is_empty());
    let Some(index) = old.iter().position(|field| {
        field.key == Some(key)
            && matches!(field.value, MdValue::Md(Md::Node(node)) if is_plain(node))
    }) else {
        return;
    };
    let expression =
        ctx.add_metadata(MdNode { distinct: false, body: MdBody::Specialized { kind, fields } });
    if let MdBody::Specialized { fields, .. } = &mut ctx.metadata_mut(description).body {
        fields[index].value = MdValue::Md(Md::Node(expression));
    }
}
