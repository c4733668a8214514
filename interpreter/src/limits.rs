//! The bounds within which every run stays.

use std::fmt;

use crate::reg::Tag;

/// How much a run may use. Each budget covers everything since the last reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Instructions executed; work on many bytes or lanes counts as several.
    pub fuel: u64,
    /// Bytes of live objects and registers, with what is recorded about them.
    pub memory: u64,
    /// Active calls.
    pub call_depth: u32,
    /// Bytes written to streams.
    pub output: u64,
}

impl Limits {
    /// The widest integer that arithmetic works on.
    pub const INTEGER_WIDTH: u32 = 1 << 16;
    /// The most words that one value in registers may have.
    pub const VALUE_WORDS: u32 = 1 << 16;
    /// How deep calls from outside may nest: each level uses the host's stack.
    pub const CALLBACKS: u32 = 48;
    /// The largest width or precision in a format of `printf`.
    pub const FIELD_WIDTH: u64 = 1 << 16;
}

impl Default for Limits {
    /// Room for whole programs.
    fn default() -> Limits {
        Limits { fuel: 10_000_000_000, memory: 1 << 30, call_depth: 100_000, output: 64 << 20 }
    }
}

/// The bound that a run met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    Fuel,
    /// The [`Deadline`](crate::Deadline).
    Time,
    Memory,
    CallDepth,
    Output,
    IntegerWidth,
    ValueSize,
    Callbacks,
    FieldWidth,
    Addresses,
    Objects,
    Registers,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Fuel => f.write_str("out of fuel"),
            Limit::Time => f.write_str("the time ran out"),
            Limit::Memory => f.write_str("the memory limit was reached"),
            Limit::CallDepth => f.write_str("the call depth limit was reached"),
            Limit::Output => f.write_str("the output limit was reached"),
            Limit::IntegerWidth => {
                write!(f, "an integer is wider than the limit of {} bits", Limits::INTEGER_WIDTH)
            }
            Limit::ValueSize => {
                write!(f, "a value is larger than the limit of {} words", Limits::VALUE_WORDS)
            }
            Limit::Callbacks => {
                write!(f, "callbacks nest deeper than the limit of {}", Limits::CALLBACKS)
            }
            Limit::FieldWidth => {
                write!(f, "a width or precision is past the limit of {}", Limits::FIELD_WIDTH)
            }
            Limit::Addresses => f.write_str("the target's addresses are used up"),
            Limit::Objects => write!(f, "the limit of {} objects was reached", Tag::PAYLOADS),
            Limit::Registers => {
                f.write_str("the active calls hold more values than can be numbered")
            }
        }
    }
}
