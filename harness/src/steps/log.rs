//! Reads what `-print-changed`, `-print-after-all` and their kin write, in the forms of LLVM 11 to 22.

use std::io::{self, BufRead, Read};

use super::Scope;
use crate::files;

/// One banner of a log, with the IR that follows it.
#[derive(Debug, PartialEq)]
pub(super) struct Entry {
    pub(super) event: Event,
    /// As the log names it.
    pub(super) pass: String,
    pub(super) scope: Scope,
    pub(super) text: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Event {
    /// The module before any pass.
    Start,
    /// The pass starts. It has a number under `-print-pass-numbers`.
    Running(Option<u64>),
    Before,
    After,
    /// The pass has deleted its loop or split its functions. `-print-changed` then shows no IR.
    Invalidated,
    /// The pass has run, and a filter keeps its IR out of the log.
    Hidden,
    Other,
}

impl Entry {
    /// The state of the module at a point where no pass is running.
    pub(super) fn state(text: Vec<u8>) -> Self {
        Self { event: Event::Before, pass: String::new(), scope: Scope::Module, text }
    }

    fn of_line(line: &str) -> Option<Self> {
        let line = line.trim().trim_start_matches("; ");
        let (event, rest) = if let Some(rest) = line.strip_prefix("Running pass") {
            let numbered = rest
                .trim_start()
                .split_once(' ')
                .and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
            let (number, rest) = numbered
                .map_or((None, rest.trim_start_matches(": ")), |(number, rest)| {
                    (Some(number), rest)
                });
            // The size of the unit follows it.
            let sized = rest
                .rsplit_once(" (")
                .filter(|(_, size)| size.starts_with(|c: char| c.is_ascii_digit()));
            (Event::Running(number), sized.map_or(rest, |(rest, _)| rest))
        } else if line.starts_with("# *** IR ") {
            (Event::Other, "")
        } else {
            let banner = line.strip_prefix("*** IR ")?;
            let ends = |ending: &str| banner.ends_with(&format!("{ending} ***"));
            match banner.split_once(' ')? {
                _ if ["no change", " ignored"].into_iter().any(ends) => (Event::Other, ""),
                (_, rest) if ends("filtered out") => (
                    Event::Hidden,
                    rest.trim_start_matches("After ").trim_end_matches(" filtered out ***"),
                ),
                ("Pass", rest) => (Event::Invalidated, rest.trim_end_matches(" invalidated ***")),
                (_, rest) if rest.starts_with("At Start") => (Event::Start, ""),
                (_, rest) if let Some(rest) = rest.strip_prefix("Before ") => (Event::Before, rest),
                (_, rest) => (Event::After, rest.strip_prefix("After ")?),
            }
        };
        let (pass, scope) = pass_and_scope(rest);
        let is_manager = ["PassManager", "PassAdaptor", "DevirtSCCRepeated", "InlinerWrapper"]
            .iter()
            .any(|word| pass.contains(word));
        Some(Self {
            event: if is_manager { Event::Other } else { event },
            pass: pass.to_owned(),
            scope,
            text: Vec::new(),
        })
    }
}

/// From `PASS on UNIT ***`, or from `PASS *** (SORT: UNIT)` of the legacy pass manager and releases up to 12.
fn pass_and_scope(banner: &str) -> (&str, Scope) {
    let (named, tail) = banner.split_once(" ***").unwrap_or((banner, ""));
    let named = named.trim_end_matches(" (invalidated)");
    let unnumbered = named
        .split_once('-')
        .filter(|(number, _)| number.parse::<u64>().is_ok())
        .map_or(named, |(_, rest)| rest);
    match unnumbered
        .split_once(" on ")
        .filter(|(pass, _)| tail.is_empty() && (!pass.contains(' ') || pass.contains(['<', ':'])))
    {
        Some((pass, "[module]")) => (pass, Scope::Module),
        Some((pass, unit)) if unit.starts_with('(') => (pass, Scope::Cycle),
        Some((pass, _)) => (pass, Scope::Function),
        None if tail.contains("(function: ") || tail.contains("(loop: ") => {
            (unnumbered, Scope::Function)
        }
        None if tail.contains("(scc: ") => (unnumbered, Scope::Cycle),
        None => (unnumbered, Scope::Module),
    }
}

/// The entries of a log. Remarks, warnings and whatever else went to the same stream are left out.
pub(super) fn entries(mut log: impl BufRead) -> impl Iterator<Item = io::Result<Entry>> {
    const TOP_LEVEL: [&[u8]; 12] = [
        b";",
        b"@",
        b"%",
        b"!",
        b"$",
        b"^",
        b"define ",
        b"declare ",
        b"attributes ",
        b"source_filename ",
        b"target ",
        b"module asm ",
    ];
    let (mut open, mut line, mut in_function) = (None::<Entry>, Vec::new(), false);
    std::iter::from_fn(move || {
        loop {
            line.clear();
            match (&mut log).take(files::SIZE_LIMIT).read_until(b'\n', &mut line) {
                Ok(0) => return open.take().map(Ok),
                Ok(_) => {}
                Err(error) => return Some(Err(error)),
            }
            let may_be_banner = [&b"*** IR "[..], b"; *** IR ", b"# *** IR ", b"Running pass"]
                .iter()
                .any(|start| line.trim_ascii_start().starts_with(start));
            if let Some(next) =
                may_be_banner.then(|| Entry::of_line(&String::from_utf8_lossy(&line))).flatten()
            {
                in_function = false;
                if let Some(done) = open.replace(next) {
                    return Some(Ok(done));
                }
            } else if let Some(entry) =
                open.as_mut().filter(|_| line.starts_with(b"# Machine code"))
            {
                entry.event = Event::Other;
            } else if let Some(entry) = &mut open
                && (in_function || TOP_LEVEL.iter().any(|start| line.starts_with(start)))
            {
                in_function =
                    (in_function || line.starts_with(b"define ")) && !line.starts_with(b"}");
                entry.text.extend_from_slice(&line);
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_release_has_its_banners() {
        for (line, event, pass, scope) in [
            ("*** IR Dump After GVNPass on a b ***", Event::After, "GVNPass", Scope::Function),
            (
                "; *** IR Dump After 12-InlinerPass on (f, g) ***",
                Event::After,
                "InlinerPass",
                Scope::Cycle,
            ),
            (
                "*** IR Dump Before IPSCCPPass on [module] ***",
                Event::Before,
                "IPSCCPPass",
                Scope::Module,
            ),
            (
                "*** IR Dump After Sink on demand *** (function: f)",
                Event::After,
                "Sink on demand",
                Scope::Function,
            ),
            (
                "*** IR Dump After Function Integration/Inlining ***",
                Event::After,
                "Function Integration/Inlining",
                Scope::Module,
            ),
            (
                "*** IR Dump After LoopDeletionPass *** invalidated:  (loop: %l)",
                Event::After,
                "LoopDeletionPass",
                Scope::Function,
            ),
            (
                "*** IR Pass LoopDeletionPass invalidated ***",
                Event::Invalidated,
                "LoopDeletionPass",
                Scope::Module,
            ),
            (
                " Running pass 7 LICMPass on loop %l in function f",
                Event::Running(Some(7)),
                "LICMPass",
                Scope::Function,
            ),
            (
                "Running pass: InlinerPass on (f) (1 node)",
                Event::Running(None),
                "InlinerPass",
                Scope::Cycle,
            ),
            (
                "*** IR Dump After GVNPass on f omitted because no change ***",
                Event::Other,
                "",
                Scope::Module,
            ),
        ] {
            assert_eq!(
                Entry::of_line(line),
                Some(Entry { event, pass: pass.into(), scope, text: Vec::new() }),
                "{line}"
            );
        }
    }

    #[test]
    fn only_ir_is_kept() {
        let log = "noise\n*** IR Dump At Start ***\ndefine void @f() {\na:\n  ret void\n}\nwarning: x\n  3 | int x;\n!0 = !{}\n";
        let texts: Vec<_> = entries(log.as_bytes()).map(|entry| entry.unwrap().text).collect();
        assert_eq!(texts, [b"define void @f() {\na:\n  ret void\n}\n!0 = !{}\n"]);
    }
}
