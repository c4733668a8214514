//! A finding: one counterexample, with everything needed to repeat it and to report it.
//!
//! It is confirmed on the very text that is stored, and its folder appears whole or not at all.
//! Findings are told apart by their `identity`, or without one by symptom and `features`. Users keep
//! all of these, so their words may not change.

mod change;
mod features;
mod identity;
mod known;
mod markdown;
mod native;
mod record;
mod stored;

use std::path::Path;

use ir::Module;

pub use self::change::Change;
pub(crate) use self::change::Rest;
pub(crate) use self::identity::Evidence;
pub use self::identity::{Identity, Mistake, Rank};
pub use self::known::Known;
pub use self::native::Clang;
pub(crate) use self::record::Origin;
pub use self::record::{Group, Occurs, Record};
pub use self::stored::{Replay, Stored};
use crate::check::Outcome;
use crate::optimizer::print_for;
use crate::reduce::{Alone, Progress, Test};
use crate::{Error, Optimizer, Request, Settings, Target, Trial, files};

pub const BEFORE: &str = "before.ll";
pub(crate) const AFTER: &str = "after.ll";
const RECORD: &str = "finding.json";
const ORIGINAL: &str = "original.ll";
const REPORT: &str = "report.md";
const DRIVER: &str = "driver.ll";
/// The module for the blamed pass alone, where that is not `before.ll`.
const STEP: &str = "step.ll";
/// All that a finding's folder may have of ours.
pub const FILES: [&str; 7] = [RECORD, BEFORE, AFTER, ORIGINAL, REPORT, DRIVER, STEP];

/// A counterexample, with the text of its source.
#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) optimizer: Optimizer,
    pub(crate) settings: Settings,
    pub(crate) text: String,
    pub(crate) trial: Trial<'static>,
}

/// What is known of a finding, beside its counterexample.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    pub(crate) origin: Origin,
    pub(crate) occurs: Occurs,
    pub(crate) unsorted: bool,
    pub(crate) reduced: bool,
    pub(crate) pass: Option<String>,
    /// Of the reduced module.
    pub(crate) evidence: Option<Evidence>,
    pub(crate) alone: Option<Alone>,
    /// The text that it was reduced from.
    pub(crate) original: Option<String>,
    pub(crate) formerly: Option<Group>,
}

/// A finding's files, ready to be written.
pub(crate) struct Folder {
    name: String,
    record: Record,
    contents: Vec<(&'static str, Vec<u8>)>,
}

impl Finding {
    /// The trial must be a counterexample.
    pub(crate) fn of(
        optimizer: Optimizer,
        trial: Trial<'static>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let text = print_for(&trial.source, optimizer.dialect())?;
        Ok(Self { optimizer, settings: Settings { time: None, ..settings.clone() }, text, trial })
    }

    /// Prints the module, reads it again and tries it alone. `None` if the optimizer does no wrong then.
    pub(crate) fn confirm(
        optimizer: &Optimizer,
        module: &Module,
        settings: &Settings,
    ) -> Result<Option<Self>, Error> {
        let confirm = || {
            let text = print_for(module, optimizer.dialect())?;
            let valid = |source: &Module| ir::verify_for(source, optimizer.dialect()).is_ok();
            let Some(source) = ir::read(text.as_bytes()).ok().filter(valid) else {
                return Ok(None);
            };
            let target = Target::Optimize(optimizer, Some(text.as_bytes()));
            let trial =
                Request::new(&source, target, settings).run()?.plainest(settings)?.into_owned();
            let (optimizer, settings) =
                (optimizer.clone(), Settings { time: None, ..settings.clone() });
            Ok::<_, Error>(trial.kind().map(|_| Self { optimizer, settings, text, trial }))
        };
        confirm().or_else(|error| if error.is_mismatch() { Ok(None) } else { Err(error) })
    }

    pub(crate) fn group(&self) -> Group {
        Group::of(&self.trial)
    }

    /// The start of its reduction.
    pub(crate) fn progress(&self) -> Progress {
        let test = Test::Optimizer(self.optimizer.clone(), self.settings.clone());
        Progress::of(self.trial.clone(), Some(self.text.as_bytes()), test)
    }

    /// A module as the optimizer gets it, which may be with varied text.
    fn written(&self, text: &str) -> Vec<u8> {
        match &self.optimizer {
            Optimizer::External(external) => external.written(text.as_bytes()).into_owned(),
            Optimizer::Reference(_) => text.into(),
        }
    }

    pub(crate) fn folder(&self, facts: Facts, clang: Option<&Clang>) -> Result<Folder, Error> {
        let mut record = Record::new(self.group(), &self.optimizer, facts.origin);
        let original = facts.original.filter(|text| *text != self.text);
        let mut contents = vec![(BEFORE, self.written(&self.text))];
        contents.extend(original.map(|text| (ORIGINAL, self.written(&text))));
        (record.limits, record.occurs) = (self.settings.limits, facts.occurs);
        (record.unsorted, record.reduced, record.pass) =
            (facts.unsorted, facts.reduced, facts.pass);
        record.formerly = facts.formerly.filter(|group| *group != record.group);
        record.report = self.trial.json([BEFORE, AFTER].map(Some));
        if let Some(Alone { optimizer: Optimizer::External(external), text }) = facts.alone {
            let file = if text.is_some() { STEP } else { BEFORE }.to_owned();
            record.alone = Some(record::Alone { command: external.command().to_owned(), file });
            contents.extend(text.map(|text| (STEP, text)));
        }
        let mut driver = None;
        match &self.trial.outcome {
            Outcome::Judged { target, report } => {
                let witness = report.verdict.witness().expect("a finding is a counterexample");
                record.prove = report.proofs.values().any(|proof| *proof == oracle::Proof::Refuted);
                record.input = serde_json::to_value(&witness.input).ok();
                let printed = || {
                    print_for(&target.module, self.optimizer.dialect())
                        .unwrap_or_else(|_| ir::print(&target.module))
                };
                contents
                    .push((AFTER, target.text.clone().unwrap_or_else(|| printed().into_bytes())));
                driver = oracle::native_driver(&self.trial.source, &target.module, &witness.input)
                    .and_then(|driver| {
                        let text = print_for(&driver.module, self.optimizer.dialect()).ok()?;
                        Some((driver, text))
                    });
            }
            Outcome::Broken(breakage) => {
                contents.extend(breakage.output.clone().map(|output| (AFTER, output)));
            }
        }
        if let Some((driver, text)) = &driver {
            contents.push((DRIVER, text.clone().into_bytes()));
            record.native =
                clang.map(|clang| clang.confirms(driver, &contents)).transpose()?.flatten();
        }
        // In a module that is not reduced, an undef may have nothing to do with the fault.
        let is_exotic = self.trial.needs_exotic_input();
        let ranks = facts
            .evidence
            .iter()
            .flat_map(|evidence| [evidence.rank, Evidence::of(&self.trial, None).rank]);
        record.rank = Some(match ranks.min().map_or(is_exotic, |rank| rank == Rank::Exotic) {
            _ if self.trial.is_broken() => Rank::Crash,
            true => Rank::Exotic,
            false if driver.is_some() && record.native != Some(false) => Rank::Native,
            false => Rank::Ordinary,
        });
        record.identity = facts.evidence.map(|evidence| evidence.identity);
        contents.push((REPORT, markdown::report(self, &record, driver.as_ref()).into_bytes()));
        contents.push((RECORD, record.to_json().into_bytes()));
        Ok(Folder { name: record.folder_name(&self.text), record, contents })
    }
}

impl Folder {
    /// Writes it under `out`.
    pub(crate) fn store(self, out: &Path) -> Result<Stored, Error> {
        let path = out.join(&self.name);
        if path.exists() {
            return self.replace(&path);
        }
        files::write_folder(&path, &self.contents)?;
        Ok(Stored { path, record: self.record })
    }

    /// Takes the place of the finding at `path`, whose original module and foreign files stay. The
    /// original is written first and the record last, so that a failure on the way loses nothing.
    pub(crate) fn replace(mut self, path: &Path) -> Result<Stored, Error> {
        self.contents.retain(|file| file.0 != ORIGINAL || !path.join(ORIGINAL).exists());
        self.contents.sort_by_key(|file| file.0 != ORIGINAL);
        for (name, contents) in &self.contents {
            files::write(&path.join(name), contents)?;
        }
        for name in [AFTER, DRIVER, STEP]
            .into_iter()
            .filter(|name| self.contents.iter().all(|file| file.0 != *name))
        {
            files::remove(&path.join(name))?;
        }
        Ok(Stored { path: path.to_owned(), record: self.record })
    }
}
