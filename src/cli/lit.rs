//! `optwitness lit`

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use harness::finding::Known;
use harness::lit::{self, Answer, Suite, Test};
use harness::{External, Settings};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};

use super::output::{self, counted};
use super::progress::Counter;
use super::{Error, signals, status, values};

/// Check the opt commands in the RUN lines of lit tests
///
/// Nothing but opt is run, and it writes only to a scratch folder. --time is for each command, and
/// is 10s by default. Exits with 1 on a counterexample that is not known, and else with 3 if nothing agrees.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optwitness lit llvm/test/Transforms/SCCP --opt build/bin/opt
  optwitness lit tests/ --opt opt --known known.json --junit results.xml")]
pub struct Args {
    /// Test files, and folders with .ll files below them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The opt to test, of LLVM 11 or later
    #[arg(long, value_name = "OPT", default_value = "opt")]
    opt: String,
    /// How long opt may take on one test before it counts as hung [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    jobs: values::Jobs,
    /// The counterexamples in this file do not fail the run
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Add this run's counterexamples to that file, which is made if it is not there
    #[arg(long, requires = "known")]
    accept: bool,
    /// Write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

const TIME: Duration = Duration::from_secs(10);

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let listed = args.known.as_deref().filter(|path| !args.accept || path.exists());
    let mut known = listed.map(Known::read).transpose()?.unwrap_or_default();
    let files = lit::find(&args.paths)?;
    if files.is_empty() {
        return Err(Error::new("there is no .ll file below these folders"));
    }
    args.junit
        .iter()
        .try_for_each(|path| harness::files::check_writable(path.parent().unwrap_or(path)))?;
    let strict = args.settings.strict;
    let settings = Settings { time: args.settings.time.or(Some(TIME)), ..args.settings };
    let suite = Suite::new(&args.opt, args.timeout.unwrap_or(External::DEFAULT_TIMEOUT), settings)?;

    signals::end_gracefully();
    let counter = Counter::new("file", Some(files.len()));
    let tests = suite.run(&files, args.jobs.count(), &|tests| {
        let new = tests.iter().find(|test| verdict(test, &known) == "counterexample");
        counter.add(new.map(|test| format!("{0}found{0:#} {1}", output::BAD, place(test))));
    })?;
    drop(counter);
    if let (Some(path), true) = (&args.known, args.accept) {
        for test in &tests {
            wrong_functions(test)
                .for_each(|function| known.add_test(&test.path, &test.passes, function));
        }
        known.write(path)?;
    }

    let results: Vec<_> = tests.iter().map(|test| (test, verdict(test, &known))).collect();
    let counts = Counts::of(&results);
    if let Some(path) = &args.junit {
        harness::files::write(path, junit(&results).to_string()?)?;
    }
    if args.json {
        let tests: Vec<_> = results.iter().map(test_json).collect();
        output::print_json(
            &json!({"version": 1, "files": files.len(), "counts": counts, "interrupted": harness::is_interrupted(), "tests": tests}),
        )?;
    } else {
        output::print_styled(&text(&results, &counts, files.len()))?;
    }
    let has = |verdict| counts.commands.contains_key(verdict);
    Ok(ExitCode::from(match () {
        () if has("counterexample") => status::COUNTEREXAMPLE,
        () if harness::is_interrupted() => status::INTERRUPTED,
        () if !has("agree") && !has("known") || strict && has("inconclusive") => {
            status::INCONCLUSIVE
        }
        () => status::AGREE,
    }))
}

fn place(test: &Test) -> String {
    format!("{}:{}", test.path.display(), test.line).replace(char::is_control, " ")
}

fn functions(test: &Test) -> &[Value] {
    let Answer::Checked(report, _) = &test.answer else { return &[] };
    report["functions"].as_array().map_or(&[], Vec::as_slice)
}

/// A counterexample that belongs to no function, such as a crash, has the empty name.
fn wrong_functions(test: &Test) -> impl Iterator<Item = &str> {
    let is_wrong = |report: &&Value| report["verdict"] == "counterexample";
    let mut wrong: Vec<_> = functions(test)
        .iter()
        .filter(is_wrong)
        .filter_map(|function| function["name"].as_str())
        .collect();
    if wrong.is_empty() && matches!(&test.answer, Answer::Checked(report, _) if is_wrong(&report)) {
        wrong.push("");
    }
    wrong.into_iter()
}

/// That of the check, or `skipped`, or `known`.
fn verdict<'a>(test: &'a Test, known: &Known) -> &'a str {
    match &test.answer {
        Answer::Skipped(_) => "skipped",
        Answer::Unreadable(_) => "inconclusive",
        Answer::Checked(report, _) => match report["verdict"].as_str().unwrap_or_default() {
            "counterexample"
                if wrong_functions(test)
                    .all(|function| known.covers_test(&test.path, &test.passes, function)) =>
            {
                "known"
            }
            verdict => verdict,
        },
    }
}

#[derive(Default, serde::Serialize)]
struct Counts<'a> {
    commands: BTreeMap<&'a str, usize>,
    functions: BTreeMap<&'a str, usize>,
    /// The commands, by the reason.
    skipped: BTreeMap<&'a str, usize>,
    /// The functions, and the commands that list none, by the cause.
    inconclusive: BTreeMap<&'a str, usize>,
    /// The functions for which a proof was tried: `proved`, or why not.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    proofs: BTreeMap<&'a str, usize>,
}

impl<'a> Counts<'a> {
    fn of(results: &[(&'a Test, &'a str)]) -> Self {
        let mut counts = Self::default();
        let add = |counts: &mut BTreeMap<&'a str, usize>, key: Option<&'a str>| {
            key.into_iter().for_each(|key| *counts.entry(key).or_default() += 1)
        };
        for &(test, verdict) in results {
            add(&mut counts.commands, Some(verdict));
            for function in functions(test) {
                add(&mut counts.functions, function["verdict"].as_str());
                add(&mut counts.inconclusive, function["reason"]["kind"].as_str());
                let proved = (function["proved"] == true).then_some("proved");
                add(&mut counts.proofs, proved.or(function["not_proved"]["kind"].as_str()));
            }
            match &test.answer {
                Answer::Skipped(skip) => add(&mut counts.skipped, Some(skip.cause)),
                Answer::Unreadable(_) => add(&mut counts.inconclusive, Some("unreadable")),
                Answer::Checked(report, _) => add(
                    &mut counts.inconclusive,
                    report["reason"]["kind"].as_str().filter(|_| functions(test).is_empty()),
                ),
            }
        }
        counts
    }
}

fn text(results: &[(&Test, &str)], counts: &Counts<'_>, files: usize) -> String {
    let mut text = String::new();
    for &(test, verdict) in results {
        let lines = match (&test.answer, verdict) {
            (Answer::Checked(_, report), "counterexample") => {
                format!("{}\n", output::with_verdict_styled(report))
            }
            (Answer::Checked(_, report), "inconclusive") => {
                format!("  {}\n", report.lines().next().unwrap_or_default())
            }
            (Answer::Unreadable(error), _) => {
                format!("  inconclusive: {}\n", error.lines().next().unwrap_or_default())
            }
            _ => continue,
        };
        let _ = write!(
            text,
            "{}: {}\n{lines}",
            place(test),
            test.command.replace(char::is_control, " ")
        );
    }
    let interrupted = if harness::is_interrupted() { ", interrupted" } else { "" };
    let caveat = if counts.proofs.is_empty() { "; agree means tested, not proved" } else { "" };
    let _ = writeln!(text, "{}{interrupted}{caveat}", counted(files, "file"));
    let rows = [
        ("commands", &counts.commands),
        ("functions", &counts.functions),
        ("proofs", &counts.proofs),
        ("skipped", &counts.skipped),
        ("inconclusive", &counts.inconclusive),
    ];
    for (label, counts) in rows.into_iter().filter(|row| !row.1.is_empty()) {
        let parts: Vec<_> = counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
        let _ = writeln!(text, "  {label:<13}{}", parts.join(", "));
    }
    text
}

fn test_json(&(test, verdict): &(&Test, &str)) -> Value {
    let mut value = match &test.answer {
        Answer::Checked(report, _) => report.clone(),
        Answer::Skipped(skip) => {
            json!({"verdict": verdict, "reason": {"kind": skip.cause, "message": skip.detail}})
        }
        Answer::Unreadable(error) => {
            json!({"verdict": verdict, "reason": {"kind": "unreadable", "message": error}})
        }
    };
    value["functions"] = functions(test).into();
    (value["path"], value["line"]) = (test.path.to_string_lossy().into(), test.line.into());
    (value["command"], value["known"]) =
        (test.command.as_str().into(), (verdict == "known").into());
    value
}

/// What was not shown to agree or to be newly wrong is skipped, with the reason.
fn junit(results: &[(&Test, &str)]) -> Report {
    let mut suite = TestSuite::new("optwitness lit");
    for &(test, verdict) in results {
        let said = match &test.answer {
            Answer::Checked(_, report) | Answer::Unreadable(report) => report.clone(),
            Answer::Skipped(skip) => format!("{} {}", skip.cause, skip.detail),
        };
        let mut status = match verdict {
            "agree" => TestCaseStatus::success(),
            "counterexample" => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ => TestCaseStatus::skipped(),
        };
        status
            .set_type(verdict)
            .set_message(said.lines().next().unwrap_or_default())
            .set_description(&said);
        let mut case = TestCase::new(format!("line {}: {}", test.line, test.command), status);
        case.set_classname(test.path.to_string_lossy().as_ref());
        suite.add_test_case(case);
    }
    let mut report = Report::new("optwitness");
    report.add_test_suite(suite);
    report
}
