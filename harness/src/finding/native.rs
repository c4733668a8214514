//! Builds a finding's driver with the user's clang, and runs it with the source and with the target.

use std::process::Command;
use std::time::Duration;

use oracle::Driver;

use super::{AFTER, BEFORE, DRIVER};
use crate::process::{self, Limits};
use crate::{Error, files};

const BUILD: Limits = Limits { time: Duration::from_secs(30), output: 1 << 20 };
const RUN: Limits = Limits { time: Duration::from_secs(5), output: 1 << 20 };

/// A C compiler that reads LLVM IR.
#[derive(Clone, Debug)]
pub struct Clang(std::path::PathBuf);

impl Clang {
    pub fn new(program: &str) -> Result<Self, Error> {
        let unusable = |cause| Error::Command {
            command: program.to_owned(),
            problem: format!("cannot be started: {cause}"),
        };
        process::run(Command::new(program).arg("--version"), b"", BUILD).map_err(unusable)?;
        // It runs in another folder.
        let path = if program.contains('/') {
            std::path::absolute(program).map_err(unusable)?
        } else {
            program.into()
        };
        Ok(Self(path))
    }

    /// Whether the source prints what the interpreter predicts, and the target something else.
    /// `None` if either does not build. `contents` are the finding's files.
    pub(super) fn confirms(
        &self,
        driver: &Driver,
        contents: &[(&str, Vec<u8>)],
    ) -> Result<Option<bool>, Error> {
        let scratch = files::scratch_folder()?;
        let folder = scratch.path().join("finding");
        files::write_folder(&folder, contents)?;
        let printed = |module| {
            let mut build = Command::new(&self.0);
            build.args(["-w", DRIVER, module, "-lm", "-o", "program"]).current_dir(&folder);
            process::run(&mut build, b"", BUILD).ok().filter(|built| built.succeeded())?;
            let ran =
                process::run(Command::new(folder.join("program")).current_dir(&folder), b"", RUN)
                    .ok()?;
            Some(ran.stdout)
        };
        Ok(printed(BEFORE)
            .zip(printed(AFTER))
            .map(|(before, after)| before == driver.before.as_bytes() && after != before))
    }
}
