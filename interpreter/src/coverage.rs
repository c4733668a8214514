//! The blocks that runs have reached, and the reports that the world has asked for.
//!
//! An edge is marked once its block is in the bitmap, so a covered edge costs one test. While the
//! world wants to hear of every block, no edge is marked.

use ir::{BlockId, EntityRef, FuncId, Module};

use crate::code::Code;
use crate::machine::Machine;
use crate::world::{Probes, World};

/// It outlasts resets.
#[derive(Default)]
pub(crate) struct Coverage {
    pub probes: Probes,
    /// By function: where its blocks start in `reached`.
    starts: Vec<usize>,
    reached: Vec<bool>,
    /// The reached blocks that [`Machine::take_new_blocks`] has yet to give.
    new: Vec<(FuncId, BlockId)>,
}

impl Coverage {
    pub fn new(module: &Module) -> Coverage {
        let (mut starts, mut blocks) = (vec![0; module.functions.id_limit()], 0);
        for (id, function) in module.functions.iter() {
            starts[id.index()] = blocks;
            blocks += function.blocks.len();
        }
        Coverage { starts, reached: vec![false; blocks], ..Coverage::default() }
    }

    /// Records an edge that is not marked.
    #[cold]
    pub fn take_edge(&mut self, world: &mut dyn World, code: &Code, edge: usize) {
        let site = code.edge_sites[edge];
        let reached = &mut self.reached[self.starts[site.function.index()] + site.block.index()];
        if !std::mem::replace(reached, true) {
            self.new.push((site.function, site.block));
        }
        if self.probes.blocks {
            world.enter_block(site.function, site.block, site.from);
        } else {
            code.edges[edge].covered.set(true);
        }
    }
}

impl Machine<'_> {
    pub fn set_probes(&mut self, probes: Probes) {
        if probes.blocks && !self.coverage.probes.blocks {
            self.code.edges.iter().for_each(|edge| edge.covered.set(false));
        }
        self.coverage.probes = probes;
    }

    /// Whether any run of this machine has entered the block.
    pub fn has_reached(&self, function: FuncId, block: BlockId) -> bool {
        self.coverage.reached[self.coverage.starts[function.index()] + block.index()]
    }

    /// The blocks that were entered for the first time since this was last called.
    pub fn take_new_blocks(&mut self) -> impl Iterator<Item = (FuncId, BlockId)> {
        self.coverage.new.drain(..)
    }
}
