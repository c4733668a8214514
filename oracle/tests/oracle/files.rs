//! Pairs of modules with known verdicts.
//!
//! `cases/*.ll` define `@src.EXPECTED.name` and `@tgt.EXPECTED.name`, where `EXPECTED` is a
//! [`summary`]. `pairs/` holds whole modules, wrong in `faults/` and right in `legal/`: the output
//! of LLVM releases, unless the name starts with `written-`. A fault's `before.ll` names its
//! kind in a line `; KIND: ...`.

use std::fs;
use std::path::{Path, PathBuf};

use ir::Module;
use optwitness_oracle::{Input, Kind, Options, Rendering, Report};

use crate::{FEW_INPUTS, module, summary};

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

fn listing(name: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder(name)).unwrap().map(|entry| entry.unwrap().path()).collect();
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

/// `expected` gives the summary for the text of a `before.ll`.
fn pairs(folder: &str, expected: impl Fn(&str) -> &str) {
    let failures = listing(folder).into_iter().filter_map(|case| {
        let [source, target] = ["before.ll", "after.ll"].map(|file| load(&case.join(file)));
        let text = fs::read_to_string(case.join("before.ll")).unwrap();
        let holds = |report: &Report| summary(report) == expected(&text);
        judge(&case.display().to_string(), &source, &target, &Options::default(), holds)
    });
    assert_none(failures.collect());
}

fn assert_none(failures: Vec<String>) {
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Checks the cases of one file. Those that expect no witness get `inputs`, and use them all.
fn cases(path: &Path, inputs: u32) {
    let source = load(path);
    let (target, entries) = optwitness_oracle::split_pair(&source).unwrap();
    let failures = entries.iter().filter_map(|entry| {
        let expected = entry.split('.').nth(1).unwrap();
        let mut options = Options::default();
        options.entries.push(entry.clone());
        if serde_json::from_value::<Kind>(expected.into()).is_err() {
            options.inputs = inputs;
        }
        judge(entry, &source, &target, &options, |report| summary(report) == expected)
    });
    assert_none(failures.collect());
}

/// A test for each file, so that a failure comes early and names its topic.
macro_rules! topics {
    ($($topic:ident),*) => {
        $(#[test]
        fn $topic() {
            cases(&folder("cases").join(concat!(stringify!($topic), ".ll")), FEW_INPUTS);
        })*
    };
}

topics!(
    atomics,
    calls,
    choices,
    claims,
    denormals,
    events,
    inputs,
    library,
    metadata,
    nan,
    outside,
    pointers,
    promises,
    provenance,
    recursion,
    rewrites,
    sizes,
    spaces,
    strictfp,
    tiny,
    undef,
    unobservable,
    vectors,
    world
);

#[test]
fn more_inputs_change_no_verdict() {
    listing("cases").iter().for_each(|path| cases(path, Options::default().inputs));
}

#[test]
fn faults_of_llvm_releases_are_caught() {
    pairs("pairs/faults", |text| {
        text.lines().find_map(|line| line.strip_prefix("; KIND: ")).unwrap()
    });
}

#[test]
fn legal_outputs_agree() {
    pairs("pairs/legal", |_| "agree");
}
