//! The options of a check. A field here is a flag of `check` and a field of `serve`'s request.

use std::borrow::Cow;

use ir::Module;
use oracle::Options;

#[derive(Clone, Debug, serde::Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
pub struct Settings {
    /// Call only this function, even an internal one; may be repeated
    #[cfg_attr(feature = "clap", arg(long = "entry", value_name = "F", value_parser = symbol))]
    pub entries: Vec<String>,
    /// Also ask whether a true profile stays true; with an optimizer, one is measured first
    #[cfg_attr(feature = "clap", arg(long))]
    pub profile: bool,
    /// Seeds the choice of inputs
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().seed))]
    pub seed: u64,
    /// The most inputs to make up after the first few
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().inputs))]
    pub inputs: u32,
    /// The most instructions for one run
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().fuel))]
    pub fuel: u64,
    /// The source's profile is true already, so `profile` measures none.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub measured: bool,
}

#[cfg(feature = "clap")]
fn symbol(name: &str) -> Result<String, std::convert::Infallible> {
    Ok(name.strip_prefix('@').unwrap_or(name).to_owned())
}

impl Default for Settings {
    fn default() -> Self {
        let Options { entries, profile, seed, inputs, fuel, .. } = Options::default();
        Self { entries, profile, seed, inputs, fuel, measured: false }
    }
}

impl Settings {
    /// For a generated case: little fuel, and this many inputs after the first few.
    pub fn campaign(inputs: u32) -> Self {
        Self { inputs, fuel: Options::campaign().fuel, ..Self::default() }
    }

    pub(crate) fn oracle_options(&self) -> Options {
        let mut options = Options::default();
        (options.seed, options.inputs, options.fuel) = (self.seed, self.inputs, self.fuel);
        (options.entries, options.profile) = (self.entries.clone(), self.profile);
        options
    }

    /// Gives the source a true profile, if the check needs one. Returns whether it did.
    pub(crate) fn measure_profile(&self, source: &mut Cow<'_, Module>) -> bool {
        (self.profile && !self.measured)
            && oracle::measure_profile(source.to_mut(), &self.oracle_options())
    }
}
