//! The ingredients of a reduced module, by which lists of version 1 tell findings with one symptom apart.
//!
//! The reducer removes what the fault does not need, so an unusual construct that is left points at
//! the cause. Casts, memory accesses and branches vary between reductions, and do not count.
//! Known-findings files hold these words: a word may be added here, but not changed.

use std::collections::BTreeSet;

use ir::{AttrList, CastOp, Constant, Flags, Inst, Linkage, Module, Name, Op, Type};
use oracle::Kind;

use crate::Symptom;

/// The fault is one of errno, although it shows in another value.
pub(super) const READS_ERRNO: &str = "reads-errno";

/// In a larger module, which was not fully reduced, reading errno may have nothing to do with the fault.
const SMALL: usize = 20;

/// Whether the cause says only that some value is wrong.
pub(super) fn is_wrong_value(symptom: &Symptom) -> bool {
    [Kind::Value, Kind::Memory, Kind::Events].into_iter().any(|kind| symptom.is(kind))
}

pub(super) fn of(module: &Module, symptom: &Symptom) -> BTreeSet<String> {
    let mut words: BTreeSet<&str> = BTreeSet::new();
    let mut constants: Vec<_> =
        module.variables.values().filter_map(|variable| variable.init).collect();
    words.extend(module.globals().filter_map(|global| linkage(module.symbol(global).linkage)));
    words.extend(module.aliases.ids().map(|_| "alias"));
    if module.instruction_count() <= SMALL && module.find_function("__errno_location").is_some() {
        words.insert(READS_ERRNO);
    }
    for function in module.functions.values() {
        let name = &module.ctx[function.symbol.name.unwrap_or(Name::EMPTY)];
        if !function.is_declaration() && interpreter::is_library_name(name) {
            words.insert("library-name-defined");
        }
        // LLVM gives intrinsics their attributes, whatever the text says.
        if !name.starts_with(b"llvm.") {
            words.extend(attributes(module, &function.attrs));
        }
        for (_, inst) in function.instructions() {
            words.extend(operation(module, inst));
            words.extend(inst.call().into_iter().flat_map(|call| attributes(module, &call.attrs)));
            constants.extend(inst.operands.iter().filter_map(|operand| operand.as_const()));
        }
    }
    // Such a cause does not tell faults apart, so what computes the value has to.
    if is_wrong_value(symptom) {
        let insts = module.functions.values().flat_map(|function| function.instructions());
        let computes = |op: &&Op| {
            matches!(
                op,
                Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Switch | Op::FNeg
            )
        };
        words.extend(insts.map(|(_, inst)| &inst.op).filter(computes).map(Op::keyword));
    }
    let mut seen = ir::EntitySet::new();
    while let Some(constant) = constants.pop() {
        let kind = &module.ctx[constant].kind;
        words.extend(match kind {
            Constant::Undef => Some("undef"),
            Constant::Poison => Some("poison"),
            _ => None,
        });
        constants.extend(kind.operands().iter().filter(|&&operand| seen.insert(operand)));
    }
    // An empty set would cover every later finding with the cause. Only errno's cause is that exact.
    if words.is_empty() && !symptom.is(Kind::Errno) {
        words.insert("plain");
    }
    words.into_iter().map(str::to_owned).collect()
}

fn linkage(linkage: Linkage) -> Option<&'static str> {
    match linkage {
        Linkage::External | Linkage::Internal | Linkage::Private => None,
        Linkage::LinkOnceOdr | Linkage::WeakOdr | Linkage::AvailableExternally => Some("odr"),
        _ => Some("weak"),
    }
}

/// The unusual linkages, and the attributes of definitions.
pub(super) fn of_symbols(module: &Module) -> BTreeSet<&'static str> {
    let linkages = module.globals().filter_map(|global| linkage(module.symbol(global).linkage));
    let defined = module.functions.values().filter(|function| !function.is_declaration());
    linkages.chain(defined.flat_map(|function| attributes(module, &function.attrs))).collect()
}

pub(super) fn attributes<'a>(
    module: &'a Module,
    list: &'a AttrList,
) -> impl Iterator<Item = &'static str> {
    let sets = [list.function, list.result].into_iter().chain(list.params().iter().copied());
    sets.flat_map(|set| &module.ctx[set]).filter_map(|attr| Some(attr.kind()?.keyword()))
}

fn operation(module: &Module, inst: &Inst) -> impl Iterator<Item = &'static str> {
    let is_call_of =
        |name| module.callee(inst).is_some_and(|callee| module.is_intrinsic(callee, name));
    let compares_pointers = matches!(inst.op, Op::ICmp(_))
        && inst
            .operands
            .iter()
            .filter_map(|operand| operand.as_const())
            .any(|constant| module.ctx.is_pointer(module.ctx[constant].ty));
    let promises = [Name::RANGE, Name::NONNULL, Name::NOUNDEF, Name::ALIGN, Name::DEREFERENCEABLE];
    [
        ("musttail", inst.is_musttail()),
        ("invoke", matches!(inst.op, Op::Invoke(_))),
        ("freeze", inst.op == Op::Freeze),
        ("assume", is_call_of("llvm.assume")),
        (
            "memory-intrinsic",
            ["llvm.memcpy", "llvm.memmove", "llvm.memset"].into_iter().any(is_call_of),
        ),
        ("volatile", inst.flags.contains(Flags::VOLATILE)),
        ("fast-math", inst.flags.intersects(Flags::FAST)),
        ("vector", matches!(module.ctx[inst.ty], Type::Vector { .. })),
        ("pointer-cast", matches!(inst.op, Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr))),
        ("pointer-comparison", compares_pointers),
        ("value-metadata", promises.iter().any(|&kind| inst.metadata.get(kind).is_some())),
    ]
    .into_iter()
    .filter_map(|(word, present)| present.then_some(word))
}
