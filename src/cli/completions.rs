//! `optwitness completions`

use std::process::ExitCode;

use clap::CommandFactory;

use super::{Error, Line, output};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:
  optwitness completions bash > ~/.local/share/bash-completion/completions/optwitness")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<ExitCode, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Line::command(), "optwitness", &mut script);
    output::print(script)?;
    Ok(ExitCode::SUCCESS)
}
