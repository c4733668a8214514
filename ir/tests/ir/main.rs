//! Tests of the reader, the printer, the verifier and the importer, through the crate's interface.

mod dialects;
mod importing;
mod reading;
mod robustness;
mod upgrading;
mod verifying;

use std::io::Write;
use std::process::{Command, Stdio};

use optwitness_ir::{self as ir, Module};

const EVERYTHING: &str = include_str!("modules/everything.ll");

/// A module that must be valid.
#[track_caller]
fn module(text: &str) -> Module {
    let module = ir::read(text.as_bytes())
        .unwrap_or_else(|error| panic!("{}", error.render("test.ll", text, false)));
    ir::verify(&module)
        .unwrap_or_else(|errors| panic!("{}", errors[0].render("test.ll", text, false)));
    module
}

#[track_caller]
fn assert_contains(text: &str, wanted: &[&str]) {
    for part in wanted {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// The module as that release's `opt` prints it, or its complaint.
fn opt(release: u8, text: &str) -> Result<String, String> {
    let mut command = Command::new(format!("opt-{release}"));
    let piped =
        command.arg("-S").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        piped.spawn().unwrap_or_else(|error| panic!("cannot start opt-{release}: {error}"));
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    // The order of predecessors in a comment is that of a use list.
    let lines = stdout.lines().map(|line| line.split("; preds").next().unwrap().to_owned() + "\n");
    if output.status.success() && stderr.is_empty() { Ok(lines.collect()) } else { Err(stderr) }
}
