//! Output that cannot be written: every command says so, and leaves no part of a file behind.

#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::{BINARY, Outcome, Sandbox};

/// The planted fault takes the first result for the only one.
const PROGRAM: &str = "define internal i32 @pick(i1 %first) {
  br i1 %first, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @main() {
  %written = call i32 @putchar(i32 10)
  %status = call i32 @pick(i1 false)
  ret i32 %status
}

declare i32 @putchar(i32)
";
const FAULT: &str = "--passes=ipconstprop --inject=ipconstprop-first-return";

/// Has `in.ll`, a finding in `found`, a request for `serve`, and `out` with a file to keep.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", PROGRAM).write("request", "{}\n").write("out/old", "precious");
    sandbox.run(&words(&campaign("found"))).exits(1);
    sandbox
}

fn campaign(out: &str) -> String {
    format!("fuzz {FAULT} --from=in.ll --cases=1 --jobs=1 --no-reduce --out={out}")
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Each writes below `out`.
fn file_writers() -> Vec<String> {
    vec![
        "opt in.ll -o out/old".into(),
        "gen -o out/new".into(),
        "run in.ll --profile-out out/old".into(),
        format!("reduce in.ll {FAULT} -o out/old"),
        campaign("out"),
        "merge found --out out".into(),
        "accept found --known out/new".into(),
    ]
}

/// What each entry of a folder holds, hidden ones included; `None` for a folder.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[track_caller]
fn assert_files_are_refused(sandbox: &Sandbox, cause: &str, command: impl Fn(&[&str]) -> Command) {
    let before = contents(&sandbox.path("out"));
    for line in file_writers() {
        let outcome = Outcome::from(command(&words(&line)).output().unwrap());
        outcome.exits(2).complains("error: cannot write");
        let said = outcome.stderr.to_lowercase();
        assert!(said.contains(cause) && !said.contains(".optwitness"), "{line}: {said}");
        assert_eq!(contents(&sandbox.path("out")), before, "{line}");
    }
}

#[track_caller]
fn assert_stdout_is_refused(cause: &str, but: &[&str], stdout: impl Fn() -> Stdio) {
    let sandbox = sandbox();
    for line in [
        "--help",
        "accept found --known known.json",
        "check in.ll in.ll",
        "completions bash",
        "faults",
        &campaign("found"),
        "gen",
        "merge found --out found",
        "missed in.ll --against cat",
        "opt in.ll",
        &format!("reduce in.ll {FAULT} -o -"),
        "replay found",
        "run in.ll",
        "run in.ll --json",
        "serve",
    ] {
        if but.contains(&words(line)[0]) {
            continue;
        }
        let request = File::open(sandbox.path("request")).unwrap();
        let output = sandbox.command(&words(line)).stdin(request).stdout(stdout()).output();
        Outcome::from(output.unwrap())
            .exits(2)
            .complains(&format!("error: cannot write to stdout: {cause}"));
    }
}

#[test]
fn stdout_on_a_full_disk() {
    assert_stdout_is_refused("No space left", &[], || File::create("/dev/full").unwrap().into());
}

#[test]
fn stdout_into_a_closed_pipe() {
    assert_stdout_is_refused("Broken pipe", &["fuzz", "merge"], || {
        std::io::pipe().unwrap().1.into()
    });
    let sandbox = sandbox();
    for (line, status) in [(campaign("found"), 1), ("merge found --out found".into(), 0)] {
        let mut command = sandbox.command(&words(&format!("{line} --summary={status}.md")));
        Outcome::from(command.stdout(std::io::pipe().unwrap().1).output().unwrap()).exits(status);
        assert!(sandbox.read(&format!("{status}.md")).contains("<details>"));
    }
}

#[test]
fn files_past_the_limit_on_their_size() {
    let sandbox = sandbox();
    assert_files_are_refused(&sandbox, "file too large", |args| sandbox.limited("-f 0", args));
}

#[test]
fn a_summary_that_fits_only_in_part_is_taken_back() {
    let sandbox = sandbox();
    let args = words("merge found --out found --summary out/old");
    Outcome::from(sandbox.limited("-f 1", &args).output().unwrap())
        .exits(2)
        .complains("cannot write out/old: File too large");
    assert_eq!(sandbox.read("out/old"), "precious");
}

#[test]
fn files_in_a_read_only_folder() {
    const NOBODY: u32 = 65534;
    let sandbox = sandbox();
    let set_mode =
        |name, mode| fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode));
    // Root ignores modes, and another user may not be able to reach the binary where it was built.
    let is_root = sandbox.path("").metadata().unwrap().uid() == 0;
    let binary = if is_root { sandbox.path("optwitness") } else { BINARY.into() };
    if is_root {
        // A copy made by this process would be busy while another test's fork holds it open.
        assert!(Command::new("cp").arg(BINARY).arg(&binary).status().unwrap().success());
        let opened = Command::new("chmod").args(["-R", "a+rX"]).arg(sandbox.path("")).status();
        assert!(opened.unwrap().success());
    }
    set_mode("out", 0o555).unwrap();
    assert_files_are_refused(&sandbox, "permission denied", |args| {
        let mut command = sandbox.inside(Command::new(&binary), args);
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    });
    set_mode("out", 0o755).unwrap();
}
