//! The arguments that say what code to generate.

use generator::{Aim, Without};

#[derive(clap::Args)]
#[group(skip)]
pub struct AimArgs {
    /// What to generate much of, comma-separated: passes of LLVM, opcodes, intrinsics, `everything`, or the
    /// families programs, peepholes, vectors, branches, loops, memory and library
    #[arg(long, value_name = "A", value_parser = Aim::parse)]
    pub aim: Option<Aim>,
    /// What to leave out, comma-separated: opcodes, intrinsics, types, features or families
    #[arg(long, value_name = "W", value_parser = Without::parse)]
    pub without: Option<Without>,
}
