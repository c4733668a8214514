//! Types, and the limits that let other code walk them.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::MAX_DEPTH;
use super::lexer::{Kind, Token, decimal};
use super::parser::{Parser, Result};
use crate::{Context, FloatKind, StructBody, Type, TypeId};

/// LLVM's own limit.
const MAX_INT_WIDTH: u64 = 1 << 23;

/// The most empty structs and arrays that a type may hold once its named structs are spelled out.
/// With this, a limit on a type's size also limits the work of walking it.
const MAX_EMPTY_PARTS: u32 = 1 << 20;

/// How much work a walk over a type is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Unknown,
    BeingMeasured,
    Known { depth: u32, empty_parts: u32 },
}

fn measure(
    ctx: &Context,
    extents: &mut [Extent],
    ty: TypeId,
    level: u32,
) -> std::result::Result<(u32, u32), String> {
    let too_deep = || format!("this type nests deeper than the limit of {MAX_DEPTH} levels");
    match extents[ty.index()] {
        Extent::Known { depth, empty_parts: parts } => return Ok((depth, parts)),
        Extent::BeingMeasured => return Err("this type contains itself".to_owned()),
        Extent::Unknown if level > MAX_DEPTH => return Err(too_deep()),
        Extent::Unknown => extents[ty.index()] = Extent::BeingMeasured,
    }
    let is_empty = ctx.element_count(ty) == Some(0);
    let (mut depth, mut parts) = (0, u32::from(is_empty));
    for &member in ctx.members(ty) {
        let (member_depth, member_parts) = measure(ctx, extents, member, level + 1)?;
        (depth, parts) = (depth.max(member_depth + 1), parts + member_parts);
        if parts > MAX_EMPTY_PARTS {
            return Err(format!(
                "this type has more than the limit of {MAX_EMPTY_PARTS} empty parts"
            ));
        }
    }
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    extents[ty.index()] = Extent::Known { depth, empty_parts: parts };
    Ok((depth, parts))
}

fn simple_type(word: &str) -> Option<TypeId> {
    Some(match word {
        "ptr" => TypeId::PTR,
        "i32" => TypeId::I32,
        "i64" => TypeId::I64,
        "i8" => TypeId::I8,
        "i1" => TypeId::I1,
        "i16" => TypeId::I16,
        "void" => TypeId::VOID,
        "double" => TypeId::DOUBLE,
        "float" => TypeId::FLOAT,
        "label" => TypeId::LABEL,
        "metadata" => TypeId::METADATA,
        "token" => TypeId::TOKEN,
        _ => return None,
    })
}

fn int_width_digits(word: &str) -> Option<&[u8]> {
    word.as_bytes()
        .strip_prefix(b"i")
        .filter(|digits| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}

impl Parser<'_> {
    /// Whether the current token can start a type.
    pub(super) fn at_type(&self) -> bool {
        matches!(self.token.kind, Kind::Local | Kind::LocalNumber | Kind::Punct(b'[' | b'<' | b'{'))
            || simple_type(self.word).is_some()
            || int_width_digits(self.word).is_some()
            || FloatKind::from_keyword(self.word).is_some()
    }

    /// Any type but `void`.
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let first = self.token;
        match self.type_or_void()? {
            TypeId::VOID => Err(self.error(first, "only a function's result can be `void`")),
            ty => Ok(ty),
        }
    }

    pub(super) fn type_or_void(&mut self) -> Result<TypeId> {
        let first = self.token;
        let mut ty = match self.eat_keyword(simple_type) {
            Some(TypeId::PTR) if self.word == "addrspace" => {
                let space = self.address_space(0)?;
                self.module.ctx.ptr_type(space)
            }
            Some(ty) => ty,
            None => self.nested(Self::compound_type)?,
        };
        let mut pointee = None;
        loop {
            if self.at(b'*') || self.word == "addrspace" {
                let space = self.address_space(0)?;
                self.expect(b'*')?;
                if matches!(ty, TypeId::VOID | TypeId::LABEL) {
                    return Err(self.error_since(
                        first,
                        format!("nothing can point to {}; use `ptr`", self.show(ty)),
                    ));
                }
                (ty, pointee) = (self.module.ctx.ptr_type(space), Some(ty));
            } else if self.at(b'(') {
                (ty, pointee) = (self.nested(|parser| parser.function_type(first, ty))?, None);
            } else {
                self.pointee = pointee;
                return Ok(ty);
            }
        }
    }

    /// An optional `addrspace(N)`.
    pub(super) fn address_space(&mut self, default: u32) -> Result<u32> {
        if !self.eat_word("addrspace") {
            return Ok(default);
        }
        self.parenthesized(|parser| {
            let (token, layout) = (parser.token, &parser.module.layout);
            let symbolic = match token.text {
                _ if token.kind != Kind::String => None,
                b"A" => Some(layout.alloca_address_space()),
                b"G" => Some(layout.globals_address_space()),
                b"P" => Some(layout.program_address_space()),
                _ => None,
            };
            match symbolic {
                Some(space) => parser.string().map(|_| space),
                None => match parser.unsigned::<u32>()? {
                    space @ ..0x100_0000 => Ok(space),
                    _ => Err(parser.error(token, "an address space must fit in 24 bits")),
                },
            }
        })
    }

    fn compound_type(&mut self) -> Result<TypeId> {
        let first = self.token;
        let ty = match (first.kind, self.word) {
            (Kind::Local | Kind::LocalNumber, _) => {
                self.advance();
                let key = self.key(first)?;
                // Without its definition, what follows could only give misleading errors.
                let ty = self.type_names.get(&key).copied();
                return ty.ok_or_else(|| {
                    self.error(first, format!("the type {} is not defined", self.quote(first)))
                });
            }
            (Kind::Punct(b'['), _) => {
                self.advance();
                let len = self.unsigned()?;
                self.expect_word("x")?;
                let element = self.member_type()?;
                self.expect(b']')?;
                Type::Array { len, element }
            }
            (Kind::Punct(b'{' | b'<'), _) if self.at_struct() => Type::Struct(self.struct_body()?),
            (Kind::Punct(b'<'), _) => self.vector_type()?,
            (_, "target" | "x86_amx") => Type::Other(self.verbatim()?),
            (_, "x86_mmx") => {
                self.advance();
                Type::Vector { len: 1, element: TypeId::I64, scalable: false }
            }
            (_, word) => match int_width_digits(word).map(decimal) {
                Some(Some(width @ 1..=MAX_INT_WIDTH)) => {
                    self.advance();
                    Type::Int(width as u32)
                }
                Some(_) => {
                    return Err(
                        self.error(first, format!("an integer has from 1 to {MAX_INT_WIDTH} bits"))
                    );
                }
                None => Type::Float(self.keyword(FloatKind::from_keyword, "a type")?),
            },
        };
        let ty = self.module.ctx.intern_type(ty);
        self.check_extent(first, ty)?;
        Ok(ty)
    }

    pub(super) fn check_extent(&mut self, first: Token<'_>, ty: TypeId) -> Result<()> {
        let Some(extents) = &mut self.extents else { return Ok(()) };
        extents.resize(self.module.ctx.type_count(), Extent::Unknown);
        measure(&self.module.ctx, extents, ty, 0).map(drop).map_err(|why| self.error(first, why))
    }

    /// Whether a struct, packed or not, starts here.
    pub(super) fn at_struct(&self) -> bool {
        self.at(b'{') || self.at(b'<') && self.peek().kind == Kind::Punct(b'{')
    }

    pub(super) fn struct_body(&mut self) -> Result<StructBody> {
        let packed = self.eat(b'<');
        self.expect(b'{')?;
        let mut fields = SmallVec::<[TypeId; 8]>::new();
        self.list(b'}', |parser| parser.member_type().map(|field| fields.push(field)))?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(StructBody { fields: fields.as_slice().into(), packed })
    }

    fn member_type(&mut self) -> Result<TypeId> {
        let first = self.token;
        let ty = self.ty()?;
        match self.module.ctx[ty] {
            Type::Function(_) | Type::Label | Type::Metadata | Type::Token => Err(self
                .error_since(first, format!("an array or struct cannot hold {}", self.show(ty)))),
            _ => Ok(ty),
        }
    }

    fn vector_type(&mut self) -> Result<Type> {
        let first = self.advance();
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let len = self.unsigned()?;
        self.expect_word("x")?;
        let element = self.ty()?;
        self.expect(b'>')?;
        match self.module.ctx[element] {
            _ if len == 0 => Err(self.error_since(first, "a vector needs at least one element")),
            Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Other(_) => {
                Ok(Type::Vector { len, element, scalable })
            }
            _ => {
                Err(self.error_since(first, format!("a vector cannot hold {}", self.show(element))))
            }
        }
    }

    fn function_type(&mut self, first: Token<'_>, result: TypeId) -> Result<TypeId> {
        self.advance();
        let (mut params, mut variadic) = (SmallVec::<[TypeId; 8]>::new(), false);
        self.list(b')', |parser| {
            variadic = parser.eat_ellipsis()?;
            if !variadic {
                params.push(parser.ty()?);
            }
            Ok(())
        })?;
        self.signature(first, result, &params, variadic)
    }

    pub(super) fn signature(
        &mut self,
        first: Token<'_>,
        result: TypeId,
        params: &[TypeId],
        variadic: bool,
    ) -> Result<TypeId> {
        let ctx = &self.module.ctx;
        if matches!(ctx[result], Type::Function(_) | Type::Label | Type::Metadata) {
            return Err(
                self.error(first, format!("a function cannot return {}", self.show(result)))
            );
        }
        if params.iter().any(|&param| matches!(ctx[param], Type::Function(_))) {
            return Err(self.error_since(first, "a parameter cannot be a function; use `ptr`"));
        }
        Ok(self.module.ctx.function_type(result, params, variadic))
    }

    /// Takes a `...`, which must end its list.
    pub(super) fn eat_ellipsis(&mut self) -> Result<bool> {
        if self.token.kind != Kind::Ellipsis {
            return Ok(false);
        }
        self.advance();
        if self.at(b')') { Ok(true) } else { Err(self.expected("`)`")) }
    }
}
