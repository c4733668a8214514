//! What `check --json` prints. It is released: fields are only added.

use oracle::json::{Comparison, NotProved, Reason};
use serde::Serialize;

/// The verdict on a source and a target.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report<'a> {
    #[serde(flatten)]
    pub(super) outcome: Outcome<'a>,
    /// The steps at fault, where the optimizer's passes can be told apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) blame: Vec<Blame<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(super) enum Outcome<'a> {
    Judged(Comparison<'a>),
    /// The optimizer gave no valid module, so nothing ran.
    Broken {
        version: u32,
        verdict: Failed,
        witness: Breakage<'a>,
    },
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum Failed {
    Counterexample,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Breakage<'a> {
    /// `crash` or `invalid-ir`.
    kind: &'a str,
    signature: String,
    /// The optimizer's or the verifier's own words.
    detail: &'a str,
}

impl<'a> From<&'a crate::Breakage> for Outcome<'a> {
    fn from(breakage: &'a crate::Breakage) -> Self {
        let kind = breakage.kind.name();
        let witness = Breakage {
            kind,
            signature: format!("{kind}: {}", breakage.cause),
            detail: &breakage.detail,
        };
        Self::Broken { version: 1, verdict: Failed::Counterexample, witness }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Blame<'a> {
    pub(crate) pass: &'a str,
    pub(crate) function: &'a str,
    pub(crate) step: usize,
    pub(crate) commands: Vec<String>,
    pub(crate) diff: String,
}

/// The verdicts on each step of a pipeline.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct EachPass<'a> {
    pub(crate) version: u32,
    pub(crate) verdict: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<OpenSteps>,
    pub(crate) functions: Vec<WorstStep<'a>>,
    pub(crate) blame: Vec<Fault<'a>>,
    pub(crate) steps: StepCounts<'a>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct OpenSteps {
    pub(crate) kind: &'static str,
    pub(crate) message: String,
}

/// A function, with the step that has its worst verdict.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct WorstStep<'a> {
    pub(crate) name: &'a str,
    pub(crate) verdict: &'a str,
    pub(crate) proved: bool,
    pub(crate) step: usize,
    pub(crate) pass: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) not_proved: Option<UnprovedStep<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<Reason>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct UnprovedStep<'a> {
    #[serde(flatten)]
    pub(crate) why: NotProved<'a>,
    pub(crate) step: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Fault<'a> {
    #[serde(flatten)]
    pub(crate) blame: Blame<'a>,
    /// As in the report on one source and target.
    pub(crate) witness: serde_json::Value,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct StepCounts<'a> {
    pub(crate) agree: usize,
    pub(crate) counterexample: usize,
    pub(crate) inconclusive: usize,
    pub(crate) repeated: usize,
    pub(crate) unfinished: Option<&'a str>,
}
