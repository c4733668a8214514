//! Whether a candidate shows the same fault as the input, at as few runs as can be.

use std::borrow::Cow;

use ir::{Dialect, Module};
use oracle::{Kind, Witness};

use super::run::{self, Detail, Run};
use super::{Budget, Progress, Test};
use crate::campaign::pack::{extract, pack};
use crate::{Error, Optimizer, Request, Settings, Symptom, Target, Trial, steps};

/// Cutting code makes loops endless, so a candidate gets only this much more fuel than the best needs.
const FUEL_FACTOR: u64 = 4;
const LEAST_FUEL: u64 = 20_000;
/// On so few instructions, a long search is cheap.
const SMALL: usize = 16;

/// What of a fault must stay. A crash always keeps its signature, and a witness that needs no undef,
/// poison or interposed definition never comes to need one.
#[derive(Clone, Default)]
pub(crate) struct Keep {
    /// A wrong result may show in another way, such as a value in place of a branch on it.
    pub(crate) any_symptom: bool,
    /// The witness may come to need poison after all.
    pub(crate) any_poison: bool,
    /// The pass to blame.
    pub(crate) pass: Option<String>,
}

pub(super) struct Candidate {
    pub(super) module: Module,
    /// For a command.
    pub(super) text: Option<Vec<u8>>,
}

pub(super) enum Finds {
    /// With the trial, unless the test is a script.
    Same(Option<Box<Trial<'static>>>),
    Other(Symptom),
    Nothing,
}

pub(super) struct Judge {
    keep: Keep,
    pub(super) budget: Budget,
    settings: Settings,
    /// Of the best module, if the fault is a change of behaviour.
    witness: Option<Witness>,
    /// What the best module's run on the witness takes.
    fuel_used: Option<u64>,
    /// Of the optimizer's crash or invalid output, if that is the fault.
    breakage: Option<String>,
    /// How many instructions and parameters the best module has.
    counts: [usize; 2],
}

fn counts(module: &Module) -> [usize; 2] {
    [
        module.instruction_count(),
        module.functions.values().map(|function| function.params.len()).sum(),
    ]
}

impl Judge {
    pub(super) fn new(first: &Progress, keep: Keep, budget: Budget) -> Self {
        let settings = match &first.test {
            Test::Optimizer(_, settings) => settings.clone(),
            Test::Script(_) => Settings::default(),
        };
        let breakage = first.trial.as_ref().and_then(Trial::breakage_signature);
        let mut judge = Self {
            keep,
            budget,
            settings,
            witness: None,
            fuel_used: None,
            breakage,
            counts: [0; 2],
        };
        judge.adopt(first);
        judge
    }

    pub(super) fn adopt(&mut self, best: &Progress) {
        self.counts = counts(&best.module);
        self.witness = best.trial.as_ref().and_then(Trial::witness).cloned();
        let fuel_used =
            |witness: &Witness| run::fuel_used(&best.module, &witness.input, self.settings.fuel);
        self.fuel_used = self.witness.as_ref().and_then(fuel_used);
    }

    pub(super) fn take_input_of(&mut self, other: &Progress) {
        if let (Some(own), Some(theirs)) =
            (&mut self.witness, other.trial.as_ref().and_then(Trial::witness))
        {
            own.input.clone_from(&theirs.input);
        }
    }

    /// What a module does on the witness. The values that it had are interned in it.
    pub(super) fn observe(&self, module: &mut Module, detail: Detail) -> Run {
        match (&self.witness, self.fuel_used) {
            (Some(witness), Some(fuel)) => Run::observe(module, witness, fuel, detail),
            _ => Run::default(),
        }
    }

    /// An untrue profile is a fault only where the source's is true, and every cut changes the counts.
    /// Returns false for a candidate that needs them and has no run that ends.
    pub(super) fn prepare(&self, candidate: &mut Module) -> bool {
        !self.is_about(Kind::Profile)
            || oracle::measure_profile(candidate, &self.frugal().oracle_options())
    }

    fn is_about(&self, kind: Kind) -> bool {
        self.witness.as_ref().is_some_and(|witness| witness.kind == kind)
    }

    fn frugal(&self) -> Settings {
        Settings { fuel: self.fuel(), ..self.budget.bound(&self.settings) }
    }

    /// The witness says nothing about a candidate whose entries have gone or have new names.
    pub(super) fn fails_on_witness(&self, candidate: &Module) -> bool {
        self.witness.as_ref().is_some_and(|witness| {
            !self.shifts_arguments(candidate)
                && witness.input.entries().all(|entry| candidate.find_function(entry).is_some())
                && run::fuel_used(candidate, &witness.input, self.fuel()).is_none()
        })
    }

    /// Whether only parameters have gone from a small module, so that the witness gives the others wrong values.
    fn shifts_arguments(&self, candidate: &Module) -> bool {
        let [instructions, parameters] = counts(candidate);
        instructions == self.counts[0] && instructions <= SMALL && parameters < self.counts[1]
    }

    fn fuel(&self) -> u64 {
        // Showing that a target never ends takes fuel that the source's run does not tell.
        let least = if self.is_about(Kind::Hang) { Settings::campaign(0).fuel } else { LEAST_FUEL };
        let enough = self
            .fuel_used
            .map_or(Settings::campaign(0).fuel, |used| used.saturating_mul(FUEL_FACTOR).max(least));
        enough.min(self.settings.fuel)
    }

    /// A crash would spoil every batch, and another command than `opt` may go by names.
    pub(super) fn can_batch(&self, test: &Test) -> bool {
        self.witness.is_some()
            && matches!(test, Test::Optimizer(Optimizer::External(external), _) if external.opt().is_some())
    }

    /// What one start of the optimizer makes of each candidate, as far as they fit in one module.
    pub(super) fn optimize_together(
        &self,
        test: &Test,
        candidates: &[Candidate],
    ) -> Result<Vec<Option<Module>>, Error> {
        let modules: Vec<_> = candidates.iter().map(|candidate| &candidate.module).collect();
        let batches = pack(&modules, &Vec::from_iter(0..modules.len()), usize::MAX).0;
        let (Test::Optimizer(optimizer, _), Some(batch)) =
            (test, batches.first().filter(|batch| batch.members.len() > 1))
        else {
            return Ok(Vec::new());
        };
        let output = match optimizer.optimize_within(self.budget.time_left(), &batch.module, None) {
            Ok(Ok(optimized)) => optimized.module,
            Err(error) if !error.is_mismatch() => return Err(error),
            _ => return Ok(Vec::new()),
        };
        let roots = batch.roots(&output);
        let target =
            |index| batch.members.contains(&index).then(|| extract(&output, &roots, index))?;
        Ok((0..modules.len()).map(target).collect())
    }

    /// `made` is what the optimizer makes of the candidate, if that is known.
    pub(super) fn judge(
        &self,
        test: &Test,
        candidate: &Candidate,
        made: Option<Module>,
    ) -> Result<Finds, Error> {
        let text = candidate.text.as_deref();
        let optimizer = match test {
            Test::Script(script) => {
                let seen = script.run(text.unwrap_or_default(), self.budget.time_left())?;
                return Ok(seen.map_or(Finds::Nothing, |()| Finds::Same(None)));
            }
            Test::Optimizer(optimizer, _) => optimizer,
        };
        let source = as_read(&candidate.module, text, optimizer.dialect());
        let target = made.as_ref().map_or(Target::Optimize(optimizer, text), Target::of);
        let trial = match self.search(&source, target) {
            Err(error) if error.is_mismatch() => None,
            // The entry that the settings name has gone.
            Err(Error::NoEntry(_) | Error::NoProgram) => None,
            trial => trial?,
        };
        let Some((trial, symptom)) =
            trial.and_then(|trial| trial.symptom().map(|symptom| (trial, symptom)))
        else {
            return Ok(Finds::Nothing);
        };
        if !self.has_the_symptom(&trial) {
            return Ok(Finds::Other(symptom));
        }
        let is_the_pass = |pass: &String| {
            let blamed = steps::blame(&trial, optimizer, text, &self.frugal())?;
            Ok::<_, Error>(blamed.first().is_some_and(|blame| blame.step.pass == *pass))
        };
        let stays = (!trial.needs_exotic_input() || self.allows_exotic_input())
            && self.keep.pass.as_ref().map_or(Ok(true), is_the_pass)?;
        Ok(if stays { Finds::Same(Some(Box::new(trial.into_owned()))) } else { Finds::Nothing })
    }

    fn allows_exotic_input(&self) -> bool {
        self.keep.any_poison || self.witness.as_ref().is_none_or(Witness::is_exotic)
    }

    fn has_the_symptom(&self, trial: &Trial<'_>) -> bool {
        let is_wrong_result =
            |kind| matches!(kind, Kind::Value | Kind::Memory | Kind::Events | Kind::NewUb);
        // A plainly wrong value can show in native code, so it is never traded for one of these.
        let is_subtle =
            |witness: &Witness| witness.kind == Kind::NewUb || witness.signature.contains(" is ");
        match (&self.witness, trial.witness()) {
            (Some(old), Some(new)) => {
                (old.kind, &old.signature) == (new.kind, &new.signature)
                    || self.keep.any_symptom
                        && is_wrong_result(old.kind)
                        && (is_wrong_result(new.kind) || new.kind == Kind::Errno)
                        && (is_subtle(old) || !is_subtle(new))
            }
            _ => self.breakage.is_some() && self.breakage == trial.breakage_signature(),
        }
    }

    /// The result must fail a plain check, so the old witness alone is not enough to accept a
    /// candidate. It does tell when a long search is worth its time.
    fn search<'a>(
        &self,
        source: &'a Module,
        target: Target<'a>,
    ) -> Result<Option<Trial<'a>>, Error> {
        let settings = self.frugal();
        let quick = Settings { inputs: 0, prove: false, ..settings.clone() };
        let mut trial = Request::new(source, target, &quick).run()?;
        if let (None, Some(witness), 1..) = (trial.kind(), &self.witness, settings.inputs) {
            let replayed = trial.again(&settings, Some(&witness.input))?;
            if !self.has_the_symptom(&replayed) && !self.shifts_arguments(source) {
                return Ok(None);
            }
            trial = replayed.again(&settings, None)?;
        }
        if self.allows_exotic_input() {
            Ok(Some(trial))
        } else {
            trial.plainest(&settings).map(Some)
        }
    }
}

/// The module that the optimizer sees: an old dialect cannot say all that a module promises.
pub(super) fn as_read<'a>(
    module: &'a Module,
    text: Option<&[u8]>,
    dialect: Dialect,
) -> Cow<'a, Module> {
    let read = text.filter(|_| dialect != Dialect::LATEST).and_then(|text| ir::read(text).ok());
    read.filter(|read| ir::verify_for(read, dialect).is_ok())
        .map_or(Cow::Borrowed(module), Cow::Owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counting_to(end: u32) -> Module {
        let text = format!(
            "define i32 @main() {{
            entry:
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %next, %loop ]
              %next = add i32 %i, 1
              %more = icmp ult i32 %next, {end}
              br i1 %more, label %loop, label %done
            done:
              ret i32 0
            }}"
        );
        ir::read(text.as_bytes()).unwrap()
    }

    #[test]
    fn a_profile_is_not_measured_on_a_candidate_that_runs_far_longer_than_the_best() {
        let settings = Settings { profile: true, measured: true, ..Settings::default() };
        let mut source = counting_to(4);
        assert!(oracle::measure_profile(&mut source, &settings.oracle_options()));
        let untrue = ir::print(&source).replace("i32 30000", "i32 10");
        let target = Target::Text(untrue.into(), None);
        let trial = Request::new(&source, target, &settings).run().unwrap().into_owned();
        let test = Test::Optimizer(Optimizer::Reference(Default::default()), settings);
        let judge =
            Judge::new(&Progress::of(trial, None, test), Keep::default(), Budget::default());

        assert!(judge.prepare(&mut counting_to(100)));
        assert!(!judge.prepare(&mut counting_to(1_000_000)));
    }
}
