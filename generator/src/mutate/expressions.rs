//! Mutations of how instructions are put together.

use ir::{BinaryOp, Inst, Op, TypeId, Value};

use super::{Mutator, Site};
use crate::numbers;

impl Mutator<'_> {
    /// An operand for which any other value of its type will do.
    pub(super) fn free_operand(&mut self) -> Option<(Site, usize, Value, TypeId)> {
        let site = self.site(|_, inst| {
            matches!(
                inst.op,
                Op::Binary(_)
                    | Op::ICmp(_)
                    | Op::FCmp(_)
                    | Op::Select
                    | Op::Cast(_)
                    | Op::Store(_)
                    | Op::FNeg
                    | Op::Ret
            )
        })?;
        let (function, inst) = (&self.module.functions[site.function], self.inst(site));
        // What follows a `musttail` call or a deoptimization must return its result.
        let before = &function[site.block].insts[site.index.saturating_sub(2)..site.index];
        let binds = |inst: &Inst| inst.call().is_some() && !super::is_plain_call(self.module, inst);
        (!matches!(inst.op, Op::Ret | Op::Cast(ir::CastOp::BitCast))
            || !before.iter().any(|&inst| binds(&function[inst])))
        .then_some(())?;
        let count = inst.operands.len();
        let place = self.rng.index(count);
        let value = *function[site.inst].operands.get(place)?;
        let ty = function.type_of(&self.module.ctx, value);
        let is_number = matches!(
            self.module.ctx[self.module.ctx.scalar_type(ty)],
            ir::Type::Int(_) | ir::Type::Float(_)
        );
        is_number.then_some((site, place, value, ty))
    }

    /// A parameter, or a result from earlier in the block, of this type.
    pub(super) fn earlier_value(&mut self, site: Site, ty: TypeId) -> Option<Value> {
        let function = &self.module.functions[site.function];
        let earlier = function[site.block].insts[..site.index].iter().map(|&inst| inst.into());
        let values = (0..function.params.len() as u32).map(Value::Arg).chain(earlier);
        let values: Vec<_> =
            values.filter(|&value| function.type_of(&self.module.ctx, value) == ty).collect();
        self.pick(&values)
    }

    /// Adds an instruction before the site, which moves down.
    pub(super) fn insert(&mut self, site: &mut Site, inst: Inst) -> Value {
        site.index += 1;
        self.module.functions[site.function].insert(site.block, site.index - 1, inst).into()
    }

    /// An integer constant, or a splat, that is derived from another of the function's.
    fn related_constant(&mut self, site: Site, ty: TypeId) -> Option<Value> {
        let (function, ctx) = (&self.module.functions[site.function], &self.module.ctx);
        let (scalar, operands) =
            (ctx.scalar_type(ty), function.instructions().flat_map(|(_, inst)| &inst.operands));
        let width = ctx.int_width(scalar)?;
        let others: Vec<_> =
            operands.filter_map(|operand| ctx.as_signed(operand.as_const()?)).collect();
        let number = match self.pick(&others).filter(|_| self.rng.chance(60)) {
            Some(other) => numbers::related(&mut self.rng, other as u64, width),
            None => numbers::pattern(&mut self.rng, width),
        };
        let lane = self.module.ctx.signed_int(scalar, (number as i64).into());
        Some(self.module.ctx.splat(ty, lane).into())
    }

    pub(super) fn relate_constant(&mut self) -> Option<()> {
        let (site, place, old, ty) =
            self.free_operand().filter(|operand| operand.2.as_const().is_some())?;
        let new = self.related_constant(site, ty).filter(|&new| new != old)?;
        self.inst_mut(site).operands[place] = new;
        Some(())
    }

    /// Gives a constant another value in all of a function's arithmetic, so that equal ones stay equal.
    pub(super) fn constant_throughout(&mut self) -> Option<()> {
        let (site, _, old, ty) = self.free_operand()?;
        let related = self.related_constant(site, ty);
        let new = related.or_else(|| self.number(ty, None).map(Value::from));
        let new = new.filter(|&new| new != old && old.as_const().is_some())?;
        let mut is_changed = false;
        let function = &mut self.module.functions[site.function];
        for id in function.inst_ids().collect::<Vec<_>>() {
            let inst = &mut function[id];
            if matches!(inst.op, Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select) {
                for operand in inst.operands.iter_mut().filter(|operand| **operand == old) {
                    (*operand, is_changed) = (new, true);
                }
            }
        }
        is_changed.then_some(())
    }

    /// Makes a lane of a constant, which may be a shuffle's mask, poison or the same as another.
    pub(super) fn lane(&mut self) -> Option<()> {
        let site = self.site(|module, inst| {
            module.ctx.lanes(inst.ty).is_some()
                && matches!(inst.op, Op::Binary(_) | Op::ICmp(_) | Op::Select | Op::ShuffleVector)
        })?;
        let old = self.inst(site).operands.last()?.as_const()?;
        let (ty, ctx) = (self.module.ctx[old].ty, &mut self.module.ctx);
        let len = ctx.element_count(ty).filter(|&len| len <= 64)?;
        let mut lanes: Vec<_> =
            (0..len).map(|lane| ctx.element(old, lane)).collect::<Option<_>>()?;
        let new = if self.rng.chance(40) {
            ctx.poison(ctx.scalar_type(ty))
        } else {
            self.rng.pick(&lanes)
        };
        lanes[self.rng.index(len as usize)] = new;
        let new = Some(ctx.aggregate(ty, &lanes)).filter(|&new| new != old)?;
        *self.inst_mut(site).operands.last_mut()? = new.into();
        Some(())
    }

    pub(super) fn rewire(&mut self) -> Option<()> {
        let (site, place, old, ty) = self.free_operand()?;
        let new = self.earlier_value(site, ty).filter(|&new| new != old)?;
        self.inst_mut(site).operands[place] = new;
        Some(())
    }

    pub(super) fn swap_operands(&mut self) -> Option<()> {
        let site = self.site(|_, inst| {
            matches!(inst.op, Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select)
        })?;
        let [.., one, other] = &mut self.inst_mut(site).operands[..] else { return None };
        (one != other).then(|| std::mem::swap(one, other))
    }

    /// Puts one more operation between an integer and its use.
    pub(super) fn interpose(&mut self) -> Option<()> {
        use BinaryOp::*;
        let (mut site, place, old, ty) =
            self.free_operand().filter(|operand| operand.2.as_const().is_none())?;
        let constant = self.related_constant(site, ty)?;
        let other =
            self.earlier_value(site, ty).filter(|_| self.rng.chance(30)).unwrap_or(constant);
        let op = self.rng.pick(&[Add, Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr]);
        let new = self.insert(&mut site, Inst::new(Op::Binary(op), ty, [old, other]));
        self.inst_mut(site).operands[place] = new;
        Some(())
    }
}
