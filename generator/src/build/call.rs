//! Calls between the module's own functions: direct, indirect and recursive.

use ir::{BinaryOp, Call, Flags, IntPredicate, ModRef, Tail, Value};

use super::Generator;
use super::arguments::Passed;
use super::contract::{Contract, Passing, PointerFlow, Shape, members};
use super::effects::{Effects, Footprint};
use super::globals::is_interposable;
use super::pointer::{Pointer, Roots};
use super::signature::Lookalike;
use super::value::{Ty, Val};
use crate::features::Feature;

/// Roughly the most instructions that one call of a function should run.
const COST_LIMIT: u32 = 260;

/// A value that can be called.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub value: Value,
    /// The plans that it may be, as a set of bits.
    pub members: u32,
    /// Whether it may also be a function from outside the module.
    pub foreign: bool,
    pub used: bool,
}

/// How a call gets its arguments and ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    /// What a recursive call passes as its first argument.
    pub depth: Option<Value>,
    /// Whether it is a `musttail` call, whose result is returned.
    pub tail: bool,
}

impl Generator<'_> {
    pub(super) fn direct(&mut self, index: usize) -> Callee {
        let plan = &self.plans[index];
        let (address, replaceable) =
            plan.alias.filter(|_| self.rng.chance(50)).unwrap_or((plan.address, false));
        Callee {
            value: address.into(),
            members: 1 << index,
            foreign: replaceable && !self.standalone,
            used: false,
        }
    }

    /// Whether every function that the callee may be runs as it is written here.
    fn is_exact(&self, callee: &Callee) -> bool {
        self.standalone
            || !callee.foreign
                && !members(callee.members)
                    .any(|member| is_interposable(self.plans[member].linkage))
    }

    fn effects_of(&self, callee: &Callee) -> Effects {
        let mut effects =
            if self.is_exact(callee) { Effects::NONE } else { Effects::worst(Footprint::ANY) };
        members(callee.members).for_each(|member| effects.include(self.plans[member].effects));
        effects
    }

    fn cost_of(&self, callee: &Callee) -> u32 {
        members(callee.members)
            .map(|member| self.plans[member].cost)
            .max()
            .unwrap_or(0)
            .saturating_mul(self.frame.repeats)
    }

    /// Whether the call keeps to this function's footprint, and cannot start a recursion that never ends.
    fn may_call(&self, callee: &Callee) -> bool {
        let partner =
            self.plans[self.frame.plan].recursion.map_or(0, |recursion| 1 << recursion.callee);
        callee.members >> self.frame.plan == 0
            && callee.members & partner == 0
            && self.frame.allowed.other.contains(self.effects_of(callee).footprint.other)
    }

    /// As [`Self::may_call`], for a call that may use up the whole cost limit by itself.
    pub(super) fn may_call_once(&self, callee: &Callee) -> bool {
        self.may_call(callee) && self.cost_of(callee) <= COST_LIMIT
    }

    fn can_afford(&self, callee: &Callee) -> bool {
        let limit = if self.plans[self.frame.plan].recursion.is_some() {
            COST_LIMIT / 4
        } else {
            COST_LIMIT
        };
        self.frame.cost.saturating_add(self.cost_of(callee)) <= limit
    }

    /// Whether to repeat a call. Calls that differ in their constants are what specialization looks for.
    fn calls_again(&mut self, callee: &Callee, percent: u64) -> bool {
        if self.focus.repeats_calls {
            self.rng.chance(percent + 45) && self.cost_of(callee) <= COST_LIMIT / 2
        } else {
            self.rng.chance(percent) && self.can_afford(callee)
        }
    }

    pub(super) fn call_statement(&mut self) -> Option<()> {
        let built = &self.plans[..self.frame.plan];
        let uncalled = self.rng.find(built, |plan| !plan.called).filter(|_| self.rng.chance(50));
        let index = uncalled.or_else(|| self.rng.find(built, |_| true))?;
        let callee = self.direct(index);
        (self.may_call(&callee) && self.can_afford(&callee))
            .then(|| self.call(callee, Style::default()))?;

        if self.calls_again(&callee, 25) {
            self.call(callee, Style::default());
        }
        Some(())
    }

    pub(super) fn indirect_call(&mut self) -> Option<()> {
        if self.frame.callees.is_empty() {
            let contract = Contract::Callback(self.callback_flow(self.frame.plan)?);
            let value = self.supply(&contract, None);
            self.receive(&contract, value, true);
        }
        let index = self.rng.index(self.frame.callees.len());
        self.call_through(index)
    }

    pub(super) fn call_through(&mut self, index: usize) -> Option<()> {
        let callee = self.frame.callees[index];
        self.may_call_once(&callee).then_some(())?;
        self.frame.callees[index].used = true;
        self.call(callee, Style::default());
        Some(())
    }

    /// In the entry and `main`, calls whatever nothing has called yet, so that runs reach it.
    pub(super) fn call_the_uncalled(&mut self) {
        if !self.is_entry() {
            return;
        }
        for index in (0..self.frame.plan).rev() {
            if !self.plans[index].called {
                let callee = self.direct(index);
                self.call(callee, Style::default());
                if self.is_main() || self.calls_again(&callee, 50) {
                    self.call(callee, Style::default());
                }
            }
        }
    }

    /// The recursive call, if the plan has one, under a test that the first parameter is small and not zero.
    pub(super) fn recurse(&mut self) {
        let Some(recursion) = self.plans[self.frame.plan].recursion else { return };
        let (minus_one, limit) = (self.int(Ty::I32, u64::MAX), self.int(Ty::I32, recursion.depth));
        let depth = self.builder().binary(BinaryOp::Add, Flags::empty(), Value::Arg(0), minus_one);
        let deeper = self.builder().icmp(IntPredicate::Ult, depth, limit);
        let callee = Callee {
            value: self.plans[recursion.callee].address.into(),
            members: 1 << recursion.callee,
            foreign: false,
            used: false,
        };
        let tail = self.uses(Feature::MustTail, 50)
            && recursion.callee == self.frame.plan
            && self.may_tail_call();
        let calls = if !tail && recursion.depth == 2 && self.rng.chance(20) { 2 } else { 1 };
        self.frame.recursive_calls = 2 * calls - 1;
        self.frame.effects.opaque = true;
        self.guard(deeper, |this| {
            for _ in 0..calls {
                this.call(callee, Style { depth: Some(depth), tail });
            }
            tail
        });
    }

    pub(super) fn call(&mut self, callee: Callee, style: Style) {
        let index = members(callee.members).next().expect("a callee is some function");
        let (signature, mut result) =
            (self.plans[index].signature.clone(), self.plans[index].result);
        if let Some(Contract::Scalar(flow)) = &mut result {
            flow.maybe_poison = members(callee.members).any(|member| {
                self.plans[member].result.is_some_and(|result| result.may_be_poison())
            });
        }
        let (args, pointers) = self.arguments(index, style);
        if style.tail {
            self.flush_checksum();
        }

        let mut call = Call::new(signature.ty);
        call.conv = signature.conv;
        call.attrs = signature.abi.clone();
        let exact = self.is_exact(&callee);
        if exact && callee.members.is_power_of_two() && index < self.frame.plan {
            self.promise_call(&mut call, index);
        }
        if index != self.frame.plan || !exact {
            self.frame.effects.include(self.effects_of(&callee));
            self.frame.cost = self.frame.cost.saturating_add(self.cost_of(&callee));
        }
        for member in members(callee.members) {
            // A call by itself or its partner in recursion does not make a function reachable.
            self.plans[member].called |= style.depth.is_none() || member < self.frame.plan;
        }
        for passed in &pointers {
            self.note_access(&passed.pointer, passed.access);
            // Some objects exist only to be passed.
            if passed.fresh
                && (passed.exclusive || passed.pointer.ending.is_some() || self.rng.chance(55))
            {
                self.offer_pointer(passed.pointer);
            }
        }
        if style.tail {
            call.tail = Some(Tail::MustTail);
            let value = self.builder().call(call, callee.value, &args);
            if result.is_some_and(|result| result.may_be_poison()) {
                self.allow_poison_result();
            }
            return self.return_tail_result(value.into());
        }

        let uses_stack = self.frame.stack_escaped
            || pointers.iter().any(|passed| passed.pointer.roots.contains(Roots::STACK));
        if self.uses(Feature::Hints, 30) {
            call.tail =
                Some(if uses_stack || self.rng.chance(20) { Tail::NoTail } else { Tail::Tail });
        }
        if signature.lookalike == Some(Lookalike::Memcmp) {
            let value = self.builder().call(call, callee.value, &args);
            self.profile_length(&Val { max: 7, ..Val::new(args[2], self.size_type()) });
            return self.use_result(result, value.into(), &pointers, exact, false);
        }
        let catches = matches!(result, None | Some(Contract::Scalar(_)));
        let value = self.call_or_invoke(call, callee.value, &args, catches);
        let ignored = self.rng.chance(if self.plans[index].library_name { 65 } else { 10 });
        self.use_result(result, value, &pointers, exact, ignored);
    }

    fn use_result(
        &mut self,
        result: Option<Contract>,
        value: Value,
        pointers: &[Passed],
        exact: bool,
        ignored: bool,
    ) {
        match result.filter(|_| !ignored) {
            Some(Contract::Pointer(PointerFlow { shape: Shape::Echo(index), passing, .. })) => {
                let passed = pointers
                    .iter()
                    .find(|passed| passed.position == index as usize)
                    .expect("a pointer was passed")
                    .pointer;
                // The copy behind `byval` is gone, so its address is good only for comparing.
                let access =
                    if passing == Passing::ByVal { ModRef::empty() } else { passed.access };
                self.offer_view(Pointer {
                    value,
                    access,
                    twin: Some(passed.value),
                    compared: false,
                    ..passed
                });
            }
            // Beside `noundef`, a false claim would be undefined behaviour.
            Some(Contract::Scalar(flow)) if flow.maybe_poison => {
                let val = self.claim(Self::received(&flow, value, exact));
                self.offer(val);
            }
            Some(result) => self.receive(&result, value, exact),
            None => {}
        }
    }
}
