//! Cuts a module down to the few instructions that still show one fault.
//!
//! Each *step* (`steps`) knows one kind of edit, and numbers the places where it applies. The
//! driver tries it on all of them at once, then on ever smaller stretches. An edited module is
//! mended and swept (`tidy`), and becomes a candidate only if it is valid and strictly smaller
//! (`size`), so reduction always ends. The `judge` says whether it shows the same fault.
//!
//! Apart from its limit on time, nothing here depends on the clock.

mod judge;
mod names;
mod run;
mod script;
mod size;
mod steps;
mod tidy;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use ir::Module;
use log::info;

use self::judge::Judge;
use self::run::{Detail, Run};
pub use self::script::Script;
use self::size::Size;
use self::steps::{Picker, STEPS, Step};
use crate::finding::Finding;
use crate::{Error, Optimizer, Settings, Symptom, is_interrupted};

/// What defines the fault.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a reduction has one")]
pub enum Test {
    /// A counterexample for this optimizer that a check with these settings finds.
    Optimizer(Optimizer, Settings),
    Script(Script),
}

/// When to stop early, with the best module so far. Ctrl-C does that too.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub time: Option<Duration>,
    /// Runs of the optimizer or the script.
    pub runs: Option<u64>,
}

impl Budget {
    fn deadline(self) -> Option<Instant> {
        self.time.map(|time| Instant::now() + time)
    }
}

/// The smallest module so far, and how it was reached.
#[derive(Clone, Debug)]
pub struct Progress {
    pub module: Module,
    /// The text that was tested, where a command read it.
    text: Option<Vec<u8>>,
    /// With only the reference passes and flags that the fault needs.
    pub test: Test,
    /// `None` for a script, which does not say what it sees.
    pub symptom: Option<Symptom>,
    pub runs: u64,
    /// The first module, as text, for each other symptom that was met on the way.
    pub others: BTreeMap<Symptom, String>,
}

impl Progress {
    /// The module as text that the test reads.
    pub fn text(&self) -> Vec<u8> {
        self.text.clone().unwrap_or_else(|| ir::print(&self.module).into_bytes())
    }
}

pub enum Outcome {
    /// No step makes it any smaller.
    Minimal(Progress),
    /// The budget ran out, or Ctrl-C came.
    Stopped(Progress),
    /// The input does not show a fault. The text says what was seen instead.
    NoFault(String),
}

/// Hears of every run, with whether it gave a new best module. The input counts as the first.
pub type Observer<'a> = &'a mut dyn FnMut(&Progress, bool) -> Result<(), Error>;

/// Reduces a valid module. `text` is the clean text that it was read from, if there is one.
pub fn reduce(
    module: &Module,
    mut text: Option<&[u8]>,
    mut test: Test,
    budget: Budget,
    observer: Observer<'_>,
) -> Result<Outcome, Error> {
    let deadline = budget.deadline();
    let mut module = Cow::Borrowed(module);
    if let Test::Optimizer(_, settings) = &mut test {
        // The text does not hold a profile that is measured here. The judge measures the candidates'.
        if settings.measure_profile(&mut module, &settings.oracle_options()) {
            text = None;
        }
        settings.measured = true;
    }
    match Judge::start(&module, text, test, None)? {
        Ok((judge, best)) => shrink(judge, best, deadline, budget.runs, observer),
        Err(seen) => Ok(Outcome::NoFault(seen)),
    }
}

/// The reduced module and optimizer of a campaign's finding; `None` if it does not fail again.
pub(crate) fn reduce_finding(
    finding: &Finding,
    settings: &Settings,
    budget: Budget,
) -> Result<Option<(Module, Optimizer)>, Error> {
    let deadline = budget.deadline();
    let test = Test::Optimizer(finding.optimizer.clone(), settings.clone());
    // Running the optimizer again would cost a whole timeout if it hangs.
    let (text, known) = (finding.text.as_bytes(), finding.trial.outcome.clone().into_target());
    let Ok((judge, best)) = Judge::start(&finding.trial.source, Some(text), test, Some(known))?
    else {
        return Ok(None);
    };
    Ok(match shrink(judge, best, deadline, budget.runs, &mut |_, _| Ok(()))? {
        Outcome::Minimal(Progress { module, test: Test::Optimizer(optimizer, _), .. })
        | Outcome::Stopped(Progress { module, test: Test::Optimizer(optimizer, _), .. }) => {
            Some((module, optimizer))
        }
        _ => None,
    })
}

fn shrink(
    judge: Judge,
    best: Progress,
    deadline: Option<Instant>,
    most_runs: Option<u64>,
    observer: Observer<'_>,
) -> Result<Outcome, Error> {
    info!("reducing {} instructions", best.module.instruction_count());
    observer(&best, true)?;
    let mut reducer = Reducer {
        size: Size::of(&best.module),
        judge,
        best,
        run: None,
        deadline,
        most_runs,
        observer,
    };
    match reducer.minimize() {
        Ok(()) => Ok(Outcome::Minimal(reducer.best)),
        Err(Error::Interrupted) => Ok(Outcome::Stopped(reducer.best)),
        Err(error) => Err(error),
    }
}

struct Reducer<'a> {
    judge: Judge,
    best: Progress,
    size: Size,
    /// What the best module does on the witness, once a step has asked.
    run: Option<(Detail, Run)>,
    deadline: Option<Instant>,
    most_runs: Option<u64>,
    observer: Observer<'a>,
}

impl Reducer<'_> {
    fn minimize(&mut self) -> Result<(), Error> {
        self.drop_passes()?;
        // Fine steps have many places, so they wait until the coarse ones have nothing left to do.
        let mut level = 0;
        while let Some(steps) = STEPS.get(level) {
            info!("trying the steps of level {}", level + 1);
            let before = self.size;
            steps.iter().try_for_each(|step| self.apply(step))?;
            level = if self.size < before { 0 } else { level + 1 };
            if level == STEPS.len() && self.drop_passes()? {
                level = 0;
            }
        }
        for renames_globals in [true, false] {
            if self.attempt(names::canonical(&self.best.module, renames_globals), None)? {
                break;
            }
        }
        Ok(())
    }

    /// Ends the reduction, by the same way as Ctrl-C, once the budget is spent.
    fn check_budget(&self) -> Result<(), Error> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let is_spent = self.most_runs.is_some_and(|most| self.best.runs >= most);
        if is_late || is_spent || is_interrupted() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Tries a step on stretches of its places, from the last one back: uses come after definitions.
    fn apply(&mut self, step: &Step) -> Result<(), Error> {
        let mut places = self.edit(step, 0..0).1;
        let mut width = places;
        while width > 0 {
            let mut end = places;
            while end > 0 {
                self.check_budget()?;
                let start = end.saturating_sub(width);
                let edited = self.edit(step, start..end).0;
                if self.consider(edited, step.sweeps)? {
                    places = self.edit(step, 0..0).1;
                }
                end = start.min(places);
            }
            // Among a few places, halving costs more runs than it saves.
            width = match width.min(places.max(2)) {
                0 | 1 => 0,
                2..=6 => 1,
                wider => wider.div_ceil(2),
            };
        }
        Ok(())
    }

    /// The best module with a step applied to a stretch of places, and the number of all its places.
    fn edit(&mut self, step: &Step, stretch: std::ops::Range<usize>) -> (Module, usize) {
        if let Some(detail) = step.needs
            && self.run.as_ref().is_none_or(|(known, _)| *known < detail)
        {
            self.run = Some((detail, self.judge.observe(&mut self.best.module, detail)));
        }
        let mut module = self.best.module.clone();
        let mut picker = Picker::new(stretch, self.run.as_ref().map(|(_, run)| run));
        (step.edit)(&mut module, &mut picker);
        (module, picker.places())
    }

    fn consider(&mut self, mut edited: Module, sweeps: bool) -> Result<bool, Error> {
        tidy::mend(&self.best.module, &mut edited);
        if sweeps {
            tidy::sweep(&self.best.module, &mut edited);
        }
        if ir::verify_for(&edited, self.judge.rules()).is_err() {
            return Ok(false);
        }
        let mut candidate = ir::compact(&edited);
        Ok(self.judge.prepare(&mut candidate)
            && Size::of(&candidate) < self.size
            && self.attempt(candidate, None)?)
    }

    /// Makes a module the best if it shows the fault, under another test if one is given.
    fn attempt(&mut self, candidate: Module, test: Option<Test>) -> Result<bool, Error> {
        self.check_budget()?;
        let runs = self.best.runs;
        let size = Size::of(&candidate);
        let is_better = self.judge.accepts(candidate, test, &mut self.best)?;
        if is_better {
            info!(
                "run {} leaves {} instructions",
                self.best.runs,
                self.best.module.instruction_count()
            );
            (self.size, self.run) = (size, None);
        }
        if self.best.runs > runs {
            (self.observer)(&self.best, is_better)?;
        }
        Ok(is_better)
    }

    /// Leaves out each reference pass and flag that the fault does not need. Says whether any went.
    fn drop_passes(&mut self) -> Result<bool, Error> {
        let (mut index, mut has_dropped) = (0, false);
        while let Test::Optimizer(Optimizer::Reference(pipeline), settings) = &self.best.test
            && let Some(shorter) = without_word(pipeline, index)
        {
            let test = Test::Optimizer(Optimizer::Reference(shorter), settings.clone());
            let is_dropped = self.attempt(self.best.module.clone(), Some(test))?;
            has_dropped |= is_dropped;
            index += usize::from(!is_dropped);
        }
        Ok(has_dropped)
    }
}

/// The pipeline without one of its flags or passes, counted in that order. One pass always stays.
fn without_word(pipeline: &optimizer::Pipeline, index: usize) -> Option<optimizer::Pipeline> {
    let (mut shorter, flags) = (pipeline.clone(), pipeline.options.words());
    match index.checked_sub(flags.len()) {
        None => {
            shorter.options = optimizer::Options::default();
            let mut kept = flags[..index].iter().chain(&flags[index + 1..]);
            kept.try_for_each(|flag| shorter.options.set(flag)).ok()?;
        }
        Some(pass) if pass < shorter.passes.len() && shorter.passes.len() > 1 => {
            _ = shorter.passes.remove(pass)
        }
        Some(_) => return None,
    }
    Some(shorter)
}
