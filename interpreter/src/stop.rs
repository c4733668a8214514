//! The ways in which a call ends other than by returning.

use std::borrow::Cow;
use std::fmt;

use ir::{FuncId, InstId};

use crate::limits::Limit;
use crate::object::ObjectInfo;
use crate::promises::Promise;
use crate::value::Word;

/// The result of anything that executes. After an error other than [`Cause::Unwind`], the
/// machine can be inspected, but must be reset before it runs again.
pub type Run<T> = Result<T, Box<Stop>>;

/// An instruction of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub function: FuncId,
    pub inst: InstId,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub cause: Cause,
    /// The instruction that was executing, then the calls that led to it; at most
    /// [`Stop::MOST_FRAMES`]. Empty if an entry's arguments already broke its promises.
    pub stack: Vec<Place>,
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// Undefined behaviour, under the choices that this run made.
    Undefined(Undefined),
    /// `exit` was called with this status.
    Exit(Word),
    /// `abort`, a failed `assert` or `llvm.trap` ended the program.
    Abort,
    /// An exception left the call.
    Unwind,
    /// The run never ends, which no promise forbids: a state came again with no observation in
    /// between, or the world chose never to return.
    Endless,
    Limit(Limit),
    /// The run reached something that is not modelled, named here.
    Unsupported(Cow<'static, str>),
}

#[derive(Clone, Debug)]
pub struct Undefined {
    /// The rule that was broken, as a phrase: "branch on poison". It names no value, so it can
    /// serve to group faults.
    pub rule: &'static str,
    pub access: Option<BadAccess>,
    /// The attribute or metadata that made it undefined.
    pub promise: Option<Promise>,
}

/// The memory that an undefined access was aimed at.
#[derive(Clone, Debug)]
pub struct BadAccess {
    pub offset: i64,
    pub size: u64,
    pub object: ObjectInfo,
}

impl Stop {
    pub const MOST_FRAMES: usize = 32;

    /// A stop whose stack the machine fills in.
    #[cold]
    pub fn new(cause: Cause) -> Box<Stop> {
        Box::new(Stop { cause, stack: Vec::new() })
    }

    #[cold]
    pub fn unsupported(what: impl Into<Cow<'static, str>>) -> Box<Stop> {
        Stop::new(Cause::Unsupported(what.into()))
    }

    #[cold]
    pub fn undefined(rule: &'static str) -> Box<Stop> {
        Stop::new(Cause::Undefined(Undefined { rule, access: None, promise: None }))
    }

    #[cold]
    pub(crate) fn limit(limit: Limit) -> Box<Stop> {
        Stop::new(Cause::Limit(limit))
    }

    pub fn place(&self) -> Option<Place> {
        self.stack.first().copied()
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Undefined(undefined) => write!(f, "undefined behaviour: {}", undefined.rule),
            Cause::Exit(_) => f.write_str("the program exited"),
            Cause::Abort => f.write_str("the program aborted"),
            Cause::Unwind => f.write_str("an exception was not caught"),
            Cause::Endless => f.write_str("the program never ends"),
            Cause::Limit(limit) => limit.fmt(f),
            Cause::Unsupported(what) => write!(f, "not supported: {what}"),
        }
    }
}
