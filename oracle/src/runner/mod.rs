//! One input on both modules, with the source's choices made in its favour.
//!
//! The target runs with the choices that the input gives it. The source runs first with the same, and
//! after a difference with other scripts of choices, until one explains what the target did.
//!
//! [`Outcome::Differs`] is final: the difference depends on no choice of the source, or all were tried.
//! Whatever falls short of that is [`Outcome::Unsettled`].

mod doubts;
pub(crate) mod watch;

use std::cell::OnceCell;
use std::fmt;

use interpreter::{
    Cause, Choice, ChoiceKind, Deadline, Environment, Limit, Limits, Machine, Origin, Run, Stop,
    Taint,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::coverage::Coverage;
use crate::input::Input;
use crate::pair::interface::{Interface, SOURCE, TARGET};
use crate::report::Reason;
use crate::world::{Difference, Replayed, Trace, record, replay, status_difference};

/// The most runs of the source on one input.
const MOST_SCRIPTS: usize = 300;
/// A difference that seems to depend on no choice is still tried against a few: a false
/// counterexample should take more than one lost taint.
const SCRIPTS_TO_CONFIRM: usize = 24;
/// What a run costs beyond its instructions, in the same unit.
const RUN_OVERHEAD: u64 = 100;
/// How far two good libms can be apart, in units of the last place.
const LIBM_SPREAD: u64 = 8;

pub(crate) enum Outcome {
    /// Some choices of the source give what the target did.
    Same,
    /// Under some choices the source is undefined, so the target may do anything.
    Discarded(&'static str),
    /// No choice of the source explains it.
    Differs(Box<Difference>),
    /// The source did not get to the end.
    Unfinished(Box<Stop>),
    /// Nothing differed, but that may be for want of this, which is not modelled.
    Blind(String),
    /// The world ended a run that kept calling it. Nothing had differed until then.
    CutShort,
    /// The source got to the end, but the target could not be shown to match it or not to.
    Unsettled(Reason),
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Same => f.write_str("the same"),
            Self::Discarded(rule) => write!(f, "the source is undefined: {rule}"),
            Self::Differs(difference) => write!(f, "{} differs", difference.observation),
            Self::Unfinished(stop) => reason_for(stop, "source").fmt(f),
            Self::CutShort => f.write_str("cut short"),
            Self::Blind(what) => write!(f, "not modelled: {what}"),
            Self::Unsettled(reason) => reason.fmt(f),
        }
    }
}

/// The two machines, and what has been learnt from running them.
pub(crate) struct PairRunner<'m> {
    pub interface: &'m Interface<'m>,
    machines: [Machine<'m>; 2],
    pub coverage: [Coverage<'m>; 2],
    /// All instructions executed so far, and the equivalent of other costs.
    pub work: u64,
    /// Of the latest run of the source.
    pub trace: Trace,
    /// Whether that was undefined for a pointer that may have left its buffer.
    pub overrun: bool,
    /// The names of the source's gaps.
    source_gaps: OnceCell<FxHashSet<&'m [u8]>>,
    /// Runs of the source that were out of fuel before the world or a choice had any say, by the
    /// [start](Input::start) of their input and their fuel: how each stopped, and its work.
    starved: FxHashMap<(Input, u64), (Box<Stop>, u64)>,
}

pub(crate) fn machines<'m>(modules: [&'m ir::Module; 2]) -> [Machine<'m>; 2] {
    let [source, mut target] = modules.map(|module| Machine::new(module, limits(0)));
    if target.vscale() != source.vscale() {
        target.set_environment(Environment { vscale: Some(source.vscale()), ..Default::default() });
        target.reset();
    }
    [source, target]
}

fn limits(fuel: u64) -> Limits {
    Limits { fuel, memory: 512 << 20, output: 16 << 20, ..Limits::default() }
}

impl<'m> PairRunner<'m> {
    pub fn new(machines: [Machine<'m>; 2], interface: &'m Interface<'m>) -> Self {
        Self {
            interface,
            machines,
            coverage: [SOURCE, TARGET].map(|side| Coverage::new(interface.modules, side)),
            work: 0,
            trace: Trace::default(),
            source_gaps: OnceCell::new(),
            starved: FxHashMap::default(),
            overrun: false,
        }
    }

    pub fn until(mut self, deadline: &Deadline) -> Self {
        self.machines.iter_mut().for_each(|machine| machine.set_deadline(deadline.clone()));
        self
    }

    pub fn is_out_of_time(&self) -> bool {
        self.source().is_out_of_time()
    }

    /// Whether the latest run of the source took a path that no choice can change.
    pub fn was_forced(&self) -> bool {
        self.machines[SOURCE].steered().is_none()
    }

    pub fn source(&self) -> &Machine<'m> {
        &self.machines[SOURCE]
    }

    pub fn target(&self) -> &Machine<'m> {
        &self.machines[TARGET]
    }

    pub fn target_choices(&self) -> &[Choice] {
        self.machines[TARGET].choices()
    }

    pub fn run(&mut self, input: &Input, fuel: u64) -> Outcome {
        self.run_audited(input, fuel, false)
    }

    /// With `audit`, the runs of the target are audited, as they must be to show a broken claim.
    pub fn run_audited(&mut self, input: &Input, fuel: u64, audit: bool) -> Outcome {
        match self.settle(input, fuel, audit) {
            // Where the source has the same freedom, a rewritten target shows nothing.
            Outcome::Unsettled(_) if input.environment.rewrites => {
                let mut natural = input.clone();
                natural.environment.rewrites = false;
                self.settle(&natural, fuel, audit)
            }
            outcome => outcome,
        }
    }

    fn settle(&mut self, input: &Input, fuel: u64, audit: bool) -> Outcome {
        // The two modules mostly make the same choices in the same order.
        let outcome = self.run_with(input, &input.target_choices, fuel, audit);
        let Outcome::Differs(difference) = outcome else { return outcome };
        if let Some(outcome) = self.excuse(input, fuel, audit) {
            return outcome;
        }
        let is_certain = difference.taint.is_none();
        if is_certain && self.machines[SOURCE].choices().is_empty() {
            return self.audited(Outcome::Differs(difference), input, fuel);
        }
        let start = self.work;
        let mut guesses = self.guesses(&difference);
        let mut next = Some(Vec::new());
        let mut open = false;
        // What differs under one script may be explained by another, which then differs later.
        let reach = |difference: &Difference| (difference.events, difference.taint.is_none());
        let mut furthest = (reach(&difference), input.target_choices.clone());
        let options = self.machines[SOURCE].choices().iter().filter_map(|choice| choice.options);
        let too_many =
            options.fold(1, |all: usize, each| all.saturating_mul(each as usize)) > MOST_SCRIPTS;
        for _ in 0..if is_certain { SCRIPTS_TO_CONFIRM } else { MOST_SCRIPTS } {
            if self.is_out_of_time() {
                return Outcome::Unfinished(Stop::new(Cause::Limit(Limit::Time)));
            }
            let enumerating = guesses.is_empty();
            let Some(script) = guesses.pop().or_else(|| next.take()) else { break };
            match self.run_with(input, &script, fuel, audit) {
                Outcome::Differs(other) => {
                    open |= other.taint.is_open();
                    if reach(&other) > furthest.0 {
                        furthest = (reach(&other), script);
                    }
                }
                Outcome::Unfinished(_)
                | Outcome::CutShort
                | Outcome::Blind(_)
                | Outcome::Unsettled(_) => open = true,
                explained => return explained,
            }
            if enumerating {
                next = advance(self.machines[SOURCE].choices());
            }
            // Where not all can be tried, more scripts may explain the difference, but not prove it.
            let patience = if (open || too_many) && !is_certain { 1 } else { 8 };
            if self.work - start > patience * fuel.min(1 << 26) {
                break;
            }
        }
        if is_certain || (next.is_none() && !open) {
            // Once more, so that the trace and the coverage are those of the difference reported.
            let outcome = self.run_with(input, &furthest.1, fuel, audit);
            // The target may have got further this time.
            let excuse = self.excuse(input, fuel, audit);
            return excuse.unwrap_or_else(|| self.audited(outcome, input, fuel));
        }
        Outcome::Unsettled(Reason::OpenChoice(difference.observation))
    }

    /// The outcome that stands for the last run's difference, if that must not be held against the target.
    fn excuse(&mut self, input: &Input, fuel: u64, audit: bool) -> Option<Outcome> {
        if let Some(gap) = self.gap_met() {
            return Some(Outcome::Unsettled(Reason::Unsupported(gap)));
        }
        // libm is one fixed function, even where the source may assume any: a call that was moved or
        // repeated must not be blamed for another last bit, or for an errno that it promises not to set.
        // Nor does a target get to overrule the input about an allocation, or to invent the sign of a maximum.
        let overrules = |choice: &Choice| {
            use ChoiceKind::{Allocation, Errno, ExtremeZero, LastBit};
            matches!(choice.kind, Errno | LastBit | Allocation | ExtremeZero) && choice.taken != 0
        };
        let index = self.target_choices().iter().position(overrules)?;
        let mut natural = input.clone();
        natural.target_choices[index] = 0;
        Some(self.run_audited(&natural, fuel, audit))
    }

    /// Scripts for the choices that have too many options to try: they take what the target showed.
    fn guesses(&self, difference: &Difference) -> Vec<Vec<u64>> {
        let choices = self.machines[SOURCE].choices();
        if choices.iter().all(|choice| choice.options.is_some()) {
            return Vec::new();
        }
        let shown = difference
            .bits
            .map(|[ours, theirs]| [theirs, theirs.wrapping_sub(ours), theirs ^ ours]);
        let taken = self.target_choices().iter().take(4).map(|choice| choice.taken);
        let mut values: Vec<_> =
            shown.into_iter().flatten().chain(taken).chain([1, u64::MAX]).collect();
        values.sort_unstable();
        values.dedup();
        let script = |value| {
            choices
                .iter()
                .map(|choice| if choice.options.is_some() { choice.taken } else { value })
                .collect()
        };
        values.into_iter().map(script).collect()
    }

    fn prepare(&mut self, side: usize, script: &[u64], fuel: u64) {
        let machine = &mut self.machines[side];
        machine.set_limits(limits(fuel));

        machine.reset();
        machine.script_choices(script);
        self.coverage[side].start_run(machine, fuel);
    }

    pub fn run_source(&mut self, input: &Input, script: &[u64], fuel: u64) -> Run<()> {
        let [source, target] = &mut self.machines;
        source.set_environment(Environment { rewrites: false, ..input.environment });
        let vscale = input.environment.vscale.or(Some(source.default_vscale()));
        target.set_environment(Environment { vscale, ..input.environment });
        self.prepare(SOURCE, script, fuel);
        self.record_source(input)
    }

    fn record_source(&mut self, input: &Input) -> Run<()> {
        self.trace.clear();
        let machine = &mut self.machines[SOURCE];
        let recorded =
            record(machine, self.interface, input, &mut self.coverage[SOURCE], &mut self.trace);
        self.coverage[SOURCE].end_run(machine);
        self.work += machine.fuel_used()
            + machine.overhead()
            + RUN_OVERHEAD
            + self.trace.copied / 8
            + 8 * self.interface.shared.len() as u64;
        recorded
    }

    /// As [`Self::run_source`], but a run that is known to run out of fuel is only paid for.
    fn run_source_unless_starved(&mut self, input: &Input, script: &[u64], fuel: u64) -> Run<()> {
        if !self.starved.is_empty()
            && let Some((stop, work)) = self.starved.get(&(input.start(), fuel))
        {
            self.trace.clear();
            self.work += work;
            return Err(stop.clone());
        }
        let before = self.work;
        let stop = match self.run_source(input, script, fuel) {
            Err(stop) if is_out_of_fuel(&stop) => stop,
            other => return other,
        };
        let is_first_call =
            input.entries().take(1).any(|name| self.interface.entry(name).is_some())
                && !self.trace.has_finished_a_call();
        if is_first_call && !self.trace.calls_unknown() && self.source().choices().is_empty() {
            self.starved.insert((input.start(), fuel), (stop.clone(), self.work - before));
        }
        Err(stop)
    }

    /// Runs the target against the trace that the source has just left.
    fn run_target(&mut self, input: &Input, fuel: u64, audit: bool) -> Replayed {
        // A target may be slower than its source, and showing that it hangs takes fuel too.
        let used = self.machines[SOURCE].fuel_used();
        let fuel = fuel.min(1 << 20) + used.saturating_mul(8).min(fuel.saturating_mul(2));
        self.prepare(TARGET, &input.target_choices, fuel);
        let [source, target] = &mut self.machines;
        target.adopt_conventions(source);
        if audit {
            target.start_audit();
        }
        let replayed =
            replay(target, source, self.interface, input, &mut self.coverage[TARGET], &self.trace);
        self.coverage[TARGET].end_run(target);
        self.work += target.fuel_used() + target.overhead();
        let is_finished =
            matches!(replayed, Replayed::Same) && !self.trace.interrupted && !self.trace.cut_short;
        match status_difference(source.float_status(), target.float_status()) {
            Some(difference) if is_finished => Replayed::Differs(difference.into()),
            _ => replayed,
        }
    }

    /// Runs both modules once. The taint of a difference includes that of the source's path.
    pub fn run_with(&mut self, input: &Input, script: &[u64], fuel: u64, audit: bool) -> Outcome {
        if let Err(stop) = self.run_source_unless_starved(input, script, fuel) {
            return match &stop.cause {
                Cause::Undefined(undefined) => {
                    // An `inbounds` step out of the object makes the pointer poison before it is used.
                    self.overrun = undefined.access.as_ref().map_or(
                        undefined.rule.contains("pointer that is poison"),
                        |access| {
                            matches!(access.object.origin, Origin::Buffer(_))
                                && access.offset as u64
                                    >= access.object.size.saturating_sub(access.size)
                        },
                    );
                    Outcome::Discarded(undefined.rule)
                }
                _ => Outcome::Unfinished(stop),
            };
        }

        let replayed = match self.run_target(input, fuel, audit) {
            Replayed::Same => self.compare_afterwards(input),
            other => other,
        };
        let source = &self.machines[SOURCE];
        match replayed {
            Replayed::Same if self.trace.cut_short => Outcome::CutShort,
            Replayed::Same => Outcome::Same,
            Replayed::Blind(what) => Outcome::Blind(what),
            Replayed::Doubtful(what) => Outcome::Unsettled(Reason::Unsupported(what)),
            Replayed::Stopped(stop) => Outcome::Unsettled(reason_for(&stop, "target")),
            Replayed::Differs(_) if self.interface.forgotten_variable.is_some() => {
                let name = self.interface.forgotten_variable.as_deref().unwrap_or_default();
                Outcome::Unsettled(Reason::Unsupported(format!(
                    "the contents of @{name}, which the target only declares"
                )))
            }
            Replayed::Differs(mut difference) => {
                difference.taint |= source.steered();
                let chose = |kind| source.choices().iter().any(|choice| choice.kind == kind);
                let close = difference
                    .bits
                    .is_some_and(|[ours, theirs]| ours.abs_diff(theirs) <= LIBM_SPREAD);
                // LangRef does not say that each use of a zero under `nsz` sees the same sign.
                let wavers = chose(ChoiceKind::SignedZero)
                    && difference.cause.ends_with("is more undefined");
                if (chose(ChoiceKind::LastBit) && close || wavers) && !difference.taint.is_none() {
                    difference.taint |= Taint::OPEN;
                }
                if difference.bits.is_some()
                    && may_reorder_floats(
                        self.interface.modules[SOURCE],
                        difference.entry.map(|entry| self.interface.entries[entry].source),
                    )
                {
                    difference.taint |= Taint::OPEN;
                }
                Outcome::Differs(difference)
            }
        }
    }
}

/// Whether an entry leads to a loop that asks to be vectorized, in a function that accumulates floats.
/// LLVM takes that as leave to reorder them, although LangRef does not say so.
fn may_reorder_floats(module: &ir::Module, entry: Option<ir::FuncId>) -> bool {
    let ctx = &module.ctx;
    let asks = |property: &ir::Md| {
        let ir::Md::Node(node) = *property else { return false };
        let number = |tag| ctx.md_u64(*ctx.tagged_operands(node, tag)?.first()?);
        number("llvm.loop.vectorize.width") > Some(1)
            || number("llvm.loop.vectorize.enable") > Some(0)
    };
    module.reachable(entry.map(Into::into)).into_iter().any(|global| {
        let ir::GlobalId::Function(id) = global else { return false };
        let insts = || module.functions[id].instructions().map(|(_, inst)| inst);
        insts().any(|inst| inst.is_phi() && matches!(ctx[inst.ty], ir::Type::Float(_)))
            && insts()
                .filter_map(|inst| inst.metadata.get(ir::Name::LOOP))
                .flat_map(|node| ctx.tuple_operands(node))
                .any(asks)
    })
}

/// The script that comes after `choices`, depth first; `None` after the last.
fn advance(choices: &[Choice]) -> Option<Vec<u64>> {
    let last = choices.iter().rposition(|choice| {
        choice.options.is_some_and(|options| choice.taken + 1 < options.into())
    })?;
    let mut script: Vec<_> = choices[..=last].iter().map(|choice| choice.taken).collect();
    script[last] += 1;
    Some(script)
}

pub(crate) fn reason_for(stop: &Stop, module: &str) -> Reason {
    match &stop.cause {
        Cause::Unsupported(what) => Reason::Unsupported(format!("{what}, in the {module}")),
        cause => Reason::Limit(format!("{cause} in the {module}")),
    }
}

pub(crate) fn is_out_of_fuel(stop: &Stop) -> bool {
    matches!(stop.cause, Cause::Limit(Limit::Fuel))
}
