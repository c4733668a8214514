//! The search for an input that tells the modules apart.
//!
//! It is a small coverage-guided fuzzer. `invent` makes up inputs from the `dictionary` of the two
//! modules, and varies those that reached something new. `witness` simplifies one that shows a
//! difference, and `verdict` says what the others have shown.
//!
//! Budgets count work and every draw comes from the seed, so a report depends on the modules and the
//! options alone. Every search starts with the same few inputs.

pub(crate) mod dictionary;
pub(crate) mod invent;
mod verdict;
mod witness;

use std::hash::BuildHasher;
use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::coverage::Comparison;
use crate::input::{Datum, Input, Sort, WorldVersion, text};
use crate::options::Options;
use crate::pair::changes::Changes;
use crate::pair::interface::{SOURCE, TARGET};
use crate::report::{Counts, Reason, Report, Witness};
use crate::runner::{Outcome, PairRunner, is_out_of_fuel, reason_for};
use crate::search::dictionary::Dictionary;
use crate::search::invent::{Extremity, Inventor};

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
/// The part of [`Options::fuel`] that entries other than a program get at most.
const SHARE_OF_FUEL: u64 = 32;
/// The largest space of arguments that is enumerated: two bytes, with undef and poison.
const MOST_ENUMERATED: u64 = 258 * 258;

const LARGEST_CORPUS: usize = 64;

/// A witness ends the search.
type Step = ControlFlow<Box<Witness>>;

/// What is known about one entry.
#[derive(Default)]
struct Progress {
    inputs: u32,
    compared: u32,
    unsettled: u32,
    /// The most telling reason why an input was not compared, with its rank.
    obstacle: Option<(u8, Reason)>,
    /// The first input on which the source ran out of fuel.
    starved: Option<Input>,
    /// Inputs that reached something new, with some of the comparisons that they led to.
    corpus: Vec<(Input, Vec<Comparison>)>,
}

impl Progress {
    /// A difference that cannot be settled is no evidence of a fault, but when there are many,
    /// the inputs that agree say little.
    fn agrees(&self) -> bool {
        self.compared > 2 * self.unsettled
    }

    fn note(&mut self, rank: u8, reason: impl FnOnce() -> Reason) {
        if self.obstacle.as_ref().is_none_or(|known| known.0 < rank) {
            self.obstacle = Some((rank, reason()));
        }
    }
}

pub(crate) struct Search<'a, 'm> {
    runner: &'a mut PairRunner<'m>,
    options: &'a Options,
    changes: Changes,
    inventor: Inventor<'m>,
    /// The entries on which the verdict rests: those that can reach a change, or all if none can.
    focus: Vec<usize>,
    progress: Vec<Progress>,
    /// Fingerprints of the inputs made up so far.
    tried: FxHashSet<u64>,
    /// Whether the latest input showed something new about the changed blocks.
    learning: bool,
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
        let focus = (0..entries.len()).filter(|&index| {
            changes.affects(entries[index].source) || entries[index].target.is_none()
        });
        Self {
            focus: focus.collect(),
            progress: entries.iter().map(|_| Progress::default()).collect(),
            counts: Counts { entries: entries.len() as u32, ..Counts::default() },
            tried: FxHashSet::default(),
            learning: false,
            runner,
            options,
            changes,
            inventor,
        }
    }

    /// Tries at least `fewest` inputs if anything changed.
    pub fn run(mut self, fewest: usize) -> Report {
        let found = self.search(fewest).break_value();
        self.report(found)
    }

    /// Tries just `input`.
    pub fn replay(mut self, input: &Input) -> Report {
        let entries = &self.runner.interface.entries;
        self.focus = entries
            .iter()
            .position(|entry| input.entries().any(|name| *name == *entry.name))
            .into_iter()
            .collect();
        let found =
            self.focus.first().copied().and_then(|index| {
                self.attempt(index, input.clone(), self.options.fuel).break_value()
            });
        self.report(found)
    }

    fn search(&mut self, fewest: usize) -> Step {
        let all: Vec<_> = (0..self.progress.len()).collect();
        let changed = self.changes.blocks[TARGET].len();
        log::debug!(
            "{changed} blocks changed; {} of {} entries can reach a change",
            self.focus.len(),
            all.len()
        );
        if self.focus.is_empty() {
            self.focus.clone_from(&all);
            self.quick(0)?;
        } else {
            self.quick(self.focus.len().max(fewest))?;
        }
        if self.options.inputs == 0 || all.is_empty() {
            return Continue(());
        }

        let (inputs, focus) = (self.options.inputs as usize, self.focus.clone());
        let work = inputs as u64 * WORK_PER_INPUT;
        self.inventor.dictionary.add_range_edges(self.runner.interface.modules[SOURCE]);
        let spent = self.runner.work;

        self.run_program(self.options.fuel)?;
        let fuel_left = self.options.fuel.saturating_sub(self.runner.work - spent);
        self.explore(&all, (inputs / 10).max(all.len().min(inputs)), work / 10)?;
        self.explore(&focus, inputs - inputs / 10, work)?;
        let limit = self.runner.work + work;
        focus.iter().try_for_each(|&index| self.enumerate(index, limit))?;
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
            Continue(())
        } else {
            self.retry_starved(self.options.fuel.min(QUICK_RETRY_FUEL))
        }
    }

    fn agrees(&self) -> bool {
        self.focus.iter().any(|&index| self.progress[index].agrees())
    }

    fn explore(&mut self, entries: &[usize], inputs: usize, work: u64) -> Step {
        let limit = self.runner.work + work;
        for &index in entries.iter().cycle().take(inputs) {
            if self.runner.work > limit {
                break;
            }
            self.step(index, FUEL.min(self.options.fuel))?;
        }
        Continue(())
    }

    fn step(&mut self, index: usize, fuel: u64) -> Step {
        let (progress, inventor) = (&self.progress[index], &mut self.inventor);
        let input = match inventor.rng.pick(&progress.corpus) {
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
        if !self.tried.insert(FxBuildHasher.hash_one((&input, fuel))) {
            return Continue(());
        }
        self.attempt(index, input, fuel)
    }

    fn run_program(&mut self, fuel: u64) -> Step {
        let Some((index, input)) = self.runner.interface.program(WorldVersion::LATEST) else {
            return Continue(());
        };
        let progress = &mut self.progress[index];
        // A second call has more fuel, which only helps if the first had too little.
        if progress.inputs == 0 || progress.starved.take().is_some() {
            return self.attempt(index, input, fuel);
        }
        Continue(())
    }

    /// Shares `fuel` among the entries that have not ended on any input for want of it.
    fn retry_starved(&mut self, fuel: u64) -> Step {
        let starved = |progress: &Progress| {
            progress.compared == 0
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

    /// Calls an entry with all values of its arguments, if they are few, until `work` reaches `limit`.
    fn enumerate(&mut self, index: usize, limit: u64) -> Step {
        let entry = &self.runner.interface.entries[index];
        let values = |sort: Sort| {
            if let Sort::Int(width @ ..=16) = sort { Some((1u64 << width) + 2) } else { None }
        };
        let size = entry
            .params
            .iter()
            .flatten()
            .try_fold(1u64, |size, &sort| size.checked_mul(values(sort)?));
        let Some(size @ 2..=MOST_ENUMERATED) = size else { return Continue(()) };
        let mut input = self.inventor.fresh(entry, Extremity::Ordinary);
        let undecided = self.counts.undecided;
        for mut number in 0..size {
            if self.runner.work > limit {
                return Continue(());
            }
            for scalar in &mut input.calls[0].args {
                let count = values(scalar.sort).unwrap_or(1);
                scalar.value = match count - number % count {
                    1 => Datum::Poison,
                    2 => Datum::Undef,
                    _ => Datum::Bits((number % count).into()),
                };
                number /= count;
            }
            self.attempt(index, input.clone(), FUEL.min(self.options.fuel))?;
        }
        self.counts.enumerated_entries += u32::from(self.counts.undecided == undecided);
        Continue(())
    }

    fn attempt(&mut self, index: usize, mut input: Input, fuel: u64) -> Step {
        let mut outcome = self.runner.run(&input, fuel);
        // What the source did before it became undefined still counts if the world stops it there.
        if let (Outcome::Discarded(_), Some(calls), None) =
            (&outcome, self.runner.trace.last_exit, input.world.halts_after)
        {
            input.world.halts_after = Some(calls);
            outcome = self.runner.run(&input, fuel);
        }
        log::trace!("{}: {outcome}", text::lines(&input).join("; "));
        self.inventor.target_chooses |= !self.runner.target_choices().is_empty();
        let progress = &mut self.progress[index];
        progress.inputs += 1;
        self.counts.inputs += 1;
        self.learning = std::mem::take(&mut self.runner.coverage[TARGET].novel_change);
        let novel = self
            .runner
            .coverage
            .iter_mut()
            .fold(false, |novel, coverage| std::mem::take(&mut coverage.novel) | novel);
        match outcome {
            Outcome::Differs(difference) => {
                return Break(witness::minimal(self.runner, input, fuel, &difference));
            }
            Outcome::Same => {
                progress.compared += 1;
                self.counts.compared += 1;
                if novel || progress.corpus.is_empty() || self.inventor.rng.percent(3) {
                    self.keep(index, input);
                }
            }
            Outcome::Discarded(rule) => {
                self.counts.discarded += 1;
                progress.note(0, || Reason::SourceUndefined(rule.into()));
                // Until something is defined, an input that got further is the best lead.
                if novel && progress.compared == 0 {
                    self.keep(index, input);
                }
            }
            Outcome::Unfinished(stop) => {
                self.counts.undecided += 1;
                progress.note(1, || reason_for(&stop, "source"));
                if is_out_of_fuel(&stop) {
                    progress.starved.get_or_insert(input);
                }
            }
            Outcome::Unsettled(reason) => {
                self.counts.undecided += 1;
                progress.unsettled += 1;
                progress.note(2, || reason);
            }
        }
        Continue(())
    }

    fn keep(&mut self, index: usize, input: Input) {
        if input.calls[0].program {
            return;
        }
        let [source, target] = &self.runner.coverage;
        // Comparisons far from a change lead to it, so they matter most until one is reached.
        let near = target.near.len() + source.near.len();
        let far = target.far.iter().take(2 + near.max(if target.near.is_empty() { 6 } else { 0 }));
        let comparisons = target.near.iter().chain(&source.near).chain(far).copied().collect();
        let corpus = &mut self.progress[index].corpus;
        if corpus.len() == LARGEST_CORPUS {
            corpus.swap_remove(self.inventor.rng.below(LARGEST_CORPUS));
        }
        corpus.push((input, comparisons));
    }
}
