//! One module's call of an entry, on all inputs at once.
//!
//! Blocks are encoded in topological order, with loops unrolled and callees inlined. Each has a
//! *path*: the condition under which it runs. So one list of writes and one of calls serve all paths.
//!
//! What is not encoded is a *gap*, under the condition that it is reached. A proof must show that
//! no gap is, so a gap can only lose proofs. A promise that is not encoded is a gap of the target
//! alone: to ignore it leaves the source defined on more inputs.

mod attributes;
mod calls;
mod constants;
mod control;
mod instructions;
mod intrinsics;
mod library;
mod memory;
mod pointers;
mod promises;
mod unknown;

use std::rc::Rc;

use indexmap::IndexMap;
use ir::{FuncId, GlobalId, Module};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::control::Shape;
pub(crate) use self::memory::Write;
use self::pointers::Object;
use self::promises::{Access, Active};
pub(crate) use self::unknown::Event;
use crate::TARGET;
use crate::globals::Placements;
use crate::ops::Chooser;
use crate::term::{Term, Terms};
use crate::value::{BASED_BITS, Encoded, Lanes};
use crate::world::{CALL_BITS, World};

/// Limits on the size of a formula, in terms and in the steps that it takes to make them.
const MOST_TERMS: usize = 400_000;
const MOST_STEPS: u32 = 2_000_000;

/// Why a part of a run is not encoded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gap {
    /// A loop or a recursion goes on for longer than it is unrolled.
    Bound,
    /// The address of a stack slot is seen, and the slot is private.
    Slot,
    /// An internal variable does not have its initial value.
    State,
    Other(String),
}

/// How one attempt at a proof encodes both modules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Strategy {
    /// The most rounds of a loop or recursion whose end depends on the input.
    pub bound: u32,
    /// Whether the stack slots whose address may leave are shared, by their order.
    pub shares_slots: bool,
}

/// A point at which the world has control.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    /// It is reached, and nothing was undefined or a gap before it.
    pub path: Term<'a>,
    /// How many unknown functions were called before it, and how long the list of writes is.
    pub calls: Term<'a>,
    pub writes: usize,
}

pub(crate) struct Run<'a> {
    module: &'a Module,
    terms: &'a Terms,
    choose: Chooser<'a>,
    pub world: World<'a>,
    strategy: Strategy,

    path: Term<'a>,
    calls: Term<'a>,
    steps: u32,
    /// The calls in progress, the innermost last.
    active: Vec<Active<'a>>,
    shapes: FxHashMap<FuncId, Rc<Shape>>,
    globals: FxHashMap<GlobalId, Encoded<u64>>,
    objects: IndexMap<u64, Object<'a>, FxBuildHasher>,
    /// How many bits of [`Lane::based`](crate::value::Lane::based) are taken.
    parameters: u32,
    /// Those of them on which a pointer was based that has been made a number.
    revealed: Term<'a>,
    accesses: Vec<Access<'a>>,
    /// What the source's entry has, as [`attributes::listed`] spells it.
    inherited: FxHashSet<String>,

    /// The size and alignment of each shared stack slot. The target runs first, and decides them.
    pub slots: Vec<(u64, u64)>,
    pub writes: Vec<Write<'a>>,
    pub events: Vec<Event<'a>>,
    /// Where it stays in a loop for ever.
    pub hangs: Vec<Point<'a>>,
    /// Whether it makes a number of a pointer: in a way that exposes it, and with `ptrtoaddr`.
    pub exposes: bool,
    pub takes_address: bool,
    pub undefined: Term<'a>,
    pub gaps: IndexMap<Gap, Term<'a>>,
}

/// How a call of the entry returns.
pub(crate) struct Return<'a> {
    pub point: Point<'a>,
    pub value: Lanes<'a>,
}

impl<'a> Run<'a> {
    pub fn new(
        module: &'a Module,
        side: usize,
        world: World<'a>,
        strategy: Strategy,
        placements: &Placements,
    ) -> Self {
        let terms = world.terms;
        let mut run = Self {
            module,
            terms,
            choose: Chooser { terms, side },
            world,
            strategy,
            path: terms.bool(true),
            calls: terms.zero(CALL_BITS),
            steps: 0,
            active: Vec::new(),
            shapes: FxHashMap::default(),
            globals: FxHashMap::default(),
            objects: IndexMap::default(),
            parameters: 0,
            revealed: terms.zero(BASED_BITS),
            accesses: Vec::new(),
            inherited: FxHashSet::default(),
            slots: Vec::new(),
            writes: Vec::new(),
            events: Vec::new(),
            hangs: Vec::new(),
            exposes: false,
            takes_address: false,
            undefined: terms.bool(false),
            gaps: IndexMap::new(),
        };
        run.place(placements);
        run
    }

    pub fn chooser(&self) -> Chooser<'a> {
        self.choose
    }

    /// Whether any gap is reached.
    pub fn gap(&self) -> Term<'a> {
        self.terms.any(self.gaps.values().copied())
    }

    fn is_target(&self) -> bool {
        self.choose.side == TARGET
    }

    fn undefined_if(&mut self, condition: Term<'a>) {
        self.undefined |= self.path & condition;
    }

    fn gap_if(&mut self, condition: Term<'a>, gap: impl Into<Gap>) {
        let reached = self.path & condition & !self.undefined;
        if !reached.is_false() {
            *self.gaps.entry(gap.into()).or_insert(reached) |= reached;
        }
    }

    /// Ends the path at a gap.
    fn give_up(&mut self, gap: impl Into<Gap>) {
        self.gap_if(self.terms.bool(true), gap);
        self.path = self.terms.bool(false);
    }

    /// Where `condition` holds, a promise may be broken.
    fn unchecked_if(&mut self, condition: Term<'a>, promise: &str) {
        if self.is_target() {
            self.gap_if(condition, format!("whether the target keeps {promise}"));
        }
    }

    fn unchecked(&mut self, promise: &str) {
        self.unchecked_if(self.terms.bool(true), promise);
    }

    fn point(&self) -> Point<'a> {
        Point {
            path: self.path & !self.undefined & !self.gap(),
            calls: self.calls,
            writes: self.writes.len(),
        }
    }

    fn spend(&mut self, steps: u32) -> Encoded<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MOST_STEPS || self.terms.len() > MOST_TERMS {
            return Err("so large a formula".into());
        }
        Ok(())
    }
}

impl From<String> for Gap {
    fn from(what: String) -> Self {
        Self::Other(what)
    }
}

impl From<&str> for Gap {
    fn from(what: &str) -> Self {
        Self::Other(what.into())
    }
}

pub(crate) use attributes::Signature;
pub(crate) use calls::{builtin_bans, convention};
