//! File tests of the reference passes: each `.ll` file below `tests/passes/` is one test.
//!
//! ```text
//! ; RUN: -passes=ipsccp -some-flag    the passes and their flags
//! ; CATCHES: fault, fault             optional: with each of these planted, there is a counterexample
//! ; VERDICT: inconclusive limit       optional: the verdict on the output and its reason, if not agree
//! ; STATS                             optional: expect the statistics too
//! ...the input...
//! ; EXPECT:
//! ; ...the remarks and the output...
//! ```
//!
//! `BLESS=1 cargo test --test passes` rewrites the expectations. Read the diff before keeping it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use harness::{Optimizer, Request, Settings, Target, Trial};
use libtest_mimic::{Arguments, Failed};
use optimizer::{Fault, Pass, Pipeline};

const EXPECT: &str = "; EXPECT:\n";

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes");
    let files = harness::files::find(&root, |path| {
        path.extension().is_some_and(|extension| extension == "ll")
    })
    .unwrap();
    let test = |path: &PathBuf| {
        let (name, path) = (path.strip_prefix(&root).unwrap().display().to_string(), path.clone());
        libtest_mimic::Trial::test(name, move || run(&path))
    };
    let mut tests: Vec<_> = files.iter().map(test).collect();
    tests.push(libtest_mimic::Trial::test("every planted fault has a test", move || {
        all_faults_are_caught(&files)
    }));
    libtest_mimic::run(&Arguments::from_args(), tests).exit();
}

fn directive<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let lines = text
        .lines()
        .filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(name)?.strip_prefix(':'));
    lines.flat_map(|line| line.split_whitespace()).map(|word| word.trim_end_matches(','))
}

fn run(path: &Path) -> Result<(), Failed> {
    let file = std::fs::read_to_string(path)?;
    let (input, expected) = file.split_once(EXPECT).unwrap_or((&file, ""));
    let (_, source) = harness::files::read_module(path)?;
    let mut pipeline = Pipeline::default();
    for word in directive(input, "RUN") {
        match word.strip_prefix("-passes=") {
            Some(list) => pipeline.passes = Pass::parse_list(list)?,
            None => pipeline.options.set(word)?,
        }
    }
    if pipeline.passes.is_empty() {
        return Err("there is no `; RUN: -passes=...` line".into());
    }

    let try_with = |fault| {
        let optimizer = Optimizer::Reference(Pipeline { fault, ..pipeline.clone() });
        let target = Target::Optimize(&optimizer, None);
        Request::new(&source, target, &Settings::default()).run().map(Trial::into_owned)
    };
    let trial = try_with(None)?;
    let verdict = trial.doubt().into_iter().flat_map(|reason| ["inconclusive", reason.name()]);
    if trial.symptom().is_some() || !verdict.eq(directive(input, "VERDICT")) {
        return Err(trial.describe([None; 2]).into());
    }
    for name in directive(input, "CATCHES") {
        try_with(Some(Fault::named(name)?))?
            .symptom()
            .ok_or(format!("there is no counterexample with {name}"))?;
    }

    let mut target = source.clone();
    let report = pipeline.run_with_remarks(&mut target);
    let before = ir::print(&source);
    let output = Some(ir::print(&target)).filter(|after| *after != before);
    if output.is_some() == report.fired.is_empty() {
        return Err(format!(
            "the module changed: {}, but these passes say that they fired: {:?}",
            output.is_some(),
            report.fired
        )
        .into());
    }
    let mut actual: String = report.remarks.iter().map(|remark| format!("{remark}\n")).collect();
    if input.lines().any(|line| line == "; STATS") {
        for statistic in &report.statistics {
            actual += format!("{statistic}\n").trim_start();
        }
    }
    actual += output.as_deref().unwrap_or("no change");
    let actual: String =
        actual.lines().map(|line| format!("; {line}").trim_end().to_owned() + "\n").collect();
    if actual == expected {
        Ok(())
    } else if std::env::var_os("BLESS").is_some() {
        Ok(harness::files::write(path, format!("{}\n\n{EXPECT}{actual}", input.trim_end()))?)
    } else {
        Err(similar::TextDiff::from_lines(expected, &actual)
            .unified_diff()
            .header("expected", "actual")
            .into())
    }
}

fn all_faults_are_caught(files: &[PathBuf]) -> Result<(), Failed> {
    let mut untested: BTreeSet<_> = Fault::all().map(|fault| fault.name).collect();
    for path in files {
        for name in directive(&std::fs::read_to_string(path)?, "CATCHES") {
            untested.remove(name);
        }
    }
    if untested.is_empty() {
        Ok(())
    } else {
        Err(format!("no file has a CATCHES line for {untested:?}").into())
    }
}
