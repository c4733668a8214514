//! The order in which edits are tried.

use std::ops::Range;

use super::steps::{STEPS, Step};
use crate::Error;

/// Stretches of some places, from the last one back, as uses come after definitions: first all the
/// places at once, then halves, and so on down to single ones.
#[derive(Clone, Copy)]
struct Stretches {
    places: usize,
    width: usize,
    end: usize,
}

impl Stretches {
    fn new(places: usize) -> Self {
        Self { places, width: places, end: places }
    }

    /// The last stretch has led to a module with this many places.
    fn resize(&mut self, places: usize) {
        (self.places, self.end) = (places, self.end.min(places));
    }
}

impl Iterator for Stretches {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        while self.end == 0 && self.width > 0 {
            // Among a few places, halving costs more runs than it saves.
            self.width = match self.width.min(self.places.max(2)) {
                0 | 1 => 0,
                2..=6 => 1,
                wider => wider.div_ceil(2),
            };
            self.end = self.places;
        }
        let stretch = self.end.saturating_sub(self.width)..self.end;
        self.end = stretch.start;
        (self.width > 0).then_some(stretch)
    }
}

/// A point in the order. A copy can run ahead, on the guess that no edit on the way succeeds.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    level: usize,
    step: usize,
    stretches: Option<Stretches>,
    /// Whether a step of this level has succeeded.
    has_gained: bool,
}

impl Cursor {
    /// `places` counts those of a step in the best module.
    pub(super) fn next(
        &mut self,
        mut places: impl FnMut(&Step) -> usize,
    ) -> Option<(&'static Step, Range<usize>)> {
        loop {
            let Some(step) = STEPS.get(self.level)?.get(self.step) else {
                // Fine steps have many places, so they wait until the coarse ones have nothing left to do.
                let level = if self.has_gained { 0 } else { self.level + 1 };
                *self = Self { level, ..Self::default() };
                continue;
            };
            match self.stretches.get_or_insert_with(|| Stretches::new(places(step))).next() {
                Some(stretch) => return Some((step, stretch)),
                None => (self.step, self.stretches) = (self.step + 1, None),
            }
        }
    }

    /// Takes note that the last edit has given a new best module.
    pub(super) fn succeeded(&mut self, places: impl FnOnce(&Step) -> usize) {
        self.has_gained = true;
        let places = places(&STEPS[self.level][self.step]);
        self.stretches.iter_mut().for_each(|stretches| stretches.resize(places));
    }

    pub(super) fn level(self) -> usize {
        self.level + 1
    }
}

/// Takes stretches out of a list for as long as `accepts` agrees to what is left.
pub(super) fn thin<T: Clone>(
    mut items: Vec<T>,
    mut accepts: impl FnMut(&[T]) -> Result<bool, Error>,
) -> Result<(), Error> {
    let mut before = usize::MAX;
    while items.len() < before {
        before = items.len();
        let mut stretches = Stretches::new(before);
        while let Some(stretch) = stretches.next() {
            let rest = [&items[..stretch.start], &items[stretch.end..]].concat();
            if accepts(&rest)? {
                items = rest;
                stretches.resize(items.len());
            }
        }
    }
    Ok(())
}
