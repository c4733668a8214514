//! Runs some cases, counts the verdicts and names the suspects.

use ir::Module;
use optimizer::{Pass, Pipeline};

use super::batch::Batcher;
use super::{Campaign, Clock, Observer, Tally};
use crate::check::Outcome;
use crate::{Breakage, Case, Error, Optimized, Request, Symptom, Target};

/// So many cases go through each stage together, while its code is in the processor's cache. With
/// many more, the modules are not.
const GROUP: usize = 4;

#[derive(Default)]
pub(super) struct Chunk {
    pub(super) tally: Tally,
    /// The numbers of the cases that were counterexamples, in order.
    pub(super) suspects: Vec<(u64, Symptom)>,
}

/// Stops early, with what it has, when the clock says so.
pub(super) fn run(
    campaign: &Campaign,
    numbers: impl Iterator<Item = u64>,
    clock: &Clock,
    observer: &dyn Observer,
) -> Result<Chunk, Error> {
    let mut chunk = Chunk::default();
    let mut cases =
        numbers.take_while(|_| !clock.is_over()).map(|number| (number, campaign.case(number)));
    match &campaign.against {
        None => {
            while let group = cases.by_ref().take(GROUP).collect::<Vec<_>>()
                && !group.is_empty()
            {
                let optimize = |case: &Case| campaign.optimizer(case).optimize(&case.source, None);
                let results: Vec<_> = group.iter().map(|(_, case)| optimize(case)).collect();
                for ((number, case), result) in group.into_iter().zip(results) {
                    chunk.record(campaign, number, &case.source, case.measured, result)?;
                }
            }
            observer.progress(&chunk.tally);
        }
        Some(external) => {
            let cases: Vec<_> = cases.collect();
            let sources: Vec<_> = cases.iter().map(|(_, case)| &case.source).collect();
            let deliver = &mut |index: usize, source: &Module, result| {
                let (number, case) = &cases[index];
                // A command can take minutes over a chunk, so each case is reported as it comes.
                let mut one = Chunk::default();
                one.record(campaign, *number, source, case.measured, result)?;
                observer.progress(&one.tally);
                chunk.tally.add(&one.tally);
                chunk.suspects.extend(one.suspects);
                Ok(())
            };
            let all: Vec<_> = (0..cases.len()).collect();
            match (Batcher { external, sources: &sources, clock, deliver }).run(&all) {
                Ok(()) | Err(Error::Interrupted) => chunk.suspects.sort(),
                Err(error) => return Err(error),
            }
        }
    }
    Ok(chunk)
}

impl Chunk {
    fn record(
        &mut self,
        campaign: &Campaign,
        number: u64,
        source: &Module,
        measured: bool,
        result: Result<Result<Optimized, Breakage>, Error>,
    ) -> Result<(), Error> {
        let tally = &mut self.tally;
        match result {
            Ok(result) => {
                log::debug!("checking case {number}");
                let settings = campaign.settings(measured);
                let trial = Request::new(source, Target::Made(result), &settings).run()?;
                match trial.doubt() {
                    Some(reason) => *tally.inconclusive.entry(reason.name()).or_default() += 1,
                    None => tally.conclusive += 1,
                }
                self.suspects.extend(trial.symptom().map(|symptom| (number, symptom)));
                if let Outcome::Judged { target, report } = &trial.outcome {
                    target
                        .fired
                        .iter()
                        .for_each(|pass| *tally.fired.entry(pass.name()).or_default() += 1);
                    tally.changed +=
                        u64::from(report.counts.changed_blocks > 0 || !target.fired.is_empty());
                    if campaign.missed {
                        count_missed(&campaign.pipeline, target, tally);
                    }
                }
            }
            Err(refusal) if refusal.is_mismatch() => {
                *tally.inconclusive.entry("refused").or_default() += 1;
                tally.first_refusal.get_or_insert_with(|| format!("case {number}: {refusal}"));
            }
            Err(error) => return Err(error),
        }
        tally.cases += 1;
        tally.instructions += source.instruction_count() as u64;
        Ok(())
    }
}

fn count_missed(aim: &Pipeline, target: &Optimized, tally: &mut Tally) {
    let passes = if aim.passes.is_empty() { Pass::ALL.to_vec() } else { aim.passes.clone() };
    for statistic in
        (Pipeline { passes, ..Pipeline::default() }).leftovers(&target.module).statistics
    {
        *tally
            .missed
            .entry(format!("{}: {}", statistic.pass.name(), statistic.what))
            .or_default() += statistic.count as u64;
    }
}
