//! Results go to stdout, and everything else to stderr. Neither panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use super::Error;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();

/// Writes the bytes to stdout as they are.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    emit(io::stdout().lock(), bytes.as_ref())
}

/// Writes text to stdout. Its colours are dropped unless the terminal and `NO_COLOR` allow them.
pub fn print_styled(text: &str) -> Result<(), Error> {
    emit(anstream::stdout().lock(), text.as_bytes())
}

pub fn print_json(value: &impl serde::Serialize) -> Result<(), Error> {
    print(json_text(value)?)
}

pub fn json_text(value: &impl serde::Serialize) -> Result<String, Error> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// Prints what a command has stored in files too, so that it is no failure if nobody reads on.
pub fn report(text: String, is_styled: bool) -> Result<(), Error> {
    let mut stdout: Box<dyn Write> =
        if is_styled { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(&cause)),
        _ => Ok(()),
    }
}

/// Writes to a file atomically, or to stdout for none or `-`.
pub fn write(path: Option<&Path>, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    match path {
        Some(path) if path != Path::new("-") => Ok(harness::files::write(path, bytes)?),
        _ => print(bytes),
    }
}

/// Writes a line to stderr. If even that fails, there is nowhere left to say so.
pub fn note(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// A report with the verdict that it starts with in its colour.
pub fn with_verdict_styled(report: &str) -> String {
    let verdicts = [("counterexample", BAD), ("inconclusive", DOUBTFUL), ("agree", GOOD)];
    let styled = verdicts.iter().find_map(|(word, style)| {
        Some(format!("{style}{word}{style:#}{}", report.strip_prefix(word)?))
    });
    styled.unwrap_or_else(|| report.to_owned())
}

/// `1 finding`, or `2 findings`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn stderr_has_colour() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

fn emit(mut stdout: impl Write, bytes: &[u8]) -> Result<(), Error> {
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|cause| unwritable(&cause))
}

fn unwritable(cause: &io::Error) -> Error {
    Error::new(format!("cannot write to stdout: {cause}"))
}
