//! `run`: interprets a program, or one function of it.

mod arguments;
mod console;
pub mod json;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use interpreter::{Cause, Content, Limits, Machine, Probes, Run, Word, World};
use ir::{FuncId, Module};
use oracle::Invocation;

use self::console::Console;
use self::report::{Ending, Report};
use super::{Error, input, output};

/// Interpret a module, and stop at the first undefined behaviour
///
/// The program cannot reach the host: it has a C library of its own, our stdin, copies of the
/// files that --file names, and no environment.
/// The exit status is the program's; 134 if it aborts; 125 for undefined behaviour, a limit, a
/// loop that never ends, or something that is not supported.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The module; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Call this function and print its result, in place of running `main` as a program
    #[arg(long, value_name = "F")]
    entry: Option<String>,
    /// An argument of the entry (-5, true, 1.5, 0x7FF8000000000000, null, @global, undef, poison,
    /// <1, 2>), or a word of `argv` for `main`
    #[arg(long = "arg", value_name = "V", allow_hyphen_values = true)]
    args: Vec<String>,
    /// Give the program a private copy of this file; may be repeated
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// The most instructions to execute
    #[arg(long, value_name = "N", default_value_t = Limits::default().fuel)]
    fuel: u64,
    /// The most memory to use, in MiB; a byte of the program's counts as five
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory >> 20)]
    max_memory: u64,
    /// The most calls that may be active at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().call_depth)]
    max_depth: u32,
    /// The most output to allow, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().output >> 20)]
    max_output: u64,
    /// Print each instruction with its result on stderr
    #[arg(long)]
    trace: bool,
    /// Write the module with the entry counts, branch weights and memop sizes of this run
    #[arg(long, value_name = "OUT")]
    profile_out: Option<PathBuf>,
    /// Print the outcome and the program's output as JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  clang -S -emit-llvm hello.c && optwitness run hello.ll
  optwitness run wc.ll --arg words.txt --file words.txt
  optwitness run input.ll --entry scale --arg=-2000.0 --trace
  optwitness run hello.ll --profile-out profiled.ll";

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let input::Input { name, text, mut module } = input::load(&args.file, ir::Dialect::OLDEST)?;
    let limits = Limits {
        fuel: args.fuel,
        memory: args.max_memory.saturating_mul(1 << 20),
        call_depth: args.max_depth,
        output: args.max_output.saturating_mul(1 << 20),
    };
    let probes =
        Probes { blocks: args.profile_out.is_some(), values: args.trace, comparisons: false };
    let mut console = if args.json { Console::capturing() } else { Console::streaming() };
    console.reads_stdin = true;
    let invocation = &input::invocation(args.args, args.files)?;
    let request = Request { entry: args.entry.as_deref(), invocation, limits, probes };
    let report = request.execute(&module, &mut console).map_err(Error::new)?;
    console.finish()?;
    if args.json {
        output::print_json(&serde_json::json!(report.to_json(&module, &console)))?;
    } else {
        report.print(&module, &name, &text)?;
    }
    match args.profile_out {
        Some(path) if report.ended() => {
            console.profile.annotate(&mut module);
            output::write(Some(&path), ir::print(&module))?;
        }
        Some(path) => {
            output::note(format!("{} was not written, since the run did not end", path.display()))
        }
        None => {}
    }
    Ok(ExitCode::from(report.status()))
}

/// What `run --json` prints.
pub(super) fn evaluate(
    module: &Module,
    entry: Option<&str>,
    invocation: &Invocation,
    fuel: Option<u64>,
) -> Result<json::Run, String> {
    let limits = Limits { fuel: fuel.unwrap_or(Limits::default().fuel), ..Limits::default() };
    let mut console = Console::capturing();
    let report = Request { entry, invocation, limits, probes: Probes::default() }
        .execute(module, &mut console)?;
    Ok(report.to_json(module, &console))
}

struct Request<'a> {
    entry: Option<&'a str>,
    invocation: &'a Invocation,
    limits: Limits,
    probes: Probes,
}

impl Request<'_> {
    /// Fails only for a request that makes no sense for the module.
    fn execute(&self, module: &Module, console: &mut Console) -> Result<Report, String> {
        let function = definition(module, self.entry.unwrap_or("main"))?;
        let mut machine = Machine::new(module, self.limits);
        machine.close_world();
        machine.set_probes(self.probes);
        let ending = if self.entry.is_some() {
            let args = arguments::parse(&mut machine, function, &self.invocation.args)?;
            let result = self
                .invocation
                .host(&mut machine)
                .and_then(|()| machine.run_constructors(console))
                .and_then(|()| machine.call(console, function, &args));
            result.map(|value| {
                let ty = module.functions[function].result;
                let described =
                    || (ir::print_type(&module.ctx, ty), machine.describe_value(ty, &value));
                Ending::Returned((ty != ir::TypeId::VOID).then(described))
            })
        } else {
            let argv = self.invocation.argv();
            let status = self
                .invocation
                .host(&mut machine)
                .and_then(|()| machine.run_program(console, function, &argv));
            status.map(|status| exit_with(&machine, &status))
        };
        let has_aborted = ending.as_ref().is_err_and(|stop| matches!(stop.cause, Cause::Abort));
        if !has_aborted && !machine.has_exited_at_once() {
            console.flush();
        }
        let ending = settle(&machine, ending);
        let errno = machine.errno();
        let errno = machine.describe(interpreter::Lane::int(32), &[errno]);
        Ok(Report { ending, errno, fuel: machine.fuel_used() })
    }
}

fn settle(machine: &Machine<'_>, ending: Run<Ending>) -> Ending {
    ending.unwrap_or_else(|stop| match &stop.cause {
        Cause::Exit(status) => exit_with(machine, status),
        Cause::Undefined(undefined) => {
            let object =
                undefined.access.as_ref().map(|access| machine.describe_object(&access.object));
            Ending::Stopped(stop, object)
        }
        _ => Ending::Stopped(stop, None),
    })
}

fn exit_with(machine: &Machine<'_>, status: &Word) -> Ending {
    match status.content {
        Content::Bits(bits) => Ending::Exited(bits as u8),
        _ => Ending::NoStatus(
            machine.describe(interpreter::Lane::int(32), std::slice::from_ref(status)),
        ),
    }
}

fn definition(module: &Module, name: &str) -> Result<FuncId, String> {
    let find = |name| match oracle::find_symbol(module, name)?.0 {
        ir::GlobalId::Function(id) => Some(id),
        _ => None,
    };
    let name = name
        .strip_prefix('@')
        .filter(|bare| find(bare).is_some() || find(name).is_none())
        .unwrap_or(name);
    find(name).filter(|&id| !module.functions[id].is_declaration()).ok_or_else(|| {
        let defined = module.functions.iter().filter(|(_, function)| !function.is_declaration());
        let mut names: Vec<String> =
            defined.take(9).map(|(id, _)| format!("@{}", module.name_of(id))).collect();
        if let Some(ninth) = names.get_mut(8) {
            *ninth = "...".to_owned();
        }
        match names.is_empty() {
            true => "the module defines no function".to_owned(),
            false => {
                format!("the module does not define @{name}; --entry can name {}", names.join(", "))
            }
        }
    })
}
