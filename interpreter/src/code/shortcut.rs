//! Picks the op for an instruction. `None` means that only the general path can execute it.

use ir::support::Support;
use ir::{
    Access, AttrList, BinaryOp, CallingConv, CastOp, Context, EntityRef, Flags, FuncId, Inst,
    IntPredicate, Type, TypeId, Value,
};

use super::decode::Decoder;
use super::{
    Binary, Call, Cast, FloatArithmetic, NSW, NUW, OTHER_FLAG, Op, Site, Slot, Span, Transfer,
};

use crate::machine::Machine;
use crate::stack::is_tail_call;

use crate::types::{Lane, LaneKind};

impl Machine<'_> {
    /// The [key](super::Body::key) of a definition.
    pub(crate) fn direct_key(&self, id: FuncId) -> u32 {
        let (ctx, function) = (&self.module.ctx, &self.module.functions[id]);
        let direct = needs_no_watching(ctx, &function.attrs) && !self.code.replaced.contains(&id);
        key(ctx, function.signature, function.conv).filter(|_| direct).unwrap_or(0)
    }
}

fn key(ctx: &Context, signature: TypeId, conv: CallingConv) -> Option<u32> {
    let conv = match conv {
        CallingConv::C => 1,
        CallingConv::Fast => 2,
        _ => return None,
    };
    (!ctx.signature(signature)?.variadic).then_some(4 * signature.index() as u32 + conv)
}

/// Whether well-defined arguments and a well-defined result keep all the promises, apart from
/// those that are looked up when a run unwinds or ends.
fn needs_no_watching(ctx: &Context, attrs: &AttrList) -> bool {
    let sets = attrs.params().iter().chain([&attrs.result, &attrs.function]);
    !sets
        .flat_map(|&set| &ctx[set])
        .any(|attr| matches!(ctx.attr_support(attr), Support::Checked | Support::Unmodelled))
}

/// Whether metadata promises more of a value than that it is well defined.
fn constrains_result(ctx: &Context, inst: &Inst) -> bool {
    inst.metadata.0.iter().any(|&(kind, _)| ctx.metadata_support(kind) == Support::Checked)
}

fn flags(inst: &Inst) -> u8 {
    let bit = |flags, bit| if inst.flags.intersects(flags) { bit } else { 0 };
    let other = Flags::EXACT | Flags::DISJOINT | Flags::SAMESIGN | Flags::NNEG;
    bit(Flags::NUW, NUW) | bit(Flags::NSW, NSW) | bit(other, OTHER_FLAG)
}

fn unused(lane: Lane) -> u8 {
    (64 - lane.width) as u8
}

impl Decoder<'_, '_> {
    pub(super) fn shortcut(&mut self, inst: &Inst, site: Site) -> Option<Op> {
        let (to, edge, operands) = (site.result, site.edge, &inst.operands[..]);
        Some(match inst.op {
            ir::Op::Binary(op) => self.binary(op, inst, to)?,
            ir::Op::Cast(op) => self.cast(op, inst, to)?,
            ir::Op::ICmp(predicate) => self.compare(predicate, inst, to)?,
            ir::Op::FCmp(predicate) if self.is_host_float(inst, self.type_of(operands[0])) => {
                Op::FloatCompare(self.operands(inst, to)?, predicate as u8)
            }
            ir::Op::Select if inst.flags.is_empty() => {
                self.lane(inst.ty)?;
                let [condition, then, otherwise] = [0, 1, 2].map(|n| self.slot(operands[n]));
                Op::Select { to, condition: condition?, then: then?, otherwise: otherwise? }
            }
            ir::Op::Freeze => Op::Freeze(self.operand(inst, to)?),
            ir::Op::ExtractValue(ref indices) => {
                self.lane(inst.ty)?;
                let aggregate = self.type_of(operands[0]);
                self.machine.types.try_shape(aggregate)?;
                let word = self.machine.types.first_word_of(aggregate, indices).ok()?;
                Op::Move(to, self.slot(operands[0])? + word)
            }
            ir::Op::InsertValue(ref indices) => {
                self.lane_of(operands[1])?;
                let words = self.machine.types.try_shape(inst.ty)?.words;
                let words = u8::try_from(words).ok().filter(|&words| words <= 4)?;
                let at = self.machine.types.first_word_of(inst.ty, indices).ok()? as u8;
                let (from, member) = (self.slot(operands[0])?, self.slot(operands[1])?);
                Op::Insert { to, from, member, at, words }
            }
            ir::Op::Load(access) if !constrains_result(&self.machine.module.ctx, inst) => {
                self.transfer(inst, access, to)?
            }
            ir::Op::Store(access) if !constrains_result(&self.machine.module.ctx, inst) => {
                let value = self.slot(operands[0])?;
                self.transfer(inst, access, value)?
            }
            ir::Op::Alloca { ty, align } if !site.dormant => {
                self.lane(inst.ty)?;
                let count = self.machine.module.ctx.as_u64(operands[0].as_const()?)?;
                let size = self.machine.types.footprint(ty).ok()?.alloc_size.checked_mul(count)?;
                let size = u32::try_from(size).ok().filter(|&size| size <= 256)?;
                Op::Alloca { to, size, align: align.try_into().ok()? }
            }
            ir::Op::Gep { source, .. } => self.gep(source, inst, to)?,
            ir::Op::Br => match operands {
                [] => Op::Jump { edge, target: 0 },
                _ => Op::Branch { condition: self.slot(operands[0])?, edge, targets: [0; 2] },
            },
            ir::Op::Switch => self.switch(inst, edge)?,
            ir::Op::Call(ref call)
                if !constrains_result(&self.machine.module.ctx, inst) && inst.flags.is_empty() =>
            {
                self.call(call, inst, to)?
            }
            ir::Op::Ret => match operands {
                [] => Op::ReturnVoid,
                _ => {
                    self.lane_of(operands[0])?;
                    Op::Return(self.slot(operands[0])?)
                }
            },
            _ => return None,
        })
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.function.type_of(&self.machine.module.ctx, value)
    }

    /// The lane of a type that is one scalar of one word.
    fn lane(&mut self, ty: TypeId) -> Option<Lane> {
        self.machine.types.try_shape(ty)?.single()
    }

    fn lane_of(&mut self, value: Value) -> Option<Lane> {
        self.lane(self.type_of(value))
    }

    fn operand(&mut self, inst: &Inst, to: Slot) -> Option<Cast> {
        let (input, output) = (self.lane_of(inst.operands[0])?, self.lane(inst.ty)?);
        let (from, flags) = (self.slot(inst.operands[0])?, flags(inst));
        Some(Cast { to, from, unused: unused(input), unused_after: unused(output), flags })
    }

    fn operands(&mut self, inst: &Inst, to: Slot) -> Option<Binary> {
        let unused = unused(self.lane_of(inst.operands[0])?);
        let (left, right) = (self.slot(inst.operands[0])?, self.slot(inst.operands[1])?);
        Some(Binary { to, left, right, unused, flags: flags(inst) })
    }

    /// Whether the host's arithmetic on the type is what the instruction asks for.
    fn is_host_float(&self, inst: &Inst, ty: TypeId) -> bool {
        [TypeId::FLOAT, TypeId::DOUBLE].contains(&ty)
            && inst.flags.is_empty()
            && self.machine.is_plain_float(self.id, inst)
    }

    fn binary(&mut self, kind: BinaryOp, inst: &Inst, to: Slot) -> Option<Op> {
        use BinaryOp::*;
        let op = self.operands(inst, to)?;
        let float = |kind| self.is_host_float(inst, inst.ty).then_some(Op::Float(op, kind));
        Some(match kind {
            Add if op.unused == 32 => Op::Add32(op),
            Add => Op::Add(op),
            Sub if op.unused == 32 => Op::Sub32(op),
            Sub => Op::Sub(op),
            Mul => Op::Mul(op),
            Shl => Op::Shl(op),
            LShr => Op::LShr(op),
            AShr => Op::AShr(op),
            UDiv if op.flags == 0 => Op::UDiv(op),
            SDiv if op.flags == 0 => Op::SDiv(op),
            URem => Op::URem(op),
            SRem => Op::SRem(op),
            And => Op::And(op),
            Or => Op::Or(op),
            Xor => Op::Xor(op),
            FAdd => float(FloatArithmetic::Add)?,
            FSub => float(FloatArithmetic::Sub)?,
            FMul => float(FloatArithmetic::Mul)?,
            FDiv => float(FloatArithmetic::Div)?,
            _ => return None,
        })
    }

    fn cast(&mut self, kind: CastOp, inst: &Inst, to: Slot) -> Option<Op> {
        let (op, input) = (self.operand(inst, to)?, self.type_of(inst.operands[0]));
        let is_float = |ty| self.is_host_float(inst, ty);
        Some(match kind {
            CastOp::ZExt => Op::ZExt(op),
            CastOp::SExt => Op::SExt(op),
            CastOp::Trunc => Op::Trunc(op),
            CastOp::SiToFp if is_float(inst.ty) => Op::SignedToFloat(op),
            CastOp::UiToFp if is_float(inst.ty) => Op::UnsignedToFloat(op),
            CastOp::FpExt | CastOp::FpTrunc if is_float(input) && is_float(inst.ty) => {
                Op::FloatToFloat(op)
            }
            CastOp::PtrToInt if op.unused == op.unused_after => Op::PtrToInt(to, op.from),
            CastOp::BitCast if op.unused == op.unused_after => Op::Move(to, op.from),
            _ => return None,
        })
    }

    fn compare(&mut self, predicate: IntPredicate, inst: &Inst, to: Slot) -> Option<Op> {
        use IntPredicate::*;
        let mut op = self.operands(inst, to)?;
        if matches!(predicate, Ugt | Ule | Sgt | Sle) {
            (op.left, op.right) = (op.right, op.left);
        }
        let negate = matches!(predicate, Ne | Uge | Ule | Sge | Sle);
        match predicate {
            Eq | Ne => (op.flags == 0).then_some(Op::Equal(op, negate)),
            Ult | Ule | Ugt | Uge => Some(Op::Below(op, negate)),
            Slt | Sle | Sgt | Sge => Some(Op::Less(op, negate)),
        }
    }

    /// A load into `value`, or a store of it.
    fn transfer(&mut self, inst: &Inst, access: Access, value: Slot) -> Option<Op> {
        let (&pointer, stored) = inst.operands.split_last()?;
        let is_simple = access.atomic.is_none() && !inst.flags.contains(Flags::VOLATILE);
        self.lane_of(pointer).filter(|_| is_simple)?;
        let lane = self.lane(stored.first().map_or(inst.ty, |&value| self.type_of(value)))?;
        let (pointer, misaligned) = (self.slot(pointer)?, (access.align - 1).try_into().ok()?);
        let op =
            Transfer { value, pointer, misaligned, is_pointer: lane.kind == LaneKind::Pointer };
        if op.is_pointer && lane.width != self.machine.memory.pointer_width {
            return None;
        }
        Some(match (stored, lane.width) {
            ([], 8) => Op::Load1(op),
            ([], 16) if !op.is_pointer => Op::Load2(op),
            ([], 32) => Op::Load4(op),
            ([], 64) => Op::Load8(op),
            ([_], 8) => Op::Store1(op),
            ([_], 16) => Op::Store2(op),
            ([_], 32) => Op::Store4(op),
            ([_], 64) => Op::Store8(op),
            _ => return None,
        })
    }

    fn gep(&mut self, source: TypeId, inst: &Inst, to: Slot) -> Option<Op> {
        let ctx = &self.machine.module.ctx;
        self.lane(inst.ty)?;
        let Type::Ptr(space) = ctx[inst.ty] else { return None };
        if self.machine.module.layout.index_bits(space) != self.machine.memory.pointer_width {
            return None;
        }
        let (mut ty, mut offset, mut variable) = (source, 0i64, None);
        let (mut forward, mut backward) = (inst.flags.contains(Flags::NUW), false);
        for (position, &index) in inst.operands[1..].iter().enumerate() {
            let constant = index.as_const().and_then(|c| i64::try_from(ctx.as_signed(c)?).ok());
            let step = if position > 0 && ctx.struct_body(ty).is_some() {
                let field = constant? as u64;
                let step = self.machine.types.offset_of(ty, field).ok()?;
                ty = ctx.element_type(ty, field)?;
                i64::try_from(step).ok()?
            } else {
                if position > 0 {
                    let Type::Array { element, .. } = ctx[ty] else { return None };
                    ty = element;
                }
                let scale = self.machine.types.footprint(ty).ok()?.alloc_size;
                let scale = u32::try_from(scale).ok().filter(|&scale| scale > 0)?;
                match constant {
                    Some(constant) => constant.checked_mul(scale.into())?,
                    None if variable.replace((index, scale)).is_none() => 0,
                    None => return None,
                }
            };
            (forward, backward) = (forward || step > 0, backward || step < 0);
            offset = offset.checked_add(step)?;
        }
        let base = self.slot(inst.operands[0])?;
        match variable {
            None if !(forward && backward) => Some(Op::Offset { to, base, offset }),
            Some((index, scale)) if !backward => {
                let (unused, offset) = (unused(self.lane_of(index)?), offset.try_into().ok()?);
                let index = self.slot(index)?;
                Some(Op::Index { to, base, index, scale, offset, unused, forward })
            }
            _ => None,
        }
    }

    fn switch(&mut self, inst: &Inst, edge: u32) -> Option<Op> {
        let unused = unused(self.lane_of(inst.operands[0])?);
        let condition = self.slot(inst.operands[0])?;
        let Machine { module, code, .. } = &mut *self.machine;
        let start = code.cases.len();
        for (case, edge) in inst.operands[1..].iter().zip(edge + 1..) {
            code.cases.push((module.ctx.as_u64(case.as_const()?)?, edge));
        }
        code.cases[start..].sort_unstable();
        Some(Op::Switch { condition, unused, edge, cases: Span::since(start, &code.cases) })
    }

    fn call(&mut self, call: &ir::Call, inst: &Inst, to: Slot) -> Option<Op> {
        let module = self.machine.module;
        let callee = module.callee(inst);
        if callee.is_some_and(|callee| module.functions[callee].is_declaration())
            || !needs_no_watching(&module.ctx, &call.attrs)
            || is_tail_call(call) && self.has_stack_objects
        {
            return None;
        }
        let key = key(&module.ctx, call.signature, call.conv)?;
        self.machine.types.try_shape(inst.ty)?;
        let start = self.machine.code.args.len();
        for &arg in inst.args() {
            let words = self.machine.types.try_shape(self.type_of(arg))?.words;
            let first = self.slot(arg)?;
            self.machine.code.args.extend(first..first + words);
        }
        let call = Call { key, to, args: Span::since(start, &self.machine.code.args) };
        Some(match callee {
            Some(function) => Op::Call(call, function.index() as u32),
            None => Op::CallIndirect(call, self.slot(inst.operands[0])?),
        })
    }
}
