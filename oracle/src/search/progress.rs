//! What is known about one entry, and whether that is enough to agree.

use ir::GlobalId;
use rustc_hash::FxHashSet;

use super::library::LibraryUse;
use crate::coverage::Comparison;
use crate::input::Input;
use crate::report::{Reason, Witness};

/// Why an input was not compared, from the least telling to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Undefined,
    Unfinished,
    Unsettled,
    /// Both runs were alike, but that turns on something that is not modelled.
    Blind,
}

#[derive(Default)]
pub(super) struct Progress {
    pub inputs: u32,
    /// The inputs since one last reached something new.
    pub stale: u32,
    pub compared: u32,
    /// The inputs on which the source ended, and the target could not be matched to it.
    pub unsettled: u32,
    /// Those of them on which it met a limit.
    pub slow_targets: u32,
    /// Changed code has run on an input that was compared.
    pub saw_change: bool,
    /// Such an input ran to its own end, and was not ended by the world.
    pub completed: bool,
    /// It has run as a program, in which the world played no function, and that was compared.
    pub is_whole_program: bool,
    pub obstacle: Option<(Rank, Reason)>,
    /// The first input on which the source ran out of fuel, and the first that was cut short.
    pub starved: Option<Input>,
    pub cut_short: Option<Input>,
    /// Inputs that reached something new, with some of the comparisons that they led to.
    pub corpus: Vec<(Input, Vec<Comparison>)>,
    pub witness: Option<Box<Witness>>,
    /// What the entry can lead to in each module, once that was needed.
    pub reachable: [Option<FxHashSet<GlobalId>>; 2],
    pub library: Option<LibraryUse>,
    pub is_closed: Option<bool>,
    /// It is closed, and every input that it has was tried.
    pub is_exhausted: bool,
}

impl Progress {
    /// Whether it has a witness that nothing could improve on.
    pub fn is_settled(&self) -> bool {
        self.witness.as_ref().is_some_and(|witness| witness.needs.is_empty())
    }

    pub fn note(&mut self, rank: Rank, reason: impl FnOnce() -> Reason) {
        if self.obstacle.as_ref().is_none_or(|known| known.0 < rank) {
            self.obstacle = Some((rank, reason()));
        }
    }

    /// The runs from now on have more fuel, so a target that had too little says nothing yet.
    pub fn forget_lack_of_fuel(&mut self) {
        self.unsettled -= std::mem::take(&mut self.slow_targets);
    }

    /// More time might have got past an undefined source, or given a run the fuel that it lacked.
    pub fn note_lateness(&mut self, name: &str) {
        if self.obstacle.as_ref().is_none_or(|known| known.0 <= Rank::Unfinished) {
            self.obstacle =
                Some((Rank::Unfinished, Reason::out_of_time(&format!("@{name} was compared"))));
        }
    }

    /// Why the entry does not agree, if it does not: an obstacle, or with `None` that no input ran
    /// changed code.
    pub fn doubt(&self, needs_change: bool) -> Option<Option<&(Rank, Reason)>> {
        let obstacle = |least| self.obstacle.as_ref().filter(|obstacle| obstacle.0 >= least);
        // Called as a function, `main` gets made-up streams, which say less than its run as a program.
        if self.is_whole_program && self.saw_change && obstacle(Rank::Blind).is_none() {
            return None;
        }
        // A difference that cannot be settled is no evidence of a fault, but when there are many,
        // the inputs that agree say little.
        if self.compared <= 2 * self.unsettled || obstacle(Rank::Blind).is_some() {
            Some(self.obstacle.as_ref())
        } else if needs_change
            && (!self.saw_change || !self.completed && obstacle(Rank::Unfinished).is_some())
        {
            Some(obstacle(Rank::Unfinished))
        } else {
            None
        }
    }
}
