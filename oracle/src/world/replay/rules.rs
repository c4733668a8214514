//! What the world relies on beside values and memory: the ABI, bundles, alignment, memory of its
//! own, the status flags, and the types of volatile accesses.

use interpreter::{Content, ForeignCall, Machine, Origin, Place, Run, Volatile};
use ir::{FuncId, Location, Op};

use super::Replayer;
use crate::pair::abi::Abi;
use crate::pair::interface::{Entry, SOURCE, TARGET};
use crate::pair::names::escape;
use crate::report::Kind;
use crate::world::callee::{Contract, name_of, pointer_argument};
use crate::world::difference::{Difference, Party};
use crate::world::status_difference;
use crate::world::trace::CallEvent;

impl Replayer<'_, '_, '_> {
    fn breach(
        &mut self,
        kind: Kind,
        cause: &str,
        observation: String,
        [ours, theirs]: [String; 2],
        places: [Option<Place>; 2],
    ) -> Run<()> {
        let parties = [Party::new(ours, places[SOURCE]), Party::new(theirs, places[TARGET])];
        Err(self.diverge(Difference::new(kind, cause.into(), observation, parties)))
    }

    /// Callers outside the module were compiled against the source.
    pub(super) fn entry_rules(&mut self, entry: &Entry, function: FuncId) -> Run<()> {
        let [source, target] = self.layout.interface.modules;
        let is_local = || {
            source.find_global(&*entry.name).is_some_and(|id| source.symbol(id).linkage.is_local())
        };
        let [ours, theirs] =
            [Abi::of_function(source, entry.source), Abi::of_function(target, function)];
        let texts = match (ours.lost_in(&theirs), theirs.lost_in(&ours)) {
            (None, None) => return Ok(()),
            _ if !self.layout.input.is_v2() || is_local() => return Ok(()),
            (lost, gained) => [lost, gained]
                .map(|what| what.map_or("does not".into(), |what| format!("has {what}"))),
        };
        self.breach(
            Kind::NewUb,
            "a visible function has another ABI",
            format!("how @{} must be called", entry.name),
            texts,
            [None; 2],
        )
    }

    pub(super) fn call_rules(
        &mut self,
        machine: &mut Machine<'_>,
        event: &CallEvent,
        call: &ForeignCall<'_>,
    ) -> Run<()> {
        if !self.layout.input.is_v2() || self.difference.is_some() {
            return Ok(());
        }
        let (source, target, places) =
            (self.source.module(), machine.module(), [event.place, call.place]);
        let [ours, theirs] = [
            Contract::new(source, event.place, Some(event.callee)),
            Contract::new(target, call.place, Some(call.callee)),
        ];
        let about = |what: &str| format!("{what} a call to {}", name_of(source, event.callee));
        if let Some(lost) =
            ours.abi().zip(theirs.abi()).and_then(|(ours, theirs)| ours.lost_in(&theirs))
        {
            return self.breach(
                Kind::NewUb,
                "a call has another ABI",
                about("the ABI of"),
                [format!("has {lost}"), "does not".into()],
                places,
            );
        }
        if !ours.bundle_tags().eq(theirs.bundle_tags()) {
            let texts = [&ours, &theirs].map(|contract| {
                format!(
                    "has [{}]",
                    contract.bundle_tags().map(|tag| escape(tag.0)).collect::<Vec<_>>().join(", ")
                )
            });
            return self.breach(
                Kind::Events,
                "operand bundles differ",
                about("the operand bundles of"),
                texts,
                places,
            );
        }
        for ((ty, ours), (_, theirs)) in event.bundled.iter().zip(call.bundled) {
            self.values(machine, *ty, [ours, theirs], places, || {
                (Kind::Events, "bundle operand", about("an operand of a bundle of"))
            });
        }
        if let Some(status) = event.status {
            if let Some(mut difference) = status_difference(status, machine.float_status()) {
                difference.observation += &about(" at");
                return Err(self.diverge(difference));
            }
            machine.clear_float_flags();
        }
        if !machine.promises().memory.get(Location::Inaccessible).contains(event.hidden) {
            let texts = [
                "lets the callee use memory of its own",
                "is undefined: a `memory` attribute in force forbids that",
            ];
            return self.breach(
                Kind::NewUb,
                "an unknown function accesses inaccessible memory against a promise",
                about("the memory effects of"),
                texts.map(Into::into),
                places,
            );
        }
        for (index, (_, value)) in event.args.iter().enumerate() {
            let (Some(&Content::Pointer(from)), Some(to)) =
                (value.first().map(|word| &word.content), pointer_argument(call, target, index))
            else {
                continue;
            };
            let (old, new) = (self.source.object(from.object), machine.object(to.object));
            let is_slot = old.allocated_at.is_some_and(|place| {
                matches!(source.functions[place.function][place.inst].op, Op::Alloca { .. })
            });
            let aligned =
                |align: u64, offset: i64| 1u64 << (align | offset as u64).trailing_zeros();
            let aligns = [aligned(old.align, from.offset), aligned(new.align, to.offset)];
            if is_slot
                && new.origin == Origin::Stack
                && aligns[TARGET] < aligns[SOURCE]
                && value[0].taint.is_none()
                && !ours.param_has(index, ir::AttrKind::ByVal)
            {
                let observation = about(&format!("the alignment of argument {} of", index + 1));
                return self.breach(
                    Kind::NewUb,
                    "a stack slot that escapes is less aligned",
                    observation,
                    aligns.map(|align| format!("is aligned to {align}")),
                    places,
                );
            }
        }
        Ok(())
    }

    /// Whether two volatile accesses of one size are of one sort. A stack slot may be given another type,
    /// and a memory intrinsic may become loads and stores.
    pub(super) fn is_same_sort(
        &self,
        machine: &Machine<'_>,
        ours: &Volatile,
        theirs: &Volatile,
    ) -> bool {
        let is_float = |machine: &Machine<'_>, access: &Volatile| {
            let (module, place) = (machine.module(), access.place?);
            let function = &module.functions[place.function];
            let inst = &function[place.inst];
            let ty = match inst.op {
                Op::Load(_) => inst.ty,
                Op::Store(_) => function.type_of(&module.ctx, inst.operands[0]),
                _ => return None,
            };
            Some(matches!(module.ctx[module.ctx.scalar_type(ty)], ir::Type::Float(_)))
        };
        let is_on_stack = matches!(ours.pointer.content, Content::Pointer(at) if self.source.object(at.object).origin == Origin::Stack);
        !self.layout.input.is_v2()
            || is_on_stack
            || is_float(self.source, ours)
                .is_none_or(|sort| is_float(machine, theirs) == Some(sort))
    }
}
