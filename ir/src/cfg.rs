//! The control-flow graph: predecessors and an order of the reachable blocks.

use cranelift_entity::EntityRef;

use crate::{BlockId, Function};

/// A snapshot of a function's edges, by where they lead. Successors are on the function itself.
#[derive(Clone, Debug)]
pub struct Predecessors {
    /// Block `b`'s are `blocks[starts[b]..starts[b + 1]]`.
    starts: Vec<u32>,
    blocks: Vec<BlockId>,
}

impl Predecessors {
    pub fn new(function: &Function) -> Self {
        let count = function.blocks.len();
        let mut starts = vec![0; count + 1];
        for &from in &function.layout {
            function.successors(from).iter().for_each(|to| starts[to.index()] += 1);
        }
        for index in 1..=count {
            starts[index] += starts[index - 1];
        }
        let mut blocks = vec![BlockId::new(0); starts[count] as usize];
        for &from in function.layout.iter().rev() {
            for to in function.successors(from) {
                starts[to.index()] -= 1;
                blocks[starts[to.index()] as usize] = from;
            }
        }
        Self { starts, blocks }
    }

    /// One entry for each edge, in layout order, unreachable blocks included.
    pub fn of(&self, block: BlockId) -> &[BlockId] {
        &self.blocks[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

/// The predecessors, and an order of the reachable blocks.
#[derive(Clone, Debug)]
pub struct Cfg {
    pub predecessors: Predecessors,
    reverse_postorder: Vec<BlockId>,
    rank: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let mut rank = vec![UNREACHED; function.blocks.len()];
        let mut order = Vec::with_capacity(function.layout.len());
        let mut stack = Vec::with_capacity(function.layout.len().min(16));
        if let Some(entry) = function.entry() {
            rank[entry.index()] = 0;
            stack.push((entry, function.successors(entry).iter()));
        }
        while let Some((block, successors)) = stack.last_mut() {
            if let Some(&next) = successors.find(|next| rank[next.index()] == UNREACHED) {
                rank[next.index()] = 0;
                stack.push((next, function.successors(next).iter()));
            } else {
                order.push(*block);
                stack.pop();
            }
        }
        order.reverse();
        for (index, block) in order.iter().enumerate() {
            rank[block.index()] = index as u32;
        }
        Self { predecessors: Predecessors::new(function), reverse_postorder: order, rank }
    }

    /// The reachable blocks, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    /// The block's index in [`Cfg::reverse_postorder`].
    pub fn rank(&self, block: BlockId) -> Option<usize> {
        Some(self.rank[block.index()]).filter(|&rank| rank != UNREACHED).map(|rank| rank as usize)
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank(block).is_some()
    }
}
