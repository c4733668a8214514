//! A report for people.

use std::fmt::{Result, Write};

use super::{Rendering, diff};
use crate::input::text::{self, count};
use crate::report::{Behaviour, Counts, Kind, Proof, Report, Verdict, Witness};

/// The most functions that get their witness in full, and the most of each verdict that get a line.
const MOST_WITNESSES: usize = 4;
const MOST_LINES: usize = 20;

impl Rendering<'_> {
    pub(super) fn write_text(&self, out: &mut String, report: &Report) -> Result {
        let proved =
            report.functions.iter().filter(|function| report.is_proved(&function.name)).count();
        match &report.verdict {
            Verdict::Agree
                if proved > 0
                    && proved == report.functions.len()
                    && proved == report.proofs.len() =>
            {
                write!(out, "agree: proved")?
            }
            Verdict::Agree if proved > 0 => write!(
                out,
                "agree: {} proved, the rest tested on {}",
                count(proved as u64, "function"),
                count(report.counts.compared, "input")
            )?,
            Verdict::Counterexample(witness) => {
                write!(out, "counterexample ({})", witness.signature)?
            }
            Verdict::Agree => write!(
                out,
                "agree: no difference on {} (tested, not proved)",
                count(report.counts.compared, "input")
            )?,
            Verdict::Inconclusive(reason) => write!(out, "inconclusive: {reason}")?,
        }
        let number = |name| {
            report.functions.iter().filter(|function| function.verdict.name() == name).count()
        };
        match ["agree", "counterexample", "inconclusive"].map(number) {
            [0, 0, 0] => writeln!(out)?,
            [agree, wrong, open] => {
                writeln!(out, "; functions: {agree} agree, {wrong} wrong, {open} inconclusive")?
            }
        }
        if let Some(reason) = report.verdict.reason() {
            writeln!(out, "  to get a verdict, {}", reason.remedy())?;
        }
        write_proofs(out, report)?;
        let Some(first) = report.verdict.witness() else {
            write_counts(out, report)?;
            return write_doubts(out, report);
        };
        let wrong: Vec<_> = report
            .functions
            .iter()
            .filter_map(|function| Some((&function.name, function.verdict.witness()?)))
            .collect();
        if report.functions.len() > 1 {
            for (name, witness) in wrong.iter().take(MOST_LINES) {
                writeln!(out, "  wrong: @{name} ({})", witness.signature)?;
            }
            write_rest(out, wrong.len(), "wrong:")?;
        }
        write_doubts(out, report)?;
        self.write_witness(out, first)?;
        for (name, witness) in wrong
            .iter()
            .filter(|(_, witness)| witness.input != first.input)
            .take(MOST_WITNESSES - 1)
        {
            writeln!(out, "\ncounterexample for @{name} ({})", witness.signature)?;
            self.write_witness(out, witness)?;
        }
        if wrong.len() > MOST_WITNESSES {
            writeln!(
                out,
                "\n`--entry F` shows the witness of another function, and `--json` has them all"
            )?;
        }
        Ok(())
    }

    fn write_witness(&self, out: &mut String, witness: &Witness) -> Result {
        writeln!(out, "\ninput")?;
        for line in text::lines(&witness.input).iter().chain(&self.commands(witness)) {
            writeln!(out, "  {line}")?;
        }
        for need in &witness.needs {
            writeln!(
                out,
                "  this witness needs {need} in its input; `--disable-{need}-input` rules that out"
            )?;
        }
        if !witness.world.is_empty() {
            writeln!(out, "\nwhat the outside world did, in order")?;
            witness.world.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        }
        writeln!(out, "\nfirst difference: {}", witness.observation)?;
        for (side, Behaviour { observed, instruction, .. }) in
            [("source", &witness.source), ("target", &witness.target)]
        {
            writeln!(out, "  {side}  {observed}")?;
            if let Some(site) = instruction {
                let role =
                    if witness.kind == Kind::Memory { "last write to the object, " } else { "" };
                writeln!(
                    out,
                    "          {role}in @{}: {}",
                    site.function,
                    site.text.lines().next().unwrap_or_default()
                )?;
            }
        }
        match diff::diff([self.source, self.target], witness) {
            diff if diff.is_empty() => Ok(()),
            diff => write!(out, "\n{diff}"),
        }
    }
}

fn write_proofs(out: &mut String, report: &Report) -> Result {
    for (name, proof) in report.proofs.iter().take(MOST_LINES) {
        match proof {
            Proof::Proved => writeln!(out, "  proved: @{name}")?,
            Proof::Refuted => writeln!(out, "  found by the solver, confirmed by a run: @{name}")?,
            Proof::Open { message, .. } => {
                writeln!(out, "  not proved: @{name}: {}", message.replace(char::is_control, " "))?
            }
        }
    }
    write_rest(out, report.proofs.len(), "proofs were tried for")
}

fn write_counts(out: &mut String, report: &Report) -> Result {
    let Counts { entries, inputs, compared, discarded, undecided, .. } = report.counts;
    write!(out, "  entries  {entries}")?;
    for (number, what) in [
        (report.counts.enumerated_entries, "called with every value of the arguments"),
        (report.counts.skipped_entries, "not called"),
    ] {
        if number > 0 {
            write!(out, ", {number} {what}")?;
        }
    }
    writeln!(
        out,
        "\n  inputs   {inputs}: {compared} compared, {discarded} undefined in the source, {undecided} undecided"
    )?;
    let blocks = count(report.counts.changed_blocks, "block");
    writeln!(out, "  changes  {blocks}, {} not reached", report.counts.unreached_blocks)?;
    report.unreached_blocks.iter().try_for_each(|block| writeln!(out, "  not reached: {block}"))
}

/// The inconclusive functions, unless the first line has said it all, and each remedy once.
fn write_doubts(out: &mut String, report: &Report) -> Result {
    let doubts: Vec<_> = report
        .functions
        .iter()
        .filter_map(|function| Some((&function.name, function.verdict.reason()?)))
        .collect();
    if report.functions.len() == 1
        && doubts.iter().all(|doubt| Some(doubt.1) == report.verdict.reason())
    {
        return Ok(());
    }
    let mut remedies: Vec<_> =
        report.verdict.reason().map(|reason| reason.remedy()).into_iter().collect();
    for (name, reason) in doubts.iter().take(MOST_LINES) {
        writeln!(out, "  no verdict on @{name}: {reason}")?;
        if !remedies.contains(&reason.remedy()) {
            remedies.push(reason.remedy());
            writeln!(out, "    to get one, {}", reason.remedy())?;
        }
    }
    write_rest(out, doubts.len(), "no verdict on")
}

fn write_rest(out: &mut String, all: usize, what: &str) -> Result {
    match all.saturating_sub(MOST_LINES) {
        0 => Ok(()),
        more => writeln!(out, "  {what} {more} more; --json lists them"),
    }
}
