//! Constrained operations: they round as the mode says, and raise status flags.
//!
//! Under `fpexcept.strict` an operation must raise its flags, under `fpexcept.maytrap` it may, and
//! under `fpexcept.ignore` nobody looks. A library call with `strictfp` follows the rounding mode,
//! and nothing is known of its flags.
//!
//! LangRef makes an operation undefined that assumes another mode than the one in force. LLVM
//! gives such assumptions to code that it inlines, so here that only leaves the run in doubt.

use ir::{AttrKind, Context, Inst};

use super::{Evaluated, floats};
use crate::intrinsics::string_arguments;
use crate::machine::Machine;
use crate::math::{self, Direction, Exact, Exceptions, Format};
use crate::ops::{
    Code, Fault, FloatOp, Leeway, Number, Operation, Sign, exact_integer, exponent, from_u128,
    to_u128,
};

/// The floating-point environment as a run has left it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Status {
    pub rounding: Direction,
    /// The flags that every implementation raises, that some raise, and that a transformed
    /// program may raise. Each includes the one before.
    pub required: Exceptions,
    pub raised: Exceptions,
    pub allowed: Exceptions,
    /// Whether they depend on poison, undef or a choice.
    pub is_unknown: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Behaviour {
    Ignore,
    MayTrap,
    Strict,
}

#[derive(Clone, Copy)]
struct Constraint {
    /// `None` for the mode in force.
    rounding: Option<Direction>,
    /// `None` for a library call, and for `llvm.fptrunc.round`.
    behaviour: Option<Behaviour>,
}

fn constraint_of(ctx: &Context, inst: &Inst) -> Option<Constraint> {
    let mut is_constrained = ctx.has_attr(inst.call()?.attrs.function, AttrKind::StrictFp);
    let (mut rounding, mut behaviour) = (None, None);
    for text in string_arguments(ctx, inst) {
        if let Some(mode) = text.strip_prefix("round.") {
            rounding = Direction::ALL.into_iter().find(|direction| direction.name() == mode);
        }
        behaviour = match text {
            "fpexcept.ignore" => Some(Behaviour::Ignore),
            "fpexcept.maytrap" => Some(Behaviour::MayTrap),
            "fpexcept.strict" => Some(Behaviour::Strict),
            _ => behaviour,
        };
        is_constrained |= rounding.is_some() || behaviour.is_some();
    }
    is_constrained.then_some(Constraint { rounding, behaviour })
}

impl Machine<'_> {
    pub fn float_status(&self) -> Status {
        self.floats.status
    }

    /// As `feclearexcept` does. What was unknown stays so.
    pub fn clear_float_flags(&mut self) {
        let Status { rounding, is_unknown, .. } = self.floats.status;
        self.floats.status = Status { rounding, is_unknown, ..Status::default() };
    }

    fn constraint(&self) -> Option<Constraint> {
        constraint_of(&self.module.ctx, self.inst_at(self.stack.pc)?)
    }

    /// Whether the executing operation never gives a signaling NaN.
    pub(super) fn must_quiet(&self) -> bool {
        self.constraint().is_some_and(|constraint| constraint.behaviour > Some(Behaviour::Ignore))
    }

    pub(super) fn rounds_unusually(&self) -> bool {
        let named = self.constraint().and_then(|constraint| constraint.rounding);
        named.unwrap_or(self.floats.status.rounding) != Direction::ToNearest
    }

    /// Notes that the flags of the executing operation, if they count, are not known.
    pub(super) fn lose_track_of_status(&mut self) {
        self.floats.status.is_unknown |= self.constraint().is_some();
    }

    pub(super) fn evaluate_strictly(
        &mut self,
        op: FloatOp,
        operation: &Operation,
        numbers: &[Number],
    ) -> Evaluated {
        let in_force = self.floats.status.rounding;
        let constraint = self.constraint();
        let assumed = match constraint {
            Some(Constraint { rounding, behaviour: Some(_) }) => rounding,
            Some(_) => None,
            None => Some(Direction::ToNearest),
        };
        if assumed.is_some_and(|assumed| assumed != in_force) {
            self.choices.doubt();
        }
        let Some(Constraint { rounding, behaviour }) = constraint else {
            return operation.evaluate(numbers);
        };
        let (result, mut raised, optional) =
            evaluate(op, operation, numbers, rounding.unwrap_or(in_force));
        let is_signaling = self.inst_at(self.stack.pc).and_then(|inst| self.module.callee(inst));
        let is_signaling = is_signaling.is_some_and(|callee| {
            self.module.name_of(callee).starts_with(b"llvm.experimental.constrained.fcmps")
        });
        if floats(operation, numbers)
            .any(|(format, x)| format.is_signaling(x) || is_signaling && format.is_nan(x))
        {
            raised |= Exceptions::INVALID;
        }
        let status = &mut self.floats.status;
        status.is_unknown |= result.is_err() && !operation.flags.is_empty();
        status.allowed |= behaviour.map_or(Exceptions::all(), |_| raised | optional);
        if behaviour >= Some(Behaviour::MayTrap) {
            status.raised |= raised;
        }
        if behaviour == Some(Behaviour::Strict) {
            status.required |= raised;
        }
        result
    }
}

/// The result, the flags that it raises apart from those of NaN operands, and those that it may.
fn evaluate(
    op: FloatOp,
    operation: &Operation,
    numbers: &[Number],
    direction: Direction,
) -> (Evaluated, Exceptions, Exceptions) {
    let none = Exceptions::empty();
    let name = if let FloatOp::Libm(function) = op { function.name() } else { "" };
    let x = |index: usize| to_u128(&numbers[index]);
    let Some(format) = operation.output.format() else {
        return to_integer(op, operation, numbers, direction);
    };
    let result = operation.evaluate(numbers);
    let Ok((natural, leeway)) = &result else { return (result, none, none) };
    let (natural, leeway) = (to_u128(natural), *leeway);
    let with = |bits| {
        let leeway = if bits == natural || leeway == Leeway::None { leeway } else { Leeway::Open };
        Ok((from_u128(bits, operation.output), leeway))
    };
    let mut operands = floats(operation, numbers);
    if format.is_nan(natural) {
        let is_new = !operands.any(|(format, x)| format.is_nan(x));
        let optional = if numbers.len() == 3 { Exceptions::INVALID } else { none };
        return (result, if is_new { Exceptions::INVALID } else { none }, optional);
    }
    let exact = |index| Exact::of(operation.input.format().unwrap_or(format), x(index));
    let exact = match (op, name) {
        (FloatOp::Rem | FloatOp::MinMax(_), _) => return (result, none, none),
        (_, "floor" | "ceil" | "trunc" | "round" | "roundeven") => {
            return (result, none, Exceptions::INEXACT);
        }
        (_, "rint" | "nearbyint") => {
            let bits = math::round(format, x(0), direction.to_integer());
            let inexact = name == "rint" && bits != x(0);
            return (with(bits), if inexact { Exceptions::INEXACT } else { none }, none);
        }
        _ if !operands.all(|(format, x)| format.is_finite(x)) => {
            return (result, none, if name.is_empty() { none } else { Exceptions::INEXACT });
        }
        (FloatOp::Add, _) => exact(0).plus(exact(1)),
        (FloatOp::Sub, _) => exact(0).plus(Exact::of(format, math::neg(format, x(1)))),
        (FloatOp::Mul, _) => exact(0).times(exact(1)),
        (FloatOp::Div, _) if format.is_zero(x(1)) => {
            return (result, Exceptions::DIVIDE_BY_ZERO, none);
        }
        (FloatOp::Div, _) => exact(0).over(exact(1)),
        (FloatOp::Convert, _) => exact(0),
        (FloatOp::Ldexp(width), _) => exact(0).scale(exponent(&numbers[1], width)),
        (FloatOp::FromInt(sign), _) => {
            Exact::integer(exact_integer(&numbers[0], operation.input.width, sign))
        }
        (_, "fma") => exact(0).times(exact(1)).plus(exact(2)),
        (_, "sqrt") => exact(0).sqrt(),
        _ => {
            let leeway = if direction == Direction::ToNearest { leeway } else { Leeway::Open };
            return (Ok((from_u128(natural, operation.output), leeway)), none, Exceptions::all());
        }
    };
    if exact.is_zero() {
        let is_sum = matches!(op, FloatOp::Add | FloatOp::Sub) || name == "fma";
        let downward = is_sum && direction == Direction::Downward;
        let bits = if downward { downward_zero(op, format, numbers) } else { natural };
        return (with(bits), none, none);
    }
    let (bits, raised) = exact.round(format, direction);
    (with(bits), raised, none)
}

/// Rounding downward, a sum that is zero is negative unless both terms are positive.
fn downward_zero(op: FloatOp, format: Format, numbers: &[Number]) -> u128 {
    let x = |index: usize| to_u128(&numbers[index]);
    let signs = match op {
        FloatOp::Add => x(0) | x(1),
        FloatOp::Sub => x(0) | !x(1),
        _ => (x(0) ^ x(1)) | x(2),
    };
    signs & format.sign_mask()
}

fn to_integer(
    op: FloatOp,
    operation: &Operation,
    numbers: &[Number],
    direction: Direction,
) -> (Evaluated, Exceptions, Exceptions) {
    let none = Exceptions::empty();
    let (format, x) = (operation.input.format().expect("a float"), to_u128(&numbers[0]));
    let op = match op {
        FloatOp::RoundToInt(math::Rounding::NearestEven) => {
            FloatOp::RoundToInt(direction.to_integer())
        }
        FloatOp::RoundToInt(_) | FloatOp::ToInt(Sign::Signed | Sign::Unsigned) => op,
        _ => return (operation.evaluate(numbers), none, none),
    };
    let result = Operation { code: Code::Float(op), ..*operation }.evaluate(numbers);
    let is_whole = math::round(format, x, math::Rounding::Trunc) == x;
    match result {
        Err(Fault::Poison) | Ok((_, Leeway::Open)) => (result, Exceptions::INVALID, none),
        _ => (result, none, if is_whole { none } else { Exceptions::INEXACT }),
    }
}
