//! The questions that settle one entry, under one invariant.

use ir::{FuncId, Module};

use crate::answer::{Values, ask};
use crate::globals::Placements;
use crate::guess::{Guesses, SOURCE_CHOICES};
use crate::model::Mentions;
use crate::refine::{Formula, formula};
use crate::run::{Gap, Strategy};
use crate::term::{Term, Terms};
use crate::world::{Allowed, World};
use crate::{Host, Obstacle, SOURCE};

/// How far loops are unrolled, each time that the bound is passed.
const BOUNDS: [u32; 3] = [4, 17, 65];
/// The most terms of a formula that is copied for every guess.
const MOST_COPIED: usize = 50_000;

pub(crate) struct Attempt<'m> {
    pub modules: [&'m Module; 2],
    pub entries: [FuncId; 2],
    pub placements: [Placements; 2],
    /// What arguments and results may be, and what memory may hold.
    pub allowed: [Allowed; 2],
    pub is_known_defined: bool,
}

enum Failure {
    Gap(Gap),
    Other(Obstacle),
}

impl From<String> for Failure {
    fn from(why: String) -> Self {
        Self::Other(Obstacle::Solver(why))
    }
}

impl Attempt<'_> {
    pub fn run(&self, host: &mut dyn Host) -> Result<(), Obstacle> {
        let mut strategy = Strategy { bound: BOUNDS[0], shares_slots: false };
        // Most faults need no undef, and are found far sooner without it.
        let mut allowed = self.allowed.map(|allowed| Allowed { undef: false, ..allowed });
        loop {
            let next_bound = BOUNDS.into_iter().find(|&bound| bound > strategy.bound);
            match self.settle(host, strategy, allowed) {
                Ok(()) if allowed != self.allowed => allowed = self.allowed,
                Ok(()) => return Ok(()),
                Err(Failure::Gap(Gap::Bound)) if let Some(bound) = next_bound => {
                    strategy.bound = bound
                }
                Err(Failure::Gap(Gap::Slot)) if !strategy.shares_slots => {
                    strategy.shares_slots = true
                }
                Err(Failure::Gap(Gap::Bound)) => return Err(Obstacle::Bound(strategy.bound)),
                Err(Failure::Gap(Gap::Slot)) => {
                    return Err(Obstacle::NotEncoded("the address of a stack slot".into()));
                }
                Err(Failure::Gap(Gap::State)) => return Err(Obstacle::State),
                Err(Failure::Gap(Gap::Other(what))) => return Err(Obstacle::NotEncoded(what)),
                Err(Failure::Other(Obstacle::Solver(why))) if allowed[0].undef => {
                    return Err(Obstacle::Solver(format!("{why}; try `--disable-undef-input`")));
                }
                Err(Failure::Other(obstacle)) => return Err(obstacle),
            }
        }
    }

    fn settle(
        &self,
        host: &mut dyn Host,
        strategy: Strategy,
        [values, memory]: [Allowed; 2],
    ) -> Result<(), Failure> {
        let terms = &Terms::default();
        let may_keep = self.allowed[1] != Allowed::ALL;
        let world = World {
            terms,
            pointer_bits: self.modules[SOURCE].layout.pointer_bits(0),
            values,
            memory,
            may_keep,
        };
        if !matches!(world.pointer_bits, 8 | 16 | 32 | 64) {
            return Err(Failure::Gap("pointers of this size".into()));
        }
        let formula = formula(self.modules, self.entries, &self.placements, world, strategy)
            .map_err(|what| Failure::Gap(what.into()))?;
        self.refute(host, world, &formula)?;
        if !self.is_known_defined && !memory.undef {
            let guesses = Guesses::new(!formula.source_undefined, &[]);
            if ask(host, guesses.all_fail(), None, &[])?.is_none() {
                return Err(Failure::Other(Obstacle::SourceUndefined));
            }
        }
        Ok(())
    }

    fn refute<'a>(
        &self,
        host: &mut dyn Host,
        world: World<'a>,
        formula: &Formula<'a>,
    ) -> Result<(), Failure> {
        let (terms, fails) = (world.terms, !formula.holds);
        let guesses = Guesses::new(fails, &formula.pairs);
        let mut roots = Vec::from_iter(formula.gaps.iter().map(|gap| gap.1).chain([fails]));
        guesses.apply(&mut roots);
        let (mut assertion, gaps) = (roots.pop().expect("it was put last"), roots);
        let mentions = Mentions::new(world, &formula.args, assertion);
        let probes = [mentions.probes(), gaps.clone()].concat();
        let gap_of = |values: &Values<'a>| {
            gaps.iter()
                .position(|&gap| values.holds(gap))
                .map(|index| formula.gaps[index].0.clone())
        };
        let confirm = |host: &mut dyn Host, values: &Values<'a>| {
            let model = mentions.model(values, &self.placements[SOURCE]);
            match host.confirms(self.entries[SOURCE], &model) {
                Some(true) => Err(Failure::Other(Obstacle::Refuted)),
                shows => Ok(model.is_complete && shows.is_some()),
            }
        };

        let Some(mut values) = ask(host, assertion, None, &probes)? else { return Ok(()) };
        let has_choices = fails.classes() & SOURCE_CHOICES != 0;
        let mut is_complete = confirm(host, &values)?;
        // Another choice seldom leads the source around a gap.
        let is_hopeless = |values: &Values<'a>| {
            gap_of(values).is_some_and(|gap| gap != Gap::State) && !world.values.undef
        };
        let mut quantified = None;
        if has_choices && !is_hopeless(&values) {
            if terms.len() < MOST_COPIED {
                assertion &= guesses.all_fail();
                let Some(next) = ask(host, assertion, None, &probes)? else { return Ok(()) };
                confirm(host, &next)?;
            }
            quantified = Some(guesses.quantified());
            let Some(next) = ask(host, assertion, quantified.as_ref(), &probes)? else {
                return Ok(());
            };
            (values, is_complete) = (next, false);
            confirm(host, &values)?;
        }

        // There is no proof. A fault may still lie short of the gaps, or show on a plainer input.
        let gap = gap_of(&values);
        let wanted: Term<'a> = !terms.any(gaps.iter().copied()) & mentions.is_plain;
        if (gap.is_some() || !mentions.is_plain.is_true())
            && let Ok(Some(values)) = ask(host, assertion & wanted, quantified.as_ref(), &probes)
        {
            confirm(host, &values)?;
        }
        Err(gap.map_or(
            Failure::Other(Obstacle::Unconfirmed {
                is_complete: is_complete && !has_choices && !formula.has_calls,
            }),
            Failure::Gap,
        ))
    }
}
