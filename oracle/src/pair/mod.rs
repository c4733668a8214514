//! What can be told of the source and the target without running them.
//!
//! - [`interface`]: what the world can call and see. Globals correspond by name, never by id.
//! - [`changes`]: where the two differ, and which entries can get there.
//! - [`gaps`]: where either uses something that is not modelled.
//! - [`builtins`]: what the source says of its calls of the C library.
//! - [`linking`]: the other way in which both may be linked.
//!
//! Whatever comes in twos is an array, indexed by `SOURCE` and `TARGET`.

pub(crate) mod abi;
pub(crate) mod builtins;
pub(crate) mod changes;
pub(crate) mod constraints;
pub(crate) mod gaps;
pub(crate) mod interface;
pub(crate) mod library;
pub(crate) mod linking;
pub(crate) mod names;
pub(crate) mod split;
