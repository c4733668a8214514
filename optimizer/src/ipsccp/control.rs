//! Removes the edges and blocks that the solver never reached.

use ir::{
    BlockId, Cfg, Context, EntityRef, FuncId, Function, Inst, InstId, Name, Op, TypeId, Value,
};
use smallvec::SmallVec;

use super::{Changes, faults};
use crate::report::Run;
use crate::solver::Solution;

fn is_executable(solution: &Solution, id: FuncId, block: BlockId) -> bool {
    solution.is_entered(id) && solution.is_executable(id, block)
}

/// Whether the block holds nothing but `unreachable`.
fn is_empty(function: &Function, block: BlockId) -> bool {
    matches!(function[block].insts[..], [only] if matches!(function[only].op, Op::Unreachable))
}

fn unreachable() -> Inst {
    Inst::new(Op::Unreachable, TypeId::VOID, [])
}

/// Whether the function has a dead block or an infeasible edge.
pub(super) fn has_dead_code(function: &Function, id: FuncId, solution: &Solution) -> bool {
    function.layout.iter().any(|&block| {
        if !is_executable(solution, id, block) {
            return true;
        }
        let terminator = function.terminator(block).expect("a block ends in a terminator");
        (0..function[terminator].blocks.len())
            .any(|index| !solution.is_feasible(id, terminator, index))
    })
}

/// Removes the infeasible edges and dead blocks of a function that runs. Returns each phi that is left
/// with a single value, with that value.
pub(super) fn prune(
    ctx: &mut Context,
    function: &mut Function,
    id: FuncId,
    solution: &Solution,
    run: Run,
    changes: &mut Changes,
) -> Vec<(InstId, Value)> {
    // The block for defaults that cannot be taken: one from an earlier run, if there is one.
    let is_spare =
        |&block: &BlockId| !solution.is_executable(id, block) && is_empty(function, block);
    let defaults = function
        .layout
        .iter()
        .filter_map(|&block| function.terminator(block))
        .filter(|&inst| function[inst].op == Op::Switch);
    let spare = defaults.map(|switch| function[switch].blocks[0]).find(is_spare);
    let mut dead_default = None;

    for index in 0..function.layout.len() {
        let block = function.layout[index];
        let terminator = function.terminator(block).expect("a block ends in a terminator");
        if !solution.is_executable(id, block) {
            continue;
        }
        let feasible = |index: usize| solution.is_feasible(id, terminator, index);
        let old = function[terminator].blocks.len();
        if (0..old).all(feasible) {
            continue;
        }
        let mut targets = function[terminator]
            .blocks
            .iter()
            .enumerate()
            .filter(|&(index, _)| feasible(index))
            .map(|(_, &to)| to);
        match targets.next() {
            Some(first) if targets.any(|to| to != first) => {
                if !feasible(0) {
                    let block = *dead_default.get_or_insert_with(|| {
                        spare.unwrap_or_else(|| add_dead_default(ctx, function))
                    });
                    changes.edges += usize::from(
                        std::mem::replace(&mut function[terminator].blocks[0], block) != block,
                    );
                }
                retain_cases(ctx, &mut function[terminator], feasible);
            }
            only => {
                let inst = &mut function[terminator];
                inst.op = if only.is_some() { Op::Br } else { Op::Unreachable };
                inst.blocks = only.into_iter().collect();
                inst.operands.clear();
                inst.metadata
                    .0
                    .retain(|&(kind, _)| kind == Name::DBG || kind == Name::LOOP && only.is_some());
            }
        }
        changes.edges += old - function[terminator].blocks.len();
    }
    remove_dead_blocks(function, id, solution, dead_default.filter(|_| spare.is_some()), changes);
    function.layout.extend(dead_default.filter(|_| spare.is_none()));
    mend_phis(function, run)
}

/// The caller puts the block in the layout.
fn add_dead_default(ctx: &mut Context, function: &mut Function) -> BlockId {
    let block = function.create_block(Some(ctx.intern_name("default.unreachable")));
    function.append(block, unreachable());
    block
}

/// Drops the cases of a switch for whose index `keep` is false, with their weights.
fn retain_cases(ctx: &mut Context, switch: &mut Inst, keep: impl Fn(usize) -> bool) {
    let kept: SmallVec<[usize; 8]> =
        (0..switch.blocks.len()).filter(|&index| index == 0 || keep(index)).collect();
    if kept.len() == switch.blocks.len() {
        return;
    }
    match ctx.branch_weights(switch).filter(|weights| weights.len() == switch.blocks.len()) {
        Some(weights) => {
            let weights: Vec<u64> = kept.iter().map(|&index| weights[index]).collect();
            switch.metadata.set(Name::PROF, ctx.branch_weights_node(&weights));
        }
        None => switch.metadata.remove(Name::PROF),
    }
    switch.operands = kept.iter().map(|&index| switch.operands[index]).collect();
    switch.blocks = kept.iter().map(|&index| switch.blocks[index]).collect();
}

/// Removes the blocks that never run. The entry, a block whose address is taken and `keep` stay, emptied.
pub(super) fn remove_dead_blocks(
    function: &mut Function,
    id: FuncId,
    solution: &Solution,
    keep: Option<BlockId>,
    changes: &mut Changes,
) {
    let mut layout = std::mem::take(&mut function.layout);
    let entry = layout[0];
    layout.retain(|&block| {
        if is_executable(solution, id, block) {
            return true;
        }
        let stays =
            block == entry || keep == Some(block) || solution.usage.labels.contains(&(id, block));
        if !stays || !is_empty(function, block) {
            changes.blocks += 1;
            function[block].insts.clear();
            if stays {
                function.append(block, unreachable());
            }
        }
        stays
    });
    function.layout = layout;
}

/// Leaves each phi one entry for each edge that is left.
fn mend_phis(function: &mut Function, run: Run) -> Vec<(InstId, Value)> {
    let mut trivial = Vec::new();
    if function.layout.iter().all(|&block| function.phis(block).is_empty()) {
        return trivial;
    }
    let cfg = Cfg::new(function);
    let mut edges = vec![0u32; function.blocks.len()];
    for position in 0..function.layout.len() {
        let block = function.layout[position];
        let predecessors = cfg.predecessors.of(block);
        for index in 0..function.phis(block).len() {
            let id = function[block].insts[index];
            let phi = &mut function[id];
            if phi.blocks.len() == predecessors.len() {
                break;
            }
            predecessors.iter().for_each(|from| edges[from.index()] += 1);
            phi.retain_incoming(|_, from| {
                let left = &mut edges[from.index()];
                std::mem::replace(left, left.saturating_sub(1)) > 0
                    || run.planted(&faults::STALE_PHI_ENTRY) && cfg.is_reachable(from)
            });
            let mut values = phi.operands.iter().filter(|&&value| value != id.into());
            if let Some(&first) = values.next()
                && values.all(|&value| value == first)
            {
                trivial.push((id, first));
            }
        }
    }
    trivial
}
