//! The types of the operations that instructions and constant expressions share.

use super::{Check, Size, Verifier, require};
use crate::{CastOp, ConstId, Constant, Context, Flags, Op, Type, TypeId};

/// An operand's type, and its value if it is a constant.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub(super) ty: TypeId,
    pub(super) constant: Option<ConstId>,
}

/// The scalar type, whether or not it is in a vector.
fn scalar(ctx: &Context, ty: TypeId) -> &Type {
    match &ctx[ty] {
        Type::Vector { element, .. } => &ctx[*element],
        other => other,
    }
}

pub(super) fn holds_ints(ctx: &Context, ty: TypeId) -> bool {
    matches!(scalar(ctx, ty), Type::Int(_))
}

pub(super) fn holds_floats(ctx: &Context, ty: TypeId) -> bool {
    matches!(scalar(ctx, ty), Type::Float(_))
}

pub(super) fn holds_pointers(ctx: &Context, ty: TypeId) -> bool {
    matches!(scalar(ctx, ty), Type::Ptr(_))
}

/// Floats and vectors of them, also in arrays or in a literal struct of one type.
pub(super) fn is_floating(ctx: &Context, ty: TypeId) -> bool {
    match &ctx[ty] {
        Type::Array { element, .. } => is_floating(ctx, *element),
        Type::Struct(body) => body.fields.first().is_some_and(|&first| {
            holds_floats(ctx, first) && body.fields.iter().all(|&field| field == first)
        }),
        _ => holds_floats(ctx, ty),
    }
}

/// The bits of an integer, a float or a vector of them, and whether that number scales.
fn primitive_bits(ctx: &Context, ty: TypeId) -> Option<(u64, bool)> {
    let bits = match *scalar(ctx, ty) {
        Type::Int(width) => width,
        Type::Float(kind) => kind.bits(),
        _ => return None,
    };
    let (len, scalable) = ctx.lanes(ty).unwrap_or((1, false));
    Some((u64::from(bits) * u64::from(len), scalable))
}

pub(super) fn can_cast(ctx: &Context, op: CastOp, from: TypeId, to: TypeId) -> bool {
    use CastOp::*;
    let same_shape = ctx.lanes(from) == ctx.lanes(to);
    match (op, scalar(ctx, from), scalar(ctx, to)) {
        (BitCast, Type::Ptr(left), Type::Ptr(right)) => {
            left == right
                && ctx.lanes(from).unwrap_or((1, false)) == ctx.lanes(to).unwrap_or((1, false))
        }
        // The sizes of these types are not known here.
        (BitCast, Type::Other(_), Type::Other(_)) => true,
        (BitCast, Type::Other(_), _) => ctx.lanes(to).is_some(),
        (BitCast, _, Type::Other(_)) => ctx.lanes(from).is_some(),
        (BitCast, ..) => {
            primitive_bits(ctx, from).is_some_and(|bits| Some(bits) == primitive_bits(ctx, to))
        }
        _ if !same_shape => false,
        (Trunc, Type::Int(left), Type::Int(right)) => left > right,
        (ZExt | SExt, Type::Int(left), Type::Int(right)) => left < right,
        (FpTrunc, Type::Float(left), Type::Float(right)) => left.bits() > right.bits(),
        (FpExt, Type::Float(left), Type::Float(right)) => left.bits() < right.bits(),
        (AddrSpaceCast, Type::Ptr(left), Type::Ptr(right)) => left != right,
        (FpToUi | FpToSi, Type::Float(_), Type::Int(_))
        | (UiToFp | SiToFp, Type::Int(_), Type::Float(_))
        | (PtrToInt | PtrToAddr, Type::Ptr(_), Type::Int(_))
        | (IntToPtr, Type::Int(_), Type::Ptr(_)) => true,
        _ => false,
    }
}

/// The field that a struct index names: an `i32`, or a vector with one in every lane.
fn field_index(ctx: &Context, index: ConstId) -> Option<u64> {
    if ctx.scalar_type(ctx[index].ty) != TypeId::I32 {
        return None;
    }
    match &ctx[index].kind {
        Constant::Zero => Some(0),
        Constant::Splat(lane) => ctx.as_u64(*lane),
        Constant::Aggregate(lanes) if lanes.iter().all(|lane| *lane == lanes[0]) => {
            ctx.as_u64(*lanes.first()?)
        }
        _ => ctx.as_u64(index),
    }
}

impl Verifier<'_> {
    pub(super) fn flags(&self, op: &Op, flags: Flags, ty: TypeId) -> Check {
        require!(op.allowed_flags().contains(flags), "`{}` cannot have these flags", op.keyword());
        if flags.intersects(Flags::FAST) && matches!(op, Op::Select | Op::Phi | Op::Call(_)) {
            require!(
                is_floating(self.ctx, ty),
                "fast-math flags need a floating-point result, not {}",
                self.show(ty)
            );
        }
        Ok(())
    }

    /// Checks that the operands give a result of type `ty`.
    pub(super) fn pure_operation(&mut self, op: &Op, ty: TypeId, operands: &[Operand]) -> Check {
        let (ctx, name) = (self.ctx, op.keyword());
        let is_index = |index: &Operand| ctx.int_width(index.ty).is_some();
        match (op, operands) {
            (Op::Binary(binary), [left, right]) => {
                self.require_type("the first operand", left.ty, ty)?;
                self.require_type("the second operand", right.ty, ty)?;
                let fits =
                    if binary.is_float() { holds_floats(ctx, ty) } else { holds_ints(ctx, ty) };
                require!(fits, "`{name}` does not work on {}", self.show(ty));
            }
            (Op::FNeg, [operand]) => {
                self.require_type("the operand", operand.ty, ty)?;
                require!(holds_floats(ctx, ty), "`fneg` does not work on {}", self.show(ty));
            }
            (Op::Freeze, [operand]) => self.require_type("the operand", operand.ty, ty)?,
            (Op::Cast(cast), [from]) => {
                require!(
                    can_cast(ctx, *cast, from.ty, ty),
                    "`{name}` cannot turn {} into {}",
                    self.show(from.ty),
                    self.show(ty)
                );
                if let (CastOp::PtrToAddr, &Type::Ptr(space), &Type::Int(width)) =
                    (cast, scalar(ctx, from.ty), scalar(ctx, ty))
                {
                    let bits = self.module.layout.index_bits(space);
                    require!(width == bits, "an address has {bits} bits, not {width}");
                }
            }
            (Op::ICmp(_) | Op::FCmp(_), [left, right]) => {
                self.require_type("the second operand", right.ty, left.ty)?;
                let fits = match op {
                    Op::FCmp(_) => holds_floats(ctx, left.ty),
                    _ => holds_ints(ctx, left.ty) || holds_pointers(ctx, left.ty),
                };
                require!(fits, "`{name}` does not work on {}", self.show(left.ty));
                let is_mask =
                    ctx.scalar_type(ty) == TypeId::I1 && ctx.lanes(ty) == ctx.lanes(left.ty);
                require!(
                    is_mask,
                    "a comparison of {} does not give {}",
                    self.show(left.ty),
                    self.show(ty)
                );
            }
            (Op::Select, [condition, then, otherwise]) => {
                self.require_type("the first choice", then.ty, ty)?;
                self.require_type("the second choice", otherwise.ty, ty)?;
                let fits = condition.ty == TypeId::I1
                    || ctx.scalar_type(condition.ty) == TypeId::I1
                        && ctx.lanes(condition.ty) == ctx.lanes(ty);
                require!(
                    fits && ty != TypeId::TOKEN,
                    "{} cannot select {}",
                    self.show(condition.ty),
                    self.show(ty)
                );
            }
            (Op::Gep { source, .. }, [base, indices @ ..]) => {
                self.gep(*source, ty, base.ty, indices)?
            }
            (Op::ExtractElement, [vector, index]) => {
                require!(
                    ctx.lanes(vector.ty).is_some() && is_index(index),
                    "`{name}` takes a vector and an integer"
                );
                self.require_type("the result", ty, ctx.scalar_type(vector.ty))?;
            }
            (Op::InsertElement, [vector, element, index]) => {
                require!(
                    ctx.lanes(vector.ty).is_some() && is_index(index),
                    "`{name}` takes a vector, an element and an integer"
                );
                self.require_type("the element", element.ty, ctx.scalar_type(vector.ty))?;
                self.require_type("the result", ty, vector.ty)?;
            }
            (Op::ShuffleVector, [left, right, mask]) => {
                self.require_type("the second operand", right.ty, left.ty)?;
                self.shuffle(ty, left.ty, *mask)?;
            }
            (Op::ExtractValue(path), [aggregate]) => self.member(aggregate.ty, path, ty)?,
            (Op::InsertValue(path), [aggregate, element]) => {
                self.member(aggregate.ty, path, element.ty)?;
                self.require_type("the result", ty, aggregate.ty)?;
            }
            _ => return Err(format!("`{name}` cannot have {} operands", operands.len())),
        }
        Ok(())
    }

    fn member(&self, aggregate: TypeId, path: &[u32], actual: TypeId) -> Check {
        match self.ctx.member_at(aggregate, path).filter(|_| !path.is_empty()) {
            Some(member) => self.require_type("the member", actual, member),
            None => Err(format!("{} has no such member", self.show(aggregate))),
        }
    }

    fn gep(&mut self, source: TypeId, ty: TypeId, base: TypeId, indices: &[Operand]) -> Check {
        let ctx = self.ctx;
        require!(
            holds_pointers(ctx, base),
            "the base must be a pointer, but is {}",
            self.show(base)
        );
        if self.size(source) != Size::Fixed {
            self.require_sized(source)?;
            require!(
                ctx.struct_body(source).is_none(),
                "`getelementptr` cannot step over a struct of scalable vectors"
            );
        }
        let (mut lanes, mut current) = (ctx.lanes(base), source);
        for (position, index) in indices.iter().enumerate() {
            require!(
                holds_ints(ctx, index.ty),
                "an index must be an integer, but is {}",
                self.show(index.ty)
            );
            if let Some(own) = ctx.lanes(index.ty) {
                require!(
                    *lanes.get_or_insert(own) == own,
                    "the vectors among the operands differ in length"
                );
            }
            let next = match ctx[current] {
                _ if position == 0 => Some(current),
                Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
                _ => index
                    .constant
                    .and_then(|index| ctx.element_type(current, field_index(ctx, index)?)),
            };
            current = next.ok_or_else(|| match ctx.struct_body(current) {
                Some(_) => format!(
                    "index {position} must be a constant `i32` that names a field of {}",
                    self.show(current)
                ),
                None => format!(
                    "index {position} goes into {}, which has no members",
                    self.show(current)
                ),
            })?;
        }
        let fits = ctx.scalar_type(ty) == ctx.scalar_type(base) && ctx.lanes(ty) == lanes;
        require!(fits, "these operands do not give {}", self.show(ty));
        Ok(())
    }

    fn shuffle(&self, ty: TypeId, input: TypeId, mask: Operand) -> Check {
        let ctx = self.ctx;
        let (Some((len, scalable)), Some(lanes), Some(constant)) =
            (ctx.lanes(input), ctx.lanes(mask.ty), mask.constant)
        else {
            return Err("`shufflevector` takes two vectors and a constant mask".to_owned());
        };
        require!(
            ctx.scalar_type(mask.ty) == TypeId::I32 && lanes.1 == scalable,
            "{} is no mask",
            self.show(mask.ty)
        );
        let is_lane = |&lane: &ConstId| {
            matches!(ctx[lane].kind, Constant::Undef | Constant::Poison)
                || ctx.as_u64(lane).is_some_and(|lane| lane < 2 * u64::from(len))
        };
        let fits = match &ctx[constant].kind {
            Constant::Zero | Constant::Undef | Constant::Poison => true,
            _ if scalable => return Err("a scalable mask must be zero or poison".to_owned()),
            kind @ (Constant::Aggregate(_) | Constant::Splat(_)) => {
                kind.operands().iter().all(is_lane)
            }
            _ => false,
        };
        require!(
            fits,
            "each element of the mask must be poison or a number below {}",
            2 * u64::from(len)
        );
        require!(
            ctx.lanes(ty) == Some(lanes) && ctx.scalar_type(ty) == ctx.scalar_type(input),
            "this shuffle does not give {}",
            self.show(ty)
        );
        Ok(())
    }
}
