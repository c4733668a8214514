//! Findings on disk: finding, replaying, copying and merging their folders.

use std::path::{Path, PathBuf};

use super::{AFTER, BEFORE, FILES, RECORD, REPORT, Rank, Record, markdown};
use crate::{Error, Optimizer, Request, Settings, Symptom, Target, Trial, files, text};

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
        folders(path, |file| file.ends_with(RECORD))?
            .iter()
            .map(|folder| Self::open(folder))
            .collect()
    }

    /// As [`Stored::find`], with an error of its own for each folder that is damaged.
    pub fn find_whole(path: &Path) -> Result<Vec<Result<Self, Error>>, Error> {
        let is_ours = |file: &Path| {
            file.ends_with(RECORD) || file.ends_with(REPORT) && file.with_file_name(BEFORE).exists()
        };
        let open = |folder: &PathBuf| {
            let finding = Self::open(folder)?;
            finding.source()?;
            finding.record.input.as_ref().map(|_| finding.module(AFTER)).transpose()?;
            Ok(finding)
        };
        Ok(folders(path, is_ours)?.iter().map(open).collect())
    }

    fn module(&self, name: &str) -> Result<ir::Module, Error> {
        let path = self.path.join(name);
        Ok(text::parse_to_check(&path.display().to_string(), files::read(&path)?, None)
            .map_err(Error::Invalid)?
            .1)
    }

    pub fn source(&self) -> Result<ir::Module, Error> {
        let empty =
            || Error::Format { path: self.path.join(BEFORE), problem: "it is empty".to_owned() };
        let source = self.module(BEFORE)?;
        // A module without a global can still crash an optimizer.
        if source.globals().next().is_none() && self.record.input.is_some() {
            Err(empty())
        } else {
            Ok(source)
        }
    }

    /// The stored witness on the stored modules, without the optimizer. `None` if there is none, or it shows nothing.
    pub(crate) fn trial(&self, settings: &Settings) -> Result<Option<Trial<'static>>, Error> {
        let Some(input) = self.input() else { return Ok(None) };
        let (source, target) = (self.source()?, self.module(AFTER)?);
        let trial =
            Request::new(&source, Target::of(&target), settings).replaying(Some(&input)).run()?;
        Ok(trial.kind().map(|_| trial.into_owned()))
    }

    fn input(&self) -> Option<oracle::Input> {
        serde_json::from_value(self.record.input.clone()?).ok()
    }

    /// Removes our files, and the folder unless it has others.
    pub(crate) fn remove(&self) -> Result<(), Error> {
        FILES.iter().try_for_each(|name| files::remove(&self.path.join(name)))?;
        let _ = std::fs::remove_dir(&self.path);
        Ok(())
    }

    /// Tries the stored input first, and then any other.
    pub fn replay(&self, optimizer: &Optimizer) -> Result<Replay, Error> {
        let (text, source) = files::read_module(&self.path.join(BEFORE))?;
        log::debug!("replaying {}", self.path.display());
        let (target, settings) = (Target::Optimize(optimizer, Some(&text)), self.record.settings());
        let input = self.input();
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

    /// Copies the folder into `out`, over any of its name.
    pub fn copy_into(&self, out: &Path) -> Result<Self, Error> {
        let absolute = self.path.canonicalize().map_err(Error::file("read", &self.path))?;
        let name = absolute.file_name().unwrap_or("finding".as_ref());
        // A whole finding of that name is another one, which a user has renamed or finished.
        let is_free = |path: &PathBuf| {
            !Self::find_whole(path).is_ok_and(|there| there.iter().any(Result::is_ok))
        };
        let numbered = (2..).map(|number| out.join(format!("{}-{number}", name.display())));
        let path = [out.join(name)]
            .into_iter()
            .chain(numbered)
            .find(is_free)
            .expect("the names never end");
        let read = |file: PathBuf| {
            Ok((file.strip_prefix(&self.path).unwrap_or(&file).to_owned(), files::read(&file)?))
        };
        let contents = files::find(&self.path, |_| true)?
            .into_iter()
            .map(read)
            .collect::<Result<Vec<_>, Error>>()?;
        if path.exists() {
            for (name, bytes) in contents {
                path.join(&name).parent().map(files::make_folder).transpose()?;
                files::write(&path.join(name), bytes)?;
            }
        } else {
            files::write_folder(&path, &contents)?;
        }
        Ok(Self { path, record: self.record.clone() })
    }

    /// Whether `other` repeats this finding, or is the same unsorted case.
    pub fn covers(&self, other: &Self) -> bool {
        self.record.covers(&other.record)
            || self.record.unsorted && self.path.file_name() == other.path.file_name()
    }

    /// One finding of each fault, the most harmful first. Of those that cover each other, the best example stays.
    pub fn distinct(mut findings: Vec<Self>) -> Vec<Self> {
        findings.sort_by_key(|Self { record, .. }| match record.identity {
            Some(_) => (0, record.rank(), !record.reduced),
            None => (1 + record.group.features.len(), Rank::Native, false),
        });
        let mut kept: Vec<Self> = Vec::new();
        for finding in findings {
            if !kept.iter().any(|earlier| earlier.covers(&finding)) {
                kept.push(finding);
            }
        }
        kept.sort_by_cached_key(|Self { record, .. }| {
            (record.rank(), record.identity.clone(), record.group.clone())
        });
        kept
    }

    /// A Markdown section on each finding, for the summary of a CI job, in `room` bytes at most.
    pub fn summarize(findings: &[Self], room: usize) -> String {
        const LAST_LINE: usize = 100;
        let headings: Vec<_> = findings.iter().map(markdown::heading).collect();
        // Every finding is named before any gets its report.
        let mut spare =
            room.saturating_sub(LAST_LINE + headings.iter().map(String::len).sum::<usize>());
        let mut text = String::new();
        for (index, (finding, heading)) in findings.iter().zip(headings).enumerate() {
            if text.len() + heading.len() + LAST_LINE > room {
                return text
                    + &format!("There is no room here for {} more.\n\n", findings.len() - index);
            }
            let details = files::read(&finding.path.join(REPORT))
                .ok()
                .and_then(|report| markdown::details(&report));
            let details = details.filter(|details| details.len() <= spare).unwrap_or_default();
            spare -= details.len();
            text += &(heading + &details);
        }
        text
    }
}

/// The folder of a file, or those below a folder that have a file which `marks` them.
fn folders(path: &Path, marks: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    let files = if path.is_file() { vec![path.to_owned()] } else { files::find(path, marks)? };
    let parent = |file: &PathBuf| {
        file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")).to_owned()
    };
    Ok(std::collections::BTreeSet::from_iter(files.iter().map(parent)).into_iter().collect())
}
