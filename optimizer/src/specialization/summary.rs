//! What the cost model needs to know about one function: its size, and how it uses each parameter.

use ir::{
    AttrKind, BinaryOp, CastOp, Cfg, Dominators, EntityRef, Function, Inst, Loops, ModRef, Module,
    Op, TypeId, Value,
};

use crate::attributes::CallAttrs;
use crate::range::{Range, Relation};
use crate::types::range_width;

/// How many comparisons of one parameter a range is tried against.
const MAX_COMPARISONS: usize = 8;

pub(super) struct Summary {
    pub size: u64,
    /// Why its body must not be copied.
    pub unique: Option<&'static str>,
    pub params: Vec<Param>,
}

/// How a function uses one of its parameters.
#[derive(Clone, Default)]
pub(super) struct Param {
    pub used: bool,
    pub only_loaded: bool,
    /// The work that a constant in its place may save.
    pub bonus: u64,
    /// How many calls go through it, and the function type of the last.
    pub calls: u64,
    pub called_as: Option<TypeId>,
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
            && let (Some(width), Some(value)) =
                (range_width(&module.ctx, module.ctx[other].ty), module.ctx.as_u64(other))
        {
            let tested = Relation::from(predicate);
            let relation = if operand == 0 { tested } else { tested.swapped() };
            self.comparisons.push((relation, Range::single(width, value), bonus));
        }
    }
}

/// Roughly the machine instructions that an instruction becomes.
pub(super) fn instruction_size(module: &Module, inst: &Inst) -> u64 {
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
        Op::Call(_) | Op::Invoke(_) => CallAttrs::of(module, inst).access().contains(ModRef::READ),
        _ => false,
    }
}

fn why_unique(module: &Module, inst: &Inst) -> Option<&'static str> {
    if matches!(inst.op, Op::IndirectBr) {
        return Some("it has an indirectbr");
    }
    inst.call()?;
    if CallAttrs::of(module, inst).has(AttrKind::NoDuplicate) {
        return Some("it has a noduplicate call");
    }
    (module.name_of(module.callee(inst)?) == "llvm.localescape")
        .then_some("other functions refer to its stack frame")
}

/// Each loop is taken to run `iterations` times.
pub(super) fn summarize(module: &Module, function: &Function, iterations: u64) -> Summary {
    let params = vec![Param { only_loaded: true, ..Param::default() }; function.params.len()];
    let mut summary = Summary { size: 0, unique: None, params };
    let cfg = Cfg::new(function);
    let order = cfg.reverse_postorder();
    let has_cycle = order
        .iter()
        .any(|&block| function.successors(block).iter().any(|&to| cfg.rank(to) <= cfg.rank(block)));
    let loops = has_cycle.then(|| Loops::new(&cfg, &Dominators::new(function, &cfg.predecessors)));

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
