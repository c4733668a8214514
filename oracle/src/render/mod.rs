//! A report for people, for programs, and as a graph.
//!
//! Nothing here runs a module or decides anything. Names and text from a module stay text: they are
//! escaped for the terminal, the shell or Graphviz. The JSON is released: fields are only added.

mod diff;
mod dot;
mod text;

use ir::Module;
use serde_json::{Value, json};

use crate::report::{Proof, Reason, Report, Verdict, Witness};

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
        let entries = report
            .inconclusive_entries
            .iter()
            .map(|(entry, why)| json!({ "entry": entry, "reason": reason(why) }));
        let functions = report.functions.iter().map(|function| {
            let mut value =
                json!({ "name": function.name, "proved": report.is_proved(&function.name) });
            match report.proofs.get(&function.name) {
                Some(Proof::Open { kind, message }) => {
                    value["not_proved"] = json!({ "kind": kind, "message": message })
                }
                Some(Proof::Refuted) => value["found_by_solver"] = true.into(),
                _ => {}
            }
            self.add_verdict(&mut value, &function.verdict);
            value
        });
        let mut value = json!({
            "version": 1,
            "functions": functions.collect::<Vec<_>>(),
            "counts": report.counts,
            "inconclusive_entries": entries.collect::<Vec<_>>(),
            "unreached_blocks": report.unreached_blocks,
        });
        self.add_verdict(&mut value, &report.verdict);
        value
    }

    fn add_verdict(&self, value: &mut Value, verdict: &Verdict) {
        value["verdict"] = verdict.name().into();
        match verdict {
            Verdict::Agree => {}
            Verdict::Inconclusive(why) => value["reason"] = reason(why),
            Verdict::Counterexample(witness) => {
                value["witness"] = json!({
                    "kind": witness.kind,
                    "signature": witness.signature,
                    "input": witness.input,
                    "needs": witness.needs,
                    "world": witness.world,
                    "observation": witness.observation,
                    "source": witness.source,
                    "target": witness.target,
                    "commands": self.commands(witness),
                    "diff": diff::diff([self.source, self.target], witness),
                });
            }
        }
    }

    /// Both control-flow graphs for Graphviz, with the paths of a witness marked.
    pub fn dot(&self, report: &Report) -> String {
        dot::dot([self.source, self.target], report.verdict.witness())
    }

    fn commands(&self, witness: &Witness) -> Vec<String> {
        let command = |path: &str| {
            let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
            let words = [&path].into_iter().chain(witness.run_arguments.as_ref()?);
            let words = words.map(|word| quote(word)).collect::<Vec<_>>().join(" ");
            let stdin = witness.run_stdin.as_ref().map(|path| format!(" < {}", quote(path)));
            Some(format!("optwitness run {words}{}", stdin.unwrap_or_default()))
        };
        [self.source_path, self.target_path].into_iter().flatten().filter_map(command).collect()
    }
}

fn reason(reason: &Reason) -> Value {
    json!({ "kind": reason.name(), "message": reason.to_string(), "remedy": reason.remedy() })
}

/// A word as a POSIX shell must be given it.
fn quote(word: &str) -> String {
    let plain = !word.is_empty()
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+,-./:=@_".contains(&byte));
    if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
