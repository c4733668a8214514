//! The places at which agreement shows nothing, because they turn on what is not modelled.

use ir::support::Support;
use ir::{BlockId, FuncId, GlobalId, Module};
use rustc_hash::{FxHashMap, FxHashSet};

use super::barriers;
use super::fingerprint::{Fingerprints, fingerprint};
use crate::pair::gaps::{Gap, each_gap};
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

fn gaps_of(module: &Module, function: FuncId) -> Vec<(BlockId, Gap<'_>)> {
    let mut gaps = Vec::new();
    for &block in &module.functions[function].layout {
        each_gap(module, function, block, &mut |gap| gaps.push((block, gap)));
    }
    gaps
}

impl Gains {
    /// Looks at a function of the target that has changed, and at the source's of the same name.
    pub(super) fn add(
        &mut self,
        prints: &mut [Fingerprints<'_>; 2],
        old: Option<FuncId>,
        new: FuncId,
    ) {
        let [source, target] = [prints[SOURCE].module, prints[TARGET].module];
        let before = old.map_or_else(Vec::new, |old| gaps_of(source, old));
        let after = gaps_of(target, new);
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
            let what =
                format!("the order of accesses around the atomics or strict calls of @{}", name());
            self.blind[TARGET].insert((new, entry), what);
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
                let gaps = gaps_of(source, other).into_iter().map(|(_, gap)| gap);
                let gaps = gaps.filter(|gap| gap.inst.is_some() || old.is_none());
                inherited.extend(gaps.map(|gap| prints[SOURCE].gap(&gap)));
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
