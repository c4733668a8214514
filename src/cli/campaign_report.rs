//! A campaign's summary, for people and for a CI job's page.

use std::fmt::Write;
use std::path::Path;

use harness::campaign::{Campaign, Summary, Tally};
use harness::finding::{Mistake, Stored};
use harness::triage::Sorted;
use optimizer::Pass;

use super::output::{BAD, DOUBTFUL, GOOD, counted};

fn percent(part: u64, tally: &Tally) -> String {
    format!("{}%", part * 100 / tally.cases.max(1))
}

/// How often each pass fired or, for a command, how often it changed code.
pub fn fired(tally: &Tally) -> String {
    let shares = Pass::ALL.iter().filter_map(|pass| {
        Some(format!("{} {}", pass.name(), percent(*tally.fired.get(pass.name())?, tally)))
    });
    match shares.collect::<Vec<_>>() {
        none if none.is_empty() => format!(
            "code changed in {} ({})",
            percent(tally.changed, tally),
            counted(tally.changed as usize, "case")
        ),
        shares => format!("fired: {}", shares.join(", ")),
    }
}

fn totals(Summary { tally, elapsed, .. }: &Summary) -> String {
    let (cases, seconds) = (counted(tally.cases as usize, "case"), elapsed.as_secs_f64());
    let (rate, size) = (tally.cases as f64 / seconds, tally.instructions / tally.cases.max(1));
    format!(
        "{cases} in {seconds:.1} s ({rate:.0} a second, {size} instructions each), {} conclusive",
        percent(tally.conclusive, tally)
    )
}

pub fn text(campaign: &Campaign, summary: &Summary) -> String {
    let tally = &summary.tally;
    let mut text = format!(
        "{}{}\n{}\n",
        if summary.interrupted { "interrupted after " } else { "" },
        totals(summary),
        fired(tally)
    );
    for (label, counts) in
        [("inconclusive", &tally.inconclusive), ("proofs of functions", &tally.proofs)]
    {
        let parts: Vec<_> = counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
        if !parts.is_empty() {
            let _ = writeln!(text, "{label}: {}", parts.join(", "));
        }
    }
    if let Some(refusal) = &tally.first_refusal {
        let _ = writeln!(
            text,
            "{DOUBTFUL}warning{DOUBTFUL:#}: some modules were not read; is --llvm right? The first was {refusal}"
        );
    }
    if campaign.against.is_some() && tally.cases >= 100 && tally.changed * 100 < tally.cases {
        let _ = writeln!(
            text,
            "{DOUBTFUL}warning{DOUBTFUL:#}: the optimizer changed only {} of {} cases, so little of it was tested; see --aim and --from",
            tally.changed, tally.cases
        );
    }
    if tally.timed_out_batches > 0 {
        let _ = writeln!(
            text,
            "batches that timed out and were split: {}; see --batch and --timeout",
            tally.timed_out_batches
        );
    }
    let sorted = &summary.sorted;
    if sorted.unconfirmed > 0 {
        let _ = writeln!(
            text,
            "dropped {} that did not repeat alone",
            counted(sorted.unconfirmed as usize, "suspect")
        );
    }
    if campaign.missed {
        text += if tally.missed.is_empty() {
            "the reference passes find nothing more to do\n"
        } else {
            "the reference passes would still make:\n"
        };
        for (what, count) in &tally.missed {
            let example =
                summary.missed_examples.get(what).map(|path| format!(", as in {}", path.display()));
            let _ = writeln!(text, "{count:>8} {what}{}", example.unwrap_or_default());
        }
    }
    if !sorted.unmet.is_empty() {
        text += "known findings that were not met, and may be fixed:\n";
        text.extend(
            sorted
                .unmet
                .iter()
                .map(|entry| format!("  {}\n", entry.replace(char::is_control, " "))),
        );
    }
    text += &unsorted(sorted, &campaign.out);
    let known = if sorted.known > 0 { format!(", {} known", sorted.known) } else { String::new() };
    let _ = match sorted.findings.len() {
        0 if !sorted.unsorted.is_empty() => {
            writeln!(text, "{DOUBTFUL}no new findings yet{DOUBTFUL:#}{known}")
        }
        0 if tally.conclusive == 0 => {
            writeln!(text, "{DOUBTFUL}inconclusive{DOUBTFUL:#}: no case got a verdict")
        }
        0 => writeln!(text, "{GOOD}no new findings{GOOD:#}{known} (tested, not proved)"),
        new => writeln!(
            text,
            "{BAD}{}{BAD:#}{known}, from {}:",
            counted(new, "new finding"),
            counted(tally.failing as usize, "failing case")
        ),
    };
    text + &listing(sorted.findings.iter().map(|found| &found.stored))
}

pub fn unsorted(sorted: &Sorted, out: &Path) -> String {
    let command = harness::shell::quote(["optwitness", "reduce", &out.to_string_lossy()]);
    match sorted.unsorted.len() {
        0 => String::new(),
        count => format!(
            "{DOUBTFUL}unsorted{DOUBTFUL:#}: no time was left for {}; `{command}` finishes them\n",
            counted(count, "failing case")
        ),
    }
}

/// A few lines on each finding, under its rank. They must be in the order of that.
pub fn listing<'a>(findings: impl IntoIterator<Item = &'a Stored>) -> String {
    let (mut text, mut rank) = (String::new(), None);
    for Stored { path, record } in findings {
        if rank.replace(record.rank()) != Some(record.rank()) {
            let _ = writeln!(text, "{}", record.rank().meaning());
        }
        let fault = record.identity.as_ref().and_then(|identity| match identity.mistake {
            Mistake::Change(_) => Some(identity.to_string()),
            Mistake::Failure(_) => None,
        });
        let lines = fault.or(record.pass.clone()).into_iter().chain([path.display().to_string()]);
        let _ = writeln!(text, "  {}", record.group.to_string().replace(char::is_control, " "));
        text.extend(
            lines
                .chain(record.caveats().map(str::to_owned))
                .map(|line| format!("    {}\n", line.replace(char::is_control, " "))),
        );
    }
    text
}

pub fn append_markdown(path: &Path, summary: &Summary) -> Result<(), harness::Error> {
    let Sorted { findings, unsorted, unmet, .. } = &summary.sorted;
    let findings: Vec<_> = findings.iter().map(|found| found.stored.clone()).collect();
    let more =
        [(unsorted.len(), "failing cases left unsorted"), (unmet.len(), "known findings not met")];
    let more: String = more
        .iter()
        .filter(|more| more.0 > 0)
        .map(|(count, what)| format!("; {what}: {count}"))
        .collect();
    let head = format!(
        "## optwitness: {}\n\n{}{more}\n\n",
        counted(findings.len(), "new finding"),
        totals(summary)
    );
    append_findings(path, head, &findings)
}

/// GitHub drops a job's whole summary if that is larger than 1 MiB.
pub fn append_findings(
    path: &Path,
    head: String,
    findings: &[Stored],
) -> Result<(), harness::Error> {
    const LIMIT: usize = 1_000_000;
    let used = head.len() + path.metadata().map_or(0, |file| file.len() as usize);
    harness::files::append(path, &(head + &Stored::summarize(findings, LIMIT.saturating_sub(used))))
}
