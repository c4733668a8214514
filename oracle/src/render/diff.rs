//! The difference between the two modules, in the functions that a witness ran.

use std::collections::BTreeSet;

use ir::{GlobalId, Module};
use similar::{Algorithm, TextDiff};

use crate::pair::interface::{SOURCE, TARGET};
use crate::pair::names::{counterpart, symbol_of};
use crate::report::Witness;

/// A diff can take quadratic time, so longer functions are only named.
const LONGEST_FUNCTION: usize = 5_000;
const MOST_LINES: usize = 200;

pub(super) fn diff(modules: [&Module; 2], witness: &Witness) -> String {
    // Pairs of a function of the source and one of the target; either may be missing.
    let mut pairs = BTreeSet::new();
    for (side, behaviour) in [(SOURCE, &witness.source), (TARGET, &witness.target)] {
        let named = behaviour
            .instruction
            .as_ref()
            .and_then(|site| modules[side].find_function(&site.function));
        for function in
            behaviour.path.iter().filter(|edge| edge.1.is_none()).map(|edge| edge.0).chain(named)
        {
            let mut pair = [None; 2];
            pair[side] = Some(function);
            if let Some(GlobalId::Function(twin)) =
                counterpart(modules[side], function.into(), modules[1 - side])
            {
                pair[1 - side] = Some(twin);
            }
            pairs.insert(pair);
        }
    }
    let mut text = String::new();
    for pair in pairs {
        let [old, new] = [SOURCE, TARGET].map(|side| {
            pair[side].map_or_else(String::new, |id| {
                match modules[side].functions[id].instruction_count() {
                    count @ LONGEST_FUNCTION.. => format!(
                        "; @{}: {count} instructions\n",
                        symbol_of(modules[side], id.into())
                    ),
                    _ => format!("{}\n", ir::print_function(modules[side], id).trim()),
                }
            })
        });
        let diff = TextDiff::configure().algorithm(Algorithm::Patience).diff_lines(&old, &new);
        let side = if pair[SOURCE].is_some() { SOURCE } else { TARGET };
        let name = pair[side].map(|id| symbol_of(modules[side], id.into())).unwrap_or_default();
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
