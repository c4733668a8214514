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

use ir::{AttrKind, FuncId, Module, SecondaryMap};
use smallvec::SmallVec;

use self::agreement::{Question, Solver};
use crate::analysis::{CallSite, Linker, Usage};
use crate::report::Run;

/// The direct calls of each function.
type Calls = SecondaryMap<FuncId, SmallVec<[CallSite; 2]>>;

pub(crate) fn run(module: &mut Module, run: Run) {
    let mut calls = Calls::with_capacity(module.functions.id_limit());
    let usage = Usage::of(module, run, |callee, site| calls[callee].push(site));
    let linker = Linker::new(module);
    let mut questions = Vec::new();
    for (id, function) in module.functions.iter() {
        if function.is_declaration() || calls[id].is_empty() {
            continue;
        }
        match parameter_obstacle(module, id, &usage, run) {
            _ if function.params.is_empty() => {}
            Some(reason) => run.refused(module, id, || format!("its parameters: {reason}")),
            None => questions.extend(
                (0..function.params.len() as u32).map(|index| (id, Question::Parameter(index))),
            ),
        }
        match linker.result_obstacle(&module.ctx, function, run.planted(&faults::WEAK)) {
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
        let replacements = Solver::new(module, &calls, questions, run).solve();
        rewrite::apply(module, &calls, &replacements, run);
    }
}

fn parameter_obstacle(
    module: &Module,
    id: FuncId,
    usage: &Usage,
    run: Run,
) -> Option<&'static str> {
    let function = &module.functions[id];
    if module.ctx.has_attr(function.attrs.function, AttrKind::Naked) {
        Some("the function is naked")
    } else if !function.symbol.linkage.is_local() && !run.planted(&faults::VISIBLE) {
        Some("other modules may call it")
    } else if usage.address_taken.contains(id) && !run.planted(&faults::ADDRESS_TAKEN) {
        Some("its address is taken")
    } else {
        None
    }
}
