//! The blocks that this run has reached, and the reports that the world has asked for.
//!
//! An edge is marked once its block is in the bitmap, so a covered edge costs one test. While the
//! world wants to hear of every block, no edge is marked.

use ir::{BlockId, EntityRef, FuncId, Module};

use crate::code::Code;
use crate::machine::Machine;
use crate::world::{Probes, World};

#[derive(Default)]
pub(crate) struct Coverage {
    pub probes: Probes,
    /// By function: where its blocks start in `reached`.
    starts: Vec<usize>,
    reached: Vec<bool>,
    /// The blocks that are set in `reached`, and the edges that are marked.
    blocks: Vec<(FuncId, BlockId)>,
    marked: Vec<usize>,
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

    pub fn reset(&mut self, code: &Code) {
        self.marked.drain(..).for_each(|edge| code.edges[edge].covered.set(false));
        for (function, block) in self.blocks.drain(..) {
            self.reached[self.starts[function.index()] + block.index()] = false;
        }
    }

    /// Records an edge that is not marked.
    #[cold]
    pub fn take_edge(&mut self, world: &mut dyn World, code: &Code, edge: usize) {
        let site = code.edge_sites[edge];
        let reached = &mut self.reached[self.starts[site.function.index()] + site.block.index()];
        if !std::mem::replace(reached, true) {
            self.blocks.push((site.function, site.block));
        }
        if self.probes.blocks {
            world.enter_block(site.function, site.block, site.from);
        } else {
            code.edges[edge].covered.set(true);
            self.marked.push(edge);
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

    /// The blocks that have been entered since the reset, each once.
    pub fn reached_blocks(&self) -> &[(FuncId, BlockId)] {
        &self.coverage.blocks
    }
}
