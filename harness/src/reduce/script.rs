//! A script that says whether a module is interesting, by llvm-reduce's convention.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use ir::Dialect;

use crate::external::excerpt;
use crate::process::{self, Ending, Limits};
use crate::shell::quote;
use crate::{Error, External, files};

/// Without a timeout of the user's, the first run may take this long, and later ones so many times as long as it did.
const FIRST_TIMEOUT: Duration = Duration::from_hours(1);
const TIMEOUT_FACTOR: u32 = 5;

/// It gets the file as its last argument, and exits with 0 if the module is interesting.
#[derive(Clone, Debug)]
pub struct Script {
    words: Vec<String>,
    /// Unless it is given, the first run sets it.
    timeout: Option<Duration>,
    pub(super) dialect: Dialect,
}

impl Script {
    /// `command` is the path of a program, or else a command line that is split as a shell would.
    pub fn new(
        command: &str,
        arguments: &[String],
        timeout: Option<Duration>,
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

    pub(super) fn run_first(&mut self, text: &[u8]) -> Result<Result<(), String>, Error> {
        let started = Instant::now();
        let seen = self.run(text, None);
        self.timeout
            .get_or_insert(External::DEFAULT_TIMEOUT.max(started.elapsed() * TIMEOUT_FACTOR));
        seen
    }

    /// The inner error says how the script turned the module down. `left` is what the reduction has of its time.
    pub(super) fn run(
        &self,
        text: &[u8],
        left: Option<Duration>,
    ) -> Result<Result<(), String>, Error> {
        let timeout = self.timeout.unwrap_or(FIRST_TIMEOUT);
        let time = left.map_or(timeout, |left| left.min(timeout));
        let folder = files::scratch_folder()?;
        let path = folder.path().join("candidate.ll");
        std::fs::write(&path, text).map_err(Error::file("write", &path))?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).arg(&path);
        let finished = process::run(&mut command, b"", Limits { time, output: 64 << 20 }).map_err(
            |cause| {
                let hint = if cause.kind() == std::io::ErrorKind::PermissionDenied {
                    "; `chmod +x` makes it executable"
                } else {
                    ""
                };
                Error::Command {
                    command: quote(&self.words),
                    problem: format!("cannot be started: {cause}{hint}"),
                }
            },
        )?;
        Ok(Err(match finished.ending {
            Ending::Exited(status) if status.success() => return Ok(Ok(())),
            Ending::Interrupted => return Err(Error::Interrupted),
            Ending::TimedOut if time < timeout => {
                return Err(Error::Unfinished("the time ran out"));
            }
            Ending::TimedOut => {
                format!("no answer after {timeout:?}; --timeout raises the limit")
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
