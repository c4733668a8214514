//! What the server writes.

use std::fmt::Display;

use harness::check::json::{EachPass, Report};
use harness::text::Invalid;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::cli::run::json::Run;

pub const PROTOCOL: u32 = 1;

/// A request gets any number of lines with `optimize`, and then one with `result` or `error`.
#[derive(Serialize, JsonSchema)]
pub struct Reply<'a> {
    pub version: u32,
    pub id: &'a Value,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "it is written at once")]
pub enum Body {
    Result {
        result: Success,
    },
    Error(Problem),
    /// The client is to optimize this module, and answer on the next line.
    Question {
        optimize: String,
    },
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "it is written at once")]
pub enum Success {
    Check(Checked),
    Run(Run),
    Reduce {
        module: String,
        instructions: usize,
        runs: u64,
        /// There was nothing left to try; else `time` or `runs` ended it.
        minimal: bool,
        /// The optimizer did not go wrong each time.
        flaky: bool,
        report: Checked,
    },
    /// Of `gen`, `opt` and `before_step`.
    Module(Text),
    Verify {
        valid: bool,
        errors: Vec<Diagnostic>,
    },
    Version {
        optwitness: &'static str,
        protocol: u32,
        llvm: Vec<u8>,
    },
}

#[derive(Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Text {
    pub module: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Checked {
    #[serde(flatten)]
    #[schemars(with = "AnyReport<'static>")]
    pub report: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dot: Option<String>,
}

/// What `check --json` prints, without `--each-pass` or with it.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum AnyReport<'a> {
    Whole(Report<'a>),
    EachPass(EachPass<'a>),
}

#[derive(Serialize, JsonSchema)]
pub struct Problem {
    error: String,
    /// Where a module is not valid IR.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    errors: Vec<Diagnostic>,
}

#[derive(Serialize, JsonSchema)]
pub struct Diagnostic {
    message: String,
    /// From 1, as is the column, which counts characters.
    line: Option<usize>,
    column: Option<usize>,
}

impl Diagnostic {
    pub fn all(invalid: &Invalid) -> Vec<Self> {
        // Each place takes a pass over the text.
        const MOST: usize = 100;
        let diagnostic = |error: &ir::Diagnostic| {
            let (line, column) = error.place(&invalid.text).unzip();
            Self { message: error.message().to_owned(), line, column }
        };
        invalid.errors.iter().take(MOST).map(diagnostic).collect()
    }
}

impl Problem {
    pub fn invalid(invalid: Invalid) -> Self {
        Self { error: invalid.render(false), errors: Diagnostic::all(&invalid) }
    }
}

impl<E: Display> From<E> for Problem {
    fn from(error: E) -> Self {
        Self { error: error.to_string(), errors: Vec::new() }
    }
}
