//! Constants, as values and as the bytes of an initializer.

use ir::{ConstId, Constant, Type, TypeId, print_const};

use super::Run;
use crate::value::{Encoded, Kind, Lane, Lanes, kinds};

impl<'a> Run<'a> {
    pub(super) fn constant(&mut self, id: ConstId) -> Encoded<Lanes<'a>> {
        let (module, terms) = (self.module, self.terms);
        let ir::ConstData { ty, kind } = &module.ctx[id];
        let kinds = kinds(module, *ty)?;
        self.spend(kinds.len() as u32)?;
        let each =
            |lane: &dyn Fn(u32) -> Lane<'a>| kinds.iter().map(|kind| lane(kind.width())).collect();
        Ok(match kind {
            Constant::Int(bits) | Constant::Float(bits) => {
                each(&|width| Lane::defined(terms.int(width, *bits)))
            }
            Constant::WideInt(bits) => {
                each(&|width| Lane::defined(terms.int(width, (**bits).clone())))
            }
            Constant::Zero => each(&|width| Lane::defined(terms.zero(width))),
            Constant::Poison => each(&|width| Lane::new(terms.zero(width), terms.bool(true))),
            Constant::Undef => each(&|width| Lane::defined(self.choose.undef("undef", width))),
            Constant::Bytes(bytes) => {
                bytes.iter().map(|&byte| Lane::defined(terms.int(8, byte))).collect()
            }
            Constant::Aggregate(parts) => self.constants(parts)?.concat(),
            Constant::Splat(lane) => self.constants(&vec![*lane; kinds.len()])?.concat(),
            Constant::Global(global) => {
                let object = self.globals.get(global).cloned();
                vec![self.pointer_to(object.unwrap_or_else(|| Err("a global in metadata".into()))?)]
            }
            Constant::Expr(expr) => {
                let types =
                    Vec::from_iter(expr.operands.iter().map(|&operand| module.ctx[operand].ty));
                let args = self.constants(&expr.operands)?;
                self.operate(&expr.op, expr.flags, *ty, &types, args)?
            }
            _ => return Err(format!("the constant {}", print_const(module, id))),
        })
    }

    fn constants(&mut self, ids: &[ConstId]) -> Encoded<Vec<Lanes<'a>>> {
        ids.iter().map(|&id| self.constant(id)).collect()
    }

    /// The byte at an offset in a constant. Padding is undef.
    pub(super) fn constant_byte(&mut self, id: ConstId, offset: u64) -> Encoded<Lane<'a>> {
        let (ctx, layout) = (&self.module.ctx, &self.module.layout);
        let ty = ctx[id].ty;
        let stride = |element: TypeId| layout.alloc_size(ctx, element).unwrap_or(1).max(1);
        let padding = Lane::defined(self.choose.undef("memory", 8));
        if Some(offset) >= layout.store_size(ctx, ty) {
            return Ok(padding);
        }
        match (&ctx[id].kind, &ctx[ty]) {
            (Constant::Zero, _) => Ok(Lane::defined(self.terms.zero(8))),
            (Constant::Undef, _) => Ok(padding),
            (Constant::Bytes(bytes), _) => {
                Ok(Lane::defined(self.terms.int(8, bytes[offset as usize])))
            }
            (Constant::Aggregate(parts), &Type::Array { element, .. }) => self.constant_byte(
                parts[(offset / stride(element)) as usize],
                offset % stride(element),
            ),
            (Constant::Aggregate(parts), _) if let Some(starts) = layout.field_offsets(ctx, ty) => {
                let field = starts.partition_point(|&start| start <= offset) - 1;
                self.constant_byte(parts[field], offset - starts[field])
            }
            _ => {
                let value = self.constant(id)?;
                Ok(self.bytes_of(ty, &value)?[offset as usize])
            }
        }
    }

    /// The offset and kind of each scalar of a type in memory.
    pub(super) fn scalars(&self, ty: TypeId) -> Encoded<Vec<(usize, Kind)>> {
        let (ctx, layout) = (&self.module.ctx, &self.module.layout);
        let (mut scalars, mut pending) = (Vec::new(), vec![(0, ty)]);
        // It bounds the walk.
        kinds(self.module, ty)?;
        while let Some((start, part)) = pending.pop() {
            let Some(count) = ctx.element_count(part) else {
                let kind = Kind::of(self.module, part)?;
                if kind.width() % 8 != 0 {
                    return Err(format!("an i{} in memory", kind.width()));
                }
                scalars.push((start as usize, kind));
                continue;
            };
            for index in (0..count).rev() {
                let element = ctx.element_type(part, index).expect("an index below the count");
                let offset = match ctx[part] {
                    Type::Vector { .. } => layout.store_size(ctx, element).map(|size| size * index),
                    Type::Array { .. } => layout.alloc_size(ctx, element).map(|size| size * index),
                    _ => layout.field_offset(ctx, part, index as usize),
                };
                pending.push((start + offset.ok_or("a type without a size")?, element));
            }
        }
        Ok(scalars)
    }
}
