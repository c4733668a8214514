//! A module to test with, and the reference passes to run on it.

use std::fmt;

use arbitrary::Unstructured;
use generator::{Aim, Config, Edition, Family};
use ir::{Dialect, Module};
use optimizer::{Pass, Pipeline};

use crate::shell::quote;

#[derive(Clone)]
pub struct Case {
    pub source: Module,
    pub pipeline: Pipeline,
    /// Whether the module's profile was measured by running it, and so is true.
    pub measured: bool,
    /// `None` unless it comes straight from the generator.
    pub family: Option<Family>,
}

/// A fuzzer's input starts with a byte that picks one pass, or else any of them in any order.
const AIMS: u8 = 8;

impl Case {
    /// The case for the generator's bytes, aimed at `passes`, or at all if there are none.
    pub fn generate(bytes: &[u8], passes: &[Pass], dialect: Dialect) -> Self {
        let aim = Aim::default().with_passes(passes.iter().map(|pass| pass.name()));
        Self::generate_with(bytes, &Config { aim, llvm: dialect.release(), ..Config::default() })
    }

    /// The case for the generator's bytes under any configuration.
    pub fn generate_with(bytes: &[u8], config: &Config) -> Self {
        let generated = generator::generate(&mut Unstructured::new(bytes), config);
        let pipeline = Pipeline::parse(&generated.passes.join(","), &generated.flags, None)
            .expect("the generator names real passes and flags");
        let mut source = generated.module;
        let measured = generated.measure_profile
            && oracle::measure_profile(&mut source, &oracle::Options::campaign());
        Self { source, pipeline, measured, family: Some(generated.family) }
    }

    /// Any module, under all the passes.
    pub(crate) fn of_module(source: Module) -> Self {
        let pipeline = Pipeline { passes: Pass::ALL.to_vec(), ..Pipeline::default() };
        Self { source, pipeline, measured: false, family: None }
    }

    /// The case that a fuzzer's input stands for. The bytes say everything, whichever target they came from.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::aimed(bytes, &[], Dialect::LATEST)
    }

    /// As [`Case::from_bytes`], but aimed at `passes` if there are any.
    pub fn aimed(bytes: &[u8], passes: &[Pass], dialect: Dialect) -> Self {
        let own = Self::aim(bytes);
        let passes = if passes.is_empty() { own.as_slice() } else { passes };
        Self::generate(bytes.get(1..).unwrap_or(&[]), passes, dialect)
    }

    /// The one pass that a fuzzer's input is for, unless it is for a whole pipeline.
    pub fn aim(bytes: &[u8]) -> Option<Pass> {
        Pass::ALL.get(usize::from(bytes.first()? % AIMS)).copied()
    }

    /// A fuzzer's input with the given aim, made from a seed.
    pub fn bytes_from_seed(seed: u64, aim: Option<Pass>) -> Vec<u8> {
        let first = Pass::ALL.iter().position(|&pass| Some(pass) == aim).unwrap_or(Pass::ALL.len());
        [vec![first as u8], generator::bytes_from_seed(seed, Edition::LATEST)].concat()
    }
}

/// A `.ll` file, whose first line is the command that checks it.
impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "; RUN: optwitness check %s {}\n{}",
            quote(self.pipeline.words()),
            ir::print(&self.source)
        )
    }
}
