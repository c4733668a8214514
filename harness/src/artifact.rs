//! Tells from its path what a fuzzer's file holds: bytes for the generator, or IR text.
//!
//! Any bytes give a module, so text that is taken for bytes would be checked as another module and
//! seem to agree. Whatever speaks for text therefore wins.

use std::path::Path;

use optimizer::Pass;

use crate::bitcode;

/// What a fuzz target takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Artifact {
    /// Bytes for the generator, as for `pipeline`, `round-trip` and each pass's target
    Bytes,
    /// IR, as for `module`, `reader` and `verifier`
    Text,
}

const TEXT_TARGETS: [&str; 3] = ["module", "reader", "verifier"];
/// Beside one for each pass.
const BYTE_TARGETS: [&str; 4] = ["pipeline", "round-trip", "twin-proofs", "twin-values"];
/// The target names a folder this near: `TARGET/address/`, or `TARGET/default/crashes/`.
const FOLDERS: usize = 3;

impl Artifact {
    /// Whether libFuzzer, AFL++ or a service gave the file its name.
    pub fn has_fuzzers_name(path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let digest = name.trim_end_matches("-minimized").as_bytes().last_chunk::<40>();
        digest.is_some_and(|digest| digest.iter().all(u8::is_ascii_hexdigit))
            || ["id:", "id_0"].iter().any(|start| name.starts_with(start))
            || name.starts_with("clusterfuzz-testcase-")
                && name.ends_with(|last: char| last.is_ascii_digit())
    }

    /// What a fuzzer's file holds. `None` if neither its path nor its contents tell.
    pub fn of(path: &Path, bytes: &[u8]) -> Option<Self> {
        if looks_like_ir(bytes) || bitcode::is_bitcode(bytes) {
            return Some(Self::Text);
        }
        let path = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let names = |target: &str| {
            path.iter().rev().take(1 + FOLDERS).any(|part| {
                let words = format!("-{}-", part.to_string_lossy().replace(['_', '.'], "-"));
                words.contains(&format!("-{target}-"))
            })
        };
        if TEXT_TARGETS.into_iter().any(names) {
            return Some(Self::Text);
        }
        BYTE_TARGETS.into_iter().chain(Pass::ALL.map(Pass::name)).any(names).then_some(Self::Bytes)
    }
}

/// Damaged text does not parse, and still has its keywords.
fn looks_like_ir(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    ["define ", "declare ", " = global ", " = constant ", " = type ", " = !{", "attributes #"]
        .iter()
        .any(|word| text.contains(word))
        || ir::read(bytes).is_ok_and(|module| module.globals().next().is_some())
}
