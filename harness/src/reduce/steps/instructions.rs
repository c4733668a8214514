//! Edits that remove instructions or simplify their operands.

use ir::{
    Constant, EntitySet, FuncId, Function, Inst, InstId, Module, Op, Param, Type, TypeId, Value,
};
use rustc_hash::FxHashMap;

use super::super::size::is_foldable;
use super::functions::{retype, uncalled};
use super::{Picker, definitions, replace};
use crate::reduce::tidy::{self, has_effect};

/// Whether an instruction can go without changing the shape of the function.
fn is_removable(inst: &Inst) -> bool {
    !inst.is_terminator() && !inst.is_pad()
}

/// Removes the picked among the `wanted` instructions; their uses get what `value` gives.
fn replace_each(
    module: &mut Module,
    picker: &mut Picker<'_>,
    wanted: impl Fn(&Module, &Inst) -> bool,
    value: impl Fn(&mut ir::Context, &Picker<'_>, FuncId, InstId, TypeId) -> Value,
) {
    for id in definitions(module) {
        let insts = module.functions[id]
            .instructions()
            .filter(|(_, inst)| is_removable(inst) && wanted(module, inst));
        let picked = picker.picked(insts.map(|(inst, data)| (inst, data.ty)));
        if !picked.is_empty() {
            let replacement = |(inst, ty)| {
                (
                    inst,
                    if ty == TypeId::VOID {
                        ir::ConstId::NULL.into()
                    } else {
                        value(&mut module.ctx, picker, id, inst, ty)
                    },
                )
            };
            replace(&mut module.functions[id], picked.into_iter().map(replacement));
        }
    }
}

fn observed(
    ctx: &mut ir::Context,
    picker: &Picker<'_>,
    function: FuncId,
    inst: InstId,
    ty: TypeId,
) -> Value {
    picker.observed(ctx, function, inst.into(), ty).into()
}

/// Each such call may hold a whole tree of functions alive.
pub(super) fn drop_calls_of_definitions(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let function = &module.functions[id];
        let used = used_results(function);
        let is_wanted = |(inst, data): &(InstId, &Inst)| {
            is_removable(data)
                && !used.contains(*inst)
                && module.callee(data).is_some_and(|callee| !module.is_declaration(callee.into()))
        };
        let picked = picker.picked(function.instructions().filter(is_wanted).map(|(inst, _)| inst));
        remove(module, id, &picked);
    }
}

pub(super) fn used_results(function: &Function) -> EntitySet<InstId> {
    let mut used = EntitySet::new();
    function
        .instructions()
        .flat_map(|(_, inst)| &inst.operands)
        .filter_map(|operand| operand.as_inst())
        .for_each(|inst| _ = used.insert(inst));
    used
}

pub(super) fn remove(module: &mut Module, id: FuncId, insts: &[InstId]) {
    if !insts.is_empty() {
        let mut removed = EntitySet::new();
        insts.iter().for_each(|&inst| _ = removed.insert(inst));
        tidy::retain(&mut module.functions[id], |inst| !removed.contains(inst));
    }
}

/// Stores and calls. What only they needed goes with them.
pub(super) fn drop_effects(module: &mut Module, picker: &mut Picker<'_>) {
    replace_each(module, picker, has_effect, observed);
}

pub(super) fn drop_dead(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let function = &module.functions[id];
        let live = tidy::live(module, function, |_| false);
        let picked = picker.picked(function.inst_ids().filter(|&inst| !live.contains(inst)));
        remove(module, id, &picked);
    }
}

pub(super) fn replace_by_observed(module: &mut Module, picker: &mut Picker<'_>) {
    replace_each(
        module,
        picker,
        |module, inst| !has_effect(module, inst) && !matches!(inst.op, Op::Alloca { .. }),
        observed,
    );
}

pub(super) fn replace_by_zero(module: &mut Module, picker: &mut Picker<'_>) {
    replace_each(
        module,
        picker,
        |_, inst| inst.ty != TypeId::VOID,
        |ctx, _, _, _, ty| ctx.zero(ty).into(),
    );
}

pub(super) fn replace_by_one(module: &mut Module, picker: &mut Picker<'_>) {
    let is_integer = |module: &Module, inst: &Inst| module.ctx.int_width(inst.ty).is_some();
    replace_each(module, picker, is_integer, |ctx, _, _, _, ty| ctx.int(ty, 1).into());
}

pub(super) fn forward_first(module: &mut Module, picker: &mut Picker<'_>) {
    forward(module, picker, |choices| choices.first().copied());
}

pub(super) fn forward_last(module: &mut Module, picker: &mut Picker<'_>) {
    forward(module, picker, |choices| choices.get(1..)?.last().copied());
}

/// Replaces an instruction by one of the values of its own type that flow into it.
fn forward(module: &mut Module, picker: &mut Picker<'_>, choose: fn(&[Value]) -> Option<Value>) {
    for id in definitions(module) {
        let (ctx, function) = (&module.ctx, &module.functions[id]);
        let (mut stored, mut picked) = (FxHashMap::default(), Vec::new());
        for (inst, data) in function.instructions().filter(|(_, inst)| is_removable(inst)) {
            let own = if data.call().is_some() { data.args() } else { &data.operands };
            // What a cast or an aggregate was made from may have the type too.
            let indirect = own
                .iter()
                .filter_map(|operand| operand.as_inst())
                .filter(|&operand| function[operand].ty != data.ty);
            let indirect = indirect.flat_map(|operand| function[operand].operands.iter().take(2));
            let last_stored =
                matches!(data.op, Op::Load(_)).then(|| stored.get(&data.operands[0])).flatten();
            let choices = last_stored.into_iter().chain(own).chain(indirect).copied();
            let choices: Vec<Value> =
                choices.filter(|&choice| function.type_of(ctx, choice) == data.ty).collect();
            picked.extend(choose(&choices).filter(|_| picker.pick()).map(|choice| (inst, choice)));
            if let Op::Store(_) = data.op {
                stored.insert(data.operands[1], data.operands[0]);
            }
        }
        if !picked.is_empty() {
            replace(&mut module.functions[id], picked);
        }
    }
}

/// In a function that only the world calls, lets the world supply a value that was computed.
pub(super) fn replace_by_parameter(module: &mut Module, picker: &mut Picker<'_>) {
    /// The search for a witness gets no better with more.
    const MOST_PARAMETERS: usize = 16;
    for id in uncalled(module) {
        let function = &module.functions[id];
        let used = used_results(function);
        let is_wanted = |(inst, data): &(InstId, &Inst)| {
            is_removable(data) && used.contains(*inst) && data.ty != TypeId::TOKEN
        };
        let picked = picker
            .picked(function.instructions().filter(is_wanted).map(|(inst, data)| (inst, data.ty)));
        if picked.is_empty()
            || function.params.len() + picked.len() > MOST_PARAMETERS.max(function.params.len() + 1)
        {
            continue;
        }
        let function = &mut module.functions[id];
        let first = function.params.len() as u32;
        function.params.extend(picked.iter().map(|&(_, ty)| Param { ty, name: None }));
        replace(
            function,
            picked.iter().zip(first..).map(|(&(inst, _), index)| (inst, Value::Arg(index))),
        );
        retype(&mut module.ctx, function);
    }
}

pub(super) fn unfold_by_parameter(module: &mut Module, picker: &mut Picker<'_>) {
    for id in uncalled(module) {
        let foldable = module.functions[id].instructions().filter(|(_, inst)| is_foldable(inst));
        // A third operand is an index or a mask, or else the other two will do.
        let operands = foldable
            .flat_map(|(id, inst)| (0..inst.operands.len().min(2)).map(move |index| (id, index)));
        for (inst, index) in picker.picked(operands) {
            let function = &mut module.functions[id];
            let ty = function.type_of(&module.ctx, function[inst].operands[index]);
            function[inst].operands[index] = Value::Arg(function.params.len() as u32);
            function.params.push(Param { ty, name: None });
            retype(&mut module.ctx, function);
        }
    }
}

pub(super) fn drop_variadic_arguments(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let has_extra = |inst: &Inst| {
            inst.call()
                .and_then(|call| module.ctx.signature(call.signature))
                .is_some_and(|signature| inst.args().len() > signature.params.len())
        };
        for inst in picker.picked(
            module.functions[id]
                .instructions()
                .filter(|(_, inst)| has_extra(inst))
                .map(|(inst, _)| inst),
        ) {
            let inst = &mut module.functions[id][inst];
            let last = inst.args().len() - 1;
            inst.operands.remove(last + 1);
            inst.call_mut().into_iter().for_each(|call| call.attrs.remove_param(last));
        }
    }
}

/// Leaves alone what says what an instruction is or where it acts: callees, addresses, cases, counts.
pub(super) fn zero_operands(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let (ctx, function) = (&module.ctx, &module.functions[id]);
        let places = function.instructions().flat_map(|(inst, data)| {
            let is_wanted = move |&index: &usize| {
                let is_plain = data.operands[index].as_const().is_some_and(|constant| {
                    ctx.is_zero(constant) || matches!(ctx[constant].kind, Constant::Metadata(_))
                });
                let is_fixed = match data.op {
                    Op::Alloca { .. } | Op::Load(_) => true,
                    Op::Store(_) | Op::Switch => index > 0,
                    _ => index == 0 && data.call().is_some(),
                };
                !is_plain
                    && !is_fixed
                    && ctx[function.type_of(ctx, data.operands[index])] != Type::Token
            };
            (0..data.operands.len()).filter(is_wanted).map(move |index| (inst, index))
        });
        for (inst, index) in picker.picked(places) {
            let ty = module.functions[id]
                .type_of(&module.ctx, module.functions[id][inst].operands[index]);
            module.functions[id][inst].operands[index] = module.ctx.zero(ty).into();
        }
    }
}

/// Replaces a constant expression by its first operand, where that has the same type: `@g` for an offset into it.
pub(super) fn strip_expressions(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let ctx = &module.ctx;
        let base = |operand: &Value| {
            let data = &ctx[operand.as_const()?];
            let Constant::Expr(expr) = &data.kind else { return None };
            expr.operands.first().copied().filter(|&base| ctx[base].ty == data.ty)
        };
        let places = module.functions[id].instructions().flat_map(|(inst, data)| {
            data.operands
                .iter()
                .enumerate()
                .filter_map(move |(index, operand)| Some((inst, index, base(operand)?)))
        });
        for (inst, index, base) in picker.picked(places) {
            module.functions[id][inst].operands[index] = base.into();
        }
    }
}

/// Makes one cast of two, with the operation of the first.
pub(super) fn join_casts(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let function = &module.functions[id];
        let casts = function.instructions().filter(|(_, inst)| matches!(inst.op, Op::Cast(_)));
        let pairs =
            casts.filter_map(|(inst, data)| match &function[data.operands[0].as_inst()?] {
                Inst { op: Op::Cast(op), operands, .. } => Some((inst, *op, operands[0])),
                _ => None,
            });
        for (inst, op, operand) in picker.picked(pairs) {
            let cast = &mut module.functions[id][inst];
            (cast.op, cast.flags, cast.operands[0]) = (Op::Cast(op), ir::Flags::empty(), operand);
        }
    }
}
