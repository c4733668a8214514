//! Attributes, attribute groups and calling conventions.

use smallvec::SmallVec;

use super::lexer::Kind;
use super::parser::{Parser, Result};
use crate::spellings::{self, ACCESSES, ALL_FLOAT_CLASSES, CAPTURES, FLOAT_CLASSES, lookup};
use crate::{
    Attr, AttrKind, AttrsId, CallingConv, Captures, ConstId, Location, MemoryEffects, ModRef, Name,
    TypeId,
};

/// The attributes of a function or call. `align` among them is the function's own alignment.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub(super) attrs: AttrsId,
    pub(super) align: Option<u64>,
}

type Attrs = SmallVec<[Attr; 8]>;

/// Adds an attribute in place of any with the same kind or key.
fn add(attrs: &mut Attrs, attr: Attr) {
    let same = |old: &&mut Attr| match (&**old, &attr) {
        (Attr::String(old, _), Attr::String(new, _)) => old == new,
        (old, new) => old == new || old.kind().is_some() && old.kind() == new.kind(),
    };
    match attrs.iter_mut().find(same) {
        Some(old) => *old = attr,
        None => attrs.push(attr),
    }
}

/// What a function attribute from before release 16 says about memory.
fn legacy_memory(word: &str) -> Option<MemoryEffects> {
    let only = |locations: &[Location]| {
        locations
            .iter()
            .fold(MemoryEffects::NONE, |effects, &location| effects.with(location, ModRef::all()))
    };
    Some(match word {
        "readnone" => MemoryEffects::NONE,
        "readonly" => MemoryEffects::everywhere(ModRef::READ),
        "writeonly" => MemoryEffects::everywhere(ModRef::WRITE),
        "argmemonly" => only(&[Location::Argument]),
        "inaccessiblememonly" => only(&[Location::Inaccessible]),
        "inaccessiblemem_or_argmemonly" => only(&[Location::Argument, Location::Inaccessible]),
        _ => return None,
    })
}

/// Each addition searches the set.
const MAX_ATTRIBUTES: usize = 1024;

impl Parser<'_> {
    pub(super) fn calling_convention(&mut self) -> Result<CallingConv> {
        let word = self.word;
        let number = word.strip_prefix("cc").and_then(|digits| digits.parse::<u32>().ok());
        if number.is_none() && !spellings::is_calling_convention(word) {
            return Ok(CallingConv::C);
        }
        let first = self.token;
        self.verbatim()?;
        let number = if word == "cc" { Some(self.unsigned()?) } else { number };
        Ok(match (word, number) {
            ("ccc", _) | (_, Some(0)) => CallingConv::C,
            ("fastcc", _) | (_, Some(8)) => CallingConv::Fast,
            ("coldcc", _) | (_, Some(9)) => CallingConv::Cold,
            ("tailcc", _) | (_, Some(18)) => CallingConv::Tail,
            _ => CallingConv::Other(self.intern_since(first)),
        })
    }

    /// `attributes #0 = { ... }`
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.advance();
        let token = self.take(Kind::AttributeGroup, "the number of a group, such as `#0`")?;
        let number = self.number_of(token)?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let mut group = self.only_attributes(Self::function_attributes)?;
        if !self.eat(b'}') {
            return Err(self.expected("an attribute or `}`"));
        }
        if let Some(&earlier) = self.groups.get(&number) {
            group = self.merge_groups(earlier, group);
        }
        self.groups.insert(number, group);
        Ok(())
    }

    /// Reads a place in which any word is an attribute.
    pub(super) fn only_attributes<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<T> {
        self.takes_any_attribute = self.is_later_release;
        let attrs = read(self);
        self.takes_any_attribute = false;
        attrs
    }

    fn merge_groups(&mut self, earlier: Group, later: Group) -> Group {
        let align = later.align.or(earlier.align);
        if earlier.attrs == AttrsId::EMPTY {
            return Group { attrs: later.attrs, align };
        }
        let ctx = &mut self.module.ctx;
        let mut attrs: Attrs = ctx[earlier.attrs].iter().cloned().collect();
        ctx[later.attrs].iter().for_each(|attr| add(&mut attrs, attr.clone()));
        Group { attrs: ctx.intern_attrs(attrs), align }
    }

    pub(super) fn function_attributes(&mut self) -> Result<Group> {
        let (mut attrs, mut align) = (Attrs::new(), None);
        let mut legacy = MemoryEffects::ANY;
        let mut groups = Group::default();
        loop {
            if self.token.kind == Kind::AttributeGroup {
                let token = self.advance();
                // LLVM takes a group that is not defined as empty.
                let group = self.groups.get(&self.number_of(token)?).copied().unwrap_or_default();
                groups = self.merge_groups(groups, group);
            } else if let Some(effects) = self.eat_keyword(legacy_memory) {
                legacy = legacy.intersect(effects);
            } else if self.eat_word("align") {
                self.eat(b'=');
                align = Some(self.alignment()?);
            } else if !self.attribute(&mut attrs, None)? {
                break;
            }
        }
        if legacy != MemoryEffects::ANY {
            add(&mut attrs, Attr::Memory(legacy));
        }
        let own = Group { attrs: self.intern_attrs(attrs), align };
        Ok(self.merge_groups(own, groups))
    }

    /// The attributes of a result, or of a parameter or argument whose type was just read.
    pub(super) fn value_attributes(&mut self) -> Result<AttrsId> {
        if !matches!(self.token.kind, Kind::Word | Kind::String) {
            return Ok(AttrsId::EMPTY);
        }
        let (mut attrs, pointee) = (Attrs::new(), self.pointee);
        while self.attribute(&mut attrs, pointee)? {}
        Ok(self.intern_attrs(attrs))
    }

    fn intern_attrs(&mut self, attrs: Attrs) -> AttrsId {
        if attrs.is_empty() { AttrsId::EMPTY } else { self.module.ctx.intern_attrs(attrs) }
    }

    /// Reads an attribute, if one starts here. The verifier checks that it is in its place.
    fn attribute(&mut self, attrs: &mut Attrs, pointee: Option<TypeId>) -> Result<bool> {
        let attr = if self.token.kind == Kind::String {
            let key = self.string()?;
            Attr::String(key, if self.eat(b'=') { self.string()? } else { Name::EMPTY })
        } else if let Some(kind) = self.eat_keyword(AttrKind::from_keyword) {
            self.attribute_argument(kind, pointee)?
        } else if self.eat_word("nocapture") {
            Attr::Captures { other: Captures::empty(), result: Captures::empty() }
        } else if self.word == "alignstack" && self.peek().kind == Kind::Punct(b'=') {
            self.advance();
            self.advance();
            let text = format!("alignstack({})", self.alignment()?);
            Attr::Other(self.module.ctx.intern_name(text))
        } else if spellings::attribute(self.word).is_some()
            || self.takes_any_attribute && self.token.kind == Kind::Word
        {
            Attr::Other(self.verbatim()?)
        } else {
            return Ok(false);
        };
        if attrs.len() == MAX_ATTRIBUTES {
            return Err(self.error(
                self.token,
                format!("there are more than the limit of {MAX_ATTRIBUTES} attributes here"),
            ));
        }
        // These promise nothing, and LLVM drops them.
        if !matches!(attr, Attr::Int(_, 0)) {
            add(attrs, attr);
        }
        Ok(true)
    }

    fn attribute_argument(&mut self, kind: AttrKind, pointee: Option<TypeId>) -> Result<Attr> {
        use AttrKind::*;
        Ok(match kind {
            Align if self.at(b'(') => Attr::Int(kind, self.parenthesized(Self::alignment)?),
            Align => Attr::Int(kind, self.alignment()?),
            Dereferenceable | DereferenceableOrNull => {
                Attr::Int(kind, self.parenthesized(Self::unsigned)?)
            }
            NoFpClass => Attr::Int(kind, self.parenthesized(Self::float_classes)?),
            ByRef | ByVal | ElementType | InAlloca | Preallocated | StructRet => match pointee {
                Some(pointee) if !self.at(b'(') => Attr::Type(kind, pointee),
                _ => Attr::Type(kind, self.parenthesized(Self::ty)?),
            },
            Captures => self.captures()?,
            Memory => self.memory()?,
            Initializes => {
                let mut ranges = Vec::new();
                self.expect(b'(')?;
                self.list(b')', |parser| parser.offset_range().map(|range| ranges.push(range)))?;
                Attr::Initializes(ranges)
            }
            Range => self.parenthesized(|parser| {
                let ty = parser.ty()?;
                let low = parser.range_bound(ty)?;
                parser.expect(b',')?;
                Ok(Attr::Range(low, parser.range_bound(ty)?))
            })?,
            _ => Attr::Flag(kind),
        })
    }

    fn range_bound(&mut self, ty: TypeId) -> Result<ConstId> {
        if self.token.kind == Kind::Integer || self.word.starts_with("u0x") {
            self.constant(ty)
        } else {
            Err(self.expected("a number"))
        }
    }

    fn float_classes(&mut self) -> Result<u64> {
        let first = self.token;
        let mut mask = if first.kind == Kind::Integer { self.unsigned()? } else { 0 };
        while !self.at(b')') {
            mask |= self.keyword(|word| lookup(FLOAT_CLASSES, word), "a class of floats")?;
        }
        if (1..=ALL_FLOAT_CLASSES).contains(&mask) {
            Ok(mask)
        } else {
            Err(self.error(first, "this is no set of float classes"))
        }
    }

    /// `word:`, with or without space before the colon.
    fn eat_qualifier(&mut self) -> Option<super::lexer::Token<'_>> {
        let spaced = self.token.kind == Kind::Word && self.peek().kind == Kind::Punct(b':');
        let token = (spaced || self.token.kind == Kind::Label).then(|| self.advance());
        if spaced {
            self.advance();
        }
        token
    }

    fn memory(&mut self) -> Result<Attr> {
        let mut effects = MemoryEffects::NONE;
        self.expect(b'(')?;
        self.list(b')', |parser| {
            let first = parser.token;
            let location = parser.eat_qualifier().map(|name| Location::from_keyword(name.as_str()));
            let access = parser
                .keyword(|word| lookup(ACCESSES, word), "`none`, `read`, `write` or `readwrite`")?;
            effects = match location {
                None => MemoryEffects::everywhere(access),
                Some(Some(location)) => effects.with(location, access),
                Some(None) => return Err(parser.error(first, "this is no kind of memory")),
            };
            Ok(())
        })?;
        Ok(Attr::Memory(effects))
    }

    fn captures(&mut self) -> Result<Attr> {
        let (mut other, mut result) = (Captures::empty(), None);
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.token.text == b"ret" && parser.eat_qualifier().is_some() {
                result = Some(Captures::empty());
            }
            if !parser.eat_word("none") {
                *result.as_mut().unwrap_or(&mut other) |=
                    parser.keyword(|word| lookup(CAPTURES, word), "a part of a pointer")?;
            }
            Ok(())
        })?;
        Ok(Attr::Captures { other, result: result.unwrap_or(other) })
    }
}
