//! `optwitness reduce`: from a module that shows a fault to a few lines that show the same one.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use harness::finding::{BEFORE, FILES, Known, Stored};
use harness::reduce::{Alone, Budget, Progress, Script, Stop, Test, reduce};
use harness::shell::quote;
use harness::triage::{Rules, finish_folders};
use harness::{Optimizer, Settings, Symptom, files};
use ir::Dialect;
use oracle::Kind;

use super::input::{self, Input};
use super::optimizer_args::OptimizerArgs;
use super::output::{self, counted};
use super::progress::ReductionProgress;
use super::{Error, campaign_report, signals, status, values};

const EXAMPLES: &str = "Examples:
  optwitness reduce big.ll --against 'opt -S -passes=ipsccp' -o small.ll
  optwitness reduce findings/                # finishes them in place
  optwitness reduce big.ll --test ./still-crashes.sh -o small.ll";

/// Cut a module down to a few instructions that show the same fault
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A module, `-` for stdin, a finding's or a campaign's folder, or a fuzzer's artifact
    file: PathBuf,

    #[command(flatten)]
    artifact: super::artifact::ArtifactArgs,

    /// Where to keep the smallest module so far; `-` prints the last one [default: reduced.ll; a folder
    /// is finished in place]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// A program that gets a module's path as its last argument, and exits 0 if it is interesting
    #[arg(long, value_name = "SCRIPT", conflicts_with_all = ["against", "passes", "inject"])]
    test: Option<String>,

    /// An argument for the script, before the path
    #[arg(long, value_name = "ARG", requires = "test", allow_hyphen_values = true)]
    test_arg: Vec<String>,

    /// Stop after this long, with the smallest module so far
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    time: Option<Duration>,

    /// The fault is an untrue profile, as for `check --profile`
    #[arg(long, conflicts_with = "test")]
    profile: bool,

    /// The fault takes a solver to find, as for `check --prove`
    #[arg(long, conflicts_with = "test")]
    prove: bool,

    /// For a campaign's folder: drop the unsorted cases that this list has, and exit with 1 on any other finding
    #[arg(long, value_name = "FILE", conflicts_with_all = ["output", "test"])]
    known: Option<PathBuf>,

    #[command(flatten)]
    native: values::Native,

    #[command(flatten)]
    jobs: values::Jobs,

    #[command(flatten)]
    limits: harness::InputLimits,

    #[command(flatten)]
    optimizer: OptimizerArgs,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    args.artifact.declare(&args.file)?;
    let deadline = args.time.map(|time| Instant::now() + time);
    if args.file.is_dir() && args.output.is_none() && args.test.is_none() {
        return finish_in_place(&args, deadline);
    } else if args.known.is_some() || args.native.clang()?.is_some() {
        return Err(Error::new("--known and --native are for a folder that is finished in place"));
    }
    let finding = args.file.is_dir().then(|| Stored::open(&args.file)).transpose()?;
    let path = if finding.is_some() { args.file.join(BEFORE) } else { args.file.clone() };
    let file = Some(args.output.as_deref().unwrap_or("reduced.ll".as_ref()))
        .filter(|&output| output != Path::new("-"));
    if file.is_some_and(|output| is_same_file(output, &path)) {
        return Err(Error::new("the output would overwrite the input; choose another with -o"));
    } else if file.is_some_and(is_of_a_finding) {
        return Err(Error::new(
            "the output would overwrite a file of a finding; without -o, `reduce FOLDER` finishes one in place",
        ));
    }
    let (name, bytes) = input::read_for(&path, args.optimizer.unprobed()?.as_ref())?;
    // What an old release wrote is judged by its rules, so the oldest rules are the ones that fit any input.
    let input = input::parse(name, bytes, Dialect::OLDEST)?;
    let test = choose_test(&args, finding.as_ref(), &input)?;

    signals::end_gracefully();
    let mut display = ReductionProgress::new();
    let budget = Budget { deadline, runs: None, jobs: args.jobs.count_if_given() };
    let outcome =
        reduce(&input.module, Some(&input.text), test, budget, &mut |progress, is_better| {
            display.show(progress, is_better);
            file.filter(|_| is_better)
                .map_or(Ok(()), |file| files::write(file, with_header(progress, file)))
        });
    drop(display);
    let reduction = outcome?.map_err(|seen| {
        Error::new(format!("{} does not show a fault to reduce\n{seen}", input.name))
    })?;
    let best = &reduction.best;
    match file {
        Some(file) => save_other_faults(best, file, &path)?,
        None => output::print(with_header(best, Path::new("-")))?,
    }
    if reduction.by_lines {
        output::note(
            "the fault is lost when the module is printed again, so it was reduced by lines",
        );
    }
    let ending = match reduction.stop {
        Stop::Minimal => "nothing is left to try",
        Stop::Time | Stop::Runs => "stopped early as the time ran out, so it may get smaller yet",
        Stop::Interrupt => "stopped early by an interrupt, so it may get smaller yet",
    };
    let (before, after) =
        (input.module.instruction_count(), counted(best.module.instruction_count(), "instruction"));
    output::note(format!(
        "reduced {before} to {after} in {}; {ending}",
        counted(best.runs as usize, "run")
    ));
    best.symptom().iter().for_each(|symptom| output::note(format!("the fault is still {symptom}")));
    if reduction.is_flaky {
        output::note(
            "warning: the test is flaky: it gave different answers on one module. The result is the smallest that failed in most runs, or else the input",
        );
    }
    if let (Some(alone), Some(file)) = (&reduction.alone, file) {
        tell_needed_passes(best, alone, file, &path)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn finish_in_place(args: &Args, deadline: Option<Instant>) -> Result<ExitCode, Error> {
    let folders = input::findings(std::slice::from_ref(&args.file))?;
    let is_one = matches!(&folders[..], [only] if only.path == args.file);
    let (known, clang) = (
        args.known.as_deref().map(Known::read).transpose()?.unwrap_or_default(),
        args.native.clang()?,
    );
    let rules = Rules {
        out: &args.file,
        known: &known,
        reduce: true,
        clang: clang.as_ref(),
        jobs: args.jobs.count(),
        deadline,
        stop_after: None,
    };
    let (chosen, mut recorded) = (args.optimizer.optimizer()?, std::collections::HashMap::new());
    let mut choose = |record: &harness::finding::Record| match (
        &chosen,
        recorded.entry(record.optimizer()?.words()),
    ) {
        (Some(optimizer), _) => Ok(optimizer.clone()),
        (None, Entry::Occupied(probed)) => Ok(Optimizer::clone(probed.get())),
        (None, Entry::Vacant(new)) => Ok(new.insert(args.optimizer.recorded(record)?).clone()),
    };
    signals::end_gracefully();
    let tell = |found: &harness::triage::Found| {
        output::note(format!(
            "{}: {}",
            found.stored.path.display(),
            counted(found.instructions, "instruction")
        ))
    };
    let (sorted, passing) = finish_folders(folders, is_one, &rules, &mut choose, &tell)?;
    if let (true, [finding]) = (is_one, &passing[..]) {
        return Err(Error::new(format!(
            "{} does not show a fault to reduce",
            finding.path.display()
        )));
    }
    passing.iter().for_each(|finding| {
        output::note(format!("{} no longer fails, and stays as it is", finding.path.display()))
    });
    if sorted.unconfirmed > 0 {
        output::note(format!(
            "left {} that no longer fail",
            counted(sorted.unconfirmed as usize, "unsorted case")
        ));
    }
    let listing = campaign_report::listing(sorted.findings.iter().map(|found| &found.stored));
    let unsorted = campaign_report::unsorted(&sorted, &args.file);
    output::report(
        format!(
            "{unsorted}{} in {}\n{listing}",
            counted(sorted.findings.len(), "finding"),
            args.file.display()
        ),
        true,
    )?;
    let is_red = args.known.is_some()
        && sorted.findings.iter().any(|found| !known.has(&found.stored.record));
    Ok(if is_red { status::COUNTEREXAMPLE.into() } else { ExitCode::SUCCESS })
}

fn is_of_a_finding(path: &Path) -> bool {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    FILES.iter().any(|name| path.ends_with(name)) && path.with_file_name(FILES[0]).exists()
}

/// Where the passes need a module of their own, it goes beside `small.ll` as `small.step.ll`.
fn tell_needed_passes(
    best: &Progress,
    alone: &Alone,
    output: &Path,
    input: &Path,
) -> Result<(), Error> {
    let Test::Optimizer(_, settings) = &best.test else { return Ok(()) };
    let test = Test::Optimizer(alone.optimizer.clone(), settings.clone());
    let mut file = output.to_owned();
    if let Some(text) = &alone.text {
        file.set_extension("step.ll");
        if !output.is_file() || is_same_file(&file, input) {
            return Ok(());
        }
        files::write(&file, [header(None, &test, &file).as_bytes(), text].concat())?;
    }
    output::note(format!(
        "with only the passes that it needs: {}",
        command(best.symptom().as_ref(), &test, &file)
    ));
    Ok(())
}

fn is_same_file(left: &Path, right: &Path) -> bool {
    // Where stdin is redirected from a file, this is a link to it.
    let right = if right == Path::new("-") { Path::new("/dev/stdin") } else { right };
    left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
}

fn choose_test(args: &Args, finding: Option<&Stored>, input: &Input) -> Result<Test, Error> {
    // A tool that reads the input also reads this dialect.
    let own_dialect = || args.optimizer.llvm.unwrap_or_else(|| Dialect::oldest_for(&input.text));
    if let Some(script) = &args.test {
        return Ok(Test::Script(Script::new(
            script,
            &args.test_arg,
            args.optimizer.timeout,
            own_dialect(),
        )?));
    }
    let chosen = if finding.is_some() {
        args.optimizer.optimizer()?
    } else {
        args.optimizer.optimizer_for(&args.file)?
    };
    let optimizer = match (chosen, finding) {
        (Some(Optimizer::External(external)), _)
            if external.dialect() == Dialect::LATEST
                && own_dialect() < Dialect::LATEST
                && external.version().is_none() =>
        {
            Optimizer::External(harness::External::new(
                external.command(),
                Some(own_dialect()),
                external.timeout(),
            )?)
        }
        (Some(optimizer), _) => optimizer,
        (None, Some(finding)) => args.optimizer.recorded(&finding.record)?,
        (None, None) => {
            return Err(Error::new(
                "say what fails on the module, with --passes, --against or --test",
            ));
        }
    };
    let settings = match finding {
        Some(finding) if !args.profile => finding.record.settings(),
        _ => Settings { profile: args.profile, ..Settings::default() },
    };
    let limits = settings.limits.and(args.limits);
    Ok(Test::Optimizer(
        optimizer,
        Settings { limits, first_witness: true, prove: settings.prove || args.prove, ..settings },
    ))
}

/// The command that shows the fault on a file.
fn command(symptom: Option<&Symptom>, test: &Test, file: &Path) -> String {
    let file = file.display().to_string();
    match test {
        Test::Script(script) => quote(script.words().iter().chain([&file])),
        Test::Optimizer(optimizer, settings) => {
            let words = ["optwitness", "check", &file]
                .map(str::to_owned)
                .into_iter()
                .chain(optimizer.words())
                .chain(settings.limits.words())
                .chain(settings.prove.then(|| "--prove".into()));
            // It would replace the profile in the file, which any other fault may depend on.
            let measures = symptom.is_some_and(|symptom| symptom.is(Kind::Profile));
            quote(words.chain(measures.then(|| "--profile".to_owned())))
        }
    }
}

fn header(symptom: Option<&Symptom>, test: &Test, file: &Path) -> String {
    let lines = symptom
        .map(|symptom| symptom.to_string())
        .into_iter()
        .chain([command(symptom, test, file)]);
    // A command may span lines, and none of them may escape the comment.
    lines
        .flat_map(|text| {
            text.split(['\n', '\r']).map(|line| format!("; {line}\n")).collect::<Vec<_>>()
        })
        .collect::<String>()
        + "\n"
}

fn with_header(progress: &Progress, file: &Path) -> Vec<u8> {
    [header(progress.symptom().as_ref(), &progress.test, file).into_bytes(), progress.text()]
        .concat()
}

/// Beside `small.ll`, as `small.other-1.ll` and so on.
fn save_other_faults(best: &Progress, output: &Path, input: &Path) -> Result<(), Error> {
    if !output.is_file() {
        return Ok(());
    }
    let paths = (1..)
        .map(|number| output.with_extension(format!("other-{number}.ll")))
        .filter(|path| !is_same_file(path, input));
    for ((symptom, text), path) in best.others.iter().zip(paths) {
        files::write(&path, header(Some(symptom), &best.test, &path) + text)?;
        output::note(format!("also met {symptom}; saved, not reduced, as {}", path.display()));
    }
    Ok(())
}
