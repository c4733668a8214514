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

    /// Make it a list of the current version, in which these findings stand for the entries that cover them
    #[arg(long)]
    upgrade: bool,
}

pub fn run(args: &Args) -> Result<ExitCode, Error> {
    let mut known = if args.known.exists() { Known::read(&args.known)? } else { Known::default() };
    let all = input::findings(&args.folders)?;
    if args.upgrade {
        for entry in known.upgrade(&Vec::from_iter(all.iter().map(|finding| &finding.record))) {
            output::note(format!(
                "kept as it is, as it covers no finding with an identity: {entry}"
            ));
        }
    }
    let mut added = Stored::distinct(all);
    let unsorted =
        added.extract_if(.., |finding| finding.record.unsorted && known.is_current()).count();
    if unsorted > 0 {
        output::note(format!(
            "warning: left out {}; `optwitness reduce` on their folder sorts them",
            counted(unsorted, "unsorted case")
        ));
    }
    added.retain(|finding| known.add(&finding.record));
    known.write(&args.known)?;
    let list = listing(&added);
    output::print(format!(
        "added {} to {}\n{list}",
        counted(added.len(), "finding"),
        args.known.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}
