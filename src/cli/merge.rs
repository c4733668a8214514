//! `optwitness merge`

use std::path::PathBuf;
use std::process::ExitCode;

use harness::finding::Stored;
use serde_json::json;

use super::campaign_json::finding_json;
use super::campaign_report::{append_findings, listing};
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
    let mut merged: Vec<_> = Stored::find_whole(&args.out)?.into_iter().flatten().collect();
    for finding in Stored::distinct(given) {
        if !merged.iter().any(|kept| kept.covers(&finding)) {
            merged.push(finding.copy_into(&args.out)?);
        }
    }
    merged.sort_by_key(|finding| finding.record.rank());
    let (unsorted, merged): (Vec<_>, Vec<_>) =
        merged.into_iter().partition(|finding| finding.record.unsorted);

    let more =
        if unsorted.is_empty() { String::new() } else { format!(", {} unsorted", unsorted.len()) };
    let totals = format!("{} read, {} distinct{more}", counted(count, "finding"), merged.len());
    let appended = args.summary.iter().try_for_each(|path| {
        append_findings(path, format!("## optwitness: {totals}\n\n"), &merged)
    });
    let [findings, unsorted] =
        [&merged, &unsorted].map(|all| Vec::from_iter(all.iter().map(finding_json)));
    let text = match args.json {
        true => output::json_text(
            &json!({"version": 1, "read": count, "findings": findings, "unsorted": unsorted}),
        )?,
        false => format!("{totals}\n{}", listing(&merged)),
    };
    output::report(text, false)?;
    appended?;
    Ok(ExitCode::SUCCESS)
}
