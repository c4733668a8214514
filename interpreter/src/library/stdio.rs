//! Output to the standard streams and to strings. Any other stream is the world's.

use smallvec::smallvec;

use super::printf::{self, Arguments, Formatted, printable};
use super::string::{read_bytes, read_string};
use super::variables::stream_at;
use super::{argument, integer, touch_library_state};
use crate::limits::Limit;
use crate::machine::Machine;
use crate::reg::{Kind, Reg, Regs, Tag};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::value::Taint;
use crate::world::{Output, Stream};

/// Whether the call does something to a stream that is not a standard one.
pub(super) fn is_for_the_world(signature: &str, call: &Native<'_>) -> bool {
    let is_zero = |index| call.word(index).kind() == Kind::Plain && call.word(index).bits == 0;
    let does_nothing = match signature {
        "ipiis" => is_zero(1) || is_zero(2),
        "is" => is_zero(0),
        _ => false,
    };
    signature.find('s').is_some_and(|at| stream_at(call.word(at - 1)).is_none() && !does_nothing)
}

/// The stream in this argument; standard output for a function that has no such argument.
fn stream(call: &Native<'_>, index: usize) -> Stream {
    call.args.get(index).and_then(|arg| stream_at(arg.words[0])).unwrap_or(Stream::Stdout)
}

fn write(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    stream: Stream,
    bytes: &[u8],
    taint: Taint,
) -> Run<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    touch_library_state(machine)?;
    machine.library.bytes_written += bytes.len() as u64;
    if machine.library.bytes_written > machine.limits.output {
        return Err(Stop::limit(Limit::Output));
    }
    machine.fuel.charge(4 + bytes.len() as u64 / 4)?;
    machine.stop_watching();
    call.world.output(&Output { place: machine.place(), stream, bytes, taint });
    Ok(())
}

/// Formats the argument with this index, and those after it or in the `va_list` after it.
fn format_call(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    format: usize,
    listed: bool,
) -> Run<Formatted> {
    let rest = &call.args[format + 1..];
    let arguments =
        if listed { Arguments::Listed(rest[0].words[0]) } else { Arguments::Given(rest) };
    let string = read_string(machine, call.word(format), None)?;
    printf::format(machine, &string, arguments)
}

fn length(call: &Native<'_>, text: &Formatted) -> Run<Regs> {
    Ok(smallvec![Reg::signed(text.bytes.len() as i64, call.result.lane.width).tainted(text.taint)])
}

pub(super) fn printf(machine: &mut Machine<'_>, call: &mut Native<'_>, listed: bool) -> Run<Regs> {
    let text = format_call(machine, call, 0, listed)?;
    write(machine, call, Stream::Stdout, &text.bytes, text.taint)?;
    length(call, &text)
}

pub(super) fn fprintf(machine: &mut Machine<'_>, call: &mut Native<'_>, listed: bool) -> Run<Regs> {
    let text = format_call(machine, call, 1, listed)?;
    write(machine, call, stream(call, 0), &text.bytes, text.taint)?;
    length(call, &text)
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
    machine.choices.steered |= text.taint;
    if room > 0 {
        let kept = &text.bytes[..text.bytes.len().min(room as usize - 1)];
        machine.store_bytes(call.word(0), &[kept, &[0]].concat(), Tag::PLAIN)?;
    }
    length(call, &text)
}

/// Also `fputs`. Both return some number that is not negative.
pub(super) fn puts(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let mut bytes = read_string(machine, call.word(0), None)?;
    let mut result = 1;
    if call.args.len() == 1 {
        bytes.push(b'\n');
        result = bytes.len() as i64;
    }
    write(machine, call, stream(call, 1), &bytes, Taint::NONE)?;
    Ok(smallvec![Reg::signed(result, call.result.lane.width).tainted(Taint::OPEN)])
}

/// Also `fputc`.
pub(super) fn putchar(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let word = printable(machine, call.word(0))?;
    write(machine, call, stream(call, 1), &[word.bits as u8], word.taint())?;
    Ok(smallvec![Reg::plain(word.bits & 0xff).tainted(word.taint())])
}

pub(super) fn fwrite(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (size, count) = (argument(machine, call, 1)?, argument(machine, call, 2)?);
    let bytes = read_bytes(machine, call.word(0), size.saturating_mul(count))?;
    write(machine, call, stream(call, 3), &bytes, Taint::NONE)?;
    integer(call, if size == 0 { 0 } else { count as i64 })
}
