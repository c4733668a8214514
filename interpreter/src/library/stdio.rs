//! Output to the standard streams and to strings. Any other stream is the world's.

use ir::VarId;
use smallvec::smallvec;

use super::integer;
use super::printf::{Arguments, Formatted};
use crate::limits::Limit;
use crate::machine::{Machine, Native};
use crate::reg::{Kind, Reg, Regs, Tag};
use crate::stop::{Run, Stop};
use crate::value::Taint;
use crate::world::{Output, Stream};

/// A `FILE` is opaque, so a standard one is only an address below all objects.
const STREAMS: [(Stream, [&str; 2], u64); 2] = [
    (Stream::Stdout, ["stdout", "__stdoutp"], 0xd0),
    (Stream::Stderr, ["stderr", "__stderrp"], 0xe0),
];

pub(super) fn is_stream_name(name: &str) -> bool {
    STREAMS.iter().any(|stream| stream.1.contains(&name))
}

fn stream_at(pointer: Reg) -> Option<Stream> {
    STREAMS.iter().find(|stream| Reg::plain(stream.2) == pointer).map(|stream| stream.0)
}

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

impl Machine<'_> {
    /// What a declared variable holds if it is `stdout` or `stderr`.
    pub(crate) fn stream_variable(&self, id: VarId) -> Option<Reg> {
        let name = self.module.name_of(id);
        let stream =
            STREAMS.iter().find(|stream| stream.1.iter().any(|spelling| name == *spelling))?;
        self.module.ctx.is_pointer(self.module.variables[id].ty).then_some(Reg::plain(stream.2))
    }

    fn write(
        &mut self,
        call: &mut Native<'_>,
        stream: Stream,
        bytes: &[u8],
        taint: Taint,
    ) -> Run<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        self.touch_library_state()?;
        self.library.bytes_written += bytes.len() as u64;
        if self.library.bytes_written > self.limits.output {
            return Err(Stop::limit(Limit::Output));
        }
        self.charge(4 + bytes.len() as u64 / 4)?;
        self.stop_watching();
        call.world.output(&Output { place: self.place(), stream, bytes, taint });
        Ok(())
    }

    /// Formats the argument with this index, and those after it or in the `va_list` after it.
    fn format_call(&mut self, call: &Native<'_>, format: usize, listed: bool) -> Run<Formatted> {
        let rest = &call.args[format + 1..];
        let arguments =
            if listed { Arguments::Listed(rest[0].words[0]) } else { Arguments::Given(rest) };
        let format = self.read_string(call.word(format), None)?;
        self.format(&format, arguments)
    }
}

fn length(call: &Native<'_>, text: &Formatted) -> Run<Regs> {
    Ok(smallvec![Reg::signed(text.bytes.len() as i64, call.result.lane.width).tainted(text.taint)])
}

pub(super) fn printf(machine: &mut Machine<'_>, call: &mut Native<'_>, listed: bool) -> Run<Regs> {
    let text = machine.format_call(call, 0, listed)?;
    machine.write(call, Stream::Stdout, &text.bytes, text.taint)?;
    length(call, &text)
}

pub(super) fn fprintf(machine: &mut Machine<'_>, call: &mut Native<'_>, listed: bool) -> Run<Regs> {
    let text = machine.format_call(call, 1, listed)?;
    machine.write(call, stream(call, 0), &text.bytes, text.taint)?;
    length(call, &text)
}

/// With the format as the third argument, `snprintf`.
pub(super) fn sprintf(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    format: usize,
    listed: bool,
) -> Run<Regs> {
    let room = if format == 2 { machine.argument(call, 1)? } else { u64::MAX };
    let text = machine.format_call(call, format, listed)?;
    machine.steered |= text.taint;
    if room > 0 {
        let kept = &text.bytes[..text.bytes.len().min(room as usize - 1)];
        machine.store_bytes(call.word(0), &[kept, &[0]].concat(), Tag::PLAIN)?;
    }
    length(call, &text)
}

/// Also `fputs`. Both return some number that is not negative.
pub(super) fn puts(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let mut bytes = machine.read_string(call.word(0), None)?;
    let mut result = 1;
    if call.args.len() == 1 {
        bytes.push(b'\n');
        result = bytes.len() as i64;
    }
    machine.write(call, stream(call, 1), &bytes, Taint::NONE)?;
    Ok(smallvec![Reg::signed(result, call.result.lane.width).tainted(Taint::OPEN)])
}

/// Also `fputc`.
pub(super) fn putchar(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let word = machine.printable(call.word(0))?;
    machine.write(call, stream(call, 1), &[word.bits as u8], word.taint())?;
    Ok(smallvec![Reg::plain(word.bits & 0xff).tainted(word.taint())])
}

pub(super) fn fwrite(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (size, count) = (machine.argument(call, 1)?, machine.argument(call, 2)?);
    let bytes = machine.read_bytes(call.word(0), size.saturating_mul(count))?;
    machine.write(call, stream(call, 3), &bytes, Taint::NONE)?;
    integer(call, if size == 0 { 0 } else { count as i64 })
}
