//! What surrounds a floating-point operation, and may change its result.
//!
//! [`ops`](crate::ops) gives the result in the default environment. Each file here adds one rule:
//! - [`denormal`]: the function's denormal mode.
//! - [`strict`]: the rounding mode and the status flags, for constrained operations.
//! - [`rewrite`]: `reassoc`, `contract`, `arcp`, `afn` and `!fpmath`.
//! - [`calls`]: `nnan`, `ninf` and `nsz` on the call of a function.
//! - [`nan`]: what is known of a NaN that an operation gives.
//!
//! Invariant: an operation that any of these may bear on never takes the fast path.

mod calls;
mod denormal;
mod nan;
mod rewrite;
mod strict;

use ir::{FuncId, Inst};

use crate::machine::Machine;
use crate::math::Direction;
use crate::ops::{Fault, FloatOp, Leeway, Number, Operation, to_u128};
use crate::reg::Reg;

pub(crate) use nan::nan_words;
pub use rewrite::allows_rewrites;
pub use strict::Status;

/// The floating-point state of a run.
#[derive(Default)]
pub(crate) struct Floats {
    pub status: Status,
    provisional: rewrite::Provisional,
    /// The depth of each active call that has an argument against its flags, and its result.
    broken_calls: Vec<(usize, Reg)>,
}

impl Floats {
    pub fn new(rounding: Direction) -> Self {
        Self { status: Status { rounding, ..Status::default() }, ..Self::default() }
    }
}

type Evaluated = Result<(Number, Leeway), Fault>;

/// The operands that are floats, as bits.
fn floats<'a>(
    operation: &'a Operation,
    numbers: &'a [Number],
) -> impl Iterator<Item = (crate::math::Format, u128)> + Clone + 'a {
    let each = numbers.iter().enumerate();
    each.filter_map(|(index, number)| Some((operation.operand(index).format()?, to_u128(number))))
}

impl Machine<'_> {
    /// Applies an operation of the executing instruction to well-defined operands, whose bits are
    /// `numbers`.
    pub(crate) fn evaluate_float(
        &mut self,
        op: FloatOp,
        operation: &Operation,
        operands: &[impl AsRef<[Reg]>],
        numbers: &[Number],
    ) -> Evaluated {
        let words = || operands.iter().flat_map(AsRef::as_ref);
        let may_signal = words().any(|word| word.tag.nan().is_some_and(|nan| nan.may_signal));
        let is_tainted = words().any(|word| !word.taint().is_none());
        let plain = Operation { flags: operation.flags - rewrite::FLAGS, ..*operation };
        let (mut number, mut leeway) = match op {
            FloatOp::IsClass(_) | FloatOp::Identity => plain.evaluate(numbers)?,
            _ if op.keeps_bits() => plain.evaluate(numbers)?,
            _ => {
                if may_signal || is_tainted {
                    self.lose_track_of_status();
                }
                self.evaluate_with_denormals(op, &plain, numbers)?
            }
        };
        if may_signal && nan::tells_signaling(op) {
            leeway = Leeway::Open;
        }
        if !matches!(op, FloatOp::IsClass(_) | FloatOp::Identity) {
            self.allow_rewrites(op, operation, numbers, is_tainted, (&mut number, &mut leeway));
        }
        if op.keeps_bits() && leeway == Leeway::None && operands[0].as_ref()[0].tag.nan().is_some()
        {
            leeway = Leeway::AnyNan;
        }
        Ok((number, leeway))
    }

    /// Whether an instruction of the function computes just what the default environment gives,
    /// flags aside.
    pub(crate) fn is_plain_float(&self, function: FuncId, inst: &Inst) -> bool {
        !self.has_denormal_mode(function) && rewrite::accuracy(&self.module.ctx, inst).is_none()
    }

    /// For an operation of the executing instruction on poison or undef, which bypasses the rules
    /// here: says whether one of them may bear on it.
    pub(crate) fn skips_float_rules(&mut self) -> bool {
        let (Some(place), Some(inst)) = (self.place(), self.inst_at(self.stack.pc)) else {
            return false;
        };
        self.lose_track_of_status();
        !self.is_plain_float(place.function, inst) || self.rounds_unusually()
    }
}
