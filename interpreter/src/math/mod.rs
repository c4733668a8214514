//! Floating point as pure functions on bit patterns, the same on every host.
//!
//! A float is a `u128` together with its [`Format`]. Rounding is to nearest, ties to even,
//! except in `rounded`. A NaN result is some quiet NaN: which one is a choice, and choices are the caller's business.

mod arithmetic;
mod elementary;
mod format;
mod library;
mod printf;
mod rounded;
#[cfg(test)]
mod tests;
mod wide;

pub use arithmetic::*;
pub use format::Format;
pub use library::{EDOM, ERANGE, Libm, LibmResult};
pub use printf::{FloatSpec, format_float};
pub(crate) use rounded::Exact;
pub use rounded::{Direction, Exceptions};
