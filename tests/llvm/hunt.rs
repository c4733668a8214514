//! Campaigns and stored findings against released LLVM.

use std::path::Path;
use std::process::Command;

use crate::support::{Outcome, Sandbox, header, project};

#[test]
#[ignore = "needs LLVM 11, 13 to 16, 19 and 22"]
fn each_listed_release_has_each_listed_fault() {
    let cases = harness::files::find(Path::new(&project("corpus/llvm")), |path| {
        path.ends_with("before.ll")
    })
    .unwrap();
    assert!(cases.len() >= 10);
    for before in cases {
        let command = header(&before, "RUN").unwrap();
        for release in header(&before, "RELEASES").unwrap().split(' ') {
            let against = command.replacen("opt ", &format!("opt-{release} "), 1);
            let outcome =
                Sandbox::new().run(&["check", before.to_str().unwrap(), "--against", &against]);
            assert_eq!(
                outcome.status, 1,
                "{before:?} against {against}\n{}{}",
                outcome.stdout, outcome.stderr
            );
        }
    }
}

#[test]
#[ignore = "needs clang 22 and glibc"]
fn each_listed_driver_shows_its_fault_natively() {
    let corpus = project("corpus/llvm");
    let drivers =
        harness::files::find(Path::new(&corpus), |path| path.ends_with("driver.c")).unwrap();
    assert!(drivers.len() >= 10);
    let sandbox = Sandbox::new();
    for driver in drivers {
        let [before, after] = ["before.ll", "after.ll"].map(|module| {
            let program = sandbox.path("program");
            let mut clang = Command::new("clang-22");
            clang.arg("-w").args([&driver, &driver.with_file_name(module)]).arg("-lm").arg("-o");
            Outcome::from(clang.arg(&program).output().unwrap()).exits(0);
            Command::new(program).output().unwrap().stdout
        });
        assert_ne!(before, after, "{driver:?}");
    }
}

#[test]
#[ignore = "needs LLVM 11, 13 to 16, 19 and 22"]
fn every_release_reads_our_modules_and_a_no_op_gives_no_finding() {
    for release in [11, 13, 14, 15, 16, 19, 22] {
        let against = format!("opt-{release} -S -passes=verify");
        let summary = Sandbox::new()
            .run(&["fuzz", "--against", &against, "--cases", "120", "--json"])
            .exits(0)
            .json();
        assert!(
            summary["inconclusive"]["refused"].is_null() && summary["unconfirmed"] == 0,
            "{against}: {summary}"
        );
    }
}

#[test]
#[ignore = "needs LLVM 22 and clang 22"]
fn a_lost_errno_is_found_from_scratch_and_shows_natively() {
    let sandbox = Sandbox::new();
    let args = [
        "fuzz",
        "--against",
        "opt-22 -S -passes=libcalls-shrinkwrap",
        "--passes",
        "libcalls-shrinkwrap",
        "--cases",
        "300",
        "--no-reduce",
        "--json",
    ];
    let summary = sandbox.run(&args).exits(1).json();
    assert!(
        summary["findings"].as_array().unwrap().iter().any(|finding| finding["kind"] == "errno"),
        "{summary}"
    );

    let example = project("examples/pow.ll");
    let summary = sandbox
        .run(&[&args[..3], &["--from", &example, "--cases=1", "--json"]].concat())
        .exits(1)
        .json();
    let folder = sandbox.path(summary["findings"][0]["path"].as_str().unwrap());
    let [before, after] = ["before.ll", "after.ll"].map(|module| {
        let line = format!("clang-22 -w driver.ll {module} -lm -o program && ./program");
        Outcome::from(Command::new("sh").args(["-c", &line]).current_dir(&folder).output().unwrap())
            .exits(0)
            .stdout
            .clone()
    });
    assert_ne!(before, after);
    let report = std::fs::read_to_string(folder.join("report.md")).unwrap();
    assert!(report.contains(before.trim()) && report.contains(after.trim()), "{report}");
}
