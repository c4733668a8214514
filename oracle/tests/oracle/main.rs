//! Tests of the oracle through its public interface.

mod files;
mod properties;
mod reports;

use ir::Module;
use optwitness_oracle::{Options, Report, Verdict};

#[track_caller]
fn module(text: &str) -> Module {
    let render = |error: &ir::Diagnostic| error.render("test", text.as_bytes(), false);
    let module = ir::read(text.as_bytes()).unwrap_or_else(|error| panic!("{}", render(&error)));
    ir::verify(&module).unwrap_or_else(|errors| panic!("{}", render(&errors[0])));
    module
}

#[track_caller]
fn check(source: &str, target: &str) -> Report {
    optwitness_oracle::check(&module(source), &module(target), &Options::default())
}

/// `agree`, the kind of the counterexample, or the reason for no answer.
fn summary(report: &Report) -> &'static str {
    match &report.verdict {
        Verdict::Agree => "agree",
        Verdict::Counterexample(witness) => witness.kind.name(),
        Verdict::Inconclusive(reason) => reason.name(),
    }
}
