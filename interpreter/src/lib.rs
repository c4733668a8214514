//! What LLVM IR means: values, memory, errno and the C library.
//!
//! A [`Machine`] runs the functions of one verified module against a [`World`], which simulates
//! everything outside it. A call returns a [`Value`] or ends in a [`Stop`]. What is not modelled
//! stops the run that reaches it, and is never guessed.
//!
//! LangRef leaves much open, and a run accounts for it in three ways:
//! - A value derived from undef is a [`Set`], which holds all its outcomes at once.
//! - Where one outcome has to be picked, the run makes a [`Choice`], which the caller can script.
//! - Every [`Word`], and the path of the run, has a [`Taint`] that says what it depended on.
//!
//! This crate is internal to `optwitness` and promises no stable interface.

mod audit;
mod bits;
mod choice;
mod code;
mod coverage;
mod environment;
mod fast;
mod floats;
mod fuel;
mod general;
mod intrinsics;
mod library;
mod limits;
mod machine;
pub mod math;
mod memory;
mod object;
mod ops;
mod promises;
mod reg;
mod stack;
mod stop;
mod types;
mod undef;
mod value;
mod world;

pub use choice::{Choice, ChoiceKind};
pub use environment::{Denormals, Environment, vscale_range};
pub use floats::{Status, allows_rewrites};
pub use fuel::Deadline;
pub use intrinsics::runs_intrinsic;
pub use library::{Failures, is_library_name, is_setjmp, may_fail_to_allocate};
pub use limits::{Limit, Limits};
pub use machine::Machine;
pub use object::{Cell, CellPair, Image, ObjectInfo, Origin};
pub use promises::{Breach, Promise};
pub use stop::{BadAccess, Cause, Place, Run, Stop, Undefined};
pub use types::{Lane, LaneKind};
pub use undef::Set;
pub use value::{Content, ObjectId, Pointer, Taint, Unspecified, Value, Word};
pub use world::{Callee, ForeignCall, Output, Probes, Promises, Stream, Volatile, World};
