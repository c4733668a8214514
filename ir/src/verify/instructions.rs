//! The operands and results of single instructions.

use smallvec::SmallVec;

use super::flow::Place;
use super::typing::{Operand, holds_floats};
use super::{Check, Verifier, require};
use crate::{
    Access, ConstId, Constant, Function, GlobalId, Inst, Op, Ordering, RmwOp, Type, TypeId,
};

impl Verifier<'_> {
    pub(super) fn instruction(&mut self, function: &Function, inst: &Inst, place: Place) -> Check {
        let mut operands = SmallVec::<[Operand; 8]>::new();
        for (index, &value) in inst.operands.iter().enumerate() {
            let operand =
                Operand { ty: function.type_of(self.ctx, value), constant: value.as_const() };
            require!(operand.ty != TypeId::VOID, "this uses an instruction that has no result");
            if let Some(constant) = operand.constant {
                self.constant_operand(inst, index, constant)?;
            }
            operands.push(operand);
        }
        if !inst.flags.is_empty() {
            self.flags(&inst.op, inst.flags, inst.ty)?;
        }
        let is_value =
            !matches!(self.ctx[inst.ty], Type::Function(_) | Type::Label | Type::Metadata);
        require!(is_value, "an instruction cannot give {}", self.show(inst.ty));
        self.block_count(inst)?;
        match &inst.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                self.call(function, inst, call, &operands, place)?
            }
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Unreachable => {
                self.terminator(function, inst, &operands)?
            }
            Op::Alloca { .. } | Op::Load(_) | Op::Store(_) | Op::VaArg => {
                self.memory(inst, &operands)?
            }
            Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) => {
                self.atomic_operation(inst, &operands)?
            }
            Op::Phi => {
                require!(
                    inst.ty != TypeId::TOKEN && inst.ty != TypeId::VOID,
                    "a phi cannot be {}",
                    self.show(inst.ty)
                );
                operands.iter().try_for_each(|operand| {
                    self.require_type("an incoming value", operand.ty, inst.ty)
                })?;
            }
            Op::Resume
            | Op::LandingPad(_)
            | Op::CatchSwitch { .. }
            | Op::CatchPad
            | Op::CleanupPad
            | Op::CatchRet
            | Op::CleanupRet => {
                self.exception_handling(function, inst, &operands)?;
            }
            op => self.pure_operation(op, inst.ty, &operands)?,
        }
        inst.metadata.0.iter().try_for_each(|&(kind, node)| self.attachment(inst, kind, node))
    }

    /// Some constants are no values, and may stand only in a call.
    #[inline]
    fn constant_operand(&mut self, inst: &Inst, index: usize, constant: ConstId) -> Check {
        let is_callee = || index == 0 && inst.call().is_some();
        match self.ctx[constant].kind {
            Constant::Global(GlobalId::Function(id)) => {
                // A constant is reported only at its first use, but a call relies on its callee.
                require!(self.module.contains(id.into()), "this uses a global that was removed");
                if self.module.name_of(id).starts_with(b"llvm.") {
                    let may_be_bundled = inst.call().is_some_and(|call| !call.bundles.is_empty());
                    require!(is_callee() || may_be_bundled, "an intrinsic can only be called");
                    return Ok(());
                }
            }
            Constant::Asm(_) => {
                require!(is_callee(), "`asm` can only be called");
            }
            Constant::Metadata(_) => {
                require!(
                    inst.call().is_some() || inst.is_pad(),
                    "only a call or a pad can take metadata"
                );
            }
            _ => {}
        }
        self.constant(constant)
    }

    fn block_count(&self, inst: &Inst) -> Check {
        let (blocks, operands) = (inst.blocks.len(), inst.operands.len());
        let fits = match inst.op {
            Op::Br => blocks == operands + 1,
            Op::Switch | Op::Phi => blocks == operands,
            Op::IndirectBr => true,
            Op::Invoke(_) => blocks == 2,
            Op::CallBr(_) => blocks >= 1,
            Op::CatchSwitch { unwinds_to_caller } => blocks > usize::from(!unwinds_to_caller),
            Op::CatchRet => blocks == 1,
            Op::CleanupRet => blocks <= 1,
            _ => blocks == 0,
        };
        require!(fits, "`{}` cannot name {blocks} blocks here", inst.op.keyword());
        Ok(())
    }

    pub(super) fn wrong_operands(&self, inst: &Inst) -> Check {
        Err(format!("`{}` cannot have {} operands", inst.op.keyword(), inst.operands.len()))
    }

    fn terminator(&self, function: &Function, inst: &Inst, operands: &[Operand]) -> Check {
        self.require_type("the result", inst.ty, TypeId::VOID)?;
        match (&inst.op, operands) {
            (Op::Ret, [] | [_]) => self.require_type(
                "what is returned",
                operands.first().map_or(TypeId::VOID, |result| result.ty),
                function.result,
            ),
            (Op::Br | Op::Unreachable, []) => Ok(()),
            (Op::Br, [condition]) => self.require_type("the condition", condition.ty, TypeId::I1),
            (Op::IndirectBr, [address]) => self.require_pointer("the address", address.ty),
            (Op::Switch, [condition, cases @ ..]) => {
                require!(
                    self.ctx.int_width(condition.ty).is_some(),
                    "`switch` needs an integer, not {}",
                    self.show(condition.ty)
                );
                let mut values = SmallVec::<[_; 16]>::new();
                for case in cases {
                    self.require_type("a case", case.ty, condition.ty)?;
                    let is_number = |&value: &ConstId| {
                        matches!(self.ctx[value].kind, Constant::Int(_) | Constant::WideInt(_))
                    };
                    values.push(
                        case.constant.filter(is_number).ok_or("a case must be a plain integer")?,
                    );
                }
                values.sort_unstable();
                match values.windows(2).find(|pair| pair[0] == pair[1]) {
                    Some(pair) => Err(format!(
                        "there are two cases for {}",
                        crate::print_const(self.module, pair[0])
                    )),
                    None => Ok(()),
                }
            }
            _ => self.wrong_operands(inst),
        }
    }

    fn memory(&mut self, inst: &Inst, operands: &[Operand]) -> Check {
        match (&inst.op, operands) {
            (&Op::Alloca { ty, align }, [count]) => {
                require!(
                    self.ctx.int_width(count.ty).is_some(),
                    "the number of elements cannot be {}",
                    self.show(count.ty)
                );
                require!(align.is_power_of_two(), "an alignment must be a power of two");
                self.require_pointer("the result", inst.ty)?;
                self.require_sized(ty)
            }
            (Op::Load(access), [pointer]) => {
                self.access(access, inst.ty, pointer, &[Ordering::Release, Ordering::AcqRel])
            }
            (Op::Store(access), [value, pointer]) => {
                self.require_type("the result", inst.ty, TypeId::VOID)?;
                self.access(access, value.ty, pointer, &[Ordering::Acquire, Ordering::AcqRel])
            }
            (Op::VaArg, [_]) => Ok(()),
            _ => self.wrong_operands(inst),
        }
    }

    fn access(
        &mut self,
        access: &Access,
        ty: TypeId,
        pointer: &Operand,
        forbidden: &[Ordering],
    ) -> Check {
        self.require_pointer("the address", pointer.ty)?;
        self.require_sized(ty)?;
        require!(access.align.is_power_of_two(), "an alignment must be a power of two");
        if let Some(atomic) = access.atomic {
            require!(
                !forbidden.contains(&atomic.ordering),
                "this access cannot be `{}`",
                atomic.ordering.keyword()
            );
            let is_scalar = matches!(
                self.ctx[self.ctx.scalar_type(ty)],
                Type::Int(_) | Type::Float(_) | Type::Ptr(_)
            );
            let bits = self.module.layout.size_in_bits(self.ctx, ty).unwrap_or(0);
            require!(
                is_scalar && bits >= 8 && bits.is_power_of_two(),
                "{} cannot be accessed atomically",
                self.show(ty)
            );
        }
        Ok(())
    }

    fn atomic_operation(&mut self, inst: &Inst, operands: &[Operand]) -> Check {
        let ctx = self.ctx;
        match (&inst.op, operands) {
            (Op::Fence(atomic), []) => {
                require!(
                    atomic.ordering > Ordering::Monotonic,
                    "a fence cannot be `{}`",
                    atomic.ordering.keyword()
                );
                self.require_type("the result", inst.ty, TypeId::VOID)
            }
            (Op::CmpXchg { access, failure }, [pointer, expected, new])
                if access.atomic.is_some() =>
            {
                self.require_type("the new value", new.ty, expected.ty)?;
                require!(
                    matches!(ctx[new.ty], Type::Int(_) | Type::Ptr(_)),
                    "`cmpxchg` does not work on {}",
                    self.show(new.ty)
                );
                let can_fail =
                    !matches!(failure, Ordering::Unordered | Ordering::Release | Ordering::AcqRel);
                require!(can_fail, "a failure cannot be `{}`", failure.keyword());
                require!(
                    ctx.members(inst.ty) == [new.ty, TypeId::I1],
                    "`cmpxchg` does not give {}",
                    self.show(inst.ty)
                );
                self.access(access, new.ty, pointer, &[Ordering::Unordered])
            }
            (Op::AtomicRmw(op, access), [pointer, value]) if access.atomic.is_some() => {
                let fits = match op {
                    RmwOp::Xchg => ctx.lanes(value.ty).is_none(),
                    RmwOp::FAdd
                    | RmwOp::FSub
                    | RmwOp::FMax
                    | RmwOp::FMin
                    | RmwOp::FMaximum
                    | RmwOp::FMinimum => holds_floats(ctx, value.ty),
                    _ => ctx.int_width(value.ty).is_some(),
                };
                require!(
                    fits,
                    "`atomicrmw {}` does not work on {}",
                    op.keyword(),
                    self.show(value.ty)
                );
                self.require_type("the result", inst.ty, value.ty)?;
                self.access(access, value.ty, pointer, &[Ordering::Unordered])
            }
            _ => self.wrong_operands(inst),
        }
    }
}
