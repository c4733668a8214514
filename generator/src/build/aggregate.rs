//! Structs and vectors.

use ir::{BinaryOp, CastOp, Flags, Inst, IntPredicate, Op, TypeId, Value};

use super::Generator;
use super::contract::{Contract, Flow};
use super::value::{Ty, Val};
use crate::features::Feature;

impl Generator<'_> {
    pub(super) fn supply_struct(&mut self, fields: &[Flow; 2], source: Option<Val>) -> Value {
        let ty = self.contract_type(&Contract::Struct(*fields));
        let vals = fields.map(|field| self.supply_scalar(&field, source));
        if let [Some(first), Some(second)] = vals.map(|val| val.value.as_const())
            && self.rng.chance(50)
        {
            return self.module.ctx.aggregate(ty, &[first, second]).into();
        }
        let mut value =
            if self.rng.chance(60) { self.indefinite_id(ty) } else { self.module.ctx.zero(ty) }
                .into();
        let first = self.rng.index(2);
        if self.rng.chance(15) {
            // A field that is overwritten must be forgotten.
            let stale = self.any_constant(fields[first].ty);
            value = self.builder().insert_value(value, stale.value, first as u32);
        }
        for index in [first, 1 - first] {
            value = self.builder().insert_value(value, vals[index].value, index as u32);
        }
        value
    }

    pub(super) fn receive_struct(&mut self, fields: &[Flow; 2], mut value: Value, trusted: bool) {
        let mut fields = *fields;
        if self.rng.chance(20) {
            let index = self.rng.index(2);
            fields[index] = self.flow(fields[index].ty);
            let replacement = self.supply_scalar(&fields[index], None);
            value = self.builder().insert_value(value, replacement.value, index as u32);
        }
        for (index, field) in fields.iter().enumerate() {
            let part = self.builder().extract_value(value, index as u32);
            self.offer(Self::received(field, part, trusted));
        }
    }

    /// Chooses between two structs, or nests one in another and takes it out again.
    pub(super) fn struct_operation(&mut self) -> Option<()> {
        let fields = [self.any_flow(), self.any_flow()];
        let (one, other) = (self.supply_struct(&fields, None), self.supply_struct(&fields, None));
        let value = if self.rng.chance(60) {
            let condition = self.boolean(false);
            self.builder().select(condition.value, one, other)
        } else {
            let inner = self.contract_type(&Contract::Struct(fields));
            let ctx = &mut self.module.ctx;
            let outer = if self.rng.chance(50) {
                ctx.struct_type(&[inner; 2], false)
            } else {
                ctx.array_type(2, inner)
            };
            let empty = ctx.zero(outer).into();
            let half = self.builder().insert_value(empty, one, 0);
            let whole = self.builder().insert_value(half, other, 1);
            let index = self.rng.below(2) as u32;
            self.builder().extract_value(whole, index)
        };
        self.receive_struct(&fields, value, true);
        Some(())
    }

    /// A constant vector with an integer in one lane.
    pub(super) fn vector_from(&mut self, val: Val, to: Ty) -> Val {
        let base = self.any_constant(to);
        self.insert_lane(base, val)
    }

    fn lane_index(&mut self, ty: Ty) -> Value {
        let last = ty.bytes() * 8 / u64::from(ty.width()) - 1;
        if self.rng.chance(20) {
            let index = self.operand(Ty::I32, false);
            return self.bound(index, last).value;
        }
        let index = self.rng.between(0, last);
        self.int(Ty::I32, index)
    }

    fn insert_lane(&mut self, vector: Val, lane: Val) -> Val {
        let lane = self.convert(lane, Ty::Int(vector.ty.width()));
        let (ty, index) = (self.type_id(vector.ty), self.lane_index(vector.ty));
        let inserted = self.builder().push(Inst::new(
            Op::InsertElement,
            ty,
            [vector.value, lane.value, index],
        ));
        Val { value: inserted.into(), ..vector }.poison_if(lane.maybe_poison)
    }

    /// A vector to combine with another: a value, a constant, or a constant with an undef or poison lane.
    fn vector_partner(&mut self, ty: Ty, lanes: u32) -> Val {
        if self.rng.chance(35) {
            return self.operand(ty, true);
        }
        if !(self.rng.chance(35) && self.makes_poison()) {
            return self.any_constant(ty);
        }
        let (id, lane) = (self.type_id(ty), Ty::Int(ty.width()));
        let mut elements = vec![self.any_constant(lane); lanes as usize];
        elements[self.rng.index(lanes as usize)] = self.indefinite(lane);
        let elements: Vec<_> =
            elements.iter().filter_map(|element| element.value.as_const()).collect();
        Val::new(self.module.ctx.aggregate(id, &elements), ty).poison_if(true)
    }

    pub(super) fn vector_operation(&mut self) -> Option<()> {
        let ty @ Ty::Vector { lanes, width } = self.palette.vector else { return None };
        let id = self.type_id(ty);
        let left = if self.rng.chance(75) {
            self.operand(ty, true)
        } else {
            self.vector_partner(ty, lanes)
        };
        let val = match self.rng.below(12) {
            0 => {
                let lane = self.int_operand(true);
                self.insert_lane(left, lane)
            }
            1..=2 => {
                let (lane, index) = (self.type_id(Ty::Int(width)), self.lane_index(ty));
                let extracted =
                    self.builder().push(Inst::new(Op::ExtractElement, lane, [left.value, index]));
                Val::new(extracted, Ty::Int(width)).poison_if(left.maybe_poison)
            }
            3 => {
                let right = self.vector_partner(ty, lanes);
                let picks = (0..lanes).map(|_| {
                    self.module.ctx.int(TypeId::I32, self.rng.below((2 * lanes).into()).into())
                });
                let picks: Vec<_> = picks.collect();
                let mask_type = self.module.ctx.vector_type(lanes, TypeId::I32);
                let mask = self.module.ctx.aggregate(mask_type, &picks).into();
                let shuffled = self.builder().push(Inst::new(
                    Op::ShuffleVector,
                    id,
                    [left.value, right.value, mask],
                ));
                Val::new(shuffled, ty).poison_if(left.maybe_poison || right.maybe_poison)
            }
            4 => {
                let (right, predicate) =
                    (self.vector_partner(ty, lanes), self.rng.pick(IntPredicate::ALL));
                let holds = self.builder().icmp(predicate, left.value, right.value);
                self.select(Val::new(holds, Ty::BOOL), left, right)
            }
            5 => self.cast(CastOp::BitCast, left, Ty::Int(lanes * width)),
            6..=7 => {
                let op = self.rng.pick(&[CastOp::SExt, CastOp::ZExt]);
                let wide = self.cast(op, left, Ty::Vector { lanes, width: 2 * width });
                if lanes * width <= 64 { wide } else { self.cast(CastOp::Trunc, wide, ty) }
            }
            _ => {
                use BinaryOp::*;
                let (op, right) = (
                    self.rng.pick(&[Add, Add, Sub, Mul, And, And, Or, Xor]),
                    self.vector_partner(ty, lanes),
                );
                let val = self.binary(op, Flags::empty(), left, right);
                let wraps = matches!(op, Add | Sub | Mul) && self.has(Feature::Poison);
                if wraps {
                    self.add_flags(val, Flags::NUW | Flags::NSW, Flags::empty())
                } else {
                    val
                }
            }
        };
        self.offer(val);
        Some(())
    }
}
