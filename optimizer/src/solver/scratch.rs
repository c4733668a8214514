//! Tables for the function that is being added to the graph, kept to save allocations.

use ir::{BlockId, EntityRef, Function, InstId, Value};

use super::graph::{NONE, NodeId};

/// A *local* numbers the function's values: the instructions, then the parameters.
#[derive(Default)]
pub(super) struct Scratch {
    /// The node that a use of each local reads at the current place of the walk.
    pub current: Vec<NodeId>,
    /// The entries of `current` to put back on leaving a condition's scope.
    pub undo: Vec<(usize, NodeId)>,
    /// How often each local is used, up to 255.
    pub uses: Vec<u8>,
    pub blocks: Vec<BlockInfo>,
    /// Linked lists, one for each predecessor, in which the entries for one block lie together.
    pub phi_entries: Vec<PhiEntry>,
    /// The blocks that dominate the current one, each with the length of `undo` before it.
    pub scopes: Vec<(BlockId, usize)>,
}

#[derive(Clone, Copy)]
pub(super) struct BlockInfo {
    pub first_phi_entry: u32,
    /// The edge that was last made to this block, and where it comes from.
    pub last_edge: Option<(BlockId, u32)>,
    /// The predecessor whose edge is the only way in, apart from back edges.
    pub sole_entry: Option<BlockId>,
    /// That predecessor's edge.
    pub entry_edge: u32,
}

#[derive(Clone, Copy)]
pub(super) struct PhiEntry {
    pub block: BlockId,
    pub phi: InstId,
    pub operand: u32,
    pub next: u32,
}

impl Scratch {
    /// Makes room for a function, and forgets the last.
    pub fn reset(&mut self, function: &Function) {
        let blank = BlockInfo {
            first_phi_entry: NONE,
            last_edge: None,
            sole_entry: None,
            entry_edge: NONE,
        };
        let locals = function.insts.len() + function.params.len();
        refill(&mut self.current, locals, NodeId::OVERDEFINED);
        refill(&mut self.uses, locals, 0);
        refill(&mut self.blocks, function.blocks.len(), blank);
        self.phi_entries.clear();
        self.undo.clear();
        self.scopes.clear();
    }

    pub fn bind(&mut self, local: usize, node: NodeId) {
        self.undo.push((local, std::mem::replace(&mut self.current[local], node)));
    }

    pub fn unwind(&mut self, len: usize) {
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

fn refill<T: Clone>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}
