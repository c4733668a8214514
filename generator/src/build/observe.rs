//! Makes what a function computes visible from outside.

use ir::{BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, IntPredicate, ModRef, TypeId};

use super::Generator;
use super::body::Scope;
use super::contract::members;
use super::pointer::Roots;
use super::value::{Ty, Val};
use crate::features::Feature;

/// Where a function's unused values go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sink {
    /// Into a checksum that is returned, or else stored through a parameter. It needs no global memory.
    Result,
    /// Into a checksum that is added to a slot of the output, so that every call counts.
    Total,
    /// Each into a slot of the output.
    Slots,
    /// Each into a slot, by a volatile store, so that every call counts and the order too.
    Volatile,
    /// Each to an unknown function.
    Unknown,
    Print,
}

impl Generator<'_> {
    pub(super) fn choose_sink(&mut self) -> Sink {
        let sink = self.rng.weighted(&[
            (4, Sink::Slots),
            (3, Sink::Total),
            (3, Sink::Volatile),
            (1, Sink::Unknown),
        ]);
        // An outer call would overwrite what an inner one put in a slot.
        let sink = if self.stresses(Feature::Recursion, 70) { Sink::Total } else { sink };
        match sink {
            _ if !self.frame.is_free() => Sink::Result,
            _ if self.is_main() => Sink::Print,
            Sink::Slots if self.standalone => Sink::Print,
            _ if self.standalone => Sink::Total,
            Sink::Unknown if !self.has(Feature::UnknownFunctions) => Sink::Slots,
            _ => sink,
        }
    }

    pub(super) fn is_main(&self) -> bool {
        self.standalone && self.frame.plan + 1 == self.plans.len()
    }

    /// Uses whatever was made since `scope` began and is still unused, and ends the objects made since.
    pub(super) fn observe_unused(&mut self, scope: Scope) {
        let mut callee = scope.callees;
        // A call can return another callee, though only of a function that was built earlier.
        while callee < self.frame.callees.len() {
            if !self.frame.callees[callee].used && self.call_through(callee).is_none() {
                let unknown = self.frame.callees[callee];
                let member = members(unknown.members).next().expect("a family has a member");
                let known = self.plans[member].address.into();
                let same = self.builder().icmp(IntPredicate::Eq, unknown.value, known);
                self.offer(Val::new(same, Ty::BOOL));
            }
            callee += 1;
        }
        for index in scope.pointers..self.frame.pointers.len() {
            self.write_parameter(index);
        }
        for index in scope.pointers..self.frame.pointers.len() {
            self.use_up_pointer(index);
        }
        for index in scope.values..self.frame.values.len() {
            let val = self.frame.values[index];
            if !std::mem::replace(&mut self.frame.values[index].used, true) {
                self.observe(val);
            }
        }
        for index in scope.pointers..self.frame.pointers.len() {
            self.end_object(index);
        }
    }

    pub(super) fn observe(&mut self, val: Val) {
        match self.frame.sink {
            // One undef or poison would hide everything else in a checksum.
            Sink::Result if val.maybe_poison => {}
            Sink::Result | Sink::Total if !val.maybe_poison => {
                let val = self.digest(val, self.checksum_type());
                self.frame.checksum = Some(match self.frame.checksum {
                    Some(sum) => {
                        let op = self.rng.pick(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Xor]);
                        self.binary(op, Flags::empty(), sum, val)
                    }
                    None => val,
                });
            }
            Sink::Print => {
                let val = self.digest(val, Ty::I64);
                self.print(val);
            }
            Sink::Unknown if !val.maybe_poison => self.report(val),
            sink => {
                let slot = self.output_slot(val.ty.bytes());
                self.builder().store(val.value, slot.into(), 8);
                self.frame.effects.footprint.other |= ModRef::WRITE;
                if sink == Sink::Volatile {
                    self.make_volatile();
                }
            }
        }
    }

    pub(super) fn keeps_checksum(&self) -> bool {
        matches!(self.frame.sink, Sink::Result | Sink::Total)
    }

    pub(super) fn checksum_type(&self) -> Ty {
        if self.palette.ints[0] == Ty::I64 { Ty::I64 } else { Ty::I32 }
    }

    /// An integer of type `to` that depends on as much of the value as fits, and not on a NaN's payload.
    fn digest(&mut self, mut val: Val, to: Ty) -> Val {
        if let Ty::Float(kind) = val.ty {
            let narrow = if to == Ty::I64 { Ty::DOUBLE } else { Ty::Float(FloatKind::Float) };
            if kind.bits() > narrow.width() {
                val = self.cast(CastOp::FpTrunc, val, narrow);
            }
            let is_nan =
                Val::new(self.builder().fcmp(FloatPredicate::Uno, val.value, val.value), Ty::BOOL);
            let stand_in = self.constant(val.ty, 1.5f64.to_bits());
            val = self.select(is_nan, stand_in, val);
        }
        if !val.ty.is_int() {
            val = self.cast(CastOp::BitCast, val, Ty::Int(val.ty.bytes() as u32 * 8));
        }
        self.resize(val, to, false)
    }

    /// Stores the checksum where it can be seen, if the function may write anywhere.
    pub(super) fn flush_checksum(&mut self) {
        let Some(sum) = self.frame.checksum else { return };
        if self.frame.sink == Sink::Total {
            let (slot, ty) = (self.output_slot(8).into(), self.type_id(sum.ty));
            let old = self.builder().load(ty, slot, 8).into();
            let new = self.builder().binary(BinaryOp::Add, Flags::empty(), old, sum.value);
            self.builder().store(new, slot, 8);
            self.frame.effects.footprint.other = ModRef::all();
        } else if let Some(&pointer) = self.frame.pointers.iter().find(|pointer| {
            pointer.roots == Roots::ARGUMENT
                && pointer.size >= 4
                && self.may_access(pointer, ModRef::WRITE)
        }) {
            let sum = self.resize(sum, Ty::I32, false);
            self.store(&pointer, sum);
        }
    }

    /// Prints what the program leaves in memory, at the end of `main`.
    pub(super) fn observe_globals(&mut self) {
        if !self.is_main() {
            return;
        }
        let output =
            (self.globals.output_size > 0).then(|| (self.output(), self.globals.output_size));
        let objects = self.globals.objects.iter().filter(|object| !object.constant);
        let objects: Vec<_> =
            objects.filter_map(|object| Some((object.value.as_const()?, object.size))).collect();
        let mut sum = self.constant(Ty::I64, 0);
        for (base, size) in objects.into_iter().chain(output) {
            let (ty, id) = if size < 8 { (Ty::I32, TypeId::I32) } else { (Ty::I64, TypeId::I64) };
            for offset in (0..size.min(48)).step_by(8) {
                let address = self.offset_constant(base, offset).into();
                let word = Val::new(self.builder().load(id, address, ty.bytes()), ty);
                let word = self.resize(word, Ty::I64, false);
                sum = self.binary(BinaryOp::Sub, Flags::empty(), word, sum);
            }
            self.frame.effects.footprint.other |= ModRef::READ;
        }
        self.print(sum);
    }
}
