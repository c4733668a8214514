//! Ctrl-C, SIGTERM and SIGHUP. Children are in process groups of their own, so the terminal does not reach them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::status::INTERRUPTED;

static GRACEFUL: AtomicBool = AtomicBool::new(false);

pub fn install() {
    // Without a handler the default one still ends the process.
    let _ = ctrlc::set_handler(end);
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        let wanted = [SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
        if let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) {
            let _ =
                std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| end()));
        }
    }
}

/// A handler would undo `nohup`. Where there is no `/proc` to ask, the signal is left alone.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_none_or(|mask| mask >> (signal - 1) & 1 == 1)
}

fn end() {
    harness::interrupt();
    if !GRACEFUL.swap(false, Ordering::Relaxed) {
        // Long enough for whoever waits on a child to kill it.
        std::thread::sleep(Duration::from_millis(100));
        std::process::exit(INTERRUPTED.into());
    }
}

/// Leaves it to the command to end after the first Ctrl-C, which `harness::is_interrupted` shows.
pub fn end_gracefully() {
    GRACEFUL.store(true, Ordering::Relaxed);
}
