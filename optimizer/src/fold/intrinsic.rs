//! The intrinsics that are pure functions of their arguments, and the few that carry facts.

use ir::{BinaryOp, ConstId, Context, TypeId};
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed as _, ToPrimitive};
use rustc_apfloat::Round;

use super::float::FloatOp;
use super::integer::limits;
use super::{Folder, MAX_ELEMENTS};
use crate::range::Order::{self, Signed, Unsigned};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    Assume,
    /// Returns its first argument.
    Expect,
    IsConstant,
    Min(Order),
    Max(Order),
    /// The three-way comparison.
    Compare(Order),
    Abs,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    /// Reverses the order of groups of this many bits.
    Reverse(u32),
    FunnelLeft,
    FunnelRight,
    Saturating(BinaryOp, Order),
    WithOverflow(BinaryOp, Order),
    Float(FloatOp),
    FloatAbs,
    CopySign,
    IsFloatClass,
    FloatToSaturated(Order),
    Reduce(BinaryOp),
    ReduceMin(Order),
    ReduceMax(Order),
}

impl Intrinsic {
    /// The intrinsic that a function of this name is.
    pub fn named(name: &[u8]) -> Option<Self> {
        use BinaryOp::{Add, And, Mul, Or, Shl, Sub, Xor};
        let name = std::str::from_utf8(name.strip_prefix(b"llvm.")?).ok()?;
        // The first mangled type has a digit in it, and no word of a name does.
        let end = name
            .find(|c: char| c.is_ascii_digit())
            .map_or(Some(name.len()), |digit| name[..digit].rfind('.'))?;
        Some(match &name[..end] {
            "assume" => Self::Assume,
            "expect" | "expect.with.probability" => Self::Expect,
            "is.constant" => Self::IsConstant,
            "smin" => Self::Min(Signed),
            "umin" => Self::Min(Unsigned),
            "smax" => Self::Max(Signed),
            "umax" => Self::Max(Unsigned),
            "scmp" => Self::Compare(Signed),
            "ucmp" => Self::Compare(Unsigned),
            "abs" => Self::Abs,
            "ctpop" => Self::CountOnes,
            "ctlz" => Self::LeadingZeros,
            "cttz" => Self::TrailingZeros,
            "bswap" => Self::Reverse(8),
            "bitreverse" => Self::Reverse(1),
            "fshl" => Self::FunnelLeft,
            "fshr" => Self::FunnelRight,
            "sadd.sat" => Self::Saturating(Add, Signed),
            "uadd.sat" => Self::Saturating(Add, Unsigned),
            "ssub.sat" => Self::Saturating(Sub, Signed),
            "usub.sat" => Self::Saturating(Sub, Unsigned),
            "sshl.sat" => Self::Saturating(Shl, Signed),
            "ushl.sat" => Self::Saturating(Shl, Unsigned),
            "sadd.with.overflow" => Self::WithOverflow(Add, Signed),
            "uadd.with.overflow" => Self::WithOverflow(Add, Unsigned),
            "ssub.with.overflow" => Self::WithOverflow(Sub, Signed),
            "usub.with.overflow" => Self::WithOverflow(Sub, Unsigned),
            "smul.with.overflow" => Self::WithOverflow(Mul, Signed),
            "umul.with.overflow" => Self::WithOverflow(Mul, Unsigned),
            "fma" | "fmuladd" => Self::Float(FloatOp::MulAdd),
            "sqrt" => Self::Float(FloatOp::Sqrt),
            "floor" => Self::Float(FloatOp::Round(Round::TowardNegative)),
            "ceil" => Self::Float(FloatOp::Round(Round::TowardPositive)),
            "trunc" => Self::Float(FloatOp::Round(Round::TowardZero)),
            "round" => Self::Float(FloatOp::Round(Round::NearestTiesToAway)),
            "roundeven" | "rint" | "nearbyint" => {
                Self::Float(FloatOp::Round(Round::NearestTiesToEven))
            }
            "minnum" | "minimumnum" => Self::Float(FloatOp::MinNum),
            "maxnum" | "maximumnum" => Self::Float(FloatOp::MaxNum),
            "minimum" => Self::Float(FloatOp::Minimum),
            "maximum" => Self::Float(FloatOp::Maximum),
            "fabs" => Self::FloatAbs,
            "copysign" => Self::CopySign,
            "is.fpclass" => Self::IsFloatClass,
            "fptosi.sat" => Self::FloatToSaturated(Signed),
            "fptoui.sat" => Self::FloatToSaturated(Unsigned),
            "vector.reduce.add" => Self::Reduce(Add),
            "vector.reduce.mul" => Self::Reduce(Mul),
            "vector.reduce.and" => Self::Reduce(And),
            "vector.reduce.or" => Self::Reduce(Or),
            "vector.reduce.xor" => Self::Reduce(Xor),
            "vector.reduce.smin" => Self::ReduceMin(Signed),
            "vector.reduce.umin" => Self::ReduceMin(Unsigned),
            "vector.reduce.smax" => Self::ReduceMax(Signed),
            "vector.reduce.umax" => Self::ReduceMax(Unsigned),
            _ => return None,
        })
    }
}

impl Folder<'_> {
    /// Folds a call of an intrinsic whose result has the type `ty`.
    pub fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        ty: TypeId,
        args: &[ConstId],
    ) -> Option<ConstId> {
        match (intrinsic, args) {
            (Intrinsic::Expect, &[value, ..]) => (self.ctx[value].ty == ty).then_some(value),
            (Intrinsic::IsConstant, &[value]) => {
                (ty == TypeId::I1 && self.unsigned(value).is_some()).then_some(ConstId::TRUE)
            }
            (Intrinsic::WithOverflow(op, order), &[left, right]) => {
                self.build(ty, |folder, field| {
                    let field_ty = folder.ctx.element_type(ty, field)?;
                    folder.lanewise_strict(field_ty, &[left, right], |folder, lane_ty, lane| {
                        let exact = folder.exact(op, order, lane[0], lane[1])?;
                        let (min, max) = limits(folder.width(folder.ctx[lane[0]].ty)?, order);
                        let overflows = u8::from(exact < min || exact > max);
                        folder.wrap(lane_ty, if field == 0 { exact } else { overflows.into() })
                    })
                })
            }
            (Intrinsic::Reduce(op), &[vector]) => {
                self.reduce(ty, vector, |folder, a, b| folder.integer_binary(op, a, b))
            }
            (Intrinsic::ReduceMin(order), &[vector]) => self.reduce(ty, vector, |folder, a, b| {
                folder.integer_intrinsic(Intrinsic::Min(order), ty, &[a, b])
            }),
            (Intrinsic::ReduceMax(order), &[vector]) => self.reduce(ty, vector, |folder, a, b| {
                folder.integer_intrinsic(Intrinsic::Max(order), ty, &[a, b])
            }),
            _ => self.lanewise_strict(ty, args, |folder, lane_ty, lane| {
                // A declaration with the name of an intrinsic and another type is not ours to reject.
                folder
                    .scalar_intrinsic(intrinsic, lane_ty, lane)
                    .filter(|&result| folder.ctx[result].ty == lane_ty)
            }),
        }
    }

    fn reduce(
        &mut self,
        ty: TypeId,
        vector: ConstId,
        combine: impl Fn(&mut Self, ConstId, ConstId) -> Option<ConstId>,
    ) -> Option<ConstId> {
        let len = self.ctx.element_count(self.ctx[vector].ty).filter(|&len| len <= MAX_ELEMENTS)?;
        let first = self.ctx.element(vector, 0).filter(|&lane| self.ctx[lane].ty == ty)?;
        (1..len).try_fold(first, |so_far, index| {
            let lane = self.ctx.element(vector, index)?;
            combine(self, so_far, lane)
        })
    }

    fn scalar_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        ty: TypeId,
        args: &[ConstId],
    ) -> Option<ConstId> {
        match (intrinsic, args) {
            (Intrinsic::Float(op), _) => self.float_operation(op, args),
            (Intrinsic::FloatAbs, &[value]) => self.with_sign(value, false),
            (Intrinsic::CopySign, &[value, sign]) => self.with_sign(value, self.sign(sign)?),
            (Intrinsic::IsFloatClass, &[value, mask]) => {
                Some(Context::bool(self.float_class(value)? & self.ctx.as_u64(mask)? != 0))
            }
            (Intrinsic::FloatToSaturated(order), &[value]) => {
                self.float_to_integer(value, ty, order, true)
            }
            _ => self.integer_intrinsic(intrinsic, ty, args),
        }
    }

    /// The result of the operation on unbounded integers.
    fn exact(&self, op: BinaryOp, order: Order, left: ConstId, right: ConstId) -> Option<BigInt> {
        let (a, b) = (self.number(left, order)?, self.number(right, order)?);
        match op {
            BinaryOp::Add => Some(a + b),
            BinaryOp::Sub => Some(a - b),
            BinaryOp::Mul => Some(a * b),
            _ => {
                let width = self.width(self.ctx[left].ty)?;
                self.unsigned(right)?
                    .to_u32()
                    .filter(|&amount| amount < width)
                    .map(|amount| a << amount)
            }
        }
    }

    /// The flags that make `abs`, `ctlz` and `cttz` poison at their edges are ignored: any value refines poison.
    fn integer_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        ty: TypeId,
        args: &[ConstId],
    ) -> Option<ConstId> {
        let number = |index: usize, order| self.number(*args.get(index)?, order);
        let bits = self.unsigned(*args.first()?)?;
        let width = self.width(self.ctx[args[0]].ty)?;
        let result: BigInt = match intrinsic {
            Intrinsic::Min(order) => number(0, order)?.min(number(1, order)?),
            Intrinsic::Max(order) => number(0, order)?.max(number(1, order)?),
            Intrinsic::Compare(order) => (number(0, order)? - number(1, order)?).signum(),
            Intrinsic::Abs => number(0, Signed)?.abs(),
            Intrinsic::CountOnes => bits.count_ones().into(),
            Intrinsic::LeadingZeros => (u64::from(width) - bits.bits()).into(),
            Intrinsic::TrailingZeros => bits.trailing_zeros().unwrap_or(width.into()).into(),
            Intrinsic::Reverse(group) if width % group == 0 => {
                let mut reversed = BigUint::ZERO;
                for bit in (0..width).filter(|&bit| bits.bit(bit.into())) {
                    reversed
                        .set_bit((width - group - bit / group * group + bit % group).into(), true);
                }
                reversed.into()
            }
            Intrinsic::FunnelLeft | Intrinsic::FunnelRight => {
                let joined = number(0, Unsigned)? << width | number(1, Unsigned)?;
                let amount = (number(2, Unsigned)? % width).to_u32()?;
                joined >> if intrinsic == Intrinsic::FunnelLeft { width - amount } else { amount }
            }
            Intrinsic::Saturating(op, order) => {
                let (min, max) = limits(width, order);
                self.exact(op, order, args[0], *args.get(1)?)?.clamp(min, max)
            }
            _ => return None,
        };
        self.wrap(ty, result)
    }
}
