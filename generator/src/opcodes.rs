//! Facts about opcodes that the builder and the mutator share.

use ir::{BinaryOp, CastOp, Flags, Inst, MemoryEffects, Module, Op, TypeId};

use crate::rng::Rng;

/// Operations that can stand in for each other.
const SIBLINGS: &[&[BinaryOp]] = {
    use BinaryOp::*;
    &[
        &[Add, Sub, Mul, And, Or, Xor],
        &[UDiv, SDiv, URem, SRem],
        &[Shl, LShr, AShr],
        &[FAdd, FSub, FMul, FDiv, FRem],
    ]
};

/// An operation that takes the same operands, and may be this one again.
pub(crate) fn sibling(rng: &mut Rng, op: &Op) -> Option<Op> {
    use CastOp::{SExt, SiToFp, UiToFp, ZExt};
    Some(match *op {
        Op::Binary(op) => Op::Binary(rng.pick(SIBLINGS.iter().find(|group| group.contains(&op))?)),
        Op::ICmp(_) => Op::ICmp(rng.pick(ir::IntPredicate::ALL)),
        Op::FCmp(_) => Op::FCmp(rng.pick(ir::FloatPredicate::ALL)),
        Op::Cast(SExt) => Op::Cast(ZExt),
        Op::Cast(ZExt) => Op::Cast(SExt),
        Op::Cast(SiToFp) => Op::Cast(UiToFp),
        Op::Cast(UiToFp) => Op::Cast(SiToFp),
        _ => return None,
    })
}

pub(crate) fn is_division(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
}

/// Whether the instruction gives a value that depends on its operands alone, and does nothing else.
pub(crate) fn is_pure(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Call(_) => module.callee(inst).is_some_and(|callee| {
            let memory = module.ctx.memory_effects(module.functions[callee].attrs.function);
            memory == MemoryEffects::NONE && inst.ty != TypeId::VOID && !inst.is_musttail()
        }),
        Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select => true,
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector | Op::Freeze => true,
        Op::ExtractValue(_) | Op::InsertValue(_) | Op::Gep { .. } => true,
        _ => false,
    }
}

/// The flags that the operation can have in that release.
pub(crate) fn possible_flags(op: &Op, llvm: u8) -> Flags {
    use BinaryOp::*;
    let (since, flags) = match op {
        Op::Binary(Add | Sub | Mul | Shl) => (0, Flags::NUW | Flags::NSW),
        Op::Binary(UDiv | SDiv | LShr | AShr) => (0, Flags::EXACT),
        Op::Binary(FAdd | FSub | FMul | FDiv | FRem) | Op::FCmp(_) | Op::FNeg => {
            (0, Flags::NNAN | Flags::NINF | Flags::NSZ)
        }
        Op::Binary(Or) => (18, Flags::DISJOINT),
        Op::Cast(CastOp::ZExt) => (18, Flags::NNEG),
        Op::Cast(CastOp::UiToFp) => (19, Flags::NNEG),
        Op::Cast(CastOp::Trunc) => (19, Flags::NUW | Flags::NSW),
        Op::ICmp(_) => (20, Flags::SAMESIGN),
        Op::Gep { .. } => (0, Flags::INBOUNDS),
        Op::Load(_) | Op::Store(_) => (0, Flags::VOLATILE),
        _ => return Flags::empty(),
    };
    if llvm >= since { flags } else { Flags::empty() }
}

/// What an instruction does, as an aim names it: its opcode, or the intrinsic or declared function that it calls.
pub fn operation_name<'a>(module: &'a Module, inst: &Inst) -> &'a str {
    let callee = module.callee(inst).filter(|&callee| module.functions[callee].is_declaration());
    let Some(name) = callee.and_then(|callee| str::from_utf8(module.name_of(callee)).ok()) else {
        return inst.op.keyword();
    };
    let Some(rest) = name.strip_prefix("llvm.") else { return name };
    // The name of each overloaded type has a digit.
    let is_type = |&(dot, _): &(usize, &str)| {
        rest[dot + 1..]
            .split('.')
            .next()
            .is_some_and(|word| word.contains(|c: char| c.is_ascii_digit()))
    };
    match &rest[..rest.match_indices('.').find(is_type).map_or(rest.len(), |found| found.0)] {
        "trunc" => "llvm.trunc",
        base => base,
    }
}
