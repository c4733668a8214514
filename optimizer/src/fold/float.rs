//! Floating-point arithmetic, in the default environment: round to nearest, no traps.
//!
//! Arithmetic that gives a NaN folds to the positive quiet NaN with an empty payload, which LangRef
//! allows whatever the operands were. Operations on the sign alone keep the payload, as they must.

use ir::{BinaryOp, ConstId, Constant, FloatKind, FloatPredicate, TypeId};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::Folder;
use super::integer::limits;
use crate::analysis::FloatMode;
use crate::ipsccp::faults;
use crate::range::Order;

/// An operation whose operands and result have one format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatOp {
    Binary(BinaryOp),
    MulAdd,
    Sqrt,
    Round(Round),
    /// `minnum` and `maxnum`, which prefer a number to a quiet NaN.
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
}

/// Evaluates `$body` with `$F` as the type of the format `$kind`. `ppc_fp128` is not folded.
macro_rules! in_format {
    ($kind:expr, $F:ident => $body:expr) => {
        in_format!($kind, $F => $body; Half Half, BFloat BFloat, Float Single, Double Double, X86Fp80 X87DoubleExtended, Fp128 Quad)
    };
    ($kind:expr, $F:ident => $body:expr; $($variant:ident $format:ident),*) => {
        match $kind {
            $(FloatKind::$variant => {
                type $F = $format;
                $body
            })*
            FloatKind::PpcFp128 => None,
        }
    };
}

impl Folder<'_> {
    fn float_bits(&self, constant: ConstId) -> Option<(FloatKind, u128)> {
        let Constant::Float(bits) = self.ctx[constant].kind else { return None };
        Some((self.ctx.float_kind(self.ctx[constant].ty)?, bits))
            .filter(|&(kind, _)| kind != FloatKind::PpcFp128)
    }

    fn kind_of(&self, constant: ConstId) -> Option<FloatKind> {
        self.ctx.float_kind(self.ctx[constant].ty)
    }

    /// `value`, unless the function's environment may treat it differently.
    fn trusted<F: Float>(&self, value: F) -> Option<F> {
        match self.float_mode {
            FloatMode::Ieee => Some(value),
            FloatMode::Flushing => (!value.is_denormal()).then_some(value),
            FloatMode::Strict => None,
        }
    }

    fn operand<F: Float>(&self, constant: ConstId) -> Option<F> {
        let (kind, bits) = self.float_bits(constant)?;
        // x87 stores the leading bit. Encodings in which it is wrong mean different things on different chips.
        let malformed =
            kind == FloatKind::X86Fp80 && (bits >> 63 & 1 == 1) != (bits >> 64 & 0x7fff != 0);
        self.trusted(F::from_bits(bits)).filter(|_| !malformed)
    }

    fn result<F: Float>(&mut self, ty: TypeId, value: F) -> Option<ConstId> {
        let value = self.trusted(if value.is_nan() { F::NAN } else { value })?;
        Some(self.ctx.float_bits(ty, value.to_bits()))
    }

    pub(super) fn float_operation(&mut self, op: FloatOp, operands: &[ConstId]) -> Option<ConstId> {
        let first = *operands.first()?;
        let ty = self.ctx[first].ty;
        in_format!(self.kind_of(first)?, F => {
            let value = compute::<F>(op, |index| self.operand(*operands.get(index)?))?;
            self.result(ty, value)
        })
    }

    pub(super) fn negate(&mut self, value: ConstId) -> Option<ConstId> {
        self.with_sign(value, !self.sign(value)?)
    }

    pub(super) fn sign(&self, value: ConstId) -> Option<bool> {
        self.float_bits(value).map(|(kind, bits)| bits >> (kind.bits() - 1) == 1)
    }

    pub(super) fn with_sign(&mut self, value: ConstId, negative: bool) -> Option<ConstId> {
        let (kind, bits) = self.float_bits(value)?;
        let sign = 1 << (kind.bits() - 1);
        Some(
            self.ctx
                .float_bits(self.ctx[value].ty, if negative { bits | sign } else { bits & !sign }),
        )
    }

    pub(super) fn float_compare(
        &self,
        predicate: FloatPredicate,
        left: ConstId,
        right: ConstId,
    ) -> Option<bool> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let ordering = in_format!(self.kind_of(left)?, F => Some(self.operand::<F>(left)?.partial_cmp(&self.operand(right)?)))?;
        let bit = match ordering {
            Some(Equal) => 1,
            Some(Greater) => 2,
            Some(Less) => 4,
            None if self.run.planted(&faults::NAN_EQUALS_ITSELF) && left == right => 1,
            None => 8,
        };
        Some(predicate as u8 & bit != 0)
    }

    /// Whether only this constant's own bits compare equal to it. Zero has a twin of the other sign.
    pub fn equals_only_itself(&self, constant: ConstId) -> bool {
        let unique = || match self.kind_of(constant)? {
            FloatKind::X86Fp80 => None,
            kind => in_format!(kind, F => {
                let value = self.operand::<F>(constant)?;
                Some(!value.is_nan() && (!value.is_zero() || self.run.planted(&faults::ZERO_SIGN_FROM_EQUALITY)))
            }),
        };
        unique() == Some(true)
    }

    /// The constant's bit in the mask of `llvm.is.fpclass`.
    pub(super) fn float_class(&self, constant: ConstId) -> Option<u64> {
        in_format!(self.kind_of(constant)?, F => {
            let value = self.operand::<F>(constant)?;
            // The classes of the two signs mirror each other around the zeros, bits 5 and 6.
            let from_zero = [value.is_zero(), value.is_denormal(), value.is_finite(), true].iter().position(|&is| is)?;
            Some(match (value.is_nan(), value.is_negative()) {
                (true, _) if value.is_signaling() => 1,
                (true, _) => 2,
                (false, true) => 1 << (5 - from_zero),
                (false, false) => 1 << (6 + from_zero),
            })
        })
    }

    pub(super) fn float_convert(&mut self, value: ConstId, ty: TypeId) -> Option<ConstId> {
        // Every format fits fp128 exactly, so going through it rounds only once.
        let exact: Quad = in_format!(self.kind_of(value)?, F => Some(self.operand::<F>(value)?.convert(&mut false).value))?;
        in_format!(self.ctx.float_kind(ty)?, F => self.result::<F>(ty, exact.convert(&mut false).value))
    }

    pub(super) fn float_to_integer(
        &mut self,
        value: ConstId,
        ty: TypeId,
        order: Order,
        saturate: bool,
    ) -> Option<ConstId> {
        let width = self.ctx.int_width(ty).filter(|&width| width <= 128)?;
        let (min, max) = limits(width, order);
        let whole =
            in_format!(self.kind_of(value)?, F => Some(truncate(self.operand::<F>(value)?)))?;
        match whole {
            Some(number) if saturate || (min <= number && number <= max) => {
                self.wrap(ty, number.clamp(min, max))
            }
            None if saturate => Some(self.ctx.zero(ty)),
            _ => Some(self.ctx.poison(ty)),
        }
    }

    pub(super) fn integer_to_float(
        &mut self,
        value: ConstId,
        ty: TypeId,
        order: Order,
    ) -> Option<ConstId> {
        let number = self.number(value, order)?;
        in_format!(self.ctx.float_kind(ty)?, F => {
            let magnitude = F::from_u128(number.magnitude().to_u128()?).value;
            self.result(ty, if number.sign() == num_bigint::Sign::Minus { -magnitude } else { magnitude })
        })
    }
}

/// The whole part of a value, or `None` for a NaN. A magnitude of over 128 bits counts as 2^128.
fn truncate<F: Float>(value: F) -> Option<BigInt> {
    let converted = value.abs().to_u128(128);
    let magnitude =
        BigInt::from(converted.value) + u8::from(converted.status.contains(Status::INVALID_OP));
    (!value.is_nan()).then(|| if value.is_negative() { -magnitude } else { magnitude })
}

fn compute<F: Float>(op: FloatOp, operand: impl Fn(usize) -> Option<F>) -> Option<F> {
    let a = operand(0)?;
    Some(match op {
        FloatOp::Binary(BinaryOp::FAdd) => (a + operand(1)?).value,
        FloatOp::Binary(BinaryOp::FSub) => (a - operand(1)?).value,
        FloatOp::Binary(BinaryOp::FMul) => (a * operand(1)?).value,
        FloatOp::Binary(BinaryOp::FDiv) => (a / operand(1)?).value,
        FloatOp::Binary(BinaryOp::FRem) => a.c_fmod(operand(1)?).value,
        FloatOp::Binary(_) => return None,
        FloatOp::MulAdd => a.mul_add(operand(1)?, operand(2)?).value,
        FloatOp::Round(direction) => a.round_to_integral(direction).value,
        // IEEE 754 fixes every bit of a square root, so the host's is the same everywhere.
        FloatOp::Sqrt => match F::BITS {
            32 => F::from_bits(f32::from_bits(a.to_bits() as u32).sqrt().to_bits().into()),
            64 => F::from_bits(f64::from_bits(a.to_bits() as u64).sqrt().to_bits().into()),
            _ => return None,
        },
        FloatOp::Minimum => a.minimum(operand(1)?),
        FloatOp::Maximum => a.maximum(operand(1)?),
        FloatOp::MinNum | FloatOp::MaxNum => match (a, operand(1)?) {
            // Releases of LLVM disagree about signalling NaNs.
            (a, b) if a.is_signaling() || b.is_signaling() => return None,
            (nan, number) | (number, nan) if nan.is_nan() => number,
            (a, b) if op == FloatOp::MinNum => a.minimum(b),
            (a, b) => a.maximum(b),
        },
    })
}
