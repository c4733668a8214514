//! Integer and floating-point literals.

use num_bigint::BigUint;

use super::lexer::decimal;
use super::parser::{Parser, Result};
use crate::{ConstId, FloatKind, TypeId};

/// Converting decimal digits takes quadratic time. `u0x` has no limit.
const MAX_DECIMAL_DIGITS: usize = 20_000;
const MAX_WIDE_BYTES: u64 = 1 << 28;

impl Parser<'_> {
    /// A number that does not fit its type is truncated, as LLVM does.
    pub(super) fn integer(&mut self, ty: TypeId) -> Result<ConstId> {
        let token = self.advance();
        let Some(width) = self.module.ctx.int_width(ty) else {
            let error = self.not_of_type(token, ty);
            let is_float = self.module.ctx.float_kind(ty).is_some();
            return Err(if is_float {
                error.with_help("a floating-point constant needs a decimal point")
            } else {
                error
            });
        };
        if width > 128 {
            self.wide_bytes += u64::from(width / 8);
            if self.wide_bytes > MAX_WIDE_BYTES {
                let limit = MAX_WIDE_BYTES >> 20;
                return Err(self.error(
                    token,
                    format!("the module's wide integers take more than the limit of {limit} MiB"),
                ));
            }
        }
        let (mut negative, digits, radix) = match token.text {
            [b'-', digits @ ..] => (true, digits, 10),
            [b'u' | b's', b'0', b'x', digits @ ..] => (false, digits, 16),
            digits => (false, digits, 10),
        };
        if radix == 10 {
            if let Some(small) = decimal(digits).map(i128::from) {
                return Ok(self.module.ctx.signed_int(ty, if negative { -small } else { small }));
            }
            if digits.len() > MAX_DECIMAL_DIGITS {
                return Err(self
                    .error(
                        token,
                        format!(
                            "this number has more than the limit of {MAX_DECIMAL_DIGITS} digits"
                        ),
                    )
                    .with_help("write it in hexadecimal, after `u0x`"));
            }
        }
        let mut value = BigUint::parse_bytes(digits, radix)
            .ok_or_else(|| self.error(token, "this is not a number"))?;
        if token.text[0] == b's' && value.bits() > 0 {
            // The highest bit that is set is the sign.
            (negative, value) = (true, (BigUint::from(1u8) << value.bits()) - value);
        }
        if negative {
            value = (BigUint::from(1u8) << value.bits().max(width.into())) - value;
        }
        Ok(self.module.ctx.big_int(ty, value))
    }

    pub(super) fn float(&mut self, ty: TypeId) -> Result<ConstId> {
        let token = self.advance();
        let kind = self.module.ctx.float_kind(ty).ok_or_else(|| self.not_of_type(token, ty))?;
        let bits = float_bits(token.as_str(), kind).ok_or_else(|| {
            self.error(
                token,
                format!("{} is not exactly a value of type {}", self.quote(token), self.show(ty)),
            )
            .with_help("LLVM does not round constants; write the bits in hexadecimal")
        })?;
        Ok(self.module.ctx.float_bits(ty, bits))
    }
}

/// The bits of a literal in the format `kind`, if it has exactly that value there.
fn float_bits(literal: &str, kind: FloatKind) -> Option<u128> {
    let Some(hex) = literal.strip_prefix("0x") else {
        return kind.narrow_double(literal.parse::<f64>().ok()?.to_bits());
    };
    let number = |digits: &str| {
        if digits.is_empty() { Some(0) } else { u128::from_str_radix(digits, 16).ok() }
    };
    let (letter, digits) = hex.split_at_checked(1)?;
    match (letter, kind) {
        ("H", FloatKind::Half) | ("R", FloatKind::BFloat) | ("K", FloatKind::X86Fp80) => {
            number(digits).filter(|bits| bits >> kind.bits() == 0)
        }
        // These two start with their low word.
        ("L", FloatKind::Fp128) | ("M", FloatKind::PpcFp128) if digits.len() <= 32 => {
            let (low, high) = digits.split_at(if digits.len() < 16 { 0 } else { 16 });
            Some(number(high)? << 64 | number(low)?)
        }
        _ => kind.narrow_double(u64::from_str_radix(hex, 16).ok()?),
    }
}
