//! The size of a reduction's best module so far.

use std::time::Instant;

use harness::reduce::Progress;
use indicatif::ProgressBar;

use super::{PAUSE, spinner};
use crate::cli::output::{self, counted};

pub struct ReductionProgress {
    bar: Option<ProgressBar>,
    /// When the last plain line was shown.
    shown: Option<Instant>,
}

impl ReductionProgress {
    pub fn new() -> Self {
        Self { bar: spinner("looking for the fault"), shown: None }
    }

    pub fn show(&mut self, progress: &Progress, is_better: bool) {
        let line = || {
            format!(
                "{} after {}",
                counted(progress.module.instruction_count(), "instruction"),
                counted(progress.runs as usize, "run")
            )
        };
        match &self.bar {
            Some(bar) if is_better || progress.runs.is_multiple_of(16) => bar.set_message(line()),
            None if self.shown.is_none_or(|shown| shown.elapsed() >= PAUSE) => {
                self.shown = Some(Instant::now());
                output::note(line());
            }
            _ => {}
        }
    }
}
