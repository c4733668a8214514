//! `call`, `invoke` and `callbr`.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::lexer::{Kind, Token};
use super::parser::{Parser, Result};
use super::upgrade::{ImplicitCall, is_debug_intrinsic};
use crate::{AttrsId, Bundle, Call, CallingConv, Flags, Inst, InstId, Op, Tail, TypeId, Value};

/// What stands between the opcode and the callee.
struct Head<'a> {
    conv: CallingConv,
    result_attrs: AttrsId,
    address_space: u32,
    /// The function's type, or only its result.
    ty: TypeId,
    ty_start: Token<'a>,
}

impl<'a> Parser<'a> {
    pub(super) fn call(&mut self, tail: Option<Tail>) -> Result<Option<Inst>> {
        let flags = self.flags(Flags::FAST);
        let head = self.call_head()?;
        if self.token.kind == Kind::Global && is_debug_intrinsic(self.token.text) {
            let record = self.debug_call()?;
            self.scope.records.extend(record);
            return Ok(None);
        }
        Ok(Some(
            self.call_site(head, |call| Op::Call(Box::new(Call { tail, ..call })))?
                .with_flags(flags),
        ))
    }

    pub(super) fn invoke(&mut self) -> Result<Inst> {
        let head = self.call_head()?;
        let inst = self.call_site(head, |call| Op::Invoke(Box::new(call)))?;
        self.expect_word("to")?;
        let normal = self.label()?;
        self.expect_word("unwind")?;
        Ok(inst.with_blocks([normal, self.label()?]))
    }

    pub(super) fn callbr(&mut self) -> Result<Inst> {
        let head = self.call_head()?;
        let mut inst = self.call_site(head, |call| Op::CallBr(Box::new(call)))?;
        self.expect_word("to")?;
        inst.blocks.push(self.label()?);
        self.label_list(&mut inst)?;
        Ok(inst)
    }

    fn call_head(&mut self) -> Result<Head<'a>> {
        Ok(Head {
            conv: self.calling_convention()?,
            result_attrs: self.value_attributes()?,
            address_space: self.address_space(self.module.layout.program_address_space())?,
            ty_start: self.token,
            ty: self.type_or_void()?,
        })
    }

    fn call_site(&mut self, head: Head<'a>, op: impl FnOnce(Call) -> Op) -> Result<Inst> {
        let mut call = Call { conv: head.conv, ..Call::new(head.ty) };
        call.attrs.result = head.result_attrs;
        let mut inst = Inst::new(Op::Unreachable, head.ty, [self.callee(head.address_space)?]);

        let mut types = SmallVec::<[TypeId; 8]>::new();
        self.expect(b'(')?;
        self.list(b')', |parser| {
            // A `musttail` call passes its caller's variable arguments on.
            if !parser.eat_ellipsis()? {
                let ty = parser.ty()?;
                call.attrs.set_param(types.len(), parser.value_attributes()?);
                types.push(ty);
                inst.operands.push(parser.value(ty)?);
            }
            Ok(())
        })?;
        match self.module.ctx.signature(head.ty) {
            Some(signature) => inst.ty = signature.result,
            None => call.signature = self.signature(head.ty_start, head.ty, &types, false)?,
        }

        call.attrs.function = self.function_attributes()?.attrs;
        if self.eat(b'[') {
            self.list(b']', |parser| {
                let (tag, before) = (parser.string()?, inst.operands.len());
                parser.expect(b'(')?;
                parser.list(b')', |parser| {
                    parser.typed_value().map(|(_, value)| inst.operands.push(value))
                })?;
                call.bundles.push(Bundle { tag, len: (inst.operands.len() - before) as u32 });
                Ok(())
            })?;
        }
        inst.op = op(call);
        Ok(inst)
    }

    fn callee(&mut self, address_space: u32) -> Result<Value> {
        let ty = self.module.ctx.ptr_type(address_space);
        if self.word == "asm" {
            return self.inline_asm(TypeId::PTR).map(Value::Const);
        }
        if self.token.kind == Kind::Global
            && self.token.text.starts_with(b"llvm.")
            && let Some(function) = self.scope.function
            && let name = self.intern(self.token)
            && self.module.global_named(name).is_none()
        {
            self.advance();
            self.implicit_calls.push(ImplicitCall {
                name,
                function,
                inst: InstId::new(self.scope.next_inst),
            });
            return Ok(self.module.ctx.poison(ty).into());
        }
        self.value(ty)
    }
}
