//! Parsers of the values that several commands take.

pub use harness::text::duration;
use ir::Dialect;

/// The N of `--llvm N`.
pub fn dialect(text: &str) -> Result<Dialect, String> {
    text.parse()
        .ok()
        .and_then(Dialect::new)
        .ok_or_else(|| "expected a release of LLVM from 11 to 22".to_owned())
}

#[derive(clap::Args)]
pub struct Jobs {
    /// How much to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }
}
