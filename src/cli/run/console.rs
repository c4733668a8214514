//! The world of `run`: standard streams, and no function but the C library's.

use std::collections::HashMap;
use std::io::{self, Write};

use interpreter::{
    Callee, ForeignCall, Machine, Output, Place, Run, Stop, Stream, Value, Word, World,
};
use ir::{BlockId, FuncId, InstId};
use oracle::Profile;

use crate::cli::{Error, output};

/// Output is passed on in pieces of about this size.
const BUFFER: usize = 8 << 10;

#[derive(Default)]
pub struct Console {
    /// What has not been passed on: all of it, when capturing.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub profile: Profile,
    streaming: bool,
    failure: Option<Error>,
    /// The text of the instructions that were traced.
    lines: HashMap<Place, String>,
}

impl Console {
    pub fn streaming() -> Self {
        Self { streaming: true, ..Self::default() }
    }

    pub fn capturing() -> Self {
        Self::default()
    }

    /// Passes on what is left, and fails if any output could not be written.
    pub fn flush(&mut self) -> Result<(), Error> {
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
            Stream::Stdout => self.stdout.extend_from_slice(output.bytes),
            Stream::Stderr if self.streaming => {
                self.pass_on();
                // As for any note, there is nowhere to report a failure.
                let _ = io::stderr().write_all(output.bytes);
            }
            Stream::Stderr => self.stderr.extend_from_slice(output.bytes),
        }
        if self.stdout.len() >= BUFFER {
            self.pass_on();
        }
    }

    fn enter_block(&mut self, function: FuncId, block: BlockId, from: Option<(InstId, u32)>) {
        self.profile.enter_block(function, block, from);
    }

    fn memop(&mut self, place: Place, size: u64) {
        self.profile.memop(place, size);
    }

    fn trace(&mut self, machine: &Machine<'_>, place: Place, value: &[Word]) {
        self.pass_on();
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
