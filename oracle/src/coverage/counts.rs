//! How often each edge was taken and each size was met, and the `!prof` metadata that says so.

use std::collections::BTreeMap;

use interpreter::Place;
use ir::{BlockId, FuncId, Inst, InstId, Module, Name, Op, ValueProfile};
use rustc_hash::FxHashMap;

/// The most sizes that one site counts apart, and that its metadata lists.
const MOST_SIZES: usize = 255;
const MOST_LISTED_SIZES: usize = 8;

/// Counts of what runs of one module did.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    entries: FxHashMap<FuncId, u64>,
    edges: FxHashMap<(FuncId, InstId, u32), u64>,
    /// The total of each site, and the count of each size.
    pub(crate) sizes: FxHashMap<(FuncId, InstId), (u64, BTreeMap<u64, u64>)>,
}

impl Profile {
    /// Takes what [`World::enter_block`](interpreter::World::enter_block) reports.
    pub fn enter_block(&mut self, function: FuncId, _block: BlockId, from: Option<(InstId, u32)>) {
        *match from {
            None => self.entries.entry(function).or_default(),
            Some((inst, successor)) => self.edges.entry((function, inst, successor)).or_default(),
        } += 1;
    }

    /// Takes what [`World::memop`](interpreter::World::memop) reports.
    pub fn memop(&mut self, place: Place, size: u64) {
        let (total, counts) = self.sizes.entry((place.function, place.inst)).or_default();
        *total += 1;
        if counts.len() < MOST_SIZES || counts.contains_key(&size) {
            *counts.entry(size).or_default() += 1;
        }
    }

    pub(crate) fn repeated(mut self, times: u64) -> Self {
        let sizes =
            self.sizes.values_mut().flat_map(|(total, counts)| counts.values_mut().chain([total]));
        for count in self.entries.values_mut().chain(self.edges.values_mut()).chain(sizes) {
            *count = count.saturating_mul(times);
        }
        self
    }

    pub(crate) fn entry_count(&self, function: FuncId) -> u64 {
        self.entries.get(&function).copied().unwrap_or(0)
    }

    pub(crate) fn edge_counts(&self, function: FuncId, id: InstId, inst: &Inst) -> Vec<u64> {
        (0..inst.blocks.len() as u32)
            .map(|successor| self.edges.get(&(function, id, successor)).copied().unwrap_or(0))
            .collect()
    }

    /// Replaces the module's entry counts, branch weights and size profiles by the measured ones.
    pub fn annotate(&self, module: &mut Module) {
        let definitions: Vec<_> = module
            .functions
            .iter()
            .filter(|(_, function)| !function.is_declaration())
            .map(|(id, _)| id)
            .collect();
        let Module { ctx, functions, .. } = module;
        for function in definitions {
            let body = &mut functions[function];
            body.symbol.metadata.set(Name::PROF, ctx.entry_count_node(self.entry_count(function)));
            for id in body.inst_ids().collect::<Vec<_>>() {
                let inst = &mut body[id];
                inst.metadata.remove(Name::PROF);
                if is_branch(inst) {
                    let counts = self.edge_counts(function, id, inst);
                    if counts.iter().any(|&count| count > 0) {
                        inst.metadata.set(Name::PROF, ctx.branch_weights_node(&counts));
                    }
                } else if let Some((total, counts)) =
                    self.sizes.get(&(function, id)).filter(|_| has_variable_size(inst))
                {
                    let mut entries: Vec<_> =
                        counts.iter().map(|(&size, &count)| (size, count)).collect();
                    entries.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
                    entries.truncate(MOST_LISTED_SIZES);
                    let profile =
                        ValueProfile { kind: ValueProfile::MEMOP_SIZE, total: *total, entries };
                    inst.metadata.set(Name::PROF, ctx.value_profile_node(&profile));
                }
            }
        }
    }
}

pub(crate) fn is_branch(inst: &Inst) -> bool {
    matches!(inst.op, Op::Br | Op::Switch) && inst.blocks.len() > 1
}

/// Every memory operation takes its size as the third argument.
pub(crate) fn has_variable_size(inst: &Inst) -> bool {
    inst.args().get(2).is_some_and(|size| size.as_const().is_none())
}
