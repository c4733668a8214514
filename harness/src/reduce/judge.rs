//! Whether a candidate shows the same fault as the input, at as few runs as can be.

use std::borrow::Cow;

use ir::{Dialect, Module};
use oracle::{Kind, Options, Verdict, Witness};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::run::{self, Detail, Run};
use super::{Progress, Test};
use crate::{Breakage, Error, Optimized, Optimizer, Symptom, Trial};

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
    options: Options,
}

/// Tries only the first few inputs, which every check starts with.
fn quick(options: &Options) -> Options {
    let mut quick = options.clone();
    quick.inputs = 0;
    quick
}

impl Judge {
    /// Finds the input's fault, or else says what was seen. `known` is what the optimizer makes of
    /// the input, if it has already been run.
    pub(super) fn start(
        module: &Module,
        text: Option<&[u8]>,
        test: Test,
        known: Option<Result<Optimized, Breakage>>,
    ) -> Result<Result<(Self, Progress), String>, Error> {
        let (dialect, options) = match &test {
            Test::Optimizer(optimizer, options) => (optimizer.dialect(), options.clone()),
            Test::Script(script) => (script.dialect, Options::default()),
        };
        let mut judge =
            Self { dialect, witness: None, fuel_used: None, tried: FxHashSet::default(), options };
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
        let trial = match &best.test {
            Test::Script(script) => {
                return Ok(script
                    .run(&best.text())?
                    .map(|()| (judge, best))
                    .map_err(|seen| format!("the script finds the input uninteresting: {seen}")));
            }
            Test::Optimizer(optimizer, options) => {
                let source = if text.is_some() {
                    Cow::Borrowed(module)
                } else {
                    judge.as_read(module, best.text.as_deref())
                };
                let result =
                    known.map_or_else(|| optimizer.optimize(&source, best.text.as_deref()), Ok)?;
                match Trial::judge(&source, result, &quick(options)) {
                    Trial::Judged { target, report } if report.verdict.witness().is_none() => {
                        Trial::judge(&source, Ok(target), options)
                    }
                    trial => trial,
                }
            }
        };
        best.symptom = trial.symptom();
        if best.symptom.is_none() {
            return Ok(Err(trial.describe(module, None).trim_end().to_owned()));
        }
        judge.adopt(module, trial);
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
        !self.is_about(Kind::Profile) || oracle::measure_profile(candidate, &self.frugal_options())
    }

    fn is_about(&self, kind: Kind) -> bool {
        self.witness.as_ref().is_some_and(|witness| witness.kind == kind)
    }

    fn frugal_options(&self) -> Options {
        let mut options = self.options.clone();
        options.fuel = self.fuel();
        options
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
                let trial = match (optimizer, &text) {
                    (Optimizer::External(external), Some(text)) => external.run(text),
                    _ => optimizer.optimize(&source, None),
                };
                let trial = match trial {
                    Ok(Ok(target)) => self.search(&source, target, best.symptom.as_ref()),
                    Ok(Err(breakage)) => Trial::Broken(breakage),
                    Err(error) if error.is_mismatch() => return Ok(false),
                    Err(error) => return Err(error),
                };
                let symptom = trial.symptom();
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
                self.adopt(&candidate, trial);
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
        let least = if self.is_about(Kind::Hang) { Options::campaign().fuel } else { LEAST_FUEL };
        let enough = self
            .fuel_used
            .map_or(Options::campaign().fuel, |used| used.saturating_mul(FUEL_FACTOR).max(least));
        enough.min(self.options.fuel)
    }

    /// The result must fail a plain check, so the old witness alone is not enough to accept a
    /// candidate. It does tell when a long search is worth its time.
    fn search(&self, source: &Module, target: Optimized, wanted: Option<&Symptom>) -> Trial {
        let options = self.frugal_options();
        let mut report = oracle::check(source, &target.module, &quick(&options));
        if let (None, Some(witness), Some(wanted), 1..) =
            (report.verdict.witness(), &self.witness, wanted, options.inputs)
        {
            let replayed = oracle::replay(source, &target.module, &witness.input, &options);
            if replayed.verdict.witness().is_some_and(|again| again.signature == wanted.cause) {
                report = oracle::check(source, &target.module, &options);
            }
        }
        Trial::Judged { target, report: Box::new(report) }
    }

    fn adopt(&mut self, module: &Module, trial: Trial) {
        if let Trial::Judged { report, .. } = trial
            && let Verdict::Counterexample(witness) = report.verdict
        {
            self.fuel_used = run::fuel_used(module, &witness.input, self.options.fuel);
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
        let mut options = Options::default();
        options.profile = true;
        let mut source = counting_to(4);
        assert!(oracle::measure_profile(&mut source, &options));
        let untrue = ir::print(&source).replace("i32 30000", "i32 10");
        let target = Optimized::from_text(untrue.into(), None);
        let test = Test::Optimizer(Optimizer::Reference(Default::default()), options);
        let (judge, _) = Judge::start(&source, None, test, Some(target)).unwrap().unwrap();

        assert!(judge.prepare(&mut counting_to(100)));
        assert!(!judge.prepare(&mut counting_to(1_000_000)));
    }
}
