//! Natural loops and how they nest.

use std::ops::Index;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use crate::{BlockId, Cfg, Dominators, LoopId};

/// A function's natural loops. A cycle with more than one way in is not one.
#[derive(Clone, Debug)]
pub struct Loops {
    loops: PrimaryMap<LoopId, Loop>,
    innermost: SecondaryMap<BlockId, Option<LoopId>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut loops: PrimaryMap<LoopId, Loop> = PrimaryMap::new();
        let mut innermost: SecondaryMap<BlockId, Option<LoopId>> = SecondaryMap::new();
        // A union-find forest whose roots are the outermost loops found so far.
        let mut outer: PrimaryMap<LoopId, LoopId> = PrimaryMap::new();
        let reachable_predecessors = |block| {
            cfg.predecessors.of(block).iter().copied().filter(|&from| cfg.is_reachable(from))
        };
        let mut pending = Vec::new();
        for &header in dominators.preorder().iter().rev() {
            pending.extend(
                reachable_predecessors(header).filter(|&latch| dominators.dominates(header, latch)),
            );
            if pending.is_empty() {
                continue;
            }
            let id = loops.push(Loop { header, parent: None, depth: 1 });
            outer.push(id);
            innermost[header] = Some(id);
            while let Some(block) = pending.pop() {
                let Some(mut inner) = innermost[block] else {
                    innermost[block] = Some(id);
                    pending.extend(reachable_predecessors(block));
                    continue;
                };
                while outer[inner] != inner {
                    outer[inner] = outer[outer[inner]];
                    inner = outer[inner];
                }
                if inner != id {
                    (loops[inner].parent, outer[inner]) = (Some(id), id);
                    pending.extend(reachable_predecessors(loops[inner].header));
                }
            }
        }
        for id in loops.keys().rev() {
            loops[id].depth = loops[id].parent.map_or(1, |parent| loops[parent].depth + 1);
        }
        Self { loops, innermost }
    }

    /// Every loop, each before those that contain it.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = LoopId> + ExactSizeIterator + use<> {
        self.loops.keys()
    }

    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block]
    }

    /// The number of loops that contain the block.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.innermost(block).map_or(0, |id| self[id].depth)
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.innermost(block).is_some_and(|id| self[id].header == block)
    }

    /// Takes time in proportion to how much deeper the block is nested.
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        std::iter::successors(self.innermost(block), |&inner| self[inner].parent)
            .find(|&inner| inner >= id)
            == Some(id)
    }
}

impl Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id]
    }
}
