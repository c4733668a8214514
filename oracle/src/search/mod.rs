//! The search for an input that tells the modules apart.
//!
//! It is a small coverage-guided fuzzer. `invent` makes up inputs from the `dictionary` of the two
//! modules, and varies those that reached something new. `solve` aims at comparisons, and `sweep`
//! tries combinations of arguments. `witness` simplifies one that shows a
//! difference. `attempt` books what each run has shown, and `verdict` sums that up for each function.
//!
//! Budgets count work and every draw comes from the seed, so a report depends on the modules and the
//! options alone, unless a deadline cuts it short. Every search starts with the same few inputs.

mod attempt;
mod closed;
pub(crate) mod dictionary;
pub(crate) mod invent;
mod library;
mod progress;
mod solve;
mod sweep;
mod verdict;
mod witness;

use std::hash::BuildHasher;
use std::ops::ControlFlow::{self, Continue};

use ir::FuncId;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::input::{Input, WorldVersion};
use crate::options::Options;
use crate::pair::changes::Changes;
use crate::pair::interface::{DESTRUCTORS, SOURCE, TARGET};
use crate::report::{Counts, Report};
use crate::runner::PairRunner;
use dictionary::Dictionary;
use invent::{Extremity, Inventor};
use progress::Progress;

/// The first inputs of every check, and their budgets. They are few, as a campaign finds more
/// with another module than with another input.
pub(crate) const FEWEST_QUICK_INPUTS: usize = 3;
const MOST_QUICK_INPUTS: usize = 48;
const QUICK_FUEL: u64 = 8_000;
const QUICK_WORK: u64 = 30_000;
/// For an entry that ends on none of them.
const QUICK_RETRY_FUEL: u64 = 200_000;

/// The budgets of the inputs after those.
const FUEL: u64 = 100_000;
const WORK_PER_INPUT: u64 = 4_000;
const SHORT_WORK: u64 = 1_000;
/// A search for a first witness with fewer inputs than this is [hurried](Search::is_hurried).
const MOST_HURRIED_INPUTS: u32 = 1_000;
/// The part of [`Options::fuel`] that entries other than a program get at most.
const SHARE_OF_FUEL: u64 = 32;
/// However many entries there are, each gets this part of the inputs and of the work.
const LEAST_SHARE: usize = 40;
/// An entry whose changes have run is left once this part of the inputs has reached nothing new.
const STALE_SHARE: u32 = 3;
/// The part of the inputs, and of the work, that is added for solving comparisons.
const SOLVING_SHARE: usize = 4;
/// How many outside calls a run gets once it has been cut short: if other runs of its entry have
/// ended, and if none has.
const LONGER_PATIENCE: [u32; 2] = [2_000, 100_000];

/// The deadline ends the search. So does a witness, unless every function is to get a verdict.
type Step = ControlFlow<()>;

pub(crate) struct Search<'a, 'm> {
    runner: &'a mut PairRunner<'m>,
    options: &'a Options,
    changes: Changes,
    inventor: Inventor<'m>,
    /// The entries on which the verdict rests: those that can reach a change, or all if none can.
    focus: Vec<usize>,
    /// Whether any entry can.
    reaches_change: bool,
    is_replay: bool,
    /// Whether the deadline had passed when the search ended.
    is_late: bool,
    progress: Vec<Progress>,
    /// For each module, the functions whose changed code has run on an input that was compared.
    looked_at: [FxHashSet<FuncId>; 2],
    /// If `main` has run as a program and was compared: whether the world played a function in it.
    program: Option<bool>,
    /// Whether the destructors have run to their end after other entries, on an input that was compared.
    has_exited: bool,
    /// The entries with a witness, in the order in which those were found.
    wrong: Vec<usize>,
    /// Fingerprints of the inputs made up so far.
    tried: FxHashSet<u64>,
    /// Whether the latest input showed something new about the changed blocks.
    learning: bool,
    /// Whether the first few inputs are done with.
    thorough: bool,
    counts: Counts,
}

impl<'a, 'm> Search<'a, 'm> {
    pub fn new(runner: &'a mut PairRunner<'m>, options: &'a Options) -> Self {
        let interface = runner.interface;
        let mut changes = Changes::between(interface.modules);
        if !options.entries.is_empty() {
            changes.keep_reachable(interface);
        }
        for (coverage, blocks) in runner.coverage.iter_mut().zip(&changes.blocks) {
            coverage.mark_changed(blocks);
        }
        let inventor = Inventor::new(
            interface,
            Dictionary::new(interface.modules, Some(&changes)),
            options.seed,
            WorldVersion::LATEST,
        );
        let entries = &interface.entries;
        // Constructors run before any entry.
        let constructors = interface.modules[SOURCE].find_global("llvm.global_ctors");
        let all = constructors.is_some_and(|list| changes.affects(list));
        let destructors = interface.modules[SOURCE]
            .find_global(DESTRUCTORS)
            .is_some_and(|list| changes.affects(list));
        // Destructors run after any entry, so one stands for them.
        let last = interface.program(WorldVersion::LATEST).map(|program| program.0);
        let last = last
            .or(interface.has_destructors.then_some(0))
            .filter(|_| destructors && !changes.destructors);
        let focus: Vec<_> = (0..entries.len())
            .filter(|&index| {
                all || last == Some(index)
                    || changes.affects(entries[index].source.into())
                    || entries[index].target.is_none()
            })
            .collect();
        Self {
            reaches_change: !focus.is_empty(),
            focus,
            looked_at: Default::default(),
            is_replay: false,
            is_late: false,
            program: None,
            has_exited: false,
            wrong: Vec::new(),
            progress: entries.iter().map(|_| Progress::default()).collect(),
            counts: Counts { entries: entries.len() as u32, ..Counts::default() },
            tried: FxHashSet::default(),
            learning: false,
            thorough: false,
            runner,
            options,
            changes,
            inventor,
        }
    }

    /// Tries at least `fewest` inputs if anything changed.
    pub fn run(mut self, fewest: usize) -> Report {
        let _ = self.search(fewest);
        self.report()
    }

    /// Tries just `input`. The verdict is on that, whether or not it reaches a change.
    pub fn replay(mut self, input: &Input) -> Report {
        let interface = self.runner.interface;
        self.focus =
            input.entries().filter_map(|name| interface.entry_index(name)).take(1).collect();
        (self.reaches_change, self.is_replay) = (false, true);
        self.changes.functions.clear();
        self.changes.destructors = false;
        if let Some(&index) = self.focus.first() {
            let _ = self.attempt(index, input.clone(), self.options.fuel);
        }
        self.report()
    }

    fn search(&mut self, fewest: usize) -> Step {
        let all: Vec<_> = (0..self.progress.len()).collect();
        let changed = self.changes.blocks[TARGET].len();
        log::debug!(
            "changed blocks: {changed}; entries that can reach a change: {} of {}",
            self.focus.len(),
            all.len()
        );
        if self.focus.is_empty() {
            self.focus.clone_from(&all);
            self.quick(0)?;
        } else {
            self.quick(self.focus.len().max(fewest))?;
        }
        // Most of a campaign's cases may come back as they were, and only have to be runnable.
        let is_idle = !self.reaches_change && changed == 0 && self.is_hurried();
        if self.options.inputs == 0 || all.is_empty() || is_idle && self.agrees() {
            return Continue(());
        }

        let (inputs, focus) = (self.options.inputs as usize, self.focus.clone());
        let work = inputs as u64 * WORK_PER_INPUT;
        self.inventor.dictionary.add_range_edges(self.runner.interface.modules[SOURCE]);
        self.thorough = true;
        self.progress.iter_mut().for_each(Progress::forget_lack_of_fuel);
        let spent = self.runner.work;

        self.run_program(self.options.fuel)?;
        let fuel_left = self.options.fuel.saturating_sub(self.runner.work - spent);
        focus.iter().try_for_each(|&index| self.enumerate_narrow(index))?;
        let is_open = |index: &usize| !self.progress[*index].is_exhausted;
        let [all, focus] =
            [all, focus].map(|entries| entries.into_iter().filter(is_open).collect::<Vec<_>>());
        self.explore(&all, (inputs / 10).max(all.len().min(inputs)), work / 10)?;
        let shares = focus.len().max(LEAST_SHARE);
        let more = |budget: usize| budget * shares / LEAST_SHARE;
        self.explore(
            &focus,
            more(inputs - inputs / 10).max(focus.len()),
            more(work as usize) as u64,
        )?;
        if focus.len() > 1 {
            let lagging: Vec<_> =
                focus.iter().copied().filter(|&index| !self.progress[index].saw_change).collect();
            self.explore(&lagging, inputs / 2, work / 2)?;
        }
        let (runs, limit) = (
            more(inputs / SOLVING_SHARE) / focus.len().max(1),
            self.runner.work + work / SOLVING_SHARE as u64,
        );
        focus.iter().try_for_each(|&index| self.solve(index, runs, limit))?;
        let limit = self.runner.work + work;
        focus.iter().try_for_each(|&index| self.try_unused_poison(index, limit))?;
        focus.iter().try_for_each(|&index| self.try_corners(index, limit))?;
        focus.iter().try_for_each(|&index| self.enumerate_wide(index, limit))?;
        self.retry_cut_short(fuel_left / SHARE_OF_FUEL)?;
        self.retry_starved(fuel_left / SHARE_OF_FUEL)
    }

    /// The part that is the same under all options. It goes on past `inputs` until one agrees,
    /// and while each shows something new about the changed blocks.
    fn quick(&mut self, inputs: usize) -> Step {
        let limit = self.runner.work + QUICK_WORK;
        self.run_program(self.options.fuel.min(QUICK_RETRY_FUEL))?;
        for turn in 0..inputs.max(MOST_QUICK_INPUTS) {
            let spent = self.runner.work > limit
                && (turn >= self.focus.len().min(4) || self.counts.compared > 0);
            if self.focus.is_empty()
                || spent
                || (turn >= inputs && self.agrees() && (inputs == 0 || !self.learning))
            {
                break;
            }
            self.step(self.focus[turn % self.focus.len()], QUICK_FUEL.min(self.options.fuel))?;
        }
        if self.agrees() {
            return Continue(());
        }
        let fuel = self.options.fuel.min(QUICK_RETRY_FUEL);
        // A longer search has more fuel for it.
        if self.options.inputs == 0 {
            self.retry_cut_short(fuel)?;
        }
        self.retry_starved(fuel)
    }

    /// Whether this is one of a campaign's many checks, whose cost must keep to its inputs.
    fn is_hurried(&self) -> bool {
        !self.options.every_function && self.options.inputs < MOST_HURRIED_INPUTS
    }

    /// The fuel of an input after the first few.
    fn fuel(&self) -> u64 {
        let share = (u64::from(self.options.inputs) * SHORT_WORK).max(QUICK_FUEL);
        FUEL.min(self.options.fuel).min(if self.is_hurried() { share } else { u64::MAX })
    }

    fn agrees(&self) -> bool {
        self.focus.iter().any(|&index| self.progress[index].doubt(self.reaches_change).is_none())
    }

    /// Shares the inputs and the work among the entries. Each gets an input, whatever that costs.
    fn explore(&mut self, entries: &[usize], inputs: usize, work: u64) -> Step {
        let mut open: Vec<_> = entries.iter().map(|&index| (index, 0)).collect();
        let (mut inputs, share) = (inputs, work / entries.len().max(1) as u64);
        while !open.is_empty() && inputs > 0 {
            for (index, spent) in open.iter_mut().take(inputs) {
                let before = self.runner.work;
                // Watching every result is slow, so it is for some runs of an entry whose runs are short.
                let inputs = u64::from(self.progress[*index].inputs);
                let target = &mut self.runner.coverage[TARGET];
                target.watches_overflow =
                    target.may_overflow && inputs % 3 == 0 && *spent < (inputs + 1) * SHORT_WORK;
                let step = self.step(*index, self.fuel());
                self.runner.coverage[TARGET].watches_overflow = false;
                step?;
                *spent += self.runner.work - before;
            }
            inputs = inputs.saturating_sub(open.len());
            let stale = (self.options.inputs / STALE_SHARE).max(500);
            open.retain(|&(index, spent)| {
                let progress = &self.progress[index];

                spent <= share
                    && !progress.is_settled()
                    && !(progress.saw_change && progress.stale > stale)
            });
        }
        Continue(())
    }

    fn step(&mut self, index: usize, fuel: u64) -> Step {
        let (progress, inventor) = (&self.progress[index], &mut self.inventor);
        let mut input = match inventor.rng.pick(&progress.corpus) {
            Some((input, comparisons)) if inventor.rng.percent(50) => {
                let mut input = input.clone();
                inventor.vary(&mut input, comparisons);
                input
            }
            _ => {
                let extremity = match inventor.rng.below(10) {
                    // A campaign's few inputs are spread over the entries, and must not all be ordinary.
                    _ if progress.inputs == 0 && self.counts.compared == 0 => Extremity::Ordinary,
                    0..=2 if progress.compared == 0 => Extremity::Ordinary,
                    0..=6 => Extremity::Boundary,
                    _ => Extremity::Hostile,
                };
                inventor.fresh(&self.runner.interface.entries[index], extremity)
            }
        };
        if self.thorough && self.is_closed(index) {
            self.keep_to_arguments(index, &mut input);
        } else if self.thorough {
            self.vary_library(index, &mut input);
        }
        if !self.tried.insert(FxBuildHasher.hash_one((&input, fuel))) {
            return Continue(());
        }
        self.attempt(index, input, fuel)
    }

    fn run_program(&mut self, fuel: u64) -> Step {
        let Some((index, mut input)) = self.runner.interface.program(WorldVersion::LATEST) else {
            return Continue(());
        };
        input.program.clone_from(&self.options.program);
        let progress = &mut self.progress[index];
        // A second call has more fuel, which only helps if the first had too little.
        if progress.inputs == 0 || progress.starved.take().is_some() {
            return self.attempt(index, input, fuel);
        }
        Continue(())
    }

    /// Gives each entry that was cut short another run, in which the world waits longer.
    fn retry_cut_short(&mut self, fuel: u64) -> Step {
        let cut: Vec<_> = self
            .focus
            .iter()
            .copied()
            .filter(|&index| self.progress[index].cut_short.is_some())
            .collect();
        for &index in &cut {
            let progress = &mut self.progress[index];
            if let Some(mut input) = progress.cut_short.take() {
                input.world.patience = Some(LONGER_PATIENCE[usize::from(!progress.completed)]);
                self.attempt(index, input, fuel / cut.len() as u64)?;
            }
        }
        Continue(())
    }

    /// Shares `fuel` among the entries that have not ended on any input for want of it.
    fn retry_starved(&mut self, fuel: u64) -> Step {
        let starved = |progress: &Progress| {
            !progress.completed
                && progress.starved.as_ref().is_some_and(|input| !input.calls[0].program)
        };
        let starved: Vec<_> =
            self.focus.iter().copied().filter(|&index| starved(&self.progress[index])).collect();
        for &index in &starved {
            if let Some(input) = self.progress[index].starved.take() {
                self.attempt(index, input, fuel / starved.len() as u64)?;
            }
        }
        Continue(())
    }
}
