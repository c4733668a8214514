//! What a campaign counts and finds.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::triage::Sorted;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub cases: u64,
    /// The cases with a verdict of agree or counterexample.
    pub conclusive: u64,
    /// Those with a counterexample, most of which repeat a finding.
    pub failing: u64,
    /// The other cases, by the name of the reason.
    pub inconclusive: BTreeMap<&'static str, u64>,
    /// In all the sources together.
    pub instructions: u64,
    /// The cases in which the optimizer changed some code.
    pub changed: u64,
    /// The cases in which each reference pass changed something.
    pub fired: BTreeMap<&'static str, u64>,
    /// The changes that the reference passes could still make, by their statistics.
    pub missed: BTreeMap<String, u64>,
    /// The first case for each of those.
    pub(super) missed_cases: BTreeMap<String, Arc<crate::Case>>,
    /// The functions for which a proof was tried, by how that ended.
    pub proofs: BTreeMap<&'static str, u64>,
    /// The batches that outlasted their time, and were split.
    pub timed_out_batches: u64,
    /// What the optimizer said of the first case that it would not read.
    pub first_refusal: Option<String>,
}

impl Tally {
    pub fn add(&mut self, more: &Self) {
        fn add_all<K: Ord + Clone>(sums: &mut BTreeMap<K, u64>, more: &BTreeMap<K, u64>) {
            more.iter().for_each(|(key, count)| *sums.entry(key.clone()).or_default() += count);
        }
        self.cases += more.cases;
        self.conclusive += more.conclusive;
        self.failing += more.failing;
        self.instructions += more.instructions;
        self.changed += more.changed;
        self.timed_out_batches += more.timed_out_batches;
        add_all(&mut self.inconclusive, &more.inconclusive);
        add_all(&mut self.proofs, &more.proofs);
        add_all(&mut self.fired, &more.fired);
        add_all(&mut self.missed, &more.missed);
        for (sort, case) in &more.missed_cases {
            self.missed_cases.entry(sort.clone()).or_insert_with(|| case.clone());
        }
        self.first_refusal = self.first_refusal.take().or_else(|| more.first_refusal.clone());
    }
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub tally: Tally,
    pub elapsed: Duration,
    pub sorted: Sorted,
    /// The file with a small example of each sort in [`Tally::missed`].
    pub missed_examples: BTreeMap<String, std::path::PathBuf>,
    pub interrupted: bool,
}
