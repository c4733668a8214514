//! The formula on a fixed input, to hold it against the interpreter.

use ir::{FuncId, Module};

use crate::answer::ask;
use crate::globals::{Globals, Invariant};
use crate::run::{Run, Signature, Strategy};
use crate::term::{Op, Term, Terms};
use crate::value::{Lane, kinds};
use crate::world::{Allowed, World};
use crate::{Scalar, Solver, TARGET};

/// How a first call of a function ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Undefined,
    /// With the scalars of its result. `None` stands for any.
    Returns(Vec<Option<Scalar>>),
}

/// What the formula says of an ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Impossible,
    Possible,
    /// It is possible, but a choice such as that of a `freeze` can rule it out.
    Chosen,
}

/// Whether the formula allows the call to end like this.
/// Fails with the reason if it reaches a gap or an unknown function, or if the solver gives no answer.
///
/// # Panics
/// If the scalars do not fit the function's type, or one is a pointer to an object.
pub fn fit(
    module: &Module,
    function: FuncId,
    args: &[Scalar],
    ending: &Ending,
    solver: &mut dyn Solver,
) -> Result<Fit, String> {
    let (terms, allowed) = (&Terms::default(), Allowed::default());
    let world = World {
        terms,
        pointer_bits: module.layout.pointer_bits(0),
        values: allowed,
        memory: allowed,
        may_keep: true,
    };
    let reached = module.reachable([function.into()]);
    let placements = Globals::new([module; 2]).place([&reached; 2], Invariant::FirstCall);
    // The target's encoding is the one that ignores no promise.
    let mut run = Run::new(
        module,
        TARGET,
        world,
        Strategy { bound: 65, shares_slots: false },
        &placements[TARGET],
    );
    let mut scalars = args.iter();
    let mut values = Vec::new();
    for param in &module.functions[function].params {
        let lanes =
            kinds(module, param.ty)?.into_iter().zip(&mut scalars).map(
                |(kind, scalar)| match scalar {
                    Scalar::Bits(bits) => Lane::defined(terms.int(kind.width(), bits.clone())),
                    Scalar::Undef => Lane::defined(run.chooser().undef("undef", kind.width())),
                    Scalar::Poison => Lane::new(terms.zero(kind.width()), terms.bool(true)),
                    Scalar::Pointer(..) => panic!("a pointer as a fixed argument"),
                },
            );
        values.push(lanes.collect());
    }
    let result = run.enter(function, values, &Signature::of(module, function), false)?;
    let calls = terms.any(run.events.iter().map(|event| event.point.path));
    if ask(solver, run.gap() | calls, None, &[])?.is_some() {
        return Err(run
            .gaps
            .keys()
            .next()
            .map_or("an unknown function".into(), |gap| format!("{gap:?}")));
    }
    let ends_so = match ending {
        Ending::Undefined => run.undefined,
        Ending::Returns(scalars) => {
            let lanes = result.value.iter().zip(scalars).map(|(lane, scalar)| match scalar {
                Some(Scalar::Bits(bits)) => {
                    !lane.poison & lane.bits.equals(lane.bits.like(bits.clone()))
                }
                Some(Scalar::Poison) => lane.poison,
                _ => terms.bool(true),
            });
            result.point.path & terms.all(lanes)
        }
    };
    let mut can = |term| ask(solver, term, None, &[]).map(|values| values.is_some());
    let is_open = |term: &Term<'_>| matches!(term.op(), Op::Input(_)) || term.has_undef();
    Ok(if !can(ends_so)? {
        Fit::Impossible
    } else if !terms.below(&[ends_so], None).iter().any(is_open) && can(!ends_so)? {
        Fit::Chosen
    } else {
        Fit::Possible
    })
}
