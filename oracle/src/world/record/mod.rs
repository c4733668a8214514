//! The world of the source: it observes, decides what to do, and writes both down.
//!
//! At each event it copies what it may read (`view`), then draws its stores, calls back and reply from
//! the input's seed (`plan`). The order of those draws is part of the input's world version.

mod plan;
mod view;

use interpreter::{
    Callee, Cause, Content, ForeignCall, Lane, Limit, Machine, ObjectId, Origin, Output, Place,
    Pointer, Run, Stop, Taint, Value, Volatile, Word, World,
};
use ir::{AttrKind, BlockId, FuncId, InstId, Location, ModRef};
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::callee::{self, Contract, pointer_argument};
use super::trace::{
    Action, CallEvent, Ending, Event, FinishEvent, OutputEvent, Reply, Trace, Via, View,
};
use super::{
    LaidOut, allocator, atomics, construct, describe, destruct, enter, library, unobservable,
};
use crate::coverage::Coverage;
use crate::input::Input;
use crate::pair::interface::{Interface, Role, SOURCE, STARTUP, signature};
use crate::pair::library::is_known_to_optimizers;
use crate::world::layout::InputLayout;

/// A longer trace counts as too much output.
const MOST_EVENTS: usize = 4_000_000;

/// Runs the source on `input`. An error means that it has no behaviour there, or none that is known.
pub(crate) fn record<'a>(
    machine: &mut Machine<'_>,
    interface: &'a Interface<'a>,
    input: &'a Input,
    coverage: &'a mut Coverage<'_>,
    trace: &'a mut Trace,
) -> Run<()> {
    let layout = InputLayout::new(machine, SOURCE, interface, input)?;
    trace.objects.extend(layout.objects());
    let variables = layout
        .shared
        .iter()
        .zip(&interface.shared)
        .filter(|(_, global)| global.role != Role::Function);
    let owned: SmallVec<[_; 16]> = layout
        .buffers
        .iter()
        .chain(variables.filter_map(|(pointer, _)| pointer.as_ref()))
        .copied()
        .collect();
    let mut world = Recorder {
        layout,
        coverage,
        trace,
        exposed: Vec::with_capacity(owned.len()),
        known: FxHashSet::with_capacity_and_hasher(owned.len(), FxBuildHasher),
        functions: Vec::new(),
        calling_back: false,
        overflowed: false,
        loaded: None,
    };
    owned.into_iter().for_each(|pointer| world.expose(machine, pointer));
    if let Err(stop) = construct(machine, &mut world) {
        return world.finish(machine, None, Err(stop)).map(drop);
    }
    for call in &input.calls {
        let Some(entry) = interface.entry(&call.entry) else { continue };
        if *entry.name == *STARTUP {
            world.finish(machine, None, Ok(Value::new()))?;
            continue;
        }
        let result = enter(machine, &mut world, entry, entry.source, call);
        let goes_on = callee::survives(&result);
        let actions = world.finish(machine, Some(entry.source), result)?;
        if !goes_on {
            return Ok(());
        }
        if let Err(stop) = world.act(machine, &actions) {
            return world.finish(machine, None, Err(stop)).map(drop);
        }
    }
    if world.trace.events.is_empty() {
        return Err(Stop::unsupported("an input that calls no entry of the source"));
    } else if input.exits {
        let result = destruct(machine, &mut world);
        world.finish(machine, None, result)?;
    }
    Ok(())
}

struct Recorder<'a, 'm> {
    layout: InputLayout<'a>,
    coverage: &'a mut Coverage<'m>,
    trace: &'a mut Trace,
    /// The data that the world has a pointer to. A constant leaves once it has been seen.
    exposed: Vec<Pointer>,
    known: FxHashSet<ObjectId>,
    /// The definitions that the world has been given a pointer to.
    functions: Vec<FuncId>,
    calling_back: bool,
    overflowed: bool,
    /// What the latest volatile load is to give.
    loaded: Option<u64>,
}

impl<'a> LaidOut<'a> for Recorder<'a, '_> {
    fn layout(&mut self) -> &mut InputLayout<'a> {
        &mut self.layout
    }
}

impl Recorder<'_, '_> {
    fn push(&mut self, event: Event) {
        self.trace.copied += event.size_of_wide_values();
        self.overflowed |=
            self.trace.events.len() >= MOST_EVENTS || self.trace.copied > view::MOST_COPIED;
        if !self.overflowed {
            self.trace.events.push(event);
        }
    }

    /// Records the end of a call that the world made, and returns what the world does next.
    fn finish(
        &mut self,
        machine: &mut Machine<'_>,
        function: Option<FuncId>,
        result: Run<Value>,
    ) -> Run<Vec<Action>> {
        // This comes before a lack of fuel, so that more fuel is not tried in vain.
        if self.overflowed {
            return Err(Stop::new(Cause::Limit(Limit::Output)));
        }
        let (ending, place) = callee::ending(result)?;
        let place = place.or_else(|| self.coverage.result_of(function?));
        if let Ending::Returned(value) = &ending {
            self.expose_words(machine, value);
        }
        let view = if let Ending::Aborted | Ending::Endless = ending {
            View::default()
        } else {
            self.view(machine, &[])?
        };
        let mut actions = Vec::new();
        if !self.calling_back && matches!(ending, Ending::Returned(_) | Ending::Unwound) {
            let mut rng = self.rng();
            if self.layout.input.calls.len() > 1 {
                self.plan_stores(machine, &[], &mut rng, &mut actions);
            }
            let function = rng.pick(&self.functions).copied();
            actions.extend(
                function.and_then(|function| self.plan_callback(machine, function, &mut rng)),
            );
        }
        self.push(Event::Finish(Box::new(FinishEvent {
            function,
            ending,
            place,
            view,
            actions: actions.clone(),
        })));
        if self.overflowed { Err(Stop::new(Cause::Limit(Limit::Output))) } else { Ok(actions) }
    }

    fn act(&mut self, machine: &mut Machine<'_>, actions: &[Action]) -> Run<()> {
        for action in actions {
            match action {
                Action::Store { via, offset, value } => {
                    callee::store(machine, &mut self.layout, via.pointer.at(*offset), value)?
                }
                Action::Free(via) => machine.free(via.pointer)?,
                Action::LongJump(via, offset) => machine.long_jump(via.pointer.at(*offset))?,
                &Action::SetErrno(errno) => {
                    machine.store(machine.errno_location(), 4, &Word::bits(errno.into()))?
                }
                Action::CallBack { function, args } => {
                    let params = signature(machine, *function)?.0;
                    let args = self.layout.arguments(machine, &params, args)?;
                    self.calling_back = true;
                    let result = machine.call(self, *function, &args);
                    if !callee::survives(&result) {
                        return result.map(drop);
                    }
                    self.finish(machine, Some(*function), result)?;
                    self.calling_back = false;
                }
            }
        }
        Ok(())
    }

    fn is_known(&self, machine: &Machine<'_>, call: &ForeignCall<'_>) -> bool {
        matches!(call.callee, Callee::Function(id) if is_known_to_optimizers(machine.module().name_of(id)))
    }

    fn tell(
        &mut self,
        machine: &Machine<'_>,
        call: &ForeignCall<'_>,
        actions: &[Action],
        result: &Run<Value>,
    ) {
        if self.coverage.path.is_some() {
            self.trace
                .story
                .push((self.trace.events.len(), describe::deeds(machine, call, actions, result)));
        }
    }

    /// Notes whether calls of this callee are unobservable, and anything about it that leaves doubt.
    fn classify(
        &mut self,
        machine: &Machine<'_>,
        call: &ForeignCall<'_>,
        contract: &Contract<'_>,
        key: u64,
    ) -> bool {
        let module = machine.module();
        let is_v2 = self.layout.input.is_v2();
        let allocates =
            contract.result().no_alias || is_v2 && contract.arguments_of("allocsize").is_some();
        let is_pure = is_v2 && !call.promises.memory.anywhere().contains(ModRef::WRITE);
        let is_unobservable =
            unobservable::is_unobservable(machine, call) && (is_pure || !allocates);
        if allocates && is_pure {
            self.trace.doubt =
                Some("a function that writes nothing, and yet returns a new object".into());
        }
        let name = || callee::name_of(module, call.callee);
        let may_be_replaced = match call.callee {
            Callee::Function(id) => {
                library::may_be_replaced(self.layout.interface, self.layout.input, id, call.place)
            }
            Callee::Callback(_) => None,
        };
        match (self.trace.unobservable.insert(key, is_unobservable), call.callee) {
            (Some(before), _) if before != is_unobservable => {
                self.trace.doubt =
                    Some(format!("{}, which only some calls allow to have side effects", name()));
            }
            (before, _)
                if may_be_replaced.map_or_else(
                    || before.is_none() && self.is_known(machine, call),
                    |may| !may,
                ) =>
            {
                self.trace.doubt = Some(format!("the library function {}", name()));
            }
            _ => {}
        }
        if !self.layout.input.is_v2()
            && ["allockind", "allocsize"]
                .iter()
                .any(|keyword| contract.arguments_of(keyword).is_some())
        {
            self.trace.doubt = Some("an allocation function other than the C library's".into());
        }
        let initializes =
            (0..call.args.len()).any(|index| contract.param_has(index, AttrKind::Initializes));
        if initializes && (is_unobservable || !self.layout.input.is_v2()) {
            self.trace.doubt = Some("`initializes` on an unknown function".into());
        }
        is_unobservable
    }
}

impl World for Recorder<'_, '_> {
    fn call(&mut self, machine: &mut Machine<'_>, call: &ForeignCall<'_>) -> Run<Value> {
        let module = machine.module();
        let key = callee::key_of(module, call.callee);
        let contract = Contract::new(module, call.place, Some(call.callee));
        if self.layout.input.is_v2()
            && !self.is_known(machine, call)
            && let Some(result) = allocator::play(machine, call, &contract)
        {
            return result;
        }
        if self.classify(machine, call, &contract, key) {
            let result = unobservable::play(machine, &mut self.layout, SOURCE, call, key);
            self.trace.interrupted |= result.is_err() && !call.promises.no_return;
            self.tell(machine, call, &[], &result);
            return result;
        }
        let (mut arguments, mut kept, mut passed) =
            (SmallVec::<[_; 4]>::new(), SmallVec::new(), Vec::new());
        for (index, (_, value)) in call.args.iter().enumerate() {
            let pointer =
                pointer_argument(call, module, index).filter(|_| !value[0].taint.is_open());
            arguments.extend(pointer.map(|pointer| Via { pointer, argument: Some(index) }));
            if let Some(Origin::Function(id)) =
                pointer.map(|pointer| machine.object(pointer.object).origin)
            {
                passed.push(id);
            }
            let may_keep = |word: &Word| !matches!(word.content, Content::Pointer(pointer) if !machine.may_capture(pointer));
            if contract.may_keep(index) && value.iter().all(may_keep) {
                kept.push(index);
                self.expose_words(machine, value);
            }
        }
        let is_v2 = self.layout.input.is_v2();
        let leaked = callee::leaked_object(machine, call, |pointer| {
            !is_v2 || self.known.contains(&pointer.object)
        });
        leaked.into_iter().for_each(|pointer| self.expose(machine, pointer));
        let mut view = self.view(machine, &arguments)?;
        let (mut rng, mut actions) = (self.rng(), Vec::new());
        if self.layout.input.is_v2() {
            self.plan_initialization(&contract, &arguments, &mut view, &mut rng, &mut actions)?;
        }
        self.plan_stores(machine, &arguments, &mut rng, &mut actions);
        actions.extend(self.plan_reentry(machine, call, &contract, &passed, &mut rng));
        let reply = if let Some(jump) = self.plan_jump(machine, &view, &actions, &mut rng) {
            actions.push(jump);
            Reply::Never
        } else {
            let reply = self.plan_reply(machine, call, &contract, &kept, &mut rng)?;
            actions.extend(self.plan_free(machine, &arguments, &actions, &reply, &mut rng));
            reply
        };
        self.trace.calls += 1;
        let hidden = machine.promises().memory.get(Location::Inaccessible);
        self.layout.hidden += u64::from(hidden.contains(ModRef::WRITE));
        let tests_flags = is_v2 && hidden.is_all() && contract.has(AttrKind::StrictFp);
        let status = tests_flags.then(|| machine.float_status());
        if tests_flags {
            machine.clear_float_flags();
        }
        let (place, args) = (call.place, call.args.to_vec());
        self.push(Event::Call(Box::new(CallEvent {
            place,
            callee: call.callee,
            key,
            args,
            leaked,
            bundled: call.bundled.to_vec(),
            hidden,
            status,
            kept,
            view,
            actions: actions.clone(),
            reply: reply.clone(),
        })));
        let told = self.trace.story.len();
        self.tell(machine, call, &actions, &Ok(Value::new()));
        self.act(machine, &actions)?;
        let result = callee::reply(machine, &mut self.layout, call, &reply);
        if let Some(line) = self.trace.story.get_mut(told) {
            line.1 = describe::deeds(machine, call, &actions, &result);
        }
        result
    }

    fn output(&mut self, output: &Output<'_>) {
        if output.bytes.is_empty() && output.taint.is_none() {
            return;
        }
        if !matches!(self.trace.events.last(), Some(Event::Output(last)) if last.stream == output.stream)
        {
            self.push(Event::Output(OutputEvent {
                stream: output.stream.clone(),
                bytes: Vec::new(),
                writes: Vec::new(),
            }));
        }
        if let Some(Event::Output(event)) = self.trace.events.last_mut() {
            let (place, before) =
                event.writes.last().map_or((None, Taint::NONE), |write| (Some(write.1), write.2));
            if (place, before) != (Some(output.place), before | output.taint) {
                event.writes.push((event.bytes.len(), output.place, before | output.taint));
            }
            event.bytes.extend_from_slice(output.bytes);
        }
    }

    fn volatile(&mut self, machine: &mut Machine<'_>, access: &Volatile) {
        self.loaded = self.plan_volatile(machine, access);
        callee::leave_loaded(machine, access, self.loaded);
        if let (Some(bits), Some(_)) = (self.loaded, &self.coverage.path) {
            self.trace.story.push((
                self.trace.events.len(),
                format!("a volatile load gives {bits:#x}, whatever memory held"),
            ));
        }
        if access.size > 0 {
            self.push(Event::Volatile(access.clone(), self.loaded));
        }
    }

    fn volatile_result(&mut self) -> Option<u64> {
        self.loaded.take()
    }

    fn atomic(&mut self, machine: &mut Machine<'_>, place: Place, pointer: Option<&Word>) {
        if self.layout.input.is_v2() {
            atomics::note(&mut self.trace.atomics, machine, &self.layout, place, pointer);
        }
    }

    fn enter_block(&mut self, function: FuncId, block: BlockId, from: Option<(InstId, u32)>) {
        self.coverage.enter_block(function, block, from);
    }

    fn compare(&mut self, place: Place, lane: Lane, left: u64, right: u64) {
        self.coverage.compare(place, lane, left, right);
    }

    fn trace(&mut self, machine: &Machine<'_>, place: Place, value: &[Word]) {
        if let Some((watcher, _)) = &mut self.coverage.watcher {
            watcher.trace(machine, place, value);
        }
    }

    fn memop(&mut self, place: Place, size: u64) {
        self.coverage.memop(place, size);
    }
}
