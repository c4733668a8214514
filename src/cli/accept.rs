//! `optwitness accept`

use std::path::PathBuf;
use std::process::ExitCode;

use harness::finding::{Known, Stored};

use super::campaign_report::listing;
use super::output::{self, counted};
use super::{Error, input};

/// Add findings to a known-findings file, so that `fuzz --known` passes over them
#[derive(clap::Args)]
#[command(after_help = "Example:
  optwitness accept findings/ --known known.json")]
pub struct Args {
    /// A finding's folder, or a folder of findings
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    /// The file to add to; it is made if it is not there
    #[arg(long, value_name = "FILE")]
    known: PathBuf,
}

pub fn run(args: &Args) -> Result<ExitCode, Error> {
    let mut known = if args.known.exists() { Known::read(&args.known)? } else { Known::default() };
    let mut added = Stored::distinct(input::findings(&args.folders)?);
    added.retain(|finding| known.add(&finding.record.group));
    known.write(&args.known)?;
    let list: String = added.iter().map(listing).collect();
    output::print(format!(
        "added {} to {}\n{list}",
        counted(added.len(), "finding"),
        args.known.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}
