//! Undef: words that stand for several values at once.
//!
//! Every use of a word that is derived from undef may see another of its values, so an operation
//! maps the operands' [sets](Set) to the set of all results. If one choice of operands gives
//! poison then the result is poison, and if one is undefined then so is the operation: the worst
//! outcome is one that the program really has, and it allows all the others.
//!
//! Invariants:
//! - A set's members are real outcomes and its bounds hold every outcome. What lies between is
//!   never used to decide anything.
//! - Undef makes no [choice](crate::Choice) until it is frozen.
//! - All state is in [`Shadow`]. It outlasts resets, and no run depends on what earlier ones left.

mod operations;
mod set;
mod shadow;

pub use set::Set;
pub(crate) use set::{Bounds, MOST_LISTED};
pub(crate) use shadow::{Linear, Shadow, Splice, Terms};
