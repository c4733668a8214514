//! What a campaign learns about a command as it goes: which code it changes.
//!
//! A rewrite that is wrong is mostly a rewrite that is right, applied a little too widely. So later
//! cases have more of the families and operations that were changed, and some are mutants of the
//! functions that were changed in a new way.

use std::collections::{BTreeSet, VecDeque};
use std::hash::BuildHasher;

use generator::{Aim, Family, operation_name};
use ir::{FuncId, Function, Importer, Inst, InstId, Module, Op, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::batch::Pace;

/// How many examples are kept, how many one chunk may add, and how large one may be to stand alone.
const EXAMPLES: usize = 256;
const EXAMPLES_PER_CHUNK: usize = 16;
const EXAMPLE_INSTRUCTIONS: usize = 40;
/// Ways are told apart by so many bits, which bounds the memory of a long campaign.
const WAY_BITS: u32 = 18;
/// How much more often the family that is changed most comes than one that never is.
const PREFERENCE: u64 = 8;

/// A function that the optimizer changed, in a module of its own.
#[derive(Clone)]
pub(super) struct Example {
    pub(super) module: Module,
    pub(super) function: FuncId,
    /// Its instructions that were changed or removed: at least one.
    pub(super) changed: Vec<InstId>,
    /// Whether it is small and visible. If not, only its expressions are of use.
    pub(super) stands_alone: bool,
    family: Family,
    /// The operations of those.
    operations: Vec<String>,
    /// A digest of those, of the operations that came in their place, and of its rough form.
    way: u32,
}

/// For each family, how many instructions were tried, and how many cases were changed.
type Counts = [[u64; 2]; Family::ALL.len()];

/// What the chunks up to some point have taught.
#[derive(Clone, Default)]
pub(super) struct Lessons {
    pub(super) pace: Pace,
    counts: Counts,
    ways: FxHashSet<u32>,
    /// The latest ones.
    pub(super) examples: VecDeque<Example>,
}

/// What one chunk has to teach.
#[derive(Default)]
pub(super) struct Experience {
    pub(super) pace: Pace,
    counts: Counts,
    examples: Vec<Example>,
}

impl Lessons {
    pub(super) fn add(&mut self, experience: Experience) {
        self.pace = experience.pace;
        for (sum, more) in
            self.counts.as_flattened_mut().iter_mut().zip(experience.counts.as_flattened())
        {
            *sum += more;
        }
        self.examples.extend(
            experience.examples.into_iter().filter(|example| self.ways.insert(example.way)),
        );
        self.examples.drain(..self.examples.len().saturating_sub(EXAMPLES));
    }

    /// Shifts the odds towards the families that are changed most for what they cost.
    pub(super) fn weigh(&self, aim: &mut Aim) {
        let rate = |[tried, changed]: [u64; 2]| changed * 1_000_000 / (tried + 2_000);
        let best = self.counts.into_iter().map(rate).max().unwrap_or(0).max(1);
        aim.weigh(|family| {
            (1 + (PREFERENCE - 1) * rate(self.counts[family as usize]) / best) as u32
        });
    }
}

impl Example {
    /// Aims at new code that is like it.
    pub(super) fn steer(&self, aim: &mut Aim) {
        // Only kernels can be aimed at operations.
        let is_like = |family| {
            family == self.family || self.family == Family::Programs && family == Family::Peepholes
        };
        aim.weigh(|family| is_like(family).into());
        self.operations.iter().for_each(|operation| _ = aim.favour(operation));
    }
}

impl Experience {
    /// Notes a case, and what the optimizer made of it if it changed it. Mutants have no family.
    pub(super) fn note(
        &mut self,
        lessons: &Lessons,
        family: Option<Family>,
        source: &Module,
        changed: Option<&Module>,
    ) {
        if let Some(family) = family {
            self.counts[family as usize][0] += source.instruction_count() as u64;
            self.counts[family as usize][1] += u64::from(changed.is_some());
        }
        let (Some(target), family) = (changed, family.unwrap_or(Family::Peepholes)) else { return };
        for (id, function) in source.functions.iter() {
            if self.examples.len() == EXAMPLES_PER_CHUNK {
                return;
            }
            let size = function.instruction_count();
            let Some(after) = target.find_function(source.name_of(id)).filter(|_| size > 0) else {
                continue;
            };
            let stands_alone = !function.symbol.linkage.is_local() && size <= EXAMPLE_INSTRUCTIONS;
            let surplus = surplus([(source, function), (target, &target.functions[after])]);
            let [gone, came] = [1, -1].map(|sign| {
                let own = surplus.iter().filter(|entry| entry.1.signum() == sign);
                own.map(|entry| entry.0.0).collect::<BTreeSet<_>>()
            });
            let is_changed = |inst: &Inst| surplus[&shape(source, function, inst)] > 0;
            let insts =
                function.instructions().map(|entry| entry.1).filter(|inst| is_changed(inst));
            let form = stands_alone.then(|| (size.ilog2(), generality(insts)));
            let way = (FxBuildHasher.hash_one((&gone, &came, form)) % (1 << WAY_BITS)) as u32;
            let is_known = lessons.ways.contains(&way)
                || self.examples.iter().any(|example| example.way == way);
            if is_known || gone.is_empty() {
                continue;
            }
            let mut module = source.empty_like();
            let imported = Importer::new(source, &mut module).import([id.into()], |_, _| None);
            if let Some(copy) = imported.ok().and(module.find_function(source.name_of(id))) {
                let changed = (function.instructions().zip(module.functions[copy].inst_ids()))
                    .filter(|((_, inst), _)| is_changed(inst))
                    .map(|pair| pair.1)
                    .collect();
                let operations = gone.into_iter().map(str::to_owned).collect();
                let example = Example {
                    module,
                    function: copy,
                    changed,
                    stands_alone,
                    family,
                    operations,
                    way,
                };
                self.examples.push(example);
            }
        }
    }
}

/// Whether instructions have flags, and how many constants and other values they take. A special case
/// of a rewrite, which may well be right, must not stand for the general one.
fn generality<'a>(insts: impl Iterator<Item = &'a Inst>) -> (bool, [usize; 2]) {
    let (mut has_flags, mut operands) = (false, FxHashSet::<Value>::default());
    for inst in insts {
        has_flags |= !inst.flags.is_empty();
        operands.extend(&inst.operands);
    }
    let constants = operands.iter().filter(|operand| operand.as_const().is_some()).count();
    (has_flags, [constants.min(2), (operands.len() - constants).min(4)])
}

/// An instruction's operation, and a digest of its predicate, its flags and its operands' operations.
type Shape<'a> = (&'a str, u64);

fn shape<'a>(module: &'a Module, function: &Function, inst: &Inst) -> Shape<'a> {
    let operand = |value: &Value| match *value {
        Value::Inst(inst) => function[inst].op.keyword(),
        Value::Arg(_) => "parameter",
        Value::Const(_) => "constant",
    };
    let predicate = matches!(inst.op, Op::ICmp(_) | Op::FCmp(_)).then_some(&inst.op);
    let operands: Vec<_> = inst.operands.iter().map(operand).collect();
    (operation_name(module, inst), FxBuildHasher.hash_one((predicate, inst.flags, operands)))
}

/// How many more instructions of each shape the first function has than the second.
fn surplus<'a>(sides: [(&'a Module, &Function); 2]) -> FxHashMap<Shape<'a>, i32> {
    let mut surplus = FxHashMap::default();
    for ((module, function), sign) in sides.into_iter().zip([1, -1]) {
        for (_, inst) in function.instructions() {
            *surplus.entry(shape(module, function, inst)).or_default() += sign;
        }
    }
    surplus
}
