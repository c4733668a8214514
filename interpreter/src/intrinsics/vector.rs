//! Intrinsics that work across the lanes of a vector.
//!
//! Few of them have a signature that the verifier knows, so each checks what it relies on.

use ir::{Flags, IntPredicate};
use smallvec::smallvec;

use crate::bits::{mask, signed};
use crate::machine::{Machine, Operand};
use crate::ops::{Arithmetic, Code, FloatOp, IntOp, Operation, Sign, from_u128};
use crate::reg::{Reg, Regs, taint_of};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::types::{Form, Lane, LaneKind, Shape};
use crate::value::Taint;

pub(super) fn malformed() -> Box<Stop> {
    Stop::unsupported("an intrinsic with arguments that it cannot have")
}

pub(super) fn require(holds: bool) -> Run<()> {
    if holds { Ok(()) } else { Err(malformed()) }
}

/// A lane as a value of its own. A scalar is the same in every lane.
pub(super) fn lane_of(machine: &Machine<'_>, vector: &Operand, index: usize) -> Operand {
    let (ty, shape) = (machine.module.ctx.scalar_type(vector.ty), Shape::scalar(vector.shape.lane));
    Operand { ty, shape, words: vector.lane(index).into() }
}

fn number(value: u64, lane: Lane) -> Regs {
    from_u128((value & mask(lane.width)).into(), lane).into_iter().map(Reg::plain).collect()
}

fn poison(shape: Shape) -> Regs {
    smallvec![Reg::POISON; shape.words as usize]
}

/// An explicit vector length.
fn length_of(machine: &mut Machine<'_>, length: &Operand, lanes: u32) -> Run<usize> {
    if length.words.iter().any(|word| word.is_poison() || word.varies()) {
        return Err(Stop::unsupported("a vector length that is poison or undef"));
    }
    match machine.require_size(&length.words)? {
        length if length <= lanes.into() => Ok(length as usize),
        _ => Err(Stop::undefined("an explicit vector length is more than the vector has")),
    }
}

/// The mask, with the lanes from the explicit vector length on disabled.
pub(super) fn enabled_lanes(
    machine: &mut Machine<'_>,
    mask: &Operand,
    length: Option<&Operand>,
) -> Run<Regs> {
    require(mask.shape.form == Form::Vector && mask.shape.lane == Lane::BOOL)?;
    let mut lanes = mask.words.clone();
    if let Some(length) = length {
        lanes[length_of(machine, length, mask.shape.lanes)?..].fill(Reg::ZERO);
    }
    Ok(lanes)
}

/// Folds every lane of the arguments from the left, so a start value comes first.
pub(super) fn reduce(machine: &mut Machine<'_>, call: &mut Native<'_>, code: Code) -> Run<Regs> {
    let (lane, flags) = (call.result.lane, call.flags());
    let operation = Operation { code, flags, input: lane, output: lane };
    let mut lanes: Vec<_> =
        call.args.iter().flat_map(|arg| arg.words.chunks(lane.words())).collect();
    if machine.environment.rewrites
        && flags.contains(Flags::REASSOC)
        && !flags.contains(Flags::NINF)
    {
        lanes.reverse();
    }
    match (code, &lanes[..]) {
        (Code::Float(FloatOp::MinMax(_)), &[only]) => machine.apply(&operation, &[only, only]),
        (Code::Float(_), &[only]) => {
            machine.apply(&Operation { code: Code::Float(FloatOp::Identity), ..operation }, &[only])
        }
        _ => lanes[1..]
            .iter()
            .try_fold(lanes[0].into(), |all: Regs, next| machine.apply(&operation, &[&all, next])),
    }
}

/// Which lanes of the second argument go into which of the result is not specified.
pub(super) fn reduce_partly(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    code: Code,
) -> Run<Regs> {
    let (mut sum, terms) = (call.args[0].clone(), &call.args[1]);
    let is_float = sum.shape.lane.format().is_some();
    require(
        sum.shape.lane == terms.shape.lane && terms.shape.lanes.is_multiple_of(sum.shape.lanes),
    )?;
    require(is_float == matches!(code, Code::Float(_)))?;
    for words in terms.words.chunks(sum.words.len()) {
        let part = Operand { words: words.into(), ..sum };
        sum.words = machine.map_lanes(code, call.flags(), &[sum.clone(), part], sum.shape.lane)?;
    }
    let is_sound = terms.words.iter().all(|word| word.tag.is_plain()) && call.flags().is_empty();
    let taint = if is_sound { Taint::OPEN } else { Taint::OPEN | Taint::FRAGILE };
    Ok(sum.words.iter().map(|word| word.tainted(taint)).collect())
}

/// The lanes of the first arguments, end to end.
fn concatenated(args: &[Operand]) -> Run<Vec<&[Reg]>> {
    let first = args[0].shape;
    require(args.iter().all(|arg| (arg.shape.lane, arg.shape.lanes) == (first.lane, first.lanes)))?;
    Ok(args.iter().flat_map(|arg| arg.words.chunks(first.lane.words())).collect())
}

fn joined<'a>(lanes: impl IntoIterator<Item = &'a [Reg]>) -> Run<Regs> {
    Ok(lanes.into_iter().flatten().copied().collect())
}

/// Reads the lanes as `groups` runs of one length, and takes one from each in turn.
pub(super) fn transposed(args: &[Operand], groups: usize) -> Run<Regs> {
    let lanes = concatenated(args)?;
    require(groups > 0 && lanes.len().is_multiple_of(groups))?;
    let each = lanes.len() / groups;
    joined((0..lanes.len()).map(|index| lanes[index % groups * each + index / groups]))
}

pub(super) fn interleave(_: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    transposed(call.args, call.args.len())
}

pub(super) fn deinterleave(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let factor = machine.module.ctx.members(call.result_type).len().max(1);
    transposed(&call.args[..1], call.args[0].shape.lanes as usize / factor)
}

pub(super) fn reverse(_: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    joined(concatenated(&call.args[..1])?.into_iter().rev())
}

fn immediate(call: &Native<'_>, index: usize) -> i64 {
    signed(call.word(index).bits, call.args[index].width().min(64))
}

/// A vector's worth of the two arguments, from the lane that `start` gives for the third and their length.
pub(super) fn splice(call: &Native<'_>, start: fn(i64, i64) -> i64) -> Run<Regs> {
    let (lanes, count) = (concatenated(&call.args[..2])?, call.args[0].shape.lanes as usize);
    require(call.word(2).tag.is_plain() && call.args[2].width() == 32)?;
    match usize::try_from(start(immediate(call, 2), count as i64)) {
        Ok(start) if start <= count => joined(lanes[start..][..count].iter().copied()),
        _ => Ok(poison(call.result)),
    }
}

/// Keeps the enabled lanes of `lanes`; the others, and those past their end, are poison.
fn masked(machine: &mut Machine<'_>, lanes: &[&[Reg]], enabled: &[Reg], lane: Lane) -> Run<Regs> {
    let (poison, mut words) = (poison(Shape::scalar(lane)), Regs::new());
    for (index, &enabled) in enabled.iter().enumerate() {
        let own = lanes.get(index).copied().unwrap_or(&poison);
        words.extend(machine.select(enabled, own, &poison, lane.word_widths()));
    }
    Ok(words)
}

pub(super) fn predicated_reverse(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let mut lanes = concatenated(&call.args[..1])?;
    lanes.truncate(length_of(machine, &call.args[2], call.args[0].shape.lanes)?);
    lanes.reverse();
    let enabled = enabled_lanes(machine, &call.args[1], None)?;
    masked(machine, &lanes, &enabled, call.args[0].shape.lane)
}

pub(super) fn predicated_splice(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (mut lanes, shape) = (concatenated(&call.args[..2])?, call.args[0].shape);
    let first = length_of(machine, &call.args[4], shape.lanes)?;
    lanes.drain(first..shape.lanes as usize);
    let offset = immediate(call, 2);
    let start = usize::try_from(if offset < 0 { offset + first as i64 } else { offset });
    let start = start.ok().filter(|&start| start < first).ok_or_else(malformed)?;
    let enabled = enabled_lanes(machine, &call.args[3], Some(&call.args[5]))?;
    masked(machine, &lanes[start..], &enabled, shape.lane)
}

/// `llvm.vp.merge`, or with `poisons`, `llvm.vp.select`.
pub(super) fn merge(machine: &mut Machine<'_>, call: &mut Native<'_>, poisons: bool) -> Run<Regs> {
    let (lanes, shape) = (concatenated(&call.args[1..3])?, call.args[1].shape);
    let (then, otherwise) = lanes.split_at(shape.lanes as usize);
    let conditions = enabled_lanes(machine, &call.args[0], Some(&call.args[3]))?;
    let mut value = Operand { words: Regs::new(), ..call.args[1] };
    require(conditions.len() == then.len())?;
    for (index, &condition) in conditions.iter().enumerate() {
        value.words.extend(machine.select(
            condition,
            then[index],
            otherwise[index],
            shape.lane.word_widths(),
        ));
    }
    if poisons {
        value.words[call.word(3).bits as usize * shape.lane.words()..].fill(Reg::POISON);
    }
    machine.apply_fast_math(&mut value, call.flags())?;
    Ok(value.words)
}

pub(super) fn vscale(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (vscale, lane) = (u64::from(machine.vscale().get()), call.result.lane);
    Ok(if vscale > mask(lane.width) { poison(call.result) } else { number(vscale, lane) })
}

/// Hardware may ask for fewer lanes in the last two rounds; this one never does.
pub(super) fn length(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let scale = if call.word(2).bits != 0 { machine.vscale().get() } else { 1 };
    let (wide, count) = (Lane::int(call.args[0].width().max(64)), &call.args[0]);
    let most = number(call.word(1).bits.saturating_mul(scale.into()), wide);
    let count = resized(machine, &count.words, count.shape.lane, wide)?;
    let length = machine.apply_int(IntOp::Min(Sign::Unsigned), wide, wide, &[&count, &most])?;
    resized(machine, &length, wide, call.result.lane)
}

fn resized(machine: &mut Machine<'_>, words: &[Reg], from: Lane, to: Lane) -> Run<Regs> {
    machine.apply_int(IntOp::Resize(Sign::Unsigned), Lane::int(from.width), to, &[words])
}

fn compare(
    machine: &mut Machine<'_>,
    predicate: IntPredicate,
    lane: Lane,
    operands: [&[Reg]; 2],
) -> Run<Reg> {
    Ok(machine.apply_int(IntOp::Compare(predicate), lane, Lane::BOOL, &operands)?[0])
}

pub(super) fn steps(_: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    Ok((0..call.result.lanes).flat_map(|index| number(index.into(), call.result.lane)).collect())
}

/// `base + lane < count`, without overflow.
pub(super) fn active_lanes(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (operands, lane) = (concatenated(&call.args[..2])?, call.args[0].shape.lane);
    let subtract = IntOp::Saturating(Arithmetic::Sub, Sign::Unsigned);
    let left = machine.apply_int(subtract, lane, lane, &[operands[1], operands[0]])?;
    let below = |index: u32| {
        let index = number(u64::from(index).min(mask(lane.width)), lane);
        compare(machine, IntPredicate::Ult, lane, [&index, &left])
    };
    (0..call.result.lanes).map(below).collect()
}

/// The lanes that may be accessed at once through two pointers. With `is_symmetric`, it does not
/// matter which is higher.
pub(super) fn independent_lanes(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    is_symmetric: bool,
) -> Run<Regs> {
    let (pointers, lane) = (concatenated(&call.args[..2])?, Lane::int(call.args[0].width()));
    let subtract = IntOp::Wrapping(Arithmetic::Sub);
    let mut distance = machine.apply_int(subtract, lane, lane, &[pointers[1], pointers[0]])?;
    if is_symmetric {
        distance = machine.apply_int(IntOp::Abs, lane, lane, &[&distance])?;
    }
    let all = compare(machine, IntPredicate::Sle, lane, [&distance, &number(0, lane)])?;
    let is_safe = |index: u32| {
        let offset = number(call.word(2).bits.wrapping_mul(index.into()), lane);
        let is_before = compare(machine, IntPredicate::Slt, lane, [&offset, &distance])?;
        Ok(machine.apply_int(IntOp::Or, Lane::BOOL, Lane::BOOL, &[&[all], &[is_before]])?[0])
    };
    (0..call.result.lanes).map(is_safe).collect()
}

/// The words of `part` that start at the lane which the last argument names, if they are all there.
fn stretch(
    machine: &Machine<'_>,
    call: &Native<'_>,
    part: ir::TypeId,
    words: usize,
) -> Option<std::ops::Range<usize>> {
    let is_scalable = matches!(machine.module.ctx.lanes(part), Some((_, true)));
    let scale =
        call.result.lane.words() * if is_scalable { machine.vscale().get().into() } else { 1 };
    let first = (call.word(call.args.len() - 1).bits as usize).checked_mul(scale)?;
    Some(first..first.checked_add(words).filter(|&end| end <= call.args[0].words.len())?)
}

pub(super) fn extract(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let stretch = stretch(machine, call, call.result_type, call.result.words as usize);
    Ok(stretch.map_or_else(|| poison(call.result), |stretch| call.args[0].words[stretch].into()))
}

pub(super) fn insert(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (mut words, part) = (call.args[0].words.clone(), &call.args[1]);
    let Some(stretch) = stretch(machine, call, part.ty, part.words.len()) else {
        return Ok(poison(call.result));
    };
    words[stretch].copy_from_slice(&part.words);
    Ok(words)
}

pub(super) fn compress(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (values, rest) = (&call.args[0], &call.args[2]);
    let enabled = enabled_lanes(machine, &call.args[1], None)?;
    require(enabled.len() == values.shape.lanes as usize && rest.ty == values.ty)?;
    let (mut words, taint) = (Regs::new(), taint_of(&enabled));
    if enabled.iter().any(|lane| lane.is_poison()) {
        words = poison(values.shape);
    } else if enabled.iter().any(|lane| lane.varies()) {
        return Err(Stop::unsupported(
            "llvm.experimental.vector.compress with a mask that is undef",
        ));
    } else {
        let kept = (0..enabled.len()).filter(|&index| enabled[index].bits != 0);
        kept.for_each(|index| words.extend_from_slice(values.lane(index)));
        words.extend_from_slice(&rest.words[words.len()..]);
    }
    let taint = if taint.is_none() { taint } else { taint | Taint::FRAGILE };
    Ok(words.iter().map(|word| word.tainted(taint)).collect())
}

pub(super) fn last_active(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (values, mut last) = (&call.args[0], call.args[2].words.clone());
    let enabled = enabled_lanes(machine, &call.args[1], None)?;
    require(
        enabled.len() == values.shape.lanes as usize && last.len() == values.shape.lane.words(),
    )?;
    for (index, &enabled) in enabled.iter().enumerate() {
        last = machine.select(enabled, values.lane(index), &last, values.shape.lane.word_widths());
    }
    Ok(spread_poison(last, &enabled))
}

/// LangRef does not say that a lane after the deciding one is not looked at.
fn spread_poison(words: Regs, lanes: &[Reg]) -> Regs {
    let taint = if lanes.iter().any(|lane| lane.is_poison()) {
        Taint::OPEN | Taint::FRAGILE
    } else {
        Taint::NONE
    };
    words.iter().map(|word| word.tainted(taint)).collect()
}

/// `cttz.elts`, with or without a mask and a length.
pub(super) fn trailing_zeros(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (values, lane) = (&call.args[0], call.result.lane);
    let (enabled, count) = match call.args {
        [_, _, mask, length] => (enabled_lanes(machine, mask, Some(length))?, length.words[0].bits),
        _ => (smallvec![Reg::plain(1); values.shape.lanes as usize], values.shape.lanes.into()),
    };
    require(enabled.len() == values.shape.lanes as usize && count <= mask(lane.width))?;
    let mut first =
        if call.word(1).bits != 0 { poison(Shape::scalar(lane)) } else { number(count, lane) };
    let zero = number(0, values.shape.lane);
    for index in (0..count as usize).rev() {
        let is_set =
            compare(machine, IntPredicate::Ne, values.shape.lane, [values.lane(index), &zero])?;
        let counts = machine.select(enabled[index], &[is_set], &[Reg::ZERO], [1].into_iter())[0];
        first = machine.select(counts, &number(index as u64, lane), &first, lane.word_widths());
    }
    Ok(spread_poison(first, &values.words))
}

/// Whether each enabled lane of the first argument is among those of the second.
pub(super) fn find_matches(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (values, wanted, lane) = (&call.args[0], &call.args[1], call.args[0].shape.lane);
    let mut result = enabled_lanes(machine, &call.args[2], None)?;
    require(
        lane.kind == LaneKind::Int
            && wanted.shape.lane == lane
            && result.len() == values.shape.lanes as usize,
    )?;
    machine.fuel.charge(result.len() as u64 * wanted.words.len() as u64)?;
    for (index, result) in result.iter_mut().enumerate() {
        let mut found = Reg::ZERO;
        for other in wanted.words.chunks(lane.words()) {
            let equal = compare(machine, IntPredicate::Eq, lane, [values.lane(index), other])?;
            found = machine.apply_int(IntOp::Or, Lane::BOOL, Lane::BOOL, &[&[found], &[equal]])?[0];
        }
        *result = machine.select(*result, &[found], &[Reg::ZERO], [1].into_iter())[0];
    }
    Ok(result)
}
