//! `optwitness fuzz`

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use generator::Aim;
use harness::campaign::{Campaign, Seeds, Shard};
use harness::finding::{Known, Rank};
use ir::Dialect;

use super::aim_args::AimArgs;
use super::optimizer_args::OptimizerArgs;
use super::progress::CampaignProgress;
use super::{Error, campaign_report, output, signals, status, values};

/// Run a campaign: generate modules and profiles, optimize them, and compare
///
/// Without --against it tests the reference passes. With it, --passes only aims the generator, and
/// without --passes or --aim the aim is that of the passes that the command names.
/// Exits with 1 on a new finding; else with 130 if it was stopped before its --cases or --time, and
/// with 3 if no case got a verdict.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optwitness fuzz --time 30s
  optwitness fuzz --against 'opt -S -passes=ipsccp' --passes ipsccp --time 10m
  optwitness fuzz --against ./my-optimizer --from tests/ --known known.json")]
pub struct Args {
    #[command(flatten)]
    optimizer: OptimizerArgs,

    #[command(flatten)]
    code: AimArgs,
    /// Mutate the .ll files below this folder, and splice them into each other and into generated modules
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,

    /// Give the command this many cases in one module [default: as many as it copes with]
    #[arg(long, value_name = "N", requires = "against", value_parser = clap::value_parser!(u16).range(1..=4096))]
    batch: Option<u16>,
    /// The same seed and --cases give the same findings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Stop after this many cases, counted over all shards
    #[arg(long, value_name = "N")]
    cases: Option<NonZero<u64>>,

    /// Stop after this long; with neither this nor --cases, it runs until Ctrl-C
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,

    /// Stop after this many new findings
    #[arg(long, value_name = "N")]
    stop_after: Option<NonZero<usize>>,

    #[command(flatten)]
    jobs: values::Jobs,

    /// Run only the I-th of N equal shares of the cases; I is 1 to N, and 0 means N
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: Shard,

    /// Where each finding gets a folder [default: findings, made only if there is one]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Findings in this file are not new; `optwitness accept` writes it
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,

    /// The least harmful rank of finding that makes the exit status 1
    #[arg(long, value_name = "RANK", default_value = "exotic")]
    fail_on: Rank,

    #[command(flatten)]
    native: values::Native,

    /// Store findings at their full size, one for each symptom
    #[arg(long)]
    no_reduce: bool,

    /// Also ask whether the optimizer keeps a true profile true
    #[arg(long)]
    profile: bool,

    /// Give an SMT solver half of the time, on small changed functions; the findings then vary with the machine's speed
    #[arg(long)]
    prove: bool,

    #[command(flatten)]
    limits: harness::InputLimits,

    /// Also count what the reference passes could still do to each output, and keep a small example of each sort
    #[arg(long)]
    missed: bool,

    /// Append a summary in Markdown to this file, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,

    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

/// Shards may be numbered from 0 or from 1: either way they cover every case once.
fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.parse::<u32>().ok().zip(count.parse::<u32>().ok()));
    match numbers {
        Some((index, count @ 1..)) if index <= count => {
            Ok(Shard { index: (index % count).into(), count: count.into() })
        }
        _ => Err("expected I/N with I at most N, such as 2/8".to_owned()),
    }
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let pipeline = args.optimizer.reference.pipeline()?;
    let against = args.optimizer.external()?;
    if args.optimizer.reference.names_passes() && pipeline.passes.is_empty() {
        return Err(Error::new("--passes names no pass to test"));
    }
    let from = args.from.as_deref().map(Seeds::read).transpose()?;
    if let Some(rejected @ [first, ..]) = from.as_ref().map(|seeds| &seeds.rejected[..]) {
        output::note(format!(
            "warning: left out {} as not valid IR, such as this: {first}",
            output::counted(rejected.len(), "file")
        ));
    }
    let out = args.out.clone().unwrap_or("findings".into());
    harness::files::check_writable(&out)?;
    // A script that names the folder will read it, whether or not anything was found.
    args.out.as_deref().map(harness::files::make_folder).transpose()?;
    let has_folder = out.exists();
    args.summary.iter().try_for_each(|path| harness::files::append(path, ""))?;
    let aim = args.code.aim.unwrap_or_else(|| match &against {
        // Only programs have profiles.
        _ if args.profile => Aim::parse("programs").expect("it is a family"),
        Some(external) if pipeline.passes.is_empty() => Aim::of_command(external.command()),
        _ => Aim::default(),
    });
    let campaign = Campaign {
        aim: aim.with_passes(pipeline.passes.iter().map(|pass| pass.name())),
        without: args.code.without.unwrap_or_default(),
        dialect: against
            .as_ref()
            .map(harness::External::dialect)
            .or(args.optimizer.llvm)
            .unwrap_or(Dialect::LATEST),
        pipeline,
        against,
        batch: args.batch.map(usize::from),
        from,
        seed: args.seed,
        shard: args.shard,
        cases: args.cases.map(NonZero::get),
        time: args.time,
        stop_after: args.stop_after.map(NonZero::get),
        jobs: args.jobs.count(),
        out,
        known: args.known.as_deref().map(Known::read).transpose()?.unwrap_or_default(),
        reduce: !args.no_reduce,
        clang: args.native.clang()?,
        profile: args.profile,
        limits: args.limits,
        prove: args.prove,
        missed: args.missed,
    };

    signals::end_gracefully();
    let summary = campaign.run(&CampaignProgress::new(&campaign))?;
    if !has_folder {
        // A known finding has a folder too, until its reduction shows what it is.
        let _ = std::fs::remove_dir(&campaign.out);
    }
    let appended =
        args.summary.iter().try_for_each(|path| campaign_report::append_markdown(path, &summary));
    if args.json {
        output::report(
            output::json_text(&super::campaign_json::json(&campaign, &summary))?,
            false,
        )?;
    } else {
        output::report(campaign_report::text(&campaign, &summary), true)?;
    }
    appended?;

    let unsorted = summary.sorted.unsorted.iter().filter(|case| case.1).map(|case| &case.0);
    let is_excused = args.known.is_some() && campaign.known.is_current() && campaign.reduce;
    let mut new = summary.sorted.findings.iter().chain(unsorted.filter(|_| !is_excused));
    let has_end = campaign.cases.is_some() || campaign.time.is_some();
    Ok(ExitCode::from(if new.any(|found| found.stored.record.rank() <= args.fail_on) {
        status::COUNTEREXAMPLE
    } else if summary.interrupted && has_end {
        status::INTERRUPTED
    } else if summary.tally.conclusive == 0 {
        status::INCONCLUSIVE
    } else {
        status::AGREE
    }))
}
