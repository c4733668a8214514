//! Did the optimizer change what the program does? Fuzzing and differential testing for LLVM IR.
//!
//! Modules go in and out as LLVM's own text, so an optimizer needs none of this crate's types.
//! [`check`] gives a verdict on a pair of modules:
//!
//! ```
//! let source = "define i8 @f(i8 %x) {\n  %y = sdiv i8 %x, 2\n  ret i8 %y\n}";
//! let target = "define i8 @f(i8 %x) {\n  %y = ashr i8 %x, 1\n  ret i8 %y\n}";
//! let report = optwitness::check(source, target)?;
//! assert_eq!(report.verdict(), optwitness::Verdict::Counterexample);
//! assert_eq!(report.kind(), Some("value"));
//! # Ok::<(), optwitness::Error>(())
//! ```
//!
//! A [`Case`] is a generated module, for a fuzz target or a property test:
//!
//! ```
//! # fn my_optimizer(text: &str) -> String { optwitness::optimize(text, "ipsccp", &[]).unwrap() }
//! for seed in 0..20 {
//!     let case = optwitness::Case::from_seed(seed);
//!     case.check(&my_optimizer(case.text())).assert_no_counterexample();
//! }
//! ```
//!
//! [`reduce()`] cuts a failing module down to a few instructions.
//!
//! Use `default-features = false` to leave out the command line and its dependencies.

#![warn(missing_docs)]

mod api;

pub use api::{
    Case, Error, Function, Generator, Reduction, Report, Verdict, check, optimize, reduce, verify,
};
