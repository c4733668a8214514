//! Ctrl-C and SIGTERM. Children are in process groups of their own, so the terminal does not reach them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::status::INTERRUPTED;

static GRACEFUL: AtomicBool = AtomicBool::new(false);

pub fn install() {
    // Without a handler the default one still ends the process.
    let _ = ctrlc::set_handler(|| {
        harness::interrupt();
        if !GRACEFUL.swap(false, Ordering::Relaxed) {
            // Long enough for whoever waits on a child to kill it.
            std::thread::sleep(Duration::from_millis(100));
            std::process::exit(INTERRUPTED.into());
        }
    });
}

/// Leaves it to the command to end after the first Ctrl-C, which `harness::is_interrupted` shows.
pub fn end_gracefully() {
    GRACEFUL.store(true, Ordering::Relaxed);
}
