//! Sets of byte offsets.

use std::collections::BTreeMap;
use std::ops::Range;

/// Ranges that neither overlap nor touch: the end of each, by its start.
#[derive(Clone, Debug, Default)]
pub(crate) struct Intervals(BTreeMap<u64, u64>);

impl Intervals {
    pub fn insert(&mut self, mut range: Range<u64>) {
        while let Some((&start, end)) = self.0.range_mut(..=range.end).next_back()
            && *end >= range.start
        {
            range.end = range.end.max(*end);
            if start <= range.start {
                *end = range.end;
                return;
            }
            self.0.remove(&start);
        }
        self.0.insert(range.start, range.end);
    }

    pub fn remove(&mut self, range: Range<u64>) {
        while let Some(old) = self.last_overlapping(&range) {
            self.0.remove(&old.start);
            let rests = [(old.start, range.start), (range.end, old.end)];
            self.0.extend(rests.into_iter().filter(|(start, end)| start < end));
        }
    }

    pub fn overlaps(&self, range: &Range<u64>) -> bool {
        self.last_overlapping(range).is_some()
    }

    pub fn covers(&self, range: &Range<u64>) -> bool {
        self.last_overlapping(range)
            .is_some_and(|own| own.start <= range.start && range.end <= own.end)
    }

    fn last_overlapping(&self, range: &Range<u64>) -> Option<Range<u64>> {
        let (&start, &end) = self.0.range(..range.end).next_back()?;
        (end > range.start).then_some(start..end)
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().map(|(&start, &end)| start..end)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Intervals;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn they_hold_what_a_bit_set_holds(edits in prop::collection::vec((any::<bool>(), 0..50u64, 1..12u64), 0..20)) {
            let (mut intervals, mut bits) = (Intervals::default(), 0u64);
            for (insert, start, length) in edits {
                let edited = ((1 << length) - 1) << start;
                prop_assert_eq!(intervals.overlaps(&(start..start + length)), bits & edited != 0);
                if insert {
                    intervals.insert(start..start + length);
                    bits |= edited;
                } else {
                    intervals.remove(start..start + length);
                    bits &= !edited;
                }
                prop_assert_eq!(intervals.ranges().flatten().map(|at| 1u64 << at).sum::<u64>(), bits);
            }
        }
    }
}
