//! The difference between the two modules, in the functions that a witness ran and in the
//! declarations and variables that those use.

use ir::{Constant, GlobalId, Module};
use rustc_hash::FxHashSet;
use similar::{Algorithm, TextDiff};

use crate::pair::interface::{SOURCE, TARGET};
use crate::pair::names::{counterpart, symbol_of};
use crate::report::Witness;

/// A diff can take quadratic time, so longer functions are only named.
const LONGEST_FUNCTION: usize = 5_000;
const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 400;

pub(super) fn diff(modules: [&Module; 2], witness: &Witness) -> String {
    // Pairs of a global of the source and one of the target; either may be missing.
    let pair_of = |side: usize, global| {
        let mut pair = [counterpart(modules[side], global, modules[1 - side]); 2];
        pair[side] = Some(global);
        pair
    };
    let (mut ran, mut used) = (Vec::new(), Vec::new());
    for (side, behaviour) in [(SOURCE, &witness.source), (TARGET, &witness.target)] {
        let module = modules[side];
        let named =
            behaviour.instruction.as_ref().and_then(|site| module.find_function(&site.function));
        let entries = witness.input.entries().filter_map(|name| module.find_function(name));
        let entered = behaviour.path.iter().filter(|edge| edge.1.is_none()).map(|edge| edge.0);
        for function in named.into_iter().chain(entries).chain(entered) {
            ran.push(pair_of(side, function.into()));
            let operands =
                module.functions[function].instructions().flat_map(|(_, inst)| &inst.operands);
            for constant in operands.filter_map(|operand| operand.as_const()) {
                if let Constant::Global(global) = module.ctx[constant].kind
                    && (module.is_declaration(global) || !matches!(global, GlobalId::Function(_)))
                    && !module.name_of(global).starts_with(b"llvm.")
                {
                    used.push(pair_of(side, global));
                }
            }
        }
    }
    let (mut text, mut shown) = (String::new(), FxHashSet::default());
    let in_both = used.into_iter().filter(|pair| pair.iter().all(Option::is_some));
    for pair in ran.into_iter().chain(in_both).filter(|&pair| shown.insert(pair)) {
        let [old, new] = [SOURCE, TARGET].map(|side| {
            pair[side].map_or_else(String::new, |global| definition(modules[side], global))
        });
        let diff = TextDiff::configure().algorithm(Algorithm::Patience).diff_lines(&old, &new);
        let side = if pair[SOURCE].is_some() { SOURCE } else { TARGET };
        let name = pair[side].map(|global| symbol_of(modules[side], global)).unwrap_or_default();
        text += &diff
            .unified_diff()
            .header(&format!("source @{name}"), &format!("target @{name}"))
            .to_string();
        if text.lines().count() > MOST_LINES {
            return text.split_inclusive('\n').take(MOST_LINES).chain(["...\n"]).collect();
        }
    }
    text
}

fn definition(module: &Module, global: GlobalId) -> String {
    if let GlobalId::Function(id) = global
        && let count @ LONGEST_FUNCTION.. = module.functions[id].instruction_count()
    {
        return format!("; @{}: {count} instructions\n", symbol_of(module, global));
    }
    let text = ir::print_definition(module, global);
    let text = text.trim();
    match text.floor_char_boundary(LONGEST_LINE) {
        end if end < text.len() && !text.contains('\n') => format!("{}...\n", &text[..end]),
        _ => format!("{text}\n"),
    }
}
