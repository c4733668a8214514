//! Floating-point operations, with their fast-math flags and the leeway that LangRef gives them.

use std::cmp::Ordering;

use ir::{Flags, FloatPredicate};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use smallvec::smallvec;

use super::{Fault, Leeway, Number, Operation, Sign, from_u128, int, to_u128};
use crate::choice::ChoiceKind;
use crate::math::{self, Format, Libm, MinMax, Rounding};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    /// `llvm.fmuladd`: fused or not.
    MulAdd,
    Neg,
    Abs,
    CopySign,
    /// Only applies the flags, as `select` and `phi` do.
    Identity,
    Canonicalize,
    MinMax(MinMax),
    Libm(Libm),
    /// The second operand is an integer of this width; likewise for `Powi`.
    Ldexp(u32),
    Powi(u32),
    /// The two results of `frexp`.
    Significand,
    Exponent,
    /// The first result of `modf`.
    Fraction,
    Compare(FloatPredicate),
    IsClass(u32),
    Convert,
    FromInt(Sign),
    ToInt(Sign),
    ToIntSaturating(Sign),
    /// `lround` and `lrint`, whose result is unspecified if it does not fit.
    RoundToInt(Rounding),
}

/// The second operand of `ldexp` or `powi`.
pub(crate) fn exponent(number: &Number, width: u32) -> i32 {
    let exponent = int::read(number, width, Sign::Signed);
    exponent.to_i32().unwrap_or(if exponent.is_negative() { i32::MIN } else { i32::MAX })
}

impl FloatOp {
    /// Whether it can give a number for a quiet NaN, and may or may not for a signaling one.
    pub fn may_quiet(self) -> bool {
        matches!(self, FloatOp::MinMax(_) | FloatOp::Powi(_))
            || matches!(self, FloatOp::Libm(function) if function.arity() == 2)
    }

    /// Whether it acts on the sign bit alone, and so keeps a NaN as it is.
    pub fn keeps_bits(self) -> bool {
        matches!(self, FloatOp::Neg | FloatOp::Abs | FloatOp::CopySign | FloatOp::Identity)
    }
}

pub(super) fn evaluate(
    op: FloatOp,
    operation: &Operation,
    operands: &[Number],
) -> Result<(Number, Leeway), Fault> {
    let Operation { flags, input, output, .. } = *operation;
    let floats = (operands.iter().enumerate())
        .filter_map(|(index, number)| Some((operation.operand(index).format()?, to_u128(number))));
    let forbidden = |(format, x): (Format, u128)| {
        flags.contains(Flags::NNAN) && format.is_nan(x)
            || flags.contains(Flags::NINF) && format.is_inf(x)
    };
    if floats.clone().any(forbidden) {
        return Err(Fault::Poison);
    }
    let Some(format) = output.format() else {
        let format = input.format().expect("one side is a float");
        return to_integer(op, format, output.width, operands);
    };
    let (bits, mut leeway) = to_float(op, operation, format, operands)?;
    if forbidden((format, bits)) {
        return Err(Fault::Poison);
    }

    let signaling = floats.clone().any(|(format, x)| format.is_signaling(x));
    let rewritten = flags.intersects(Flags::REASSOC | Flags::ARCP | Flags::CONTRACT | Flags::AFN);
    let reads_sign_of_zero = matches!(op, FloatOp::Div | FloatOp::CopySign | FloatOp::Libm(_))
        && floats.clone().any(|(format, x)| format.is_zero(x));
    if op.may_quiet() && signaling || rewritten && op != FloatOp::Identity {
        leeway = Leeway::Open;
    } else if format.is_nan(bits) && !op.keeps_bits() && leeway != Leeway::Open {
        leeway = Leeway::AnyNan;
    } else if flags.contains(Flags::NSZ) && format.is_zero(bits) && leeway == Leeway::None {
        let has_both = floats.clone().any(|(_, x)| x == math::neg(format, bits));
        let is_extreme = matches!(op, FloatOp::MinMax(_)) && !has_both;
        let kind = if is_extreme { ChoiceKind::ExtremeZero } else { ChoiceKind::SignedZero };
        leeway = Leeway::Or(kind, math::neg(format, bits));
    } else if flags.contains(Flags::NSZ) && (reads_sign_of_zero || format.is_zero(bits)) {
        leeway = Leeway::Open;
    }
    Ok((from_u128(bits, output), leeway))
}

fn to_float(
    op: FloatOp,
    operation: &Operation,
    format: Format,
    operands: &[Number],
) -> Result<(u128, Leeway), Fault> {
    let x = |index: usize| to_u128(&operands[index]);
    let exponent = |width| exponent(&operands[1], width);
    let or = |kind, bits: u128, other: u128| {
        Ok((bits, if bits == other { Leeway::None } else { Leeway::Or(kind, other) }))
    };
    let bits = match op {
        FloatOp::Add => math::add(format, x(0), x(1)),
        FloatOp::Sub => math::sub(format, x(0), x(1)),
        FloatOp::Mul => math::mul(format, x(0), x(1)),
        FloatOp::Div => math::div(format, x(0), x(1)),
        FloatOp::Rem => math::rem(format, x(0), x(1)),
        FloatOp::MulAdd => {
            let twice = math::add(format, math::mul(format, x(0), x(1)), x(2));
            let once = math::fma(format, x(0), x(1), x(2));
            if format.is_nan(twice) != format.is_nan(once) {
                return Ok((twice, Leeway::Open));
            }
            return or(ChoiceKind::Fusion, twice, once);
        }
        FloatOp::Neg => math::neg(format, x(0)),
        FloatOp::Abs => math::abs(format, x(0)),
        FloatOp::CopySign => math::copysign(format, x(0), x(1)),
        FloatOp::Identity => x(0),
        FloatOp::Canonicalize if format.is_nan(x(0)) => format.quiet_nan(),
        FloatOp::Canonicalize => x(0),
        FloatOp::MinMax(kind) => {
            let bits = math::min_max(format, kind, x(0), x(1));
            // C and most releases leave the order of zeros open for these two.
            let zeros = format.is_zero(x(0)) && format.is_zero(x(1));
            if zeros && matches!(kind, MinMax::MinNum | MinMax::MaxNum) {
                return or(ChoiceKind::MinMax, bits, x(0) ^ x(1) ^ bits);
            }
            bits
        }
        FloatOp::Libm(function) => {
            let arguments = [0, 1, 2].map(|index| operands.get(index).map_or(0, |n| to_u128(n)));
            let result = function.call(format, &arguments[..operands.len()]);
            return Ok((result.bits, if result.exact { Leeway::None } else { Leeway::Within(1) }));
        }
        FloatOp::Ldexp(width) => math::ldexp(format, x(0), exponent(width)),
        FloatOp::Powi(width) => {
            // The order of the multiplications is not defined.
            let exact = matches!(exponent(width), -1..=2);
            let leeway = if exact { Leeway::None } else { Leeway::Open };
            return Ok((math::powi(format, x(0), exponent(width)), leeway));
        }
        FloatOp::Significand => math::frexp(format, x(0)).0,
        FloatOp::Fraction => math::modf(format, x(0)).0,
        FloatOp::Convert => math::convert(operation.input.format().expect("a float"), format, x(0)),
        FloatOp::FromInt(sign) => {
            let width = operation.input.width;
            let as_signed = || int::read(&operands[0], width, Sign::Signed);
            if operation.flags.contains(Flags::NNEG) && as_signed().is_negative() {
                return Err(Fault::Poison);
            }
            match (width, sign) {
                (..=64, Sign::Unsigned) => math::from_u128(format, false, x(0)),
                (..=64, Sign::Signed) => {
                    let number = crate::bits::signed(operands[0][0], width);
                    math::from_u128(format, number < 0, number.unsigned_abs().into())
                }
                _ => {
                    let number = int::read(&operands[0], width, sign);
                    math::from_int(format, number.is_negative(), number.magnitude())
                }
            }
        }
        _ => unreachable!("{op:?} gives an integer"),
    };
    Ok((bits, Leeway::None))
}

fn to_integer(
    op: FloatOp,
    format: Format,
    width: u32,
    operands: &[Number],
) -> Result<(Number, Leeway), Fault> {
    let x = to_u128(&operands[0]);
    let exactly = |number: Number| Ok((number, Leeway::None));
    let saturated = |x: u128, sign| match math::to_int(format, x) {
        Some(number) => int::clamp(number, width, sign),
        None if format.is_nan(x) => (int::clamp(BigInt::ZERO, width, sign).0, true),
        None => int::clamp(
            BigInt::from(if format.is_negative(x) { -2 } else { 2 }) << width,
            width,
            sign,
        ),
    };
    match op {
        FloatOp::Compare(predicate) => {
            let bit = match math::compare(format, x, to_u128(&operands[1])) {
                Some(Ordering::Equal) => 0,
                Some(Ordering::Greater) => 1,
                Some(Ordering::Less) => 2,
                None => 3,
            };
            exactly(smallvec![predicate as u64 >> bit & 1])
        }
        FloatOp::IsClass(classes) => {
            exactly(smallvec![u64::from(math::class_mask(format, x) & classes != 0)])
        }
        FloatOp::ToInt(sign) => match saturated(x, sign) {
            (number, false) => exactly(number),
            (_, true) => Err(Fault::Poison),
        },
        FloatOp::ToIntSaturating(sign) => exactly(saturated(x, sign).0),
        FloatOp::RoundToInt(rounding) => {
            let (number, clamped) = saturated(math::round(format, x, rounding), Sign::Signed);
            Ok((number, if clamped { Leeway::Open } else { Leeway::None }))
        }
        FloatOp::Exponent => {
            let exponent = math::frexp(format, x).1;
            let (number, clamped) = int::clamp(exponent.into(), width, Sign::Signed);
            let specified = format.is_finite(x) && !clamped;
            Ok((number, if specified { Leeway::None } else { Leeway::Open }))
        }
        _ => unreachable!("{op:?} gives a float"),
    }
}
