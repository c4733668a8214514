//! Whether a function may be cloned, what the clone costs, and what it gains.
//!
//! The model is that of LLVM 13. The cost is the function's size times a penalty that grows with
//! each clone. The bonus is the work of the bound parameters' users, weighted by loop depth, plus
//! what inlining would save where an indirect call becomes direct.

use ir::{
    AttrKind, BinaryOp, CastOp, Cfg, Dominators, EntityRef, FuncId, Function, GlobalId, Inst,
    Loops, ModRef, Module, Op, TypeId, Value,
};

use super::faults;
use super::signature::{Binding, Signature};
use crate::fold::{Linker, relation};
use crate::range::{self, Range, Relation};
use crate::report::Run;
use crate::solver::Solution;

/// The inliner's price of one instruction.
const INSTRUCTION_COST: u64 = 5;
/// What the inliner saves on top of the call's own instructions.
const CALL_PENALTY: u64 = 25;
/// The inliner's default threshold, 225, raised by 100 for a call that was indirect.
const INLINE_THRESHOLD: u64 = 325;
/// How many comparisons of one parameter a range is tried against.
const MAX_COMPARISONS: usize = 8;

/// What is known about each function, computed when first asked for.
pub(super) struct Summaries<'a> {
    run: Run<'a>,
    linker: Linker,
    functions: Vec<Option<Summary>>,
}

struct Summary {
    size: u64,
    /// Why its body must not be copied.
    unique: Option<&'static str>,
    params: Vec<Param>,
}

/// How a function uses one of its parameters.
#[derive(Clone, Default)]
pub(super) struct Param {
    pub used: bool,
    pub only_loaded: bool,
    /// The work that a constant in its place may save.
    bonus: u64,
    /// How many calls go through it, and the function type of the last.
    calls: u64,
    called_as: Option<TypeId>,
    /// Its comparisons with constants, each with its bonus.
    comparisons: Vec<(Relation, Range, u64)>,
}

impl Param {
    /// The bonus of each comparison whose outcome the range fixes.
    pub fn decided_by(&self, range: Range) -> impl Iterator<Item = u64> {
        self.comparisons
            .iter()
            .filter(move |&&(relation, other, _)| range.compare(relation, other).is_some())
            .map(|comparison| comparison.2)
    }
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

    pub fn bonus(&mut self, module: &Module, signature: &Signature) -> u64 {
        let bonuses = signature.bindings.iter().map(|&(index, binding)| {
            let param = self.param(module, signature.function, index as usize);
            let (bonus, calls, called_as) = (param.bonus, param.calls, param.called_as);
            match binding {
                Binding::Range(range) => param.decided_by(range).fold(0, u64::saturating_add),
                Binding::Constant(constant) => match module.ctx.as_global(constant) {
                    Some(GlobalId::Function(target))
                        if called_as == Some(module.functions[target].signature) =>
                    {
                        bonus.saturating_add(calls * self.inlining_bonus(module, target))
                    }
                    _ => bonus,
                },
                Binding::Slot(_) => bonus,
            }
        });
        bonuses.fold(0, u64::saturating_add)
    }

    /// How far under the inliner's threshold a direct call of `target` would be.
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

/// Roughly the machine instructions that an instruction becomes.
fn instruction_size(module: &Module, inst: &Inst) -> u64 {
    const FREE: [&[u8]; 5] = [
        b"llvm.lifetime.",
        b"llvm.assume",
        b"llvm.expect.",
        b"llvm.invariant.",
        b"llvm.experimental.noalias.",
    ];
    match inst.op {
        Op::Phi | Op::Freeze | Op::ExtractValue(_) | Op::Unreachable => 0,
        Op::Cast(CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr) => 0,
        Op::Alloca { .. } | Op::Gep { .. }
            if inst.operands.iter().skip(1).all(|index| index.as_const().is_some()) =>
        {
            0
        }
        Op::Binary(
            BinaryOp::UDiv
            | BinaryOp::SDiv
            | BinaryOp::URem
            | BinaryOp::SRem
            | BinaryOp::FDiv
            | BinaryOp::FRem,
        ) => 4,
        Op::Call(_) | Op::Invoke(_) => {
            match module.callee(inst).map(|callee| module.name_of(callee)) {
                Some(name) if name.starts_with(b"llvm.") => {
                    u64::from(!FREE.iter().any(|free| name.starts_with(free)))
                }
                _ => 1 + inst.args().len() as u64,
            }
        }
        _ => 1,
    }
}

/// Whether a constant operand may make the instruction's own users simpler too.
fn passes_bonus_on(module: &Module, inst: &Inst) -> bool {
    match &inst.op {
        Op::Load(_) | Op::Cast(_) => true,
        Op::Call(call) | Op::Invoke(call) => {
            let declared = module
                .callee(inst)
                .map(|callee| module.functions[callee].attrs.function)
                .unwrap_or_default();
            module
                .ctx
                .memory_effects(call.attrs.function)
                .intersect(module.ctx.memory_effects(declared))
                .anywhere()
                .contains(ModRef::READ)
        }
        _ => false,
    }
}

fn why_unique(module: &Module, inst: &Inst) -> Option<&'static str> {
    if matches!(inst.op, Op::IndirectBr) {
        return Some("it has an indirectbr");
    }
    let (call, callee) = (inst.call()?, module.callee(inst));
    let sets = [
        call.attrs.function,
        callee.map(|callee| module.functions[callee].attrs.function).unwrap_or_default(),
    ];
    if sets.iter().any(|&set| module.ctx.has_attr(set, AttrKind::NoDuplicate)) {
        return Some("it has a noduplicate call");
    }
    (module.name_of(callee?) == "llvm.localescape")
        .then_some("other functions refer to its stack frame")
}

fn summarize(module: &Module, function: &Function, iterations: u64) -> Summary {
    let params = vec![Param { only_loaded: true, ..Param::default() }; function.params.len()];
    let mut summary = Summary { size: 0, unique: None, params };
    let cfg = Cfg::new(function);
    let order = cfg.reverse_postorder();
    let has_cycle = order
        .iter()
        .any(|&block| function.successors(block).iter().any(|&to| cfg.rank(to) <= cfg.rank(block)));
    let loops = has_cycle.then(|| Loops::new(&cfg, &Dominators::new(function, &cfg)));

    // Backwards, so that each instruction has heard from its users. Only phis come before their
    // operands, and they pass nothing on.
    let mut from_users = vec![0u64; function.insts.len()];
    for &block in order.iter().rev() {
        let weight =
            iterations.saturating_pow(loops.as_ref().map_or(0, |loops| loops.depth(block)));
        for &id in function[block].insts.iter().rev() {
            let inst = &function[id];
            let size = instruction_size(module, inst);
            summary.size += size;
            summary.unique = summary.unique.or_else(|| why_unique(module, inst));
            let inherited = if passes_bonus_on(module, inst) { from_users[id.index()] } else { 0 };
            let bonus = size.saturating_add(inherited).saturating_mul(weight);
            for (index, &operand) in inst.operands.iter().enumerate() {
                match operand {
                    Value::Inst(def) => {
                        from_users[def.index()] = from_users[def.index()].saturating_add(bonus)
                    }
                    Value::Arg(param) => {
                        summary.params[param as usize].add_use(module, inst, index, bonus)
                    }
                    Value::Const(_) => {}
                }
            }
        }
    }
    summary
}

impl Param {
    fn add_use(&mut self, module: &Module, inst: &Inst, operand: usize, bonus: u64) {
        self.used = true;
        self.only_loaded &=
            matches!(inst.op, Op::Load(_)) && !inst.flags.contains(ir::Flags::VOLATILE);
        self.bonus = self.bonus.saturating_add(bonus);
        if let Some(call) = inst.call().filter(|_| operand == 0) {
            self.calls += 1;
            self.called_as = Some(call.signature);
        } else if let Op::ICmp(predicate) = inst.op
            && self.comparisons.len() < MAX_COMPARISONS
            && let Some(other) = inst.operands[1 - operand].as_const()
            && let (Some(width @ ..=range::MAX_WIDTH), Some(value)) =
                (module.ctx.int_width(module.ctx[other].ty), module.ctx.as_u64(other))
        {
            let relation =
                if operand == 0 { relation(predicate) } else { relation(predicate).swapped() };
            self.comparisons.push((relation, Range::single(width, value), bonus));
        }
    }
}
