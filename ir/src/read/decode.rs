//! Turns a file as people have it into plain IR text, or says what else it is.
//!
//! Every change keeps lines where they were, so that a diagnostic points into the user's file.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::lexer::{Kind, Lexer};
use crate::Diagnostic;

/// The longest input that is read, in bytes.
pub const MAX_INPUT_BYTES: usize = 1 << 30;

const DISASSEMBLE: &str =
    "convert it with `llvm-dis FILE -o FILE.ll`, or pass `-S` to the tool that wrote it";
const COMPILE: &str = "write IR with `clang -S -emit-llvm FILE` or `rustc --emit=llvm-ir FILE`";
const UNPACK: &str = "unpack it first";

/// Binary formats by their first bytes: what the file is, and what to do.
const BINARY_FORMATS: &[(&[u8], &str, &str)] = &[
    (b"BC\xC0\xDE", "LLVM bitcode", DISASSEMBLE),
    (b"\xDE\xC0\x17\x0B", "LLVM bitcode", DISASSEMBLE),
    (b"ML\xEFR", "MLIR bytecode", "translate it with `mlir-translate --mlir-to-llvmir`"),
    (b"\x7FELF", "an object file or executable", COMPILE),
    (b"\xCF\xFA\xED\xFE", "an object file or executable", COMPILE),
    (b"!<arch>\n", "a library archive", COMPILE),
    (b"\0asm", "WebAssembly", COMPILE),
    (b"\x1F\x8B", "a gzip archive", UNPACK),
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"\xFD7zXZ", "an xz archive", UNPACK),
    (b"\x28\xB5\x2F\xFD", "a zstd archive", UNPACK),
];

/// The text that LLVM's own tools read as the same module: UTF-8 without a byte-order mark, with
/// Unix line ends, and with `-print-before` banners turned into comments.
///
/// Fails for input that is empty, too large, or something other than LLVM IR text.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Diagnostic> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(Diagnostic::new(format!(
            "the input is larger than the limit of {} MiB",
            MAX_INPUT_BYTES >> 20
        ))
        .with_help("take the functions of interest out with `llvm-extract`"));
    }
    if let Some((_, what, help)) =
        BINARY_FORMATS.iter().find(|(magic, ..)| bytes.starts_with(magic))
    {
        return Err(not_ir(what, help));
    }
    let text = clean(bytes);
    match foreign_text(&text) {
        Some(diagnostic) => Err(diagnostic),
        None => Ok(text),
    }
}

/// What `decode` makes of any bytes, IR or not.
pub(crate) fn clean(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut text = to_utf8(bytes);
    if memchr::memchr(b'\r', &text).is_some() {
        text = Cow::Owned(match memchr::memchr(b'\n', &text) {
            Some(_) => text.replace("\r\n", "\n"),
            None => text.replace("\r", "\n"),
        });
    }
    if text.ends_with(b"\x1A") {
        // The end-of-file mark that `copy` appends on Windows.
        text.to_mut().pop();
    }
    if text.contains_str("*** IR ") && text.lines().any(is_bare_banner) {
        let mut commented = Vec::with_capacity(text.len() + 16);
        for line in text.lines_with_terminator() {
            if is_bare_banner(line) {
                commented.extend_from_slice(b"; ");
            }
            commented.extend_from_slice(line);
        }
        text = Cow::Owned(commented);
    }
    text
}

fn is_bare_banner(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    line.strip_prefix(b"# ").unwrap_or(line).starts_with(b"*** IR ")
}

fn to_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units)
            .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect::<String>()
    };
    let utf32 = |bytes: &[u8], unit: fn([u8; 4]) -> u32| {
        let units = bytes.as_chunks().0.iter().map(|&quad| unit(quad));
        units
            .map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect::<String>()
    };
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => utf32(rest, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, rest @ ..] => utf32(rest, u32::from_be_bytes),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // Without a mark, the zero half of each ASCII character gives UTF-16 away.
        [1..=127, 0, 1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let mut rest = bytes;
            while let Some(unmarked) = rest.strip_prefix(b"\xEF\xBB\xBF") {
                rest = unmarked;
            }
            return Cow::Borrowed(rest);
        }
    };
    Cow::Owned(text.trim_start_matches('\u{FEFF}').as_bytes().to_vec())
}

fn not_ir(what: &str, help: &str) -> Diagnostic {
    Diagnostic::new(format!("the input is {what}, not LLVM IR text")).with_help(help)
}

/// Names the kind of a text that does not start as a module does. What is not recognized is left
/// to the parser, whose error has a place.
fn foreign_text(text: &[u8]) -> Option<Diagnostic> {
    let mut lexer = Lexer::new(text, 0);
    let (first, second) = (lexer.next_token(), lexer.next_token());
    let starts_as_ir = match first.kind {
        Kind::End => {
            let what =
                if text.trim_ascii().is_empty() { "is empty" } else { "holds only comments" };
            return Some(Diagnostic::new(format!("the input {what}")).with_help(format!(
                "check that the command that wrote it succeeded, or {COMPILE}"
            )));
        }
        Kind::Word => match first.text {
            b"define" | b"declare" | b"source_filename" | b"target" | b"attributes" => true,
            b"module" => second.text == b"asm",
            _ => false,
        },
        Kind::Local
        | Kind::LocalNumber
        | Kind::Global
        | Kind::GlobalNumber
        | Kind::Comdat
        | Kind::MetadataNumber => true,
        _ => false,
    };
    if starts_as_ir {
        return None;
    }

    let head = &text[..text.len().min(1 << 16)];
    let lines = || head.lines().map(<[u8]>::trim_ascii_start);
    let starts = |starts: &[&str]| {
        lines().any(|line| starts.iter().any(|start| line.starts_with_str(start)))
    };
    if starts(&[
        "func.func ",
        "llvm.func ",
        "module {",
        "module @",
        "module attributes",
        "\"builtin.module\"",
    ]) {
        Some(not_ir(
            "MLIR",
            "lower it to the LLVM dialect, then run `mlir-translate --mlir-to-llvmir FILE`",
        ))
    } else if first.as_str().starts_with("---") || text.trim_ascii_start().starts_with(b"--- |") {
        Some(not_ir("machine IR or YAML", "only the IR that `opt -S` writes can be read"))
    } else if starts(&["define ", "declare "]) {
        None
    } else if head.contains(&0) {
        Some(not_ir("binary data", COMPILE))
    } else if starts(&["fn ", "pub fn ", "#![", "use std::"]) {
        Some(not_ir("Rust source", "compile it with `rustc --emit=llvm-ir FILE`"))
    } else if starts(&[".text", ".file", ".globl", ".section"]) {
        Some(not_ir("assembly", "add `-emit-llvm` to the `clang -S` command that wrote it"))
    } else if starts(&[
        "#include", "#define", "#pragma", "#if", "typedef ", "static ", "extern ", "struct ",
        "template",
    ]) || starts(&[
        "int ",
        "void ",
        "char ",
        "long ",
        "unsigned ",
        "double ",
        "float ",
        "const ",
        "namespace ",
    ]) {
        Some(not_ir("C or C++ source", "compile it with `clang -S -emit-llvm FILE`"))
    } else {
        None
    }
}
