//! Threads for checks that do not depend on each other.

use crate::Error;

/// Modules are read and printed with recursion that is bounded, but deeper than a thread's default allows.
pub(crate) const STACK: usize = 64 << 20;

pub(crate) fn pool(jobs: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK).build();
    pool.map_err(|cause| Error::Threads(std::io::Error::other(cause)))
}
