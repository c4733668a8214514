//! Whether a candidate shows the same fault as the input, at as few runs as can be.

use std::borrow::Cow;

use ir::{Dialect, Module};
use oracle::{Kind, Verdict, Witness};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::run::{self, Detail, Run};
use super::{Progress, Test};
use crate::check::Outcome;
use crate::{Error, Optimizer, Request, Settings, Symptom, Target};

/// More of them tell little: most are the fault at hand, seen in another way.
const MOST_OTHER_FAULTS: usize = 8;
/// Cutting code makes loops endless, so a candidate gets only this much more fuel than the best needs.
const FUEL_FACTOR: u64 = 4;
const LEAST_FUEL: u64 = 20_000;

pub(super) struct Judge {
    dialect: Dialect,
    /// Of the best module, if the fault is a change of behaviour.
    witness: Option<Box<Witness>>,
    /// What the best module's run on the witness takes.
    fuel_used: Option<u64>,
    /// Digests of the texts that have been candidates for a command.
    tried: FxHashSet<u128>,
    settings: Settings,
}

impl Judge {
    /// Finds the input's fault, or else says what was seen. `known` is what the optimizer makes of
    /// the input, if it has already been run.
    pub(super) fn start(
        module: &Module,
        text: Option<&[u8]>,
        test: Test,
        known: Option<Target<'_>>,
    ) -> Result<Result<(Self, Progress), String>, Error> {
        let (dialect, settings) = match &test {
            Test::Optimizer(optimizer, settings) => (optimizer.dialect(), settings.clone()),
            Test::Script(script) => (script.dialect, Settings::default()),
        };
        let mut judge =
            Self { dialect, witness: None, fuel_used: None, tried: FxHashSet::default(), settings };
        let mut best = Progress {
            module: module.clone(),
            text: None,
            test,
            symptom: None,
            runs: 1,
            others: Default::default(),
        };
        let printed = |module| crate::optimizer::print_for(module, dialect).map(String::into_bytes);
        if !matches!(best.test, Test::Optimizer(Optimizer::Reference(_), _)) {
            best.text = Some(text.map_or_else(|| printed(module), |text| Ok(text.to_vec()))?);
        }
        let (optimizer, settings) = match &best.test {
            Test::Optimizer(optimizer, settings) => (optimizer, settings),
            Test::Script(script) => {
                return Ok(script
                    .run(&best.text())?
                    .map(|()| (judge, best))
                    .map_err(|seen| format!("the script finds the input uninteresting: {seen}")));
            }
        };
        let source = judge.as_read(module, best.text.as_deref().filter(|_| text.is_none()));
        let target = known.unwrap_or(Target::Optimize(optimizer, best.text.as_deref()));
        // Every check starts with the same few inputs, and they often suffice.
        let quick = Settings { inputs: 0, prove: false, ..settings.clone() };
        let mut trial = Request::new(&source, target, &quick).run()?;
        if trial.kind().is_none() {
            trial = Request::new(&source, trial.outcome.into_target(), settings).run()?;
        }
        best.symptom = trial.symptom();
        if best.symptom.is_none() {
            return Ok(Err(trial.describe([None; 2]).trim_end().to_owned()));
        }
        judge.adopt(module, trial.outcome);
        Ok(Ok((judge, best)))
    }

    /// Whose rules a candidate must pass.
    pub(super) fn rules(&self) -> Dialect {
        self.dialect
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
        Settings { fuel: self.fuel(), ..self.settings.clone() }
    }

    /// Makes the candidate the best if it shows the fault, under `other_test` if there is one.
    pub(super) fn accepts(
        &mut self,
        candidate: Module,
        other_test: Option<Test>,
        best: &mut Progress,
    ) -> Result<bool, Error> {
        let test = other_test.as_ref().unwrap_or(&best.test);
        let mut text = None;
        if !matches!(test, Test::Optimizer(Optimizer::Reference(_), _)) {
            let Ok(printed) = ir::print_for(&candidate, self.dialect) else { return Ok(false) };
            let is_ruled_out = !self.tried.insert(xxh3_128(printed.as_bytes()))
                || self.fails_on_witness(&candidate);
            if is_ruled_out {
                return Ok(false);
            }
            text = Some(printed.into_bytes());
        }

        best.runs += 1;
        match test {
            Test::Script(script) => {
                if script.run(text.as_deref().unwrap_or_default())?.is_err() {
                    return Ok(false);
                }
            }
            Test::Optimizer(optimizer, _) => {
                let source = self.as_read(&candidate, text.as_deref());
                let target = Target::Optimize(optimizer, text.as_deref());
                let (symptom, outcome) = match self.search(&source, target) {
                    Ok(Some((symptom, outcome))) => (Some(symptom), outcome),
                    Err(error) if !error.is_mismatch() => return Err(error),
                    Ok(None) | Err(_) => return Ok(false),
                };
                if symptom != best.symptom {
                    // Under another test it would not be reproduced by the command that is shown.
                    if let Some(other) = symptom
                        .filter(|_| other_test.is_none() && best.others.len() < MOST_OTHER_FAULTS)
                    {
                        let printed =
                            || ir::print_for(&candidate, self.dialect).unwrap_or_default();
                        best.others.entry(other).or_insert_with(printed);
                    }
                    return Ok(false);
                }
                self.adopt(&candidate, outcome);
            }
        }
        if let Some(test) = other_test {
            best.others.clear();
            best.test = test;
        }
        (best.module, best.text) = (candidate, text);
        Ok(true)
    }

    /// The witness says nothing about a candidate whose entries have gone or have new names.
    fn fails_on_witness(&self, candidate: &Module) -> bool {
        self.witness.as_ref().is_some_and(|witness| {
            witness.input.entries().all(|entry| candidate.find_function(entry).is_some())
                && run::fuel_used(candidate, &witness.input, self.fuel()).is_none()
        })
    }

    /// The module that the optimizer sees: an old dialect cannot say all that a module promises.
    fn as_read<'a>(&self, module: &'a Module, text: Option<&[u8]>) -> Cow<'a, Module> {
        let read =
            text.filter(|_| self.dialect != Dialect::LATEST).and_then(|text| ir::read(text).ok());
        read.filter(|read| ir::verify_for(read, self.dialect).is_ok())
            .map_or(Cow::Borrowed(module), Cow::Owned)
    }

    fn fuel(&self) -> u64 {
        // Showing that a target never ends takes fuel that the source's run does not tell.
        let least = if self.is_about(Kind::Hang) { Settings::campaign(0).fuel } else { LEAST_FUEL };
        let enough = self
            .fuel_used
            .map_or(Settings::campaign(0).fuel, |used| used.saturating_mul(FUEL_FACTOR).max(least));
        enough.min(self.settings.fuel)
    }

    /// The result must fail a plain check, so the old witness alone is not enough to accept a
    /// candidate. It does tell when a long search is worth its time.
    fn search(
        &self,
        source: &Module,
        target: Target<'_>,
    ) -> Result<Option<(Symptom, Outcome)>, Error> {
        let settings = self.frugal();
        let quick = Settings { inputs: 0, prove: false, ..settings.clone() };
        let mut trial = Request::new(source, target, &quick).run()?;
        if let (None, Some(witness), true) =
            (trial.kind(), &self.witness, settings.inputs > 0 || settings.prove)
        {
            let again = |outcome: Outcome| Request::new(source, outcome.into_target(), &settings);
            let replayed = again(trial.outcome).replaying(Some(&witness.input)).run()?;
            if replayed.symptom().is_none_or(|symptom| symptom.cause != witness.signature) {
                return Ok(None);
            }
            trial = again(replayed.outcome).run()?;
        }
        Ok(trial.symptom().map(|symptom| (symptom, trial.outcome)))
    }

    fn adopt(&mut self, module: &Module, outcome: Outcome) {
        if let Outcome::Judged { report, .. } = outcome
            && let Verdict::Counterexample(witness) = report.verdict
        {
            self.fuel_used = run::fuel_used(module, &witness.input, self.settings.fuel);
            self.witness = Some(witness);
        }
    }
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
        let test = Test::Optimizer(Optimizer::Reference(Default::default()), settings);
        let (judge, _) = Judge::start(&source, None, test, Some(target)).unwrap().unwrap();

        assert!(judge.prepare(&mut counting_to(100)));
        assert!(!judge.prepare(&mut counting_to(1_000_000)));
    }
}
