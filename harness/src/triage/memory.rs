//! The faults that are known so far, and whether they explain a suspect.
//!
//! The more faults there are, the more they explain, and nothing else has a say. So a campaign that
//! starts with an earlier one's findings examines no case that the earlier one passed over.

use xxhash_rust::xxh3::xxh3_64;

use crate::finding::{Change, Evidence, Identity, Known, Mistake, Rank, Rest};

pub(super) struct Fault {
    pub(super) identity: Identity,
    pub(super) rank: Rank,
    pub(super) source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// The index of an entry in the known-findings list.
    Listed(usize),
    /// The index of a finding.
    Found(usize),
}

pub(super) struct Memory(pub(super) Vec<Fault>);

impl Memory {
    pub(super) fn of(known: &Known) -> Self {
        let entries = known.entries().iter().enumerate();
        let faults = entries.filter_map(|(index, entry)| {
            Some(Fault {
                identity: entry.identity()?,
                rank: entry.rank(),
                source: Source::Listed(index),
            })
        });
        Self(faults.collect())
    }

    /// The faults that a suspect repeats, by what the whole optimizer did to it. None, unless they
    /// are about all that it did, and `runs` says that it has their passes.
    pub(super) fn explain_whole(
        &self,
        evidence: &Evidence,
        case: u64,
        runs: impl Fn(&str) -> bool,
    ) -> Vec<Source> {
        let Mistake::Change(change) = &evidence.identity.mistake else { return Vec::new() };
        let parts: Vec<_> = self
            .parts_of(change)
            .filter(|part| part.0.identity.pass.as_deref().is_none_or(&runs))
            .collect();
        let is_all =
            !is_sample(case) && change.rest(parts.iter().map(|part| part.1)) <= Rest::Harmless;
        let explains = |fault: &Fault| is_all && !fault.wants_example(evidence.rank, case);
        parts.into_iter().filter(|part| explains(part.0)).map(|part| part.0.source).collect()
    }

    /// The faults that a suspect repeats, by what the blamed step did. If that did more, a fault must be
    /// as harmful as the suspect.
    pub(super) fn explain_step(&self, evidence: &Evidence, case: u64) -> Vec<Source> {
        self.explain(evidence, case, Rest::More)
    }

    /// Likewise, if the step did nothing else.
    pub(super) fn explain_exactly(&self, evidence: &Evidence, case: u64) -> Vec<Source> {
        self.explain(evidence, case, Rest::Nothing)
    }

    fn explain(&self, evidence: &Evidence, case: u64, most: Rest) -> Vec<Source> {
        let Mistake::Change(change) = &evidence.identity.mistake else {
            return self.find(&evidence.identity).map(|fault| fault.source).into_iter().collect();
        };
        let parts: Vec<_> = self
            .parts_of(change)
            .filter(|part| part.0.identity.pass == evidence.identity.pass)
            .collect();
        let rest = change.rest(parts.iter().map(|part| part.1));
        let explains = |fault: &Fault| match rest {
            _ if rest > most || fault.wants_example(evidence.rank, case) => false,
            Rest::Nothing => true,
            Rest::Harmless => !is_sample(case),
            Rest::More | Rest::Grave => {
                !is_sample(case) && (fault.rank != Rank::Exotic || evidence.rank == Rank::Exotic)
            }
        };
        parts.into_iter().filter(|part| explains(part.0)).map(|part| part.0.source).collect()
    }

    /// The faults whose words a change has.
    fn parts_of<'a>(&'a self, change: &'a Change) -> impl Iterator<Item = (&'a Fault, &'a Change)> {
        let is_latest = |fault: &&Fault| {
            self.find(&fault.identity).is_some_and(|latest| std::ptr::eq(latest, *fault))
        };
        self.0.iter().filter_map(move |fault| match &fault.identity.mistake {
            Mistake::Change(part) if change.includes(part) && is_latest(&fault) => {
                Some((fault, part))
            }
            _ => None,
        })
    }

    pub(super) fn find(&self, identity: &Identity) -> Option<&Fault> {
        self.0.iter().rfind(|fault| fault.identity == *identity)
    }
}

impl Fault {
    /// A new finding gives way to a more harmful example of its fault.
    pub(super) fn gives_way_to(&self, rank: Rank) -> bool {
        matches!(self.source, Source::Found(_)) && rank < self.rank
    }

    /// Reduction often loses what shows natively, so for that only a sample is tried.
    fn wants_example(&self, rank: Rank, case: u64) -> bool {
        self.gives_way_to(rank) && (self.rank == Rank::Exotic || is_sample(case))
    }
}

/// Whether a case gets a closer look even if it seems to be a repeat. Ever fewer do as a campaign goes on.
fn is_sample(case: u64) -> bool {
    xxh3_64(&case.to_le_bytes()).is_multiple_of(4 + case / 128)
}
