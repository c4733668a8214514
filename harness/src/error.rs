//! What stops a command, as opposed to what it finds.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    /// The optimizer under test cannot be used at all.
    #[error("`{command}` {problem}")]
    Command { command: String, problem: String },
    /// The optimizer under test did not read its input, which says nothing about its passes.
    #[error("`{command}` cannot read the module: {message}")]
    Refused { command: String, message: String },
    /// A module that cannot be written for the release that was asked for.
    #[error("the module cannot be written for LLVM {release}: {message}")]
    Dialect { release: u8, message: String },
    #[error("{}", .0.render(false).trim_start_matches("error: "))]
    Invalid(crate::text::Invalid),
    /// A stored file that is not what it should be.
    #[error("{}: {problem}", path.display())]
    Format { path: PathBuf, problem: String },
    #[error(transparent)]
    Usage(#[from] optimizer::UsageError),
    #[error("cannot start a thread: {0}; lower --jobs")]
    Threads(io::Error),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err`: says what was being done to which file.
    pub fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action, path: path.to_owned(), cause }
    }
}
