//! Constants as bytes: loads from constant globals, and `bitcast`.

use ir::{ConstId, Constant, FloatKind, GlobalId, Type, TypeId};
use num_bigint::BigUint;

use super::{Folder, MAX_ELEMENTS};
use crate::ipsccp::faults;

/// The longest integer or float that is put together from single bytes.
const MAX_SCALAR_BYTES: u64 = 64;

impl Folder<'_> {
    /// The result of loading `ty` from `pointer`, if that points into a global that cannot change.
    pub fn load(&mut self, ty: TypeId, pointer: ConstId) -> Option<ConstId> {
        let (base, offset) = self.decompose(pointer);
        let GlobalId::Variable(id) = self.ctx.as_global(base)? else { return None };
        let variable = &self.variables[id];
        let replaceable = self.linker.is_interposable(&variable.symbol)
            && !self.run.planted(&faults::WEAK_CONSTANT_LOADED);
        if !variable.constant || variable.externally_initialized || replaceable {
            return None;
        }
        self.read(ty, variable.init?, offset.try_into().ok()?, &mut { MAX_ELEMENTS })
    }

    fn store_size(&self, ty: TypeId) -> Option<u64> {
        Some(self.sizes(ty)?.bits.div_ceil(8))
    }

    /// The distance between the elements of an array, or of a vector whose lanes are whole bytes.
    fn stride(&self, ty: TypeId) -> Option<u64> {
        match self.ctx[ty] {
            Type::Array { element, .. } => Some(self.sizes(element)?.stride),
            Type::Vector { element, .. } => self.whole_bytes(element),
            _ => None,
        }
    }

    /// The size of a type that fills its bytes. What the spare bits of any other hold is unspecified.
    fn whole_bytes(&self, ty: TypeId) -> Option<u64> {
        Some(self.sizes(ty)?.bits).filter(|bits| bits % 8 == 0).map(|bits| bits / 8)
    }

    /// The element of an aggregate that starts last at or before `offset`, and the offset within it.
    fn element_at(&mut self, aggregate: ConstId, offset: u64) -> Option<(ConstId, u64)> {
        let ty = self.ctx[aggregate].ty;
        let (index, start) = if self.ctx.struct_body(ty).is_some() {
            let offsets = self.field_offsets(ty)?;
            let index = offsets.partition_point(|&start| start <= offset).checked_sub(1)?;
            (index as u64, offsets[index])
        } else {
            let stride = self.stride(ty)?;
            let index = offset.checked_div(stride)?;
            (index, index * stride)
        };
        Some((self.ctx.element(aggregate, index)?, offset - start))
    }

    /// The smallest part of `constant` that holds `size` bytes at `offset`, or the first of type `wanted`.
    fn narrow(
        &mut self,
        mut constant: ConstId,
        mut offset: u64,
        size: u64,
        wanted: TypeId,
    ) -> Option<(ConstId, u64)> {
        let fits = |folder: &Self, part: ConstId, offset: u64| {
            offset
                .checked_add(size)
                .zip(folder.store_size(folder.ctx[part].ty))
                .is_some_and(|(end, len)| end <= len)
        };
        if !fits(self, constant, offset) {
            return None;
        }
        while self.ctx[constant].ty != wanted
            && let Some((part, within)) = self.element_at(constant, offset)
            && fits(self, part, within)
        {
            (constant, offset) = (part, within);
        }
        Some((constant, offset))
    }

    /// `budget` counts down the elements that may still be read, over all levels of `ty`.
    fn read(
        &mut self,
        ty: TypeId,
        from: ConstId,
        offset: u64,
        budget: &mut u64,
    ) -> Option<ConstId> {
        *budget = budget.checked_sub(1)?;
        let size = self.store_size(ty)?;
        let (part, offset) = self.narrow(from, offset, size, ty)?;
        if self.ctx[part].ty == ty {
            return Some(part);
        }
        match (&self.ctx[part].kind, &self.ctx[ty]) {
            (Constant::Undef, _) => Some(self.ctx.undef(ty)),
            _ if self.ctx.is_zero(part) => Some(self.ctx.zero(ty)),
            (_, Type::Int(_) | Type::Float(_)) => {
                self.whole_bytes(ty).filter(|&size| size <= MAX_SCALAR_BYTES)?;
                let bytes: Vec<u8> =
                    (offset..offset + size).map(|at| self.byte(part, at)).collect::<Option<_>>()?;
                let big_endian = self.layout.is_big_endian()
                    && !self.run.planted(&faults::LOAD_IGNORES_BYTE_ORDER);
                self.scalar_from_bits(
                    ty,
                    if big_endian {
                        BigUint::from_bytes_be(&bytes)
                    } else {
                        BigUint::from_bytes_le(&bytes)
                    },
                )
            }
            _ => self.build(ty, |folder, index| {
                let start = match folder.stride(ty) {
                    Some(stride) => index * stride,
                    None => *folder.field_offsets(ty)?.get(index as usize)?,
                };
                folder.read(folder.ctx.element_type(ty, index)?, part, offset + start, budget)
            }),
        }
    }

    /// One byte of a constant's image in memory, unless it is padding, undefined or part of an address.
    fn byte(&mut self, constant: ConstId, offset: u64) -> Option<u8> {
        let (part, offset) = self.narrow(constant, offset, 1, TypeId::I8)?;
        if self.ctx.is_zero(part) {
            return Some(0);
        }
        let size = self.whole_bytes(self.ctx[part].ty)?;
        let index = if self.layout.is_big_endian() { size - 1 - offset } else { offset };
        Some(self.scalar_bits(part)?.to_bytes_le().get(index as usize).copied().unwrap_or(0))
    }

    /// Whether a type's values are plain strings of bits. The halves of `ppc_fp128` have an order of their own.
    fn is_plain(&self, ty: TypeId) -> bool {
        self.width(ty).is_some()
            || self.ctx.float_kind(ty).is_some_and(|kind| kind != FloatKind::PpcFp128)
    }

    fn scalar_bits(&self, constant: ConstId) -> Option<BigUint> {
        match self.ctx[constant].kind {
            Constant::Float(bits) => self.is_plain(self.ctx[constant].ty).then(|| bits.into()),
            _ => self.unsigned(constant),
        }
    }

    fn scalar_from_bits(&mut self, ty: TypeId, bits: BigUint) -> Option<ConstId> {
        match self.ctx[ty] {
            _ if !self.is_plain(ty) => None,
            Type::Int(_) => Some(self.ctx.big_int(ty, bits)),
            _ => Some(self.ctx.float_bits(ty, bits.try_into().ok()?)),
        }
    }

    /// The lanes of a vector type and their width; a scalar is one lane.
    fn lanes(&self, ty: TypeId) -> Option<(u64, u64)> {
        let lane = self.ctx.scalar_type(ty);
        let count = if lane == ty { 1 } else { self.ctx.element_count(ty)? };
        let width = self.sizes(lane)?.bits;
        (self.is_plain(lane) && count * width <= 16 * MAX_ELEMENTS).then_some((count, width))
    }

    /// Where a lane starts in the integer that its vector is cast to.
    fn lane_shift(&self, index: u64, (count, width): (u64, u64)) -> u64 {
        width * if self.layout.is_big_endian() { count - 1 - index } else { index }
    }

    pub(super) fn bitcast(&mut self, value: ConstId, ty: TypeId) -> Option<ConstId> {
        let from = self.ctx[value].ty;
        if from == ty {
            return Some(value);
        }
        let (source, target) = (self.lanes(from)?, self.lanes(ty)?);
        let mut bits = BigUint::ZERO;
        for index in 0..source.0 {
            let lane = if self.ctx.scalar_type(from) == from {
                value
            } else {
                self.ctx.element(value, index)?
            };
            bits |= self.scalar_bits(lane)? << self.lane_shift(index, source);
        }
        let lane_ty = self.ctx.scalar_type(ty);
        if lane_ty == ty {
            return self.scalar_from_bits(ty, bits);
        }
        let lane_mask = (BigUint::from(1u8) << target.1) - 1u8;
        self.build(ty, |folder, index| {
            folder
                .scalar_from_bits(lane_ty, (&bits >> folder.lane_shift(index, target)) & &lane_mask)
        })
    }
}
