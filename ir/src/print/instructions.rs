//! Instructions.

use super::Printer;
use crate::spellings::FLAGS;
use crate::{
    Access, Atomic, BlockId, Call, ConstId, Constant, Flags, Inst, InstId, Op, Tail, Type, TypeId,
    Value,
};

/// Splits a list that may be too short: operands of a module that is not valid may be missing.
fn split<T>(list: &[T], at: usize) -> (&[T], &[T]) {
    list.split_at(at.min(list.len()))
}

impl Printer<'_> {
    pub(super) fn type_of(&self, value: Value) -> Option<TypeId> {
        match value {
            Value::Const(constant) => Some(self.ctx[constant].ty),
            Value::Inst(inst) => Some(self.locals.function?.insts.get(inst)?.ty),
            Value::Arg(index) => Some(self.locals.function?.params.get(index as usize)?.ty),
        }
    }

    pub(super) fn value(&mut self, value: Value) {
        let slot = match value {
            Value::Const(constant) => return self.constant(constant),
            Value::Inst(inst) => self.locals.inst(inst),
            Value::Arg(index) => self.locals.param(index),
        };
        self.out.put("%").slot(self.ctx, slot);
    }

    pub(super) fn typed_value(&mut self, value: Value) {
        self.ty(self.type_of(value).unwrap_or(TypeId::VOID)).put(" ").value(value);
    }

    fn values(&mut self, values: &[Value]) -> &mut Self {
        self.list(values.iter().copied(), Self::value)
    }

    fn typed_values(&mut self, values: &[Value]) -> &mut Self {
        self.list(values.iter().copied(), Self::typed_value)
    }

    pub(super) fn block_name(&mut self, block: BlockId) {
        self.out.put("%").slot(self.ctx, self.locals.block(block));
    }

    fn labels(&mut self, blocks: &[BlockId]) -> &mut Self {
        self.list(blocks, |printer, &block| printer.put("label ").block_name(block))
    }

    /// The opcode with its flags and predicate.
    pub(super) fn opcode(&mut self, op: &Op, mut flags: Flags) {
        self.put(op.keyword());
        if let Op::Load(Access { atomic: Some(_), .. })
        | Op::Store(Access { atomic: Some(_), .. }) = op
        {
            self.put(" atomic");
        }
        if flags.contains(Flags::INBOUNDS) {
            flags.remove(Flags::NUSW);
        }
        for &(keyword, flag) in FLAGS {
            if flags.is_empty() {
                break;
            }
            if flags.contains(flag) {
                flags.remove(flag);
                self.put(" ").put(keyword);
            }
        }
        match op {
            Op::ICmp(predicate) => _ = self.put(" ").put(predicate.keyword()),
            Op::FCmp(predicate) => _ = self.put(" ").put(predicate.keyword()),
            _ => {}
        }
    }

    pub(super) fn index_path(&mut self, path: &[u32]) {
        path.iter().for_each(|&index| _ = self.out.put(", ").number(index));
    }

    pub(super) fn instruction(&mut self, id: InstId) {
        let Some(inst) = self.locals.function.and_then(|function| function.insts.get(id)) else {
            return;
        };
        if inst.ty != TypeId::VOID {
            self.value(id.into());
            self.put(" = ");
        }
        if let Some(tail) = inst.call().and_then(|call| call.tail) {
            self.put(tail.keyword()).put(" ");
        }
        self.opcode(&inst.op, inst.flags);
        match inst.call() {
            Some(call) => self.call(inst, call),
            None => self.operands(inst),
        }
        self.attachments(&inst.metadata, ", ");
    }

    fn operands(&mut self, inst: &Inst) {
        let Inst { op, operands, blocks, ty, .. } = inst;
        let (first, rest) = split(operands, 1);
        if !matches!(op, Op::Unreachable | Op::Fence(_)) {
            self.put(" ");
        }
        match op {
            Op::Ret if operands.is_empty() => _ = self.put("void"),
            Op::Br => {
                _ = self
                    .typed_values(operands)
                    .put(if operands.is_empty() { "" } else { ", " })
                    .labels(blocks)
            }
            Op::Switch => {
                let (default, destinations) = split(blocks, 1);
                self.typed_values(first).put(", ").labels(default).put(" [");
                for (&case, &block) in rest.iter().zip(destinations) {
                    self.put("\n    ").typed_values(&[case]).put(", ").labels(&[block]);
                }
                self.put("\n  ]");
            }
            Op::IndirectBr => _ = self.typed_values(operands).put(", [").labels(blocks).put("]"),
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => {
                _ = self.typed_values(first).put(", ").values(rest)
            }
            Op::Cast(_) => _ = self.typed_values(operands).put(" to ").ty(*ty),
            Op::VaArg => _ = self.typed_values(operands).put(", ").ty(*ty),
            Op::Phi => {
                self.ty(*ty).put(" ").list(inst.incoming(), |printer, (value, block)| {
                    printer.put("[ ").values(&[value]).put(", ").block_name(block);
                    printer.put(" ]");
                });
            }
            Op::Alloca { ty: allocated, align } => self.alloca(inst, *allocated, *align),
            Op::Load(access) => self.ty(*ty).put(", ").typed_values(operands).access(access),
            Op::Store(access) => self.typed_values(operands).access(access),
            Op::Gep { source, .. } => _ = self.ty(*source).put(", ").typed_values(operands),
            Op::Fence(atomic) => self.atomic(atomic),
            Op::CmpXchg { access, failure } => {
                self.typed_values(operands);
                access.atomic.iter().for_each(|atomic| self.atomic(atomic));
                self.put(" ").put(failure.keyword()).atomic_alignment(access);
            }
            Op::AtomicRmw(op, access) => {
                self.put(op.keyword()).put(" ").typed_values(operands);
                access.atomic.iter().for_each(|atomic| self.atomic(atomic));
                self.atomic_alignment(access);
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.typed_values(operands).index_path(path)
            }
            Op::LandingPad(clauses) => {
                self.ty(*ty).put(if inst.flags.contains(Flags::CLEANUP) {
                    "\n          cleanup"
                } else {
                    ""
                });
                for (clause, &operand) in clauses.iter().zip(operands) {
                    self.put("\n          ").put(clause.keyword()).put(" ").typed_value(operand);
                }
            }
            Op::CatchSwitch { unwinds_to_caller } => {
                let (handlers, unwind) =
                    split(blocks, blocks.len().saturating_sub(usize::from(!unwinds_to_caller)));
                self.put("within ")
                    .values(operands)
                    .put(" [")
                    .labels(handlers)
                    .put("]")
                    .unwind_destination(unwind);
            }
            Op::CatchPad | Op::CleanupPad => {
                _ = self.put("within ").values(first).put(" [").typed_values(rest).put("]")
            }
            Op::CatchRet => _ = self.put("from ").values(operands).put(" to ").labels(blocks),
            Op::CleanupRet => self.put("from ").values(operands).unwind_destination(blocks),
            _ => _ = self.typed_values(operands),
        }
    }

    fn unwind_destination(&mut self, block: &[BlockId]) {
        self.put(if block.is_empty() { " unwind to caller" } else { " unwind " }).labels(block);
    }

    fn alloca(&mut self, inst: &Inst, allocated: TypeId, align: u64) {
        self.ty(allocated);
        let is_one = |count: ConstId| {
            self.ctx[count].ty == TypeId::I32 && self.ctx[count].kind == Constant::Int(1)
        };
        if !matches!(*inst.operands, [Value::Const(count)] if is_one(count)) {
            self.put(", ").typed_values(&inst.operands);
        }
        self.out.put(", align ").number(align);
        if let Type::Ptr(space @ 1..) = self.ctx[inst.ty] {
            self.out.put(",").address_space(space);
        }
    }

    fn access(&mut self, access: &Access) {
        access.atomic.iter().for_each(|atomic| self.atomic(atomic));
        self.out.put(", align ").number(access.align);
    }

    fn atomic(&mut self, atomic: &Atomic) {
        if let Some(scope) = atomic.scope {
            self.put(" syncscope(").string(scope).put(")");
        }
        self.put(" ").put(atomic.ordering.keyword());
    }

    fn atomic_alignment(&mut self, access: &Access) {
        if self.dialect.release() >= 13 {
            self.out.put(", align ").number(access.align);
        }
    }

    fn call(&mut self, inst: &Inst, call: &Call) {
        let ctx = self.ctx;
        let (callee, rest) = split(&inst.operands, 1);
        let in_bundles = call.bundled_operands();
        let (args, mut bundled) = split(rest, rest.len().saturating_sub(in_bundles));

        self.calling_convention(call.conv).attributes(call.attrs.result);
        if let Some(&Type::Ptr(space)) =
            callee.first().and_then(|&callee| self.type_of(callee)).map(|ty| &ctx[ty])
            && (space != 0 || self.module.layout.program_address_space() != 0)
        {
            self.out.address_space(space);
        }
        // The short form takes the signature from the arguments, so it would hide a mismatch.
        let is_implied = ctx.signature(call.signature).is_some_and(|signature| {
            !signature.variadic
                && signature.result == inst.ty
                && signature
                    .params
                    .iter()
                    .map(|&ty| Some(ty))
                    .eq(args.iter().map(|&arg| self.type_of(arg)))
        });
        self.put(" ")
            .ty(if is_implied { inst.ty } else { call.signature })
            .put(" ")
            .values(callee)
            .put("(");
        self.list(args.iter().enumerate(), |printer, (index, &arg)| {
            printer
                .ty(printer.type_of(arg).unwrap_or(TypeId::VOID))
                .attributes(call.attrs.param(index))
                .put(" ")
                .value(arg);
        });
        let caller = self.locals.function.and_then(|function| ctx.signature(function.signature));
        let forwards =
            call.tail == Some(Tail::MustTail) && caller.is_some_and(|signature| signature.variadic);
        self.out.ellipsis(forwards, args.is_empty()).put(")");
        self.function_attributes(call.attrs.function);

        if !call.bundles.is_empty() {
            self.put(" [ ").list(&call.bundles, |printer, bundle| {
                let own;
                (own, bundled) = split(bundled, bundle.len as usize);
                printer.string(bundle.tag).put("(").typed_values(own).put(")");
            });
            self.put(" ]");
        }
        let (normal, others) = split(&inst.blocks, 1);
        match inst.op {
            Op::Invoke(_) => {
                _ = self.put("\n          to ").labels(normal).put(" unwind ").labels(others)
            }
            Op::CallBr(_) => {
                _ = self.put("\n          to ").labels(normal).put(" [").labels(others).put("]")
            }
            _ => {}
        }
    }
}
