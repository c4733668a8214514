//! Echoes: an expression once more, with small differences.
//!
//! They give redundancies, operands with a common factor, conditions that imply each other, arms
//! that are nearly alike, and the lanes of what could be a vector.

use ir::{Inst, Op, TypeId, Value};
use smallvec::SmallVec;

use super::Kernel;
use crate::opcodes::{is_division, is_pure, sibling};

/// How an echo differs.
pub(super) struct Echo {
    /// The percentage of details that change.
    variation: u64,
    /// How many elements further on its loads are.
    lane: u64,
    copies: SmallVec<[(Value, Value); 8]>,
}

impl Echo {
    pub fn new(variation: u64, lane: u64) -> Self {
        Self { variation, lane, copies: SmallVec::new() }
    }
}

impl Kernel<'_, '_> {
    pub(super) fn echo(&mut self, value: Value) -> Value {
        let variation = self.pick(&[0, 25, 40, 60]);
        self.copy(value, &mut Echo::new(variation, 0))
            .unwrap_or_else(|| self.leaf(self.type_of(value)))
    }

    /// An echo of some available value of this type.
    pub(super) fn echo_any(&mut self, ty: TypeId) -> Option<Value> {
        let (function, ctx) = (&self.g.frame.function, &self.g.module.ctx);
        let index =
            self.g.rng.find(&self.values, |known| function.type_of(ctx, known.value) == ty)?;
        self.copy(self.values[index].value, &mut Echo::new(40, 0))
    }

    /// Builds the instruction behind `value` again, and those of its operands that are no longer available.
    pub(super) fn copy(&mut self, value: Value, echo: &mut Echo) -> Option<Value> {
        let Value::Inst(id) = value else { return None };
        let mut inst = self.g.frame.function[id].clone();
        if let Some(&(place, _)) = self.places.iter().find(|access| access.1 == Some(value)) {
            return self.shifted(place, echo.lane).map(|place| self.load_from(place));
        }
        let fits = match inst.op {
            Op::Binary(op) => !(self.is_guest && is_division(op)),
            Op::Call(_) => !self.is_guest,
            // No other aggregate could stand in for its operand.
            Op::ExtractValue(_) => false,
            _ => true,
        };
        (fits && is_pure(&self.g.module, &inst)).then_some(())?;
        if self.chance(echo.variation / 2) {
            self.vary_operation(&mut inst);
        }
        for place in 0..inst.operands.len() {
            inst.operands[place] = self.echo_operand(&inst, place, echo);
        }
        let commutes = matches!(inst.op, Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_));
        if commutes
            && inst.operands[1].as_const().is_none()
            && inst.operands[0].as_const().is_none()
            && self.chance(echo.variation / 2)
        {
            inst.operands.swap(0, 1);
        }
        Some(self.push(inst))
    }

    fn vary_operation(&mut self, inst: &mut Inst) {
        inst.op = sibling(&mut self.g.rng, &inst.op).unwrap_or(inst.op.clone());
        inst.flags = self.flags_for(&inst.op, inst.ty);
    }

    fn echo_operand(&mut self, inst: &Inst, place: usize, echo: &mut Echo) -> Value {
        let old = inst.operands[place];
        let ty = self.type_of(old);
        if let Some(&(_, copy)) = echo.copies.iter().find(|entry| entry.0 == old) {
            return copy;
        }
        let new = match old {
            Value::Const(_) => {
                return match inst.op {
                    _ if !self.chance(echo.variation * 3 / 2) => old,
                    Op::Binary(op) if place == 1 => self.right_constant(op, ty),
                    Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select => self.constant(ty),
                    _ => old,
                };
            }
            Value::Arg(_) if self.chance(echo.variation * 2 / 3) => self.leaf(ty),
            Value::Inst(_) if !self.is_available(old) => {
                self.copy(old, echo).unwrap_or_else(|| self.leaf(ty))
            }
            Value::Inst(_) if self.chance(echo.variation / 2) => {
                self.copy(old, echo).unwrap_or(old)
            }
            _ => old,
        };
        echo.copies.push((old, new));
        new
    }
}
