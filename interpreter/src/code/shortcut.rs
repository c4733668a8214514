//! Picks the op for an instruction. `None` means that it has no shortcut.

use ir::{
    Access, Attr, AttrKind, AttrList, AttrsId, BinaryOp, CallingConv, CastOp, Context, EntityRef,
    Flags, FuncId, Inst, IntPredicate, Name, Type, TypeId, Value,
};

use super::decode::Decoder;
use super::{Binary, FloatArithmetic, Op, SIGNED_WRAP, Site, Slot, Span, UNSIGNED_WRAP};
use crate::bits::{mask, sign_bit};
use crate::machine::{Machine, is_tail_call};
use crate::math::Format;
use crate::types::{Lane, LaneKind};

impl Machine<'_> {
    /// The [key](super::Body::key) of a definition.
    pub(crate) fn direct_key(&self, id: FuncId) -> u32 {
        let (ctx, function) = (&self.module.ctx, &self.module.functions[id]);
        let direct = needs_no_watching(ctx, &function.attrs) && !self.replaced.contains(&id);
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
    use AttrKind::{InReg, Memory, NoFree, NoRecurse, NoReturn, NoUndef, SignExt, ZeroExt};
    let kinds = |set: AttrsId| ctx[set].iter().filter_map(Attr::kind);
    let plain = |&set: &AttrsId| {
        set == AttrsId::EMPTY
            || kinds(set).all(|kind| matches!(kind, NoUndef | SignExt | ZeroExt | InReg))
    };
    attrs.params().iter().chain([&attrs.result]).all(plain)
        && !kinds(attrs.function).any(|kind| matches!(kind, Memory | NoFree | NoRecurse | NoReturn))
}

/// Whether metadata promises more of the result than that it is well defined.
fn constrains_result(inst: &Inst) -> bool {
    let promises = [
        Name::RANGE,
        Name::NONNULL,
        Name::ALIGN,
        Name::DEREFERENCEABLE,
        Name::DEREFERENCEABLE_OR_NULL,
    ];
    inst.metadata.0.iter().any(|(kind, _)| promises.contains(kind))
}

fn forbidden_wraps(flags: Flags) -> u8 {
    let bit = |flag, bit| if flags.contains(flag) { bit } else { 0 };
    bit(Flags::NUW, UNSIGNED_WRAP) | bit(Flags::NSW, SIGNED_WRAP)
}

fn unused(lane: Lane) -> u8 {
    (64 - lane.width) as u8
}

impl Decoder<'_, '_> {
    /// `next` is the instruction that follows in the block.
    pub(super) fn shortcut(&mut self, inst: &Inst, site: Site, next: Option<&Inst>) -> Option<Op> {
        let (to, edge, operands) = (site.result, site.edge, &inst.operands[..]);
        Some(match inst.op {
            ir::Op::Binary(op) => self.binary(op, inst, to)?,
            ir::Op::Cast(op) => self.cast(op, inst, to)?,
            ir::Op::ICmp(predicate) => self.compare(predicate, inst, site, next)?,
            ir::Op::FCmp(predicate) if inst.flags.is_empty() => {
                let double = self.lane_of(operands[0]).and_then(|lane| self.is_double(lane))?;
                Op::FloatCompare { slots: self.slots(inst, to)?, holds: predicate as u8, double }
            }
            ir::Op::Select if inst.flags.is_empty() => {
                self.lane(inst.ty)?;
                let [condition, then, otherwise] = [0, 1, 2].map(|n| self.slot(operands[n]));
                Op::Select { to, condition: condition?, then: then?, otherwise: otherwise? }
            }
            ir::Op::Freeze => {
                self.lane(inst.ty)?;
                Op::Freeze { to, from: self.slot(operands[0])? }
            }
            ir::Op::ExtractValue(ref indices) => {
                self.lane(inst.ty)?;
                let aggregate = self.type_of(operands[0]);
                self.machine.types.try_shape(aggregate)?;
                let word = self.machine.types.first_word_of(aggregate, indices).ok()?;
                Op::Move { to, from: self.slot(operands[0])? + word }
            }
            ir::Op::InsertValue(ref indices) => {
                self.lane_of(operands[1])?;
                let words = self.machine.types.try_shape(inst.ty)?.words;
                let words = u8::try_from(words).ok().filter(|&words| words <= 4)?;
                let at = self.machine.types.first_word_of(inst.ty, indices).ok()? as u8;
                let (from, member) = (self.slot(operands[0])?, self.slot(operands[1])?);
                Op::Insert { to, from, member, at, words }
            }
            ir::Op::Load(access) if !constrains_result(inst) => self.load(inst, access, to)?,
            ir::Op::Store(access) => self.store(inst, access)?,
            ir::Op::Alloca { ty, align } if !site.dormant => {
                self.lane(inst.ty)?;
                let count = self.machine.module.ctx.as_u64(operands[0].as_const()?)?;
                let size = self.machine.types.footprint(ty).ok()?.alloc_size.checked_mul(count)?;
                let size = u32::try_from(size).ok().filter(|&size| size <= 256)?;
                Op::Alloca { to, size, align: align.try_into().ok()? }
            }
            ir::Op::Gep { source, .. } => self.gep(source, inst, to)?,
            ir::Op::Br => match operands {
                [] => Op::Jump { edge },
                _ => Op::Branch { condition: self.slot(operands[0])?, edge },
            },
            ir::Op::Switch => self.switch(inst, edge)?,
            ir::Op::Call(ref call) if !constrains_result(inst) && inst.flags.is_empty() => {
                self.call(call, inst, to)?
            }
            ir::Op::Ret => match operands {
                [] => Op::ReturnVoid,
                _ => {
                    self.lane_of(operands[0])?;
                    Op::Return { from: self.slot(operands[0])? }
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

    fn slots(&mut self, inst: &Inst, to: Slot) -> Option<Binary> {
        Some(Binary { to, left: self.slot(inst.operands[0])?, right: self.slot(inst.operands[1])? })
    }

    /// Tells the two formats apart that the host computes in.
    fn is_double(&self, lane: Lane) -> Option<bool> {
        let format = lane.format().filter(|_| !self.machine.may_flush_subnormals(self.id))?;
        matches!(format, Format::Single | Format::Double).then_some(format == Format::Double)
    }

    fn binary(&mut self, op: BinaryOp, inst: &Inst, to: Slot) -> Option<Op> {
        use BinaryOp::*;
        let lane = self.lane(inst.ty)?;
        let slots = self.slots(inst, to)?;
        let (forbid, unused) = (forbidden_wraps(inst.flags), unused(lane));
        let exact = inst.flags.contains(Flags::EXACT);
        let float = |op| {
            let double = self.is_double(lane).filter(|_| inst.flags.is_empty())?;
            Some(if double { Op::Double { slots, op } } else { Op::Single { slots, op } })
        };
        Some(match op {
            Add if lane.width == 32 && forbid == SIGNED_WRAP => Op::AddInt { slots },
            Add if lane.width == 32 => Op::Add32 { slots, forbid },
            Add if lane.width == 64 => Op::Add64 { slots, forbid },
            Add => Op::Add { slots, forbid, unused },
            Sub if lane.width == 32 && forbid == SIGNED_WRAP => Op::SubInt { slots },
            Sub => Op::Sub { slots, forbid, unused },
            Mul => Op::Mul { slots, forbid, unused },
            Shl => Op::Shl { slots, forbid, unused },
            LShr => Op::LShr { slots, exact, unused },
            AShr => Op::AShr { slots, exact, unused },
            UDiv | URem if !exact => Op::UDiv { slots, remainder: op == URem },
            SDiv | SRem if !exact => Op::SDiv { slots, remainder: op == SRem, unused },
            And => Op::And { slots },
            Or => Op::Or { slots, disjoint: inst.flags.contains(Flags::DISJOINT) },
            Xor => Op::Xor { slots },
            FAdd => float(FloatArithmetic::Add)?,
            FSub => float(FloatArithmetic::Sub)?,
            FMul => float(FloatArithmetic::Mul)?,
            FDiv => float(FloatArithmetic::Div)?,
            _ => return None,
        })
    }

    fn cast(&mut self, op: CastOp, inst: &Inst, to: Slot) -> Option<Op> {
        let (input, output) = (self.lane_of(inst.operands[0])?, self.lane(inst.ty)?);
        let from = self.slot(inst.operands[0])?;
        Some(match op {
            CastOp::ZExt => {
                let nneg = inst.flags.contains(Flags::NNEG);
                Op::ZExt { to, from, forbidden: if nneg { sign_bit(input.width) } else { 0 } }
            }
            CastOp::SExt if (input.width, output.width) == (32, 64) => Op::WidenInt { to, from },
            CastOp::SExt => Op::SExt { to, from, unused: unused(input), kept: mask(output.width) },
            CastOp::Trunc => {
                let forbid = forbidden_wraps(inst.flags);
                Op::Trunc { to, from, forbid, unused: unused(input), unused_after: unused(output) }
            }
            CastOp::SiToFp | CastOp::UiToFp if inst.flags.is_empty() => {
                let (signed, double) = (op == CastOp::SiToFp, self.is_double(output)?);
                Op::IntToFloat { to, from, unused: unused(input), signed, double }
            }
            CastOp::FpExt | CastOp::FpTrunc if inst.flags.is_empty() => {
                self.is_double(input)?;
                Op::FloatToFloat { to, from, double: self.is_double(output)? }
            }
            CastOp::BitCast | CastOp::PtrToInt if input.width == output.width => {
                Op::Move { to, from }
            }
            _ => return None,
        })
    }

    fn compare(
        &mut self,
        predicate: IntPredicate,
        inst: &Inst,
        site: Site,
        next: Option<&Inst>,
    ) -> Option<Op> {
        use IntPredicate::*;
        let unused = unused(self.lane_of(inst.operands[0])?);
        let mut slots = self.slots(inst, site.result)?;
        if matches!(predicate, Ugt | Ule | Sgt | Sle) {
            (slots.left, slots.right) = (slots.right, slots.left);
        }
        let negate = matches!(predicate, Ne | Uge | Ule | Sge | Sle);
        let same_sign = inst.flags.contains(Flags::SAMESIGN);
        let branches =
            |next: &Inst| next.op == ir::Op::Br && next.operands[..] == [site.inst.into()];
        let fused = !same_sign && next.is_some_and(branches);
        // No edge is added between the comparison and its branch.
        let edge = site.edge;
        Some(match predicate {
            Eq | Ne if same_sign => return None,
            Eq | Ne if fused => Op::BranchEqual { slots, negate, unused, edge },
            Eq | Ne => Op::Equal { slots, negate, unused },
            Ult | Ule | Ugt | Uge if fused => Op::BranchBelow { slots, negate, unused, edge },
            Ult | Ule | Ugt | Uge => Op::Below { slots, negate, unused, same_sign },
            _ if fused && unused == 32 => Op::BranchLessInt { slots, negate, edge },
            _ if fused => Op::BranchLess { slots, negate, unused, edge },
            _ => Op::Less { slots, negate, unused, same_sign },
        })
    }

    /// The pointer's slot and the mask of misalignment, unless the access is atomic.
    fn access(&mut self, access: Access, pointer: Value) -> Option<(Slot, u32)> {
        self.lane_of(pointer).filter(|_| access.atomic.is_none())?;
        Some((self.slot(pointer)?, (access.align - 1).try_into().ok()?))
    }

    fn load(&mut self, inst: &Inst, access: Access, to: Slot) -> Option<Op> {
        let lane = self.lane(inst.ty).filter(|_| !inst.flags.contains(Flags::VOLATILE))?;
        let (pointer, misaligned) = self.access(access, inst.operands[0])?;
        let is_pointer = lane.kind == LaneKind::Pointer;
        Some(match lane.width {
            8 => Op::Load1 { to, pointer, misaligned },
            16 if !is_pointer => Op::Load2 { to, pointer, misaligned },
            32 => Op::Load4 { to, pointer, misaligned, is_pointer },
            64 => Op::Load8 { to, pointer, misaligned, is_pointer },
            _ => return None,
        })
    }

    fn store(&mut self, inst: &Inst, access: Access) -> Option<Op> {
        let lane = self.lane_of(inst.operands[0])?;
        let (pointer, misaligned) = self.access(access, inst.operands[1])?;
        let from = self.slot(inst.operands[0])?;
        Some(match (lane.width as u8, inst.flags.contains(Flags::VOLATILE)) {
            (8, false) => Op::Store1 { from, pointer, misaligned },
            (16, false) => Op::Store2 { from, pointer, misaligned },
            (32, false) => Op::Store4 { from, pointer, misaligned },
            (64, false) => Op::Store8 { from, pointer, misaligned },
            (width, volatile) => Op::StoreOther { from, pointer, misaligned, width, volatile },
        })
    }

    fn gep(&mut self, source: TypeId, inst: &Inst, to: Slot) -> Option<Op> {
        let ctx = &self.machine.module.ctx;
        self.lane(inst.ty)?;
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
        let args = Span::since(start, &self.machine.code.args);
        Some(match callee {
            Some(function) => Op::Call { function: function.index() as u32, key, to, args },
            None => Op::CallIndirect { callee: self.slot(inst.operands[0])?, key, to, args },
        })
    }
}
