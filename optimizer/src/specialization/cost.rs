//! Whether a function may be cloned, what the clone costs, and what it gains.
//!
//! The model is that of LLVM 13. The cost is the function's size times a penalty that grows with
//! each clone. The bonus is the work of the bound parameters' users, weighted by loop depth, plus
//! what inlining would save where an indirect call becomes direct.

use ir::{AttrKind, EntityRef, FuncId, GlobalId, Module};

use super::faults;
use super::signature::{Binding, Signature};
use super::summary::{Param, Summary, summarize};
use crate::analysis::Linker;
use crate::report::Run;
use crate::solver::Solution;

/// The inliner's price of one instruction.
const INSTRUCTION_COST: u64 = 5;
/// What the inliner saves on top of the call's own instructions.
const CALL_PENALTY: u64 = 25;
/// The inliner's default threshold, 225, raised by 100 for a call that was indirect.
const INLINE_THRESHOLD: u64 = 325;

/// What is known about each function, computed when first asked for.
pub(super) struct Summaries<'a> {
    run: Run<'a>,
    linker: Linker,
    functions: Vec<Option<Summary>>,
}

impl<'a> Summaries<'a> {
    pub fn new(module: &Module, run: Run<'a>) -> Self {
        Self { run, linker: Linker::new(module), functions: Vec::new() }
    }

    fn of(&mut self, module: &Module, id: FuncId) -> &Summary {
        if self.functions.len() <= id.index() {
            self.functions.resize_with(module.functions.id_limit(), || None);
        }
        let iterations = self.run.options.specialization.loop_iterations.into();
        self.functions[id.index()]
            .get_or_insert_with(|| summarize(module, &module.functions[id], iterations))
    }

    pub fn param(&mut self, module: &Module, id: FuncId, index: usize) -> &Param {
        &self.of(module, id).params[index]
    }

    /// Why the function is not specialized, whatever the bonus.
    pub fn obstacle(
        &mut self,
        module: &Module,
        solution: &Solution,
        id: FuncId,
    ) -> Option<&'static str> {
        const ATTRIBUTES: [(AttrKind, &str); 6] = [
            (AttrKind::NoDuplicate, "it is noduplicate"),
            (AttrKind::OptSize, "it is optimized for size"),
            (AttrKind::MinSize, "it is optimized for size"),
            (AttrKind::AlwaysInline, "it will be inlined anyway"),
            (AttrKind::Naked, "it is naked"),
            (AttrKind::PresplitCoroutine, "it is a coroutine"),
        ];
        let (function, flags) = (&module.functions[id], &self.run.options.specialization);
        if self.linker.is_interposable(&function.symbol)
            && !self.run.planted(&faults::WEAK_FUNCTION_CLONED)
        {
            return Some("the linker may choose another definition");
        }
        if let Some(&(_, reason)) =
            ATTRIBUTES.iter().find(|row| module.ctx.has_attr(function.attrs.function, row.0))
        {
            return Some(reason);
        }
        if module.ctx.has_attr(function.attrs.function, AttrKind::OptNone) && !flags.force {
            return Some("it is optnone");
        }
        if solution.usage.has_labels.contains(id) {
            return Some("the address of one of its blocks is taken");
        }
        let summary = self.of(module, id);
        summary.unique.or((summary.size < flags.min_size.into() && !flags.force)
            .then_some("it is under -funcspec-min-function-size"))
    }

    pub fn cost(&mut self, module: &Module, id: FuncId, penalty: u64) -> u64 {
        (self.of(module, id).size * INSTRUCTION_COST).saturating_mul(penalty)
    }

    pub fn size(&mut self, module: &Module, id: FuncId) -> u64 {
        self.of(module, id).size
    }

    /// The whole bonus, and the part of it that comes from inlining.
    pub fn bonus(&mut self, module: &Module, signature: &Signature) -> (u64, u64) {
        let mut inlining = 0u64;
        let bonuses = signature.bindings.iter().map(|&(index, binding)| {
            let param = self.param(module, signature.function, index as usize);
            let (bonus, calls, called_as) = (param.bonus, param.calls, param.called_as);
            if let Binding::Range(range) = binding {
                return param.decided_by(range).fold(0, u64::saturating_add);
            }
            if let Binding::Constant(constant) = binding
                && let Some(GlobalId::Function(target)) = module.ctx.as_global(constant)
                && called_as == Some(module.functions[target].signature)
            {
                inlining = inlining.saturating_add(calls * self.inlining_bonus(module, target));
            }
            bonus
        });
        (bonuses.fold(0, u64::saturating_add).saturating_add(inlining), inlining)
    }

    /// How far under the inliner's threshold a direct call of the function would be.
    fn inlining_bonus(&mut self, module: &Module, id: FuncId) -> u64 {
        let target = &module.functions[id];
        let has = |kind| module.ctx.has_attr(target.attrs.function, kind);
        if target.is_declaration()
            || self.linker.is_interposable(&target.symbol)
            || has(AttrKind::NoInline)
        {
            return 0;
        }
        if has(AttrKind::AlwaysInline) {
            return INLINE_THRESHOLD;
        }
        let saved = CALL_PENALTY + INSTRUCTION_COST * (target.params.len() as u64 + 1);
        INLINE_THRESHOLD
            .saturating_sub((self.of(module, id).size * INSTRUCTION_COST).saturating_sub(saved))
    }
}
