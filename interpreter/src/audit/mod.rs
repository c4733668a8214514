//! Whether a run has broken what metadata claims about aliasing and invariance.
//!
//! Recording every access is slow, so it is done only on request. What it finds is a
//! [breach](crate::Breach), and the run goes on. Where LangRef does not settle how far a claim
//! reaches, the audit takes it to reach as far as it might, and the breach is not certain.

mod claims;
mod scopes;

use std::ops::Range;

use ir::{Constant, Context, FuncId, Inst, Md, ModRef};
use rustc_hash::FxHashMap;

use crate::machine::Machine;
use crate::memory::{Intervals, NOWHERE};
use crate::promises::Position;
use crate::reg::{Reg, Tag};
use crate::stop::Stop;
use claims::{Claim, Placed, Sort, Verdict, WHOLE};
use scopes::Activation;

#[derive(Default)]
pub(crate) struct Audit {
    calls: Vec<Activation>,
    /// Counts calls and declarations of scopes.
    clock: u64,
    /// The claims of call instructions, which hold for all that their callees do.
    inherited: Vec<Placed>,
    /// By slot: the birth of the object, and the accesses to it.
    objects: FxHashMap<u32, (u64, Uses)>,
    /// Of all objects together, with every access at byte 0.
    everything: Uses,
    /// Likewise, what unknown functions may have read.
    unknown: Uses,
    /// The first claim that is only [suspected](Verdict::Suspected).
    suspected: Option<&'static str>,
    /// The functions that have declared a scope, and whether each may be vectorized.
    vectorized: FxHashMap<FuncId, bool>,
    /// What an unknown function breaks if it reads.
    broken_by_reading: Option<&'static str>,
    /// Whether the module has `!invariant.load`, so that it matters what a write changes.
    watches_values: bool,
    latest_write: Option<Write>,
}

/// A write, with what the bytes held before it.
struct Write {
    slot: u32,
    birth: u64,
    at: usize,
    before: Vec<(u8, Tag)>,
    pc: u32,
}

/// The bytes accessed under one claim, by reads or by writes.
struct Use {
    claim: Claim,
    writes: bool,
    bytes: Intervals,
    /// Of the first instruction that made the claim.
    pc: u32,
}

#[derive(Default)]
struct Uses(Vec<Use>);

/// A claim that is broken, and the `pc` that made it.
type Conflict = (Verdict, &'static Sort, u32);

impl Uses {
    /// The most certain one.
    fn conflict(
        &self,
        ctx: &Context,
        calls: &[Activation],
        new: (Claim, bool),
        at: &Range<u64>,
        pc: u32,
    ) -> Option<Conflict> {
        let conflicts = self.0.iter().filter(|old| old.bytes.overlaps(at)).filter_map(|old| {
            let (verdict, sort) = claims::conflict(ctx, calls, (old.claim, old.writes), new)?;
            Some((verdict, sort, if new.0 == Claim::Changed { old.pc } else { pc }))
        });
        conflicts.max_by_key(|conflict| conflict.0)
    }

    fn add(
        &mut self,
        ctx: &Context,
        calls: &[Activation],
        (claim, writes): (Claim, bool),
        at: Range<u64>,
        pc: u32,
    ) {
        if let Some(old) = self.0.iter_mut().find(|old| (old.claim, old.writes) == (claim, writes))
        {
            return old.bytes.insert(at);
        }
        self.forget_ended(ctx, calls);
        let mut bytes = Intervals::default();
        bytes.insert(at);
        self.0.push(Use { claim, writes, bytes, pc });
    }

    /// Drops the claims that have ended, and merges those of which the same scopes last.
    fn forget_ended(&mut self, ctx: &Context, calls: &[Activation]) {
        let mut aged = Vec::new();
        self.0.retain_mut(|old| match &mut old.claim {
            Claim::Within(scopes) | Claim::Outside(scopes) => {
                let call = claims::active(calls, scopes.call);
                let Some(lasting) =
                    call.and_then(|call| call.lasting(ctx, scopes.list, scopes.time))
                else {
                    return false;
                };
                let is_same = std::mem::replace(scopes, lasting) == lasting;
                if !is_same {
                    aged.push(Use { bytes: std::mem::take(&mut old.bytes), ..*old });
                }
                is_same
            }
            &mut Claim::Parallel(call) => claims::active(calls, call).is_some(),
            _ => true,
        });
        for aged in aged {
            match self.0.iter_mut().find(|old| (old.claim, old.writes) == (aged.claim, aged.writes))
            {
                Some(old) => aged.bytes.ranges().for_each(|range| old.bytes.insert(range)),
                None => self.0.push(aged),
            }
        }
    }
}

fn uses_of(objects: &mut FxHashMap<u32, (u64, Uses)>, slot: u32, birth: u64) -> &mut Uses {
    let (known_birth, uses) = objects.entry(slot).or_default();
    if std::mem::replace(known_birth, birth) != birth {
        uses.0.clear();
    }
    uses
}

impl Audit {
    /// Forgets the calls past the first `depth`.
    fn return_to(&mut self, depth: usize) {
        self.calls.truncate(depth);
        self.inherited.truncate(self.calls.last().map_or(0, |call| call.inherited));
    }
}

impl Machine<'_> {
    /// Whether the module may have metadata that an audit would look at.
    pub fn needs_audit(&self) -> bool {
        let module = self.module;
        claims::KINDS.iter().any(|kind| module.ctx.find_name(kind).is_some())
            || module.functions.ids().any(|id| module.is_intrinsic(id, "llvm.invariant.start"))
    }

    /// Audits the run that follows, until the reset. It is then many times slower.
    pub fn start_audit(&mut self) {
        let watches_values = self.module.ctx.find_name("invariant.load").is_some();
        self.audit = Some(Box::new(Audit { watches_values, ..Audit::default() }));
    }

    /// A sort of claim, such as `!tbaa`, that is no breach of the audited run, but that an optimizer
    /// may wrongly have relied on. With `unknown_reads`, unknown functions are taken to have read
    /// all that they could see.
    pub fn suspected_claim(&self, unknown_reads: bool) -> Option<&'static str> {
        let audit = self.audit.as_ref()?;
        audit.suspected.or(audit.broken_by_reading.filter(|_| unknown_reads))
    }

    /// The audit, with the claims of the executing instruction after those that it inherits.
    fn audit_here(&mut self) -> Option<&mut Audit> {
        if self.audit.is_none() || self.is_surely_breached() {
            return None;
        }
        let executing = self.stack.frames.last().is_some_and(|frame| !frame.native);
        let inst = self.inst_at(self.stack.pc).filter(|_| executing);
        let audit = self.audit.as_deref_mut()?;
        audit.return_to(self.stack.frames.len());
        if let (Some(inst), Some(call)) = (inst, audit.calls.last()) {
            claims::of(&self.module.ctx, inst, self.stack.pc, call, &mut audit.inherited);
        }
        Some(audit)
    }

    /// Comes before the call's frame is pushed.
    pub(crate) fn audit_call(&mut self) {
        if let Some(audit) = self.audit_here() {
            audit.clock += 1;
            let (number, inherited) = (audit.clock, audit.inherited.len());
            audit.calls.push(Activation {
                number,
                inherited,
                began: FxHashMap::default(),
                vectorized: false,
            });
        }
    }

    /// Lets a scope begin anew, if `call` declares one.
    pub(crate) fn audit_declaration(&mut self, call: &Inst) {
        let (module, function) = (self.module, self.site().function);
        if module
            .callee(call)
            .is_some_and(|id| module.is_intrinsic(id, "llvm.experimental.noalias.scope.decl"))
            && let Some(operand) = call.args().first().and_then(|operand| operand.as_const())
            && let Constant::Metadata(Md::Node(list)) = module.ctx[operand].kind
            && let Some(Audit { calls, clock, vectorized, .. }) = self.audit_here()
            && let Some(activation) = calls.last_mut()
        {
            *clock += 1;
            activation.vectorized = *vectorized.entry(function).or_insert_with(|| {
                scopes::may_be_vectorized(&module.ctx, &module.functions[function])
            });
            activation.declare(&module.ctx, list, *clock);
        }
    }

    pub(crate) fn audit_access(&mut self, slot: u32, at: u64, size: u64, access: ModRef) {
        self.audit_latest_write();
        let (ctx, birth) = (&self.module.ctx, self.memory.objects[slot as usize].birth);
        let (pc, writes) = (self.stack.pc, access.contains(ModRef::WRITE));
        let Some(audit) = self.audit_here() else { return };
        let (uses, calls) = (uses_of(&mut audit.objects, slot, birth), &audit.calls);
        let mut conflicts = Vec::new();
        for &(claim, ref part, pc) in
            [&(Claim::Nothing, WHOLE, pc)].into_iter().chain(&audit.inherited)
        {
            let new = (claim, writes);
            let bytes = at + part.start.min(size)..at + part.end.min(size);
            if !bytes.is_empty() {
                conflicts.extend(uses.conflict(ctx, calls, new, &bytes, pc));
                audit.broken_by_reading = audit.broken_by_reading.or_else(|| {
                    Some(audit.unknown.conflict(ctx, calls, new, &WHOLE, pc)?.1.spelling)
                });
                uses.add(ctx, calls, new, bytes, pc);
                audit.everything.add(ctx, calls, new, 0..1, pc);
            }
        }
        if let Some(audit) = self.audit.as_mut().filter(|audit| writes && audit.watches_values) {
            let (object, at) = (&self.memory.objects[slot as usize], at as usize);
            let before = (at..at + size as usize).map(|at| object.byte(at)).collect();
            audit.latest_write = Some(Write { slot, birth, at, before, pc });
        }
        conflicts.into_iter().for_each(|conflict| self.note_conflict(conflict, NOWHERE));
    }

    /// Records which bytes the latest write has changed. An access is audited before it is made.
    pub(crate) fn audit_latest_write(&mut self) {
        let Some(audit) = self.audit.as_deref_mut() else { return };
        let Some(Write { slot, birth, at, before, pc }) = audit.latest_write.take() else { return };
        let (ctx, object) = (&self.module.ctx, &self.memory.objects[slot as usize]);
        if object.birth != birth || object.data.is_empty() {
            return;
        }
        let (uses, new) = (uses_of(&mut audit.objects, slot, birth), (Claim::Changed, true));
        let mut conflicts = Vec::new();
        for (at, (old, old_tag)) in (at..).zip(before) {
            let (byte, tag) = object.byte(at);
            if byte != old && tag.is_simple() && old_tag.is_simple() {
                let bytes = at as u64..at as u64 + 1;
                conflicts.extend(uses.conflict(ctx, &audit.calls, new, &bytes, pc));
                uses.add(ctx, &audit.calls, new, bytes, pc);
            }
        }
        conflicts.into_iter().for_each(|conflict| self.note_conflict(conflict, pc));
    }

    /// `at` is the `pc` of the access, unless that is the one being made.
    fn note_conflict(&mut self, (verdict, sort, pc): Conflict, at: u32) {
        if let (Verdict::Suspected, Some(audit)) = (verdict, &mut self.audit) {
            audit.suspected.get_or_insert(sort.spelling);
            return;
        }
        self.note_breach(sort.spelling, |machine| {
            (verdict == Verdict::Certain).then(|| {
                let mut stop = Stop::undefined(sort.rule);
                stop.stack.extend(machine.place_at(at));
                machine.blame(stop, sort.kinds, Position::Result, (NOWHERE, pc))
            })
        });
    }

    /// Takes the bytes to stay as they are for the rest of the run.
    pub(crate) fn audit_invariant_start(&mut self, pointer: Reg, size: u64) {
        let slot = self.memory.slot_of(self.provenance(pointer));
        if let (Some(audit), Some(slot)) = (&mut self.audit, slot) {
            let object = &self.memory.objects[slot as usize];
            let at = pointer.bits.wrapping_sub(object.base);
            let uses = uses_of(&mut audit.objects, slot, object.birth);
            let bytes = at..at.saturating_add(size);
            uses.add(&self.module.ctx, &audit.calls, (Claim::Frozen, false), bytes, self.stack.pc);
        }
    }

    pub(crate) fn audit_unknown_reads(&mut self) {
        let ctx = &self.module.ctx;
        let Some(audit) = self.audit_here() else { return };
        for &(claim, _, pc) in &audit.inherited {
            let (new, calls) = ((claim, false), &audit.calls);
            audit.broken_by_reading = audit.broken_by_reading.or_else(|| {
                Some(audit.everything.conflict(ctx, calls, new, &WHOLE, pc)?.1.spelling)
            });
            audit.unknown.add(ctx, calls, new, 0..1, pc);
        }
    }
}
