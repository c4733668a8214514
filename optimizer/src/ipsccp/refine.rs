//! Improves instructions that are not constant, where the ranges of their operands allow.

use ir::{BinaryOp, CastOp, Context, Flags, Function, Inst, Op};

use super::faults;
use crate::range::{NoWrap, Range};
use crate::report::Run;
use crate::solver::Lattice;
use crate::types::range_width;

pub(super) enum Refinement {
    /// Flags to add.
    Flags(Flags),
    /// The unsigned twin of a signed operation, with all its flags.
    Unsigned(Op, Flags),
    /// The result is always the operand at this index.
    Operand(usize),
}

pub(super) fn refine(
    ctx: &Context,
    function: &Function,
    inst: &Inst,
    operand: impl Fn(usize) -> Lattice,
    run: Run,
) -> Option<Refinement> {
    let range = |index: usize| {
        operand(index).definite_range().or_else(|| {
            range_width(ctx, function.type_of(ctx, inst.operands[index])).map(Range::full)
        })
    };
    let non_negative = |index| operand(index).definite_range().is_some_and(Range::is_non_negative);
    let unsigned = |op, flags| Some(Refinement::Unsigned(op, flags));
    let flags = match inst.op {
        Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl)) => {
            let holds = range(0)?.flags_of(op, range(1)?);
            wrap_flags(NoWrap {
                unsigned: holds.unsigned
                    || holds.signed && run.planted(&faults::NUW_FROM_SIGNED_RANGE),
                ..holds
            })
        }
        Op::Cast(CastOp::Trunc) => wrap_flags(range(0)?.trunc_flags(ctx.int_width(inst.ty)?)),
        Op::Cast(CastOp::ZExt | CastOp::UiToFp) if non_negative(0) => Flags::NNEG,
        Op::Gep { .. }
            if inst.flags.intersects(Flags::INBOUNDS | Flags::NUSW)
                && (1..inst.operands.len()).all(non_negative) =>
        {
            Flags::NUW
        }
        Op::Cast(CastOp::SExt) if non_negative(0) => {
            return unsigned(Op::Cast(CastOp::ZExt), Flags::NNEG);
        }
        Op::Cast(CastOp::SiToFp) if non_negative(0) => {
            return unsigned(Op::Cast(CastOp::UiToFp), Flags::NNEG);
        }
        Op::Binary(BinaryOp::AShr) if non_negative(0) => {
            return unsigned(Op::Binary(BinaryOp::LShr), inst.flags);
        }
        Op::Binary(op @ (BinaryOp::SDiv | BinaryOp::SRem))
            if non_negative(0)
                && (non_negative(1) || run.planted(&faults::SDIV_DIVISOR_UNCHECKED)) =>
        {
            return unsigned(
                Op::Binary(if op == BinaryOp::SDiv { BinaryOp::UDiv } else { BinaryOp::URem }),
                inst.flags,
            );
        }
        Op::Binary(BinaryOp::And) => {
            let keeps_all = |value: usize| {
                Some(range(value)?.known_bits().1 & !range(1 - value)?.as_single()? == 0)
            };
            return (0..2).find(|&value| keeps_all(value) == Some(true)).map(Refinement::Operand);
        }
        Op::Select => {
            return operand(0)
                .definite_range()
                .map(|condition| Refinement::Operand(if condition.contains(1) { 1 } else { 2 }));
        }
        _ => return None,
    };
    (!inst.flags.contains(flags)).then_some(Refinement::Flags(flags))
}

fn wrap_flags(holds: NoWrap) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::NUW, holds.unsigned);
    flags.set(Flags::NSW, holds.signed);
    flags
}
