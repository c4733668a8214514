//! The types of scalars.

use interpreter::math::Format;
use interpreter::{Lane, LaneKind};
use ir::{FloatKind, Module, Type, TypeId};

use crate::input::{Datum, Scalar, Sort};

const FLOATS: [(Sort, Format, FloatKind); 6] = [
    (Sort::Double, Format::Double, FloatKind::Double),
    (Sort::Float, Format::Single, FloatKind::Float),
    (Sort::X86Fp80, Format::X87, FloatKind::X86Fp80),
    (Sort::Half, Format::Half, FloatKind::Half),
    (Sort::Bfloat, Format::BFloat, FloatKind::BFloat),
    (Sort::Fp128, Format::Quad, FloatKind::Fp128),
];

impl Sort {
    pub fn of_lane(lane: Lane) -> Self {
        match lane.kind {
            LaneKind::Int => Self::Int(lane.width),
            LaneKind::Pointer => Self::Ptr(lane.width),
            LaneKind::Float(format) => {
                FLOATS.iter().find(|row| row.1 == format).expect("every format has a row").0
            }
        }
    }

    /// The sort of a scalar type, or of the elements of a vector.
    pub fn of_type(module: &Module, ty: TypeId) -> Option<Self> {
        match module.ctx[module.ctx.scalar_type(ty)] {
            Type::Int(width) => Some(Self::Int(width)),
            Type::Ptr(space) => Some(Self::Ptr(module.layout.pointer_bits(space))),
            Type::Float(kind) => FLOATS.iter().find(|row| row.2 == kind).map(|row| row.0),
            _ => None,
        }
    }

    pub fn format(self) -> Option<Format> {
        FLOATS.iter().find(|row| row.0 == self).map(|row| row.1)
    }

    pub fn lane(self) -> Lane {
        let kind = if self.is_pointer() {
            LaneKind::Pointer
        } else {
            self.format().map_or(LaneKind::Int, LaneKind::Float)
        };
        Lane { kind, width: self.width() }
    }

    /// As LLVM spells it.
    pub fn name(self) -> String {
        match FLOATS.iter().find(|row| row.0 == self) {
            Some(row) => row.2.keyword().into(),
            None if self.is_pointer() => "ptr".into(),
            None => format!("i{}", self.width()),
        }
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Ptr(_))
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Ptr(width) => width,
            _ => self.format().map_or(0, Format::bits),
        }
    }

    /// The bytes that a store writes.
    pub fn size(self) -> u32 {
        self.width().div_ceil(8)
    }

    pub fn truncate(self, bits: u128) -> u128 {
        bits & (u128::MAX >> (128 - self.width().clamp(1, 128)))
    }

    pub fn sign_extend(self, bits: u128) -> i128 {
        let unused = 128 - self.width().clamp(1, 128);
        (bits << unused) as i128 >> unused
    }

    pub fn with_bits(self, bits: u128) -> Scalar {
        Scalar { sort: self, value: Datum::Bits(self.truncate(bits)) }
    }
}
