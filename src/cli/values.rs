//! Parsers of the values that several commands take.

pub use harness::text::duration;
use ir::Dialect;

/// The N of `--llvm N`.
pub fn dialect(text: &str) -> Result<Dialect, String> {
    text.parse()
        .ok()
        .and_then(Dialect::new)
        .ok_or_else(|| "expected a release of LLVM from 11 to 22".to_owned())
}
