//! Integers of any width. The solver does scalars of up to 64 bits as ranges, so what comes here is
//! rare: wide integers, lanes of vectors, and intrinsics.

use ir::{BinaryOp, ConstId, Constant, TypeId};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::Folder;
use crate::range::{Order, Relation};

/// Multiplying and dividing take more than linear time, so wider integers are left alone.
const MAX_WIDTH: u32 = 1 << 14;

/// The least and greatest number of an integer type.
pub(super) fn limits(width: u32, order: Order) -> (BigInt, BigInt) {
    match order {
        Order::Unsigned => (BigInt::zero(), (BigInt::one() << width) - 1),
        Order::Signed => (-(BigInt::one() << (width - 1)), (BigInt::one() << (width - 1)) - 1),
    }
}

impl Folder<'_> {
    pub(super) fn width(&self, ty: TypeId) -> Option<u32> {
        self.ctx.int_width(ty).filter(|&width| width <= MAX_WIDTH)
    }

    pub(super) fn unsigned(&self, constant: ConstId) -> Option<BigUint> {
        self.width(self.ctx[constant].ty)?;
        match &self.ctx[constant].kind {
            Constant::Int(value) => Some((*value).into()),
            Constant::WideInt(value) => Some((**value).clone()),
            _ => None,
        }
    }

    /// The number that an integer constant stands for.
    pub(super) fn number(&self, constant: ConstId, order: Order) -> Option<BigInt> {
        let width = self.width(self.ctx[constant].ty)?;
        let value = BigInt::from(self.unsigned(constant)?);
        let negative = order == Order::Signed && value.bit((width - 1).into());
        Some(if negative { value - (BigInt::one() << width) } else { value })
    }

    /// The low bits of `number`, as a constant of type `ty`.
    pub(super) fn wrap(&mut self, ty: TypeId, number: BigInt) -> Option<ConstId> {
        let all_ones = limits(self.width(ty)?, Order::Unsigned).1;
        Some(self.ctx.big_int(ty, (number & all_ones).into_parts().1))
    }

    pub(super) fn integer_binary(
        &mut self,
        op: BinaryOp,
        left: ConstId,
        right: ConstId,
    ) -> Option<ConstId> {
        use BinaryOp::*;
        let ty = self.ctx[left].ty;
        let width = self.width(ty)?;
        let order = if matches!(op, SDiv | SRem | AShr) { Order::Signed } else { Order::Unsigned };
        let (a, b) = (self.number(left, order)?, self.number(right, order)?);
        let amount = self.unsigned(right)?.to_u32().filter(|&amount| amount < width);
        let result = match op {
            Add => Some(a + b),
            Sub => Some(a - b),
            Mul => Some(a * b),
            And => Some(a & b),
            Or => Some(a | b),
            Xor => Some(a ^ b),
            UDiv | SDiv => (!b.is_zero()).then(|| a / b),
            URem | SRem => (!b.is_zero()).then(|| a % b),
            Shl => amount.map(|amount| a << amount),
            LShr | AShr => amount.map(|amount| a >> amount),
            FAdd | FSub | FMul | FDiv | FRem => return None,
        };
        match result {
            Some(number) => self.wrap(ty, number),
            None => Some(self.ctx.poison(ty)),
        }
    }

    /// Compares two integers or two pointers.
    pub fn compare(&mut self, relation: Relation, left: ConstId, right: ConstId) -> Option<bool> {
        if self.ctx.is_pointer(self.ctx[left].ty) {
            return self.compare_pointers(relation, left, right);
        }
        let order = relation.order().unwrap_or(Order::Unsigned);
        Some(relation.holds_for(self.number(left, order)?.cmp(&self.number(right, order)?)))
    }

    pub(super) fn resize(&mut self, value: ConstId, ty: TypeId, order: Order) -> Option<ConstId> {
        let number = self.number(value, order)?;
        self.wrap(ty, number)
    }
}
