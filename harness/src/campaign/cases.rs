//! Where a campaign's cases come from: the generator, the user's modules, or earlier cases.

use std::path::{Path, PathBuf};

use arbitrary::Unstructured;
use generator::{Config, Edition, Family};
use ir::{Importer, Module};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Campaign;
use super::learning::{Example, Lessons};
use crate::finding::Origin;
use crate::{Case, Error, Optimizer, files};

/// The modules of `--from`.
pub struct Seeds {
    modules: Vec<(PathBuf, Module)>,
    /// Why each of the other `.ll` files was left out.
    pub rejected: Vec<Error>,
}

impl Seeds {
    /// Reads a `.ll` file, or all of them below a folder. At least one must be valid.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut seeds = Self { modules: Vec::new(), rejected: Vec::new() };
        for file in files::find(path, |file| {
            file == path
                || file.extension().is_some_and(|extension| extension == "ll" || extension == "bc")
        })? {
            match files::read_module(&file) {
                Ok((_, module)) => seeds.modules.push((file, module)),
                Err(error) => seeds.rejected.push(error),
            }
        }
        if seeds.modules.is_empty() {
            let first =
                seeds.rejected.first().map(|error| format!("\n{error}")).unwrap_or_default();
            return Err(Error::Format {
                path: path.to_owned(),
                problem: format!("there is no valid .ll file to mutate{first}"),
            });
        }
        Ok(seeds)
    }

    /// The first round tries each module as it is. Then come mutants, and other modules into which
    /// parts of it are spliced.
    fn derive(&self, number: u64, draw: &mut Draws, config: &Config) -> Module {
        let own = &self.pick(number).1;
        if number < self.modules.len() as u64 {
            return own.clone();
        }
        let (mut module, splices) = match draw.below(10) {
            0..=5 => (own.clone(), 0),
            6..=7 => (self.pick(draw.bits()).1.clone(), 1),
            _ => (generator::generate(&mut Unstructured::new(&draw.bytes()), config).module, 4),
        };
        for _ in 0..splices {
            generator::splice(&mut module, own, draw.bits());
        }
        generator::mutate_for(&mut module, &mut Unstructured::new(&draw.bytes()), config.llvm);
        module
    }

    fn pick(&self, number: u64) -> &(PathBuf, Module) {
        &self.modules[(number % self.modules.len() as u64) as usize]
    }
}

/// Against a command, so many cases in a row have one target beside the usual one.
const CASES_PER_TARGET: u64 = 512;
/// How many mutants make up a case.
const MUTANTS: usize = 7;

/// Random numbers for the choices about one case.
struct Draws(u64);

impl Draws {
    fn bits(&mut self) -> u64 {
        self.0 = xxh3_64_with_seed(&[], self.0);
        self.0
    }

    fn below(&mut self, limit: usize) -> usize {
        self.bits().checked_rem(limit as u64).unwrap_or(0) as usize
    }

    fn bytes(&mut self) -> Vec<u8> {
        generator::bytes_from_seed(self.bits(), Edition::LATEST)
    }
}

/// Either gives a module of mutants of an example, or aims the generator by the lessons.
fn learnt(lessons: &Lessons, draw: &mut Draws, config: &mut Config) -> Option<Module> {
    // A small example is cheaper to run, and hides less.
    let drawn = (0..2).filter_map(|_| lessons.examples.get(draw.below(lessons.examples.len())));
    let Some(example) = drawn.min_by_key(|example| example.module.instruction_count()) else {
        lessons.weigh(&mut config.aim);
        return None;
    };
    match draw.below(10) {
        0..=2 => {
            let mutants = mutants(example, lessons, draw, config.llvm);
            return (mutants.instruction_count() > 0).then_some(mutants);
        }
        3..=4 => example.steer(&mut config.aim),
        _ => lessons.weigh(&mut config.aim),
    }
    None
}

/// Variations on an example's function, or on just an expression that was changed in it.
fn mutants(example: &Example, lessons: &Lessons, draw: &mut Draws, llvm: u8) -> Module {
    let mut mutants = example.module.empty_like();
    for index in 0..MUTANTS {
        let (mut mutant, mut function) = (example.module.clone(), example.function);
        let root = example.changed[draw.below(example.changed.len())];
        match if example.stands_alone { draw.below(16) } else { 2 } {
            0..=1 => {
                let donor = &lessons.examples[draw.below(lessons.examples.len())];
                generator::splice(&mut mutant, &donor.module, draw.bits());
            }
            2..=8 => {
                function = generator::isolate(&mut mutant, function, root, draw.bits())
                    .unwrap_or(function);
            }
            _ => {}
        }
        if function == example.function && !example.stands_alone {
            continue;
        }
        if function == example.function || draw.below(2) == 0 {
            generator::mutate_function(&mut mutant, function, draw.bits(), llvm);
        }
        // A mutant that disagrees with the others about a declaration is left out.
        let _ = Importer::new(&mutant, &mut mutants).import([function.into()], |global, name| {
            (!mutant.is_declaration(global)).then(|| format!("{name}.{index}").into_bytes())
        });
    }
    mutants
}

impl Campaign {
    pub(super) fn case(&self, number: u64, lessons: &Lessons) -> Case {
        let draw = &mut Draws(xxh3_64_with_seed(&number.to_le_bytes(), self.seed));
        let mut config = Config {
            aim: self.aim.clone(),
            without: self.without.clone(),
            foreign_target: self
                .against
                .is_some()
                .then_some((self.seed.wrapping_add(number / CASES_PER_TARGET) % 1024) as usize),
            standalone: false,
            llvm: self.dialect.release(),
        };
        let derived = match &self.from {
            Some(seeds) => Some(seeds.derive(number, draw, &config)),
            None => learnt(lessons, draw, &mut config),
        };
        let derived =
            derived.and_then(|mut source| self.without.prune(&mut source).then_some(source));
        let mut case = match derived {
            Some(source) => Case::of_module(source),
            None => Case::generate_with(&draw.bytes(), &config),
        };
        case.pipeline.override_with(&self.pipeline);
        case
    }

    /// How many inputs a case gets after the first few. A command makes a case dear, so it pays to
    /// spend about as much again on them: many where runs are short, and few where they are long.
    pub(super) fn inputs(&self, case: &Case) -> u32 {
        match case.family {
            _ if self.against.is_none() => 0,
            // With planted faults, four times as many find a tenth more, in twice the time.
            Some(Family::Programs) => 8,
            // Such passes seldom do more to a kernel than fold a constant.
            _ if self.aim.is_for_reference_passes() => 16,
            Some(Family::Loops) => 24,
            Some(Family::Vectors | Family::Memory | Family::Library) => 48,
            Some(Family::Peepholes | Family::Branches) => 160,
            None if self.from.is_some() => 24,
            None => 160,
        }
    }

    pub(super) fn optimizer(&self, case: &Case) -> Optimizer {
        self.against
            .clone()
            .map_or_else(|| Optimizer::Reference(case.pipeline.clone()), Optimizer::External)
    }

    pub(super) fn origin(&self, number: u64) -> Origin {
        let from = self.from.as_ref().map(|seeds| seeds.pick(number).0.display().to_string());
        Origin {
            seed: self.seed,
            case: number,
            from,
            optwitness: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }
}
