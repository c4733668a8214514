//! Runs a command on many cases at a time, so that one start serves them all.
//!
//! One case must not spoil its batch. A batch that the optimizer breaks on, declines or wholly
//! passes over is split until the case behind that stands alone, and the next batches are smaller.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use ir::{Dialect, Module};

use super::pack::{Batch, extract, pack, prefix};
use super::{Campaign, Clock};
use crate::optimizer::print_for;
use crate::{Breakage, Error, External, Optimized};

/// What came of one start of the optimizer.
pub(super) type Attempt = Result<Result<Optimized, Breakage>, Error>;

/// Takes a case's index, its source as the optimizer saw it, and what came of it, which replaces
/// what came of it before. Tells whether the optimizer changed the case.
pub(super) type Deliver<'a> = dyn FnMut(usize, &Module, Attempt) -> Result<bool, Error> + 'a;

/// The most instructions in one module, beyond which a larger one saves nothing.
const INSTRUCTIONS: usize = 40_000;
/// A batch of at least this many cases that comes back unchanged has some of them tried again.
const SUSPICIOUS: usize = 32;
/// The sizes of the groups that are tried then. Small ones are likely to lack the spoiler.
const SAMPLES: [usize; 2] = [2, 6];
/// How long a start may outlast the campaign's time.
const OVERTIME: Duration = Duration::from_secs(1);

/// What earlier batches have shown about the optimizer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// How many cases to take at a time, once there has been reason to limit that.
    size: Option<usize>,
    /// Whether it has left a batch alone and changed a part of it.
    passes_over: bool,
}

/// What came of a chunk's batches, beside their cases.
#[derive(Default)]
pub(super) struct Mishaps {
    pub(super) timeouts: u64,
    /// The batches that broke the optimizer in a way that nothing before them had, each with its first
    /// case and whether there was time to run all its parts.
    pub(super) broken: Vec<(usize, Module, Breakage, bool)>,
    signatures: BTreeSet<String>,
}

pub(super) struct Batcher<'a, 'b> {
    pub(super) campaign: &'a Campaign,
    pub(super) external: &'a External,
    pub(super) sources: &'a [&'a Module],
    pub(super) clock: &'a Clock,
    pub(super) deliver: &'a mut Deliver<'b>,
    pub(super) pace: &'a mut Pace,
    pub(super) mishaps: &'a mut Mishaps,
}

/// What happened to at least one of some cases.
#[derive(Clone, Copy, Default)]
struct Seen {
    changed: bool,
    /// A start gave no module, or had to be repeated in parts.
    spoilt: bool,
}

impl Seen {
    const SPOILT: Self = Self { changed: false, spoilt: true };

    fn or(self, other: Self) -> Self {
        Self { changed: self.changed || other.changed, spoilt: self.spoilt || other.spoilt }
    }
}

impl Batcher<'_, '_> {
    /// Delivers each case, in no particular order, unless the time runs out.
    pub(super) fn run(&mut self) -> Result<(), Error> {
        let all: Vec<_> = (0..self.sources.len()).collect();
        let mut rest = &all[..];
        while !rest.is_empty() && !self.clock.is_over() {
            let size = self.campaign.batch.or(self.pace.size).unwrap_or(usize::MAX);
            let (cases, started) = (&rest[..size.min(rest.len())], Instant::now());
            rest = &rest[cases.len()..];
            let spoilt = self.run_some(cases)?.spoilt;
            // Under `--cases` the clock must have no say in what is found.
            let slow = self.campaign.cases.is_none() && started.elapsed() > self.clock.left() / 2;
            // The size settles where about one batch in four is spoilt.
            self.pace.size = match self.pace.size {
                _ if spoilt || slow => Some(cases.len().div_ceil(2)),
                Some(size) if size == cases.len() => Some(size + 1 + size / 4),
                size => size,
            };
        }
        Ok(())
    }

    fn run_some(&mut self, cases: &[usize]) -> Result<Seen, Error> {
        let instructions = if self.campaign.batch.is_some() { usize::MAX } else { INSTRUCTIONS };
        let (batches, singles) = pack(self.sources, cases, instructions);
        let mut seen = Seen::default();
        for batch in batches {
            seen = seen.or(self.run_batch(batch)?);
        }
        singles.into_iter().try_fold(seen, |seen, case| Ok(seen.or(self.run_alone(case)?)))
    }

    fn run_in_parts(&mut self, members: &[usize]) -> Result<Seen, Error> {
        let parts = members.len().isqrt().clamp(2, 8);
        members
            .chunks(members.len().div_ceil(parts))
            .try_fold(Seen::default(), |seen, part| Ok(seen.or(self.run_some(part)?)))
    }

    /// LLVM says which function it was working on, which saves searching for the case.
    fn run_after_failure(&mut self, members: &[usize], said: &str) -> Result<Seen, Error> {
        let Some(at) = members.iter().position(|&case| said.contains(&prefix(case))) else {
            return self.run_in_parts(members);
        };
        let [named, before, after] = [&members[at..=at], &members[..at], &members[at + 1..]];
        Ok(self.run_some(named)?.or(self.run_some(before)?).or(self.run_some(after)?))
    }

    /// Runs the optimizer on a module of this many cases. Also gives the module that it saw, if that
    /// is another: an old release's text lacks the promises that it cannot spell.
    /// `None` if the campaign's time ran out.
    fn start(&self, module: &Module, cases: usize) -> Option<(Attempt, Option<Module>)> {
        if self.clock.is_over() {
            return None;
        }
        let dialect = self.external.dialect();
        let text = match print_for(module, dialect) {
            Ok(text) => text,
            Err(error) => return Some((Err(error), None)),
        };
        let own = self.external.timeout();
        let timeout = own
            .saturating_mul(1 + cases as u32 / 64)
            .min(self.clock.left().saturating_add(OVERTIME));
        let attempt = self.external.with_timeout(timeout).run(text.as_bytes());
        if timeout < own
            && matches!(&attempt, Ok(Err(breakage)) if breakage.cause == External::HANGS)
        {
            return None;
        }
        Some((
            attempt,
            (dialect != Dialect::LATEST).then(|| ir::read(text.as_bytes()).ok()).flatten(),
        ))
    }

    fn run_alone(&mut self, case: usize) -> Result<Seen, Error> {
        let source = self.sources[case];
        let Some((attempt, written)) = self.start(source, 1) else { return Ok(Seen::default()) };
        let spoilt = !matches!(attempt, Ok(Ok(_)));
        if let Ok(Err(breakage)) = &attempt {
            self.mishaps.signatures.insert(breakage.signature(source));
        }
        let changed = (self.deliver)(case, written.as_ref().unwrap_or(source), attempt)?;
        Ok(Seen { changed, spoilt })
    }

    fn run_batch(&mut self, batch: Batch) -> Result<Seen, Error> {
        let members = &batch.members[..];
        if let [case] = *members {
            return self.run_alone(case);
        }
        let Some((attempt, written)) = self.start(&batch.module, members.len()) else {
            return Ok(Seen::default());
        };
        let output = match attempt {
            Ok(Ok(optimized)) => optimized.module,
            Err(error) if !error.is_mismatch() => return Err(error),
            failure => {
                log::info!("a module of {} cases failed as a whole; splitting it", members.len());
                let said = match &failure {
                    Ok(Err(breakage)) => &breakage.detail[..],
                    _ => "",
                };
                let seen = self.run_after_failure(members, said)?.or(Seen::SPOILT);
                match failure {
                    Ok(Err(breakage)) if breakage.cause == External::HANGS => {
                        self.mishaps.timeouts += 1
                    }
                    Ok(Err(breakage))
                        if self.mishaps.signatures.insert(breakage.signature(&batch.module)) =>
                    {
                        self.mishaps.broken.push((
                            members[0],
                            batch.module,
                            breakage,
                            !self.clock.is_over(),
                        ));
                    }
                    _ => {}
                }
                return Ok(seen);
            }
        };
        let (sources, targets) =
            (written.as_ref().map(|module| (module, batch.roots(module))), batch.roots(&output));
        let mut seen = Seen::default();
        for &case in members {
            let Some(module) = extract(&output, &targets, case) else {
                seen = seen.or(self.run_alone(case)?);
                continue;
            };
            let source = sources.as_ref().and_then(|(module, roots)| extract(module, roots, case));
            let target = Optimized { module, text: None, fired: Vec::new() };
            seen.changed |= (self.deliver)(
                case,
                source.as_ref().unwrap_or(self.sources[case]),
                Ok(Ok(target)),
            )?;
        }
        if seen.changed { Ok(seen) } else { Ok(seen.or(self.look_again(members)?)) }
    }

    /// Some optimizers return a module as it is if it holds anything that they do not handle. So
    /// this finds out whether parts of an unchanged batch are changed.
    fn look_again(&mut self, members: &[usize]) -> Result<Seen, Error> {
        if !self.pace.passes_over && members.len() >= SUSPICIOUS {
            let mut rest = members;
            for size in SAMPLES {
                let sample;
                (sample, rest) = rest.split_at(size);
                self.pace.passes_over |= self.run_some(sample)?.changed;
            }
        }
        if !self.pace.passes_over {
            return Ok(Seen::default());
        }
        log::info!("a module of {} cases came back unchanged; splitting it", members.len());
        Ok(self.run_in_parts(members)?.or(Seen::SPOILT))
    }
}
