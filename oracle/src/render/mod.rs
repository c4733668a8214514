//! A report for people, for programs, and as a graph.
//!
//! Nothing here runs a module or decides anything. Names and text from a module stay text: they are
//! escaped for the terminal, the shell or Graphviz.

mod diff;
mod dot;
pub mod json;
mod text;

use ir::Module;

use crate::report::{Report, Witness};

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

/// A word as a POSIX shell must be given it.
fn quote(word: &str) -> String {
    let plain = !word.is_empty()
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+,-./:=@_".contains(&byte));
    if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
