//! Global variables, aliases, comdats, and the headers of functions.

use smallvec::SmallVec;

use super::lexer::{Kind, Token};
use super::parser::{Parser, Result};
use crate::{
    Alias, AttrList, Comdat, ConstId, Function, GlobalId, Linkage, Pos, Symbol, Type, TypeId,
    UnnamedAddr, Variable, Visibility,
};

impl<'a> Parser<'a> {
    /// `$name = comdat any`
    pub(super) fn comdat(&mut self) -> Result<()> {
        let token = self.advance();
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let selection = match self.word {
            "noduplicates" => "nodeduplicate",
            word @ ("any" | "exactmatch" | "largest" | "nodeduplicate" | "samesize") => word,
            _ => return Err(self.expected("a comdat's selection kind, such as `any`")),
        };
        self.advance();
        let comdat =
            Comdat { name: self.intern(token), selection: self.module.ctx.intern_name(selection) };
        if !self.comdats.insert(comdat.name) {
            return Err(self.redefined(token));
        }
        self.module.comdats.push(comdat);
        Ok(())
    }

    /// Linkage, preemption, visibility and DLL storage. Says whether a linkage was written.
    fn linkage(&mut self, symbol: &mut Symbol) -> Result<bool> {
        let linkage = self.eat_keyword(Linkage::from_keyword);
        symbol.linkage = linkage.unwrap_or_default();
        symbol.dso_local = self.eat_word("dso_local");
        self.eat_word("dso_preemptable");
        self.eat_word("default");
        symbol.visibility = self.eat_keyword(Visibility::from_keyword);
        if matches!(self.word, "dllimport" | "dllexport") {
            symbol.dll_storage = Some(self.verbatim()?);
        }
        Ok(linkage.is_some())
    }

    /// Reads `section`, `partition`, `comdat` or `align`, if one starts here.
    fn placement(&mut self, symbol: &mut Symbol) -> Result<bool> {
        let first = self.token;
        if self.eat_word("section") {
            symbol.section = Some(self.string()?);
        } else if self.eat_word("partition") {
            symbol.partition = Some(self.string()?);
        } else if self.eat_word("align") {
            symbol.align = Some(self.alignment()?);
        } else if self.eat_word("comdat") {
            let (name, token) = if self.at(b'(') {
                let token = self.parenthesized(|parser| {
                    parser.take(Kind::Comdat, "a comdat, such as `$name`")
                })?;
                (self.intern(token), token)
            } else {
                (
                    symbol.name.ok_or_else(|| {
                        self.error(first, "a global without a name must name its comdat")
                    })?,
                    first,
                )
            };
            symbol.comdat = Some(name);
            self.comdat_uses.push((name, token));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn variable_or_alias(&mut self) -> Result<()> {
        let name = self.advance();
        self.expect(b'=')?;
        let mut symbol = Symbol {
            name: self.key(name)?.name(),
            pos: Pos::at(name.start as usize),
            ..Symbol::default()
        };
        let is_declaration = self.linkage(&mut symbol)?
            && matches!(symbol.linkage, Linkage::External | Linkage::ExternWeak);
        if self.word == "thread_local" {
            symbol.thread_local = Some(self.verbatim()?);
        }
        symbol.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        symbol.address_space = self.address_space(0)?;
        let externally_initialized = self.eat_word("externally_initialized");

        match (self.word, self.definitions.get(&name.start).copied()) {
            ("global" | "constant", Some(GlobalId::Variable(id))) => {
                let constant = self.advance().text == b"constant";
                let ty = self.ty()?;
                let init = if is_declaration { None } else { Some(self.constant(ty)?) };
                let mut variable = Variable {
                    constant,
                    externally_initialized,
                    ..Variable::new(symbol, ty, init)
                };
                self.variable_clauses(&mut variable)?;
                self.module.variables[id] = variable;
            }
            ("alias" | "ifunc", Some(GlobalId::Alias(id))) => {
                self.module.aliases[id] = self.alias(symbol)?
            }
            _ => return Err(self.expected("`global`, `constant` or `alias`")),
        }
        Ok(())
    }

    fn variable_clauses(&mut self, variable: &mut Variable) -> Result<()> {
        while self.eat(b',') {
            let first = self.token;
            match first.as_str() {
                "code_model" => {
                    self.advance();
                    self.string()?;
                    variable.clauses.push(self.intern_since(first));
                }
                "no_sanitize_address"
                | "no_sanitize_hwaddress"
                | "sanitize_address_dyninit"
                | "sanitize_memtag" => {
                    variable.clauses.push(self.verbatim()?);
                }
                _ if first.kind == Kind::MetadataName => {
                    variable.symbol.metadata.0.push(self.attachment()?)
                }
                _ if self.placement(&mut variable.symbol)? => {}
                _ => {
                    return Err(
                        self.expected("a property of a global, such as `align` or `section`")
                    );
                }
            }
        }
        variable.attrs = self.function_attributes()?.attrs;
        Ok(())
    }

    fn alias(&mut self, mut symbol: Symbol) -> Result<Alias> {
        let ifunc = self.advance().text == b"ifunc";
        let ty = self.ty()?;
        self.expect(b',')?;
        let target = if self.at_type() { self.typed_constant()? } else { self.untyped_aliasee()? };
        if let Type::Ptr(space) = self.module.ctx[self.module.ctx[target].ty] {
            symbol.address_space = space;
        }
        while self.eat(b',') {
            if self.token.kind == Kind::MetadataName {
                symbol.metadata.0.push(self.attachment()?);
            } else {
                self.expect_word("partition")?;
                symbol.partition = Some(self.string()?);
            }
        }
        Ok(Alias { symbol, ty, target, ifunc })
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let first = self.advance();
        let mut symbol = Symbol { pos: Pos::at(first.start as usize), ..Symbol::default() };
        while first.text == b"declare" && self.token.kind == Kind::MetadataName {
            symbol.metadata.0.push(self.attachment()?);
        }
        self.linkage(&mut symbol)?;
        let conv = self.calling_convention()?;
        let mut attrs = AttrList::default();
        attrs.result = self.value_attributes()?;
        let result_start = self.token;
        let result = self.type_or_void()?;
        let Some(GlobalId::Function(id)) = self.definitions.get(&self.token.start).copied() else {
            return Err(self.expected("the function's name"));
        };
        self.advance();
        symbol.name = self.module.functions[id].symbol.name;

        let (mut types, mut names, mut variadic) =
            (SmallVec::<[TypeId; 8]>::new(), Vec::new(), false);
        self.expect(b'(')?;
        self.list(b')', |parser| {
            variadic = parser.eat_ellipsis()?;
            if !variadic {
                types.push(parser.ty()?);
                attrs.set_param(names.len(), parser.only_attributes(Self::value_attributes)?);
                names.push(
                    matches!(parser.token.kind, Kind::Local | Kind::LocalNumber)
                        .then(|| parser.advance()),
                );
            }
            Ok(())
        })?;
        let signature = self.signature(result_start, result, &types, variadic)?;
        let mut function =
            Function { conv, attrs, ..Function::new(&self.module.ctx, symbol, signature) };
        self.function_clauses(&mut function)?;

        if first.text == b"define" {
            while self.token.kind == Kind::MetadataName {
                function.symbol.metadata.0.push(self.attachment()?);
            }
            self.body(id, &mut function, &names)?;
        } else {
            self.name_parameters(&mut function, &names)?;
        }
        self.module.functions[id] = function;
        Ok(())
    }

    fn name_parameters(
        &mut self,
        function: &mut Function,
        names: &[Option<Token<'a>>],
    ) -> Result<()> {
        for (param, token) in function.params.iter_mut().zip(names) {
            param.name = token.map(|token| self.key(token)).transpose()?.and_then(|key| key.name());
        }
        Ok(())
    }

    fn function_clauses(&mut self, function: &mut Function) -> Result<()> {
        function.symbol.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        function.symbol.address_space =
            self.address_space(self.module.layout.program_address_space())?;
        let group = self.function_attributes()?;
        (function.attrs.function, function.symbol.align) = (group.attrs, group.align);
        while self.placement(&mut function.symbol)? {}
        if self.eat_word("gc") {
            function.gc = Some(self.string()?);
        }
        function.prefix = self.optional_constant("prefix")?;
        function.prologue = self.optional_constant("prologue")?;
        function.personality = self.optional_constant("personality")?;
        Ok(())
    }

    fn optional_constant(&mut self, keyword: &str) -> Result<Option<ConstId>> {
        self.eat_word(keyword).then(|| self.typed_constant()).transpose()
    }
}
