//! A solver's model, as far as it can be told as an input for a run.

use std::collections::BTreeMap;

use ir::GlobalId;
use num_bigint::BigUint;

use crate::TARGET;
use crate::answer::Values;
use crate::globals::{ERRNO, Placements};
use crate::term::{Op, PINNED, Term};
use crate::value::Kind;
use crate::world::{Given, World, result_kind};

/// The size up to which an object counts as small.
const SMALL: u64 = 1024;

/// An input on which the formula says that the target is wrong.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The scalars of all arguments, in order.
    pub args: Vec<(Kind, Scalar)>,
    pub objects: BTreeMap<u64, Object>,
    /// What unknown functions return.
    pub results: Vec<(Kind, BigUint)>,
    /// The target's choices, in the order of its text.
    pub choices: Vec<u64>,
    /// This is all that the formula depends on, so a run must show the difference.
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// For a pointer, null.
    Bits(BigUint),
    Undef,
    Poison,
    /// An offset in one of [`Model::objects`].
    Pointer(u64, i64),
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    /// Which of the source's globals it is.
    pub global: Option<GlobalId>,
    pub is_errno: bool,
    pub size: u64,
    /// The bytes that matter, by their offsets.
    pub bytes: BTreeMap<u64, Scalar>,
}

/// The inputs that a formula mentions.
pub(crate) struct Mentions<'a> {
    world: World<'a>,
    args: Vec<(Kind, Given<'a>)>,
    /// The object and offset of each byte of the initial memory.
    bytes: Vec<([Term<'a>; 2], Given<'a>)>,
    results: Vec<(Kind, Term<'a>)>,
    choices: Vec<Term<'a>>,
    is_complete: bool,
    /// Objects are small, aligned, alive, writable and not errno, and calls return: as a run has it by default.
    pub is_plain: Term<'a>,
}

impl<'a> Mentions<'a> {
    pub fn new(world: World<'a>, args: &[(Kind, Given<'a>)], formula: Term<'a>) -> Self {
        let terms = world.terms;
        let pointers = args.iter().filter(|arg| arg.0.is_pointer()).map(|arg| arg.1.lane);
        let mut mentions = Self {
            world,
            args: args.to_vec(),
            bytes: Vec::new(),
            results: Vec::new(),
            choices: terms.choices(&[formula], PINNED[TARGET]),
            is_complete: args.iter().all(|arg| !arg.0.is_pointer() && arg.0.width() <= 128),
            is_plain: terms
                .all(pointers.map(|it| it.bits.ule(it.bits.like(SMALL)) & !it.object.is(ERRNO))),
        };
        for term in terms.below(&[formula], None) {
            let name = match term.op() {
                Op::Input(name) if !term.args().is_empty() => name,
                Op::Choice { .. } => "choice".into(),
                _ => continue,
            };
            mentions.is_complete = false;
            match (&*name, &term.args()[..]) {
                ("initial" | "initial.poison" | "initial.undef", &[object, offset]) => {
                    mentions
                        .bytes
                        .push(([object, offset], world.byte(None, object, offset, offset)));
                }
                ("size", _) => mentions.is_plain &= term.ule(term.like(SMALL)),
                ("base", &[object]) => {
                    let page = object.resize(term.width(), false) * term.like(4 * SMALL);
                    mentions.is_plain &= term.equals(page);
                }
                ("alive" | "writable" | "returns", _) => mentions.is_plain &= term,
                _ => mentions
                    .results
                    .extend(result_kind(&name, term.width()).map(|kind| (kind, term))),
            }
        }
        mentions
    }

    pub fn probes(&self) -> Vec<Term<'a>> {
        let given = |given: Given<'a>| [given.lane.bits, given.lane.poison, given.undef];
        let args =
            self.args.iter().flat_map(|arg| given(arg.1).into_iter().chain([arg.1.lane.object]));
        let sizes = self
            .args
            .iter()
            .filter(|arg| arg.0.is_pointer())
            .map(|arg| self.world.size(arg.1.lane.object, 0));
        let bytes = self.bytes.iter().flat_map(|byte| given(byte.1).into_iter().chain(byte.0));
        args.chain(sizes)
            .chain(bytes)
            .chain(self.results.iter().map(|result| result.1))
            .chain(self.choices.clone())
            .collect()
    }

    pub fn model(&self, values: &Values<'a>, placements: &Placements) -> Model {
        let scalar = |given: Given<'a>| match given.lane {
            lane if values.holds(lane.poison) => Scalar::Poison,
            _ if values.holds(given.undef) => Scalar::Undef,
            lane => Scalar::Bits(values.get(lane.bits)),
        };
        let mut model = Model { is_complete: self.is_complete, ..Model::default() };
        for &(kind, given) in &self.args {
            let value = match (scalar(given), values.word(given.lane.object)) {
                (Scalar::Bits(_), object @ 1..) => {
                    model.objects.entry(object).or_default().size =
                        values.word(self.world.size(given.lane.object, 0));
                    let unused = 64 - kind.width();
                    Scalar::Pointer(
                        object,
                        (values.word(given.lane.bits) << unused) as i64 >> unused,
                    )
                }
                (value, _) => value,
            };
            model.args.push((kind, value));
        }
        for &([object, offset], given) in &self.bytes {
            model
                .objects
                .entry(values.word(object))
                .or_default()
                .bytes
                .insert(values.word(offset), scalar(given));
        }
        for (&id, object) in &mut model.objects {
            let placed = placements
                .iter()
                .find(|entry| entry.1.as_ref().is_ok_and(|placement| placement.id == id));
            (object.global, object.is_errno) = (placed.map(|entry| entry.0), id == ERRNO);
        }
        model.results =
            self.results.iter().map(|&(kind, result)| (kind, values.get(result))).collect();
        model.choices = self.choices.iter().map(|&choice| values.word(choice)).collect();
        model
    }
}
