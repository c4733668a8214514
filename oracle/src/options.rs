//! How hard to look.

use interpreter::Deadline;

use crate::input::Invocation;

/// The effort and scope of a check. All budgets but the deadline count work, so without one a
/// verdict depends on the two modules and these options alone.
///
/// Every check starts with the same few inputs, which are all that
/// [`campaign`](Options::campaign) tries. So what that finds, the default finds too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Seeds the choice of inputs.
    pub seed: u64,
    /// The most inputs to try after the first few, but each entry that can reach a change gets a
    /// fortieth of them however many there are. With 0, entries that cannot reach a
    /// change are left out, and small input spaces are not enumerated.
    pub inputs: u32,
    /// The most instructions for one run, which only `main` as a program is given. Entries that end
    /// on no input with little fuel share a thirty-second of it.
    pub fuel: u64,
    /// The functions to call. If empty, every function that is visible outside the module.
    pub entries: Vec<String>,
    /// Also ask whether the target's profile is true, if the source's is.
    pub profile: bool,
    /// Whether an input may hold undef, and poison, where no attribute forbids it.
    pub undef_input: bool,
    pub poison_input: bool,
    /// Go on after the first witness, to give every function a verdict.
    pub every_function: bool,
    /// The module is inconclusive if any function is.
    pub strict: bool,
    /// What `main` gets when it runs as a program.
    pub program: Invocation,
    /// Ends the check, which then reports on what it has compared.
    pub deadline: Deadline,
}

impl Options {
    /// Cheap enough for thousands of modules a second.
    pub fn campaign() -> Self {
        Self { inputs: 0, fuel: 200_000, every_function: false, ..Self::default() }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 0,
            inputs: 6000,
            fuel: 1_000_000_000,
            entries: Vec::new(),
            profile: false,
            undef_input: true,
            poison_input: true,
            every_function: true,
            strict: false,
            program: Invocation::default(),
            deadline: Deadline::default(),
        }
    }
}
