//! Reads what a failed optimizer said. LLVM's wording is known; any other command just crashed.

use std::process::ExitStatus;

use super::trace;
use crate::breakage::generalize;
use crate::{Breakage, BreakageKind};

/// The message, if the command only declined to read its input.
pub(super) fn refusal(status: ExitStatus, stderr: &str) -> Option<String> {
    // In a pipe of commands `<stdin>` could be an earlier one's output, but doubt must not make a finding.
    let in_input = |place: &str| {
        let file = place.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit());
        file.len() < place.len() && (file.ends_with("<stdin>") || file.ends_with("in.ll"))
    };
    let unreadable =
        |line: &str| line.split_once(": error: ").is_some_and(|(place, _)| in_input(place));
    let declined = status.code() == Some(1)
        && (stderr.contains("input module is broken") || stderr.lines().any(unreadable));
    declined.then(|| excerpt(stderr))
}

/// Lists of version 1 go by the `cause`, so its words stay as they are, and the `site` is exact.
pub(crate) fn breakage(status: ExitStatus, stderr: &str) -> Breakage {
    let detail = format!("{status}\n{}", excerpt(stderr));
    let said = trace::lines(stderr);
    let mut lines = stderr
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("warning"));
    if ["Broken module found", "Broken function found"].iter().any(|words| stderr.contains(words)) {
        // LLVM's verifier speaks first, and then aborts.
        return Breakage {
            kind: BreakageKind::InvalidIr,
            cause: generalize(lines.next().unwrap_or("")),
            site: said.first().map(|line| generalize(line)),
            detail,
            output: None,
        };
    }
    let telling = ["Assertion", "LLVM ERROR", "UNREACHABLE", "panicked at"];
    let cause = if let Some(said) = lines
        .clone()
        .find_map(|line| telling.iter().find_map(|word| Some(&line[line.find(word)?..])))
    {
        said.replace('`', "'").chars().filter(|c| !c.is_control()).take(160).collect()
    } else if let Some(function) = lines.clone().find_map(crashing_function) {
        format!("{status} in {function}")
    } else {
        // An interpreter's trace ends with its error.
        let last = lines.next_back().filter(|_| status.code().is_some());
        last.map_or(status.to_string(), |line| format!("{status}: {}", generalize(line)))
    };
    Breakage {
        kind: BreakageKind::Crash,
        cause: cause.replace(" (core dumped)", ""),
        site: Some(trace::site(status, &said)),
        detail,
        output: None,
    }
}

/// The function in a line of LLVM's stack trace, unless it belongs to the handler that prints the trace.
fn crashing_function(line: &str) -> Option<&str> {
    let after_address = line.split_once(" 0x")?.1.split_once(' ')?.1;
    let function = after_address.split(['(', '+']).next()?.trim();
    (function.contains("::") && !function.starts_with("llvm::sys::")).then_some(function)
}

/// The start of the text, short enough for a report, without characters that steer a terminal.
pub(crate) fn excerpt(stderr: &str) -> String {
    let line = |line: &str| {
        line.chars().filter(|&c| c == '\t' || !c.is_control()).take(200).collect::<String>()
    };
    stderr.lines().take(24).map(line).collect::<Vec<_>>().join("\n")
}
