//! Turns a file as people have it into plain IR text.
//!
//! Every change keeps lines where they were, so that a diagnostic points into the user's file.

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};

use super::foreign;
use crate::Diagnostic;

/// The longest input that is read, in bytes.
const MAX_INPUT_BYTES: usize = 1 << 30;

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
    if let Some(error) = foreign::binary(bytes) {
        return Err(error);
    }
    let text = clean(bytes);
    foreign::text(&text).map_or(Ok(text), Err)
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

/// Without a UTF-16 mark the bytes stay as they are: LLVM takes any in names, strings and comments.
fn to_utf8(mut bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((utf16, _)) if utf16 != UTF_8 => {
            Cow::Owned(utf16.decode(bytes).0.trim_start_matches('\u{FEFF}').into())
        }
        _ => {
            while let Some(unmarked) = bytes.strip_prefix("\u{FEFF}".as_bytes()) {
                bytes = unmarked;
            }
            Cow::Borrowed(bytes)
        }
    }
}
