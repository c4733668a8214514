//! The answer of a check.

use std::fmt;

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

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        match (self.kind(), self.trial.doubt()) {
            (Some(_), _) => Verdict::Counterexample,
            (None, Some(_)) => Verdict::Inconclusive,
            (None, None) => Verdict::Agree,
        }
    }

    /// For a counterexample, what differs: `value`, `memory`, `errno`, `events`, `new-ub`, `hang` or `invalid-ir`.
    pub fn kind(&self) -> Option<&'static str> {
        self.trial.kind()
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
