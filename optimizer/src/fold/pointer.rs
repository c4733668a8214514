//! Constant pointers, as a base and a byte offset. Folding never changes a pointer's base, and so
//! never its provenance.

use ir::{
    CastOp, ConstId, Constant, Flags, GlobalId, Linkage, Op, Symbol, Type, TypeId, UnnamedAddr,
};

use super::Folder;
use crate::ipsccp::faults;
use crate::range::{self, Order, Relation};

/// How many nested `getelementptr`s are looked through.
const MAX_NESTING: usize = 16;

/// A variable or function, with what a comparison of addresses needs to know about it.
struct Object<'m> {
    symbol: &'m Symbol,
    /// In bytes; a function counts as one.
    size: u64,
    defined: bool,
}

impl Object<'_> {
    fn holds(&self, offset: i64) -> bool {
        u64::try_from(offset).is_ok_and(|offset| offset < self.size)
    }

    /// Whether the offset is inside the object or just past it, where addresses cannot wrap.
    fn reaches(&self, offset: i64) -> bool {
        u64::try_from(offset).is_ok_and(|offset| offset <= self.size)
    }
}

impl<'m> Folder<'m> {
    fn object(&self, base: ConstId) -> Option<Object<'m>> {
        let object = match self.ctx.as_global(base)? {
            GlobalId::Function(id) => {
                let function = &self.functions[id];
                Object { symbol: &function.symbol, size: 1, defined: !function.is_declaration() }
            }
            GlobalId::Variable(id) => {
                let variable = &self.variables[id];
                let size = self.sizes(variable.ty).map_or(0, |sizes| sizes.stride);
                Object { symbol: &variable.symbol, size, defined: variable.init.is_some() }
            }
            GlobalId::Alias(_) => return None,
        };
        // An `extern_weak` symbol that nothing defines is null.
        (object.symbol.linkage != Linkage::ExternWeak
            || self.run.planted(&faults::EXTERN_WEAK_NOT_NULL))
        .then_some(object)
    }

    fn index_width(&self, pointer: TypeId) -> Option<u32> {
        let Type::Ptr(space) = self.ctx[pointer] else { return None };
        Some(self.layout.index_bits(space)).filter(|width| (1..=range::MAX_WIDTH).contains(width))
    }

    /// The bytes that the indices of a `getelementptr` add, modulo 2^64.
    fn offset_of(&mut self, source: TypeId, indices: &[ConstId]) -> Option<i64> {
        let Some((&first, rest)) = indices.split_first() else { return Some(0) };
        let scaled = |folder: &Self, index, ty| {
            Some(
                (folder.ctx.as_signed(index)? as i64).wrapping_mul(folder.sizes(ty)?.stride as i64),
            )
        };
        let (mut offset, mut ty) = (scaled(self, first, source)?, source);
        for &index in rest {
            let step;
            (step, ty) = match self.ctx[ty] {
                Type::Array { element, .. } => (scaled(self, index, element)?, element),
                Type::Vector { .. } => return None,
                _ => {
                    let field = self.ctx.as_u64(index)?;
                    (
                        *self.field_offsets(ty)?.get(field as usize)? as i64,
                        self.ctx.element_type(ty, field)?,
                    )
                }
            };
            offset = offset.wrapping_add(step);
        }
        Some(offset)
    }

    /// Splits a scalar pointer into the constant that it is based on and an offset from there.
    pub(super) fn decompose(&mut self, pointer: ConstId) -> (ConstId, i64) {
        let (mut base, mut offset) = (pointer, 0i64);
        let Some(width) = self.index_width(self.ctx[pointer].ty) else { return (base, offset) };
        for _ in 0..MAX_NESTING {
            let Constant::Expr(expr) = self.ctx[base].kind.clone() else { break };
            let Op::Gep { source, inrange: None } = expr.op else { break };
            let Some(step) = self.offset_of(source, &expr.operands[1..]) else { break };
            (base, offset) = (expr.operands[0], offset.wrapping_add(step));
        }
        (base, range::signed(offset as u64, width))
    }

    /// Gives LLVM's canonical form, a byte offset from the base, so that equal pointers get equal ids.
    pub(super) fn gep(
        &mut self,
        source: TypeId,
        flags: Flags,
        ty: TypeId,
        base: ConstId,
        indices: &[ConstId],
    ) -> Option<ConstId> {
        let width = self.index_width(ty)?;
        let (base, start) = self.decompose(base);
        let offset =
            range::signed(start.wrapping_add(self.offset_of(source, indices)?) as u64, width);
        if offset == 0 {
            return Some(base);
        }
        let inside = self.object(base).is_some_and(|object| {
            object.defined && !self.linker.is_interposable(object.symbol) && object.reaches(offset)
        });
        // Otherwise the flags are dropped: they spoke of one step, not of the whole distance.
        let flags = if inside {
            Flags::INBOUNDS | Flags::NUW
        } else if start == 0 && indices.len() == 1 {
            flags & Flags::INBOUNDS
        } else {
            Flags::empty()
        };
        let index_ty = self.ctx.int_type(width);
        let index = self.ctx.signed_int(index_ty, offset.into());
        Some(self.ctx.expr(
            ty,
            Op::Gep { source: TypeId::I8, inrange: None },
            flags,
            &[base, index],
        ))
    }

    /// Whether a constant is a pointer that cannot be null. Only address space 0 promises that of its objects.
    pub fn is_non_null(&mut self, pointer: ConstId) -> bool {
        if self.ctx[pointer].ty != TypeId::PTR {
            return false;
        }
        let (base, offset) = self.decompose(pointer);
        self.object(base).is_some_and(|object| object.reaches(offset))
    }

    pub(super) fn compare_pointers(
        &mut self,
        relation: Relation,
        left: ConstId,
        right: ConstId,
    ) -> Option<bool> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let ((left_base, left_offset), (right_base, right_offset)) =
            (self.decompose(left), self.decompose(right));
        let is_undef =
            |base: ConstId| matches!(self.ctx[base].kind, Constant::Undef | Constant::Poison);
        if is_undef(left_base) || is_undef(right_base) {
            return None;
        }
        let ordering = if (left_base, left_offset) == (right_base, right_offset) {
            Equal
        } else if relation.order() == Some(Order::Signed) {
            return None;
        } else if left_base == right_base {
            let in_order = self
                .object(left_base)
                .is_some_and(|object| object.reaches(left_offset) && object.reaches(right_offset));
            (in_order || relation.order().is_none()).then(|| left_offset.cmp(&right_offset))?
        } else if self.ctx.is_zero(left) {
            self.is_non_null(right).then_some(Less)?
        } else if self.ctx.is_zero(right) {
            self.is_non_null(left).then_some(Greater)?
        } else {
            let (a, b) = (self.object(left_base)?, self.object(right_base)?);
            // One past the end may be the next object, an `unnamed_addr` one may be merged with
            // another, and two declarations may be two names for one definition.
            let stands_alone = |object: &Object, offset| {
                object.holds(offset)
                    && object.symbol.unnamed_addr != Some(UnnamedAddr::Global)
                    && !self.linker.is_interposable(object.symbol)
            };
            let distinct = stands_alone(&a, left_offset)
                && stands_alone(&b, right_offset)
                && (a.defined || b.defined);
            (distinct && relation.order().is_none()).then_some(Less)?
        };
        Some(relation.holds_for(ordering))
    }

    pub(super) fn pointer_cast(
        &mut self,
        op: CastOp,
        value: ConstId,
        ty: TypeId,
    ) -> Option<ConstId> {
        if op != CastOp::AddrSpaceCast && self.ctx.is_zero(value) {
            return Some(self.ctx.zero(ty));
        }
        if op == CastOp::PtrToInt {
            // The `offsetof` idiom.
            let (base, offset) = self.decompose(value);
            if base == ConstId::NULL && offset >= 0 {
                return Some(self.ctx.int(ty, offset as u128));
            }
        }
        // Casts are not piled on each other: the result would nest as deeply as the chain is long.
        let plain = match op {
            CastOp::IntToPtr => matches!(self.ctx[value].kind, Constant::Int(_)),
            _ => {
                let base = self.decompose(value).0;
                self.ctx.as_global(base).is_some()
            }
        };
        plain.then(|| self.ctx.expr(ty, Op::Cast(op), Flags::empty(), &[value]))
    }
}
