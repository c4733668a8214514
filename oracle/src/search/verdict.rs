//! What a search has shown once it ends: of each function, and so of the module.

use super::Search;
use super::progress::Rank;
use crate::input::WorldVersion;
use crate::pair::interface::{DESTRUCTORS, SOURCE, TARGET};
use crate::pair::names::{block_name, symbol_of};
use crate::report::{FunctionReport, Reason, Report, Verdict};

const MOST_LISTED_BLOCKS: usize = 16;

impl Search<'_, '_> {
    pub(super) fn report(mut self) -> Report {
        let interface = self.runner.interface;
        let target = interface.modules[TARGET];
        self.is_late = self.runner.is_out_of_time();
        for &index in self.focus.iter().filter(|_| self.is_late) {
            self.progress[index].note_lateness(&interface.entries[index].name);
        }
        let changed = &self.changes.blocks[TARGET];
        let unreached = changed.iter().filter(|&&(function, block)| {
            !self.runner.coverage[TARGET].has_reached(function, block)
        });
        self.counts.changed_blocks = changed.len() as u32;
        self.counts.unreached_blocks = unreached.clone().count() as u32;
        self.counts.skipped_entries =
            self.progress.iter().filter(|progress| progress.inputs == 0).count() as u32;
        let listed =
            if self.options.inputs == 0 || !self.wrong.is_empty() { 0 } else { MOST_LISTED_BLOCKS };
        let unreached_blocks = (unreached.take(listed))
            .map(|&(function, block)| {
                format!(
                    "@{}:%{}",
                    symbol_of(target, function.into()),
                    block_name(target, function, block)
                )
            })
            .collect();

        let (mut functions, mut inconclusive_entries, mut agrees) = (Vec::new(), Vec::new(), false);
        for (index, entry) in interface.entries.iter().enumerate() {
            let (is_focus, progress) =
                (self.focus.binary_search(&index).is_ok(), &self.progress[index]);
            let is_tried = self.wrong.is_empty() && progress.inputs > 0;
            if !is_focus && !is_tried && progress.witness.is_none() {
                continue;
            }
            let verdict = self.verdict_on(index);
            agrees |= is_focus && matches!(verdict, Verdict::Agree);
            if let Some(reason) = verdict.reason().filter(|_| is_tried) {
                inconclusive_entries.push((entry.name.to_string(), reason.clone()));
            }
            if progress.witness.is_some() || self.reaches_change && is_focus {
                functions.push(FunctionReport { name: entry.name.to_string(), verdict });
            }
        }
        let overlooked = self.overlooked();
        let verdict = self.verdict(agrees, &functions, &overlooked);
        functions.extend(overlooked);
        let doubt = functions.iter().find_map(|function| function.verdict.reason());
        let verdict = match (verdict, doubt) {
            (Verdict::Agree | Verdict::Inconclusive(_), _)
                if let Some(&global) = interface.repacked.first() =>
            {
                self.repacked(global)
            }
            (Verdict::Agree, Some(reason)) if self.options.strict => {
                Verdict::Inconclusive(reason.clone())
            }
            (verdict, _) => verdict,
        };
        Report {
            verdict,
            functions,
            counts: self.counts,
            inconclusive_entries,
            unreached_blocks,
            proofs: Default::default(),
        }
    }

    fn verdict_on(&self, index: usize) -> Verdict {
        let (entry, progress) = (&self.runner.interface.entries[index], &self.progress[index]);
        if let Some(witness) = &progress.witness {
            return Verdict::Counterexample(witness.clone());
        }
        if let Some(gain) =
            entry.target.and_then(|function| self.changes.gains.gained.get(&function))
        {
            return Verdict::Inconclusive(Reason::Unsupported(gain.clone()));
        }
        let interface = self.runner.interface;
        let is_used = |global: &&ir::GlobalId| {
            interface.modules[SOURCE].reachable([entry.source.into()]).contains(global)
        };
        if let Some(&global) = interface.repacked.iter().find(is_used) {
            return self.repacked(global);
        }
        match progress.doubt(self.reaches_change && self.focus.binary_search(&index).is_ok()) {
            None => Verdict::Agree,
            Some(Some((_, reason))) => Verdict::Inconclusive(reason.clone()),
            Some(None) => Verdict::Inconclusive(Reason::Unreached(format!(
                "no call of @{} ran changed code",
                entry.name
            ))),
        }
    }

    fn repacked(&self, global: ir::GlobalId) -> Verdict {
        let name = symbol_of(self.runner.interface.modules[SOURCE], global);
        Verdict::Inconclusive(Reason::Unsupported(format!(
            "the layout of the section of @{name}, whose alignment the target changes though LangRef forbids it"
        )))
    }

    /// The changed functions that are no entries, and that gain a promise or were not looked at.
    fn overlooked(&self) -> Vec<FunctionReport> {
        let interface = self.runner.interface;
        let reports = self.changes.functions.iter().filter_map(|&(old, new)| {
            let has_run = old.is_some_and(|old| self.looked_at[SOURCE].contains(&old))
                || self.looked_at[TARGET].contains(&new);
            let gain = self.changes.gains.gained.get(&new);
            // A run that shows a difference has looked at the code too.
            let is_suspect = self
                .wrong
                .iter()
                .filter_map(|&index| self.progress[index].witness.as_ref())
                .any(|witness| witness.target.path.binary_search(&(new, None)).is_ok());
            // A new function that no entry leads to changes nothing.
            if has_run && gain.is_none() || is_suspect || old.is_none() && !self.reaches_change {
                return None;
            }
            let name = symbol_of(interface.modules[TARGET], new.into()).to_string();
            let reason = gain.map_or_else(
                || match self.is_late {
                    true => Reason::out_of_time(&format!(
                        "an input reached the changed code of @{name}"
                    )),
                    false => {
                        Reason::Unreached(format!("no input reached the changed code of @{name}"))
                    }
                },
                |gain| Reason::Unsupported(gain.clone()),
            );
            interface
                .entry(&name)
                .is_none()
                .then_some(FunctionReport { name, verdict: Verdict::Inconclusive(reason) })
        });
        let destructors = (self.changes.destructors
            && self.program.is_none()
            && !self.has_exited
            && self.options.entries.is_empty())
        .then(|| {
            let reason = Reason::Unreached(
                "the list of destructors has changed, and no input that was compared ran them"
                    .into(),
            );
            FunctionReport { name: DESTRUCTORS.into(), verdict: Verdict::Inconclusive(reason) }
        });
        reports.chain(destructors).collect()
    }

    /// `agrees` says whether some entry on which it rests does.
    fn verdict(
        &self,
        agrees: bool,
        entries: &[FunctionReport],
        overlooked: &[FunctionReport],
    ) -> Verdict {
        let witnesses =
            self.wrong.iter().filter_map(|&index| self.progress[index].witness.as_ref());
        if let Some(witness) = witnesses.min_by_key(|witness| witness.needs.len()) {
            return Verdict::Counterexample(witness.clone());
        }
        let first_overlooked = overlooked.first().map(|function| function.verdict.clone());
        if !agrees {
            let obstacles = self
                .focus
                .iter()
                .filter_map(|&index| self.progress[index].doubt(self.reaches_change)?);
            let obstacle = obstacles
                .rev()
                .max_by_key(|obstacle| obstacle.0)
                .map(|obstacle| Verdict::Inconclusive(obstacle.1.clone()));
            let first = || entries.first().map(|function| function.verdict.clone());
            let gain = entries
                .iter()
                .map(|function| &function.verdict)
                .find(|verdict| matches!(verdict.reason(), Some(Reason::Unsupported(_))));
            return obstacle
                .or(gain.cloned())
                .or(first_overlooked.filter(|_| !self.focus.is_empty()))
                .or_else(first)
                .unwrap_or(Verdict::Inconclusive(Reason::NoEntry));
        }
        if !self.reaches_change {
            return first_overlooked.unwrap_or(Verdict::Agree);
        }
        let main = self.runner.interface.program(WorldVersion::LATEST).map(|(index, _)| index);
        match (main.filter(|index| self.focus.binary_search(index).is_ok()), self.program) {
            (None, _) | (_, Some(false)) => Verdict::Agree,
            // The function that the world played may be what would have run the rest.
            (_, Some(true)) => {
                let mut verdicts = overlooked.iter().map(|function| &function.verdict);
                verdicts
                    .find(|verdict| {
                        matches!(verdict.reason(), Some(Reason::Unreached(_) | Reason::Limit(_)))
                    })
                    .cloned()
                    .unwrap_or(Verdict::Agree)
            }
            (Some(main), None) => Verdict::Inconclusive(match &self.progress[main].obstacle {
                Some((Rank::Undefined, Reason::SourceUndefined(rule))) => {
                    Reason::SourceUndefined(format!("{rule}, when @main runs as a program"))
                }
                Some((_, reason)) => reason.clone(),
                None => Reason::Unreached("@main was not run as a program".into()),
            }),
        }
    }
}
