//! Calls that are no observations.
//!
//! A call that leaves no trace outside its arguments may be merged, moved or dropped, so the world
//! cannot count such calls. It plays the callee as a fixed function instead: of its name, its
//! arguments, and some of the memory that the source's declaration lets it read.

use interpreter::{
    Callee, Cause, Content, ForeignCall, Machine, Origin, Pointer, Run, Stop, Taint, Undefined,
    Value, Word,
};
use ir::{AttrKind, Location, MemoryEffects, ModRef};

use super::callee::{Contract, pointer_argument};
use super::layout::InputLayout;
use crate::input::Datum;
use crate::input::rng::{Rng, mix};
use crate::pair::interface::{Role, SOURCE, sorts_of};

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
    let mut digest = Digest { hash: mix(behaviour.seed.into(), key), taint: Taint::NONE };

    // Whether it returns depends on no argument, so the target cannot change it by refining one.
    let finite = contract.has(AttrKind::WillReturn) || contract.has(AttrKind::MustProgress);
    if behaviour.unwinds && digest.hash & 1 == 0 && !contract.has(AttrKind::NoUnwind) {
        return Err(Stop::new(Cause::Unwind));
    }
    if contract.has(AttrKind::NoReturn)
        || (behaviour.halts_after.is_some() && digest.hash & 2 == 0 && !finite)
    {
        let rule = "a call with no side effects never returns where progress is promised";
        let forbidden = side == SOURCE && machine.promises().must_progress;
        return Err(Stop::new(if forbidden {
            Cause::Undefined(Undefined { rule, access: None })
        } else {
            Cause::Endless
        }));
    }

    for (index, (_, value)) in call.args.iter().enumerate() {
        // A call through a pointer may be one of those whose attributes allow a copy.
        let by_address =
            declaration.is_some_and(|callee| !layout.interface.may_pass_a_copy(callee, index));
        value.iter().for_each(|word| digest.add(machine, by_address.then_some(&*layout), word));
    }
    if let Some(declaration) =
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

fn in_bounds(machine: &Machine<'_>, pointer: Pointer) -> bool {
    let object = machine.object(pointer.object);
    object.live && (pointer.offset as u64) < object.size
}

/// A number for a pointer that no legal change of the module alters. Only the objects that the world
/// can write are told apart: constants may be merged, and internal objects renamed or split.
fn identity(machine: &Machine<'_>, layout: &InputLayout<'_>, pointer: Pointer) -> u64 {
    let is_variable =
        |index: usize| matches!(layout.interface.shared[index].role, Role::Mutable | Role::Foreign);
    let shared = layout.shared.iter().enumerate().find(|&(index, start)| {
        is_variable(index) && start.is_some_and(|start| start.object == pointer.object)
    });
    let object = machine.object(pointer.object);
    let base = match (shared, object.origin) {
        (Some((index, _)), _) => mix(1 << 42, index as u64),
        (None, Origin::Buffer(_)) => object.address,
        _ => 1 << 40,
    };
    base.wrapping_add(pointer.offset as u64)
}

/// A hash of what a call depends on, which is the same in both modules if that is.
struct Digest {
    hash: u64,
    taint: Taint,
}

impl Digest {
    /// Without `layout`, all pointers to objects are alike.
    fn add(&mut self, machine: &Machine<'_>, layout: Option<&InputLayout<'_>>, word: &Word) {
        self.taint |= word.taint;
        let print = match word.content {
            Content::Bits(bits) => bits,
            Content::Pointer(pointer) => {
                layout.map_or(1 << 40, |layout| identity(machine, layout, pointer))
            }
            // The target may put any value in its place, and get any result.
            _ => {
                self.taint |= Taint::OPEN | Taint::FRAGILE;
                1 << 41
            }
        };
        self.hash = mix(self.hash, print);
    }

    fn read(&mut self, machine: &mut Machine<'_>, layout: &InputLayout<'_>, pointer: Pointer) {
        if in_bounds(machine, pointer) {
            let byte = machine
                .may_access(pointer, 1, ModRef::READ)
                .then(|| machine.load(pointer, 1).ok())
                .flatten();
            self.add(machine, Some(layout), &byte.unwrap_or(Word::UNDEF));
        }
    }
}
