//! Leaving a function by a `musttail` call.

use ir::{ModRef, Tail, Value};

use super::Generator;
use super::body::Scope;
use super::call::Style;
use super::contract::{Contract, Passing};
use super::signature::Lookalike;
use super::value::Val;
use crate::features::Feature;

impl Generator<'_> {
    pub(super) fn may_tail_call(&self) -> bool {
        let signature = &self.plans[self.frame.plan].signature;
        let in_memory = |param: &Contract| matches!(param, Contract::Pointer(flow) if matches!(flow.passing, Passing::ByVal | Passing::StructRet));
        // Code generators are known to mishandle `byval` in tail calls, which a program must not depend on.
        signature.extras.is_empty() && !(self.standalone && signature.params.iter().any(in_memory))
    }

    /// Leaves the function by a `musttail` call, if there is something of its type to call.
    pub(super) fn tail_call(&mut self, scope: Scope) -> Option<()> {
        self.may_tail_call().then_some(())?;
        let plan = &self.plans[self.frame.plan];
        let (family, lookalike) = (plan.family, plan.signature.lookalike);
        let twin = self
            .rng
            .find(&self.plans[..self.frame.plan], |plan| plan.family == family)
            .map(|twin| self.direct(twin));
        if let Some(twin) = twin.filter(|twin| self.may_call_once(twin)) {
            self.observe_unused(scope);
            self.call(twin, Style { depth: None, tail: true });
            return Some(());
        }
        // A library's result is partly its own choice.
        let lookalike = lookalike.filter(|_| self.frame.is_free() && !self.standalone)?;
        let name = self.library_name(lookalike);
        self.is_library(&name).then_some(())?;
        self.observe_unused(scope);
        self.flush_checksum();
        let result = match lookalike {
            Lookalike::Libm(ty) => self.call_libm(&name, ty, &[Value::Arg(0)]).0.into(),
            Lookalike::Memcmp => {
                let length = self.bound(Val::new(Value::Arg(2), self.size_type()), 7);
                self.frame.effects.footprint.arguments |= ModRef::READ;
                self.call_memcmp(&name, [Value::Arg(0), Value::Arg(1)], &length)
            }
        };
        self.last_inst().call_mut()?.tail = Some(Tail::MustTail);
        self.allow_poison_result();
        self.return_tail_result(result);
        Some(())
    }

    /// Tells the callers, which are yet to be built, not to rely on the result.
    pub(super) fn allow_poison_result(&mut self) {
        if let Some(Contract::Scalar(flow)) = &mut self.plans[self.frame.plan].result {
            flow.maybe_poison = true;
        }
    }

    pub(super) fn return_tail_result(&mut self, mut result: Value) {
        self.frame.tail_called = true;
        let contract = self.plans[self.frame.plan].result;
        // Since LLVM 13 the `ret` after a `musttail` call may also return undef.
        if self.uses(Feature::Undef, 45)
            && self.llvm >= 13
            && matches!(contract, Some(Contract::Scalar(_)))
        {
            self.allow_poison_result();
            result = self.module.ctx.undef(self.frame.function.result).into();
        }
        self.builder().ret(contract.map(|_| result));
    }
}
