//! Constants that are passed by reference, as Fortran passes everything: a stack slot that holds
//! one can become a constant global, on whose address the callee is then specialized.

use ir::{
    Attr, AttrKind, AttrsId, ConstId, Constant, Context, Flags, Function, InstId, Linkage, Module,
    Op, Symbol, TypeId, UnnamedAddr, Value, Variable,
};
use rustc_hash::FxHashMap;

use super::faults;
use crate::report::Run;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub value: ConstId,
    pub align: u64,
}

/// Whether a parameter with these attributes, at the call and at the callee, is only read through.
/// Its address must not matter either, since the global has another.
pub(super) fn is_only_read(
    ctx: &Context,
    sets: [AttrsId; 2],
    only_loaded: impl FnOnce() -> bool,
    run: Run,
) -> bool {
    let has = |kind| sets.iter().any(|&set| ctx.has_attr(set, kind));
    let captures_nothing = |&set: &AttrsId| matches!(ctx.attr(set, AttrKind::Captures), Some(Attr::Captures { other, result }) if (*other | *result).is_empty());
    has(AttrKind::ReadOnly)
        && ![AttrKind::Writable, AttrKind::DeadOnReturn, AttrKind::DeadOnUnwind]
            .into_iter()
            .any(has)
        && (sets.iter().any(captures_nothing)
            || only_loaded()
            || run.planted(&faults::STACK_VALUE_ALIASED))
}

/// The `alloca`s that are given a constant by their only store, and whose address goes to one
/// argument of one call and nowhere else. Before the store they hold undef, which the constant refines.
pub(super) fn constant_slots(
    module: &Module,
    function: &Function,
    run: Run,
) -> FxHashMap<InstId, Slot> {
    #[derive(Default)]
    struct Uses {
        stored: Option<ConstId>,
        passed: bool,
        other: bool,
    }
    let ctx = &module.ctx;
    let mut all: FxHashMap<InstId, Uses> = FxHashMap::default();
    for (_, inst) in function.instructions() {
        for (index, &operand) in inst.operands.iter().enumerate() {
            let Some(slot) =
                operand.as_inst().filter(|&slot| matches!(function[slot].op, Op::Alloca { .. }))
            else {
                continue;
            };
            let uses = all.entry(slot).or_default();
            let marks_lifetime = |callee| module.name_of(callee).starts_with(b"llvm.lifetime.");
            uses.other |= match (&inst.op, inst.operands[0]) {
                _ if inst.flags.contains(Flags::VOLATILE) => true,
                (Op::Load(_), _) => false,
                (Op::Store(_), Value::Const(value)) => uses.stored.replace(value).is_some(),
                _ if module.callee(inst).is_some_and(marks_lifetime) => false,
                _ if (1..=inst.args().len()).contains(&index) => {
                    std::mem::replace(&mut uses.passed, true)
                        && !run.planted(&faults::STACK_VALUE_ALIASED)
                }
                _ => true,
            };
        }
    }
    let slots = all.into_iter().filter_map(|(id, uses)| {
        let (Op::Alloca { ty, align }, value) = (&function[id].op, uses.stored?) else {
            return None;
        };
        let is_single =
            function[id].operands[0].as_const().and_then(|count| ctx.as_u64(count)) == Some(1);
        let is_number = matches!(ctx[value].kind, Constant::Int(_) | Constant::Float(_));
        (!uses.other
            && is_single
            && is_number
            && ctx[value].ty == *ty
            && function[id].ty == TypeId::PTR)
            .then_some((id, Slot { value, align: *align }))
    });
    slots.collect()
}

/// The global that was made for each kind of slot.
#[derive(Default)]
pub(super) struct Promoted(FxHashMap<Slot, ConstId>);

impl Promoted {
    pub fn address(&mut self, module: &mut Module, slot: Slot) -> ConstId {
        let number = self.0.len() + 1;
        *self.0.entry(slot).or_insert_with(|| {
            let name = module.fresh_name(format!("specialized.arg.{number}"));
            let symbol = Symbol {
                align: Some(slot.align),
                unnamed_addr: Some(UnnamedAddr::Global),
                ..Symbol::new(name, Linkage::Internal)
            };
            let variable = Variable {
                constant: true,
                ..Variable::new(symbol, module.ctx[slot.value].ty, Some(slot.value))
            };
            let id = module.add_variable(variable);
            module.address_of(id)
        })
    }
}
