//! What may excuse a difference or undo an agreement, though no run shows it.

use interpreter::{Breach, Cause, Origin};
use ir::support::Support;
use ir::{AttrKind, Op, Value};
use rustc_hash::FxHashSet;

use super::{Outcome, PairRunner, reason_for};
use crate::input::Input;
use crate::pair::gaps::{Gap, Gaps};
use crate::pair::interface::{SOURCE, TARGET};
use crate::pair::names::symbol_of;
use crate::report::{Kind, Reason};
use crate::world::callee::key_of;
use crate::world::{Difference, Replayed, outside_difference};

impl PairRunner<'_> {
    /// Something of the source that is not modelled, and that the latest runs have met. It counts
    /// in the target's run too, as it may be what allowed code to be moved there.
    pub(super) fn gap_met(&self) -> Option<String> {
        self.gap_met_in(SOURCE, |_| true).or_else(|| {
            self.gap_met_in(TARGET, |gap| {
                gap.support == Support::Unmodelled || self.source_gaps().contains(gap.name)
            })
        })
    }

    fn source_gaps(&self) -> &FxHashSet<&[u8]> {
        self.source_gaps.get_or_init(|| {
            let source = self.interface.modules[SOURCE];
            let mut gaps = Gaps::new(source);
            source
                .functions
                .ids()
                .flat_map(|id| gaps.of_function(id))
                .map(|(_, gap)| gap.name)
                .collect()
        })
    }

    fn gap_met_in(&self, side: usize, counts: impl Fn(&Gap<'_>) -> bool) -> Option<String> {
        let (module, mut met) = (self.interface.modules[side], None);
        let mut gaps = Gaps::new(module);
        for &(function, block) in self.machines[side].reached_blocks() {
            gaps.each(function, block, &mut |gap| {
                if met.is_none() && gap.support >= Support::Promise && counts(&gap) {
                    met = Some(format!(
                        "{} in @{}",
                        gap.spelling(),
                        symbol_of(module, function.into())
                    ));
                }
            });
        }
        met
    }

    /// Compares what no event shows, after two runs whose events have matched: memory at integer
    /// addresses, and the promises that the target alone has broken.
    pub(super) fn compare_afterwards(&mut self, input: &Input) -> Replayed {
        if self.trace.doubt.is_some() {
            return Replayed::Same;
        }
        match outside_difference(&mut self.machines, &self.trace) {
            Ok(None) => {}
            Ok(Some(difference)) => return Replayed::Differs(Box::new(difference)),
            Err(stop) => return Replayed::Stopped(stop),
        }
        let [source, target] = &self.machines;
        let synchronizes = || {
            let is_bound = |callee| {
                let key = key_of(target.module(), callee);
                source
                    .unsynchronized_callees()
                    .iter()
                    .any(|own| key_of(source.module(), own.0) == key)
            };
            let mut callees = target.unsynchronized_callees().iter();
            callees.find_map(|(callee, stop)| stop.as_ref().filter(|_| !is_bound(*callee)))
        };
        let stop = match target.breach() {
            _ if source.breach().is_some() => None,
            // Among several entries, it is not known whose doubt it is.
            Some(Breach { claim, certain: None }) if input.is_alone() => {
                return Replayed::Blind(format!("what may break {claim}, in the target"));
            }
            Some(breach) => breach.certain.as_ref(),
            None => synchronizes(),
        };
        let difference = stop.and_then(|stop| Difference::of_undefined(target.module(), stop));
        difference.map_or(Replayed::Same, |difference| Replayed::Differs(Box::new(difference)))
    }

    /// LangRef lets dereferenceable memory be loaded speculatively, and LLVM does so beside a `noalias`
    /// parameter, although LangRef also calls that load undefined if the two alias.
    fn may_be_speculated_load(&self, difference: &Difference) -> Option<bool> {
        let undefined = difference.undefined.as_ref()?;
        let (function, index) = undefined.promise?.noalias_parameter()?;
        let [source, target] = self.interface.modules;
        let twin = source.find_function(target.name_of(function))?;
        let (old, new) = (&source.functions[twin], &target.functions[function]);
        let had = |index, kind| source.ctx.has_attr(old.attrs.param(index), kind);
        let gains_store = |index| {
            target.ctx.has_attr(new.attrs.param(index), AttrKind::Writable)
                && !had(index, AttrKind::Writable)
        };
        // An optimizer that learns that two pointers are equal may wrongly take one for the other.
        let is_named = |value: &Value| match value.as_const() {
            Some(constant) => !source.ctx.is_zero(constant),
            None => matches!(value, Value::Arg(_)),
        };
        let is_compared = old.instructions().any(|(_, inst)| {
            matches!(inst.op, Op::ICmp(_))
                && inst.operands.contains(&Value::Arg(index as u32))
                && inst.operands.iter().all(is_named)
        });
        let is_loadable = matches!(undefined.access.as_ref()?.object.origin, Origin::Variable(_))
            || (0..old.params.len()).any(|index| had(index, AttrKind::Dereferenceable));
        Some(
            is_loadable
                && !is_compared
                && had(index, AttrKind::NoAlias)
                && !(0..new.params.len()).any(gains_store),
        )
    }

    /// A difference does not count if the source may break what its metadata claims about aliasing.
    /// Only a slow run can tell, so that is left until there is one.
    pub(super) fn audited(&mut self, outcome: Outcome, input: &Input, fuel: u64) -> Outcome {
        let Outcome::Differs(difference) = &outcome else { return outcome };
        if let Some(breach) = self.source().breach() {
            return excused_by(breach);
        }
        if self.may_be_speculated_load(difference) == Some(true)
            && (input.may_break_claims() || input.world.calls_back)
        {
            let what = "a load that may have been speculated against `noalias`";
            return Outcome::Unsettled(Reason::Unsupported(what.into()));
        }
        let is_breach = self.target().breach().is_some() && difference.kind == Kind::NewUb;
        if !is_breach && !self.source().needs_audit() {
            return outcome;
        }
        self.prepare(SOURCE, &input.target_choices, fuel);
        self.machines[SOURCE].start_audit();
        if let Err(stop) = self.record_source(input) {
            return Outcome::Unsettled(reason_for(&stop, "source"));
        }
        // Only an unobservable function's result depends on what it reads.
        let unknown_reads = is_breach
            || matches!(difference.kind, Kind::Memory | Kind::Errno)
            || self.trace.calls_unobservable();
        let source = self.source();
        // Valid C that reuses memory breaks `!tbaa` on every input, and must not agree for want of any.
        let is_certain = |breach: &&Breach| breach.certain.is_some() && breach.claim != "!tbaa";
        if let Some(breach) = source.breach().filter(is_certain) {
            return excused_by(breach);
        }

        match source.breach().map(|breach| breach.claim).or(source.suspected_claim(unknown_reads)) {
            None => outcome,
            // The world may be to blame, and there are enough inputs on which it cannot be.
            Some(_) if input.may_break_claims() => {
                Outcome::Discarded("an input that breaks what the source claims about aliasing")
            }
            Some(claim) => Outcome::Unsettled(Reason::Unsupported(format!(
                "accesses that may break {claim}, in the source"
            ))),
        }
    }

    /// What becomes of an input on which both have just agreed, if the target breaks a claim about
    /// aliasing and the source breaks none.
    pub fn audit_target(&mut self, input: &Input, fuel: u64) -> Outcome {
        self.run_target(input, fuel, true);
        let Some(Breach { claim, certain }) = self.target().breach().cloned() else {
            return Outcome::Same;
        };
        self.prepare(SOURCE, &input.target_choices, fuel);
        self.machines[SOURCE].start_audit();
        let ran = self.record_source(input).is_ok();
        if !ran || self.source().breach().is_some() || self.source().suspected_claim(true).is_some()
        {
            return Outcome::Same;
        }
        if certain.is_some()
            && let Outcome::Differs(mut difference) = self.run_audited(input, fuel, true)
        {
            difference.needs_audit = true;
            return Outcome::Differs(difference);
        }
        Outcome::Blind(format!("accesses that may break {claim}, in the target"))
    }
}

/// What becomes of a difference in a run of the source that has this breach.
fn excused_by(breach: &Breach) -> Outcome {
    match breach.certain.as_ref().map(|stop| &stop.cause) {
        Some(Cause::Undefined(undefined)) => Outcome::Discarded(undefined.rule),
        _ => Outcome::Unsettled(Reason::Unsupported(format!(
            "what may break {}, in the source",
            breach.claim
        ))),
    }
}
