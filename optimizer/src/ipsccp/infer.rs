//! Writes down as attributes what the solver knows about parameters and results.

use ir::{Attr, AttrKind, AttrsId, Context, FuncId, Module, TypeId};

use super::faults;
use crate::analysis::Linker;
use crate::range::Range;
use crate::report::Run;
use crate::solver::{Lattice, Solution};

/// Records `range` and `nonnull` on results and on tracked parameters.
pub(super) fn infer_attributes(module: &mut Module, solution: &Solution, run: Run) {
    let linker = run.wants_remarks.then(|| Linker::new(module));
    let mut count = 0;
    for id in solution.entered_functions(module) {
        if let Some(linker) = linker {
            explain_limits(module, solution, linker, id, run);
        }
        let function = &module.functions[id];
        let mut attrs = function.attrs.clone();
        let short_by = u64::from(run.planted(&faults::RESULT_RANGE_INCLUSIVE));
        if let Some(set) = annotate(
            &mut module.ctx,
            attrs.result,
            function.result,
            solution.value(solution.result(id)),
            short_by,
        ) {
            attrs.result = set;
            count += 1;
        }
        for (index, param) in
            function.params.iter().enumerate().filter(|_| solution.tracks_arguments(id))
        {
            if let Some(set) = annotate(
                &mut module.ctx,
                attrs.param(index),
                param.ty,
                solution.value(solution.param(id, index)),
                0,
            ) {
                attrs.set_param(index, set);
                count += 1;
            }
        }
        if attrs != function.attrs {
            module.functions[id].attrs = attrs;
            run.applied(module, id, || {
                "recorded what its parameters or its result can be".to_owned()
            });
        }
    }
    run.changed("range and nonnull attributes added", count);
}

/// The set with what `value` adds to it, if anything. A value that may be undef adds nothing: the
/// attribute would make it poison.
fn annotate(
    ctx: &mut Context,
    set: AttrsId,
    ty: TypeId,
    value: Lattice,
    short_by: u64,
) -> Option<AttrsId> {
    let attr = match value {
        Lattice::NonNull
            if !ctx.has_attr(set, AttrKind::NonNull)
                && !ctx.has_attr(set, AttrKind::Dereferenceable) =>
        {
            Attr::Flag(AttrKind::NonNull)
        }
        Lattice::Range { range, undef: false } if range.as_single().is_none() => {
            if let Some(&Attr::Range(lower, upper)) = ctx.attr(set, AttrKind::Range) {
                let old = Range::half_open(range.width(), ctx.as_u64(lower)?, ctx.as_u64(upper)?);
                if old == range || !old.includes(range) {
                    return None;
                }
            }
            let (lower, upper) = range.bounds();
            Attr::Range(ctx.int(ty, lower.into()), ctx.int(ty, upper.wrapping_sub(short_by).into()))
        }
        _ => return None,
    };
    Some(ctx.with_attr(set, attr))
}

/// Says why the solver could not follow values into or out of a function.
fn explain_limits(module: &Module, solution: &Solution, linker: Linker, id: FuncId, run: Run) {
    let function = &module.functions[id];
    if !function.params.is_empty() && !solution.tracks_arguments(id) {
        let reason = if function.symbol.linkage.is_local() {
            "its address is taken"
        } else {
            "other modules can call it"
        };
        run.refused(module, id, || format!("arguments not tracked: {reason}"));
    }
    if function.result != TypeId::VOID
        && let Some(reason) = linker.result_obstacle(&module.ctx, function, false)
    {
        run.refused(module, id, || format!("result not tracked: {reason}"));
    }
}
