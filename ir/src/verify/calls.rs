//! Calls: their signatures, intrinsics and `musttail`.

use smallvec::SmallVec;

use super::flow::Place;
use super::typing::Operand;
use super::{Check, Verifier, require};
use crate::intrinsics::Intrinsic;
use crate::{
    AttrKind, AttrsId, Call, CallingConv, CastOp, Constant, FuncId, Function, GlobalId, Inst, Op,
    Signature, Tail, TypeId, Value,
};

/// The attributes that change how an argument is passed.
const ABI_ATTRIBUTES: &[AttrKind] = {
    use AttrKind::*;
    &[StructRet, ByVal, InAlloca, InReg, SwiftSelf, SwiftAsync, SwiftError, Preallocated, ByRef]
};

impl Verifier<'_> {
    pub(super) fn call(
        &mut self,
        function: &Function,
        inst: &Inst,
        call: &Call,
        operands: &[Operand],
        place: Place,
    ) -> Check {
        let ctx = self.ctx;
        let in_bundles: usize = call.bundles.iter().map(|bundle| bundle.len as usize).sum();
        require!(
            in_bundles < operands.len(),
            "this call lacks a callee or the operands of a bundle"
        );
        let (callee, args) = (operands[0], &operands[1..operands.len() - in_bundles]);
        let signature = ctx.signature(call.signature).ok_or("a call needs a function type")?;
        self.require_pointer("the callee", callee.ty)?;
        self.require_type("the result", inst.ty, signature.result)?;
        let wanted = signature.params.len();
        let fits = args.len() == wanted || signature.variadic && args.len() > wanted;
        require!(
            fits,
            "this call has {} arguments, but its type has {wanted} parameters",
            args.len()
        );
        for (arg, &param) in args.iter().zip(signature.params.iter()) {
            self.require_type("an argument", arg.ty, param)?;
        }
        let types: SmallVec<[TypeId; 8]> = args.iter().map(|arg| arg.ty).collect();
        self.attribute_list(&call.attrs, inst.ty, &types)?;

        let direct = match callee.constant.and_then(|callee| ctx.as_global(callee)) {
            Some(GlobalId::Function(id)) => Some(id),
            _ => None,
        };
        if ctx.has_attr(call.attrs.function, AttrKind::Speculatable) {
            let agrees = direct.is_some_and(|id| {
                ctx.has_attr(self.module.functions[id].attrs.function, AttrKind::Speculatable)
            });
            require!(agrees, "a call can be `speculatable` only if its callee is");
        }
        let intrinsic = direct.filter(|&id| self.module.name_of(id).starts_with(b"llvm."));
        match intrinsic {
            Some(id) => self.intrinsic_call(function, inst, id, call, args)?,
            None => {
                require!(
                    !signature.params.contains(&TypeId::METADATA),
                    "only an intrinsic can take metadata"
                );
            }
        }
        match call.tail {
            Some(_) if !matches!(inst.op, Op::Call(_)) => {
                Err("only a `call` can be a tail call".to_owned())
            }
            Some(Tail::MustTail) => {
                self.musttail(function, call, signature, intrinsic.is_some(), place)
            }
            _ => Ok(()),
        }
    }

    fn intrinsic_call(
        &mut self,
        function: &Function,
        inst: &Inst,
        id: FuncId,
        call: &Call,
        args: &[Operand],
    ) -> Check {
        let (ctx, callee, name) = (self.ctx, &self.module.functions[id], self.module.name_of(id));
        require!(
            callee.signature == call.signature,
            "an intrinsic must be called with the type that it is declared with"
        );
        if self.seen_intrinsics[id].is_none() {
            let known = Intrinsic::find(name);
            let fits = known
                .zip(ctx.signature(call.signature))
                .is_none_or(|(known, signature)| known.overloads(ctx, signature).is_some());
            require!(fits, "`@{name}` cannot have the type {}", self.show(call.signature));
            self.seen_intrinsics[id] = Some(known);
        }
        let Some(known) = self.seen_intrinsics[id].flatten() else { return Ok(()) };
        let kind = |arg: &Operand| arg.constant.map(|constant| &ctx[constant].kind);
        for (index, arg) in args.iter().enumerate().filter(|&(index, _)| known.is_immediate(index))
        {
            let is_number = matches!(kind(arg), Some(Constant::Int(_) | Constant::Float(_)));
            require!(is_number, "argument {} of `@{name}` must be a plain number", index + 1);
        }
        if known.name.starts_with("lifetime.") && self.release >= 22 {
            let is_alloca = inst.args()[0]
                .as_inst()
                .is_some_and(|object| matches!(function[object].op, Op::Alloca { .. }));
            require!(
                is_alloca || kind(&args[0]) == Some(&Constant::Poison),
                "a lifetime marker takes only an `alloca` or poison"
            );
        }
        Ok(())
    }

    fn musttail(
        &self,
        caller: &Function,
        call: &Call,
        callee: &Signature,
        is_intrinsic: bool,
        place: Place,
    ) -> Check {
        let ctx = self.ctx;
        let own = ctx.signature(caller.signature).ok_or("the caller has no function type")?;
        require!(
            caller.conv == call.conv,
            "a `musttail` call must use its caller's calling convention"
        );
        require!(
            own.variadic == callee.variadic,
            "either both sides of a `musttail` call are variadic, or neither is"
        );
        self.require_type("the result of a `musttail` call", callee.result, own.result)?;

        let mut rest = &caller[place.block].insts[place.index as usize..];
        if let [result, cast, ..] = *rest
            && caller[cast].op == Op::Cast(CastOp::BitCast)
            && *caller[cast].operands == [Value::Inst(result)]
        {
            rest = &rest[1..];
        }
        let returns_result = matches!(*rest, [result, ret] if caller[ret].op == Op::Ret && match *caller[ret].operands {
            [Value::Const(constant)] => matches!(ctx[constant].kind, Constant::Undef | Constant::Poison),
            [returned] => returned == Value::Inst(result),
            _ => true,
        });
        require!(returns_result, "a `musttail` call must be followed by a `ret` of its result");

        // These conventions can pass any arguments to a tail call.
        if call.conv == CallingConv::Tail
            || matches!(call.conv, CallingConv::Other(text) if ctx[text] == "swifttailcc")
        {
            return Ok(());
        }
        require!(
            is_intrinsic || own.params == callee.params,
            "a `musttail` call must have its caller's parameter types"
        );
        for index in 0..own.params.len() {
            let (left, right) = (caller.attrs.param(index), call.attrs.param(index));
            let has = |set: AttrsId, kind| ctx.has_attr(set, kind);
            // A pointer type's own pointee stood in for these attributes' types in old releases, so those are not compared.
            let differs = ABI_ATTRIBUTES.iter().any(|&kind| has(left, kind) != has(right, kind));
            require!(
                !differs,
                "a `musttail` call must pass argument {} as its caller takes it",
                index + 1
            );
        }
        Ok(())
    }
}
