//! A report for people, for programs, and as a graph.
//!
//! Nothing here runs a module or decides anything. Names and text from a module stay text: they are
//! escaped for the terminal, the shell or Graphviz. The JSON is released: fields are only added.

mod diff;
mod dot;

use std::fmt::Write;

use ir::Module;
use serde_json::{Value, json};

use crate::input::text::{self, count};

use crate::report::{Behaviour, Counts, Reason, Report, Verdict, Witness};

/// The most entries whose trouble the text lists.
const MOST_LISTED_ENTRIES: usize = 8;

/// What it takes to show a report: the modules that it is about.
#[derive(Clone, Copy)]
pub struct Rendering<'a> {
    pub source: &'a Module,
    pub target: &'a Module,
    /// The files that `optwitness run` should be given. Without one, there is no such command.
    pub source_path: Option<&'a str>,
    pub target_path: Option<&'a str>,
}

impl Rendering<'_> {
    pub fn text(&self, report: &Report) -> String {
        let mut text = String::new();
        self.write_text(&mut text, report).expect("writing to a string");
        text
    }

    /// Version 1 of the JSON form. Later releases may add fields.
    pub fn json(&self, report: &Report) -> Value {
        let reason =
            |reason: &Reason| json!({ "kind": reason.name(), "message": reason.to_string() });
        let entries = report
            .inconclusive_entries
            .iter()
            .map(|(entry, why)| json!({ "entry": entry, "reason": reason(why) }));
        let mut value = json!({
            "version": 1,
            "verdict": report.verdict.name(),
            "counts": report.counts,
            "inconclusive_entries": entries.collect::<Vec<_>>(),
            "unreached_blocks": report.unreached_blocks,
        });
        match &report.verdict {
            Verdict::Agree => {}
            Verdict::Inconclusive(why) => value["reason"] = reason(why),
            Verdict::Counterexample(witness) => {
                value["witness"] = json!({
                    "kind": witness.kind,
                    "signature": witness.signature,
                    "input": witness.input,
                    "observation": witness.observation,
                    "source": witness.source,
                    "target": witness.target,
                    "commands": self.commands(witness),
                    "diff": diff::diff([self.source, self.target], witness),
                });
            }
        }
        value
    }

    /// Both control-flow graphs for Graphviz, with the paths of a witness marked.
    pub fn dot(&self, report: &Report) -> String {
        dot::dot([self.source, self.target], report.verdict.witness())
    }

    fn commands(&self, witness: &Witness) -> Vec<String> {
        let command = |path: &str| {
            let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
            let words = [&path].into_iter().chain(witness.run_arguments.as_ref()?);
            Some(
                words.fold("optwitness run".to_owned(), |command, word| {
                    command + " " + &quote(word)
                }),
            )
        };
        [self.source_path, self.target_path].into_iter().flatten().filter_map(command).collect()
    }

    fn write_text(&self, out: &mut String, report: &Report) -> std::fmt::Result {
        match &report.verdict {
            Verdict::Counterexample(witness) => return self.write_witness(out, witness),
            Verdict::Agree => writeln!(
                out,
                "agree: no difference on {} (tested, not proved)",
                count(report.counts.compared, "input")
            )?,
            Verdict::Inconclusive(reason) => writeln!(out, "inconclusive: {reason}")?,
        }
        let Counts {
            entries,
            skipped_entries,
            enumerated_entries,
            inputs,
            compared,
            discarded,
            undecided,
            changed_blocks,
            unreached_blocks,
        } = report.counts;
        write!(out, "  entries  {entries}")?;
        for (number, what) in [
            (enumerated_entries, "called with every value of the arguments"),
            (skipped_entries, "not called"),
        ] {
            if number > 0 {
                write!(out, ", {number} {what}")?;
            }
        }
        writeln!(
            out,
            "\n  inputs   {inputs}: {compared} compared, {discarded} undefined in the source, {undecided} undecided"
        )?;
        writeln!(
            out,
            "  changes  {}, {unreached_blocks} not reached",
            count(changed_blocks, "block")
        )?;
        for block in &report.unreached_blocks {
            writeln!(out, "  not reached: {block}")?;
        }
        if entries > 1 {
            for (entry, reason) in report.inconclusive_entries.iter().take(MOST_LISTED_ENTRIES) {
                writeln!(out, "  no verdict on @{entry}: {reason}")?;
            }
            if let Some(more @ 1..) =
                report.inconclusive_entries.len().checked_sub(MOST_LISTED_ENTRIES)
            {
                writeln!(out, "  no verdict on {more} more; --json lists them")?;
            }
        }
        Ok(())
    }

    fn write_witness(&self, out: &mut String, witness: &Witness) -> std::fmt::Result {
        writeln!(out, "counterexample ({})\n\ninput", witness.signature)?;
        for line in text::lines(&witness.input).iter().chain(&self.commands(witness)) {
            writeln!(out, "  {line}")?;
        }
        writeln!(out, "\nfirst difference: {}", witness.observation)?;
        for (side, Behaviour { observed, instruction, .. }) in
            [("source", &witness.source), ("target", &witness.target)]
        {
            writeln!(out, "  {side}  {observed}")?;
            if let Some(site) = instruction {
                writeln!(
                    out,
                    "          {}in @{}: {}",
                    if witness.kind == crate::Kind::Memory {
                        "last write to the object, "
                    } else {
                        ""
                    },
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

/// A word as a POSIX shell must be given it.
fn quote(word: &str) -> String {
    let plain = !word.is_empty()
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+,-./:=@_".contains(&byte));
    if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
