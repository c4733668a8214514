//! The order of the passes and their flags, which are part of a case.

use crate::pass::Pass;
use crate::rng::Rng;

/// The focus, alone or among other passes of the aim. A pass may come twice.
pub(crate) fn passes(rng: &mut Rng, focus: Pass, aim: &[Pass]) -> Vec<Pass> {
    let mut passes = vec![focus];
    for _ in 0..rng.weighted(&[(5, 0), (3, 1), (2, 2), (1, 4)]) {
        // An earlier pass may take away the work of the focus, so most go after it.
        let place = if rng.chance(30) { 0 } else { passes.len() };
        passes.insert(place, rng.pick(aim));
    }
    passes
}

/// Each flag's pass, its name, and the values worth trying.
const FLAGS: &[(Pass, &str, &[&str])] = &[
    (Pass::Specialization, "funcspec-for-literal-constant", &["true", "false"]),
    (Pass::Specialization, "funcspec-max-codesize-growth", &["1", "10"]),
    (Pass::Specialization, "funcspec-max-iters", &["1", "2", "4"]),
    (Pass::Specialization, "funcspec-max-clones", &["1", "2", "6"]),
    (Pass::MemOpt, "pgo-memop-percent-threshold", &["0", "10", "70"]),
    (Pass::MemOpt, "pgo-memop-max-version", &["0", "1", "2", "5"]),
    (Pass::MemOpt, "pgo-memop-scale-count", &["false"]),
    (Pass::MemOpt, "memop-value-prof-max-opt-size", &["4", "16", "1024"]),
];

/// Flags that only switch a transformation off, and so are tried less often.
const SWITCHES: &[(Pass, &str)] = &[
    (Pass::MemOpt, "pgo-memop-optimize-memcmp-bcmp"),
    (Pass::ShrinkWrap, "libcalls-shrinkwrap-domain-error"),
    (Pass::ShrinkWrap, "libcalls-shrinkwrap-range-error"),
    (Pass::ShrinkWrap, "libcalls-shrinkwrap-pole-error"),
];

pub(crate) fn flags(rng: &mut Rng, passes: &[Pass], varied: bool, measured: bool) -> Vec<String> {
    let mut flags = Vec::new();
    // Our functions are small, so the cost model would refuse nearly all of them.
    if passes.contains(&Pass::Specialization) && rng.chance(85) {
        flags.push("-force-specialization".to_owned());
    }
    if passes.contains(&Pass::Specialization) && rng.chance(50) {
        flags.push("-funcspec-on-address".to_owned());
    }
    // A measured profile counts a few short runs, far below the default threshold.
    if passes.contains(&Pass::MemOpt) && (measured || varied && rng.chance(30)) {
        flags.push(format!("-pgo-memop-count-threshold={}", rng.below(2)));
    }
    if varied {
        for &(pass, name, values) in FLAGS {
            if passes.contains(&pass) && rng.chance(30) {
                flags.push(format!("-{name}={}", rng.pick(values)));
            }
        }
        for &(pass, name) in SWITCHES {
            if passes.contains(&pass) && rng.chance(10) {
                flags.push(format!("-{name}=false"));
            }
        }
    }
    flags
}
