//! Opening, closing and positioning the streams of a hosted run.

use smallvec::smallvec;

use super::stdio::stream_argument;
use super::streams::{
    self, AT_END, Buffering, Device, FAILED, File, Open, STDERR, STDOUT, change, flag, process,
    state,
};
use super::string::read_string;
use super::{argument, integer, optional_argument, set_errno, touch_library_state};
use crate::bits::signed;
use crate::machine::Machine;
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::Run;
use crate::value::Taint;
use crate::world::Stream;

const ENOENT: i32 = 2;
const EEXIST: i32 = 17;
const EINVAL: i32 = 22;
const EMFILE: i32 = 24;
const ESPIPE: i32 = 29;
/// Linux's usual limit.
const MOST_OPEN: usize = 1024;
/// What a file costs besides its bytes.
const OVERHEAD: u64 = 256;

fn fail(machine: &mut Machine<'_>, call: &Native<'_>, errno: i32, result: i64) -> Run<Regs> {
    set_errno(machine, errno)?;
    integer(call, result)
}

/// The path in an argument, and the file that has it.
fn look_up(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    index: usize,
) -> Run<(Vec<u8>, Option<usize>)> {
    let path = streams::normal(&read_string(machine, call.word(index), None)?).to_vec();
    touch_library_state(machine)?;
    machine.stop_watching();
    let files = &process(machine).files;
    let (found, count) =
        (files.iter().position(|file| file.linked && *file.path == path), files.len());
    machine.fuel.charge(count as u64 / 8)?;
    Ok((path, found))
}

/// Tells the world of a change to the set of files.
fn announce(machine: &mut Machine<'_>, call: &mut Native<'_>, words: &[&[u8]]) -> Run<()> {
    let line = [&words.join(&b' ')[..], b"\n"].concat();
    streams::emit(machine, call.world, Stream::Directory, &line, Taint::NONE, false)
}

fn create(machine: &mut Machine<'_>, path: &[u8], linked: bool) -> Run<usize> {
    let process = process(machine);
    process.bytes += OVERHEAD + path.len() as u64;
    process.files.push(File { path: path.into(), linked, data: Vec::new() });
    let (bytes, file) = (process.bytes, process.files.len() - 1);
    machine.memory.check_room(bytes).map(|()| file)
}

/// The stream, as yet without a `FILE`, for the path and the mode that are the first arguments;
/// or else errno.
fn open(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Result<Open, i32>> {
    let (path, found) = look_up(machine, call, 0)?;
    let mode = read_string(machine, call.word(1), None)?;
    let Some(&kind @ (b'r' | b'w' | b'a')) = mode.first() else { return Ok(Err(EINVAL)) };
    let file = match found {
        Some(_) if kind != b'r' && mode.contains(&b'x') => return Ok(Err(EEXIST)),
        None if kind == b'r' || path.is_empty() => return Ok(Err(ENOENT)),
        Some(file) => file,
        None => create(machine, &path, true)?,
    };
    if kind == b'w' || found.is_none() {
        let process = process(machine);
        process.bytes -= std::mem::take(&mut process.files[file].data).len() as u64;
        announce(machine, call, &[b"create", &path])?;
    }
    let (mut open, both) = (Open::new(Reg::ZERO, Device::File(file)), mode.contains(&b'+'));
    (open.reads, open.writes) = (kind == b'r' || both, kind != b'r' || both);
    open.appends = kind == b'a';
    if open.appends && !both {
        open.position = process(machine).files[file].data.len();
    }
    Ok(Ok(open))
}

/// Gives a stream its `FILE` and its index.
fn adopt(machine: &mut Machine<'_>, call: &Native<'_>, mut open: Open) -> Run<Regs> {
    let streams = &mut process(machine).streams;
    if streams.len() < MOST_OPEN && streams[STDERR + 1..].iter().all(Option::is_some) {
        streams.push(None);
    }
    let Some(index) = (STDERR + 1..streams.len()).find(|&index| streams[index].is_none()) else {
        return fail(machine, call, EMFILE, 0);
    };
    let pointer = streams::new_file_object(machine, "FILE")?;
    open.pointer = pointer;
    process(machine).streams[index] = Some(open);
    Ok(smallvec![pointer])
}

pub(super) fn fopen(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    match open(machine, call)? {
        Ok(open) => adopt(machine, call, open),
        Err(errno) => fail(machine, call, errno, 0),
    }
}

pub(super) fn freopen(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    if call.word(0).bits == 0 {
        return Err(crate::Stop::unsupported("freopen without a path"));
    }
    let stream = stream_argument(machine, call, 2)?;
    let pointer = state(machine, stream)?.pointer;
    flush(call, stream);
    flag(machine, stream, 0, AT_END | FAILED)?;
    match open(machine, call)? {
        Ok(mut open) => {
            open.pointer = pointer;
            process(machine).streams[stream] = Some(open);
            Ok(smallvec![call.word(2)])
        }
        Err(errno) => {
            *state(machine, stream)? = Open::new(pointer, Device::Standard(STDERR));
            fail(machine, call, errno, 0)
        }
    }
}

pub(super) fn tmpfile(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    touch_library_state(machine)?;
    machine.stop_watching();
    let path = format!("(temporary file {})", process(machine).files.len());
    let mut open = Open::new(Reg::ZERO, Device::File(create(machine, path.as_bytes(), false)?));
    (open.reads, open.writes) = (true, true);
    adopt(machine, call, open)
}

pub(super) fn fclose(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stream = stream_argument(machine, call, 0)?;
    let pointer = change(machine, stream)?.pointer;
    flush(call, stream);
    if stream > STDERR {
        process(machine).streams[stream] = None;
        machine.memory.release(pointer.tag.payload(), machine.stack.pc);
    } else {
        // `printf` may still be called, and then fails.
        *state(machine, stream)? = Open::new(pointer, Device::Standard(stream));
    }
    integer(call, 0)
}

/// Only standard output is ever held back.
pub(super) fn flush(call: &mut Native<'_>, stream: usize) {
    if stream == STDOUT {
        call.world.flush();
    }
}

/// Also `unlink`, and with a second argument `rename`.
pub(super) fn remove(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (path, Some(file)) = look_up(machine, call, 0)? else {
        return fail(machine, call, ENOENT, -1);
    };
    if call.args.len() == 1 {
        process(machine).files[file].linked = false;
        announce(machine, call, &[b"remove", &path])?;
    } else {
        let (new, replaced) = look_up(machine, call, 1)?;
        let files = &mut process(machine).files;
        if let Some(replaced) = replaced {
            files[replaced].linked = replaced == file;
        }
        files[file].path = new[..].into();
        announce(machine, call, &[b"rename", &path, b"to", &new])?;
    }
    integer(call, 0)
}

/// The position of a stream and the size of its file; `None` for a standard one, which is a pipe.
fn extent(machine: &mut Machine<'_>, stream: usize) -> Run<Option<(i64, i64)>> {
    let open = state(machine, stream)?;
    let Device::File(file) = open.device else { return Ok(None) };
    let position = open.position as i64 - open.returned.len() as i64;
    Ok(Some((position, process(machine).files[file].data.len() as i64)))
}

pub(super) fn ftell(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stream = stream_argument(machine, call, 0)?;
    match extent(machine, stream)? {
        Some((position, _)) => integer(call, position),
        None => fail(machine, call, ESPIPE, -1),
    }
}

/// Gives errno if it fails.
fn seek(machine: &mut Machine<'_>, stream: usize, offset: i64, whence: u64) -> Run<Option<i32>> {
    let Some((position, size)) = extent(machine, stream)? else { return Ok(Some(ESPIPE)) };
    let target = [0, position, size].get(whence as usize).and_then(|base| base.checked_add(offset));
    let Some(target) = target.and_then(|target| usize::try_from(target).ok()) else {
        return Ok(Some(EINVAL));
    };
    let open = change(machine, stream)?;
    open.position = target;
    open.returned.clear();
    flag(machine, stream, 0, AT_END).map(|()| None)
}

pub(super) fn fseek(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stream = stream_argument(machine, call, 0)?;
    let offset = signed(argument(machine, call, 1)?, call.args[1].width());
    let whence = argument(machine, call, 2)?;
    match seek(machine, stream, offset, whence)? {
        Some(errno) => fail(machine, call, errno, -1),
        None => integer(call, 0),
    }
}

pub(super) fn rewind(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stream = stream_argument(machine, call, 0)?;
    if let Some(errno) = seek(machine, stream, 0, 0)? {
        set_errno(machine, errno)?;
    }
    clearerr(machine, call)
}

pub(super) fn clearerr(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stream = stream_argument(machine, call, 0)?;
    flag(machine, stream, 0, AT_END | FAILED).map(|()| Regs::new())
}

/// `feof` and `ferror`.
pub(super) fn has_flag(machine: &mut Machine<'_>, call: &mut Native<'_>, bit: u64) -> Run<Regs> {
    let stream = stream_argument(machine, call, 0)?;
    integer(call, (state(machine, stream)?.flags & bit != 0).into())
}

pub(super) fn fileno(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    integer(call, stream_argument(machine, call, 0)? as i64)
}

/// Also `setbuf`. The program's own buffer is never used.
pub(super) fn setvbuf(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stream = stream_argument(machine, call, 0)?;
    let mode = optional_argument(machine, call, 2)?;
    change(machine, stream)?.buffering = match mode {
        Some(0) => Buffering::Full,
        Some(1) => Buffering::Lines,
        None if call.word(1).bits != 0 => Buffering::Full,
        Some(2) | None => Buffering::None,
        Some(_) => return integer(call, -1),
    };
    flush(call, stream);
    if mode.is_some() { integer(call, 0) } else { Ok(Regs::new()) }
}
