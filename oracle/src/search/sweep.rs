//! Calling an entry with every combination of some values of its arguments.

use std::ops::ControlFlow::{self, Continue};

use interpreter::math::Format;

use super::invent::Extremity;
use super::{Search, Step, WORK_PER_INPUT};
use crate::input::{Datum, Sort};

/// The largest space of arguments that is enumerated: two bytes, with undef and poison.
const MOST_ENUMERATED: usize = 258 * 258;
/// Arguments of up to this many bits in all are enumerated first, with this much work for each input.
const NARROW_BITS: u32 = 12;
const NARROW_WORK: u64 = 500;
const WIDE_BITS: u32 = 16;
/// The most combinations of corner values, beyond which a sample is tried.
const MOST_CORNERS: usize = 700;
/// The most arguments that are poison in turn, and the most inputs for each.
const MOST_POISONED: usize = 8;

fn float_corners(format: Format) -> Vec<u128> {
    let positive = [0, format.infinity(), format.one(), format.next_down(format.infinity()), 1];
    let signed = positive.into_iter().flat_map(|bits| [bits, bits | format.sign_mask()]);
    signed.chain([format.quiet_nan()]).collect()
}

impl Search<'_, '_> {
    /// The bits of an entry's arguments, if they are all integers.
    fn bits_of_arguments(&self, index: usize) -> Option<u32> {
        let mut params = self.runner.interface.entries[index].params.iter().flatten();
        params.try_fold(0u32, |bits, sort| {
            matches!(sort, Sort::Int(_)).then(|| bits.saturating_add(sort.width()))
        })
    }

    /// Enumerates few bits, whatever the other entries have cost.
    pub(super) fn enumerate_narrow(&mut self, index: usize) -> Step {
        if let Some(1..=NARROW_BITS) = self.bits_of_arguments(index) {
            let chose = std::mem::take(&mut self.inventor.target_chooses);
            let is_all = self.enumerate(index, None)?;
            let varies = self.inventor.target_chooses || self.inventor.dictionary.visible.is_any();
            self.progress[index].is_exhausted = is_all && !varies && self.is_closed(index);
            self.inventor.target_chooses |= chose;
        }
        Continue(())
    }

    /// Enumerates some more, until `work` reaches `limit`.
    pub(super) fn enumerate_wide(&mut self, index: usize, limit: u64) -> Step {
        if self
            .bits_of_arguments(index)
            .is_some_and(|bits| (NARROW_BITS + 1..=WIDE_BITS).contains(&bits))
        {
            self.enumerate(index, Some(limit))?;
        }
        Continue(())
    }

    /// Calls an entry with all values of its arguments, and with undef and poison unless that makes too
    /// many. Says whether it got through all of that.
    fn enumerate(&mut self, index: usize, limit: Option<u64>) -> ControlFlow<(), bool> {
        let params = self.runner.interface.entries[index].params.iter().flatten();
        let size =
            params.clone().map(|sort| (1 << sort.width()) + 2).fold(1, usize::saturating_mul);
        if self.is_hurried() && size > 2 * self.options.inputs as usize {
            return Continue(false);
        }
        let undefined =
            &[Datum::Undef, Datum::Poison][..if size <= MOST_ENUMERATED { 2 } else { 0 }];
        let all = |sort: &Sort| {
            (0..1 << sort.width()).map(Datum::Bits).chain(undefined.iter().cloned()).collect()
        };
        let values: Vec<Vec<_>> = params.map(all).collect();
        let own = NARROW_WORK * values.iter().map(Vec::len).product::<usize>() as u64;
        let limit = limit.unwrap_or(
            self.runner.work
                + own
                    .max(u64::from(self.options.inputs) * WORK_PER_INPUT / self.focus.len() as u64),
        );
        let undecided = self.counts.undecided;
        let is_done = self.sweep(index, &values, MOST_ENUMERATED, limit)?;
        self.counts.enumerated_entries += u32::from(is_done && self.counts.undecided == undecided);
        Continue(is_done && !undefined.is_empty())
    }

    /// Many faults need two or three arguments at an extreme together, which chance rarely gives.
    pub(super) fn try_corners(&mut self, index: usize, limit: u64) -> Step {
        let corners = |&sort: &Sort| -> Vec<_> {
            let least = 1u128 << (sort.width().clamp(1, 128) - 1);
            let bits = match (sort, sort.format()) {
                (_, Some(format)) => float_corners(format),
                (Sort::Int(1), _) => vec![0, 1],
                (Sort::Int(_), _) => vec![0, 1, u128::MAX, least, least - 1],
                _ => Vec::new(),
            };
            bits.into_iter().map(|bits| sort.with_bits(bits).value).collect()
        };
        let values: Vec<_> =
            self.runner.interface.entries[index].params.iter().flatten().map(corners).collect();
        if values.iter().filter(|values| !values.is_empty()).count() > 1 {
            self.sweep(index, &values, MOST_CORNERS.min(self.options.inputs as usize / 8), limit)?;
        }
        Continue(())
    }

    /// Poison is harmless to a source that does not use it, as in a loop of no rounds or a `select` that
    /// takes the other side. So each argument is poison in turn, beside zeros and ones.
    pub(super) fn try_unused_poison(&mut self, index: usize, limit: u64) -> Step {
        let small = |sort: &Sort| match sort {
            Sort::Int(_) => vec![Datum::Bits(0), Datum::Bits(1)],
            _ => Vec::new(),
        };
        let params = &self.runner.interface.entries[index].params;
        let small: Vec<_> = params.iter().flatten().map(small).collect();
        if small.len() > 1 && !self.is_hurried() {
            for poisoned in 0..small.len().min(MOST_POISONED) {
                let mut values = small.clone();
                values[poisoned] = vec![Datum::Poison];
                self.sweep(
                    index,
                    &values,
                    MOST_POISONED.min(self.options.inputs as usize / 64),
                    limit,
                )?;
            }
        }
        Continue(())
    }

    /// Tries the combinations of `values`, or `most` of them, and says whether that was all. An argument
    /// without any keeps an ordinary value.
    fn sweep(
        &mut self,
        index: usize,
        values: &[Vec<Datum>],
        most: usize,
        limit: u64,
    ) -> ControlFlow<(), bool> {
        let mut input =
            self.inventor.fresh(&self.runner.interface.entries[index], Extremity::Ordinary);
        if self.is_closed(index) {
            self.keep_to_arguments(index, &mut input);
        }
        let size =
            values.iter().fold(1usize, |size, values| size.saturating_mul(values.len().max(1)));
        for mut number in 0..size.min(most) {
            if self.runner.work > limit || self.progress[index].is_settled() {
                return Continue(false);
            }
            for (scalar, values) in
                input.calls[0].args.iter_mut().zip(values).filter(|pair| !pair.1.is_empty())
            {
                let pick = if size > most {
                    self.inventor.rng.below(values.len())
                } else {
                    number % values.len()
                };
                scalar.value = values[pick].clone();
                number /= values.len();
            }
            self.attempt(index, input.clone(), self.fuel())?;
        }
        Continue(size <= most)
    }
}
