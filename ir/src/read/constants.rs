//! Constants and constant expressions.

use std::sync::Arc;

use smallvec::SmallVec;

use super::lexer::{Kind, Token};
use super::parser::{Parser, Result};
use crate::{
    BinaryOp, CastOp, ConstId, Constant, Context, Diagnostic, Flags, FloatPredicate, GlobalId,
    InlineAsm, IntPredicate, Op, Type, TypeId,
};

type Constants = SmallVec<[ConstId; 8]>;

impl<'a> Parser<'a> {
    pub(super) fn typed_constant(&mut self) -> Result<ConstId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let first = self.token;
        let constant = match (first.kind, self.word) {
            (Kind::Integer, _) => self.integer(ty)?,
            (Kind::Float, _) => self.float(ty)?,
            (Kind::Global | Kind::GlobalNumber, _) => self.global_address(ty)?,
            (Kind::Punct(b'[' | b'<' | b'{'), _) => self.nested(|parser| parser.aggregate(ty))?,
            (Kind::Local | Kind::LocalNumber, _) => return Err(self.expected("a constant")),
            (_, "null" | "none" | "undef" | "poison" | "zeroinitializer" | "true" | "false") => {
                self.simple_constant(ty)?
            }
            (_, "c") => {
                self.advance();
                let bytes = self.take(Kind::String, "a string in quotes")?.unescaped();
                self.module.ctx.bytes(&bytes)
            }
            (_, word) if word.starts_with("u0x") || word.starts_with("s0x") => self.integer(ty)?,
            _ => self.nested(|parser| parser.compound_constant(ty))?,
        };
        match self.module.ctx[constant].ty {
            actual if actual == ty => Ok(constant),
            actual => Err(self.error_since(
                first,
                format!("this is {}, not {}", self.show(actual), self.show(ty)),
            )),
        }
    }

    /// The constant that starts here has some other type than `ty`.
    pub(super) fn not_of_type(&self, token: Token<'_>, ty: TypeId) -> Diagnostic {
        self.error(
            token,
            format!("{} cannot start a value of type {}", self.quote(token), self.show(ty)),
        )
    }

    fn simple_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let (word, token) = (self.word, self.advance());
        let ctx = &mut self.module.ctx;
        Ok(match (word, &ctx[ty]) {
            ("true" | "false", _) => Context::bool(word == "true"),
            (_, Type::Function(_) | Type::Label | Type::Metadata) => {
                return Err(self.not_of_type(token, ty));
            }
            ("undef", _) => ctx.undef(ty),
            ("poison", _) => ctx.poison(ty),
            ("null", Type::Ptr(_)) | ("none", Type::Token) | ("zeroinitializer", _) => ctx.zero(ty),
            _ => return Err(self.not_of_type(token, ty)),
        })
    }

    fn global(&mut self) -> Result<Option<GlobalId>> {
        if !matches!(self.token.kind, Kind::Global | Kind::GlobalNumber) {
            return Err(self.expected("a global"));
        }
        let token = self.advance();
        let key = self.key(token)?;
        let global = self.globals.get(&key).copied();
        if global.is_none() {
            self.note_undefined(token);
        }
        Ok(global)
    }

    fn global_address(&mut self, ty: TypeId) -> Result<ConstId> {
        if !self.module.ctx.is_pointer(ty) {
            return Err(
                self.error(self.token, format!("a global is a pointer, not {}", self.show(ty)))
            );
        }
        let kind = self.global()?.map_or(Constant::Poison, Constant::Global);
        Ok(self.module.ctx.constant(ty, kind))
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstId> {
        let (first, is_struct) = (self.token, self.at_struct());
        let packed = is_struct && self.eat(b'<');
        let ctx = &self.module.ctx;
        let close = match (self.token.kind, &ctx[ty]) {
            (Kind::Punct(b'['), Type::Array { .. }) => b']',
            (Kind::Punct(b'<'), Type::Vector { scalable: false, .. }) => b'>',
            (Kind::Punct(b'{'), _)
                if ctx.struct_body(ty).is_some_and(|body| body.packed == packed) =>
            {
                b'}'
            }
            _ => return Err(self.not_of_type(first, ty)),
        };
        self.advance();
        let mut elements = Constants::new();
        self.list(close, |parser| {
            let start = parser.token;
            let element = parser.typed_constant()?;
            let (ctx, index) = (&parser.module.ctx, elements.len() as u64);
            if let Some(wanted) =
                ctx.element_type(ty, index).filter(|&wanted| wanted != ctx[element].ty)
            {
                return Err(parser
                    .error_since(start, format!("this element must be {}", parser.show(wanted))));
            }
            elements.push(element);
            Ok(())
        })?;
        if packed {
            self.expect(b'>')?;
        }
        match self.module.ctx.element_count(ty).unwrap_or(0) {
            len if len == elements.len() as u64 => Ok(self.module.ctx.aggregate(ty, &elements)),
            len => Err(self.error_since(
                first,
                format!("{} has {len} elements, not {}", self.show(ty), elements.len()),
            )),
        }
    }

    fn constant_list(&mut self) -> Result<Constants> {
        let mut constants = Constants::new();
        self.expect(b'(')?;
        self.list(b')', |parser| parser.typed_constant().map(|constant| constants.push(constant)))?;
        Ok(constants)
    }

    fn compound_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let first = self.token;
        let kind = match self.word {
            "splat" => {
                self.advance();
                let lane = self.parenthesized(Self::typed_constant)?;
                let ctx = &mut self.module.ctx;
                return match ctx[ty] {
                    Type::Vector { element, .. } if element == ctx[lane].ty => {
                        Ok(ctx.splat(ty, lane))
                    }
                    _ => Err(self.error_since(
                        first,
                        format!("this is not a value of type {}", self.show(ty)),
                    )),
                };
            }
            "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth"
                if !self.module.ctx.is_pointer(ty) =>
            {
                return Err(self.not_of_type(first, ty));
            }
            "blockaddress" => {
                self.advance();
                self.parenthesized(Self::block_address)?
            }
            "dso_local_equivalent" | "no_cfi" => {
                self.advance();
                Constant::Wrapped {
                    keyword: self.intern(first),
                    operands: [self.global_address(ty)?].into(),
                }
            }
            "ptrauth" => {
                self.advance();
                Constant::Wrapped {
                    keyword: self.intern(first),
                    operands: self.constant_list()?.as_slice().into(),
                }
            }
            _ => return self.expression(ty),
        };
        Ok(self.module.ctx.constant(ty, kind))
    }

    fn block_address(&mut self) -> Result<Constant> {
        let first = self.token;
        let global = self.global()?;
        self.expect(b',')?;
        let label = self.local_name("a block")?;
        match global {
            Some(GlobalId::Function(id)) => {
                Ok(Constant::BlockAddress(id, self.addressed_block(id, label)?))
            }
            Some(_) => Err(self.error(first, format!("{} is not a function", self.quote(first)))),
            None => Ok(Constant::Poison),
        }
    }

    pub(super) fn inline_asm(&mut self, ty: TypeId) -> Result<ConstId> {
        self.advance();
        let mut keywords = Vec::new();
        while matches!(self.word, "sideeffect" | "alignstack" | "inteldialect" | "unwind") {
            let token = self.advance();
            keywords.push(self.intern(token));
        }
        let text = self.string()?;
        self.expect(b',')?;
        let asm = InlineAsm { keywords, text, constraints: self.string()? };
        Ok(self.module.ctx.constant(ty, Constant::Asm(Arc::new(asm))))
    }

    /// An alias may point to a cast or `getelementptr` without saying its type first.
    pub(super) fn untyped_aliasee(&mut self) -> Result<ConstId> {
        let aliasee = self.expression(TypeId::PTR)?;
        let ctx = &mut self.module.ctx;
        Ok(match ctx[aliasee].kind.clone() {
            Constant::Expr(expr)
                if matches!(expr.op, Op::Gep { .. }) && !expr.operands.is_empty() =>
            {
                ctx.constant(ctx[expr.operands[0]].ty, Constant::Expr(expr))
            }
            _ => aliasee,
        })
    }

    /// The verifier checks that the operands give a result of type `ty`.
    fn expression(&mut self, ty: TypeId) -> Result<ConstId> {
        if let Some(op) = self.eat_keyword(CastOp::from_keyword) {
            let (operand, to) = self.parenthesized(|parser| {
                let operand = parser.typed_constant()?;
                parser.expect_word("to")?;
                Ok((operand, parser.ty()?))
            })?;
            let ctx = &mut self.module.ctx;
            // What a cast between typed pointers has become.
            let is_no_op = op == CastOp::BitCast && ctx[operand].ty == to;
            return Ok(if is_no_op {
                operand
            } else {
                ctx.expr(to, Op::Cast(op), Flags::empty(), &[operand])
            });
        }
        let word = self.word;
        let mut flags = Flags::empty();
        let op = if let Some(op) = self.eat_keyword(BinaryOp::from_keyword) {
            flags = self.flags(Flags::NUW | Flags::NSW | Flags::EXACT);
            Op::Binary(op)
        } else if self.eat_word("getelementptr") {
            return self.gep_expression(ty);
        } else if self.eat_word("icmp") {
            Op::ICmp(self.keyword(IntPredicate::from_keyword, "a predicate")?)
        } else if self.eat_word("fcmp") {
            Op::FCmp(self.keyword(FloatPredicate::from_keyword, "a predicate")?)
        } else if self.eat_word("extractvalue") || self.eat_word("insertvalue") {
            return self
                .parenthesized(|parser| parser.aggregate_expression(ty, word == "insertvalue"));
        } else {
            let lookup = |word: &str| match word {
                "fneg" => Some(Op::FNeg),
                "select" => Some(Op::Select),
                "extractelement" => Some(Op::ExtractElement),
                "insertelement" => Some(Op::InsertElement),
                "shufflevector" => Some(Op::ShuffleVector),
                _ => None,
            };
            self.keyword(lookup, "a value")?
        };
        let operands = self.constant_list()?;
        Ok(self.module.ctx.expr(ty, op, flags, &operands))
    }

    fn aggregate_expression(&mut self, ty: TypeId, inserts: bool) -> Result<ConstId> {
        let mut operands = vec![self.typed_constant()?];
        if inserts {
            self.expect(b',')?;
            operands.push(self.typed_constant()?);
        }
        let path = self.index_path()?;
        let op = if inserts { Op::InsertValue(path) } else { Op::ExtractValue(path) };
        Ok(self.module.ctx.expr(ty, op, Flags::empty(), &operands))
    }

    fn gep_expression(&mut self, ty: TypeId) -> Result<ConstId> {
        let flags = self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        let inrange =
            if self.eat_word("inrange") { Some(Box::new(self.offset_range()?)) } else { None };
        self.expect(b'(')?;
        let source = self.ty()?;
        self.expect(b',')?;
        let mut operands = Constants::new();
        self.list(b')', |parser| {
            // Up to release 18 it marked an index. Without it the constant is only more defined.
            parser.eat_word("inrange");
            parser.typed_constant().map(|operand| operands.push(operand))
        })?;
        let ctx = &mut self.module.ctx;
        // How typed pointers reached the first element of a global.
        if let [base, indices @ ..] = operands.as_slice()
            && inrange.is_none()
            && ctx[*base].ty == ty
            && indices.iter().all(|&index| ctx.as_u64(index) == Some(0))
        {
            return Ok(*base);
        }
        Ok(ctx.expr(ty, Op::Gep { source, inrange }, flags, &operands))
    }

    /// `(start, end)`
    pub(super) fn offset_range(&mut self) -> Result<(i64, i64)> {
        self.parenthesized(|parser| {
            let start = parser.signed()?;
            parser.expect(b',')?;
            Ok((start, parser.signed()?))
        })
    }
}
