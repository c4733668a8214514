//! Which types can be in memory.

use super::{Check, Verifier, require};
use crate::{Type, TypeId};

/// An aggregate has the greatest of its members' kinds of size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Size {
    Fixed,
    /// A multiple of `vscale`.
    Scalable,
    None,
}

impl Verifier<'_> {
    pub(super) fn size(&mut self, ty: TypeId) -> Size {
        let ctx = self.ctx;
        match ctx[ty] {
            Type::Vector { scalable: true, .. } => return Size::Scalable,
            Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Vector { .. } | Type::Other(_) => {
                return Size::Fixed;
            }
            Type::Void | Type::Function(_) | Type::Label | Type::Metadata | Type::Token => {
                return Size::None;
            }
            Type::Named { .. } if ctx.struct_body(ty).is_none() => return Size::None,
            Type::Array { .. } | Type::Struct(_) | Type::Named { .. } => {}
        }
        if let Some(known) = self.sizes[ty] {
            return known;
        }
        // So a type that contains itself has no size.
        self.sizes[ty] = Some(Size::None);
        let members = ctx.members(ty);
        let size = match members.iter().map(|&member| self.size(member)).max() {
            // Scalable fields cannot be laid out among others.
            Some(Size::Scalable) if members.iter().any(|&member| member != members[0]) => {
                Size::None
            }
            greatest => greatest.unwrap_or(Size::Fixed),
        };
        self.sizes[ty] = Some(size);
        size
    }

    pub(super) fn require_sized(&mut self, ty: TypeId) -> Check {
        require!(self.size(ty) != Size::None, "{} has no size", self.show(ty));
        Ok(())
    }
}
