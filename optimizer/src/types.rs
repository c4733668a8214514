//! The classes of types that the passes tell apart.

use ir::{Context, Type, TypeId};

use crate::range;

/// Whether it is a pointer or a vector of them.
pub(crate) fn is_address(ctx: &Context, ty: TypeId) -> bool {
    ctx.is_pointer(ctx.scalar_type(ty))
}

/// Whether no constant may stand for a value of the type.
pub(crate) fn is_opaque(ctx: &Context, ty: TypeId) -> bool {
    matches!(ctx[ty], Type::Void | Type::Token | Type::Metadata | Type::Label | Type::Other(_))
}

/// The width of a type whose values are ranges.
pub(crate) fn range_width(ctx: &Context, ty: TypeId) -> Option<u32> {
    ctx.int_width(ty).filter(|&width| width <= range::MAX_WIDTH)
}
