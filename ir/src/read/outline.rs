//! The first scan, which finds what the rest of the text may use before it is defined.

use super::lexer::{Kind, Lexer, Token};
use super::parser::{Key, Parser, Result};
use crate::{Alias, ConstId, DataLayout, Function, GlobalId, Name, Symbol, TypeId, Variable};

#[derive(Clone, Copy)]
enum Sort {
    Function,
    Variable,
    Alias,
}

/// The top level of a module, found without looking inside any brackets.
#[derive(Default)]
struct Outline<'a> {
    globals: Vec<(Token<'a>, Sort)>,
    types: Vec<Token<'a>>,
    targets: Vec<u32>,
    groups: Vec<u32>,
}

impl<'a> Outline<'a> {
    fn scan(text: &'a [u8]) -> Self {
        let mut outline = Self::default();
        let mut lexer = Lexer::new(text, 0);
        let mut previous = Token { kind: Kind::End, text: &[], start: 0, end: 0 };
        // The name before the latest `=`, until a keyword says what it defines.
        let mut defined: Option<Token<'a>> = None;
        let mut in_function_header = false;
        loop {
            let token = lexer.next_token();
            match (token.kind, token.text) {
                (Kind::End, _) => return outline,
                (Kind::Punct(b'(' | b'[' | b'{'), _) => lexer.skip_brackets(),
                (Kind::Punct(b'='), _) => defined = Some(previous),
                (Kind::Global | Kind::GlobalNumber, _) if in_function_header => {
                    outline.globals.push((token, Sort::Function));
                    in_function_header = false;
                }
                (Kind::Word, b"define" | b"declare") => in_function_header = true,
                (Kind::Word, word @ (b"global" | b"constant" | b"alias" | b"ifunc")) => {
                    let sort = if matches!(word, b"alias" | b"ifunc") {
                        Sort::Alias
                    } else {
                        Sort::Variable
                    };
                    let name = defined
                        .take()
                        .filter(|name| matches!(name.kind, Kind::Global | Kind::GlobalNumber));
                    outline.globals.extend(name.map(|name| (name, sort)));
                }
                (Kind::Word, b"type") => {
                    outline.types.extend(
                        defined
                            .take()
                            .filter(|name| matches!(name.kind, Kind::Local | Kind::LocalNumber)),
                    );
                }
                (Kind::Word, b"target") if { lexer }.next_token().kind != Kind::Punct(b'(') => {
                    outline.targets.push(token.start);
                }
                (Kind::Word, b"attributes") => outline.groups.push(token.start),
                _ => {}
            }
            previous = token;
        }
    }
}

impl Parser<'_> {
    pub(super) fn outline(&mut self) -> Result<()> {
        let outline = Outline::scan(self.text);

        for &start in &outline.targets {
            self.ahead(start, Self::target)?;
        }
        // An empty layout is the same as none.
        if self.module.layout.text().is_empty()
            && let Some(triple) = self.module.triple
            && let Some(layout) = DataLayout::of_triple(&self.module.ctx[triple].to_string())
        {
            self.module.layout = layout;
        }

        for &name in &outline.types {
            self.declare_type(name)?;
        }
        for name in &outline.types {
            self.ahead(name.start, Self::type_definition)?;
        }
        self.measure_named_types(&outline.types)?;

        for (name, sort) in outline.globals {
            self.declare_global(name, sort)?;
        }
        outline.groups.iter().try_for_each(|&start| self.ahead(start, Self::attribute_group))
    }

    fn ahead<T>(&mut self, start: u32, entity: fn(&mut Self) -> Result<T>) -> Result<T> {
        self.jump(start);
        let result = entity(self)?;
        self.read_ahead.insert(start, self.previous_end);
        Ok(result)
    }

    /// Adds a stand-in that the definition overwrites.
    fn declare_global(&mut self, token: Token<'_>, sort: Sort) -> Result<()> {
        let key = self.key(token)?;
        if self.globals.contains_key(&key) {
            return Err(self.redefined(token));
        }
        let symbol = Symbol { name: key.name(), ..Symbol::default() };
        let module = &mut self.module;
        let global: GlobalId = match sort {
            Sort::Variable => module.add_variable(Variable::new(symbol, TypeId::I8, None)).into(),
            Sort::Alias => module
                .add_alias(Alias { symbol, ty: TypeId::I8, target: ConstId::NULL, ifunc: false })
                .into(),
            Sort::Function => {
                let signature = module.ctx.function_type(TypeId::VOID, &[], false);
                module.add_function(Function::new(&module.ctx, symbol, signature)).into()
            }
        };
        if key != Key::Name(Name::EMPTY) {
            self.globals.insert(key, global);
        }
        self.definitions.insert(token.start, global);
        Ok(())
    }
}
