//! Adds a function to the solver's tables: a node for each value, and for each operand the node
//! that it reads.
//!
//! Where a condition says more about a value, the uses that the condition dominates read a node of
//! their own. One walk of the dominator tree finds them, as in the renaming step of SSA
//! construction, so the function itself is never changed.

use ir::{
    Attr, AttrKind, AttrsId, BlockId, Cfg, ConstId, Context, Dominators, EntityRef, FuncId,
    Function, Inst, InstId, Md, Name, Op, Type, TypeId, Value,
};

use super::graph::{Body, Edge, NONE, NodeId, Site, Successor};
use super::{Lattice, Solver, patience};
use crate::fold::{FloatMode, Intrinsic};
use crate::ipsccp::faults;
use crate::range::{self, Range};

/// Tables for the function that is being prepared, kept to save allocations.
///
/// A *local* numbers the function's values: the instructions, then the parameters.
#[derive(Default)]
pub(super) struct Scratch {
    /// The node that a use of each local reads at the current place of the walk.
    pub current: Vec<NodeId>,
    /// The entries of `current` to put back on leaving a condition's scope.
    pub undo: Vec<(usize, NodeId)>,
    /// How often each local is used, up to 255.
    pub uses: Vec<u8>,
    blocks: Vec<BlockInfo>,
    /// Linked lists, one for each predecessor, in which the entries for one block lie together.
    phi_entries: Vec<PhiEntry>,
    /// The blocks that dominate the current one, each with the length of `undo` before it.
    scopes: Vec<(BlockId, usize)>,
}

#[derive(Clone, Copy)]
struct BlockInfo {
    first_phi_entry: u32,
    /// The edge that was last made to this block, and where it comes from.
    last_edge: Option<(BlockId, u32)>,
    /// The predecessor whose edge is the only way in, apart from back edges.
    sole_entry: Option<BlockId>,
    /// That predecessor's edge.
    entry_edge: u32,
}

#[derive(Clone, Copy)]
struct PhiEntry {
    block: BlockId,
    phi: InstId,
    operand: u32,
    next: u32,
}

impl Scratch {
    pub fn bind(&mut self, local: usize, node: NodeId) {
        self.undo.push((local, std::mem::replace(&mut self.current[local], node)));
    }

    fn unwind(&mut self, len: usize) {
        for (local, node) in self.undo.drain(len..).rev() {
            self.current[local] = node;
        }
    }
}

pub(super) fn local(function: &Function, value: Value) -> Option<usize> {
    match value {
        Value::Inst(inst) => Some(inst.index()),
        Value::Arg(index) => Some(function.insts.len() + index as usize),
        Value::Const(_) => None,
    }
}

impl Solver<'_> {
    /// Makes a function executable.
    pub(super) fn enter(&mut self, id: FuncId) {
        if self.graph.functions[id.index()].body.is_some() {
            return;
        }
        let function = &self.folder.functions()[id];
        self.add_values(id, function);
        if let [only] = function.layout[..] {
            self.link_block(id, function, only);
        } else {
            self.link_blocks(id, function);
        }
        self.mark_executable(id, function.layout[0]);
    }

    fn add_values(&mut self, id: FuncId, function: &Function) {
        let state = self.graph.functions[id.index()];
        let ctx = &*self.folder.ctx;
        let mut body = Body {
            sites: self.graph.sites.len() as u32,
            blocks: self.graph.executable.len() as u32,
            params: self.graph.operands.len() as u32,
            result: NodeId::OVERDEFINED,
            float_mode: FloatMode::of(ctx, function),
            null_is_valid: ctx.has_attr(function.attrs.function, AttrKind::NullPointerIsValid),
        };
        let blank = BlockInfo {
            first_phi_entry: NONE,
            last_edge: None,
            sole_entry: None,
            entry_edge: NONE,
        };
        let locals = function.insts.len() + function.params.len();
        reset(&mut self.scratch.current, locals, NodeId::OVERDEFINED);
        reset(&mut self.scratch.uses, locals, 0);
        reset(&mut self.scratch.blocks, function.blocks.len(), blank);
        self.scratch.phi_entries.clear();
        self.scratch.undo.clear();
        let unreached = Site { node: NodeId::OVERDEFINED, operands: NONE, successors: NONE };
        self.graph.sites.resize(body.sites as usize + function.insts.len(), unreached);
        self.graph.executable.resize(body.blocks as usize + function.blocks.len(), false);

        if state.tracks_result {
            let promise = attribute_promise(ctx, function.attrs.result, function.result, &body);
            body.result = self.add_value(function.result, patience::INTERPROCEDURAL, promise);
        }
        for (index, param) in function.params.iter().enumerate() {
            let attrs = function.attrs.param(index);
            let promise = attribute_promise(self.folder.ctx, attrs, param.ty, &body);
            let node = self.add_value(param.ty, patience::INTERPROCEDURAL, promise);
            if !state.tracks_arguments
                || (is_special_parameter(self.folder.ctx, attrs)
                    && !self.run.planted(&faults::BYVAL_TRACKED))
            {
                self.raise(node, Lattice::Overdefined);
            }
            self.graph.operands.push(node);
            self.scratch.current[function.insts.len() + index] = node;
        }
        for &block in &function.layout {
            for &inst in &function[block].insts {
                self.add_inst(function, &body, block, inst);
            }
        }
        self.graph.functions[id.index()].body = Some(body);
    }

    fn add_inst(&mut self, function: &Function, body: &Body, block: BlockId, id: InstId) {
        let inst = &function[id];
        let node = match inst.op {
            _ if inst.ty == TypeId::VOID => NodeId::OVERDEFINED,
            // Each further predecessor may bring a value of its own.
            Op::Phi => {
                let patience = inst
                    .blocks
                    .len()
                    .saturating_add(1)
                    .clamp(patience::PHI.into(), patience::INTERPROCEDURAL.into());
                self.add_value(inst.ty, patience as u8, Lattice::Overdefined)
            }
            _ => self.add_value(inst.ty, patience::DERIVED, self.promise(inst, body)),
        };
        let operands = self.graph.operands.len();
        self.graph.operands.resize(operands + inst.operands.len(), NodeId::OVERDEFINED);
        self.graph.sites[body.sites as usize + id.index()] =
            Site { node, operands: operands as u32, successors: NONE };
        self.scratch.current[id.index()] = node;
        for local in inst.operands.iter().filter_map(|&operand| local(function, operand)) {
            self.scratch.uses[local] = self.scratch.uses[local].saturating_add(1);
        }
        if inst.is_phi() {
            for (operand, predecessor) in inst.blocks.iter().enumerate() {
                let head = &mut self.scratch.blocks[predecessor.index()].first_phi_entry;
                let next = std::mem::replace(head, self.scratch.phi_entries.len() as u32);
                self.scratch.phi_entries.push(PhiEntry {
                    block,
                    phi: id,
                    operand: operand as u32,
                    next,
                });
            }
        }
    }

    fn add_value(&mut self, ty: TypeId, patience: u8, promise: Lattice) -> NodeId {
        if matches!(
            self.folder.ctx[ty],
            Type::Void | Type::Token | Type::Metadata | Type::Label | Type::Other(_)
        ) {
            return NodeId::OVERDEFINED;
        }
        let node = self.graph.add_node(self.folder.ctx, ty, patience);
        if promise != Lattice::Overdefined {
            self.graph[node].promise = self.graph.promises.len() as u32;
            self.graph.promises.push(promise);
        }
        node
    }

    /// What the attributes and metadata of a call or load say about its result.
    fn promise(&self, inst: &Inst, body: &Body) -> Lattice {
        let ctx = &*self.folder.ctx;
        let mut promise = Lattice::Overdefined;
        if let Some(call) = inst.call() {
            let declared =
                self.callee(inst).map(|callee| self.folder.functions()[callee].attrs.result);
            for attrs in declared.into_iter().chain([call.attrs.result]) {
                promise = promise.meet(attribute_promise(ctx, attrs, inst.ty, body));
            }
        } else if !matches!(inst.op, Op::Load(_)) {
            return promise;
        }
        for &(kind, node) in &inst.metadata.0 {
            if kind == Name::NONNULL && ctx.is_pointer(inst.ty) {
                promise = Lattice::NonNull;
            } else if kind == Name::RANGE {
                let pieces = ctx.tuple_operands(node).chunks(2).map(|bounds| match *bounds {
                    [Md::Const(lower), Md::Const(upper)] => {
                        range_between(ctx, inst.ty, lower, upper)
                    }
                    _ => Lattice::Overdefined,
                });
                promise =
                    promise.meet(pieces.reduce(Lattice::join).unwrap_or(Lattice::Overdefined));
            }
        }
        promise
    }

    fn link_blocks(&mut self, id: FuncId, function: &Function) {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(function, &cfg);
        for &block in dominators.preorder() {
            let Some(parent) = dominators.immediate(block) else { continue };
            let alone = cfg
                .predecessors(block)
                .iter()
                .all(|&from| from == parent || dominators.dominates(block, from));
            if alone || self.run.planted(&faults::FACT_PAST_MERGE) {
                self.scratch.blocks[block.index()].sole_entry = Some(parent);
            }
        }
        self.scratch.scopes.clear();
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

fn reset<T: Clone>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}

/// Whether the parameter is not simply the value that the caller passes: it points to a copy, or to
/// a slot that the calling convention owns.
pub(crate) fn is_special_parameter(ctx: &Context, attrs: AttrsId) -> bool {
    use AttrKind::{ByVal, InAlloca, Preallocated, SwiftError};
    ctx[attrs]
        .iter()
        .any(|attr| matches!(attr.kind(), Some(ByVal | InAlloca | Preallocated | SwiftError)))
}

fn range_between(ctx: &Context, ty: TypeId, lower: ConstId, upper: ConstId) -> Lattice {
    match (ctx.int_width(ty), ctx.as_u64(lower), ctx.as_u64(upper)) {
        (Some(width @ ..=range::MAX_WIDTH), Some(lower), Some(upper)) => {
            Lattice::range(Range::half_open(width, lower, upper))
        }
        _ => Lattice::Overdefined,
    }
}

fn attribute_promise(ctx: &Context, attrs: AttrsId, ty: TypeId, body: &Body) -> Lattice {
    let promise = ctx[attrs].iter().find_map(|attr| match *attr {
        Attr::Range(lower, upper) => Some(range_between(ctx, ty, lower, upper)),
        Attr::Flag(AttrKind::NonNull) if ctx.is_pointer(ty) => Some(Lattice::NonNull),
        Attr::Int(AttrKind::Dereferenceable, 1..) if ty == TypeId::PTR && !body.null_is_valid => {
            Some(Lattice::NonNull)
        }
        _ => None,
    });
    promise.unwrap_or(Lattice::Overdefined)
}
