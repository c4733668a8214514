//! Builds a module: a few [kernels](kernel), or a program. A program gets its globals and a plan
//! for each function first, and then the bodies, callees first.
//!
//! Three kinds of bookkeeping keep the result defined and its attributes true:
//!
//! - every [`Val`](value::Val) carries a bound, and whether it may be undef or poison;
//! - every [`Pointer`](pointer::Pointer) carries what may be done through it;
//! - wherever a value crosses from one place to another (an argument, a result, a global, a phi), both
//!   sides keep to one [`Contract`](contract::Contract).
//!
//! Whatever a body computes and does not use is observed, so that a wrong value anywhere shows.

mod aggregate;
mod arguments;
mod attributes;
mod body;
mod call;
mod condition;
mod contract;
mod control;
mod effects;
mod float;
mod globals;
mod integer;
mod invoke;
mod kernel;
mod libm;
mod library;
mod loops;
mod memop;
mod memory;
mod observe;
mod plan;
mod pointer;
mod signature;
mod tail;
mod value;

use ir::{Flags, FuncId, Module, Symbol};
use smallvec::SmallVec;

use self::body::Frame;
use self::globals::Globals;
pub(crate) use self::kernel::{function_names, operation_names, statement_names};
use self::plan::Plan;
use self::value::Palette;
use crate::Config;
use crate::aim::Family;
use crate::edition::Edition;
use crate::features::{FEATURE_BYTES, Feature, Features};
use crate::pass::{Focus, Pass};
use crate::profile::Honesty;
use crate::rng::{RECORD, Rng, Tape};
use crate::target::Target;

// The layout of the input, in records.
pub(crate) const FOCUS_RECORD: usize = FEATURE_BYTES / RECORD;
pub(crate) const PIPELINE_RECORD: usize = FOCUS_RECORD + 1;
const PALETTE_RECORD: usize = PIPELINE_RECORD + 1;
const FIRST_OBJECT_RECORD: usize = PALETTE_RECORD + 1;
const OBJECTS: usize = 4;
const FIRST_CELL_RECORD: usize = FIRST_OBJECT_RECORD + OBJECTS;
const CELLS: usize = 5;
const FIRST_FUNCTION_RECORD: usize = FIRST_CELL_RECORD + CELLS;
const FUNCTIONS: usize = 7;
/// A function's plan, its attributes, its last return, and then its statements.
const FUNCTION_RECORDS: usize = 3 + STATEMENTS;
const STATEMENTS: usize = 14;
pub(crate) const RECORDS: usize = FIRST_FUNCTION_RECORD + FUNCTIONS * FUNCTION_RECORDS;

/// Everything known while a module is built. Each file of this folder adds the methods of one topic.
struct Generator<'a> {
    tape: Tape<'a>,
    /// The random numbers of the part that is being built.
    rng: Rng,
    config: &'a Config,
    focus: &'static Focus,
    /// The rows of the table of statements, each as many times as its weight says.
    menu: &'static [usize],
    features: Features,
    standalone: bool,
    llvm: u8,
    target: &'static Target,
    module: Module,
    palette: Palette,
    globals: Globals,
    /// In the order in which the bodies are built.
    plans: Vec<Plan>,
    frame: Frame,
    /// The intrinsics declared so far, by their names without types.
    intrinsics: Vec<(&'static str, FuncId)>,
    /// The rows of the table of statements that belong to the preset.
    stressed_statements: SmallVec<[usize; 8]>,
    /// Which of a flow's constants was used last.
    turn: usize,
}

pub(crate) fn module(
    tape: Tape,
    family: Family,
    focus: Pass,
    features: Features,
    config: &Config,
) -> Module {
    let mut rng = tape.rng(PALETTE_RECORD);
    let foreign = Target::foreign(&mut rng, config.foreign_target);
    let target = if features.has(Feature::ForeignTarget) { foreign } else { Target::usual() };
    let mut module = Module::default();
    module.triple = target.triple.map(|triple| module.ctx.intern_name(triple));
    module.layout = target.layout.clone();

    let mut generator = Generator {
        tape,
        palette: Palette::draw(&mut rng, features, target),
        rng,
        config,
        focus: focus.focus(),
        menu: body::menu(Edition::of(tape), focus),
        features,
        standalone: config.standalone,
        llvm: config.llvm,
        target,
        frame: Frame::idle(&mut module.ctx),
        module,
        globals: Globals::default(),
        plans: Vec::with_capacity(FUNCTIONS),
        stressed_statements: body::stressed_statements(features),
        turn: 0,
        intrinsics: Vec::new(),
    };
    if family == Family::Programs {
        generator.create_objects();
        generator.plan_functions();
        generator.create_cells();
        (0..generator.plans.len()).for_each(|index| generator.build_function(index));
    } else {
        generator.build_kernels(family);
    }
    generator.size_output();
    generator.module
}

impl Generator<'_> {
    fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// Whether to use a feature here. It draws even if the case lacks the feature, so that switching
    /// one feature leaves the other decisions as they were.
    fn uses(&mut self, feature: Feature, percent: u64) -> bool {
        self.leans_to(feature, percent) && self.has(feature)
    }

    /// True `percent` times in a hundred, and more often if the preset has the feature.
    fn leans_to(&mut self, feature: Feature, percent: u64) -> bool {
        let raised = (3 * percent).min(percent.midpoint(100));
        self.rng.chance(if self.features.stresses(feature) { raised } else { percent })
    }

    /// Whether to do here what only a preset with the feature does. It draws only in such a preset.
    fn stresses(&mut self, feature: Feature, percent: u64) -> bool {
        self.features.stresses(feature) && self.rng.chance(percent)
    }

    /// `flags`, if the release has them.
    fn flags_since(&self, release: u8, flags: Flags) -> Flags {
        if self.llvm >= release { flags } else { Flags::empty() }
    }

    fn symbol(&mut self, name: &str, linkage: ir::Linkage) -> Symbol {
        Symbol::new(self.module.ctx.intern_name(name), linkage)
    }

    fn honesty(&self) -> Honesty {
        if self.has(Feature::MalformedProfiles) {
            Honesty::Malformed
        } else if self.has(Feature::FalseProfiles) {
            Honesty::False
        } else {
            Honesty::Plausible
        }
    }
}
