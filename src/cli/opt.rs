//! `optwitness opt`

use std::path::PathBuf;
use std::process::ExitCode;

use ir::Dialect;

use super::optimizer_args::PipelineArgs;
use super::{Error, input, output, values};

/// Run the reference optimizer, with the spellings of LLVM's opt
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optwitness opt input.ll -S -passes=ipsccp -o output.ll
  optwitness opt -S -passes=pgo-memop-opt -pgo-memop-max-version=1 --remarks < input.ll")]
pub struct Args {
    /// The module; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,

    /// Where to write the result; `-` is stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Write text, as is always done
    #[arg(short = 'S')]
    _text: bool,

    /// Write no module
    #[arg(long)]
    disable_output: bool,

    #[command(flatten)]
    pipeline: PipelineArgs,

    /// Count what each pass did, on stderr
    #[arg(long)]
    stats: bool,

    /// Say what each pass did and why it refused a candidate, on stderr
    #[arg(long)]
    remarks: bool,

    /// Go by the rules of this release of LLVM, 11 to 22, and write IR that it reads
    #[arg(long, value_name = "N", default_value = "22", value_parser = values::dialect)]
    llvm: Dialect,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let pipeline = args.pipeline.pipeline()?;
    let input::Input { name, text, mut module } = input::load(&args.file, args.llvm)?;
    let report = if args.remarks {
        pipeline.run_with_remarks(&mut module)
    } else {
        pipeline.run(&mut module)
    };
    report.remarks.iter().for_each(output::note);
    if args.stats {
        report.statistics.iter().for_each(output::note);
    }
    if !args.disable_output {
        let printed = ir::print_for(&module, args.llvm)
            .map_err(|error| input::diagnose(&name, &text, &[error]))?;
        output::write(args.output.as_deref(), printed)?;
    }
    // Freeing a large module piece by piece would only delay the exit.
    std::mem::forget(module);
    Ok(ExitCode::SUCCESS)
}
