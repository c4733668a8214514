//! The operations on scalars, as pure functions of well-defined operands.
//!
//! Instructions, constant expressions, intrinsics and libm all come down to an [`Operation`] on
//! each lane. Nothing here has state: what poison, undef, addresses and choices do to an operation
//! is the general path's business.

pub(crate) mod bounds;
mod float;
mod int;

use ir::Flags;
use smallvec::SmallVec;

use crate::choice::ChoiceKind;
use crate::types::Lane;

pub(crate) use float::{FloatOp, exponent};
pub(crate) use int::{Arithmetic, IntOp, Sign, read as exact_integer};

/// The words of a scalar, least significant first.
pub(crate) type Number = SmallVec<[u64; 2]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Code {
    Int(IntOp),
    Float(FloatOp),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Operation {
    pub code: Code,
    pub flags: Flags,
    /// The lane of the first operand, and of the others, except for an exponent.
    pub input: Lane,
    pub output: Lane,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Poison,
    Undefined(&'static str),
}

/// How far another correct implementation may stray from a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leeway {
    None,
    /// It is a NaN, and may be another.
    AnyNan,
    /// It may be this many floats higher or lower.
    Within(u32),
    /// It may be this float instead.
    Or(ChoiceKind, u128),
    Open,
}

impl Operation {
    pub fn int(op: IntOp, flags: Flags, input: Lane, output: Lane) -> Operation {
        Operation { code: Code::Int(op), flags, input, output }
    }

    pub fn evaluate(&self, operands: &[Number]) -> Result<(Number, Leeway), Fault> {
        match self.code {
            Code::Int(op) => Ok((int::evaluate(op, self, operands)?, Leeway::None)),
            Code::Float(op) => float::evaluate(op, self, operands),
        }
    }

    /// The lane of the operand with this index.
    pub fn operand(&self, index: usize) -> Lane {
        match self.code {
            Code::Float(FloatOp::Ldexp(width) | FloatOp::Powi(width)) if index == 1 => {
                Lane::int(width)
            }
            _ => self.input,
        }
    }

    /// Whether some well-defined operands give poison.
    pub fn can_poison(&self) -> bool {
        let harmless = Flags::FAST - Flags::NNAN - Flags::NINF;
        !harmless.contains(self.flags)
            || match self.code {
                Code::Int(op) => op.can_poison(),
                Code::Float(op) => matches!(op, FloatOp::ToInt(_)),
            }
    }

    /// The signedness of a division or remainder, the operations that can be undefined.
    pub fn division(&self) -> Option<Sign> {
        match self.code {
            Code::Int(IntOp::Div(sign) | IntOp::Rem(sign)) => Some(sign),
            _ => None,
        }
    }
}

pub(crate) fn to_u128(number: &[u64]) -> u128 {
    u128::from(number[0]) | u128::from(number.get(1).copied().unwrap_or(0)) << 64
}

pub(crate) fn from_u128(bits: u128, lane: Lane) -> Number {
    if lane.words() <= 2 {
        return Number::from_buf_and_len([bits as u64, (bits >> 64) as u64], lane.words());
    }
    [bits as u64, (bits >> 64) as u64]
        .into_iter()
        .chain(std::iter::repeat(0))
        .take(lane.words())
        .collect()
}
