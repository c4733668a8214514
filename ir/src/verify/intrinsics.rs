//! Calls to the intrinsics that are known. A declaration that nothing calls may have any type.

use super::typing::{Operand, holds_floats, holds_ints, holds_pointers};
use super::{Check, Verifier, require};
use crate::intrinsics::Intrinsic;
use crate::spellings::ALL_FLOAT_CLASSES;
use crate::{Call, Constant, Context, FuncId, Function, Inst, Op, Signature, Type, TypeId};

impl Verifier<'_> {
    pub(super) fn intrinsic_call(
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
                .is_none_or(|(known, signature)| self.fits_intrinsic(known, signature));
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
        require!(
            matches!(inst.op, Op::Call(_)) || known.name == "donothing",
            "`@{name}` cannot be the callee of `{}`",
            inst.op.keyword()
        );
        let number = |index: usize| args[index].constant.and_then(|number| ctx.as_u64(number));
        match known.name {
            "lifetime.start" | "lifetime.end" if self.release >= 22 => {
                let is_alloca = inst.args()[0]
                    .as_inst()
                    .is_some_and(|object| matches!(function[object].op, Op::Alloca { .. }));
                require!(
                    is_alloca || kind(&args[0]) == Some(&Constant::Poison),
                    "a lifetime marker takes only an `alloca` or poison"
                );
            }
            "smul.fix" | "smul.fix.sat" | "umul.fix" | "umul.fix.sat" => {
                let most = lane_width(ctx, inst.ty) - u32::from(known.name.starts_with('s'));
                require!(number(2) <= Some(most.into()), "the scale must be at most {most}");
            }
            "is.fpclass" if self.release >= 16 => {
                require!(number(1) <= Some(ALL_FLOAT_CLASSES), "this is no set of float classes");
            }
            "threadlocal.address" if self.release >= 19 => {
                let global = args[0].constant.and_then(|address| ctx.as_global(address));
                require!(
                    global.is_some_and(|global| {
                        self.module.contains(global)
                            && self.module.symbol(global).thread_local.is_some()
                    }),
                    "`@{name}` takes only a `thread_local` global"
                );
            }
            "va_start" if self.release >= 19 => {
                require!(
                    ctx.signature(function.signature).is_some_and(|own| own.variadic),
                    "only a variadic function can call `@{name}`"
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// The table of signatures, and what it cannot say about how overloaded types go together.
    fn fits_intrinsic(&self, known: Intrinsic, signature: &Signature) -> bool {
        let (ctx, Signature { result, params, .. }) = (self.ctx, signature);
        if known.overloads(ctx, signature).is_none() {
            return false;
        }
        let has_lanes_of = |param: usize| ctx.lanes(*result) == ctx.lanes(params[param]);
        match known.name {
            "bswap" => lane_width(ctx, *result).is_multiple_of(16),
            "scmp" | "ucmp" => lane_width(ctx, *result) > 1 && has_lanes_of(0),
            "lround" | "llround" | "lrint" | "llrint" => has_lanes_of(0),
            "masked.gather" => holds_pointers(ctx, params[0]) && has_lanes_of(0),
            "masked.scatter" => {
                holds_pointers(ctx, params[1]) && ctx.lanes(params[0]) == ctx.lanes(params[1])
            }
            "ptrmask" => {
                let Type::Ptr(space) = ctx[ctx.scalar_type(*result)] else { return false };
                let is_as_wide = lane_width(ctx, params[1]) == self.module.layout.index_bits(space);
                has_lanes_of(1) && (is_as_wide || self.release < 19)
            }
            name => match name.strip_prefix("vector.reduce.") {
                Some(operation) if operation.starts_with('f') => holds_floats(ctx, *result),
                Some(_) => holds_ints(ctx, *result),
                None => true,
            },
        }
    }
}

/// Of an integer or a vector of them.
fn lane_width(ctx: &Context, ty: TypeId) -> u32 {
    ctx.int_width(ctx.scalar_type(ty)).expect("the table of signatures asks for integers")
}
