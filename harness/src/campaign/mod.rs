//! A campaign: many cases through one optimizer, and one finding for each fault that they show.
//!
//! Cases are numbered, and each follows from the seed, its number and the lessons of certain earlier
//! cases. Workers run them in chunks and only name the suspects. The chunks are then taken up in
//! order, and each suspect is tried again alone, reduced and grouped. So the findings do not depend
//! on the number of workers.

mod batch;
mod cases;
mod chunk;
mod learning;
mod pack;
mod schedule;
mod summary;
mod triage;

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
pub use self::summary::{Found, Summary, Tally};
use self::triage::Triage;
use crate::finding::Known;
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
}

impl Clock {
    fn left(&self) -> Duration {
        self.time.map_or(Duration::MAX, |time| time.saturating_sub(self.started.elapsed()))
    }

    fn is_over(&self) -> bool {
        self.stopped.load(Ordering::Relaxed) || is_interrupted() || self.left().is_zero()
    }
}

/// Cases are read and printed with recursion that is bounded, but deeper than a thread's default allows.
const STACK: usize = 64 << 20;

impl Campaign {
    pub fn run(&self, observer: &dyn Observer) -> Result<Summary, Error> {
        let clock = Clock {
            started: Instant::now(),
            time: self.time,
            stopped: AtomicBool::new(false),
            proving: AtomicU64::new(0),
        };
        Settings::default().proving(self.prove).solver()?;
        let mut triage = Triage::new(self, &clock, observer);
        let schedule = Mutex::new(Schedule::default());
        let work = || {
            let assignment = schedule.lock().ok()?.next(self).filter(|_| !clock.is_over())?;
            Some((assignment.number, chunk::run(self, assignment, &clock, observer)))
        };
        if self.jobs == 1 {
            take_in_order(std::iter::from_fn(work), &mut triage)?;
        } else {
            thread::scope(|scope| {
                // Workers wait when triage falls this far behind, which keeps memory flat.
                let (sender, chunks) = mpsc::sync_channel(1024);
                let started = (0..self.jobs).try_for_each(|_| {
                    let sender = sender.clone();
                    let worker =
                        move || std::iter::from_fn(work).all(|chunk| sender.send(chunk).is_ok());
                    thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker).map(drop)
                });
                drop(sender);
                let result = started
                    .map_err(Error::Threads)
                    .and_then(|()| take_in_order(chunks.into_iter(), &mut triage));
                clock.stopped.store(true, Ordering::Relaxed);
                result
            })?;
        }
        Ok(triage.finish())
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
) -> Result<(), Error> {
    let mut early = BTreeMap::new();
    let mut due = 0;
    for (number, chunk) in chunks {
        early.insert(number, chunk);
        while let Some(chunk) = early.remove(&due) {
            if triage.take(chunk?)?.is_break() {
                return Ok(());
            }
            due += 1;
        }
    }
    Ok(())
}
