//! Hands out the chunks, each with what earlier ones have taught.
//!
//! A chunk draws on a fixed set of earlier chunks, and waits for them if need be. So what it is
//! depends neither on the number of workers nor on their speed.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::learning::{Experience, Lessons};
use super::{Campaign, Clock};

/// A chunk draws on the first half of those before it, and on all but this many. So no more than
/// these run at once against a command.
const LAG: u64 = 128;

#[derive(Default)]
pub(super) struct Schedule {
    next: u64,
    /// How many assignments there have been.
    count: u64,
    /// What is left of the latest chunk. Near the end of the time, one is handed out in pieces.
    rest: Range<u64>,
    lessons: Arc<Lessons>,
    /// The experience of the latest chunks, oldest first, which is not in the lessons yet.
    awaited: VecDeque<Receiver<Experience>>,
}

pub(super) struct Assignment {
    pub(super) number: u64,
    /// The places of its cases within the shard.
    pub(super) places: Range<u64>,
    pub(super) lessons: Arc<Lessons>,
    pub(super) report: Sender<Experience>,
}

impl Schedule {
    pub(super) fn next(&mut self, campaign: &Campaign, clock: &Clock) -> Option<Assignment> {
        let (report, experience) = mpsc::channel();
        if self.rest.is_empty() {
            self.rest = campaign.places(self.next)?;
            while self.awaited.len() as u64 > LAG.min(self.next / 2) {
                // A chunk that failed has nothing to teach.
                if let Ok(experience) = self.awaited.pop_front()?.recv() {
                    Arc::make_mut(&mut self.lessons).add(experience);
                }
            }
            self.awaited.extend(campaign.against.is_some().then_some(experience));
            self.next += 1;
        }
        let places =
            self.rest.start..self.rest.end.min(self.rest.start.saturating_add(clock.room()));
        if places.is_empty() {
            return None;
        }
        (self.rest.start, self.count) = (places.end, self.count + 1);
        Some(Assignment { number: self.count - 1, places, lessons: self.lessons.clone(), report })
    }
}

impl Campaign {
    /// The first chunks are small, so that results come at once.
    fn places(&self, chunk: u64) -> Option<Range<u64>> {
        // Starting a process costs as much as fifty cases, and a chunk needs a start for each target.
        // Twice as many at a time would take a job over 200 MB.
        let (early, usual): (&[u64], u64) = match (&self.against, self.batch) {
            (None, _) => (&[8, 16, 32], 64),
            (Some(_), None) => (&[64, 192, 256], 512),
            (Some(_), Some(size)) => (&[], 64u64.next_multiple_of(size as u64)),
        };
        let start = |chunk: u64| {
            let later = chunk.saturating_sub(early.len() as u64);
            early[..(chunk - later) as usize].iter().sum::<u64>() + later * usual
        };
        let own = self.cases.map_or(u64::MAX, |all| {
            all.saturating_sub(self.shard.index).div_ceil(self.shard.count)
        });
        Some(start(chunk)..start(chunk + 1).min(own)).filter(|places| !places.is_empty())
    }
}
