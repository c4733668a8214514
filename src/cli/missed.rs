//! `optwitness missed`

use std::path::PathBuf;
use std::process::ExitCode;

use harness::Optimizer;
use optimizer::Pass;
use serde_json::json;

use super::optimizer_args::OptimizerArgs;
use super::{Error, input, output};

/// List what the reference passes can still do to an optimizer's output
///
/// --passes chooses the reference passes to compare with. This is information, not a failure: it exits with 0.
#[derive(clap::Args)]
#[command(after_help = "Example:
  optwitness missed input.ll --against 'opt -S -passes=ipsccp' --passes ipsccp")]
pub struct Args {
    /// The module; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,

    #[command(flatten)]
    optimizer: OptimizerArgs,

    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode, Error> {
    let mut pipeline = args.optimizer.reference.pipeline()?;
    if pipeline.passes.is_empty() {
        pipeline.passes = Pass::ALL.to_vec();
    }
    let external = args
        .optimizer
        .external()?
        .ok_or_else(|| Error::new("--against must name the optimizer to compare"))?;
    let source =
        input::load_to_check(&args.file, external.dialect(), args.optimizer.unprobed()?.as_ref())?;
    let target = Optimizer::External(external)
        .optimize(&source.module, Some(&source.text))?
        .map_err(Error::new)?;
    let missed = pipeline.leftovers(&target.module).remarks;
    if args.json {
        let rows = missed.iter().map(|remark| json!({"pass": remark.pass.name(), "function": remark.function, "change": remark.message, "instruction": remark.instruction, "callee": remark.callee}));
        output::print_json(&json!({"version": 1, "missed": rows.collect::<Vec<_>>()}))?;
    } else if missed.is_empty() {
        output::print("the reference passes find nothing more to do\n")?;
    } else {
        let lines: String = missed
            .iter()
            .map(|remark| {
                let at = remark.instruction.as_ref().map(|inst| format!("      {inst}\n"));
                format!(
                    "  {}\n{}",
                    remark.to_string().trim_start_matches("applied: "),
                    at.unwrap_or_default()
                )
            })
            .collect();
        output::print(format!(
            "on the optimizer's output, the reference passes still did this:\n{lines}"
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}
