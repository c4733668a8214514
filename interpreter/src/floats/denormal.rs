//! `"denormal-fp-math"`: subnormal operands count as zero, and subnormal results may be flushed.
//!
//! `dynamic` is the mode of the nearest caller that names one, and else the environment's.

use ir::FuncId;
use smallvec::SmallVec;

use super::{Evaluated, floats};
use crate::choice::ChoiceKind;
use crate::environment::Denormals;
use crate::machine::Machine;
use crate::math::{self, Format};
use crate::ops::{FloatOp, Leeway, Number, Operation, from_u128, to_u128};

/// The second overrides the first for `float`.
const KEYS: [&str; 2] = ["denormal-fp-math", "denormal-fp-math-f32"];

/// The places of the two modes in the attribute.
const RESULTS: usize = 0;
const INPUTS: usize = 1;

fn flush(mode: Denormals, format: Format, x: u128) -> u128 {
    match mode {
        Denormals::PreserveSign if format.is_subnormal(x) => x & format.sign_mask(),
        Denormals::PositiveZero if format.is_subnormal(x) => 0,
        _ => x,
    }
}

/// Makes `other` a second possible result.
fn allow(leeway: &mut Leeway, other: u128) {
    *leeway = match leeway {
        Leeway::None => Leeway::Or(ChoiceKind::Flush, other),
        _ => Leeway::Open,
    };
}

impl Machine<'_> {
    pub(crate) fn has_denormal_mode(&self, function: FuncId) -> bool {
        let (ctx, attrs) = (&self.module.ctx, self.module.functions[function].attrs.function);
        let mut modes = KEYS.iter().filter_map(|key| ctx.string_attr(attrs, key));
        modes.any(|mode| ctx[mode] != "ieee" && ctx[mode] != "ieee,ieee")
    }

    /// The mode in force for [`RESULTS`] or [`INPUTS`].
    fn denormals(&self, format: Format, which: usize) -> Denormals {
        let ctx = &self.module.ctx;
        let callers = self.stack.frames.iter().rev().map(|frame| frame.caller_pc);
        for place in [self.stack.pc].into_iter().chain(callers).filter_map(|pc| self.place_at(pc)) {
            let attrs = self.module.functions[place.function].attrs.function;
            let mut keys = KEYS[..1 + usize::from(format == Format::Single)].iter().rev();
            let modes = keys.find_map(|key| ctx.string_attr(attrs, key));
            let modes: &[u8] = modes.map_or(b"", |modes| &ctx[modes]);
            let mode = modes.split(|&byte| byte == b',').take(which + 1).last().unwrap_or(b"");
            if mode != b"dynamic" {
                let mut known = Denormals::ALL.into_iter();
                return known.find(|known| known.name().as_bytes() == mode).unwrap_or_default();
            }
        }
        [self.environment.denormal_results, self.environment.denormal_inputs][which]
    }

    pub(super) fn evaluate_with_denormals(
        &mut self,
        op: FloatOp,
        operation: &Operation,
        numbers: &[Number],
    ) -> Evaluated {
        let subnormal = floats(operation, numbers).find(|&(format, x)| format.is_subnormal(x));
        let inputs = subnormal.map(|(format, _)| (format, self.denormals(format, INPUTS)));
        let (number, mut leeway) = match inputs {
            Some((_, Denormals::Ieee)) | None => self.evaluate_strictly(op, operation, numbers)?,
            Some(inputs) => self.evaluate_flushed(op, operation, numbers, inputs)?,
        };
        if let Some(format) = operation.output.format()
            && let result = to_u128(&number)
            && format.is_subnormal(result)
            && let flushed = flush(self.denormals(format, RESULTS), format, result)
            && flushed != result
        {
            self.lose_track_of_status();
            allow(&mut leeway, flushed);
        }
        Ok((number, leeway))
    }

    fn evaluate_flushed(
        &mut self,
        op: FloatOp,
        operation: &Operation,
        numbers: &[Number],
        (format, mode): (Format, Denormals),
    ) -> Evaluated {
        self.lose_track_of_status();
        let flushed = |(index, number): (usize, &Number)| match operation.operand(index).format() {
            Some(_) => from_u128(flush(mode, format, to_u128(number)), operation.input),
            None => number.clone(),
        };
        let flushed: SmallVec<[Number; 3]> = numbers.iter().enumerate().map(flushed).collect();
        let (number, mut leeway) = self.evaluate_strictly(op, operation, &flushed)?;
        let kept = || operation.evaluate(numbers).ok().map(|(number, _)| to_u128(&number));
        let is_operand = |&kept: &u128| {
            floats(operation, numbers).any(|(_, x)| math::abs(format, x) == math::abs(format, kept))
        };
        // LLVM drops an operation that changes no more than a number's sign or format, in any mode.
        let unflushed = match op {
            FloatOp::Compare(_) | FloatOp::Canonicalize => None,
            FloatOp::ToInt(_) | FloatOp::ToIntSaturating(_) => None,
            FloatOp::Convert => kept(),
            FloatOp::Add | FloatOp::Sub | FloatOp::Mul | FloatOp::Div => kept().filter(is_operand),
            // A function may look at the bits, so nothing says which it sees.
            _ => return Ok((number, Leeway::Open)),
        };
        if let Some(other) = unflushed.filter(|&other| other != to_u128(&number)) {
            allow(&mut leeway, other);
        }
        // LangRef does not say which zero an operand counts as, and LLVM moves negations past it.
        if let (Denormals::PositiveZero, Some(format)) = (mode, operation.output.format())
            && let result = to_u128(&number)
            && op != FloatOp::Canonicalize
            && (format.is_zero(result) || format.is_inf(result))
        {
            allow(&mut leeway, math::neg(format, result));
        }
        Ok((number, leeway))
    }
}
