//! Calls between the module's own functions: direct, indirect, recursive and in tail position.

use ir::{
    BinaryOp, Call, Clause, ConstId, Flags, Inst, IntPredicate, ModRef, Op, Tail, TypeId, Value,
};
use smallvec::SmallVec;

use super::Generator;
use super::body::Scope;
use super::contract::{Contract, Flow, Passing, PointerFlow, Shape, members};
use super::effects::{Effects, Footprint};
use super::globals::is_interposable;
use super::plan::Lookalike;
use super::pointer::{Pointer, Roots};
use super::value::{Ty, Val};
use crate::features::{Feature, Pass};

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

/// A pointer argument.
#[derive(Clone, Copy)]
struct Passed {
    position: usize,
    pointer: Pointer,
    /// What the call may do through it.
    access: ModRef,
    /// Whether no other argument may alias it.
    exclusive: bool,
    /// Whether its object was made for this call.
    fresh: bool,
}

/// How a call gets its arguments and ends.
#[derive(Clone, Copy, Default)]
struct Style {
    /// What a recursive call passes as its first argument.
    depth: Option<Value>,
    /// Whether it is a `musttail` call, whose result is returned.
    tail: bool,
}

impl Generator<'_> {
    fn direct(&mut self, index: usize) -> Callee {
        let plan = &self.plans[index];
        let (address, replaceable) =
            plan.alias.filter(|_| self.dice.chance(50)).unwrap_or((plan.address, false));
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
        if self.focus == Pass::Specialization {
            self.dice.chance(percent + 45) && self.cost_of(callee) <= COST_LIMIT / 2
        } else {
            self.dice.chance(percent) && self.can_afford(callee)
        }
    }

    pub(super) fn call_statement(&mut self) -> Option<()> {
        let built = &self.plans[..self.frame.plan];
        let uncalled = self.dice.find(built, |plan| !plan.called).filter(|_| self.dice.chance(50));
        let index = uncalled.or_else(|| self.dice.find(built, |_| true))?;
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
        let index = self.dice.index(self.frame.callees.len());
        self.call_through(index)
    }

    pub(super) fn call_through(&mut self, index: usize) -> Option<()> {
        let callee = self.frame.callees[index];
        (self.may_call(&callee) && self.cost_of(&callee) <= COST_LIMIT).then_some(())?;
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
        let calls = if !tail && recursion.depth == 2 && self.dice.chance(20) { 2 } else { 1 };
        self.frame.recursive_calls = 2 * calls - 1;
        self.frame.effects.opaque = true;
        self.guard(deeper, |this| {
            for _ in 0..calls {
                this.call(callee, Style { depth: Some(depth), tail });
            }
            tail
        });
    }

    fn may_tail_call(&self) -> bool {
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
            .dice
            .find(&self.plans[..self.frame.plan], |plan| plan.family == family)
            .map(|twin| self.direct(twin));
        if let Some(twin) =
            twin.filter(|twin| self.may_call(twin) && self.cost_of(twin) <= COST_LIMIT)
        {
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
        self.loosen_result();
        self.return_tail_result(result);
        Some(())
    }

    /// Tells the callers, which are yet to be built, not to rely on the result.
    fn loosen_result(&mut self) {
        if let Some(Contract::Scalar(flow)) = &mut self.plans[self.frame.plan].result {
            flow.loose = true;
        }
    }

    fn return_tail_result(&mut self, mut result: Value) {
        self.frame.tail_called = true;
        let contract = self.plans[self.frame.plan].result;
        // Since LLVM 13 the `ret` after a `musttail` call may also return undef.
        if self.uses(Feature::Undef, 45)
            && self.llvm >= 13
            && matches!(contract, Some(Contract::Scalar(_)))
        {
            self.loosen_result();
            result = self.module.ctx.undef(self.frame.function.result).into();
        }
        self.builder().ret(contract.map(|_| result));
    }

    fn call(&mut self, callee: Callee, style: Style) {
        let index = members(callee.members).next().expect("a callee is some function");
        let (signature, mut result) =
            (self.plans[index].signature.clone(), self.plans[index].result);
        if let Some(Contract::Scalar(flow)) = &mut result {
            flow.loose = members(callee.members)
                .any(|member| self.plans[member].result.is_some_and(|result| result.is_loose()));
        }
        let mut args: SmallVec<[Value; 6]> = SmallVec::new();
        let mut pointers: SmallVec<[Passed; 3]> = SmallVec::new();
        let own_params = style.tail || style.depth.is_some() && index == self.frame.plan;
        for (position, param) in signature.params.iter().enumerate() {
            args.push(match (param, style.depth) {
                (_, Some(depth)) if position == 0 => depth,
                // A depth that no optimizer can bound, and that the oracle's small inputs make matter.
                (Contract::Scalar(Flow { shape: Shape::Any, .. }), _)
                    if position == 0 && self.plans[index].recursion.is_some() && !style.tail =>
                {
                    let input = self
                        .input(|ty| matches!(ty, Ty::Int(2..)))
                        .unwrap_or_else(|| self.int_operand(false));
                    self.resize(input, Ty::I32, true).value
                }
                (Contract::Pointer(flow), _) => {
                    let passed =
                        self.pointer_argument(flow, position, &pointers, style, own_params);
                    pointers.push(passed);
                    passed.pointer.value
                }
                (Contract::Scalar(flow), _) if own_params && self.dice.chance(80) => {
                    self.passed_on(&signature.params, flow, position)
                }
                _ => self.supply(param, None),
            });
        }
        for flow in &signature.extras {
            args.push(self.supply_scalar(flow, None).value);
        }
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
                && (passed.exclusive || passed.pointer.ending.is_some() || self.dice.chance(55))
            {
                self.offer_pointer(passed.pointer);
            }
        }
        if style.tail {
            call.tail = Some(Tail::MustTail);
            let value = self.builder().call(call, callee.value, &args);
            if result.is_some_and(|result| result.is_loose()) {
                self.loosen_result();
            }
            return self.return_tail_result(value.into());
        }

        let uses_stack = self.frame.stack_escaped
            || pointers.iter().any(|passed| passed.pointer.roots.contains(Roots::STACK));
        if self.uses(Feature::Hints, 30) {
            call.tail =
                Some(if uses_stack || self.dice.chance(20) { Tail::NoTail } else { Tail::Tail });
        }
        if signature.lookalike == Some(Lookalike::Memcmp) {
            let value = self.builder().call(call, callee.value, &args);
            self.profile_length(&Val { max: 7, ..Val::new(args[2], self.size_type()) });
            return self.use_result(result, value.into(), &pointers, exact, false);
        }
        let catches = matches!(result, None | Some(Contract::Scalar(_)));
        let value = self.call_or_invoke(call, callee.value, &args, catches);
        let ignored = self.dice.chance(if self.plans[index].library_name { 65 } else { 10 });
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
            Some(Contract::Scalar(flow)) if flow.loose => {
                let val = self.claim(Self::received(&flow, value, exact));
                self.offer(val);
            }
            Some(result) => self.receive(&result, value, exact),
            None => {}
        }
    }

    /// For a call to a function like this one: the parameter itself, or another that keeps to its flow.
    fn passed_on(&mut self, params: &[Contract], flow: &Flow, position: usize) -> Value {
        let fits = |other: &Contract| matches!(other, Contract::Scalar(other) if other.ty == flow.ty && (flow.loose || !other.loose));
        let free = !matches!(flow.shape, Shape::Range { .. });
        let other = match self.dice.below(10) {
            _ if !free => None,
            0..=2 => None,
            3..=4 => self.dice.find(params, fits),
            // The parameters move up one place, and a new value comes in behind them.
            _ if params.get(position + 1).is_some_and(fits) => Some(position + 1),
            _ if position > 0 && fits(&params[position - 1]) => {
                return self.any_constant(flow.ty).value;
            }
            _ => None,
        };
        Value::Arg(other.unwrap_or(position) as u32)
    }

    fn pointer_argument(
        &mut self,
        flow: &PointerFlow,
        position: usize,
        earlier: &[Passed],
        style: Style,
        own_params: bool,
    ) -> Passed {
        let exclusive = matches!(flow.passing, Passing::NoAlias(_) | Passing::StructRet);
        let access = if flow.passing == Passing::ByVal { ModRef::READ } else { flow.access };
        let passed = |pointer, fresh| Passed { position, pointer, access, exclusive, fresh };
        let own = self
            .frame
            .pointers
            .iter()
            .find(|pointer| pointer.value == Value::Arg(position as u32))
            .copied();
        // A tail call cannot be given anything on the stack.
        if let Some(own) =
            own.filter(|_| style.tail || own_params && !exclusive && self.dice.chance(65))
        {
            return passed(own, false);
        }
        let constant = matches!(flow.shape, Shape::Same | Shape::Few)
            || flow.shape == Shape::Mixed && self.dice.chance(50);
        let found = match flow.passing {
            Passing::NoAlias(Some(home)) if style.depth.is_none() => {
                Some(self.new_object(home.into(), flow.size, Roots::GLOBAL))
            }
            _ if exclusive => None,
            _ if flow.nullable && self.dice.chance(30) => {
                return passed(
                    Pointer::received(flow, ConstId::NULL.into(), Roots::empty()),
                    false,
                );
            }
            _ if !earlier.is_empty() && flow.shape != Shape::Same && self.dice.chance(60) => {
                Some(self.dice.pick(earlier))
                    .filter(|other| !other.exclusive)
                    .map(|other| other.pointer)
            }
            _ if constant && (flow.shape == Shape::Same || self.dice.chance(60)) => {
                Some(self.global_pointer(flow))
            }
            _ if self.dice.chance(35) => self.take_pointer(flow.size, access),
            _ => None,
        };
        let fits = |pointer: &Pointer| {
            pointer.size >= flow.size
                && pointer.align >= flow.align()
                && (pointer.capturable || !flow.captured || flow.passing == Passing::ByVal)
                && self.may_access(pointer, access)
        };
        match found.filter(fits) {
            Some(pointer) => passed(pointer, false),
            None => passed(self.stack_object(flow.size), true),
        }
    }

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
        if !(catches && self.dice.chance(60)) {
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
}
