//! A finding: one counterexample, with everything needed to repeat it and to report it.
//!
//! It is confirmed on the very text that is stored, and its folder appears whole or not at all.
//! Findings are told apart by symptom and features. Users keep both, so neither's words may change.

mod features;
mod known;
mod markdown;
mod record;
mod stored;

use std::path::Path;

use ir::Module;

pub use self::known::Known;
pub(crate) use self::record::Origin;
pub use self::record::{Group, Occurs, Record};
pub use self::stored::{Replay, Stored};
use crate::check::Outcome;
use crate::optimizer::print_for;
use crate::{Breakage, Error, InputLimits, Optimizer, Request, Settings, Target, Trial, files};

pub const BEFORE: &str = "before.ll";
pub(crate) const AFTER: &str = "after.ll";
const RECORD: &str = "finding.json";
const ORIGINAL: &str = "original.ll";
const REPORT: &str = "report.md";
const DRIVER: &str = "driver.ll";

/// A counterexample that was seen on the very text that will be stored.
pub(crate) struct Finding {
    pub(crate) optimizer: Optimizer,
    pub(crate) text: String,
    pub(crate) trial: Trial<'static>,
    pub(crate) group: Group,
    pub(crate) occurs: Occurs,
    limits: InputLimits,
}

impl Finding {
    /// Prints the module, reads it again and tries it alone. `None` if the optimizer does no wrong then.
    pub(crate) fn confirm(
        optimizer: Optimizer,
        module: &Module,
        settings: &Settings,
    ) -> Result<Option<Self>, Error> {
        let text = print_for(module, optimizer.dialect())?;
        let valid = |source: &Module| ir::verify_for(source, optimizer.dialect()).is_ok();
        let Some(source) = ir::read(text.as_bytes()).ok().filter(valid) else { return Ok(None) };
        let target = Target::Optimize(&optimizer, Some(text.as_bytes()));
        let trial = Request::new(&source, target, settings).run()?.into_owned();
        let group = trial.symptom().map(|symptom| Group::new(symptom, &trial));
        Ok(group.map(|group| Self {
            optimizer,
            text,
            trial,
            group,
            occurs: Occurs::Always,
            limits: settings.limits,
        }))
    }

    /// The finding for a breakage that did not happen again.
    pub(crate) fn seen_once(
        optimizer: Optimizer,
        module: &Module,
        breakage: Breakage,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let text = print_for(module, optimizer.dialect())?;
        let trial = Request::new(module, Target::Made(Err(breakage)), settings).run()?.into_owned();
        let group = Group::new(trial.symptom().expect("a breakage is a counterexample"), &trial);
        Ok(Self {
            optimizer,
            text,
            trial,
            group,
            occurs: Occurs::NowAndThen,
            limits: settings.limits,
        })
    }

    pub(crate) fn occurring(self, occurs: Occurs) -> Self {
        Self { occurs, ..self }
    }

    /// Writes the finding's folder under `out`. `original` is the text that it was reduced from.
    pub(crate) fn store(
        &self,
        out: &Path,
        origin: Origin,
        original: Option<&str>,
    ) -> Result<Stored, Error> {
        let mut record =
            Record::new(self.group.clone(), &self.optimizer, origin, original.is_some());
        let mut contents = vec![(BEFORE, self.text.clone().into_bytes())];
        contents.extend(original.map(|text| (ORIGINAL, text.into())));
        (record.limits, record.occurs) = (self.limits, self.occurs);
        record.report = self.trial.json([BEFORE, AFTER].map(Some));
        let mut driver = None;
        match &self.trial.outcome {
            Outcome::Judged { target, report } => {
                let witness = report.verdict.witness().expect("a finding is a counterexample");
                record.prove = report.proofs.values().any(|proof| *proof == oracle::Proof::Refuted);
                record.input = serde_json::to_value(&witness.input).ok();
                contents.push((
                    AFTER,
                    target.text.clone().unwrap_or_else(|| ir::print(&target.module).into_bytes()),
                ));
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
        contents.push((REPORT, markdown::report(self, &record, driver.as_ref()).into_bytes()));
        contents.extend(driver.map(|(_, text)| (DRIVER, text.into_bytes())));
        contents.push((RECORD, record.to_json().into_bytes()));

        let path = out.join(record.folder_name(&self.text));
        // The name is a digest of what matters, so a folder that is already there holds this finding.
        if !path.join(RECORD).exists() {
            files::write_folder(&path, &contents)?;
        }
        Ok(Stored { path, record })
    }
}
