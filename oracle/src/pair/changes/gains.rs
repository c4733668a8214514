//! The places at which agreement shows nothing, because they turn on what is not modelled.

use ir::support::Support;
use ir::{BlockId, FuncId, GlobalId, Module};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::{Fingerprints, fingerprint};
use super::{barriers, captures};
use crate::pair::gaps::{Gap, Gaps};
use crate::pair::interface::{SOURCE, TARGET};
use crate::pair::names::symbol_of;

#[derive(Default)]
pub(crate) struct Gains {
    /// For each module, the blocks, each with what it turns on, in words.
    pub blind: [FxHashMap<(FuncId, BlockId), String>; 2],
    /// The functions of the target that gain something, and the first of it.
    pub gained: FxHashMap<FuncId, String>,
    /// Whether a changed function of the target makes claims that only an audit can check, and
    /// whether any is of a sort that the source does not make.
    pub has_claims: bool,
    pub gains_claims: bool,
}

/// What is kept while the changed functions are looked at.
pub(super) struct Scans<'m> {
    gaps: [Gaps<'m>; 2],
    /// By function of the source: the fingerprint of each gap, and whether an instruction has it.
    sorts: FxHashMap<FuncId, Vec<(u64, bool)>>,
}

impl<'m> Scans<'m> {
    pub fn new(modules: [&'m Module; 2]) -> Self {
        Self { gaps: modules.map(Gaps::new), sorts: FxHashMap::default() }
    }
}

impl Gains {
    /// Looks at a function of the target that has changed, and at the source's of the same name.
    pub(super) fn add(
        &mut self,
        prints: &mut [Fingerprints<'_>; 2],
        Scans { gaps, sorts }: &mut Scans<'_>,
        old: Option<FuncId>,
        new: FuncId,
    ) {
        let [source, target] = [prints[SOURCE].module, prints[TARGET].module];
        let before = old.map_or_else(Vec::new, |old| gaps[SOURCE].of_function(old));
        let after = gaps[TARGET].of_function(new);
        let name = || symbol_of(target, new.into());
        for (side, function, gaps) in [(SOURCE, old, &before), (TARGET, Some(new), &after)] {
            for (block, gap) in gaps.iter().filter(|(_, gap)| gap.support == Support::Unmodelled) {
                let place = function.map(|function| (function, *block));
                self.blind[side].extend(
                    place.map(|place| (place, format!("{} in @{}", gap.spelling(), name()))),
                );
            }
        }
        if let Some((old, entry)) = old.zip(target.functions[new].entry())
            && barriers::may_be_crossed([source, target], [old, new])
        {
            let what = format!("the order of accesses around the atomics of @{}", name());
            self.blind[TARGET].insert((new, entry), what);
        }
        if old.is_some_and(|old| captures::may_break_gain([source, target], [old, new])) {
            let what = format!(
                "`captures` on a pointer that is compared or cast, which the target gains in @{}",
                name()
            );
            self.gained.insert(new, what);
        }
        if after.is_empty() {
            return;
        }
        // A promise is about its instruction, so one that moves or is repeated is gained.
        let mut key = |side: usize, function: FuncId, gap: &Gap<'_>| {
            let sort = prints[side].gap(gap);
            let inst = gap.inst.filter(|_| gap.support == Support::Promise && gap.owner.is_none());
            inst.map_or(sort, |inst| {
                fingerprint((sort, prints[side].inst_with_operands(function, inst)))
            })
        };
        let mut had = FxHashMap::<u64, usize>::default();
        for (old, (_, gap)) in old.into_iter().cycle().zip(&before) {
            *had.entry(key(SOURCE, old, gap)).or_default() += 1;
        }
        let mut unmatched: Vec<_> = after.iter().collect();
        unmatched.retain(|(_, gap)| match had.get_mut(&key(TARGET, new, gap)) {
            Some(count @ 1..) => {
                *count -= usize::from(gap.support == Support::Promise && gap.owner.is_none());
                false
            }
            _ => true,
        });
        self.has_claims |= after.iter().any(|(_, gap)| gap.support == Support::Audited);
        if unmatched.is_empty() {
            return;
        }
        // Inlining brings in what the callees have, and a clone may be of any function.
        let others =
            old.map_or_else(|| source.globals().collect(), |old| source.reachable([old.into()]));
        let mut inherited = FxHashSet::default();
        for other in others {
            if let GlobalId::Function(other) = other
                && Some(other) != old
            {
                let sorts = sorts.entry(other).or_insert_with(|| {
                    let gaps = gaps[SOURCE].of_function(other).into_iter();
                    gaps.map(|(_, gap)| (prints[SOURCE].gap(&gap), gap.inst.is_some())).collect()
                });
                inherited
                    .extend(sorts.iter().filter(|sort| sort.1 || old.is_none()).map(|sort| sort.0));
            }
        }
        for (block, gap) in unmatched {
            match gap.support {
                _ if inherited.contains(&prints[TARGET].gap(gap)) => {}
                Support::Audited => self.gains_claims = true,
                _ => {
                    let what =
                        || format!("{}, which the target gains in @{}", gap.spelling(), name());
                    self.blind[TARGET].entry((new, *block)).or_insert_with(what);
                    self.gained.entry(new).or_insert_with(what);
                }
            }
        }
    }
}
