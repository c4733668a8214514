//! The flags that allow an expression to be rewritten, and `!fpmath`.
//!
//! An operation gives what it would without them. The result is open only where its flag has
//! something to act on:
//!
//! | flag | acts on |
//! |---|---|
//! | `contract` | an operand that another `contract` operation rounded, other than a sum |
//! | `arcp` | a quotient that the reciprocal would change; a product or quotient with another `arcp` quotient |
//! | `afn` | a call of a math function |
//! | `reassoc` | everything, but for a lone operation in a sum or product of distinct inputs |
//!
//! An operand is known by its value, so it is recognized after memory, phis, calls and negations.
//!
//! With [`Environment::rewrites`](crate::Environment), a run makes one such rewrite wherever it
//! can. That is how a flag that only the target has comes to show.

use ir::{BinaryOp, Constant, Context, Flags, Function, Inst, Md, Op, Value};
use rustc_hash::FxHashSet;

use super::floats;
use crate::machine::{Machine, Operand, Operands};
use crate::math::{self, Format, Libm};
use crate::ops::{Code, FloatOp, Leeway, Number, Operation, from_u128, to_u128};
use crate::reg::{Reg, Regs};
use crate::stop::Run;

pub(super) const FLAGS: Flags =
    Flags::REASSOC.union(Flags::CONTRACT).union(Flags::ARCP).union(Flags::AFN);

/// Past this many values, every one is taken to be provisional.
const MOST_PROVISIONAL: usize = 1 << 12;
/// How many units in the last place an approximation under `afn` is off: more than any libm.
const APPROXIMATION: u32 = 32;
/// The most neighbours on either side of a result that are listed, and the most that are skipped.
const MOST_LISTED_STEPS: f64 = 32.0;
const MOST_STEPS: f64 = 1024.0;
const MOST_LEAVES: usize = 16;

/// What made a value that a later operation may take in another form.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Maker {
    /// With `contract`.
    Product,
    Function,
    /// With `arcp`.
    Quotient,
}

/// The magnitudes of such values, in the widest format.
#[derive(Default)]
pub(super) struct Provisional(FxHashSet<(Maker, u128)>);

impl Provisional {
    fn key(maker: Maker, (format, x): (Format, u128)) -> (Maker, u128) {
        (maker, math::convert(format, Format::Quad, math::abs(format, x)))
    }

    fn add(&mut self, maker: Maker, value: (Format, u128)) {
        if self.0.len() < MOST_PROVISIONAL {
            self.0.insert(Self::key(maker, value));
        }
    }

    fn has(&self, maker: Maker, value: (Format, u128)) -> bool {
        self.0.len() == MOST_PROVISIONAL || self.0.contains(&Self::key(maker, value))
    }
}

/// The error that `!fpmath` allows the instruction, in units of the last place.
pub(super) fn accuracy(ctx: &Context, inst: &Inst) -> Option<f64> {
    let &(_, node) = inst.metadata.0.iter().find(|&&(kind, _)| ctx[kind] == "fpmath")?;
    Some(match ctx.tuple_operands(node) {
        &[Md::Const(ulps), ..] if let Constant::Float(bits) = ctx[ulps].kind => {
            Format::Single.to_f64(bits & u128::from(u32::MAX))
        }
        _ => 0.0,
    })
}

/// Whether the instruction has anything that [`Environment::rewrites`](crate::Environment) acts on.
pub fn allows_rewrites(ctx: &Context, inst: &Inst) -> bool {
    inst.flags.intersects(FLAGS) || accuracy(ctx, inst).is_some()
}

fn is_normal(format: Format, x: u128) -> bool {
    format.is_finite(x) && !format.is_zero(x) && !format.is_subnormal(x)
}

fn by_reciprocal(format: Format, a: u128, b: u128) -> u128 {
    math::mul(format, a, math::div(format, format.one(), b))
}

fn toward_zero(format: Format, x: u128, steps: u32) -> u128 {
    let size = (0..steps).fold(math::abs(format, x), |x, _| format.next_down(x));
    if format.is_negative(size) { x } else { math::copysign(format, size, x) }
}

fn is_approximable(op: FloatOp) -> bool {
    const EXACT: [&str; 8] =
        ["floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "fma"];
    matches!(op, FloatOp::Powi(_)) || matches!(op, FloatOp::Libm(f) if !EXACT.contains(&f.name()))
}

/// Collects the parameters that `value` combines by `op` without flags. Fails at anything else.
fn collect_inputs(function: &Function, op: &Op, value: Value, inputs: &mut Vec<u32>) -> bool {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        match value {
            Value::Arg(index) if !inputs.contains(&index) => inputs.push(index),
            Value::Inst(id)
                if function[id].op == *op
                    && *op != Op::Binary(BinaryOp::FSub)
                    && !function[id].flags.contains(Flags::REASSOC)
                    && pending.len() + inputs.len() < MOST_LEAVES =>
            {
                pending.extend(&function[id].operands);
            }
            _ => return false,
        }
    }
    true
}

impl Machine<'_> {
    /// Adjusts the result of the executing instruction to its flags and its `!fpmath`.
    pub(super) fn allow_rewrites(
        &mut self,
        op: FloatOp,
        operation: &Operation,
        numbers: &[Number],
        is_tainted: bool,
        (number, leeway): (&mut Number, &mut Leeway),
    ) {
        let ulps = self.inst_at(self.stack.pc).and_then(|inst| accuracy(&self.module.ctx, inst));
        if !operation.flags.intersects(FLAGS) && ulps.is_none() {
            return;
        }
        let result = operation.output.format().map(|format| (format, to_u128(number)));
        if self.may_be_rewritten(op, operation, numbers, is_tainted, result) {
            *leeway = Leeway::Open;
        }
        let Some((format, x)) = result else { return };
        if self.environment.rewrites {
            let other = match (op, ulps) {
                (_, Some(ulps)) => toward_zero(format, x, (ulps - 0.5).min(MOST_STEPS) as u32),
                (FloatOp::Div, _) if operation.flags.contains(Flags::ARCP) => {
                    by_reciprocal(format, to_u128(&numbers[0]), to_u128(&numbers[1]))
                }
                _ if operation.flags.contains(Flags::AFN) && is_approximable(op) => {
                    toward_zero(format, x, APPROXIMATION)
                }
                _ => x,
            };
            if is_normal(format, x) && is_normal(format, other) {
                *number = from_u128(other, operation.output);
            }
        } else if let Some(ulps) = ulps.filter(|_| *leeway != Leeway::AnyNan) {
            // Below a power of two, the neighbours are half a unit apart.
            let steps = 2.0 * (ulps + 0.5).ceil();
            let mut all = floats(operation, numbers).chain(result);
            let is_listed = *leeway == Leeway::None
                && steps <= MOST_LISTED_STEPS
                && all.all(|(format, x)| is_normal(format, x));
            *leeway = if is_listed { Leeway::Within(steps as u32) } else { Leeway::Open };
        }
    }

    fn may_be_rewritten(
        &mut self,
        op: FloatOp,
        operation: &Operation,
        numbers: &[Number],
        is_tainted: bool,
        result: Option<(Format, u128)>,
    ) -> bool {
        let has = |flag| operation.flags.contains(flag);
        let mut open = has(Flags::AFN) && is_approximable(op)
            || has(Flags::REASSOC) && !self.has_nothing_to_reassociate();
        let known = &mut self.floats.provisional;
        let (operands, x) = (floats(operation, numbers), |index: usize| to_u128(&numbers[index]));
        let takes = |maker| operands.clone().any(|operand| known.has(maker, operand));
        if has(Flags::CONTRACT) && !op.keeps_bits() {
            open |=
                is_tainted || takes(Maker::Function) || op != FloatOp::Mul && takes(Maker::Product);
        }
        let Some((format, bits)) = result else { return open };
        if has(Flags::ARCP) {
            open |= match op {
                FloatOp::Mul => takes(Maker::Quotient),
                FloatOp::Div => {
                    known.has(Maker::Quotient, (format, x(1)))
                        || by_reciprocal(format, x(0), x(1)) != bits
                }
                _ => false,
            };
            if op == FloatOp::Div {
                known.add(Maker::Quotient, (format, bits));
            }
        }
        if has(Flags::CONTRACT) {
            let error = || math::fma(format, x(0), x(1), math::neg(format, bits));
            match op {
                FloatOp::Mul if is_normal(format, bits) && format.is_zero(error()) => {}
                FloatOp::Mul | FloatOp::Neg | FloatOp::Abs => {
                    known.add(Maker::Product, (format, bits))
                }
                // `x + x` may become a product, which can only round by overflowing.
                FloatOp::Add | FloatOp::Sub if !format.is_inf(bits) => {}
                _ => known.add(Maker::Function, (format, bits)),
            }
        }
        open
    }

    /// Whether the executing instruction is the only one with `reassoc` in a sum or product of
    /// distinct arguments from outside. LLVM asks no flag of the operands when it folds constants
    /// or cancels terms, and any other operand may turn out to be one of those.
    fn has_nothing_to_reassociate(&self) -> bool {
        let Some(place) = self.place().filter(|_| self.stack.frames.len() == 1) else {
            return false;
        };
        let function = &self.module.functions[place.function];
        let (inst, mut inputs) = (&function[place.inst], Vec::new());
        matches!(inst.op, Op::Binary(BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul))
            && inst
                .operands
                .iter()
                .all(|&value| collect_inputs(function, &inst.op, value, &mut inputs))
    }

    /// The result of a binary instruction if it is fused or regrouped with one of its operands,
    /// where that and `natural` are ordinary numbers.
    #[cold]
    pub(crate) fn rewrite(
        &mut self,
        inst: &Inst,
        operands: &[Operand],
        natural: &mut Regs,
    ) -> Run<()> {
        let Some(format) = operands[0].shape.lane.format() else { return Ok(()) };
        let Some(other) = self.rewritten(inst, operands)? else { return Ok(()) };
        let words = operands[0].shape.lane.words();
        let is_ordinary = |words: &[Reg]| {
            let bits: Number = words.iter().map(|word| word.bits).collect();
            words.iter().all(|word| word.tag.untainted().is_plain())
                && format.is_finite(to_u128(&bits))
        };
        for (natural, other) in natural.chunks_mut(words).zip(other.chunks(words)) {
            if is_ordinary(natural) && is_ordinary(other) {
                natural.copy_from_slice(other);
            }
        }
        Ok(())
    }

    fn rewritten(&mut self, inst: &Inst, operands: &[Operand]) -> Run<Option<Regs>> {
        use BinaryOp::{FAdd, FMul, FSub};
        let function = &self.module.functions[self.site().function];
        let apply = |machine: &mut Self, op, operands: &[&Operand]| {
            let operands: Operands = operands.iter().map(|&operand| operand.clone()).collect();
            let words = machine.map_lanes(
                Code::Float(op),
                Flags::empty(),
                &operands,
                operands[0].shape.lane,
            )?;
            Run::Ok(Operand { words, ..operands[0].clone() })
        };
        for side in [0, 1] {
            let Some(inner) = inst.operands[side].as_inst().map(|id| &function[id]) else {
                continue;
            };
            let (&Op::Binary(outer_op), &Op::Binary(inner_op)) = (&inst.op, &inner.op) else {
                continue;
            };
            let needed = match (outer_op, inner_op) {
                (FAdd | FSub, FMul) => Flags::CONTRACT,
                (FAdd | FSub, FAdd | FSub) | (FMul, FMul) => Flags::REASSOC,
                _ => continue,
            };
            if !(inst.flags & inner.flags).contains(needed) {
                continue;
            }
            // As `(a, b)` and `c`, with every subtraction made an addition.
            let (mut a, mut b) =
                (self.operand(inner.operands[0])?, self.operand(inner.operands[1])?);
            let mut c = operands[1 - side].clone();
            let negates_inner = outer_op == FSub && side == 1;
            for (operand, is_negated) in [
                (&mut a, negates_inner),
                (&mut b, (inner_op == FSub) != (negates_inner && inner_op != FMul)),
                (&mut c, outer_op == FSub && side == 0),
            ] {
                if is_negated {
                    *operand = apply(self, FloatOp::Neg, &[operand])?;
                }
            }
            let result = if needed == Flags::CONTRACT {
                let fma = Libm::by_name("fma").expect("it is in the table");
                apply(self, FloatOp::Libm(fma), &[&a, &b, &c])?
            } else {
                let op = if outer_op == FMul { FloatOp::Mul } else { FloatOp::Add };
                let rest = apply(self, op, &[&b, &c])?;
                apply(self, op, &[&a, &rest])?
            };
            return Ok(Some(result.words));
        }
        Ok(None)
    }
}
