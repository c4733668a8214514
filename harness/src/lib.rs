//! Joins the parts: optimizers under test, campaigns, findings and the reducer.
//!
//! This is the only library that touches files, processes or the clock.
//!
//! This crate is internal to `optwitness` and promises no stable interface.

mod artifact;
pub mod bitcode;
mod breakage;
pub mod campaign;
mod case;
pub mod check;
mod error;
mod external;
pub mod files;
pub mod finding;
mod interrupt;
pub mod lit;
mod optimizer;
mod panics;
mod parallel;
mod process;
pub mod properties;
pub mod prove;
pub mod reduce;
pub mod shell;
pub mod steps;
pub mod text;
pub mod triage;
mod vary;

pub use artifact::Artifact;
pub use breakage::{Breakage, BreakageKind};
pub use case::Case;
pub use check::{InputLimits, Request, Settings, Symptom, Target, Trial};
pub use error::Error;
pub use external::{External, Response, with_callback};
pub use interrupt::{interrupt, is_interrupted};
pub use optimizer::{Optimized, Optimizer};
