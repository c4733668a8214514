//! What metadata claims about an access, and when two claims cannot both be true of one byte.

use std::ops::Range;

use ir::{Context, Inst, Md, MdId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// What every access has.
    Nothing,
    /// `!tbaa`, with its tag.
    Type(MdId),
    /// `!alias.scope`, with its list, in the call with this number.
    Within(MdId, u64),
    /// `!noalias`, likewise.
    Outside(MdId, u64),
    /// `!invariant.load`, or a `!tbaa` tag that is marked constant.
    Invariant,
    /// `!invariant.group`
    Group,
    /// A call of `llvm.invariant.start`.
    Frozen,
    /// An access of a loop that is marked parallel, in the call with this number.
    Parallel(u64),
}

/// A claim about these bytes of an access, counted from its start.
pub(super) type Placed = (Claim, Range<u64>);

pub(super) const WHOLE: Range<u64> = 0..u64::MAX;

/// Every [`conflict`] needs one of these, or [`Claim::Frozen`].
pub(super) const KINDS: [&str; 7] = [
    "tbaa",
    "tbaa.struct",
    "alias.scope",
    "invariant.load",
    "invariant.group",
    "llvm.access.group",
    "llvm.mem.parallel_loop_access",
];

/// How far up or into a type is searched. Types may be cyclic, as the verifier does not check them.
const DEEPEST_TYPE: usize = 64;

/// The claims of an instruction that executes in the call with number `call`.
pub(super) fn of(ctx: &Context, inst: &Inst, call: u64, claims: &mut Vec<Placed>) {
    for &(kind, node) in &inst.metadata.0 {
        match &*ctx[kind] {
            b"tbaa" => {
                claims.push((Claim::Type(node), WHOLE));
                if Tag::read(ctx, node).is_some_and(|tag| tag.constant) {
                    claims.push((Claim::Invariant, WHOLE));
                }
            }
            b"tbaa.struct" => {
                for &[offset, size, tag] in ctx.tuple_operands(node).as_chunks().0 {
                    if let (Some(offset), Some(size), Md::Node(tag)) =
                        (ctx.md_u64(offset), ctx.md_u64(size), tag)
                    {
                        claims.push((Claim::Type(tag), offset..offset.saturating_add(size)));
                    }
                }
            }
            b"alias.scope" => claims.push((Claim::Within(node, call), WHOLE)),
            b"noalias" => claims.push((Claim::Outside(node, call), WHOLE)),
            b"invariant.load" => claims.push((Claim::Invariant, WHOLE)),
            b"invariant.group" => claims.push((Claim::Group, WHOLE)),
            b"llvm.access.group" | b"llvm.mem.parallel_loop_access" => {
                claims.push((Claim::Parallel(call), WHOLE));
            }
            _ => {}
        }
    }
}

/// The metadata that may be false if two accesses touch one byte. Each is a claim, and whether it writes.
pub(super) fn conflict(
    ctx: &Context,
    earlier: (Claim, bool),
    later: (Claim, bool),
) -> Option<&'static str> {
    use Claim::*;
    match (earlier, later) {
        ((_, false), (_, false)) => None,
        ((Invariant, _), (Nothing, true)) | ((Nothing, true), (Invariant, _)) => {
            Some("!invariant.load")
        }
        ((Group, _), (Nothing, true)) => Some("!invariant.group"),
        ((Frozen, _), (Nothing, true)) => Some("llvm.invariant.start"),
        // Iterations are not told apart, so even two accesses in one of them count.
        ((Parallel(a), _), (Parallel(b), _)) if a == b => Some("!llvm.access.group"),
        ((Type(a), _), (Type(b), _)) if a != b && !may_alias(ctx, a, b) => Some("!tbaa"),
        ((Within(scopes, a), _), (Outside(others, b), _))
        | ((Outside(others, b), _), (Within(scopes, a), _))
            if a == b && excludes(ctx, others, scopes) =>
        {
            Some("!noalias")
        }
        _ => None,
    }
}

/// Whether for some domain, `others` lists all of its scopes that `scopes` has.
fn excludes(ctx: &Context, others: MdId, scopes: MdId) -> bool {
    let (others, scopes) = (ctx.tuple_operands(others), ctx.tuple_operands(scopes));
    let domain = |scope: &Md| match *scope {
        Md::Node(node) => ctx.tuple_operands(node).get(1),
        _ => None,
    };
    scopes.iter().any(|one| {
        scopes.iter().all(|scope| domain(scope) != domain(one) || others.contains(scope))
    })
}

/// A `!tbaa` tag in the form that LangRef describes.
struct Tag {
    base: MdId,
    offset: u64,
    constant: bool,
}

impl Tag {
    fn read(ctx: &Context, node: MdId) -> Option<Tag> {
        let [Md::Node(base), _, offset, ref rest @ ..] = *ctx.tuple_operands(node) else {
            return None;
        };
        let constant = rest.first().is_some_and(|&flag| ctx.md_u64(flag) != Some(0));
        let named = matches!(ctx.tuple_operands(base), [Md::String(_), ..]);
        named.then_some(Tag { base, offset: ctx.md_u64(offset)?, constant })
    }

    /// Its base and offset, then the field there, and so on through a scalar's parents to the root.
    fn path(&self, ctx: &Context) -> impl Iterator<Item = (MdId, u64)> {
        let inner = |&(ty, offset): &(MdId, u64)| {
            let fields = ctx.tuple_operands(ty).get(1..)?.chunks(2);
            fields.rev().find_map(|field| {
                let Md::Node(ty) = field[0] else { return None };
                let start = field.get(1).map_or(Some(0), |&start| ctx.md_u64(start))?;
                Some((ty, offset.checked_sub(start)?))
            })
        };
        std::iter::successors(Some((self.base, self.offset)), inner).take(DEEPEST_TYPE)
    }
}

/// False too for tags that are not understood.
fn may_alias(ctx: &Context, a: MdId, b: MdId) -> bool {
    let (Some(a), Some(b)) = (Tag::read(ctx, a), Tag::read(ctx, b)) else { return false };
    let reaches = |from: &Tag, to: &Tag| from.path(ctx).any(|step| step == (to.base, to.offset));
    reaches(&a, &b) || reaches(&b, &a) || a.path(ctx).last() != b.path(ctx).last()
}
