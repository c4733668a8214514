//! Types.

use std::sync::Arc;

use crate::{Context, Name, TypeId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Float(FloatKind),
    /// A pointer into this address space.
    Ptr(u32),
    Array {
        len: u64,
        element: TypeId,
    },
    Vector {
        len: u32,
        element: TypeId,
        scalable: bool,
    },
    /// A literal struct. [`Context::struct_body`] covers both kinds of struct.
    Struct(StructBody),
    /// An identified struct, whose body the context holds. `%0` has the name `0` and is `numbered`.
    Named {
        name: Name,
        numbered: bool,
    },
    Function(Signature),
    Label,
    Metadata,
    Token,
    /// A type that is only kept and printed, such as `x86_amx` or `target("name")`, as its text.
    Other(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructBody {
    pub fields: Arc<[TypeId]>,
    pub packed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: TypeId,
    pub params: Arc<[TypeId]>,
    pub variadic: bool,
}

keywords! {
    /// A floating-point format.
    FloatKind {
        Half "half", BFloat "bfloat", Float "float", Double "double", X86Fp80 "x86_fp80", Fp128 "fp128",
        PpcFp128 "ppc_fp128",
    }
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

macro_rules! common_types {
    ($($index:literal $name:ident = $type:expr;)*) => {
        /// Types that have the same id in every module.
        impl TypeId {
            $(pub const $name: TypeId = TypeId($index);)*
        }
        pub(crate) fn common_types() -> impl Iterator<Item = Type> {
            [$($type),*].into_iter()
        }
    };
}

common_types! {
    0 VOID = Type::Void;
    1 I1 = Type::Int(1);
    2 I8 = Type::Int(8);
    3 I16 = Type::Int(16);
    4 I32 = Type::Int(32);
    5 I64 = Type::Int(64);
    6 I128 = Type::Int(128);
    7 PTR = Type::Ptr(0);
    8 HALF = Type::Float(FloatKind::Half);
    9 FLOAT = Type::Float(FloatKind::Float);
    10 DOUBLE = Type::Float(FloatKind::Double);
    11 X86_FP80 = Type::Float(FloatKind::X86Fp80);
    12 FP128 = Type::Float(FloatKind::Fp128);
    13 LABEL = Type::Label;
    14 METADATA = Type::Metadata;
    15 TOKEN = Type::Token;
}

impl Context {
    pub fn int_type(&mut self, width: u32) -> TypeId {
        match width {
            1 => TypeId::I1,
            8 => TypeId::I8,
            32 => TypeId::I32,
            64 => TypeId::I64,
            _ => self.intern_type(Type::Int(width)),
        }
    }

    pub(crate) fn ptr_type(&mut self, address_space: u32) -> TypeId {
        if address_space == 0 { TypeId::PTR } else { self.intern_type(Type::Ptr(address_space)) }
    }

    pub fn array_type(&mut self, len: u64, element: TypeId) -> TypeId {
        self.intern_type(Type::Array { len, element })
    }

    pub fn vector_type(&mut self, len: u32, element: TypeId) -> TypeId {
        self.intern_type(Type::Vector { len, element, scalable: false })
    }

    pub fn struct_type(&mut self, fields: &[TypeId], packed: bool) -> TypeId {
        self.intern_type(Type::Struct(StructBody { fields: fields.into(), packed }))
    }

    pub fn function_type(&mut self, result: TypeId, params: &[TypeId], variadic: bool) -> TypeId {
        self.intern_type(Type::Function(Signature { result, params: params.into(), variadic }))
    }

    /// `scalar`, or a vector of it if `shape` is a vector: the result type of a comparison or cast.
    pub(crate) fn shaped_like(&mut self, shape: TypeId, scalar: TypeId) -> TypeId {
        match self[shape] {
            Type::Vector { len, scalable, .. } => {
                self.intern_type(Type::Vector { len, element: scalar, scalable })
            }
            _ => scalar,
        }
    }

    /// The width of a scalar integer type.
    pub fn int_width(&self, ty: TypeId) -> Option<u32> {
        if let Type::Int(width) = self[ty] { Some(width) } else { None }
    }

    /// The format of a scalar floating-point type.
    pub fn float_kind(&self, ty: TypeId) -> Option<FloatKind> {
        if let Type::Float(kind) = self[ty] { Some(kind) } else { None }
    }

    pub fn is_pointer(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Ptr(_))
    }

    /// The element type of a vector; any other type itself.
    pub fn scalar_type(&self, ty: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self[ty] { element } else { ty }
    }

    pub fn signature(&self, ty: TypeId) -> Option<&Signature> {
        if let Type::Function(signature) = &self[ty] { Some(signature) } else { None }
    }

    /// The fields of a literal struct, or of an identified one that is not opaque.
    pub fn struct_body(&self, ty: TypeId) -> Option<&StructBody> {
        match &self[ty] {
            Type::Struct(body) => Some(body),
            Type::Named { .. } => self.named_types.get(&ty)?.as_ref(),
            _ => None,
        }
    }

    /// A vector's length and whether it is scalable. Two types have one shape if this is equal.
    pub fn lanes(&self, ty: TypeId) -> Option<(u32, bool)> {
        if let Type::Vector { len, scalable, .. } = self[ty] { Some((len, scalable)) } else { None }
    }

    /// A struct's fields, or the one element type of an array or vector.
    pub fn members(&self, ty: TypeId) -> &[TypeId] {
        match &self[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => {
                std::slice::from_ref(element)
            }
            _ => self.struct_body(ty).map_or(&[], |body| &body.fields),
        }
    }

    /// The type that the indices of an `extractvalue` lead to.
    pub(crate) fn member_at(&self, ty: TypeId, path: &[u32]) -> Option<TypeId> {
        path.iter().try_fold(ty, |ty, &index| {
            let exists = self.lanes(ty).is_none() && u64::from(index) < self.element_count(ty)?;
            self.element_type(ty, index.into()).filter(|_| exists)
        })
    }

    /// The number of fields or elements of a struct, array or fixed vector.
    pub fn element_count(&self, ty: TypeId) -> Option<u64> {
        match self[ty] {
            Type::Array { len, .. } => Some(len),
            Type::Vector { len, scalable: false, .. } => Some(len.into()),
            _ => self.struct_body(ty).map(|body| body.fields.len() as u64),
        }
    }

    /// The type of a struct's field, or of any element of an array or vector.
    pub fn element_type(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        match self[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            _ => self.struct_body(ty)?.fields.get(usize::try_from(index).ok()?).copied(),
        }
    }
}
