//! A second layout of the ops, for long runs that nobody probes.
//!
//! A *trace* is a stretch of ops that control only leaves at the end. Where it would end in a jump
//! to a short stretch, it goes on with a copy of that instead. The fuel for all its blocks is paid
//! on entry, and what is still `ahead` is given back if it is left early, so a run that ends uses
//! the same fuel in both layouts.

use super::fuse::fuse;
use super::{Code, Edge, Op};

/// The most ops that one trace copies from elsewhere, which bounds the growth of the code.
const MOST_COPIED: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub op: Op,
    /// Where the op stands in [`Code::ops`].
    pub pc: u32,
    /// The fuel for the blocks that the trace enters from here on.
    pub ahead: u32,
}

/// The way into the traces from a `pc`.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub step: u32,
    pub cost: u32,
}

#[derive(Default)]
pub(crate) struct Traces {
    pub steps: Vec<Step>,
    /// By `pc`.
    pub entries: Vec<Entry>,
    /// Each of [`Code::edges`], leading to a step and paying for its trace.
    pub edges: Vec<Edge>,
}

impl Traces {
    /// Only the steps of a trace's own stretch are `entered` from outside.
    fn add_steps(&mut self, first_pc: usize, stretch: &[Op], ahead: u32, entered: bool) {
        let mut unfused = 0;
        for (index, &op) in stretch.iter().enumerate() {
            let pc = (first_pc + index) as u32;
            self.entries
                .extend(entered.then_some(Entry { step: self.steps.len() as u32, cost: 0 }));
            if index >= unfused
                && let Some((op, count)) = fuse(&stretch[index..])
            {
                self.steps.push(Step { op, pc, ahead });
                unfused = index + count;
            }
            self.steps.push(Step { op, pc, ahead });
        }
    }
}

impl Op {
    /// Whether the op that runs next may be another than the one that follows.
    fn ends_stretch(self) -> bool {
        matches!(
            self,
            Op::General
                | Op::StoreOther { .. }
                | Op::BranchEqual { .. }
                | Op::BranchBelow { .. }
                | Op::BranchLessInt { .. }
                | Op::BranchLess { .. }
                | Op::Jump { .. }
                | Op::Branch { .. }
                | Op::Switch { .. }
                | Op::Call { .. }
                | Op::CallIndirect { .. }
                | Op::Return { .. }
                | Op::ReturnVoid
        )
    }
}

impl Code {
    /// Lays out the functions that were decoded since the last time.
    pub fn extend_traces(&mut self) {
        let mut traces = std::mem::take(&mut self.traces);
        while traces.entries.len() < self.ops.len() {
            self.add_trace(&mut traces);
        }
        for edge in &self.edges[traces.edges.len()..] {
            let Entry { step, cost } = traces.entries[edge.target as usize];
            traces.edges.push(Edge { target: step, cost: edge.cost + cost, ..*edge });
        }
        self.traces = traces;
    }

    /// Adds the trace that starts at the first `pc` without an entry.
    fn add_trace(&self, traces: &mut Traces) {
        let (first_pc, first_step) = (traces.entries.len(), traces.steps.len());
        let mut pc = first_pc;
        let mut stretch = self.stretch(pc, usize::MAX).expect("a function ends in a terminator");
        let (mut paid, mut allowance) = (0, MOST_COPIED);
        loop {
            // Until the whole cost is known, `ahead` holds what lies behind.
            traces.add_steps(pc, stretch, paid, allowance == MOST_COPIED);
            let Some(&Op::Jump { edge }) = stretch.last() else { break };
            let edge = self.edges[edge as usize];
            let Some(next) = self.stretch(edge.target as usize, allowance) else { break };
            match *edge.moves.of(&self.moves) {
                [] => drop(traces.steps.pop()),
                [(to, from)] => {
                    traces.steps.last_mut().expect("the jump").op = Op::Move { to, from };
                }
                // A run cannot be resumed between two moves of one edge.
                _ => break,
            }
            (pc, stretch) = (edge.target as usize, next);
            (paid, allowance) = (paid + edge.cost, allowance - next.len());
        }
        for step in &mut traces.steps[first_step..] {
            step.ahead = paid - step.ahead;
        }
        traces.entries[first_pc..].iter_mut().for_each(|entry| entry.cost = paid);
    }

    /// The ops from `pc` to the first that ends a stretch, unless they are more than `most`.
    fn stretch(&self, pc: usize, most: usize) -> Option<&[Op]> {
        let ops = &self.ops[pc..];
        Some(&ops[..=ops.iter().take(most).position(|op| op.ends_stretch())?])
    }
}
