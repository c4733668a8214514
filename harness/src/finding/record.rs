//! `finding.json`: what was found, where it came from, and how to run the optimizer again.
//!
//! Users keep these files. A later release must read every earlier `version`, so fields may only be
//! added, with a default.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use ir::Dialect;
use optimizer::Pipeline;
use oracle::Kind;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::features;
use crate::check::Outcome;
use crate::{Error, External, InputLimits, Optimizer, Settings, Symptom, Trial, files};

pub(super) const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    #[serde(flatten)]
    pub group: Group,
    pub(super) optimizer: Subject,
    #[serde(flatten)]
    pub(super) origin: Origin,
    #[serde(default)]
    reduced: bool,
    #[serde(default)]
    pub occurs: Occurs,
    #[serde(flatten)]
    pub(super) limits: InputLimits,
    /// Only a solver found it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) prove: bool,
    /// The witness's input. It stays JSON here, so that a record opens even if its input no longer does.
    #[serde(default)]
    pub(super) input: Option<serde_json::Value>,
    /// The observations, as `check --json` gives them.
    #[serde(default)]
    pub(super) report: serde_json::Value,
}

/// When the optimizer goes wrong on a finding's module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Occurs {
    #[default]
    Always,
    /// Always, but the module comes from a batch none of whose parts made it go wrong.
    OnlyInBatch,
    NowAndThen,
}

impl Occurs {
    /// What a reader must be told.
    pub fn caveat(self) -> Option<&'static str> {
        match self {
            Self::Always => None,
            Self::OnlyInBatch => {
                Some("It showed only on a batch of many cases, and on none of them alone.")
            }
            Self::NowAndThen => {
                Some("It is flaky: it showed once on this input, and not when that was run again.")
            }
        }
    }
}

/// What makes two findings the same one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Group {
    #[serde(flatten)]
    pub symptom: Symptom,
    /// The unusual things that the reduced module still has, such as `byval` or `undef`.
    #[serde(default)]
    pub features: BTreeSet<String>,
}

/// The optimizer that a finding is against.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Subject {
    Command {
        command: String,
        version: Option<String>,
        llvm: u8,
        timeout_seconds: f64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        skip_status: Option<u8>,
    },
    Reference {
        passes: Vec<String>,
        flags: Vec<String>,
        inject: Option<String>,
    },
}

/// The case of a campaign that a finding came from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    pub(crate) seed: u64,
    pub(crate) case: u64,
    /// The file that the case is a mutant of.
    pub(crate) from: Option<String>,
    /// The release of optwitness, without which a seed means nothing.
    pub(crate) optwitness: String,
}

impl Group {
    pub(super) fn new(symptom: Symptom, trial: &Trial<'_>) -> Self {
        // A verifier's or a crash's own message already names the cause.
        let features = if matches!(trial.outcome, Outcome::Broken(_)) {
            BTreeSet::new()
        } else {
            features::of(&trial.source, &symptom)
        };
        Self { symptom, features }
    }

    /// Whether `other` shows the same symptom with at least the same ingredients, or is a fault of
    /// errno seen at second hand where this is one too. A program can put errno anywhere.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.symptom == other.symptom && self.features.is_subset(&other.features)
            || other.passes_on_errno() && (self.passes_on_errno() || self.symptom.is(Kind::Errno))
    }

    fn passes_on_errno(&self) -> bool {
        self.features.contains(features::READS_ERRNO) && features::is_wrong_value(&self.symptom)
    }
}

impl Record {
    pub(super) fn new(group: Group, optimizer: &Optimizer, origin: Origin, reduced: bool) -> Self {
        let optimizer = match optimizer {
            Optimizer::Reference(pipeline) => Subject::Reference {
                passes: pipeline.passes.iter().map(|pass| pass.spelling().to_owned()).collect(),
                flags: pipeline.options.words().to_vec(),
                inject: pipeline.fault.map(|fault| fault.name.to_owned()),
            },
            Optimizer::External(external) => Subject::Command {
                command: external.command().to_owned(),
                version: external.version().map(str::to_owned),
                llvm: external.dialect().release(),
                timeout_seconds: external.timeout().as_secs_f64(),
                skip_status: external.skip_status(),
            },
        };
        Self {
            version: VERSION,
            group,
            optimizer,
            origin,
            reduced,
            occurs: Occurs::Always,
            limits: InputLimits::default(),
            prove: false,
            input: None,
            report: serde_json::Value::Null,
        }
    }

    /// Whether `other` is a repeat of this finding, against the same optimizer.
    pub fn covers(&self, other: &Self) -> bool {
        let same_optimizer = match (&self.optimizer, &other.optimizer) {
            (Subject::Command { command: ours, .. }, Subject::Command { command: theirs, .. }) => {
                ours == theirs
            }
            // The passes and flags are part of each case.
            (
                Subject::Reference { inject: ours, .. },
                Subject::Reference { inject: theirs, .. },
            ) => ours == theirs,
            _ => false,
        };
        same_optimizer && self.group.covers(&other.group)
    }

    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        read_versioned(path, "a finding's record")
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a record is plain data") + "\n"
    }

    /// The optimizer that the finding was made with. For a command, running it runs what the file says.
    pub fn optimizer(&self) -> Result<Optimizer, Error> {
        match &self.optimizer {
            Subject::Command { command, llvm, timeout_seconds, skip_status, .. } => {
                let timeout = Duration::try_from_secs_f64(*timeout_seconds)
                    .unwrap_or(External::DEFAULT_TIMEOUT);
                Ok(Optimizer::External(
                    External::new(command, Dialect::new(*llvm), timeout)?.skipping(*skip_status),
                ))
            }
            Subject::Reference { passes, flags, inject } => {
                let passes = if passes.is_empty() { "verify".into() } else { passes.join(",") };
                Ok(Optimizer::Reference(Pipeline::parse(&passes, flags, inject.as_deref())?))
            }
        }
    }

    /// How to check its `before.ll`, which holds the profile that the finding was made with.
    pub fn settings(&self) -> Settings {
        let profile = self.group.symptom.is(Kind::Profile);
        Settings {
            profile,
            measured: true,
            limits: self.limits,
            prove: self.prove,
            first_witness: true,
            ..Settings::default()
        }
    }

    /// A few words of the symptom, and a digest of the module and the optimizer.
    pub(super) fn folder_name(&self, text: &str) -> String {
        let symptom = self.group.symptom.to_string().to_ascii_lowercase();
        let words = symptom
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| (1..20).contains(&word.len()));
        let subject = serde_json::to_string(&self.optimizer).expect("a record is plain data");
        let digest = xxhash_rust::xxh3::xxh3_64([&symptom, &subject, text].concat().as_bytes());
        format!("{}-{:010x}", words.take(6).collect::<Vec<_>>().join("-"), digest >> 24)
    }
}

/// Reads a JSON file that has a `version`, refusing one from a later release.
pub(super) fn read_versioned<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let bytes = files::read(path)?;
    // Editors on Windows add a byte-order mark or save UTF-16, and this decodes both.
    let text = ir::decode(&bytes).unwrap_or((&bytes).into());
    let problem = |problem| Error::Format { path: path.to_owned(), problem };
    let malformed = |error| problem(format!("it is not {what}: {error}"));
    match serde_json::from_slice::<Versioned>(&text).map_err(malformed)?.version {
        1..=VERSION => serde_json::from_slice(&text).map_err(malformed),
        other => Err(problem(format!(
            "it has format version {other}, and this release of optwitness reads up to {VERSION}"
        ))),
    }
}
