//! Chooses the sizes that get a version of their own.

use ir::ValueProfile;

use super::faults;
use crate::report::Run;

/// LLVM's profiles have this many ranges of sizes, and it reads no more entries.
const ENTRIES_READ: usize = 22;

pub(super) struct Plan {
    /// Each size, with how often its version is expected to run.
    pub(super) versions: Vec<(u64, u64)>,
    /// How often the call is expected to run, and how much of that is left to the default.
    pub(super) total: u64,
    pub(super) left: u64,
    /// The part of the profile that describes the default, not scaled.
    pub(super) remaining: ValueProfile,
}

/// `block_count` is how often the call's block runs, and `size_bits` the width of its size.
///
/// The profile may be false in any way, so every sum saturates.
pub(super) fn choose(
    profile: &ValueProfile,
    block_count: Option<u64>,
    size_bits: u32,
    run: Run,
) -> Result<Plan, String> {
    let flags = &run.options.memop;
    let total = if flags.scale_count {
        block_count.ok_or("the function has no entry count to scale by")?
    } else {
        profile.total
    };
    if total < flags.count_threshold.into() {
        return Err(format!(
            "it runs {total} times, and the threshold is {}",
            flags.count_threshold
        ));
    } else if profile.total == 0 {
        return Err("its profile counts nothing".into());
    }

    let mut plan = Plan {
        versions: Vec::new(),
        total,
        left: total,
        remaining: ValueProfile { entries: Vec::new(), ..*profile },
    };
    let mut open = true;
    for (index, &(size, raw_count)) in profile.entries.iter().enumerate() {
        let count =
            u64::try_from(u128::from(raw_count) * u128::from(total) / u128::from(profile.total))
                .unwrap_or(u64::MAX);
        let candidate = open && index < ENTRIES_READ && is_versionable(size, size_bits, run);
        // The entries are sorted by count, so none after the first cold one is hot.
        open &= !candidate || is_hot(count, plan.left, run);
        if !(candidate && open) {
            plan.remaining.entries.push((size, raw_count));
            continue;
        }
        let compared = if run.planted(&faults::DUPLICATE) { 1 } else { usize::MAX };
        if plan.versions.iter().rev().take(compared).any(|version| version.0 == size) {
            return Err(format!("its profile lists the size {size} twice"));
        }
        plan.versions.push((size, count));
        plan.left = plan.left.saturating_sub(count);
        plan.remaining.total = plan.remaining.total.saturating_sub(raw_count);
        open = plan.versions.len() != flags.max_versions as usize;
    }
    if plan.versions.is_empty() {
        Err("no single size is both small and frequent enough".into())
    } else {
        Ok(plan)
    }
}

/// Above 8, a profile's entry stands for a range of sizes unless it is a power of two.
fn is_versionable(size: u64, size_bits: u32, run: Run) -> bool {
    let limit = run.options.memop.max_size;
    let fits = size <= limit.into() && size.checked_shr(size_bits).unwrap_or(0) == 0;
    (size <= 8 || size.is_power_of_two())
        && (fits || run.planted(&faults::SIGNED_SIZE) && size as i64 <= limit.into())
}

fn is_hot(count: u64, left: u64, run: Run) -> bool {
    let flags = &run.options.memop;
    count >= flags.count_threshold.into()
        && u128::from(count) >= u128::from(left) * u128::from(flags.percent_threshold) / 100
}
