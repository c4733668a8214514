//! Measuring a profile.
//!
//! A profile is only true of some workload. A module's workload is `main` as a program, if it has
//! one, and otherwise a few fixed calls of each entry, so it can be found again from the module.

mod truth;

use std::collections::BTreeMap;

use interpreter::Place;
use ir::{BlockId, FuncId, Inst, InstId, Module, Name, Op, ValueProfile};
use rustc_hash::FxHashMap;

pub(crate) use truth::check;

use crate::bench::{self, Bench};
use crate::hints::Hints;
use crate::input::Input;
use crate::interface::{Interface, SOURCE};
use crate::invent::{Inventor, Temper};
use crate::options::Options;

const CALLS_OF_EACH_ENTRY: usize = 4;
const MOST_CALLS: usize = 256;
const FUEL_OF_A_CALL: u64 = 8_000;
/// A measured workload counts as run this often, so that passes with thresholds find it hot.
const REPEATS: u64 = 10_000;
/// The most sizes that one site counts apart, and that its metadata lists.
const MOST_SIZES: usize = 255;
const MOST_LISTED_SIZES: usize = 8;

/// Counts of what runs of one module did.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    entries: FxHashMap<FuncId, u64>,
    edges: FxHashMap<(FuncId, InstId, u32), u64>,
    /// The total of each site, and the count of each size.
    sizes: FxHashMap<(FuncId, InstId), (u64, BTreeMap<u64, u64>)>,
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

    fn repeated(mut self, times: u64) -> Self {
        let sizes =
            self.sizes.values_mut().flat_map(|(total, counts)| counts.values_mut().chain([total]));
        for count in self.entries.values_mut().chain(self.edges.values_mut()).chain(sizes) {
            *count = count.saturating_mul(times);
        }
        self
    }

    fn entry_count(&self, function: FuncId) -> u64 {
        self.entries.get(&function).copied().unwrap_or(0)
    }

    fn edge_counts(&self, function: FuncId, id: InstId, inst: &Inst) -> Vec<u64> {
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

fn is_branch(inst: &Inst) -> bool {
    matches!(inst.op, Op::Br | Op::Switch) && inst.blocks.len() > 1
}

/// Every memory operation takes its size as the third argument.
fn has_variable_size(inst: &Inst) -> bool {
    inst.args().get(2).is_some_and(|size| size.as_const().is_none())
}

/// The inputs of the workload on which the module is defined and takes one certain path, each
/// with its fuel, and the profile that they give.
///
/// A fuzzer's stored input may stand for a module with this profile, so these inputs must not change.
fn workload(module: &Module, options: &Options) -> (Vec<(Input, u64)>, Profile) {
    let mut machines = bench::machines([module; 2]);
    let interface = Interface::new(&mut machines, &options.entries);
    let mut bench = Bench::new(machines, &interface);
    let mut inputs: Vec<_> = match interface.program() {
        Some((_, input)) => vec![(input, options.fuel)],
        None => {
            let mut inventor = Inventor::new(&interface, Hints::new([module; 2], None), 0);
            let tempers =
                [Temper::Tame, Temper::Bold].into_iter().cycle().take(CALLS_OF_EACH_ENTRY);
            let calls = tempers
                .flat_map(|temper| interface.entries.iter().map(move |entry| (entry, temper)));
            calls
                .take(MOST_CALLS)
                .map(|(entry, temper)| (inventor.fresh(entry, temper), FUEL_OF_A_CALL))
                .collect()
        }
    };
    let mut profile = Profile::default();
    inputs.retain(|(input, fuel)| {
        bench.probes[SOURCE].profile = Some(profile.clone());
        let kept = bench.run_source(input, &[], *fuel).is_ok() && bench.was_forced();
        profile = bench.probes[SOURCE]
            .profile
            .take()
            .filter(|_| kept)
            .unwrap_or(std::mem::take(&mut profile));
        kept
    });
    (inputs, profile)
}

/// Runs the module's workload and writes the counts into it as `!prof` metadata, in place of any
/// that it had. Returns false, and leaves the module alone, if no run was defined and ended.
pub fn measure_profile(module: &mut Module, options: &Options) -> bool {
    let (inputs, profile) = workload(module, options);
    if !inputs.is_empty() {
        profile.repeated(REPEATS).annotate(module);
    }
    !inputs.is_empty()
}
