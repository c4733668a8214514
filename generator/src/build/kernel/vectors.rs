//! Operations that move lanes, and scalar code that could be a vector's.

use ir::{BinaryOp, Op, Type, TypeId, Value};
use smallvec::SmallVec;

use super::Kernel;
use super::echo::Echo;

impl Kernel<'_, '_> {
    /// A vector of `element`, mostly as long as the kernel's own.
    fn vector_of(&mut self, element: TypeId) -> TypeId {
        let own = self.lanes(self.style.main).filter(|_| self.chance(85));
        let (len, scalable) = own.unwrap_or_else(|| (self.pick(&[2, 4, 4, 8]), false));
        self.g.module.ctx.intern_type(Type::Vector { len, element, scalable })
    }

    fn lane_number(&mut self, vector: TypeId) -> Value {
        let len = u64::from(self.lanes(vector).map_or(1, |lanes| lanes.0));
        if self.chance(80) {
            let lane = self.g.rng.below(len);
            return self.int(TypeId::I64, lane);
        }
        let index = self.leaf(TypeId::I32);
        if self.chance(35) { index } else { self.plain(BinaryOp::And, index, len - 1) }
    }

    pub(super) fn extract(&mut self, vector: Value) -> Value {
        let ty = self.type_of(vector);
        let lane = self.lane_number(ty);
        self.emit(Op::ExtractElement, self.scalar(ty), [vector, lane])
    }

    pub(super) fn extraction(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let vector = self.vector_of(ty);
        let vector = self.tree(vector, depth);
        Some(self.extract(vector))
    }

    /// Inserts into one lane or into several, of a value, a constant or poison.
    pub(super) fn insertion(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let mut vector = match self.g.rng.below(10) {
            0..=1 => self.g.module.ctx.poison(ty).into(),
            2..=3 => self.constant(ty),
            _ => self.shrub(ty, depth),
        };
        for _ in 0..self.pick(&[1, 1, 1, 2, 3]) {
            let scalar = self.scalar(ty);
            let element = if self.chance(15) {
                self.constant(scalar)
            } else {
                self.shrub(scalar, depth.max(1))
            };
            let lane = self.lane_number(ty);
            vector = self.emit(Op::InsertElement, ty, [vector, element, lane]);
        }
        Some(vector)
    }

    pub(super) fn splat(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let (element, mask) = (self.shrub(self.scalar(ty), depth), self.shaped(ty, TypeId::I32));
        let (nothing, first, mask) =
            (self.g.module.ctx.poison(ty).into(), self.int(TypeId::I64, 0), self.int(mask, 0));
        let vector = self.emit(Op::InsertElement, ty, [nothing, element, first]);
        Some(self.emit(Op::ShuffleVector, ty, [vector, nothing, mask]))
    }

    pub(super) fn shuffle(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let (len @ ..=16, false) = self.lanes(ty)? else { return None };
        let from = self.pick(&[len, len, len, len, len, len.div_ceil(2), (len * 2).min(16)]);
        let source = self.g.module.ctx.vector_type(from, self.scalar(ty));
        let (left, unary) = (self.tree(source, depth), self.chance(45));
        let right =
            if unary { self.g.module.ctx.poison(source).into() } else { self.partner(left, depth) };
        let (shape, holes) = (self.g.rng.below(9), self.pick(&[0, 0, 25]));
        let (from, limit) = (u64::from(from), u64::from(from) << u32::from(!unary));
        let start = self.g.rng.below(limit);
        let lanes = (0..u64::from(len)).map(|lane| {
            let pick = match shape {
                0 => lane,
                1 => limit - 1 - lane % limit,
                2 => start,
                3 => lane + start,
                4..=5 => lane % from + from * self.g.rng.below(2),
                6 => lane / 2 + from * (lane % 2),
                _ => self.g.rng.below(limit),
            };
            if self.chance(holes) {
                self.g.module.ctx.poison(TypeId::I32)
            } else {
                self.int_id(TypeId::I32, pick % limit)
            }
        });
        let (lanes, mask): (SmallVec<[_; 8]>, _) = (lanes.collect(), self.shaped(ty, TypeId::I32));
        let mask = self.g.module.ctx.aggregate(mask, &lanes).into();
        Some(self.emit(Op::ShuffleVector, ty, [left, right, mask]))
    }

    pub(super) fn reduction(
        &mut self,
        name: &'static str,
        ty: TypeId,
        depth: u32,
    ) -> Option<Value> {
        (name.starts_with("vector.reduce.f") == self.is_float(ty)).then_some(())?;
        let vector = self.vector_of(ty);
        let vector = self.tree(vector, depth);
        let start = (name.ends_with(".fadd") || name.ends_with(".fmul")).then(|| self.constant(ty));
        let args: SmallVec<[_; 2]> = start.into_iter().chain([vector]).collect();
        Some(self.intrinsic(name, ty, &args))
    }

    /// One scalar expression over memory, and its echoes on the elements that follow. They are stored
    /// side by side, put into a vector, or reduced.
    pub(super) fn chains(&mut self) -> Option<()> {
        let ty = self.scalar(self.style.main);
        let count: u64 = self.pick(if self.width(ty) > 32 { &[2, 4] } else { &[2, 4, 4, 4, 8] });
        let (row, scope) = (self.g.module.ctx.vector_type(count as u32, ty), self.values.len());
        let target = self.place(row)?.as_type(ty);
        let (loads, depth) = (std::mem::replace(&mut self.loads, 85), self.pick(&[1, 1, 2, 2, 3]));
        let first = self.tree(ty, depth);
        self.loads = loads;
        let variation = self.pick(&[0, 0, 10, 25]);
        let mut lanes: SmallVec<[_; 8]> = [first].into_iter().collect();
        for lane in 1..count {
            // With the first chain out of reach, all of it is copied.
            self.values.truncate(scope);
            lanes.push(
                self.copy(first, &mut Echo::new(variation, lane)).unwrap_or_else(|| self.leaf(ty)),
            );
        }
        if self.chance(15) {
            let one = self.g.rng.index(lanes.len());
            lanes.swap(0, one);
        }
        let whole = match self.g.rng.below(10) {
            0..=1 => {
                let op = self.reducer(ty);
                lanes.into_iter().reduce(|sum, lane| self.binary(op, sum, lane))
            }
            2..=3 => Some((0..).zip(lanes).fold(
                self.g.module.ctx.poison(row).into(),
                |vector, (index, lane)| {
                    let index = self.int(TypeId::I64, index);
                    self.emit(Op::InsertElement, row, [vector, lane, index])
                },
            )),
            _ => {
                for (index, lane) in (0..).zip(lanes) {
                    let place = self.shifted(target, index)?;
                    self.store_to(place, lane);
                }
                None
            }
        };
        whole.into_iter().for_each(|value| self.owe(value));
        Some(())
    }

    /// An operation by which many values can be made one.
    pub(super) fn reducer(&mut self, ty: TypeId) -> BinaryOp {
        use BinaryOp::*;
        self.pick(if self.is_float(ty) {
            &[FAdd, FAdd, FMul]
        } else {
            &[Add, Add, Add, Mul, And, Or, Xor, Sub]
        })
    }
}
