//! One check: a source, where its target comes from, and how hard to look.
//!
//! Every verdict of a command, the library, a campaign or the reducer comes from [`Request::run`],
//! so they cannot disagree. What is wrong with a target counts against the optimizer, and is in the
//! [`Trial`]. An [`Error`] says that nothing was learnt about the optimizer.

pub mod json;
mod settings;
mod trial;

use std::borrow::Cow;
use std::time::Instant;

use ir::{Dialect, Module};
use log::debug;
use oracle::Input;

pub use self::settings::{InputLimits, Settings};
pub use self::trial::{Outcome, Symptom, Trial};
use crate::prove;
use crate::{Breakage, Error, Optimized, Optimizer};

/// Where the target of a check comes from.
#[expect(clippy::large_enum_variant, reason = "it is only passed to one request")]
pub enum Target<'a> {
    /// A module's text, and the release that wrote it. Without one, any release's rules will do.
    Text(Vec<u8>, Option<Dialect>),
    /// What an optimizer makes of the source, with the source's clean text if there is one.
    Optimize(&'a Optimizer, Option<&'a [u8]>),
    /// What an optimizer has already made of the source.
    Made(Result<Optimized, Breakage>),
    /// The source's own `@tgt`, in place of its `@src`.
    Pair,
}

pub struct Request<'a, 'b> {
    source: Cow<'a, Module>,
    target: Target<'b>,
    settings: &'b Settings,
    input: Option<&'b Input>,
}

impl<'a, 'b> Request<'a, 'b> {
    /// The source must verify.
    pub fn new(source: &'a Module, target: Target<'b>, settings: &'b Settings) -> Self {
        Self { source: Cow::Borrowed(source), target, settings, input: None }
    }

    /// Tries only this input, if there is one, in place of a search.
    pub fn replaying(self, input: Option<&'b Input>) -> Self {
        Self { input, ..self }
    }

    pub fn run(self) -> Result<Trial<'a>, Error> {
        let Self { mut source, target, settings, input } = self;
        let mut options = settings.oracle_options();
        for name in &mut options.entries {
            let found =
                oracle::find_symbol(&source, name).filter(|found| !source.is_declaration(found.0));
            *name = found.ok_or_else(|| Error::NoEntry(name.clone()))?.1;
        }
        if !options.program.is_empty() && !oracle::is_program(&source, &options) {
            return Err(Error::NoProgram);
        }
        let started = Instant::now();
        let solver = if input.is_none() { settings.solver()? } else { None };
        let made = match target {
            Target::Text(text, dialect) => Optimized::from_text(text, dialect),
            Target::Optimize(optimizer, text) => {
                let is_measured = settings.measure_profile(&mut source, &options);
                optimizer.optimize_within(settings.time, &source, text.filter(|_| !is_measured))?
            }
            Target::Made(made) => made,
            Target::Pair => {
                let (module, pairs) = oracle::split_pair(&source).ok_or(Error::NoPair)?;
                if options.entries.is_empty() {
                    options.entries = pairs;
                }
                Ok(Optimized { module, text: None, fired: Vec::new() })
            }
        };
        let mut outcome = made.map_or_else(Outcome::Broken, |target| {
            let sizes = || [&*source, &target.module].map(Module::instruction_count);
            debug!("comparing source and target: {} and {} instructions", sizes()[0], sizes()[1]);
            let report = Box::new(match input {
                Some(input) => oracle::replay(&source, &target.module, input, &options),
                None => oracle::check(&source, &target.module, &options),
            });
            Outcome::Judged { target, report }
        });
        if let (Some(mut solver), Outcome::Judged { target, report }) = (solver, &mut outcome) {
            prove::improve(
                report,
                [&source, &target.module],
                (settings, &options),
                &mut solver,
                started,
            )?;
        }
        let trial = Trial { source, outcome, blame: Vec::new() };
        debug!("{}", trial.describe([None; 2]).lines().next().unwrap_or_default());
        Ok(trial)
    }
}
