//! `optwitness replay`

use std::path::PathBuf;
use std::process::ExitCode;

use harness::Optimizer;
use harness::finding::{Replay, Stored};
use serde_json::json;

use super::optimizer_args::OptimizerArgs;
use super::output::{self, BAD, DOUBTFUL, GOOD};
use super::{Error, campaign_json, status};

/// Try stored findings again, and say which are fixed
///
/// Each runs with the optimizer that its finding.json names, unless --against or --passes gives
/// another. That may be any command, so give --against for findings that you do not trust.
/// Exits with 1 if any still fails, else with 3 if any is inconclusive.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optwitness replay findings/
  optwitness replay findings/ --against 'build/bin/opt -S -passes=ipsccp'")]
pub struct Args {
    /// A finding's folder, or a folder of findings
    #[arg(value_name = "DIR", default_value = "findings")]
    folders: Vec<PathBuf>,

    #[command(flatten)]
    optimizer: OptimizerArgs,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode, Error> {
    let findings = args
        .folders
        .iter()
        .map(|folder| Stored::find(folder))
        .collect::<Result<Vec<_>, _>>()?
        .concat();
    if findings.is_empty() {
        return Err(Error::new(
            "there is no finding to replay: a finding is a folder with a finding.json",
        ));
    }
    let chosen = args.optimizer.optimizer()?;
    let (mut failing, mut inconclusive) = (0, 0);
    let mut rows = Vec::new();
    for finding in &findings {
        let (style, status, detail) = match replay(finding, chosen.as_ref(), args)? {
            Replay::Fails(symptom) => {
                failing += 1;
                (BAD, "fails", symptom.to_string())
            }
            Replay::Inconclusive(reason) => {
                inconclusive += 1;
                (DOUBTFUL, "inconclusive", reason)
            }
            Replay::Fixed => (GOOD, "fixed", format!("was {}", finding.record.group.symptom)),
        };
        if !args.json {
            output::print_styled(&format!(
                "{style}{status}{style:#} {}\n  {detail}\n",
                finding.path.display()
            ))?;
        }
        let mut row = campaign_json::finding_json(finding);
        (row["status"], row["detail"]) = (status.into(), detail.into());
        rows.push(row);
    }
    let fixed = findings.len() - failing - inconclusive;
    if args.json {
        output::print_json(
            &json!({"version": 1, "fixed": fixed, "failing": failing, "inconclusive": inconclusive, "findings": rows}),
        )?;
    } else {
        output::print(format!(
            "{fixed} fixed, {failing} still failing, {inconclusive} inconclusive\n"
        ))?;
    }
    Ok(ExitCode::from(match (failing, inconclusive) {
        (0, 0) => status::AGREE,
        (0, _) => status::INCONCLUSIVE,
        _ => status::COUNTEREXAMPLE,
    }))
}

fn replay(finding: &Stored, chosen: Option<&Optimizer>, args: &Args) -> Result<Replay, Error> {
    match chosen.cloned().map_or_else(|| args.optimizer.recorded(&finding.record), Ok) {
        Ok(optimizer) => Ok(finding.replay(&optimizer)?),
        Err(unusable) => Ok(Replay::Inconclusive(unusable.to_string())),
    }
}
