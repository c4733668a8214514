//! Where control and values go: blocks, edges, calls, returns and stores.

use ir::{AttrKind, BlockId, Constant, EntityRef, FuncId, GlobalId, Inst, InstId, Op};

use super::graph::{NodeId, Site, User};
use super::{Lattice, Solver};
use crate::analysis::{has_attached_call, variable_at};
use crate::fold::Intrinsic;
use crate::ipsccp::faults;
use crate::{Pass, specialization};

impl Solver<'_> {
    /// The function that a call names directly, if the call uses that function's own type.
    pub(super) fn callee(&self, inst: &Inst) -> Option<FuncId> {
        let signature = inst.call()?.signature;
        let GlobalId::Function(id) = self.folder.ctx.as_global(inst.operands[0].as_const()?)?
        else {
            return None;
        };
        (self.folder.functions()[id].signature == signature).then_some(id)
    }

    pub(super) fn intrinsic(&self, inst: &Inst) -> Option<Intrinsic> {
        self.graph.functions[self.callee(inst)?.index()].intrinsic
    }

    pub(super) fn mark_executable(&mut self, function: FuncId, block: BlockId) {
        let index = self.graph.body(function).blocks as usize + block.index();
        if !std::mem::replace(&mut self.graph.executable[index], true) {
            self.new_blocks.push_back((function, block));
        }
    }

    /// Connects each instruction of a block that has just become executable.
    pub(super) fn visit_block(&mut self, id: FuncId, block: BlockId) {
        let function = &self.folder.functions()[id];
        let skips_stores = self.run.planted(&specialization::faults::NODUPLICATE_SKIPPED)
            && self.run.pass == Pass::FunctionSpecialization
            && self.folder.ctx.has_attr(function.attrs.function, AttrKind::NoDuplicate);
        for &inst_id in &function[block].insts {
            let (inst, site) = (&function[inst_id], self.graph.site(id, inst_id));
            let tracked =
                |pointer| self.graph.variables[variable_at(self.folder.ctx, pointer)?.index()];
            match inst.op {
                Op::Phi => {}
                Op::Ret if !inst.operands.is_empty() => {
                    self.flow(self.graph.operand(site, 0), self.graph.body(id).result)
                }
                Op::Store(_) => {
                    if let Some(contents) = tracked(inst.operands[1]).filter(|_| !skips_stores) {
                        self.flow(self.graph.operand(site, 0), contents);
                    }
                }
                Op::Load(_) => match tracked(inst.operands[0]) {
                    Some(contents) => self.flow(contents, site.node),
                    None => self.subscribe(id, inst_id, site, 1),
                },
                Op::Br | Op::Switch | Op::IndirectBr if !inst.operands.is_empty() => {
                    // Subscribed first: following a back edge may change the condition itself.
                    self.graph.add_user(self.graph.operand(site, 0), User::Inst(id, inst_id));
                    self.evaluate_branch(id, inst, site);
                }
                Op::Call(_) if inst.ty != ir::TypeId::VOID && self.intrinsic(inst).is_some() => {
                    self.subscribe(id, inst_id, site, inst.operands.len())
                }
                Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => {
                    self.connect_call(id, inst, site);
                    (0..inst.blocks.len()).for_each(|index| self.mark_feasible(id, site, index));
                }
                _ if inst.is_terminator() => {
                    (0..inst.blocks.len()).for_each(|index| self.mark_feasible(id, site, index))
                }
                _ => self.subscribe(id, inst_id, site, inst.operands.len()),
            }
        }
    }

    /// Evaluates an instruction now, and again whenever one of its first `count` operands changes.
    fn subscribe(&mut self, function: FuncId, inst: InstId, site: Site, count: usize) {
        self.evaluate(function, inst, false);
        if self.graph[site.node].value != Lattice::Overdefined {
            for index in 0..count {
                self.graph.add_user(self.graph.operand(site, index), User::Inst(function, inst));
            }
        }
    }

    fn connect_call(&mut self, caller: FuncId, inst: &Inst, site: Site) {
        let Some(callee) = self.callee(inst) else {
            return self.raise(site.node, Lattice::Overdefined);
        };
        let state = self.graph.functions[callee.index()];
        if state.tracks_arguments {
            self.enter(callee);
            let params = self.graph.body(callee).params as usize;
            for index in 0..self.folder.functions()[callee].params.len() {
                let (argument, param) =
                    (self.graph.operand(site, index + 1), self.graph.operands[params + index]);
                let only_once =
                    caller == callee && self.run.planted(&faults::RECURSIVE_CALL_NOT_REVISITED);
                if only_once { self.copy(argument, param) } else { self.flow(argument, param) }
            }
        }
        let tracked = state.tracks_result && !has_attached_call(self.folder.ctx, inst);
        self.flow(
            if tracked { self.graph.body(callee).result } else { NodeId::OVERDEFINED },
            site.node,
        );
    }

    fn mark_feasible(&mut self, function: FuncId, terminator: Site, index: usize) {
        let successor = &mut self.graph.successors[terminator.successors as usize + index];
        successor.feasible = true;
        let edge = &mut self.graph.edges[successor.edge as usize];
        if std::mem::replace(&mut edge.feasible, true) {
            return;
        }
        let (to, facts, incoming) = (edge.to, edge.facts.clone(), edge.incoming.clone());
        facts.for_each(|fact| self.activate_fact(fact));
        for entry in incoming {
            let (value, phi) = self.graph.incoming[entry as usize];
            self.flow(value, phi);
        }
        self.mark_executable(function, to);
    }

    /// Follows a conditional branch, a switch or an `indirectbr`.
    pub(super) fn evaluate_branch(&mut self, function: FuncId, inst: &Inst, site: Site) {
        let condition = self.graph[self.graph.operand(site, 0)].value;
        // Branching on undef or poison is undefined behaviour, so it leads nowhere.
        if matches!(condition, Lattice::Unknown | Lattice::Undef) {
            return;
        }
        let exact = match condition {
            Lattice::Constant { id, .. } => Some((id, &self.folder.ctx[id].kind)),
            _ => None,
        };
        let only = match (&inst.op, exact) {
            (Op::Br, _) => condition.possible_range().map(|range| usize::from(range.contains(0))),
            (Op::IndirectBr, Some((_, &Constant::BlockAddress(owner, label))))
                if owner == function =>
            {
                inst.blocks.iter().position(|&block| block == label)
            }
            (Op::Switch, Some((id, Constant::Int(_) | Constant::WideInt(_)))) => Some(
                inst.operands[1..]
                    .iter()
                    .position(|&case| case == id.into())
                    .map_or(0, |case| case + 1),
            ),
            _ => None,
        };
        if let Some(index) = only {
            return self.mark_feasible(function, site, index);
        }
        let Some(range) = condition.possible_range().filter(|_| inst.op == Op::Switch) else {
            return (0..inst.blocks.len())
                .for_each(|index| self.mark_feasible(function, site, index));
        };
        let mut covered = 0;
        for index in 1..inst.blocks.len() {
            let case = self.graph[self.graph.operand(site, index)].value.definite_range();
            if case.is_some_and(|case| range.includes(case)) {
                covered += 1;
                self.mark_feasible(function, site, index);
            }
        }
        if covered + u128::from(covered > 0 && self.run.planted(&faults::SWITCH_DEFAULT_DROPPED))
            < range.count()
        {
            self.mark_feasible(function, site, 0);
        }
    }
}
