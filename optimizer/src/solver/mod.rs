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
mod prepare;
mod transfer;
mod usage;

use std::collections::VecDeque;

use ir::{
    AttrKind, BlockId, ConstId, Constant, Context, EntityRef, FuncId, InstId, Module, Type, TypeId,
    VarId,
};

pub(crate) use graph::NodeId;
use graph::{FunctionState, Graph, NONE, User};
pub(crate) use lattice::Lattice;
pub(crate) use prepare::is_special_parameter;
pub(crate) use usage::{Usage, variable_at};

use crate::fold::{Folder, Intrinsic, Linker};
use crate::ipsccp::faults;
use crate::range::{self, Range};
use crate::report::Run;

/// How often a node may change before its range is widened. Each round of a loop is one change to
/// its phis, so they give up first; other nodes only follow, and their limit is for the worst case.
mod patience {
    pub const PHI: u8 = 3;
    pub const INTERPROCEDURAL: u8 = 10;
    pub const DERIVED: u8 = 24;
}

/// What is known about every value and edge of a module. Ids stay valid while it is rewritten.
pub(crate) struct Solution {
    graph: Graph,
    pub usage: Usage,
}

pub(crate) fn solve(module: &mut Module, run: Run) -> Solution {
    let usage = Usage::of(module, run);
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
        let has = |kind| module.ctx.has_attr(function.attrs.function, kind);
        let address_taken =
            usage.address_taken.contains(id) && !run.planted(&faults::ADDRESS_TAKEN_IGNORED);
        let exact = linker.is_exact(&function.symbol) || run.planted(&faults::WEAK_RESULT_TRACKED);
        state.tracks_arguments = function.symbol.linkage.is_local() && !address_taken;
        // A naked function returns from assembly, and a coroutine from code that is not written yet.
        state.tracks_result = exact && !has(AttrKind::Naked) && !has(AttrKind::PresplitCoroutine);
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
    scratch: prepare::Scratch,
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
            scratch: prepare::Scratch::default(),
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
            (_, Type::Token | Type::Metadata | Type::Label | Type::Other(_))
            | (Constant::Asm(_), _) => Lattice::Overdefined,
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

impl Solution {
    /// Whether anything can call the function. The other queries are only for functions that can run.
    pub fn is_entered(&self, function: FuncId) -> bool {
        self.graph.functions[function.index()].body.is_some()
    }

    pub fn tracks_arguments(&self, function: FuncId) -> bool {
        self.graph.functions[function.index()].tracks_arguments
    }

    pub fn intrinsic(&self, function: FuncId) -> Option<Intrinsic> {
        self.graph.functions[function.index()].intrinsic
    }

    pub fn is_executable(&self, function: FuncId, block: BlockId) -> bool {
        self.graph.executable[self.graph.body(function).blocks as usize + block.index()]
    }

    /// Whether the terminator can go to the block at `index` in its list.
    pub fn is_feasible(&self, function: FuncId, terminator: InstId, index: usize) -> bool {
        self.graph.successors[self.graph.site(function, terminator).successors as usize + index]
            .feasible
    }

    pub fn inst(&self, function: FuncId, inst: InstId) -> NodeId {
        self.graph.site(function, inst).node
    }

    /// An instruction's operands as they are at that place, with the facts that hold there.
    pub fn operands(&self, function: FuncId, inst: InstId, count: usize) -> &[NodeId] {
        &self.graph.operands[self.graph.site(function, inst).operands as usize..][..count]
    }

    pub fn param(&self, function: FuncId, index: usize) -> NodeId {
        self.graph.operands[self.graph.body(function).params as usize + index]
    }

    pub fn result(&self, function: FuncId) -> NodeId {
        self.graph.body(function).result
    }

    /// The contents of a variable, if they are tracked.
    pub fn variable(&self, variable: VarId) -> Option<NodeId> {
        self.graph.variables[variable.index()]
    }

    /// What is known about a node that is no struct.
    pub fn value(&self, node: NodeId) -> Lattice {
        if self.graph[node].fields == 0 { self.graph[node].value } else { Lattice::Overdefined }
    }

    pub fn is_constant(&self, node: NodeId) -> bool {
        self.graph.is_constant(node)
    }

    pub fn constant(&self, ctx: &mut Context, node: NodeId, ty: TypeId) -> Option<ConstId> {
        self.graph.constant(ctx, node, ty)
    }
}
