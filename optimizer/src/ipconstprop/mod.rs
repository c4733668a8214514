//! Not written yet.

pub(crate) mod faults;

pub(crate) fn run(_module: &mut ir::Module, _run: crate::report::Run) {}
