//! Whether one module refines another.
//!
//! The *target* refines the *source* if, on every input on which the source is defined, whatever
//! the target does is something that the source could have done.
//!
//! - An **input** is all that the world outside decides: which entries it calls and with what, the
//!   contents of visible memory, and what unknown functions do ([`Input`]).
//! - What a module **does** is a sequence of observations: output, volatile accesses, calls to
//!   unknown functions with the memory that they can see, and how each call of an entry ends.
//! - What the source **could have done** ranges over its choices: undef, `freeze`, NaN payloads,
//!   addresses and so on. A difference counts only if it depends on none, or all were tried.
//!
//! [`check`] tests this on many inputs. A counterexample is certain; agreement is no proof.
//!
//! `search` decides which inputs to try, with `changes`, `hints`, `invent` and `probe`. `bench`
//! settles one input, by running both modules against the `world` under the source's choices;
//! `refine` compares the words that they show it.
//!
//! This crate is internal to `optwitness` and promises no stable interface.

mod bench;
mod changes;
mod demands;
mod dice;
mod hints;
mod input;
mod interface;
mod invent;
mod linking;
mod names;
mod options;
mod pair;
mod probe;
mod profile;
mod refine;
mod render;
mod report;
mod search;
mod sort;
mod stage;
mod watch;
mod witness;
mod world;

use ir::Module;

use bench::Bench;
pub use input::Input;
use interface::Interface;
pub use options::Options;
pub use pair::split_pair;
pub use profile::{Profile, measure_profile};
pub use render::Rendering;
pub use report::{Behaviour, Counts, Kind, Reason, Report, Site, Verdict, Witness};
use search::{FEWEST_QUICK_INPUTS, Search};
pub use watch::{Watcher, watch};
pub use world::{Driver, native_driver};

/// Looks for an input on which `target` does not refine `source`. Both must be valid.
pub fn check(source: &Module, target: &Module, options: &Options) -> Report {
    let report = judge([source, target], options, |search| search.run(FEWEST_QUICK_INPUTS));
    if report.verdict.witness().is_none() && linking::applies([source, target]) {
        let [source, target] = [source, target].map(|module| linking::relinked(module, source));
        let options = Options { inputs: options.inputs / 4, profile: false, ..options.clone() };
        // The linking is itself what varies here, so one input for each entry is enough at first.
        let mut second = judge([&source, &target], &options, |search| search.run(1));
        if let Verdict::Counterexample(witness) = &mut second.verdict {
            witness.require_relinking();
            return second;
        }
    }
    report
}

/// The verdict on one input, such as that of a [`Witness`].
pub fn replay(source: &Module, target: &Module, input: &Input, options: &Options) -> Report {
    if !input.relinked {
        return judge([source, target], options, |search| search.replay(input));
    }
    let [source, target] = [source, target].map(|module| linking::relinked(module, source));
    let mut report = judge([&source, &target], options, |search| search.replay(input));
    if let Verdict::Counterexample(witness) = &mut report.verdict {
        witness.require_relinking();
    }
    report
}

fn judge(
    modules: [&Module; 2],
    options: &Options,
    search: impl FnOnce(Search<'_, '_>) -> Report,
) -> Report {
    let mut machines = bench::machines(modules);
    let interface = Interface::new(&mut machines, &options.entries);
    let mut bench = Bench::new(machines, &interface);
    let mut report = search(Search::new(&mut bench, options));
    if options.profile && matches!(report.verdict, Verdict::Agree) {
        report.verdict = profile::check(&mut bench, options);
    }
    report
}
