//! A script that says whether a module is interesting, by llvm-reduce's convention.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use ir::Dialect;

use crate::external::excerpt;
use crate::process::{self, Ending, Limits};
use crate::shell::quote;
use crate::{Error, files};

/// It gets the file as its last argument, and exits with 0 if the module is interesting.
#[derive(Clone, Debug)]
pub struct Script {
    words: Vec<String>,
    timeout: Duration,
    pub(super) dialect: Dialect,
}

impl Script {
    /// `command` is the path of a program, or else a command line that is split as a shell would.
    pub fn new(
        command: &str,
        arguments: &[String],
        timeout: Duration,
        dialect: Dialect,
    ) -> Result<Self, Error> {
        let words = if Path::new(command).is_file() {
            Some(vec![command.to_owned()])
        } else {
            shlex::split(command)
        };
        let mut words = words.filter(|words| !words.is_empty()).ok_or_else(|| Error::Command {
            command: command.to_owned(),
            problem: "is neither a file nor a command line".to_owned(),
        })?;
        // A bare name would be looked for only on the PATH.
        if Path::new(&words[0]).is_file() && Path::new(&words[0]).components().count() == 1 {
            words[0].insert_str(0, "./");
        }
        words.extend_from_slice(arguments);
        Ok(Self { words, timeout, dialect })
    }

    /// The program and its arguments, without the file.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The inner error says how the script turned the module down.
    pub(super) fn run(&self, text: &[u8]) -> Result<Result<(), String>, Error> {
        let folder = files::scratch_folder()?;
        let path = folder.path().join("candidate.ll");
        std::fs::write(&path, text).map_err(Error::file("write", &path))?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).arg(&path);
        let finished =
            process::run(&mut command, b"", Limits { time: self.timeout, output: 64 << 20 })
                .map_err(|cause| {
                    let hint = if cause.kind() == std::io::ErrorKind::PermissionDenied {
                        "; `chmod +x` makes it executable"
                    } else {
                        ""
                    };
                    Error::Command {
                        command: quote(&self.words),
                        problem: format!("cannot be started: {cause}{hint}"),
                    }
                })?;
        Ok(Err(match finished.ending {
            Ending::Exited(status) if status.success() => return Ok(Ok(())),
            Ending::Interrupted => return Err(Error::Interrupted),
            Ending::TimedOut => {
                format!("no answer after {:?}; --timeout raises the limit", self.timeout)
            }
            Ending::Flooded => "it floods its output".to_owned(),
            Ending::Exited(status) => {
                let said = excerpt(&String::from_utf8_lossy(&finished.stderr));
                let lines: String = said.lines().take(10).flat_map(|line| ["\n  ", line]).collect();
                format!("{status}, where 0 means interesting{lines}")
            }
        }))
    }
}
