//! The reader: LLVM's text format, from release 11 to 22, into today's model.
//!
//! A quick scan (`outline`) first finds every global, so that each has its id before its first use,
//! and every type, attribute group and target line, which are read ahead of the rest. One pass of
//! recursive descent then reads everything else, and `upgrade` mends old intrinsics.
//!
//! The reader checks only what the model cannot hold: names, and the types written beside values.
//! Everything else is the verifier's.

mod attributes;
mod calls;
mod constants;
mod decode;
mod foreign;
mod function;
mod globals;
mod instructions;
mod lexer;
mod metadata;
mod named_types;
mod numbers;
mod outline;
mod parser;
mod types;
mod upgrade;

pub(crate) use decode::clean;
pub use decode::decode;
pub(crate) use lexer::{Kind, Lexer, is_name_byte};

use crate::{Diagnostic, Module};

/// How deep types, constants and inline metadata may nest. Code that walks them may recurse.
pub const MAX_DEPTH: u32 = 256;

/// Reads a module. It still has to pass [`verify`](crate::verify) before anything may trust it.
pub fn read(bytes: &[u8]) -> Result<Module, Diagnostic> {
    let text = decode(bytes)?;
    parser::Parser::new(&text).module().map_err(|error| error.located_in(&text))
}

/// As [`read`], but a keyword that no known release has is kept as an [`Attr::Other`](crate::Attr::Other)
/// where nothing but an attribute can stand: in an attribute group, and on a function's parameter.
pub fn read_later_release(bytes: &[u8]) -> Result<Module, Diagnostic> {
    let text = decode(bytes)?;
    let mut parser = parser::Parser::new(&text);
    parser.is_later_release = true;
    parser.module().map_err(|error| error.located_in(&text))
}
