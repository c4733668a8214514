//! The options of a check. A field here is a flag of `check` and a field of `serve`'s request.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ir::Module;
use oracle::{Deadline, Invocation, Options};

use crate::Error;
use crate::prove::Solver;

#[derive(Clone, Debug, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// The most inputs to make up after the first few; each changed function gets at least a fortieth
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().inputs))]
    pub inputs: u32,
    /// The most instructions for one run
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().fuel))]
    pub fuel: u64,
    /// Stop after this long, such as 30s; what was not compared by then is inconclusive
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME", value_parser = crate::text::duration))]
    #[serde(deserialize_with = "time")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value", extend("type" = ["number", "string", "null"])))]
    pub time: Option<Duration>,
    /// Exit with 3 if any function is inconclusive, even if others agree
    #[cfg_attr(feature = "clap", arg(long))]
    pub strict: bool,
    /// After testing, try to prove each function with an SMT solver
    #[cfg_attr(feature = "clap", arg(long))]
    pub prove: bool,
    /// The solver's program [default: z3, bitwuzla or cvc5 on the PATH]
    #[cfg_attr(feature = "clap", arg(long, value_name = "PROGRAM", requires = "prove"))]
    #[serde(skip)]
    pub solver: Option<PathBuf>,
    /// The solver's time for each function [default: 20s]
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME", value_parser = crate::text::duration, requires = "prove"))]
    #[serde(deserialize_with = "time")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value", extend("type" = ["number", "string", "null"])))]
    pub solver_time: Option<Duration>,
    /// Write the solver's queries to this folder
    #[cfg_attr(feature = "clap", arg(long, value_name = "DIR", requires = "prove"))]
    #[serde(skip)]
    pub dump_smt: Option<PathBuf>,
    /// No entry that leads to more instructions is proved.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub largest_proof: Option<usize>,
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(skip)]
    pub limits: InputLimits,
    /// What `main` gets as a program. The command line reads it from files, which a request must not.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub program: Invocation,
    /// Stop at the first witness, as only the verdict on the module is wanted.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub first_witness: bool,
    /// The source's profile is true already, so `profile` measures none.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub measured: bool,
}

/// What inputs must not hold. A finding keeps this, as another input may show another fault.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
pub struct InputLimits {
    /// Put no undef in arguments, memory or the results of unknown functions
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disable_undef_input: bool,
    /// Put no poison there
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disable_poison_input: bool,
}

impl InputLimits {
    /// The flags that say so.
    pub fn words(self) -> impl Iterator<Item = String> {
        let flags = [(self.disable_undef_input, "undef"), (self.disable_poison_input, "poison")];
        flags.into_iter().filter(|flag| flag.0).map(|flag| format!("--disable-{}-input", flag.1))
    }

    /// What either rules out.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            disable_undef_input: self.disable_undef_input || other.disable_undef_input,
            disable_poison_input: self.disable_poison_input || other.disable_poison_input,
        }
    }
}

#[cfg(feature = "clap")]
fn symbol(name: &str) -> Result<String, std::convert::Infallible> {
    Ok(name.strip_prefix('@').unwrap_or(name).to_owned())
}

/// A number of seconds, or a string as `--time` takes.
fn time<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let value: serde_json::Value = serde::Deserialize::deserialize(deserializer)?;
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    crate::text::duration(&text).map(Some).map_err(serde::de::Error::custom)
}

impl Default for Settings {
    fn default() -> Self {
        let Options { entries, profile, seed, inputs, fuel, strict, .. } = Options::default();
        Self {
            entries,
            profile,
            seed,
            inputs,
            fuel,
            strict,
            time: None,
            prove: false,
            solver: None,
            solver_time: None,
            dump_smt: None,
            largest_proof: None,
            limits: InputLimits::default(),
            program: Invocation::default(),
            first_witness: false,
            measured: false,
        }
    }
}

impl Settings {
    /// For a generated case: little fuel, and this many inputs after the first few.
    pub fn campaign(inputs: u32) -> Self {
        Self { inputs, fuel: Options::campaign().fuel, first_witness: true, ..Self::default() }
    }

    /// With `prove`, as much of a proof as a case of a campaign is worth.
    pub(crate) fn proving(self, prove: bool) -> Self {
        Self { prove, solver_time: Some(Duration::from_secs(2)), largest_proof: Some(60), ..self }
    }

    /// The solver, if one is to be asked.
    pub(crate) fn solver(&self) -> Result<Option<Solver>, Error> {
        self.prove
            .then(|| Solver::find(self.solver.as_deref(), self.dump_smt.as_deref()))
            .transpose()
    }

    /// The time starts now.
    pub(crate) fn oracle_options(&self) -> Options {
        let mut options = Options::default();
        (options.seed, options.inputs, options.fuel) = (self.seed, self.inputs, self.fuel);
        (options.entries, options.profile) = (self.entries.clone(), self.profile);
        (options.strict, options.every_function) = (self.strict, !self.first_witness);
        options.program.clone_from(&self.program);
        if let Some(end) = self.time.map(|time| Instant::now() + time) {
            options.deadline = Deadline::new(move || Instant::now() >= end);
        }
        options.undef_input = !self.limits.disable_undef_input;
        options.poison_input = !self.limits.disable_poison_input;
        options
    }

    /// When work that starts now must end, if it is to take `longest` at most.
    pub fn deadline_within(&self, longest: Duration) -> Instant {
        Instant::now() + self.time.map_or(longest, |time| time.min(longest))
    }

    /// The same settings, for work that starts now and must end by `deadline`.
    #[must_use]
    pub fn until(&self, deadline: Instant) -> Self {
        Self {
            time: self.time.map(|_| deadline.saturating_duration_since(Instant::now())),
            ..self.clone()
        }
    }

    /// Gives the source a true profile, if the check needs one. Returns whether it did.
    pub(crate) fn measure_profile(&self, source: &mut Cow<'_, Module>, options: &Options) -> bool {
        (self.profile && !self.measured) && oracle::measure_profile(source.to_mut(), options)
    }
}
