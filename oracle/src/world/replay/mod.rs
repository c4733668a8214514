//! The world of the target: it holds each observation against the source's trace, and does there
//! what it did to the source.
//!
//! It decides nothing itself. It goes on past a difference that an open choice may excuse, as a later
//! one may be certain, and stops once the two runs are out of step.

mod compare;
mod rules;

use interpreter::{
    Callee, Content, ForeignCall, Lane, Machine, Origin, Output, Place, Run, Stop, Taint, Value,
    Volatile, Word, World,
};
use ir::{BlockId, FuncId, InstId, ModRef, TypeId};

use super::atomics::{self, Atomic, Comparison};
use super::callee::{self, Contract};
use super::describe;
use super::difference::{Difference, Party};
use super::trace::{Action, CallEvent, Ending, Event, Trace};
use super::{LaidOut, allocator, construct, destruct, enter, unobservable};
use crate::coverage::Coverage;
use crate::input::Input;
use crate::pair::interface::{Interface, STARTUP, TARGET, signature, sorts_of};
use crate::pair::library::is_known_to_optimizers;
use crate::report::Kind;
use crate::world::layout::InputLayout;
use crate::world::refine::Correspondence;

pub(crate) enum Replayed {
    Same,
    /// The first difference that no open choice excuses, or else the first.
    Differs(Box<Difference>),
    /// There was a difference, but also this, which the world cannot play.
    Doubtful(String),
    /// Nothing differed, but that may be for want of this.
    Blind(String),
    /// The target met a limit or something that is not modelled.
    Stopped(Box<Stop>),
}

/// Runs the target on `input`, against the trace that `source` has just left.
pub(crate) fn replay<'a>(
    machine: &mut Machine<'_>,
    source: &'a Machine<'_>,
    interface: &'a Interface<'a>,
    input: &'a Input,
    coverage: &'a mut Coverage<'_>,
    trace: &'a Trace,
) -> Replayed {
    let layout = match InputLayout::new(machine, TARGET, interface, input) {
        Ok(layout) => layout,
        Err(stop) => return Replayed::Stopped(stop),
    };
    let mut objects = Correspondence::new(source, trace.objects.len());
    for (ours, theirs) in trace.objects.iter().zip(layout.objects()) {
        if let (Some(ours), Some(theirs)) = (*ours, theirs) {
            objects.bind(ours, theirs);
        }
    }
    let mut world = Replayer {
        layout,
        coverage,
        source,
        trace,
        objects,
        next: 0,
        printed: 0,
        entry: None,
        difference: None,
        lost: false,
        doubt: None,
        loaded: None,
        atomics: Vec::new(),
    };
    if let Err(stop) = world.run(machine)
        && !world.lost
    {
        let Some(difference) = Difference::of_undefined(machine.module(), &stop) else {
            return Replayed::Stopped(stop);
        };
        world.diverge(difference);
    }
    if world.difference.is_none() {
        match atomics::compare(&trace.atomics, &world.atomics, source) {
            Comparison::Alike => {}
            Comparison::Unlike => {
                return Replayed::Blind(
                    "what other threads see of changed atomic instructions".into(),
                );
            }
            Comparison::Fault(difference) => world.difference = Some(difference),
        }
    }
    match (world.difference, world.doubt.or_else(|| trace.doubt.clone())) {
        (None, _) => Replayed::Same,
        (Some(_), Some(doubt)) => Replayed::Doubtful(doubt),
        (Some(difference), None) => Replayed::Differs(difference),
    }
}

struct Replayer<'a, 's, 'p> {
    layout: InputLayout<'a>,
    coverage: &'a mut Coverage<'p>,
    source: &'a Machine<'s>,
    trace: &'a Trace,
    objects: Correspondence<'a, 's>,
    /// The event to come, and how much of it has been matched if it is output.
    next: usize,
    printed: usize,
    /// The innermost entry that the world is calling.
    entry: Option<usize>,
    difference: Option<Box<Difference>>,
    /// Nothing more can be learnt from this run.
    lost: bool,
    /// What the latest volatile load is to give.
    loaded: Option<u64>,
    atomics: Vec<Atomic>,
    doubt: Option<String>,
}

impl<'a> LaidOut<'a> for Replayer<'a, '_, '_> {
    fn layout(&mut self) -> &mut InputLayout<'a> {
        &mut self.layout
    }
}

impl<'a> Replayer<'a, '_, '_> {
    fn run(&mut self, machine: &mut Machine<'_>) -> Run<()> {
        let InputLayout { interface, input, .. } = self.layout;
        if let Some(name) = &interface.lost_variable {
            return self.missing(Kind::Memory, "variable", name);
        }
        if let Err(stop) = construct(machine, self) {
            return self.finish(machine, None, Err(stop)).map(drop);
        }
        for call in &input.calls {
            let Some(entry) = interface.entry(&call.entry) else { continue };
            self.entry = interface.entry_index(&call.entry);
            if *entry.name == *STARTUP {
                self.finish(machine, None, Ok(Value::new()))?;
                continue;
            }
            let Some(function) = entry.target else {
                return self.missing(Kind::NewUb, "function", &entry.name);
            };
            self.entry_rules(entry, function)?;
            let result = enter(machine, self, entry, function, call);
            let goes_on = callee::survives(&result);
            let actions = self.finish(machine, Some(function), result)?;
            if !goes_on {
                return Ok(());
            }
            if let Err(stop) = self.act(machine, actions, None) {
                return self.finish(machine, None, Err(stop)).map(drop);
            }
        }
        if input.exits {
            let result = destruct(machine, self);
            self.finish(machine, None, result)?;
        }
        Ok(())
    }

    fn missing(&mut self, kind: Kind, what: &str, name: &str) -> Run<()> {
        let parties = [
            Party::new("exports it", None),
            Party::new("does not export it, or with another type", None),
        ];
        let (cause, observation) =
            (format!("a visible {what} is gone"), format!("the {what} @{name}"));
        Err(self.diverge(Difference::new(kind, cause, observation, parties)))
    }

    /// Notes a difference. After one that an open choice may excuse, a later one may still count.
    fn note(&mut self, difference: Difference) {
        let open = difference.taint.is_open();
        if !self.lost && (self.difference.is_none() || !open) {
            self.difference =
                Some(Box::new(Difference { entry: self.entry, events: self.next, ..difference }));
        }
        self.lost |= !open;
    }

    /// Notes a difference after which the two runs are out of step, and gives a stop to end this one.
    fn diverge(&mut self, difference: Difference) -> Box<Stop> {
        self.note(difference);
        self.give_up()
    }

    fn give_up(&mut self) -> Box<Stop> {
        self.lost = true;
        Stop::unsupported("running on after a difference")
    }

    fn proceed(&mut self) -> Run<()> {
        if self.lost { Err(self.give_up()) } else { Ok(()) }
    }

    /// The event to come, once output that has been matched in full is passed over.
    fn expected(&mut self) -> Option<&'a Event> {
        while let Some(Event::Output(output)) = self.trace.events.get(self.next)
            && self.printed == output.bytes.len()
        {
            (self.next, self.printed) = (self.next + 1, 0);
        }
        self.trace.events.get(self.next)
    }

    /// The target does `actual`, described as `sort`, where the source did something else.
    fn unexpected(&mut self, sort: &str, actual: Party) -> Box<Stop> {
        let previous = self.trace.events.get(self.next);
        let expected = self.expected();
        let (other, party) = describe::event(self.source, expected, self.printed);
        let mut taint = Taint::NONE;
        for event in previous.into_iter().chain(expected) {
            if let Event::Output(output) = event {
                taint |= output.writes.last().map_or(Taint::NONE, |write| write.2);
            }
        }
        let kind = if sort == describe::ENDLESS { Kind::Hang } else { Kind::Events };
        let difference = Difference::new(
            kind,
            format!("{sort} in place of {other}"),
            describe::next_event(sort, other),
            [party, actual],
        )
        .with_taint(taint);
        self.diverge(difference)
    }

    /// Checks the end of a call that the world made, and returns what the world does next.
    fn finish(
        &mut self,
        machine: &mut Machine<'_>,
        function: Option<FuncId>,
        result: Run<Value>,
    ) -> Run<&'a [Action]> {
        self.proceed()?;
        let (ending, place) = callee::ending(result)?;
        let place = place.or_else(|| self.coverage.result_of(function?));
        let event = match self.expected() {
            Some(Event::Finish(event))
                if std::mem::discriminant(&event.ending) == std::mem::discriminant(&ending) =>
            {
                event
            }
            _ => {
                let (sort, text) = describe::ending(&ending);
                return Err(self.unexpected(sort, Party::new(text, place)));
            }
        };
        self.next += 1;
        self.errno(machine, &event.view);
        let module = self.source.module();
        match (&event.ending, &ending, event.function) {
            (Ending::Returned(ours), Ending::Returned(theirs), Some(function)) => {
                let about = || {
                    (
                        Kind::Value,
                        "result",
                        format!(
                            "the result of {}",
                            callee::name_of(module, Callee::Function(function))
                        ),
                    )
                };
                self.values(
                    machine,
                    module.functions[function].result,
                    [ours, theirs],
                    [event.place, place],
                    about,
                );
                ours.iter().zip(theirs).for_each(|(ours, theirs)| self.objects.keep(ours, theirs));
            }
            (Ending::Exited(ours), Ending::Exited(theirs), _) => {
                let values = [ours, theirs].map(std::slice::from_ref);
                self.values(machine, TypeId::I32, values, [event.place, place], || {
                    (Kind::Value, "exit status", "the exit status".into())
                });
            }
            _ => {}
        }
        self.memory(machine, &event.view, None)?;
        Ok(&event.actions)
    }

    fn act(
        &mut self,
        machine: &mut Machine<'_>,
        actions: &[Action],
        call: Option<&ForeignCall<'_>>,
    ) -> Run<()> {
        for action in actions {
            match action {
                Action::Store { via, offset, value } => {
                    let pointer =
                        self.locate(machine, *via, call).ok_or_else(|| self.no_partner())?;
                    callee::store(machine, &mut self.layout, pointer.at(*offset), value)?;
                }
                Action::Free(via) => {
                    let pointer =
                        self.locate(machine, *via, call).ok_or_else(|| self.no_partner())?;
                    machine.free(pointer)?;
                }
                Action::LongJump(via, offset) => {
                    let pointer =
                        self.locate(machine, *via, call).ok_or_else(|| self.no_partner())?;
                    machine.long_jump(pointer.at(*offset))?;
                }
                &Action::SetErrno(errno) => {
                    machine.store(machine.errno_location(), 4, &Word::bits(errno.into()))?
                }
                Action::CallBack { function, args } => {
                    let outer = self.entry;
                    self.entry = self
                        .layout
                        .interface
                        .entries
                        .iter()
                        .position(|entry| entry.source == *function)
                        .or(outer);
                    let function = self
                        .partner_function(machine, *function)
                        .ok_or_else(|| self.no_partner())?;
                    let params = signature(machine, function)?.0;
                    let args = self.layout.arguments(machine, &params, args)?;
                    let result = machine.call(self, function, &args);
                    if !callee::survives(&result) {
                        return result.map(drop);
                    }
                    self.finish(machine, Some(function), result)?;
                    self.entry = outer;
                }
            }
        }
        Ok(())
    }

    fn no_partner(&mut self) -> Box<Stop> {
        if self.difference.is_some() {
            self.give_up()
        } else {
            Stop::unsupported("an object with no counterpart in the target")
        }
    }

    fn partner_function(&self, machine: &Machine<'_>, function: FuncId) -> Option<FuncId> {
        let entry = self.layout.interface.entries.iter().find(|entry| entry.source == function);
        entry.map_or_else(|| self.objects.partner_function(machine, function), |entry| entry.target)
    }

    /// Whether the call has the callee and the shape of the one that the source made.
    fn is_like(
        machine: &mut Machine<'_>,
        call: &ForeignCall<'_>,
        key: u64,
        event: &CallEvent,
    ) -> Run<bool> {
        let lengths = |args: &[(TypeId, Value)]| {
            args.iter().map(|(_, value)| value.len()).collect::<smallvec::SmallVec<[_; 8]>>()
        };
        let result_fits = match &event.reply {
            super::trace::Reply::Scalars(scalars) => {
                scalars.iter().map(|scalar| scalar.sort).eq(sorts_of(machine, call.result)?)
            }
            _ => true,
        };
        Ok(event.key == key && lengths(&event.args) == lengths(call.args) && result_fits)
    }

    /// Notes a callee about which the optimizer knows more than the world.
    fn weigh(&mut self, machine: &Machine<'_>, callee: Callee) {
        let (Callee::Function(id), module, source) =
            (callee, machine.module(), self.source.module())
        else {
            return;
        };
        let name = module.name_of(id);
        let inlinable = source.find_function(name).is_some_and(|id| {
            source.functions[id].symbol.linkage == ir::Linkage::AvailableExternally
        });
        if is_known_to_optimizers(name) {
            self.doubt = Some(format!("the library function {}", callee::name_of(module, callee)));
        } else if inlinable {
            self.doubt = Some(format!(
                "{}, whose body only the source has",
                callee::name_of(module, callee)
            ));
        }
    }
}

impl World for Replayer<'_, '_, '_> {
    fn call(&mut self, machine: &mut Machine<'_>, call: &ForeignCall<'_>) -> Run<Value> {
        self.proceed()?;
        let key = callee::key_of(machine.module(), call.callee);
        if let (Callee::Function(id), true) = (call.callee, self.layout.input.is_v2())
            && !is_known_to_optimizers(machine.module().name_of(id))
            && let Some(result) = allocator::play(
                machine,
                call,
                &Contract::new(machine.module(), call.place, Some(call.callee)),
            )
        {
            return result;
        }
        // The target may have gained or lost attributes, so the source says which calls count.
        let is_unobservable = self.trace.unobservable.get(&key).copied().unwrap_or_else(|| {
            self.weigh(machine, call.callee);
            unobservable::is_unobservable(machine, call)
        });
        if is_unobservable {
            return unobservable::play(machine, &mut self.layout, TARGET, call, key);
        }
        let event = match self.expected() {
            Some(Event::Call(event)) if Self::is_like(machine, call, key, event)? => event,
            _ => {
                // An optimizer may make up a call of a library function that the input replaces.
                self.weigh(machine, call.callee);
                let text = format!("calls {}", callee::name_of(machine.module(), call.callee));
                return Err(self.unexpected(describe::CALL, Party::new(text, call.place)));
            }
        };
        self.next += 1;
        self.errno(machine, &event.view);
        let module = self.source.module();
        for (index, ((ty, ours), (_, theirs))) in event.args.iter().zip(call.args).enumerate() {
            let about = || {
                (
                    Kind::Events,
                    "argument",
                    format!(
                        "argument {} of a call to {}",
                        index + 1,
                        callee::name_of(module, event.callee)
                    ),
                )
            };
            self.values(machine, *ty, [ours, theirs], [event.place, call.place], about);
            if event.kept.contains(&index) {
                ours.iter().zip(theirs).for_each(|(ours, theirs)| self.objects.keep(ours, theirs));
            }
        }
        if let Some(ours) = event.leaked {
            let theirs = callee::leaked_object(machine, call, |pointer| {
                self.objects.is_partner(pointer.object)
            });
            let size = self.source.object(ours.object).size;
            match theirs.filter(|theirs| machine.object(theirs.object).size == size) {
                Some(theirs) => self.objects.bind(ours, theirs),
                None => {
                    self.doubt = Some("which object an integer argument is the address of".into())
                }
            }
        }
        self.memory(machine, &event.view, Some(call))?;
        self.call_rules(machine, event, call)?;
        self.layout.hidden += u64::from(event.hidden.contains(ModRef::WRITE));
        self.act(machine, &event.actions, Some(call))?;
        callee::reply(machine, &mut self.layout, call, &event.reply)
    }

    fn output(&mut self, output: &Output<'_>) {
        if self.lost || output.bytes.is_empty() {
            return;
        }
        let actual = |bytes| Party::new(describe::output(&output.stream, bytes), output.place);
        let event = match self.expected() {
            Some(Event::Output(event)) if event.stream == output.stream => event,
            _ => return drop(self.unexpected(describe::OUTPUT, actual(output.bytes))),
        };
        let rest = &event.bytes[self.printed..];
        if rest.starts_with(output.bytes) {
            self.printed += output.bytes.len();
            return;
        }
        let at = self.printed
            + rest.iter().zip(output.bytes).take_while(|(ours, theirs)| ours == theirs).count();
        let (_, place, taint) =
            event.writes[event.writes.partition_point(|write| write.0 <= at) - 1];
        let parties =
            [Party::new(describe::output(&event.stream, rest), place), actual(output.bytes)];
        self.diverge(
            Difference::new(Kind::Events, "output differs".into(), "the output".into(), parties)
                .with_taint(taint),
        );
    }

    fn volatile(&mut self, machine: &mut Machine<'_>, access: &Volatile) {
        if self.lost || access.size == 0 {
            return;
        }
        let shape = |access: &Volatile| (access.access, access.size);
        let event = match self.expected() {
            Some(Event::Volatile(event, loaded))
                if shape(event) == shape(access) && self.is_same_sort(machine, event, access) =>
            {
                self.loaded = *loaded;
                callee::leave_loaded(machine, access, *loaded);
                event
            }
            expected => {
                // LangRef does not say how a volatile memory intrinsic is split into accesses.
                let is_split = |event: &Volatile| {
                    event.value.is_empty() || access.value.is_empty() && !self.layout.input.is_v2()
                };
                if matches!(expected, Some(Event::Volatile(event, _)) if is_split(event)) {
                    self.doubt =
                        Some("how a volatile memory intrinsic is split into accesses".into());
                }
                let text = describe::volatile(machine, access);
                return drop(self.unexpected(describe::VOLATILE, Party::new(text, access.place)));
            }
        };
        self.next += 1;
        let places = [event.place, access.place];
        // A stack slot may be split, so an access to one has no offset to keep.
        if !matches!(event.pointer.content, Content::Pointer(pointer) if self.source.object(pointer.object).origin == Origin::Stack)
        {
            let pointers = [&event.pointer, &access.pointer].map(std::slice::from_ref);
            self.values(machine, TypeId::PTR, pointers, places, || {
                (Kind::Events, "volatile address", "the address of a volatile access".into())
            });
        }
        if access.access == ModRef::WRITE && event.value.len() == access.value.len() {
            self.values(machine, TypeId::VOID, [&event.value, &access.value], places, || {
                (Kind::Events, "volatile value", "the value of a volatile store".into())
            });
        }
    }

    fn volatile_result(&mut self) -> Option<u64> {
        self.loaded.take()
    }

    fn atomic(&mut self, machine: &mut Machine<'_>, place: Place, pointer: Option<&Word>) {
        if self.layout.input.is_v2() {
            atomics::note(&mut self.atomics, machine, &self.layout, place, pointer);
        }
    }

    fn enter_block(&mut self, function: FuncId, block: BlockId, from: Option<(InstId, u32)>) {
        self.coverage.enter_block(function, block, from);
    }

    fn compare(&mut self, place: Place, lane: Lane, left: u64, right: u64) {
        self.coverage.compare(place, lane, left, right);
    }

    fn trace(&mut self, _: &Machine<'_>, place: Place, value: &[Word]) {
        self.coverage.result(place, value);
    }

    fn memop(&mut self, place: Place, size: u64) {
        self.coverage.memop(place, size);
    }
}
