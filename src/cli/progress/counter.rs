//! How many of some like things are done.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use indicatif::ProgressBar;

use super::{PAUSE, spinner};
use crate::cli::output::{self, counted};

pub struct Counter {
    bar: Option<ProgressBar>,
    noun: &'static str,
    total: Option<usize>,
    /// How many are done, and when the last plain line was shown.
    state: Mutex<(usize, Instant)>,
}

impl Counter {
    pub fn new(noun: &'static str, total: Option<usize>) -> Self {
        Self { bar: spinner(""), noun, total, state: Mutex::new((0, Instant::now())) }
    }

    /// Counts one more. `news` is shown at once.
    pub fn add(&self, news: Option<String>) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.0 += 1;
        let line = counted(state.0, self.noun)
            + &self.total.map(|total| format!(" of {total}")).unwrap_or_default();
        match &self.bar {
            Some(bar) => {
                news.iter().for_each(|news| bar.suspend(|| output::note(news)));
                bar.set_message(line);
            }
            None => {
                news.iter().for_each(output::note);
                if state.1.elapsed() >= PAUSE {
                    state.1 = Instant::now();
                    output::note(line);
                }
            }
        }
    }
}
