//! The steps of a pipeline: one pass on one unit, with the whole module before and after it.
//!
//! They come from the reference passes, from an `opt` that is asked to print them (`dump`), or from a
//! log that was saved (`log`). [`blame`] finds the step that a counterexample comes from, and
//! [`check_each`] checks every step by itself.

mod blame;
mod dump;
mod each;
mod log;
pub(crate) mod names;

use std::collections::HashMap;
use std::io::{BufReader, Read};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use encoding_rs_io::DecodeReaderBytesBuilder;
use ir::Linkage::{AvailableExternally, LinkOnce, LinkOnceOdr};
use ir::{Dialect, GlobalId, Module, Op};
use optimizer::{Pass, Pipeline};

pub use self::blame::{Blame, blame};
pub(crate) use self::blame::{may_run, only_pass};
use self::dump::Entries;
pub use self::each::{EachPass, Fault, check_each};
use self::log::{Entry, Event};
use self::names::Names;
use crate::external::{Opt, leaf_name};
use crate::optimizer::run_reference;
use crate::{Breakage, Error, Optimized, Optimizer};

/// The module at one point of a pipeline. It is read when it is first needed.
pub struct Snapshot {
    text: Vec<u8>,
    dialect: Option<Dialect>,
    read: OnceLock<Result<Module, Breakage>>,
}

impl Snapshot {
    pub(crate) fn of(made: Result<Module, Breakage>) -> Arc<Self> {
        Arc::new(Self { text: Vec::new(), dialect: None, read: made.into() })
    }

    pub(crate) fn module(&self) -> Result<&Module, &Breakage> {
        self.read
            .get_or_init(|| {
                Optimized::from_text(self.text.clone(), self.dialect)
                    .map(|read| without_husks(read.module))
            })
            .as_ref()
    }

    /// As the optimizer printed it, if it did.
    pub(crate) fn printed(&self) -> Option<&[u8]> {
        Some(&self.text[..]).filter(|text| !text.is_empty())
    }

    pub fn text(&self) -> Vec<u8> {
        self.printed().map_or_else(
            || self.module().map(ir::print).unwrap_or_default().into_bytes(),
            <[u8]>::to_vec,
        )
    }
}

/// LLVM deletes a dead function only after its walk of the call graph. Until then the function has a
/// lone `unreachable` for a body, which is no change of behaviour.
fn without_husks(mut module: Module) -> Module {
    let is_husk = |&global: &GlobalId| {
        let GlobalId::Function(id) = global else { return false };
        let function = &module.functions[id];
        let linkage = function.symbol.linkage;
        (linkage.is_local() || matches!(linkage, LinkOnce | LinkOnceOdr | AvailableExternally))
            && function.instructions().map(|(_, inst)| &inst.op).eq([&Op::Unreachable])
    };
    let (husks, others): (Vec<_>, Vec<_>) = module.globals().partition(is_husk);
    if !husks.is_empty() {
        let used = module.reachable(others);
        husks.into_iter().filter(|husk| !used.contains(husk)).for_each(|husk| module.remove(husk));
    }
    module
}

/// What a pass was run on, and so what it may know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    /// One function, or a loop in it.
    Function,
    /// A strongly connected component of the call graph.
    Cycle,
    Module,
}

#[derive(Clone)]
pub struct Step {
    /// Counted from 1, over the steps that changed the module.
    pub number: usize,
    /// As `-passes=` spells it. A log may not separate several passes, and then all are listed.
    pub pass: String,
    scope: Scope,
    pub before: Arc<Snapshot>,
    /// For a pass that crashed, the crash.
    pub(crate) after: Arc<Snapshot>,
}

/// [`Error::Unfinished`] says that there are more steps, which cannot be had.
pub type Steps<'a> = Box<dyn Iterator<Item = Result<Step, Error>> + Send + 'a>;

/// The steps of an optimizer on a source and its text. `None` if its passes cannot be told apart.
pub fn of_optimizer<'a>(
    optimizer: &'a Optimizer,
    source: &Module,
    text: &'a [u8],
    deadline: Instant,
) -> Result<Option<Steps<'a>>, Error> {
    let start = Snapshot::of(Ok(source.clone()));
    let opt = match optimizer {
        Optimizer::Reference(pipeline) => return Ok(Some(of_reference(pipeline, start))),
        Optimizer::External(external) => external.opt(),
    };
    let Some(opt) = opt else { return Ok(None) };
    let dialect = Some(opt.external.dialect());
    Ok(dump::log(opt, text, deadline)?.map(|(entries, failure)| {
        let reader = Reader {
            names: names_of(opt),
            dialect,
            start: Some(start),
            is_whole: true,
            failure,
            ..Reader::default()
        };
        reader.steps(entries)
    }))
}

/// The steps in a saved log. `name` is for messages.
pub fn of_log<'a>(name: &'a str, log: impl Read + Send + 'a) -> Steps<'a> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(log);
    let problem = |problem: &str| Error::Format { path: name.into(), problem: problem.to_owned() };
    let mut entries = log::entries(BufReader::with_capacity(1 << 16, decoded)).peekable();
    if entries.peek().is_none() {
        let missing = "it is no log of -print-changed or -print-after-all; for a module, give --against or --passes";
        return Box::new([Err(problem(missing))].into_iter());
    }
    let whole = move |entry: std::io::Result<Entry>| match entry
        .map_err(Error::file("read", name.as_ref()))?
    {
        Entry { event: Event::After, text, .. }
            if !text.is_empty() && !text.starts_with(b"; ModuleID") =>
        {
            Err(problem(
                "its dumps are of single functions, which lack their attributes and metadata; add -print-module-scope",
            ))
        }
        entry => Ok(entry),
    };
    Reader::default().steps(Box::new(entries.map(whole)))
}

fn names_of(opt: Opt<'_>) -> Names {
    let own = opt.passes().iter().map(|leaf| leaf_name(leaf).to_owned()).collect();
    Names { own, described: if opt.is_legacy() { opt.pass_flags().to_vec() } else { Vec::new() } }
}

fn of_reference(pipeline: &Pipeline, mut before: Arc<Snapshot>) -> Steps<'_> {
    let changes = pipeline.passes.iter().filter_map(move |&pass| {
        let made = run_reference(
            &Pipeline { passes: vec![pass], ..pipeline.clone() },
            before.module().ok()?,
        );
        let is_unchanged = made.as_ref().is_ok_and(|made| made.fired.is_empty());
        let after = Snapshot::of(made.map(|made| made.module));
        let before = std::mem::replace(&mut before, Arc::clone(&after));
        (!is_unchanged).then_some((pass, before, after))
    });
    Box::new(changes.zip(1..).map(|((pass, before, after), number)| {
        let scope = if matches!(pass, Pass::PgoMemOpOpt | Pass::LibcallsShrinkwrap) {
            Scope::Function
        } else {
            Scope::Module
        };
        Ok(Step { number, pass: pass.name().to_owned(), scope, before, after })
    }))
}

/// Turns the entries of a log into steps.
#[derive(Default)]
struct Reader {
    names: Names,
    dialect: Option<Dialect>,
    /// The module before the first dump, if it is known.
    start: Option<Arc<Snapshot>>,
    /// The latest state of each module, by its first line. A compiler's log may have several.
    latest: HashMap<Vec<u8>, Arc<Snapshot>>,
    /// The passes whose changes no dump has shown yet.
    unseen: Vec<(String, Scope)>,
    /// The pass that started last.
    running: Option<(String, Scope)>,
    first_pass: Option<String>,
    /// Whether the log is known to name every pass that has run.
    is_whole: bool,
    failure: Option<Breakage>,
    count: usize,
}

impl Reader {
    fn steps(mut self, entries: Entries<'_>) -> Steps<'_> {
        let entries = entries.map(Some).chain([None]);
        Box::new(entries.filter_map(move |entry| match entry {
            Some(entry) => entry.map(|entry| self.take(entry)).transpose(),
            None => self.finish(),
        }))
    }

    fn take(&mut self, Entry { event, pass, scope, text }: Entry) -> Option<Step> {
        match event {
            Event::Other => return None,
            Event::Running(_) => {
                self.running = Some((pass, scope));
                return None;
            }
            Event::Invalidated => {
                let scope = self.running.as_ref().map_or(
                    if pass.contains("Loop") { Scope::Function } else { scope },
                    |running| running.1,
                );
                self.unseen.push((pass, scope));
                return None;
            }
            Event::Hidden => {
                self.unseen.push((pass, scope));
                return None;
            }
            Event::After => {
                // A log that names one pass alone may be of `-print-after=PASS`, and hide any others.
                self.is_whole |= *self.first_pass.get_or_insert_with(|| pass.clone()) != pass;
                self.unseen
                    .push((pass, if self.is_whole { scope } else { scope.max(Scope::Cycle) }));
            }
            Event::Before if !pass.is_empty() => self.running = Some((pass, scope)),
            Event::Before | Event::Start => {}
        }
        self.is_whole |= event != Event::After;
        // A dump and the final output may name the module differently.
        let id = text.split(|&byte| byte == b'\n').next().filter(|line| !line.is_empty())?;
        let id = if self.dialect.is_some() { Vec::new() } else { id.to_vec() };
        let after = Arc::new(Snapshot { text, dialect: self.dialect, read: OnceLock::new() });
        let before = self.latest.insert(id, Arc::clone(&after)).or_else(|| self.start.take());
        let unshown =
            Breakage::crash("the module before the first pass, which -print-before-all shows", "");
        let before = before.or_else(|| Some(Snapshot::of(Err(unshown))));
        let unseen = std::mem::take(&mut self.unseen);
        // Between passes, managers only delete what is dead. A legacy loop pass that deletes its loop leaves no trace at all.
        self.step(unseen, before.filter(|before| before.text != after.text)?, after)
    }

    fn finish(&mut self) -> Option<Result<Step, Error>> {
        if let Some(failure) = self.failure.take() {
            let before = self.latest.values().next().cloned().or(self.start.take())?;
            let running = self.running.take()?;
            return self.step(vec![running], before, Snapshot::of(Err(failure))).map(Ok);
        }
        let is_cut = self.dialect.is_none() && !self.unseen.is_empty();
        is_cut.then_some(Err(Error::Unfinished("the log does not show what its last pass did")))
    }

    fn step(
        &mut self,
        passes: Vec<(String, Scope)>,
        before: Arc<Snapshot>,
        after: Arc<Snapshot>,
    ) -> Option<Step> {
        let scope = passes.iter().map(|pass| pass.1).max()?;
        let mut names: Vec<_> = passes.iter().map(|pass| self.names.spell(&pass.0)).collect();
        names.dedup();
        self.count += 1;
        Some(Step { number: self.count, pass: names.join(","), scope, before, after })
    }
}
