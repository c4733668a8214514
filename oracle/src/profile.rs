//! Measuring a profile, and asking whether one is true.
//!
//! A profile is only true of some workload. A module's workload is `main` as a program, if it has
//! one, and otherwise a few fixed calls of each entry, so it can be found again from the module.

use std::collections::BTreeMap;

use interpreter::Place;
use ir::{BlockId, FuncId, Function, Inst, InstId, Module, Name, Op, ValueProfile};
use rustc_hash::FxHashMap;

use crate::bench::{self, Bench, Outcome};
use crate::hints::Hints;
use crate::input::Input;
use crate::interface::{Interface, SOURCE, TARGET, counterpart, symbol_of};
use crate::invent::{Inventor, Temper};
use crate::options::Options;
use crate::report::{Behaviour, Kind, Reason, Verdict, Witness};
use crate::search::{is_program, program};
use crate::witness::site;

const CALLS_OF_EACH_ENTRY: usize = 4;
const MOST_CALLS: usize = 256;
const FUEL_OF_A_CALL: u64 = 8_000;
/// A measured workload counts as run this often, so that passes with thresholds find it hot.
const REPEATS: u64 = 10_000;
/// The most sizes that one site counts apart, and that its metadata lists.
const MOST_SIZES: usize = 255;
const MOST_LISTED_SIZES: usize = 8;
/// The weights with which LLVM marks a branch as unlikely. They claim no measurement.
const GUESSED_WEIGHTS: [[u64; 2]; 2] = [[1, (1 << 20) - 1], [1, 2000]];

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

    /// The first claim of the function's metadata that these counts contradict.
    fn contradiction(&self, module: &Module, function: FuncId) -> Option<Untruth> {
        let (ctx, body): (_, &Function) = (&module.ctx, &module.functions[function]);
        let entered = self.entry_count(function);
        if let Some(claimed) =
            ctx.entry_count(body).filter(|&claimed| !is_close(claimed, entered, entered))
        {
            return Some(Untruth {
                what: "entry count",
                function,
                inst: None,
                claimed: vec![claimed],
                measured: vec![entered],
            });
        }
        body.instructions().find_map(|(id, inst)| {
            let (what, claimed, measured) = if is_branch(inst) {
                let weights = ctx.branch_weights(inst).filter(|weights| !is_guess(weights))?;
                let counts = self.edge_counts(function, id, inst);
                let (sum, total) = (
                    weights.iter().map(|&weight| u128::from(weight)).sum::<u128>(),
                    counts.iter().sum::<u64>(),
                );
                let share = |weight: u64| {
                    (u128::from(weight) * u128::from(total)).checked_div(sum).unwrap_or(0) as u64
                };
                let true_enough = weights
                    .iter()
                    .zip(&counts)
                    .all(|(&weight, &count)| is_close(share(weight), count, total));
                (!true_enough).then_some(("branch weights", weights, counts))?
            } else {
                let profile = ctx.value_profile(inst).filter(|profile| {
                    profile.kind == ValueProfile::MEMOP_SIZE && has_variable_size(inst)
                })?;
                let sizes = self.sizes.get(&(function, id));
                let total = sizes.map_or(0, |sizes| sizes.0);
                let count = |size| sizes.and_then(|sizes| sizes.1.get(&size).copied()).unwrap_or(0);
                let pairs = profile.entries.iter().map(|&(size, claimed)| (claimed, count(size)));
                let (claimed, measured): (Vec<_>, Vec<_>) =
                    [(profile.total, total)].into_iter().chain(pairs).unzip();
                let true_enough = claimed
                    .iter()
                    .zip(&measured)
                    .all(|(&claimed, &count)| is_close(claimed, count, total));
                (!true_enough).then_some(("size profile", claimed, measured))?
            };
            Some(Untruth { what, function, inst: Some(id), claimed, measured })
        })
    }
}

struct Untruth {
    what: &'static str,
    function: FuncId,
    inst: Option<InstId>,
    claimed: Vec<u64>,
    measured: Vec<u64>,
}

fn is_branch(inst: &Inst) -> bool {
    matches!(inst.op, Op::Br | Op::Switch) && inst.blocks.len() > 1
}

/// Every memory operation takes its size as the third argument.
fn has_variable_size(inst: &Inst) -> bool {
    inst.args().get(2).is_some_and(|size| size.as_const().is_none())
}

fn is_guess(weights: &[u64]) -> bool {
    GUESSED_WEIGHTS.iter().any(|&[low, high]| weights == [low, high] || weights == [high, low])
}

/// Within rounding: one, and a hundredth of the total.
fn is_close(claimed: u64, measured: u64, total: u64) -> bool {
    claimed.abs_diff(measured) <= 1 + total / 100
}

/// The inputs of the workload on which the module is defined and takes one certain path, each
/// with its fuel, and the profile that they give.
fn workload(module: &Module, options: &Options) -> (Vec<(Input, u64)>, Profile) {
    let mut machines = bench::machines([module; 2]);
    let interface = Interface::new(&mut machines, &options.entries);
    let mut bench = Bench::new(machines, &interface);
    let mut inputs: Vec<_> = match interface.entries.iter().find(|entry| is_program(module, entry))
    {
        Some(main) => vec![(program(main), options.fuel)],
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

/// Whether the target, which behaves as the source does, has kept the source's profile true.
///
/// Only the functions that both modules enter equally often are judged. Where calls were split
/// among clones or inlined, no optimizer can know how the counts divide.
pub(crate) fn check(bench: &mut Bench<'_>, options: &Options) -> Verdict {
    let [source, target] = bench.interface.modules;
    let (inputs, before) = workload(source, options);
    let Some((first, _)) = inputs.first() else {
        return Verdict::Inconclusive(Reason::SourceProfile("no run of its workload ends".into()));
    };
    // The counts are those of one run if `run` measured them, and of many if `measure_profile` did.
    let is_repeated = |function: &Function| {
        source.ctx.entry_count(function).is_none_or(|count| count % REPEATS == 0)
    };
    let times = if source.functions.values().all(is_repeated) { REPEATS } else { 1 };
    let before = before.repeated(times);
    if let Some(untruth) =
        source.functions.ids().find_map(|function| before.contradiction(source, function))
    {
        let function = symbol_of(source, untruth.function.into());
        return Verdict::Inconclusive(Reason::SourceProfile(format!(
            "the {} in @{function}",
            untruth.what
        )));
    }
    let mut after = Profile::default();
    for (input, fuel) in &inputs {
        // The source's path is forced, so one run of each is all there is to count.
        bench.probes[TARGET].profile = Some(after);
        let outcome = bench.run_with(input, &input.target_choices, *fuel);
        after = bench.probes[TARGET].profile.take().unwrap_or_default();
        if !matches!(outcome, Outcome::Same) {
            return Verdict::Inconclusive(Reason::OpenChoice(
                "the runs that the profile counts".into(),
            ));
        }
    }
    let after = after.repeated(times);
    let comparable = |&function: &FuncId| match counterpart(target, function.into(), source) {
        Some(ir::GlobalId::Function(twin)) => {
            before.entry_count(twin) == after.entry_count(function)
        }
        _ => false,
    };
    let Some(untruth) = target
        .functions
        .ids()
        .filter(comparable)
        .find_map(|function| after.contradiction(target, function))
    else {
        return Verdict::Agree;
    };
    let Untruth { what, function, inst, claimed, measured } = untruth;
    Verdict::Counterexample(Box::new(Witness {
        kind: Kind::Profile,
        input: first.clone(),
        observation: format!("the {what} in @{}", symbol_of(target, function.into())),
        source: Behaviour { observed: "has a true profile".into(), ..Behaviour::default() },
        target: Behaviour {
            observed: format!("claims {claimed:?}, but the counts are {measured:?}"),
            instruction: inst.map(|inst| site(target, Place { function, inst })),
            path: Vec::new(),
        },
        signature: format!("profile: untrue {what}"),
        run_arguments: None,
    }))
}
