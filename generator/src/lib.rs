//! Random modules and profiles, and mutation of existing modules.
//!
//! Any bytes give a valid module that, on most inputs, ends soon and is defined. The generator has
//! no list of known faults: it composes features, and each case draws its own subset of them.
//!
//! This crate is internal to `optwitness` and promises no stable interface.

mod build;
mod features;
mod mutate;
mod numbers;
mod pass;
mod pipeline;
mod preset;
mod profile;
mod rng;
mod target;

use arbitrary::Unstructured;
use ir::Module;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::features::{Feature, Features};
pub use crate::mutate::{mutate, mutate_for};
use crate::pass::Pass;
use crate::rng::{RECORD, Tape};

/// The most bytes that [`generate`] reads.
pub const INPUT_LEN: usize = build::RECORDS * RECORD;

/// What to generate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The names of the passes that cases should make fire and should run; all five if empty.
    pub aim: Vec<String>,
    /// Whether the module is a program that prints the same on any correct implementation.
    pub standalone: bool,
    /// The LLVM release that must be able to express the module.
    pub llvm: u8,
}

impl Default for Config {
    fn default() -> Self {
        Self { aim: Vec::new(), standalone: false, llvm: 22 }
    }
}

/// A module, and how to optimize it.
#[derive(Clone, Debug)]
pub struct Case {
    pub module: Module,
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
    let mut aim: Vec<Pass> = Pass::ALL
        .into_iter()
        .filter(|pass| config.aim.iter().any(|name| name == pass.name()))
        .collect();
    if aim.is_empty() {
        aim = Pass::ALL.into();
    }
    let focus = tape.rng(build::FOCUS_RECORD).pick(&aim);
    let features = Features::draw(tape, focus, config);
    let measure_profile = features.has(Feature::Profiles) && features.has(Feature::MeasuredProfile);

    let mut rng = tape.rng(build::PIPELINE_RECORD);
    let passes = pipeline::passes(&mut rng, focus, &aim);
    Case {
        module: build::module(tape, focus, features, config),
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

/// Random input without a preset. Users keep seeds, so what it gives for one must not change.
pub fn plain_bytes_from_seed(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; INPUT_LEN];
    Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut bytes);
    bytes
}

/// The input that [`from_seed`] generates from, which may have a preset.
pub fn bytes_from_seed(seed: u64) -> Vec<u8> {
    let mut bytes = plain_bytes_from_seed(seed);
    bytes[preset::MARK_AT..][..preset::MARK.len()].copy_from_slice(&preset::MARK);
    bytes
}

/// The case with this number.
pub fn from_seed(seed: u64, config: &Config) -> Case {
    generate(&mut Unstructured::new(&bytes_from_seed(seed)), config)
}
