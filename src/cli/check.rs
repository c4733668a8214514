//! `optwitness check`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use harness::check::Outcome;
use harness::{Optimizer, Request, Settings, Target};
use ir::Dialect;
use serde_json::Value;

use super::input::{self, Input};
use super::optimizer_args::OptimizerArgs;
use super::status::{AGREE, COUNTEREXAMPLE, INCONCLUSIVE};
use super::{Error, output};

/// Say whether an optimized module keeps the behaviour of the original
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optwitness check before.ll after.ll
  optwitness check pair.ll                 # defines @src and @tgt
  optwitness check input.ll --passes ipsccp
  optwitness check input.ll --against 'opt -S -passes=ipsccp'
  optwitness check program.ll --against 'opt -S -O2' --stdin words.txt

Exit status: 0 agree, 1 counterexample, 2 bad usage or input, 3 inconclusive.")]
pub struct Args {
    /// The source: the module before optimization; `-` is stdin
    before: PathBuf,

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
    let stdin = Path::new("-");
    let files =
        [Some(&args.before), args.after.as_ref(), args.replay.as_ref(), args.stdin.as_ref()];
    if files.into_iter().flatten().filter(|path| *path == stdin).count() > 1 {
        return Err(Error::new("only one file can be stdin"));
    }
    let program = &mut args.settings.program;
    *program = input::invocation(args.args, args.files)?;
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
    let Input { name, text, module: source } = input::load_to_check(&args.before, dialect)?;
    let target = match (&args.after, &optimizer) {
        (Some(path), _) => Target::Text(input::read(path)?.1, args.optimizer.llvm),
        (None, Some(optimizer)) => Target::Optimize(optimizer, Some(&text)),
        (None, None) => Target::Pair,
    };
    // The report of a crash holds no input, and replaying it needs none while the crash lasts.
    let (input, unread) = match args.replay.as_deref().map(read_input).transpose() {
        Ok(input) => (input, None),
        Err(error) => (Some(oracle::Input::default()), Some(error)),
    };
    let trial = match Request::new(&source, target, &args.settings).replaying(input.as_ref()).run()
    {
        Err(harness::Error::NoPair) => {
            let hint = "give a second module, --passes or --against";
            return Err(Error::new(format!("{name} does not define @src and @tgt; {hint}")));
        }
        trial => trial?,
    };
    if let (Some(error), Outcome::Judged { .. }) = (unread, &trial.outcome) {
        return Err(error);
    }

    let paths = [files[0], files[1]].map(|path| path.filter(|path| *path != stdin)?.to_str());
    let (word, style, status) = match (trial.kind(), trial.doubt()) {
        (Some(_), _) => ("counterexample", output::BAD, COUNTEREXAMPLE),
        (None, Some(_)) => ("inconclusive", output::DOUBTFUL, INCONCLUSIVE),
        (None, None) => ("agree", output::GOOD, AGREE),
    };
    let text = || trial.describe(paths).replacen(word, &format!("{style}{word}{style:#}"), 1);
    match args.dot.then(|| trial.dot(paths)) {
        Some(Some(graph)) => output::print(graph)?,
        Some(None) => output::note(text().trim_end()),
        None if args.json => output::print_json(&trial.json(paths))?,
        None => output::print_styled(&text())?,
    }
    Ok(status.into())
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
