//! The data layout: sizes, alignments and byte order.
//!
//! Every answer comes from the module's `target datalayout` and triple, never from the host.

mod spec;
mod triple;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Context, StructBody, Type, TypeId};
use spec::{Alignment, Pointer, Spec};

/// A parsed `target datalayout`. The default is LLVM's for a module that has none.
///
/// Sizes are `None` for types that have no fixed size, or one that does not fit in 64 bits. The
/// queries recurse over the type, whose depth the reader limits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataLayout(Arc<Spec>);

/// What one walk over a type finds out.
#[derive(Clone, Copy)]
struct Shape {
    bits: u64,
    abi: u64,
    preferred: u64,
}

/// The structs that one query has laid out. Without it, a few lines of structs that each hold the
/// one before twice would take forever.
#[derive(Default)]
struct Memo {
    visits: u32,
    shapes: FxHashMap<TypeId, Shape>,
}

impl Memo {
    /// Most queries meet fewer structs than this, and allocate nothing.
    const FREE_VISITS: u32 = 16;

    fn keep(&mut self, ty: TypeId, shape: Shape) -> Shape {
        self.visits += 1;
        if self.visits > Self::FREE_VISITS {
            self.shapes.insert(ty, shape);
        }
        shape
    }
}

impl Shape {
    fn alloc_size(self) -> Option<u64> {
        self.bits.div_ceil(8).checked_next_multiple_of(self.abi)
    }
}

impl DataLayout {
    /// The text that it was parsed from; empty for the default.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn is_big_endian(&self) -> bool {
        self.0.big_endian
    }

    pub(crate) fn alloca_address_space(&self) -> u32 {
        self.0.alloca_space
    }

    pub(crate) fn program_address_space(&self) -> u32 {
        self.0.program_space
    }

    pub(crate) fn globals_address_space(&self) -> u32 {
        self.0.globals_space
    }

    fn pointer(&self, space: u32) -> &Pointer {
        self.0.pointers.iter().find(|pointer| pointer.space == space).unwrap_or(&self.0.pointers[0])
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).align.bits as u32
    }

    /// The width in which `getelementptr` computes offsets.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    pub fn size_in_bits(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        Some(self.shape(ctx, ty, &mut Memo::default())?.bits)
    }

    /// The bytes that a load or store of the type touches.
    pub fn store_size(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        Some(self.shape(ctx, ty, &mut Memo::default())?.bits.div_ceil(8))
    }

    /// The distance between the elements of an array of the type.
    pub fn alloc_size(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        self.shape(ctx, ty, &mut Memo::default())?.alloc_size()
    }

    pub fn abi_align(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        Some(self.shape(ctx, ty, &mut Memo::default())?.abi)
    }

    pub fn preferred_align(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        Some(self.shape(ctx, ty, &mut Memo::default())?.preferred)
    }

    /// The byte offset of each field of a struct.
    pub fn field_offsets(&self, ctx: &Context, ty: TypeId) -> Option<Vec<u64>> {
        let mut offsets = Vec::new();
        self.place_fields(ctx, ctx.struct_body(ty)?, usize::MAX, &mut Memo::default(), |offset| {
            offsets.push(offset)
        })?;
        Some(offsets)
    }

    pub fn field_offset(&self, ctx: &Context, ty: TypeId, field: usize) -> Option<u64> {
        let body = ctx.struct_body(ty).filter(|body| field < body.fields.len())?;
        let mut last = None;
        self.place_fields(ctx, body, field + 1, &mut Memo::default(), |offset| {
            last = Some(offset)
        })?;
        last
    }

    /// Lays out the first `count` fields; gives where they end and the alignment that they need.
    fn place_fields(
        &self,
        ctx: &Context,
        body: &StructBody,
        count: usize,
        memo: &mut Memo,
        mut place: impl FnMut(u64),
    ) -> Option<(u64, u64)> {
        let (mut end, mut align) = (0u64, 1);
        for &field in body.fields.iter().take(count) {
            let shape = self.shape(ctx, field, memo)?;
            if !body.packed {
                end = end.checked_next_multiple_of(shape.abi)?;
                align = align.max(shape.abi);
            }
            place(end);
            end = end.checked_add(shape.alloc_size()?)?;
        }
        Some((end, align))
    }

    fn shape(&self, ctx: &Context, ty: TypeId, memo: &mut Memo) -> Option<Shape> {
        let spec = &*self.0;
        let listed =
            |bits: u64, row: &Alignment| Shape { bits, abi: row.abi, preferred: row.preferred };
        let exact_or_natural =
            |bits: u64, table: &[Alignment]| match table.iter().find(|row| row.bits == bits) {
                Some(row) => listed(bits, row),
                None => {
                    let natural = bits.div_ceil(8).next_power_of_two();
                    Shape { bits, abi: natural, preferred: natural }
                }
            };
        Some(match ctx[ty] {
            Type::Int(width) => {
                let bits = u64::from(width);
                listed(bits, spec.ints.iter().find(|row| row.bits >= bits).or(spec.ints.last())?)
            }
            Type::Float(kind) => exact_or_natural(kind.bits().into(), &spec.floats),
            Type::Ptr(space) => {
                let row = &self.pointer(space).align;
                listed(row.bits, row)
            }
            Type::Vector { len, element, scalable: false } => exact_or_natural(
                self.shape(ctx, element, memo)?.bits.checked_mul(len.into())?,
                &spec.vectors,
            ),
            Type::Array { len, element } => {
                let element = self.shape(ctx, element, memo)?;
                Shape { bits: element.alloc_size()?.checked_mul(len)?.checked_mul(8)?, ..element }
            }
            _ => {
                if let Some(&known) = memo.shapes.get(&ty) {
                    return Some(known);
                }
                let body = ctx.struct_body(ty)?;
                let (end, align) = self.place_fields(ctx, body, usize::MAX, memo, |_| ())?;
                let shape = Shape {
                    bits: end.checked_next_multiple_of(align)?.checked_mul(8)?,
                    abi: if body.packed { 1 } else { align.max(spec.aggregate.abi) },
                    preferred: align.max(spec.aggregate.preferred),
                };
                memo.keep(ty, shape)
            }
        })
    }
}
