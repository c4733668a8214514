//! Whether the target has kept a true profile true.

use interpreter::Place;
use ir::{FuncId, Function, InstId, Module, ValueProfile};

use super::{REPEATS, workload};
use crate::coverage::counts::{Profile, has_variable_size, is_branch};
use crate::options::Options;
use crate::pair::interface::TARGET;
use crate::pair::names::{counterpart, symbol_of};
use crate::report::{Behaviour, Kind, Reason, Verdict, Witness, site};
use crate::runner::{Outcome, PairRunner};

/// The weights with which LLVM marks a branch as unlikely. They claim no measurement.
const GUESSED_WEIGHTS: [[u64; 2]; 2] = [[1, (1 << 20) - 1], [1, 2000]];

/// Whether the target, which behaves as the source does, has kept the source's profile true, and
/// if not, in which function.
///
/// Only the functions that both modules enter equally often are judged. Where calls were split
/// among clones or inlined, no optimizer can know how the counts divide.
pub(crate) fn check(runner: &mut PairRunner<'_>, options: &Options) -> (Verdict, Option<String>) {
    let mut function = None;
    let verdict = judge(runner, options, &mut function);
    // The counts are short of any run that was stopped.
    if runner.is_out_of_time() {
        return (Verdict::Inconclusive(Reason::out_of_time("the profile was measured")), None);
    }
    (verdict, function)
}

fn judge(runner: &mut PairRunner<'_>, options: &Options, culprit: &mut Option<String>) -> Verdict {
    let [source, target] = runner.interface.modules;
    let (inputs, before) = workload(source, options);
    let Some((first, _)) = inputs.first() else {
        return Verdict::Inconclusive(Reason::SourceProfile("no run of its workload ends".into()));
    };
    // The counts are those of one run if `run` measured them, and of many if `measure_profile` did.
    let is_repeated = |function: &Function| {
        source.ctx.entry_count(function).is_none_or(|count| count % REPEATS == 0)
    };
    let times = if source.functions.values().all(is_repeated) { REPEATS } else { 1 };
    let before = before.repeated(times);
    if let Some(untruth) =
        source.functions.ids().find_map(|function| before.contradiction(source, function))
    {
        let function = symbol_of(source, untruth.function.into());
        return Verdict::Inconclusive(Reason::SourceProfile(format!(
            "the {} in @{function}",
            untruth.what
        )));
    }
    let mut after = Profile::default();
    for (input, fuel) in &inputs {
        // The source's path is forced, so one run of each is all there is to count.
        runner.coverage[TARGET].profile = Some(after);
        let outcome = runner.run_with(input, &input.target_choices, *fuel, false);
        after = runner.coverage[TARGET].profile.take().unwrap_or_default();
        if !matches!(outcome, Outcome::Same | Outcome::CutShort) {
            return Verdict::Inconclusive(Reason::OpenChoice(
                "the runs that the profile counts".into(),
            ));
        }
    }
    let after = after.repeated(times);
    let comparable = |&function: &FuncId| match counterpart(target, function.into(), source) {
        Some(ir::GlobalId::Function(twin)) => {
            before.entry_count(twin) == after.entry_count(function)
        }
        _ => false,
    };
    let Some(untruth) = target
        .functions
        .ids()
        .filter(comparable)
        .find_map(|function| after.contradiction(target, function))
    else {
        return Verdict::Agree;
    };
    let Untruth { what, function, inst, claimed, measured } = untruth;
    *culprit = Some(symbol_of(target, function.into()).to_string());
    Verdict::Counterexample(Box::new(Witness {
        kind: Kind::Profile,
        input: first.clone(),
        needs: Vec::new(),
        world: Vec::new(),
        observation: format!("the {what} in @{}", symbol_of(target, function.into())),
        source: Behaviour { observed: "has a true profile".into(), ..Behaviour::default() },
        target: Behaviour {
            observed: format!("claims {claimed:?}, but the counts are {measured:?}"),
            instruction: inst.map(|inst| site(target, Place { function, inst })),
            path: Vec::new(),
        },
        signature: format!("profile: untrue {what}"),
        run_arguments: None,
        run_stdin: None,
    }))
}

struct Untruth {
    what: &'static str,
    function: FuncId,
    inst: Option<InstId>,
    claimed: Vec<u64>,
    measured: Vec<u64>,
}

impl Profile {
    /// The first claim of the function's metadata that these counts contradict.
    fn contradiction(&self, module: &Module, function: FuncId) -> Option<Untruth> {
        let (ctx, body): (_, &Function) = (&module.ctx, &module.functions[function]);
        let entered = self.entry_count(function);
        if let Some(claimed) =
            ctx.entry_count(body).filter(|&claimed| !is_close(claimed, entered, entered))
        {
            return Some(Untruth {
                what: "entry count",
                function,
                inst: None,
                claimed: vec![claimed],
                measured: vec![entered],
            });
        }
        body.instructions().find_map(|(id, inst)| {
            let (what, claimed, measured) = if is_branch(inst) {
                let weights = ctx.branch_weights(inst).filter(|weights| !is_guess(weights))?;
                let counts = self.edge_counts(function, id, inst);
                let (sum, total) = (
                    weights.iter().map(|&weight| u128::from(weight)).sum::<u128>(),
                    counts.iter().sum::<u64>(),
                );
                let share = |weight: u64| {
                    (u128::from(weight) * u128::from(total)).checked_div(sum).unwrap_or(0) as u64
                };
                let true_enough = weights
                    .iter()
                    .zip(&counts)
                    .all(|(&weight, &count)| is_close(share(weight), count, total));
                (!true_enough).then_some(("branch weights", weights, counts))?
            } else {
                let profile = ctx.value_profile(inst).filter(|profile| {
                    profile.kind == ValueProfile::MEMOP_SIZE && has_variable_size(inst)
                })?;
                let sizes = self.sizes.get(&(function, id));
                let total = sizes.map_or(0, |sizes| sizes.0);
                let count = |size| sizes.and_then(|sizes| sizes.1.get(&size).copied()).unwrap_or(0);
                let pairs = profile.entries.iter().map(|&(size, claimed)| (claimed, count(size)));
                let (claimed, measured): (Vec<_>, Vec<_>) =
                    [(profile.total, total)].into_iter().chain(pairs).unzip();
                let true_enough = claimed
                    .iter()
                    .zip(&measured)
                    .all(|(&claimed, &count)| is_close(claimed, count, total));
                (!true_enough).then_some(("size profile", claimed, measured))?
            };
            Some(Untruth { what, function, inst: Some(id), claimed, measured })
        })
    }
}

fn is_guess(weights: &[u64]) -> bool {
    GUESSED_WEIGHTS.iter().any(|&[low, high]| weights == [low, high] || weights == [high, low])
}

/// Within rounding: one, and a hundredth of the total.
fn is_close(claimed: u64, measured: u64, total: u64) -> bool {
    claimed.abs_diff(measured) <= 1 + total / 100
}
