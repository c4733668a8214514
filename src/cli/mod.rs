//! The command line: a file for each command, and what they share.
//!
//! Results go to stdout and all else to stderr. Flags, exit statuses and JSON fields are only added to.

mod accept;
mod aim_args;
mod artifact;
mod campaign_json;
mod campaign_report;
mod check;
mod completions;
mod error;
mod faults;
mod fuzz;
mod generate;
mod input;
mod lit;
mod logging;
mod merge;
mod missed;
mod opt;
mod optimizer_args;
mod output;
mod pass_flags;
mod progress;
mod reduce;
mod remarks;
mod replay;
mod run;
mod schema;
mod serve;
mod signals;
mod spelling;
mod status;
mod values;

use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, Parser, Subcommand};

use self::error::Error;

/// Did the optimizer change what the program does? Fuzzing and differential testing for LLVM IR.
#[derive(Parser)]
#[command(name = "optwitness", version, after_help = AFTER_HELP)]
struct Line {
    #[command(subcommand)]
    command: Command,
    /// Log each step on stderr; repeat for more detail
    #[arg(short, long, global = true, action = ArgAction::Count, display_order = 900)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Lit(lit::Args),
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
    Schema(schema::Args),
    Completions(completions::Args),
}

const AFTER_HELP: &str = "\
Examples:
  optwitness check input.ll --against 'opt -S -passes=ipsccp'
  optwitness fuzz --against 'opt -S -passes=ipsccp' --time 1m

Exit status: 0 agree, 1 counterexample, 2 bad usage or input, 3 inconclusive.";

pub fn main() -> ExitCode {
    let words = spelling::normalize(&Line::command(), std::env::args_os());
    let Line { command, verbose } = match Line::try_parse_from(words) {
        Ok(line) => line,
        Err(usage) if usage.use_stderr() => usage.exit(),
        // Help, or the version. Left to itself, clap would hide a failure to write it.
        Err(text) => {
            let printed = output::print_styled(&text.render().ansi().to_string());
            return printed.map_or_else(|error| error.report(), |()| ExitCode::SUCCESS);
        }
    };
    logging::install(
        verbose,
        matches!(command, Command::Fuzz(_) | Command::Reduce(_) | Command::Lit(_)),
    );
    signals::install();
    harness::files::survive_size_limit();
    let result = match command {
        Command::Check(args) => check::run(args),
        Command::Lit(args) => lit::run(args),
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
        Command::Schema(args) => schema::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    result.unwrap_or_else(|error| error.report())
}
