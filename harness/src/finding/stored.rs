//! Findings on disk: finding, replaying, copying and merging their folders.

use std::path::{Path, PathBuf};

use super::{BEFORE, RECORD, REPORT, Record, markdown};
use crate::{Error, Optimizer, Request, Symptom, Target, files};

/// A finding's folder.
#[derive(Clone, Debug)]
pub struct Stored {
    pub path: PathBuf,
    pub record: Record,
}

/// What trying a stored finding again showed.
pub enum Replay {
    Fails(Symptom),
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
        log::debug!("replaying {}", self.path.display());
        let (target, settings) = (Target::Optimize(optimizer, Some(&text)), self.record.settings());
        let input = self.record.input.clone().and_then(|input| serde_json::from_value(input).ok());
        let trial = match Request::new(&source, target, &settings).replaying(input.as_ref()).run() {
            Err(refusal) if refusal.is_mismatch() => {
                return Ok(Replay::Inconclusive(refusal.to_string()));
            }
            Ok(passed) if input.is_some() && passed.kind().is_none() => {
                let has_agreed = passed.doubt().is_none();
                let trial = Request::new(&source, passed.outcome.into_target(), &settings).run()?;
                // What the optimizer changes now may be dead code, which says nothing of the fault.
                if has_agreed && matches!(trial.doubt(), Some(oracle::Reason::Unreached(_))) {
                    return Ok(Replay::Fixed);
                }
                trial
            }
            trial => trial?,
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
