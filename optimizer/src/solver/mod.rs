//! Sparse conditional constant propagation (Wegman and Zadeck) over a whole module.
//!
//! Every value starts unknown and every block dead. A block's instructions are visited once, when
//! an edge into it becomes feasible, and subscribe to their operands then. Phis, calls, returns and
//! the loads and stores of tracked globals are only *flows* from one node into another, so a change
//! costs one step for each user, however wide a phi or however many calls a function has. A node
//! changes a bounded number of times, which makes the whole linear.
//!
//! The solution describes the module as it is *after* each value that is found to be constant has
//! been replaced: where a constant was chosen for undef or poison, everything derived from it relies
//! on that choice. So whoever uses a solution must first replace the constants.

mod control;
mod facts;
mod graph;
mod lattice;
mod link;
mod prepare;
mod promise;
mod scratch;
mod solution;
mod transfer;

use std::collections::VecDeque;

use ir::{BlockId, ConstId, Constant, EntityRef, FuncId, InstId, Module, Type};

use graph::{FunctionState, Graph, NONE, NodeId, User};
pub(crate) use lattice::Lattice;
pub(crate) use solution::Solution;

use crate::analysis::{Linker, Usage};
use crate::fold::{Folder, Intrinsic};
use crate::ipsccp::faults;
use crate::range::{self, Range};
use crate::report::Run;
use crate::types::is_opaque;

/// How often a node may change before its range is widened. Each round of a loop is one change to
/// its phis, so they give up first; other nodes only follow, and their limit is for the worst case.
mod patience {
    pub const PHI: u8 = 3;
    pub const INTERPROCEDURAL: u8 = 10;
    pub const DERIVED: u8 = 24;
}

pub(crate) fn solve(module: &mut Module, run: Run) -> Solution {
    let usage = Usage::of(module, run, |_, _| {});
    let functions = classify_functions(module, &usage, run);
    let mut solver = Solver::new(module, functions, run);
    solver.track_variables(&usage);
    for (id, function) in solver.folder.functions().iter() {
        if !function.is_declaration() && !solver.graph.functions[id.index()].tracks_arguments {
            solver.enter(id);
        }
    }
    solver.run_to_fixed_point();
    Solution { graph: solver.graph, usage }
}

fn classify_functions(module: &Module, usage: &Usage, run: Run) -> Vec<FunctionState> {
    let linker = Linker::new(module);
    let mut states = vec![FunctionState::default(); module.functions.id_limit()];
    for (id, function) in module.functions.iter() {
        let state = &mut states[id.index()];
        if function.is_declaration() {
            state.intrinsic = Intrinsic::named(module.name_of(id));
            continue;
        }
        let address_taken =
            usage.address_taken.contains(id) && !run.planted(&faults::ADDRESS_TAKEN_IGNORED);

        state.tracks_arguments = function.symbol.linkage.is_local() && !address_taken;
        let trust = run.planted(&faults::WEAK_RESULT_TRACKED);
        state.tracks_result = linker.result_obstacle(&module.ctx, function, trust).is_none();
    }
    states
}

struct Solver<'m> {
    graph: Graph,
    folder: Folder<'m>,
    run: Run<'m>,
    /// The node of each constant that has one yet.
    constants: Vec<Option<NodeId>>,
    new_blocks: VecDeque<(FuncId, BlockId)>,
    changed: VecDeque<NodeId>,
    /// Instructions with an operand that is still undef or unknown, and may yet become a constant.
    waiting: Vec<(FuncId, InstId)>,
    scratch: scratch::Scratch,
}

impl<'m> Solver<'m> {
    fn new(module: &'m mut Module, functions: Vec<FunctionState>, run: Run<'m>) -> Self {
        let size: usize = module.functions.values().map(|function| function.insts.len()).sum();
        let mut graph = Graph {
            functions,
            variables: vec![None; module.variables.id_limit()],
            ..Graph::default()
        };
        graph.nodes.reserve(size + size / 2);
        graph.users.reserve(size);
        graph.sites.reserve(size);
        graph.operands.reserve(2 * size);
        graph.executable.reserve(size / 4);
        graph.successors.reserve(size / 4);
        graph.edges.reserve(size / 4);
        graph.add_fixed(Lattice::Overdefined);
        Self {
            graph,
            constants: vec![None; module.ctx.const_count()],
            folder: Folder::new(module, run),
            run,
            new_blocks: VecDeque::new(),
            changed: VecDeque::new(),
            waiting: Vec::new(),
            scratch: scratch::Scratch::default(),
        }
    }

    fn track_variables(&mut self, usage: &Usage) {
        for (id, variable) in self.folder.variables().iter() {
            // The linker can hand out the bounds of a section, and so the address of what is in it.
            let hidden = variable.symbol.linkage.is_local() && variable.symbol.section.is_none();
            let hidden = hidden || self.run.planted(&faults::VISIBLE_GLOBAL_TRACKED);
            let simple = matches!(
                self.folder.ctx[variable.ty],
                Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Vector { .. }
            );
            if let Some(init) = variable.init
                && hidden
                && simple
                && !variable.constant
                && !variable.externally_initialized
                && !usage.escaped.contains(id)
            {
                let value = self.classify(init);
                self.graph.variables[id.index()] =
                    Some(self.graph.add_scalar(value, patience::INTERPROCEDURAL));
            }
        }
    }

    fn run_to_fixed_point(&mut self) {
        loop {
            // New blocks go first, so that the many values that they bring to a phi or a parameter
            // count as one change.
            if let Some((function, block)) = self.new_blocks.pop_front() {
                self.visit_block(function, block);
            } else if let Some(node) = self.changed.pop_front() {
                self.notify_users(node);
            } else if self.waiting.is_empty() {
                return;
            } else {
                for (function, inst) in std::mem::take(&mut self.waiting) {
                    self.evaluate(function, inst, true);
                }
            }
        }
    }

    fn notify_users(&mut self, id: NodeId) {
        let node = &mut self.graph[id];
        node.queued = false;
        node.patience = node.patience.saturating_sub(1);
        let mut next = node.first_user;
        while next != NONE {
            let user;
            (user, next) = self.graph.users[next as usize];
            match user {
                User::Inst(function, inst) => self.evaluate(function, inst, false),
                User::Flow(to) => self.copy(id, to),
                User::Fact(index) => self.evaluate_fact(index),
            }
        }
    }

    /// Joins `value` into `part`, which is `owner` itself or one of its fields.
    fn raise_part(&mut self, owner: NodeId, part: NodeId, value: Lattice) {
        let old = self.graph[part].value;
        if old == Lattice::Overdefined {
            return;
        }
        let mut new = match self.graph[part].promise {
            NONE => old.join(value),
            promise => old.join(value.meet(self.graph.promises[promise as usize])),
        };
        if let Lattice::Range { undef, .. } = &mut new {
            *undef &= !self.run.planted(&faults::UNDEF_RANGE_TRUSTED);
        }
        if new == old {
            return;
        }
        self.graph[part].value = if self.graph[owner].patience == 0 { old.widen(new) } else { new };
        let node = &mut self.graph[owner];
        if node.first_user != NONE && !std::mem::replace(&mut node.queued, true) {
            self.changed.push_back(owner);
        }
    }

    /// Joins what is known about a whole value into its node.
    fn raise(&mut self, node: NodeId, value: Lattice) {
        if self.graph[node].fields == 0 {
            return self.raise_part(node, node, value);
        }
        for (index, part) in self.graph.parts(node).enumerate() {
            let field = self.element(value, index as u32);
            self.raise_part(node, part, field);
        }
    }

    /// One field or element of an aggregate that is known only as a whole.
    fn element(&mut self, whole: Lattice, index: u32) -> Lattice {
        match whole {
            Lattice::Unknown | Lattice::Undef => whole,
            Lattice::Constant { id, undef, .. } => {
                let element = self.folder.ctx.element(id, index.into());
                self.classify_folded(element).join(if undef {
                    Lattice::Undef
                } else {
                    Lattice::Unknown
                })
            }
            _ => Lattice::Overdefined,
        }
    }

    /// Joins one node into another of the same type.
    fn copy(&mut self, from: NodeId, to: NodeId) {
        if self.graph[from].fields == 0 {
            self.raise(to, self.graph[from].value);
        } else if self.graph[to].fields != 0 {
            for (source, target) in self.graph.parts(from).zip(self.graph.parts(to)) {
                self.raise_part(to, target, self.graph[source].value);
            }
        }
    }

    /// From now on, `to` may be whatever `from` may be.
    fn flow(&mut self, from: NodeId, to: NodeId) {
        if self.graph[to].value != Lattice::Overdefined {
            self.graph.add_user(from, User::Flow(to));
            self.copy(from, to);
        }
    }

    fn classify(&mut self, id: ConstId) -> Lattice {
        let ctx = &*self.folder.ctx;
        match (&ctx[id].kind, &ctx[ctx[id].ty]) {
            (&Constant::Int(value), &Type::Int(width @ ..=range::MAX_WIDTH)) => {
                Lattice::range(Range::single(width, value as u64))
            }
            _ if is_opaque(ctx, ctx[id].ty) => Lattice::Overdefined,
            (Constant::Asm(_), _) => Lattice::Overdefined,
            (Constant::Poison, _) => Lattice::Unknown,
            (Constant::Undef, _) => Lattice::Undef,
            _ => Lattice::Constant {
                id,
                non_null: self.folder.is_non_null(id),
                poison_free: self.folder.is_well_defined(id),
                undef: false,
            },
        }
    }

    fn classify_folded(&mut self, folded: Option<ConstId>) -> Lattice {
        folded.map_or(Lattice::Overdefined, |id| self.classify(id))
    }

    fn constant_node(&mut self, id: ConstId) -> NodeId {
        if let Some(node) = self.constants[id.index()] {
            return node;
        }
        let value = self.classify(id);
        let node = self.graph.add_node(self.folder.ctx, self.folder.ctx[id].ty, 1);
        self.raise(node, value);
        self.graph[node].fixed = true;
        self.constants[id.index()] = Some(node);
        node
    }
}
