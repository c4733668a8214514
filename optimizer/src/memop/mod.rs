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

use ir::{
    BlockId, Builder, ConstId, EntitySet, FuncId, Function, Inst, InstId, Module, Name, Op,
    SecondaryMap, TypeId, Value, ValueProfile,
};

use self::plan::Plan;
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
            let tails =
                edit::expand_sites(&mut module.ctx, function, sites, |builder, inst, site| {
                    version(builder, inst, &site, run)
                });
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
    let done = if run.wants_leftovers { library::guarded_calls(caller) } else { EntitySet::new() };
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
        let name = || {
            String::from_utf8_lossy(module.name_of(callee))
                .trim_start_matches("llvm.")
                .split('.')
                .next()
                .unwrap_or("")
                .to_owned()
        };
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
                let needs_freeze = kind == Kind::Comparison
                    && !library::argument_is_defined(module, caller, inst, callee, SIZE);
                sites.push((site, Site { plan, needs_freeze }));
            }
            Err(reason) => run.refused(module, id, || format!("a call of {}: {reason}", name())),
        }
    }
    sites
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
        Kind::Comparison => library::builtin_obstacle(module, caller, inst, callee),
        Kind::Intrinsic => None,
    }
    .or(inst.is_musttail().then_some("the call is musttail"))
    .or_else(|| library::motion_obstacle(module, inst, callee))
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

fn version(builder: &mut Builder, site: InstId, Site { plan, needs_freeze }: &Site, run: Run) {
    let size = if *needs_freeze {
        edit::freeze_argument(builder, site, SIZE)
    } else {
        builder.function[site].args()[SIZE]
    };
    let size_type = builder.type_of(size);
    let mut add_block =
        |name: &str| builder.function.append_block(Some(builder.ctx.intern_name(name)));
    let mut blocks: Vec<BlockId> =
        plan.versions.iter().map(|(size, _)| add_block(&format!("MemOP.Case.{size}"))).collect();
    let (default, merge) = (add_block("MemOP.Default"), add_block("MemOP.Merge"));

    let cases =
        plan.versions.iter().map(|&(size, _)| builder.ctx.int(size_type, size.into()).into());
    let switch = Inst::new(Op::Switch, TypeId::VOID, [size].into_iter().chain(cases));
    let weights: Vec<u64> =
        [plan.left].into_iter().chain(plan.versions.iter().map(|version| version.1)).collect();
    edit::branch_at(
        builder,
        site,
        switch.with_blocks([default].into_iter().chain(blocks.iter().copied())),
        &weights,
    );
    if run.planted(&faults::SWAPPED_CASES) {
        blocks.reverse();
    }

    let mut call = builder.function[site].clone();
    call.metadata.remove(Name::PROF);
    let mut phi = Inst::new(Op::Phi, call.ty, []);
    let mut emit = |builder: &mut Builder, block, call| {
        builder.block = block;
        let result = builder.push(call);
        edit::push_at(builder, site, Inst::jump(merge));
        let wrong = run.planted(&faults::RESULT) && block != default;
        phi.operands.push(if wrong { builder.ctx.zero(phi.ty).into() } else { result.into() });
        phi.blocks.push(block);
    };
    for (&block, &(size, _)) in blocks.iter().zip(&plan.versions) {
        let mut version = Inst { name: None, ..call.clone() };
        let size = size.saturating_sub(run.planted(&faults::OFF_BY_ONE).into());
        version.operands[SIZE + 1] = builder.ctx.int(size_type, size.into()).into();
        if let Some(volatile) =
            version.operands.get_mut(SIZE + 2).filter(|_| run.planted(&faults::VOLATILE))
        {
            *volatile = ConstId::FALSE.into();
        }
        emit(builder, block, version);
    }
    // LLVM 22 rejects a value profile without entries.
    if !plan.remaining.entries.is_empty()
        || run.planted(&faults::EMPTY_PROFILE) && plan.remaining.total > 0
    {
        call.metadata.set(Name::PROF, builder.ctx.value_profile_node(&plan.remaining));
    }
    emit(builder, default, call);

    builder.block = merge;
    if phi.ty != TypeId::VOID {
        // The phi takes the call's id, and so all its uses.
        builder.function[site] =
            Inst { name: Some(builder.ctx.intern_name("MemOP.RVMerge")), ..phi };
        builder.function[merge].insts.push(site);
    }
}
