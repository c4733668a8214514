//! `optwitness merge`

use std::path::PathBuf;
use std::process::ExitCode;

use harness::finding::Stored;
use serde_json::json;

use super::campaign_report::{finding_json, listing};
use super::output::{self, counted};
use super::{Error, input};

/// Gather the findings of several campaigns or shards, without duplicates
///
/// The findings already in the output folder count too, and nothing is removed from any folder.
#[derive(clap::Args)]
#[command(after_help = "Example:
  optwitness merge shard-1/ shard-2/ --out findings/")]
pub struct Args {
    /// Folders with findings anywhere below them
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    /// Where the distinct findings are copied
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,

    /// Append a summary in Markdown to this file, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode, Error> {
    let given = input::findings(&args.folders)?;
    let count = given.len();
    harness::files::make_folder(&args.out)?;
    let mut merged = Stored::find(&args.out)?;
    for finding in Stored::distinct(given) {
        if !merged.iter().any(|kept| kept.record.covers(&finding.record)) {
            merged.push(finding.copy_into(&args.out)?);
        }
    }

    let totals = format!("{} read, {} distinct", counted(count, "finding"), merged.len());
    if args.json {
        output::print_json(
            &json!({"version": 1, "read": count, "findings": merged.iter().map(finding_json).collect::<Vec<_>>()}),
        )?;
    } else {
        output::print(format!("{totals}\n{}", merged.iter().map(listing).collect::<String>()))?;
    }
    if let Some(path) = &args.summary {
        harness::files::append(
            path,
            &format!("## optwitness: {totals}\n\n{}", Stored::summarize(&merged)),
        )?;
    }
    Ok(ExitCode::SUCCESS)
}
