//! The faults that are known so far, and whether they explain a suspect.
//!
//! The more faults there are, the more they explain, and nothing else has a say. So a campaign that
//! starts with an earlier one's findings examines no case that the earlier one passed over.

use xxhash_rust::xxh3::xxh3_64;

use crate::finding::{Change, Evidence, Identity, Known, Mistake, Rank};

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
    /// are all that it did.
    pub(super) fn explain_whole(&self, evidence: &Evidence) -> Vec<Source> {
        let Mistake::Change(change) = &evidence.identity.mistake else { return Vec::new() };
        let parts: Vec<_> = self.parts_of(change, evidence.rank).collect();
        let is_all = change.consists_of(parts.iter().map(|part| part.1));
        parts.into_iter().filter(|_| is_all).map(|part| part.0.source).collect()
    }

    /// The faults that a suspect repeats, by what the blamed step did. If that did more, a fault must be
    /// as harmful as the suspect, and some cases are examined all the same: ever fewer as a campaign goes on.
    pub(super) fn explain_step(&self, evidence: &Evidence, case: u64) -> Vec<Source> {
        let Mistake::Change(change) = &evidence.identity.mistake else {
            return self.find(&evidence.identity).map(|fault| fault.source).into_iter().collect();
        };
        let parts: Vec<_> = self
            .parts_of(change, evidence.rank)
            .filter(|part| part.0.identity.pass == evidence.identity.pass)
            .collect();
        let is_all = change.consists_of(parts.iter().map(|part| part.1));
        let is_sample = xxh3_64(&case.to_le_bytes()).is_multiple_of(4 + case / 128);
        let explains = |fault: &Fault| is_all || !is_sample && !fault.is_milder_than(evidence.rank);
        parts.into_iter().filter(|part| explains(part.0)).map(|part| part.0.source).collect()
    }

    /// The faults whose words a change has. A finding still gives way to a more harmful example of its fault.
    fn parts_of<'a>(
        &'a self,
        change: &'a Change,
        rank: Rank,
    ) -> impl Iterator<Item = (&'a Fault, &'a Change)> {
        self.0.iter().filter_map(move |fault| match &fault.identity.mistake {
            Mistake::Change(part) if change.includes(part) && !fault.gives_way_to(rank) => {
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
    fn is_milder_than(&self, rank: Rank) -> bool {
        self.rank == Rank::Exotic && rank != Rank::Exotic
    }

    pub(super) fn gives_way_to(&self, rank: Rank) -> bool {
        matches!(self.source, Source::Found(_)) && self.is_milder_than(rank)
    }
}
