//! The NaN that an operation gives.
//!
//! Its sign and payload are free. It is quiet, unless a signaling operand passes through unchanged.
//! `fneg`, `llvm.fabs` and `llvm.copysign` set the sign and keep the rest.

use crate::machine::Machine;
use crate::math::Format;
use crate::ops::{FloatOp, Number, Operation, to_u128};
use crate::reg::{Nan, Reg, Regs, Tag};

/// Whether the result may depend on whether a NaN operand is signaling.
pub(super) fn tells_signaling(op: FloatOp) -> bool {
    match op {
        FloatOp::IsClass(classes) => matches!(classes & 3, 1 | 2),
        _ => op.may_quiet(),
    }
}

/// The words of `result`, which is one of the NaNs that the operation may give.
pub(crate) fn nan_words(
    machine: &Machine<'_>,
    (op, operation): (FloatOp, &Operation),
    operands: &[impl AsRef<[Reg]>],
    (format, result): (Format, &Number),
) -> Regs {
    let first = operands[0].as_ref()[0].tag.nan();
    let is_signaling = |(index, words): (usize, &[Reg])| {
        let bits = to_u128(&words.iter().map(|word| word.bits).collect::<Number>());
        // An `x86_fp80` that is no valid number may stay as it is, too.
        let is_odd = |format: Format| format.is_nan(bits) && !bits & format.quiet_nan() != 0;
        operation.operand(index).format().is_some_and(is_odd)
            || words[0].tag.nan().is_some_and(|nan| nan.may_signal)
    };
    let nan = match (op, first) {
        (FloatOp::Abs | FloatOp::CopySign, Some(nan)) => Nan { has_sign: true, ..nan },
        (FloatOp::Neg | FloatOp::Identity, Some(nan)) => nan,
        _ => Nan {
            has_sign: false,
            may_signal: op != FloatOp::Canonicalize
                && operands.iter().map(AsRef::as_ref).enumerate().any(is_signaling)
                && !machine.must_quiet(),
        },
    };
    let word = |(at, &bits)| Reg { bits, tag: Tag::of_nan(format, at, nan) };
    result.iter().enumerate().map(word).collect()
}
