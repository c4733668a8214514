//! Holds each access and each `free` to the promises in force.

use std::ops::Range;

use ir::{Flags, Location, ModRef, Op, Type};

use super::blame::Position;
use crate::machine::Machine;
use crate::memory::{NOWHERE, Param};
use crate::object::Origin;
use crate::reg::Tag;
use crate::stop::{Run, Stop};

pub(super) const ALIASED: &str =
    "memory is accessed both through a noalias parameter and otherwise";

/// What an allowed access gives, if it is a read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reading {
    Contents,
    /// The contents, unless something that is not recorded says otherwise.
    Doubtful,
    Poison,
}

impl Machine<'_> {
    /// Holds an access through a pointer with this tag to every promise in force.
    pub(crate) fn check_promises(
        &mut self,
        slot: u32,
        tag: Tag,
        bytes: Range<u64>,
        access: ModRef,
    ) -> Run<Reading> {
        let (object, params) = (&self.memory.objects[slot as usize], &self.memory.params);
        let fault = |rule| self.bad_access(rule, slot, bytes.start as i64, bytes.end - bytes.start);
        let mut reading = Reading::Contents;
        let mut allows = |allowed: ModRef| {
            if allowed == ModRef::WRITE && access == ModRef::READ {
                let unwritten = object.written_at == NOWHERE;
                reading = reading.max(if unwritten { Reading::Poison } else { Reading::Doubtful });
                return true;
            }
            allowed.contains(access)
        };
        let (mut steps, mut uninitialized, mut from_integer) = (0, Reading::Contents, false);
        for index in params.chain(tag) {
            let param = &params[index];
            steps += 1;
            from_integer |= param.from_integer;
            if !param.active && !allows(param.after) {
                let rule = "an access through a pointer that was promised not to be captured";
                return Err(self.blame_param(fault(rule), "captures", index));
            }
            if param.active && !(access == ModRef::READ && object.constant) && !allows(param.during)
            {
                let rule = "an access that the parameter's attributes forbid";
                return Err(self.blame_param(fault(rule), "readnone readonly writeonly", index));
            }
            if let Some(uses) =
                param.uses.as_ref().filter(|uses| uses.uninitialized.overlaps(&bytes))
            {
                // Only the bytes of the range are poison, and they spoil no other lane or copied byte.
                let is_all = uses.uninitialized.covers(&bytes) || self.executes_scalar_load();
                uninitialized =
                    uninitialized.max(if is_all { Reading::Poison } else { Reading::Doubtful });
                if access == ModRef::WRITE && self.executes_volatile_or_atomic() {
                    let rule =
                        "a volatile or atomic store is the first to what a parameter initializes";
                    return Err(self.blame_param(fault(rule), "initializes", index));
                }
            }
        }
        let maybe_based = || params.maybe_bases(slot, tag).take_while(|_| from_integer);

        let mut active =
            params.chain(tag).map(|index| &params[index]).filter(|param| param.active).peekable();
        let place = if object.origin == Origin::Errno { Location::Errno } else { Location::Other };
        for guard in self.promises.guards.iter().rev().filter(|_| !object.constant) {
            let anyhow = guard.combined.get(place) & guard.combined.get(Location::Argument);
            if guard.first_own <= object.birth || anyhow.contains(access) {
                break;
            }
            steps += 1;
            while active.next_if(|param| param.depth > guard.depth).is_some() {}
            let as_argument = active.peek().is_some_and(|param| param.depth == guard.depth);
            let mut allowed =
                guard.effects.get(if as_argument { Location::Argument } else { place });
            if from_integer && maybe_based().any(|index| params[index].depth == guard.depth) {
                allowed |= guard.effects.get(Location::Argument);
            }
            if !allows(allowed) {
                let rule = "an access that the function's memory attribute forbids";
                return Err(self.blame_call(fault(rule), "memory", guard.depth));
            }
        }

        for &index in params.active.iter().filter(|_| object.watchers > 0) {
            steps += 1;
            if let Param { object: watched, uses: Some(uses), exposed, .. } = &params[index]
                && *watched == slot
                && uses.no_alias
                && let based = params.chain(tag).any(|param| param == index)
                && (based || !(from_integer && *exposed))
                && uses.conflicts(based, access, &bytes)
            {
                return Err(self.blame_param(fault(ALIASED), "noalias", index));
            }
        }
        if from_integer && maybe_based().next().is_some() {
            reading = reading.max(Reading::Doubtful);
        }
        self.fuel.charge(steps / 8)?;
        Ok(if access == ModRef::READ { reading.max(uninitialized) } else { reading })
    }

    /// Whether the executing instruction is a volatile access, or a call of a memory intrinsic that is.
    pub(crate) fn executes_volatile(&self) -> bool {
        let (module, Some(inst)) = (self.module, self.inst_at(self.stack.pc)) else { return false };
        let is_true = |flag: &ir::Value| {
            flag.as_const().is_some_and(|flag| {
                module.ctx[flag].ty == ir::TypeId::I1 && !module.ctx.is_zero(flag)
            })
        };
        match module.callee(inst) {
            Some(callee) => {
                module.name_of(callee).starts_with(b"llvm.mem")
                    && inst.args().last().is_some_and(is_true)
            }
            None => inst.flags.contains(Flags::VOLATILE),
        }
    }

    fn executes_scalar_load(&self) -> bool {
        self.inst_at(self.stack.pc).is_some_and(|inst| {
            let is_compound = matches!(
                self.module.ctx[inst.ty],
                Type::Vector { .. } | Type::Array { .. } | Type::Struct { .. }
            );
            matches!(inst.op, Op::Load(_)) && !is_compound
        })
    }

    fn executes_volatile_or_atomic(&self) -> bool {
        self.executes_volatile()
            || self.inst_at(self.stack.pc).is_some_and(|inst| match inst.op {
                Op::Store(access) => access.atomic.is_some(),
                Op::AtomicRmw(..) | Op::CmpXchg { .. } => true,
                _ => false,
            })
    }

    /// Fails unless the active calls may write memory that the module cannot name.
    pub(crate) fn require_inaccessible_writes(&self, rule: &'static str) -> Run<()> {
        if self.promises.may_touch_inaccessible(ModRef::WRITE) {
            return Ok(());
        }
        let mut guards = self.promises.guards.iter();
        let guard = guards
            .rfind(|guard| !guard.effects.get(Location::Inaccessible).contains(ModRef::WRITE));
        Err(self.blame_call(Stop::undefined(rule), "memory", guard.expect("one forbids it").depth))
    }

    /// Fails if a promise forbids freeing the object through a pointer with this tag.
    pub(crate) fn check_may_free(&self, slot: u32, tag: Tag) -> Run<()> {
        let (birth, params) = (self.memory.objects[slot as usize].birth, &self.memory.params);
        let fault = |rule| self.bad_access(rule, slot, 0, 0);
        let rule = "a nofree function frees older memory";
        if self.promises.scopes.last().is_some_and(|scope| birth < scope.no_free_below) {
            return Err(fault(rule));
        }
        if let Some(index) =
            params.chain(tag).find(|&index| params[index].active && params[index].no_free)
        {
            return Err(self.blame_param(fault(rule), "nofree", index));
        }
        match self.promises.never_freed.get(&birth) {
            Some(&pc) => {
                let stop = fault("memory is freed that was promised never to be");
                Err(self.blame(stop, "nofree", Position::Result, (NOWHERE, pc)))
            }
            None => Ok(()),
        }
    }
}
