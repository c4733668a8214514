//! Proofs for a report: the prover, with a solver to answer it and the oracle to confirm its models.
//!
//! Testing comes first, and what it has found stands. A proof turns `agree` from tested into proved,
//! and settles a function on which the runs were inconclusive. A model becomes a counterexample only
//! as an input on which the oracle finds one.

mod input;
mod solver;

use std::time::{Duration, Instant};

use ir::{FuncId, GlobalId, Module};
use oracle::{Options, Proof, Reason, Report, Verdict, Witness};
use prover::{Model, Obstacle, Prover};

pub use self::solver::Solver;
use crate::{Error, Settings};

const SOLVER_TIME: Duration = Duration::from_secs(20);

/// Proofs about one pair of modules.
pub struct Session<'a> {
    prover: Prover<'a>,
    host: Host<'a>,
}

struct Host<'a> {
    modules: [&'a Module; 2],
    options: &'a Options,
    solver: &'a mut Solver,
    /// The counterexamples that have been confirmed, with their entries.
    witnesses: Vec<(FuncId, Box<Witness>)>,
}

impl prover::Solver for Host<'_> {
    fn solve(&mut self, script: &str) -> Result<String, String> {
        self.solver.solve(script)
    }

    fn is_z3(&self) -> bool {
        self.solver.is_z3()
    }
}

impl prover::Host for Host<'_> {
    fn confirms(&mut self, entry: FuncId, model: &Model) -> Option<bool> {
        let ([source, target], options) = (self.modules, self.options);
        let is_allowed =
            |need: &&str| if *need == "undef" { options.undef_input } else { options.poison_input };
        let mut all_agree = true;
        for input in input::inputs(source, entry, model) {
            match oracle::replay(source, target, &input, options).verdict {
                Verdict::Counterexample(witness) if witness.needs.iter().all(is_allowed) => {
                    self.witnesses.push((entry, witness));
                    return Some(true);
                }
                verdict => all_agree &= matches!(verdict, Verdict::Agree),
            }
        }
        all_agree.then_some(false)
    }
}

impl<'a> Session<'a> {
    pub fn new(
        modules @ [source, target]: [&'a Module; 2],
        options: &'a Options,
        solver: &'a mut Solver,
    ) -> Self {
        // The functions that were not named can still change what the others read. Only the other half
        // of a pair such as `@src` and `@tgt` is no part of the program.
        let is_named = |name: &str| options.entries.iter().any(|entry| entry == name);
        let entries = source.functions.iter().filter(|&(id, function)| {
            let name = oracle::symbol_of(source, id.into());
            let is_half =
                name.strip_prefix("tgt").is_some_and(|rest| is_named(&format!("src{rest}")));
            !function.is_declaration()
                && (is_named(&name) || !function.symbol.linkage.is_local() && !is_half)
        });
        let entries = entries.map(|entry| entry.0).collect();
        let (undef_input, poison_input) = (options.undef_input, options.poison_input);
        let prover =
            Prover::new(source, target, &prover::Options { entries, undef_input, poison_input });
        Self { prover, host: Host { modules, options, solver, witnesses: Vec::new() } }
    }

    /// The entries that are being checked, with their names as a report has them.
    pub fn entries(&self) -> Vec<(FuncId, String)> {
        let named = &self.host.options.entries;
        let entries = self.prover.entries().map(|id| (id, self.name(id)));
        entries.filter(|entry| named.is_empty() || named.contains(&entry.1)).collect()
    }

    fn name(&self, entry: FuncId) -> String {
        oracle::symbol_of(self.host.modules[0], entry.into()).to_string()
    }

    /// Tries one entry, whatever testing would say of it.
    pub fn prove(
        &mut self,
        entry: FuncId,
        is_known_defined: bool,
        time: Duration,
    ) -> Result<(), Obstacle> {
        let started = Instant::now();
        self.host.solver.allow(time);
        let result = self.prover.prove(entry, is_known_defined, &mut self.host);
        let outcome = result.as_ref().map_or_else(Obstacle::to_string, |()| "proved".into());
        log::info!(
            "@{} after {:.3} s: {outcome}",
            self.name(entry),
            started.elapsed().as_secs_f64()
        );
        result
    }
}

/// Whether a proof may settle a function, or a module, with this verdict.
fn is_open(verdict: &Verdict) -> bool {
    match verdict {
        Verdict::Agree => true,
        Verdict::Counterexample(_) => false,
        Verdict::Inconclusive(reason) => {
            !matches!(reason, Reason::Unsupported(_) | Reason::SourceProfile(_) | Reason::NoEntry)
        }
    }
}

fn size(module: &Module, entry: FuncId) -> usize {
    let sizes = module.reachable([entry.into()]).into_iter().map(|global| match global {
        GlobalId::Function(id) => module.functions[id].instruction_count(),
        _ => 0,
    });
    sizes.sum()
}

/// Tries to prove each function of the report that testing has left open. The check began at `started`.
pub(crate) fn improve(
    report: &mut Report,
    modules @ [source, _]: [&Module; 2],
    (settings, options): (&Settings, &Options),
    solver: &mut Solver,
    started: Instant,
) -> Result<(), Error> {
    if settings.first_witness && (report.verdict.witness().is_some() || report.functions.is_empty())
    {
        return Ok(());
    }
    let mut session = Session::new(modules, options, solver);
    let entries = session.entries();
    if report.functions.is_empty() && matches!(report.verdict, Verdict::Agree) {
        // Nothing has changed, which a proof can confirm like anything else.
        entries.iter().for_each(|(_, name)| report.set_verdict(name, Verdict::Agree));
    }
    let open = report.functions.iter().filter(|function| is_open(&function.verdict));
    // Where nothing has changed, a function agrees without having run.
    let has_run = |name: &str| report.inconclusive_entries.iter().all(|entry| entry.0 != name);
    let open = Vec::from_iter(
        open.map(|it| (it.name.clone(), it.verdict.reason().is_none() && has_run(&it.name))),
    );
    let entry_named =
        |name: &str| entries.iter().find(|entry| entry.1 == name).map(|entry| entry.0);
    let not_proved = |kind, message: &str| Proof::Open { kind, message: message.into() };

    for (name, agrees) in &open {
        let Some(entry) = entry_named(name) else { continue };
        let left =
            settings.time.map_or(Duration::MAX, |time| time.saturating_sub(started.elapsed()));
        let proof = if left.is_zero() {
            not_proved("solver", "the check ran out of time")
        } else if settings.largest_proof.is_some_and(|most| size(source, entry) > most) {
            not_proved("size", "it is too large for a campaign")
        } else {
            let result = session.prove(
                entry,
                *agrees,
                left.min(settings.solver_time.unwrap_or(SOLVER_TIME)),
            );
            result.map_or_else(
                |obstacle| not_proved(obstacle.name(), &obstacle.to_string()),
                |()| Proof::Proved,
            )
        };
        report.proofs.insert(name.clone(), proof);
        if settings.first_witness && !session.host.witnesses.is_empty() {
            break;
        }
    }
    // An internal function matters only through the entries that lead to it.
    for (name, _) in open.iter().filter(|function| entry_named(&function.0).is_none()) {
        let twins = modules.map(|module| {
            module.functions.ids().find(|&id| *oracle::symbol_of(module, id.into()) == **name)
        });
        let is_proved = |entry| report.is_proved(&session.name(entry));
        let proof = match session.prover.ways_to(twins) {
            _ if twins == [None; 2] => {
                not_proved("not-encoded", "not encoded: an entry that is no function")
            }
            Some(ways) if ways.is_empty() => not_proved("callers", "no entry leads to it"),
            Some(ways) if ways.iter().copied().all(is_proved) => Proof::Proved,
            _ => not_proved("callers", "it can be reached by a way that is not proved"),
        };
        report.proofs.insert(name.clone(), proof);
    }

    for (name, _) in &open {
        if report.is_proved(name) {
            report.set_verdict(name, Verdict::Agree);
        }
    }
    let mut all_proved = report.functions.iter().all(|function| report.is_proved(&function.name));
    if all_proved && !open.is_empty() && options.entries.is_empty() {
        for (side, global, obstacle) in session.prover.uncovered() {
            let name = oracle::symbol_of(modules[side], global).to_string();
            report.proofs.insert(name, not_proved(obstacle.name(), &obstacle.to_string()));
            all_proved = false;
        }
    }
    if all_proved && !open.is_empty() && is_open(&report.verdict) && !options.profile {
        report.verdict = Verdict::Agree;
    }
    report.inconclusive_entries.retain(|entry| report.proofs.get(&entry.0) != Some(&Proof::Proved));
    for (entry, witness) in std::mem::take(&mut session.host.witnesses) {
        let (name, verdict) = (session.name(entry), Verdict::Counterexample(witness));
        if report.verdict.witness().is_none() {
            report.verdict = verdict.clone();
        }
        if report
            .functions
            .iter()
            .all(|known| known.name != name || known.verdict.witness().is_none())
        {
            report.proofs.insert(name.clone(), Proof::Refuted);
            report.set_verdict(&name, verdict);
        }
    }
    solver.error.take().map_or(Ok(()), Err)
}
