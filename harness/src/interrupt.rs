//! The request, usually from Ctrl-C, that all work end soon.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static DEFERRED: Cell<bool> = const { Cell::new(false) };
}

/// Kills running children, and makes campaigns and reductions return what they have.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed) && !DEFERRED.get()
}

/// Does a short piece of work to its end, even after an interrupt.
pub(crate) fn deferred<T>(work: impl FnOnce() -> T) -> T {
    DEFERRED.set(true);
    let result = work();
    DEFERRED.set(false);
    result
}
