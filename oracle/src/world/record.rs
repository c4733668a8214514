//! The world of the source: it observes, decides what to do, and writes both down.

use interpreter::{
    Callee, Cause, Content, ForeignCall, Lane, Limit, Machine, ObjectId, Origin, Output, Place,
    Pointer, Run, Stop, Taint, Value, Volatile, Word, World,
};
use ir::{AttrKind, BlockId, FuncId, InstId, Location, MemoryEffects, ModRef};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::callee::{self, Contract, pointer_argument};
use super::library::is_library_name;
use super::trace::{
    Action, CallEvent, Ending, Event, FinishEvent, OutputEvent, Reply, Seen, Trace, Via, View,
};
use super::{Staged, construct, enter, quiet};
use crate::dice::{Dice, mix};
use crate::input::{Datum, Input, Scalar, Sort};
use crate::interface::{Interface, Role, SOURCE, signature, sorts_of};
use crate::probe::Probe;
use crate::sort::Demands;
use crate::stage::Stage;

/// After this many calls the world stops returning, which ends a loop that waits for it.
const PATIENCE: u32 = 100;
const PATIENCE_WITH_PROGRAMS: u32 = 100_000;
/// The bounds of a trace.
const MOST_EVENTS: usize = 4_000_000;
const MOST_COPIED: u64 = 256 << 20;
/// An object larger than this is only looked at once something has written to it.
const LARGE_OBJECT: u64 = 1 << 16;
const MOST_STORES: usize = 8;

/// Runs the source on `input`. An error means that it has no behaviour there, or none that is known.
pub(crate) fn record<'a>(
    machine: &mut Machine<'_>,
    interface: &'a Interface<'a>,
    input: &'a Input,
    probe: &'a mut Probe<'_>,
    trace: &'a mut Trace,
) -> Run<()> {
    let stage = Stage::set(machine, SOURCE, interface, input)?;
    trace
        .objects
        .extend(stage.buffers.iter().copied().map(Some).chain(stage.shared.iter().copied()));
    let variables = stage
        .shared
        .iter()
        .zip(&interface.shared)
        .filter(|(_, global)| global.role != Role::Function);
    let owned: Vec<_> = stage
        .buffers
        .iter()
        .chain(variables.filter_map(|(pointer, _)| pointer.as_ref()))
        .copied()
        .collect();
    let mut world = Recorder {
        stage,
        probe,
        trace,
        exposed: Vec::new(),
        known: FxHashSet::default(),
        functions: Vec::new(),
        calling_back: false,
        overflowed: false,
    };
    owned.into_iter().for_each(|pointer| world.expose(machine, pointer));
    if let Err(stop) = construct(machine, &mut world) {
        return world.finish(machine, None, Err(stop)).map(drop);
    }
    for call in &input.calls {
        let Some(entry) = interface.entry(&call.entry) else { continue };
        let result = enter(machine, &mut world, entry, entry.source, call);
        let goes_on = callee::survives(&result);
        let actions = world.finish(machine, Some(entry.source), result)?;
        if !goes_on {
            break;
        }
        if let Err(stop) = world.act(machine, &actions) {
            return world.finish(machine, None, Err(stop)).map(drop);
        }
    }
    if world.trace.events.is_empty() {
        Err(Stop::unsupported("an input that calls no entry of the source"))
    } else {
        Ok(())
    }
}

struct Recorder<'a, 'm> {
    stage: Stage<'a>,
    probe: &'a mut Probe<'m>,
    trace: &'a mut Trace,
    /// The data that the world has a pointer to. A constant leaves once it has been seen.
    exposed: Vec<Pointer>,
    known: FxHashSet<ObjectId>,
    /// The definitions that the world has been given a pointer to.
    functions: Vec<FuncId>,
    calling_back: bool,
    overflowed: bool,
}

impl<'a> Staged<'a> for Recorder<'a, '_> {
    fn stage(&mut self) -> &mut Stage<'a> {
        &mut self.stage
    }
}

impl Recorder<'_, '_> {
    fn dice(&self) -> Dice {
        // Counting calls, not events, keeps decisions the same however output is split.
        Dice::new(mix(
            self.stage.input.world.seed.into(),
            u64::from(self.trace.calls) + ((self.exposed.len() as u64) << 32),
        ))
    }

    fn push(&mut self, event: Event) {
        self.overflowed |= self.trace.events.len() >= MOST_EVENTS;
        if !self.overflowed {
            self.trace.events.push(event);
        }
    }

    fn expose(&mut self, machine: &Machine<'_>, pointer: Pointer) {
        if self.known.insert(pointer.object) {
            match machine.object(pointer.object).origin {
                Origin::Function(id) if !machine.module().functions[id].is_declaration() => {
                    self.functions.push(id)
                }
                Origin::Variable(_) | Origin::Buffer(_) | Origin::Stack | Origin::Heap => {
                    self.exposed.push(pointer)
                }
                _ => {}
            }
        }
    }

    fn expose_words(&mut self, machine: &Machine<'_>, words: &[Word]) {
        for word in words {
            // Where a pointer is one of several that a choice picks from, the target may have
            // picked another, and the world must not write to an object that it never got.
            if let (Content::Pointer(pointer), false) = (&word.content, word.taint.is_open()) {
                self.expose(machine, *pointer);
            }
        }
    }

    /// Copies an object if the running function may read it, and says whether it did.
    fn look(&mut self, machine: &mut Machine<'_>, via: Via, view: &mut View) -> Run<bool> {
        let object = machine.object(via.pointer.object);
        if (object.size > LARGE_OBJECT && !object.written)
            || !machine.may_access(via.pointer.at(0), 1, ModRef::READ)
        {
            return Ok(false);
        }
        self.trace.copied += object.size + 64;
        if self.trace.copied > MOST_COPIED {
            return Err(Stop::new(Cause::Limit(Limit::Memory)));
        }
        let image = machine.image(via.pointer.object)?;
        image
            .cells
            .iter()
            .for_each(|cell| self.expose_words(machine, std::slice::from_ref(&cell.word)));
        view.objects.push(Seen { via, image, written_at: object.written_at });
        Ok(true)
    }

    /// Everything that can be read through `arguments` and through what was exposed.
    fn view(&mut self, machine: &mut Machine<'_>, arguments: &[Via]) -> Run<View> {
        let mut view = View::default();
        view.objects.reserve(arguments.len() + self.exposed.len());
        for &via in arguments {
            self.look(machine, via, &mut view)?;
        }
        let (direct, mut index) = (view.objects.len(), 0);
        while let Some(&pointer) = self.exposed.get(index) {
            let object = machine.object(pointer.object);
            let seen =
                view.objects[..direct].iter().any(|seen| seen.via.pointer.object == pointer.object)
                    || self.look(machine, Via { pointer, argument: None }, &mut view)?;
            if !object.live {
                self.known.remove(&pointer.object);
            }
            if !object.live || (seen && !object.writable) {
                self.exposed.swap_remove(index);
            } else {
                index += 1;
            }
        }
        if machine.promises().memory.get(Location::Errno).contains(ModRef::READ) {
            view.errno =
                Some((machine.errno(), machine.object(machine.errno_location().object).written_at));
        }
        Ok(view)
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
        let place = place.or_else(|| self.probe.result_of(function?));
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
            let mut dice = self.dice();
            if self.stage.input.calls.len() > 1 {
                self.plan_stores(machine, &[], &mut dice, &mut actions);
            }
            let function = dice.pick(&self.functions).copied();
            actions.extend(
                function.and_then(|function| self.plan_callback(machine, function, &mut dice)),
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

    fn plan_stores(
        &mut self,
        machine: &mut Machine<'_>,
        arguments: &[Via],
        dice: &mut Dice,
        actions: &mut Vec<Action>,
    ) {
        if !self.stage.input.world.touches_memory {
            return;
        }
        let first = dice.below(self.exposed.len());
        let exposed = self.exposed[first..]
            .iter()
            .chain(&self.exposed[..first])
            .map(|&pointer| Via { pointer, argument: None });
        for via in arguments.iter().copied().chain(exposed).take(MOST_STORES) {
            let object = machine.object(via.pointer.object);
            let declared = if let Origin::Variable(id) = object.origin {
                Sort::of_type(machine.module(), machine.module().variables[id].ty)
            } else {
                None
            };
            let natural = Sort::Int(8 << object.size.clamp(1, 4).ilog2());
            let loaded = dice
                .pick(&self.stage.input.world.answers)
                .map(|answer| answer.sort)
                .filter(|sort| sort.width() < 64 || sort.is_pointer());
            let sort = declared
                .or(loaded.filter(|sort| u64::from(sort.size()) <= object.size))
                .unwrap_or(natural);
            let size = u64::from(sort.size().min(8));
            let offset = if dice.percent(70) {
                via.pointer.offset
            } else {
                (dice.below((object.size / size).min(16) as usize) as u64 * size) as i64
            };
            if dice.percent(65) && machine.may_access(via.pointer.at(offset), size, ModRef::WRITE) {
                actions.push(Action::Store { via, offset, value: self.stage.answer(sort, dice) });
            }
        }
        if dice.percent(25) && machine.may_access(machine.errno_location(), 4, ModRef::WRITE) {
            actions.push(Action::SetErrno(dice.among([0, 2, 22])));
        }
    }

    fn plan_callback(
        &mut self,
        machine: &mut Machine<'_>,
        function: FuncId,
        dice: &mut Dice,
    ) -> Option<Action> {
        let module = machine.module();
        if !self.stage.input.world.calls_back
            || module.name_of(function) == "main"
            || machine.is_foreign(function)
        {
            return None;
        }
        let mut args = Vec::new();
        for (index, sorts) in signature(machine, function).ok()?.0.into_iter().enumerate() {
            let demands = Demands::of(module, [module.functions[function].attrs.param(index)]);
            args.extend(sorts.into_iter().map(|sort| self.answer(sort, &demands, dice)));
        }
        Some(Action::CallBack { function, args })
    }

    fn answer(&self, sort: Sort, demands: &Demands, dice: &mut Dice) -> Scalar {
        let mut answer = self.stage.answer(sort, dice);
        if demands.well_defined && matches!(answer.value, Datum::Undef | Datum::Poison) {
            answer = sort.with_bits(0);
        }
        demands.confine(&mut answer);
        answer
    }

    fn plan_reply(
        &mut self,
        machine: &mut Machine<'_>,
        call: &ForeignCall<'_>,
        contract: &Contract<'_>,
        kept: &[usize],
        dice: &mut Dice,
    ) -> Run<Reply> {
        let Input { world: conduct, calls, .. } = self.stage.input;
        let promises = machine.promises();
        let patience = if calls[0].program { PATIENCE_WITH_PROGRAMS } else { PATIENCE };
        if !promises.will_return {
            self.trace.last_exit = Some(self.trace.calls);
        }
        if conduct.unwinds && !promises.no_unwind && dice.percent(50) {
            return Ok(Reply::Unwind);
        }
        if call.promises.no_return
            || (!promises.will_return
                && self.trace.calls >= conduct.halts_after.unwrap_or(patience))
        {
            return Ok(Reply::Never);
        }
        if let Some(index) = contract.returned(call.args.len()) {
            return Ok(Reply::Argument(index));
        }
        let demands = contract.result();
        if machine.module().ctx.is_pointer(call.result) {
            if demands.no_alias {
                return Ok(Reply::Fresh(demands.extent.max(256)));
            }
            if let Some(&index) = dice
                .pick(kept)
                .filter(|&&index| pointer_argument(call, machine.module(), index).is_some())
                .filter(|_| conduct.touches_memory && dice.percent(30))
            {
                return Ok(Reply::Argument(index));
            }
        }
        Ok(Reply::Scalars(
            sorts_of(machine, call.result)?
                .into_iter()
                .map(|sort| self.answer(sort, &demands, dice))
                .collect(),
        ))
    }

    fn act(&mut self, machine: &mut Machine<'_>, actions: &[Action]) -> Run<()> {
        for action in actions {
            match action {
                Action::Store { via, offset, value } => {
                    callee::store(machine, &mut self.stage, via.pointer.at(*offset), value)?
                }
                &Action::SetErrno(errno) => {
                    machine.store(machine.errno_location(), 4, &Word::bits(errno.into()))?
                }
                Action::CallBack { function, args } => {
                    let params = signature(machine, *function)?.0;
                    let args = self.stage.arguments(machine, &params, args)?;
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

    /// Notes whether calls of this callee are quiet, and anything about it that leaves doubt.
    fn classify(
        &mut self,
        machine: &Machine<'_>,
        call: &ForeignCall<'_>,
        contract: &Contract<'_>,
        key: u64,
    ) -> bool {
        let module = machine.module();
        let is_quiet = quiet::is_quiet(machine, call) && !contract.result().no_alias;
        let name = || callee::name_of(module, call.callee);
        match (self.trace.quiet.insert(key, is_quiet), call.callee) {
            (Some(before), _) if before != is_quiet => {
                self.trace.doubt =
                    Some(format!("{}, which only some calls allow to have side effects", name()));
            }
            (None, Callee::Function(id)) if is_library_name(module.name_of(id)) => {
                self.trace.doubt = Some(format!("the library function {}", name()));
            }
            _ => {}
        }
        if let Some(what) = contract.unplayed(call.args.len()) {
            self.trace.doubt = Some(what.to_owned());
        }
        is_quiet
    }
}

impl World for Recorder<'_, '_> {
    fn call(&mut self, machine: &mut Machine<'_>, call: &ForeignCall<'_>) -> Run<Value> {
        let module = machine.module();
        let key = callee::key_of(module, call.callee);
        let contract = Contract::new(module, call.place, Some(call.callee));
        if self.classify(machine, call, &contract, key) {
            return quiet::play(machine, &mut self.stage, SOURCE, call, key);
        }
        let (mut arguments, mut kept, mut passed) = (Vec::new(), SmallVec::new(), Vec::new());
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
        let view = self.view(machine, &arguments)?;

        let (mut dice, mut actions) = (self.dice(), Vec::new());
        self.plan_stores(machine, &arguments, &mut dice, &mut actions);
        let promises = machine.promises();
        let unbound = call.promises.memory == MemoryEffects::ANY
            && !promises.no_callback
            && !contract.has(AttrKind::NoRecurse);
        if unbound && !self.calling_back && self.trace.calls < 8 && dice.percent(60) {
            let entry = dice.pick(&self.stage.interface.entries).map(|entry| entry.source);
            let given = dice
                .pick(&passed)
                .or(dice.pick(&self.functions))
                .copied()
                .filter(|_| dice.percent(80));
            actions.extend(
                given
                    .or(entry)
                    .and_then(|function| self.plan_callback(machine, function, &mut dice)),
            );
        }
        let reply = self.plan_reply(machine, call, &contract, &kept, &mut dice)?;
        self.trace.calls += 1;
        let (place, args) = (call.place, call.args.to_vec());
        self.push(Event::Call(Box::new(CallEvent {
            place,
            callee: call.callee,
            key,
            args,
            kept,
            view,
            actions: actions.clone(),
            reply: reply.clone(),
        })));
        self.act(machine, &actions)?;
        callee::reply(machine, &mut self.stage, call, &reply)
    }

    fn output(&mut self, output: &Output<'_>) {
        if output.bytes.is_empty() && output.taint.is_none() {
            return;
        }
        if !matches!(self.trace.events.last(), Some(Event::Output(last)) if last.stream == output.stream)
        {
            self.push(Event::Output(OutputEvent {
                stream: output.stream,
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

    fn volatile(&mut self, _: &mut Machine<'_>, access: &Volatile) {
        if access.size > 0 {
            self.push(Event::Volatile(access.clone()));
        }
    }

    fn enter_block(&mut self, function: FuncId, block: BlockId, from: Option<(InstId, u32)>) {
        self.probe.enter_block(function, block, from);
    }

    fn compare(&mut self, place: Place, lane: Lane, left: u64, right: u64) {
        self.probe.compare(place, lane, left, right);
    }

    fn trace(&mut self, machine: &Machine<'_>, place: Place, value: &[Word]) {
        if let Some((watcher, _)) = &mut self.probe.watcher {
            watcher.trace(machine, place, value);
        }
    }

    fn memop(&mut self, place: Place, size: u64) {
        self.probe.memop(place, size);
    }
}
