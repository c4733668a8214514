//! `optwitness check`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use harness::check::Outcome;
use harness::steps::{self, Steps};
use harness::{Optimizer, Request, Settings, Target};
use ir::Dialect;
use serde_json::Value;

use super::input::{self, Input};
use super::optimizer_args::OptimizerArgs;
use super::progress::Counter;
use super::status::{AGREE, COUNTEREXAMPLE, INCONCLUSIVE};
use super::{Error, output};

/// Say whether an optimized module keeps the behaviour of the original
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optwitness check before.ll after.ll
  optwitness check pair.ll                 # defines @src and @tgt
  optwitness check input.ll --passes ipsccp
  optwitness check input.ll --against 'opt -S -passes=ipsccp'
  optwitness check program.bc --against 'opt -S -O2' --each-pass
  optwitness check program.ll --against 'opt -S -O2' --stdin words.txt

Exit status: 0 agree, 1 counterexample, 2 bad usage or input, 3 inconclusive.")]
pub struct Args {
    /// The source: the module before optimization; `-` is stdin
    before: PathBuf,

    #[command(flatten)]
    artifact: super::artifact::ArtifactArgs,

    /// The target: the module after optimization
    #[arg(conflicts_with_all = ["passes", "against"])]
    after: Option<PathBuf>,

    #[command(flatten)]
    settings: Settings,
    /// A word of `argv` for `main`; may be repeated
    #[arg(long = "arg", value_name = "V", allow_hyphen_values = true, conflicts_with = "replay")]
    args: Vec<String>,
    /// The standard input of `main`, which is otherwise empty
    #[arg(long, value_name = "FILE", conflicts_with = "replay")]
    stdin: Option<PathBuf>,
    /// Give `main` a private copy of this file; may be repeated
    #[arg(long = "file", value_name = "PATH", conflicts_with = "replay")]
    files: Vec<String>,
    /// Try only the input in this file: an earlier --json report, or its `input`
    #[arg(long, value_name = "JSON")]
    replay: Option<PathBuf>,

    /// Check each step of the pipeline by itself; without an optimizer, the file is a log of
    /// -print-changed or -print-after-all, with -print-module-scope
    #[arg(long, conflicts_with_all = ["after", "replay", "dot", "profile"])]
    each_pass: bool,
    /// Print the module as it is before this step of the pipeline or log, and check nothing
    #[arg(long, value_name = "N", conflicts_with_all = ["after", "each_pass", "json", "dot"])]
    before_step: Option<usize>,
    #[command(flatten)]
    jobs: super::values::Jobs,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    /// Print both control-flow graphs for Graphviz, with the paths of a counterexample marked
    #[arg(long, conflicts_with = "json")]
    dot: bool,

    #[command(flatten)]
    optimizer: OptimizerArgs,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    args.artifact.declare(&args.before)?;
    let deadline = args.settings.deadline_within(Duration::from_hours(24 * 365));
    let stdin = Path::new("-");
    let files =
        [Some(&args.before), args.after.as_ref(), args.replay.as_ref(), args.stdin.as_ref()];
    if files.into_iter().flatten().filter(|path| *path == stdin).count() > 1 {
        return Err(Error::new("only one file can be stdin"));
    }
    let program = &mut args.settings.program;
    *program = input::invocation(std::mem::take(&mut args.args), std::mem::take(&mut args.files))?;
    match args.stdin.as_deref() {
        Some(path) if path == stdin => program.stdin = input::read_stdin()?.into(),
        Some(path) => {
            program.stdin = harness::files::read(path)?.into();
            program.stdin_path = path.to_str().map(str::to_owned);
        }
        None => {}
    }
    let optimizer = match args.after {
        Some(_) => args.optimizer.optimizer()?,
        None => args.optimizer.optimizer_for(&args.before)?,
    };
    let dialect = args
        .optimizer
        .llvm
        .or(optimizer.as_ref().map(Optimizer::dialect))
        .unwrap_or(Dialect::LATEST);
    let by_steps = args.each_pass || args.before_step.is_some();
    if by_steps && optimizer.is_none() {
        let name = args.before.display().to_string();
        return run_steps(steps::of_log(&name, input::open(&args.before)?), None, &args, deadline);
    }
    let Input { name, text, module: source } =
        input::load_to_check(&args.before, dialect, optimizer.as_ref())?;
    if let (true, Some(optimizer)) = (by_steps, &optimizer) {
        if let Some(name) =
            args.settings.entries.iter().find(|name| oracle::find_symbol(&source, name).is_none())
        {
            return Err(harness::Error::NoEntry(name.clone()).into());
        }
        let missing = "the passes of this command cannot be told apart: it must be one call of LLVM's opt, without a shell, that reads the module";
        let steps = steps::of_optimizer(optimizer, &source, &text, deadline)?;
        return run_steps(
            steps.ok_or_else(|| Error::new(missing))?,
            Some(optimizer),
            &args,
            deadline,
        );
    }
    let target = match (&args.after, &optimizer) {
        (Some(path), _) => Target::Text(input::read_target(path)?, args.optimizer.llvm),
        (None, Some(optimizer)) => Target::Optimize(optimizer, Some(&text)),
        (None, None) => Target::Pair,
    };
    // The report of a crash holds no input, and replaying it needs none while the crash lasts.
    let (input, unread) = match args.replay.as_deref().map(read_input).transpose() {
        Ok(input) => (input, None),
        Err(error) => (Some(oracle::Input::default()), Some(error)),
    };
    let settings = args.settings.until(deadline);
    let mut trial = match Request::new(&source, target, &settings).replaying(input.as_ref()).run() {
        Err(harness::Error::NoPair) => {
            let hint = "give a second module, --passes or --against";
            return Err(Error::new(format!("{name} does not define @src and @tgt; {hint}")));
        }
        trial => trial?,
    };
    if let (Some(error), Outcome::Judged { .. }) = (unread, &trial.outcome) {
        return Err(error);
    }

    if let (Some(optimizer), None, false) = (&optimizer, &args.after, args.dot) {
        trial.find_blame(optimizer, Some(&text), &settings.until(deadline))?;
    }
    let paths = [files[0], files[1]].map(|path| path.filter(|path| *path != stdin)?.to_str());
    let (status, text) =
        (status(trial.kind().is_some(), trial.doubt().is_some()), || trial.describe(paths));
    match args.dot.then(|| trial.dot(paths)) {
        Some(Some(graph)) => output::print(graph)?,
        Some(None) => output::note(text().trim_end()),
        None if args.json => output::print_json(&trial.json(paths))?,
        None => output::print_styled(&output::with_verdict_styled(&text()))?,
    }
    Ok(status.into())
}

fn status(is_wrong: bool, is_open: bool) -> u8 {
    match (is_wrong, is_open) {
        (true, _) => COUNTEREXAMPLE,
        (false, true) => INCONCLUSIVE,
        (false, false) => AGREE,
    }
}

fn run_steps(
    mut steps: Steps<'_>,
    optimizer: Option<&Optimizer>,
    args: &Args,
    deadline: Instant,
) -> Result<ExitCode, Error> {
    if let Some(number) = args.before_step {
        let step = steps.find(|step| step.as_ref().map_or(true, |step| step.number == number));
        output::print(
            step.ok_or_else(|| Error::new(format!("there is no step {number}")))??.before.text(),
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    let counter = Counter::new("step", None);
    let answer = steps::check_each(
        steps,
        optimizer,
        &args.settings,
        (args.jobs.count(), deadline),
        &|_| counter.add(None),
    )?;
    drop(counter);
    let source = args.before.to_str().filter(|path| *path != "-");
    if args.json {
        output::print_json(&serde_json::json!(answer.json(source)))?;
    } else {
        output::print_styled(&output::with_verdict_styled(&answer.describe(source)))?;
    }
    Ok(status(!answer.faults.is_empty(), answer.doubt().is_some()).into())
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
