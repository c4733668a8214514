//! Tests against real LLVM and the host's C library. `cargo test -- --ignored` runs them.

mod docs;
mod guards;
mod hunt;
mod pipelines;
#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "the tests of the command line use the rest")]
mod support;
mod table;
