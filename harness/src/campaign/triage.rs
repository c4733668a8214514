//! Turns suspects into findings: confirms, reduces, groups and stores them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use log::info;

use super::chunk::{Chunk, Suspect};
use super::{Campaign, Clock, Found, Observer, Summary};
use crate::finding::{Finding, Group, Occurs};
use crate::reduce::{Budget, reduce_finding};
use crate::{Error, External, Symptom, interrupt, is_interrupted};

pub(super) struct Triage<'a> {
    campaign: &'a Campaign,
    clock: &'a Clock,
    observer: &'a dyn Observer,
    symptoms: BTreeMap<Symptom, History>,
    /// The groups of the findings so far, new or known.
    groups: Vec<Group>,
    spent: Duration,
    summary: Summary,
}

#[derive(Default)]
struct History {
    seen: u64,
    confirmed: bool,
    /// The value of `seen` at which the next suspect is examined.
    due: u64,
}

/// A finding gets at least this long to be reduced, even at the end of a campaign's time.
const GRACE: Duration = Duration::from_millis(1500);

impl<'a> Triage<'a> {
    pub(super) fn new(
        campaign: &'a Campaign,
        clock: &'a Clock,
        observer: &'a dyn Observer,
    ) -> Self {
        let (symptoms, groups, summary) = Default::default();
        Self { campaign, clock, observer, symptoms, groups, spent: Duration::ZERO, summary }
    }

    pub(super) fn take(&mut self, chunk: Chunk) -> Result<ControlFlow<()>, Error> {
        self.summary.tally.add(&chunk.tally);
        self.summary.failing += chunk.suspects.len() as u64;
        for suspect in chunk.suspects {
            if self.is_due(&suspect) {
                let Suspect { number, symptom, .. } = &suspect;
                info!("case {number} shows {symptom}; trying it alone");
                let started = Instant::now();
                let confirmed = self.examine(&suspect)?;
                self.symptoms.entry(suspect.symptom).or_default().confirmed |= confirmed;
                self.summary.unconfirmed += u64::from(!confirmed);
                self.spent += started.elapsed();
            }
            if self.campaign.stop_after.is_some_and(|enough| self.summary.findings.len() >= enough)
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// A rare fault can hide behind a frequent one with the same symptom, so a symptom is examined
    /// again, but ever more rarely, and never at the cost of most of a campaign's time.
    fn is_due(&mut self, suspect: &Suspect) -> bool {
        let pressed = suspect.batch.is_some()
            || self.clock.is_over()
            || self.clock.time.is_some() && self.spent > self.clock.started.elapsed() / 3;
        let history = self.symptoms.entry(suspect.symptom.clone()).or_default();
        history.seen += 1;
        let due = history.seen >= history.due
            && !(history.confirmed && (pressed || !self.campaign.reduce));
        // Past its time, a campaign goes on only as long as that can change its exit status.
        let is_late =
            self.clock.time.is_some_and(|time| self.clock.started.elapsed() > time + GRACE);
        if due && is_late && !self.summary.findings.is_empty() {
            self.summary.unexamined += 1;
            return false;
        }
        if due {
            history.due = history.seen + history.seen / 3;
        }
        due
    }

    /// Returns whether the suspect is a finding.
    fn examine(&mut self, suspect: &Suspect) -> Result<bool, Error> {
        let (campaign, number) = (self.campaign, suspect.number);
        let case = suspect.case(campaign);
        let settings = campaign.settings(&case).proving(suspect.needs_solver);
        // What was found before a Ctrl-C is still confirmed and stored.
        let confirm = |optimizer, module: &ir::Module| match interrupt::deferred(|| {
            Finding::confirm(optimizer, module, &settings)
        }) {
            Err(error) if error.is_mismatch() => Ok(None),
            other => other,
        };
        let again = confirm(campaign.optimizer(&case), &case.source)?;
        let original = match (again, &suspect.breakage) {
            (Some(finding), _) if suspect.batch.is_some() => finding.occurring(Occurs::OnlyInBatch),
            (Some(finding), _) => finding,
            // A busy machine can make one run slow, but cannot make it crash.
            (None, Some(breakage)) if breakage.cause != External::HANGS => Finding::seen_once(
                campaign.optimizer(&case),
                &case.source,
                breakage.clone(),
                &settings,
            )?,
            (None, _) => {
                info!("case {number} does not fail alone");
                return Ok(false);
            }
        };

        let reduced = match self.budget(&original) {
            Some(budget) => reduce_finding(&original, &settings, budget),
            None => Ok(None),
        };
        let reduced = match reduced {
            Ok(Some((module, optimizer))) => {
                confirm(optimizer, &module)?.map(|finding| finding.occurring(original.occurs))
            }
            Ok(None) | Err(Error::Interrupted) => None,
            Err(error) => return Err(error),
        };
        let finding = reduced.as_ref().unwrap_or(&original);

        // An unreduced module has too many features to tell anything by.
        let repeats = |group: &Group| {
            group.covers(&finding.group)
                || reduced.is_none() && group.symptom == finding.group.symptom
        };
        if self.groups.iter().any(repeats) {
            info!("case {number} repeats an earlier finding");
            return Ok(true);
        }
        self.groups.push(finding.group.clone());
        if campaign.known.covers(&finding.group) {
            info!("case {number} is a known finding");
            self.summary.known += 1;
            return Ok(true);
        }
        let stored = finding.store(
            &campaign.out,
            campaign.origin(number),
            reduced.is_some().then_some(&*original.text),
        )?;
        info!("case {number} is stored in {}", stored.path.display());
        let found = Found { stored, instructions: finding.trial.source.instruction_count() };
        self.observer.found(&found);
        self.summary.findings.push(found);
        Ok(true)
    }

    /// What may be spent on reducing a finding, if anything.
    fn budget(&self, finding: &Finding) -> Option<Budget> {
        // Under `--time`, reducing gets a third of it in all, and half of what is left of that for each finding.
        let time = self.clock.time.map(|time| {
            let share = (time / 3).saturating_sub(self.spent) / 2;
            share.max(GRACE).min((time + GRACE).saturating_sub(self.clock.started.elapsed()))
        });
        let runs = match self.campaign.against {
            None => 20_000,
            // Each run that shows a hang takes the whole timeout.
            Some(_) if finding.group.symptom.cause == External::HANGS => 40,
            Some(_) => 400,
        };
        (self.campaign.reduce
            && finding.occurs != Occurs::NowAndThen
            && !is_interrupted()
            && time != Some(Duration::ZERO))
        .then_some(Budget { time, runs: Some(runs) })
    }

    pub(super) fn finish(self) -> Summary {
        Summary {
            elapsed: self.clock.started.elapsed(),
            interrupted: is_interrupted(),
            ..self.summary
        }
    }
}
