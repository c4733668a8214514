//! Facts about a module that more than one pass needs.

mod frequency;
pub(crate) mod library;
mod probability;
mod references;

pub(crate) use frequency::block_frequencies;
pub(crate) use references::{CallSite, References, Used};
