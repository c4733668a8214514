//! What a call passes.

use ir::{ConstId, ModRef, Value};
use smallvec::SmallVec;

use super::Generator;
use super::call::Style;
use super::contract::{Contract, Flow, Passing, PointerFlow, Shape};
use super::pointer::{Pointer, Roots};
use super::value::Ty;
use crate::features::Feature;

/// A pointer argument.
#[derive(Clone, Copy)]
pub(super) struct Passed {
    pub position: usize,
    pub pointer: Pointer,
    /// What the call may do through it.
    pub access: ModRef,
    /// Whether no other argument may alias it.
    pub exclusive: bool,
    /// Whether its object was made for this call.
    pub fresh: bool,
}

impl Generator<'_> {
    /// The arguments for a call of the plan `index`, and what is known of the pointers among them.
    pub(super) fn arguments(
        &mut self,
        index: usize,
        style: Style,
    ) -> (SmallVec<[Value; 6]>, SmallVec<[Passed; 3]>) {
        let signature = self.plans[index].signature.clone();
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
                (Contract::Scalar(flow), _) if own_params && self.rng.chance(80) => {
                    self.passed_on(&signature.params, flow, position)
                }
                (Contract::Scalar(flow), _)
                    if flow.maybe_poison
                        && self.llvm >= 12
                        && self.stresses(Feature::Poison, 55) =>
                {
                    self.sometimes_poison(flow)
                }
                _ => self.supply(param, None),
            });
        }
        for flow in &signature.extras {
            args.push(self.supply_scalar(flow, None).value);
        }
        (args, pointers)
    }

    /// A value of the flow that is poison on some runs, and that no optimizer takes for a constant.
    fn sometimes_poison(&mut self, flow: &Flow) -> Value {
        let (ty, other) = (self.type_id(flow.ty), self.flow_constant(flow).value);
        let (condition, poison) = (self.boolean(true).value, self.module.ctx.poison(ty).into());
        self.builder().select(condition, poison, other)
    }

    /// For a call to a function like this one: the parameter itself, or another that keeps to its flow.
    fn passed_on(&mut self, params: &[Contract], flow: &Flow, position: usize) -> Value {
        let fits = |other: &Contract| matches!(other, Contract::Scalar(other) if other.ty == flow.ty && (flow.maybe_poison || !other.maybe_poison));
        let free = !matches!(flow.shape, Shape::Range { .. });
        let other = match self.rng.below(10) {
            _ if !free => None,
            0..=2 => None,
            3..=4 => self.rng.find(params, fits),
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
            own.filter(|_| style.tail || own_params && !exclusive && self.rng.chance(65))
        {
            return passed(own, false);
        }
        let constant = matches!(flow.shape, Shape::Same | Shape::Few)
            || flow.shape == Shape::Mixed && self.rng.chance(50);
        let found = match flow.passing {
            Passing::NoAlias(Some(home)) if style.depth.is_none() => {
                Some(self.new_object(home.into(), flow.size, Roots::GLOBAL))
            }
            _ if exclusive => None,
            _ if flow.nullable && self.rng.chance(30) => {
                return passed(
                    Pointer::received(flow, ConstId::NULL.into(), Roots::empty()),
                    false,
                );
            }
            _ if !earlier.is_empty() && flow.shape != Shape::Same && self.rng.chance(60) => {
                Some(self.rng.pick(earlier))
                    .filter(|other| !other.exclusive)
                    .map(|other| other.pointer)
            }
            _ if constant && (flow.shape == Shape::Same || self.rng.chance(60)) => {
                Some(self.global_pointer(flow))
            }
            _ if self.rng.chance(35) => self.take_pointer(flow.size, access),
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
}
