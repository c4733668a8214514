//! Facts about a module that more than one pass needs.
//!
//! They only read the module, and nothing updates them: a pass that edits it computes them again.

mod float_mode;
mod frequency;
pub(crate) mod library;
mod linkage;
mod probability;
mod usage;
mod used;

pub(crate) use float_mode::FloatMode;
pub(crate) use frequency::block_frequencies;
pub(crate) use linkage::Linker;
pub(crate) use usage::{CallSite, Usage, has_attached_call, variable_at};
pub(crate) use used::Used;
