//! The counterexamples that need no run: an optimizer that crashes, hangs or makes invalid IR.

use std::fmt;

use crate::text::Invalid;

/// An optimizer's failure to give a valid module for a valid one: a counterexample in itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakage {
    pub kind: BreakageKind,
    /// One line, without names, numbers or addresses, that is the same for the same fault.
    pub cause: String,
    /// The optimizer's or the verifier's own words.
    pub detail: String,
    /// The invalid output, if there was any.
    pub output: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreakageKind {
    /// It failed, hung, flooded its output or wrote nothing.
    Crash,
    InvalidIr,
}

impl BreakageKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::InvalidIr => "invalid-ir",
        }
    }
}

impl Breakage {
    pub(crate) fn crash(cause: &str, detail: impl Into<String>) -> Self {
        Self {
            kind: BreakageKind::Crash,
            cause: generalize(cause),
            detail: detail.into(),
            output: None,
        }
    }

    /// The function that LLVM's stack dump says a pass was running on.
    pub(crate) fn function(&self) -> Option<String> {
        let quoted = self.detail.rsplit_once(" on function ")?.1.lines().next()?;
        Some(quoted.trim().trim_matches(['"', '\'']).trim_start_matches('@').to_owned())
    }

    /// The report as `check --json` prints it.
    pub(crate) fn json(&self) -> serde_json::Value {
        let kind = self.kind.name();
        let witness = serde_json::json!({"kind": kind, "signature": format!("{kind}: {}", self.cause), "detail": self.detail});
        serde_json::json!({"version": 1, "verdict": "counterexample", "witness": witness})
    }

    pub(crate) fn invalid(invalid: Invalid) -> Self {
        let (cause, detail) = (generalize(invalid.errors[0].message()), invalid.render(false));
        Self { kind: BreakageKind::InvalidIr, cause, detail, output: Some(invalid.text) }
    }
}

impl fmt::Display for Breakage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.kind {
            BreakageKind::Crash => "the optimizer failed",
            BreakageKind::InvalidIr => "the optimizer made invalid IR",
        };
        write!(f, "{what}: {}", self.cause)?;
        self.detail.lines().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

/// A message's first line without what varies between occurrences of one fault: IR names, numbers and quotations.
pub(crate) fn generalize(message: &str) -> String {
    let mut quoting = false;
    let words = message.lines().next().unwrap_or("").split_whitespace().filter_map(|word| {
        let was_quoting = quoting;
        quoting ^= word.matches('`').count() % 2 == 1;
        let varies =
            word.contains(['%', '@', '`', '/']) || word.contains(|c: char| c.is_ascii_digit());
        (!was_quoting).then_some(if varies { "_" } else { word })
    });
    words.collect::<Vec<_>>().join(" ").chars().filter(|c| !c.is_control()).take(160).collect()
}
