//! Numbers in text, as `strtol`, `strtod` and `scanf` read them in the "C" locale.

use rustc_apfloat::{Float, Round, Status, ieee};
use smallvec::smallvec;

use super::stdlib::is_space;
use super::string::read_string;
use super::{argument, integer, set_errno};
use crate::bits::{mask, sign_bit, signed};
use crate::machine::Machine;
use crate::math::{ERANGE, Format};
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::{Run, Stop};

/// Whether `0b` starts a binary number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standard {
    C17,
    C23,
}

/// Whether a number is negative, and where it starts after white space and its sign.
fn sign(text: &[u8]) -> (bool, usize) {
    let at = text.iter().take_while(|byte| is_space(byte)).count();
    (text.get(at) == Some(&b'-'), at + usize::from(matches!(text.get(at), Some(b'-' | b'+'))))
}

/// The integer at the start of the text, saturated, and how many bytes it takes.
pub(super) fn parse_integer(text: &[u8], mut base: u32, standard: Standard) -> (i128, usize) {
    let (negative, mut at) = sign(text);
    let prefixed = match text[at..] {
        [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => Some(16),
        [b'0', b'b' | b'B', b'0' | b'1', ..] if standard == Standard::C23 => Some(2),
        _ => None,
    };
    if let Some(prefixed) = prefixed.filter(|&prefixed| [0, prefixed].contains(&base)) {
        (at, base) = (at + 2, prefixed);
    } else if base == 0 {
        base = if text.get(at) == Some(&b'0') { 8 } else { 10 };
    }
    let digits = text[at..].iter().map_while(|&byte| char::from(byte).to_digit(base));
    let (number, count) = digits.fold((0i128, 0), |(number, count), digit| {
        (number.saturating_mul(base.into()).saturating_add(digit.into()), count + 1)
    });
    (if negative { -number } else { number }, if count == 0 { 0 } else { at + count })
}

/// What `strtol` or `strtoul` makes of a number for a result of this width, with its errno.
pub(super) fn clamp(machine: &mut Machine<'_>, number: i128, width: u32, signed: bool) -> Run<i64> {
    let (half, all) = (i128::from(sign_bit(width)), i128::from(mask(width)));
    let clamped = match signed {
        true => number.clamp(-half, half - 1),
        false if number.abs() > all => all,
        false => number,
    };
    if clamped != number {
        set_errno(machine, ERANGE)?;
    }
    Ok(clamped as i64)
}

pub(super) fn atoi(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (number, _) = parse_integer(&read_string(machine, call.word(0), None)?, 10, Standard::C17);
    if i128::from(signed(number as u64, call.result.lane.width)) != number {
        return Err(Stop::undefined("atoi of a number that does not fit"));
    }
    integer(call, number as i64)
}

/// Stores where the number ended through the second argument, unless that is null.
fn report_end(machine: &mut Machine<'_>, call: &Native<'_>, length: usize) -> Run<()> {
    machine.require_pointer(call.word(1), "poison is passed to the C library")?;
    if call.word(1).bits == 0 {
        return Ok(());
    }
    machine.store_word(call.word(1), machine.pointer_size(), call.word(0).offset(length as u64))
}

/// Unless `signed`, `strtoul`.
pub(super) fn strtol(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    signed: bool,
    standard: Standard,
) -> Run<Regs> {
    let base @ (0 | 2..=36) = argument(machine, call, 2)? else {
        return Err(Stop::unsupported("strtol with a base that is out of range"));
    };
    let text = read_string(machine, call.word(0), None)?;
    let (number, length) = parse_integer(&text, base as u32, standard);
    report_end(machine, call, length)?;
    integer(call, clamp(machine, number, call.result.lane.width, signed)?)
}

/// A float without its sign.
enum Magnitude<'a> {
    Infinity,
    /// With what stands in its parentheses.
    Nan(&'a [u8]),
    Finite {
        hex: bool,
        digits: &'a [u8],
        exponent: i128,
    },
}

/// The float at the start of a text that has no sign, and how many bytes it takes.
fn magnitude(text: &[u8]) -> Option<(Magnitude<'_>, usize)> {
    let starts =
        |word: &[u8]| text.get(..word.len()).is_some_and(|own| own.eq_ignore_ascii_case(word));
    if starts(b"inf") {
        return Some((Magnitude::Infinity, if starts(b"infinity") { 8 } else { 3 }));
    } else if starts(b"nan") {
        let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        let end = 4 + text.iter().skip(4).take_while(is_inside).count();
        return Some(match starts(b"nan(") && text.get(end) == Some(&b')') {
            true => (Magnitude::Nan(&text[4..end]), end + 1),
            false => (Magnitude::Nan(&[]), 3),
        });
    }
    let finite = |hex: bool| {
        let (start, radix, letter) = if hex { (2, 16, b'p') } else { (0, 10, b'e') };
        let run = |at: usize| {
            text.iter().skip(at).take_while(|&&byte| char::from(byte).is_digit(radix)).count()
        };
        let point = start + run(start);
        let fraction = (text.get(point) == Some(&b'.')).then(|| run(point + 1));
        let end = point + fraction.map_or(0, |digits| 1 + digits);
        let (exponent, length) = match &text[end..] {
            [first, rest @ ..] if first.eq_ignore_ascii_case(&letter) => {
                let is_spaced = rest.first().is_some_and(is_space);
                if is_spaced { (0, 0) } else { parse_integer(rest, 10, Standard::C17) }
            }
            _ => (0, 0),
        };
        let number = Magnitude::Finite { hex, digits: &text[start..end], exponent };
        (point > start || fraction > Some(0)).then_some((number, end + length + length.min(1)))
    };
    starts(b"0x").then(|| finite(true)).flatten().or_else(|| finite(false))
}

/// How many bytes the float at the start of the text takes.
pub(super) fn float_length(text: &[u8]) -> usize {
    let at = sign(text).1;
    magnitude(&text[at..]).map_or(0, |(_, length)| at + length)
}

/// The bits, and whether the number is out of range.
fn round<F: Float>(text: &str) -> Option<(u128, bool)> {
    let rounded = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
    Some((rounded.value.to_bits(), rounded.status.intersects(Status::OVERFLOW | Status::UNDERFLOW)))
}

/// The words of the float at the start of the text, or of zero, and whether it is out of range.
pub(super) fn parse_float(
    machine: &mut Machine<'_>,
    text: &[u8],
    format: Format,
) -> Run<(Regs, bool)> {
    let (negative, at) = sign(text);
    let number = magnitude(&text[at..]);
    let sign = if negative && number.is_some() { format.sign_mask() } else { 0 };
    let (bits, out_of_range) = match number {
        None => (0, false),
        Some((Magnitude::Infinity, _)) => (format.infinity(), false),
        Some((Magnitude::Nan(inside), _)) => {
            let (payload, length) = parse_integer(inside, 0, Standard::C17);
            let payload = if length == inside.len() { payload as u128 } else { 0 };
            (format.quiet_nan() | payload & (format.quiet_bit() - 1), false)
        }
        Some((Magnitude::Finite { hex, digits, exponent }, length)) => {
            machine.fuel.charge((length as u64).saturating_pow(2) / 16 + 16)?;
            // Any exponent past this one is out of range too.
            let most = 20_000 + 4 * length as i128;
            let (digits, exponent) = (digits.escape_ascii(), exponent.clamp(-most, most));
            let text =
                if hex { format!("0x{digits}p{exponent}") } else { format!("{digits}e{exponent}") };
            let rounded = match format {
                Format::Single => round::<ieee::Single>(&text),
                Format::Double => round::<ieee::Double>(&text),
                Format::X87 => round::<ieee::X87DoubleExtended>(&text),
                Format::Quad => round::<ieee::Quad>(&text),
                Format::Half | Format::BFloat => None,
            };
            rounded.ok_or_else(|| Stop::unsupported("reading a float of this type"))?
        }
    };
    let bits = bits | sign;
    let mut words: Regs = smallvec![Reg::plain(bits as u64), Reg::plain((bits >> 64) as u64)];
    words.truncate(format.bits().div_ceil(64) as usize);
    Ok((words, out_of_range))
}

/// Also `atof`.
pub(super) fn strtod(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let text = read_string(machine, call.word(0), None)?;
    let format = call.result.lane.format().expect("the signature has a float first");
    let (words, out_of_range) = parse_float(machine, &text, format)?;
    if call.args.len() > 1 {
        report_end(machine, call, float_length(&text))?;
        if out_of_range {
            set_errno(machine, ERANGE)?;
        }
    } else if out_of_range {
        // C leaves this undefined, and optimizers take `atof` to write nothing.
        machine.choices.doubt();
    }
    Ok(words)
}
