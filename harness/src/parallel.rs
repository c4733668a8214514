//! Threads for checks that do not depend on each other.

use crate::Error;

/// Modules are read and printed with recursion that is bounded, but deeper than a thread's default allows.
pub(crate) const STACK: usize = 64 << 20;

pub(crate) fn pool(jobs: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK).build();
    pool.map_err(|cause| Error::Threads(std::io::Error::other(cause)))
}

/// The results in order, each made on a thread of its own if there are several.
pub(crate) fn each<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Result<Vec<R>, Error> {
    if let [only] = items {
        return Ok(vec![work(only)]);
    }
    let work = &work;
    std::thread::scope(|scope| {
        let start = |item| {
            std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || work(item))
        };
        let threads: Vec<_> =
            items.iter().map(start).collect::<Result<_, _>>().map_err(Error::Threads)?;
        let joined = threads.into_iter().map(|thread| thread.join());
        Ok(joined
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect())
    })
}
