//! Cuts down the passes of an optimizer.
//!
//! Against `opt`, the blamed pass is reduced alone, on the module as that pass got it. What comes of
//! that need not fail under the user's whole command, and the result must, so that may be reduced too.

use super::cursor::thin;
use super::reducer::Reducer;
use super::{Budget, Progress, Reduction, Stop, Test};
use crate::external::{keeping, leaves};
use crate::steps::{self, Blame};
use crate::{Error, Optimizer, Request, Target};

/// A command with only the passes that a fault needs.
#[derive(Clone)]
pub struct Alone {
    pub optimizer: Optimizer,
    /// The module to give it, unless that is the one on which the whole command fails.
    pub text: Option<Vec<u8>>,
}

/// The step that the fault comes from, where the optimizer's steps can be told apart.
pub(crate) fn blame(first: &Progress, budget: Budget) -> Result<Option<Blame>, Error> {
    let (Test::Optimizer(optimizer, settings), Some(trial)) = (&first.test, &first.trial) else {
        return Ok(None);
    };
    Ok(steps::blame(trial, optimizer, first.text.as_deref(), &budget.bound(settings))?
        .into_iter()
        .next())
}

/// The blamed step of a pipeline of `opt` as a start of its own, if the pass goes wrong alone.
pub(crate) fn isolated(
    first: &Progress,
    blame: Option<Blame>,
    budget: Budget,
) -> Result<Option<Progress>, Error> {
    let (
        Test::Optimizer(optimizer @ Optimizer::External(_), settings),
        Some(mut blame @ Blame { alone: None, .. }),
    ) = (&first.test, blame)
    else {
        return Ok(None);
    };
    blame.isolate(optimizer, &budget.bound(settings))?;
    let (Some(alone), Ok(before)) = (blame.alone, blame.step.before.module()) else {
        return Ok(None);
    };
    match Progress::first(before, None, Test::Optimizer(alone, settings.clone())) {
        Err(error) if error.is_mismatch() => Ok(None),
        started => Ok(started?.ok()),
    }
}

/// Reduces under the whole command, from the reduction of the pass alone if there is one and it will do.
pub(super) fn finish(
    mut reducer: Reducer<'_>,
    small: Option<Reduction>,
) -> Result<Reduction, Error> {
    let budget = reducer.budget;
    let Some(small) = small else { return shortened(reducer.run()?, budget) };
    reducer.best.runs += small.best.runs;
    let is_minimal = reducer.start_from(&small.best)? && small.stop == Stop::Minimal;
    let reduction = reducer.run_unless(is_minimal)?;
    let text = small.best.text.filter(|text| Some(text) != reduction.best.text.as_ref());
    let Test::Optimizer(optimizer, _) = small.best.test else { return Ok(reduction) };
    Ok(Reduction { alone: Some(Alone { optimizer, text }), ..reduction })
}

pub(crate) fn shortened(reduction: Reduction, budget: Budget) -> Result<Reduction, Error> {
    let alone = fewest_passes(&reduction.best, budget)?;
    Ok(Reduction { alone: alone.map(|optimizer| Alone { optimizer, text: None }), ..reduction })
}

/// The command of `opt` without the passes that the symptom does not need, if any can go.
fn fewest_passes(best: &Progress, budget: Budget) -> Result<Option<Optimizer>, Error> {
    let Test::Optimizer(optimizer @ Optimizer::External(external), settings) = &best.test else {
        return Ok(None);
    };
    let opt = external.opt().filter(|_| steps::only_pass(optimizer).is_none());
    let Some((opt, pipeline)) = opt.and_then(|opt| Some((opt, opt.spelled_out()?))) else {
        return Ok(None);
    };
    let (mut fewest, mut runs) = (None, best.runs);
    let thinned = thin((0..leaves(&pipeline).len()).collect(), |kept| {
        runs += 1;
        if budget.stop(runs).is_some() {
            return Err(Error::Interrupted);
        } else if kept.is_empty() {
            return Ok(false);
        }
        let shorter = Optimizer::External(opt.with_passes(&keeping(&pipeline, kept)));
        let (target, settings) =
            (Target::Optimize(&shorter, best.text.as_deref()), budget.bound(settings));
        let shows = match Request::new(&best.module, target, &settings).run() {
            Err(error) if error.is_mismatch() => false,
            trial => trial?.symptom() == best.symptom(),
        };
        fewest = shows.then_some(shorter).or(fewest.take());
        Ok(shows)
    });
    match thinned {
        Ok(()) | Err(Error::Interrupted | Error::Unfinished(_)) => Ok(fewest),
        Err(error) => Err(error),
    }
}

/// The pipeline without one of its flags or passes, counted in that order. One pass always stays.
pub(super) fn without_word(
    pipeline: &optimizer::Pipeline,
    index: usize,
) -> Option<optimizer::Pipeline> {
    let (mut shorter, flags) = (pipeline.clone(), pipeline.options.words());
    match index.checked_sub(flags.len()) {
        None => {
            shorter.options = optimizer::Options::default();
            let mut kept = flags[..index].iter().chain(&flags[index + 1..]);
            kept.try_for_each(|flag| shorter.options.set(flag)).ok()?;
        }
        Some(pass) if pass < shorter.passes.len() && shorter.passes.len() > 1 => {
            _ = shorter.passes.remove(pass)
        }
        Some(_) => return None,
    }
    Some(shorter)
}
