//! Output to streams and to strings.

use smallvec::smallvec;

use super::printf::{self, Arguments, Formatted, printable};
use super::streams::{self, STDERR, STDIN, STDOUT};
use super::string::{error_text, read_bytes, read_string};
use super::{argument, consume, files, integer};
use crate::machine::Machine;
use crate::reg::{Kind, Reg, Regs, Tag};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::value::Taint;

/// Whether the call does something to a stream or a descriptor that is not the library's.
pub(super) fn is_for_the_world(
    machine: &mut Machine<'_>,
    signature: &str,
    call: &Native<'_>,
) -> Run<bool> {
    let Some(at) = signature.bytes().position(|letter| b"srw".contains(&letter)) else {
        return Ok(false);
    };
    let is = |index, bits| call.word(index).kind() == Kind::Plain && call.word(index).bits == bits;
    let is_hosted = machine.library.process.is_some();
    Ok(match signature.as_bytes()[at] {
        b'r' => !is(at - 1, STDIN as u64),
        b'w' => !is(at - 1, STDOUT as u64) && !is(at - 1, STDERR as u64),
        // `fwrite` of nothing, and `fflush` of all streams.
        _ if signature == "ipiis" && !is_hosted && (is(1, 0) || is(2, 0)) => false,
        _ if signature == "is" && is(0, 0) => false,
        _ => streams::find(machine, call.word(at - 1))?.is_none(),
    })
}

/// The stream in this argument; standard output for a function that has no such argument.
pub(super) fn stream_argument(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    index: usize,
) -> Run<usize> {
    let found = call.args.get(index).map(|arg| streams::find(machine, arg.words[0]));
    Ok(found.transpose()?.flatten().unwrap_or(STDOUT))
}

/// Writes to the stream in the argument with this index, and says whether that worked.
fn write(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    index: usize,
    bytes: &[u8],
    taint: Taint,
) -> Run<bool> {
    let stream = stream_argument(machine, call, index)?;
    streams::write(machine, call.world, stream, bytes, taint)
}

/// Formats the argument with this index, and those after it or in the `va_list` after it.
fn format_call(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    format: usize,
    listed: bool,
) -> Run<Formatted> {
    let arguments = Arguments::new(&call.args[format + 1..], listed);
    let string = read_string(machine, call.word(format), None)?;
    printf::format(machine, &string, arguments)
}

fn length(call: &Native<'_>, text: &Formatted) -> Run<Regs> {
    Ok(smallvec![Reg::signed(text.bytes.len() as i64, call.result.lane.width).tainted(text.taint)])
}

pub(super) fn printf(machine: &mut Machine<'_>, call: &mut Native<'_>, listed: bool) -> Run<Regs> {
    let text = format_call(machine, call, 0, listed)?;
    let written = streams::write(machine, call.world, STDOUT, &text.bytes, text.taint)?;
    if written { length(call, &text) } else { integer(call, -1) }
}

pub(super) fn fprintf(machine: &mut Machine<'_>, call: &mut Native<'_>, listed: bool) -> Run<Regs> {
    let text = format_call(machine, call, 1, listed)?;
    let written = write(machine, call, 0, &text.bytes, text.taint)?;
    if written { length(call, &text) } else { integer(call, -1) }
}

/// With the format as the third argument, `snprintf`.
pub(super) fn sprintf(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    format: usize,
    listed: bool,
) -> Run<Regs> {
    let room = if format == 2 { argument(machine, call, 1)? } else { u64::MAX };
    let text = format_call(machine, call, format, listed)?;
    store_text(machine, call, &text, room)
}

/// Stores as much of the text as there is room for in the first argument, and gives its length.
pub(super) fn store_text(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    text: &Formatted,
    room: u64,
) -> Run<Regs> {
    machine.choices.steered |= text.taint;
    if room > 0 {
        let kept = &text.bytes[..text.bytes.len().min(room as usize - 1)];
        let start = call.word(0).bits;
        if text
            .strings
            .iter()
            .any(|read| read.start <= start.saturating_add(kept.len() as u64) && start < read.end)
        {
            return Err(Stop::undefined("a string is copied onto itself"));
        }
        machine.store_bytes(call.word(0), &[kept, &[0]].concat(), Tag::PLAIN)?;
    }
    length(call, text)
}

/// Also `fputs`. Both return some number that is not negative.
pub(super) fn puts(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let mut bytes = read_string(machine, call.word(0), None)?;
    let mut result = 1;
    if call.args.len() == 1 {
        bytes.push(b'\n');
        result = bytes.len() as i64;
    }
    if !write(machine, call, 1, &bytes, Taint::NONE)? {
        return integer(call, -1);
    }
    Ok(smallvec![Reg::signed(result, call.result.lane.width).tainted(Taint::OPEN)])
}

/// Also `fputc`.
pub(super) fn putchar(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    put_byte(machine, call, 0, 1)
}

/// `byte` and `stream` are the indices of the arguments.
pub(super) fn put_byte(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    byte: usize,
    stream: usize,
) -> Run<Regs> {
    let word = printable(machine, call.word(byte))?;
    if !write(machine, call, stream, &[word.bits as u8], word.taint())? {
        return integer(call, -1);
    }
    Ok(smallvec![Reg::plain(word.bits & 0xff).tainted(word.taint())])
}

pub(super) fn fwrite(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (size, count) = (argument(machine, call, 1)?, argument(machine, call, 2)?);
    let bytes = read_bytes(machine, call.word(0), size.saturating_mul(count))?;
    let written = write(machine, call, 3, &bytes, Taint::NONE)?;
    integer(call, if size == 0 || !written { 0 } else { count as i64 })
}

pub(super) fn fflush(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stream = if call.word(0).bits == 0 { STDOUT } else { stream_argument(machine, call, 0)? };
    files::flush(call, stream);
    integer(call, 0)
}

/// `write` to descriptor 1 or 2, which passes by any buffer.
pub(super) fn write_descriptor(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stream = streams::standard_output(argument(machine, call, 0)? as usize);
    let size = argument(machine, call, 2)?;
    let bytes = read_bytes(machine, call.word(1), size)?;
    streams::emit(machine, call.world, stream, &bytes, Taint::NONE, false)?;
    integer(call, size as i64)
}

pub(super) fn perror(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    machine.require_pointer(call.word(0), "poison is passed to the C library")?;
    let prefix = match call.word(0).bits {
        0 => Vec::new(),
        _ => read_string(machine, call.word(0), None)?,
    };
    let errno = machine.load_word(machine.errno_pointer(), 4)?;
    let text = error_text(consume(machine, errno)?)?;
    let separator = if prefix.is_empty() { "" } else { ": " };
    let line = [&prefix, format!("{separator}{text}\n").as_bytes()].concat();
    streams::write(machine, call.world, STDERR, &line, Taint::NONE).map(|_| Regs::new())
}
