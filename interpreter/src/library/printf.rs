//! The format language of `printf`, as glibc reads it.

use std::collections::BTreeMap;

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

#[derive(Clone, Copy)]
pub(super) enum Arguments<'a> {
    Given(&'a [Operand]),
    /// A `va_list`.
    Listed(Reg),
}

impl<'a> Arguments<'a> {
    /// With `listed`, the first is a `va_list`.
    pub fn new(args: &'a [Operand], listed: bool) -> Self {
        if listed { Arguments::Listed(args[0].words[0]) } else { Arguments::Given(args) }
    }

    /// The next argument, which a `va_list` is taken to have of type `ty`. Having none breaks `rule`.
    pub fn next(
        &mut self,
        machine: &mut Machine<'_>,
        ty: TypeId,
        rule: &'static str,
    ) -> Run<(Lane, Regs)> {
        let wanted = machine.types.shape(ty)?.lane;
        let arg = match self {
            Arguments::Listed(list) => return Ok((wanted, machine.next_listed(list, ty)?)),
            Arguments::Given(given) => {
                given.split_off_first().ok_or_else(|| Stop::undefined(rule))?
            }
        };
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
            return Err(Stop::unsupported("a printf argument of another type than its conversion"));
        }
        Ok((lane, arg.words.clone()))
    }
}

#[derive(Default)]
pub(super) struct Formatted {
    pub bytes: Vec<u8>,
    pub taint: Taint,
    /// The addresses that `%s` has read.
    pub strings: Vec<std::ops::Range<u64>>,
}

struct Formatter<'a, 'm> {
    machine: &'a mut Machine<'m>,
    format: &'a [u8],
    arguments: Arguments<'a>,
    text: Formatted,
    /// The argument that the latest `n$` has named, from 0.
    position: Option<usize>,
    /// While a format is only read for them: the types of the arguments that it names.
    survey: Option<BTreeMap<usize, TypeId>>,
}

pub(super) fn format(
    machine: &mut Machine<'_>,
    format: &[u8],
    arguments: Arguments<'_>,
) -> Run<Formatted> {
    let mut fetched = Vec::new();
    // A `va_list` can only be read in order, and with the type of each argument.
    if let Arguments::Listed(mut list) = arguments
        && format.contains(&b'$')
    {
        let types = Formatter::run(machine, format, arguments, Some(BTreeMap::new()))?.survey;
        for (index, (position, ty)) in types.into_iter().flatten().enumerate() {
            if index != position {
                return Err(Stop::undefined("a printf format skips an argument"));
            }
            let (shape, words) = (machine.types.shape(ty)?, machine.next_listed(&mut list, ty)?);
            fetched.push(Operand { ty, shape, words });
        }
    }
    let arguments = if fetched.is_empty() { arguments } else { Arguments::Given(&fetched) };
    Ok(Formatter::run(machine, format, arguments, None)?.text)
}

/// The bits of the integer that a length modifier stands for.
pub(super) fn integer_width(machine: &Machine<'_>, modifier: &[u8]) -> u32 {
    let module = machine.module;
    let is_windows =
        || module.triple.is_some_and(|triple| module.ctx[triple].to_string().contains("windows"));
    match modifier {
        b"hh" => 8,
        b"h" => 16,
        b"" => 32,
        b"l" if is_windows() => 32,
        b"l" | b"z" | b"t" => machine.pointer_width().max(32),
        _ => 64,
    }
}

/// The type of a `long double` that is not given as an argument.
pub(super) fn long_double(machine: &Machine<'_>) -> Run<TypeId> {
    let module = machine.module;
    match module.triple.is_some_and(|triple| module.ctx[triple].starts_with(b"x86_64")) {
        true => Ok(TypeId::X86_FP80),
        false => Err(Stop::unsupported("a long double in memory or a va_list on this target")),
    }
}

/// A word to print, as plain bits with their taint.
pub(super) fn printable(machine: &mut Machine<'_>, word: Reg) -> Run<Reg> {
    if word.is_poison() || word.varies() || word.taint().contains(Taint::FRAGILE) {
        consume(machine, word)?;
    }
    Ok(if word.varies() { Reg::plain(word.bits).tainted(Taint::OPEN) } else { machine.strip(word) })
}

impl<'a, 'm> Formatter<'a, 'm> {
    fn run(
        machine: &'a mut Machine<'m>,
        format: &'a [u8],
        arguments: Arguments<'a>,
        survey: Option<BTreeMap<usize, TypeId>>,
    ) -> Run<Self> {
        let text = Formatted::default();
        let mut this = Formatter { machine, format, arguments, text, position: None, survey };
        while let Some(byte) = this.take_if(|_| true) {
            if byte == b'%' { this.convert()? } else { this.text.bytes.push(byte) }
        }
        Ok(this)
    }

    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (&byte, rest) = self.format.split_first().filter(|(byte, _)| wanted(**byte))?;
        self.format = rest;
        Some(byte)
    }

    /// Reads an `n$`, if one is next.
    fn take_position(&mut self) -> Option<usize> {
        let digits = self.format.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let rest = self.format[digits..].strip_prefix(b"$")?;
        let number: usize = std::str::from_utf8(&self.format[..digits]).ok()?.parse().ok()?;
        self.format = rest;
        number.checked_sub(1)
    }

    /// The argument at `position`, or else the next.
    fn next(&mut self, ty: TypeId) -> Run<(Lane, Regs)> {
        const RULE: &str = "printf has too few arguments";
        match (&mut self.survey, self.position, self.arguments) {
            (Some(types), position, _) => {
                types.extend(position.map(|position| (position, ty)));
                Ok((self.machine.types.shape(ty)?.lane, Regs::from_buf([Reg::ZERO; 2])))
            }
            (None, Some(position), Arguments::Given(given)) => Arguments::Given(
                given.get(position..).unwrap_or_default(),
            )
            .next(self.machine, ty, RULE),
            _ => self.arguments.next(self.machine, ty, RULE),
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
            self.position = self.take_position();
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
        let (position, mut flags) = (self.take_position(), Vec::new());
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
        self.position = position;
        self.write(&spec, &modifier)?;
        self.machine.memory.check_room(self.text.bytes.len() as u64)?;
        self.machine.fuel.charge(2 + (self.text.bytes.len() - before) as u64 / 4)
    }

    fn write(&mut self, spec: &FloatSpec, modifier: &[u8]) -> Run<()> {
        let width = integer_width(self.machine, modifier);
        let sign = if spec.plus {
            "+"
        } else if spec.space {
            " "
        } else {
            ""
        };
        match spec.conversion {
            b'%' => self.text.bytes.push(b'%'),
            b'd' | b'i' => {
                let number = signed(self.next_int(width)?, width);
                let sign = if number < 0 { "-" } else { sign };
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
                    address => {
                        self.write_integer(spec, &format!("{sign}0x"), format!("{address:x}"))
                    }
                }
            }
            b'c' if modifier.is_empty() => {
                let byte = self.next_int(8)? as u8;
                self.pad(spec, &[byte]);
            }
            b's' | b'n' if self.survey.is_some() => _ = self.next(TypeId::PTR)?,
            b'n' => {
                let pointer = self.next(TypeId::PTR)?.1[0];
                let count = Reg::signed(self.text.bytes.len() as i64, width);
                self.machine.store_word(
                    pointer,
                    (width / 8).into(),
                    count.tainted(self.text.taint),
                )?;
            }
            b's' if modifier.is_empty() => {
                let pointer = self.next(TypeId::PTR)?.1[0];
                let string =
                    read_string(self.machine, pointer, spec.precision.map(|most| most as u64))?;
                self.text
                    .strings
                    .push(pointer.bits..pointer.bits.saturating_add(string.len() as u64 + 1));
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
        match self.arguments {
            Arguments::Listed(_) => long_double(self.machine),
            Arguments::Given(_) => Ok(TypeId::X86_FP80),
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
