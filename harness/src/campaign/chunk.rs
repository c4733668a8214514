//! Runs some cases, counts the verdicts and names the suspects.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use ir::Module;

use super::batch::{Attempt, Batcher, Mishaps};
use super::learning::{Experience, Lessons};
use super::schedule::Assignment;
use super::{Campaign, Clock, Observer, Tally};
use crate::check::Outcome;
use crate::triage::Suspect;
use crate::{Case, Error, External, Optimizer, Request, Settings, Target, Trial};

/// So many cases go through each stage together, while its code is in the processor's cache. With
/// many more, the modules are not.
const GROUP: usize = 4;

#[derive(Default)]
pub(super) struct Chunk {
    pub(super) tally: Tally,
    /// In the order of their cases.
    pub(super) suspects: Vec<Suspect>,
}

/// What the cases of one chunk share.
struct Runner<'a> {
    campaign: &'a Campaign,
    lessons: &'a Arc<Lessons>,
    clock: &'a Clock,
    observer: &'a dyn Observer,
}

/// Stops early, with what it has, when the clock says so.
pub(super) fn run(
    campaign: &Campaign,
    Assignment { places, lessons, report, .. }: Assignment,
    clock: &Clock,
    observer: &dyn Observer,
) -> Result<Chunk, Error> {
    let number = |place| place * campaign.shard.count + campaign.shard.index;
    log::info!("running cases {} to {}", number(places.start), number(places.end - 1));
    let runner = Runner { campaign, lessons: &lessons, clock, observer };
    let cases = places
        .map(number)
        .take_while(|_| !clock.is_over())
        .map(|number| (number, campaign.case(number, &lessons)));
    let Some(external) = &campaign.against else { return runner.in_process(cases) };
    let mut cases: Vec<_> = cases.collect();
    for (number, case) in cases.iter_mut().filter(|_| external.varies_text()) {
        crate::vary::names_and_attributes(&mut case.source, *number);
    }
    let (chunk, experience) = runner.against(external, &cases)?;
    // Nobody waits for it once the campaign is over.
    let _ = report.send(experience);
    Ok(chunk)
}

impl Runner<'_> {
    fn in_process(&self, mut cases: impl Iterator<Item = (u64, Case)>) -> Result<Chunk, Error> {
        let mut chunk = Chunk::default();
        while let group = cases.by_ref().take(GROUP).collect::<Vec<_>>()
            && !group.is_empty()
        {
            let optimize = |case: &Case| self.campaign.optimizer(case).optimize(&case.source, None);
            let attempts: Vec<_> = group.iter().map(|(_, case)| optimize(case)).collect();
            for ((number, case), attempt) in group.into_iter().zip(attempts) {
                self.record(&mut chunk, number, &case, &case.source, attempt)?;
            }
        }
        self.observer.progress(&chunk.tally);
        Ok(chunk)
    }

    fn against(
        &self,
        external: &External,
        cases: &[(u64, Case)],
    ) -> Result<(Chunk, Experience), Error> {
        let sources: &Vec<_> = &cases.iter().map(|(_, case)| &case.source).collect();
        let mut results: Vec<Option<Chunk>> = cases.iter().map(|_| None).collect();
        let mut experience = Experience::default();
        let learns = self.campaign.from.is_none() && !self.campaign.aim.is_for_reference_passes();
        let deliver = &mut |index: usize, source: &Module, attempt| {
            let ((number, case), mut one) = (&cases[index], Chunk::default());
            let changed = self.record(&mut one, *number, case, source, attempt)?;
            // The mutants of a failing case would only fail in the same way.
            if learns && one.suspects.is_empty() {
                experience.note(self.lessons, case.family, &case.source, changed.as_ref());
            }
            // A command can take minutes over a chunk, so each case is reported as it comes.
            if results[index].is_none() {
                self.observer.progress(&one.tally);
            }
            Ok(results[index].insert(one).tally.changed > 0)
        };
        let (campaign, clock) = (self.campaign, self.clock);
        let (mut pace, mut mishaps) = (self.lessons.pace, Mishaps::default());
        let mut batcher = Batcher {
            campaign,
            external,
            sources,
            clock,
            deliver,
            pace: &mut pace,
            mishaps: &mut mishaps,
        };
        match batcher.run() {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(error) => return Err(error),
        }

        let mut chunk = Chunk::default();
        for one in results.into_iter().flatten() {
            chunk.tally.add(&one.tally);
            chunk.suspects.extend(one.suspects);
        }
        chunk.tally.timed_out_batches = mishaps.timeouts;
        for (first, batch, breakage, has_run_parts) in mishaps.broken {
            let (optimizer, settings) =
                (Optimizer::External(external.clone()), campaign.settings(&cases[first].1));
            let trial = Request::new(&batch, Target::Made(Err(breakage)), &settings).run()?;
            let suspects =
                Suspect::all_of(&optimizer, trial, &settings, &campaign.origin(cases[first].0))?;
            chunk.tally.failing += 1;
            chunk.suspects.extend(
                suspects
                    .into_iter()
                    .map(|suspect| if has_run_parts { suspect.in_batch() } else { suspect }),
            );
        }
        experience.pace = pace;
        Ok((chunk, experience))
    }

    /// Checks a changed case again with the solver, unless that has had its share of the time.
    fn prove<'t>(
        &self,
        trial: Trial<'t>,
        source: &Module,
        settings: Settings,
        tally: &mut Tally,
    ) -> Result<Trial<'t>, Error> {
        let Clock { started, proving, .. } = self.clock;
        let is_open = matches!(&trial.outcome, Outcome::Judged { report, .. } if report.counts.changed_blocks > 0 && report.verdict.witness().is_none());
        let share = || started.elapsed().as_micros() * self.campaign.jobs as u128 / 2;
        if !self.campaign.prove || !is_open || u128::from(proving.load(Relaxed)) > share() {
            return Ok(trial);
        }
        let (now, settings) = (Instant::now(), settings.proving(true));
        let trial = match Request::new(source, trial.outcome.clone().into_target(), &settings).run()
        {
            Err(Error::Interrupted) => return Ok(trial),
            again => again?.into_owned(),
        };
        proving.fetch_add(now.elapsed().as_micros() as u64, Relaxed);
        if let Outcome::Judged { report, .. } = &trial.outcome {
            report
                .proofs
                .values()
                .for_each(|proof| *tally.proofs.entry(proof.name()).or_default() += 1);
        }
        Ok(trial)
    }

    /// `source` is the case as the optimizer saw it. Gives the target, if that changed something.
    fn record(
        &self,
        Chunk { tally, suspects }: &mut Chunk,
        number: u64,
        case: &Case,
        source: &Module,
        attempt: Attempt,
    ) -> Result<Option<Module>, Error> {
        let mut changed = None;
        match attempt {
            Ok(result) => {
                log::debug!("checking case {number}");
                let settings = self.campaign.settings(case);
                let trial = Request::new(source, Target::Made(result), &settings).run()?;
                let needs_solver = trial.kind().is_none();
                let trial = self.prove(trial, source, settings.clone(), tally)?;
                match trial.doubt() {
                    Some(reason) => *tally.inconclusive.entry(reason.name()).or_default() += 1,
                    None => tally.conclusive += 1,
                }
                let fails = trial.kind().is_some();
                if fails {
                    let (optimizer, origin) =
                        (self.campaign.optimizer(case), self.campaign.origin(number));
                    let settings = settings.proving(needs_solver);
                    tally.failing += 1;
                    suspects.extend(Suspect::all_of(
                        &optimizer,
                        trial.clone(),
                        &settings,
                        &origin,
                    )?);
                }
                if let Outcome::Judged { target, report } = trial.outcome {
                    target
                        .fired
                        .iter()
                        .for_each(|pass| *tally.fired.entry(pass.name()).or_default() += 1);
                    let is_changed =
                        report.counts.changed_blocks > 0 || !target.fired.is_empty() || fails;
                    tally.changed += u64::from(is_changed);
                    if self.campaign.missed {
                        self.campaign.count_missed(case, &target.module, tally);
                    }
                    changed = is_changed.then_some(target.module);
                }
            }
            Err(Error::Declined { .. }) => *tally.inconclusive.entry("declined").or_default() += 1,
            Err(refusal) if refusal.is_mismatch() => {
                *tally.inconclusive.entry("refused").or_default() += 1;
                tally.first_refusal.get_or_insert_with(|| format!("case {number}: {refusal}"));
            }
            Err(error) => return Err(error),
        }
        tally.cases += 1;
        tally.instructions += source.instruction_count() as u64;
        Ok(changed)
    }
}
