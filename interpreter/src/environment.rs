//! What the hardware decides, and a module can only find out by running.

use std::num::NonZeroU16;

use ir::{Attr, AttrsId, Context, Module};
use serde::{Deserialize, Serialize};

use crate::machine::Machine;
use crate::math::Direction;
use crate::stop::{Run, Stop};

/// The default is LLVM's default environment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Environment {
    /// `None` is the least that every `vscale_range` of the module allows.
    pub vscale: Option<NonZeroU16>,
    pub rounding: Direction,
    /// The mode that unknown functions set, if they may write memory that the module cannot name.
    pub rounding_after_calls: Option<Direction>,
    /// What the denormal mode `dynamic` stands for.
    pub denormal_inputs: Denormals,
    pub denormal_results: Denormals,
    /// Whether code is rewritten as its fast-math flags and `!fpmath` allow, as a back end may.
    pub rewrites: bool,
}

/// What becomes of a subnormal number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Denormals {
    #[default]
    Ieee,
    PreserveSign,
    PositiveZero,
}

impl Denormals {
    pub const ALL: [Self; 3] = [Self::Ieee, Self::PreserveSign, Self::PositiveZero];

    /// As `"denormal-fp-math"` spells it.
    pub fn name(self) -> &'static str {
        ["ieee", "preserve-sign", "positive-zero"][self as usize]
    }
}

/// The least and the greatest `vscale` that a function with these attributes allows, if it says.
pub fn vscale_range(ctx: &Context, attrs: AttrsId) -> Option<(u16, u16)> {
    ctx[attrs].iter().find_map(|attr| {
        let &Attr::Other(text) = attr else { return None };
        let bounds = ctx[text].strip_prefix(b"vscale_range")?;
        let mut bounds = str::from_utf8(bounds).ok()?.trim().trim_matches(['(', ')']).split(',');
        let mut next = || bounds.next()?.trim().parse::<u16>().ok();
        let least = next()?.max(1);
        Some((least, next().map_or(least, |most| if most == 0 { u16::MAX } else { most })))
    })
}

pub(crate) fn least_vscale(module: &Module) -> NonZeroU16 {
    let ranges =
        module.functions.values().filter_map(|f| vscale_range(&module.ctx, f.attrs.function));
    ranges.filter_map(|range| NonZeroU16::new(range.0)).max().unwrap_or(NonZeroU16::MIN)
}

impl Machine<'_> {
    /// Takes effect at the next reset.
    pub fn set_environment(&mut self, environment: Environment) {
        self.environment = environment;
    }

    pub fn vscale(&self) -> NonZeroU16 {
        self.types.vscale
    }

    /// The `vscale` of an environment that names none.
    pub fn default_vscale(&self) -> NonZeroU16 {
        self.types.default_vscale
    }

    /// Holds the run to the `vscale_range` of a function that is being entered.
    pub(crate) fn check_vscale(&self, attrs: AttrsId) -> Run<()> {
        match vscale_range(&self.module.ctx, attrs) {
            Some((least, most)) if !(least..=most).contains(&self.vscale().get()) => {
                Err(match self.environment.vscale {
                    Some(_) => Stop::undefined("vscale is outside a function's vscale_range"),
                    None => {
                        Stop::unsupported("functions whose vscale_range has no value in common")
                    }
                })
            }
            _ => Ok(()),
        }
    }
}
