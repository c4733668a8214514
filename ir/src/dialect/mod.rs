//! The spellings of older releases.

use crate::{Diagnostic, Module};

/// The text format of one LLVM release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Dialect(u8);

impl Dialect {
    pub const OLDEST: Self = Self(11);
    pub const LATEST: Self = Self(22);

    /// `None` for a release outside 11 to 22.
    pub fn new(release: u8) -> Option<Self> {
        (Self::OLDEST.0..=Self::LATEST.0).contains(&release).then_some(Self(release))
    }

    pub fn release(self) -> u8 {
        self.0
    }
}

impl Default for Dialect {
    fn default() -> Self {
        Self::LATEST
    }
}

/// The module as text that the given release reads.
pub fn print_for(module: &Module, dialect: Dialect) -> Result<String, Diagnostic> {
    Ok(crate::print::print_as(module, dialect))
}
