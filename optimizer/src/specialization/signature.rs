//! What a call knows about its arguments that its callee could use.

use ir::{AttrKind, AttrsId, ConstId, Constant, FuncId, GlobalId, InstId, Module, Op, Value};
use smallvec::SmallVec;

use super::stack::{self, Slot};
use super::{Turn, faults};
use crate::analysis::variable_at;
use crate::attributes::is_special_parameter;
use crate::range::Range;
use crate::report::Run;
use crate::types::is_opaque;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binding {
    Constant(ConstId),
    /// A range that decides a comparison in the callee.
    Range(Range),
    /// A pointer to a stack slot that holds a constant.
    Slot(Slot),
}

/// A function, and what some of its parameters are bound to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub function: FuncId,
    pub bindings: SmallVec<[(u32, Binding); 2]>,
}

impl Signature {
    pub fn describe(&self, module: &Module) -> String {
        let parts = self.bindings.iter().map(|&(index, binding)| {
            let param = match module.functions[self.function].params[index as usize].name {
                Some(name) => format!("%{}", &module.ctx[name]),
                None => format!("argument {index}"),
            };
            match binding {
                Binding::Constant(constant) => {
                    format!("{param} = {}", ir::print_const(module, constant))
                }
                Binding::Range(range) => format!("{param} in {range}"),
                Binding::Slot(slot) => {
                    format!("{param} pointing to {}", ir::print_const(module, slot.value))
                }
            }
        });
        parts.collect::<Vec<_>>().join(", ")
    }
}

/// Calls `found` for each direct call in `caller` that binds at least one parameter.
pub(super) fn for_each_call(
    module: &Module,
    turn: &mut Turn,
    caller: FuncId,
    run: Run,
    mut found: impl FnMut(InstId, Signature),
) {
    let (flags, function, ctx) =
        (&run.options.specialization, &module.functions[caller], &module.ctx);
    let origin = turn.origin(caller);
    let mut slots = None;
    for (id, inst) in function.instructions() {
        let (Op::Call(call) | Op::Invoke(call)) = &inst.op else { continue };
        let Some(callee_id) = module.callee(inst) else { continue };
        let callee = &module.functions[callee_id];
        if callee.is_declaration() || ctx.has_attr(call.attrs.function, AttrKind::MinSize) {
            continue;
        }
        let nodes = turn.solution.operands(origin, id, inst.operands.len());
        let mut bindings = SmallVec::new();
        for (index, &argument) in inst.args().iter().enumerate().take(callee.params.len()) {
            if !flags.literal_constants && !ctx.is_pointer(callee.params[index].ty) {
                continue;
            }
            let sets = [call.attrs.param(index), callee.attrs.param(index)];
            let summaries = &mut turn.summaries;
            let binding = match argument {
                Value::Const(constant) => {
                    is_worth_binding(module, constant, run).then_some(Binding::Constant(constant))
                }
                Value::Inst(slot) if matches!(function[slot].op, Op::Alloca { .. }) => {
                    let only_loaded = || summaries.param(module, callee_id, index).only_loaded;
                    if !stack::is_only_read(ctx, sets, only_loaded, run) {
                        continue;
                    }
                    let slots =
                        slots.get_or_insert_with(|| stack::constant_slots(module, function, run));
                    slots.get(&slot).copied().map(Binding::Slot)
                }
                _ => {
                    let decides = |&range: &Range| {
                        summaries.param(module, callee_id, index).decided_by(range).next().is_some()
                    };
                    let range = turn.solution.value(nodes[index + 1]).definite_range();
                    range.filter(decides).map(Binding::Range)
                }
            };
            let Some(binding) = binding.filter(|_| turn.is_open(module, callee_id, index)) else {
                continue;
            };
            let special = sets.iter().any(|&set| is_special_parameter(ctx, set))
                && !run.planted(&faults::BYVAL_BOUND);
            if !special
                || turn.summaries.param(module, callee_id, index).only_loaded
                    && stands_for_copy(module, binding, callee.attrs.param(index))
            {
                bindings.push((index as u32, binding));
            }
        }
        if !bindings.is_empty() {
            found(id, Signature { function: callee_id, bindings });
        }
    }
}

/// Whether loads from the bound memory give what loads from a `byval` copy of it would: it never
/// changes, and is aligned as the copy is.
fn stands_for_copy(module: &Module, binding: Binding, attrs: AttrsId) -> bool {
    let align = match binding {
        Binding::Slot(slot) => Some(slot.align),
        Binding::Constant(constant) => variable_at(&module.ctx, constant.into())
            .map(|id| &module.variables[id])
            .and_then(|variable| variable.symbol.align.filter(|_| variable.constant)),
        Binding::Range(_) => None,
    };
    module.ctx.has_attr(attrs, AttrKind::ByVal)
        && align
            .zip(module.ctx.int_attr(attrs, AttrKind::Align))
            .is_some_and(|(given, needed)| given >= needed)
}

fn is_worth_binding(module: &Module, constant: ConstId, run: Run) -> bool {
    let (flags, ctx) = (&run.options.specialization, &module.ctx);
    let mut base = constant;
    while let Constant::Expr(expr) = &ctx[base].kind
        && ctx.is_pointer(ctx[base].ty)
    {
        base = expr.operands[0];
    }
    match ctx[base].kind {
        _ if is_opaque(ctx, ctx[constant].ty) => false,
        Constant::Poison => false,
        Constant::Undef => flags.force,
        // Knowing the address of memory that changes rarely lets anything fold.
        Constant::Global(GlobalId::Variable(id)) => {
            module.variables[id].constant || flags.on_address || flags.force
        }
        _ => true,
    }
}
