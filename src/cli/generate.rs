//! `optwitness gen`

use std::path::PathBuf;
use std::process::ExitCode;

use generator::{Config, Edition};
use ir::Dialect;
use optimizer::Pass;

use super::aim_args::AimArgs;
use super::{Error, output, values};

/// Print a random module, with the passes and flags that belong to it in a comment
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optwitness gen --seed 7 --passes pgo-memop-opt | opt -S -passes=pgo-memop-opt
  optwitness gen --seed 7 --aim licm --without floats,switch
  optwitness gen --seed 7 --standalone | lli")]
pub struct Args {
    #[command(flatten)]
    recipe: Recipe,

    /// Where to write the module; `-` is stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Recipe {
    /// The same seed gives the same module
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// The reference passes to aim at, comma-separated [default: all five]
    #[arg(long, value_name = "P")]
    pub passes: Vec<String>,

    #[command(flatten)]
    pub code: AimArgs,
    /// Make a program for x86-64 Linux whose main prints the same on any correct implementation
    #[arg(long, conflicts_with_all = ["aim", "without"])]
    pub standalone: bool,

    /// Draw a preset too: a few features that the module has much of
    #[arg(long = "themed")]
    pub preset: bool,

    /// Write IR that this release of LLVM reads, 11 to 22
    #[arg(long, value_name = "N", default_value = "22", value_parser = values::dialect)]
    pub llvm: Dialect,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    output::write(args.output.as_deref(), text(args.recipe).map_err(Error::new)?)?;
    Ok(ExitCode::SUCCESS)
}

pub fn text(args: Recipe) -> Result<String, Box<dyn std::error::Error>> {
    let passes =
        args.passes.iter().map(|list| Pass::parse_list(list)).collect::<Result<Vec<_>, _>>()?;
    let edition = match args.code {
        AimArgs { aim: None, without: None } if args.preset => Edition::Presets,
        AimArgs { aim: None, without: None } => Edition::Plain,
        _ => Edition::LATEST,
    };
    let config = Config {
        aim: args
            .code
            .aim
            .unwrap_or_default()
            .with_passes(passes.concat().into_iter().map(Pass::name)),
        without: args.code.without.unwrap_or_default(),
        foreign_target: None,
        standalone: args.standalone,
        llvm: args.llvm.release(),
    };
    let mut case = generator::from_seed(args.seed, edition, &config);
    if case.measure_profile {
        // If no run ends, the module keeps its invented profile.
        oracle::measure_profile(&mut case.module, &oracle::Options::campaign());
    }
    let text = ir::print_for(&case.module, args.llvm)?;
    let flags: String = case.flags.iter().flat_map(|flag| [" ", flag]).collect();
    let header = format!("; optwitness opt -passes={}{flags}\n", case.passes.join(","));
    Ok(header + &text)
}
