//! The definitions of named types, which are read ahead of the rest.

use super::MAX_DEPTH;
use super::lexer::Token;
use super::parser::{Key, Parser, Result};
use crate::{Type, TypeId};

impl Parser<'_> {
    /// Makes a struct's name usable before its definition. Other types may be named too, but the
    /// name is then a mere abbreviation, known from its definition on.
    pub(super) fn declare_type(&mut self, token: Token<'_>) -> Result<()> {
        self.jump(token.start);
        let key = self.type_definition_head()?;
        if self.word != "opaque" && !self.at_struct() {
            return Ok(());
        }
        let ctx = &mut self.module.ctx;
        let named = match key {
            Key::Name(name) => Type::Named { name, numbered: false },
            Key::Number(number) => {
                Type::Named { name: ctx.intern_name(number.to_string()), numbered: true }
            }
        };
        match self.type_names.insert(key, ctx.intern_type(named)) {
            Some(_) => Err(self.redefined(token)),
            None => Ok(()),
        }
    }

    fn type_definition_head(&mut self) -> Result<Key> {
        let token = self.advance();
        self.expect(b'=')?;
        self.expect_word("type")?;
        self.key(token)
    }

    pub(super) fn type_definition(&mut self) -> Result<()> {
        let first = self.token;
        let key = self.type_definition_head()?;
        let body = if self.eat_word("opaque") {
            None
        } else if self.at_struct() {
            Some(self.struct_body()?)
        } else {
            let ty = self.ty()?;
            self.check_abbreviation(first, ty)?;
            return self.type_names.insert(key, ty).map_or(Ok(()), |_| Err(self.redefined(first)));
        };
        self.module.ctx.define_type(self.type_names[&key], body);
        Ok(())
    }

    /// Abbreviations are spelled out wherever they are printed, so a chain of them must stay small.
    fn check_abbreviation(&self, first: Token<'_>, ty: TypeId) -> Result<()> {
        let ctx = &self.module.ctx;
        let mut pending = vec![ty];
        for _ in 0..MAX_DEPTH {
            match pending.pop().map(|ty| (ty, &ctx[ty])) {
                None => return Ok(()),
                Some((_, Type::Named { .. })) => {}
                Some((_, Type::Function(signature))) => {
                    pending.extend(signature.params.iter().chain([&signature.result]))
                }
                Some((ty, _)) => pending.extend(ctx.members(ty)),
            }
        }
        Err(self.error(
            first,
            format!("a named type that is no struct may have at most {MAX_DEPTH} parts"),
        ))
    }

    pub(super) fn measure_named_types(&mut self, names: &[Token<'_>]) -> Result<()> {
        self.extents = Some(Vec::new());
        for &token in names {
            let key = self.key(token)?;
            self.check_extent(token, self.type_names[&key])?;
        }
        Ok(())
    }
}
