//! The streams and files of a process.
//!
//! A [hosted](Machine::host) run has a standard input and a private set of files. Any other has
//! only the two standard outputs, and what it does to another stream is the world's.
//!
//! Invariants:
//! - A stream is known by its index, which for a standard one is its descriptor.
//! - The world hears of each write at once. Only [`Output::buffered`] tells that glibc would wait.
//! - A `FILE` has glibc's size and flags. Its buffer pointers stay null, so the inline functions of
//!   glibc's headers always call the library.

use std::sync::Arc;

use ir::{GlobalId, TypeId};

use super::variables::{STANDARD_STREAMS, stream_at};
use super::{set_errno, touch_library_state};
use crate::limits::Limit;
use crate::machine::Machine;
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::Reg;
use crate::stop::{Run, Stop};
use crate::value::Taint;
use crate::world::{Output, Stream, World};

pub(super) const STDIN: usize = 0;
pub(super) const STDOUT: usize = 1;
pub(super) const STDERR: usize = 2;
/// The bits of a `FILE`'s first word.
pub(super) const AT_END: u64 = 0x10;
pub(super) const FAILED: u64 = 0x20;
const FILE_SIZE: u64 = 216;
const EBADF: i32 = 9;

#[derive(Default)]
pub(crate) struct Process {
    pub(super) streams: Vec<Option<Open>>,
    pub(super) files: Vec<File>,
    /// The size of all files together.
    pub(super) bytes: u64,
    /// The piece of standard input that is being read.
    input: Vec<u8>,
    has_read_input: bool,
}

pub(super) struct File {
    pub path: Arc<[u8]>,
    /// Whether it can still be opened.
    pub linked: bool,
    pub data: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Device {
    /// By its descriptor.
    Standard(usize),
    File(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Buffering {
    Full,
    Lines,
    None,
}

pub(super) struct Open {
    /// Its `FILE`; null for a standard stream that the module does not name.
    pub pointer: Reg,
    pub device: Device,
    pub reads: bool,
    pub writes: bool,
    pub appends: bool,
    pub buffering: Buffering,
    pub position: usize,
    /// What `ungetc` has given back, the next byte last.
    pub returned: Vec<u8>,
    pub flags: u64,
    /// The bytes that the latest consecutive writes cover.
    written: std::ops::Range<usize>,
}

impl Open {
    /// A stream that can do nothing yet.
    pub fn new(pointer: Reg, device: Device) -> Open {
        Open {
            pointer,
            device,
            reads: false,
            writes: false,
            appends: false,
            buffering: Buffering::Full,
            position: 0,
            returned: Vec::new(),
            flags: 0,
            written: 0..0,
        }
    }
}

/// A path as files are looked up by it.
pub(super) fn normal(mut path: &[u8]) -> &[u8] {
    while let Some(rest) = path.strip_prefix(b"./").filter(|rest| !rest.starts_with(b"/")) {
        path = rest;
    }
    path
}

impl Machine<'_> {
    /// Makes the run that of a process, until the reset. Its standard input is `input`, and then
    /// what [`World::input`] gives. It has copies of `files`, each a path and its contents.
    pub fn host(&mut self, input: &[u8], files: &[(&[u8], &[u8])]) -> Run<()> {
        let bytes = files.iter().map(|file| file.1.len() as u64).sum();
        self.memory.check_room(bytes)?;
        let copy = |&(path, data): &(&[u8], &[u8])| File {
            path: normal(path).into(),
            linked: true,
            data: data.to_vec(),
        };
        let mut files: Vec<File> = files.iter().map(copy).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        let mut process = Process { files, bytes, input: input.to_vec(), ..Process::default() };
        for (index, names) in STANDARD_STREAMS.iter().enumerate() {
            let mut stream = Open::new(self.name_stream(names)?, Device::Standard(index));
            (stream.reads, stream.writes) = (index == STDIN, index != STDIN);
            process.streams.push(Some(stream));
        }
        self.library.process = Some(Box::new(process));
        Ok(())
    }

    /// Whether the run has looked at its standard input.
    pub fn has_read_input(&self) -> bool {
        self.library.process.as_ref().is_some_and(|process| process.has_read_input)
    }

    /// Points the variable that is declared under one of these names to a new `FILE`.
    fn name_stream(&mut self, names: &[&'static str]) -> Run<Reg> {
        let module = self.module;
        let is_stream = |&global: &GlobalId| matches!(global, GlobalId::Variable(id) if module.is_declaration(global) && module.variables[id].ty == TypeId::PTR);
        let mut declared = names.iter().filter_map(|name| module.find_global(name));
        let Some(global) = declared.find(is_stream) else { return Ok(Reg::ZERO) };
        let file = new_file_object(self, names[0])?;
        let (variable, word) = (self.address_of(global)?, self.export(file, self.pointer_width()));
        self.set_word(variable, self.pointer_size(), &word)?;
        Ok(file)
    }
}

pub(super) fn new_file_object(machine: &mut Machine<'_>, name: &'static str) -> Run<Reg> {
    machine.allocate(Origin::Library(name), FILE_SIZE, 8, Fill::Zero)
}

pub(super) fn process<'a>(machine: &'a mut Machine<'_>) -> &'a mut Process {
    machine.library.process.as_mut().expect("only a hosted run calls this")
}

/// The stream that a pointer stands for; `None` if it is the world's.
pub(super) fn find(machine: &mut Machine<'_>, pointer: Reg) -> Run<Option<usize>> {
    if machine.library.process.is_none() {
        return Ok(stream_at(pointer));
    }
    machine.require_pointer(pointer, "poison is passed to the C library")?;
    let object = machine.memory.slot_of(machine.provenance(pointer));
    let origin = object.map(|slot| machine.memory.objects[slot as usize].origin);
    let is_it = |open: &Option<Open>| {
        pointer.bits != 0 && open.as_ref().is_some_and(|open| open.pointer.bits == pointer.bits)
    };
    match process(machine).streams.iter().position(is_it) {
        None if pointer.bits == 0 || matches!(origin, Some(Origin::Library(_))) => Err(not_open()),
        found => Ok(found),
    }
}

fn not_open() -> Box<Stop> {
    Stop::undefined("a use of a stream that is not open")
}

/// A stream, to look at.
pub(super) fn state<'a>(machine: &'a mut Machine<'_>, stream: usize) -> Run<&'a mut Open> {
    process(machine).streams[stream].as_mut().ok_or_else(not_open)
}

/// A stream, to change.
pub(super) fn change<'a>(machine: &'a mut Machine<'_>, stream: usize) -> Run<&'a mut Open> {
    touch_library_state(machine)?;
    machine.stop_watching();
    state(machine, stream)
}

/// Sets and clears flags, in the `FILE` too.
pub(super) fn flag(machine: &mut Machine<'_>, stream: usize, set: u64, clear: u64) -> Run<()> {
    let open = change(machine, stream)?;
    open.flags = open.flags & !clear | set;
    let (pointer, flags) = (open.pointer, Reg::plain(open.flags));
    if let Some(slot) = machine.memory.slot_of(pointer.tag) {
        machine.memory.prepare_write(slot, 0, 4, machine.stack.pc);
        machine.memory.write_word(&machine.shadow, slot, 0, 4, flags);
    }
    Ok(())
}

/// Reports a read or a write that the stream was not opened for.
fn refuse(machine: &mut Machine<'_>, stream: usize) -> Run<()> {
    flag(machine, stream, FAILED, 0)?;
    set_errno(machine, EBADF)
}

/// The next byte, which stays unread.
pub(super) fn peek(
    machine: &mut Machine<'_>,
    world: &mut dyn World,
    stream: usize,
) -> Run<Option<u8>> {
    machine.fuel.charge(1)?;
    let open = change(machine, stream)?;
    if !open.reads {
        return refuse(machine, stream).map(|()| None);
    } else if !open.returned.is_empty() || open.flags & AT_END != 0 {
        return Ok(open.returned.last().copied());
    }
    let (device, mut position) = (open.device, open.position);
    let process = process(machine);
    let data = match device {
        Device::File(file) => &process.files[file].data,
        Device::Standard(_) => {
            process.has_read_input = true;
            if position == process.input.len() {
                (process.input, position) = (world.input()?, 0);
            }
            &process.input
        }
    };
    let byte = data.get(position).copied();
    state(machine, stream)?.position = position;
    if byte.is_none() {
        flag(machine, stream, AT_END, 0)?;
    }
    Ok(byte)
}

pub(super) fn read(
    machine: &mut Machine<'_>,
    world: &mut dyn World,
    stream: usize,
) -> Run<Option<u8>> {
    let byte = peek(machine, world, stream)?;
    let open = state(machine, stream)?;
    if byte.is_some() && open.returned.pop().is_none() {
        open.position += 1;
    }
    Ok(byte)
}

/// Tells the world of bytes that were written.
pub(super) fn emit(
    machine: &mut Machine<'_>,
    world: &mut dyn World,
    stream: Stream,
    bytes: &[u8],
    taint: Taint,
    buffered: bool,
) -> Run<()> {
    touch_library_state(machine)?;
    machine.library.bytes_written += bytes.len() as u64;
    if machine.library.bytes_written > machine.limits.output {
        return Err(Stop::limit(Limit::Output));
    }
    machine.fuel.charge(4 + bytes.len() as u64 / 4)?;
    machine.stop_watching();
    world.output(&Output { place: machine.place(), stream, bytes, taint, buffered });
    Ok(())
}

pub(super) fn standard_output(descriptor: usize) -> Stream {
    if descriptor == STDOUT { Stream::Stdout } else { Stream::Stderr }
}

/// Says whether the stream took the bytes.
pub(super) fn write(
    machine: &mut Machine<'_>,
    world: &mut dyn World,
    stream: usize,
    bytes: &[u8],
    taint: Taint,
) -> Run<bool> {
    if bytes.is_empty() {
        return Ok(true);
    } else if machine.library.process.is_none() {
        return emit(machine, world, standard_output(stream), bytes, taint, false).map(|()| true);
    }
    let open = change(machine, stream)?;
    match (open.device, open.buffering) {
        _ if !open.writes => return refuse(machine, stream).map(|()| false),
        (Device::File(file), _) => {
            let target = write_file(machine, stream, file, bytes)?;
            // The bytes can be read back, and then carry no taint.
            machine.choices.steered |= taint;
            emit(machine, world, target, bytes, taint, false)?;
        }
        (Device::Standard(STDOUT), Buffering::Full) => {
            emit(machine, world, Stream::Stdout, bytes, taint, true)?;
        }
        (Device::Standard(STDOUT), Buffering::Lines) => {
            for line in bytes.split_inclusive(|&byte| byte == b'\n') {
                emit(machine, world, Stream::Stdout, line, taint, true)?;
                if line.ends_with(b"\n") {
                    world.flush();
                }
            }
        }
        (Device::Standard(descriptor), _) => {
            emit(machine, world, standard_output(descriptor), bytes, taint, false)?;
        }
    }
    Ok(true)
}

/// Stores the bytes, and gives the place that they went to.
fn write_file(machine: &mut Machine<'_>, stream: usize, file: usize, bytes: &[u8]) -> Run<Stream> {
    let size = process(machine).files[file].data.len();
    let open = state(machine, stream)?;
    let returned = std::mem::take(&mut open.returned).len();
    let at = if open.appends { size } else { open.position.saturating_sub(returned) };
    let end = at.saturating_add(bytes.len());
    let start = if open.written.end == at { open.written.start } else { at };
    (open.position, open.written) = (end, start..end);

    let growth = end.saturating_sub(size) as u64;
    let total = process(machine).bytes.saturating_add(growth);
    machine.memory.check_room(total)?;
    machine.fuel.charge_bytes(growth)?;
    let process = process(machine);
    process.bytes = total;
    let File { path, data, .. } = &mut process.files[file];
    data.resize(size.max(end), 0);
    data[at..end].copy_from_slice(bytes);
    Ok(Stream::File { path: path.clone(), start: start as u64 })
}
