//! Makes candidates, has them judged, and keeps the best.
//!
//! Several candidates may be judged at once. In several processes, the first that shows the fault wins and
//! the later ones are forgotten, as if they had been tried one by one. In one start of `opt`, the smallest wins.

use std::ops::Range;

use ir::Module;
use log::info;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::cursor::{Cursor, thin};
use super::judge::{Candidate, Finds, Judge, Keep};
use super::run::{Detail, Run};
use super::size::Size;
use super::steps::{Picker, Step};
use super::{Budget, Observer, Progress, Reduction, Stop, Test, names, pipeline, tidy};
use crate::{Error, Optimizer, parallel, text};

/// More of them tell little: most are the fault at hand, seen in another way.
const MOST_OTHER_FAULTS: usize = 8;
/// One start of `opt` takes this many candidates, if they have no more than this many instructions.
const BATCH: usize = 64;
const BATCH_INSTRUCTIONS: usize = 2400;

pub(super) struct Reducer<'a> {
    judge: Judge,
    pub(super) best: Progress,
    /// The earlier best modules, to go back to if a later one turns out not to show the fault.
    earlier: Vec<Progress>,
    size: Size,
    /// What the best module does on the witness, once a step has asked.
    run: Option<(Detail, Run)>,
    /// Digests of the texts that a command has been asked about.
    tried: FxHashSet<u128>,
    pub(super) budget: Budget,
    /// How often a command runs again on the result.
    pub(super) confirmations: usize,
    batches: bool,
    observer: Observer<'a>,
}

impl<'a> Reducer<'a> {
    pub(super) fn new(best: Progress, keep: Keep, budget: Budget, observer: Observer<'a>) -> Self {
        let judge = Judge::new(&best, keep, budget);
        let batches = judge.can_batch(&best.test);
        Self {
            judge,
            size: Size::of(&best.module),
            best,
            earlier: Vec::new(),
            run: None,
            tried: FxHashSet::default(),
            budget,
            confirmations: batches.into(),
            batches,
            observer,
        }
    }

    pub(super) fn run(self) -> Result<Reduction, Error> {
        self.run_unless(false)
    }

    /// Only confirms the best module if that `is_minimal`.
    pub(super) fn run_unless(mut self, is_minimal: bool) -> Result<Reduction, Error> {
        info!("reducing {} instructions", self.best.module.instruction_count());
        let (mut by_lines, mut is_flaky) = (false, false);
        let mut work = || {
            by_lines = !is_minimal && self.needs_its_text()?;
            match by_lines {
                true => self.drop_lines()?,
                false if is_minimal => {}
                false => self.minimize()?,
            }
            is_flaky = !self.confirm()?;
            // The other candidates of a batch can have an influence.
            if is_flaky && std::mem::take(&mut self.batches) {
                self.tried.clear();
                self.minimize()?;
                is_flaky = !self.confirm()?;
            }
            Ok(())
        };
        let stop = match work() {
            Ok(()) => Stop::Minimal,
            Err(Error::Interrupted | Error::Unfinished(_)) => {
                self.budget.stop(self.best.runs).unwrap_or(Stop::Time)
            }
            Err(error) => return Err(error),
        };
        Ok(Reduction { best: self.best, stop, by_lines, is_flaky, alone: None })
    }

    /// Ends the reduction, by the same way as Ctrl-C, once the budget is spent.
    fn check_budget(&self) -> Result<(), Error> {
        self.budget.stop(self.best.runs).map_or(Ok(()), |_| Err(Error::Interrupted))
    }

    fn minimize(&mut self) -> Result<(), Error> {
        self.drop_passes()?;
        let mut cursor = Cursor::default();
        loop {
            let mut ahead = self.look_ahead(&mut cursor)?;
            if self.batches {
                ahead.sort_by_cached_key(|(_, candidate)| Size::of(&candidate.module));
            }
            let (cursors, candidates): (Vec<_>, Vec<_>) = ahead.into_iter().unzip();
            if candidates.is_empty() {
                if !self.drop_passes()? {
                    break;
                }
                cursor = Cursor::default();
            } else if let Some(winner) = self.try_in_order(candidates, None)? {
                cursor = cursors[winner];
                cursor.succeeded(|step| self.edit(step, 0..0).1);
            }
        }
        for renames_globals in [true, false] {
            if self.attempt(names::canonical(&self.best.module, renames_globals), None)? {
                break;
            }
        }
        self.check_budget()
    }

    /// The next candidates, as many as are judged at once, each with the cursor just after it.
    fn look_ahead(&mut self, cursor: &mut Cursor) -> Result<Vec<(Cursor, Candidate)>, Error> {
        let wanted = match self.batches {
            true => {
                (BATCH_INSTRUCTIONS / self.best.module.instruction_count().max(1)).clamp(1, BATCH)
            }
            false if self.best.test.reads_text() => self.budget.jobs.max(1),
            false => 1,
        };
        let (mut found, mut level) = (Vec::<(Cursor, Candidate)>::new(), cursor.level());
        while found.len() < wanted
            && let Some((step, stretch)) = cursor.next(|step| self.edit(step, 0..0).1)
        {
            self.check_budget()?;
            if std::mem::replace(&mut level, cursor.level()) != level {
                info!("trying the steps of level {level}");
            }
            let edited = self.edit(step, stretch).0;
            let is_new = |new: &Candidate| {
                new.text.is_none() || found.iter().all(|old| old.1.text != new.text)
            };
            let candidate =
                self.tidied(edited, step.sweeps).and_then(|module| self.candidate(module));
            found.extend(candidate.filter(is_new).map(|candidate| (*cursor, candidate)));
        }
        Ok(found)
    }

    /// The best module with a step applied to a stretch of places, and the number of all its places.
    fn edit(&mut self, step: &Step, stretch: Range<usize>) -> (Module, usize) {
        if let Some(detail) = step.needs
            && self.run.as_ref().is_none_or(|(known, _)| *known < detail)
        {
            self.run = Some((detail, self.judge.observe(&mut self.best.module, detail)));
        }
        let mut module = self.best.module.clone();
        let mut picker =
            Picker::new(stretch, step.needs.and(self.run.as_ref()).map(|(_, run)| run));
        (step.edit)(&mut module, &mut picker);
        (module, picker.places())
    }

    /// `None` unless the edit leads to a module that is valid and smaller.
    fn tidied(&self, mut edited: Module, sweeps: bool) -> Option<Module> {
        tidy::mend(&self.best.module, &mut edited);
        if sweeps {
            tidy::sweep(&self.best.module, &mut edited);
        }
        ir::verify_for(&edited, self.best.test.dialect()).ok()?;
        let mut module = ir::compact(&edited);
        (self.judge.prepare(&mut module) && Size::of(&module) < self.size).then_some(module)
    }

    /// `None` if the module is not worth a run of a command.
    fn candidate(&self, module: Module) -> Option<Candidate> {
        if !self.best.test.reads_text() {
            return Some(Candidate { module, text: None });
        }
        let text = ir::print_for(&module, self.best.test.dialect()).ok()?.into_bytes();
        (!self.tried.contains(&xxh3_128(&text)) && !self.judge.fails_on_witness(&module))
            .then_some(Candidate { module, text: Some(text) })
    }

    /// Makes a module the best if it shows the fault, under another test if one is given.
    fn attempt(&mut self, module: Module, test: Option<Test>) -> Result<bool, Error> {
        self.check_budget()?;
        let candidate = self.candidate(module);
        Ok(self.try_in_order(candidate.into_iter().collect(), test)?.is_some())
    }

    /// As [`Reducer::attempt`], for a module that has nothing to do with the witness, and whatever is left of the budget.
    pub(super) fn start_from(&mut self, other: &Progress) -> Result<bool, Error> {
        let candidate = Candidate { module: other.module.clone(), text: other.text.clone() };
        self.judge.budget = Budget::default();
        self.judge.take_input_of(other);
        let winner = crate::interrupt::deferred(|| self.try_in_order(vec![candidate], None));
        self.judge.budget = self.budget;
        self.judge.adopt(&self.best);
        Ok(winner?.is_some())
    }

    /// Makes the first candidate that shows the fault the best, and says which that is.
    fn try_in_order(
        &mut self,
        candidates: Vec<Candidate>,
        other_test: Option<Test>,
    ) -> Result<Option<usize>, Error> {
        let test = other_test.clone().unwrap_or_else(|| self.best.test.clone());
        let (mut targets, mut answers) = (Vec::new(), Vec::new());
        if self.batches && candidates.len() > 1 {
            targets = self.judge.optimize_together(&test, &candidates)?;
            self.best.runs += 1;
        } else if candidates.len() > 1 {
            answers =
                parallel::each(&candidates, |candidate| self.judge.judge(&test, candidate, None))?;
        }
        let (mut targets, mut answers) = (targets.into_iter(), answers.into_iter());
        for (index, candidate) in candidates.into_iter().enumerate() {
            let target = targets.next().flatten();
            self.best.runs += u64::from(target.is_none());
            self.tried.extend(candidate.text.as_deref().map(xxh3_128));
            match answers.next().unwrap_or_else(|| self.judge.judge(&test, &candidate, target))? {
                Finds::Same(trial) => {
                    let Candidate { module, text } = candidate;
                    // Under another test they would not be reproduced by the command that is shown.
                    let others = Some(std::mem::take(&mut self.best.others))
                        .filter(|_| other_test.is_none());
                    let (runs, others) = (self.best.runs, others.unwrap_or_default());
                    let trial = trial.map(|trial| *trial);
                    let earlier =
                        self.adopt(Progress { module, text, test, trial, runs, others })?;
                    self.earlier.extend(earlier.test.reads_text().then_some(earlier));
                    return Ok(Some(index));
                }
                Finds::Other(symptom)
                    if other_test.is_none() && self.best.others.len() < MOST_OTHER_FAULTS =>
                {
                    let printed =
                        || ir::print_for(&candidate.module, test.dialect()).unwrap_or_default();
                    self.best.others.entry(symptom).or_insert_with(printed);
                }
                Finds::Other(_) | Finds::Nothing => {}
            }
        }
        (self.observer)(&self.best, false)?;
        Ok(None)
    }

    /// Returns the best until now.
    fn adopt(&mut self, best: Progress) -> Result<Progress, Error> {
        info!("run {} leaves {} instructions", best.runs, best.module.instruction_count());
        self.judge.adopt(&best);
        (self.size, self.run) = (Size::of(&best.module), None);
        (self.observer)(&best, true)?;
        Ok(std::mem::replace(&mut self.best, best))
    }

    /// Whether one more run of a command shows the fault on this text of the best module.
    fn shows(&mut self, text: Vec<u8>) -> Result<bool, Error> {
        self.check_budget()?;
        self.best.runs += 1;
        let candidate = Candidate { module: self.best.module.clone(), text: Some(text) };
        Ok(matches!(self.judge.judge(&self.best.test, &candidate, None)?, Finds::Same(_)))
    }

    /// Whether the fault is in the way that the input is written. Asking twice rules out most flaky tests.
    fn needs_its_text(&mut self) -> Result<bool, Error> {
        let Some(text) = self.best.text.clone() else { return Ok(false) };
        let printed =
            ir::print_for(&self.best.module, self.best.test.dialect()).map(String::into_bytes);
        let Ok(printed) = printed else { return Ok(true) };
        Ok(printed != text && !self.shows(printed.clone())? && !self.shows(printed)?)
    }

    fn drop_lines(&mut self) -> Result<(), Error> {
        let whole = self.best.text();
        thin(whole.split_inclusive(|&byte| byte == b'\n').collect(), |lines| {
            self.check_budget()?;
            let Ok((text, module)) = text::parse("", lines.concat(), None) else {
                return Ok(false);
            };
            Ok(self.try_in_order(vec![Candidate { module, text: Some(text) }], None)?.is_some())
        })
    }

    /// Goes back to the latest module that shows the fault in most runs. Says whether all runs did.
    fn confirm(&mut self) -> Result<bool, Error> {
        let mut is_steady = true;
        while let Some(text) = self.best.text.clone() {
            let mut shown = 0;
            for _ in 0..self.confirmations {
                shown += usize::from(self.shows(text.clone())?);
            }
            is_steady &= shown == self.confirmations;
            let Some(earlier) = self.earlier.pop_if(|_| shown * 2 < self.confirmations) else {
                break;
            };
            let others = std::mem::take(&mut self.best.others);
            self.adopt(Progress { runs: self.best.runs, others, ..earlier })?;
        }
        Ok(is_steady)
    }

    /// Leaves out each reference pass and flag that the fault does not need. Says whether any went.
    fn drop_passes(&mut self) -> Result<bool, Error> {
        let (mut index, mut has_dropped) = (0, false);
        while let Test::Optimizer(Optimizer::Reference(pipeline), settings) = &self.best.test
            && let Some(shorter) = pipeline::without_word(pipeline, index)
        {
            let test = Test::Optimizer(Optimizer::Reference(shorter), settings.clone());
            let is_dropped = self.attempt(self.best.module.clone(), Some(test))?;
            has_dropped |= is_dropped;
            index += usize::from(!is_dropped);
        }
        Ok(has_dropped)
    }
}
