//! Calls that are no observations.
//!
//! A call that leaves no trace outside its arguments may be merged, moved or dropped, so the world
//! cannot count such calls. It plays the callee as a fixed function instead: of its name, its
//! arguments, and the memory that the source lets it read, of which each input picks other bytes.

use interpreter::{Callee, Cause, Content, ForeignCall, Machine, Run, Stop, Taint, Value, Word};
use ir::{AttrKind, FuncId, Location, MemoryEffects, ModRef};

use super::allocator;
use super::callee::{Contract, pointer_argument};
use super::digest::{Digest, has_no_fixed_size, in_bounds, stretch};
use super::layout::{InputLayout, LARGEST_BUFFER};
use crate::input::Datum;
use crate::input::rng::{Rng, mix};
use crate::pair::constraints::Constraints;
use crate::pair::interface::{SOURCE, sorts_of};

const PICKY: &str =
    "a function that is not speculatable is called with an argument that it may reject";

fn writes_elsewhere(effects: MemoryEffects) -> bool {
    effects.with(Location::Argument, ModRef::empty()).anywhere().contains(ModRef::WRITE)
}

pub(super) fn is_unobservable(machine: &Machine<'_>, call: &ForeignCall<'_>) -> bool {
    let (own, all) = (call.promises, machine.promises());
    if writes_elsewhere(own.memory) {
        // A caller's promise binds the callee too, and lets the optimizer drop the caller.
        return !writes_elsewhere(own.memory.intersect(all.memory));
    }
    !own.memory.get(Location::Argument).contains(ModRef::WRITE)
        || (all.will_return && all.no_unwind)
}

pub(super) fn play(
    machine: &mut Machine<'_>,
    layout: &mut InputLayout<'_>,
    side: usize,
    call: &ForeignCall<'_>,
    key: u64,
) -> Run<Value> {
    let (module, source) = (machine.module(), layout.interface.modules[SOURCE]);
    let behaviour = &layout.input.world;
    let declaration = match call.callee {
        Callee::Function(id) => source.find_function(module.name_of(id)),
        Callee::Callback(_) => None,
    };
    let contract = Contract::new(source, None, declaration.map(Callee::Function));
    let mut digest =
        Digest { hash: mix(behaviour.seed.into(), key), taint: Taint::NONE, copied: 0 };

    // Whether it returns depends on no argument, so the target cannot change it by refining one.
    let is_v2 = layout.input.is_v2();
    let is_total = is_v2 && contract.has(AttrKind::Speculatable);
    let finite =
        is_total || contract.has(AttrKind::WillReturn) || contract.has(AttrKind::MustProgress);
    if behaviour.picky && !is_total && declaration.is_some() && !call.args.is_empty() {
        let words = &call.args[(digest.hash >> 8) as usize % call.args.len()].1;
        let is_rejected =
            |word: &Word| !matches!(word.content, Content::Bits(1..) | Content::Pointer(_));
        // The source is undefined too if some choice of its own could make it so.
        if words.iter().all(is_rejected)
            || side == SOURCE && words.iter().any(|word| !word.taint.is_none())
        {
            return Err(Stop::undefined(PICKY));
        }
    }
    if behaviour.unwinds && digest.hash & 1 == 0 && !contract.has(AttrKind::NoUnwind) && !is_total {
        return Err(Stop::new(Cause::Unwind));
    }
    if contract.has(AttrKind::NoReturn)
        || (behaviour.halts_after.is_some() && digest.hash & 2 == 0 && !finite)
    {
        let rule = "a call with no side effects never returns where progress is promised";
        let forbidden = side == SOURCE && machine.promises().must_progress;
        return Err(if forbidden { Stop::undefined(rule) } else { Stop::new(Cause::Endless) });
    }

    for (index, (_, value)) in call.args.iter().enumerate() {
        // A call through a pointer may be one of those whose attributes allow a copy.
        let by_address =
            declaration.is_some_and(|callee| !layout.interface.may_pass_a_copy(callee, index));
        value.iter().for_each(|word| digest.add(machine, by_address.then_some(&*layout), word));
    }
    if let Some(declaration) = declaration.filter(|_| behaviour.touches_memory && is_v2) {
        use_memory(machine, layout, side, call, (declaration, &contract), &mut digest)?;
        machine.charge_bytes(digest.copied)?;
    } else if let Some(declaration) =
        declaration.filter(|_| behaviour.touches_memory && contract.has(AttrKind::Memory))
    {
        let effects = source.ctx.memory_effects(source.functions[declaration].attrs.function);
        let allowed = |access: ModRef, denial: AttrKind| {
            let contract = &contract;
            (0..call.args.len())
                .filter(move |&index| {
                    !contract.param_has(index, AttrKind::ReadNone)
                        && !contract.param_has(index, denial)
                })
                .filter_map(|index| pointer_argument(call, module, index))
                .filter(move |_| effects.get(Location::Argument).contains(access))
        };
        allowed(ModRef::READ, AttrKind::WriteOnly)
            .for_each(|pointer| digest.read(machine, layout, pointer));
        if effects.get(Location::Other).contains(ModRef::READ) {
            let objects =
                layout.shared.iter().flatten().take(4).chain(layout.buffers.iter().take(4));
            objects.for_each(|&pointer| digest.read(machine, layout, pointer));
        }
        for pointer in allowed(ModRef::WRITE, AttrKind::ReadOnly) {
            if in_bounds(machine, pointer) && machine.object(pointer.object).writable {
                machine.store(
                    pointer,
                    1,
                    &Word { content: Content::Bits(digest.hash >> 56), taint: digest.taint },
                )?;
            }
        }
    }

    let size = allocator::promised_size(call, &contract);
    if is_v2 && module.ctx.is_pointer(call.result) && (size.is_some() || contract.result().no_alias)
    {
        let Constraints { extent, align, .. } = contract.result();
        let size = size.flatten().unwrap_or(0).max(extent).clamp(256, LARGEST_BUFFER);
        return Ok([Word::pointer(machine.create_heap_object(size, align.max(16), true)?)].into());
    }
    if let Some(index) = contract.returned(call.args.len()) {
        return Ok(call.args[index].1.clone());
    }
    let (mut value, mut rng, constraints) =
        (Value::new(), Rng::new(digest.hash), contract.result());
    for sort in sorts_of(machine, call.result)? {
        let mut answer = layout.answer(sort, &mut rng);
        // A few answers would often give equal results for different arguments.
        if matches!(answer.value, Datum::Undef | Datum::Poison)
            || (behaviour.seed % 2 == 1 && !sort.is_pointer())
        {
            let number = rng.word() as i16;
            answer = sort.with_bits(match sort.format() {
                Some(format) => format.from_f64(number.into()),
                None if sort.is_pointer() => 0,
                None => number as u128,
            });
        }
        constraints.confine(&mut answer);
        layout.push_words(machine, sort, &answer.value, &mut value)?;
    }
    value.iter_mut().for_each(|word| word.taint |= digest.taint);
    Ok(value)
}

/// Reads, and then writes, what the source allows at every call of the function.
fn use_memory(
    machine: &mut Machine<'_>,
    layout: &InputLayout<'_>,
    side: usize,
    call: &ForeignCall<'_>,
    (declaration, contract): (FuncId, &Contract<'_>),
    digest: &mut Digest,
) -> Run<()> {
    let (module, effects) = (machine.module(), layout.interface.effects_of(declaration));
    if effects == MemoryEffects::ANY {
        return Ok(());
    }
    let seed = mix(layout.input.world.seed.into(), declaration.as_u32().into());
    let allowed = |access: ModRef, denial: AttrKind| {
        let is_allowed = move |&index: &usize| {
            effects.get(Location::Argument).contains(access)
                && !contract.param_has(index, AttrKind::ReadNone)
                && !contract.param_has(index, denial)
        };
        let pointer = move |index| {
            Some((Rng::new(mix(seed, index as u64)), pointer_argument(call, module, index)?))
        };
        (0..call.args.len()).filter(is_allowed).filter_map(pointer)
    };
    let reads = |location| effects.get(location).contains(ModRef::READ);
    for (mut rng, pointer) in allowed(ModRef::READ, AttrKind::WriteOnly) {
        digest.read_stretch(
            machine,
            layout,
            pointer,
            &mut rng,
            if reads(Location::Other) { 2 } else { 0 },
        );
    }
    if reads(Location::Other) {
        let mut rng = Rng::new(seed);
        let objects: Vec<_> = layout.objects().flatten().collect();
        for _ in 0..objects.len().min(4) {
            let pointer = objects[rng.below(objects.len())];
            digest.read_stretch(machine, layout, pointer, &mut Rng::new(rng.word()), 1);
        }
    }
    if reads(Location::Inaccessible)
        && machine.promises().memory.get(Location::Inaccessible).contains(ModRef::READ)
    {
        digest.hash = mix(digest.hash, layout.hidden);
    } else if reads(Location::Inaccessible) {
        digest.add(machine, None, &Word::UNDEF);
    }
    for (mut rng, pointer) in allowed(ModRef::WRITE, AttrKind::ReadOnly) {
        let at = pointer.at(pointer.offset.saturating_add(stretch(&mut rng).end as i64 - 1));
        if in_bounds(machine, pointer)
            && in_bounds(machine, at)
            && machine.object(at.object).writable
        {
            machine.store(
                at,
                1,
                &Word { content: Content::Bits(digest.hash >> 56), taint: digest.taint },
            )?;
        } else if side == SOURCE && has_no_fixed_size(machine, pointer) {
            // The target's object may be larger, and the callee would then write to it.
            let rule = "an unknown function writes past the object that it is passed";
            return Err(Stop::undefined(rule));
        }
    }
    Ok(())
}
