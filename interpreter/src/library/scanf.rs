//! The format language of `scanf`, as glibc reads it. It looks one byte ahead.

use ir::TypeId;

use super::numerals::{self, Standard};
use super::printf::{self, Arguments};
use super::stdio::stream_argument;
use super::stdlib::is_space;
use super::streams::{self, STDIN};
use super::string::read_string;
use super::{integer, set_errno};
use crate::machine::{Machine, Operand};
use crate::math::ERANGE;
use crate::reg::{Reg, Regs, Tag};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::world::World;

/// What is scanned. All but standard input is the first argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Stdin,
    Stream,
    String,
}

enum Input {
    Stream(usize),
    String(Vec<u8>),
}

/// How a directive went.
#[derive(PartialEq, Eq)]
enum Step {
    Matched,
    Mismatch,
    EndOfInput,
}

struct Scanner<'a, 'm> {
    machine: &'a mut Machine<'m>,
    world: &'a mut dyn World,
    input: Input,
    format: &'a [u8],
    arguments: Arguments<'a>,
    standard: Standard,
    consumed: usize,
    assigned: i64,
}

/// With `listed`, the arguments after the format are in a `va_list`.
pub(super) fn scanf(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    source: Source,
    listed: bool,
    standard: Standard,
) -> Run<Regs> {
    let input = match source {
        Source::Stdin => Input::Stream(STDIN),
        Source::Stream => Input::Stream(stream_argument(machine, call, 0)?),
        Source::String => Input::String(read_string(machine, call.word(0), None)?),
    };
    let index = usize::from(source != Source::Stdin);
    let format = &read_string(machine, call.word(index), None)?;
    let (world, arguments) = (&mut *call.world, Arguments::new(&call.args[index + 1..], listed));
    let mut scanner =
        Scanner { machine, world, input, format, arguments, standard, consumed: 0, assigned: 0 };
    let mut step = Step::Matched;
    while step == Step::Matched
        && let Some(byte) = scanner.format_if(|_| true)
    {
        step = match byte {
            b'%' => scanner.convert()?,
            _ if is_space(&byte) => scanner.skip_space().map(|()| Step::Matched)?,
            _ => scanner.literal(byte)?,
        };
    }
    let assigned = scanner.assigned;
    integer(call, if step == Step::EndOfInput && assigned == 0 { -1 } else { assigned })
}

impl Scanner<'_, '_> {
    fn format_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (&byte, rest) = self.format.split_first().filter(|(byte, _)| wanted(**byte))?;
        self.format = rest;
        Some(byte)
    }

    fn peek(&mut self) -> Run<Option<u8>> {
        match &self.input {
            &Input::Stream(stream) => streams::peek(self.machine, self.world, stream),
            Input::String(text) => Ok(text.get(self.consumed).copied()),
        }
    }

    /// Reads up to `most` bytes, while `fits` holds of all that would then have been read.
    fn take(&mut self, most: usize, fits: impl Fn(&[u8]) -> bool) -> Run<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < most
            && let Some(byte) = self.peek()?
        {
            bytes.push(byte);
            self.machine.memory.check_room(bytes.len() as u64)?;
            if !fits(&bytes) {
                bytes.pop();
                break;
            } else if let Input::Stream(stream) = self.input {
                streams::read(self.machine, self.world, stream)?;
            }
            self.consumed += 1;
        }
        self.machine.fuel.charge(2 + bytes.len() as u64)?;
        Ok(bytes)
    }

    fn skip_space(&mut self) -> Run<()> {
        self.take(usize::MAX, |bytes| bytes.last().is_some_and(is_space)).map(drop)
    }

    fn literal(&mut self, wanted: u8) -> Run<Step> {
        Ok(match self.peek()? {
            None => Step::EndOfInput,
            _ if self.take(1, |bytes| bytes == [wanted])?.is_empty() => Step::Mismatch,
            _ => Step::Matched,
        })
    }

    /// Reads while what was read can still become a number, whose length `measure` gives.
    fn numeral(&mut self, most: usize, measure: impl Fn(&[u8]) -> usize) -> Run<Vec<u8>> {
        const LONGEST: usize = 4096;
        let endings: [&[u8]; 10] =
            [b"0", b"", b"nf", b"f", b"an", b"n", b"nity", b"ity", b"ty", b"y"];
        let text = self.take(most.min(LONGEST), |bytes| {
            let completes =
                |ending: &&[u8]| measure(&[bytes, ending].concat()) == bytes.len() + ending.len();
            endings.iter().any(completes)
        })?;
        self.machine.fuel.charge((text.len() * text.len() / 16) as u64)?;
        match text.len() {
            LONGEST => Err(Stop::unsupported("scanning a number this long")),
            _ => Ok(text),
        }
    }

    /// The bytes that the rest of a `[...]` admits.
    fn byte_set(&mut self) -> Run<[bool; 256]> {
        let negated = self.format_if(|byte| byte == b'^').is_some();
        let length = self.format.iter().skip(1).position(|&byte| byte == b']');
        let length = 1 + length.ok_or_else(|| Stop::undefined("a scanf format has no `]`"))?;
        let (listed, mut set) = (&self.format[..length], [negated; 256]);
        self.format = &self.format[length + 1..];
        for (index, &byte) in listed.iter().enumerate() {
            let range = match (listed[..index].last(), byte, listed.get(index + 1)) {
                (Some(&low), b'-', Some(&high)) if low <= high => low..=high,
                _ => byte..=byte,
            };
            range.for_each(|member| set[usize::from(member)] = !negated);
        }
        Ok(set)
    }

    fn destination(&mut self) -> Run<Reg> {
        Ok(self.arguments.next(self.machine, TypeId::PTR, "scanf has too few arguments")?.1[0])
    }

    fn store_integer(&mut self, number: i64, width: u32) -> Run<()> {
        let to = self.destination()?;
        self.machine.store_word(to, (width / 8).into(), Reg::signed(number, width))
    }

    /// Handles what follows a `%`.
    fn convert(&mut self) -> Run<Step> {
        let assigns = self.format_if(|byte| byte == b'*').is_none();
        let mut given = 0usize;
        while let Some(digit) = self.format_if(|byte| byte.is_ascii_digit()) {
            given = given.saturating_mul(10).saturating_add((digit - b'0').into());
        }
        let mut modifier = Vec::new();
        while let Some(letter) = self.format_if(|byte| b"hlLqjzt".contains(&byte)) {
            modifier.push(letter);
        }
        let conversion = self.format_if(|_| true).unwrap_or(0);
        let width = printf::integer_width(self.machine, &modifier);
        let most = match given {
            0 if conversion == b'c' => 1,
            0 => usize::MAX,
            given => given,
        };
        if conversion == b'n' {
            if assigns {
                self.store_integer(self.consumed as i64, width)?;
            }
            return Ok(Step::Matched);
        } else if !b"c[".contains(&conversion) {
            self.skip_space()?;
        }
        if self.peek()?.is_none() {
            return Ok(Step::EndOfInput);
        }
        let matched = match conversion {
            b'%' => return self.literal(b'%'),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                self.integer(conversion, most, assigns.then_some(width))?
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                self.float(most, assigns.then_some(&modifier))?
            }
            b'c' | b's' | b'[' if modifier.is_empty() => self.string(conversion, most, assigns)?,
            other => {
                let (modifier, other) = (modifier.escape_ascii(), other.escape_ascii());
                return Err(Stop::unsupported(format!("the scanf conversion %{modifier}{other}")));
            }
        };
        self.assigned += i64::from(matched && assigns);
        Ok(if matched { Step::Matched } else { Step::Mismatch })
    }

    /// Says whether there was one. With a `width`, it is stored.
    fn integer(&mut self, conversion: u8, most: usize, width: Option<u32>) -> Run<bool> {
        let base = match conversion {
            b'i' => 0,
            b'o' => 8,
            b'x' | b'X' => 16,
            _ => 10,
        };
        let standard = self.standard;
        let parse = |text: &[u8]| numerals::parse_integer(text, base, standard);
        let (number, length) = parse(&self.numeral(most, |text| parse(text).1)?);
        if let Some(width) = width.filter(|_| length > 0) {
            let long = width.max(self.machine.pointer_width());
            let number = numerals::clamp(self.machine, number, long, b"di".contains(&conversion))?;
            self.store_integer(number, width)?;
        }
        Ok(length > 0)
    }

    /// Likewise, with the modifier that gives its type.
    fn float(&mut self, most: usize, modifier: Option<&[u8]>) -> Run<bool> {
        let text = self.numeral(most, numerals::float_length)?;
        // glibc goes back from an unfinished exponent, but not from an unfinished `infinity`.
        let length = numerals::float_length(&text);
        let matched = length > 0 && !matches!(text.get(length), Some(b'i' | b'I'));
        if let Some(modifier) = modifier.filter(|_| matched) {
            let ty = match modifier {
                b"" => TypeId::FLOAT,
                b"l" => TypeId::DOUBLE,
                _ => printf::long_double(self.machine)?,
            };
            let shape = self.machine.types.shape(ty)?;
            let format = shape.lane.format().expect("a float");
            let (words, out_of_range) = numerals::parse_float(self.machine, &text, format)?;
            if out_of_range {
                set_errno(self.machine, ERANGE)?;
            }
            let to = self.destination()?;
            self.machine.store_value(to, &Operand { ty, shape, words }, 1)?;
        }
        Ok(matched)
    }

    fn string(&mut self, conversion: u8, most: usize, assigns: bool) -> Run<bool> {
        let set = match conversion {
            b'[' => self.byte_set()?,
            _ => std::array::from_fn(|byte| conversion == b'c' || !is_space(&(byte as u8))),
        };
        let mut bytes = self.take(most, |bytes| set[usize::from(bytes[bytes.len() - 1])])?;
        let matched = !bytes.is_empty();
        if matched && assigns {
            bytes.extend((conversion != b'c').then_some(0));
            let to = self.destination()?;
            self.machine.store_bytes(to, &bytes, Tag::PLAIN)?;
        }
        Ok(matched)
    }
}
