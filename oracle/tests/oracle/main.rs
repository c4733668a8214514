//! Tests of the oracle through its public interface.

mod budgets;
mod files;
mod functions;
mod gaps;
mod library;
mod linkage;
mod profiles;
mod properties;
mod reports;
mod search;
mod world;

use ir::Module;
use optwitness_oracle::{Options, Report, Verdict};

/// Enough for the world to show each of its habits to a small function.
const FEW_INPUTS: u32 = 100;

#[track_caller]
fn module(text: &str) -> Module {
    let render = |error: &ir::Diagnostic| error.render("test", text.as_bytes(), false);
    let module = ir::read(text.as_bytes()).unwrap_or_else(|error| panic!("{}", render(&error)));
    ir::verify(&module).unwrap_or_else(|errors| panic!("{}", render(&errors[0])));
    module
}

fn few_inputs() -> Options {
    let mut options = Options::default();
    options.inputs = FEW_INPUTS;
    options
}

#[track_caller]
fn check(source: &str, target: &str) -> Report {
    check_with(source, target, &few_inputs())
}

#[track_caller]
fn check_with(source: &str, target: &str, options: &Options) -> Report {
    optwitness_oracle::check(&module(source), &module(target), options)
}

#[track_caller]
fn replay(source: &str, target: &str, input: serde_json::Value) -> Report {
    let input = serde_json::from_value(input).unwrap();
    optwitness_oracle::replay(&module(source), &module(target), &input, &Options::default())
}

/// `text` with `new` for `old`, which it must have.
#[track_caller]
fn edit(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no `{old}` in {text}");
    text.replace(old, new)
}

/// The summary for a target that has `new` for `old`.
#[track_caller]
fn edited(source: &str, old: &str, new: &str) -> &'static str {
    summary(&check(source, &edit(source, old, new)))
}

/// `agree`, the kind of the counterexample, or the reason for no answer.
fn summary(report: &Report) -> &'static str {
    match &report.verdict {
        Verdict::Agree => "agree",
        Verdict::Counterexample(witness) => witness.kind.name(),
        Verdict::Inconclusive(reason) => reason.name(),
    }
}
