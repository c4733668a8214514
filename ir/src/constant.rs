//! Constants.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::{BlockId, ConstId, Context, Flags, FuncId, GlobalId, Md, Name, Op, Type, TypeId};

/// A constant with its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstData {
    pub ty: TypeId,
    pub kind: Constant,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An integer of up to 128 bits, zero-extended.
    Int(u128),
    /// An integer whose type has more than 128 bits, whatever its value.
    WideInt(Arc<BigUint>),
    /// A float's bits in its own format. For `x86_fp80`, sign and exponent are bits 64 to 79.
    Float(u128),
    /// `null`, `none` or `zeroinitializer`. Never of a scalar integer or float type.
    Zero,
    Undef,
    Poison,
    /// The fields of a struct, or the elements of an array or fixed vector.
    Aggregate(Arc<[ConstId]>),
    /// An array of `i8` that are all plain integers and not all zero.
    Bytes(Arc<[u8]>),
    /// A vector with this constant in every lane. Canonical only for scalable and very long vectors.
    Splat(ConstId),
    /// The address of a global.
    Global(GlobalId),
    BlockAddress(FuncId, BlockId),
    Expr(Arc<ConstExpr>),
    /// `dso_local_equivalent`, `no_cfi` or `ptrauth`, with its operands.
    Wrapped {
        keyword: Name,
        operands: Arc<[ConstId]>,
    },
    /// Only valid as a callee.
    Asm(Arc<InlineAsm>),
    /// Only valid as an argument of an intrinsic.
    Metadata(Md),
}

/// An operation on constants, with operands in the order of the instruction of the same name.
/// Releases before 22 allow far more operations here than 22 does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    pub op: Op,
    pub flags: Flags,
    pub operands: Vec<ConstId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    /// Words such as `sideeffect`, in their order.
    pub keywords: Vec<Name>,
    pub text: Name,
    pub constraints: Name,
}

/// Constants that have the same id in every module.
impl ConstId {
    pub const FALSE: ConstId = ConstId(0);
    pub const TRUE: ConstId = ConstId(1);
    pub const NULL: ConstId = ConstId(2);
}

pub(crate) fn common_constants() -> [ConstData; 3] {
    [(TypeId::I1, Constant::Int(0)), (TypeId::I1, Constant::Int(1)), (TypeId::PTR, Constant::Zero)]
        .map(|(ty, kind)| ConstData { ty, kind })
}

impl Constant {
    /// The constants that this one is built from.
    pub fn operands(&self) -> &[ConstId] {
        match self {
            Self::Aggregate(operands) | Self::Wrapped { operands, .. } => operands,
            Self::Splat(operand) | Self::Metadata(Md::Const(operand)) => {
                std::slice::from_ref(operand)
            }
            Self::Expr(expr) => &expr.operands,
            _ => &[],
        }
    }
}

impl Context {
    pub fn constant(&mut self, ty: TypeId, kind: Constant) -> ConstId {
        self.intern_const(ConstData { ty, kind })
    }

    /// `value` zero-extended or truncated to the scalar integer type `ty`.
    pub fn int(&mut self, ty: TypeId, value: u128) -> ConstId {
        match self.int_width(ty).expect("an integer type") {
            width @ ..=128 => {
                self.constant(ty, Constant::Int(value & (u128::MAX >> (128 - width))))
            }
            _ => self.constant(ty, Constant::WideInt(Arc::new(value.into()))),
        }
    }

    /// `value` sign-extended or truncated to the scalar integer type `ty`.
    pub fn signed_int(&mut self, ty: TypeId, value: i128) -> ConstId {
        match self.int_width(ty) {
            Some(width @ 129..) if value < 0 => {
                self.big_int(ty, (BigUint::from(1u8) << width) - value.unsigned_abs())
            }
            _ => self.int(ty, value as u128),
        }
    }

    /// `value` truncated to the scalar integer type `ty`, of any width.
    pub fn big_int(&mut self, ty: TypeId, mut value: BigUint) -> ConstId {
        let width = self.int_width(ty).expect("an integer type");
        if value.bits() > u64::from(width) {
            value &= (BigUint::from(1u8) << width) - 1u8;
        }
        match u128::try_from(&value) {
            Ok(small) => self.int(ty, small),
            Err(_) => self.constant(ty, Constant::WideInt(Arc::new(value))),
        }
    }

    pub fn bool(value: bool) -> ConstId {
        if value { ConstId::TRUE } else { ConstId::FALSE }
    }

    pub fn float_bits(&mut self, ty: TypeId, bits: u128) -> ConstId {
        self.constant(ty, Constant::Float(bits))
    }

    /// The constant of any type whose bits are all zero.
    pub fn zero(&mut self, ty: TypeId) -> ConstId {
        match self[ty] {
            Type::Int(_) => self.int(ty, 0),
            Type::Float(_) => self.float_bits(ty, 0),
            _ => self.constant(ty, Constant::Zero),
        }
    }

    pub fn undef(&mut self, ty: TypeId) -> ConstId {
        self.constant(ty, Constant::Undef)
    }

    pub fn poison(&mut self, ty: TypeId) -> ConstId {
        self.constant(ty, Constant::Poison)
    }

    /// An array of `i8`.
    pub fn bytes(&mut self, bytes: &[u8]) -> ConstId {
        let ty = self.array_type(bytes.len() as u64, TypeId::I8);
        self.constant(
            ty,
            if bytes.iter().all(|&byte| byte == 0) {
                Constant::Zero
            } else {
                Constant::Bytes(bytes.into())
            },
        )
    }

    /// A struct, array or fixed vector, in canonical form, so that equal values have equal ids.
    pub fn aggregate(&mut self, ty: TypeId, elements: &[ConstId]) -> ConstId {
        let all = |kind: Constant| elements.iter().all(|&element| self[element].kind == kind);
        let kind = if elements.iter().all(|&element| self.is_zero(element)) {
            Constant::Zero
        } else if all(Constant::Undef) {
            Constant::Undef
        } else if all(Constant::Poison) {
            Constant::Poison
        } else if let Type::Array { element: TypeId::I8, .. } = self[ty]
            && let Some(bytes) =
                elements.iter().map(|&element| Some(self.as_u64(element)? as u8)).collect()
        {
            Constant::Bytes(bytes)
        } else {
            Constant::Aggregate(elements.into())
        };
        self.constant(ty, kind)
    }

    /// A vector of type `ty` with `lane` in every lane; `lane` itself if `ty` is no vector.
    pub fn splat(&mut self, ty: TypeId, lane: ConstId) -> ConstId {
        match self[ty] {
            Type::Vector { len: len @ ..=1024, scalable: false, .. } => {
                self.aggregate(ty, &vec![lane; len as usize])
            }
            Type::Vector { .. } if self.is_zero(lane) => self.zero(ty),
            Type::Vector { .. } => self.constant(ty, Constant::Splat(lane)),
            _ => lane,
        }
    }

    pub fn expr(&mut self, ty: TypeId, op: Op, flags: Flags, operands: &[ConstId]) -> ConstId {
        self.constant(
            ty,
            Constant::Expr(Arc::new(ConstExpr { op, flags, operands: operands.to_vec() })),
        )
    }

    /// Whether every bit of the constant is zero.
    pub fn is_zero(&self, constant: ConstId) -> bool {
        match &self[constant].kind {
            Constant::Int(0) | Constant::Float(0) | Constant::Zero => true,
            Constant::WideInt(value) => value.bits() == 0,
            _ => false,
        }
    }

    /// The value of an integer constant, zero-extended, if it fits.
    pub fn as_u64(&self, constant: ConstId) -> Option<u64> {
        match &self[constant].kind {
            Constant::Int(value) => u64::try_from(*value).ok(),
            Constant::WideInt(value) => u64::try_from(&**value).ok(),
            _ => None,
        }
    }

    /// The value of an integer constant of up to 128 bits, sign-extended.
    pub fn as_signed(&self, constant: ConstId) -> Option<i128> {
        let ConstData { ty, kind: Constant::Int(value) } = self[constant] else { return None };
        let unused = 128 - self.int_width(ty)?;
        Some((value << unused) as i128 >> unused)
    }

    /// The global whose address the constant is, with no cast or offset.
    pub fn as_global(&self, constant: ConstId) -> Option<GlobalId> {
        if let Constant::Global(global) = self[constant].kind { Some(global) } else { None }
    }

    /// A field or element of a constant struct, array or vector, unless it is an expression or too short.
    pub fn element(&mut self, constant: ConstId, index: u64) -> Option<ConstId> {
        let ConstData { ty, kind } = self[constant].clone();
        let element = self
            .element_type(ty, index)
            .filter(|_| self.element_count(ty).is_some_and(|len| index < len))?;
        match kind {
            Constant::Aggregate(elements) => elements.get(index as usize).copied(),
            Constant::Bytes(bytes) => Some(self.int(element, (*bytes.get(index as usize)?).into())),
            Constant::Splat(lane) => Some(lane),
            Constant::Zero => Some(self.zero(element)),
            Constant::Undef | Constant::Poison => Some(self.constant(element, kind)),
            _ => None,
        }
    }
}
