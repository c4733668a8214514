//! How likely each edge is: from branch weights, or else by the guesses that LLVM makes.

use ir::{BlockId, Cfg, Context, EntitySet, Function, Inst, IntPredicate, Loops, Op};
use smallvec::SmallVec;

/// A loop without a profile is taken to go round this many times for each time that it is left.
const TRIPS: f64 = 31.0;
/// The odds for the likelier side of a comparison with null, zero or one.
const LIKELY: f64 = 20.0 / 12.0;
/// The odds for an edge that unwinds or ends in `unreachable`.
const NEVER: f64 = 1e-9;

pub(super) struct Probabilities<'a> {
    ctx: &'a Context,
    function: &'a Function,
    loops: &'a Loops,
    /// The blocks from which every path ends in `unreachable`.
    doomed: EntitySet<BlockId>,
}

impl<'a> Probabilities<'a> {
    pub(super) fn new(
        ctx: &'a Context,
        function: &'a Function,
        cfg: &Cfg,
        loops: &'a Loops,
    ) -> Self {
        let mut doomed = EntitySet::new();
        for &block in cfg.reverse_postorder().iter().rev() {
            let Some(end) = function.terminator(block).map(|id| &function[id]) else { continue };
            if end.op == Op::Unreachable
                || !end.blocks.is_empty() && end.blocks.iter().all(|&next| doomed.contains(next))
            {
                doomed.insert(block);
            }
        }
        Self { ctx, function, loops, doomed }
    }

    /// Each of the block's edges with its probability.
    pub(super) fn edges(&self, block: BlockId) -> SmallVec<[(BlockId, f64); 2]> {
        let Some(end) = self.function.terminator(block).map(|id| &self.function[id]) else {
            return SmallVec::new();
        };
        let measured =
            self.ctx.branch_weights(end).filter(|weights| weights.len() == end.blocks.len());
        let odds: SmallVec<[f64; 2]> = match measured {
            Some(weights) => weights.iter().map(|&weight| weight as f64).collect(),
            None => self.guess(block, end),
        };
        let total: f64 = odds.iter().sum();
        let share =
            |odds: f64| if total > 0.0 { odds / total } else { 1.0 / end.blocks.len() as f64 };
        end.blocks.iter().copied().zip(odds.into_iter().map(share)).collect()
    }

    fn guess(&self, block: BlockId, end: &Inst) -> SmallVec<[f64; 2]> {
        let by_place = |&next: &BlockId| {
            if self.doomed.contains(next)
                || self.function[next]
                    .insts
                    .iter()
                    .take(1)
                    .any(|&first| self.function[first].is_pad())
            {
                NEVER
            } else if self.loops.innermost(block).is_some_and(|own| !self.loops.contains(own, next))
            {
                1.0 / TRIPS
            } else {
                1.0
            }
        };
        let mut odds: SmallVec<[f64; 2]> = end.blocks.iter().map(by_place).collect();
        if let (Op::Br, [then, otherwise]) = (&end.op, &mut odds[..])
            && then == otherwise
            && let Some(likely) = self.condition_is_likely(end)
        {
            *if likely { then } else { otherwise } *= LIKELY;
        }
        odds
    }

    /// Pointers tend to differ, and integers to be positive.
    fn condition_is_likely(&self, branch: &Inst) -> Option<bool> {
        use IntPredicate::{Eq, Ne, Sgt, Slt};
        let comparison = &self.function[branch.operands.first()?.as_inst()?];
        let Op::ICmp(predicate) = comparison.op else { return None };
        let right = comparison.operands[1];
        if self.ctx.is_pointer(self.function.type_of(self.ctx, right)) {
            return matches!(predicate, Eq | Ne).then_some(predicate == Ne);
        }
        match (predicate, self.ctx.as_signed(right.as_const()?)?) {
            (Ne | Sgt, 0 | -1) => Some(true),
            (Eq, 0 | -1) | (Slt, 0 | 1) => Some(false),
            _ => None,
        }
    }
}
