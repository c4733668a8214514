//! What a check found.

use std::collections::BTreeMap;
use std::fmt;

use interpreter::{Limit, Place};
use ir::{FuncId, InstId, Module};
use serde::{Deserialize, Serialize};

use crate::Input;
use crate::pair::names::symbol_of;

/// A verdict, and how much testing stands behind it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    pub verdict: Verdict,
    /// Each entry that can reach a change, and each changed function that was not looked at.
    pub functions: Vec<FunctionReport>,
    pub counts: Counts,
    /// The entries that were tried and got no verdict, each with the reason.
    pub inconclusive_entries: Vec<(String, Reason)>,
    /// Some of the changed blocks of the target that no input reached, as `@function:%block`.
    /// Empty under [`Options::campaign`](crate::Options::campaign).
    pub unreached_blocks: Vec<String>,
    /// By the names of the functions for which a proof was tried, and of the other globals that
    /// keep those from being a proof of the module. The oracle itself tries none.
    pub proofs: BTreeMap<String, Proof>,
}

/// How an attempt at a proof ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proof {
    Proved,
    /// The solver found the function's counterexample.
    Refuted,
    /// The verdict of testing stands. `kind` is a word for the sort of reason, as in JSON.
    Open {
        kind: &'static str,
        message: String,
    },
}

impl Proof {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Refuted => "refuted",
            Self::Open { kind, .. } => kind,
        }
    }
}

impl Report {
    pub fn is_proved(&self, function: &str) -> bool {
        self.proofs.get(function) == Some(&Proof::Proved)
    }

    /// Gives a function a verdict, and lists it if it had none.
    pub fn set_verdict(&mut self, name: &str, verdict: Verdict) {
        match self.functions.iter_mut().find(|function| function.name == name) {
            Some(function) => function.verdict = verdict,
            None => self.functions.push(FunctionReport { name: name.into(), verdict }),
        }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FunctionReport {
    /// Without its `@`.
    pub name: String,
    pub verdict: Verdict,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// No difference on the inputs tried, of which at least one ran changed code and
    /// came to an end. Not a proof.
    Agree,
    Counterexample(Box<Witness>),
    Inconclusive(Reason),
}

impl Verdict {
    /// `agree`, `counterexample` or `inconclusive`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Agree => "agree",
            Self::Counterexample(_) => "counterexample",
            Self::Inconclusive(_) => "inconclusive",
        }
    }

    pub fn reason(&self) -> Option<&Reason> {
        if let Self::Inconclusive(reason) = self { Some(reason) } else { None }
    }

    pub fn witness(&self) -> Option<&Witness> {
        if let Self::Counterexample(witness) = self { Some(witness) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Counts {
    /// The functions that the world can call.
    pub entries: u32,
    /// The entries that were not tried: they cannot reach a change, or the search ended first.
    pub skipped_entries: u32,
    /// The entries that were called with every value of their arguments.
    pub enumerated_entries: u32,
    pub inputs: u32,
    /// The inputs on which both modules ran to the end, or were shown never to end, and agreed.
    pub compared: u32,
    /// The inputs on which the source is undefined.
    pub discarded: u32,
    /// The inputs that met a limit, something unsupported or an open choice.
    pub undecided: u32,
    /// The blocks of the target that the source does not have.
    pub changed_blocks: u32,
    /// Those of them that no input reached.
    pub unreached_blocks: u32,
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The module defines nothing that the world can call.
    NoEntry,
    /// The source is undefined on every input tried. The text says how, for the first.
    SourceUndefined(String),
    /// Something that is not modelled was reached.
    Unsupported(String),
    /// A run met a limit, such as its fuel.
    Limit(String),
    /// There was a difference, but a choice of the source that could not be tried may explain it.
    OpenChoice(String),
    /// The profile was to be checked, but the source's is not true to begin with.
    SourceProfile(String),
    /// Changed code did not run on any input that was compared. The text says which.
    Unreached(String),
}

impl Reason {
    pub(crate) fn out_of_time(before: &str) -> Self {
        Self::Limit(format!("{} before {before}", Limit::Time))
    }

    /// A word for the sort of reason, as in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::NoEntry => "no-entry",
            Self::SourceUndefined(_) => "source-undefined",
            Self::Unsupported(_) => "unsupported",
            Self::Limit(_) => "limit",
            Self::OpenChoice(_) => "open-choice",
            Self::SourceProfile(_) => "source-profile",
            Self::Unreached(_) => "unreached",
        }
    }

    /// What a user can do to get a verdict.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::NoEntry => "name an internal function with `--entry`",
            Self::SourceUndefined(_) => {
                "give an input on which it is defined with `--replay`, or try more with `--inputs`"
            }
            Self::Unsupported(what) if what.contains("the target gains") => {
                "judge that by hand, then take it out of the target and check the two files"
            }
            Self::Unsupported(_) => {
                "check a function that does without it with `--entry`, or take it out of the source and optimize again"
            }
            Self::Limit(which) if which.starts_with(&Limit::Time.to_string()) => {
                "raise `--time`, or check the changed functions alone with `--entry`"
            }
            Self::Limit(which) if which.contains("fuel") => {
                "raise `--fuel`, check the changed functions alone with `--entry`, or give a smaller input with `--replay`"
            }
            Self::Limit(_) => {
                "check the changed functions alone with `--entry`, or give a smaller input with `--replay`"
            }
            Self::OpenChoice(_) => {
                "try `--disable-undef-input` and `--disable-poison-input`, or take fast-math flags and uses of addresses out of the source"
            }
            Self::SourceProfile(_) => {
                "measure it with `optwitness run --profile-out`, or leave out `--profile`"
            }
            Self::Unreached(_) => {
                "call the changed function directly with `--entry`, raise `--inputs`, or give an input that gets there with `--replay`"
            }
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoEntry => {
                f.write_str("the source defines no function that can be called from outside")
            }
            Self::SourceUndefined(how) => {
                write!(f, "the source is undefined on every input tried: {how}")
            }
            Self::Unsupported(what) => write!(f, "not modelled: {what}"),
            Self::Limit(text) | Self::Unreached(text) => f.write_str(text),
            Self::OpenChoice(what) => {
                write!(f, "a choice of the source may explain a difference in {what}")
            }
            Self::SourceProfile(what) => write!(f, "the source's own profile is not true: {what}"),
        }
    }
}

/// An input on which the target does something that the source cannot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Witness {
    pub kind: Kind,
    /// [`replay`](crate::replay) shows the difference again with it.
    pub input: Input,
    /// Which of `undef` and `poison` the input holds. A search prefers a witness with neither.
    pub needs: Vec<&'static str>,
    /// What unknown functions did up to the difference, in words: the last few calls.
    pub world: Vec<String>,
    /// The first observation that differs, such as `the result of @f`.
    pub observation: String,
    pub source: Behaviour,
    pub target: Behaviour,
    /// The cause, with no names or values from the module, so that it survives reduction and is
    /// shared by other witnesses of the same fault. For example `errno: lost from pow`.
    pub signature: String,
    /// What follows `optwitness run FILE` to run the input, if that can express it.
    pub run_arguments: Option<Vec<String>>,
    /// The file that is its standard input, if the program reads any.
    pub run_stdin: Option<String>,
}

impl Witness {
    /// Whether the input has undef or poison, or puts another definition in place of one.
    pub fn is_exotic(&self) -> bool {
        let input = &self.input;
        !self.needs.is_empty()
            || input.world.interposes
            || input.relinked
            || !input.replaced.is_empty()
    }
}

/// What one module did at the observation that differs.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Behaviour {
    /// The value or event, in words.
    pub observed: String,
    /// The instruction behind it, where one is known.
    pub instruction: Option<Site>,
    /// The edges that the run took, sorted.
    #[serde(skip)]
    pub(crate) path: Vec<Edge>,
}

/// An instruction.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Site {
    pub function: String,
    pub text: String,
    /// Its byte offset in the text that the module was read from.
    pub offset: Option<usize>,
}

pub(crate) fn site(module: &Module, place: Place) -> Site {
    Site {
        function: symbol_of(module, place.function.into()).to_string(),
        text: ir::print_inst(module, place.function, place.inst).trim().to_owned(),
        offset: module.functions[place.function][place.inst].pos.offset(),
    }
}

/// A successor of a terminator, by its index; or with `None`, the entry to a function.
pub(crate) type Edge = (FuncId, Option<(InstId, u32)>);

/// What differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A result or exit status.
    Value,
    /// Memory that the world can see.
    Memory,
    Errno,
    /// Output, volatile accesses, calls to unknown functions, or the way in which a run ends.
    Events,
    /// The target alone is undefined.
    NewUb,
    /// The target alone never ends.
    Hang,
    /// The source's profile is true and the target's is not.
    Profile,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Memory => "memory",
            Self::Errno => "errno",
            Self::Events => "events",
            Self::NewUb => "new-ub",
            Self::Hang => "hang",
            Self::Profile => "profile",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
