//! Interprocedural sparse conditional constant propagation.
//!
//! ```llvm
//! define internal i32 @scale(i32 %x, i32 %by) {     define internal i32 @scale(i32 %x, i32 %by) {
//!   %off = icmp eq i32 %by, 0                         br label %on
//!   br i1 %off, label %skip, label %on              on:
//! on:                                                 %r = mul i32 %x, 4
//!   %r = mul i32 %x, %by                              ret i32 %r
//!   ret i32 %r                                      }
//! skip:
//!   ret i32 0                                       ; every call passes 4 for %by
//! }
//! ```
//!
//! The [`solver`](crate::solver) finds what is constant and what is dead; this module rewrites the
//! IR to match. Bodies are rewritten after every solve. What binds a function's callers (inferred
//! attributes, results that are no longer returned) waits until specialization has stopped adding calls.

mod body;
mod control;
mod debug_info;
pub(crate) mod faults;
mod globals;
mod infer;
mod interface;
mod refine;

use ir::{FuncId, Module};

use crate::Pass;
use crate::report::Run;
use crate::solver::{self, Solution};
use crate::specialization::Specializer;

pub(crate) fn run(module: &mut Module, run: Run, specialize: bool) {
    let solution = propagate(module, run, specialize);
    infer::infer_attributes(module, &solution, run);
    interface::zap_returns(module, &solution, run);
    globals::remove_constant_globals(module, &solution, run);
}

/// Replaces constants and removes dead code, then specializes and repeats for as long as that finds
/// something. The solution is that of the module as it is left.
pub(crate) fn propagate(module: &mut Module, run: Run, specialize: bool) -> Solution {
    let mut specializer = Specializer::new(module, run.as_pass(Pass::FunctionSpecialization));
    loop {
        let solution = solver::solve(module, run);
        rewrite_bodies(module, &solution, run);
        specializer.remove_unused(module, &solution);
        if !specialize || !specializer.specialize(module, &solution) {
            return solution;
        }
    }
}

/// How much the rewriting of one function, or of all, changed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Changes {
    arguments: usize,
    /// Uses that became constants, other than those of a removed instruction or a constant argument.
    uses: usize,
    removed: usize,
    made_unsigned: usize,
    flagged: usize,
    edges: usize,
    blocks: usize,
}

impl Changes {
    fn counters(self) -> [(&'static str, usize); 7] {
        [
            ("arguments replaced by constants", self.arguments),
            ("other values replaced by constants", self.uses),
            ("instructions removed", self.removed),
            ("signed operations made unsigned", self.made_unsigned),
            ("instructions given flags", self.flagged),
            ("infeasible edges removed", self.edges),
            ("dead blocks removed", self.blocks),
        ]
    }
}

/// The first instruction that has gone or changed.
fn first_change(before: &ir::Function, after: &ir::Function) -> Option<ir::InstId> {
    let left: rustc_hash::FxHashSet<_> = after.inst_ids().collect();
    before.inst_ids().find(|inst| !left.contains(inst) || before[*inst] != after[*inst])
}

fn rewrite_bodies(module: &mut Module, solution: &Solution, run: Run) {
    let definitions: Vec<FuncId> = module
        .functions
        .iter()
        .filter(|(_, function)| !function.is_declaration())
        .map(|(id, _)| id)
        .collect();
    let mut totals = Changes::default().counters();
    let mut released = interface::Released::default();
    let mut rewriter = body::Rewriter::new(solution, run);
    let before = run.wants_leftovers.then(|| module.clone());
    for id in definitions {
        let changes = rewriter.rewrite(module, id, &mut released);
        if changes != Changes::default() {
            totals
                .iter_mut()
                .zip(changes.counters())
                .for_each(|(total, (_, count))| total.1 += count);
            run.applied(module, id, || {
                let counters = changes.counters().into_iter().filter(|&(_, count)| count > 0);
                let summary = counters
                    .map(|(what, count)| format!("{what}: {count}"))
                    .collect::<Vec<_>>()
                    .join(", ");
                if solution.is_entered(id) { summary } else { format!("never called; {summary}") }
            });
            if let Some(before) = &before {
                run.at(before, || {
                    Some((id, first_change(&before.functions[id], &module.functions[id])?))
                });
            }
        }
    }
    totals.into_iter().for_each(|(what, count)| run.changed(what, count));
    if !run.planted(&faults::ARGMEM_KEPT) {
        interface::release_parameters(module, &released);
    }
}
