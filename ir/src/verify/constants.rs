//! Constants. The reader checks little more than literals, and passes and generators build their own.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::typing::Operand;
use super::{Check, Verifier, require};
use crate::{ConstData, ConstId, Constant, GlobalId, Op, Type, TypeId};

impl Verifier<'_> {
    /// Checks a constant and all that it is built from. Each fault is reported only at its first use.
    #[inline(always)]
    pub(super) fn constant(&mut self, root: ConstId) -> Check {
        if self.seen_constants[root.index()] { Ok(()) } else { self.new_constant(root) }
    }

    #[inline(never)]
    fn new_constant(&mut self, root: ConstId) -> Check {
        self.pending_constants.clear();
        let mut next = Some(root);
        while let Some(constant) = next {
            if !std::mem::replace(&mut self.seen_constants[constant.index()], true) {
                let data = &self.ctx[constant];
                self.constant_shape(data)?;
                if !matches!(data.kind, Constant::Metadata(_)) {
                    self.pending_constants.extend(data.kind.operands());
                }
            }
            next = self.pending_constants.pop();
        }
        Ok(())
    }

    fn constant_shape(&mut self, &ConstData { ty, ref kind }: &ConstData) -> Check {
        let (ctx, module) = (self.ctx, self.module);
        let fits = match (kind, &ctx[ty]) {
            (Constant::Metadata(_), _) => ty == TypeId::METADATA,
            (_, Type::Void | Type::Function(_) | Type::Label | Type::Metadata) => false,
            (Constant::Int(value), &Type::Int(width @ ..=128)) => {
                128 - value.leading_zeros() <= width
            }
            (Constant::WideInt(value), &Type::Int(width @ 129..)) => value.bits() <= width.into(),
            (Constant::Float(bits), Type::Float(kind)) => 128 - bits.leading_zeros() <= kind.bits(),
            (Constant::Zero, other) => !matches!(other, Type::Int(_) | Type::Float(_)),
            (Constant::Undef | Constant::Poison, _) => true,
            (Constant::Bytes(bytes), &Type::Array { len, element }) => {
                element == TypeId::I8 && len == bytes.len() as u64
            }
            (Constant::Splat(lane), &Type::Vector { element, .. }) => ctx[*lane].ty == element,
            (Constant::Aggregate(elements), _) => {
                ctx.element_count(ty) == Some(elements.len() as u64)
                    && elements.iter().zip(0..).all(|(&element, index)| {
                        ctx.element_type(ty, index) == Some(ctx[element].ty)
                    })
            }
            (&Constant::Global(global), &Type::Ptr(space)) => {
                require!(module.contains(global), "this uses a global that was removed");
                let is_intrinsic = matches!(global, GlobalId::Function(_))
                    && module.name_of(global).starts_with(b"llvm.");
                require!(!is_intrinsic, "an intrinsic can only be called");
                let own = module.symbol(global).address_space;
                require!(
                    space == own,
                    "{} is in address space {own}, not {space}",
                    crate::print_global(module, global)
                );
                true
            }
            (&Constant::BlockAddress(function, block), Type::Ptr(_)) => {
                let entry = module.functions.get(function).and_then(|function| function.entry());
                require!(entry != Some(block), "the address of an entry block cannot be taken");
                true
            }
            (Constant::Wrapped { keyword, operands }, Type::Ptr(_))
                if ctx[*keyword] == "ptrauth" =>
            {
                let fits = |(index, &operand): (usize, &ConstId)| match index {
                    1 => ctx[operand].ty == TypeId::I32,
                    2 => ctx[operand].ty == TypeId::I64,
                    _ => ctx.is_pointer(ctx[operand].ty),
                };
                require!(
                    (2..=5).contains(&operands.len()) && operands.iter().enumerate().all(fits),
                    "`ptrauth` takes a pointer and an `i32`, and may take an `i64` and two pointers"
                );
                true
            }
            (Constant::Wrapped { .. } | Constant::Asm(_), Type::Ptr(_)) => true,
            (Constant::Expr(expr), _) => {
                let operand = |&constant: &ConstId| Operand {
                    ty: ctx[constant].ty,
                    constant: Some(constant),
                };
                let operands: SmallVec<[Operand; 4]> = expr.operands.iter().map(operand).collect();
                require!(expr.op != Op::Freeze, "`freeze` is no constant expression");
                self.flags(&expr.op, expr.flags, ty)?;
                self.pure_operation(&expr.op, ty, &operands)
                    .map_err(|why| format!("in a constant expression, {why}"))?;
                true
            }
            _ => false,
        };
        require!(fits, "a constant does not fit its type, {}", self.show(ty));
        Ok(())
    }
}
