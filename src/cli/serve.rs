//! Not written yet.

use std::process::ExitCode;

use super::Error;

/// Not written yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<ExitCode, Error> {
    Err(Error::new("not written yet"))
}
