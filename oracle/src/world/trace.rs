//! What the world observed of one run of the source, and what it did in return.

use interpreter::{Image, Place, Pointer, Status, Stream, Taint, Value, Volatile, Word};
use ir::{FuncId, TypeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::input::Scalar;

/// Pointers, places and types in a trace are those of the source and its machine.
#[derive(Default)]
pub(crate) struct Trace {
    pub(crate) events: Vec<Event>,
    /// From [`InputLayout::objects`](super::layout::InputLayout::objects).
    pub(crate) objects: Vec<Option<Pointer>>,
    /// For each unknown function that was called, by its key: whether its calls are unobservable.
    pub(crate) unobservable: FxHashMap<u64, bool>,
    /// Something was reached that an optimizer may know more about than the world does. The runs
    /// can still agree, but a difference proves nothing.
    pub(crate) doubt: Option<String>,
    pub(super) atomics: Vec<super::atomics::Atomic>,
    /// The number of observed calls so far.
    pub(crate) calls: u32,
    /// How many of them came before the last one that was free never to return.
    pub last_exit: Option<u32>,
    /// The world ended the run, by an exception or by not returning, though it could have returned.
    pub interrupted: bool,
    /// It did so only because the run went on for too long.
    pub cut_short: bool,
    /// While a path is recorded: what unknown functions did, each with the number of events before.
    pub story: Vec<(usize, String)>,
    /// The bytes of memory that were copied.
    pub copied: u64,
}

pub(crate) enum Event {
    Call(Box<CallEvent>),
    /// Consecutive writes to one stream are one event, however they were split.
    Output(OutputEvent),
    /// With what a load gave, if not what memory held.
    Volatile(Volatile, Option<u64>),
    /// A function that the world called is done.
    Finish(Box<FinishEvent>),
}

impl Event {
    /// The bytes of its values, other than those of one word.
    pub fn size_of_wide_values(&self) -> u64 {
        let size = |value: &Value| if value.spilled() { size_of_val(&**value) as u64 } else { 0 };
        match self {
            Self::Call(call) => call.args.iter().chain(&call.bundled).map(|arg| size(&arg.1)).sum(),
            Self::Volatile(access, _) => size(&access.value),
            Self::Output(_) | Self::Finish(_) => 0,
        }
    }
}

impl Trace {
    /// Empties it, and keeps its allocations.
    pub fn clear(&mut self) {
        self.events.clear();
        self.objects.clear();
        self.story.clear();
        self.atomics.clear();
        (self.interrupted, self.cut_short) = (false, false);
        self.unobservable.clear();
        (self.doubt, self.calls, self.last_exit, self.copied) = (None, 0, None, 0);
    }

    pub fn calls_unobservable(&self) -> bool {
        self.unobservable.values().any(|&unobservable| unobservable)
    }

    /// Whether a function that the world called is done.
    pub fn has_finished_a_call(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Finish(_)))
    }

    pub fn calls_unknown(&self) -> bool {
        !self.unobservable.is_empty()
    }
}

pub(crate) struct CallEvent {
    pub place: Option<Place>,
    pub callee: interpreter::Callee,
    pub key: u64,
    pub args: Vec<(TypeId, Value)>,
    /// An object that the callee got at through an integer.
    pub leaked: Option<Pointer>,
    pub bundled: Vec<(TypeId, Value)>,
    /// How the callee was free to access memory that the module cannot reach.
    pub hidden: ir::ModRef,
    /// The floating-point environment, if the callee has tested and cleared its flags.
    pub status: Option<Status>,
    /// The arguments whose pointers the world may keep.
    pub kept: SmallVec<[usize; 4]>,
    pub view: View,
    pub actions: Vec<Action>,
    pub reply: Reply,
}

pub(crate) struct OutputEvent {
    pub stream: Stream,
    pub bytes: Vec<u8>,
    /// Where each write starts, the instruction that made it, and the taint up to its end.
    pub writes: Vec<(usize, Option<Place>, Taint)>,
}

pub(crate) struct FinishEvent {
    /// `None` if a constructor did not return.
    pub function: Option<FuncId>,
    pub ending: Ending,
    pub place: Option<Place>,
    pub view: View,
    pub actions: Vec<Action>,
}

#[derive(Clone)]
pub(crate) enum Ending {
    Returned(Value),
    Unwound,
    Exited(Word),
    Aborted,
    Endless,
}

/// The memory that the world could read at an event.
#[derive(Default)]
pub(crate) struct View {
    /// In the order of discovery, so each comes after the pointer that led to it.
    pub objects: Vec<Seen>,
    /// With the instruction that set it.
    pub errno: Option<(Word, Option<Place>)>,
}

pub(crate) struct Seen {
    pub via: Via,
    pub image: Image,
    /// The bytes that the callee writes before it reads.
    pub unread: Vec<std::ops::Range<i64>>,
    pub written_at: Option<Place>,
}

/// How the world gets at an object. It matters, as promises go with each copy of a pointer.
#[derive(Clone, Copy)]
pub(crate) struct Via {
    pub pointer: Pointer,
    /// The argument that the pointer is, if it is not one that the world already had.
    pub argument: Option<usize>,
}

#[derive(Clone)]
pub(crate) enum Action {
    Store {
        via: Via,
        offset: i64,
        value: Scalar,
    },
    SetErrno(u32),
    Free(Via),
    /// With the offset of the `jmp_buf`. It is the last that a call does.
    LongJump(Via, i64),
    /// Its events replay, up to its [`Event::Finish`].
    CallBack {
        function: FuncId,
        args: Vec<Scalar>,
    },
}

#[derive(Clone)]
pub(crate) enum Reply {
    Scalars(SmallVec<[Scalar; 1]>),
    /// The argument with this index.
    Argument(usize),
    /// A new buffer of this size.
    Fresh(u64),
    Unwind,
    Never,
}
