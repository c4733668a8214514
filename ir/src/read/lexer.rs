//! Splits IR text into tokens, one at a time and without allocating.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    End,
    /// A keyword, a type such as `i32`, or an enumerator such as `DW_TAG_member`.
    Word,
    /// `name:` or `"name":`.
    Label,
    /// `7:`.
    LabelNumber,
    /// `%name`.
    Local,
    /// `%7`.
    LocalNumber,
    /// `@name`.
    Global,
    /// `@7`.
    GlobalNumber,
    /// `$name`.
    Comdat,
    /// `!name`.
    MetadataName,
    /// `!7`.
    MetadataNumber,
    /// `#7`.
    AttributeGroup,
    /// `#dbg_value` and its kin.
    Record,
    /// `^7`.
    Summary,
    String,
    /// Decimal, with an optional minus sign.
    Integer,
    /// Decimal with a point, or `0x` and a bit pattern.
    Float,
    Ellipsis,
    /// One of `=,*[]{}<>()!|:`.
    Punct(u8),
    Invalid(Malformed),
}

/// Why some text is not a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Malformed {
    Character,
    OpenString,
    OpenComment,
    MissingName,
}

impl Malformed {
    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::Character => {
                "this character has no meaning in LLVM IR outside quotes and comments"
            }
            Self::OpenString => "this string is never closed",
            Self::OpenComment => "this comment is never closed",
            Self::MissingName => "expected a name or a number after this sign",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    /// The content: without its sign, quotes or colon, and still escaped.
    pub(crate) text: &'a [u8],
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl<'a> Token<'a> {
    pub(crate) fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The content of a token that is ASCII by construction.
    pub(crate) fn as_str(&self) -> &'a str {
        std::str::from_utf8(self.text).unwrap_or_default()
    }

    /// The content, with `\\` and `\XX` replaced by the bytes that they stand for.
    pub(crate) fn unescaped(&self) -> Cow<'a, [u8]> {
        if !self.text.contains(&b'\\') {
            return Cow::Borrowed(self.text);
        }
        let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
        let mut bytes = Vec::with_capacity(self.text.len());
        let mut rest = self.text;
        while let Some(&first) = rest.first() {
            let (byte, width) = match *rest {
                [b'\\', b'\\', ..] => (b'\\', 2),
                [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                    (digit(high) << 4 | digit(low), 3)
                }
                _ => (first, 1),
            };
            bytes.push(byte);
            rest = &rest[width..];
        }
        Cow::Owned(bytes)
    }

    /// The content as a decimal number, if it is one that fits.
    pub(crate) fn number(&self) -> Option<u64> {
        decimal(self.text)
    }
}

pub(crate) fn decimal(digits: &[u8]) -> Option<u64> {
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0u64, |sum, &byte| {
        let digit = byte.is_ascii_digit().then(|| u64::from(byte - b'0'))?;
        sum.checked_mul(10)?.checked_add(digit)
    })
}

const fn byte_set(mut members: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = members {
        (table[*byte as usize], members) = (true, rest);
    }
    table
}

const NAME_BYTES: [bool; 256] =
    byte_set(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._");

/// Brackets, and what may start a string or comment that hides them.
const STRUCTURAL_BYTES: [bool; 256] = byte_set(b"()[]{}\";/");

/// Whether a name may hold this byte without quotes.
pub(crate) fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

/// A position in the text. Copying it is how the parser looks ahead.
#[derive(Clone, Copy)]
pub(crate) struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Lexer<'a> {
    /// Offsets are 32 bits wide; `decode` refuses text that is longer than that allows.
    pub(crate) fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at }
    }

    pub(crate) fn next_token(&mut self) -> Token<'a> {
        loop {
            let start = self.at;
            let Some(&byte) = self.text.get(start) else {
                return self.token(Kind::End, start, start..start, start);
            };
            return match byte {
                b' ' | b'\t' | b'\n' | b'\r' => {
                    self.at += 1;
                    continue;
                }
                b';' => {
                    let rest = &self.text[start..];
                    self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                    continue;
                }
                b'/' if self.byte(start + 1) == b'*' => {
                    match memchr::memmem::find(&self.text[start + 2..], b"*/") {
                        Some(length) => {
                            self.at += length + 4;
                            continue;
                        }
                        None => self.token(
                            Kind::Invalid(Malformed::OpenComment),
                            start,
                            start..start,
                            self.text.len(),
                        ),
                    }
                }
                b'=' | b',' | b'*' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'(' | b')'
                | b'|' | b':' => self.token(Kind::Punct(byte), start, start..start + 1, start + 1),
                b'%' => self.name(start, Kind::Local, Kind::LocalNumber),
                b'@' => self.name(start, Kind::Global, Kind::GlobalNumber),
                b'#' => self.name(start, Kind::Record, Kind::AttributeGroup),
                b'^' => self.name(start, Kind::Summary, Kind::Summary),
                b'!' => self.metadata(start),
                b'"' => {
                    let string = self.quoted(Kind::String, start, start);
                    if string.kind == Kind::String && self.byte(self.at) == b':' {
                        self.token(Kind::Label, start, start + 1..self.at - 1, self.at + 1)
                    } else {
                        string
                    }
                }
                b'+' => self.number(start),
                _ if is_name_byte(byte) => self.bare(start, byte),
                _ => self.invalid(Malformed::Character, start),
            };
        }
    }

    /// Moves past the bracket that closes the one just taken. Far quicker than taking tokens.
    pub(crate) fn skip_brackets(&mut self) {
        let mut depth = 1usize;
        while depth > 0 {
            self.at = self.skip(self.at, |byte| !STRUCTURAL_BYTES[usize::from(byte)]);
            match self.text.get(self.at) {
                None => return,
                Some(b'(' | b'[' | b'{') => (depth, self.at) = (depth + 1, self.at + 1),
                Some(b')' | b']' | b'}') => (depth, self.at) = (depth - 1, self.at + 1),
                // A string, or a comment and the token after it.
                Some(_) => match self.next_token().kind {
                    Kind::Punct(b'(' | b'[' | b'{') => depth += 1,
                    Kind::Punct(b')' | b']' | b'}') => depth -= 1,
                    _ => {}
                },
            }
        }
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    fn skip(&self, from: usize, wanted: impl Fn(u8) -> bool) -> usize {
        from + self.text[from..].iter().take_while(|&&byte| wanted(byte)).count()
    }

    fn token(&mut self, kind: Kind, start: usize, content: Range<usize>, end: usize) -> Token<'a> {
        self.at = end;
        Token { kind, text: &self.text[content], start: start as u32, end: end as u32 }
    }

    fn invalid(&mut self, why: Malformed, start: usize) -> Token<'a> {
        let end = self.skip(start + 1, |byte| byte & 0xC0 == 0x80);
        self.token(Kind::Invalid(why), start, start..end, end)
    }

    fn quoted(&mut self, kind: Kind, start: usize, quote: usize) -> Token<'a> {
        match memchr::memchr(b'"', &self.text[quote + 1..]) {
            Some(length) => {
                self.token(kind, start, quote + 1..quote + 1 + length, quote + length + 2)
            }
            None => self.invalid(Malformed::OpenString, quote),
        }
    }

    fn name(&mut self, start: usize, named: Kind, numbered: Kind) -> Token<'a> {
        let (kind, end) = match self.byte(start + 1) {
            b'"' => return self.quoted(named, start, start + 1),
            b'0'..=b'9' => (numbered, self.skip(start + 1, |byte| byte.is_ascii_digit())),
            byte if is_name_byte(byte) => (named, self.skip(start + 1, is_name_byte)),
            _ => return self.invalid(Malformed::MissingName, start),
        };
        self.token(kind, start, start + 1..end, end)
    }

    fn metadata(&mut self, start: usize) -> Token<'a> {
        let in_name = |byte| is_name_byte(byte) || byte == b'\\';
        let (kind, end) = match self.byte(start + 1) {
            b'0'..=b'9' => {
                (Kind::MetadataNumber, self.skip(start + 1, |byte| byte.is_ascii_digit()))
            }
            byte if in_name(byte) => (Kind::MetadataName, self.skip(start + 1, in_name)),
            _ => (Kind::Punct(b'!'), start + 1),
        };
        self.token(kind, start, start + 1..end, end)
    }

    /// A label, word, comdat or number: they all start with a byte that a name may hold.
    fn bare(&mut self, start: usize, first: u8) -> Token<'a> {
        let end = self.skip(start, is_name_byte);
        if self.byte(end) == b':' {
            let numbered = self.text[start..end].iter().all(u8::is_ascii_digit);
            return self.token(
                if numbered { Kind::LabelNumber } else { Kind::Label },
                start,
                start..end,
                end + 1,
            );
        }
        match first {
            b'0'..=b'9' | b'-' => self.number(start),
            b'$' => self.name(start, Kind::Comdat, Kind::Comdat),
            b'.' if self.text[start..].starts_with(b"...") => {
                self.token(Kind::Ellipsis, start, start..start, start + 3)
            }
            _ => self.token(Kind::Word, start, start..end, end),
        }
    }

    fn number(&mut self, start: usize) -> Token<'a> {
        if self.text[start..].starts_with(b"0x") {
            let end = self.skip(start, |byte| byte.is_ascii_alphanumeric());
            return self.token(Kind::Float, start, start..end, end);
        }
        let digits = start + usize::from(matches!(self.byte(start), b'+' | b'-'));
        let mut end = self.skip(digits, |byte| byte.is_ascii_digit());
        if end == digits {
            return self.invalid(Malformed::Character, start);
        }
        if self.byte(end) != b'.' {
            return self.token(Kind::Integer, start, start..end, end);
        }
        end = self.skip(end + 1, |byte| byte.is_ascii_digit());
        if matches!(self.byte(end), b'e' | b'E') {
            let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            if self.byte(exponent).is_ascii_digit() {
                end = self.skip(exponent, |byte| byte.is_ascii_digit());
            }
        }
        self.token(Kind::Float, start, start..end, end)
    }
}
