//! The command line: a file for each command, and what they share.

mod accept;
mod campaign_report;
mod check;
mod completions;
mod error;
mod faults;
mod fuzz;
mod generate;
mod input;
mod merge;
mod missed;
mod opt;
mod optimizer_args;
mod output;
mod pass_flags;
mod progress;
mod reduce;
mod replay;
mod run;
mod serve;
mod signals;
mod spelling;
mod status;
mod target;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::error::Error;

/// Did the optimizer change what the program does? Fuzzing and differential testing for LLVM IR.
#[derive(Parser)]
#[command(name = "optwitness", version, after_help = AFTER_HELP)]
enum Command {
    Check(check::Args),
    Fuzz(fuzz::Args),
    Reduce(reduce::Args),
    Replay(replay::Args),
    Merge(merge::Args),
    Accept(accept::Args),
    Missed(missed::Args),
    Run(run::Args),
    Opt(opt::Args),
    Gen(generate::Args),
    Faults(faults::Args),
    Serve(serve::Args),
    Completions(completions::Args),
}

const AFTER_HELP: &str = "\
Examples:
  optwitness check input.ll --against 'opt -S -passes=ipsccp'
  optwitness fuzz --against 'opt -S -passes=ipsccp' --time 1m

Exit status: 0 agree, 1 counterexample, 2 bad usage or input, 3 inconclusive.";

pub fn main() -> ExitCode {
    let words = spelling::normalize(&Command::command(), std::env::args_os());
    let command = match Command::try_parse_from(words) {
        Ok(command) => command,
        Err(usage) if usage.use_stderr() => usage.exit(),
        // Help, or the version. Left to itself, clap would hide a failure to write it.
        Err(text) => {
            let printed = output::print_styled(&text.render().ansi().to_string());
            return printed.map_or_else(|error| error.report(), |()| ExitCode::SUCCESS);
        }
    };
    signals::install();
    harness::files::survive_size_limit();
    let result = match command {
        Command::Check(args) => check::run(args),
        Command::Reduce(args) => reduce::run(args),
        Command::Fuzz(args) => fuzz::run(args),
        Command::Replay(args) => replay::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Accept(args) => accept::run(&args),
        Command::Missed(args) => missed::run(&args),
        Command::Run(args) => run::run(args),
        Command::Opt(args) => opt::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Faults(args) => faults::run(&args),
        Command::Serve(args) => serve::run(args),
        Command::Completions(args) => completions::run(&args),
    };
    result.unwrap_or_else(|error| error.report())
}
