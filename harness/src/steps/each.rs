//! `check --each-pass`: every step of a pipeline by itself, with each changed function as an entry.
//!
//! A pass that sees one function must be right for any call that the function's attributes allow. A
//! pass that sees more may rely on the callers of an internal function, so there a difference counts
//! only if it shows through a visible entry.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::{Mutex, mpsc};
use std::time::Instant;

use ir::Module;
use oracle::json::NotProved;
use oracle::{FunctionReport, Proof, Reason, Verdict};
use rayon::iter::{ParallelBridge, ParallelIterator};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3;

use super::{Blame, Scope, Step, Steps, names};
use crate::check::Outcome;
use crate::check::json;
use crate::{
    BreakageKind, Error, Optimizer, Request, Settings, Target, Trial, is_interrupted, parallel,
};

/// A pipeline has thousands of steps, so each gets these parts of a check's inputs and fuel.
const SHARE_OF_INPUTS: u32 = 40;
const SHARE_OF_FUEL: u64 = 200;
/// So many steps wait to be checked while `opt` prints more.
const WAITING: usize = 256;
/// The most faults that the text shows in full, and for which a command is looked for.
const MOST_SHOWN: usize = 8;

/// A step that is wrong, with the evidence.
pub struct Fault {
    pub blame: Blame,
    trial: Trial<'static>,
}

/// The answer for a whole pipeline.
#[derive(Default)]
pub struct EachPass {
    pub faults: Vec<Fault>,
    /// The worst verdict on each function, with the first step that has it.
    functions: BTreeMap<String, (Rank, usize, String, Verdict)>,
    /// Under `--prove`: for each function, the first step at which it was not proved, and why.
    unproved: Option<BTreeMap<String, (usize, Option<Proof>)>>,
    /// The steps, by their verdict.
    counts: [usize; 3],
    /// The steps whose pair of functions had been judged before.
    repeats: usize,
    /// Why later steps were not checked.
    unfinished: Option<&'static str>,
    strict: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Agree,
    Inconclusive,
    Wrong,
}

fn rank(verdict: &Verdict) -> Rank {
    match verdict {
        Verdict::Agree => Rank::Agree,
        Verdict::Inconclusive(_) => Rank::Inconclusive,
        Verdict::Counterexample(_) => Rank::Wrong,
    }
}

/// What one step showed.
#[derive(Default)]
struct Judged {
    functions: Vec<(String, Verdict)>,
    proofs: BTreeMap<String, Proof>,
    wrong: Option<Trial<'static>>,
    is_repeat: bool,
    is_unread: bool,
}

struct Checker<'a> {
    optimizer: Option<&'a Optimizer>,
    settings: Settings,
    deadline: Instant,
    /// Digests of the pairs that have agreed.
    agreed: Mutex<FxHashSet<u128>>,
}

/// Checks the steps of `optimizer`, or without one those of a log, until `deadline`. `progress` hears of each.
pub fn check_each(
    steps: Steps<'_>,
    optimizer: Option<&Optimizer>,
    settings: &Settings,
    (jobs, deadline): (usize, Instant),
    progress: &(dyn Fn(&Step) + Sync),
) -> Result<EachPass, Error> {
    let (inputs, fuel) = (settings.inputs / SHARE_OF_INPUTS, settings.fuel.div_ceil(SHARE_OF_FUEL));
    let checker = Checker {
        optimizer,
        settings: Settings { inputs, fuel, strict: false, ..settings.clone() },
        deadline,
        agreed: Mutex::default(),
    };
    settings.solver()?;
    let unproved = settings.prove.then(BTreeMap::new);
    let answer = Mutex::new(EachPass { strict: settings.strict, unproved, ..EachPass::default() });
    let pool = parallel::pool(jobs)?;
    let result = std::thread::scope(|scope| {
        let (sender, waiting) = mpsc::sync_channel(WAITING);
        let read = move || steps.into_iter().all(|step| sender.send(step).is_ok());
        std::thread::Builder::new()
            .stack_size(parallel::STACK)
            .spawn_scoped(scope, read)
            .map_err(Error::Threads)?;
        pool.install(|| {
            waiting.into_iter().par_bridge().try_for_each(|step| {
                let step = step?;
                let judged = checker.judge(&step)?;
                progress(&step);
                answer.lock().expect("no thread has panicked").add(step, judged, optimizer);
                Ok(())
            })
        })
    });
    let mut answer = answer.into_inner().expect("no thread has panicked");
    match result {
        Err(Error::Unfinished(why)) => answer.unfinished = Some(why),
        result => result?,
    }
    answer.faults.sort_by_key(|fault| fault.blame.step.number);
    for (fault, optimizer) in
        answer.faults.iter_mut().take(MOST_SHOWN).zip(optimizer.into_iter().cycle())
    {
        fault.blame.isolate(optimizer, &checker.settings)?;
    }
    Ok(answer)
}

impl Checker<'_> {
    fn judge(&self, step: &Step) -> Result<Judged, Error> {
        if is_interrupted() {
            return Err(Error::Interrupted);
        } else if Instant::now() >= self.deadline {
            return Err(Error::Unfinished("the time ran out"));
        }
        let doubt = |functions: Vec<String>, why: String| {
            let verdict = Verdict::Inconclusive(Reason::Unsupported(why));
            Ok::<_, Error>(Judged {
                functions: functions.into_iter().map(|name| (name, verdict.clone())).collect(),
                ..Judged::default()
            })
        };
        let (before, after) = match (step.before.module(), step.after.module()) {
            (Ok(before), Ok(after)) => (before, after),
            (Ok(before), Err(breakage))
                if breakage.kind == BreakageKind::Crash || self.is_rejected(step) =>
            {
                let trial =
                    Request::new(before, Target::Made(Err(breakage.clone())), &self.settings)
                        .run()?;
                return Ok(Judged { wrong: Some(trial.into_owned()), ..Judged::default() });
            }
            (Err(breakage), _) if step.before.printed().is_none() => {
                return doubt(vec![String::new()], breakage.cause.clone());
            }
            (Err(breakage), _) | (_, Err(breakage)) => {
                let judged = doubt(
                    vec![String::new()],
                    format!("a dump that cannot be read: {}", breakage.cause),
                )?;
                return Ok(Judged { is_unread: true, ..judged });
            }
        };
        let all_changed = oracle::changed_functions(before, after);
        // A dump may hold what an earlier pass did unseen to other functions.
        let scope = if all_changed.len() > 1 && step.after.printed().is_some() {
            step.scope.max(Scope::Cycle)
        } else {
            step.scope
        };
        let is_wanted = |name: &String| {
            self.settings.entries.is_empty() || self.settings.entries.contains(name)
        };
        let changed: Vec<_> = all_changed.into_iter().filter(is_wanted).collect();
        if !step.pass.split(',').all(names::preserves_behaviour) {
            return doubt(changed, format!("{}, which is meant to change behaviour", step.pass));
        }

        // A proof may depend on more of the module than the digest covers.
        let digest =
            if let (Scope::Function, [name], false) = (scope, &changed[..], self.settings.prove) {
                digest(before, after, name)
            } else {
                None
            };
        let agreed = || self.agreed.lock().expect("no thread has panicked");
        if digest.is_some_and(|digest| agreed().contains(&digest)) {
            return Ok(Judged {
                functions: vec![(changed[0].clone(), Verdict::Agree)],
                is_repeat: true,
                ..Judged::default()
            });
        }
        let mut judged = if changed.is_empty() {
            Judged::default()
        } else {
            self.check(before, after, changed)?
        };
        let all_agree = judged.functions.iter().all(|function| rank(&function.1) == Rank::Agree);
        agreed().extend(digest.filter(|_| all_agree));
        let is_settled = match scope {
            Scope::Function => true,
            Scope::Cycle => all_agree || names::ignores_callers(&step.pass),
            Scope::Module => false,
        };
        if !is_settled {
            judged = self.through_visible_entries(before, after, judged)?;
        }
        Ok(judged)
    }

    /// Whether the optimizer's own verifier rejects the step's output too. For a log nobody can be asked.
    fn is_rejected(&self, step: &Step) -> bool {
        match self.optimizer {
            Some(Optimizer::External(external)) => {
                external.complaint_about(&step.after.text).is_some()
            }
            other => other.is_some(),
        }
    }

    /// `alone` is what the changed functions showed as entries.
    fn through_visible_entries(
        &self,
        before: &Module,
        after: &Module,
        alone: Judged,
    ) -> Result<Judged, Error> {
        let is_visible = |name: &&String| {
            oracle::find_symbol(before, name)
                .is_some_and(|found| !before.symbol(found.0).linkage.is_local())
        };
        let entries: Vec<_> = self.settings.entries.iter().filter(is_visible).cloned().collect();
        let mut judged = if entries.len() < self.settings.entries.len() && entries.is_empty() {
            Judged::default()
        } else {
            self.check(before, after, entries)?
        };
        judged.proofs.extend(alone.proofs.into_iter().filter(|proof| proof.1 == Proof::Proved));
        let has_run =
            judged.functions.iter().any(|function| rank(&function.1) != Rank::Inconclusive);
        for (name, verdict) in alone.functions {
            let relies = || {
                Reason::Unreached(format!(
                    "the step may rely on the callers of @{name}, and no input reached it through them"
                ))
            };
            match (judged.functions.iter_mut().find(|function| function.0 == name), rank(&verdict))
            {
                (Some(known), Rank::Agree) if rank(&known.1) == Rank::Inconclusive => {
                    known.1 = verdict
                }
                (Some(_), _) => {}
                // A changed function that a check does not list has run.
                (None, _) if has_run => judged.functions.push((name, Verdict::Agree)),
                (None, Rank::Wrong) => {
                    judged.functions.push((name.clone(), Verdict::Inconclusive(relies())))
                }
                (None, _) => judged.functions.push((name, verdict)),
            }
        }
        Ok(judged)
    }

    fn check(
        &self,
        before: &Module,
        after: &Module,
        entries: Vec<String>,
    ) -> Result<Judged, Error> {
        let mut settings = Settings { entries, ..self.settings.until(self.deadline) };
        if !oracle::is_program(before, &settings.oracle_options()) {
            settings.program = Default::default();
        }
        let trial = Request::new(before, Target::of(after), &settings).run()?;
        let Outcome::Judged { report, .. } = &trial.outcome else {
            unreachable!("the target is valid")
        };
        let functions = report
            .functions
            .iter()
            .map(|FunctionReport { name, verdict, .. }| (name.clone(), verdict.clone()))
            .collect();
        let proofs = report.proofs.clone();
        Ok(Judged {
            functions,
            proofs,
            wrong: trial.kind().map(|_| trial.into_owned()),
            ..Judged::default()
        })
    }
}

/// Of all that a check of one function can reach, whatever that function's own name is.
fn digest(before: &Module, after: &Module, name: &str) -> Option<u128> {
    let mut digest = Xxh3::new();
    for module in [before, after] {
        let entry = oracle::find_symbol(module, name)?.0;
        let own = ir::print_global(module, entry) + "(";
        digest.update(module.layout.text().as_bytes());
        for global in module.reachable([entry]) {
            let text = ir::print_definition(module, global);
            digest.update(
                if global == entry { text.replacen(&own, "@(", 1) } else { text }.as_bytes(),
            );
        }
    }
    Some(digest.digest128())
}

impl EachPass {
    fn add(&mut self, step: Step, judged: Judged, optimizer: Option<&Optimizer>) {
        let worst = judged
            .functions
            .iter()
            .map(|function| rank(&function.1))
            .chain(judged.wrong.as_ref().map(|_| Rank::Wrong))
            .max();
        worst.into_iter().for_each(|worst| self.counts[worst as usize] += 1);
        self.unfinished = self.unfinished.or(judged.is_unread.then_some("a dump cannot be read"));
        self.repeats += usize::from(judged.is_repeat);
        for (name, verdict) in judged.functions {
            let proof = judged.proofs.get(&name);
            if let Some(unproved) = &mut self.unproved
                && (proof != Some(&Proof::Proved) || rank(&verdict) != Rank::Agree)
                && unproved.get(&name).is_none_or(|first| step.number < first.0)
            {
                unproved.insert(name.clone(), (step.number, proof.cloned()));
            }
            let new = (rank(&verdict), step.number, step.pass.clone(), verdict);
            let old = self.functions.entry(name).or_insert_with(|| new.clone());
            if (new.0, old.1) > (old.0, new.1) {
                *old = new;
            }
        }
        if let Some(trial) = judged.wrong {
            let origin = optimizer.map(Optimizer::words).unwrap_or_default();
            let mut blame = Blame::new(step, trial.witness(), origin, None);
            blame.is_first &= optimizer.is_some();
            self.faults.push(Fault { blame, trial });
        }
    }

    /// Why there is no verdict on the pipeline, if there is none.
    pub fn doubt(&self) -> Option<String> {
        let [agree, open, _] = self.counts;
        let first = || {
            self.functions.values().find_map(|function| function.3.reason()).map(Reason::to_string)
        };
        let unfinished = self.unfinished.map(|why| format!("not every step was checked: {why}"));
        let doubt = unfinished.or_else(|| (open > 0 && (agree == 0 || self.strict)).then(first)?);
        let doubt =
            doubt.or((agree == 0).then(|| "no step changed what these functions mean".to_owned()));
        doubt.filter(|_| self.faults.is_empty())
    }

    /// `source` is the file that the steps came from.
    pub fn describe(&self, source: Option<&str>) -> String {
        let [agree, open, wrong] = self.counts;
        let mut text = match self.doubt() {
            _ if wrong > 0 => "counterexample".to_owned(),
            Some(doubt) => format!("inconclusive: {doubt}"),
            None if self.unproved.is_some() => "agree".to_owned(),
            None => "agree (tested, not proved)".to_owned(),
        };
        let _ = writeln!(text, "; steps: {agree} agree, {wrong} wrong, {open} inconclusive");
        let number =
            |wanted| self.functions.values().filter(|function| function.0 == wanted).count();
        let [agree, wrong, open] = [Rank::Agree, Rank::Wrong, Rank::Inconclusive].map(number);
        let _ = writeln!(
            text,
            "  functions: {agree} agree at every step, {wrong} wrong, {open} inconclusive at some step"
        );
        if let Some(unproved) = &self.unproved {
            let proved = self.functions.len() - unproved.len();
            let _ =
                writeln!(text, "  proofs: {proved} proved at every step, {} not", unproved.len());
            for (name, (step, proof)) in unproved.iter().take(MOST_SHOWN) {
                if let Some(Proof::Open { message, .. }) = proof {
                    let _ = writeln!(text, "  not proved: @{name} at step {step}: {message}");
                }
            }
        }
        let mut causes = BTreeMap::<_, (usize, _)>::new();
        for (name, (_, step, pass, verdict)) in &self.functions {
            if let Some(reason) = verdict.reason() {
                let name =
                    if name.is_empty() { "the module".to_owned() } else { format!("@{name}") };
                causes
                    .entry(reason.name())
                    .or_insert_with(|| (0, format!("{name} at step {step} ({pass}): {reason}")))
                    .0 += 1;
            }
        }
        causes.iter().for_each(|(cause, (count, first))| {
            _ = writeln!(text, "  {cause} {count}, such as {first}")
        });
        if let (Some(why), false) = (self.unfinished, self.faults.is_empty()) {
            let _ = writeln!(text, "  not every step was checked: {why}");
        }
        for (index, Fault { blame, trial }) in self.faults.iter().enumerate() {
            let _ = match index {
                ..MOST_SHOWN => {
                    write!(text, "\n{}{}", blame.describe(source, false), trial.describe([None; 2]))
                }
                _ => write!(text, "{}", blame.heading()),
            };
        }
        text
    }

    pub fn json(&self, source: Option<&str>) -> json::EachPass<'_> {
        let functions = self.functions.iter().map(|(name, (_, step, pass, verdict))| {
            let unproved = self.unproved.as_ref().map(|unproved| unproved.get(name));
            let not_proved = unproved.flatten().and_then(|(step, proof)| {
                Some(json::UnprovedStep { why: NotProved::of(proof.as_ref()?)?, step: *step })
            });
            let (proved, reason) = (unproved == Some(None), verdict.reason().map(Into::into));
            json::WorstStep {
                name,
                verdict: verdict.name(),
                proved,
                step: *step,
                pass,
                not_proved,
                reason,
            }
        });
        let blame = self.faults.iter().map(|Fault { blame, trial }| json::Fault {
            blame: blame.json(source),
            witness: trial.json([None; 2])["witness"].take(),
        });
        let ([agree, inconclusive, counterexample], doubt) = (self.counts, self.doubt());
        json::EachPass {
            version: 1,
            verdict: match (counterexample, &doubt) {
                (1.., _) => "counterexample",
                (0, Some(_)) => "inconclusive",
                (0, None) => "agree",
            },
            reason: doubt.map(|message| json::OpenSteps { kind: "steps", message }),
            functions: functions.collect(),
            blame: blame.collect(),
            steps: json::StepCounts {
                agree,
                counterexample,
                inconclusive,
                repeated: self.repeats,
                unfinished: self.unfinished,
            },
        }
    }
}
