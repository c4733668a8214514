//! `optwitness faults`

use std::process::ExitCode;

use optimizer::Fault;
use serde_json::json;

use super::{Error, output};

/// List the faults that --inject can plant in the reference passes
#[derive(clap::Args)]
#[command(after_help = "Example:
  optwitness faults
  optwitness fuzz --inject libcalls-shrinkwrap-pow-underflow --stop-after 1")]
pub struct Args {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode, Error> {
    if args.json {
        let row = |fault: &Fault| json!({"name": fault.name, "pass": fault.pass.name(), "description": fault.description});
        output::print_json(&Fault::all().map(row).collect::<Vec<_>>())?;
    } else {
        let width = Fault::all().map(|fault| fault.name.len()).max().unwrap_or(0);
        output::print(
            Fault::all()
                .map(|fault| format!("{:width$}  {}\n", fault.name, fault.description))
                .collect::<String>(),
        )?;
    }
    Ok(ExitCode::SUCCESS)
}
