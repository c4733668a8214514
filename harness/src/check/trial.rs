//! The answer to a request: the source, the target and the verdict on them.

use std::borrow::Cow;
use std::fmt;

use ir::Module;
use oracle::{Input, Kind, Rendering, Report, Verdict};

use super::json;
use crate::steps::{self, Blame};
use crate::{Breakage, Error, InputLimits, Optimized, Optimizer, Request, Settings};

/// So many steps get a command of their own, and their diff in the text.
const MOST_ISOLATED: usize = 4;

/// Where the source and the target are stored, if they are.
pub type Paths<'a> = [Option<&'a str>; 2];

#[derive(Clone)]
pub struct Trial<'a> {
    /// With the profile that was measured for the check, if one was.
    pub source: Cow<'a, Module>,
    pub outcome: Outcome,
    /// Empty until [`Trial::find_blame`] has found some.
    pub blame: Vec<Blame>,
}

#[derive(Clone)]
pub enum Outcome {
    Judged { target: Optimized, report: Box<Report> },
    Broken(Breakage),
}

/// What went wrong, in words that are the same for every occurrence of one fault.
#[derive(
    Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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

impl Outcome {
    /// What the optimizer gave, without the verdict on it, for another request.
    pub(crate) fn into_target(self) -> super::Target<'static> {
        super::Target::Made(match self {
            Self::Judged { target, .. } => Ok(target),
            Self::Broken(breakage) => Err(breakage),
        })
    }
}

impl Trial<'_> {
    /// Another check of the same source and target, on one input if that is given.
    pub(crate) fn again(self, settings: &Settings, input: Option<&Input>) -> Result<Self, Error> {
        let request = Request::new(&self.source, self.outcome.into_target(), settings);
        let outcome = request.replaying(input).run()?.outcome;
        Ok(Self { outcome, ..self })
    }

    /// The same counterexample, with a witness that needs neither undef nor poison if there is one.
    pub(crate) fn plainest(self, settings: &Settings) -> Result<Self, Error> {
        if self.witness().is_none_or(|witness| witness.needs.is_empty()) {
            return Ok(self);
        }
        let limits = InputLimits { disable_undef_input: true, disable_poison_input: true };
        let plain = self.clone().again(&Settings { limits, ..settings.clone() }, None)?;
        Ok(if plain.kind().is_some() { plain } else { self })
    }

    pub(crate) fn needs_exotic_input(&self) -> bool {
        self.witness().is_some_and(oracle::Witness::is_exotic)
    }

    pub(crate) fn breakage_signature(&self) -> Option<String> {
        let Outcome::Broken(breakage) = &self.outcome else { return None };
        Some(breakage.signature(&self.source))
    }

    pub fn into_owned(self) -> Trial<'static> {
        Trial {
            source: Cow::Owned(self.source.into_owned()),
            outcome: self.outcome,
            blame: self.blame,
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

    pub(crate) fn witness(&self) -> Option<&oracle::Witness> {
        if let Outcome::Judged { report, .. } = &self.outcome {
            report.verdict.witness()
        } else {
            None
        }
    }

    pub(crate) fn is_broken(&self) -> bool {
        matches!(self.outcome, Outcome::Broken(_))
    }

    /// Names the steps of the optimizer that the counterexamples come from. `text` is the source's.
    pub fn find_blame(
        &mut self,
        optimizer: &Optimizer,
        text: Option<&[u8]>,
        settings: &Settings,
    ) -> Result<(), Error> {
        let deadline = settings.deadline_within(std::time::Duration::from_hours(1));
        self.blame = steps::blame(self, optimizer, text, settings)?;
        let mut first = self.blame.iter_mut().take(MOST_ISOLATED);
        first.try_for_each(|blame| blame.isolate(optimizer, &settings.until(deadline)))
    }

    fn fault(&self) -> Option<(&'static str, &str)> {
        match &self.outcome {
            Outcome::Judged { report, .. } => {
                report.verdict.witness().map(|witness| (witness.kind.name(), &*witness.signature))
            }
            Outcome::Broken(breakage) => Some((breakage.kind.name(), &breakage.cause)),
        }
    }

    /// Why there is no verdict, if there is none.
    pub fn doubt(&self) -> Option<&oracle::Reason> {
        let Outcome::Judged { report, .. } = &self.outcome else { return None };
        if let Verdict::Inconclusive(reason) = &report.verdict { Some(reason) } else { None }
    }

    /// The report for people, which starts with the verdict.
    pub fn describe(&self, paths: Paths<'_>) -> String {
        let mut text = self.render(paths).map_or_else(
            |breakage| format!("counterexample ({}): {breakage}\n", breakage.kind.name()),
            |(rendering, report)| rendering.text(report),
        );
        for (index, blame) in self.blame.iter().enumerate() {
            text += &match index {
                ..MOST_ISOLATED => format!("\n{}", blame.describe(paths[0], true)),
                _ => blame.heading(),
            };
        }
        text
    }

    /// The report as `check --json` prints it.
    pub fn json(&self, paths: Paths<'_>) -> serde_json::Value {
        serde_json::json!(self.report(paths))
    }

    pub fn report<'a>(&'a self, paths: Paths<'a>) -> json::Report<'a> {
        json::Report {
            outcome: self.render(paths).map_or_else(Into::into, |(rendering, report)| {
                json::Outcome::Judged(rendering.comparison(report))
            }),
            blame: self.blame.iter().map(|blame| blame.json(paths[0])).collect(),
        }
    }

    /// Both control-flow graphs for Graphviz, if there is a valid target.
    pub fn dot(&self, paths: Paths<'_>) -> Option<String> {
        self.render(paths).ok().map(|(rendering, report)| rendering.dot(report))
    }

    fn render<'a>(&'a self, paths: Paths<'a>) -> Result<(Rendering<'a>, &'a Report), &'a Breakage> {
        let (source, [source_path, target_path]) = (&*self.source, paths);
        match &self.outcome {
            Outcome::Judged { target: Optimized { module: target, .. }, report } => {
                Ok((Rendering { source, target, source_path, target_path }, report))
            }
            Outcome::Broken(breakage) => Err(breakage),
        }
    }
}
