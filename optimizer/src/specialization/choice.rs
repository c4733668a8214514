//! Which candidates get a clone.

use ir::Module;

use super::{Candidate, Specializer, Turn, savings};

impl Specializer<'_> {
    /// The candidates that pay for themselves and fit the limits, the best first.
    pub(super) fn choose(
        &mut self,
        module: &Module,
        turn: &mut Turn,
        mut candidates: Vec<Candidate>,
    ) -> Vec<Candidate> {
        let functions = self.retain_profitable(module, turn, &mut candidates);
        candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.gain));
        let mut clones_left = functions.saturating_mul(self.flags.max_clones as usize);
        candidates.retain(|candidate| {
            // Removed instructions count, since they are copied too.
            let size = module.functions[candidate.signature.function].insts.len();
            let flag = if clones_left == 0 {
                "-funcspec-max-clones"
            } else if size > self.budget {
                "-funcspec-max-codesize-growth"
            } else {
                clones_left -= 1;
                self.budget -= size;
                return true;
            };
            self.refuse(module, candidate, || format!("over the limit of {flag}"));
            false
        });
        candidates
    }

    /// Sets the gain of each candidate that it keeps. Returns the number of functions that they are for.
    fn retain_profitable(
        &self,
        module: &Module,
        turn: &mut Turn,
        candidates: &mut Vec<Candidate>,
    ) -> usize {
        // Each function pays more than the last, by the number of clones that came before it.
        candidates.sort_by_key(|candidate| candidate.signature.function);
        let (mut accepted, mut penalty, mut current) = (self.clones_made, 1, None);
        candidates.retain_mut(|candidate| {
            let function = candidate.signature.function;
            if current.replace(function) != Some(function) {
                penalty = accepted + 1;
            }
            if let Some(reason) = turn.summaries.obstacle(module, turn.solution, function) {
                self.refuse(module, candidate, || reason.to_owned());
                return false;
            }
            let (bonus, inlining) = turn.summaries.bonus(module, &candidate.signature);
            let cost = turn.summaries.cost(module, function, penalty);
            let size = turn.summaries.size(module, function);
            let is_exempt = self.flags.force
                || inlining.saturating_mul(100)
                    > size.saturating_mul(self.flags.min_inlining_bonus.into());
            if !is_exempt
                && let Some(flag) =
                    savings::shortfall(module, &candidate.signature, size, self.flags)
            {
                self.refuse(module, candidate, || format!("it saves less than {flag}"));
                return false;
            }
            if bonus <= cost && !is_exempt {
                self.refuse(module, candidate, || {
                    format!("bonus {bonus} does not exceed cost {cost}")
                });
                return false;
            }
            candidate.gain = i128::from(bonus) - i128::from(cost);
            accepted += 1;
            true
        });
        candidates.chunk_by(|a, b| a.signature.function == b.signature.function).count()
    }

    fn refuse(&self, module: &Module, candidate: &Candidate, reason: impl FnOnce() -> String) {
        let signature = &candidate.signature;
        self.run.count("candidates refused", 1);
        self.run.refused(module, signature.function, || {
            format!("not specialized for {}: {}", signature.describe(module), reason())
        });
    }
}
