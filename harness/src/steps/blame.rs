//! From a counterexample against a pipeline to the step that is wrong.
//!
//! If the module before a step does on the witness what the source may do, and the module after it
//! does not, then that step is wrong, whatever the others do. Such a step is found by bisection.

use std::borrow::Cow;
use std::fmt::Write;
use std::time::Instant;

use ir::{Dialect, Module};
use optimizer::Pipeline;
use oracle::Witness;

use super::{Scope, Snapshot, Step};
use crate::check::Outcome;
use crate::check::json;
use crate::external::{leaf_name, leaves};
use crate::optimizer::print_for;
use crate::shell::quote;
use crate::{Error, External, Optimized, Optimizer, Request, Settings, Target, Trial};

/// So many steps are kept at a time, and only the last of them is tried at first.
const WINDOW: usize = 64;
/// Printing the steps gets this many of the optimizer's own timeouts.
const TIMEOUTS: u32 = 6;
const MOST_DIFF_LINES: usize = 200;

/// A step that is wrong.
#[derive(Clone)]
pub struct Blame {
    pub step: Step,
    /// The function whose change shows it, or empty if the step changes none.
    pub function: String,
    /// The entry on which it shows.
    pub(crate) entry: Option<String>,
    /// The step's pass by itself, if that goes wrong too.
    pub(crate) alone: Option<Optimizer>,
    /// The flags of `check` that give the steps again.
    pub(super) origin: Vec<String>,
    /// Whether the step starts from the source itself.
    pub(crate) is_first: bool,
}

/// The steps to blame for a trial's counterexamples, in order. There are none where the optimizer's
/// passes cannot be told apart, or the time runs out. `text` is the source's, if there is one.
pub fn blame(
    trial: &Trial<'_>,
    optimizer: &Optimizer,
    text: Option<&[u8]>,
    settings: &Settings,
) -> Result<Vec<Blame>, Error> {
    let mut open: Vec<Option<&Witness>> = match &trial.outcome {
        Outcome::Broken(_) => vec![None],
        Outcome::Judged { report, .. } => {
            let verdicts = report.functions.iter().map(|function| &function.verdict);
            verdicts
                .chain([&report.verdict])
                .filter_map(|verdict| verdict.witness().map(Some))
                .collect()
        }
    };
    let mut found: Vec<Blame> = Vec::new();
    let mut add = |step: &Step, witness: Option<&Witness>, alone| {
        let blame = Blame::new(step.clone(), witness, optimizer.words(), alone);
        if !found
            .iter()
            .any(|old| (old.step.number, &old.function) == (step.number, &blame.function))
        {
            found.push(blame);
        }
    };
    if let Some(pass) = only_pass(optimizer) {
        let after = match &trial.outcome {
            Outcome::Judged { target, .. } => Ok(target.module.clone()),
            Outcome::Broken(breakage) => Err(breakage.clone()),
        };
        let (before, after) =
            (Snapshot::of(Ok(trial.source.clone().into_owned())), Snapshot::of(after));
        let step = Step { number: 1, pass, scope: Scope::Module, before, after };
        open.into_iter().for_each(|witness| add(&step, witness, Some(optimizer.clone())));
        return Ok(found);
    }

    // Another hang would cost more time, and show no steps.
    if matches!(&trial.outcome, Outcome::Broken(breakage) if breakage.cause == External::HANGS) {
        return Ok(found);
    }
    let text = match text.filter(|_| !settings.profile) {
        Some(text) => Cow::Borrowed(text),
        None if open.is_empty() => return Ok(found),
        None => Cow::Owned(print_for(&trial.source, optimizer.dialect())?.into_bytes()),
    };
    let deadline = settings.deadline_within(optimizer.timeout().saturating_mul(TIMEOUTS));
    let steps = if open.is_empty() {
        None
    } else {
        super::of_optimizer(optimizer, &trial.source, &text, deadline)?
    };
    let mut steps =
        steps.into_iter().flatten().map_while(Result::ok).take_while(|_| Instant::now() < deadline);
    let shows = |step: &Step, witness: Option<&Witness>| match (step.after.module(), witness) {
        (Ok(module), Some(witness)) => {
            let request = Request::new(&trial.source, Target::of(module), settings);
            request.replaying(Some(&witness.input)).run().is_ok_and(|trial| trial.kind().is_some())
        }
        (after, _) => after.is_err() && witness.is_none(),
    };
    while !open.is_empty()
        && let window = steps.by_ref().take(WINDOW).collect::<Vec<_>>()
        && let Some((last, earlier)) = window.split_last()
    {
        for witness in open.extract_if(.., |witness| shows(last, *witness)) {
            add(&window[earlier.partition_point(|step| !shows(step, witness))], witness, None);
        }
    }
    found.sort_by_key(|blame| blame.step.number);
    Ok(found)
}

/// Whether the pipeline names this pass, or stands for passes that it does not name.
pub(crate) fn may_run(optimizer: &Optimizer, pass: &str) -> bool {
    match optimizer {
        Optimizer::Reference(pipeline) => pipeline.passes.iter().any(|own| own.name() == pass),
        Optimizer::External(external) => external.opt().is_some_and(|opt| {
            opt.passes().iter().any(|leaf| leaf_name(leaf) == pass || leaf.contains("<O"))
        }),
    }
}

/// The pass that is the whole pipeline, if one is.
pub(crate) fn only_pass(optimizer: &Optimizer) -> Option<String> {
    match optimizer {
        Optimizer::Reference(pipeline) => {
            (pipeline.passes.len() == 1).then(|| pipeline.passes[0].name().to_owned())
        }
        Optimizer::External(external) => match &external.opt()?.passes()[..] {
            [leaf] if !leaf.contains("<O") => Some(leaf_name(leaf).to_owned()),
            _ => None,
        },
    }
}

impl Blame {
    pub(super) fn new(
        step: Step,
        witness: Option<&Witness>,
        origin: Vec<String>,
        alone: Option<Optimizer>,
    ) -> Self {
        let entry = witness.and_then(|witness| witness.input.entries().last()).map(str::to_owned);
        let function = match (step.before.module(), step.after.module()) {
            (Ok(before), Ok(after)) => {
                let entries = witness.iter().flat_map(|witness| witness.input.entries());
                let reached = before.reachable(
                    entries.filter_map(|entry| Some(oracle::find_symbol(before, entry)?.0)),
                );
                let site = witness
                    .and_then(|witness| witness.target.instruction.as_ref())
                    .map(|site| &site.function);
                let is_reached = |name: &str| {
                    oracle::find_symbol(before, name)
                        .is_some_and(|found| reached.contains(&found.0))
                };
                let changed = oracle::changed_functions(before, after).into_iter();
                changed.min_by_key(|name| (Some(name) != site, !is_reached(name)))
            }
            (_, after) => after.err().and_then(|breakage| breakage.function()),
        };
        Self {
            is_first: step.number == 1,
            step,
            function: function.unwrap_or_default(),
            entry,
            alone,
            origin,
        }
    }

    /// Looks for a command that runs only the step's pass and goes wrong on the module before it.
    /// A pass may need parameters for that, or analyses that earlier passes left behind.
    pub fn isolate(&mut self, optimizer: &Optimizer, settings: &Settings) -> Result<(), Error> {
        let (None, Ok(before)) = (&self.alone, self.step.before.module()) else { return Ok(()) };
        let is_internal = |name: &&String| {
            oracle::find_symbol(before, name)
                .is_some_and(|found| before.symbol(found.0).linkage.is_local())
        };
        let entries = if self.entry.iter().any(|entry| is_internal(&entry)) {
            self.entry.iter().cloned().collect()
        } else {
            settings.entries.clone()
        };
        let settings =
            Settings { entries, first_witness: true, measured: true, ..settings.clone() };
        for candidate in candidates(optimizer, &self.step.pass) {
            match Request::new(
                before,
                Target::Optimize(&candidate, self.step.before.printed()),
                &settings,
            )
            .run()
            {
                Ok(trial)
                    if trial.kind().is_some()
                        && trial.is_broken() == self.step.after.module().is_err() =>
                {
                    self.alone = Some(candidate);
                    break;
                }
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                _ => {}
            }
        }
        Ok(())
    }

    /// Commands that repeat the step, if the source is in a file.
    fn commands(&self, source: Option<&str>) -> Vec<String> {
        let Some(source) = source.map(crate::shell::path_word) else { return Vec::new() };
        let check = |file: &str, words: &[String]| {
            format!(
                "optwitness check {}",
                quote([file].into_iter().chain(words.iter().map(String::as_str)))
            )
        };
        let (number, mut commands) = (self.step.number, Vec::new());
        let mut file = source.clone();
        if !self.is_first {
            file = format!("step-{number}.ll");
            commands
                .push(format!("{} --before-step {number} > {file}", check(&source, &self.origin)));
        }
        let entry = self.entry.iter().map(|entry| format!("--entry={entry}"));
        commands.extend(self.alone.as_ref().map(|alone| {
            check(&file, &alone.words().into_iter().chain(entry).collect::<Vec<_>>())
        }));
        commands
    }

    /// What the step did to the function, or else to the module.
    fn diff(&self) -> String {
        let (Ok(before), Ok(after)) = (self.step.before.module(), self.step.after.module()) else {
            return String::new();
        };
        let show = |module: &Module| match oracle::find_symbol(module, &self.function) {
            Some((global, _)) => ir::print_definition(module, global).trim().to_owned() + "\n",
            None if self.function.is_empty() => ir::print(module),
            None => String::new(),
        };
        let (old, new) = (show(before), show(after));
        let diff = similar::TextDiff::configure()
            .timeout(std::time::Duration::from_secs(2))
            .diff_lines(&old, &new);
        let header = ["before", "after"].map(|side| format!("{side} {}", self.step.pass));
        let text = diff.unified_diff().header(&header[0], &header[1]).to_string();
        let more = text.lines().nth(MOST_DIFF_LINES).map(|_| "...\n");
        text.split_inclusive('\n').take(MOST_DIFF_LINES).chain(more).collect()
    }

    pub(crate) fn json(&self, source: Option<&str>) -> json::Blame<'_> {
        json::Blame {
            pass: &self.step.pass,
            function: &self.function,
            step: self.step.number,
            commands: self.commands(source),
            diff: self.diff(),
        }
    }

    pub(crate) fn heading(&self) -> String {
        let on = if self.function.is_empty() {
            String::new()
        } else {
            format!(" on @{}", self.function)
        };
        crate::external::excerpt(&format!(
            "blame, step {}: {}{on}",
            self.step.number, self.step.pass
        )) + "\n"
    }

    /// A step that is the whole pipeline has its diff in the report already.
    pub(crate) fn describe(&self, source: Option<&str>, with_diff: bool) -> String {
        let mut text = self.heading();
        if !self.is_whole() {
            self.commands(source).iter().for_each(|command| _ = writeln!(text, "  {command}"));
            if self.alone.is_none() && !self.origin.is_empty() {
                text += "  the pass does not go wrong by itself: it may need what earlier passes analysed\n";
            }
            if with_diff {
                text += &self.diff();
            }
        }
        text
    }

    fn is_whole(&self) -> bool {
        self.alone.as_ref().is_some_and(|alone| alone.words() == self.origin)
    }
}

/// Commands for one pass: its plain name first, then each form that the pipeline has of it.
fn candidates(optimizer: &Optimizer, pass: &str) -> Vec<Optimizer> {
    match optimizer {
        Optimizer::Reference(pipeline) => {
            let passes = pipeline.passes.iter().filter(|own| own.name() == pass);
            passes
                .map(|&own| {
                    Optimizer::Reference(Pipeline { passes: vec![own], ..pipeline.clone() })
                })
                .collect()
        }
        Optimizer::External(external) => {
            let Some(opt) = external.opt() else { return Vec::new() };
            let checks_fixpoint = Some(external.dialect()) >= Dialect::new(18);
            let plain = match pass {
                "instcombine" if checks_fixpoint => "instcombine<no-verify-fixpoint>",
                "licm" if !opt.is_legacy() => "loop-mssa(licm)",
                _ => pass,
            };
            let mut forms = vec![plain.to_owned()];
            for leaf in opt.passes().into_iter().chain(opt.expanded().into_iter().flat_map(leaves))
            {
                if leaf_name(&leaf) == pass && !forms.contains(&leaf) {
                    forms.push(leaf);
                }
            }
            forms.iter().map(|form| Optimizer::External(opt.with_passes(form))).collect()
        }
    }
}

impl Target<'_> {
    pub(crate) fn of(module: &Module) -> Self {
        Self::Made(Ok(Optimized { module: module.clone(), text: None, fired: Vec::new() }))
    }
}
