//! Pairs of modules with known verdicts.
//!
//! `cases/*.ll` define `@src.EXPECTED.name` and `@tgt.EXPECTED.name`, where `EXPECTED` is a
//! [`summary`]. `pairs/` holds whole modules, wrong in `faults/` and right in `legal/`: the output
//! of LLVM releases, unless the name starts with `written-`.

use std::fs;
use std::path::{Path, PathBuf};

use ir::Module;
use optwitness_oracle::{Input, Options, Rendering, Report};

use crate::{module, summary};

fn listing(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn load(path: &Path) -> Module {
    module(&fs::read_to_string(path).unwrap())
}

/// Checks a pair, and complains unless `expected` holds and any witness replays from its JSON.
fn judge(
    name: &str,
    source: &Module,
    target: &Module,
    options: &Options,
    expected: impl Fn(&Report) -> bool,
) -> Option<String> {
    let report = optwitness_oracle::check(source, target, options);
    if let Some(witness) = report.verdict.witness() {
        let input: Input =
            serde_json::from_str(&serde_json::to_string(&witness.input).unwrap()).unwrap();
        let replayed = optwitness_oracle::replay(source, target, &input, options);
        assert_eq!(
            replayed.verdict.witness().map(|witness| &witness.signature),
            Some(&witness.signature),
            "{name}"
        );
    }
    let text = || Rendering { source, target, source_path: None, target_path: None }.text(&report);
    (!expected(&report)).then(|| format!("{name}: {}", text()))
}

fn pairs(folder: &str, expected: impl Fn(&Report) -> bool) {
    let failures = listing(folder).into_iter().filter_map(|case| {
        let [source, target] = ["before.ll", "after.ll"].map(|file| load(&case.join(file)));
        judge(&case.display().to_string(), &source, &target, &Options::default(), &expected)
    });
    assert_none(failures.collect());
}

fn assert_none(failures: Vec<String>) {
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn cases_get_the_verdict_in_their_name() {
    let mut failures = Vec::new();
    for path in listing("cases") {
        let source = load(&path);
        let (target, entries) = optwitness_oracle::split_pair(&source).unwrap();
        for entry in entries {
            let mut options = Options::default();
            options.entries.push(entry.clone());
            failures.extend(judge(&entry, &source, &target, &options, |report| {
                entry.split('.').nth(1) == Some(summary(report))
            }));
        }
    }
    assert_none(failures);
}

#[test]
fn faults_of_llvm_releases_are_caught() {
    pairs("pairs/faults", |report| report.verdict.witness().is_some());
}

#[test]
fn legal_outputs_agree() {
    pairs("pairs/legal", |report| summary(report) == "agree");
}
