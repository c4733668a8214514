//! The `optwitness` command.

mod cli;

use std::process::ExitCode;

/// A campaign spends much of its time making and dropping small modules.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::main()
}
