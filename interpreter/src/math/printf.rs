//! The float conversions of `printf`, digit for digit as glibc writes them.

use num_bigint::BigUint;

use super::format::{Format, Parts};

/// One conversion specification. The caller bounds `width` and `precision`: the output is that long.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloatSpec {
    /// One of `fFeEgGaA`.
    pub conversion: u8,
    pub width: usize,
    pub precision: Option<usize>,
    /// The flag `-`.
    pub left: bool,
    pub plus: bool,
    pub space: bool,
    /// The flag `#`.
    pub alternate: bool,
    /// The flag `0`.
    pub zero: bool,
}

/// Appends `bits` to `out` as `spec` says.
pub fn format_float(out: &mut Vec<u8>, format: Format, bits: u128, spec: &FloatSpec) {
    let mut prefix = String::from(match spec {
        _ if format.is_negative(bits) => "-",
        FloatSpec { plus: true, .. } => "+",
        FloatSpec { space: true, .. } => " ",
        _ => "",
    });
    let precision = spec.precision.unwrap_or(6);
    let body = match spec.conversion.to_ascii_lowercase() {
        _ if format.is_nan(bits) => "nan".to_owned(),
        _ if format.is_inf(bits) => "inf".to_owned(),
        b'f' => Decimal::of(format.parts(bits)).fixed(precision, spec.alternate),
        b'e' => Decimal::of(format.parts(bits)).scientific(precision, spec.alternate),
        b'g' => Decimal::of(format.parts(bits)).general(precision.max(1), spec.alternate),
        _ => {
            prefix.push_str("0x");
            hexadecimal(format, format.parts(bits), spec)
        }
    };
    let padding = spec.width.saturating_sub(prefix.len() + body.len());
    let mut text = if spec.left {
        prefix + &body + &" ".repeat(padding)
    } else if spec.zero && format.is_finite(bits) {
        prefix + &"0".repeat(padding) + &body
    } else {
        " ".repeat(padding) + &prefix + &body
    };
    if spec.conversion.is_ascii_uppercase() {
        text.make_ascii_uppercase();
    }
    out.extend_from_slice(text.as_bytes());
}

/// The exact value `0.DIGITS * 10^point`. The digits neither start nor end with a zero.
struct Decimal {
    digits: Vec<u8>,
    point: i64,
}

impl Decimal {
    fn of(Parts { significand, exponent, .. }: Parts) -> Self {
        if significand == 0 {
            return Self { digits: Vec::new(), point: 1 };
        }
        let fives = BigUint::from(5u8).pow((-exponent).max(0) as u32);
        let digits = ((fives * significand) << exponent.max(0)).to_radix_be(10);
        let mut decimal = Self { point: digits.len() as i64 + i64::from(exponent.min(0)), digits };
        decimal.drop_trailing(0);
        decimal
    }

    fn drop_trailing(&mut self, digit: u8) {
        while self.digits.pop_if(|last| *last == digit).is_some() {}
    }

    /// Keeps `count` digits, ties to even.
    fn round(&mut self, count: i64) {
        let Ok(count) = usize::try_from(count) else { return self.digits.clear() };
        let Some(&next) = self.digits.get(count) else { return };
        let beyond_tie = self.digits.len() > count + 1;
        self.digits.truncate(count);
        let odd = self.digits.last().is_some_and(|digit| digit % 2 == 1);
        if next < 5 || (next == 5 && !beyond_tie && !odd) {
            return self.drop_trailing(0);
        }
        self.drop_trailing(9);
        match self.digits.last_mut() {
            Some(last) => *last += 1,
            None => *self = Self { digits: vec![1], point: self.point + 1 },
        }
    }

    /// Writes the digits with the point after `point` of them, and `places` more.
    fn write(&self, point: i64, places: usize, always_point: bool) -> String {
        let digit = |index: i64| {
            let digit = usize::try_from(index).ok().and_then(|index| self.digits.get(index));
            char::from(b'0' + digit.unwrap_or(&0))
        };
        let mut text: String = ((point - 1).min(0)..point).map(digit).collect();
        if places > 0 || always_point {
            text.push('.');
        }
        text.extend((point..point + places as i64).map(digit));
        text
    }

    fn fixed(mut self, places: usize, always_point: bool) -> String {
        self.round(self.point + places as i64);
        self.write(self.point, places, always_point)
    }

    fn scientific(mut self, places: usize, always_point: bool) -> String {
        self.round(places as i64 + 1);
        format!("{}e{:+03}", self.write(1, places, always_point), self.point - 1)
    }

    fn general(mut self, precision: usize, alternate: bool) -> String {
        self.round(precision as i64);
        let (shown, point) = (if alternate { precision } else { self.digits.len() }, self.point);
        if (-3..=precision as i64).contains(&point) {
            self.fixed((shown as i64 - point).max(0) as usize, alternate)
        } else {
            self.scientific(shown - 1, alternate)
        }
    }
}

/// `%a` without its `0x`. The leading digit holds whatever bits the fraction's digits leave over:
/// one for a `double`, four for an `x86_fp80`.
fn hexadecimal(format: Format, parts: Parts, spec: &FloatSpec) -> String {
    let mut places = (format.precision() as usize - 1) / 4;
    let mut value = parts.significand;
    let mut exponent = if value == 0 { 0 } else { parts.exponent + 4 * places as i32 };
    let wanted =
        spec.precision.unwrap_or(places.saturating_sub(value.trailing_zeros() as usize / 4));
    if wanted < places {
        let excess = 4 * (places - wanted);
        value = (value + (1 << (excess - 1)) - 1 + ((value >> excess) & 1)) >> excess;
        places = wanted;
        if value >> (4 * places) > 15 {
            value >>= 4;
            exponent += 4;
        }
    }
    let digits = format!("{value:0length$x}", length = places + 1);
    let point = if wanted > 0 || spec.alternate { "." } else { "" };
    format!("{}{point}{}{}p{exponent:+}", &digits[..1], &digits[1..], "0".repeat(wanted - places))
}
