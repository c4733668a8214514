//! The `optwitness` command.

mod allocator;
mod cli;

use std::process::ExitCode;

/// A campaign spends much of its time making and dropping small modules.
#[global_allocator]
static ALLOCATOR: allocator::Recycling = allocator::Recycling;

fn main() -> ExitCode {
    cli::main()
}
