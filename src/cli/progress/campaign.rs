//! A campaign's counts so far, and each finding as it is made.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use harness::campaign::{Campaign, Observer, Tally};
use harness::triage::Found;
use indicatif::ProgressBar;

use super::{PAUSE, spinner};
use crate::cli::campaign_report;
use crate::cli::output::{self, counted};

pub struct CampaignProgress {
    bar: Option<ProgressBar>,
    started: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    tally: Tally,
    findings: usize,
    /// When the last line was shown.
    shown: Duration,
}

impl CampaignProgress {
    pub fn new(campaign: &Campaign) -> Self {
        if campaign.time.is_none() && campaign.cases.is_none() {
            output::note("fuzzing until Ctrl-C; --time or --cases sets an end");
        }
        Self { bar: spinner(""), started: Instant::now(), state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for CampaignProgress {
    fn progress(&self, more: &Tally) {
        let (mut state, elapsed) = (self.state(), self.started.elapsed());
        state.tally.add(more);
        // A log gets fewer lines the longer the campaign runs.
        let pause = if self.bar.is_some() {
            Duration::from_millis(100)
        } else {
            PAUSE.max(state.shown / 10)
        };
        if elapsed < state.shown + pause {
            return;
        }
        state.shown = elapsed;
        let rate = state.tally.cases as f64 / elapsed.as_secs_f64();
        let counts = format!(
            "{} cases, {rate:.0} a second, {}",
            state.tally.cases,
            counted(state.findings, "finding")
        );
        let fired = campaign_report::fired(&state.tally);
        match &self.bar {
            Some(bar) => bar.set_message(format!("{counts}\n      {fired}")),
            None => output::note(format!("{:>4}s {counts}; {fired}", elapsed.as_secs())),
        }
    }

    fn found(&self, finding: &Found) {
        self.state().findings += 1;
        let tell = || {
            output::note(format!(
                "{0}found{0:#} {1}",
                output::BAD,
                finding.stored.record.group.symptom
            ))
        };
        self.bar.as_ref().map_or_else(tell, |bar| bar.suspend(tell));
    }
}
