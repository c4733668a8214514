//! Gives each operand the node that it reads, and each edge its facts and its phi entries.
//!
//! Where a condition says more about a value, the uses that the condition dominates read a node of
//! their own. One walk of the dominator tree finds them, as in the renaming step of SSA
//! construction, so the function itself is never changed.

use ir::{BlockId, Dominators, EntityRef, FuncId, Function, Inst, Op, Predecessors, Value};

use super::Solver;
use super::graph::{Edge, NONE, NodeId, Successor};
use crate::fold::Intrinsic;
use crate::ipsccp::faults;
use crate::range::Range;

impl Solver<'_> {
    pub(super) fn link_blocks(&mut self, id: FuncId, function: &Function) {
        if let [only] = function.layout[..] {
            return self.link_block(id, function, only);
        }
        let predecessors = Predecessors::new(function);
        let dominators = Dominators::new(function, &predecessors);
        for &block in dominators.preorder() {
            let Some(parent) = dominators.immediate(block) else { continue };
            let alone = predecessors
                .of(block)
                .iter()
                .all(|&from| from == parent || dominators.dominates(block, from));
            if alone || self.run.planted(&faults::FACT_PAST_MERGE) {
                self.scratch.blocks[block.index()].sole_entry = Some(parent);
            }
        }

        for &block in dominators.preorder() {
            let parent = dominators.immediate(block);
            while let Some((_, len)) = self.scratch.scopes.pop_if(|scope| Some(scope.0) != parent) {
                self.scratch.unwind(len);
            }
            self.scratch.scopes.push((block, self.scratch.undo.len()));
            match self.scratch.blocks[block.index()].entry_edge {
                NONE => {}
                edge => self.bind_facts(edge),
            }
            self.link_block(id, function, block);
        }
    }

    fn bind_facts(&mut self, edge: u32) {
        for index in self.graph.edges[edge as usize].facts.clone() {
            let fact = self.graph.facts[index as usize];
            self.scratch.bind(fact.local as usize, fact.node);
        }
    }

    /// The node that a use of `value` reads at the current place of the walk.
    pub(super) fn resolve(&mut self, function: &Function, value: Value) -> NodeId {
        match value {
            Value::Const(constant) => self.constant_node(constant),
            Value::Inst(inst) => self.scratch.current[inst.index()],
            Value::Arg(index) => self.scratch.current[function.insts.len() + index as usize],
        }
    }

    fn link_block(&mut self, id: FuncId, function: &Function, block: BlockId) {
        let sites = self.graph.body(id).sites as usize;
        for &inst_id in &function[block].insts {
            let inst = &function[inst_id];
            if inst.is_phi() {
                continue;
            }
            let start = self.graph.sites[sites + inst_id.index()].operands as usize;
            for (index, &operand) in inst.operands.iter().enumerate() {
                self.graph.operands[start + index] = self.resolve(function, operand);
            }
            if !inst.blocks.is_empty() {
                self.graph.sites[sites + inst_id.index()].successors =
                    self.graph.successors.len() as u32;
                self.link_edges(id, function, block, inst);
            } else if let (Some(Intrinsic::Assume), &[condition]) =
                (self.intrinsic(inst), inst.args())
            {
                // Whatever reads these facts comes after the call, so they can be active from the start.
                let first = self.graph.facts.len() as u32;
                self.add_condition_facts(id, function, condition, true);
                (first..self.graph.facts.len() as u32).for_each(|fact| self.activate_fact(fact));
            }
        }
    }

    fn link_edges(&mut self, id: FuncId, function: &Function, block: BlockId, terminator: &Inst) {
        let (first_edge, first_successor) = (self.graph.edges.len(), self.graph.successors.len());
        for &to in &terminator.blocks {
            let info = &mut self.scratch.blocks[to.index()];
            let edge = match info.last_edge {
                Some((from, edge)) if from == block => edge,
                _ => {
                    self.graph.edges.push(Edge {
                        to,
                        feasible: false,
                        facts: 0..0,
                        incoming: 0..0,
                    });
                    self.graph.edges.len() as u32 - 1
                }
            };
            info.last_edge = Some((block, edge));
            if info.sole_entry == Some(block) {
                info.entry_edge = edge;
            }
            self.graph.successors.push(Successor { edge, feasible: false });
        }
        if self.graph.edges.len() - first_edge > 1 {
            self.add_edge_facts(id, function, terminator, first_edge, first_successor);
        }

        let scope = self.scratch.undo.len();
        let (mut next, mut bound) = (self.scratch.blocks[block.index()].first_phi_entry, None);
        while next != NONE {
            let entry = self.scratch.phi_entries[next as usize];
            next = entry.next;
            let (_, edge) = self.scratch.blocks[entry.block.index()]
                .last_edge
                .expect("a phi names its predecessors");
            if bound.replace(edge) != Some(edge) {
                self.scratch.unwind(scope);
                self.bind_facts(edge);
                self.graph.edges[edge as usize].incoming.start = self.graph.incoming.len() as u32;
            }
            let site = self.graph.site(id, entry.phi);
            let node = self.resolve(function, function[entry.phi].operands[entry.operand as usize]);
            self.graph.operands[(site.operands + entry.operand) as usize] = node;
            self.graph.incoming.push((node, site.node));
            self.graph.edges[edge as usize].incoming.end = self.graph.incoming.len() as u32;
        }
        self.scratch.unwind(scope);
    }

    /// Gives each edge of a branch or switch the facts that hold along it, if anything can read them.
    fn add_edge_facts(
        &mut self,
        id: FuncId,
        function: &Function,
        terminator: &Inst,
        first_edge: usize,
        first_successor: usize,
    ) {
        let cases = if terminator.op == Op::Switch {
            self.case_ranges(function, terminator, first_edge, first_successor)
        } else {
            Vec::new()
        };
        for edge in first_edge..self.graph.edges.len() {
            let to = self.graph.edges[edge].to;
            if self.scratch.blocks[to.index()].entry_edge != edge as u32
                && !function[function[to].insts[0]].is_phi()
            {
                continue;
            }
            let (first, scope) = (self.graph.facts.len() as u32, self.scratch.undo.len());
            if terminator.op == Op::Br {
                self.add_condition_facts(id, function, terminator.operands[0], edge == first_edge);
            } else if let Some(&Some(range)) = cases.get(edge - first_edge) {
                self.add_range_fact(function, terminator.operands[0], range);
            }
            self.graph.edges[edge].facts = first..self.graph.facts.len() as u32;
            self.scratch.unwind(scope);
        }
    }

    /// For each edge of a switch but the default's, a range that holds the cases that take it.
    fn case_ranges(
        &mut self,
        function: &Function,
        switch: &Inst,
        first_edge: usize,
        first_successor: usize,
    ) -> Vec<Option<Range>> {
        let mut ranges = vec![None; self.graph.edges.len() - first_edge];
        for index in 1..switch.blocks.len() {
            let case = self.resolve(function, switch.operands[index]);
            let Some(case) = self.graph[case].value.definite_range() else { return Vec::new() };
            let range = &mut ranges
                [self.graph.successors[first_successor + index].edge as usize - first_edge];
            *range = Some(range.map_or(case, |others| case.union(others)));
        }
        ranges[0] = None;
        ranges
    }
}
