//! Optimizers that misbehave as processes.

#![cfg(unix)]

use std::process::Command;
use std::time::Duration;

use crate::support::{Outcome, Sandbox};

const MODULE: &str =
    "@g = global i32 0\ndefine void @entry() {\n  store i32 1, ptr @g\n  ret void\n}\n";

/// A sandbox with `./optimizer`, which copies a module without stores and does `otherwise` on the rest.
fn misbehaving(otherwise: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let script = format!(
        "module=$(cat)\ncase $module in\n*store*) {otherwise} ;;\n*) printf '%s\\n' \"$module\" ;;\nesac\n"
    );
    sandbox.write("optimizer", script).write("in.ll", MODULE);
    sandbox
}

fn is_alive(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    state.first().is_some_and(|&state| state != b'Z')
}

#[test]
fn each_failure_is_a_counterexample_with_its_cause() {
    for (otherwise, kind, cause) in [
        ("kill -SEGV $$", "crash", "SIGSEGV"),
        ("echo 'out of cheese' >&2; exit 7", "crash", "out of cheese"),
        ("yes", "crash", "floods its output"),
        (":", "crash", "writes nothing"),
        ("echo 'define i32 @f() { ret i8 0 }'", "invalid-ir", "ret i8 0"),
    ] {
        let sandbox = misbehaving(otherwise);
        sandbox
            .run(&["check", "in.ll", "--against", "sh optimizer"])
            .exits(1)
            .prints(kind)
            .prints(cause);
    }
}

#[test]
fn a_hang_is_a_crash_and_its_children_are_killed() {
    let sandbox = misbehaving("sleep 600 & echo $! > child; wait");
    sandbox
        .run(&["check", "in.ll", "--against", "sh optimizer", "--timeout", "2s"])
        .exits(1)
        .prints("it hangs");
    assert!(!is_alive(&sandbox.read("child")));
}

#[test]
fn a_child_that_outlives_the_optimizer_does_not_hold_up_the_verdict() {
    let sandbox = misbehaving("sleep 600 & echo $! > child; echo \"$module\"");
    sandbox.run(&["check", "in.ll", "--against", "sh optimizer", "--timeout", "1h"]).exits(0);
    assert!(!is_alive(&sandbox.read("child")));
}

#[test]
fn a_campaign_goes_on_after_crashes_and_makes_one_finding_of_them() {
    let sandbox = misbehaving("kill -ABRT $$");
    let summary = sandbox
        .run(&["fuzz", "--against", "sh optimizer", "--cases", "24", "--no-reduce", "--json"])
        .exits(1)
        .json();
    assert_eq!((&summary["cases"], &summary["findings"][0]["kind"]), (&24.into(), &"crash".into()));
    assert_eq!(summary["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_command_that_cannot_work_is_a_usage_error() {
    let sandbox = Sandbox::new();
    for (command, complaint) in [
        ("./absent", "cannot be started"),
        ("false", "trivial module"),
        ("true", "writes nothing"),
        ("", "empty"),
        ("opt '", "quote"),
    ] {
        sandbox.run(&["fuzz", "--against", command, "--cases", "5"]).exits(2).complains(complaint);
    }
    assert!(!sandbox.path("findings").exists());
}

#[test]
fn a_module_that_the_optimizer_cannot_read_is_no_finding() {
    let sandbox = misbehaving("echo 'opt: <stdin>:3:7: error: expected type' >&2; exit 1");
    sandbox
        .run(&["check", "in.ll", "--against", "sh optimizer"])
        .exits(2)
        .complains("cannot read the module");
    sandbox
        .run(&["fuzz", "--from", "in.ll", "--against", "sh optimizer", "--cases", "1"])
        .exits(3)
        .prints("is --llvm right?");
}

#[test]
fn ctrl_c_ends_a_campaign_with_its_summary_and_findings() {
    let sandbox = Sandbox::new();
    let mut campaign = sandbox
        .command(&["fuzz", "--inject", "pgo-memop-opt-swapped-cases", "--json"])
        .spawn()
        .unwrap();
    let stored = || harness::finding::Stored::find(&sandbox.path("")).unwrap_or_default();
    while stored().iter().all(|finding| finding.record.unsorted)
        && campaign.try_wait().unwrap().is_none()
    {
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(
        Command::new("kill").args(["-INT", &campaign.id().to_string()]).status().unwrap().success()
    );
    let summary = Outcome::from(campaign.wait_with_output().unwrap()).exits(1).json();
    assert_eq!(summary["interrupted"], true);
    sandbox.run(&["replay", summary["findings"][0]["path"].as_str().unwrap()]).exits(1);
}

#[test]
fn a_failure_early_in_a_pipe_is_not_hidden() {
    let sandbox = misbehaving("echo '; nothing'; exit 9");
    sandbox
        .run(&["check", "in.ll", "--against", "sh optimizer | cat"])
        .exits(1)
        .prints("exit status: 9");
}

#[test]
fn output_that_only_the_commands_own_opt_reads_is_inconclusive() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in.ll", MODULE)
        .write("opt", "#!/bin/sh\nsed 's/store/store from_the_future/'\n");
    assert!(Command::new("chmod").arg("+x").arg(sandbox.path("opt")).status().unwrap().success());
    sandbox.run(&["check", "in.ll", "--against", "./opt"]).exits(3).complains("from_the_future");
}

#[test]
fn a_finding_keeps_its_timeout_and_notices_that_its_command_is_gone() {
    let sandbox = misbehaving("exit 9");
    let args = [
        "fuzz",
        "--from=in.ll",
        "--cases=1",
        "--against=sh optimizer",
        "--timeout=77s",
        "--llvm=15",
        "--json",
    ];
    let summary = sandbox.run(&args).exits(1).json();
    let folder = summary["findings"][0]["path"].as_str().unwrap();
    assert!(
        sandbox
            .read(&format!("{folder}/report.md"))
            .contains("/optimizer' --llvm=15 --timeout=77\n")
    );
    std::fs::remove_file(sandbox.path("optimizer")).unwrap();
    sandbox.run(&["replay", folder]).exits(3);
    sandbox.run(&["reduce", folder, "-o", "small.ll"]).exits(2).complains("trivial module");
}

#[test]
fn a_campaign_that_is_stopped_early_is_not_green() {
    let sandbox = Sandbox::new();
    let mut campaign =
        sandbox.command(&["fuzz", "--time=1h", "--against=echo >> starts; cat"]).spawn().unwrap();
    while std::fs::read(sandbox.path("starts")).unwrap_or_default().len() < 3
        && campaign.try_wait().unwrap().is_none()
    {
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(Command::new("kill").arg(campaign.id().to_string()).status().unwrap().success());
    Outcome::from(campaign.wait_with_output().unwrap()).exits(130).prints("interrupted after");
}

#[test]
fn writing_to_an_open_descriptor_keeps_what_it_holds() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", MODULE).write("log", "earlier\n");
    let log = std::fs::File::options().append(true).open(sandbox.path("log")).unwrap();
    assert!(
        sandbox
            .command(&["opt", "in.ll", "-o", "/dev/stdout"])
            .stdout(log)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(sandbox.read("log").starts_with("earlier\n@g = global"));
}

#[test]
fn a_case_is_run_once_to_find_its_fault_and_once_to_confirm_it() {
    let sandbox = misbehaving(r#"echo "$module" | cksum >> inputs; exit 7"#);
    let campaign = ["fuzz", "--against", "sh optimizer", "--from", "in.ll", "--cases", "1"];
    sandbox.run(&campaign).exits(1).prints("crash");
    let inputs = sandbox.read("inputs");
    let case = inputs.lines().next().unwrap();
    assert_eq!(inputs.lines().filter(|&input| input == case).count(), 2, "{inputs}");
    assert!(inputs.lines().count() > 2, "it was not reduced: {inputs}");
}
