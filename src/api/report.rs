//! The answer of a check.

use std::fmt;

use harness::check::Outcome;
use harness::{Request, Settings, Target, Trial};
use ir::Module;

/// Whether the target refines the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// No difference on the inputs tried, of which at least one ran changed code to
    /// the end. Tested, not proved.
    Agree,
    /// The target does something that the source cannot, or is not valid IR.
    Counterexample,
    /// Nothing could be compared. The report says why.
    Inconclusive,
}

/// The verdict on one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function<'a> {
    /// Without its `@`.
    pub name: &'a str,
    /// Whether the target refines the source when this function is called.
    pub verdict: Verdict,
    /// For a counterexample, as [`Report::kind`].
    pub kind: Option<&'static str>,
}

/// A verdict with its evidence. It displays as `optwitness check` prints it.
#[must_use]
#[non_exhaustive]
pub struct Report {
    trial: Trial<'static>,
}

impl Report {
    pub(super) fn new(source: &Module, target: Target<'_>, settings: &Settings) -> Self {
        let trial = Request::new(source, target, settings).run();
        Self { trial: trial.expect("no entry is named, and no command runs").into_owned() }
    }

    pub(super) fn of(trial: Trial<'static>) -> Self {
        Self { trial }
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        match (self.kind(), self.trial.doubt()) {
            (Some(_), _) => Verdict::Counterexample,
            (None, Some(_)) => Verdict::Inconclusive,
            (None, None) => Verdict::Agree,
        }
    }

    /// For a counterexample, what differs: `value`, `memory`, `errno`, `events`, `new-ub`, `hang`, `invalid-ir` or `crash`.
    pub fn kind(&self) -> Option<&'static str> {
        self.trial.kind()
    }

    /// Each entry that can reach a change, and each changed function that no input reached. There are
    /// none if the target is not valid IR. [`Case::check`](crate::Case::check) stops at the first counterexample.
    ///
    /// ```
    /// use optwitness::Verdict::{Agree, Counterexample};
    /// let source = "define i8 @f(i8 %x) {\n  %y = add i8 %x, 0\n  ret i8 %y\n}
    ///               define i8 @g(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}";
    /// let report = optwitness::check(source, &source.replace("add", "or"))?;
    /// let verdict = |name| report.functions().find(|f| f.name == name).map(|f| f.verdict);
    /// assert_eq!([verdict("f"), verdict("g")], [Some(Agree), Some(Counterexample)]);
    /// # Ok::<(), optwitness::Error>(())
    /// ```
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let functions = match &self.trial.outcome {
            Outcome::Judged { report, .. } => &report.functions[..],
            Outcome::Broken(_) => &[],
        };
        functions.iter().map(|function| Function {
            name: &function.name,
            verdict: match function.verdict {
                oracle::Verdict::Agree => Verdict::Agree,
                oracle::Verdict::Counterexample(_) => Verdict::Counterexample,
                oracle::Verdict::Inconclusive(_) => Verdict::Inconclusive,
            },
            kind: function.verdict.witness().map(|witness| witness.kind.name()),
        })
    }

    /// The report as `optwitness check --json` prints it.
    pub fn to_json(&self) -> String {
        self.trial.json([None; 2]).to_string()
    }

    /// For tests and fuzz targets.
    ///
    /// # Panics
    /// If the verdict is a counterexample, with the witness and the source as the message.
    #[track_caller]
    pub fn assert_no_counterexample(&self) {
        assert!(self.kind().is_none(), "{self}\nthe source:\n{}", ir::print(&self.trial.source));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.trial.describe([None; 2]))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
