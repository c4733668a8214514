//! Calls: their signatures, their arguments and `musttail`.

use smallvec::SmallVec;

use super::flow::Place;
use super::typing::Operand;
use super::{Check, Verifier, require};
use crate::{
    AttrKind, AttrsId, Call, CallingConv, CastOp, Constant, Flags, Function, GlobalId, Inst, Op,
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
        let in_bundles = call.bundled_operands();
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
        let kinds = self.attribute_list(&call.attrs, inst.ty, &types)?;
        if kinds.has(AttrKind::StructRet) || kinds.has(AttrKind::SwiftError) {
            self.special_arguments(function, inst, call, wanted)?;
        }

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
                self.ordinary_signature(signature)?;
                if !callee
                    .constant
                    .is_some_and(|callee| matches!(ctx[callee].kind, Constant::Asm(_)))
                {
                    require!(
                        !matches!(inst.op, Op::CallBr(_)),
                        "`callbr` can call only `asm` or an intrinsic"
                    );
                    kinds.require_ordinary()?;
                }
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

    /// `fixed` is the number of parameters in the call's type.
    fn special_arguments(
        &self,
        function: &Function,
        inst: &Inst,
        call: &Call,
        fixed: usize,
    ) -> Check {
        let has = |set, kind| self.ctx.has_attr(set, kind);
        for (index, (&set, &arg)) in call.attrs.params().iter().zip(inst.args()).enumerate() {
            require!(
                index < fixed || !has(set, AttrKind::StructRet),
                "a variable argument cannot be `sret`"
            );
            let is_error_slot = match arg {
                Value::Inst(slot) => function[slot].flags.contains(Flags::SWIFTERROR),
                Value::Arg(slot) => has(function.attrs.param(slot as usize), AttrKind::SwiftError),
                Value::Const(_) => false,
            };
            require!(
                is_error_slot || !has(set, AttrKind::SwiftError),
                "a `swifterror` argument must be an `alloca` or a parameter that is `swifterror`"
            );
        }
        Ok(())
    }

    /// The type of a function or call that is no intrinsic.
    pub(super) fn ordinary_signature(&self, signature: &Signature) -> Check {
        for &ty in signature.params.iter().chain([&signature.result]) {
            require!(
                !matches!(ty, TypeId::METADATA | TypeId::TOKEN | TypeId::LABEL),
                "only an intrinsic can take or return {}",
                self.show(ty)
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
