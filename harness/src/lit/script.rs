//! The directives of a test file, read as lit reads them.

use super::features::Features;

/// One `RUN:` command, with its continuation lines joined and its own substitutions made.
#[derive(Debug, PartialEq)]
pub(super) struct Run {
    pub(super) line: usize,
    pub(super) text: String,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Script {
    pub(super) runs: Vec<Run>,
    /// The directive by which lit would not expect the test to pass here, with its condition.
    pub(super) excuse: Option<(&'static str, String)>,
}

const KEYWORDS: [&str; 7] =
    ["RUN:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:", "REDEFINE:", "DEFINE:", "END."];

pub(super) fn read(text: &str, features: &Features) -> Script {
    let (mut script, mut defined) = (Script::default(), Vec::<(String, String)>::new());
    let mut unfinished: Option<(&str, usize, String)> = None;
    for (line, number) in text.lines().zip(1..) {
        let found =
            KEYWORDS.iter().filter_map(|&keyword| Some((line.find(keyword)?, keyword))).min();
        let Some((at, keyword)) = found else { continue };
        let rest = line[at + keyword.len()..].trim();
        let (number, rest) = match unfinished.take_if(|earlier| earlier.0 == keyword) {
            Some((_, first, start)) => (first, format!("{start} {rest}")),
            None => (number, rest.to_owned()),
        };
        if let Some(start) = rest.strip_suffix('\\') {
            unfinished = Some((keyword, number, start.trim_end().to_owned()));
            continue;
        }
        let mut conditions =
            rest.split(',').map(str::trim).filter(|condition| !condition.is_empty());
        let excuse = match keyword {
            "END." if rest.is_empty() => break,
            "REQUIRES:" => conditions.find(|condition| !features.hold(condition)),
            "UNSUPPORTED:" | "XFAIL:" => conditions.find(|condition| features.hold(condition)),
            "RUN:" => {
                // A later definition may use an earlier one.
                let expanded = defined
                    .iter()
                    .rev()
                    .fold(rest.clone(), |text, (name, value)| text.replace(name, value));
                script.runs.push(Run { line: number, text: choose(&expanded, features) });
                None
            }
            _ => {
                if let Some((name, value)) = rest.split_once('=') {
                    match defined.iter_mut().find(|old| old.0 == name.trim()) {
                        Some(old) => old.1 = value.trim().to_owned(),
                        None => defined.push((name.trim().to_owned(), value.trim().to_owned())),
                    }
                }
                None
            }
        };
        script.excuse = script
            .excuse
            .or(excuse.map(|condition| (keyword.trim_end_matches(':'), condition.to_owned())));
    }
    script
}

/// Resolves `%if FEATURES %{ ... %} %else %{ ... %}`, the innermost first.
fn choose(text: &str, features: &Features) -> String {
    let mut text = text.to_owned();
    while let Some((start, rest)) = text.rsplit_once("%if ")
        && let Some((condition, rest)) = rest.split_once("%{")
        && let Some((then, rest)) = rest.split_once("%}")
    {
        let other = rest
            .trim_start()
            .strip_prefix("%else")
            .and_then(|rest| rest.split_once("%{")?.1.split_once("%}"));
        let (otherwise, end) = other.unwrap_or(("", rest));
        text = [start, if features.hold(condition) { then } else { otherwise }, end].concat();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_joined_and_substituted_up_to_the_end() {
        let text = "; DEFINE: %{pass} = gvn\n; DEFINE: %{run} = opt \\\n; DEFINE: -passes=%{pass}\n; RUN: %{run} \\\n; RUN:  -S\n\
            ; REDEFINE: %{pass} = dce\n; RUN: %{run} %if asserts %{-stats%} %else %{-S%}\n; XFAIL: asserts, *\n; END.\n; RUN: no";
        let runs = [(4, "opt -passes=gvn -S"), (7, "opt -passes=dce -S")]
            .map(|(line, text)| Run { line, text: text.into() });
        assert_eq!(
            read(text, &Features::default()),
            Script { runs: runs.into(), excuse: Some(("XFAIL", "*".into())) }
        );
    }
}
