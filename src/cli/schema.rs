//! `optwitness schema`

use std::process::ExitCode;

use harness::finding::{Known, Record};
use schemars::generate::SchemaSettings;

use super::serve::reply::{AnyReport, Reply};
use super::serve::request::{Answer, Request};
use super::{Error, campaign_json, output, run};

/// Print the JSON Schema of a message of `serve`, a report or a stored file
#[derive(clap::Args)]
#[command(after_help = "Example:
  optwitness schema request > request.schema.json")]
pub struct Args {
    /// What to describe
    document: Document,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Document {
    /// A request to `serve`
    Request,
    /// A line that `serve` writes
    Reply,
    /// A client's answer when `serve` asks it to optimize
    Answer,
    /// What `check --json` prints
    Check,
    /// What `run --json` prints
    Run,
    /// What `fuzz --json` prints
    Fuzz,
    /// A finding's finding.json
    Finding,
    /// A list of known findings
    Known,
}

pub fn run(args: &Args) -> Result<ExitCode, Error> {
    // A stored file may be of any earlier version, so it is described as it is read.
    let read = SchemaSettings::draft2020_12().for_deserialize().into_generator();
    let written = SchemaSettings::draft2020_12().for_serialize().into_generator();
    output::print_json(&match args.document {
        Document::Request => read.into_root_schema_for::<Request>(),
        Document::Reply => written.into_root_schema_for::<Reply>(),
        Document::Answer => read.into_root_schema_for::<Answer>(),
        Document::Check => written.into_root_schema_for::<AnyReport>(),
        Document::Run => written.into_root_schema_for::<run::json::Run>(),
        Document::Fuzz => written.into_root_schema_for::<campaign_json::Summary>(),
        Document::Finding => read.into_root_schema_for::<Record>(),
        Document::Known => read.into_root_schema_for::<Known>(),
    })?;
    Ok(ExitCode::SUCCESS)
}
