//! The reference optimizer: five of LLVM's passes, written anew and without their known faults.
//!
//! Nothing here is shared with the interpreter: a mistake in a common constant folder or errno
//! table would cancel itself out. A pass takes a module that verifies, and leaves one that does.
//!
//! This crate is internal to `optwitness` and promises no stable interface.

#[macro_use]
mod fault;
#[macro_use]
mod options;

mod analysis;
mod attributes;
mod edit;
mod fold;
mod ipconstprop;
mod ipsccp;
mod memop;
mod pass;
mod pipeline;
mod range;
mod report;
mod shrinkwrap;
mod solver;
mod specialization;
mod types;

pub use fault::Fault;
pub use options::{Flag, Options};
pub use pass::Pass;
pub use pipeline::Pipeline;
pub use report::{Remark, Report, Statistic};

/// A pass, flag or fault that was asked for and cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UsageError {
    #[error("there is no {what} `{name}`; {hint}")]
    Unknown { what: &'static str, name: String, hint: String },
    #[error("-{flag} takes {expected}, not `{value}`")]
    Value { flag: &'static str, expected: &'static str, value: String },
}

impl UsageError {
    /// Suggests the nearest of `known`, or else says `otherwise`.
    fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
        otherwise: &str,
    ) -> Self {
        let nearest = known
            .map(|known| (strsim::jaro_winkler(name, known), known))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = match nearest {
            Some((likeness, known)) if likeness > 0.8 => format!("did you mean `{known}`?"),
            _ => otherwise.to_owned(),
        };
        Self::Unknown { what, name: name.to_owned(), hint }
    }
}
