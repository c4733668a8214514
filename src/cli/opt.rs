//! `optwitness opt`

use std::path::PathBuf;
use std::process::ExitCode;

use ir::Dialect;
use optimizer::Pipeline;

use super::optimizer_args::PipelineArgs;
use super::remarks::RemarkArgs;
use super::{Error, input, output, status, values};

/// Run the reference optimizer, with the spellings of LLVM's opt
#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "Examples:
  optwitness opt input.ll -S -passes=ipsccp -o output.ll
  optwitness opt -S -passes=pgo-memop-opt -pgo-memop-max-version=1 --remarks < input.ll"
)]
pub struct Args {
    /// The module; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,

    #[command(flatten)]
    artifact: super::artifact::ArtifactArgs,

    /// Where to write the result; `-` is stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Write text, as is always done
    #[arg(short = 'S', action = clap::ArgAction::Count)]
    _text: u8,
    /// Write to a terminal too, as is always done
    #[arg(short = 'f')]
    _force: bool,
    /// Take the module to be for this target
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// Take the module to have this data layout
    #[arg(long, value_name = "LAYOUT")]
    data_layout: Option<String>,
    /// Do not take this function for the C library's; may be repeated
    #[arg(long, value_name = "NAME")]
    disable_builtin: Vec<String>,
    /// Verify the module after each pass, dominance included
    #[arg(long, visible_alias = "verify-dom-info")]
    verify_each: bool,
    /// Do not verify the output, as is the default; the input is always verified
    #[arg(long = "disable-verify")]
    _disable_verify: bool,

    /// Write no module
    #[arg(long)]
    disable_output: bool,

    #[command(flatten)]
    pipeline: PipelineArgs,

    /// Count what each pass did, on stderr
    #[arg(long)]
    stats: bool,

    #[command(flatten)]
    remarks: RemarkArgs,

    /// Go by the rules of this release of LLVM, 11 to 22, and write IR that it reads
    #[arg(long, value_name = "N", default_value = "22", value_parser = values::dialect)]
    llvm: Dialect,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    args.artifact.declare(&args.file)?;
    let mut pipeline = args.pipeline.pipeline()?;
    pipeline.options.disabled_builtins.clone_from(&args.disable_builtin);
    let input::Input { name, text, mut module } = load(&args)?;
    let stages: Vec<_> =
        pipeline.passes.chunks(if args.verify_each { 1 } else { usize::MAX }).collect();
    let mut remarks = Vec::new();
    for passes in stages {
        let stage = Pipeline { passes: passes.to_vec(), ..pipeline.clone() };
        let report = if args.remarks.are_wanted() {
            stage.run_with_remarks(&mut module)
        } else {
            stage.run(&mut module)
        };
        remarks.extend(report.remarks);
        report.statistics.iter().filter(|_| args.stats).for_each(output::note);
        if args.verify_each
            && let Err(errors) = ir::verify_for(&module, args.llvm)
        {
            output::note(format!("{} made invalid IR: {}", passes[0].name(), errors[0].message()));
            return Ok(status::COUNTEREXAMPLE.into());
        }
    }
    args.remarks.emit(&remarks, &module)?;
    if !args.disable_output {
        let printed = ir::print_for(&module, args.llvm)
            .map_err(|error| input::diagnose(&name, &text, &[error]))?;
        output::write(args.output.as_deref(), printed)?;
    }
    // Freeing a large module piece by piece would only delay the exit.
    std::mem::forget(module);
    Ok(ExitCode::SUCCESS)
}

/// The target bears on how the rest is read, so it is changed in the text. The last line of its sort counts.
fn load(args: &Args) -> Result<input::Input, Error> {
    let (name, mut bytes) = input::read(&args.file)?;
    for (keyword, value) in [("triple", &args.mtriple), ("datalayout", &args.data_layout)] {
        if let (Some(value), Ok(text)) = (value, ir::decode(&bytes)) {
            let value = value.replace('\\', "\\5C").replace('"', "\\22");
            bytes = [&text, format!("\ntarget {keyword} = \"{value}\"\n").as_bytes()].concat();
        }
    }
    input::parse(name, bytes, args.llvm)
}
