//! What attributes and metadata say about a value. Where that is false the value is poison, which
//! every element of the lattice admits.

use ir::{Attr, AttrKind, AttrsId, ConstId, Context, Inst, Md, Name, Op, TypeId};

use super::graph::Body;
use super::{Lattice, Solver};
use crate::range::Range;
use crate::types::range_width;

impl Solver<'_> {
    /// What the attributes and metadata of a call or load say about its result.
    pub(super) fn promise(&self, inst: &Inst, body: &Body) -> Lattice {
        let ctx = &*self.folder.ctx;
        let mut promise = Lattice::Overdefined;
        if let Some(call) = inst.call() {
            let declared =
                self.callee(inst).map(|callee| self.folder.functions()[callee].attrs.result);
            for attrs in declared.into_iter().chain([call.attrs.result]) {
                promise = promise.meet(attribute_promise(ctx, attrs, inst.ty, body));
            }
        } else if !matches!(inst.op, Op::Load(_)) {
            return promise;
        }
        for &(kind, node) in &inst.metadata.0 {
            if kind == Name::NONNULL && ctx.is_pointer(inst.ty) {
                promise = Lattice::NonNull;
            } else if kind == Name::RANGE {
                let pieces = ctx.tuple_operands(node).chunks(2).map(|bounds| match *bounds {
                    [Md::Const(lower), Md::Const(upper)] => {
                        range_between(ctx, inst.ty, lower, upper)
                    }
                    _ => Lattice::Overdefined,
                });
                promise =
                    promise.meet(pieces.reduce(Lattice::join).unwrap_or(Lattice::Overdefined));
            }
        }
        promise
    }
}

fn range_between(ctx: &Context, ty: TypeId, lower: ConstId, upper: ConstId) -> Lattice {
    match (range_width(ctx, ty), ctx.as_u64(lower), ctx.as_u64(upper)) {
        (Some(width), Some(lower), Some(upper)) => {
            Lattice::range(Range::half_open(width, lower, upper))
        }
        _ => Lattice::Overdefined,
    }
}

pub(super) fn attribute_promise(ctx: &Context, attrs: AttrsId, ty: TypeId, body: &Body) -> Lattice {
    let promise = ctx[attrs].iter().find_map(|attr| match *attr {
        Attr::Range(lower, upper) => Some(range_between(ctx, ty, lower, upper)),
        Attr::Flag(AttrKind::NonNull) if ctx.is_pointer(ty) => Some(Lattice::NonNull),
        Attr::Int(AttrKind::Dereferenceable, 1..) if ty == TypeId::PTR && !body.null_is_valid => {
            Some(Lattice::NonNull)
        }
        _ => None,
    });
    promise.unwrap_or(Lattice::Overdefined)
}
