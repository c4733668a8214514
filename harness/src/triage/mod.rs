//! Turns failing cases into findings, one for each fault.
//!
//! A suspect goes through three sieves, each dearer than the one before: what the whole optimizer
//! changed, what the blamed step changed, and the identity of its reduction. Several are examined at
//! once, and then sorted in order as if each had waited for the last. So the findings depend neither on
//! the number of jobs nor on the clock. A suspect that there is no time for is stored as unsorted.

mod examine;
mod folders;
mod memory;
mod suspect;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use log::info;

use self::examine::{Answer, Examined, Identified};
pub use self::folders::{Choose, finish_folders};
use self::memory::{Fault, Memory, Source};
pub(crate) use self::suspect::Suspect;
use crate::finding::{Clang, Evidence, Facts, Known, Stored};
use crate::reduce::{Budget, pipeline};
use crate::{Error, Optimizer, Symptom, interrupt, is_interrupted, parallel};

/// A campaign may outlast its time by this much, for its first finding and to finish any.
const GRACE: Duration = Duration::from_millis(1500);

pub struct Rules<'a> {
    /// Where the folders go.
    pub out: &'a Path,
    pub known: &'a Known,
    /// Without reduction, there is one finding for each symptom.
    pub reduce: bool,
    pub clang: Option<&'a Clang>,
    pub jobs: usize,
    pub deadline: Option<Instant>,
    /// How many new findings are enough.
    pub stop_after: Option<usize>,
}

/// A finding or an unsorted case.
#[derive(Clone, Debug)]
pub struct Found {
    pub stored: Stored,
    /// The size of its `before.ll`.
    pub instructions: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Sorted {
    /// The new ones, the most harmful first.
    pub findings: Vec<Found>,
    /// Each with whether it looks new by its symptom and features, as a list of version 1 would judge it.
    pub unsorted: Vec<(Found, bool)>,
    /// How many entries of the known-findings list were met.
    pub known: usize,
    /// The others.
    pub unmet: Vec<String>,
    /// The suspects that showed nothing when tried alone.
    pub unconfirmed: u64,
}

pub(crate) struct Triage<'a> {
    rules: &'a Rules<'a>,
    observer: &'a dyn Fn(&Found),
    memory: Memory,
    /// The entries of the list that were met, and those that cover a repeat as it was before reduction.
    met: BTreeSet<usize>,
    seeming: BTreeSet<usize>,
    /// Of the suspects that have been sorted.
    symptoms: BTreeSet<Symptom>,
    /// It works on folders that are there already, and reduces them as far as they go.
    is_finishing: bool,
    sorted: Sorted,
}

impl<'a> Triage<'a> {
    /// `observer` hears of each new finding.
    pub(crate) fn new(rules: &'a Rules<'a>, observer: &'a dyn Fn(&Found)) -> Self {
        let (met, seeming, symptoms, sorted) = Default::default();
        Self {
            rules,
            observer,
            memory: Memory::of(rules.known),
            met,
            seeming,
            symptoms,
            is_finishing: false,
            sorted,
        }
    }

    /// Breaks once there are enough findings.
    pub(crate) fn take(&mut self, suspects: Vec<Suspect>) -> Result<ControlFlow<()>, Error> {
        let mut suspects = suspects.into_iter();
        while !self.has_enough() {
            let mut window = Vec::new();
            while window.len() < if self.rules.reduce { self.rules.jobs } else { 1 }
                && let Some(suspect) = suspects.next()
            {
                if self.is_repeat(&suspect, &Examined::default()) {
                    self.discard(suspect.stored.as_ref())?;
                } else {
                    window.push(suspect);
                }
            }
            match &window[..] {
                [] => return Ok(ControlFlow::Continue(())),
                [suspect] if !self.rules.reduce => self.take_unreduced(suspect)?,
                _ => {
                    let (rules, memory, budget) = (self.rules, &self.memory, self.budget());
                    let examine = |suspect: &Suspect| match budget.stop(0) {
                        Some(_) => Ok(Examined::default()),
                        None => examine::examine(suspect, memory, rules, budget.deadline),
                    };
                    for (suspect, examined) in window.iter().zip(parallel::each(&window, examine)?)
                    {
                        self.sort(suspect, examined?)?;
                    }
                }
            }
        }
        Ok(ControlFlow::Break(()))
    }

    fn has_enough(&self) -> bool {
        self.rules.stop_after.is_some_and(|enough| self.sorted.findings.len() >= enough)
    }

    fn budget(&self) -> Budget {
        let grace = if self.sorted.findings.is_empty() { GRACE } else { Duration::ZERO };
        Budget {
            deadline: self.rules.deadline.map(|deadline| deadline + grace),
            ..Budget::default()
        }
    }

    fn is_repeat(&mut self, suspect: &Suspect, examined: &Examined) -> bool {
        let symptom = suspect.finding.trial.symptom();
        if !self.rules.reduce {
            return symptom.is_some_and(|symptom| self.symptoms.contains(&symptom));
        }
        // With one pass, or none that can be told, the blamed step is the whole optimizer.
        let mut whole = suspect.evidence.clone();
        let optimizer = &suspect.finding.optimizer;
        whole.identity.pass = crate::steps::only_pass(optimizer);
        let is_one_step = whole.identity.pass.is_some()
            || matches!(optimizer, Optimizer::External(external) if external.opt().is_none());
        let mut sources = if is_one_step {
            self.memory.explain_step(&whole, suspect.case())
        } else {
            self.memory.explain_whole(&whole, suspect.case(), |pass| {
                crate::steps::may_run(optimizer, pass)
            })
        };
        let Examined { step, smaller, .. } = examined;
        sources.extend(step.iter().flat_map(|step| self.memory.explain_step(step, suspect.case())));
        if sources.is_empty() {
            let mut each =
                smaller.iter().map(|one| self.memory.explain_exactly(one, suspect.case()));
            sources = each.find(|sources| !sources.is_empty()).unwrap_or_default();
        }
        sources.iter().for_each(|&source| self.meet(source));
        if !sources.is_empty() {
            self.symptoms.extend(symptom);
            // A list of version 1 has several entries for one fault, and only one is met by reduction.
            self.seeming.extend(self.rules.known.covering(&suspect.finding.group()));
        }
        !sources.is_empty()
    }

    fn meet(&mut self, source: Source) {
        if let Source::Listed(entry) = source {
            self.met.insert(entry);
        }
    }

    /// Removes the folder of a case that has been sorted.
    fn discard(&self, stored: Option<&Stored>) -> Result<(), Error> {
        stored.filter(|stored| stored.record.unsorted).map_or(Ok(()), Stored::remove)
    }

    fn sort(&mut self, suspect: &Suspect, examined: Examined) -> Result<(), Error> {
        let (case, is_done) =
            (suspect.case(), self.has_enough() || self.is_repeat(suspect, &examined));
        let Examined { stored, answer, .. } = examined;
        if is_done {
            info!("case {case} repeats a finding");
        } else {
            match answer {
                Answer::Open => return self.leave_unsorted(suspect),
                // A folder from earlier stays: this may be another build of the optimizer.
                Answer::Unconfirmed => {
                    self.note_unconfirmed(suspect);
                    return Ok(());
                }
                Answer::Identified(identified) => {
                    self.symptoms.extend(suspect.finding.trial.symptom());
                    self.admit(*identified, case)?;
                }
            }
        }
        self.discard(stored.as_ref().or(suspect.stored.as_ref()))
    }

    fn note_unconfirmed(&mut self, suspect: &Suspect) {
        info!("case {} does not fail alone", suspect.case());
        self.sorted.unconfirmed += 1;
    }

    fn leave_unsorted(&mut self, suspect: &Suspect) -> Result<(), Error> {
        let group = suspect.finding.group();
        let looks_new = !self.symptoms.contains(&group.symptom)
            && self.rules.known.find(None, &group).is_none();
        let found = Found {
            stored: suspect.store(self.rules.out)?,
            instructions: suspect.finding.trial.source.instruction_count(),
        };
        info!("case {} is left unsorted in {}", suspect.case(), found.stored.path.display());
        self.sorted.unsorted.push((found, looks_new));
        Ok(())
    }

    fn admit(&mut self, identified: Identified, case: u64) -> Result<(), Error> {
        let Evidence { identity, rank } = identified.evidence.clone();
        let earlier = self.memory.find(&identity);
        let source = match (earlier, identified.listed) {
            (Some(fault), _) if !fault.gives_way_to(rank) => {
                info!("case {case} repeats a finding");
                self.meet(fault.source);
                return Ok(());
            }
            (None, Some(entry)) => {
                info!("case {case} is a known finding");
                self.meet(Source::Listed(entry));
                Source::Listed(entry)
            }
            _ => {
                let replaced = earlier.map(|fault| fault.source);
                // The identity is settled, so the rest may be cut short: a hang must not take all the time.
                let left = |deadline: Instant| {
                    Instant::now() + deadline.saturating_duration_since(Instant::now()) / 3 + GRACE
                };
                let (finding, facts) =
                    identified.finish(self.rules.deadline.map(left), self.is_finishing)?;
                let stored = interrupt::deferred(|| finding.folder(facts, self.rules.clang))?
                    .store(self.rules.out)?;
                self.add(
                    Found { stored, instructions: finding.trial.source.instruction_count() },
                    replaced,
                )?
            }
        };
        self.memory.0.push(Fault { identity, rank, source });
        Ok(())
    }

    fn add(&mut self, found: Found, replaced: Option<Source>) -> Result<Source, Error> {
        info!(
            "case {} is stored in {}",
            found.stored.record.origin.case,
            found.stored.path.display()
        );
        let findings = &mut self.sorted.findings;
        if let Some(source @ Source::Found(index)) = replaced {
            let old = std::mem::replace(&mut findings[index], found).stored;
            return if old.path == findings[index].stored.path {
                Ok(source)
            } else {
                old.remove().map(|()| source)
            };
        }
        (self.observer)(&found);
        findings.push(found);
        Ok(Source::Found(findings.len() - 1))
    }

    fn take_unreduced(&mut self, suspect: &Suspect) -> Result<(), Error> {
        // Past its time, a campaign goes on only as long as that can change its exit status.
        if self.budget().time_left() == Some(Duration::ZERO) && !self.sorted.findings.is_empty() {
            return self.leave_unsorted(suspect);
        }
        // What was found before a Ctrl-C is still confirmed and stored.
        let Some((finding, occurs)) =
            interrupt::deferred(|| examine::confirm(suspect, false, Budget::default()))?
        else {
            self.note_unconfirmed(suspect);
            return Ok(());
        };
        let group = finding.group();
        let is_first = self.symptoms.insert(group.symptom.clone());
        self.symptoms.extend(suspect.finding.trial.symptom());
        if let Some(entry) = self.rules.known.find(None, &group) {
            self.meet(Source::Listed(entry));
        } else if is_first {
            let blame = if is_interrupted() {
                None
            } else {
                pipeline::blame(&finding.progress(), self.budget())?
            };
            let facts =
                Facts { occurs, pass: blame.map(|blame| blame.step.pass), ..suspect.facts.clone() };
            let stored = finding.folder(facts, self.rules.clang)?.store(self.rules.out)?;
            self.add(
                Found { stored, instructions: finding.trial.source.instruction_count() },
                None,
            )?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Sorted {
        let Self { rules, met, seeming, mut sorted, .. } = self;
        let entries = rules.known.entries();
        // An upgraded list can have one fault several times, each with its notes.
        let identities: BTreeSet<_> =
            met.iter().filter_map(|&index| entries[index].identity()).collect();
        let unmet = (0..entries.len())
            .filter(|index| !met.contains(index) && !seeming.contains(index))
            .map(|index| &entries[index]);
        let unmet = unmet.filter(|entry| {
            entry.identity().is_none_or(|identity| !identities.contains(&identity))
        });
        sorted.unmet = unmet.map(|entry| entry.describe()).collect();
        sorted.known = met.len();
        sorted.findings.sort_by_key(|found| found.stored.record.rank());
        sorted
    }
}
