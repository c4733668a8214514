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

use super::{Identity, Rank, features};
use crate::check::Outcome;
use crate::{Error, External, InputLimits, Optimizer, Settings, Symptom, Trial, files};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Record {
    version: u32,
    #[serde(flatten)]
    pub group: Group,
    /// The group that it had before `reduce` finished it, by which a list of version 1 knows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) formerly: Option<Group>,
    /// `None` unless it was reduced far enough to tell, or is a crash.
    #[serde(default)]
    pub identity: Option<Identity>,
    /// The pass to blame.
    #[serde(default)]
    pub pass: Option<String>,
    #[serde(default)]
    pub(super) rank: Option<Rank>,
    /// Whether native code showed the difference, if that was tried.
    #[serde(default)]
    pub native: Option<bool>,
    pub(super) optimizer: Subject,
    /// A command with only the passes that it needs, and the file to give it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) alone: Option<Alone>,
    #[serde(flatten)]
    pub(crate) origin: Origin,
    /// Whether its reduction went on until nothing was left to try.
    #[serde(default)]
    pub reduced: bool,
    /// It is a failing case that may yet turn out to repeat a finding.
    #[serde(default)]
    pub unsorted: bool,
    #[serde(default)]
    pub occurs: Occurs,
    #[serde(flatten)]
    pub(crate) limits: InputLimits,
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

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Alone {
    pub(super) command: String,
    pub(super) file: String,
}

/// When the optimizer goes wrong on a finding's module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    fn caveat(self) -> Option<&'static str> {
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

/// How a finding shows. Findings without an identity are told apart by this.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Group {
    #[serde(flatten)]
    pub symptom: Symptom,
    /// The unusual things that the reduced module still has, such as `byval` or `undef`.
    #[serde(default)]
    pub features: BTreeSet<String>,
}

/// The optimizer that a finding is against.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(super) enum Subject {
    Command {
        command: String,
        version: Option<String>,
        llvm: u8,
        timeout_seconds: f64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        skip_status: Option<u8>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        vary_text: bool,
    },
    Reference {
        passes: Vec<String>,
        flags: Vec<String>,
        inject: Option<String>,
    },
}

/// The case of a campaign that a finding came from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// The trial must be a counterexample.
    pub(crate) fn of(trial: &Trial<'_>) -> Self {
        let symptom = trial.symptom().expect("a finding is a counterexample");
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
            || other.passes_on_errno() && self.is_about_errno()
    }

    pub(super) fn may_cover(&self, symptom: &Symptom) -> bool {
        self.symptom == *symptom || features::is_wrong_value(symptom) && self.is_about_errno()
    }

    fn is_about_errno(&self) -> bool {
        self.passes_on_errno() || self.symptom.is(Kind::Errno)
    }

    fn passes_on_errno(&self) -> bool {
        self.features.contains(features::READS_ERRNO) && features::is_wrong_value(&self.symptom)
    }
}

impl std::fmt::Display for Group {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let features = Vec::from_iter(self.features.iter().map(String::as_str)).join(", ");
        write!(f, "{}", self.symptom)?;
        if features.is_empty() { Ok(()) } else { write!(f, " [{features}]") }
    }
}

impl Record {
    pub(super) fn new(group: Group, optimizer: &Optimizer, origin: Origin) -> Self {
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
                vary_text: external.varies_text(),
            },
        };
        Self {
            version: VERSION,
            group,
            formerly: None,
            identity: None,
            pass: None,
            rank: None,
            native: None,
            optimizer,
            alone: None,
            origin,
            reduced: false,
            unsorted: false,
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
        let same_fault = match (&self.identity, &other.identity) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.group.covers(&other.group),
        };
        same_optimizer && same_fault && !self.unsorted && !other.unsorted
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = &Group> {
        [&self.group].into_iter().chain(&self.formerly)
    }

    pub fn rank(&self) -> Rank {
        self.rank.unwrap_or(if self.input.is_some() { Rank::Ordinary } else { Rank::Crash })
    }

    /// What a reader must be told beside the symptom.
    pub fn caveats(&self) -> impl Iterator<Item = &'static str> {
        let unfinished = match (self.unsorted, self.reduced) {
            (true, _) => Some(
                "It is not sorted yet, and may repeat a finding; `optwitness reduce` finishes it.",
            ),
            (false, false) => Some("It is not fully reduced; `optwitness reduce` finishes it."),
            (false, true) => None,
        };
        let native = self.native.map(|native| {
            if native { "Native code has confirmed it." } else { "Native code has not shown it." }
        });
        let advice = crate::breakage::advice(&self.group.symptom.cause);
        let unfinished = unfinished.filter(|_| self.occurs != Occurs::NowAndThen);
        [self.occurs.caveat(), unfinished, native, advice].into_iter().flatten()
    }

    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        read_versioned(path, "a finding's record", VERSION)
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a record is plain data") + "\n"
    }

    /// The optimizer that the finding was made with. For a command, running it runs what the file says.
    pub fn optimizer(&self) -> Result<Optimizer, Error> {
        match &self.optimizer {
            Subject::Command { command, llvm, timeout_seconds, skip_status, vary_text, .. } => {
                let timeout = Duration::try_from_secs_f64(*timeout_seconds)
                    .unwrap_or(External::DEFAULT_TIMEOUT);
                Ok(Optimizer::External(
                    External::new(command, Dialect::new(*llvm), timeout)?
                        .skipping(*skip_status)
                        .varying_text(*vary_text),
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
        // One case may fail in several functions.
        let input = self
            .input
            .as_ref()
            .filter(|_| self.unsorted)
            .map(ToString::to_string)
            .unwrap_or_default();
        let digest =
            xxhash_rust::xxh3::xxh3_64([&symptom, &subject, text, &input].concat().as_bytes());
        let words = self.unsorted.then_some("unsorted").into_iter().chain(words.take(6));
        format!("{}-{:010x}", words.collect::<Vec<_>>().join("-"), digest >> 24)
    }
}

/// Reads a JSON file that has a `version`, refusing one from a later release.
pub(super) fn read_versioned<T: DeserializeOwned>(
    path: &Path,
    what: &str,
    latest: u32,
) -> Result<T, Error> {
    #[derive(Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    struct Versioned {
        version: u32,
    }
    let bytes = files::read(path)?;
    // Editors on Windows add a byte-order mark or save UTF-16, and this decodes both.
    let text = ir::decode(&bytes).unwrap_or((&bytes).into());
    let problem = |problem| Error::Format { path: path.to_owned(), problem };
    let malformed = |error| problem(format!("it is not {what}: {error}"));
    match serde_json::from_slice::<Versioned>(&text).map_err(malformed)?.version {
        version if (1..=latest).contains(&version) => {
            serde_json::from_slice(&text).map_err(malformed)
        }
        other => Err(problem(format!(
            "it has format version {other}, and this release of optwitness reads up to {latest}"
        ))),
    }
}
