//! What the reference passes could still do to the outputs: a count and a small example of each sort.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ir::Module;
use optimizer::{Pass, Pipeline};

use super::{Campaign, Tally};
use crate::optimizer::print_for;
use crate::reduce::{Budget, Stop, Test, reduce};
use crate::{Case, Error, Response, Settings, files, with_callback};

/// The most runs of the optimizer for one example.
const RUNS: u64 = 400;
/// Under `--time`, the examples together may take this long after it.
const OVERTIME: Duration = Duration::from_secs(10);

impl Campaign {
    fn leftovers(&self, target: &Module) -> impl Iterator<Item = (String, u64)> + use<> {
        let own = &self.pipeline.passes;
        let passes = if own.is_empty() { Pass::ALL.to_vec() } else { own.clone() };
        let statistics = Pipeline { passes, ..Pipeline::default() }.leftovers(target).statistics;
        statistics
            .into_iter()
            .map(|one| (format!("{}: {}", one.pass.name(), one.what), one.count as u64))
    }

    pub(super) fn count_missed(&self, case: &Case, target: &Module, tally: &mut Tally) {
        let mut shared = None;
        for (sort, count) in self.leftovers(target) {
            *tally.missed.entry(sort.clone()).or_default() += count;
            let share = || Arc::clone(shared.get_or_insert_with(|| Arc::new(case.clone())));
            tally.missed_cases.entry(sort).or_insert_with(share);
        }
    }

    /// A sort that showed only in a batch gets no file.
    pub(super) fn store_missed(&self, tally: &Tally) -> Result<BTreeMap<String, PathBuf>, Error> {
        let (folder, mut stored) = (self.out.join("missed"), BTreeMap::new());
        for (sort, case) in &tally.missed_cases {
            let deadline =
                self.time.map(|_| Instant::now() + OVERTIME / tally.missed_cases.len() as u32);
            let budget = Budget {
                deadline,
                runs: Some(if self.reduce { RUNS } else { 1 }),
                ..Budget::default()
            };
            let Some(text) = self.example(sort, case, budget)? else { continue };
            let words = sort
                .split(|letter: char| !letter.is_ascii_alphanumeric())
                .filter(|word| !word.is_empty());
            let path = folder.join(words.collect::<Vec<_>>().join("-") + ".ll");
            files::make_folder(&folder)?;
            files::write(&path, format!("; missed: {sort}\n{text}"))?;
            stored.insert(sort.clone(), path);
        }
        Ok(stored)
    }

    /// The reducer keeps a crash, so it is given an optimizer that fails where the real one misses this.
    fn example(&self, sort: &str, case: &Case, budget: Budget) -> Result<Option<String>, Error> {
        let optimizer = self.optimizer(case);
        let misses = |text: &str| {
            let target =
                optimizer.optimize(&ir::read(text.as_bytes()).ok()?, Some(text.as_bytes()));
            self.leftovers(&target.ok()?.ok()?.module).find(|found| found.0 == sort)
        };
        let ask = |text: &str| {
            misses(text).map_or(Response::Declined, |found| Response::Failure(found.0))
        };
        let reduced = with_callback(Some(self.dialect), ask, |stand_in| {
            let test = Test::Optimizer(stand_in, Settings::default());
            Ok(reduce(&case.source, None, test, budget, &mut |_, _| Ok(()))?
                .ok()
                .map(|reduction| (reduction.best.module, reduction.stop)))
        })?;
        match reduced {
            Err(Error::Declined { .. }) => Ok(None),
            reduced => reduced?
                .map(|(module, stop)| {
                    let caveat = if stop == Stop::Minimal { "" } else { "; not fully reduced\n" };
                    Ok(format!("{caveat}{}", print_for(&module, self.dialect)?))
                })
                .transpose(),
        }
    }
}
