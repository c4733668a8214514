//! `pgo-memop-opt`: a memory operation gets a version for each size that its profile says is frequent.
//!
//! ```text
//!                                                  switch i64 %n, label %MemOP.Default [
//!                                                    i64 8, label %MemOP.Case.8 ]
//! call @llvm.memcpy(%d, %s, %n), !prof !0    =>  MemOP.Case.8:
//!                                                  call @llvm.memcpy(%d, %s, 8)
//!                                                MemOP.Default:
//!                                                  call @llvm.memcpy(%d, %s, %n), !prof !rest
//!                                                MemOP.Merge:
//! ```
//!
//! The profile only chooses the sizes: the result is right whatever it says.

pub(crate) mod faults;
pub(crate) mod flags;
mod plan;
mod version;

use ir::{FuncId, Function, Inst, InstId, Module, Name, Op, SecondaryMap, Value, ValueProfile};

use self::plan::Plan;
use self::version::version;
use crate::analysis::{block_frequencies, library};
use crate::edit;
use crate::report::Run;

/// The size is this argument of every operation; an intrinsic's next one says whether it is volatile.
const SIZE: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// `memcpy` or `memset`, for which a size that is undef or poison is undefined behaviour.
    Intrinsic,
    Move,
    Comparison,
}

const INTRINSICS: &[(&str, Kind)] = &[
    ("llvm.memcpy", Kind::Intrinsic),
    ("llvm.memcpy.inline", Kind::Intrinsic),
    ("llvm.memset", Kind::Intrinsic),
    ("llvm.memset.inline", Kind::Intrinsic),
    ("llvm.memmove", Kind::Move),
];

struct Site {
    plan: Plan,
    needs_freeze: bool,
}

pub(crate) fn run(module: &mut Module, run: Run) {
    let mut kinds = SecondaryMap::new();
    for (id, kind) in module.functions.ids().filter_map(|id| Some((id, recognize(module, id)?))) {
        kinds[id] = Some(kind);
    }
    if kinds.is_empty() || run.options.memop.disable {
        return;
    }
    for id in module.functions.ids().collect::<Vec<_>>() {
        let sites = find_sites(module, id, &kinds, run);
        if !sites.is_empty() {
            let function = &mut module.functions[id];
            // A freeze and a switch, and a call and a jump for each version and for the default.
            let growth =
                |site: &Site| usize::from(site.needs_freeze) + 3 + 2 * site.plan.versions.len();
            let tails = edit::expand_sites(
                &mut module.ctx,
                function,
                sites,
                growth,
                |builder, inst, site| version(builder, inst, &site, run),
            );
            if !run.planted(&faults::STALE_PHIS) {
                edit::redirect_phis(function, &tails);
            }
        }
    }
}

fn recognize(module: &Module, id: FuncId) -> Option<Kind> {
    let (ctx, function) = (&module.ctx, &module.functions[id]);
    ctx.int_width(function.params.get(SIZE)?.ty)?;
    if module.name_of(id) == "memcmp" || module.name_of(id) == "bcmp" {
        let buffers = function.params[..SIZE].iter().all(|param| ctx.is_pointer(param.ty));
        let fits = buffers
            && function.params.len() == SIZE + 1
            && ctx.int_width(function.result).is_some();
        return (fits && !function.symbol.linkage.is_local()).then_some(Kind::Comparison);
    }
    INTRINSICS.iter().find(|row| module.is_intrinsic(id, row.0)).map(|row| row.1)
}

fn find_sites(
    module: &Module,
    id: FuncId,
    kinds: &SecondaryMap<FuncId, Option<Kind>>,
    run: Run,
) -> Vec<(InstId, Site)> {
    let (ctx, caller) = (&module.ctx, &module.functions[id]);
    let (mut whole, mut frequencies) = (None, None);
    let done = library::finished_calls(caller, run);
    let mut sites = Vec::new();
    for (block, site) in caller
        .layout
        .iter()
        .flat_map(|&block| caller[block].insts.iter().map(move |&site| (block, site)))
    {
        let inst = &caller[site];
        let Some((callee, kind)) =
            module.callee(inst).and_then(|callee| Some((callee, kinds[callee]?)))
        else {
            continue;
        };
        if !matches!(inst.op, Op::Call(_))
            || matches!(inst.args()[SIZE], Value::Const(_))
            || done.contains(site)
        {
            continue;
        }
        run.count("memory operations of variable size", 1);
        let mut decide = || {
            let whole = *whole.get_or_insert_with(|| library::function_obstacle(module, caller));
            whole
                .or_else(|| obstacle(module, caller, inst, callee, kind, run))
                .map_or(Ok(()), Err)?;
            let profile = read_profile(module, inst, run)?;
            let block_count = ctx.entry_count(caller).map(|entries| {
                let frequency: f64 =
                    frequencies.get_or_insert_with(|| block_frequencies(ctx, caller))[block];
                (entries as f64 * frequency).round() as u64
            });
            plan::choose(
                &profile,
                block_count,
                ctx.int_width(caller.type_of(ctx, inst.args()[SIZE])).unwrap_or(0),
                run,
            )
        };
        let name = || operation_name(module, callee);
        match decide() {
            Ok(plan) => {
                run.changed("memory operations versioned", 1);
                let (covered, versions) = (plan.total - plan.left, plan.versions.len());
                run.applied(module, id, || {
                    format!(
                        "optimized {} with count {covered} out of {} for {versions} versions",
                        name(),
                        plan.total
                    )
                });
                run.at(module, || Some((id, site)));
                let needs_freeze = kind == Kind::Comparison
                    && !library::argument_is_defined(module, caller, inst, callee, SIZE);
                sites.push((site, Site { plan, needs_freeze }));
            }
            Err(reason) => run.refused(module, id, || format!("a call of {}: {reason}", name())),
        }
    }
    sites
}

/// The callee's name as C has it.
fn operation_name(module: &Module, callee: FuncId) -> String {
    let name = module.name_of(callee).to_string();
    name.trim_start_matches("llvm.").split('.').next().unwrap_or_default().to_owned()
}

fn obstacle(
    module: &Module,
    caller: &Function,
    inst: &Inst,
    callee: FuncId,
    kind: Kind,
    run: Run,
) -> Option<&'static str> {
    match kind {
        Kind::Move => Some("memmove is never versioned"),
        Kind::Comparison if !run.options.memop.comparisons => Some("a flag turns off comparisons"),
        Kind::Comparison => library::builtin_obstacle(module, caller, inst, callee, run),
        Kind::Intrinsic => None,
    }
    .or(inst.is_musttail().then_some("the call is musttail"))
    .or_else(|| library::motion_obstacle(module, inst))
}

fn read_profile(module: &Module, inst: &Inst, run: Run) -> Result<ValueProfile, &'static str> {
    let tagged = inst
        .metadata
        .get(Name::PROF)
        .is_some_and(|node| module.ctx.tagged_operands(node, "VP").is_some());
    match module.ctx.value_profile(inst) {
        Some(profile) if profile.kind == ValueProfile::MEMOP_SIZE => Ok(profile),
        None if tagged && run.planted(&faults::MALFORMED) => {
            panic!("an operand of a value profile is not a number")
        }
        None if tagged => Err("its value profile is malformed"),
        _ => Err("it has no profile of sizes"),
    }
}
