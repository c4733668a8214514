//! One module through one optimizer, and the verdict on what came out.

use std::fmt;

use ir::Module;
use oracle::{Input, Kind, Options, Rendering, Report, Verdict};

use crate::{Breakage, Error, Optimized, Optimizer};

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "nearly every trial is judged, and none is stored")]
pub enum Trial {
    Judged { target: Optimized, report: Box<Report> },
    Broken(Breakage),
}

/// What went wrong, in words that are the same for every occurrence of one fault.
#[derive(
    Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Symptom {
    /// `value`, `memory`, `errno`, `events`, `new-ub`, `hang`, `profile`, `invalid-ir` or `crash`.
    pub kind: String,
    pub cause: String,
}

impl Symptom {
    pub fn is(&self, kind: Kind) -> bool {
        self.kind == kind.name()
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cause = self
            .cause
            .strip_prefix(&self.kind)
            .and_then(|rest| rest.strip_prefix(": "))
            .unwrap_or(&self.cause);
        write!(f, "{}: {cause}", self.kind)
    }
}

impl Trial {
    /// `text` is the clean text that `source` was read from, if there is one.
    pub fn run(
        optimizer: &Optimizer,
        source: &Module,
        text: Option<&[u8]>,
        options: &Options,
    ) -> Result<Self, Error> {
        Ok(Self::judge(source, optimizer.optimize(source, text)?, options))
    }

    pub fn judge(source: &Module, result: Result<Optimized, Breakage>, options: &Options) -> Self {
        match result {
            Ok(target) => Self::Judged {
                report: Box::new(oracle::check(source, &target.module, options)),
                target,
            },
            Err(breakage) => Self::Broken(breakage),
        }
    }

    /// The verdict on one input, such as that of an earlier witness.
    pub fn replay(source: &Module, target: Optimized, input: &Input, options: &Options) -> Self {
        let report = Box::new(oracle::replay(source, &target.module, input, options));
        Self::Judged { target, report }
    }

    /// What the optimizer gave, without the verdict on it.
    pub(crate) fn into_result(self) -> Result<Optimized, Breakage> {
        match self {
            Self::Judged { target, .. } => Ok(target),
            Self::Broken(breakage) => Err(breakage),
        }
    }

    /// `None` unless the trial is a counterexample.
    pub fn kind(&self) -> Option<&'static str> {
        self.fault().map(|(kind, _)| kind)
    }

    /// `None` unless the trial is a counterexample.
    pub fn symptom(&self) -> Option<Symptom> {
        self.fault().map(|(kind, cause)| Symptom { kind: kind.to_owned(), cause: cause.to_owned() })
    }

    fn fault(&self) -> Option<(&'static str, &str)> {
        match self {
            Self::Judged { report, .. } => {
                report.verdict.witness().map(|witness| (witness.kind.name(), &*witness.signature))
            }
            Self::Broken(breakage) => Some((breakage.kind.name(), &breakage.cause)),
        }
    }

    /// Why there is no verdict, if there is none.
    pub fn doubt(&self) -> Option<&oracle::Reason> {
        let Self::Judged { report, .. } = self else { return None };
        if let Verdict::Inconclusive(reason) = &report.verdict { Some(reason) } else { None }
    }

    /// The report for people. `paths` are where the source and the target are stored, if they are.
    pub fn describe(&self, source: &Module, paths: Option<[&str; 2]>) -> String {
        match self {
            Self::Judged { target, report } => rendering(source, target, paths).text(report),
            Self::Broken(breakage) => {
                format!("counterexample ({}): {breakage}\n", breakage.kind.name())
            }
        }
    }

    /// The report as `check --json` prints it.
    pub fn json(&self, source: &Module, paths: Option<[&str; 2]>) -> serde_json::Value {
        match self {
            Self::Judged { target, report } => rendering(source, target, paths).json(report),
            Self::Broken(breakage) => breakage.json(),
        }
    }
}

fn rendering<'a>(
    source: &'a Module,
    target: &'a Optimized,
    paths: Option<[&'a str; 2]>,
) -> Rendering<'a> {
    Rendering {
        source,
        target: &target.module,
        source_path: paths.map(|paths| paths[0]),
        target_path: paths.map(|paths| paths[1]),
    }
}

/// For a case that had a run of an optimizer to itself, beside which more inputs cost little.
pub fn patient_options() -> Options {
    let mut options = Options::campaign();
    options.inputs = 30;
    options
}
