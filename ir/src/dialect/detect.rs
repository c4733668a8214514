//! Tells from its spellings which releases can have written a text.

use super::Dialect;
use crate::read::{Kind, Lexer};
use crate::spellings;

impl Dialect {
    /// The oldest release that has every spelling in a decoded text. So a tool that reads the text
    /// also reads what is printed for this dialect, and printing for it loses nothing.
    pub fn oldest_for(text: &[u8]) -> Self {
        let mut lexer = Lexer::new(text, 0);
        let mut release = Self::OLDEST.0;
        let (mut opcode, mut previous) = ("", "");
        loop {
            let token = lexer.next_token();
            let word =
                if matches!(token.kind, Kind::Word | Kind::Label) { token.as_str() } else { "" };
            let since = match (token.kind, previous) {
                (Kind::End, _) => return Self(release),
                (Kind::Record, _) if token.text == b"dbg_declare_value" => 22,
                (Kind::Record, _) | (Kind::Punct(b'('), "inrange") => 19,
                (Kind::Punct(b'('), "sret") => 12,
                (Kind::Punct(b'('), "inalloca") => 13,
                (Kind::Punct(b'('), "uwtable") => 15,
                (Kind::Punct(b'('), "target") => 16,
                (Kind::MetadataName, _) if token.text == b"DIArgList" => 13,
                (Kind::MetadataName, _) if token.text == b"DIAssignID" => 16,
                (Kind::String, _) if token.text == b"expected" => 19,
                (Kind::Global, _) => super::intrinsics::spelling_since(token.text, lexer),
                (Kind::Label, _) if word == "errnomem" => 21,
                (Kind::Label, _) if word.starts_with("target_mem") => 22,
                (Kind::Label, _) => super::metadata::field_since("", word),
                (Kind::Word, _) => word_since(opcode, word),
                _ => 0,
            };
            release = release.max(since);
            previous = word;
            let starts_statement = token.kind == Kind::Punct(b'=')
                || matches!(word, "store" | "call" | "define" | "declare");
            let continues = matches!(opcode, "atomicrmw" | "cmpxchg")
                || spellings::lookup(spellings::FLAGS, word).is_some();
            if starts_statement || !continues {
                opcode = word;
            }
        }
    }
}

/// `opcode` is the word that a flag or an atomic operation's alignment belongs to.
fn word_since(opcode: &str, word: &str) -> u8 {
    match (opcode, word) {
        ("atomicrmw" | "cmpxchg", "align") => 13,
        ("getelementptr" | "trunc", "nuw" | "nsw" | "nusw") | ("uitofp", "nneg") => 19,
        ("fptrunc" | "fpext", _) if spellings::lookup(spellings::FLAGS, word).is_some() => 20,
        (_, "poison" | "dso_local_equivalent" | "x86_amx") => 12,
        (_, "nodeduplicate" | "swifttailcc") => 13,
        (_, "no_cfi") => 14,
        (
            _,
            "ptr" | "no_sanitize_address" | "no_sanitize_hwaddress" | "sanitize_address_dyninit",
        ) => 15,
        (_, "disjoint" | "nneg" | "splat" | "code_model") => 18,
        (_, "ptrauth") => 19,
        (_, "samesign") => 20,
        (_, "ptrtoaddr") => 22,
        ("atomicrmw", _) => {
            crate::RmwOp::from_keyword(word).map_or(0, super::instructions::atomic_operation_since)
        }
        _ => spellings::attribute(word).map_or(0, |(_, since)| since),
    }
}
