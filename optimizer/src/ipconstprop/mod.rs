//! `ipconstprop`: constants that every call passes, and results that every `ret` returns.
//!
//! ```text
//! define internal i32 @f(i32 %k) {          define internal i32 @f(i32 %k) {
//!   ret i32 %k                                ret i32 7
//! }                                   =>    }
//! %r = call i32 @f(i32 7)                   %r = call i32 @f(i32 7)
//! ret i32 %r                                ret i32 7
//! ```
//!
//! A parameter is replaced only if all calls are in sight, and a result only if the definition is
//! the one that will run. Nothing is folded, and no call or parameter is removed.

mod agreement;
pub(crate) mod faults;
mod rewrite;

use ir::{AttrKind, FuncId, Function, Linkage, Module};

use self::agreement::{Question, Solver};
use crate::analysis::References;
use crate::report::Run;

/// Parameters that do not hold the very pointer that the call passes, or that only they may hold.
const INDIRECT: [AttrKind; 4] =
    [AttrKind::ByVal, AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::SwiftError];

pub(crate) fn run(module: &mut Module, run: Run) {
    let references = References::new(module);
    let interposition = module.has_flag("SemanticInterposition");
    let mut questions = Vec::new();
    for (id, function) in module.functions.iter() {
        if function.is_declaration() || references.calls[id].is_empty() {
            continue;
        }
        let naked = module
            .ctx
            .has_attr(function.attrs.function, AttrKind::Naked)
            .then_some("the function is naked");
        match naked.or(parameter_obstacle(id, function, &references, run)) {
            _ if function.params.is_empty() => {}
            Some(reason) => run.refused(module, id, || format!("its parameters: {reason}")),
            None => questions.extend(
                (0..function.params.len() as u32).map(|index| (id, Question::Parameter(index))),
            ),
        }
        match naked.or(result_obstacle(function, interposition, run)) {
            _ if function.result == ir::TypeId::VOID => {}
            Some(reason) => run.refused(module, id, || format!("its result: {reason}")),
            None => {
                let fields = module
                    .ctx
                    .struct_body(function.result)
                    .map_or(0, |body| body.fields.len() as u32);
                questions.push((id, Question::Result));
                questions.extend((0..fields).map(|index| (id, Question::Field(index))));
            }
        }
    }
    if !questions.is_empty() {
        let replacements = Solver::new(module, &references, questions, run).solve();
        rewrite::apply(module, &references, &replacements, run);
    }
}

fn parameter_obstacle(
    id: FuncId,
    function: &Function,
    references: &References,
    run: Run,
) -> Option<&'static str> {
    if !function.symbol.linkage.is_local() && !run.planted(&faults::VISIBLE) {
        Some("other modules may call it")
    } else if references.address_taken.contains(id) && !run.planted(&faults::ADDRESS_TAKEN) {
        Some("its address is taken")
    } else {
        None
    }
}

/// An `odr` definition may be replaced by one that was optimized less, and so may return other values.
fn result_obstacle(function: &Function, interposition: bool, run: Run) -> Option<&'static str> {
    let symbol = &function.symbol;
    let preemptible = interposition && !symbol.dso_local && symbol.visibility.is_none();
    let exact = symbol.linkage.is_local() || symbol.linkage == Linkage::External && !preemptible;
    (!exact && !run.planted(&faults::WEAK)).then_some("the linker may choose another definition")
}

fn is_indirect(module: &Module, attrs: &ir::AttrList, index: u32, run: Run) -> bool {
    INDIRECT.iter().any(|&kind| module.ctx.has_attr(attrs.param(index as usize), kind))
        && !run.planted(&faults::BYVAL)
}
