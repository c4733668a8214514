//! Integer operations of any width.
//!
//! Each is defined on exact integers and then wrapped, as LangRef words it. Up to 64 bits the
//! exact integer is an `i128`.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Neg, Rem, Shl, Shr, Sub};

use ir::{Flags, IntPredicate};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use smallvec::smallvec;

use super::{Fault, Number, Operation};
use crate::bits::words_for;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

/// The operations whose exact result may not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Sub,
    Mul,
    Shl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntOp {
    Wrapping(Arithmetic),
    Saturating(Arithmetic, Sign),
    Overflows(Arithmetic, Sign),
    Div(Sign),
    Rem(Sign),
    Shr(Sign),
    And,
    Or,
    Xor,
    Min(Sign),
    Max(Sign),
    Compare(IntPredicate),
    /// -1, 0 or 1.
    Order(Sign),
    /// Truncation or extension.
    Resize(Sign),
    /// With `nsw`, the least value gives poison.
    Abs,
    CountOnes,
    /// With `exact`, zero gives poison; likewise for trailing zeros.
    LeadingZeros,
    TrailingZeros,
    /// One more than the index of the lowest one bit, or 0.
    FirstSet,
    SwapBytes,
    ReverseBits,
    FunnelLeft,
    FunnelRight,
    CarrylessMul,
}

impl IntOp {
    pub(super) fn can_poison(self) -> bool {
        use Arithmetic::Shl;
        matches!(self, IntOp::Wrapping(Shl) | IntOp::Saturating(Shl, _) | IntOp::Shr(_))
    }
}

/// An integer type in which no operation on two operands loses what matters.
trait Exact:
    Clone
    + Ord
    + From<i64>
    + ToPrimitive
    + Add<Output = Self>
    + Sub<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + Neg<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn from_words(words: &[u64]) -> Self;
    /// The words of a number from 0 up that fits in `width` bits.
    fn into_words(self, width: u32) -> Number;
    fn times(self, other: Self) -> Self;
}

impl Exact for i128 {
    fn from_words(words: &[u64]) -> i128 {
        words[0].into()
    }

    fn into_words(self, _: u32) -> Number {
        Number::from_buf_and_len([self as u64, 0], 1)
    }

    /// Only an unsigned product can wrap. It keeps its low bits, and is out of range either way.
    fn times(self, other: i128) -> i128 {
        self.wrapping_mul(other)
    }
}

impl Exact for BigInt {
    fn from_words(words: &[u64]) -> BigInt {
        let halves = words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        BigUint::new(halves.collect()).into()
    }

    fn into_words(self, width: u32) -> Number {
        self.iter_u64_digits().chain(std::iter::repeat(0)).take(words_for(width)).collect()
    }

    fn times(self, other: BigInt) -> BigInt {
        self * other
    }
}

/// The operand as an exact integer.
pub(crate) fn read(words: &[u64], width: u32, sign: Sign) -> BigInt {
    value(words, width, sign)
}

/// The words of `number`, or of the nearest that fits and `true`.
pub(super) fn clamp(number: BigInt, width: u32, sign: Sign) -> (Number, bool) {
    let (least, most) = range(width, sign);
    let clamped = number.clone().clamp(least, most);
    (wrap(clamped.clone(), width), clamped != number)
}

fn value<T: Exact>(words: &[u64], width: u32, sign: Sign) -> T {
    let unsigned = T::from_words(words);
    let negative = sign == Sign::Signed && bit(words, width - 1);
    if negative { unsigned - (T::from(1) << width) } else { unsigned }
}

fn range<T: Exact>(width: u32, sign: Sign) -> (T, T) {
    let one = || T::from(1);
    match sign {
        Sign::Signed => (-(one() << (width - 1)), (one() << (width - 1)) - one()),
        Sign::Unsigned => (T::from(0), (one() << width) - one()),
    }
}

fn fits<T: Exact>(number: &T, width: u32, sign: Sign) -> bool {
    let (least, most) = range::<T>(width, sign);
    least <= *number && *number <= most
}

fn wrap<T: Exact>(number: T, width: u32) -> Number {
    (number & range(width, Sign::Unsigned).1).into_words(width)
}

fn bit(words: &[u64], index: u32) -> bool {
    words[index as usize / 64] >> (index % 64) & 1 == 1
}

/// The number whose bit `n` is the operand's bit `source(n)`.
fn permute(words: &[u64], width: u32, source: impl Fn(u32) -> u32) -> Number {
    let mut result: Number = smallvec![0; words.len()];
    for index in (0..width).filter(|&index| bit(words, source(index))) {
        result[index as usize / 64] |= 1 << (index % 64);
    }
    result
}

pub(super) fn evaluate(
    op: IntOp,
    operation: &Operation,
    operands: &[Number],
) -> Result<Number, Fault> {
    if operation.input.width <= 64 && operation.output.width <= 64 {
        evaluate_in::<i128>(op, operation, operands)
    } else {
        evaluate_in::<BigInt>(op, operation, operands)
    }
}

fn evaluate_in<T: Exact>(
    op: IntOp,
    operation: &Operation,
    operands: &[Number],
) -> Result<Number, Fault> {
    use Sign::{Signed, Unsigned};
    let (width, output) = (operation.input.width, operation.output.width);
    let operand = |index: usize, sign| value::<T>(&operands[index], width, sign);
    let zero = || T::from(0);
    let poison_if = |flag: Flags, broken: &dyn Fn() -> bool| match operation.flags.contains(flag) {
        true if broken() => Err(Fault::Poison),
        _ => Ok(()),
    };
    let amount = || operand(1, Unsigned).to_u32().filter(|&by| by < width).ok_or(Fault::Poison);
    let exact = |arithmetic, sign| {
        let left = operand(0, sign);
        Ok(match arithmetic {
            Arithmetic::Add => left + operand(1, sign),
            Arithmetic::Sub => left - operand(1, sign),
            Arithmetic::Mul => left.times(operand(1, sign)),
            Arithmetic::Shl => left << amount()?,
        })
    };
    let lowest_one = || (0..width).position(|index| bit(&operands[0], index));
    let count = |count: Option<usize>| {
        poison_if(Flags::EXACT, &|| count.is_none())?;
        Ok(T::from(count.map_or(width.into(), |count| count as i64)))
    };
    let result = match op {
        IntOp::Wrapping(arithmetic) => {
            let result = exact(arithmetic, Unsigned)?;
            let signed_fits = || exact(arithmetic, Signed).is_ok_and(|x| fits(&x, width, Signed));
            poison_if(Flags::NUW, &|| !fits(&result, width, Unsigned))?;
            poison_if(Flags::NSW, &|| !signed_fits())?;
            result
        }
        IntOp::Saturating(arithmetic, sign) => {
            let (least, most) = range(width, sign);
            exact(arithmetic, sign)?.clamp(least, most)
        }
        IntOp::Overflows(arithmetic, sign) => {
            T::from((!fits(&exact(arithmetic, sign)?, width, sign)).into())
        }
        IntOp::Div(sign) | IntOp::Rem(sign) => {
            if operand(1, sign) == zero() {
                return Err(Fault::Undefined("division by zero"));
            }
            let quotient = operand(0, sign) / operand(1, sign);
            if !fits(&quotient, width, sign) {
                return Err(Fault::Undefined("signed division overflows"));
            }
            let remainder = operand(0, sign) % operand(1, sign);
            poison_if(Flags::EXACT, &|| remainder != zero())?;
            if op == IntOp::Div(sign) { quotient } else { remainder }
        }
        IntOp::Shr(sign) => {
            let by = amount()?;
            let result = operand(0, sign) >> by;
            poison_if(Flags::EXACT, &|| result.clone() << by != operand(0, sign))?;
            result
        }
        IntOp::And => operand(0, Unsigned) & operand(1, Unsigned),
        IntOp::Or => {
            poison_if(Flags::DISJOINT, &|| operand(0, Unsigned) & operand(1, Unsigned) != zero())?;
            operand(0, Unsigned) | operand(1, Unsigned)
        }
        IntOp::Xor => operand(0, Unsigned) ^ operand(1, Unsigned),
        IntOp::Min(sign) => operand(0, sign).min(operand(1, sign)),
        IntOp::Max(sign) => operand(0, sign).max(operand(1, sign)),
        IntOp::Compare(predicate) => {
            use IntPredicate::*;
            let negative = |index: usize| bit(&operands[index], width - 1);
            poison_if(Flags::SAMESIGN, &|| negative(0) != negative(1))?;
            let sign = if matches!(predicate, Sgt | Sge | Slt | Sle) { Signed } else { Unsigned };
            let order = operand(0, sign).cmp(&operand(1, sign));
            T::from(i64::from(match predicate {
                Eq => order.is_eq(),
                Ne => order.is_ne(),
                Ugt | Sgt => order.is_gt(),
                Uge | Sge => order.is_ge(),
                Ult | Slt => order.is_lt(),
                Ule | Sle => order.is_le(),
            }))
        }
        IntOp::Order(sign) => T::from(operand(0, sign).cmp(&operand(1, sign)) as i64),
        IntOp::Resize(sign) => {
            poison_if(Flags::NNEG, &|| bit(&operands[0], width - 1))?;
            poison_if(Flags::NUW, &|| !fits(&operand(0, Unsigned), output, Unsigned))?;
            poison_if(Flags::NSW, &|| !fits(&operand(0, Signed), output, Signed))?;
            operand(0, sign)
        }
        IntOp::Abs => {
            let result = operand(0, Signed).max(-operand(0, Signed));
            poison_if(Flags::NSW, &|| !fits(&result, width, Signed))?;
            result
        }
        IntOp::CountOnes => {
            T::from(operands[0].iter().map(|word| i64::from(word.count_ones())).sum())
        }
        IntOp::LeadingZeros => count((0..width).rev().position(|index| bit(&operands[0], index)))?,
        IntOp::TrailingZeros => count(lowest_one())?,
        IntOp::FirstSet => T::from(lowest_one().map_or(0, |index| index as i64 + 1)),
        IntOp::SwapBytes => {
            return Ok(permute(&operands[0], width, |n| {
                (width - 8).saturating_sub(n / 8 * 8) + n % 8
            }));
        }
        IntOp::ReverseBits => return Ok(permute(&operands[0], width, |n| width - 1 - n)),
        IntOp::FunnelLeft | IntOp::FunnelRight => {
            let by =
                (operand(2, Unsigned) % T::from(width.into())).to_u32().expect("below a width");
            let left = if op == IntOp::FunnelLeft { by } else { width - by };
            operand(0, Unsigned) << left | operand(1, Unsigned) >> (width - left)
        }
        IntOp::CarrylessMul => (0..width)
            .filter(|&index| bit(&operands[1], index))
            .fold(zero(), |sum, index| sum ^ operand(0, Unsigned) << index),
    };
    Ok(wrap(result, output))
}
