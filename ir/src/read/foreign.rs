//! Recognizes input that is not LLVM IR text, to say what it is and what to do with it.

use bstr::ByteSlice;

use super::lexer::{Kind, Lexer};
use crate::Diagnostic;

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

fn not_ir(what: &str, help: &str) -> Diagnostic {
    Diagnostic::new(format!("the input is {what}, not LLVM IR text")).with_help(help)
}

/// Names the format of a file by its first bytes, if it is binary or in an encoding that is not read.
pub(super) fn binary(bytes: &[u8]) -> Option<Diagnostic> {
    if let Some((_, what, help)) = BINARY_FORMATS.iter().find(|row| bytes.starts_with(row.0)) {
        return Some(not_ir(what, help));
    }
    let encoding = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => "UTF-32",
        [b'\t'..=b'~', 0, 0, 0, ..] | [0, 0, 0, b'\t'..=b'~', ..] => "UTF-32",
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            "UTF-16 with no byte-order mark"
        }
        _ => return None,
    };
    Some(Diagnostic::new(format!("the input looks like {encoding}")).with_help("save it as UTF-8"))
}

/// Names the kind of a text that does not start as a module does. What is not recognized is left
/// to the parser, whose error has a place.
pub(super) fn text(text: &[u8]) -> Option<Diagnostic> {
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
