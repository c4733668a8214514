//! `<string.h>`.

use ir::ModRef;
use smallvec::smallvec;

use super::{argument, constant_object, consume, first, integer, optional_argument};
use crate::choice::ChoiceKind;
use crate::intrinsics::memory;
use crate::machine::Machine;
use crate::reg::{Kind, Reg, Regs, Tag};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::value::Taint;

/// Reads exactly `size` bytes that the library's course depends on.
pub(super) fn read_bytes(machine: &mut Machine<'_>, pointer: Reg, size: u64) -> Run<Vec<u8>> {
    if size == 0 {
        return Ok(Vec::new());
    }
    let reach = machine.reach(pointer, size, 1, ModRef::READ)?;
    machine.fuel.charge_bytes(size)?;
    let range = reach.at..reach.at + size as usize;
    let tags =
        machine.memory.objects[reach.slot as usize].tags.get(range.clone()).unwrap_or_default();
    let mut unusual: Vec<Tag> = tags.iter().copied().filter(|tag| !tag.is_plain()).collect();
    unusual.dedup();
    for tag in unusual.into_iter().chain(reach.poison.then_some(Tag::POISON)) {
        consume(machine, Reg { bits: 0, tag })?;
    }
    Ok(machine.memory.objects[reach.slot as usize].data[range].to_vec())
}

/// Reads up to and with the first byte that is `wanted`, but at most `most` bytes.
fn read_until(
    machine: &mut Machine<'_>,
    pointer: Reg,
    most: Option<u64>,
    wanted: impl Fn(u8) -> bool,
) -> Run<Vec<u8>> {
    let most = most.unwrap_or(u64::MAX);
    if most == 0 {
        return Ok(Vec::new());
    }
    let reach = machine.reach(pointer, 1, 1, ModRef::READ)?;
    let rest = &machine.memory.objects[reach.slot as usize].data[reach.at..];
    let before = rest.iter().take(most as usize).take_while(|&&byte| !wanted(byte)).count();
    read_bytes(machine, pointer, most.min(before as u64 + 1))
}

/// A C string without its terminator, or its first `most` bytes.
pub(super) fn read_string(
    machine: &mut Machine<'_>,
    pointer: Reg,
    most: Option<u64>,
) -> Run<Vec<u8>> {
    let mut bytes = read_until(machine, pointer, most, |byte| byte == 0)?;
    bytes.pop_if(|last| *last == 0);
    Ok(bytes)
}

/// A result of which only this is specified: whether it is zero, and with `signed` its sign.
pub(super) fn comparison_result(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    usual: i64,
    signed: bool,
) -> Reg {
    let width = call.result.lane.width;
    if usual == 0 {
        return Reg::ZERO;
    }
    let (wanted, taint) = machine.choose(ChoiceKind::Magnitude, None);
    let wanted = crate::bits::signed(wanted, width);
    let allowed = if signed { wanted.signum() == usual.signum() } else { wanted != 0 };
    let word = Reg::signed(if allowed { wanted } else { usual }, width);
    if width == 32 { Reg { tag: Tag::magnitude(signed), ..word } } else { word.tainted(taint) }
}

fn pointer_into(start: Reg, offset: Option<usize>) -> Run<Regs> {
    Ok(smallvec![offset.map_or(Reg::ZERO, |offset| start.offset(offset as u64))])
}

pub(super) fn memcpy(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    memory::copy_disjoint(machine, call).map(|_| first(call))
}

pub(super) fn memmove(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    memory::copy(machine, call).map(|_| first(call))
}

pub(super) fn memset(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    memory::fill(machine, call).map(|_| first(call))
}

pub(super) fn memccpy(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (last, size) = (argument(machine, call, 2)? as u8, argument(machine, call, 3)?);
    let bytes = read_until(machine, call.word(1), Some(size), |byte| byte == last)?;
    let length = bytes.len() as u64;
    copy_string(machine, call.word(0), call.word(1), length, length)?;
    pointer_into(call.word(0), (bytes.last() == Some(&last)).then_some(bytes.len()))
}

pub(super) fn mempcpy(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    memory::copy_disjoint(machine, call)?;
    Ok(smallvec![call.word(0).offset(call.word(2).bits)])
}

pub(super) fn bzero(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = argument(machine, call, 1)?;
    machine.fill_bytes(call.word(0), Reg::ZERO, size).map(|()| Regs::new())
}

pub(super) fn bcopy(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = argument(machine, call, 2)?;
    machine.copy_bytes(call.word(1), call.word(0), size).map(|()| Regs::new())
}

/// Also `bcmp`. An optimizer may load all the bytes at once, so they all count.
pub(super) fn memcmp(machine: &mut Machine<'_>, call: &mut Native<'_>, signed: bool) -> Run<Regs> {
    let size = memory::length(machine, call)?;
    if size == 0 {
        return integer(call, 0);
    }
    let left = machine.reach(call.word(0), size, 1, ModRef::READ)?;
    let right = machine.reach(call.word(1), size, 1, ModRef::READ)?;
    machine.fuel.charge(size / 4)?;
    let (mut difference, mut taint, mut poison) = (0, Taint::NONE, left.poison || right.poison);
    for index in 0..size as usize {
        let [(a, a_tag), (b, b_tag)] = [left, right]
            .map(|side| machine.memory.objects[side.slot as usize].byte(side.at + index));
        taint |= a_tag.taint() | b_tag.taint();
        for kind in [a_tag.kind(), b_tag.kind()] {
            match kind {
                Kind::Plain => {}
                Kind::Poison => poison = true,
                _ if difference != 0 => {}
                Kind::Pointer if (a, a_tag) == (b, b_tag) => {}
                Kind::Mask | Kind::Set => taint |= Taint::OPEN | Taint::FRAGILE,
                _ => taint |= Taint::OPEN,
            }
        }
        if difference == 0 {
            difference = i64::from(a) - i64::from(b);
        }
    }
    let result =
        if poison { Reg::POISON } else { comparison_result(machine, call, difference, signed) };
    Ok(smallvec![result.tainted(taint)])
}

pub(super) fn memchr(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (wanted, size) = (argument(machine, call, 1)? as u8, argument(machine, call, 2)?);
    let bytes = read_until(machine, call.word(0), Some(size), |byte| byte == wanted)?;
    pointer_into(call.word(0), bytes.iter().rposition(|&byte| byte == wanted))
}

pub(super) fn memrchr(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (wanted, size) = (argument(machine, call, 1)? as u8, argument(machine, call, 2)?);
    let bytes = read_bytes(machine, call.word(0), size)?;
    pointer_into(call.word(0), bytes.iter().rposition(|&byte| byte == wanted))
}

/// Also `strnlen`.
pub(super) fn strlen(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let most = optional_argument(machine, call, 1)?;
    integer(call, read_string(machine, call.word(0), most)?.len() as i64)
}

/// Also `strncmp`.
pub(super) fn strcmp(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    compare_strings(machine, call, |&byte| byte)
}

/// Also `strncasecmp`.
pub(super) fn strcasecmp(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    compare_strings(machine, call, u8::to_ascii_lowercase)
}

/// Reads no further than the first difference.
fn compare_strings(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    fold: impl Fn(&u8) -> u8,
) -> Run<Regs> {
    let most = optional_argument(machine, call, 2)?.unwrap_or(u64::MAX);
    for index in 0..most {
        let mut byte = |side| {
            let word = machine.load_word(call.word(side).offset(index), 1)?;
            consume(machine, word).map(|byte| fold(&(byte as u8)))
        };
        let (left, right) = (byte(0)?, byte(1)?);
        if left != right || left == 0 {
            // LLVM takes each for a whole string, although no library reads this far.
            for side in 0..2 {
                let reach = machine.reach(call.word(side).offset(index), 1, 1, ModRef::READ)?;
                let rest = &machine.memory.objects[reach.slot as usize].data[reach.at..];
                if (rest.len() as u64) < most - index && !rest.contains(&0) {
                    machine.choices.doubt();
                }
            }
            return Ok(smallvec![comparison_result(
                machine,
                call,
                left as i64 - right as i64,
                true
            )]);
        }
        machine.fuel.charge(1)?;
    }
    integer(call, 0)
}

/// With `last`, `strrchr`.
pub(super) fn strchr(machine: &mut Machine<'_>, call: &mut Native<'_>, last: bool) -> Run<Regs> {
    let wanted = argument(machine, call, 1)? as u8;
    let bytes =
        read_until(machine, call.word(0), None, |byte| byte == 0 || !last && byte == wanted)?;
    pointer_into(call.word(0), bytes.iter().rposition(|&byte| byte == wanted))
}

pub(super) fn strstr(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (text, wanted) =
        (read_string(machine, call.word(0), None)?, read_string(machine, call.word(1), None)?);
    pointer_into(call.word(0), memchr::memmem::find(&text, &wanted))
}

/// The string, and the length of its first part whose bytes are `within` the second argument, or are not.
fn span(machine: &mut Machine<'_>, call: &Native<'_>, within: bool) -> Run<(Vec<u8>, usize)> {
    let mut listed = [false; 256];
    read_string(machine, call.word(1), None)?
        .iter()
        .for_each(|&byte| listed[usize::from(byte)] = true);
    let bytes = read_until(machine, call.word(0), None, |byte| {
        byte == 0 || listed[usize::from(byte)] != within
    })?;
    let length = bytes.len() - 1;
    Ok((bytes, length))
}

/// Unless `within`, `strcspn`.
pub(super) fn strspn(machine: &mut Machine<'_>, call: &mut Native<'_>, within: bool) -> Run<Regs> {
    integer(call, span(machine, call, within)?.1 as i64)
}

pub(super) fn strpbrk(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (bytes, length) = span(machine, call, false)?;
    pointer_into(call.word(0), (bytes[length] != 0).then_some(length))
}

/// Copies a string of `length` bytes, and pads it with zeros to `size`.
fn copy_string(machine: &mut Machine<'_>, to: Reg, from: Reg, length: u64, size: u64) -> Run<()> {
    machine.copy_bytes(to, from, length)?;
    machine.fill_bytes(to.offset(length), Reg::ZERO, size - length)?;
    let overlap =
        size > 0 && to.bits < from.bits.saturating_add(length) && from.bits < to.bits + size;
    if overlap { Err(Stop::undefined("a string is copied onto itself")) } else { Ok(()) }
}

/// Also `strncpy`.
pub(super) fn strcpy(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    stpcpy(machine, call).map(|_| first(call))
}

/// Also `stpncpy`.
pub(super) fn stpcpy(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = optional_argument(machine, call, 2)?;
    let length = read_string(machine, call.word(1), size)?.len() as u64;
    copy_string(machine, call.word(0), call.word(1), length, size.unwrap_or(length + 1))?;
    Ok(smallvec![call.word(0).offset(length)])
}

/// Also `strncat`.
pub(super) fn strcat(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let most = optional_argument(machine, call, 2)?;
    let end = call.word(0).offset(read_string(machine, call.word(0), None)?.len() as u64);
    let length = read_string(machine, call.word(1), most)?.len() as u64;
    copy_string(machine, end, call.word(1), length, length + 1)?;
    Ok(first(call))
}

/// With a third argument, `strtok_r`.
pub(super) fn strtok(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let saved = call.args.get(2).map(|arg| arg.words[0]);
    machine.require_pointer(call.word(0), "poison is passed to the C library")?;
    let start = match (call.word(0), saved) {
        (start, _) if start.bits != 0 => start,
        (_, Some(saved)) => machine.load_pointer(saved)?,
        (_, None) => machine.library.next_token,
    };
    let separators = read_string(machine, call.word(1), None)?;
    let separates = |byte| memchr::memchr(byte, &separators).is_some();
    let skipped = read_until(machine, start, None, |byte| !separates(byte))?.len() - 1;
    let token = start.offset(skipped as u64);
    let bytes = read_until(machine, token, None, |byte| byte == 0 || separates(byte))?;
    let mut next = token.offset(bytes.len() as u64 - 1);
    if bytes.last() != Some(&0) {
        machine.store_word(next, 1, Reg::ZERO)?;
        next = next.offset(1);
    }
    if let Some(saved) = saved {
        machine.store_word(saved, machine.pointer_size(), next)?;
    } else {
        machine.stop_watching();
        machine.memory.params.keep(next.tag);
        machine.library.next_token = next;
    }
    pointer_into(token, (bytes.len() > 1).then_some(0))
}

/// What glibc says of the errors that this library reports, and of a few common others.
pub(super) fn error_text(errno: u64) -> Run<&'static str> {
    Ok(match errno {
        0 => "Success",
        1 => "Operation not permitted",
        2 => "No such file or directory",
        5 => "Input/output error",
        9 => "Bad file descriptor",
        12 => "Cannot allocate memory",
        13 => "Permission denied",
        17 => "File exists",
        22 => "Invalid argument",
        24 => "Too many open files",
        29 => "Illegal seek",
        33 => "Numerical argument out of domain",
        34 => "Numerical result out of range",
        _ => return Err(Stop::unsupported(format!("the message for errno {errno}"))),
    })
}

pub(super) fn strerror(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let text = error_text(argument(machine, call, 0)?)?;
    let fill = |machine: &mut Machine<'_>, to| machine.store_bytes(to, text.as_bytes(), Tag::PLAIN);
    Ok(smallvec![constant_object(machine, text, text.len() as u64 + 1, fill)?])
}
