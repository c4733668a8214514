//! What makes two findings one fault, and how much a finding matters.

use std::fmt;

use ir::{Constant, Module, Op};
use serde::{Deserialize, Serialize};

use super::Change;
use crate::check::Outcome;
use crate::steps::Blame;
use crate::{Error, Request, Settings, Target, Trial};

/// The pass to blame, and what it did wrong.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Identity {
    /// `None` where the optimizer's passes cannot be told apart.
    pub pass: Option<String>,
    #[serde(flatten)]
    pub mistake: Mistake,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Mistake {
    Change(Change),
    /// The signature of a crash or of invalid IR.
    Failure(String),
}

/// From the most harmful to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Rank {
    /// Wrong in native code
    Native,
    /// Wrong on ordinary input
    #[default]
    Ordinary,
    /// A crash or invalid IR
    Crash,
    /// Wrong only with undef, poison or an interposed definition
    Exotic,
}

/// What a counterexample shows of its fault. Before reduction, that is much more than the fault.
#[derive(Clone)]
pub(crate) struct Evidence {
    pub(crate) identity: Identity,
    pub(crate) rank: Rank,
}

impl Evidence {
    /// Of the blamed step, or else of the whole optimizer.
    pub(crate) fn of(trial: &Trial<'_>, blame: Option<&Blame>) -> Self {
        let pass = blame.map(|blame| blame.step.pass.clone());
        let (mistake, rank) = match (&trial.outcome, sides(trial, blame)) {
            (Outcome::Broken(breakage), _) => {
                (Mistake::Failure(breakage.signature(&trial.source)), Rank::Crash)
            }
            (_, [before, after]) => {
                let is_exotic = trial.needs_exotic_input() || has_undef_or_poison(before);
                let driver = || oracle::native_driver(before, after, &trial.witness()?.input);
                let rank = if is_exotic {
                    Rank::Exotic
                } else {
                    driver().map_or(Rank::Ordinary, |_| Rank::Native)
                };
                (Mistake::Change(Change::between(before, after)), rank)
            }
        };
        Self { identity: Identity { pass, mistake }, rank }
    }

    /// Of a reduced module, with only the words that tell its fault.
    pub(crate) fn of_reduced(
        trial: &Trial<'_>,
        blame: Option<&Blame>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let mut evidence = Self::of(trial, blame);
        let (Mistake::Change(change), Some(witness)) =
            (&mut evidence.identity.mistake, trial.witness())
        else {
            return Ok(evidence);
        };
        // A pass infers many attributes at once. Those count without which the witness would pass.
        let [before, after] = sides(trial, blame);
        let mut after = after.clone();
        for kind in change.gained_attributes().collect::<Vec<_>>() {
            let stripped = without_attribute(&after, kind);
            let request = || {
                Request::new(before, Target::of(&stripped), settings)
                    .replaying(Some(&witness.input))
            };
            if ir::verify(&stripped).is_ok() && request().run()?.symptom() == trial.symptom() {
                change.forget(kind);
                after = stripped;
            }
        }
        *change = std::mem::take(change).essence();
        Ok(evidence)
    }
}

/// The modules around the blamed step, or else the source and the target.
fn sides<'a>(trial: &'a Trial<'_>, blame: Option<&'a Blame>) -> [&'a Module; 2] {
    let around = blame.and_then(|blame| {
        Some([blame.step.before.module().ok()?, blame.step.after.module().ok()?])
    });
    around.unwrap_or(match &trial.outcome {
        Outcome::Judged { target, .. } => [&trial.source, &target.module],
        Outcome::Broken(_) => [&trial.source; 2],
    })
}

fn without_attribute(module: &Module, kind: ir::AttrKind) -> Module {
    let mut module = module.clone();
    for id in module.functions.ids().collect::<Vec<_>>() {
        let mut strip = |attrs: &mut ir::AttrList| {
            *attrs = attrs.map_sets(|set| module.ctx.without_attrs(set, &[kind]))
        };
        let function = &mut module.functions[id];
        strip(&mut function.attrs);
        for inst in function.inst_ids().collect::<Vec<_>>() {
            function[inst].call_mut().into_iter().for_each(|call| strip(&mut call.attrs));
        }
    }
    module
}

/// The poison that vectors and aggregates are built from is no value that the program computes with.
fn has_undef_or_poison(module: &Module) -> bool {
    let insts = module.functions.values().flat_map(|function| function.instructions());
    let operands = insts.flat_map(|(_, inst)| match inst.op {
        Op::ShuffleVector => &inst.operands[..1],
        Op::InsertElement | Op::InsertValue(_) => &inst.operands[1..],
        _ => &inst.operands[..],
    });
    let inits = module.variables.values().filter_map(|variable| variable.init);
    let mut constants: Vec<_> =
        operands.filter_map(|operand| operand.as_const()).chain(inits).collect();
    let mut seen = ir::EntitySet::new();
    while let Some(constant) = constants.pop() {
        match &module.ctx[constant].kind {
            Constant::Undef | Constant::Poison => return true,
            kind => {
                constants.extend(kind.operands().iter().filter(|&&operand| seen.insert(operand)))
            }
        }
    }
    false
}

impl Rank {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Native => "wrong in native code",
            Self::Ordinary => "wrong on ordinary input",
            Self::Crash => "a crash or invalid IR",
            Self::Exotic => "wrong only with undef, poison or an interposed definition",
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.pass.iter().try_for_each(|pass| write!(f, "{pass}: "))?;
        match &self.mistake {
            Mistake::Change(change) => change.fmt(f),
            Mistake::Failure(signature) => signature.fmt(f),
        }
    }
}
