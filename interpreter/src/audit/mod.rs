//! Whether a run may have broken what metadata claims about aliasing and invariance.
//!
//! Recording every access is slow, so it is done only on request. An optimizer may rely on the
//! claims, yet how long they last is not always settled: across reuse of memory, or iterations of
//! a loop. So the audit takes them to last as long as they might, and what it finds is a doubt,
//! never undefined behaviour.

mod claims;

use std::ops::Range;

use ir::{Context, ModRef};
use rustc_hash::FxHashMap;

use crate::machine::Machine;
use crate::memory::Intervals;
use crate::reg::Reg;
use claims::{Claim, Placed, WHOLE};

#[derive(Default)]
pub(crate) struct Audit {
    /// For each active call: its number, and how many of `inherited` bind it.
    calls: Vec<(u64, usize)>,
    next_call: u64,
    /// The claims of call instructions, which hold for all that their callees do.
    inherited: Vec<Placed>,
    /// By slot: the birth of the object, and the accesses to it.
    objects: FxHashMap<u32, (u64, Uses)>,
    /// Of all objects together, with every access at byte 0.
    everything: Uses,
    /// Likewise, what unknown functions may have read.
    unknown: Uses,
    broken: Option<&'static str>,
    /// What an unknown function breaks if it reads.
    broken_by_reading: Option<&'static str>,
}

/// The bytes accessed under each claim, by reads and by writes.
#[derive(Default)]
struct Uses(Vec<((Claim, bool), Intervals)>);

impl Uses {
    fn conflict(&self, ctx: &Context, new: (Claim, bool), at: &Range<u64>) -> Option<&'static str> {
        let mut overlapping = self.0.iter().filter(|(_, bytes)| bytes.overlaps(at));
        overlapping.find_map(|&(old, _)| claims::conflict(ctx, old, new))
    }

    fn add(&mut self, new: (Claim, bool), at: Range<u64>, calls: &[(u64, usize)]) {
        if let Some((_, bytes)) = self.0.iter_mut().find(|(old, _)| *old == new) {
            return bytes.insert(at);
        }
        // Scopes mean nothing once their call has returned.
        self.0.retain(|&((claim, _), _)| match claim {
            Claim::Within(_, call) | Claim::Outside(_, call) | Claim::Parallel(call) => {
                calls.binary_search_by_key(&call, |call| call.0).is_ok()
            }
            _ => true,
        });
        let mut bytes = Intervals::default();
        bytes.insert(at);
        self.0.push((new, bytes));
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
        self.inherited.truncate(self.calls.last().map_or(0, |call| call.1));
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
        self.audit = Some(Box::default());
    }

    /// The kind of claim, such as `!tbaa`, that the audited run may have broken. With
    /// `unknown_reads`, unknown functions are taken to have read all that they could see.
    pub fn broken_claim(&self, unknown_reads: bool) -> Option<&'static str> {
        let audit = self.audit.as_ref()?;
        audit.broken.or(audit.broken_by_reading.filter(|_| unknown_reads))
    }

    /// The audit, with the claims of the executing instruction after those that it inherits.
    fn audit_here(&mut self) -> Option<&mut Audit> {
        self.audit.as_ref()?;
        let executing = self.stack.frames.last().is_some_and(|frame| !frame.native);
        let inst = self.inst_at(self.stack.pc).filter(|_| executing);
        let audit = self.audit.as_deref_mut().filter(|audit| audit.broken.is_none())?;
        audit.return_to(self.stack.frames.len());
        if let (Some(inst), Some(&(call, _))) = (inst, audit.calls.last()) {
            claims::of(&self.module.ctx, inst, call, &mut audit.inherited);
        }
        Some(audit)
    }

    /// Comes before the call's frame is pushed.
    pub(crate) fn audit_call(&mut self) {
        if let Some(audit) = self.audit_here() {
            audit.next_call += 1;
            audit.calls.push((audit.next_call, audit.inherited.len()));
        }
    }

    pub(crate) fn audit_access(&mut self, slot: u32, at: u64, size: u64, access: ModRef) {
        let (ctx, birth) = (&self.module.ctx, self.memory.objects[slot as usize].birth);
        let Some(audit) = self.audit_here() else { return };
        let uses = uses_of(&mut audit.objects, slot, birth);
        for (claim, part) in [&(Claim::Nothing, WHOLE)].into_iter().chain(&audit.inherited) {
            let new = (*claim, access.contains(ModRef::WRITE));
            let bytes = at + part.start.min(size)..at + part.end.min(size);
            if !bytes.is_empty() {
                audit.broken = audit.broken.or_else(|| uses.conflict(ctx, new, &bytes));
                audit.broken_by_reading =
                    audit.broken_by_reading.or_else(|| audit.unknown.conflict(ctx, new, &WHOLE));
                uses.add(new, bytes, &audit.calls);
                audit.everything.add(new, 0..1, &audit.calls);
            }
        }
    }

    /// Takes the bytes to stay as they are for the rest of the run.
    pub(crate) fn audit_invariant_start(&mut self, pointer: Reg, size: u64) {
        let slot = self.memory.slot_of(self.provenance(pointer));
        if let (Some(audit), Some(slot)) = (&mut self.audit, slot) {
            let object = &self.memory.objects[slot as usize];
            let at = pointer.bits.wrapping_sub(object.base);
            let uses = uses_of(&mut audit.objects, slot, object.birth);
            uses.add((Claim::Frozen, false), at..at.saturating_add(size), &audit.calls);
        }
    }

    pub(crate) fn audit_unknown_reads(&mut self) {
        let ctx = &self.module.ctx;
        let Some(audit) = self.audit_here() else { return };
        for &(claim, _) in &audit.inherited {
            let new = (claim, false);
            audit.broken_by_reading =
                audit.broken_by_reading.or_else(|| audit.everything.conflict(ctx, new, &WHOLE));
            audit.unknown.add(new, 0..1, &audit.calls);
        }
    }
}
