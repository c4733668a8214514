//! The world of `run`: standard streams, and no function but the C library's.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Read, Write};

use interpreter::{
    Callee, ForeignCall, Machine, Output, Place, Run, Stop, Stream, Value, Word, World,
};
use ir::{BlockId, FuncId, InstId};
use oracle::Profile;

use crate::cli::{Error, output};

/// Output is passed on in pieces of about this size.
const BUFFER: usize = 8 << 10;
/// The size of glibc's buffer for a pipe or a file.
const LIBRARY_BUFFER: usize = 4096;

#[derive(Default)]
pub struct Console {
    /// What has not been passed on: all of it, when capturing.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub profile: Profile,
    /// Whether the program's standard input goes on with ours.
    pub reads_stdin: bool,
    /// What the C library has not flushed, and `_exit` or `abort` would lose.
    unflushed: Vec<u8>,
    streaming: bool,
    /// Whether standard output is a terminal, which glibc flushes at each line.
    interactive: bool,
    failure: Option<Error>,
    /// The text of the instructions that were traced.
    lines: HashMap<Place, String>,
}

impl Console {
    pub fn streaming() -> Self {
        Self { streaming: true, interactive: io::stdout().is_terminal(), ..Self::default() }
    }

    pub fn capturing() -> Self {
        Self::default()
    }

    /// Passes on what is left, and fails if any output could not be written.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.pass_on();
        self.failure.take().map_or(Ok(()), Err)
    }

    fn pass_on(&mut self) {
        if self.streaming && !self.stdout.is_empty() {
            if self.failure.is_none() {
                self.failure = output::print(&self.stdout).err();
            }
            self.stdout.clear();
        }
    }
}

impl World for Console {
    fn call(&mut self, machine: &mut Machine<'_>, call: &ForeignCall<'_>) -> Run<Value> {
        let Callee::Function(function) = call.callee else { unreachable!("no callback was made") };
        let name = machine.module().name_of(function);
        Err(Stop::unsupported(format!("this call of @{name}, which the module does not define")))
    }

    fn output(&mut self, output: &Output<'_>) {
        match output.stream {
            Stream::Stdout if output.buffered => {
                self.unflushed.extend_from_slice(output.bytes);
                let blocks = self.unflushed.len().saturating_sub(1) / LIBRARY_BUFFER;
                self.stdout.extend(self.unflushed.drain(..blocks * LIBRARY_BUFFER));
                if self.interactive && output.bytes.contains(&b'\n') {
                    self.flush();
                }
            }
            Stream::File { .. } | Stream::Directory => {}
            Stream::Stdout => self.stdout.extend_from_slice(output.bytes),
            Stream::Stderr if self.streaming => {
                self.pass_on();
                // As for any note, there is nowhere to report a failure.
                let _ = io::stderr().write_all(output.bytes);
            }
            Stream::Stderr => self.stderr.extend_from_slice(output.bytes),
        }
        if self.interactive || self.stdout.len() >= BUFFER {
            self.pass_on();
        }
    }

    fn flush(&mut self) {
        self.stdout.append(&mut self.unflushed);
        self.pass_on();
    }

    fn input(&mut self) -> Run<Vec<u8>> {
        if !self.reads_stdin {
            return Ok(Vec::new());
        } else if self.interactive {
            self.flush();
        }
        // Whoever writes our input may be waiting for this output.
        self.pass_on();
        let mut piece = vec![0; BUFFER];
        let length = io::stdin().read(&mut piece).map_err(|cause| {
            self.failure.get_or_insert(Error::new(format!("cannot read stdin: {cause}")));
            Stop::unsupported("a standard input that cannot be read")
        })?;
        piece.truncate(length);
        Ok(piece)
    }

    fn enter_block(&mut self, function: FuncId, block: BlockId, from: Option<(InstId, u32)>) {
        self.profile.enter_block(function, block, from);
    }

    fn memop(&mut self, place: Place, size: u64) {
        self.profile.memop(place, size);
    }

    fn trace(&mut self, machine: &Machine<'_>, place: Place, value: &[Word]) {
        self.flush();
        let module = machine.module();
        let line = self.lines.entry(place).or_insert_with(|| {
            let text = ir::print_inst(module, place.function, place.inst);
            format!(
                "@{}: {}",
                module.name_of(place.function),
                text.split_whitespace().collect::<Vec<_>>().join(" ")
            )
        });
        let ty = module.functions[place.function][place.inst].ty;
        match value {
            [] => output::note(line),
            _ => output::note(format_args!("{line}  ; {}", machine.describe_value(ty, value))),
        }
    }
}
