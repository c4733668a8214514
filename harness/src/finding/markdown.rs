//! Reports in Markdown. Whatever came from a module or a command stands in code, where it is only text.

use std::fmt::Write;

use oracle::Driver;

use super::record::Subject;
use super::{AFTER, BEFORE, DRIVER, Finding, Record, Stored};
use crate::Optimizer;
use crate::shell::quote;

/// Longer modules are left to their files, since trackers limit the size of a report.
const LINES_SHOWN: usize = 200;

/// `report.md`, for an issue tracker.
pub(super) fn report(
    finding: &Finding,
    record: &Record,
    driver: Option<&(Driver, String)>,
) -> String {
    let (name, run) = match &finding.optimizer {
        Optimizer::External(external) => {
            (external.command().to_owned(), with_files(external.command()))
        }
        reference => (
            quote(reference.words()),
            format!("optwitness opt {BEFORE} -S {} -o {AFTER}", quote(reference.words())),
        ),
    };
    let mut text =
        format!("# {} from {}\n\n", code(&record.group.symptom.to_string()), code(&name));
    if let Subject::Command { version: Some(version), .. } = &record.optimizer {
        let _ = writeln!(text, "Version: {}\n", code(version));
    }
    text.extend(record.occurs.caveat().map(|caveat| format!("{caveat}\n\n")));
    let _ = write!(text, "## Input\n\n`{BEFORE}`:\n\n{}", block("llvm", &finding.text));
    let _ = write!(
        text,
        "## What goes wrong\n\n{}",
        block("text", &finding.trial.describe([BEFORE, AFTER].map(Some)))
    );
    let profile = if record.group.symptom.is(oracle::Kind::Profile) { " --profile" } else { "" };
    let words = finding
        .optimizer
        .words()
        .into_iter()
        .chain(record.limits.words())
        .chain(record.prove.then(|| "--prove".into()));
    let check = format!("optwitness check {BEFORE} {}{profile}", quote(words));
    let _ = write!(text, "## To reproduce\n\n{}", block("sh", &format!("{run}\n{check}")));
    if let Some((driver, source)) = driver {
        let build = |file: &str| format!("clang -w {DRIVER} {file} -lm -o program && ./program");
        let session =
            format!("$ {}\n{}$ {}\n{}", build(BEFORE), driver.before, build(AFTER), driver.after);
        let _ = write!(
            text,
            "With clang alone (the outputs are those that the interpreter predicts):\n\n{}",
            block("console", &session)
        );
        let _ = write!(text, "`{DRIVER}`:\n\n{}", block("llvm", source));
    }
    let origin = &record.origin;
    let _ = writeln!(
        text,
        "Found by optwitness {} with seed {}, case {}.",
        origin.optwitness, origin.seed, origin.case
    );
    text
}

/// One finding in the summary of a CI job. `report` is its `report.md`.
pub(super) fn summary(finding: &Stored, report: Option<&[u8]>) -> String {
    let heading = format!(
        "### {}\n\n{}\n\n",
        code(&finding.record.group.symptom.to_string()),
        code(&finding.path.display().to_string())
    );
    let report = String::from_utf8_lossy(report.unwrap_or_default());
    match report.split_once('\n') {
        Some((_title, body)) => {
            format!("{heading}<details><summary>Report</summary>\n{body}\n</details>\n\n")
        }
        None => heading,
    }
}

/// The command as a line that reads `before.ll` and writes `after.ll`.
fn with_files(command: &str) -> String {
    let redirects = [("{in}", format!(" < {BEFORE}")), ("{out}", format!(" > {AFTER}"))];
    let redirects: String = redirects
        .into_iter()
        .filter(|(word, _)| !command.contains(word))
        .map(|(_, redirect)| redirect)
        .collect();
    crate::external::shell_line(&command.replace("{in}", BEFORE).replace("{out}", AFTER))
        + &redirects
}

/// A run of backticks that is longer than any in `text`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn code(text: &str) -> String {
    let (fence, text) = (fence(text, 1), text.replace(char::is_control, " "));
    if fence.len() == 1 { format!("`{text}`") } else { format!("{fence} {text} {fence}") }
}

fn block(language: &str, text: &str) -> String {
    let mut lines: Vec<_> = text.trim().lines().take(LINES_SHOWN + 1).collect();
    if let Some(last) = lines.get_mut(LINES_SHOWN) {
        *last = "...";
    }
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n\n", lines.join("\n"))
}
