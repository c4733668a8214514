//! A campaign's summary, for people, for programs and for a CI job's page.

use std::collections::BTreeMap;
use std::fmt::Write;

use harness::campaign::{Campaign, Summary, Tally};
use harness::finding::Stored;
use optimizer::Pass;
use serde_json::{Value, json};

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
    if summary.unexamined > 0 {
        let _ = writeln!(
            text,
            "no time was left to examine {}",
            counted(summary.unexamined as usize, "suspect")
        );
    }
    if summary.unconfirmed > 0 {
        let _ = writeln!(
            text,
            "dropped {} that did not repeat alone",
            counted(summary.unconfirmed as usize, "suspect")
        );
    }
    if campaign.missed {
        text += if tally.missed.is_empty() {
            "the reference passes find nothing more to do\n"
        } else {
            "the reference passes would still make:\n"
        };
        text.extend(tally.missed.iter().map(|(what, count)| format!("{count:>8} {what}\n")));
    }
    let known =
        if summary.known > 0 { format!(", {} known", summary.known) } else { String::new() };
    let _ = match summary.findings.len() {
        0 if tally.conclusive == 0 => {
            writeln!(text, "{DOUBTFUL}inconclusive{DOUBTFUL:#}: no case got a verdict")
        }
        0 => writeln!(text, "{GOOD}no new findings{GOOD:#}{known} (tested, not proved)"),
        new => writeln!(
            text,
            "{BAD}{}{BAD:#}{known}, from {}:",
            counted(new, "new finding"),
            counted(summary.failing as usize, "failing case")
        ),
    };
    text.extend(summary.findings.iter().map(|found| listing(&found.stored)));
    text
}

/// A few lines on a finding.
pub fn listing(finding: &Stored) -> String {
    let group = &finding.record.group;
    let features: Vec<_> = group.features.iter().map(String::as_str).collect();
    let features =
        if features.is_empty() { String::new() } else { format!(" [{}]", features.join(", ")) };
    let caveat =
        finding.record.occurs.caveat().map(|caveat| format!("    {caveat}\n")).unwrap_or_default();
    format!("  {}{features}\n    {}\n{caveat}", group.symptom, finding.path.display())
}

pub fn finding_json(finding: &Stored) -> Value {
    let group = &finding.record.group;
    json!({"kind": group.symptom.kind, "cause": group.symptom.cause, "features": group.features, "occurs": finding.record.occurs, "path": finding.path.to_string_lossy()})
}

pub fn json(campaign: &Campaign, summary: &Summary) -> Value {
    let tally = &summary.tally;
    let reference = Pass::ALL.iter().filter(|_| campaign.against.is_none());
    let fired: BTreeMap<_, _> =
        reference.map(|pass| (pass.name(), tally.fired.get(pass.name()).unwrap_or(&0))).collect();
    let findings = summary.findings.iter().map(|found| {
        let mut finding = finding_json(&found.stored);
        finding["instructions"] = found.instructions.into();
        finding
    });
    json!({
        "version": 1,
        "seed": campaign.seed,
        "cases": tally.cases,
        "seconds": summary.elapsed.as_secs_f64(),
        "conclusive": tally.conclusive,
        "proofs": tally.proofs,
        "inconclusive": tally.inconclusive,
        "mean_instructions": tally.instructions as f64 / tally.cases.max(1) as f64,
        "changed": tally.changed,
        "fired": fired,
        "missed": campaign.missed.then_some(&tally.missed),
        "failing": summary.failing,
        "known": summary.known,
        "unconfirmed": summary.unconfirmed,
        "unexamined": summary.unexamined,
        "timed_out_batches": tally.timed_out_batches,
        "interrupted": summary.interrupted,
        "findings": findings.collect::<Vec<_>>(),
    })
}

pub fn markdown(summary: &Summary) -> String {
    let findings: Vec<_> = summary.findings.iter().map(|found| found.stored.clone()).collect();
    format!(
        "## optwitness: {}\n\n{}\n\n{}",
        counted(findings.len(), "new finding"),
        totals(summary),
        Stored::summarize(&findings)
    )
}
