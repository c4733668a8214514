//! How long alias scopes last: for one call of their function, and within that from one execution
//! of their `llvm.experimental.noalias.scope.decl` to the next.

use ir::{Context, Function, Md, MdId, Name};
use rustc_hash::FxHashMap;

use super::claims::Verdict;

/// An active call.
pub(super) struct Activation {
    pub number: u64,
    /// How many of the inherited claims bind it.
    pub inherited: usize,
    /// When each declared scope last began anew. The first begins with the call, at 0, so that it
    /// covers what was hoisted above the declaration.
    pub began: FxHashMap<MdId, u64>,
    /// Whether its function [may be vectorized](may_be_vectorized), once it has declared a scope.
    pub vectorized: bool,
}

/// LLVM's vectorizer keeps one declaration for the iterations that it runs together.
pub(super) fn may_be_vectorized(ctx: &Context, function: &Function) -> bool {
    function.instructions().any(|(_, inst)| {
        let mut properties =
            inst.metadata.get(Name::LOOP).into_iter().flat_map(|list| nodes(ctx, list));
        ctx.scalar_type(inst.ty) != inst.ty
            || properties.any(|node| ctx.tagged_operands(node, "llvm.loop.isvectorized").is_some())
    })
}

/// A list of scopes as an access has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scopes {
    pub list: MdId,
    pub call: u64,
    /// The scopes that began after this have ended for the access.
    pub time: u64,
}

fn nodes(ctx: &Context, list: MdId) -> impl Iterator<Item = MdId> + Clone {
    let node = |operand: &Md| if let Md::Node(node) = *operand { Some(node) } else { None };
    ctx.tuple_operands(list).iter().filter_map(node)
}

impl Activation {
    pub fn declare(&mut self, ctx: &Context, list: MdId, time: u64) {
        for scope in nodes(ctx, list) {
            self.began.entry(scope).and_modify(|began| *began = time).or_insert(0);
        }
    }

    fn began(&self, scope: MdId) -> u64 {
        self.began.get(&scope).copied().unwrap_or(0)
    }

    /// The list as of `time`, in the one form that all with the same lasting scopes have; `None`
    /// if all have ended.
    pub fn lasting(&self, ctx: &Context, list: MdId, time: u64) -> Option<Scopes> {
        let times = nodes(ctx, list).map(|scope| self.began(scope));
        Some(Scopes { list, call: self.number, time: times.filter(|&began| began <= time).max()? })
    }

    /// Whether for some domain, `outside` lists all of its scopes that `within` has, and they last.
    pub fn excludes(&self, ctx: &Context, outside: Scopes, within: Scopes) -> Option<Verdict> {
        let domain = |scope: MdId| ctx.tuple_operands(scope).get(1).copied();
        let is_excluded = |scope: MdId| {
            ctx.tuple_operands(outside.list).contains(&Md::Node(scope))
                && self.began(scope) <= outside.time.min(within.time)
        };
        // LLVM declares no scope for the checks that guard a versioned loop, and means one run of it.
        let is_versioned = |scope: MdId| {
            matches!(domain(scope), Some(Md::Node(domain))
                if matches!(*ctx.tuple_operands(domain), [_, Md::String(name)] if ctx[name] == "LVerDomain"))
        };
        let scopes = nodes(ctx, within.list);
        let broken = scopes.clone().filter(|&one| {
            scopes.clone().all(|scope| domain(scope) != domain(one) || is_excluded(scope))
        });
        let is_loose =
            |scope| is_versioned(scope) || self.vectorized && self.began.contains_key(&scope);
        broken
            .map(|scope| if is_loose(scope) { Verdict::Suspected } else { Verdict::Certain })
            .max()
    }
}
