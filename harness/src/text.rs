//! From the bytes of a file to a module that verifies.

use std::borrow::Cow;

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

/// Reads a module in any encoding, and verifies it by the rules of `dialect`. `name` is for messages.
///
/// Also gives the clean text, to which the module's places refer and which `opt` can read.
pub fn parse(name: &str, bytes: Vec<u8>, dialect: Dialect) -> Result<(Vec<u8>, Module), Invalid> {
    parse_with(name, bytes, |module| ir::verify_for(module, dialect))
}

/// As [`parse`], for text that any release may have written. The errors are those of the latest.
pub(crate) fn parse_any_release(name: &str, bytes: Vec<u8>) -> Result<(Vec<u8>, Module), Invalid> {
    // Releases only add rules, so the oldest accepts whatever any other does.
    parse_with(name, bytes, |module| {
        ir::verify(module).or_else(|errors| ir::verify_for(module, Dialect::OLDEST).or(Err(errors)))
    })
}

fn parse_with(
    name: &str,
    bytes: Vec<u8>,
    verify: impl FnOnce(&Module) -> Result<(), Vec<Diagnostic>>,
) -> Result<(Vec<u8>, Module), Invalid> {
    let invalid = |text, errors| Invalid { name: name.to_owned(), text, errors };
    let text = match ir::decode(&bytes) {
        Ok(Cow::Borrowed(clean)) if clean.len() == bytes.len() => bytes,
        Ok(clean) => clean.into_owned(),
        Err(error) => return Err(invalid(bytes, vec![error])),
    };
    let read = ir::read(&text).map_err(|error| vec![error]);
    match read.and_then(|module| verify(&module).map(|()| module)) {
        Ok(module) => Ok((text, module)),
        Err(errors) => Err(invalid(text, errors)),
    }
}
