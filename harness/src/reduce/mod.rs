//! Cuts a module down to the few instructions that still show one fault.
//!
//! Each *step* (`steps`) knows one kind of edit, and numbers the places where it applies. The
//! `reducer` tries it on all of them at once, then on ever smaller stretches. An edited module is
//! mended and swept (`tidy`), and becomes a candidate only if it is valid and strictly smaller
//! (`size`), so reduction always ends. The `judge` says whether it shows the same fault, and
//! `pipeline` cuts down the optimizer's passes.
//!
//! Apart from its limit on time, the result depends neither on the clock nor on the number of jobs.

mod cursor;
mod judge;
mod names;
pub(crate) mod pipeline;
mod reducer;
mod run;
mod script;
mod size;
mod steps;
mod tidy;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use ir::Module;

pub(crate) use self::judge::Keep;
pub use self::pipeline::Alone;
use self::reducer::Reducer;
pub use self::script::Script;
use crate::finding::Finding;
use crate::optimizer::print_for;
use crate::{Error, Optimizer, Request, Settings, Symptom, Target, Trial, is_interrupted};

/// What defines the fault.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a reduction has one")]
pub enum Test {
    /// A counterexample for this optimizer that a check with these settings finds.
    Optimizer(Optimizer, Settings),
    Script(Script),
}

impl Test {
    fn reads_text(&self) -> bool {
        !matches!(self, Self::Optimizer(Optimizer::Reference(_), _))
    }

    fn dialect(&self) -> ir::Dialect {
        match self {
            Self::Optimizer(optimizer, _) => optimizer.dialect(),
            Self::Script(script) => script.dialect,
        }
    }
}

/// When to stop early, with the best module so far. Ctrl-C does that too.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub deadline: Option<Instant>,
    /// Runs of the optimizer or the script.
    pub runs: Option<u64>,
    /// How many runs of a command may go on at once, if more than one.
    pub jobs: usize,
}

impl Budget {
    /// Why nothing more may be tried after so many runs, if that is so.
    pub(crate) fn stop(self, runs: u64) -> Option<Stop> {
        let reasons = [
            (Stop::Interrupt, is_interrupted()),
            (Stop::Time, self.time_left() == Some(Duration::ZERO)),
            (Stop::Runs, self.runs.is_some_and(|most| runs >= most)),
        ];
        reasons.into_iter().find_map(|(stop, holds)| holds.then_some(stop))
    }

    pub(crate) fn time_left(self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The settings of a check that starts now.
    pub(crate) fn bound(self, settings: &Settings) -> Settings {
        Settings { time: self.time_left(), ..settings.clone() }
    }
}

/// Why a reduction ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// There was nothing left to try.
    Minimal,
    Runs,
    Time,
    Interrupt,
}

/// The smallest module so far, and how it was reached.
#[derive(Clone)]
pub struct Progress {
    pub module: Module,
    /// The text that was tested, where a command read it.
    text: Option<Vec<u8>>,
    /// With only the reference passes and flags that the fault needs.
    pub test: Test,
    /// `None` for a script, which does not say what it sees.
    trial: Option<Trial<'static>>,
    pub runs: u64,
    /// The first module, as text, for each other symptom that was met on the way.
    pub others: BTreeMap<Symptom, String>,
}

impl Progress {
    /// The start of a reduction, from a counterexample that `test` gave on this text.
    pub(crate) fn of(trial: Trial<'static>, text: Option<&[u8]>, test: Test) -> Self {
        Self {
            module: Module::clone(&trial.source),
            text: text.filter(|_| test.reads_text()).map(<[u8]>::to_vec),
            test,
            trial: Some(trial),
            runs: 1,
            others: BTreeMap::new(),
        }
    }

    /// Runs the test on the input. The inner error says what was seen in place of a fault.
    pub(crate) fn first(
        module: &Module,
        text: Option<&[u8]>,
        mut test: Test,
    ) -> Result<Result<Self, String>, Error> {
        let printed = match text {
            None if test.reads_text() => Some(print_for(module, test.dialect())?.into_bytes()),
            _ => None,
        };
        let (source, text) = (
            judge::as_read(module, printed.as_deref(), test.dialect()),
            text.or(printed.as_deref()),
        );
        let (optimizer, settings) = match &mut test {
            Test::Optimizer(optimizer, settings) => (&*optimizer, &*settings),
            Test::Script(script) => {
                let seen = script.run_first(text.unwrap_or_default())?;
                let (module, text) = (module.clone(), text.map(<[u8]>::to_vec));
                return Ok(seen
                    .map(|()| Self {
                        module,
                        text,
                        test,
                        trial: None,
                        runs: 1,
                        others: BTreeMap::new(),
                    })
                    .map_err(|seen| format!("the script finds the input uninteresting: {seen}")));
            }
        };
        // Every check starts with the same few inputs, and they often suffice.
        let quick = Settings { inputs: 0, prove: false, ..settings.clone() };
        let mut trial = Request::new(&source, Target::Optimize(optimizer, text), &quick).run()?;
        if trial.kind().is_none() {
            trial = trial.again(settings, None)?;
        }
        Ok(match trial.kind() {
            Some(_) => Ok(Self::of(trial.plainest(settings)?.into_owned(), text, test)),
            None => Err(trial.describe([None; 2]).trim_end().to_owned()),
        })
    }

    /// The module as text that the test reads.
    pub fn text(&self) -> Vec<u8> {
        self.text.clone().unwrap_or_else(|| ir::print(&self.module).into_bytes())
    }

    /// The counterexample. `None` for a script.
    pub fn into_trial(self) -> Option<Trial<'static>> {
        self.trial
    }

    pub(crate) fn trial(&self) -> Option<&Trial<'static>> {
        self.trial.as_ref()
    }

    pub fn symptom(&self) -> Option<Symptom> {
        self.trial.as_ref()?.symptom()
    }

    /// `None` for a script.
    pub(crate) fn finding(&self) -> Option<Finding> {
        let Test::Optimizer(optimizer, settings) = &self.test else { return None };
        Finding::of(optimizer.clone(), self.trial.clone()?, settings).ok()
    }
}

pub struct Reduction {
    pub best: Progress,
    pub stop: Stop,
    /// The fault is lost when the module is printed again, so whole lines were taken out in place of the steps.
    pub by_lines: bool,
    /// The test did not give the same answer each time.
    pub is_flaky: bool,
    pub alone: Option<Alone>,
}

/// Hears of every run, with whether it gave a new best module. The input counts as the first.
pub type Observer<'a> = &'a mut dyn FnMut(&Progress, bool) -> Result<(), Error>;

/// How often a command must show the fault on the result. One that is slow is asked less often.
const CONFIRMATIONS: [usize; 2] = [5, 2];
const SLOW: Duration = Duration::from_secs(2);

/// Reduces a valid module. `text` is the clean text that it was read from, if there is one. The inner
/// error says what was seen in place of a fault.
pub fn reduce(
    module: &Module,
    mut text: Option<&[u8]>,
    mut test: Test,
    budget: Budget,
    observer: Observer<'_>,
) -> Result<Result<Reduction, String>, Error> {
    let mut module = Cow::Borrowed(module);
    if let Test::Optimizer(_, settings) = &mut test {
        // The text does not hold a profile that is measured here. The judge measures the candidates'.
        if settings.measure_profile(&mut module, &settings.oracle_options()) {
            text = None;
        }
        settings.measured = true;
    }
    let started = Instant::now();
    let first = match Progress::first(&module, text, test)? {
        Ok(first) => first,
        Err(seen) => return Ok(Err(seen)),
    };
    let confirmations = CONFIRMATIONS[usize::from(started.elapsed() > SLOW)];
    observer(&first, true)?;
    from_blame(first, budget, confirmations, observer).map(Ok)
}

/// Keeps the symptom and the pass to blame.
pub(crate) fn from_blame(
    first: Progress,
    budget: Budget,
    confirmations: usize,
    observer: Observer<'_>,
) -> Result<Reduction, Error> {
    let start = || {
        let blame = pipeline::blame(&first, budget)?;
        Ok((
            blame.as_ref().map(|blame| blame.step.pass.clone()),
            pipeline::isolated(&first, blame, budget)?,
        ))
    };
    let (pass, isolated) = match start() {
        Err(Error::Interrupted | Error::Unfinished(_)) => (None, None),
        start => start?,
    };
    let small = isolated
        .map(|step| shrink(step, Keep::default(), budget, &mut |best, _| observer(best, false)))
        .transpose()?;
    let mut reducer = Reducer::new(first, Keep { pass, ..Keep::default() }, budget, observer);
    reducer.confirmations = reducer.confirmations.max(confirmations);
    pipeline::finish(reducer, small)
}

/// Reduces the module under the test as it is.
pub(crate) fn shrink(
    first: Progress,
    keep: Keep,
    budget: Budget,
    observer: Observer<'_>,
) -> Result<Reduction, Error> {
    Reducer::new(first, keep, budget, observer).run()
}

/// As [`from_blame`], where `small` is what the blamed pass alone was reduced to, if it goes wrong alone.
pub(crate) fn shrink_with_pipeline(
    first: Progress,
    small: Option<Reduction>,
    keep: Keep,
    budget: Budget,
) -> Result<Reduction, Error> {
    pipeline::finish(Reducer::new(first, keep, budget, &mut |_, _| Ok(())), small)
}
