//! A program that shows a finding natively.

pub(super) struct Driver {
    pub(super) text: String,
    pub(super) before: String,
    pub(super) after: String,
}

pub(super) fn build(
    _: &ir::Module,
    _: &ir::Module,
    _: &oracle::Input,
    _: ir::Dialect,
) -> Option<Driver> {
    None
}
