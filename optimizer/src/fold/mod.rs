//! The constant folder: the result of an operation whose operands are all constants.
//!
//! A folded constant *refines* the operation; it need not equal it. Where a flag such as `nsw`
//! makes the result poison the folder may give the wrapped value, and where LangRef allows several
//! results, as for a NaN's payload, it gives one of them. `None` means that nothing is known.
//!
//! The interpreter computes the same things with code of its own, so that each checks the other.

mod aggregate;
mod float;
mod integer;
mod intrinsic;
mod memory;
mod pointer;

use std::cell::RefCell;
use std::rc::Rc;

use ir::{
    CastOp, ConstId, Constant, Context, DataLayout, Flags, Op, Table, Type, TypeId, VarId, Variable,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use float::FloatOp;
pub(crate) use intrinsic::Intrinsic;

use crate::analysis::{FloatMode, Linker};
use crate::range::Order::{Signed, Unsigned};
use crate::report::Run;

/// Longer vectors and aggregates are not taken apart, which bounds the cost of one fold.
const MAX_ELEMENTS: u64 = 1024;

pub(crate) struct Folder<'m> {
    pub ctx: &'m mut Context,
    /// That of the function whose instruction is being folded.
    pub float_mode: FloatMode,
    layout: &'m DataLayout,
    variables: &'m Table<VarId, Variable>,
    functions: &'m Table<ir::FuncId, ir::Function>,
    linker: Linker,
    run: Run<'m>,
    /// Layouts take time in proportion to the whole type, so they are kept.
    field_offsets: FxHashMap<TypeId, Option<Rc<[u64]>>>,
    sizes: RefCell<FxHashMap<TypeId, Option<Sizes>>>,
}

#[derive(Clone, Copy)]
struct Sizes {
    bits: u64,
    /// The bytes from one element of an array to the next.
    stride: u64,
}

impl<'m> Folder<'m> {
    pub fn new(module: &'m mut ir::Module, run: Run<'m>) -> Self {
        let linker = Linker::new(module);
        let ir::Module { ctx, layout, variables, functions, .. } = module;
        Self {
            ctx,
            float_mode: FloatMode::Ieee,
            layout,
            variables,
            functions,
            linker,
            run,
            field_offsets: FxHashMap::default(),
            sizes: RefCell::default(),
        }
    }

    /// The module's functions, which stay borrowed for as long as the folder adds constants.
    pub fn functions(&self) -> &'m Table<ir::FuncId, ir::Function> {
        self.functions
    }

    pub fn variables(&self) -> &'m Table<VarId, Variable> {
        self.variables
    }

    /// Folds an operation that touches no memory. `ty` is the type of its result.
    pub fn operation(
        &mut self,
        op: &Op,
        flags: Flags,
        ty: TypeId,
        operands: &[ConstId],
    ) -> Option<ConstId> {
        match (op, operands) {
            (Op::Cast(CastOp::BitCast), &[value]) => self.bitcast(value, ty),
            (Op::Gep { source, inrange: None }, &[base, ref indices @ ..]) => {
                self.gep(*source, flags, ty, base, indices)
            }
            (Op::Freeze, &[value]) => self.is_well_defined(value).then_some(value),
            (Op::ExtractElement, &[vector, index]) => self.extract_element(ty, vector, index),
            (Op::InsertElement, &[vector, lane, index]) => self.insert_element(vector, lane, index),
            (Op::ShuffleVector, &[left, right, mask]) => self.shuffle(ty, left, right, mask),
            (Op::InsertValue(path), &[aggregate, element]) => {
                self.insert_value(aggregate, element, path)
            }
            (Op::Select, _) => self.lanewise(ty, operands, |folder, lane_ty, lane| {
                match folder.ctx[lane[0]].kind {
                    Constant::Int(0) => Some(lane[2]),
                    Constant::Int(_) => Some(lane[1]),
                    Constant::Poison => Some(folder.ctx.poison(lane_ty)),
                    _ => None,
                }
            }),
            _ => self.lanewise_strict(ty, operands, |folder, lane_ty, lane| {
                folder.scalar(op, lane_ty, lane)
            }),
        }
    }

    fn scalar(&mut self, op: &Op, ty: TypeId, operands: &[ConstId]) -> Option<ConstId> {
        match (op, operands) {
            (&Op::Binary(op), &[left, right]) if op.is_float() => {
                self.float_operation(FloatOp::Binary(op), &[left, right])
            }
            (&Op::Binary(op), &[left, right]) => self.integer_binary(op, left, right),
            (Op::FNeg, &[value]) => self.negate(value),
            (&Op::FCmp(predicate), &[left, right]) => {
                self.float_compare(predicate, left, right).map(Context::bool)
            }
            (&Op::ICmp(predicate), &[left, right]) => {
                self.compare(predicate.into(), left, right).map(Context::bool)
            }
            (&Op::Cast(op), &[value]) => match op {
                CastOp::Trunc | CastOp::ZExt => self.resize(value, ty, Unsigned),
                CastOp::SExt => self.resize(value, ty, Signed),
                CastOp::FpTrunc | CastOp::FpExt => self.float_convert(value, ty),
                CastOp::FpToUi => self.float_to_integer(value, ty, Unsigned, false),
                CastOp::FpToSi => self.float_to_integer(value, ty, Signed, false),
                CastOp::UiToFp => self.integer_to_float(value, ty, Unsigned),
                CastOp::SiToFp => self.integer_to_float(value, ty, Signed),
                _ => self.pointer_cast(op, value, ty),
            },
            _ => None,
        }
    }

    /// Applies `scalar` to each lane of the vector operands, or once if `ty` is no vector.
    fn lanewise(
        &mut self,
        ty: TypeId,
        operands: &[ConstId],
        mut scalar: impl FnMut(&mut Self, TypeId, &[ConstId]) -> Option<ConstId>,
    ) -> Option<ConstId> {
        let Type::Vector { element, .. } = self.ctx[ty] else { return scalar(self, ty, operands) };
        self.build(ty, |folder, index| {
            let mut lane = SmallVec::<[ConstId; 3]>::from_slice(operands);
            for operand in &mut lane {
                if let Type::Vector { .. } = folder.ctx[folder.ctx[*operand].ty] {
                    *operand = folder.ctx.element(*operand, index)?;
                }
            }
            scalar(folder, element, &lane)
        })
    }

    /// [`Folder::lanewise`] for an operation whose result is poison wherever an operand is.
    fn lanewise_strict(
        &mut self,
        ty: TypeId,
        operands: &[ConstId],
        mut scalar: impl FnMut(&mut Self, TypeId, &[ConstId]) -> Option<ConstId>,
    ) -> Option<ConstId> {
        self.lanewise(ty, operands, |folder, lane_ty, lane| {
            if lane.iter().any(|&operand| folder.ctx[operand].kind == Constant::Poison) {
                Some(folder.ctx.poison(lane_ty))
            } else {
                scalar(folder, lane_ty, lane)
            }
        })
    }

    /// The struct, array or vector of type `ty` with the given element at each index.
    fn build(
        &mut self,
        ty: TypeId,
        mut element: impl FnMut(&mut Self, u64) -> Option<ConstId>,
    ) -> Option<ConstId> {
        let len = self.ctx.element_count(ty).filter(|&len| len <= MAX_ELEMENTS)?;
        let elements: SmallVec<[ConstId; 8]> =
            (0..len).map(|index| element(self, index)).collect::<Option<_>>()?;
        Some(self.ctx.aggregate(ty, &elements))
    }

    fn sizes(&self, ty: TypeId) -> Option<Sizes> {
        let compute = || {
            Some(Sizes {
                bits: self.layout.size_in_bits(self.ctx, ty)?,
                stride: self.layout.alloc_size(self.ctx, ty)?,
            })
        };
        *self.sizes.borrow_mut().entry(ty).or_insert_with(compute)
    }

    fn field_offsets(&mut self, ty: TypeId) -> Option<Rc<[u64]>> {
        let compute = || self.layout.field_offsets(self.ctx, ty).map(Rc::from);
        self.field_offsets.entry(ty).or_insert_with(compute).clone()
    }

    /// Whether no part of the constant is, or may evaluate to, undef or poison.
    pub fn is_well_defined(&self, constant: ConstId) -> bool {
        let mut pending = SmallVec::<[ConstId; 8]>::from_slice(&[constant]);
        for _ in 0..=MAX_ELEMENTS {
            let Some(next) = pending.pop() else { return true };
            match &self.ctx[next].kind {
                Constant::Undef | Constant::Poison | Constant::Expr(_) => return false,
                kind if kind.operands().len() as u64 > MAX_ELEMENTS => return false,
                kind => pending.extend_from_slice(kind.operands()),
            }
        }
        false
    }
}
