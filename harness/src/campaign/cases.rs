//! Where a campaign's cases come from: the generator, or mutants of the user's modules.

use std::path::{Path, PathBuf};

use arbitrary::Unstructured;
use ir::Module;
use optimizer::{Pass, Pipeline};

use super::Campaign;
use super::learning::Lessons;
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

    fn pick(&self, number: u64) -> &(PathBuf, Module) {
        &self.modules[(number % self.modules.len() as u64) as usize]
    }
}

impl Campaign {
    pub(super) fn case(&self, number: u64, _: &Lessons) -> Case {
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), self.seed);
        let bytes = generator::bytes_from_seed(seed);
        let mut case = match &self.from {
            None => Case::generate(&bytes, &self.pipeline.passes, self.dialect),
            Some(seeds) => {
                let mut source = seeds.pick(number).1.clone();
                // The first round tries each module as it is.
                if number >= seeds.modules.len() as u64 {
                    let input = &mut Unstructured::new(&bytes);
                    generator::mutate_for(&mut source, input, self.dialect.release());
                }
                Case {
                    source,
                    pipeline: Pipeline { passes: Pass::ALL.to_vec(), ..Pipeline::default() },
                    measured: false,
                }
            }
        };
        case.pipeline.override_with(&self.pipeline);
        case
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
