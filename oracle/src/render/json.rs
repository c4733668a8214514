//! Version 1 of a report's JSON form. It is released: fields are only added.

use serde::Serialize;

use super::{Rendering, diff};
use crate::Input;
use crate::report::{self, Behaviour, Counts, Kind, Proof};

/// Whether a valid target refines the source.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Comparison<'a> {
    version: u32,
    #[serde(flatten)]
    verdict: Verdict<'a>,
    functions: Vec<Function<'a>>,
    counts: Counts,
    inconclusive_entries: Vec<OpenEntry<'a>>,
    /// Some of the changed blocks that no input reached.
    unreached_blocks: &'a [String],
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "verdict", rename_all = "lowercase")]
enum Verdict<'a> {
    Agree,
    Counterexample { witness: Witness<'a> },
    Inconclusive { reason: Reason },
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Function<'a> {
    name: &'a str,
    #[serde(flatten)]
    verdict: Verdict<'a>,
    proved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_proved: Option<NotProved<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    found_by_solver: bool,
}

/// Why a proof was tried and not found.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NotProved<'a> {
    kind: &'a str,
    message: &'a str,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct OpenEntry<'a> {
    entry: &'a str,
    reason: Reason,
}

/// Why there is no verdict.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reason {
    kind: &'static str,
    message: String,
    remedy: &'static str,
}

/// An input on which the target does what the source cannot.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Witness<'a> {
    kind: Kind,
    /// The cause, with no names or values from the module.
    signature: &'a str,
    input: &'a Input,
    /// Which of `undef` and `poison` the input holds.
    needs: &'a [&'static str],
    /// What the last few calls of unknown functions did.
    world: &'a [String],
    /// What differs first.
    observation: &'a str,
    source: &'a Behaviour,
    target: &'a Behaviour,
    commands: Vec<String>,
    diff: String,
}

impl<'a> NotProved<'a> {
    pub fn of(proof: &'a Proof) -> Option<Self> {
        let Proof::Open { kind, message } = proof else { return None };
        Some(Self { kind, message })
    }
}

impl From<&report::Reason> for Reason {
    fn from(reason: &report::Reason) -> Self {
        Self { kind: reason.name(), message: reason.to_string(), remedy: reason.remedy() }
    }
}

impl Rendering<'_> {
    pub fn json(&self, report: &report::Report) -> serde_json::Value {
        serde_json::json!(self.comparison(report))
    }

    pub fn comparison<'a>(&self, report: &'a report::Report) -> Comparison<'a> {
        let functions = report.functions.iter().map(|function| {
            let proof = report.proofs.get(&function.name);
            Function {
                name: &function.name,
                verdict: self.verdict(&function.verdict),
                proved: proof == Some(&Proof::Proved),
                not_proved: proof.and_then(NotProved::of),
                found_by_solver: proof == Some(&Proof::Refuted),
            }
        });
        let entries = report.inconclusive_entries.iter();
        Comparison {
            version: 1,
            verdict: self.verdict(&report.verdict),
            functions: functions.collect(),
            counts: report.counts,
            inconclusive_entries: entries
                .map(|(entry, why)| OpenEntry { entry, reason: why.into() })
                .collect(),
            unreached_blocks: &report.unreached_blocks,
        }
    }

    fn verdict<'a>(&self, verdict: &'a report::Verdict) -> Verdict<'a> {
        match verdict {
            report::Verdict::Agree => Verdict::Agree,
            report::Verdict::Inconclusive(why) => Verdict::Inconclusive { reason: why.into() },
            report::Verdict::Counterexample(witness) => Verdict::Counterexample {
                witness: Witness {
                    kind: witness.kind,
                    signature: &witness.signature,
                    input: &witness.input,
                    needs: &witness.needs,
                    world: &witness.world,
                    observation: &witness.observation,
                    source: &witness.source,
                    target: &witness.target,
                    commands: self.commands(witness),
                    diff: diff::diff([self.source, self.target], witness),
                },
            },
        }
    }
}
