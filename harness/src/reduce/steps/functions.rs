//! Edits of whole functions, their signatures, and the calls between them.

use ir::{
    AttrKind, AttrsId, Context, FuncId, Function, GlobalId, Inst, InstId, Linkage, Module, Op,
    SecondaryMap, TypeId, Value,
};

use super::globals::referenced;
use super::instructions::used_results;
use super::{Picker, definitions, empty_body, replace};
use crate::reduce::tidy::keep_reachable;

/// The definitions that nothing in the module mentions, so that their types are free to change.
pub(super) fn uncalled(module: &Module) -> Vec<FuncId> {
    let referenced = referenced(module);
    definitions(module).into_iter().filter(|&id| !referenced.contains(&id.into())).collect()
}

/// Makes a function's type follow its parameters and result.
pub(super) fn retype(ctx: &mut Context, function: &mut Function) {
    let params: Vec<TypeId> = function.params.iter().map(|param| param.ty).collect();
    let variadic = ctx.signature(function.signature).is_some_and(|signature| signature.variadic);
    function.signature = ctx.function_type(function.result, &params, variadic);
}

/// The direct calls of each function.
fn call_sites(module: &Module) -> SecondaryMap<FuncId, Vec<(FuncId, InstId)>> {
    let mut sites = SecondaryMap::<FuncId, Vec<_>>::new();
    for (caller, function) in module.functions.iter() {
        for (inst, callee) in
            function.instructions().filter_map(|(inst, call)| Some((inst, module.callee(call)?)))
        {
            sites[callee].push((caller, inst));
        }
    }
    sites
}

/// Lets the world call a function, in place of all the code that led there.
pub(super) fn promote_to_entry(module: &mut Module, picker: &mut Picker<'_>) {
    let referenced = referenced(module);
    let picked = picker
        .picked(definitions(module).into_iter().filter(|&id| referenced.contains(&id.into())));
    if !picked.is_empty() {
        picked.iter().for_each(|&id| module.functions[id].symbol.linkage = Linkage::External);
        keep_reachable(module, picked.into_iter().map(GlobalId::from).collect());
    }
}

pub(super) fn empty_bodies(module: &mut Module, picker: &mut Picker<'_>) {
    let referenced = referenced(module);
    let is_wanted = |&id: &FuncId| {
        module.functions[id].instruction_count() > 1 && referenced.contains(&id.into())
    };
    for id in picker.picked(definitions(module).into_iter().filter(is_wanted)) {
        empty_body(module, id);
    }
}

/// Makes a definition a declaration, whose calls go to the simulated outside world.
pub(super) fn drop_bodies(module: &mut Module, picker: &mut Picker<'_>) {
    let referenced = referenced(module);
    for id in
        picker.picked(definitions(module).into_iter().filter(|&id| referenced.contains(&id.into())))
    {
        let function = &mut module.functions[id];
        function.clear_body();
        (function.symbol.linkage, function.symbol.comdat, function.personality) =
            (Linkage::External, None, None);
        function.symbol.metadata.0.clear();
    }
}

/// Inlines a function of one block at its only call.
pub(super) fn inline(module: &mut Module, picker: &mut Picker<'_>) {
    let sites = call_sites(module);
    let is_simple = |id: FuncId| matches!(*module.functions[id].layout, [block] if module.functions[id].terminator(block).is_some_and(|ret| module.functions[id][ret].op == Op::Ret));
    let places = definitions(module).into_iter().filter_map(|id| match *sites[id] {
        [(caller, call)]
            if caller != id && is_simple(id) && !module.functions[caller][call].is_terminator() =>
        {
            Some((id, caller, call))
        }
        _ => None,
    });
    for (id, caller, call) in picker.picked(places) {
        let (callee, function) = (module.functions.shared(id), &mut module.functions[caller]);
        let Some(block) = function.parents()[call] else { continue };
        let (args, mut copies, mut body) = (
            function[call].args().to_vec(),
            SecondaryMap::<InstId, Option<InstId>>::new(),
            Vec::new(),
        );
        let mut result = Value::from(ir::ConstId::NULL);
        for (old, inst) in callee.instructions() {
            let mut copy = Inst { debug: Default::default(), ..inst.clone() };
            copy.metadata.remove(ir::Name::DBG);
            for operand in &mut copy.operands {
                *operand = match *operand {
                    Value::Arg(index) => args[index as usize],
                    Value::Inst(inst) => copies[inst].map_or(call.into(), Value::Inst),
                    constant => constant,
                };
            }
            if copy.is_terminator() {
                result = copy.operands.first().copied().unwrap_or(result);
            } else {
                body.push(function.insts.push(copy));
                copies[old] = body.last().copied();
            }
        }
        let at = function[block].insts.iter().position(|&inst| inst == call).unwrap_or(0);
        function[block].insts.splice(at..at, body);
        replace(function, [(call, result)]);
    }
}

fn returns(function: &Function) -> Vec<InstId> {
    function.instructions().filter(|(_, inst)| inst.op == Op::Ret).map(|(id, _)| id).collect()
}

fn set_result(ctx: &mut Context, function: &mut Function, ty: TypeId) {
    function.result = ty;
    function.attrs = function.attrs.map_sets(|set| ctx.without_attrs(set, &[AttrKind::Returned]));
    function.attrs.result = AttrsId::EMPTY;
    retype(ctx, function);
}

/// In a function that only the world calls, returns what the result was computed from, whatever its type.
pub(super) fn return_operand(module: &mut Module, picker: &mut Picker<'_>) {
    for id in uncalled(module) {
        let function = &module.functions[id];
        let [ret] = *returns(function) else { continue };
        let Some(Value::Inst(result)) = function[ret].operands.first().copied() else { continue };
        let operands = function[result]
            .operands
            .iter()
            .copied()
            .filter(|operand| operand.as_const().is_none());
        if let Some(&operand) = picker.picked(operands).first() {
            set_returned(module, id, ret, operand);
        }
    }
}

/// Ends such a function at one of its values, and returns that.
pub(super) fn return_value(module: &mut Module, picker: &mut Picker<'_>) {
    /// Each value is tried alone, which is too dear in a longer function.
    const MOST_INSTRUCTIONS: usize = 40;
    for id in uncalled(module) {
        let function = &module.functions[id];
        let is_value = |&inst: &InstId| {
            let data = &function[inst];
            function.instruction_count() <= MOST_INSTRUCTIONS
                && !(data.is_terminator()
                    || data.is_phi()
                    || [TypeId::VOID, TypeId::TOKEN].contains(&data.ty))
        };
        let [inst] = *picker.picked(function.inst_ids().filter(is_value)) else { continue };
        let Some(block) = function.parents()[inst] else { continue };
        let ty = function[inst].ty;
        let other = Value::from(module.ctx.zero(ty));
        let function = &mut module.functions[id];
        returns(function)
            .into_iter()
            .for_each(|ret| function[ret].operands = [other].into_iter().collect());
        let end = function[block].insts.iter().position(|&own| own == inst).map_or(0, |at| at + 1);
        function[block].insts.truncate(end);
        let ret = function.append(block, ir::Inst::new(Op::Ret, TypeId::VOID, []));
        set_returned(module, id, ret, inst.into());
    }
}

fn set_returned(module: &mut Module, id: FuncId, ret: InstId, value: Value) {
    let ty = module.functions[id].type_of(&module.ctx, value);
    module.functions[id][ret].operands = [value].into_iter().collect();
    set_result(&mut module.ctx, &mut module.functions[id], ty);
}

/// Makes a function `void` if no call uses its result.
pub(super) fn drop_results(module: &mut Module, picker: &mut Picker<'_>) {
    let sites = call_sites(module);
    let mut used = SecondaryMap::new();
    module.functions.iter().for_each(|(id, function)| used[id] = used_results(function));
    let is_wanted = |&id: &FuncId| {
        module.functions[id].result != TypeId::VOID
            && sites[id].iter().all(|&(caller, call)| !used[caller].contains(call))
    };
    for id in picker.picked(definitions(module).into_iter().filter(is_wanted)) {
        let function = &mut module.functions[id];
        returns(function).into_iter().for_each(|ret| function[ret].operands.clear());
        set_result(&mut module.ctx, function, TypeId::VOID);
        let signature = function.signature;
        for &(caller, call) in &sites[id] {
            let inst = &mut module.functions[caller][call];
            inst.ty = TypeId::VOID;
            inst.flags = ir::Flags::empty();
            inst.metadata.remove(ir::Name::RANGE);
            if let Some(call) = inst.call_mut() {
                call.attrs =
                    call.attrs.map_sets(|set| module.ctx.without_attrs(set, &[AttrKind::Returned]));
                (call.signature, call.attrs.result) = (signature, AttrsId::EMPTY);
            }
        }
    }
}

/// Removes a parameter from a definition and its direct calls. Its uses get the value that it had.
pub(super) fn drop_parameters(module: &mut Module, picker: &mut Picker<'_>) {
    let sites = call_sites(module);
    for id in definitions(module) {
        for index in picker.picked(0..module.functions[id].params.len()).into_iter().rev() {
            let function = &mut module.functions[id];
            let param = function.params.remove(index);
            let constant = picker.observed(&mut module.ctx, id, Value::Arg(index as u32), param.ty);
            function.attrs.remove_param(index);
            function.map_values(|value| match value {
                Value::Arg(other) if other as usize == index => constant.into(),
                Value::Arg(other) if other as usize > index => Value::Arg(other - 1),
                _ => value,
            });
            retype(&mut module.ctx, function);
            let signature = function.signature;
            for &(caller, call) in &sites[id] {
                let inst = &mut module.functions[caller][call];
                inst.operands.remove(index + 1);
                if let Some(call) = inst.call_mut() {
                    call.signature = signature;
                    call.attrs.remove_param(index);
                }
            }
        }
    }
}
