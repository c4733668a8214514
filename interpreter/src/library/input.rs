//! Reading bytes and lines from the streams of a hosted run.

use smallvec::smallvec;

use super::heap::{allocate_heap, free_heap};
use super::stdio::stream_argument;
use super::streams::{self, AT_END, STDIN};
use super::{argument, consume, first, integer};
use crate::bits::signed;
use crate::machine::Machine;
use crate::memory::Fill;
use crate::reg::{Reg, Regs, Tag};
use crate::stack::Native;
use crate::stop::Run;

/// What glibc's `getline` allocates first.
const FIRST_LINE_BUFFER: u64 = 120;

/// Reads at most `most` bytes, and none after a `delimiter`.
fn read_some(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    stream: usize,
    most: u64,
    delimiter: Option<u8>,
) -> Run<Vec<u8>> {
    let mut bytes = Vec::new();
    while (bytes.len() as u64) < most
        && let Some(byte) = streams::read(machine, call.world, stream)?
    {
        bytes.push(byte);
        machine.memory.check_room(bytes.len() as u64)?;
        if Some(byte) == delimiter {
            break;
        }
    }
    Ok(bytes)
}

/// Without an argument, `getchar`.
pub(super) fn getc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stream = if call.args.is_empty() { STDIN } else { stream_argument(machine, call, 0)? };
    let byte = streams::read(machine, call.world, stream)?;
    integer(call, byte.map_or(-1, i64::from))
}

pub(super) fn ungetc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (byte, stream) = (argument(machine, call, 0)?, stream_argument(machine, call, 1)?);
    if signed(byte, call.args[0].width()) == -1 {
        return integer(call, -1);
    }
    let returned = &mut streams::change(machine, stream)?.returned;
    returned.push(byte as u8);
    let count = returned.len() as u64;
    machine.memory.check_room(count)?;
    streams::flag(machine, stream, 0, AT_END)?;
    integer(call, byte as i64 & 0xff)
}

pub(super) fn fgets(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = signed(argument(machine, call, 1)?, call.args[1].width());
    let stream = stream_argument(machine, call, 2)?;
    let mut line = read_some(machine, call, stream, size.max(1) as u64 - 1, Some(b'\n'))?;
    if line.is_empty() && size != 1 {
        return Ok(smallvec![Reg::ZERO]);
    }
    line.push(0);
    machine.store_bytes(call.word(0), &line, Tag::PLAIN).map(|()| first(call))
}

pub(super) fn fread(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (size, count) = (argument(machine, call, 1)?, argument(machine, call, 2)?);
    let stream = stream_argument(machine, call, 3)?;
    let bytes = read_some(machine, call, stream, size.saturating_mul(count), None)?;
    if !bytes.is_empty() {
        machine.store_bytes(call.word(0), &bytes, Tag::PLAIN)?;
    }
    integer(call, (bytes.len() as u64 / size.max(1)) as i64)
}

/// `read` of descriptor 0. It waits for all the bytes, as it would find them in a file.
pub(super) fn read(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = argument(machine, call, 2)?;
    let bytes = read_some(machine, call, STDIN, size, None)?;
    if !bytes.is_empty() {
        machine.store_bytes(call.word(1), &bytes, Tag::PLAIN)?;
    }
    integer(call, bytes.len() as i64)
}

/// With three arguments, `getline`.
pub(super) fn getdelim(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let last = call.args.len() - 1;
    let delimiter = if last == 2 { b'\n' } else { argument(machine, call, 2)? as u8 };
    let stream = stream_argument(machine, call, last)?;
    let mut line = read_some(machine, call, stream, u64::MAX, Some(delimiter))?;
    let (length, word) = (line.len() as u64, machine.pointer_size());

    let mut buffer = machine.load_pointer(call.word(0))?;
    machine.require_pointer(buffer, "poison is passed to the C library")?;
    let room = match buffer.bits {
        0 => 0,
        _ => machine.load_word(call.word(1), word).and_then(|room| consume(machine, room))?,
    };
    if room <= length {
        let room = if room == 0 { FIRST_LINE_BUFFER } else { room };
        let room = if room <= length { (2 * room).max(length + 1) } else { room };
        let larger = allocate_heap(machine, room, 1, Fill::Undef)?;
        free_heap(machine, std::mem::replace(&mut buffer, larger))?;
        machine.store_word(call.word(0), word, buffer)?;
        machine.store_word(call.word(1), word, Reg::plain(room))?;
    }
    if length == 0 {
        return integer(call, -1);
    }
    line.push(0);
    machine.store_bytes(buffer, &line, Tag::PLAIN)?;
    integer(call, length as i64)
}
