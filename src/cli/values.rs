//! Parsers of the values that several commands take.

use std::time::Duration;

use ir::Dialect;

/// A time: `30s`, `2m`, `1h 30m`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time =
        seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|time| !time.is_zero());
    // The cap keeps a deadline within what the clock can hold.
    let century = Duration::from_hours(100 * 365 * 24);
    time.map(|time| time.min(century))
        .ok_or_else(|| "expected a time above zero, such as 30s, 10m or 1h".to_owned())
}

/// The N of `--llvm N`.
pub fn dialect(text: &str) -> Result<Dialect, String> {
    text.parse()
        .ok()
        .and_then(Dialect::new)
        .ok_or_else(|| "expected a release of LLVM from 11 to 22".to_owned())
}
