//! Progress on stderr: a live line on a terminal, and plain lines anywhere else.
//!
//! It only observes: no result depends on whether or when it is shown.

mod campaign;
mod counter;
mod reduction;

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub use self::campaign::CampaignProgress;
pub use self::counter::Counter;
pub use self::reduction::ReductionProgress;

/// The least time between two plain lines.
const PAUSE: Duration = Duration::from_secs(5);

/// A live line that is cleared when it is dropped, if stderr can show one and has no log.
fn spinner(message: &'static str) -> Option<ProgressBar> {
    let is_live = io::stderr().is_terminal()
        && !log::log_enabled!(log::Level::Info)
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb");
    is_live.then(|| {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new_spinner()
            .with_style(style)
            .with_message(message)
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        bar
    })
}
