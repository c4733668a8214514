//! The counterexamples that need no run: an optimizer that crashes, hangs or makes invalid IR.

use std::fmt;

use crate::text::Invalid;

/// An optimizer's failure to give a valid module for a valid one: a counterexample in itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakage {
    pub kind: BreakageKind,
    /// One line, without names, numbers or addresses, that is the same for the same fault.
    pub cause: String,
    /// The assertion or the top frames, where a command has told them.
    pub site: Option<String>,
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
            site: None,
            detail: detail.into(),
            output: None,
        }
    }

    /// The same for each occurrence of one fault, whatever the names in its `source`.
    pub(crate) fn signature(&self, source: &ir::Module) -> String {
        let words: Vec<_> = self.site.as_ref().unwrap_or(&self.cause).split(' ').collect();
        let is_name = |index: usize| {
            let name = words[index].trim_matches(['\'', '"', ',', '.', ':']);
            // A function may be named like a word of the message.
            let is_introduced = name.len() + 1 < words[index].len()
                || index > 0
                    && ["on", "in", "of", "for", "function", "global"].contains(&words[index - 1]);
            is_introduced && source.find_global(name).is_some()
        };
        // The source code in an assertion or a frame has no names from the module.
        let is_code =
            words.iter().any(|word| word.starts_with("Assertion") || word.starts_with("assert"));
        let general = (0..words.len())
            .map(|index| if !is_code && is_name(index) { "_" } else { words[index] });
        format!("{}: {}", self.kind.name(), general.collect::<Vec<_>>().join(" "))
    }

    /// The function that LLVM's stack dump says a pass was running on.
    pub(crate) fn function(&self) -> Option<String> {
        let quoted = self.detail.rsplit_once(" on function ")?.1.lines().next()?;
        Some(quoted.trim().trim_matches(['"', '\'']).trim_start_matches('@').to_owned())
    }

    pub(crate) fn invalid(invalid: Invalid) -> Self {
        let (cause, detail) = (generalize(invalid.errors[0].message()), invalid.render(false));
        Self {
            kind: BreakageKind::InvalidIr,
            cause,
            site: None,
            detail,
            output: Some(invalid.text),
        }
    }
}

impl fmt::Display for Breakage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.kind {
            BreakageKind::Crash => "the optimizer failed",
            BreakageKind::InvalidIr => "the optimizer made invalid IR",
        };
        write!(f, "{what}: {}", self.cause)?;
        self.detail.lines().chain(advice(&self.cause)).try_for_each(|line| write!(f, "\n  {line}"))
    }
}

/// What to do about a cause that is no fault of the pass.
pub(crate) fn advice(cause: &str) -> Option<&'static str> {
    cause.contains("did not reach a fixpoint").then_some(
        "This check is meant for LLVM's own tests. Write instcombine<no-verify-fixpoint>, as -O2 does.",
    )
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
