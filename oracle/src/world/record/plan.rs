//! What the world decides to do, within the promises of the source: stores, calls back and replies.

use interpreter::{Content, ForeignCall, Machine, Origin, Run, Stop, Volatile};
use ir::{AttrKind, FuncId, MemoryEffects, ModRef, Op};

use super::Recorder;
use crate::input::rng::{Rng, mix};
use crate::input::{Datum, Input, Scalar, Sort};
use crate::pair::constraints::Constraints;
use crate::pair::interface::{STARTUP, signature, sorts_of};
use crate::world::allocator;
use crate::world::callee::{Contract, pointer_argument};
use crate::world::layout::LARGEST_BUFFER;
use crate::world::trace::{Action, Reply, Via, View};

/// After this many calls the run is cut short: the world stops returning, as a loop may wait for it.
const PATIENCE: u32 = 100;
const PATIENCE_WITH_PROGRAMS: u32 = 100_000;
const MOST_STORES: usize = 8;
/// Only this many of the first calls may leave by `longjmp`, so that a loop round `setjmp` ends.
const MOST_JUMPS: u32 = 8;

impl Recorder<'_, '_> {
    pub(super) fn rng(&self) -> Rng {
        // Counting calls, not events, keeps decisions the same however output is split.
        Rng::new(mix(
            self.layout.input.world.seed.into(),
            u64::from(self.trace.calls) + ((self.exposed.len() as u64) << 32),
        ))
    }

    pub(super) fn plan_stores(
        &mut self,
        machine: &mut Machine<'_>,
        arguments: &[Via],
        rng: &mut Rng,
        actions: &mut Vec<Action>,
    ) {
        if !self.layout.input.world.touches_memory {
            return;
        }
        let first = rng.below(self.exposed.len());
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
            let loaded = rng
                .pick(&self.layout.input.world.answers)
                .map(|answer| answer.sort)
                .filter(|sort| sort.width() < 64 || sort.is_pointer());
            let sort = declared
                .or(loaded.filter(|sort| u64::from(sort.size()) <= object.size))
                .unwrap_or(natural);
            let size = u64::from(sort.size().min(8));
            let offset = if rng.percent(70) {
                via.pointer.offset
            } else {
                let most = if self.layout.input.is_v2() && rng.percent(50) { u64::MAX } else { 16 };
                (rng.below((object.size / size).min(most) as usize) as u64 * size) as i64
            };
            if rng.percent(65) && machine.may_access(via.pointer.at(offset), size, ModRef::WRITE) {
                actions.push(Action::Store { via, offset, value: self.layout.answer(sort, rng) });
            }
        }
        if rng.percent(25) && machine.may_access(machine.errno_location(), 4, ModRef::WRITE) {
            actions.push(Action::SetErrno(rng.among([0, 2, 22])));
        }
    }

    /// Perhaps a call back into the module: of a function in `passed`, an exposed one, or an entry.
    pub(super) fn plan_reentry(
        &mut self,
        machine: &mut Machine<'_>,
        call: &ForeignCall<'_>,
        contract: &Contract<'_>,
        passed: &[FuncId],
        rng: &mut Rng,
    ) -> Option<Action> {
        let unbound = call.promises.memory == MemoryEffects::ANY
            && !machine.promises().no_callback
            && !contract.has(AttrKind::NoRecurse);
        if !(unbound && !self.calling_back && self.trace.calls < 8 && rng.percent(60)) {
            return None;
        }
        let entry = rng
            .pick(&self.layout.interface.entries)
            .filter(|entry| *entry.name != *STARTUP)
            .map(|entry| entry.source);
        let given =
            rng.pick(passed).or(rng.pick(&self.functions)).copied().filter(|_| rng.percent(80));
        self.plan_callback(machine, given.or(entry)?, rng)
    }

    pub(super) fn plan_callback(
        &mut self,
        machine: &mut Machine<'_>,
        function: FuncId,
        rng: &mut Rng,
    ) -> Option<Action> {
        let module = machine.module();
        if !self.layout.input.world.calls_back
            || module.name_of(function) == "main"
            || machine.is_foreign(function)
        {
            return None;
        }
        let mut args = Vec::new();
        for (index, sorts) in signature(machine, function).ok()?.0.into_iter().enumerate() {
            let constraints =
                Constraints::of(module, [module.functions[function].attrs.param(index)]);
            args.extend(sorts.into_iter().map(|sort| self.answer(sort, &constraints, rng)));
        }
        Some(Action::CallBack { function, args })
    }

    /// Writes the bytes that `initializes` names, and leaves unread what they held.
    pub(super) fn plan_initialization(
        &self,
        contract: &Contract<'_>,
        arguments: &[Via],
        view: &mut View,
        rng: &mut Rng,
        actions: &mut Vec<Action>,
    ) -> Run<()> {
        for &via in arguments {
            for (start, end) in contract.initialized(via.argument.unwrap_or(0)) {
                if end.saturating_sub(start) > LARGEST_BUFFER as i64 {
                    return Err(Stop::unsupported("`initializes` with so large a range"));
                }
                let range = via.pointer.offset.saturating_add(start)
                    ..via.pointer.offset.saturating_add(end);
                for seen in view
                    .objects
                    .iter_mut()
                    .filter(|seen| seen.via.pointer.object == via.pointer.object)
                {
                    seen.unread.push(range.clone());
                }
                let mut byte = || Sort::Int(8).with_bits(rng.word().into());
                actions.extend(range.map(|offset| Action::Store { via, offset, value: byte() }));
            }
        }
        Ok(())
    }

    /// Perhaps leaves by `longjmp`, with a `jmp_buf` that the callee can read and has left alone.
    pub(super) fn plan_jump(
        &self,
        machine: &Machine<'_>,
        view: &View,
        actions: &[Action],
        rng: &mut Rng,
    ) -> Option<Action> {
        if !self.layout.input.world.unwinds
            || self.trace.calls >= MOST_JUMPS
            || machine.promises().will_return
        {
            return None;
        }
        let mut jumps = machine.jump_buffers().filter_map(|buffer| {
            let is_buffer = |via: &Via| via.pointer.object == buffer.object;
            let is_harmless = |action: &Action| match action {
                Action::Store { via, .. } => !is_buffer(via),
                other => matches!(other, Action::SetErrno(_)),
            };
            let via = view.objects.iter().map(|seen| seen.via).find(is_buffer)?;
            actions.iter().all(is_harmless).then_some(Action::LongJump(via, buffer.offset))
        });
        jumps.find(|_| rng.percent(60))
    }

    /// Perhaps frees an argument, as the last thing that a call does.
    pub(super) fn plan_free(
        &mut self,
        machine: &mut Machine<'_>,
        arguments: &[Via],
        actions: &[Action],
        reply: &Reply,
        rng: &mut Rng,
    ) -> Option<Action> {
        let promises = machine.promises();
        let is_simple = actions.iter().all(|action| !matches!(action, Action::CallBack { .. }))
            && !matches!(reply, Reply::Argument(_));
        if !self.layout.input.world.frees
            || promises.no_free
            || promises.memory != MemoryEffects::ANY
            || !is_simple
        {
            return None;
        }
        let via = *rng.pick(arguments)?;
        let object = machine.object(via.pointer.object);
        let is_heap =
            via.pointer.offset == 0 && matches!(object.origin, Origin::Heap | Origin::Buffer(_));
        (is_heap && rng.percent(60) && machine.may_access(via.pointer, object.size, ModRef::WRITE))
            .then_some(Action::Free(via))
    }

    /// What a volatile load of the world's memory gives, which may be a device's register.
    pub(super) fn plan_volatile(
        &mut self,
        machine: &Machine<'_>,
        access: &Volatile,
    ) -> Option<u64> {
        let input = self.layout.input;
        let (Content::Pointer(at), Some(place)) = (&access.pointer.content, access.place) else {
            return None;
        };
        let inst = &machine.module().functions[place.function][place.inst];
        let is_worlds = self.layout.objects().flatten().any(|start| start.object == at.object)
            && machine.object(at.object).writable;
        let width = machine.module().ctx.int_width(inst.ty).filter(|&width| width <= 64)?;
        let is_device =
            input.is_v2() && input.world.touches_memory && input.world.seed.is_multiple_of(4);
        if !(is_device && is_worlds && matches!(inst.op, Op::Load(_))) {
            return None;
        }
        let mut rng = Rng::new(mix(input.world.seed.into(), self.trace.events.len() as u64));
        let number = if rng.percent(50) { rng.below(4) as u64 } else { rng.word() };
        Some(Sort::Int(width).truncate(number.into()) as u64)
    }

    fn answer(&self, sort: Sort, constraints: &Constraints, rng: &mut Rng) -> Scalar {
        let mut answer = self.layout.answer(sort, rng);
        if constraints.well_defined && matches!(answer.value, Datum::Undef | Datum::Poison) {
            answer = sort.with_bits(0);
        }
        constraints.confine(&mut answer);
        answer
    }

    pub(super) fn plan_reply(
        &mut self,
        machine: &mut Machine<'_>,
        call: &ForeignCall<'_>,
        contract: &Contract<'_>,
        kept: &[usize],
        rng: &mut Rng,
    ) -> Run<Reply> {
        let Input { world: behaviour, calls, .. } = self.layout.input;
        let promises = machine.promises();
        let usual = if calls[0].program { PATIENCE_WITH_PROGRAMS } else { PATIENCE };
        let patience = behaviour.patience.unwrap_or(usual);
        if !promises.will_return {
            self.trace.last_exit = Some(self.trace.calls);
        }
        if behaviour.unwinds && !promises.no_unwind && rng.percent(50) {
            self.trace.interrupted = true;
            return Ok(Reply::Unwind);
        }
        if call.promises.no_return
            || (!promises.will_return
                && self.trace.calls >= behaviour.halts_after.unwrap_or(patience))
        {
            self.trace.interrupted |= !call.promises.no_return;
            self.trace.cut_short = !call.promises.no_return && behaviour.halts_after.is_none();
            return Ok(Reply::Never);
        }
        if let Some(index) = contract.returned(call.args.len()) {
            return Ok(Reply::Argument(index));
        }
        let constraints = contract.result();
        if machine.module().ctx.is_pointer(call.result) {
            if let Some(size) =
                allocator::promised_size(call, contract).filter(|_| self.layout.input.is_v2())
            {
                let size = size.filter(|&size| size <= LARGEST_BUFFER);
                return size
                    .map(|size| Reply::Fresh(size.max(constraints.extent)))
                    .ok_or_else(|| Stop::unsupported("`allocsize` with this size"));
            }
            if constraints.no_alias {
                return Ok(Reply::Fresh(constraints.extent.max(256)));
            }
            if let Some(&index) = rng
                .pick(kept)
                .filter(|&&index| pointer_argument(call, machine.module(), index).is_some())
                .filter(|_| behaviour.touches_memory && rng.percent(30))
            {
                return Ok(Reply::Argument(index));
            }
        }
        Ok(Reply::Scalars(
            sorts_of(machine, call.result)?
                .into_iter()
                .map(|sort| self.answer(sort, &constraints, rng))
                .collect(),
        ))
    }
}
