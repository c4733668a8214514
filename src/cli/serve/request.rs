//! What a client writes.

use std::collections::BTreeMap;

use harness::{InputLimits, Settings};
use oracle::Bytes;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;

/// No request names a file or a program: a client can make the server compute, and nothing else.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "command", rename_all = "lowercase", deny_unknown_fields)]
#[schemars(transform = with_id)]
pub enum Request {
    Check(Box<Check>),
    Reduce(Box<Reduce>),
    Gen(Gen),
    Opt(Opt),
    Run(Run),
    Verify { module: String, llvm: Option<u8> },
    Version {},
}

/// The line that follows the server's `optimize`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(transform = with_id)]
pub enum Answer {
    /// The optimized module.
    Module(String),
    /// The optimizer crashed, with this message or stack trace.
    Failure(String),
    /// The optimizer does not handle this module, for this reason. That is no fault.
    Declined(#[expect(dead_code, reason = "it is for whoever reads the exchange")] String),
    /// Ends the request with an error that gives this reason.
    Cancel(String),
}

/// The `id` is taken off a line before the rest is read.
fn with_id(schema: &mut Schema) {
    let variants = schema.get_mut("oneOf").and_then(|variants| variants.as_array_mut());
    variants.into_iter().flatten().for_each(|variant| variant["properties"]["id"] = true.into());
}

/// Without `target`, `passes` or `ask`, the source defines `@src` and `@tgt`, or is a log of `opt`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub source: String,
    pub target: Option<String>,
    /// The reference passes that make the target, comma-separated.
    pub passes: Option<String>,
    #[serde(default)]
    pub flags: Vec<String>,
    pub inject: Option<String>,
    /// The server asks the client for the target.
    #[serde(default)]
    pub ask: bool,
    /// The release of LLVM whose rules both modules follow.
    pub llvm: Option<u8>,
    /// The only input to try: a witness's.
    pub replay: Option<oracle::Input>,
    /// Check each step of `passes`, or of the log that `source` is.
    #[serde(default)]
    pub each_pass: bool,
    /// Give the module as it is before this step, and check nothing.
    pub before_step: Option<usize>,
    /// Add the report for people, as `text`.
    #[serde(default)]
    pub text: bool,
    /// Add both control-flow graphs for Graphviz, as `dot`.
    #[serde(default)]
    pub dot: bool,
    #[serde(flatten)]
    pub settings: Settings,
    #[serde(flatten)]
    pub limits: InputLimits,
}

/// Without `passes`, the server asks the client to optimize each candidate. `time` is for it all.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reduce {
    pub source: String,
    pub passes: Option<String>,
    #[serde(default)]
    pub flags: Vec<String>,
    pub inject: Option<String>,
    /// The release of LLVM that the client reads and writes.
    pub llvm: Option<u8>,
    /// Stop after this many runs of the optimizer.
    pub runs: Option<u64>,
    #[serde(flatten)]
    pub settings: Settings,
    #[serde(flatten)]
    pub limits: InputLimits,
}

/// The fields are the flags of `optwitness gen`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gen {
    pub seed: u64,
    pub passes: Option<String>,
    pub aim: Option<String>,
    pub without: Option<String>,
    pub standalone: bool,
    pub themed: bool,
    pub llvm: Option<u8>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Opt {
    pub module: String,
    pub passes: String,
    #[serde(default)]
    pub flags: Vec<String>,
    pub inject: Option<String>,
    /// The release of LLVM to write for.
    pub llvm: Option<u8>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    pub module: String,
    pub entry: Option<String>,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    pub stdin: Bytes,
    /// The contents, by the path that the program opens.
    #[serde(default)]
    pub files: BTreeMap<String, Bytes>,
    pub fuel: Option<u64>,
}
