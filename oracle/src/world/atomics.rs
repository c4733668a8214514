//! Atomic instructions, compared on one thread.
//!
//! No other thread runs, so a run cannot show what an ordering is for. The atomics of the two runs are
//! held against each other instead. Optimizers rewrite them in many legal ways, so a change is a fault only
//! where no such way can explain it, and any other change withholds agreement.

use interpreter::{Content, Image, Machine, Origin, Place, Pointer, Word};
use ir::{Op, Ordering};

use super::describe;
use super::difference::{Difference, Party};
use super::layout::InputLayout;
use crate::input::rng::hash_bytes;
use crate::report::Kind;

/// The most that are compared in one run, and the most at which memory is.
const MOST_ATOMICS: usize = 4096;
const MOST_SNAPSHOTS: usize = 8;
const LARGEST_SNAPSHOT: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Location {
    Fence,
    /// An offset in one of the world's objects, by its place in [`InputLayout::objects`].
    Shared(usize, i64),
    /// In an internal variable, by the hash of its name, or on the heap.
    Internal(u64),
}

pub(super) struct Atomic {
    place: Place,
    location: Location,
    /// Whether it reads, and whether it writes.
    access: (bool, bool),
    ordering: Ordering,
    /// Whether it concerns all threads.
    is_global: bool,
    /// If it releases: the world's objects just before it, each with its last writer.
    published: Vec<(Pointer, Option<(Image, Place)>)>,
}

fn acquires(ordering: Ordering) -> bool {
    matches!(ordering, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
}

fn releases(ordering: Ordering) -> bool {
    ordering >= Ordering::Release
}

/// Adds an instruction to the atomics of a run, unless no other thread could tell.
pub(super) fn note(
    atomics: &mut Vec<Atomic>,
    machine: &mut Machine<'_>,
    layout: &InputLayout<'_>,
    place: Place,
    pointer: Option<&Word>,
) {
    let module = machine.module();
    let (access, atomic) = match module.functions[place.function][place.inst].op {
        Op::Load(access) => ((true, false), access.atomic),
        Op::Store(access) => ((false, true), access.atomic),
        Op::AtomicRmw(_, access) | Op::CmpXchg { access, .. } => ((true, true), access.atomic),
        Op::Fence(atomic) => ((false, false), Some(atomic)),
        _ => return,
    };
    let Some(ir::Atomic { ordering, scope }) =
        atomic.filter(|atomic| atomic.ordering > Ordering::Unordered)
    else {
        return;
    };
    let location = match pointer.map(|word| &word.content) {
        None => Location::Fence,
        Some(&Content::Pointer(at)) => {
            let object = machine.object(at.object);
            let shared = layout
                .objects()
                .position(|start| start.is_some_and(|start| start.object == at.object));
            match (shared, object.origin) {
                _ if !object.writable => return,
                (Some(index), _) => Location::Shared(index, at.offset),
                (None, Origin::Variable(id)) => Location::Internal(hash_bytes(module.name_of(id))),
                (None, Origin::Stack) => return,
                _ => Location::Internal(0),
            }
        }
        Some(_) => Location::Internal(0),
    };
    let mut new = Atomic {
        place,
        location,
        access,
        ordering,
        is_global: scope.is_none(),
        published: Vec::new(),
    };
    // Of two fences in a row, the weaker adds nothing.
    if let Some(last) =
        atomics.last().filter(|last| location == Location::Fence && last.location == location)
    {
        if last.covers(&new) {
            return;
        } else if new.covers(last) {
            atomics.pop();
        }
    }
    if releases(ordering) && access != (true, false) && atomics.len() < MOST_SNAPSHOTS {
        let mut copy = |start: Pointer| {
            let object = machine.object(start.object);
            let writer = object.written_at.unwrap_or(place);
            Some((
                machine
                    .image(Some(start.object).filter(|_| object.size <= LARGEST_SNAPSHOT)?)
                    .ok()?,
                writer,
            ))
        };
        new.published = layout.objects().flatten().map(|start| (start, copy(start))).collect();
    }
    atomics.extend((atomics.len() < MOST_ATOMICS).then_some(new));
}

impl Atomic {
    /// Whether it orders all that `other` does.
    fn covers(&self, other: &Self) -> bool {
        let (own, theirs) = (self.ordering, other.ordering);
        acquires(own) >= acquires(theirs)
            && releases(own) >= releases(theirs)
            && (own == Ordering::SeqCst || theirs != Ordering::SeqCst)
            && self.is_global >= other.is_global
    }

    fn party(&self) -> Party {
        let scope = if self.is_global { "" } else { ", in a narrower scope" };
        Party::new(format!("is {}{scope}", self.ordering.keyword()), Some(self.place))
    }

    /// A byte that the source has stored for good before this release, and the target has not.
    fn unpublished(
        &self,
        theirs: &Self,
        source: &Machine<'_>,
    ) -> Option<(Pointer, usize, [u8; 2])> {
        self.published.iter().zip(&theirs.published).find_map(|((start, ours), (_, theirs))| {
            let ((ours, writer), (theirs, _)) = ours.as_ref().zip(theirs.as_ref())?;
            // A later store may rise above the release, so the object must have had none.
            let is_final = source
                .object(start.object)
                .written_at
                .is_some_and(|last| [*writer, self.place].contains(&last));
            if !is_final
                || *writer == self.place
                || !ours.cells.is_empty()
                || !theirs.cells.is_empty()
            {
                return None;
            }
            let differs = |&at: &usize| {
                theirs.bytes.get(at).is_some_and(|&byte| byte != ours.bytes[at])
                    && source.byte(*start, at) == Some(ours.bytes[at])
            };
            let at = (0..ours.bytes.len()).find(differs)?;
            Some((*start, at, [ours.bytes[at], theirs.bytes[at]]))
        })
    }
}

pub(super) enum Comparison {
    Alike,
    Unlike,
    Fault(Box<Difference>),
}

/// Holds the atomics of two runs that are otherwise alike against each other.
pub(super) fn compare(ours: &[Atomic], theirs: &[Atomic], source: &Machine<'_>) -> Comparison {
    let fault = |cause: &str, observation: String, parties| {
        Comparison::Fault(Box::new(Difference::new(
            Kind::Events,
            cause.into(),
            observation,
            parties,
        )))
    };
    let shape = |atomic: &Atomic| (atomic.location, atomic.access);
    let is_shared = |atomic: &Atomic| matches!(atomic.location, Location::Shared(..));
    if !ours.iter().map(shape).eq(theirs.iter().map(shape)) {
        let is_lost = |atomic: &&Atomic| {
            is_shared(atomic)
                && atomic.access.1
                && releases(atomic.ordering)
                && theirs.len() < MOST_ATOMICS
                && theirs.iter().all(|other| !is_shared(other))
        };
        return ours.iter().find(is_lost).map_or(Comparison::Unlike, |lost| {
            let parties = [lost.party(), Party::new("makes no atomic access", None)];
            fault(
                "an atomic write is not atomic",
                "an atomic write to memory that other threads can reach".into(),
                parties,
            )
        });
    }
    let mut result = Comparison::Alike;
    let is_single =
        |atomic: &Atomic| ours.iter().filter(|other| other.place == atomic.place).count() == 1;
    for (ours, theirs) in ours.iter().zip(theirs) {
        if !theirs.covers(ours) && (is_shared(ours) || ours.location == Location::Fence) {
            return fault(
                "an atomic ordering is weaker",
                "the ordering of an atomic instruction".into(),
                [ours.party(), theirs.party()],
            );
        } else if !theirs.covers(ours) {
            result = Comparison::Unlike;
        } else if let Some((start, at, bytes)) =
            ours.unpublished(theirs, source).filter(|_| is_single(ours))
        {
            let parties = [(bytes[0], ours), (bytes[1], theirs)]
                .map(|(byte, atomic)| Party::new(format!("holds {byte:#04x}"), Some(atomic.place)));
            let observation = format!(
                "{} at offset {at}, when another thread is told that it may read it",
                describe::object(source, start)
            );
            return fault("a store is moved below a release", observation, parties);
        }
    }
    result
}
