//! `libcalls-shrinkwrap`: a math call whose result is unused runs only when it may set errno.
//!
//! ```text
//!                                            %c = fcmp olt double %x, 0.0
//!                                            br i1 %c, label %cdce.call, label %cdce.end
//! call double @sqrt(double %x)    =>       cdce.call:
//!                                            call double @sqrt(double %x)
//!                                            br label %cdce.end
//!                                          cdce.end:
//! ```
//!
//! The callee must be the C library's, and the guard must hold wherever glibc sets errno. An
//! argument that may be undef or poison is frozen first, since branching on it would be undefined.

pub(crate) mod faults;
pub(crate) mod flags;
mod guard;
mod table;

use ir::{
    AttrKind, BinaryOp, Builder, FuncId, Function, Inst, InstId, MdId, Module, Op, SecondaryMap,
    TypeId, Value,
};

use self::guard::{Callee, Guard};
use self::table::Errors;
use crate::analysis::{FloatMode, Used, library};
use crate::attributes::CallAttrs;
use crate::edit;
use crate::report::Run;

/// The weights of calling and of skipping.
const WEIGHTS: [u64; 2] = [1, 2000];

struct Plan {
    guard: Guard,
    /// For each argument, whether it is known to be neither undef nor poison.
    defined: [bool; 2],
}

impl Plan {
    /// The arguments that the guard cannot branch on as they are.
    fn frozen(&self) -> impl Iterator<Item = usize> {
        let is_tested = |index| self.guard.iter().any(|comparison| comparison.argument == index);
        (0..self.defined.len()).filter(move |&index| !self.defined[index] && is_tested(index))
    }

    /// The freezes, the comparisons and what joins them, and two branches.
    fn growth(&self) -> usize {
        self.frozen().count() + 2 * self.guard.len() + 1
    }
}

pub(crate) fn run(module: &mut Module, run: Run) {
    let mut callees = SecondaryMap::new();
    for (id, function) in module.functions.iter() {
        if let Some(callee) = recognize(module, id, function) {
            callees[id] = Some(callee);
        }
    }
    if callees.is_empty() {
        return;
    }
    let mut weights = None;
    for id in module.functions.ids().collect::<Vec<_>>() {
        let sites = find_sites(module, id, &callees, run);
        if !sites.is_empty() {
            let function = &mut module.functions[id];
            let weights = *weights.get_or_insert_with(|| module.ctx.branch_weights_node(&WEIGHTS));
            let tails = edit::expand_sites(
                &mut module.ctx,
                function,
                sites,
                Plan::growth,
                |builder, site, plan| wrap(builder, site, &plan, weights, run),
            );
            edit::redirect_phis(function, &tails);
        }
    }
}

/// The math function that has this name and this type.
fn recognize(module: &Module, id: FuncId, declared: &Function) -> Option<Callee> {
    let format = module.ctx.float_kind(declared.result)?;
    let (function, precision) = table::lookup(module.name_of(id), format)?;
    let signature = module.ctx.signature(declared.signature)?;
    let arity = if function.is_pow() { 2 } else { 1 };
    (!signature.variadic && *signature.params == [declared.result; 2][..arity]).then_some(Callee {
        function,
        format,
        precision,
    })
}

fn find_sites(
    module: &Module,
    id: FuncId,
    callees: &SecondaryMap<FuncId, Option<Callee>>,
    run: Run,
) -> Vec<(InstId, Plan)> {
    let caller = &module.functions[id];
    let mut facts = None;
    let done = library::finished_calls(caller, run);
    let mut sites = Vec::new();
    for (site, inst) in caller
        .instructions()
        .filter(|&(site, inst)| matches!(inst.op, Op::Call(_)) && !done.contains(site))
    {
        let Some((target, callee)) =
            module.callee(inst).and_then(|target| Some((target, callees[target]?)))
        else {
            continue;
        };
        let (used, whole) = facts
            .get_or_insert_with(|| (Used::new(caller), library::function_obstacle(module, caller)));
        let result_used = used.contains(site.into()) && !run.planted(&faults::RESULT_USED);
        let obstacle = result_used
            .then_some("its result is used")
            .or(*whole)
            .or_else(|| obstacle(module, caller, inst, target, callee, run));
        match obstacle.map_or_else(|| callee.guard(&module.ctx, caller, inst, run), Err) {
            Ok(guard) => {
                run.changed(
                    ["one-condition guards", "two-condition guards", "three-condition guards"]
                        [guard.len() - 1],
                    1,
                );
                run.applied(module, id, || format!("wrapped a call of {}", module.name_of(target)));
                run.at(module, || Some((id, site)));
                let is_defined = |index| {
                    index < inst.args().len()
                        && library::argument_is_defined(module, caller, inst, target, index)
                };
                sites.push((site, Plan { guard, defined: [0, 1].map(is_defined) }));
            }
            Err(reason) => run
                .refused(module, id, || format!("a call of {}: {reason}", module.name_of(target))),
        }
    }
    sites
}

fn obstacle(
    module: &Module,
    caller: &Function,
    inst: &Inst,
    target: FuncId,
    callee: Callee,
    run: Run,
) -> Option<&'static str> {
    let (ctx, flags) = (&module.ctx, &run.options.shrinkwrap);
    let switches =
        [(Errors::DOMAIN, flags.domain), (Errors::RANGE, flags.range), (Errors::POLE, flags.pole)];
    let mode = FloatMode::of(ctx, caller);
    if !module.functions[target].is_declaration() && !run.planted(&faults::DEFINED) {
        Some("the module defines the function, so it is not the library's")
    } else if inst.is_musttail() && !run.planted(&faults::MUSTTAIL) {
        Some("the call is musttail")
    } else if mode == FloatMode::Strict || CallAttrs::of(module, inst).has(AttrKind::StrictFp) {
        Some("strictfp code may read the exceptions that the call raises")
    } else if mode == FloatMode::Flushing {
        Some("a guard would take a subnormal argument for zero")
    } else if switches.iter().any(|&(errors, on)| !on && callee.function.errors.contains(errors)) {
        Some("a flag turns off its kind of error")
    } else {
        library::builtin_obstacle(module, caller, inst, target, run)
            .or_else(|| library::motion_obstacle(module, inst))
    }
}

fn wrap(builder: &mut Builder, site: InstId, plan: &Plan, weights: MdId, run: Run) {
    for index in plan.frozen() {
        edit::freeze_argument(builder, site, index);
    }
    let join = if run.planted(&faults::CONJUNCTION) { BinaryOp::And } else { BinaryOp::Or };
    let mut condition: Option<Value> = None;
    for comparison in &plan.guard {
        let argument = builder.function[site].args()[comparison.argument];
        let bound = builder.ctx.float_bits(builder.type_of(argument), comparison.bound).into();
        let holds = edit::push_at(
            builder,
            site,
            Inst::new(Op::FCmp(comparison.predicate), TypeId::I1, [argument, bound]),
        )
        .into();
        condition = Some(match condition {
            Some(earlier) => edit::push_at(
                builder,
                site,
                Inst::new(Op::Binary(join), TypeId::I1, [earlier, holds]),
            )
            .into(),
            None => holds,
        });
    }

    let [call, end] = ["cdce.call", "cdce.end"]
        .map(|name| builder.function.append_block(Some(builder.ctx.intern_name(name))));
    edit::branch_at(
        builder,
        site,
        Inst::new(Op::Br, TypeId::VOID, condition).with_blocks([call, end]),
        weights,
    );
    builder.block = call;
    builder.function[call].insts.push(site);
    edit::push_at(builder, site, Inst::jump(end));
    builder.block = end;
}
