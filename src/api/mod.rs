//! The library's public surface. Everything here is a promise to later releases.

mod case;
mod reduce;
mod report;

use std::fmt;

use harness::text::Invalid;
use harness::{Settings, Target};
use ir::{Dialect, Module};
use optimizer::Pipeline;

pub use self::case::{Case, Generator};
pub use self::reduce::{Reduction, reduce};
pub use self::report::{Function, Report, Verdict};

/// A source that is not valid IR, or a pass, flag or release that does not exist.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    message: String,
    place: Option<(usize, usize)>,
}

impl Error {
    fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), place: None }
    }

    fn invalid(invalid: Invalid) -> Self {
        Self { message: invalid.render(false), place: invalid.place() }
    }

    /// For invalid IR, the line and the column of the first error, each counted from 1.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.place
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Tests whether `target` refines `source`, as `optwitness check` does.
///
/// # Errors
/// If `source` is not valid IR. A `target` that no release of LLVM accepts is a counterexample.
pub fn check(source: &str, target: &str) -> Result<Report, Error> {
    let parsed = harness::text::parse_to_check("source", source.into(), Dialect::LATEST);
    let (_, source) = parsed.map_err(Error::invalid)?;
    Ok(Report::new(&source, Target::Text(target.into(), None), &Settings::default()))
}

/// Tests whether a module is valid IR for LLVM 22.
///
/// ```
/// let error = optwitness::verify("define i8 @f() {\n  ret i8 %x\n}").unwrap_err();
/// assert_eq!(error.place(), Some((2, 10)));
/// ```
///
/// # Errors
/// If it is not.
pub fn verify(module: &str) -> Result<(), Error> {
    read(module).map(drop)
}

/// Runs the reference optimizer. `passes` and `flags` are spelled as for `opt`.
///
/// ```
/// let module = "define i32 @f() {\n  %x = add i32 1, 2\n  ret i32 %x\n}";
/// assert!(optwitness::optimize(module, "ipsccp", &["-force-specialization"])?.contains("ret i32 3"));
/// # Ok::<(), optwitness::Error>(())
/// ```
///
/// # Errors
/// If `module` is not valid IR, or there is no such pass or flag.
pub fn optimize(module: &str, passes: &str, flags: &[&str]) -> Result<String, Error> {
    let pipeline = Pipeline::parse(passes, flags, None).map_err(Error::new)?;
    let mut module = read(module)?;
    pipeline.run(&mut module);
    Ok(ir::print(&module))
}

fn read(text: &str) -> Result<Module, Error> {
    harness::text::parse("source", text.into(), Dialect::LATEST)
        .map(|(_, module)| module)
        .map_err(Error::invalid)
}
