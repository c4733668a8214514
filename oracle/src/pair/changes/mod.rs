//! Where the target differs from the source, and which functions can get there.
//!
//! This directs effort, and says which entries an agreement must rest on. It has no say in whether
//! a difference counts.

mod fingerprint;
mod users;

use ir::{BlockId, FuncId, GlobalId, Module};
use rustc_hash::FxHashSet;

use fingerprint::Fingerprints;
use users::spread;

use crate::pair::interface::{Interface, SOURCE, TARGET};
use crate::pair::names::counterpart;

pub(crate) struct Changes {
    /// For each module, the blocks that the other's function of the same name does not have.
    pub blocks: [Vec<(FuncId, BlockId)>; 2],
    /// The globals of the source that differ, or refer to one that does.
    affected: FxHashSet<GlobalId>,
}

impl Changes {
    pub fn between(modules: [&Module; 2]) -> Self {
        let [source, target] = modules;
        let mut prints = modules.map(Fingerprints::new);
        let mut blocks = [Vec::new(), Vec::new()];
        let mut changed = Vec::new();
        for global in source.globals() {
            let same = match (global, counterpart(source, global, target)) {
                (GlobalId::Function(old), Some(GlobalId::Function(new))) => {
                    let functions = [&source.functions[old], &target.functions[new]];
                    // A clone of a module shares the functions that nothing has written to.
                    std::ptr::eq(functions[SOURCE], functions[TARGET]) || {
                        let outlines =
                            [SOURCE, TARGET].map(|side| prints[side].function(functions[side]));
                        let same = outlines[SOURCE].whole == outlines[TARGET].whole;
                        for (side, id) in
                            [(SOURCE, old), (TARGET, new)].into_iter().filter(|_| !same)
                        {
                            blocks[side].reserve(functions[side].layout.len());
                            let layout = functions[side].layout.iter().zip(&outlines[side].blocks);
                            let mut others = outlines[1 - side].blocks.clone();
                            others.sort_unstable();
                            let new =
                                layout.filter(|(_, print)| others.binary_search(print).is_err());
                            blocks[side].extend(new.map(|(&block, _)| (id, block)));
                        }
                        same
                    }
                }
                (_, Some(twin)) => prints[SOURCE].data(global) == prints[TARGET].data(twin),
                (_, None) => false,
            };
            if !same {
                changed.push(global);
            }
        }
        for (id, function) in target.functions.iter() {
            if counterpart(target, id.into(), source).is_none() {
                blocks[TARGET].extend(function.layout.iter().map(|&block| (id, block)));
            }
        }
        Self { blocks, affected: spread(source, changed) }
    }

    /// Forgets the blocks that no entry can lead to.
    pub fn keep_reachable(&mut self, interface: &Interface<'_>) {
        for side in [SOURCE, TARGET] {
            let entries = interface
                .entries
                .iter()
                .filter_map(|entry| [Some(entry.source), entry.target][side]);
            let reachable: FxHashSet<_> = interface.modules[side]
                .reachable(entries.map(GlobalId::from))
                .into_iter()
                .collect();
            self.blocks[side].retain(|&(function, _)| reachable.contains(&function.into()));
        }
    }

    pub fn affects(&self, function: FuncId) -> bool {
        self.affected.contains(&function.into())
    }
}
