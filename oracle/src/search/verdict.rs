//! What a search has shown once it ends.

use super::Search;
use crate::pair::interface::TARGET;
use crate::pair::names::{block_name, symbol_of};
use crate::report::{Reason, Report, Verdict, Witness};

const MOST_LISTED_BLOCKS: usize = 16;

impl Search<'_, '_> {
    pub(super) fn report(mut self, found: Option<Box<Witness>>) -> Report {
        let interface = self.runner.interface;
        let target = interface.modules[TARGET];
        let changed = &self.changes.blocks[TARGET];
        let unreached = changed
            .iter()
            .filter(|&&(function, block)| !self.runner.target().has_reached(function, block));
        self.counts.changed_blocks = changed.len() as u32;
        self.counts.unreached_blocks = unreached.clone().count() as u32;
        self.counts.skipped_entries =
            self.progress.iter().filter(|progress| progress.inputs == 0).count() as u32;
        let listed =
            if self.options.inputs == 0 || found.is_some() { 0 } else { MOST_LISTED_BLOCKS };
        let unreached_blocks = (unreached.take(listed))
            .map(|&(function, block)| {
                format!(
                    "@{}:%{}",
                    symbol_of(target, function.into()),
                    block_name(target, function, block)
                )
            })
            .collect();

        let verdict = match found {
            Some(witness) => Verdict::Counterexample(witness),
            None if self.agrees() => Verdict::Agree,
            None => {
                let obstacles =
                    self.focus.iter().filter_map(|&index| self.progress[index].obstacle.as_ref());
                Verdict::Inconclusive(
                    obstacles
                        .rev()
                        .max_by_key(|obstacle| obstacle.0)
                        .map_or(Reason::NoEntry, |obstacle| obstacle.1.clone()),
                )
            }
        };
        let inconclusive_entries = (interface.entries.iter().zip(self.progress))
            .filter(|(_, progress)| !progress.agrees() && verdict.witness().is_none())
            .filter_map(|(entry, progress)| Some((entry.name.to_string(), progress.obstacle?.1)))
            .collect();
        Report { verdict, counts: self.counts, inconclusive_entries, unreached_blocks }
    }
}
