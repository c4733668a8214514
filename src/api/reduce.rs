//! Reduction under an optimizer that is a closure.

use harness::reduce::{self, Budget, Test};
use harness::{Response, Settings};
use ir::Dialect;

use super::{Error, Report};

/// A small module on which an optimizer goes wrong.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reduction {
    text: String,
    report: Report,
}

impl Reduction {
    /// The module.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The counterexample on it.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

/// Cuts `source` down to a few instructions on which `optimizer` goes wrong in the same way. The
/// optimizer runs on the calling thread, and its panic is a fault of kind `crash`.
///
/// ```
/// let source = "define i8 @f(i8 %x) {\n  %y = xor i8 %x, 5\n  %z = sdiv i8 %y, 2\n  ret i8 %z\n}";
/// let small = optwitness::reduce(source, |text| text.replace("sdiv", "udiv"))?;
/// assert!(small.text().contains("sdiv") && !small.text().contains("xor"));
///
/// let small = optwitness::reduce(source, |text| {
///     assert!(!text.contains("xor"), "no rule for this");
///     text.to_owned()
/// })?;
/// assert!(small.text().contains("xor") && !small.text().contains("sdiv"));
/// assert_eq!(small.report().kind(), Some("crash"));
/// assert!(optwitness::reduce(source, str::to_owned).is_err());
/// # Ok::<(), optwitness::Error>(())
/// ```
///
/// # Errors
/// If `source` is not valid IR, or there is no counterexample on it.
pub fn reduce(source: &str, mut optimizer: impl FnMut(&str) -> String) -> Result<Reduction, Error> {
    let parsed = harness::text::parse_to_check("source", source.into(), Dialect::LATEST);
    let (text, module) = parsed.map_err(Error::invalid)?;
    let work = |optimizer| {
        let test = Test::Optimizer(optimizer, Settings::default());
        let reduction =
            reduce::reduce(&module, Some(&text), test, Budget::default(), &mut |_, _| Ok(()));
        let best = reduction
            .map_err(Error::new)?
            .map_err(|seen| Error::new(format!("there is nothing to reduce: {seen}")))?
            .best;
        let text = String::from_utf8_lossy(&best.text()).into_owned();
        Ok(Reduction {
            text,
            report: Report::of(best.into_trial().expect("the test is no script")),
        })
    };
    harness::with_callback(
        Some(Dialect::oldest_for(&text)),
        |text| Response::Module(optimizer(text)),
        work,
    )
    .map_err(Error::new)?
}
