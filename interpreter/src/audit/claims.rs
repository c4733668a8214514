//! What metadata claims about an access, and when two claims cannot both be true of one byte.

use std::ops::Range;

use ir::{Context, Inst, Md, MdId, Op};

use super::scopes::{Activation, Scopes};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// What every access has.
    Nothing,
    /// A write that has given the bytes another value.
    Changed,
    /// `!tbaa`, with its tag. On a vector or a call it may also cover bytes that are not used.
    Type(MdId, Verdict),
    /// `!alias.scope`
    Within(Scopes),
    /// `!noalias`
    Outside(Scopes),
    /// `!invariant.load`, or less certainly a `!tbaa` tag that is marked constant.
    Invariant(Verdict),
    /// `!invariant.group`
    Group,
    /// A call of `llvm.invariant.start`.
    Frozen,
    /// An access of a loop that is marked parallel, in the call with this number.
    Parallel(u64),
}

/// How sure it is that a claim is broken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    /// LLVM breaks it itself in correct code. It excuses an optimizer that relied on it, and is
    /// held against no one.
    Suspected,
    Possible,
    Certain,
}

impl Verdict {
    pub fn certain_if(certain: bool) -> Verdict {
        if certain { Verdict::Certain } else { Verdict::Possible }
    }
}

/// A sort of claim, and what to say when one is broken.
pub(super) struct Sort {
    pub spelling: &'static str,
    pub rule: &'static str,
    /// The kinds of metadata to blame.
    pub kinds: &'static str,
}

const TYPES: Sort = Sort {
    spelling: "!tbaa",
    rule: "two accesses alias though their types say that they do not",
    kinds: "tbaa",
};
const SCOPES: Sort = Sort {
    spelling: "!noalias",
    rule: "two accesses alias though their scopes say that they do not",
    kinds: "noalias alias.scope",
};
const INVARIANT: Sort = Sort {
    spelling: "!invariant.load",
    rule: "memory changes that a load says is invariant",
    kinds: "invariant.load",
};
/// These are never certainly broken.
const GROUP: Sort = Sort { spelling: "!invariant.group", ..INVARIANT };
const FROZEN: Sort = Sort { spelling: "llvm.invariant.start", ..INVARIANT };
const PARALLEL: Sort = Sort { spelling: "!llvm.access.group", ..SCOPES };

/// A claim about these bytes of an access, counted from its start, and the `pc` that makes it.
pub(super) type Placed = (Claim, Range<u64>, u32);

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

/// The claims of the instruction at `pc`, which executes in `call`.
pub(super) fn of(ctx: &Context, inst: &Inst, pc: u32, call: &Activation, claims: &mut Vec<Placed>) {
    let mut claim = |claim, bytes| claims.push((claim, bytes, pc));
    for &(kind, node) in &inst.metadata.0 {
        match &*ctx[kind] {
            b"tbaa" => {
                let verdict = match inst.op {
                    Op::Load(_) if ctx.scalar_type(inst.ty) != inst.ty => Verdict::Suspected,
                    _ => Verdict::certain_if(inst.call().is_none()),
                };
                claim(Claim::Type(node, verdict), WHOLE);
                if Tag::read(ctx, node).is_some_and(|tag| tag.constant) {
                    claim(Claim::Invariant(Verdict::Possible), WHOLE);
                }
            }
            b"tbaa.struct" => {
                for &[offset, size, tag] in ctx.tuple_operands(node).as_chunks().0 {
                    if let (Some(offset), Some(size), Md::Node(tag)) =
                        (ctx.md_u64(offset), ctx.md_u64(size), tag)
                    {
                        claim(
                            Claim::Type(tag, Verdict::Possible),
                            offset..offset.saturating_add(size),
                        );
                    }
                }
            }
            b"alias.scope" if let Some(scopes) = call.lasting(ctx, node, u64::MAX) => {
                claim(Claim::Within(scopes), WHOLE)
            }
            b"noalias" if let Some(scopes) = call.lasting(ctx, node, u64::MAX) => {
                claim(Claim::Outside(scopes), WHOLE)
            }
            b"invariant.load" => {
                claim(Claim::Invariant(Verdict::certain_if(inst.call().is_none())), WHOLE)
            }
            b"invariant.group" => claim(Claim::Group, WHOLE),
            b"llvm.access.group" | b"llvm.mem.parallel_loop_access" => {
                claim(Claim::Parallel(call.number), WHOLE)
            }
            _ => {}
        }
    }
}

pub(super) fn active(calls: &[Activation], number: u64) -> Option<&Activation> {
    calls.binary_search_by_key(&number, |call| call.number).ok().map(|index| &calls[index])
}

/// What is broken if two accesses touch one byte. Each is a claim, and whether it writes.
pub(super) fn conflict(
    ctx: &Context,
    calls: &[Activation],
    earlier: (Claim, bool),
    later: (Claim, bool),
) -> Option<(Verdict, &'static Sort)> {
    use Claim::*;
    use Verdict::Possible;
    match (earlier, later) {
        ((_, false), (_, false)) => None,
        ((Invariant(verdict), _), (Changed, _)) | ((Changed, _), (Invariant(verdict), _)) => {
            Some((verdict, &INVARIANT))
        }
        ((Invariant(_), _), (Nothing, true)) | ((Nothing, true), (Invariant(_), _)) => {
            Some((Possible, &INVARIANT))
        }
        ((Group, _), (Nothing, true)) => Some((Possible, &GROUP)),
        ((Frozen, _), (Nothing, true)) => Some((Possible, &FROZEN)),
        // Iterations are not told apart, so even two accesses in one of them count.
        ((Parallel(a), _), (Parallel(b), _)) if a == b => Some((Possible, &PARALLEL)),
        ((Type(a, of_a), _), (Type(b, of_b), _)) if a != b => match may_alias(ctx, a, b) {
            Some(true) => None,
            Some(false) => Some((of_a.min(of_b), &TYPES)),
            None => Some((Possible, &TYPES)),
        },
        ((Within(within), _), (Outside(outside), _))
        | ((Outside(outside), _), (Within(within), _))
            if within.call == outside.call =>
        {
            Some((active(calls, within.call)?.excludes(ctx, outside, within)?, &SCOPES))
        }
        _ => None,
    }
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

/// `None` for tags that are not understood.
fn may_alias(ctx: &Context, a: MdId, b: MdId) -> Option<bool> {
    let (a, b) = (Tag::read(ctx, a)?, Tag::read(ctx, b)?);
    let reaches = |from: &Tag, to: &Tag| from.path(ctx).any(|step| step == (to.base, to.offset));
    Some(reaches(&a, &b) || reaches(&b, &a) || a.path(ctx).last() != b.path(ctx).last())
}
