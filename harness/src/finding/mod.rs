//! A finding: one counterexample, with everything needed to repeat it and to report it.

mod features;
mod known;
pub(crate) mod markdown;
mod record;

use std::path::{Path, PathBuf};

use ir::Module;
use oracle::Options;

pub use self::known::Known;
pub use self::record::{Group, Origin, Record};
use crate::{Error, Optimizer, Trial, files};

pub const BEFORE: &str = "before.ll";
pub const AFTER: &str = "after.ll";
pub const RECORD: &str = "finding.json";
const ORIGINAL: &str = "original.ll";
const REPORT: &str = "report.md";
const DRIVER: &str = "driver.ll";

/// A counterexample that was seen on the very text that will be stored.
pub(crate) struct Finding {
    pub(crate) optimizer: Optimizer,
    pub(crate) text: String,
    pub(crate) source: Module,
    pub(crate) trial: Trial,
    pub(crate) group: Group,
}

impl Finding {
    /// Prints the module, reads it again and tries it alone. `None` if the optimizer does no wrong then.
    pub(crate) fn confirm(
        optimizer: Optimizer,
        module: &Module,
        options: &Options,
    ) -> Result<Option<Self>, Error> {
        let text = optimizer.print(module)?;
        let valid = |source: &Module| ir::verify_for(source, optimizer.dialect()).is_ok();
        let Some(source) = ir::read(text.as_bytes()).ok().filter(valid) else { return Ok(None) };
        let trial = Trial::run(&optimizer, &source, Some(text.as_bytes()), options)?;
        let group = trial.symptom().map(|symptom| Group::new(symptom, &source, &trial));
        Ok(group.map(|group| Self { optimizer, text, source, trial, group }))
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
        record.report = self.trial.json(&self.source, Some([BEFORE, AFTER]));
        let mut driver = None;
        match &self.trial {
            Trial::Judged { target, report } => {
                let witness = report.verdict.witness().expect("a finding is a counterexample");
                record.input = serde_json::to_value(&witness.input).ok();
                contents.push((
                    AFTER,
                    target.text.clone().unwrap_or_else(|| ir::print(&target.module).into_bytes()),
                ));
                driver = oracle::native_driver(&self.source, &target.module, &witness.input)
                    .and_then(|driver| {
                        let text = self.optimizer.print(&driver.module).ok()?;
                        Some((driver, text))
                    });
            }
            Trial::Broken(breakage) => {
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

/// A finding's folder.
#[derive(Clone, Debug)]
pub struct Stored {
    pub path: PathBuf,
    pub record: Record,
}

/// What trying a stored finding again showed.
pub enum Replay {
    Fails(crate::Symptom),
    Fixed,
    Inconclusive(String),
}

impl Stored {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self { path: folder.to_owned(), record: Record::read(&folder.join(RECORD))? })
    }

    /// The finding that `path` is or is a file of, or else all the findings below it.
    pub fn find(path: &Path) -> Result<Vec<Self>, Error> {
        if path.is_file() {
            return Ok(vec![Self::open(
                path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")),
            )?]);
        }
        let records = files::find(path, |file| file.ends_with(RECORD))?;
        records.iter().filter_map(|record| record.parent()).map(Self::open).collect()
    }

    /// Tries the stored input first, and then any other.
    pub fn replay(&self, optimizer: &Optimizer) -> Result<Replay, Error> {
        let (text, source) = files::read_module(&self.path.join(BEFORE))?;
        let mut options = Options::default();
        options.profile = self.record.group.symptom.kind == oracle::Kind::Profile.name();
        let result = match optimizer.optimize(&source, Some(&text)) {
            Err(refusal) if refusal.is_mismatch() => {
                return Ok(Replay::Inconclusive(refusal.to_string()));
            }
            result => result?,
        };
        let input = self.record.input.clone().and_then(|input| serde_json::from_value(input).ok());
        let repeated = result
            .as_ref()
            .ok()
            .zip(input)
            .map(|(target, input)| oracle::replay(&source, &target.module, &input, &options));
        let trial = match (result, repeated) {
            (Ok(target), Some(report)) if report.verdict.witness().is_some() => {
                Trial::Judged { target, report: Box::new(report) }
            }
            (result, _) => Trial::judge(&source, result, &options),
        };
        // For a crash or invalid IR, valid output is the fix, whether or not the module can be run.
        let had_verdict = self.record.input.is_some();
        Ok(match (trial.symptom(), trial.doubt().filter(|_| had_verdict)) {
            (Some(symptom), _) => Replay::Fails(symptom),
            (None, Some(reason)) => Replay::Inconclusive(reason.to_string()),
            (None, None) => Replay::Fixed,
        })
    }

    /// Copies the folder into `out`, unless one of that name is there.
    pub fn copy_into(&self, out: &Path) -> Result<Self, Error> {
        let absolute = self.path.canonicalize().map_err(Error::file("read", &self.path))?;
        let path = out.join(absolute.file_name().unwrap_or("finding".as_ref()));
        if !path.join(RECORD).exists() {
            let read = |file: PathBuf| {
                Ok((file.strip_prefix(&self.path).unwrap_or(&file).to_owned(), files::read(&file)?))
            };
            let contents = files::find(&self.path, |_| true)?
                .into_iter()
                .map(read)
                .collect::<Result<Vec<_>, Error>>()?;
            files::write_folder(&path, &contents)?;
        }
        Ok(Self { path, record: self.record.clone() })
    }

    /// One finding of each group, in a fixed order: of those that cover each other, the simplest.
    pub fn distinct(mut findings: Vec<Self>) -> Vec<Self> {
        findings.sort_by_key(|finding| finding.record.group.features.len());
        let mut kept: Vec<Self> = Vec::new();
        for finding in findings {
            if !kept.iter().any(|earlier| earlier.record.covers(&finding.record)) {
                kept.push(finding);
            }
        }
        kept.sort_by(|a, b| a.record.group.cmp(&b.record.group));
        kept
    }

    /// A Markdown section on each finding, for the summary of a CI job.
    pub fn summarize(findings: &[Self]) -> String {
        let section = |finding: &Self| {
            markdown::summary(finding, files::read(&finding.path.join(REPORT)).ok().as_deref())
        };
        findings.iter().map(section).collect()
    }
}
