//! Tests of the machine through its public interface: a module for each topic.

mod arithmetic;
mod audit;
mod calls;
mod choices;
mod fast;
mod library;
mod memory;
mod promises;
mod properties;
mod support;
