//! The exit statuses, on which scripts rely. `run` has those of its program instead.

pub const AGREE: u8 = 0;
pub const COUNTEREXAMPLE: u8 = 1;
/// Bad usage, bad input, or output that could not be written.
pub const ERROR: u8 = 2;
pub const INCONCLUSIVE: u8 = 3;
/// A command that was cut short, as shells report it.
pub const INTERRUPTED: u8 = 130;
