//! Why a command could not do its job.

use std::fmt::Display;
use std::process::ExitCode;

use super::{output, status};

/// Bad usage or bad input. Any error of the libraries converts to it with `?`.
#[derive(Debug)]
pub struct Error {
    text: String,
    status: u8,
}

impl Error {
    pub fn new(message: impl Display) -> Self {
        let style = output::BAD;
        Self::rendered(format!("{style}error{style:#}: {message}"))
    }

    /// An error that is already laid out, such as a diagnostic with its line of IR.
    pub fn rendered(text: String) -> Self {
        Self { text, status: status::ERROR }
    }

    pub fn report(self) -> ExitCode {
        output::note(self.text.trim_end());
        ExitCode::from(if harness::is_interrupted() { status::INTERRUPTED } else { self.status })
    }
}

impl<E: std::error::Error + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        match (&error as &dyn std::any::Any).downcast_ref() {
            // Neither the usage nor the input is bad, and there is no verdict.
            Some(harness::Error::Foreign { .. } | harness::Error::Unfinished(_)) => Self {
                text: format!("{0}inconclusive{0:#}: {error}", output::DOUBTFUL),
                status: status::INCONCLUSIVE,
            },
            _ => Self::new(error),
        }
    }
}
