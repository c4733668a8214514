//! An SMT solver as a process, which reads one script and ends.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use crate::process::{self, Ending, Limits};
use crate::{Error, files};

/// In the order in which they are looked for, each with what makes it read SMT-LIB from stdin.
const SOLVERS: [(&str, &[&str]); 3] = [
    ("z3", &["-smt2", "-in"]),
    ("bitwuzla", &["--lang", "smt2"]),
    ("cvc5", &["--lang", "smt2", "--fp-exp"]),
];
const MOST_KILOBYTES: u64 = 4 << 20;
const MOST_OUTPUT: usize = 16 << 20;

pub struct Solver {
    program: PathBuf,
    /// Its row of [`SOLVERS`], if its file is named like one.
    kind: Option<(&'static str, &'static [&'static str])>,
    dump: Option<PathBuf>,
    deadline: Instant,
    /// What went wrong that is no matter of the solver's.
    pub(super) error: Option<Error>,
}

impl Solver {
    /// The one that is named, or the first on the PATH. Scripts are also written to the folder `dump`.
    pub fn find(named: Option<&Path>, dump: Option<&Path>) -> Result<Self, Error> {
        let program = match named {
            Some(name) => which::which(name).map_err(|_| Error::NoSolver(Some(name.to_owned())))?,
            None => SOLVERS
                .iter()
                .find_map(|row| which::which(row.0).ok())
                .ok_or(Error::NoSolver(None))?,
        };
        dump.map(files::make_folder).transpose()?;
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let kind = SOLVERS.into_iter().find(|row| name.starts_with(row.0));
        Ok(Self {
            program,
            kind,
            dump: dump.map(Path::to_owned),
            deadline: Instant::now(),
            error: None,
        })
    }

    /// The time for all questions from now on.
    pub fn allow(&mut self, time: Duration) {
        self.deadline = Instant::now() + time;
    }

    fn command(&self) -> Command {
        let mut command =
            Command::new(if cfg!(unix) { Path::new("/bin/sh") } else { &self.program });
        if cfg!(unix) {
            // It fails where the limit is lower already, or the system has none.
            command
                .args([
                    "-c",
                    &format!("ulimit -v {MOST_KILOBYTES} 2>/dev/null; exec \"$0\" \"$@\""),
                ])
                .arg(&self.program);
        }
        command.args(self.kind.map_or(&[][..], |kind| kind.1));
        command
    }
}

impl prover::Solver for Solver {
    fn solve(&mut self, script: &str) -> Result<String, String> {
        const TIMED_OUT: &str = "the solver ran out of time; see `--solver-time`";
        if let Some(folder) = &self.dump {
            let path = folder.join(format!("{:016x}.smt2", xxh3_64(script.as_bytes())));
            log::info!("asking {}", path.display());
            self.error = self.error.take().or(files::write(&path, script).err());
        }
        let started = Instant::now();
        let time = self.deadline.checked_duration_since(started).ok_or(TIMED_OUT)?;
        let finished = process::run(
            &mut self.command(),
            script.as_bytes(),
            Limits { time, output: MOST_OUTPUT },
        )
        .map_err(|cause| format!("cannot run the solver: {cause}"))?;
        let [stdout, stderr] =
            [&finished.stdout, &finished.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        log::debug!(
            "{} bytes of SMT-LIB took {:.3?}: {:?}",
            script.len(),
            started.elapsed(),
            stdout.lines().next()
        );
        // z3 exits with 1 when it is asked for the values of a model that does not exist.
        let lacks_model = script.contains("(get-value")
            && stdout.starts_with("unsat")
            && [&stdout, &stderr]
                .iter()
                .any(|said| said.contains("model") || said.contains("value"));
        match finished.ending {
            Ending::Exited(status)
                if status.success() && !stdout.trim().is_empty()
                    || status.code() == Some(1) && lacks_model =>
            {
                Ok(stdout.into_owned())
            }
            Ending::Exited(status) => {
                let line = stderr.lines().chain(stdout.lines()).next().unwrap_or_default();
                let said: String = line.chars().take(200).collect();
                Err(format!("the solver gave no answer ({status}) {}", said.escape_debug())
                    .trim_end()
                    .into())
            }
            Ending::TimedOut => Err(TIMED_OUT.into()),
            Ending::Flooded => Err("the solver wrote too much".into()),
            Ending::Interrupted => {
                self.error = Some(Error::Interrupted);
                Err("interrupted".into())
            }
        }
    }

    fn is_z3(&self) -> bool {
        self.kind.is_some_and(|kind| kind.0 == "z3")
    }
}
