//! Replaces single instructions by control flow.

use ir::{BlockId, Builder, Context, Function, Inst, InstId, MdId, Name, SecondaryMap, Value};

/// Calls `expand` for each site, which must be in the function's order and no terminator.
///
/// The builder then stands where the site stood, and the site is in no block. `expand` appends the
/// blocks that it needs, and leaves the builder in the one that takes the rest of the old block.
/// `growth` says how many instructions it adds for a site, at most.
///
/// Returns that last block for each block that was split; see [`redirect_phis`].
pub(crate) fn expand_sites<T>(
    ctx: &mut Context,
    function: &mut Function,
    sites: Vec<(InstId, T)>,
    growth: impl Fn(&T) -> usize,
    mut expand: impl FnMut(&mut Builder, InstId, T),
) -> SecondaryMap<BlockId, Option<BlockId>> {
    // Doubling would leave most of a large module's new memory unused.
    function.insts.reserve_exact(sites.iter().map(|(_, plan)| growth(plan)).sum());
    let mut sites = sites.into_iter().peekable();
    let mut tails = SecondaryMap::new();
    for block in std::mem::take(&mut function.layout) {
        function.layout.push(block);
        let insts = std::mem::take(&mut function[block].insts);
        let mut builder = Builder::new(ctx, function, block);
        for inst in insts {
            match sites.next_if(|site| site.0 == inst) {
                Some((_, plan)) => expand(&mut builder, inst, plan),
                None => builder.function[builder.block].insts.push(inst),
            }
        }
        tails[block] = Some(builder.block).filter(|&tail| tail != block);
    }
    tails
}

/// Makes phis name the block that now ends in the terminator of each split block.
pub(crate) fn redirect_phis(
    function: &mut Function,
    tails: &SecondaryMap<BlockId, Option<BlockId>>,
) {
    for phi in function.insts.values_mut().filter(|inst| inst.is_phi()) {
        for predecessor in &mut phi.blocks {
            *predecessor = tails[*predecessor].unwrap_or(*predecessor);
        }
    }
}

/// Appends an instruction with the debug location of `site`.
pub(crate) fn push_at(builder: &mut Builder, site: InstId, mut inst: Inst) -> InstId {
    if let Some(location) = builder.function[site].metadata.get(Name::DBG) {
        inst.metadata.set(Name::DBG, location);
    }
    builder.push(inst)
}

/// Freezes an argument of the call `site`, so that a branch on it is defined and the call sees the same value.
pub(crate) fn freeze_argument(builder: &mut Builder, site: InstId, index: usize) -> Value {
    let argument = builder.function[site].args()[index];
    let frozen =
        push_at(builder, site, Inst::new(ir::Op::Freeze, builder.type_of(argument), [argument]))
            .into();
    builder.function[site].operands[index + 1] = frozen;
    frozen
}

/// Ends the current block with `branch`, which takes over the debug records that stood before `site`.
pub(crate) fn branch_at(builder: &mut Builder, site: InstId, mut branch: Inst, weights: MdId) {
    branch.debug = std::mem::take(&mut builder.function[site].debug);
    branch.metadata.set(Name::PROF, weights);
    push_at(builder, site, branch);
}
