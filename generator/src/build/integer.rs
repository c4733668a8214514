//! Integer arithmetic, casts and intrinsics.

use ir::{BinaryOp, CastOp, ConstId, Flags, TypeId};

use super::Generator;
use super::value::{Ty, Val};
use crate::features::Feature;
use crate::numbers::{mask, sign_extend};

/// What the operation gives on an edge of each operand. It need not be exact above 64 bits.
fn guess(op: BinaryOp, left: u64, right: u64, width: u32) -> u64 {
    let (signed_left, signed_right) =
        (sign_extend(left, width) as i64, sign_extend(right, width) as i64);
    let result = match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::UDiv => left / right.max(1),
        BinaryOp::URem => left % right.max(1),
        BinaryOp::SDiv => signed_left.checked_div(signed_right).unwrap_or(0) as u64,
        BinaryOp::SRem => signed_left.checked_rem(signed_right).unwrap_or(0) as u64,
        BinaryOp::Shl => left.wrapping_shl(right as u32),
        BinaryOp::LShr => left.wrapping_shr(right as u32),
        BinaryOp::AShr => signed_left.wrapping_shr(right as u32) as u64,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        _ => left ^ right,
    };
    result & mask(width)
}

/// A bound on the result, if the operands' bounds give one without wrapping.
fn result_bound(op: BinaryOp, left: &Val, right: &Val) -> Option<u64> {
    let both = left.is_bounded() && right.is_bounded();
    let bound = match op {
        BinaryOp::And => left.max.min(right.max),
        BinaryOp::URem if right.is_bounded() => right.max.saturating_sub(1),
        BinaryOp::LShr if right.value.as_const().is_some() && left.ty.width() <= 64 => {
            left.max.checked_shr(right.max.try_into().ok()?)?
        }
        BinaryOp::UDiv | BinaryOp::LShr => left.max,
        BinaryOp::Add if both => left.max.checked_add(right.max)?,
        BinaryOp::Mul if both => left.max.checked_mul(right.max)?,
        BinaryOp::Shl if both && right.max < 64 => left.max.checked_mul(1 << right.max)?,
        BinaryOp::Or | BinaryOp::Xor if both => {
            u64::MAX.checked_shr((left.max | right.max).leading_zeros())?
        }
        _ => return None,
    };
    (bound < left.ty.unbounded()).then_some(bound)
}

/// Integer intrinsics: the name, the number of operands, whether a flag that makes poison follows
/// them, and the first release that has it.
const INTRINSICS: &[(&str, usize, bool, u8)] = &[
    ("umin", 2, false, 12),
    ("umax", 2, false, 12),
    ("smin", 2, false, 12),
    ("smax", 2, false, 12),
    ("abs", 1, true, 12),
    ("ctlz", 1, true, 11),
    ("cttz", 1, true, 11),
    ("ctpop", 1, false, 11),
    ("bitreverse", 1, false, 11),
    ("bswap", 1, false, 11),
    ("fshl", 3, false, 11),
    ("fshr", 3, false, 11),
    ("uadd.sat", 2, false, 11),
    ("usub.sat", 2, false, 11),
    ("sadd.sat", 2, false, 11),
    ("ssub.sat", 2, false, 11),
    ("expect", 2, false, 11),
];

const WITH_OVERFLOW: &[(&str, BinaryOp)] = &[
    ("uadd.with.overflow", BinaryOp::Add),
    ("sadd.with.overflow", BinaryOp::Add),
    ("usub.with.overflow", BinaryOp::Sub),
    ("ssub.with.overflow", BinaryOp::Sub),
    ("umul.with.overflow", BinaryOp::Mul),
    ("smul.with.overflow", BinaryOp::Mul),
];

impl Generator<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, flags: Flags, left: Val, right: Val) -> Val {
        let value = self.builder().binary(op, flags, left.value, right.value);
        let mut val = Val::new(value, left.ty).poison_if(left.maybe_poison || right.maybe_poison);
        if left.ty.is_int() {
            val.max = result_bound(op, &left, &right).unwrap_or(val.max);
            val.edges = match op {
                BinaryOp::And | BinaryOp::URem if val.max < left.max => [0, val.max],
                BinaryOp::Sub => [0, 1]
                    .map(|end| guess(op, left.edges[end], right.edges[1 - end], left.ty.width())),
                _ => {
                    [0, 1].map(|end| guess(op, left.edges[end], right.edges[end], left.ty.width()))
                }
            };
        }
        val
    }

    /// An integer made from `val` that is at most `max`.
    pub(super) fn bound(&mut self, val: Val, max: u64) -> Val {
        if val.max <= max {
            return val;
        }
        let (op, right) = if (max + 1).is_power_of_two() {
            (BinaryOp::And, max)
        } else {
            (BinaryOp::URem, max + 1)
        };
        let right = self.constant(val.ty, right);
        self.binary(op, Flags::empty(), val, right)
    }

    /// Truncates or extends an integer.
    pub(super) fn resize(&mut self, val: Val, to: Ty, signed: bool) -> Val {
        let (from, width) = (val.ty.width(), to.width());
        if from == width {
            return val;
        }
        let (op, keeps_value) = match (from > width, signed) {
            (true, _) => (CastOp::Trunc, val.max < mask(width)),
            (false, true) => (CastOp::SExt, val.is_non_negative()),
            (false, false) => (CastOp::ZExt, true),
        };
        let mut resized = self.cast(op, val, to);
        if keeps_value {
            resized.max = val.max;
        }
        resized.edges = match op {
            CastOp::SExt if val.edges == [0, mask(from)] => [!(mask(from) / 2), mask(from) / 2],
            CastOp::SExt => val.edges.map(|edge| sign_extend(edge, from)),
            _ => val.edges,
        }
        .map(|edge| edge & mask(width));
        resized
    }

    /// Gives the last instruction, which made `val`, some of the `possible` flags: those that are
    /// `certain` to hold, or any, which makes it poison where they fail.
    pub(super) fn add_flags(&mut self, val: Val, possible: Flags, certain: Flags) -> Val {
        let drawn = Flags::from_bits_truncate(self.rng.bits() as u32) & possible;
        let flags = match (self.uses(Feature::Poison, 30), self.uses(Feature::TrueFlags, 70)) {
            (true, _) => drawn,
            (_, true) => drawn & certain,
            _ => return val,
        };
        self.last_inst().flags |= flags;
        val.poison_if(!certain.contains(flags))
    }

    /// A constant, or one time in three a value, to combine with `left`.
    fn partner(&mut self, left: &Val) -> Val {
        match self.rng.below(12) {
            0 if self.makes_poison() && self.rng.chance(40) => self.indefinite(left.ty),
            0..=3 => self.second_operand(left, true),
            // Takes one end of the range just to, or just over, a point where it wraps.
            4..=5 if left.ty.is_int() => {
                let wrap = self
                    .rng
                    .pick(&[0, left.ty.unbounded() / 2 + 1])
                    .wrapping_sub(self.rng.below(2));
                let edge = self.rng.pick(&left.edges);
                self.constant(left.ty, wrap.wrapping_sub(edge))
            }
            _ => self.any_constant(left.ty),
        }
    }

    pub(super) fn arithmetic(&mut self) -> Option<()> {
        use BinaryOp::*;
        let mut left = self.int_operand(true);
        let op = self.rng.pick(&[Add, Add, Add, Sub, Sub, Mul, Mul, And, Or, Xor, Shl, LShr, AShr]);
        let mut right = self.partner(&left);
        let width = u64::from(left.ty.width());
        let mut overshifts = false;
        if matches!(op, Shl | LShr | AShr) && right.max >= width {
            overshifts = self.uses(Feature::Poison, 15);
            if right.value.as_const().is_some() && !overshifts {
                let amount = self.rng.pick(&[1, 1, 2, 3, width - 1]) % width;
                right = self.constant(left.ty, amount);
            } else if !overshifts {
                right = self.bound(right, (width - 1).min(7));
            }
        } else if !matches!(op, Shl | LShr | AShr) && self.rng.chance(15) {
            std::mem::swap(&mut left, &mut right);
        }
        let val = self.binary(op, Flags::empty(), left, right).poison_if(overshifts);
        let (possible, certain) = match op {
            Add | Mul | Shl if val.is_non_negative() => {
                (Flags::NUW | Flags::NSW, Flags::NUW | Flags::NSW)
            }
            Add | Mul | Shl if val.is_bounded() => (Flags::NUW | Flags::NSW, Flags::NUW),
            Sub if left.is_non_negative() && right.is_non_negative() => {
                (Flags::NUW | Flags::NSW, Flags::NSW)
            }
            Add | Sub | Mul | Shl => (Flags::NUW | Flags::NSW, Flags::empty()),
            LShr | AShr => (Flags::EXACT, Flags::empty()),
            Or => (self.flags_since(18, Flags::DISJOINT), Flags::empty()),
            _ => (Flags::empty(), Flags::empty()),
        };
        let val = self.add_flags(val, possible, certain);
        self.offer(val);
        Some(())
    }

    pub(super) fn division(&mut self) -> Option<()> {
        let left = self.int_operand(true);
        // Native code would need a runtime library for wider divisions.
        if left.ty.width() < 5 || left.ty.width() > 64 && self.standalone {
            return None;
        }
        let op = self.rng.pick(&[
            BinaryOp::UDiv,
            BinaryOp::SDiv,
            BinaryOp::SDiv,
            BinaryOp::URem,
            BinaryOp::SRem,
            BinaryOp::SRem,
        ]);
        // The divisor is never 0, and never -1, which overflows.
        let right = if self.rng.chance(60) {
            let divisor = self.rng.pick(&[1i64, 2, 3, 4, 7, 10, -2, -3, -8]);
            self.constant(left.ty, divisor as u64)
        } else {
            let spread = self.operand(left.ty, false);
            let spread = self.bound(spread, 3);
            let base = self.rng.pick(&[1i64, 2, -5]);
            let base = self.constant(left.ty, base as u64);
            self.binary(BinaryOp::Add, Flags::empty(), spread, base)
        };
        let val = self.binary(op, Flags::empty(), left, right);
        let possible = if matches!(op, BinaryOp::UDiv | BinaryOp::SDiv) {
            Flags::EXACT
        } else {
            Flags::empty()
        };
        let val = self.add_flags(val, possible, Flags::empty());
        self.offer(val);
        Some(())
    }

    pub(super) fn integer_cast(&mut self) -> Option<()> {
        let val = self.take(|val| val.ty.is_int())?;
        let to = match self.int_type() {
            to if to != val.ty => to,
            Ty::I64 => Ty::I8,
            _ => Ty::I64,
        };
        let signed = self.rng.chance(55);
        let resized = self.resize(val, to, signed);
        let (possible, holds) = if to.width() < val.ty.width() {
            (self.flags_since(19, Flags::NUW | Flags::NSW), val.max <= to.unbounded() / 2)
        } else if signed {
            (Flags::empty(), true)
        } else {
            (self.flags_since(18, Flags::NNEG), val.is_non_negative())
        };
        let resized =
            self.add_flags(resized, possible, if holds { possible } else { Flags::empty() });
        self.offer(resized);
        Some(())
    }

    /// Confines an integer to a range so small that runs reach both its ends.
    pub(super) fn narrow(&mut self) -> Option<()> {
        let val = self.int_operand(true);
        let val = self.confine(val);
        self.offer(val);
        Some(())
    }

    fn confine(&mut self, val: Val) -> Val {
        let span = self.rng.pick(&[1, 2, 3, 3, 7, 15]);
        let val = self.bound(val, span);
        if self.rng.chance(45) {
            return val;
        }
        let base = self.partner(&val);
        self.binary(BinaryOp::Add, Flags::empty(), val, base)
    }

    pub(super) fn selection(&mut self) -> Option<()> {
        let then = if self.rng.chance(60) {
            self.take(|_| true)?
        } else {
            let ty = self.any_type();
            self.any_constant(ty)
        };
        let indefinite = self.rng.chance(30) && self.makes_poison();
        let otherwise = if indefinite { self.indefinite(then.ty) } else { self.partner(&then) };
        let condition = self.boolean(true);
        let (then, otherwise) =
            if self.rng.chance(50) { (then, otherwise) } else { (otherwise, then) };
        let val = self.select(condition, then, otherwise);
        self.offer(val);
        Some(())
    }

    /// Offers an integer that is poison on many runs but not all, which flags drawn at random seldom give.
    pub(super) fn overflow(&mut self) -> Option<()> {
        let left =
            self.input(|ty| matches!(ty, Ty::Int(3..))).unwrap_or_else(|| self.int_operand(true));
        let (op, flags, number) = self.rng.pick(&[
            (BinaryOp::Sub, Flags::NUW, 2),
            (BinaryOp::Add, Flags::NUW, u64::MAX - 1),
            (BinaryOp::Add, Flags::NSW, left.ty.unbounded() / 2),
            (BinaryOp::LShr, Flags::EXACT, 1),
        ]);
        let right = self.constant(left.ty, number);
        let val = self.binary(op, flags, left, right).poison_if(true);
        self.offer(val);
        Some(())
    }

    pub(super) fn freeze(&mut self) -> Option<()> {
        if self.uses(Feature::Poison, 50) {
            self.overflow();
        }
        let newest = self.frame.values.iter().rposition(|val| val.maybe_poison);
        let newest = newest.filter(|_| self.rng.chance(70));
        let mut val =
            newest.map(|index| self.frame.values[index]).or_else(|| self.take(|_| true))?;
        if matches!(val.ty, Ty::Int(3..)) && self.uses(Feature::Ranges, 60) {
            val = self.confine(val);
        }
        let frozen = Val { edges: val.edges, ..Val::new(self.builder().freeze(val.value), val.ty) };
        // Branching on a frozen value is defined, but every choice must then be tried, so that is rare.
        let frozen = frozen.poison_if(val.maybe_poison && self.rng.chance(80));
        self.offer(frozen);
        if frozen.ty.is_int() && self.rng.chance(70) {
            // Unlike those of undef, all uses of a frozen value must agree.
            let second_use = if self.rng.chance(65) {
                self.compare_integer(frozen, true).val
            } else {
                let other = if self.rng.chance(40) { frozen } else { self.partner(&frozen) };
                self.binary(BinaryOp::Sub, Flags::empty(), frozen, other)
            };
            self.offer(second_use);
        }
        Some(())
    }

    pub(super) fn integer_intrinsic(&mut self) -> Option<()> {
        if self.rng.chance(25) {
            return self.with_overflow();
        }
        let (name, operands, has_flag, since) = self.rng.pick(INTRINSICS);
        let first = self.int_operand(true);
        let ty = first.ty;
        if self.llvm < since || name == "bswap" && !ty.width().is_multiple_of(16) {
            return None;
        }
        let (mut args, mut maybe_poison, mut edges) =
            (vec![first.value], first.maybe_poison, first.edges);
        for _ in 1..operands {
            let other = if name == "expect" { self.any_constant(ty) } else { self.partner(&first) };
            args.push(other.value);
            maybe_poison |= other.maybe_poison;
            edges[self.rng.index(2)] = other.edges[0];
        }
        if has_flag {
            let poisons = self.uses(Feature::Poison, 50);
            args.push(if poisons { ConstId::TRUE } else { ConstId::FALSE }.into());
            maybe_poison |= poisons;
        }
        if name.starts_with("ct") {
            edges = [self.rng.below(2), u64::from(ty.width()) - self.rng.below(2)];
        }
        let id = self.type_id(ty);
        let result = self.intrinsic(name, id, &args);
        self.offer(Val { edges, maybe_poison, ..Val::new(result, ty) });
        Some(())
    }

    fn with_overflow(&mut self) -> Option<()> {
        let (name, op) = self.rng.pick(WITH_OVERFLOW);
        let left = self.int_operand(true);
        if left.ty.width() > 64 && self.standalone {
            return None;
        }
        let right = self.partner(&left);
        let ty = self.type_id(left.ty);
        let pair = self.module.ctx.struct_type(&[ty, TypeId::I1], false);
        let pair = self.intrinsic(name, pair, &[left.value, right.value]).into();
        let edges = [0, 1].map(|end| guess(op, left.edges[end], right.edges[end], left.ty.width()));
        let maybe_poison = left.maybe_poison || right.maybe_poison;
        let (result, overflow) =
            (self.builder().extract_value(pair, 0), self.builder().extract_value(pair, 1));
        self.offer(Val { edges, maybe_poison, ..Val::new(result, left.ty) });
        self.offer(Val::new(overflow, Ty::BOOL).poison_if(maybe_poison));
        Some(())
    }
}
