//! Constants, which are often derived from earlier ones.

use ir::{BinaryOp, ConstId, Type, TypeId, Value};
use smallvec::SmallVec;

use super::Kernel;
use crate::features::Feature;
use crate::numbers::{self, mask, sign_extend};

const FLOATS: &[f64] = &[0.0, 0.0, -0.0, -0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 3.0, 4.0, 10.0];

impl Kernel<'_, '_> {
    pub(super) fn int_id(&mut self, ty: TypeId, number: u64) -> ConstId {
        let (scalar, ctx) = (self.scalar(ty), &mut self.g.module.ctx);
        let lane = ctx.signed_int(scalar, (number as i64).into());
        ctx.splat(ty, lane)
    }

    /// The number, in each lane if the type has lanes.
    pub(super) fn int(&mut self, ty: TypeId, number: u64) -> Value {
        self.int_id(ty, number).into()
    }

    /// An integer of that width, extended by its sign.
    pub(super) fn number(&mut self, width: u32) -> u64 {
        let rng = &mut self.g.rng;
        let number = if !self.numbers.is_empty() && rng.chance(50) {
            let earlier = if rng.chance(50) {
                self.numbers[self.numbers.len() - 1]
            } else {
                rng.pick(&self.numbers)
            };
            numbers::related(rng, earlier, width)
        } else {
            numbers::pattern(rng, width)
        };
        self.numbers.push(sign_extend(number, width));
        sign_extend(number, width)
    }

    /// Some of the ten classes of `llvm.is.fpclass`, mostly with both signs alike.
    pub(super) fn float_classes(&mut self) -> u64 {
        let groups = [0x3, 0x204, 0x108, 0x90, 0x60]
            .into_iter()
            .filter(|_| self.g.rng.chance(35))
            .sum::<u64>();
        groups & self.pick(&[0x3ff, 0x3ff, 0x3ff, 0x3f, 0x3c3])
    }

    fn float_number(&mut self) -> f64 {
        let rng = &mut self.g.rng;
        let number = match rng.below(10) {
            0..=2 if !self.floats.is_empty() => {
                let earlier = rng.pick(&self.floats);
                rng.pick(&[earlier, earlier, -earlier, 1.0 / earlier])
            }
            0..=6 => rng.pick(FLOATS),
            _ => numbers::float(rng),
        };
        // The sign of a computed NaN depends on the host.
        let number = if number.is_nan() { f64::NAN } else { number };
        self.floats.push(number);
        number
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Value {
        if self.g.uses(Feature::Undef, 1) || self.g.uses(Feature::Poison, 1) {
            return self.g.indefinite_id(ty).into();
        }
        self.lanewise(ty, |this, scalar| match this.g.module.ctx[scalar] {
            Type::Int(width) => {
                let number = this.number(width);
                this.int_id(scalar, number)
            }
            Type::Float(kind) => {
                let bits = numbers::float_bits(kind, this.float_number(), 0);
                this.g.module.ctx.float_bits(scalar, bits)
            }
            _ => ConstId::NULL,
        })
    }

    /// A constant for the right of `op`: a divisor is not zero, and a shift amount is under the width.
    pub(super) fn right_constant(&mut self, op: BinaryOp, ty: TypeId) -> Value {
        use BinaryOp::*;
        let width = self.width(ty);
        match op {
            Shl | LShr | AShr => self.lanewise(ty, |this, scalar| {
                let (drawn, width) = (this.number(width), u64::from(width));
                let any = this.g.rng.between(1, width);
                let amount = if (1..width).contains(&drawn) {
                    drawn
                } else {
                    this.pick(&[1, width - 1, width / 2, any, any]) % width
                };
                *this.numbers.last_mut().expect("just drawn") = amount;
                this.int_id(scalar, amount)
            }),
            UDiv | SDiv | URem | SRem => {
                let (number, power) =
                    (self.number(width), 1 << self.g.rng.below(width.min(8).into()));
                // Each small divisor has its own multiplier, when the division is turned into one.
                let number = if self.chance(30) { self.g.rng.between(2, 12) } else { number };
                let divisor = if number & mask(width) <= 1 { power } else { number };
                *self.numbers.last_mut().expect("just drawn") = divisor;
                self.int(ty, divisor)
            }
            _ => self.constant(ty),
        }
    }

    /// A scalar, a splat, a splat with a poison lane, or a vector of different lanes.
    fn lanewise(
        &mut self,
        ty: TypeId,
        mut lane: impl FnMut(&mut Self, TypeId) -> ConstId,
    ) -> Value {
        let scalar = self.scalar(ty);
        let first = lane(self, scalar);
        let Some((len, false)) = self.lanes(ty).filter(|_| self.chance(45)) else {
            return self.g.module.ctx.splat(ty, first).into();
        };
        let varies = self.chance(60);
        let mut lanes: SmallVec<[_; 8]> =
            (0..len).map(|_| if varies { lane(self, scalar) } else { first }).collect();
        if !varies || self.chance(15) {
            lanes[self.g.rng.index(len as usize)] = self.g.module.ctx.poison(scalar);
        }
        self.g.module.ctx.aggregate(ty, &lanes).into()
    }
}
