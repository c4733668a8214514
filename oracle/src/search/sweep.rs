//! Calling an entry with every combination of some values of its arguments.

use std::ops::ControlFlow::{self, Continue};

use interpreter::math::Format;

use super::invent::Extremity;
use super::{FUEL, Search, Step};
use crate::input::{Datum, Sort};

/// The largest space of arguments that is enumerated: two bytes, with undef and poison.
const MOST_ENUMERATED: usize = 258 * 258;
/// The most combinations of corner values, beyond which a sample is tried.
const MOST_CORNERS: usize = 700;

fn float_corners(format: Format) -> Vec<u128> {
    let positive = [0, format.infinity(), format.one(), format.next_down(format.infinity()), 1];
    let signed = positive.into_iter().flat_map(|bits| [bits, bits | format.sign_mask()]);
    signed.chain([format.quiet_nan()]).collect()
}

impl Search<'_, '_> {
    /// Calls an entry with all values of its arguments, if they are few, until `work` reaches `limit`.
    pub(super) fn enumerate(&mut self, index: usize, limit: u64) -> Step {
        let all = |&sort: &Sort| match sort {
            Sort::Int(width @ ..=16) => Some(
                (0..1 << width).map(Datum::Bits).chain([Datum::Undef, Datum::Poison]).collect(),
            ),
            _ => None,
        };
        let params = self.runner.interface.entries[index].params.iter().flatten();
        let bits: u32 = params.clone().map(|sort| sort.width().min(32)).take(32).sum();
        let Some(values) = (1..=16)
            .contains(&bits)
            .then(|| params.map(all).collect::<Option<Vec<Vec<_>>>>())
            .flatten()
        else {
            return Continue(());
        };
        let undecided = self.counts.undecided;
        if values.iter().map(Vec::len).product::<usize>() <= MOST_ENUMERATED
            && self.sweep(index, &values, MOST_ENUMERATED, limit)?
        {
            self.counts.enumerated_entries += u32::from(self.counts.undecided == undecided);
        }
        Continue(())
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
            self.attempt(index, input.clone(), FUEL.min(self.options.fuel))?;
        }
        Continue(size <= most)
    }
}
