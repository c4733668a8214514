//! Trying one input, and booking what it has shown.

use std::ops::ControlFlow::{Break, Continue};

use ir::FuncId;
use smallvec::SmallVec;

use super::progress::Rank;
use super::{Search, Step, witness};
use crate::input::{Datum, Input, text};
use crate::pair::interface::{SOURCE, TARGET};
use crate::report::Reason;
use crate::runner::{Outcome, is_out_of_fuel, reason_for};
use crate::world::Difference;
use crate::world::layout::LARGEST_BUFFER;

const LARGEST_CORPUS: usize = 64;
/// Runs of up to this many instructions are audited now and then. Longer ones are only if the target
/// makes a new sort of claim.
const SHORT_RUN: u64 = 50_000;

impl Search<'_, '_> {
    /// Runs an input that was made for the entry with this index.
    pub(super) fn attempt(&mut self, index: usize, mut input: Input, fuel: u64) -> Step {
        if self.progress[index].is_settled() {
            return Continue(());
        }
        if self.runner.is_out_of_time() {
            return Break(());
        }
        if !self.is_replay {
            self.restrict(index, &mut input);
        }
        let mut outcome = self.runner.run(&input, fuel);
        // Buffers grow until they are large enough for the code that walks them.
        for size in [LARGEST_BUFFER / 16, LARGEST_BUFFER] {
            if matches!(outcome, Outcome::Discarded(_))
                && self.runner.overrun
                && self.may_grow(index)
                && !input.buffers.is_empty()
            {
                input
                    .buffers
                    .iter_mut()
                    .take(4)
                    .for_each(|buffer| buffer.size = buffer.size.max(size as u32));
                outcome = self.runner.run(&input, fuel);
            }
        }
        // What the source did before it became undefined still counts if the world stops it there.
        if let (Outcome::Discarded(_), Some(calls), None) =
            (&outcome, self.runner.trace.last_exit, input.world.halts_after)
        {
            self.book_undefined(index, &outcome);
            input.world.halts_after = Some(calls);
            outcome = self.runner.run(&input, fuel);
        }
        log::trace!("{}: {outcome}", text::lines(&input).join("; "));
        self.inventor.target_chooses |= !self.runner.target_choices().is_empty();
        self.progress[index].inputs += 1;
        self.counts.inputs += 1;
        self.learning = std::mem::take(&mut self.runner.coverage[TARGET].novel_change);
        let novel = self
            .runner
            .coverage
            .iter_mut()
            .fold(false, |novel, coverage| std::mem::take(&mut coverage.novel) | novel);
        let progress = &mut self.progress[index];
        progress.stale = if novel { 0 } else { progress.stale + 1 };
        if matches!(outcome, Outcome::Same) && self.is_due_for_audit(index, &input, novel) {
            outcome = self.runner.audit_target(&input, fuel);
        }
        let (rank, reason) = match outcome {
            Outcome::Differs(difference) => {
                return self.book_difference(index, input, fuel, &difference);
            }
            Outcome::Same => match self.book_agreement(index, input, novel) {
                Ok(()) => return Continue(()),
                Err(what) => (Rank::Blind, Reason::Unsupported(what)),
            },
            Outcome::Discarded(_) => {
                self.counts.discarded += 1;
                self.book_undefined(index, &outcome);
                // Until something is defined, an input that got further is the best lead.
                if novel && self.progress[index].compared == 0 {
                    self.keep(index, input);
                }
                return Continue(());
            }
            Outcome::Unfinished(stop) => {
                if is_out_of_fuel(&stop) {
                    self.progress[index].starved.get_or_insert(input);
                }
                (Rank::Unfinished, reason_for(&stop, "source"))
            }
            Outcome::Blind(what) => (Rank::Blind, Reason::Unsupported(what)),
            Outcome::CutShort => {
                if !input.calls[0].program && input.world.patience.is_none() {
                    self.progress[index].cut_short.get_or_insert(input);
                }
                (
                    Rank::Unfinished,
                    Reason::Limit(
                        "the source was cut short, as it kept calling unknown functions".into(),
                    ),
                )
            }
            Outcome::Unsettled(reason) => {
                self.progress[index].unsettled += 1;
                self.progress[index].slow_targets += u32::from(matches!(reason, Reason::Limit(_)));
                (Rank::Unsettled, reason)
            }
        };
        self.counts.undecided += 1;
        self.progress[index].note(rank, || reason);
        Continue(())
    }

    /// Large buffers cost time, so they are for an entry that does not end without, and now and then.
    fn may_grow(&self, index: usize) -> bool {
        let progress = &self.progress[index];
        !self.is_replay
            && (!progress.completed && progress.inputs < 64 || progress.inputs % 16 == 15)
    }

    fn is_due_for_audit(&self, index: usize, input: &Input, novel: bool) -> bool {
        let gains = &self.changes.gains;
        let is_due = self.runner.source().fuel_used() < SHORT_RUN
            && (novel || self.progress[index].compared % 8 == 7);
        // What is claimed of types need not last from one call of an entry to the next.
        input.calls.len() == 1
            && input.is_alone()
            && (gains.gains_claims || gains.has_claims && (is_due || self.is_replay))
    }

    /// Takes out of an input what the options forbid, and what could only show a known fault again.
    fn restrict(&self, index: usize, input: &mut Input) {
        let is_wrong = self.progress[index].witness.is_some();
        for (allowed, datum) in
            [(self.options.undef_input, Datum::Undef), (self.options.poison_input, Datum::Poison)]
        {
            if is_wrong || !allowed {
                input.avoid(&datum);
            }
        }
        if !self.wrong.is_empty() {
            input.calls.retain(|call| {
                let other =
                    self.runner.interface.entry_index(&call.entry).filter(|&other| other != index);
                other.is_none_or(|other| self.progress[other].witness.is_none())
            });
        }
    }

    /// The world may be why the source is undefined, if it had to play what it cannot.
    fn book_undefined(&mut self, index: usize, outcome: &Outcome) {
        let &Outcome::Discarded(rule) = outcome else { return };
        self.progress[index].note(Rank::Undefined, || match &self.runner.trace.doubt {
            Some(gap) => Reason::Unsupported(format!(
                "{gap}, without which the source is undefined ({rule})"
            )),
            None => Reason::SourceUndefined(rule.into()),
        });
    }

    fn book_difference(
        &mut self,
        index: usize,
        input: Input,
        fuel: u64,
        difference: &Difference,
    ) -> Step {
        let is_known = |entry: usize| entry != index && self.progress[entry].witness.is_some();
        if difference.entry.is_some_and(is_known) {
            self.counts.undecided += 1;
            return Continue(());
        }
        let (witness, during) = witness::minimal(self.runner, input, fuel, difference);
        // An entry that has not changed can only show what another did before it.
        let called: Vec<_> = witness
            .input
            .entries()
            .filter_map(|name| self.runner.interface.entry_index(name))
            .collect();
        let suspects = during.into_iter().chain(called.into_iter().rev());
        let culprit = suspects
            .clone()
            .find(|entry| self.focus.binary_search(entry).is_ok())
            .or(during)
            .unwrap_or(index);
        log::debug!("@{}: {}", self.runner.interface.entries[culprit].name, witness.signature);
        let progress = &mut self.progress[culprit];
        if progress.witness.is_none() {
            self.wrong.push(culprit);
        }
        if progress.witness.as_ref().is_none_or(|known| known.needs.len() > witness.needs.len()) {
            progress.witness = Some(witness);
        }
        let is_enough = progress.is_settled() || self.options.inputs == 0;
        if is_enough && !self.options.every_function { Break(()) } else { Continue(()) }
    }

    /// Fails with what is not modelled, if the two runs being alike turns on that.
    fn book_agreement(&mut self, index: usize, input: Input, novel: bool) -> Result<(), String> {
        let alone = input.is_alone();
        let (mut changed, mut blind) = (SmallVec::<[_; 16]>::new(), Vec::new());
        for (side, machine) in [(SOURCE, self.runner.source()), (TARGET, self.runner.target())] {
            for place in machine.reached_blocks() {
                changed.extend(self.changes.code[side].contains(place).then_some((side, place.0)));
                blind.extend(
                    self.changes.gains.blind[side]
                        .get(place)
                        .map(|what| (side, place.0, what.clone())),
                );
            }
        }
        if let Some((.., what)) = blind
            .into_iter()
            .find(|&(side, function, _)| alone || self.leads_to(index, side, function))
        {
            return Err(what);
        }
        let trace = &self.runner.trace;
        let (completed, played) = (!trace.interrupted, trace.calls_unknown());
        for (side, function) in changed {
            self.looked_at[side].insert(function);
            if !self.progress[index].saw_change {
                self.progress[index].saw_change = alone || self.leads_to(index, side, function);
            }
        }
        if input.calls[0].program {
            self.program = Some(played);
            self.progress[index].is_whole_program = !played;
        }
        self.has_exited |= input.exits && completed;
        let progress = &mut self.progress[index];
        progress.compared += 1;
        progress.completed |= completed;
        self.counts.compared += 1;
        if novel || progress.corpus.is_empty() || self.inventor.rng.percent(3) {
            self.keep(index, input);
        }
        Ok(())
    }

    fn leads_to(&mut self, index: usize, side: usize, function: FuncId) -> bool {
        let interface = self.runner.interface;
        let entry = &interface.entries[index];
        let reachable = self.progress[index].reachable[side].get_or_insert_with(|| {
            let root = [Some(entry.source), entry.target][side];
            interface.modules[side].reachable(root.map(Into::into)).into_iter().collect()
        });
        reachable.contains(&function.into())
    }

    fn keep(&mut self, index: usize, input: Input) {
        if input.calls[0].program {
            return;
        }
        let [source, target] = &self.runner.coverage;
        // Comparisons far from a change lead to it, so they matter most until one is reached.
        let near = target.near.len() + source.near.len();
        let far = target.far.iter().take(2 + near.max(if target.near.is_empty() { 6 } else { 0 }));
        let comparisons = target.near.iter().chain(&source.near).chain(far).copied().collect();
        let corpus = &mut self.progress[index].corpus;
        if corpus.len() == LARGEST_CORPUS {
            corpus.swap_remove(self.inventor.rng.below(LARGEST_CORPUS));
        }
        corpus.push((input, comparisons));
    }
}
