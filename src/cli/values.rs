//! Parsers of the values that several commands take.

use harness::finding::Clang;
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
    /// For a user's script, which may not be safe to run twice at once.
    pub fn count_if_given(&self) -> usize {
        self.jobs.map_or(1, usize::from)
    }

    pub fn count(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }
}

#[derive(clap::Args)]
pub struct Native {
    /// Build and run each finding's driver with this clang, and record whether it shows the difference
    #[arg(long, value_name = "CLANG", num_args = 0..=1, require_equals = true, default_missing_value = "clang")]
    native: Option<String>,
}

impl Native {
    pub fn clang(&self) -> Result<Option<Clang>, harness::Error> {
        self.native.as_deref().map(Clang::new).transpose()
    }
}
