//! Refinement as a formula, for an SMT solver to prove.
//!
//! For every input and all choices of the target, there must be choices of the source under which
//! it does what the target does, or is undefined before they differ. The solver is asked for a
//! breach of that. Wherever the formula is not exact it allows more breaches, never fewer: it may
//! lose a proof, and a model is a counterexample only once a run confirms it.
//!
//! The meaning of IR is written here from LangRef, and shares nothing with the interpreter or the
//! optimizer. The [`Host`] runs the solver and the interpreter.
//!
//! Each module below imports only from those before it:
//!
//! | module | holds |
//! |---|---|
//! | `term`, `answer` | SMT-LIB, in both directions |
//! | `value`, `ops` | values with poison and undef, and arithmetic on them |
//! | `linking`, `globals`, `world` | what the linker sees, what the modules share, and the inputs |
//! | `run` | one module's call of an entry |
//! | `refine` | the formula for two such runs |
//! | `guess`, `model` | the source's choices, and the input in a model |
//! | `attempt` | the questions for one entry |
//! | `evaluate` | one run on a fixed input, for tests against the interpreter |
//!
//! This crate is internal to `optwitness` and promises no stable interface.

#![expect(clippy::mutable_key_type, reason = "a term is hashed and compared by its id alone")]

mod answer;
mod attempt;
mod evaluate;
mod globals;
mod guess;
mod linking;
mod model;
mod ops;
mod refine;
mod run;
mod term;
mod value;
mod world;

use std::fmt;

use ir::{FuncId, GlobalId, Module};
use rustc_hash::FxHashMap;

use attempt::Attempt;
pub use evaluate::{Ending, Fit, fit};
use globals::{Globals, Invariant};
pub use model::{Model, Object, Scalar};
pub use value::Kind;
use world::Allowed;

pub const SOURCE: usize = 0;
pub const TARGET: usize = 1;

pub trait Solver {
    /// What the solver prints for a script. Fails with why there is no answer.
    fn solve(&mut self, script: &str) -> Result<String, String>;

    /// Whether scripts may use z3's extension for the bits of a float.
    fn is_z3(&self) -> bool;
}

pub trait Host: Solver {
    /// Whether a run of this entry of the source, and of its twin, shows a fault on the input.
    /// `None` if the runs cannot be compared.
    fn confirms(&mut self, entry: FuncId, model: &Model) -> Option<bool>;
}

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The host has confirmed a counterexample.
    Refuted,
    /// The solver found an input on which a run shows no fault.
    Unconfirmed {
        is_complete: bool,
    },
    SourceUndefined,
    NotEncoded(String),
    /// A loop or recursion may go on for more than this many rounds.
    Bound(u32),
    /// No invariant was found for the internal variables.
    State,
    /// This entry shares internal variables with it, or is called by it and may be replaced.
    Relies(String),
    Solver(String),
}

impl Obstacle {
    /// A word for the sort of obstacle, as in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Refuted => "refuted",
            Self::Unconfirmed { is_complete: true } => "twins-disagree",
            Self::Unconfirmed { is_complete: false } => "unconfirmed",
            Self::SourceUndefined => "source-undefined",
            Self::NotEncoded(_) => "not-encoded",
            Self::Bound(_) => "bound",
            Self::State => "state",
            Self::Relies(_) => "other-function",
            Self::Solver(_) => "solver",
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refuted => f.write_str("the solver found a counterexample"),
            Self::Unconfirmed { is_complete: true } => f.write_str(
                "the solver found a fault that the interpreter does not confirm, so one of them is wrong: please report this",
            ),
            Self::Unconfirmed { is_complete: false } => f.write_str(
                "the solver found a difference that no run confirmed: the formula allows more than a run can be told to do, or the prover or the interpreter is wrong",
            ),
            Self::SourceUndefined => f.write_str("the source is undefined on every input"),
            Self::NotEncoded(what) => write!(f, "not encoded: {what}"),
            Self::Bound(rounds) => write!(f, "a loop or recursion may go on for more than {rounds} rounds"),
            Self::State => f.write_str("no invariant was found for the internal variables that it writes"),
            Self::Relies(entry) => write!(f, "it depends on {entry}, which is not proved"),
            Self::Solver(why) => f.write_str(why),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    /// All the functions of the source that the world can call, whether or not they are to be proved.
    pub entries: Vec<FuncId>,
    pub undef_input: bool,
    pub poison_input: bool,
}

/// A function that the world can call, with its twin and the globals that they lead to.
struct Entry {
    source: FuncId,
    target: Option<FuncId>,
    reached: [Vec<GlobalId>; 2],
}

/// Proofs about two valid modules.
pub struct Prover<'m> {
    modules: [&'m Module; 2],
    globals: Globals<'m>,
    entries: Vec<Entry>,
    allowed: Allowed,
    attempts: FxHashMap<(usize, Invariant, bool), Result<(), Obstacle>>,
}

impl<'m> Prover<'m> {
    pub fn new(source: &'m Module, target: &'m Module, options: &Options) -> Self {
        let entries = options.entries.iter().map(|&id| {
            let symbol = &source.functions[id].symbol;
            let twin = symbol.name.and_then(|name| target.find_function(&source.ctx[name]));
            let twin = twin.filter(|&twin| {
                let is_alike = linking::is_linked_alike([source, target], [id.into(), twin.into()]);
                !target.functions[twin].is_declaration() && (is_alike || symbol.linkage.is_local())
            });
            let reached = [source.reachable([id.into()]), target.reachable(twin.map(Into::into))];
            Entry { source: id, target: twin, reached }
        });
        Self {
            modules: [source, target],
            globals: Globals::new([source, target]),
            entries: entries.collect(),
            allowed: Allowed { poison: options.poison_input, undef: options.undef_input },
            attempts: FxHashMap::default(),
        }
    }

    /// The source's functions that the world can call.
    pub fn entries(&self) -> impl Iterator<Item = FuncId> {
        self.entries.iter().map(|entry| entry.source)
    }

    /// What keeps proofs of all the entries from being one of the module: globals, each with its side.
    pub fn uncovered(&self) -> Vec<(usize, GlobalId, Obstacle)> {
        let uncovered = linking::uncovered(self.modules).into_iter();
        uncovered
            .map(|(side, global, why)| (side, global, Obstacle::NotEncoded(why.into())))
            .collect()
    }

    /// The entries through which alone a function can run in either module, if there is no other way.
    pub fn ways_to(&self, twins: [Option<FuncId>; 2]) -> Option<Vec<FuncId>> {
        let sides = || {
            [SOURCE, TARGET]
                .into_iter()
                .filter_map(|side| Some((side, GlobalId::from(twins[side]?))))
        };
        let ways = self
            .entries
            .iter()
            .filter(|entry| sides().any(|(side, id)| entry.reached[side].contains(&id)));
        sides()
            .all(|(side, id)| !self.globals.is_exposed(side, id))
            .then(|| ways.map(|entry| entry.source).collect())
    }

    /// Proves that the target refines one of [`Self::entries`]. Unless the source is known to be
    /// defined on some input, that is asked as well.
    pub fn prove(
        &mut self,
        entry: FuncId,
        is_known_defined: bool,
        host: &mut dyn Host,
    ) -> Result<(), Obstacle> {
        let index = self.entries().position(|id| id == entry).expect("one of the entries");
        let (group, has_state) = self.group(index)?;
        let mut first = None;
        for &invariant in &[Invariant::Equal, Invariant::Initial][..1 + usize::from(has_state)] {
            let proved = group.iter().try_for_each(|&member| {
                let result = self.attempt(
                    member,
                    invariant,
                    has_state,
                    is_known_defined || member != index,
                    host,
                );
                let name = || ir::print_global(self.modules[SOURCE], self.entries[member].source);
                result.map_err(
                    |obstacle| if member == index { obstacle } else { Obstacle::Relies(name()) },
                )
            });
            match proved {
                Ok(()) | Err(Obstacle::Refuted) => return proved,
                Err(obstacle) => first = first.or(Some(obstacle)),
            }
        }
        Err(first.expect("an invariant was tried"))
    }

    /// The entry and those that must be proved with it, and whether they have an invariant to keep.
    fn group(&self, index: usize) -> Result<(Vec<usize>, bool), Obstacle> {
        let (mut group, mut state, mut next) = (vec![index], Vec::new(), 0);
        while let Some(&member) = group.get(next) {
            next += 1;
            for side in [SOURCE, TARGET] {
                for &global in &self.entries[member].reached[side] {
                    // It is called as an unknown function, but the program may well have this definition.
                    let module = self.modules[side];
                    if let (TARGET, GlobalId::Function(id)) = (side, global)
                        && !module.is_declaration(global)
                        && !globals::is_exact(module, global)
                    {
                        let other = self.entries.iter().position(|entry| entry.target == Some(id));
                        let other = other
                            .ok_or_else(|| Obstacle::Relies(ir::print_global(module, global)))?;
                        group.extend((!group.contains(&other)).then_some(other));
                    }
                    if self.globals.is_state(side, global) && !state.contains(&(side, global)) {
                        state.push((side, global));
                        // A variable of the same name may be the other half of the invariant.
                        let twin =
                            self.modules[1 - side].find_global(self.modules[side].name_of(global));
                        for (other, Entry { reached, .. }) in self.entries.iter().enumerate() {
                            let shares = reached[side].contains(&global)
                                || twin.is_some_and(|twin| reached[1 - side].contains(&twin));
                            if shares && !group.contains(&other) {
                                group.push(other);
                            }
                        }
                    }
                }
            }
        }
        Ok((group, !state.is_empty()))
    }

    fn attempt(
        &mut self,
        index: usize,
        invariant: Invariant,
        has_state: bool,
        is_known_defined: bool,
        host: &mut dyn Host,
    ) -> Result<(), Obstacle> {
        let Entry { source, target, ref reached } = self.entries[index];
        let target = target.ok_or_else(|| {
            Obstacle::NotEncoded("an entry that the target does not export in the same way".into())
        })?;
        // What the module leaves in its own variables is no input, so no option limits it.
        let memory =
            if has_state && invariant == Invariant::Equal { Allowed::ALL } else { self.allowed };
        let attempt = || {
            let placements = self.globals.place(reached.each_ref().map(Vec::as_slice), invariant);
            Attempt {
                modules: self.modules,
                entries: [source, target],
                placements,
                allowed: [self.allowed, memory],
                is_known_defined,
            }
            .run(host)
        };
        self.attempts.entry((index, invariant, is_known_defined)).or_insert_with(attempt).clone()
    }
}
