//! Replaces one call by a switch over its versions.

use ir::{BlockId, Builder, ConstId, Inst, InstId, Name, Op, TypeId};

use super::{SIZE, Site, faults};
use crate::edit;
use crate::report::Run;

pub(super) fn version(
    builder: &mut Builder,
    site: InstId,
    Site { plan, needs_freeze }: &Site,
    run: Run,
) {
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
    let weights = builder.ctx.branch_weights_node(&weights);
    edit::branch_at(
        builder,
        site,
        switch.with_blocks([default].into_iter().chain(blocks.iter().copied())),
        weights,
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
