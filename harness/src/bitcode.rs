//! Bitcode becomes text through the user's own LLVM, as nothing here links to it.

use std::process::Command;
use std::time::Duration;

use ir::Dialect;

use crate::external::excerpt;
use crate::process::{self, Ending, Limits};
use crate::{Error, files};

const LIMITS: Limits = Limits { time: Duration::from_mins(5), output: files::SIZE_LIMIT as usize };

pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}

/// The text of a module that is bitcode. Any other bytes stay as they are. `name` is for messages.
///
/// `own` is the `opt` under test. It is asked first, as it can read its own text again. Then come
/// the tools on `PATH`, the latest release first, since a release reads all earlier bitcode.
pub fn to_text(name: &str, bytes: Vec<u8>, own: Option<&str>) -> Result<Vec<u8>, Error> {
    if !is_bitcode(&bytes) {
        return Ok(bytes);
    }
    let releases = (Dialect::OLDEST.release()..=Dialect::LATEST.release()).rev();
    let suffixes =
        std::iter::once(String::new()).chain(releases.map(|release| format!("-{release}")));
    let found = suffixes.flat_map(|suffix| {
        [(format!("llvm-dis{suffix}"), None), (format!("opt{suffix}"), Some("-S"))]
    });
    let mut complaint = None;
    for (program, flag) in own.map(|own| (own.to_owned(), Some("-S"))).into_iter().chain(found) {
        let Ok(finished) = process::run(Command::new(&program).args(flag), &bytes, LIMITS) else {
            continue;
        };
        match finished.ending {
            Ending::Exited(status) if status.success() => return Ok(finished.stdout),
            Ending::Interrupted => return Err(Error::Interrupted),
            _ => {
                let said = excerpt(&String::from_utf8_lossy(&finished.stderr));
                complaint.get_or_insert(format!("`{program}` cannot read this bitcode: {said}"));
            }
        }
    }
    let missing = "it is LLVM bitcode, and neither `llvm-dis` nor `opt` is on PATH; install LLVM's tools, such as with `apt install llvm` or `brew install llvm`";
    Err(Error::Format {
        path: name.into(),
        problem: complaint.unwrap_or_else(|| missing.to_owned()),
    })
}
