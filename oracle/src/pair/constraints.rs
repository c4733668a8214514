//! The attributes that narrow the values of a parameter or result.

use ir::{Attr, AttrKind, AttrsId, Constant, Context, Module};

use crate::input::{Datum, Scalar};

/// What the attributes of a parameter or result ask of its value. Inputs mostly keep to it, since
/// the others are discarded or turn into poison.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Constraints {
    pub well_defined: bool,
    pub non_null: bool,
    pub no_alias: bool,
    pub align: u64,
    /// The bytes that must be dereferenceable.
    pub extent: u64,
    /// Half-open and wrapping.
    pub range: Option<(u128, u128)>,
}

impl Constraints {
    pub fn of(module: &Module, sets: impl IntoIterator<Item = AttrsId>) -> Self {
        let mut constraints = Self::default();
        for attr in sets.into_iter().flat_map(|set| &module.ctx[set]) {
            match *attr {
                Attr::Flag(AttrKind::NoUndef) => constraints.well_defined = true,
                Attr::Flag(AttrKind::NonNull) => constraints.non_null = true,
                Attr::Flag(AttrKind::NoAlias) => constraints.no_alias = true,
                Attr::Int(AttrKind::Align, align) => {
                    constraints.align = constraints.align.max(align)
                }
                Attr::Int(AttrKind::Dereferenceable, size) => constraints.require_object(size),
                Attr::Int(AttrKind::DereferenceableOrNull, size) => {
                    constraints.extent = constraints.extent.max(size)
                }
                Attr::Type(_, ty) => constraints
                    .require_object(module.layout.alloc_size(&module.ctx, ty).unwrap_or(0)),
                Attr::Range(low, high) => {
                    constraints.range = bits_of(&module.ctx, low).zip(bits_of(&module.ctx, high))
                }
                _ => {}
            }
        }
        constraints
    }

    fn require_object(&mut self, size: u64) {
        self.extent = self.extent.max(size);
        self.non_null = true;
        self.well_defined = true;
    }

    /// Wraps an integer into the range.
    pub fn confine(&self, scalar: &mut Scalar) {
        if let (Some((low, high)), Datum::Bits(bits)) = (self.range, &mut scalar.value) {
            let [length, distance] =
                [high, *bits].map(|end| scalar.sort.truncate(end.wrapping_sub(low)));
            *bits =
                scalar.sort.truncate(low.wrapping_add(distance.checked_rem(length).unwrap_or(0)));
        }
    }
}

pub(crate) fn bits_of(ctx: &Context, constant: ir::ConstId) -> Option<u128> {
    if let Constant::Int(bits) = ctx[constant].kind { Some(bits) } else { None }
}
