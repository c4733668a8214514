//! Many cases in one module, so that one process serves them all.

use ir::Module;

use crate::{Breakage, Error, External, Optimized};

pub(super) type Outcome = Result<Result<Optimized, Breakage>, Error>;

pub(super) fn optimize(
    external: &External,
    sources: &[&Module],
    is_over: &dyn Fn() -> bool,
    deliver: &mut dyn FnMut(usize, Outcome) -> Result<(), Error>,
) -> Result<(), Error> {
    sources
        .iter()
        .enumerate()
        .take_while(|_| !is_over())
        .try_for_each(|(index, source)| deliver(index, external.optimize(source, None)))
}
