//! The format language of `printf`, as glibc reads it.

use ir::TypeId;

use super::consume;
use super::string::read_string;
use crate::bits::{mask, signed};
use crate::limits::{Limit, Limits};
use crate::machine::{Machine, Operand};
use crate::math::{FloatSpec, format_float};
use crate::ops::to_u128;
use crate::reg::{Reg, Regs};
use crate::stop::{Run, Stop};
use crate::types::{Lane, LaneKind};
use crate::value::Taint;

pub(super) enum Arguments<'a> {
    Given(&'a [Operand]),
    /// A `va_list`.
    Listed(Reg),
}

#[derive(Default)]
pub(super) struct Formatted {
    pub bytes: Vec<u8>,
    pub taint: Taint,
}

struct Formatter<'a, 'm> {
    machine: &'a mut Machine<'m>,
    format: &'a [u8],
    arguments: Arguments<'a>,
    text: Formatted,
}

pub(super) fn format(
    machine: &mut Machine<'_>,
    format: &[u8],
    arguments: Arguments<'_>,
) -> Run<Formatted> {
    let mut formatter = Formatter { machine, format, arguments, text: Formatted::default() };
    while let Some(byte) = formatter.take_if(|_| true) {
        if byte == b'%' { formatter.convert()? } else { formatter.text.bytes.push(byte) }
    }
    Ok(formatter.text)
}

/// A word to print, as plain bits with their taint.
pub(super) fn printable(machine: &mut Machine<'_>, word: Reg) -> Run<Reg> {
    if word.is_poison() || word.varies() || word.taint().contains(Taint::FRAGILE) {
        consume(machine, word)?;
    }
    Ok(if word.varies() { Reg::plain(word.bits).tainted(Taint::OPEN) } else { machine.strip(word) })
}

impl Formatter<'_, '_> {
    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (&byte, rest) = self.format.split_first().filter(|(byte, _)| wanted(**byte))?;
        self.format = rest;
        Some(byte)
    }

    /// The next argument, which a `va_list` is taken to have of type `ty`.
    fn next(&mut self, ty: TypeId) -> Run<(Lane, Regs)> {
        let wanted = self.machine.types.shape(ty)?.lane;
        match &mut self.arguments {
            Arguments::Listed(list) => Ok((wanted, self.machine.next_listed(list, ty)?)),
            Arguments::Given(given) => {
                let (arg, rest) = given
                    .split_first()
                    .ok_or_else(|| Stop::undefined("printf has too few arguments"))?;
                *given = rest;
                let (lane, is_float) = (arg.shape.lane, |lane: Lane| lane.format().is_some());
                let fits = if is_float(wanted) {
                    is_float(lane) && lane.width >= 64
                } else {
                    !is_float(lane) && lane.width >= wanted.width
                };
                if arg.shape.lanes != 1
                    || !fits
                    || wanted.kind == LaneKind::Pointer && lane.kind != wanted.kind
                {
                    return Err(Stop::unsupported(
                        "a printf argument of another type than its conversion",
                    ));
                }
                Ok((lane, arg.words.clone()))
            }
        }
    }

    fn bits(&mut self, word: Reg) -> Run<u64> {
        let word = printable(self.machine, word)?;
        self.text.taint |= word.taint();
        Ok(word.bits)
    }

    fn next_int(&mut self, width: u32) -> Run<u64> {
        let word = self.next(if width > 32 { TypeId::I64 } else { TypeId::I32 })?.1[0];
        Ok(self.bits(word)? & mask(width))
    }

    /// A width or a precision.
    fn count(&mut self) -> Run<i64> {
        let mut count = 0i64;
        if self.take_if(|byte| byte == b'*').is_some() {
            count = signed(self.next_int(32)?, 32);
        }
        while let Some(digit) = self.take_if(|byte| byte.is_ascii_digit()) {
            count = count.saturating_mul(10).saturating_add((digit - b'0').into());
        }
        if count.unsigned_abs() > Limits::FIELD_WIDTH {
            Err(Stop::limit(Limit::FieldWidth))
        } else {
            Ok(count)
        }
    }

    /// Handles what follows a `%`.
    fn convert(&mut self) -> Run<()> {
        let mut flags = Vec::new();
        while let Some(flag) = self.take_if(|byte| b"-+ #0'".contains(&byte)) {
            flags.push(flag);
        }
        let width = self.count()?;
        let precision = self.take_if(|byte| byte == b'.').map(|_| self.count()).transpose()?;
        let mut modifier = Vec::new();
        while let Some(letter) = self.take_if(|byte| b"hlLqjzt".contains(&byte)) {
            modifier.push(letter);
        }
        let spec = FloatSpec {
            conversion: self.take_if(|_| true).unwrap_or(0),
            width: width.unsigned_abs() as usize,
            precision: precision.and_then(|precision| usize::try_from(precision).ok()),
            left: flags.contains(&b'-') || width < 0,
            plus: flags.contains(&b'+'),
            space: flags.contains(&b' '),
            alternate: flags.contains(&b'#'),
            zero: flags.contains(&b'0'),
        };
        let before = self.text.bytes.len();
        self.write(&spec, &modifier)?;
        self.machine.memory.check_room(self.text.bytes.len() as u64)?;
        self.machine.fuel.charge(2 + (self.text.bytes.len() - before) as u64 / 4)
    }

    fn write(&mut self, spec: &FloatSpec, modifier: &[u8]) -> Run<()> {
        let module = self.machine.module;
        let is_windows = || {
            module.triple.is_some_and(|triple| module.ctx[triple].to_string().contains("windows"))
        };
        let width = match modifier {
            b"hh" => 8,
            b"h" => 16,
            b"" => 32,
            b"l" if is_windows() => 32,
            b"l" | b"z" | b"t" => self.machine.pointer_width().max(32),
            _ => 64,
        };
        match spec.conversion {
            b'%' => self.text.bytes.push(b'%'),
            b'd' | b'i' => {
                let number = signed(self.next_int(width)?, width);
                let sign = [(number < 0, "-"), (spec.plus, "+"), (spec.space, " ")]
                    .iter()
                    .find(|sign| sign.0)
                    .map_or("", |sign| sign.1);
                self.write_integer(spec, sign, number.unsigned_abs().to_string());
            }
            b'u' | b'o' | b'x' | b'X' => {
                let number = self.next_int(width)?;
                let (prefix, digits) = match spec.conversion {
                    b'u' => ("", number.to_string()),
                    b'o' => ("", format!("{number:o}")),
                    b'x' => ("0x", format!("{number:x}")),
                    _ => ("0X", format!("{number:X}")),
                };
                self.write_integer(
                    spec,
                    if spec.alternate && number != 0 { prefix } else { "" },
                    digits,
                );
            }
            b'p' => {
                let word = self.next(TypeId::PTR)?.1[0];
                match self.bits(word)? {
                    0 => self.pad(spec, b"(nil)"),
                    address => self.write_integer(spec, "0x", format!("{address:x}")),
                }
            }
            b'c' if modifier.is_empty() => {
                let byte = self.next_int(8)? as u8;
                self.pad(spec, &[byte]);
            }
            b's' if modifier.is_empty() => {
                let pointer = self.next(TypeId::PTR)?.1[0];
                let string =
                    read_string(self.machine, pointer, spec.precision.map(|most| most as u64))?;
                self.pad(spec, &string);
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                let (lane, words) =
                    self.next(if modifier == b"L" { self.long_double()? } else { TypeId::DOUBLE })?;
                let bits =
                    words.into_iter().map(|word| self.bits(word)).collect::<Run<Vec<u64>>>()?;
                format_float(
                    &mut self.text.bytes,
                    lane.format().expect("a float"),
                    to_u128(&bits),
                    spec,
                );
            }
            other => {
                return Err(Stop::unsupported(format!(
                    "the printf conversion %{}{}",
                    modifier.escape_ascii(),
                    other.escape_ascii()
                )));
            }
        }
        Ok(())
    }

    /// A given argument has its own type, but a `va_list` does not say.
    fn long_double(&self) -> Run<TypeId> {
        let module = self.machine.module;
        match self.arguments {
            Arguments::Listed(_)
                if !module
                    .triple
                    .is_some_and(|triple| module.ctx[triple].starts_with(b"x86_64")) =>
            {
                Err(Stop::unsupported("a long double in a va_list on this target"))
            }
            _ => Ok(TypeId::X86_FP80),
        }
    }

    fn write_integer(&mut self, spec: &FloatSpec, prefix: &str, mut digits: String) {
        if spec.precision == Some(0) && digits == "0" {
            digits.clear();
        }
        let least = match spec.precision {
            None if spec.zero && !spec.left => spec.width.saturating_sub(prefix.len()),
            precision => precision.unwrap_or(0),
        };
        let octal_zero = spec.conversion == b'o' && spec.alternate && !digits.starts_with('0');
        let zeros = "0".repeat(least.saturating_sub(digits.len()).max(octal_zero.into()));
        self.pad(spec, [prefix, &zeros, &digits].concat().as_bytes());
    }

    fn pad(&mut self, spec: &FloatSpec, text: &[u8]) {
        let padding = vec![b' '; spec.width.saturating_sub(text.len())];
        let parts = if spec.left { [text, &padding] } else { [&padding, text] };
        self.text.bytes.extend(parts.concat());
    }
}
