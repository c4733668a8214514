//! `-v`. Campaigns and reductions log at `info`, each check at `debug`, and each input at `trace`.

use std::io::Write;
use std::time::Instant;

use log::LevelFilter::{Debug, Info, Trace};

/// One `-v` shows the command's own steps, which for a command that `runs_many` checks are not those.
pub fn install(verbose: u8, runs_many: bool) {
    let level = match (verbose, runs_many) {
        (0, _) => return,
        (1, true) => Info,
        (1, false) | (2, true) => Debug,
        _ => Trace,
    };
    let started = Instant::now();
    env_logger::Builder::new()
        .filter_level(level)
        .format(move |out, record| {
            // Names from a module must not steer the terminal.
            let message = record.args().to_string().replace(char::is_control, " ");
            writeln!(out, "[{:.3}s] {message}", started.elapsed().as_secs_f64())
        })
        .init();
}
