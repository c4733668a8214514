//! Calls that may unwind into a handler.

use ir::{Call, Clause, ConstId, Flags, Inst, Op, TypeId, Value};

use super::Generator;
use crate::features::Feature;

impl Generator<'_> {
    /// Emits the call, or an `invoke` whose handler resumes or, if it `catches`, may go on with a zero result.
    pub(super) fn call_or_invoke(
        &mut self,
        mut call: Call,
        callee: Value,
        args: &[Value],
        catches: bool,
    ) -> Value {
        if !self.uses(Feature::Invokes, 45) {
            return self.builder().call(call, callee, args).into();
        }
        self.frame.function.personality = Some(self.personality());
        call.tail = None;
        let ty = self.module.ctx.signature(call.signature).expect("a function type").result;
        let (from, normal, handler) = (self.frame.block, self.new_block(), self.new_block());
        let invoke = Inst::new(
            Op::Invoke(Box::new(call)),
            ty,
            std::iter::once(callee).chain(args.iter().copied()),
        );
        let result = self.builder().push(invoke.with_blocks([normal, handler])).into();
        self.enter(handler);
        let exception = self.module.ctx.struct_type(&[TypeId::PTR, TypeId::I32], false);
        if !(catches && self.rng.chance(60)) {
            let pad = self.builder().push(
                Inst::new(Op::LandingPad(Box::new([])), exception, []).with_flags(Flags::CLEANUP),
            );
            self.builder().push(Inst::new(Op::Resume, TypeId::VOID, [pad.into()]));
            self.enter(normal);
            return result;
        }
        self.builder().push(Inst::new(
            Op::LandingPad(Box::new([Clause::Catch])),
            exception,
            [ConstId::NULL.into()],
        ));
        self.builder().jump(normal);
        self.enter(normal);
        if ty == TypeId::VOID {
            return result;
        }
        let zero = self.module.ctx.zero(ty).into();
        self.builder().phi(ty, [(result, from), (zero, handler)]).into()
    }

    /// The function that decides how exceptions are handled.
    fn personality(&mut self) -> ConstId {
        let personality = self.declare("__gxx_personality_v0", TypeId::I32, &[], true);
        self.module.address_of(personality)
    }
}
