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
    /// The optimizer under test exited with the status of `--skip-status`.
    #[error("`{command}` declines the module")]
    Declined { command: String },
    /// Its output is valid by its own verifier, and not by ours. It may be a later release of LLVM.
    #[error(
        "`{command}` wrote IR that its own opt accepts and optwitness does not understand:\n{message}"
    )]
    Foreign { command: String, message: String },
    /// A module that cannot be written for the release that was asked for.
    #[error("the module cannot be written for LLVM {release}: {message}")]
    Dialect { release: u8, message: String },
    #[error("{}", .0.render(false).trim_start_matches("error: "))]
    Invalid(crate::text::Invalid),
    /// A stored file that is not what it should be.
    #[error("{}: {problem}", path.display())]
    Format { path: PathBuf, problem: String },
    #[error("the source does not define @{0}")]
    NoEntry(String),
    #[error(
        "arguments, stdin and files are for a @main that a C runtime can call, and there is no such entry"
    )]
    NoProgram,
    #[error("the source does not define @src and @tgt")]
    NoPair,
    #[error("{}", .0.as_ref().map_or(
        "proving needs z3, bitwuzla or cvc5 on the PATH; `pip install z3-solver` installs z3".into(),
        |name| format!("the solver {} is no program that can be run", name.display())
    ))]
    NoSolver(Option<PathBuf>),
    #[error(transparent)]
    Usage(#[from] optimizer::UsageError),
    #[error("cannot start a thread: {0}; lower --jobs")]
    Threads(io::Error),
    /// There is more to check, which cannot be had.
    #[error("{0}")]
    Unfinished(&'static str),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Whether it is about one module only, which we and the optimizer could not exchange.
    pub(crate) fn is_mismatch(&self) -> bool {
        matches!(
            self,
            Self::Refused { .. }
                | Self::Declined { .. }
                | Self::Foreign { .. }
                | Self::Dialect { .. }
        )
    }

    /// For `map_err`: says what was being done to which file.
    pub(crate) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action, path: path.to_owned(), cause }
    }
}
