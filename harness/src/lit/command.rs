//! From the words of an `opt` in a test to a command that prints a module and touches only scratch files.

use std::path::{Component, Path, PathBuf};

use super::Skip;
use crate::external::arguments;
use crate::{Error, files};

/// The starts of flags that choose the output, or that print, view or run something beside it.
const DROPPED: &str = "disable-output thinlto- thin-link module-summary module-hash preserve-bc- print- filter-print-funcs filter-passes
    debug-only debug-pass stats time- exec-on-ir-change ir-dump-directory pass-remarks track-memory help version";

/// Where one test file's commands run.
pub(super) struct Place<'a> {
    /// Absolute.
    pub(super) test: &'a Path,
    pub(super) scratch: &'a Path,
}

pub(super) struct Command {
    /// Without the program, the input and the output.
    pub(super) flags: Vec<String>,
    pub(super) input: Option<String>,
    pub(super) output: Option<String>,
}

impl Place<'_> {
    /// Makes lit's substitutions in one word. It fails on those that a test suite defines for itself.
    pub(super) fn substitute(&self, word: &str) -> Result<String, Skip> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let folder = text(self.test.parent().unwrap_or(self.test));
        let known = [
            ("%", "%".to_owned()),
            ("basename_t", "test".to_owned()),
            ("{pathsep}", ":".to_owned()),
            ("s", text(self.test)),
            ("S", folder.clone()),
            ("p", folder),
            ("t", text(&self.scratch.join("test.tmp"))),
            ("T", text(self.scratch)),
        ];
        let (mut done, mut rest) = (String::new(), word);
        while let Some((start, after)) = rest.split_once('%') {
            let after = after.strip_prefix('/').unwrap_or(after);
            let is_whole = |name: &str, rest: &str| {
                matches!(name, "%" | "t") || !rest.starts_with(|c: char| c.is_ascii_alphabetic())
            };
            let found = known.iter().find_map(|(name, value)| {
                Some((value, after.strip_prefix(name).filter(|rest| is_whole(name, rest))?))
            });
            let (value, after) = found.ok_or_else(|| Skip::new("unknown substitution", word))?;
            (done, rest) = ([&done, start, value].concat(), after);
        }
        Ok(done + rest)
    }

    pub(super) fn command(&self, words: &[String]) -> Result<Result<Command, Skip>, Error> {
        let words =
            match words.iter().map(|word| self.substitute(word)).collect::<Result<Vec<_>, _>>() {
                Ok(words) => words,
                Err(skip) => return Ok(Err(skip)),
            };
        let mut command = Command { flags: vec!["-S".to_owned()], input: None, output: None };
        let (mut is_dropped, names_test) =
            (false, words.iter().any(|word| Path::new(word) == self.test));
        for argument in arguments(&words) {
            let (own, value) = (&words[argument.words], argument.value.unwrap_or_default());
            let is_file = value == "-"
                || value.contains('/')
                    && command.input.is_none()
                    && !names_test
                    && [".ll", ".bc", ".tmp"].iter().any(|part| value.contains(part));
            let was_dropped = std::mem::take(&mut is_dropped);
            match argument.name {
                None if value.starts_with('@') => {
                    return Ok(Err(Skip::new("response file", value)));
                }
                None if is_file || Path::new(value) == self.test => {
                    command.input = Some(value.to_owned())
                }
                // Any other word is the value of the flag before it.
                None if was_dropped => {}
                None => command.flags.push(self.confine(value)?),
                Some("o") => command.output = Some(value.to_owned()),
                Some("analyze") => return Ok(Err(Skip::new("analysis only", "-analyze"))),
                Some("passes" | "p") if value.contains('/') => {
                    return Ok(Err(Skip::new("the pipeline names a file", value)));
                }
                Some("S" | "f" | "debug") => {}
                Some(name)
                    if name.contains("view-")
                        || DROPPED.split_whitespace().any(|start| name.starts_with(start)) =>
                {
                    is_dropped = argument.value.is_none()
                }
                Some("load" | "load-pass-plugin") => command.flags.extend_from_slice(own),
                Some(name) if argument.value.is_some() => {
                    command.flags.push(format!("-{name}={}", self.confine(value)?))
                }
                Some(_) => command.flags.extend_from_slice(own),
            }
        }
        Ok(Ok(command))
    }

    /// Nothing tells whether `opt` reads or writes the file that a value names. So a path that leads
    /// out of the scratch folder is replaced by one inside it, with a copy of the file if there is one.
    fn confine(&self, value: &str) -> Result<String, Error> {
        let path = Path::new(value);
        let climbs = value
            .split([',', '='])
            .any(|part| Path::new(part).components().any(|part| part == Component::ParentDir));
        let is_rooted = value
            .split([',', '='])
            .any(|part| Path::new(part).has_root() && !Path::new(part).starts_with(self.scratch));
        if !climbs && !is_rooted {
            return Ok(value.to_owned());
        }
        let name = format!(
            "{:08x}-{}",
            xxhash_rust::xxh3::xxh3_64(value.as_bytes()) >> 32,
            path.file_name().unwrap_or_default().to_string_lossy()
        );
        let copy: PathBuf = self.scratch.join(name);
        if path.is_file() {
            files::write(&copy, files::read(path)?)?;
        }
        Ok(copy.to_string_lossy().into_owned())
    }
}
