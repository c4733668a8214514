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
//! Each module below imports only from those before it:
//!
//! | module | holds |
//! |---|---|
//! | `input` | what the world decides, as it is stored |
//! | `pair` | what can be told of the two modules without running them |
//! | `report`, `options` | what a check answers, and how hard it looks |
//! | `coverage` | what runs have reached |
//! | `world` | the outside of both modules, which compares their observations |
//! | `runner` | one input on both modules, under the source's choices |
//! | `search` | which inputs to try, and the verdict |
//! | `profile`, `native`, `render` | true profiles, drivers for real compilers, reports as text |
//!
//! This crate is internal to `optwitness` and promises no stable interface.

mod coverage;
mod input;
mod native;
mod options;
mod pair;
mod profile;
mod render;
mod report;
mod runner;
mod search;
mod world;

use ir::Module;

pub use coverage::Watcher;
pub use coverage::counts::Profile;
pub use input::{Bytes, Input, Invocation};
pub use interpreter::Deadline;
pub use native::{Driver, native_driver};
pub use options::Options;
use pair::interface::Interface;
pub use pair::library::is_known_to_optimizers;
use pair::linking;
pub use pair::names::symbol_of;
pub use pair::split::split_pair;
pub use profile::measure_profile;
pub use render::{Rendering, json};
pub use report::{
    Behaviour, Counts, FunctionReport, Kind, Proof, Reason, Report, Site, Verdict, Witness,
};
use runner::PairRunner;
pub use runner::watch::watch;
use search::{FEWEST_QUICK_INPUTS, Search};

/// Looks for an input on which `target` does not refine `source`. Both must be valid.
pub fn check(source: &Module, target: &Module, options: &Options) -> Report {
    let mut report = judge([source, target], options, &|search| search.run(FEWEST_QUICK_INPUTS));
    if report.verdict.witness().is_none()
        && !options.deadline.has_passed()
        && linking::applies([source, target])
    {
        let options = Options { inputs: options.inputs / 4, profile: false, ..options.clone() };
        // The linking is itself what varies here, so one input for each entry is enough at first.
        let second = judge_relinked([source, target], &options, &|search| search.run(1));
        let improve = |first: &mut Verdict, second: &Verdict| {
            let was_unreached = matches!(
                (&*first, second),
                (Verdict::Inconclusive(Reason::Unreached(_)), Verdict::Agree)
            );
            if was_unreached || second.witness().is_some() {
                first.clone_from(second);
            }
        };
        improve(&mut report.verdict, &second.verdict);
        for function in second.functions {
            match report.functions.iter_mut().find(|known| known.name == function.name) {
                Some(known) => improve(&mut known.verdict, &function.verdict),
                None => report
                    .functions
                    .extend(function.verdict.witness().is_some().then_some(function)),
            }
        }
    }
    report
}

/// The global that a name stands for, whether it is given as it is or as reports spell it, and that spelling.
pub fn find_symbol(module: &Module, name: &str) -> Option<(ir::GlobalId, String)> {
    let spelled = |global| pair::names::symbol_of(module, global).to_string();
    let is_spelled = name.contains('\\') || name.bytes().all(|byte| byte.is_ascii_digit());
    let by_spelling = || module.globals().find(|&global| spelled(global) == name);
    let global = is_spelled.then(by_spelling).flatten().or_else(|| module.find_global(name))?;
    Some((global, spelled(global)))
}

/// The functions that both modules define, with another meaning.
pub fn changed_functions(source: &Module, target: &Module) -> Vec<String> {
    let changed = pair::changes::Changes::between([source, target])
        .functions
        .into_iter()
        .filter_map(|pair| pair.0);
    let defined = changed.filter(|&function| !source.is_declaration(function.into()));
    defined.map(|function| pair::names::symbol_of(source, function.into()).to_string()).collect()
}

/// Whether a check with these options runs the source as a program.
pub fn is_program(source: &Module, options: &Options) -> bool {
    let interface = Interface::new(&mut runner::machines([source; 2]), &options.entries);
    interface.program(input::WorldVersion::LATEST).is_some()
}

/// The verdict on one input, such as that of a [`Witness`].
pub fn replay(source: &Module, target: &Module, input: &Input, options: &Options) -> Report {
    let judge = if input.relinked { judge_relinked } else { judge };
    judge([source, target], options, &|search| search.replay(input))
}

fn judge_relinked(
    [source, target]: [&Module; 2],
    options: &Options,
    search: &dyn Fn(Search<'_, '_>) -> Report,
) -> Report {
    let [source, target] = [source, target].map(|module| linking::relinked(module, source));
    let mut report = judge([&source, &target], options, search);
    for verdict in report
        .functions
        .iter_mut()
        .map(|function| &mut function.verdict)
        .chain([&mut report.verdict])
    {
        if let Verdict::Counterexample(witness) = verdict {
            witness.input.relinked = true;
            witness.run_arguments = None;
        }
    }
    report
}

fn judge(
    modules: [&Module; 2],
    options: &Options,
    search: &dyn Fn(Search<'_, '_>) -> Report,
) -> Report {
    let mut machines = runner::machines(modules);
    let interface = Interface::new(&mut machines, &options.entries);
    let mut runner = PairRunner::new(machines, &interface).until(&options.deadline);
    let mut report = search(Search::new(&mut runner, options));
    if options.profile && matches!(report.verdict, Verdict::Agree) {
        let (verdict, name) = profile::check(&mut runner, options);
        if let Some(name) = name {
            report.functions.retain(|function| function.name != name);
            report.functions.push(FunctionReport { name, verdict: verdict.clone() });
        }
        report.verdict = verdict;
    }
    report
}
