//! Function specialization: a call that passes constants gets a copy of its callee with those
//! constants in place of the parameters.
//!
//! ```llvm
//! define internal i32 @apply(ptr %op, i32 %x) {     define internal i32 @apply.specialized.1(ptr %op, i32 %x) {
//!   %r = call i32 %op(i32 %x)                         %r = call i32 @inc(i32 %x)
//!   ret i32 %r                                        ret i32 %r
//! }                                                 }
//!   %a = call i32 @apply(ptr @inc, i32 %x)            %a = call i32 @apply.specialized.1(ptr @inc, i32 %x)
//! ```
//!
//! It takes turns with the solver, which has by then turned every constant argument into a literal.
//! Within one turn the calls in new clones are candidates too, and calls with equal
//! [`Signature`]s share a clone, so that recursion closes on itself. A clone from an earlier turn
//! never gets a new caller: it has been optimized for the callers that it had.

mod choice;
mod clone;
mod cost;
mod debug_info;
pub(crate) mod faults;
pub(crate) mod flags;
mod savings;
mod signature;
mod stack;
mod summary;

use std::rc::Rc;

use ir::{EntitySet, FuncId, InstId, Module, Name, SecondaryMap, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use self::cost::Summaries;
use self::flags::Flags;
use self::signature::{Binding, Signature};
use crate::analysis::block_frequencies;
use crate::attributes::release_parameter;
use crate::report::Run;
use crate::solver::Solution;
use crate::types::is_address;

/// The instructions that clones may add to any module, however small it is.
const MIN_BUDGET: usize = 1000;

pub(crate) fn run(module: &mut Module, run: Run) {
    crate::ipsccp::propagate(module, run, true);
}

pub(crate) struct Specializer<'a> {
    run: Run<'a>,
    flags: &'a Flags,
    iterations_left: u32,
    /// The instructions that clones may still add.
    budget: usize,
    clones_made: u64,
    /// The functions that were cloned, and the clones: both go once nothing calls them.
    involved: EntitySet<FuncId>,
    promoted: stack::Promoted,
    /// When forced, the parameters that had a use before any rewriting.
    once_used: Rc<FxHashSet<(FuncId, u32)>>,
}

/// The calls that one clone would serve.
struct Candidate {
    signature: Signature,
    calls: Vec<(FuncId, InstId)>,
    /// The bonus less the cost.
    gain: i128,
}

/// What is valid from one solve to the next.
struct Turn<'a> {
    solution: &'a Solution,
    summaries: Summaries<'a>,
    once_used: Rc<FxHashSet<(FuncId, u32)>>,
    clones: FxHashMap<Signature, FuncId>,
    /// For each clone of this turn, the function that the solution knows in its place.
    origins: FxHashMap<FuncId, FuncId>,
    /// For callers with an entry count, how often each instruction runs in one call.
    frequencies: FxHashMap<FuncId, SecondaryMap<InstId, f64>>,
}

impl<'a> Specializer<'a> {
    pub fn new(module: &Module, run: Run<'a>) -> Self {
        let flags = &run.options.specialization;
        let size: usize = module.functions.values().map(|function| function.insts.len()).sum();
        Self {
            run,
            flags,
            iterations_left: flags.max_iterations,
            budget: size.saturating_mul(flags.max_growth as usize).max(MIN_BUDGET),
            clones_made: 0,
            involved: EntitySet::new(),
            promoted: stack::Promoted::default(),
            once_used: Rc::new(if flags.force {
                used_parameters(module)
            } else {
                FxHashSet::default()
            }),
        }
    }

    /// Returns whether it made a clone, after which `solution` is out of date.
    pub fn specialize(&mut self, module: &mut Module, solution: &Solution) -> bool {
        if self.iterations_left == 0 {
            return false;
        }
        let mut turn = Turn {
            solution,
            summaries: Summaries::new(module, self.run),
            once_used: Rc::clone(&self.once_used),
            clones: FxHashMap::default(),
            origins: FxHashMap::default(),
            frequencies: FxHashMap::default(),
        };
        let mut callers = solution.entered_functions(module);
        loop {
            let (known, new): (Vec<_>, Vec<_>) = self
                .find_candidates(module, &mut turn, &callers)
                .into_iter()
                .partition(|candidate| turn.clones.contains_key(&candidate.signature));
            for candidate in &known {
                let clone = turn.clones[&candidate.signature];
                turn.share_entry_count(module, candidate, clone);
                self.redirect(module, candidate, clone);
            }
            let chosen = if self.iterations_left > 0 {
                self.choose(module, &mut turn, new)
            } else {
                Vec::new()
            };
            if chosen.is_empty() {
                return !turn.clones.is_empty();
            }
            self.iterations_left -= 1;
            // All are cloned before any call moves, so that each clone's own calls are judged afresh.
            callers = chosen
                .iter()
                .map(|candidate| self.add_clone(module, &mut turn, candidate))
                .collect();
            for (candidate, &clone) in chosen.iter().zip(&callers) {
                turn.share_entry_count(module, candidate, clone);
                self.redirect(module, candidate, clone);
            }
        }
    }

    /// Groups the calls in `callers` by signature, in the order in which each first occurs.
    fn find_candidates(
        &self,
        module: &mut Module,
        turn: &mut Turn,
        callers: &[FuncId],
    ) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::new();
        let mut indices = FxHashMap::default();
        for &caller in callers {
            signature::for_each_call(module, turn, caller, self.run, |call, signature| {
                let mut key = signature.clone();
                key.bindings.truncate(if self.run.planted(&faults::FIRST_ARGUMENT_MATCHED) {
                    1
                } else {
                    usize::MAX
                });
                let index = *indices.entry(key).or_insert_with(|| {
                    candidates.push(Candidate { signature, calls: Vec::new(), gain: 0 });
                    candidates.len() - 1
                });
                candidates[index].calls.push((caller, call));
            });
        }
        candidates
    }

    fn add_clone(&mut self, module: &mut Module, turn: &mut Turn, candidate: &Candidate) -> FuncId {
        let signature = &candidate.signature;
        self.clones_made += 1;
        let constants: Vec<_> = signature
            .bindings
            .iter()
            .filter_map(|&(param, binding)| Some((param, self.constant(module, binding)?)))
            .collect();
        let clone =
            clone::specialize(module, signature.function, &constants, self.clones_made, self.run);
        self.involved.insert(signature.function);
        self.involved.insert(clone);
        turn.origins.insert(clone, turn.origin(signature.function));
        turn.clones.insert(signature.clone(), clone);
        self.run.changed("functions specialized", 1);
        self.run.applied(module, signature.function, || {
            let reason = if candidate.gain > 0 {
                format!("gain {}", candidate.gain)
            } else {
                "forced".to_owned()
            };
            format!(
                "specialized as @{} for {} ({reason})",
                module.name_of(clone),
                signature.describe(module)
            )
        });
        self.run.at(module, || candidate.calls.first().copied());
        clone
    }

    /// What stands for a bound parameter in the clone. A range needs nothing: the next solve finds it again.
    fn constant(&mut self, module: &mut Module, binding: Binding) -> Option<ir::ConstId> {
        match binding {
            Binding::Constant(constant) => Some(constant),
            Binding::Slot(slot) => Some(self.promoted.address(module, slot)),
            Binding::Range(_) => None,
        }
    }

    fn redirect(&mut self, module: &mut Module, candidate: &Candidate, clone: FuncId) {
        for &(caller, inst) in &candidate.calls {
            module.functions[caller][inst].operands[0] = module.address_of(clone).into();
            for &(param, binding) in &candidate.signature.bindings {
                let Some(constant) = self.constant(module, binding) else { continue };
                let inst = &mut module.functions[caller][inst];
                // For a stack slot, the constant is a new argument.
                inst.operands[param as usize + 1] = constant.into();
                if let Some(call) = inst.call_mut()
                    && is_address(&module.ctx, module.ctx[constant].ty)
                {
                    release_parameter(&mut module.ctx, &mut call.attrs, param as usize);
                }
            }
        }
        self.run.count("calls sent to a clone", candidate.calls.len());
    }

    /// Removes the originals and clones that nothing calls any more. Dead code must be gone already.
    pub fn remove_unused(&mut self, module: &mut Module, solution: &Solution) {
        let is_unused =
            |&id: &FuncId| module.functions.get(id).is_some() && !solution.is_entered(id);
        for id in self.involved.iter().filter(is_unused).collect::<Vec<_>>() {
            self.run.applied(module, id, || "removed: every call now goes to a clone".to_owned());
            self.run.changed("functions removed after specialization", 1);
            module.remove(id.into());
        }
    }
}

fn used_parameters(module: &Module) -> FxHashSet<(FuncId, u32)> {
    let mut used = FxHashSet::default();
    for (id, function) in module.functions.iter() {
        for operand in function.instructions().flat_map(|(_, inst)| &inst.operands) {
            if let Value::Arg(index) = *operand {
                used.insert((id, index));
            }
        }
    }
    used
}

impl Turn<'_> {
    /// Whether a parameter is left to bind. Forcing goes by the module as it was given, as LLVM's
    /// does, so that the clones do not depend on how much dead code was found first.
    fn is_open(&mut self, module: &Module, function: FuncId, index: usize) -> bool {
        self.summaries.param(module, function, index).used
            || self.once_used.contains(&(function, index as u32))
                && self.solution.is_entered(function)
                && !self.solution.is_constant(self.solution.param(function, index))
    }

    /// Moves the counts of the candidate's calls from the original's entry count to the clone's.
    fn share_entry_count(&mut self, module: &mut Module, candidate: &Candidate, clone: FuncId) {
        let (ctx, original) = (&module.ctx, candidate.signature.function);
        let Some(all) = ctx.entry_count(&module.functions[original]) else { return };
        let counts = candidate.calls.iter().filter_map(|&(caller, call)| {
            let function = &module.functions[caller];
            let entries = ctx.entry_count(function)?;
            let frequencies = self.frequencies.entry(caller).or_insert_with(|| {
                let (blocks, mut insts) = (block_frequencies(ctx, function), SecondaryMap::new());
                for &block in &function.layout {
                    function[block].insts.iter().for_each(|&inst| insts[inst] = blocks[block]);
                }
                insts
            });
            Some(entries as f64 * frequencies[call])
        });
        let Some(share) = counts.reduce(|sum, count| sum + count) else { return };
        let share = (share.round() as u64).min(all);
        let had = ctx.entry_count(&module.functions[clone]).unwrap_or(0);
        for (function, count) in [(original, all - share), (clone, had.saturating_add(share))] {
            let node = module.ctx.entry_count_node(count);
            module.functions[function].symbol.metadata.set(Name::PROF, node);
        }
    }

    fn origin(&self, function: FuncId) -> FuncId {
        self.origins.get(&function).copied().unwrap_or(function)
    }
}
