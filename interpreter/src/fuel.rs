//! Fuel, and the proof that a run never ends.
//!
//! Fuel is handed to the fast path in slices. At ever rarer checkpoints the machine notes its
//! state and then watches for a while, one block at a time, whether that state comes again. If it
//! does, and nothing was observed in between, the run goes round for ever. A recursion does if a
//! deeper frame is in that state.

use std::sync::Arc;

use ir::{BlockId, Cfg, Dominators, EntityRef, FuncId, InstId, Loops, Md, Name};

use crate::limits::Limit;
use crate::machine::Machine;
use crate::reg::Reg;
use crate::stack::Frame;
use crate::stop::{Cause, Run, Stop};
use crate::world::Promises;

const FIRST_CHECKPOINT: u64 = 256;
/// The most fuel for which one state is waited for.
const LONGEST_WATCH: u64 = 1 << 16;
/// The bytes that one unit of fuel moves.
const BYTES_PER_FUEL: u64 = 16;
/// A value of more words than this costs [`FUEL_PER_WORD`] each time that it is used or made.
const NARROW_VALUE: usize = 4;
const FUEL_PER_WORD: u64 = 2;
/// The most fuel between two looks at the [`Deadline`].
const LONGEST_SLICE: u64 = 1 << 16;

/// Says whether the caller's time is up. Once it is, it must stay so.
#[derive(Clone, Default)]
pub struct Deadline(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Deadline {
    /// The default never passes.
    pub fn new(has_passed: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(has_passed)))
    }

    pub fn has_passed(&self) -> bool {
        self.0.as_ref().is_some_and(|has_passed| has_passed())
    }
}

impl std::fmt::Debug for Deadline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.0.is_some() { "a deadline" } else { "no deadline" })
    }
}

pub(crate) struct Fuel {
    /// What is left of the slice. A block is paid for on entry, so it may be negative.
    pub slice: i64,
    /// The fuel used once the slice is.
    granted: u64,
    limit: u64,
    checkpoint: u64,
    /// When the deadline is next looked at.
    next_look: u64,
    /// Whether [`Fuel::surcharge`] costs nothing, as in the first edition.
    pub is_flat: bool,
    /// When the present watch ends; 0 if there is none.
    watch_until: u64,
    watch: Option<Watch>,
}

impl Fuel {
    pub fn new(limit: u64) -> Fuel {
        let granted = limit.min(FIRST_CHECKPOINT);
        Fuel {
            slice: granted as i64,
            granted,
            limit,
            checkpoint: FIRST_CHECKPOINT,
            next_look: LONGEST_SLICE,
            is_flat: false,
            watch_until: 0,
            watch: None,
        }
    }

    fn used(&self) -> u64 {
        self.granted.wrapping_add_signed(-self.slice)
    }

    /// Pays for work that is more than an instruction's worth.
    pub fn charge(&mut self, fuel: u64) -> Run<()> {
        self.slice -= fuel.min(1 << 48) as i64;
        if self.used() > self.limit { Err(Stop::limit(Limit::Fuel)) } else { Ok(()) }
    }

    pub fn charge_bytes(&mut self, bytes: u64) -> Run<()> {
        self.charge(bytes / BYTES_PER_FUEL)
    }

    /// Pays for an instruction that is slow for us, however quick on hardware.
    pub fn surcharge(&mut self, fuel: u64) -> Run<()> {
        if self.is_flat { Ok(()) } else { self.charge(fuel) }
    }

    /// Pays for using or making a value.
    #[inline]
    pub fn charge_words(&mut self, words: usize) -> Run<()> {
        if words > NARROW_VALUE { self.surcharge(FUEL_PER_WORD * words as u64) } else { Ok(()) }
    }

    pub fn note_synchronization(&mut self) {
        if let Some(watch) = &mut self.watch {
            watch.synchronized = true;
        }
    }

    fn grant_until(&mut self, end: u64) {
        let used = self.used();
        self.slice = end.min(self.limit).saturating_sub(used).min(1 << 62) as i64;
        self.granted = used + self.slice as u64;
    }
}

/// A state that may come again. Memory keeps its part in a journal.
struct Watch {
    pc: u32,
    depth: usize,
    regs: Vec<Reg>,
    /// Where the frame has been since.
    visited: Vec<u32>,
    /// Whether an atomic operation ran since: that is progress, though nothing observes it.
    synchronized: bool,
}

impl Machine<'_> {
    pub fn fuel_used(&self) -> u64 {
        self.fuel.used()
    }

    /// What the run has cost beside its fuel, in the same unit: giving large variables their
    /// contents and their tags.
    pub fn overhead(&self) -> u64 {
        self.memory.bytes_set_up() / BYTES_PER_FUEL
    }

    /// Makes the run pay for bytes that the world has worked on.
    pub fn charge_bytes(&mut self, bytes: u64) -> Run<()> {
        self.fuel.charge_bytes(bytes)
    }

    /// A long run stops with [`Limit::Time`] once it has passed. It outlasts resets.
    pub fn set_deadline(&mut self, deadline: Deadline) {
        self.deadline = deadline;
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.has_passed()
    }

    /// Notes something that the world can see, or that changes state which a watch does not cover.
    pub(crate) fn stop_watching(&mut self) {
        if self.fuel.watch.take().is_some() {
            self.memory.journal = None;
            self.update_floors();
        }
    }

    /// Grants the next slice.
    #[cold]
    pub(crate) fn refuel(&mut self) -> Run<()> {
        let used = self.fuel.used();
        if used > self.fuel.limit {
            return Err(Stop::limit(Limit::Fuel));
        }
        if used >= self.fuel.next_look {
            self.fuel.next_look = used + LONGEST_SLICE;
            if self.is_out_of_time() {
                return Err(Stop::limit(Limit::Time));
            }
        }
        if used >= self.fuel.checkpoint {
            self.fuel.watch_until = used + (used / 2).min(LONGEST_WATCH);
            self.fuel.checkpoint = used.saturating_mul(3);
            self.stop_watching();
        }
        if used < self.fuel.watch_until {
            self.look_for_repetition()?;
        }
        if used < self.fuel.watch_until {
            self.fuel.grant_until(used);
        } else {
            self.stop_watching();
            self.fuel.grant_until(self.fuel.checkpoint.min(self.fuel.next_look));
        }
        Ok(())
    }

    fn look_for_repetition(&mut self) -> Run<()> {
        let depth = self.stack.frames.len();
        let frame = self.stack.frames[depth - 1];
        let regs = &self.stack.regs[frame.base as usize..frame.top as usize];
        match &mut self.fuel.watch {
            Some(_) if self.memory.journal.as_ref().is_some_and(|journal| journal.is_lost()) => {
                self.fuel.watch_until = 0;
            }
            Some(watch) => {
                if watch.depth == depth {
                    watch.visited.push(self.stack.pc);
                }
                // The watched frame has not returned, so a deeper one in the same state will not.
                if watch.pc == self.stack.pc && watch.regs == regs && self.memory.is_as_journaled()
                {
                    return Err(self.judge_endless(FuncId::new(frame.function as usize)));
                }
            }
            None => {
                let (pc, regs) = (self.stack.pc, regs.to_vec());
                self.fuel.watch =
                    Some(Watch { pc, depth, regs, visited: Vec::new(), synchronized: false });
                // Its return then takes the general path, which ends the watch.
                self.scope_top_frame();
                self.memory.start_journal();
                self.update_floors();
            }
        }
        Ok(())
    }

    /// Ends the watch if the frame that it is on has just gone.
    pub(crate) fn note_frame_gone(&mut self) {
        if self.fuel.watch.as_ref().is_some_and(|watch| watch.depth > self.stack.frames.len()) {
            self.stop_watching();
        }
    }

    /// The stop for a cycle in `function`. `willreturn` is judged as for any run that does not return.
    fn judge_endless(&mut self, function: FuncId) -> Box<Stop> {
        let watch = self.fuel.watch.as_ref().expect("a watch has found the cycle");
        let attrs = self.module.functions[function].attrs.function;
        if watch.synchronized {
            Stop::new(Cause::Endless)
        } else if watch.depth < self.stack.frames.len() {
            self.judge_recursion(watch.depth)
        } else if Promises::of(&self.module.ctx, attrs).must_progress {
            Stop::undefined("a mustprogress function loops for ever")
        } else if self.is_in_loop_that_must_progress(function, &watch.visited) {
            Stop::undefined("a mustprogress loop never ends")
        } else {
            Stop::new(Cause::Endless)
        }
    }

    /// The frames from `depth` on are one round of a recursion that never ends.
    fn judge_recursion(&mut self, depth: usize) -> Box<Stop> {
        let round = &self.stack.frames[depth..];
        let must_progress = |frame: &&Frame| self.add_promises(Promises::NONE, frame).must_progress;
        match round.iter().filter(must_progress).count() {
            0 => {}
            count if count == round.len() => {
                return Stop::undefined("a mustprogress function calls itself for ever");
            }
            // Inlining may leave only those functions in the round.
            _ => self.choices.doubt(),
        }
        Stop::new(Cause::Endless)
    }

    fn is_in_loop_that_must_progress(&self, id: FuncId, visited: &[u32]) -> bool {
        let (ctx, function) = (&self.module.ctx, &self.module.functions[id]);
        let is_marked = |terminator: InstId| {
            let properties =
                function[terminator].metadata.get(Name::LOOP).map(|md| ctx.tuple_operands(md));
            properties.unwrap_or(&[]).iter().any(|property| {
                matches!(*property, Md::Node(node) if ctx.tagged_operands(node, "llvm.loop.mustprogress").is_some())
            })
        };
        let latches: Vec<BlockId> = (function.layout.iter().copied())
            .filter(|&block| function.terminator(block).is_some_and(is_marked))
            .collect();
        if latches.is_empty() {
            return false;
        }
        let cfg = Cfg::new(function);
        let loops = Loops::new(&cfg, &Dominators::new(function, &cfg.predecessors));
        let parents = function.parents();
        let blocks = || visited.iter().filter_map(|&pc| parents[self.code.sites[pc as usize].inst]);
        latches.iter().any(|&latch| {
            let headers =
                function.successors(latch).iter().filter(|&&block| loops.is_header(block));
            (headers.filter_map(|&header| loops.innermost(header))).any(|id| {
                loops.contains(id, latch) && blocks().all(|block| loops.contains(id, block))
            })
        })
    }
}
