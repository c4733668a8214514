//! Reports in Markdown. Whatever came from a module or a command stands in code, where it is only text.

use std::fmt::Write;

use oracle::Driver;

use super::record::Subject;
use super::{AFTER, BEFORE, DRIVER, Finding, Record, Stored};
use crate::Optimizer;
use crate::external::{from_anywhere, shell_line};
use crate::shell::quote;

/// Longer modules are left to their files, since trackers limit the size of a report.
const LINES_SHOWN: usize = 200;
const COLUMNS_SHOWN: usize = 400;

/// `report.md`, for an issue tracker.
pub(super) fn report(
    finding: &Finding,
    record: &Record,
    driver: Option<&(Driver, String)>,
) -> String {
    let (name, run, words) = match &finding.optimizer {
        Optimizer::External(external) => {
            let (command, mut words) = (from_anywhere(external.command()), external.words());
            words[1].clone_from(&command);
            (external.command().to_owned(), with_files(&command), words)
        }
        reference => (
            quote(reference.words()),
            format!("optwitness opt {BEFORE} -S {} -o {AFTER}", quote(reference.words())),
            reference.words(),
        ),
    };
    let mut text =
        format!("# {} from {}\n\n", code(&record.group.symptom.to_string()), code(&name));
    let fault = record.identity.as_ref().map(ToString::to_string).or(record.pass.clone());
    text.extend(fault.map(|fault| format!("Fault: {}\n\n", code(&fault))));
    let _ = writeln!(text, "Rank: {}.\n", record.rank().meaning());
    if let Subject::Command { version: Some(version), .. } = &record.optimizer {
        let _ = writeln!(text, "Version: {}\n", code(version));
    }
    text.extend(record.caveats().map(|caveat| format!("{caveat}\n\n")));
    let before = block("llvm", &String::from_utf8_lossy(&finding.written(&finding.text)));
    let _ = write!(text, "## Input\n\n`{BEFORE}`:\n\n{before}");
    let _ = write!(
        text,
        "## What goes wrong\n\n{}",
        block("text", &finding.trial.describe([BEFORE, AFTER].map(Some)))
    );
    let profile = if record.group.symptom.is(oracle::Kind::Profile) { " --profile" } else { "" };
    let check = |file: &str, words: &[String]| {
        format!(
            "optwitness check {file} {}{profile}",
            quote(
                words
                    .iter()
                    .cloned()
                    .chain(record.limits.words())
                    .chain(record.prove.then(|| "--prove".into()))
            )
        )
    };
    let commands = fenced("sh", &format!("{run}\n{}", check(BEFORE, &words)));
    let _ = write!(text, "## To reproduce\n\nIn the folder of this report:\n\n{commands}");
    if let Some(alone) = &record.alone {
        let words = [&words[..1], &[from_anywhere(&alone.command)], &words[2..]].concat();
        let _ = write!(
            text,
            "With only the passes that it needs:\n\n{}",
            fenced("sh", &check(&alone.file, &words))
        );
    }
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

/// What names a finding in the summary of a CI job.
pub(super) fn heading(Stored { path, record }: &Stored) -> String {
    let fault =
        record.identity.as_ref().map(|identity| format!("{}, ", code(&identity.to_string())));
    format!(
        "### {}\n\n{}{}: {}\n\n",
        code(&record.group.symptom.to_string()),
        fault.unwrap_or_default(),
        record.rank().meaning(),
        code(&path.display().to_string())
    )
}

/// A `report.md` without its title, folded.
pub(super) fn details(report: &[u8]) -> Option<String> {
    let report = String::from_utf8_lossy(report);
    Some(format!(
        "<details><summary>Report</summary>\n{}\n</details>\n\n",
        report.split_once('\n')?.1
    ))
}

/// The command as a line that reads `before.ll` and writes `after.ll`.
fn with_files(command: &str) -> String {
    // A command that changes its folder must still find the files.
    let place = if command.starts_with("cd ") { "\"$OLDPWD\"/" } else { "" };
    let (mut line, mut redirects) = (command.to_owned(), String::new());
    for (word, redirect, file) in [("{in}", '<', BEFORE), ("{out}", '>', AFTER)] {
        redirects.extend((!command.contains(word)).then(|| format!(" {redirect} {file}")));
        line = line.replace(word, &format!("{place}{file}"));
    }
    shell_line(&line) + &redirects
}

/// A run of backticks that is longer than any in `text`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn code(text: &str) -> String {
    let (fence, text) = (fence(text, 1), text.replace(char::is_control, " "));
    if fence.len() == 1 { format!("`{text}`") } else { format!("{fence} {text} {fence}") }
}

/// The start of a text, with no line too long.
fn block(language: &str, text: &str) -> String {
    let short = |line: &str| match line.char_indices().nth(COLUMNS_SHOWN) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    };
    let mut lines: Vec<_> = text.trim().lines().take(LINES_SHOWN + 1).map(short).collect();
    if let Some(last) = lines.get_mut(LINES_SHOWN) {
        *last = "...".to_owned();
    }
    fenced(language, &lines.join("\n"))
}

/// Characters that would steer a terminal are spelled out.
fn fenced(language: &str, text: &str) -> String {
    let spelled = |letter: char| match letter {
        '\n' | '\t' => letter.to_string(),
        _ if letter.is_control() => format!("\\{:02X}", u32::from(letter)),
        _ => letter.to_string(),
    };
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n\n", text.chars().map(spelled).collect::<String>())
}
