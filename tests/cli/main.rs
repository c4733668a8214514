//! Tests of the command line: a module for each command.

mod check;
mod generate;
mod opt;
mod reduce;
mod run;
mod serve;
mod support;
