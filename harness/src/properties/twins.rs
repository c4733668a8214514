//! The prover against the interpreter, with which it shares no semantics.
//!
//! Each property gives whether it came to a comparison. It does not if the prover meets what it does
//! not encode, or if the solver runs out of time.

use std::time::Duration;

use arbitrary::Unstructured;
use interpreter::{
    Cause, Content, ForeignCall, Lane, LaneKind, Limits, Machine, Run, Stop, Value, Word, World,
};
use ir::{FuncId, Module};
use num_bigint::BigUint;
use prover::{Ending, Fit, Obstacle, Scalar};
use xxhash_rust::xxh3::xxh3_64;

use super::Violation;
use crate::Settings;
use crate::prove::{Session, Solver};

const SOLVER_TIME: Duration = Duration::from_secs(2);
/// The oracle gets so many to refute a proof.
const INPUTS: u32 = 200;
/// The most functions of a module that are run.
const MOST_FUNCTIONS: usize = 4;

/// On fixed arguments, the formula for a generated function allows what the interpreter does. If that
/// makes no choice, no choice in the formula leads to anything else.
pub fn twin_values(bytes: &[u8], solver: &mut Solver) -> Result<bool, Violation> {
    let (module, noise) = generated(bytes);
    let (mut noise, mut compared) = (Unstructured::new(&noise), false);
    let limits = Limits { fuel: 5_000, ..Limits::default() };
    let calls = module.functions.ids().filter_map(|id| Call::run(&module, id, limits, &mut noise));
    for Call { function, args, ending, is_determined } in calls.take(MOST_FUNCTIONS) {
        solver.allow(SOLVER_TIME);
        let Ok(fit) = prover::fit(&module, function, &args, &ending, solver) else { continue };
        if fit == Fit::Impossible || fit == Fit::Chosen && is_determined {
            let name = ir::print_global(&module, function);
            let what =
                format!("{name} on {args:?}\nthe interpreter: {ending:?}\nthe formula: {fit:?}");
            return Err(Violation::new(&what, ir::print(&module)));
        }
        compared = true;
    }
    Ok(compared)
}

/// A mutant that the oracle refutes is not proved, and the oracle confirms a model that is a whole input.
pub fn twin_proofs(bytes: &[u8], solver: &mut Solver) -> Result<bool, Violation> {
    let (mut source, noise) = generated(bytes);
    let mut target = source.clone();
    let defined =
        Vec::from_iter(source.functions.ids().filter(|&id| !source.is_declaration(id.into())));
    match defined.get(usize::from(noise[0]) % defined.len().max(1)) {
        Some(&id) if !noise[1].is_multiple_of(4) => {
            generator::mutate_function(&mut target, id, xxh3_64(bytes), 22)
        }
        _ => generator::mutate(&mut target, &mut Unstructured::new(&noise[3..])),
    }
    // A mutant is more often undefined, and the source's side of that needs a test as well.
    if noise[2].is_multiple_of(2) {
        std::mem::swap(&mut source, &mut target);
    }
    let texts = [&source, &target].map(ir::print);
    // The world sees a variable's new initializer or linkage whichever function it calls.
    let [old, new] = texts.each_ref().map(|text| text.lines().filter(|line| line.starts_with('@')));
    if !old.eq(new) {
        return Ok(false);
    }

    let mut options = Settings::campaign(0).oracle_options();
    let functions = oracle::check(&source, &target, &options).functions;
    let Some(function) =
        functions.into_iter().min_by_key(|function| function.verdict.witness().is_none())
    else {
        return Ok(false);
    };
    (options.entries, options.inputs) = (vec![function.name], INPUTS);
    let mut session = Session::new([&source, &target], &options, solver);
    let Some(&(entry, _)) = session.entries().first() else { return Ok(false) };
    let what = match session.prove(entry, true, SOLVER_TIME) {
        Ok(()) => match oracle::check(&source, &target, &options).verdict.witness() {
            Some(witness) => format!("proved, but the oracle finds {}", witness.signature),
            None => return Ok(true),
        },
        Err(obstacle @ Obstacle::Unconfirmed { is_complete: true }) => obstacle.to_string(),
        Err(Obstacle::Refuted | Obstacle::Unconfirmed { .. }) => return Ok(true),
        Err(_) => return Ok(false),
    };
    let pair = format!("{}; ---- the target\n{}", texts[0], texts[1]);
    Err(Violation::new(&format!("@{}: {what}", options.entries[0]), pair))
}

/// A module, and random bytes that depend on all of the input.
fn generated(bytes: &[u8]) -> (Module, Vec<u8>) {
    let case = generator::generate(
        &mut Unstructured::new(bytes.get(1..).unwrap_or_default()),
        &generator::Config::default(),
    );
    (case.module, generator::bytes_from_seed(xxh3_64(bytes), generator::Edition::LATEST))
}

/// What the interpreter makes of a first call.
struct Call {
    function: FuncId,
    args: Vec<Scalar>,
    ending: Ending,
    is_determined: bool,
}

/// One that plays no function.
struct Nobody;

impl World for Nobody {
    fn call(&mut self, _: &mut Machine<'_>, _: &ForeignCall<'_>) -> Run<Value> {
        Err(Stop::unsupported("an unknown function"))
    }
}

impl Call {
    /// `None` unless the function takes only numbers, and returns or is undefined.
    fn run(
        module: &Module,
        function: FuncId,
        limits: Limits,
        noise: &mut Unstructured,
    ) -> Option<Self> {
        let definition = Some(&module.functions[function]).filter(|it| !it.is_declaration())?;
        let mut machine = Machine::new(module, limits);
        machine.set_exact_undef(true);
        let (mut args, mut values) = (Vec::new(), Vec::new());
        for param in &definition.params {
            let mut value = Value::new();
            for lane in machine.lanes(param.ty).ok()? {
                let scalar =
                    (lane.kind != LaneKind::Pointer).then(|| argument(lane, noise))?.ok()?;
                value.extend((0..lane.words()).map(|index| match &scalar {
                    Scalar::Bits(bits) => {
                        Word::bits(bits.iter_u64_digits().nth(index).unwrap_or(0))
                    }
                    Scalar::Undef => Word::UNDEF,
                    _ => Word::POISON,
                }));
                args.push(scalar);
            }
            values.push(value);
        }
        let lanes = machine.lanes(definition.result).ok()?;
        let ending = match machine.call(&mut Nobody, function, &values) {
            Ok(value) => {
                let mut words = value.iter();
                let lanes = lanes
                    .iter()
                    .map(|lane| result(*lane, &Vec::from_iter(words.by_ref().take(lane.words()))));
                Ending::Returns(lanes.collect())
            }
            Err(stop) if matches!(stop.cause, Cause::Undefined(_)) => Ending::Undefined,
            Err(_) => return None,
        };
        let is_determined = machine.choices().is_empty() && machine.steered().is_none();
        Some(Self { function, args, ending, is_determined })
    }
}

fn argument(lane: Lane, noise: &mut Unstructured) -> arbitrary::Result<Scalar> {
    let all = (BigUint::from(1u8) << lane.width) - 1u8;
    let small = BigUint::from(noise.int_in_range(0..=8u8)?);
    let bits = match noise.int_in_range(0..=31u8)? {
        0 => return Ok(Scalar::Undef),
        1 => return Ok(Scalar::Poison),
        2..12 => small,
        12..16 => &all ^ small,
        16..18 => &all >> 1 ^ small,
        18..20 => &all >> 1 ^ &all ^ small,
        // As a float, a round number, an infinity or a quiet NaN.
        20..25 => BigUint::from(noise.arbitrary::<u16>()? & 0xfff8) << lane.width >> 16,
        _ => BigUint::from_bytes_le(noise.bytes(lane.width.div_ceil(8) as usize)?),
    };
    Ok(Scalar::Bits(bits & all))
}

/// `None` if the words stand for more than one value, or for an address.
fn result(lane: Lane, words: &[&Word]) -> Option<Scalar> {
    if lane.kind == LaneKind::Pointer || words.iter().any(|word| !word.taint.is_none()) {
        return None;
    } else if words.iter().any(|word| word.content == Content::Poison) {
        return Some(Scalar::Poison);
    }
    let bits = words.iter().try_rfold(BigUint::ZERO, |high, word| match word.content {
        Content::Bits(bits) => Some(high << 64 | BigUint::from(bits)),
        _ => None,
    });
    bits.map(Scalar::Bits)
}
