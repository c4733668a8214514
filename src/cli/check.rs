//! `optwitness check`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use harness::{Breakage, Optimizer, Trial};
use ir::Dialect;
use oracle::{Options, Rendering, Report, Verdict};
use serde_json::Value;

use super::input::{self, Input};
use super::optimizer_args::OptimizerArgs;
use super::status::{AGREE, COUNTEREXAMPLE, INCONCLUSIVE};
use super::target::{Target, require_entries};
use super::{Error, output};

/// Say whether an optimized module keeps the behaviour of the original
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optwitness check before.ll after.ll
  optwitness check pair.ll                 # defines @src and @tgt
  optwitness check input.ll --passes ipsccp
  optwitness check input.ll --against 'opt -S -passes=ipsccp'

Exit status: 0 agree, 1 counterexample, 2 bad usage or input, 3 inconclusive.")]
pub struct Args {
    /// The source: the module before optimization; `-` is stdin
    before: PathBuf,

    /// The target: the module after optimization
    #[arg(conflicts_with_all = ["passes", "against"])]
    after: Option<PathBuf>,

    /// Call only this function, even an internal one; may be repeated
    #[arg(long, value_name = "F")]
    entry: Vec<String>,

    /// Also ask whether a true profile stays true; with an optimizer, one is measured first
    #[arg(long)]
    profile: bool,

    /// Seeds the choice of inputs
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,

    /// The most inputs to make up after the first few
    #[arg(long, value_name = "N", default_value_t = Options::default().inputs)]
    inputs: u32,

    /// The most instructions for one run
    #[arg(long, value_name = "N", default_value_t = Options::default().fuel)]
    fuel: u64,

    /// Try only the input in this file: an earlier --json report, or its `input`
    #[arg(long, value_name = "JSON")]
    replay: Option<PathBuf>,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    /// Print both control-flow graphs for Graphviz, with the paths of a counterexample marked
    #[arg(long, conflicts_with = "json")]
    dot: bool,

    #[command(flatten)]
    optimizer: OptimizerArgs,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let stdin = Path::new("-");
    let files = [Some(&args.before), args.after.as_ref(), args.replay.as_ref()];
    if files.into_iter().flatten().filter(|path| *path == stdin).count() > 1 {
        return Err(Error::new("only one file can be stdin"));
    }
    let optimizer = match args.after {
        Some(_) => args.optimizer.optimizer()?,
        None => args.optimizer.optimizer_for(&args.before)?,
    };
    let mut options = Options::default();
    (options.seed, options.inputs, options.fuel, options.profile) =
        (args.seed, args.inputs, args.fuel, args.profile);
    options.entries =
        args.entry.iter().map(|name| name.strip_prefix('@').unwrap_or(name).to_owned()).collect();

    let dialect = args
        .optimizer
        .llvm
        .or(optimizer.as_ref().map(Optimizer::dialect))
        .unwrap_or(Dialect::LATEST);
    let Input { name, text, module: mut source } = input::load(&args.before, dialect)?;
    require_entries(&source, &options.entries).map_err(Error::new)?;

    let target = match (&args.after, &optimizer) {
        (Some(path), _) => Target::Text(input::read(path)?.1, args.optimizer.llvm),
        (None, Some(optimizer)) => Target::Optimize(optimizer, &text),
        (None, None) => Target::pair(&source, &mut options).ok_or_else(|| {
            let hint = "give a second module, --passes or --against";
            Error::new(format!("{name} does not define @src and @tgt; {hint}"))
        })?,
    };
    // The report of a crash holds no input, and replaying it needs none while the crash lasts.
    let trial = match (target.make(&mut source, &options)?, &args.replay) {
        (Ok(target), Some(path)) => Trial::replay(&source, target, &read_input(path)?, &options),
        (result, _) => Trial::judge(&source, result, &options),
    };
    match &trial {
        Trial::Broken(breakage) => report_breakage(&args, breakage),
        Trial::Judged { target, report } => {
            let [source_path, target_path] =
                [files[0], files[1]].map(|path| path.filter(|path| *path != stdin)?.to_str());
            let (source, target) = (&source, &target.module);
            print_report(&args, Rendering { source, target, source_path, target_path }, report)
        }
    }
}

fn read_input(path: &Path) -> Result<oracle::Input, Error> {
    let (name, bytes) = input::read(path)?;
    let parse = || {
        let value: Value = serde_json::from_slice(&bytes)?;
        let input = ["/witness/input", "/input"].iter().find_map(|place| value.pointer(place));
        serde_json::from_value::<oracle::Input>(input.unwrap_or(&value).clone())
    };
    let input = parse().map_err(|cause| Error::new(format!("{name} holds no input: {cause}")))?;
    if input.entries().next().is_none() {
        return Err(Error::new(format!("{name} holds no input: it has no `calls`")));
    }
    Ok(input)
}

fn report_breakage(args: &Args, breakage: &Breakage) -> Result<ExitCode, Error> {
    let style = output::BAD;
    let text = format!("{style}counterexample{style:#} ({}): {breakage}", breakage.kind.name());
    if args.json {
        output::print_json(&breakage.json())?;
    } else if args.dot {
        output::note(text);
    } else {
        output::print_styled(&(text + "\n"))?;
    }
    Ok(COUNTEREXAMPLE.into())
}

fn print_report(args: &Args, rendering: Rendering<'_>, report: &Report) -> Result<ExitCode, Error> {
    let (style, status) = match report.verdict {
        Verdict::Agree => (output::GOOD, AGREE),
        Verdict::Counterexample(_) => (output::BAD, COUNTEREXAMPLE),
        Verdict::Inconclusive(_) => (output::DOUBTFUL, INCONCLUSIVE),
    };
    if args.json {
        output::print_json(&rendering.json(report))?;
    } else if args.dot {
        output::print(rendering.dot(report))?;
    } else {
        let word = report.verdict.name();
        output::print_styled(&rendering.text(report).replacen(
            word,
            &format!("{style}{word}{style:#}"),
            1,
        ))?;
    }
    Ok(status.into())
}
