//! Tests of the command line: a module for each command.

mod batches;
mod check;
mod corpus;
mod external;
mod fuzz;
mod generate;
mod logging;
mod opt;
mod programs;
mod properties;
mod prove;
mod reduce;
mod run;
mod serve;
mod steps;
mod stored;
mod support;
mod triage;
mod unwritable;
