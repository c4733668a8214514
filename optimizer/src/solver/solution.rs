//! The solver's result, as the passes ask about it.

use ir::{BlockId, ConstId, Context, EntityRef, FuncId, InstId, Module, TypeId, VarId};

use super::Lattice;
use super::graph::{Graph, NodeId};
use crate::analysis::Usage;
use crate::fold::Intrinsic;

/// What is known about every value and edge of a module. Ids stay valid while it is rewritten.
pub(crate) struct Solution {
    pub(super) graph: Graph,
    pub usage: Usage,
}

impl Solution {
    /// Whether anything can call the function. Blocks, instructions, parameters and results may be
    /// asked about only if so.
    pub fn is_entered(&self, function: FuncId) -> bool {
        self.graph.functions[function.index()].body.is_some()
    }

    pub fn entered_functions(&self, module: &Module) -> Vec<FuncId> {
        module.functions.ids().filter(|&id| self.is_entered(id)).collect()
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
