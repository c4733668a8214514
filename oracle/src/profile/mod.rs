//! Measuring a profile.
//!
//! A profile is only true of some workload. A module's workload is `main` as a program, if it has
//! one, and otherwise a few fixed calls of each entry, so it can be found again from the module.

mod truth;

use ir::Module;

pub(crate) use truth::check;

use crate::coverage::counts::Profile;

use crate::input::{Input, WorldVersion};
use crate::options::Options;
use crate::pair::interface::{Interface, SOURCE, STARTUP};
use crate::runner::{self, PairRunner};
use crate::search::dictionary::Dictionary;
use crate::search::invent::{Extremity, Inventor};

const CALLS_OF_EACH_ENTRY: usize = 4;
const MOST_CALLS: usize = 256;
const FUEL_OF_A_CALL: u64 = 8_000;
/// A measured workload counts as run this often, so that passes with thresholds find it hot.
const REPEATS: u64 = 10_000;
/// The inputs of the workload on which the module is defined and takes one certain path, each
/// with its fuel, and the profile that they give.
///
/// A fuzzer's stored input may stand for a module with this profile, so these inputs must not change.
fn workload(module: &Module, options: &Options) -> (Vec<(Input, u64)>, Profile) {
    let mut machines = runner::machines([module; 2]);
    let interface = Interface::new(&mut machines, &options.entries);
    let mut runner = PairRunner::new(machines, &interface).until(&options.deadline);
    let mut inputs: Vec<_> = match interface.program(WorldVersion::V1) {
        Some((_, input)) if options.program.is_empty() => vec![(input, options.fuel)],
        Some((_, input)) => {
            let (world_version, program) = (WorldVersion::V2, options.program.clone());
            vec![(Input { world_version, program, ..input }, options.fuel)]
        }
        None => {
            let mut inventor =
                Inventor::new(&interface, Dictionary::new([module; 2], None), 0, WorldVersion::V1);
            let extremities = [Extremity::Ordinary, Extremity::Boundary]
                .into_iter()
                .cycle()
                .take(CALLS_OF_EACH_ENTRY);
            let calls = extremities.flat_map(|extremity| {
                interface
                    .entries
                    .iter()
                    .filter(|entry| *entry.name != *STARTUP)
                    .map(move |entry| (entry, extremity))
            });
            calls
                .take(MOST_CALLS)
                .map(|(entry, extremity)| (inventor.fresh(entry, extremity), FUEL_OF_A_CALL))
                .collect()
        }
    };
    let mut profile = Profile::default();
    inputs.retain(|(input, fuel)| {
        runner.coverage[SOURCE].profile = Some(profile.clone());
        let kept = runner.run_source(input, &[], *fuel).is_ok() && runner.was_forced();
        profile = runner.coverage[SOURCE]
            .profile
            .take()
            .filter(|_| kept)
            .unwrap_or(std::mem::take(&mut profile));
        kept
    });
    (inputs, profile)
}

/// Runs the module's workload and writes the counts into it as `!prof` metadata, in place of any
/// that it had. Returns false, and leaves the module alone, if no run was defined and ended.
pub fn measure_profile(module: &mut Module, options: &Options) -> bool {
    let (inputs, profile) = workload(module, options);
    if !inputs.is_empty() {
        profile.repeated(REPEATS).annotate(module);
    }
    !inputs.is_empty()
}
