//! Sets of byte offsets.

use std::ops::Range;

/// Sorted ranges that neither overlap nor touch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Intervals(Vec<Range<u64>>);

impl Intervals {
    pub fn insert(&mut self, range: Range<u64>) {
        let first = self.0.partition_point(|old| old.end < range.start);
        let after = self.0.partition_point(|old| old.start <= range.end);
        let merged = (self.0[first..after].iter())
            .fold(range, |all, old| all.start.min(old.start)..all.end.max(old.end));
        self.0.splice(first..after, [merged]);
    }

    pub fn remove(&mut self, range: Range<u64>) {
        let first = self.0.partition_point(|old| old.end <= range.start);
        let after = self.0.partition_point(|old| old.start < range.end);
        if first < after {
            let rests = [self.0[first].start..range.start, range.end..self.0[after - 1].end];
            self.0.splice(first..after, rests.into_iter().filter(|rest| !rest.is_empty()));
        }
    }

    pub fn overlaps(&self, range: &Range<u64>) -> bool {
        let first = self.0.partition_point(|old| old.end <= range.start);
        self.0.get(first).is_some_and(|old| old.start < range.end)
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().cloned()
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
