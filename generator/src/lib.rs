//! Random modules and profiles, and mutation of existing modules.
//!
//! Any bytes give a valid module, of one [`Family`], that on most inputs ends soon and is defined.
//! The generator has no list of known faults: it composes features, and each case draws its own
//! subset of them.
//!
//! This crate is internal to `optwitness` and promises no stable interface.

mod aim;
mod build;
mod edition;
mod features;
mod mutate;
mod numbers;
mod opcodes;
mod pass;
mod pipeline;
mod preset;
mod profile;
mod rng;
mod target;
mod without;

use arbitrary::Unstructured;
use ir::Module;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub use crate::aim::{Aim, Family, UnknownName};
pub use crate::edition::Edition;
use crate::features::{Feature, Features};
pub use crate::mutate::{isolate, mutate, mutate_for, mutate_function, splice};
pub use crate::opcodes::operation_name;
use crate::pass::Pass;
use crate::rng::{RECORD, Tape};
pub use crate::without::Without;

/// The most bytes that [`generate`] reads.
pub const INPUT_LEN: usize = build::RECORDS * RECORD;

/// What to generate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub aim: Aim,
    /// What a module of the latest edition must not have.
    pub without: Without,
    /// The number of the one target that modules have if they do not have the usual one. Modules
    /// for one target can share a start of an optimizer.
    pub foreign_target: Option<usize>,
    /// Whether the module is a program that prints the same on any correct implementation.
    pub standalone: bool,
    /// The LLVM release that must be able to express the module.
    pub llvm: u8,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            aim: Aim::default(),
            without: Without::default(),
            foreign_target: None,
            standalone: false,
            llvm: 22,
        }
    }
}

/// A module, and how to optimize it.
#[derive(Clone, Debug)]
pub struct Case {
    pub module: Module,
    pub family: Family,
    /// The names of the passes, in order.
    pub passes: Vec<&'static str>,
    /// The passes' flags, as on `opt`'s command line.
    pub flags: Vec<String>,
    /// Whether the module should first be given a profile by running it.
    pub measure_profile: bool,
}

/// The case for the next [`INPUT_LEN`] bytes of `input`. Missing bytes count as zero, and zero bytes
/// leave parts of the module out.
pub fn generate(input: &mut Unstructured, config: &Config) -> Case {
    let tape = Tape(input.bytes(input.len().min(INPUT_LEN)).unwrap_or_default());
    let mut case = generate_any(tape, config);
    // If too little of a module is left, other bytes get their turn.
    let mut seeds = tape.rng(build::FOCUS_RECORD);
    for _ in 0..ATTEMPTS {
        if config.without.prune(&mut case.module) {
            return case;
        }
        case = generate_any(Tape(&bytes_from_seed(seeds.bits(), Edition::LATEST)), config);
    }
    config.without.prune(&mut case.module);
    case
}

/// How many modules are made in search of one without certain constructs.
const ATTEMPTS: usize = 100;

fn generate_any(tape: Tape, config: &Config) -> Case {
    let (aim, mut rng) = (config.aim.passes(), tape.rng(build::FOCUS_RECORD));
    let focus = rng.pick(&aim);
    let has_families = Edition::of(tape) >= Edition::Families && !config.standalone;
    let family = if has_families {
        config.aim.draw(&mut rng, |family| !config.without.has(family.name()))
    } else {
        Family::Programs
    };
    let features = Features::draw(tape, focus.focus(), config);
    let measure_profile = family == Family::Programs
        && features.has(Feature::Profiles)
        && features.has(Feature::MeasuredProfile);

    let mut rng = tape.rng(build::PIPELINE_RECORD);
    let passes = pipeline::passes(&mut rng, focus, &aim);
    Case {
        module: build::module(tape, family, focus, features, config),
        family,
        flags: pipeline::flags(
            &mut rng,
            &passes,
            features.has(Feature::PassFlags),
            measure_profile,
        ),
        passes: passes.into_iter().map(Pass::name).collect(),
        measure_profile,
    }
}

/// Random input of an edition. Users keep seeds, so what it gives for one must not change.
pub fn bytes_from_seed(seed: u64, edition: Edition) -> Vec<u8> {
    let mut bytes = vec![0; INPUT_LEN];
    Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut bytes);
    edition.mark(&mut bytes);
    bytes
}

/// The case with this number.
pub fn from_seed(seed: u64, edition: Edition, config: &Config) -> Case {
    generate(&mut Unstructured::new(&bytes_from_seed(seed, edition)), config)
}
