//! What the linker sees of the two modules. No formula covers it, so it has to stay as it is.

use ir::{GlobalId, Linkage, Module, UnnamedAddr, print_const, print_type};

use crate::{SOURCE, TARGET};

/// Whether the target's global is linked and laid out as the source's may be.
pub(crate) fn is_linked_alike(modules: [&Module; 2], twins: [GlobalId; 2]) -> bool {
    let [old, new] = [SOURCE, TARGET].map(|side| {
        let (module, global) = (modules[side], twins[side]);
        let symbol = module.symbol(global);
        let texts = [
            symbol.dll_storage,
            symbol.thread_local,
            symbol.section,
            symbol.partition,
            symbol.comdat,
        ];
        let natural = match global {
            GlobalId::Variable(id) => module.layout.abi_align(&module.ctx, module.variables[id].ty),
            _ => None,
        };
        let facts = (
            (
                symbol.linkage,
                symbol.visibility,
                symbol.address_space,
                module.is_declaration(global),
            ),
            !symbol.linkage.is_local() && symbol.unnamed_addr == Some(UnnamedAddr::Global),
            symbol.dso_local
                && module.has_flag("SemanticInterposition")
                && !symbol.linkage.is_local()
                && symbol.visibility.is_none(),
            texts.map(|text| text.map(|text| &module.ctx[text])),
        );
        (facts, symbol.align.or(natural))
    });
    old.0 == new.0 && old.1 <= new.1 && !is_repacked(modules, twins)
}

/// Whether a global that has a section and an alignment is given another. LangRef forbids that.
pub(crate) fn is_repacked(modules: [&Module; 2], twins: [GlobalId; 2]) -> bool {
    let [old, new] = [SOURCE, TARGET].map(|side| modules[side].symbol(twins[side]));
    old.section.is_some() && old.align.is_some() && old.align != new.align
}

/// The visible globals of which proofs of all the entries say too little, each with its module and why.
pub(crate) fn uncovered(modules: [&Module; 2]) -> Vec<(usize, GlobalId, &'static str)> {
    let mut uncovered = Vec::new();
    for side in [SOURCE, TARGET] {
        let module = modules[side];
        for global in module.globals() {
            let linkage = module.symbol(global).linkage;
            if linkage.is_local() || module.is_declaration(global) {
                continue;
            }
            let is_optional = matches!(
                linkage,
                Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally
            );
            let twin =
                twin(modules, side, global).filter(|&twin| !modules[1 - side].is_declaration(twin));
            let why = match twin {
                None => (!is_optional).then_some("a visible global that only one module defines"),
                Some(_) if side == TARGET => None,
                Some(twin) => change(modules, [global, twin]),
            };
            uncovered.extend(why.map(|why| (side, global, why)));
        }
    }
    uncovered
}

fn twin(modules: [&Module; 2], side: usize, global: GlobalId) -> Option<GlobalId> {
    let name = modules[side].symbol(global).name?;
    modules[1 - side].find_global(&modules[side].ctx[name])
}

/// What may differ about a visible definition, other than the body of a function.
fn change(modules: [&Module; 2], twins: [GlobalId; 2]) -> Option<&'static str> {
    let source = modules[SOURCE];
    let is_kept = |twins: [GlobalId; 2]| {
        is_linked_alike(modules, twins)
            && contents(source, twins[SOURCE]) == contents(modules[TARGET], twins[TARGET])
    };
    if !is_kept(twins) {
        return Some("a change of a visible global");
    } else if let GlobalId::Function(_) = twins[SOURCE] {
        return None;
    }
    let mut inside = source.reachable([twins[SOURCE]]);
    inside.retain(|&global| source.symbol(global).linkage.is_local());
    inside.into_iter().find_map(|global| match global {
        GlobalId::Function(_) => Some("an internal function that a visible global leads to"),
        _ if twin(modules, SOURCE, global).is_some_and(|twin| is_kept([global, twin])) => None,
        _ => Some("a change of an internal global that a visible one leads to"),
    })
}

/// What a variable starts with, or an alias stands for.
fn contents(module: &Module, global: GlobalId) -> Option<(String, Option<String>, [bool; 3])> {
    let (ty, value, flags) = match global {
        GlobalId::Function(_) => return None,
        GlobalId::Alias(id) => {
            let alias = &module.aliases[id];
            (alias.ty, Some(alias.target), [true, alias.ifunc, false])
        }
        GlobalId::Variable(id) => {
            let variable = &module.variables[id];
            (
                variable.ty,
                variable.init,
                [false, variable.constant, variable.externally_initialized],
            )
        }
    };
    Some((print_type(&module.ctx, ty), value.map(|value| print_const(module, value)), flags))
}
