//! Holds the values, errno and memory of the target against what the source showed at an event.

use interpreter::{CellPair, Content, ForeignCall, Lane, Machine, Place, Pointer, Run, Word};
use ir::{AttrKind, Location, ModRef, TypeId};

use super::Replayer;
use crate::input::text::count;
use crate::pair::interface::{SOURCE, TARGET};
use crate::report::Kind;
use crate::world::callee::{Contract, pointer_argument};
use crate::world::describe;
use crate::world::difference::{Difference, Party};
use crate::world::refine::{Fit, Usage};
use crate::world::trace::{Via, View};

impl Replayer<'_, '_, '_> {
    /// Compares two values. `about` gives the kind, cause and observation of a difference.
    pub(super) fn values(
        &mut self,
        machine: &mut Machine<'_>,
        ty: TypeId,
        values: [&[Word]; 2],
        places: [Option<Place>; 2],
        about: impl Fn() -> (Kind, &'static str, String),
    ) {
        let ctx = &self.source.module().ctx;
        let usage = match ctx[ctx.scalar_type(ty)] {
            ir::Type::Ptr(_) => Usage::Pointer,
            ir::Type::Int(_) | ir::Type::Float(_) => Usage::Number,
            _ => Usage::Unknown,
        };
        for (index, (ours, theirs)) in values[SOURCE].iter().zip(values[TARGET]).enumerate() {
            if let Fit::Differs(taint) = self.objects.word(machine, ours, theirs, usage) {
                let (kind, what, observation) = about();
                let texts = describe::values([self.source, machine], ty, values, index);
                self.note(Difference::of_words(
                    kind,
                    what,
                    observation,
                    texts,
                    places,
                    [ours, theirs],
                    taint,
                ));
            }
        }
    }

    pub(super) fn errno(&mut self, machine: &mut Machine<'_>, view: &View) {
        let Some((ours, set_at)) = &view.errno else { return };
        let theirs = machine.errno();
        if let Fit::Differs(taint) = self.objects.word(machine, ours, &theirs, Usage::Number) {
            let places = [*set_at, machine.object(machine.errno_location().object).written_at];
            let texts = [describe::errno(self.source, ours), describe::errno(machine, &theirs)];
            let mut difference = Difference::of_words(
                Kind::Errno,
                "errno",
                "errno".into(),
                texts,
                places,
                [ours, &theirs],
                taint,
            );
            difference.cause =
                describe::errno_cause([self.source.module(), machine.module()], places);
            self.note(difference);
        }
    }

    pub(super) fn locate(
        &self,
        machine: &Machine<'_>,
        via: Via,
        call: Option<&ForeignCall<'_>>,
    ) -> Option<Pointer> {
        let partner = self.objects.partner(via.pointer.object)?;
        let pointer = match via.argument.zip(call) {
            Some((index, call)) => pointer_argument(call, machine.module(), index),
            None => self.objects.kept(via.pointer.object),
        };
        pointer.filter(|pointer| pointer.object == partner.object)
    }

    pub(super) fn memory(
        &mut self,
        machine: &mut Machine<'_>,
        view: &View,
        call: Option<&ForeignCall<'_>>,
    ) -> Run<()> {
        for seen in &view.objects {
            self.proceed()?;
            // Only a pointer that was already found to differ leaves its object without a partner.
            let Some(pointer) = self.locate(machine, seen.via, call) else { continue };
            let object = machine.object(pointer.object);
            let places = [seen.written_at, object.freed_at.or(object.written_at)];
            let name = || describe::object(self.source, seen.via.pointer);
            if !object.live || object.size < seen.image.bytes.len() as u64 {
                let state = if object.live {
                    format!("has only {}", count(object.size, "byte"))
                } else {
                    "is dead".into()
                };
                let parties = [
                    Party::new(
                        format!("has {}", count(seen.image.bytes.len() as u64, "byte")),
                        None,
                    ),
                    Party::new(state, places[TARGET]),
                ];
                let (cause, observation) =
                    ("an object that the world can reach is dead or smaller".into(), name());
                return Err(self.diverge(Difference::new(
                    Kind::Memory,
                    cause,
                    observation,
                    parties,
                )));
            }
            if call.is_some() && !machine.may_access(pointer.at(0), 1, ModRef::READ) {
                // The target promises that the callee does not read what the source lets it read.
                // The load fails if that read is undefined; under `writeonly` it gives poison.
                let is_poison = machine.load(pointer.at(0), 1)?.content == Content::Poison;
                let is_promised = call.zip(seen.via.argument).is_some_and(|(call, index)| {
                    let contract = Contract::new(machine.module(), call.place, Some(call.callee));
                    contract.param_has(index, AttrKind::WriteOnly)
                        || !call.promises.memory.get(Location::Argument).contains(ModRef::READ)
                });
                if (is_poison || is_promised)
                    && self.layout.input.is_v2()
                    && matches!(seen.image.word(0, 1), Word { content: Content::Bits(_), taint } if taint.is_none())
                {
                    let parties = [
                        Party::new("lets the callee read it", None),
                        Party::new(
                            "promises that the callee only writes it",
                            call.and_then(|call| call.place),
                        ),
                    ];
                    return Err(self.diverge(Difference::new(
                        Kind::Memory,
                        "an unknown function reads against `writeonly`".into(),
                        name(),
                        parties,
                    )));
                }
            }
            if seen.image.cells.is_empty() && machine.holds(pointer.object, &seen.image.bytes) {
                continue;
            }
            let image = machine.image(pointer.object)?;
            if image == seen.image && image.pointers().next().is_none() {
                continue;
            }
            let is_read = |pair: &CellPair| {
                seen.unread.iter().all(|range| {
                    range.end <= pair.offset as i64
                        || (pair.offset + pair.size) as i64 <= range.start
                })
            };
            for pair in seen.image.zip(&image).filter(is_read) {
                if let Fit::Differs(taint) =
                    self.objects.word(machine, &pair.left, &pair.right, Usage::Unknown)
                    && (self.difference.is_none() || !taint.is_open())
                {
                    let lane = Lane::int(8 * pair.size.min(8) as u32);
                    let texts = [
                        self.source.describe(lane, std::slice::from_ref(&pair.left)),
                        machine.describe(lane, std::slice::from_ref(&pair.right)),
                    ];
                    let observation = format!(
                        "{} at offset {}",
                        describe::object(self.source, seen.via.pointer),
                        pair.offset
                    );
                    let mut difference = Difference::of_words(
                        Kind::Memory,
                        "memory",
                        observation,
                        texts,
                        places,
                        [&pair.left, &pair.right],
                        taint,
                    );
                    let origin = self.source.object(seen.via.pointer.object).origin;
                    difference.parties[SOURCE].cell = Some((origin, pair.offset, pair.size));
                    self.note(difference);
                    self.proceed()?;
                }
                self.objects.keep(&pair.left, &pair.right);
            }
        }
        self.proceed()
    }
}
