//! Replays `corpus/`, without LLVM.

use std::path::{Path, PathBuf};

use crate::support::{Sandbox, header, project};

fn files(folder: &str, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let files =
        harness::files::find(Path::new(&project(folder)), |path| wanted(path.to_str().unwrap()))
            .unwrap();
    assert!(!files.is_empty(), "{folder} is empty");
    files
}

/// The verdict must be `agree`, or inconclusive for just this reason.
#[track_caller]
fn assert_verdict(args: &[&str], reason: Option<String>) {
    let report = Sandbox::new().run(&[&["check", "--json"], args].concat()).json();
    let verdict = if reason.is_some() { "inconclusive" } else { "agree" };
    assert_eq!(report["verdict"], verdict, "{args:?}\n{report:#}");
    assert_eq!(report["reason"]["kind"].as_str(), reason.as_deref(), "{args:?}\n{report:#}");
}

#[test]
fn what_was_fixed_stays_fixed() {
    for path in
        files("corpus/findings", |path| path.ends_with(".ll") && !path.ends_with(".after.ll"))
    {
        let (before, after) = (path.to_str().unwrap(), path.with_extension("after.ll"));
        let words = match header(&path, "RUN") {
            Some(line) => shlex::split(line.strip_prefix("optwitness check %s").unwrap()).unwrap(),
            None => vec![after.display().to_string()],
        };
        assert_verdict(
            &[before].into_iter().chain(words.iter().map(String::as_str)).collect::<Vec<_>>(),
            header(&path, "INCONCLUSIVE"),
        );
    }
}

#[test]
fn llvms_miscompiles_are_caught() {
    for after in files("corpus/llvm", |path| path.ends_with("after.ll")) {
        let before = after.with_file_name("before.ll");
        let report = Sandbox::new()
            .run(&["check", before.to_str().unwrap(), after.to_str().unwrap(), "--json"])
            .exits(1)
            .json();
        assert_eq!(report["witness"]["kind"], header(&before, "KIND").unwrap(), "{before:?}");
    }
}

#[test]
fn the_reference_passes_share_none_of_llvms_faults() {
    for before in files("corpus/llvm", |path| path.ends_with("before.ll")) {
        for pass in optimizer::Pass::ALL {
            assert_verdict(
                &[
                    before.to_str().unwrap(),
                    "--passes",
                    pass.name(),
                    "-force-specialization",
                    "--inputs=300",
                ],
                None,
            );
        }
    }
}

#[test]
fn the_manual_lists_each_of_llvms_faults() {
    let page = std::fs::read_to_string(project("docs/llvm-faults.md")).unwrap();
    for before in files("corpus/llvm", |path| path.ends_with("before.ll")) {
        let name = before.parent().unwrap().file_name().unwrap().to_str().unwrap();
        let row = page
            .lines()
            .find(|line| line.contains(&format!("| [{name}](")))
            .unwrap_or_else(|| panic!("{name} is not listed"));
        assert!(row.contains(&format!("| {} |", header(&before, "RELEASES").unwrap())), "{row}");
    }
}
