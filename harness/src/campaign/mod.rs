//! A campaign: many cases through one optimizer, and one finding for each fault that they show.
//!
//! Cases are numbered, and each follows from the seed, its number and the lessons of certain earlier
//! cases. Workers run them in chunks and only name the suspects. The chunks are then taken up in
//! order, and their suspects are sorted by `triage`. So the findings do not depend
//! on the number of workers.

mod batch;
mod cases;
mod chunk;
mod learning;
mod missed;
pub(crate) mod pack;
mod schedule;
mod summary;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use optimizer::Pipeline;

pub use self::cases::Seeds;
use self::chunk::Chunk;
use self::schedule::Schedule;
pub use self::summary::{Summary, Tally};
use crate::finding::{Clang, Known};
use crate::parallel::STACK;
use crate::triage::{Found, Rules, Triage};
use crate::{Case, Error, External, InputLimits, Settings, is_interrupted};

pub struct Campaign {
    /// Without `against`, the passes to run, or none for any, with their flags and fault.
    pub pipeline: Pipeline,
    pub against: Option<External>,
    /// How many cases the command gets at a time; by default, as many as suit it.
    pub batch: Option<usize>,
    pub aim: generator::Aim,
    pub without: generator::Without,
    pub dialect: ir::Dialect,
    /// Modules to mutate, in place of generated ones.
    pub from: Option<Seeds>,
    pub seed: u64,
    pub shard: Shard,
    /// How many cases there are, in all shards together.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// How many new findings end the campaign.
    pub stop_after: Option<usize>,
    pub jobs: usize,
    pub out: PathBuf,
    pub known: Known,
    pub reduce: bool,
    /// To confirm findings in native code.
    pub clang: Option<Clang>,
    /// Also ask whether a measured profile stays true.
    pub profile: bool,
    pub limits: InputLimits,
    /// Give a solver half of the time, on small functions that have changed.
    pub prove: bool,
    /// Also count what the reference passes could still do to each output.
    pub missed: bool,
}

/// Shard `index` of `count` takes the cases whose number leaves that remainder.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

/// What a campaign tells while it runs. The calls may come from any thread.
pub trait Observer: Sync {
    /// Some more cases have run.
    fn progress(&self, more: &Tally);
    fn found(&self, finding: &Found);
}

/// Whether there is time left.
struct Clock {
    started: Instant,
    time: Option<Duration>,
    stopped: AtomicBool,
    /// The microseconds that all workers have spent on proofs.
    proving: AtomicU64,
    /// How many nanoseconds the latest chunk took for a case.
    pace: AtomicU64,
}

/// A chunk that has started may outlast the campaign's time by this much.
const OVERTIME: Duration = Duration::from_millis(500);

impl Clock {
    fn left(&self) -> Duration {
        self.time.map_or(Duration::MAX, |time| time.saturating_sub(self.started.elapsed()))
    }

    fn is_over(&self) -> bool {
        let is_late = self.time.is_some_and(|time| self.started.elapsed() > time + OVERTIME);
        self.stopped.load(Ordering::Relaxed) || is_interrupted() || is_late
    }

    /// How many cases one more chunk may have. A chunk that is cut short leaves gaps among the cases,
    /// and then `--cases` could not repeat the campaign.
    fn room(&self) -> u64 {
        let pace = u128::from(self.pace.load(Ordering::Relaxed)).max(1);
        if self.is_over() {
            0
        } else {
            (self.left().as_nanos() / pace * 3 / 4).try_into().unwrap_or(u64::MAX)
        }
    }
}

impl Campaign {
    pub fn run(&self, observer: &dyn Observer) -> Result<Summary, Error> {
        Settings::default().proving(self.prove).solver()?;
        let (stopped, proving, pace) = Default::default();
        let clock = Clock { started: Instant::now(), time: self.time, stopped, proving, pace };
        let rules = Rules {
            out: &self.out,
            known: &self.known,
            reduce: self.reduce,
            clang: self.clang.as_ref(),
            jobs: self.jobs,
            deadline: self.time.map(|time| clock.started + time),
            stop_after: self.stop_after,
        };
        let found = |finding: &Found| observer.found(finding);
        let (mut triage, mut tally) = (Triage::new(&rules, &found), Tally::default());
        let schedule = Mutex::new(Schedule::default());
        let work = || {
            let assignment = schedule.lock().ok()?.next(self, &clock)?;
            let (number, cases, started) =
                (assignment.number, assignment.places.clone().count(), Instant::now());
            let chunk = chunk::run(self, assignment, &clock, observer);
            clock
                .pace
                .store((started.elapsed() / cases as u32).as_nanos() as u64, Ordering::Relaxed);
            Some((number, chunk))
        };
        if self.jobs == 1 {
            take_in_order(std::iter::from_fn(work), &mut triage, &mut tally)?;
        } else {
            thread::scope(|scope| {
                // Workers wait for triage, so that few suspects are left when the time is up.
                let (sender, chunks) =
                    mpsc::sync_channel(if self.against.is_some() { 0 } else { self.jobs });
                let started = (0..self.jobs).try_for_each(|_| {
                    let sender = sender.clone();
                    let worker =
                        move || std::iter::from_fn(work).all(|chunk| sender.send(chunk).is_ok());
                    thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker).map(drop)
                });
                drop(sender);
                let result = started
                    .map_err(Error::Threads)
                    .and_then(|()| take_in_order(chunks.into_iter(), &mut triage, &mut tally));
                clock.stopped.store(true, Ordering::Relaxed);
                result
            })?;
        }
        Ok(Summary {
            elapsed: clock.started.elapsed(),
            missed_examples: self.store_missed(&tally)?,
            tally,
            sorted: triage.finish(),
            interrupted: is_interrupted(),
        })
    }

    fn settings(&self, case: &Case) -> Settings {
        Settings {
            profile: self.profile && case.measured,
            measured: case.measured,
            limits: self.limits,
            ..Settings::campaign(self.inputs(case))
        }
    }
}

fn take_in_order(
    chunks: impl Iterator<Item = (u64, Result<Chunk, Error>)>,
    triage: &mut Triage,
    tally: &mut Tally,
) -> Result<(), Error> {
    let mut early = BTreeMap::new();
    let mut due = 0;
    for (number, chunk) in chunks {
        early.insert(number, chunk);
        while let Some(chunk) = early.remove(&due) {
            let chunk = chunk?;
            tally.add(&chunk.tally);
            if triage.take(chunk.suspects)?.is_break() {
                return Ok(());
            }
            due += 1;
        }
    }
    Ok(())
}
