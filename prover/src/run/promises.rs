//! What the calls in progress have promised about memory, and whether the target keeps it.
//!
//! Each check may find a breach where there is none, so a breach is a gap of the target. Only
//! `noalias` is exact enough to make the source undefined.

use ir::{Attr, AttrKind, Captures, FuncId, Location, MemoryEffects, ModRef};

use super::Run;
use super::attributes::{Position, Signature};
use super::memory::overlap;
use crate::globals::ERRNO;
use crate::term::Term;
use crate::value::{BASED_BITS, Encoded, Lane, Lanes};

/// A call in progress.
pub(super) struct Active<'a> {
    pub function: Option<FuncId>,
    pub path: Term<'a>,
    pub will_return: bool,
    pub no_unwind: bool,
    pub must_progress: bool,
    /// It leaves its caller's stack alone.
    pub is_tail: bool,
    /// The promises that it keeps if each unknown function that it calls makes them.
    pub handed_on: Vec<AttrKind>,
    pub effects: MemoryEffects,
    /// The source made the same promise about memory, so the same calls keep it.
    pub inherits_effects: bool,
    pub params: Vec<Param>,
    /// The state at its start.
    pub calls: Term<'a>,
    pub accesses: usize,
}

/// What is promised of the pointers that are based on a parameter.
#[derive(Clone, Copy)]
pub(super) struct Param {
    bit: u32,
    access: ModRef,
    captures: Captures,
    returns: Captures,
    no_alias: bool,
    no_free: bool,
    /// The call may do less to the memory of its arguments than to other memory.
    is_spared: bool,
}

impl Param {
    fn new(signature: &Signature<'_>, index: usize, bit: u32) -> Self {
        let (access, all) = (ModRef::all(), Captures::all());
        let effects = signature.effects();
        let elsewhere = effects.get(Location::Other) | effects.get(Location::Errno);
        let is_spared = !effects.get(Location::Argument).contains(elsewhere);
        let mut param = Self {
            bit,
            access,
            captures: all,
            returns: all,
            no_alias: false,
            no_free: false,
            is_spared,
        };
        for attr in signature.at(Position::Param(index)) {
            match *attr {
                Attr::Flag(AttrKind::ReadNone) => param.access = ModRef::empty(),
                Attr::Flag(AttrKind::ReadOnly) => param.access &= ModRef::READ,
                Attr::Flag(AttrKind::WriteOnly) => param.access &= ModRef::WRITE,
                Attr::Flag(AttrKind::NoAlias) => param.no_alias = true,
                Attr::Flag(AttrKind::NoFree) => param.no_free = true,
                Attr::Captures { other, result } => {
                    param.captures &= other;
                    param.returns &= other | result;
                }
                _ => {}
            }
        }
        param
    }

    /// Whether a copy that the world gets could break a promise.
    fn is_restricted(self) -> bool {
        !self.access.is_all() || !self.captures.is_all() || self.no_free || self.is_spared
    }

    fn covers(self, pointer: Lane<'_>) -> Term<'_> {
        pointer.based.bit(self.bit) & !pointer.poison
    }
}

#[derive(Clone, Copy)]
pub(super) struct Access<'a> {
    path: Term<'a>,
    pub pointer: Lane<'a>,
    size: Term<'a>,
    how: ModRef,
}

impl<'a> Run<'a> {
    /// Marks the pointers among the arguments as based on their parameters, where that matters.
    pub(super) fn mark(
        &mut self,
        signature: &Signature<'_>,
        pointers: &[usize],
        args: &mut [Lanes<'a>],
    ) -> Encoded<Vec<Param>> {
        let (mut params, effects) = (Vec::new(), signature.effects());
        let tells_apart = effects.get(Location::Argument) != effects.get(Location::Other);
        for &index in pointers {
            let param = Param::new(signature, index, self.parameters);
            if param.no_alias || self.is_target() && (param.is_restricted() || tells_apart) {
                if self.parameters == BASED_BITS {
                    return Err("so many parameters with promises".into());
                }
                self.parameters += 1;
                args[index]
                    .iter_mut()
                    .for_each(|lane| lane.based |= lane.based.like(1u64 << param.bit));
                params.push(param);
            }
        }
        Ok(params)
    }

    /// Each parameter of a call in progress, with the depth of the call.
    fn params(&self) -> Vec<(usize, Param)> {
        (1..)
            .zip(&self.active)
            .flat_map(|(depth, call)| call.params.iter().map(move |&param| (depth, param)))
            .collect()
    }

    pub(super) fn check_access(&mut self, pointer: Lane<'a>, size: Term<'a>, how: ModRef) {
        for (depth, param) in self.params() {
            if !param.access.contains(how) {
                self.unchecked_if(param.covers(pointer), "readonly, writeonly or readnone");
            }
            let call = &self.active[depth - 1];
            let earlier = self.accesses[call.accesses..]
                .iter()
                .filter(|other| param.no_alias && (other.how | how).contains(ModRef::WRITE));
            let clashes = earlier.map(|other| {
                let differ = param.covers(pointer) ^ param.covers(other.pointer);
                other.path & differ & overlap((pointer, size), (other.pointer, other.size))
            });
            // An unknown function can hand back a pointer without what it is based on.
            self.undefined_if(self.terms.any(clashes) & self.calls.equals(call.calls));
        }
        if self.active.iter().any(|call| call.params.iter().any(|param| param.no_alias)) {
            self.accesses.push(Access { path: self.path, pointer, size, how });
        }
        for depth in (1..=self.active.len()).filter(|_| self.is_target()).collect::<Vec<_>>() {
            let call = &self.active[depth - 1];
            let forbids = |location| self.terms.bool(!call.effects.get(location).contains(how));
            let is_argument = self.terms.any(call.params.iter().map(|param| param.covers(pointer)));
            let elsewhere =
                pointer.object.is(ERRNO).ite(forbids(Location::Errno), forbids(Location::Other));
            let is_free =
                self.is_such(pointer.object, |_, object| object.depth >= depth || !object.writable);
            let breaks = !is_free & is_argument.ite(forbids(Location::Argument), elsewhere);
            let is_callers =
                self.is_such(pointer.object, |_, object| call.is_tail && object.depth + 1 == depth);
            self.unchecked_if(breaks, "memory(...)");
            self.unchecked_if(is_callers, "`tail`");
        }
    }

    /// A part of a pointer becomes known.
    pub(super) fn capture(&mut self, pointer: Lane<'a>, part: Captures) {
        for (_, param) in self.params().into_iter().filter(|entry| !entry.1.captures.contains(part))
        {
            self.unchecked_if(param.covers(pointer), "captures(...)");
        }
    }

    pub(super) fn check_returned(&mut self, result: &[Lane<'a>]) {
        let params = self.active.last().expect("a call is in progress").params.clone();
        for param in params.into_iter().filter(|param| !param.returns.is_all()) {
            self.unchecked_if(
                self.terms.any(result.iter().map(|&lane| param.covers(lane))),
                "captures(...)",
            );
        }
    }

    /// A pointer is followed only through the private stack slots of the call that made the promise.
    pub(super) fn check_stored(&mut self, byte: Lane<'a>, to: Lane<'a>) {
        for (depth, param) in self.params().into_iter().filter(|entry| entry.1.is_restricted()) {
            let is_own = self.is_private(to.object)
                & self.is_such(to.object, |_, object| object.depth >= depth);
            self.unchecked_if(
                param.covers(byte) & !is_own,
                "its promises about a pointer that it stores",
            );
        }
    }

    /// An unknown function must promise all that the calls in progress have.
    pub(super) fn check_unknown_call(&mut self, callee: &Signature<'_>, args: &[Lanes<'a>]) {
        let (effects, mut broken) = (callee.effects(), Vec::new());
        let has = |kind| callee.has(Position::Function, kind);
        for call in &self.active {
            let wanted = call
                .handed_on
                .iter()
                .map(|&kind| if kind == AttrKind::NoRecurse { AttrKind::NoCallback } else { kind });
            broken.extend(
                call.handed_on
                    .iter()
                    .zip(wanted)
                    .filter(|pair| !has(pair.1))
                    .map(|pair| pair.0.keyword()),
            );
            let widest = MemoryEffects::everywhere(effects.get(Location::Argument)).union(effects);
            let may_inherit = call.inherits_effects && call.params.is_empty();
            if !may_inherit && call.effects.intersect(widest) != widest {
                broken.push("memory(...)");
            }
            if call.params.iter().any(|param| param.no_alias) {
                broken.push("noalias");
            }
            if call.is_tail && self.shared_slots().next().is_some() {
                broken.push("`tail`");
            }
        }
        for promise in broken {
            self.unchecked(&format!("{promise} across a call of an unknown function"));
        }
        for (_, param) in self.params().into_iter().filter(|entry| entry.1.is_restricted()) {
            self.unchecked_if(
                self.revealed.bit(param.bit),
                "its promises about a pointer that it exposes",
            );
            for (index, lanes) in args.iter().enumerate() {
                let theirs = Param::new(callee, index, 0);
                let keeps = theirs.returns.is_empty()
                    && param.access.contains(theirs.access & effects.get(Location::Argument))
                    && (!param.no_free || theirs.no_free || has(AttrKind::NoFree));
                let passes =
                    self.terms.any(lanes.iter().filter(|_| !keeps).map(|&lane| param.covers(lane)));
                self.unchecked_if(passes, "its promises about a pointer that it passes on");
            }
        }
    }
}
