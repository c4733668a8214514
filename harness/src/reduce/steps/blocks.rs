//! Edits of control flow.

use ir::{BlockId, Cfg, EntitySet, FuncId, Function, Inst, InstId, Module, Op, Value};

use super::{Picker, definitions, plain_return, replace};

fn terminators(function: &Function) -> impl Iterator<Item = (BlockId, InstId)> {
    function.layout.iter().filter_map(|&block| Some((block, function.terminator(block)?)))
}

/// Makes the picked among the branches for which `choose` names a successor jump there.
fn follow(
    module: &mut Module,
    picker: &mut Picker<'_>,
    choose: impl Fn(FuncId, InstId, &Inst) -> Option<usize>,
) {
    for id in definitions(module) {
        let function = &module.functions[id];
        let branches = terminators(function).filter(|&(_, inst)| function[inst].blocks.len() > 1);
        let places = branches
            .filter_map(|(block, inst)| Some((block, inst, choose(id, inst, &function[inst])?)));
        for (block, inst, successor) in picker.picked(places) {
            let function = &mut module.functions[id];
            let jump = Inst::jump(function[inst].blocks[successor]);
            match (function[inst].op.clone(), successor) {
                (Op::Invoke(call), 0) => {
                    function[inst].op = Op::Call(call);
                    function[inst].blocks.clear();
                    function[inst].metadata.remove(ir::Name::PROF);
                }
                _ => _ = function[block].insts.pop(),
            }
            function.append(block, jump);
        }
    }
}

/// Branches that always went one way on the witness.
pub(super) fn drop_edges_not_taken(module: &mut Module, picker: &mut Picker<'_>) {
    let Some(run) = picker.run() else { return };
    follow(module, picker, |function, id, inst| {
        let mut taken =
            (0..inst.blocks.len()).filter(|&successor| run.took(function, id, successor));
        taken.next().filter(|_| taken.next().is_none())
    });
}

pub(super) fn follow_first(module: &mut Module, picker: &mut Picker<'_>) {
    follow(module, picker, |_, _, _| Some(0));
}

pub(super) fn follow_last(module: &mut Module, picker: &mut Picker<'_>) {
    follow(module, picker, |_, _, inst| {
        (!matches!(inst.op, Op::Invoke(_))).then(|| inst.blocks.len() - 1)
    });
}

pub(super) fn return_early(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let function = &module.functions[id];
        for (block, _) in picker
            .picked(terminators(function).filter(|&(_, inst)| !function[inst].blocks.is_empty()))
        {
            let function = &mut module.functions[id];
            function[block].insts.pop();
            function.append(block, plain_return(&mut module.ctx, function.result));
        }
    }
}

pub(super) fn drop_cases(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let function = &module.functions[id];
        let switches = terminators(function).filter(|&(_, inst)| function[inst].op == Op::Switch);
        let cases = switches
            .flat_map(|(_, inst)| (1..function[inst].blocks.len()).map(move |case| (inst, case)));
        for (inst, case) in picker.picked(cases).into_iter().rev() {
            let switch = &mut module.functions[id][inst];
            switch.operands.remove(case);
            switch.blocks.remove(case);
            if let Some(mut weights) = module.ctx.branch_weights(switch) {
                weights.remove(case);
                switch.metadata.set(ir::Name::PROF, module.ctx.branch_weights_node(&weights));
            }
        }
    }
}

pub(super) fn drop_unreachable(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let cfg = Cfg::new(&module.functions[id]);
        let mut dropped = EntitySet::new();
        let blocks = picker.picked(
            module.functions[id].layout.iter().copied().filter(|&block| !cfg.is_reachable(block)),
        );
        blocks.iter().for_each(|&block| _ = dropped.insert(block));
        if !blocks.is_empty() {
            let function = &mut module.functions[id];
            function.layout.retain(|&block| !dropped.contains(block));
            for (_, inst) in terminators(function).collect::<Vec<_>>() {
                if function[inst].blocks.iter().any(|&block| dropped.contains(block)) {
                    function[inst] = Inst::new(Op::Unreachable, ir::TypeId::VOID, []);
                }
            }
        }
    }
}

fn jump_target(function: &Function, block: BlockId) -> Option<BlockId> {
    match &function[function.terminator(block)?] {
        Inst { op: Op::Br, blocks, .. } if blocks.len() == 1 && blocks[0] != block => {
            Some(blocks[0])
        }
        _ => None,
    }
}

/// Joins a block to its only predecessor.
pub(super) fn merge(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let function = &module.functions[id];
        let cfg = Cfg::new(function);
        let pairs = cfg
            .reverse_postorder()
            .iter()
            .filter_map(|&block| Some((block, jump_target(function, block)?)));
        let pairs = picker.picked(pairs.filter(|&(_, next)| cfg.predecessors.of(next).len() == 1));
        if pairs.is_empty() {
            continue;
        }
        let function = &mut module.functions[id];
        let (mut joined_to, mut phis) =
            (ir::SecondaryMap::<BlockId, Option<BlockId>>::new(), Vec::<(InstId, Value)>::new());
        for (block, next) in pairs {
            let head = joined_to[block].unwrap_or(block);
            phis.extend(function.phis(next).iter().map(|&phi| (phi, function[phi].operands[0])));
            let insts = std::mem::take(&mut function[next].insts);
            function[head].insts.pop();
            function[head].insts.extend(insts);
            joined_to[next] = Some(head);
        }
        function.layout.retain(|&block| joined_to[block].is_none());
        for phi in function.insts.values_mut().filter(|inst| inst.is_phi()) {
            phi.blocks.iter_mut().for_each(|from| *from = joined_to[*from].unwrap_or(*from));
        }
        replace(function, phis);
    }
}

/// Sends the edges into a block that only jumps on to where it jumps.
pub(super) fn skip_empty(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let function = &module.functions[id];
        let cfg = Cfg::new(function);
        let is_empty = |&block: &BlockId| {
            function[block].insts.len() == 1 && jump_target(function, block).is_some()
        };
        let mut touched = EntitySet::new();
        for block in picker.picked(function.layout[1..].iter().copied().filter(is_empty)) {
            let function = &mut module.functions[id];
            // The graph is a snapshot, which no longer holds for a block that has gained edges.
            let Some(next) = jump_target(function, block)
                .filter(|&next| !touched.contains(block) && !touched.contains(next))
            else {
                continue;
            };
            touched.insert(block);
            touched.insert(next);
            for &from in cfg.predecessors.of(block) {
                if let Some(inst) = function.terminator(from) {
                    function[inst]
                        .blocks
                        .iter_mut()
                        .filter(|to| **to == block)
                        .for_each(|to| *to = next);
                }
                for phi in function.phis(next).to_vec() {
                    let value = function[phi]
                        .incoming()
                        .find(|&(_, from)| from == block)
                        .map(|(value, _)| value);
                    function[phi].operands.extend(value);
                    function[phi].blocks.extend(value.map(|_| from));
                }
            }
        }
    }
}
