//! From the bytes of a file to a module that verifies.

use std::borrow::Cow;
use std::time::Duration;

use ir::{Diagnostic, Dialect, Module};

/// More errors than this are only counted.
const ERRORS_SHOWN: usize = 10;

/// Text that is no valid module, and what is wrong with it.
#[derive(Debug)]
pub struct Invalid {
    pub name: String,
    pub text: Vec<u8>,
    /// At least one.
    pub errors: Vec<Diagnostic>,
}

impl Invalid {
    /// The latest release by whose rules the text is valid, if there is one.
    pub fn last_accepting_release(&self) -> Option<u32> {
        let module = ir::read(&self.text).ok()?;
        let accepts = |&dialect: &Dialect| ir::verify_for(&module, dialect).is_ok();
        let dialects = (0..=Dialect::LATEST.release()).filter_map(Dialect::new);
        dialects.take_while(accepts).last().map(|dialect| dialect.release().into())
    }

    /// The line and the column of the first error.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.errors[0].place(&self.text)
    }

    /// Each error on its line of the text.
    pub fn render(&self, colour: bool) -> String {
        let mut parts: Vec<_> = self
            .errors
            .iter()
            .take(ERRORS_SHOWN)
            .map(|error| error.render(&self.name, &self.text, colour))
            .collect();
        if self.errors.len() > ERRORS_SHOWN {
            parts.push(format!("and {} more errors", self.errors.len() - ERRORS_SHOWN));
        }
        parts.join("\n")
    }
}

/// Reads a module, and verifies it by the rules of `dialect`, or without one by those of any
/// release. `name` is for messages.
///
/// Also gives the clean text, to which the module's places refer and which `opt` can read.
pub fn parse(
    name: &str,
    bytes: Vec<u8>,
    dialect: impl Into<Option<Dialect>>,
) -> Result<(Vec<u8>, Module), Invalid> {
    parse_with(ir::read, name, bytes, dialect.into())
}

/// As [`parse`], for a module that is only to be checked. Unless `dialect` is an older one, it may
/// have the attributes of a release that is later than any known: they count as not modelled.
pub fn parse_to_check(
    name: &str,
    bytes: Vec<u8>,
    dialect: impl Into<Option<Dialect>>,
) -> Result<(Vec<u8>, Module), Invalid> {
    let dialect = dialect.into();
    let is_older = dialect.is_some_and(|dialect| dialect != Dialect::LATEST);
    parse_with(if is_older { ir::read } else { ir::read_later_release }, name, bytes, dialect)
}

fn parse_with(
    read: fn(&[u8]) -> Result<Module, Diagnostic>,
    name: &str,
    bytes: Vec<u8>,
    dialect: Option<Dialect>,
) -> Result<(Vec<u8>, Module), Invalid> {
    let verify = |module: &Module| match dialect {
        Some(dialect) => ir::verify_for(module, dialect),
        // Releases only add rules, so the oldest accepts whatever any other does.
        None => {
            ir::verify(module).or_else(|new| ir::verify_for(module, Dialect::OLDEST).or(Err(new)))
        }
    };
    let invalid = |text, errors| Invalid { name: name.to_owned(), text, errors };
    let text = match ir::decode(&bytes) {
        Ok(Cow::Borrowed(clean)) if clean.len() == bytes.len() => bytes,
        Ok(clean) => clean.into_owned(),
        Err(error) => return Err(invalid(bytes, vec![error])),
    };
    let read = read(&text).map_err(|error| vec![error]);
    match read.and_then(|module| verify(&module).map(|()| module)) {
        Ok(module) => Ok((text, module)),
        Err(errors) => Err(invalid(text, errors)),
    }
}

/// A time: `30s`, `2m`, `1h 30m`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time =
        seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|time| !time.is_zero());
    // The cap keeps a deadline within what the clock can hold.
    let century = Duration::from_hours(100 * 365 * 24);
    time.map(|time| time.min(century))
        .ok_or_else(|| "expected a time above zero, such as 30s, 10m or 1h".to_owned())
}
