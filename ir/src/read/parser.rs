//! The parser's state, its handling of tokens, and the top level of a module.

use std::collections::HashMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_DEPTH;
use super::attributes::Group;
use super::function::{Labels, Scope};
use super::lexer::{Kind, Lexer, Token};
use super::types::Extent;
use super::upgrade::ImplicitCall;
use crate::diagnostic::shortened;
use crate::hash::Neighbourly;
use crate::{DataLayout, Diagnostic, FuncId, GlobalId, MdId, Module, Name, TypeId};

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

/// How the text names a global, a type or a local.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Name(Name),
    Number(u32),
}

pub(super) type KeyMap<T> = HashMap<Key, T, Neighbourly>;

impl Key {
    pub(super) fn name(self) -> Option<Name> {
        if let Key::Name(name) = self {
            Some(name).filter(|&name| name != Name::EMPTY)
        } else {
            None
        }
    }
}

pub(super) struct Parser<'a> {
    pub(super) text: &'a [u8],
    pub(super) lexer: Lexer<'a>,
    pub(super) token: Token<'a>,
    /// The current token if it is a word, else empty.
    pub(super) word: &'a str,
    pub(super) previous_end: u32,
    depth: u32,
    /// Whether the text may have attributes that are not known, and whether one may be next.
    pub(super) is_later_release: bool,
    pub(super) takes_any_attribute: bool,
    pub(super) module: Module,
    /// The first use of something that is not defined. A syntax error further on may be the real
    /// cause, so this waits until the end.
    pub(super) undefined: Option<Diagnostic>,

    /// Every global, by its name and by where its definition names it.
    pub(super) globals: KeyMap<GlobalId>,
    pub(super) definitions: FxHashMap<u32, GlobalId>,
    /// Where each entity that was read ahead ends, by its start.
    pub(super) read_ahead: FxHashMap<u32, u32>,
    pub(super) type_names: KeyMap<TypeId>,
    /// `None` until every named type has its body.
    pub(super) extents: Option<Vec<Extent>>,
    /// What the type just read points to, if it was a typed pointer.
    pub(super) pointee: Option<TypeId>,
    pub(super) groups: FxHashMap<u32, Group>,
    /// Each numbered node, with its first use for as long as it has no definition.
    pub(super) nodes: HashMap<u32, (MdId, Option<Token<'a>>), Neighbourly>,
    pub(super) comdats: FxHashSet<Name>,
    pub(super) comdat_uses: Vec<(Name, Token<'a>)>,
    /// Bytes taken by integers of more than 128 bits, which a few digits can ask for.
    pub(super) wide_bytes: u64,
    pub(super) scope: Scope<'a>,
    /// Kept only if the text has a `blockaddress`.
    pub(super) labels: Option<FxHashMap<FuncId, Labels<'a>>>,
    pub(super) implicit_calls: Vec<ImplicitCall>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            lexer: Lexer::new(text, 0),
            token: Token { kind: Kind::End, text: &[], start: 0, end: 0 },
            word: "",
            previous_end: 0,
            depth: 0,
            is_later_release: false,
            takes_any_attribute: false,
            module: Module::default(),
            undefined: None,
            globals: KeyMap::default(),
            definitions: FxHashMap::default(),
            read_ahead: FxHashMap::default(),
            type_names: KeyMap::default(),
            extents: None,
            pointee: None,
            groups: FxHashMap::default(),
            nodes: HashMap::default(),
            comdats: FxHashSet::default(),
            comdat_uses: Vec::new(),
            wide_bytes: 0,
            scope: Scope::default(),
            labels: memchr::memmem::find(text, b"blockaddress").map(|_| FxHashMap::default()),
            implicit_calls: Vec::new(),
        }
    }

    pub(super) fn module(mut self) -> Result<Module> {
        self.outline()?;
        self.jump(0);
        while self.token.kind != Kind::End {
            match self.read_ahead.get(&self.token.start) {
                Some(&end) => self.jump(end),
                None => self.entity()?,
            }
        }
        self.check_definitions()?;
        super::upgrade::intrinsics(&mut self.module, self.implicit_calls);
        Ok(self.module)
    }

    fn entity(&mut self) -> Result<()> {
        match (self.token.kind, self.word) {
            (_, "define" | "declare") => self.function(),
            (Kind::Global | Kind::GlobalNumber, _) => self.variable_or_alias(),
            (Kind::MetadataNumber, _) => self.numbered_metadata(),
            (Kind::MetadataName, _) => self.named_metadata(),
            (Kind::Comdat, _) => self.comdat(),
            (_, "source_filename") => {
                self.advance();
                self.expect(b'=')?;
                self.module.source_filename = Some(self.string()?);
                Ok(())
            }
            (_, "module") => {
                self.advance();
                self.expect_word("asm")?;
                let line = self.string()?;
                self.module.asm.push(line);
                Ok(())
            }
            (_, "uselistorder" | "uselistorder_bb") => self.skip_use_list_order(),
            (Kind::Summary, _) => self.skip_summary_entry(),
            (Kind::Local | Kind::LocalNumber, _) => Err(self
                .error(self.token, "expected `= type` after this name")
                .with_help("instructions must stand inside a `define`")),
            _ => Err(self.expected("a function, a global, a type or metadata")),
        }
    }

    /// `target triple = "..."` or `target datalayout = "..."`.
    pub(super) fn target(&mut self) -> Result<()> {
        self.advance();
        let is_layout = self.eat_word("datalayout");
        if !is_layout && !self.eat_word("triple") {
            return Err(self.expected("`triple` or `datalayout`"));
        }
        self.expect(b'=')?;
        let token = self.token;
        let text = self.string()?;
        if is_layout {
            let text = self.module.ctx[text].to_string();
            self.module.layout =
                DataLayout::parse(&text).map_err(|why| self.error(token, shortened(why)))?;
        } else {
            self.module.triple = Some(text);
        }
        Ok(())
    }

    /// The order of a use list has no meaning, so it is not kept.
    pub(super) fn skip_use_list_order(&mut self) -> Result<()> {
        while !(self.advance().kind == Kind::Punct(b',')
            && self.at(b'{')
            && self.peek().kind == Kind::Integer)
        {
            if self.token.kind == Kind::End {
                return Err(self.expected("the order of the uses"));
            }
        }
        self.skip_group(b'{', b'}')
    }

    /// A ThinLTO summary describes the module and is no part of it; `opt` drops it too.
    fn skip_summary_entry(&mut self) -> Result<()> {
        self.advance();
        self.expect(b'=')?;
        self.take(Kind::Label, "the kind of a summary entry")?;
        if self.at(b'(') {
            self.skip_group(b'(', b')')
        } else {
            self.take(Kind::Integer, "a number").map(drop)
        }
    }

    fn check_definitions(&mut self) -> Result<()> {
        let nodes = self.nodes.values().filter_map(|&(_, first_use)| first_use);
        let comdats = self
            .comdat_uses
            .iter()
            .filter(|(name, _)| !self.comdats.contains(name))
            .map(|&(_, token)| token);
        let labels = self
            .labels
            .iter()
            .flat_map(|labels| labels.values())
            .filter_map(Labels::first_undefined);
        if let Some(token) = nodes.chain(comdats).chain(labels).min_by_key(|token| token.start) {
            self.note_undefined(token);
        }
        self.undefined.take().map_or(Ok(()), Err)
    }

    pub(super) fn note_undefined(&mut self, token: Token<'_>) {
        if self.undefined.is_none() {
            self.undefined =
                Some(self.error(token, format!("{} is not defined", self.quote(token))));
        }
    }

    pub(super) fn redefined(&self, token: Token<'_>) -> Diagnostic {
        let error = self.error(token, format!("{} is defined twice", self.quote(token)));
        match memchr::memmem::find_iter(self.text, b"*** IR Dump").count() {
            0 | 1 => error,
            dumps => error.with_help(format!("the input holds {dumps} dumps of IR; keep only one")),
        }
    }

    pub(super) fn error(&self, token: Token<'_>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).with_span(token.span())
    }

    /// An error about all that was read from `first` on.
    pub(super) fn error_since(&self, first: Token<'_>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message)
            .with_span(first.start as usize..self.previous_end.max(first.end) as usize)
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        match self.token.kind {
            Kind::Invalid(why) => {
                let error = self.error(self.token, why.message());
                match stray_character_help(&self.text[self.token.span()]) {
                    Some(help) => error.with_help(help),
                    None => error,
                }
            }
            Kind::End => {
                let end = self.previous_end as usize;
                Diagnostic::new(format!("expected {what}, but the input ends here"))
                    .with_span(end..end)
                    .with_help("the file may have been cut off")
            }
            _ => {
                self.error(self.token, format!("expected {what}, found {}", self.quote(self.token)))
            }
        }
    }

    pub(super) fn quote(&self, token: Token<'_>) -> String {
        format!("`{}`", shortened(&self.text[token.span()]))
    }

    pub(super) fn show(&self, ty: TypeId) -> String {
        format!("`{}`", shortened(crate::print_type(&self.module.ctx, ty)))
    }

    /// Moves on, and gives the token that was current.
    pub(super) fn advance(&mut self) -> Token<'a> {
        let token = std::mem::replace(&mut self.token, self.lexer.next_token());
        self.previous_end = token.end;
        self.word = if self.token.kind == Kind::Word { self.token.as_str() } else { "" };
        token
    }

    pub(super) fn jump(&mut self, offset: u32) {
        self.lexer = Lexer::new(self.text, offset as usize);
        self.advance();
        self.previous_end = offset;
    }

    pub(super) fn peek(&self) -> Token<'a> {
        { self.lexer }.next_token()
    }

    #[inline]
    pub(super) fn at(&self, punct: u8) -> bool {
        self.token.kind == Kind::Punct(punct)
    }

    #[inline]
    pub(super) fn eat(&mut self, punct: u8) -> bool {
        self.at(punct) && {
            self.advance();
            true
        }
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.word == word && {
            self.advance();
            true
        }
    }

    /// Takes the current word if `lookup` knows it.
    #[inline]
    pub(super) fn eat_keyword<T>(&mut self, lookup: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let found = lookup(self.word).filter(|_| self.token.kind == Kind::Word)?;
        self.advance();
        Some(found)
    }

    pub(super) fn keyword<T>(
        &mut self,
        lookup: impl FnOnce(&str) -> Option<T>,
        what: &str,
    ) -> Result<T> {
        self.eat_keyword(lookup).ok_or_else(|| self.expected(what))
    }

    /// Takes a comma, unless it leads to metadata attachments.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        self.at(b',') && self.peek().kind != Kind::MetadataName && self.eat(b',')
    }

    #[inline]
    pub(super) fn expect(&mut self, punct: u8) -> Result<()> {
        if self.eat(punct) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", char::from(punct))))
        }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub(super) fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    /// Items between commas, up to and including the closing bracket.
    pub(super) fn list(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(b',') {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
        }
    }

    pub(super) fn parenthesized<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(b'(')?;
        let result = inner(self)?;
        self.expect(b')')?;
        Ok(result)
    }

    /// Guards each step of recursion on the input.
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(
                self.token,
                format!("this nests deeper than the limit of {MAX_DEPTH} levels"),
            ));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    pub(super) fn skip_group(&mut self, open: u8, close: u8) -> Result<()> {
        self.expect(open)?;
        let mut depth = 1usize;
        while depth > 0 {
            if matches!(self.token.kind, Kind::End | Kind::Invalid(_)) {
                return self.expect(close);
            }
            depth = depth + usize::from(self.at(open)) - usize::from(self.at(close));
            self.advance();
        }
        Ok(())
    }

    pub(super) fn intern(&mut self, token: Token<'_>) -> Name {
        self.module.ctx.intern_name(token.unescaped())
    }

    /// The text from `first` to the last token taken, for what is only kept and printed.
    pub(super) fn intern_since(&mut self, first: Token<'_>) -> Name {
        self.module.ctx.intern_name(&self.text[first.start as usize..self.previous_end as usize])
    }

    /// The current word with any arguments in parentheses, as text.
    pub(super) fn verbatim(&mut self) -> Result<Name> {
        let first = self.advance();
        if self.at(b'(') {
            self.skip_group(b'(', b')')?;
        }
        Ok(self.intern_since(first))
    }

    pub(super) fn string(&mut self) -> Result<Name> {
        let token = self.take(Kind::String, "a string in quotes")?;
        Ok(self.intern(token))
    }

    pub(super) fn unsigned<T: TryFrom<u64>>(&mut self) -> Result<T> {
        if self.token.text.starts_with(b"-") {
            return Err(self.expected("a number that is not negative"));
        }
        let token = self.take(Kind::Integer, "a number")?;
        self.number_of(token)
    }

    pub(super) fn signed(&mut self) -> Result<i64> {
        let token = self.take(Kind::Integer, "a number")?;
        token.as_str().parse().map_err(|_| self.error(token, "this number is too large"))
    }

    pub(super) fn number_of<T: TryFrom<u64>>(&self, token: Token<'_>) -> Result<T> {
        let number = token.number().and_then(|number| T::try_from(number).ok());
        number.ok_or_else(|| self.error(token, "this number is too large"))
    }

    pub(super) fn alignment(&mut self) -> Result<u64> {
        let token = self.token;
        match self.unsigned::<u64>()? {
            align if align.is_power_of_two() && align <= 1 << 32 => Ok(align),
            _ => Err(self.error(token, "an alignment must be a power of two, at most 4294967296")),
        }
    }

    pub(super) fn key(&mut self, token: Token<'_>) -> Result<Key> {
        match token.kind {
            Kind::LocalNumber | Kind::GlobalNumber | Kind::LabelNumber => {
                self.number_of(token).map(Key::Number)
            }
            _ => Ok(Key::Name(self.intern(token))),
        }
    }
}

/// Where a character that cannot be seen, or that looks harmless, usually comes from.
fn stray_character_help(character: &[u8]) -> Option<&'static str> {
    match character {
        b"\xC2\xA0" => {
            Some("it is a no-break space, as in text copied from a web page; use a plain one")
        }
        b"\xEF\xBB\xBF" => Some("it is a byte-order mark, as where files were joined; remove it"),
        b"\x1B" => Some("it starts a terminal's colour code; write the IR without colours"),
        b"\0" => Some("it is a NUL byte; the file may be damaged, or joined from two encodings"),
        [0x80..=0xFF, ..] => {
            Some("a name with letters outside ASCII needs quotes, as in `@\"name\"`")
        }
        _ => None,
    }
}
