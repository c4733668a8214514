//! Invented profiles: plausible ones, and ones that no run could have produced.
//!
//! A profile never changes what a module means, so a pass must be right under every one of them.

use ir::{Context, Md, MdId, TypeId, ValueProfile};

use crate::rng::Rng;

/// How far a profile may stray from one that a run could have produced.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Honesty {
    Plausible,
    /// Stale, zero, huge, duplicated, unsorted, or not adding up.
    False,
    /// False, and with operands that are no integers.
    Malformed,
}

const EXTREME_COUNTS: &[u64] = &[0, 1, 999, 1000, 1 << 32, 1 << 63, u64::MAX - 1, u64::MAX];

pub(crate) fn entry_count(ctx: &mut Context, rng: &mut Rng, honesty: Honesty) -> MdId {
    let extreme = honesty > Honesty::Plausible && rng.chance(9);
    ctx.entry_count_node(rng.pick(if extreme {
        EXTREME_COUNTS
    } else {
        &[10_000, 200_000, 5_000_000]
    }))
}

pub(crate) fn branch_weights(
    ctx: &mut Context,
    rng: &mut Rng,
    honesty: Honesty,
    edges: usize,
) -> MdId {
    let choices: &[u64] = if honesty > Honesty::Plausible {
        &[0, 0, 1, 100, u32::MAX as u64]
    } else {
        &[10, 30, 100, 400]
    };
    let weights: Vec<u64> = (0..edges).map(|_| rng.pick(choices)).collect();
    ctx.branch_weights_node(&weights)
}

/// The profile of a memory operation whose length is often one of `likely`, which is not empty.
pub(crate) fn sizes(ctx: &mut Context, rng: &mut Rng, honesty: Honesty, likely: &[u64]) -> MdId {
    let total = rng.pick(&[4_000, 100_000, 10_000_000]);
    let mut left = total;
    let mut entries: Vec<(u64, u64)> = Vec::new();
    for _ in 0..rng.between(1, 6) {
        let size = if rng.chance(85) {
            rng.pick(likely)
        } else {
            rng.pick(&[0, 1, 8, 9, 16, 64, 128, 129, 256])
        };
        if entries.iter().all(|entry| entry.0 != size) {
            let count = left * rng.pick(&[39, 40, 45, 50, 50, 55, 60, 60, 70, 80, 90]) / 100;
            entries.push((size, count));
            left -= count;
        }
    }
    if rng.chance(40) {
        // Every call is accounted for.
        entries.last_mut().expect("the first size is always new").1 += left;
    }
    let mut profile = ValueProfile { kind: ValueProfile::MEMOP_SIZE, total, entries };
    if honesty > Honesty::Plausible {
        for _ in 0..rng.below(3) {
            falsify(rng, &mut profile);
        }
    }
    let node = ctx.value_profile_node(&profile);
    if honesty == Honesty::Malformed && rng.chance(50) { malform(ctx, rng, node) } else { node }
}

fn falsify(rng: &mut Rng, profile: &mut ValueProfile) {
    let entries = &mut profile.entries;
    let (one, other) = (rng.index(entries.len()), rng.index(entries.len()));
    match rng.below(12) {
        0..=1 => entries[one].0 = entries[other].0,
        // A size that equals another once it is cut to the width of the length.
        2..=4 => {
            let high = rng.pick(&[1 << 8, 1 << 16, 1 << 32, 1 << 63, 1 << 63, u64::MAX << 32]);
            let low = rng.pick(&[0, 0, entries[other].0]);
            (entries[other].0, entries[one].0) = (low, low | high);
        }
        5 => entries[one].0 = rng.pick(&[u64::MAX, u64::MAX - 7, 1 << 31, 1 << 63]),
        6 => entries.swap(one, other),
        7 => entries[one].1 = rng.pick(EXTREME_COUNTS),
        8 => profile.total = rng.pick(EXTREME_COUNTS),
        9 => entries.iter_mut().for_each(|entry| entry.1 = profile.total),
        10 => entries.push((entries[one].0, entries[other].1)),
        // The profile of an indirect call.
        _ => profile.kind = 0,
    }
}

/// A copy of a value profile with one number replaced. The verifier checks only the tag and the kind.
fn malform(ctx: &mut Context, rng: &mut Rng, node: MdId) -> MdId {
    let mut operands = ctx.tuple_operands(node).to_vec();
    let place = 2 + rng.index(operands.len() - 2);
    operands[place] = match rng.below(5) {
        0..=1 => Md::Null,
        2 => operands[0],
        3 => Md::Const(ctx.float_bits(TypeId::DOUBLE, 0)),
        _ => Md::Const(ctx.int(rng.pick(&[TypeId::I8, TypeId::I128]), 1 << 64 | 4)),
    };
    ctx.tuple(operands)
}
