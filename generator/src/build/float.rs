//! Floating-point arithmetic, conversions and intrinsics.

use ir::{BinaryOp, CastOp, Flags, Inst, Op};

use super::Generator;
use super::value::{Ty, Val};
use crate::features::Feature;
use crate::numbers::sign_extend;

/// Intrinsics with their number of operands, and whether the result can depend on a choice: the
/// sign of a NaN, or which of two zeros wins.
const INTRINSICS: &[(&str, usize, bool)] = &[
    ("fabs", 1, false),
    ("floor", 1, false),
    ("ceil", 1, false),
    ("trunc", 1, false),
    ("round", 1, false),
    ("rint", 1, false),
    ("sqrt", 1, false),
    ("fma", 3, false),
    ("copysign", 2, true),
    ("minnum", 2, true),
    ("maxnum", 2, true),
    ("minimum", 2, true),
    ("maximum", 2, true),
];

impl Generator<'_> {
    pub(super) fn float_operation(&mut self) -> Option<()> {
        let ty = self.float_type();
        let left = self.operand(ty, true);
        let val = match self.rng.below(12) {
            0 => {
                let id = self.type_id(ty);
                let negated = self.builder().push(Inst::new(Op::FNeg, id, [left.value]));
                Val { value: negated.into(), edges: left.edges.map(|edge| edge ^ 1 << 63), ..left }
            }
            1..=2 => self.float_to_int(left),
            3 => {
                let to = self.c_float_type();
                self.convert(left, to)
            }
            4..=5 if self.has(Feature::Intrinsics) => self.float_intrinsic(left)?,
            _ => {
                use BinaryOp::*;
                let op = self.rng.pick(&[FAdd, FAdd, FSub, FSub, FMul, FMul, FDiv, FDiv, FRem]);
                let right = self.float_partner(ty);
                let (left, right) = if self.rng.chance(25) { (right, left) } else { (left, right) };
                let flags = self.fast_math_flags();
                self.binary(op, flags, left, right).poison_if(!flags.is_empty())
            }
        };
        self.offer(val);
        Some(())
    }

    fn float_partner(&mut self, ty: Ty) -> Val {
        if self.rng.chance(40) { self.operand(ty, true) } else { self.any_constant(ty) }
    }

    pub(super) fn fast_math_flags(&mut self) -> Flags {
        let flags = self.rng.pick(&[
            Flags::NNAN,
            Flags::NINF,
            Flags::NSZ,
            Flags::NNAN.union(Flags::NINF),
            Flags::FAST,
        ]);
        if self.uses(Feature::FastMath, 40) { flags } else { Flags::empty() }
    }

    fn float_intrinsic(&mut self, first: Val) -> Option<Val> {
        let (name, operands, chooses) = self.rng.pick(INTRINSICS);
        if chooses && self.standalone {
            return None;
        }
        let (mut args, mut maybe_poison) = (vec![first.value], first.maybe_poison || chooses);
        for _ in 1..operands {
            let other = self.float_partner(first.ty);
            args.push(other.value);
            maybe_poison |= other.maybe_poison;
        }
        let id = self.type_id(first.ty);
        Some(Val { value: self.intrinsic(name, id, &args).into(), maybe_poison, ..first })
    }

    pub(super) fn int_to_float(&mut self, mut val: Val, to: Ty, signed: bool) -> Val {
        // Native code would need a runtime library for wider integers.
        if self.standalone && val.ty.width() > 64 {
            val = self.resize(val, Ty::I64, false);
        }
        let number = |edge| {
            if signed { sign_extend(edge, val.ty.width()) as i64 as f64 } else { edge as f64 }
        };
        let edges = val.edges.map(|edge| number(edge).to_bits());
        Val { edges, ..self.cast(if signed { CastOp::SiToFp } else { CastOp::UiToFp }, val, to) }
    }

    /// The plain conversions make poison of what does not fit; the saturating ones are always defined.
    fn float_to_int(&mut self, val: Val) -> Val {
        let (to, signed) = (self.rng.pick(&[Ty::I8, Ty::I32, Ty::I64]), self.rng.chance(60));
        if self.uses(Feature::Poison, 60) {
            self.cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, val, to).poison_if(true)
        } else if self.llvm >= 12 {
            let id = self.type_id(to);
            let result =
                self.intrinsic(if signed { "fptosi.sat" } else { "fptoui.sat" }, id, &[val.value]);
            Val::new(result, to).poison_if(val.maybe_poison)
        } else {
            val
        }
    }
}
