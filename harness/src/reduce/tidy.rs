//! Mends a module after an edit, and sweeps away what the edit has left without a purpose.
//!
//! What was dead or unreachable before the edit stays, as the fault may lie in just that. Steps of
//! their own try to remove it.

use ir::{
    BlockId, Cfg, Context, EntitySet, Flags, FuncId, Function, GlobalId, Inst, InstId,
    MemoryEffects, Module, Op, SecondaryMap, Value,
};

/// The definitions that an edit wrote to. The others are still shared.
fn edited(before: &Module, after: &Module) -> Vec<FuncId> {
    let is_edited = |id, old| {
        after.functions.get(id).is_some_and(|new| !std::ptr::eq(old, new) && !new.is_declaration())
    };
    before.functions.iter().filter(|&(id, old)| is_edited(id, old)).map(|(id, _)| id).collect()
}

pub(super) fn mend(before: &Module, after: &mut Module) {
    for id in edited(before, after) {
        let function = &mut after.functions[id];
        drop_cut_off_blocks(&before.functions[id], function);
        mend_phis(function);
        replace_missing_values(&mut after.ctx, function);
    }
}

pub(super) fn sweep(before: &Module, after: &mut Module) {
    for id in edited(before, after) {
        let old = &before.functions[id];
        let was_live = live(before, old, |_| false);
        let is_live = live(after, &after.functions[id], |inst| {
            old.insts.is_valid(inst) && !was_live.contains(inst)
        });
        retain(&mut after.functions[id], |inst| is_live.contains(inst));
    }

    let is_root = |module: &Module, global| {
        !module.is_declaration(global) && !module.symbol(global).linkage.is_local()
    };
    let was_reached = before.reachable(before.globals().filter(|&global| is_root(before, global)));
    // A visible variable that no code uses any more has nothing to show either.
    let was_used = used_variables(before);
    let stays = |&global: &GlobalId| {
        is_root(after, global) && was_used.binary_search(&global).is_err()
            || before.contains(global) && was_reached.binary_search(&global).is_err()
    };
    keep_reachable(after, after.globals().filter(stays).collect());
}

/// The variables that the module's functions lead to, sorted.
fn used_variables(module: &Module) -> Vec<GlobalId> {
    let mut used = module.reachable(module.functions.ids().map(GlobalId::from));
    used.retain(|global| matches!(global, GlobalId::Variable(_)));
    used
}

/// Removes every global that the roots do not lead to.
pub(super) fn keep_reachable(module: &mut Module, roots: Vec<GlobalId>) {
    let reached = module.reachable(roots);
    for global in
        module.globals().filter(|global| reached.binary_search(global).is_err()).collect::<Vec<_>>()
    {
        module.remove(global);
    }
}

pub(super) fn retain(function: &mut Function, keep: impl Fn(InstId) -> bool) {
    for index in 0..function.layout.len() {
        function.retain_insts(function.layout[index], |inst, _| keep(inst));
    }
}

fn drop_cut_off_blocks(old: &Function, new: &mut Function) {
    let was = Cfg::new(old);
    let was_unreachable =
        |block: &BlockId| old.blocks.is_valid(*block) && !was.is_reachable(*block);
    let mut pending: Vec<BlockId> =
        new.layout.iter().copied().filter(was_unreachable).chain(new.entry()).collect();
    let mut stays = EntitySet::new();
    while let Some(block) = pending.pop() {
        if stays.insert(block) {
            pending.extend(new.successors(block));
        }
    }
    new.layout.retain(|&block| stays.contains(block));
}

/// Gives each phi one entry for each edge that is left.
fn mend_phis(function: &mut Function) {
    let cfg = Cfg::new(function);
    let mut edges = SecondaryMap::<BlockId, u32>::new();
    for block in function.layout.clone() {
        for phi in function.phis(block).to_vec() {
            cfg.predecessors.of(block).iter().for_each(|&from| edges[from] += 1);
            function[phi].retain_incoming(|_, from| {
                edges[from].checked_sub(1).map(|left| edges[from] = left).is_some()
            });
            cfg.predecessors.of(block).iter().for_each(|&from| edges[from] = 0);
        }
    }
}

fn replace_missing_values(ctx: &mut Context, function: &mut Function) {
    let parents = function.parents();
    let types: Vec<_> = function.insts.values().map(|inst| inst.ty).collect();
    function.map_values(|value| match value {
        Value::Inst(inst) if parents[inst].is_none() => {
            ctx.zero(types[ir::EntityRef::index(inst)]).into()
        }
        _ => value,
    });
}

/// Whether an instruction does more than compute its result.
pub(super) fn has_effect(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Call(_) => !module.callee(inst).is_some_and(|callee| {
            let effects = module.ctx.memory_effects(module.functions[callee].attrs.function);
            module.name_of(callee).starts_with(b"llvm.") && effects == MemoryEffects::NONE
        }),
        Op::Load(_) => inst.flags.contains(Flags::VOLATILE),
        Op::Store(_) | Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) | Op::VaArg => true,
        _ => inst.is_terminator() || inst.is_pad(),
    }
}

/// The instructions that have an effect or are among `roots`, and all that they use.
pub(super) fn live(
    module: &Module,
    function: &Function,
    is_root: impl Fn(InstId) -> bool,
) -> EntitySet<InstId> {
    let mut pending: Vec<InstId> = function
        .inst_ids()
        .filter(|&inst| has_effect(module, &function[inst]) || is_root(inst))
        .collect();
    let mut live = EntitySet::new();
    while let Some(inst) = pending.pop() {
        if live.insert(inst) {
            pending.extend(function[inst].operands.iter().filter_map(|operand| operand.as_inst()));
        }
    }
    live
}
