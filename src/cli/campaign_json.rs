//! What `fuzz --json` prints. It is released: fields are only added.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use harness::campaign::{self, Campaign};
use harness::finding::{Identity, Occurs, Rank, Stored};
use harness::triage;
use optimizer::Pass;
use schemars::JsonSchema;
use serde::Serialize;

/// What a campaign counted and found.
#[derive(Serialize, JsonSchema)]
pub struct Summary<'a> {
    version: u32,
    seed: u64,
    cases: u64,
    seconds: f64,
    /// The cases with a verdict of agree or counterexample.
    conclusive: u64,
    /// The functions for which a proof was tried, by how that ended.
    proofs: &'a BTreeMap<&'static str, u64>,
    /// The other cases, by the reason.
    inconclusive: &'a BTreeMap<&'static str, u64>,
    mean_instructions: f64,
    changed: u64,
    /// The cases in which each reference pass changed something.
    fired: BTreeMap<&'static str, u64>,
    missed: Option<&'a BTreeMap<String, u64>>,
    /// The file with an example of each sort in `missed`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    missed_examples: BTreeMap<&'a str, Cow<'a, str>>,
    failing: u64,
    known: usize,
    /// The known findings that did not occur.
    unmet: &'a [String],
    unconfirmed: u64,
    unexamined: usize,
    timed_out_batches: u64,
    interrupted: bool,
    findings: Vec<Found<'a>>,
    /// Failing cases that there was no time to reduce.
    unsorted: Vec<Found<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Found<'a> {
    #[serde(flatten)]
    finding: Finding<'a>,
    instructions: usize,
}

#[derive(Serialize, JsonSchema)]
struct Finding<'a> {
    kind: &'a str,
    cause: &'a str,
    features: &'a BTreeSet<String>,
    pass: Option<&'a str>,
    identity: Option<&'a Identity>,
    rank: Rank,
    native: Option<bool>,
    reduced: bool,
    occurs: Occurs,
    /// Its folder.
    path: Cow<'a, str>,
}

fn finding(Stored { path, record }: &Stored) -> Finding<'_> {
    Finding {
        kind: &record.group.symptom.kind,
        cause: &record.group.symptom.cause,
        features: &record.group.features,
        pass: record.pass.as_deref(),
        identity: record.identity.as_ref(),
        rank: record.rank(),
        native: record.native,
        reduced: record.reduced,
        occurs: record.occurs,
        path: path.to_string_lossy(),
    }
}

pub fn finding_json(stored: &Stored) -> serde_json::Value {
    serde_json::json!(finding(stored))
}

fn found(found: &triage::Found) -> Found<'_> {
    Found { finding: finding(&found.stored), instructions: found.instructions }
}

pub fn json(campaign: &Campaign, summary: &campaign::Summary) -> serde_json::Value {
    let (tally, sorted) = (&summary.tally, &summary.sorted);
    let reference = Pass::ALL.iter().filter(|_| campaign.against.is_none()).map(|pass| pass.name());
    let examples = summary.missed_examples.iter();
    serde_json::json!(Summary {
        version: 1,
        seed: campaign.seed,
        cases: tally.cases,
        seconds: summary.elapsed.as_secs_f64(),
        conclusive: tally.conclusive,
        proofs: &tally.proofs,
        inconclusive: &tally.inconclusive,
        mean_instructions: tally.instructions as f64 / tally.cases.max(1) as f64,
        changed: tally.changed,
        fired: reference.map(|pass| (pass, *tally.fired.get(pass).unwrap_or(&0))).collect(),
        missed: campaign.missed.then_some(&tally.missed),
        missed_examples: examples.map(|(sort, path)| (&**sort, path.to_string_lossy())).collect(),
        failing: tally.failing,
        known: sorted.known,
        unmet: &sorted.unmet,
        unconfirmed: sorted.unconfirmed,
        unexamined: sorted.unsorted.len(),
        timed_out_batches: tally.timed_out_batches,
        interrupted: summary.interrupted,
        findings: sorted.findings.iter().map(found).collect(),
        unsorted: sorted.unsorted.iter().map(|case| found(&case.0)).collect(),
    })
}
