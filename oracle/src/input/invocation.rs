//! What `main` is given when it runs as a program.

use std::collections::BTreeMap;
use std::sync::Arc;

use interpreter::{Machine, Run};
use serde::{Deserialize, Serialize};

use super::is_default;
use super::text::count;
use crate::pair::names::escape;

/// The arguments, the standard input and the files of a program. It holds their contents, and no
/// path in it is ever opened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Invocation {
    /// The words of `argv` after the first.
    #[serde(skip_serializing_if = "is_default")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub stdin: Bytes,
    /// Where `stdin` came from, for the commands in a report.
    #[serde(skip_serializing_if = "is_default")]
    pub stdin_path: Option<String>,
    /// By path.
    #[serde(skip_serializing_if = "is_default")]
    pub files: BTreeMap<String, Bytes>,
}

/// In JSON, a string if they are UTF-8, and else an array of numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "Spelling", into = "Spelling")]
pub struct Bytes(Option<Arc<[u8]>>);

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a string or an array of bytes")]
enum Spelling {
    Text(String),
    Numbers(Vec<u8>),
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        // Nearly every input has none, and is then made and copied without touching a counter.
        Self((!bytes.is_empty()).then(|| bytes.into()))
    }
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl From<Spelling> for Bytes {
    fn from(spelling: Spelling) -> Self {
        match spelling {
            Spelling::Text(text) => text.into_bytes().into(),
            Spelling::Numbers(bytes) => bytes.into(),
        }
    }
}

impl From<Bytes> for Spelling {
    fn from(bytes: Bytes) -> Self {
        String::from_utf8(bytes.to_vec())
            .map_or_else(|error| Self::Numbers(error.into_bytes()), Self::Text)
    }
}

impl Invocation {
    pub fn is_empty(&self) -> bool {
        is_default(self)
    }

    pub fn argv(&self) -> Vec<&[u8]> {
        ["main"]
            .into_iter()
            .chain(self.args.iter().map(String::as_str))
            .map(str::as_bytes)
            .collect()
    }

    /// Gives the machine's run the standard input and the files.
    pub fn host(&self, machine: &mut Machine<'_>) -> Run<()> {
        let files: Vec<_> =
            self.files.iter().map(|(path, data)| (path.as_bytes(), &**data)).collect();
        machine.host(&self.stdin, &files)
    }

    /// The flags that give `optwitness run` the arguments and the files.
    pub(crate) fn flags(&self) -> Vec<String> {
        let args = self.args.iter().map(|arg| format!("--arg={arg}"));
        args.chain(self.files.keys().map(|path| format!("--file={path}"))).collect()
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let size = |data: &Bytes| count(data.len() as u64, "byte");
        let quoted = |text: &String| format!("\"{}\"", escape(text.as_bytes()));
        let args =
            (1..).zip(&self.args).map(|(index, arg)| format!("argv[{index}] is {}", quoted(arg)));
        let stdin = (!self.stdin.is_empty()).then(|| format!("stdin holds {}", size(&self.stdin)));
        let files = self
            .files
            .iter()
            .map(|(path, data)| format!("the file {} holds {}", quoted(path), size(data)));
        args.chain(stdin).chain(files).collect()
    }
}
