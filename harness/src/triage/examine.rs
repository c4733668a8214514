//! From a suspect to its fault: confirms, blames and reduces it. This depends on no other suspect.

use std::time::Instant;

use log::info;

use super::memory::Memory;
use super::{Rules, Suspect};
use crate::check::Outcome;
use crate::finding::{Evidence, Facts, Finding, Mistake, Occurs, Stored};
use crate::reduce::{self, Budget, Keep, Progress, Reduction, Stop, Test, pipeline};
use crate::{Error, External, Optimizer, interrupt};

/// How far a suspect got.
#[derive(Default)]
pub(super) struct Examined {
    /// The folder that it got while it was being reduced.
    pub(super) stored: Option<Stored>,
    /// What the blamed step did, before reduction.
    pub(super) step: Option<Evidence>,
    /// What the optimizer did to each smaller module on the way.
    pub(super) smaller: Vec<Evidence>,
    pub(super) answer: Answer,
}

#[derive(Default)]
pub(super) enum Answer {
    /// The time ran out, or the memory explains it.
    #[default]
    Open,
    /// It does not fail alone.
    Unconfirmed,
    Identified(Box<Identified>),
}

pub(super) struct Identified {
    /// It fails under the campaign's own optimizer, and is not reduced.
    original: Finding,
    facts: Facts,
    pub(super) evidence: Evidence,
    /// The entry of the list that covers it by its group.
    pub(super) listed: Option<usize>,
    /// Under the blamed pass alone if `is_isolated`. A crash needs none to be identified.
    reduction: Option<Reduction>,
    is_isolated: bool,
}

pub(super) fn examine(
    suspect: &Suspect,
    memory: &Memory,
    rules: &Rules<'_>,
    deadline: Option<Instant>,
) -> Result<Examined, Error> {
    let mut examined = Examined::default();
    let budget = budget(&suspect.finding, deadline);
    let answer = identify(suspect, memory, rules, budget, &mut examined);
    examined.answer = match answer {
        // What was cut short may have gone another way than it would with more time.
        Ok(_) | Err(Error::Interrupted | Error::Unfinished(_)) if budget.stop(0).is_some() => {
            Answer::Open
        }
        Err(Error::Unfinished(_)) => Answer::Open,
        answer => answer?,
    };
    Ok(examined)
}

fn budget(finding: &Finding, deadline: Option<Instant>) -> Budget {
    let runs = match (&finding.optimizer, &finding.trial.outcome) {
        (Optimizer::Reference(_), _) => 20_000,
        // Each run that shows a hang takes the whole timeout.
        (_, Outcome::Broken(breakage)) if breakage.cause == External::HANGS => 40,
        _ => 1000,
    };
    Budget { deadline, runs: Some(runs), jobs: 1 }
}

/// The suspect as it fails alone, cut to its part if `may_cut`, and when it does so.
pub(super) fn confirm(
    suspect: &Suspect,
    may_cut: bool,
    budget: Budget,
) -> Result<Option<(Finding, Occurs)>, Error> {
    let Finding { optimizer, trial, .. } = &suspect.finding;
    info!("case {} shows {}; trying it alone", suspect.case(), suspect.finding.group().symptom);
    for module in suspect.part.iter().filter(|_| may_cut).chain([&*trial.source]) {
        if let Some(finding) =
            Finding::confirm(optimizer, module, &budget.bound(&suspect.settings()))?
        {
            return Ok(Some((finding, suspect.facts.occurs)));
        }
    }
    // A busy machine can make one run slow, but cannot make it crash.
    let has_crashed =
        matches!(&trial.outcome, Outcome::Broken(breakage) if breakage.cause != External::HANGS);
    Ok(has_crashed.then(|| (suspect.finding.clone(), Occurs::NowAndThen)))
}

fn identify(
    suspect: &Suspect,
    memory: &Memory,
    rules: &Rules<'_>,
    budget: Budget,
    examined: &mut Examined,
) -> Result<Answer, Error> {
    let Some((original, occurs)) = confirm(suspect, true, budget)? else {
        return Ok(Answer::Unconfirmed);
    };
    let mut first = original.progress();
    let mut blame = pipeline::blame(&first, budget)?;
    let step = examined.step.insert(Evidence::of(&original.trial, blame.as_ref())).clone();
    if !memory.explain_step(&step, suspect.case()).is_empty() {
        return Ok(Answer::Open);
    }
    examined.stored = Some(suspect.store(rules.out)?);

    let original_text = Some(suspect.finding.text.clone());
    let facts = Facts { occurs, original: original_text, ..suspect.facts.clone() };
    if original.trial.is_broken() {
        let listed = rules.known.find(Some(&step.identity), &original.group());
        let identified = Identified {
            original,
            facts,
            evidence: step,
            listed,
            reduction: None,
            is_isolated: false,
        };
        return Ok(Answer::Identified(Box::new(identified)));
    }

    // An entry that goes by its group was made from a module that kept its symptom and its whole pipeline.
    let (mut listed, symptom) = (None, suspect.finding.group().symptom);
    if rules.known.may_cover(&symptom) {
        let whole = if original.group().symptom == symptom {
            first.clone()
        } else {
            suspect.finding.progress()
        };
        let small = confirmed(&quietly(whole, Keep::default(), budget)?.best, budget)?;
        listed = small.as_ref().and_then(|small| rules.known.find(None, &small.group()));
        if let (Some(_), Some(small)) = (listed, small) {
            first = small.progress();
            blame = pipeline::blame(&first, budget)?;
        }
    }

    let pass = blame.as_ref().map(|blame| blame.step.pass.clone());
    let isolated = pipeline::isolated(&first, blame, budget)?;
    let is_isolated = isolated.is_some();
    let kept = pass.clone().filter(|_| !is_isolated);
    let keep = Keep { any_symptom: true, any_poison: false, pass: kept };
    // A repeat shows for what it is well before nothing is left to try.
    let mut is_repeat = false;
    let mut watch = |best: &Progress, is_new: bool| {
        if let Some(trial) = best.trial().filter(|_| is_new && listed.is_none()) {
            let mut evidence = Evidence::of(trial, None);
            evidence.identity.pass.clone_from(&pass);
            is_repeat = !memory.explain_exactly(&evidence, suspect.case()).is_empty();
            examined.smaller.push(evidence);
        }
        if is_repeat { Err(Error::Interrupted) } else { Ok(()) }
    };
    let reduction = reduce::shrink(isolated.unwrap_or(first), keep.clone(), budget, &mut watch)?;
    if is_repeat {
        return Ok(Answer::Open);
    }
    let Some(small) = confirmed(&reduction.best, budget)? else {
        // Its words are those of the case, which is all that can be said of a fault that comes and goes.
        let evidence = Evidence::of_reduced(&original.trial, None, &original.settings)?;
        let facts = Facts { occurs: Occurs::NowAndThen, ..facts };
        return Ok(Answer::Identified(Box::new(Identified {
            original,
            facts,
            evidence,
            listed,
            reduction: None,
            is_isolated,
        })));
    };
    let mut evidence = evidence_of(&small, budget)?;
    if let Some(bare) = with_poison_as_input(&small, keep, budget)? {
        let bare = evidence_of(&bare, budget)?.identity;
        if let (Mistake::Change(all), Mistake::Change(part)) =
            (&evidence.identity.mistake, &bare.mistake)
            && all.includes(part)
        {
            evidence.identity.mistake = bare.mistake;
        }
    }
    let listed = listed.or_else(|| rules.known.find(Some(&evidence.identity), &small.group()));
    Ok(Answer::Identified(Box::new(Identified {
        original,
        facts,
        evidence,
        listed,
        reduction: Some(reduction),
        is_isolated,
    })))
}

fn evidence_of(small: &Finding, budget: Budget) -> Result<Evidence, Error> {
    let blame = pipeline::blame(&small.progress(), budget)?;
    Evidence::of_reduced(&small.trial, blame.as_ref(), &small.settings)
}

/// A module that makes its own poison is the better example. But what the pass does to the code that
/// makes it is no part of the fault, so this reduces that away.
fn with_poison_as_input(
    small: &Finding,
    keep: Keep,
    budget: Budget,
) -> Result<Option<Finding>, Error> {
    if !small
        .trial
        .witness()
        .is_some_and(|witness| !witness.is_exotic() && witness.signature.contains("poison"))
    {
        return Ok(None);
    }
    let mut small = small.clone();
    small.settings.limits.disable_undef_input = true;
    confirmed(&quietly(small.progress(), Keep { any_poison: true, ..keep }, budget)?.best, budget)
}

fn quietly(first: Progress, keep: Keep, budget: Budget) -> Result<Reduction, Error> {
    reduce::shrink(first, keep, budget, &mut |_, _| Ok(()))
}

/// The result of a reduction, as it fails when it is read from its text.
fn confirmed(best: &Progress, budget: Budget) -> Result<Option<Finding>, Error> {
    let Test::Optimizer(optimizer, settings) = &best.test else { return Ok(None) };
    Finding::confirm(optimizer, &best.module, &budget.bound(settings))
}

impl Identified {
    /// The finding for a new fault: small, and failing under the campaign's own command.
    pub(super) fn finish(
        self,
        deadline: Option<Instant>,
        is_exhaustive: bool,
    ) -> Result<(Finding, Facts), Error> {
        let Self { original, mut facts, evidence, reduction, is_isolated, .. } = self;
        let mut budget = budget(&original, deadline);
        budget.runs = budget.runs.filter(|_| !is_exhaustive);
        let keep =
            Keep { any_symptom: true, any_poison: false, pass: evidence.identity.pass.clone() };
        (facts.pass, facts.evidence) = (keep.pass.clone(), Some(evidence));
        if facts.occurs == Occurs::NowAndThen {
            return Ok((original, facts));
        }
        let reduction = match reduction {
            Some(small) if is_isolated => {
                reduce::shrink_with_pipeline(original.progress(), Some(small), keep, budget)?
            }
            Some(small) if small.stop == Stop::Minimal || !is_exhaustive => {
                pipeline::shortened(small, budget)?
            }
            Some(small) => reduce::shrink_with_pipeline(small.best, None, keep, budget)?,
            None => reduce::from_blame(original.progress(), budget, 0, &mut |_, _| Ok(()))?,
        };
        // The reducer has seen it fail, so one more run may outlast the time. A hang takes too long for that.
        let small = match original.trial.is_broken() {
            true => reduction.best.finding(),
            false => interrupt::deferred(|| confirmed(&reduction.best, Budget::default()))?,
        };
        facts.reduced = small.is_some() && reduction.stop == Stop::Minimal;
        facts.alone = reduction.alone.filter(|_| small.is_some());
        Ok((small.unwrap_or(original), facts))
    }
}
