//! `memcpy`, `memmove`, `memset`, `memcmp` and `bcmp`, with profiles of their lengths.

use ir::{Attr, AttrKind, BinaryOp, ConstId, Flags, IntPredicate, ModRef, Name, TypeId, Value};
use smallvec::SmallVec;

use super::Generator;
use super::pointer::{Pointer, Roots};
use super::value::{Ty, Val};
use crate::features::Feature;
use crate::profile;

impl Generator<'_> {
    /// Initializes a whole object.
    pub(super) fn fill(&mut self, pointer: &Pointer) {
        let (byte, size_type) = (self.rng.pick(&[0, 0, 97]), self.size_type());
        let args = [
            pointer.value,
            self.int(Ty::I8, byte),
            self.int(size_type, pointer.size),
            ConstId::FALSE.into(),
        ];

        self.intrinsic("memset", TypeId::VOID, &args);
    }

    fn buffer(&mut self, access: ModRef) -> Pointer {
        match self.take_pointer(8, access) {
            Some(pointer) if self.rng.chance(90) => {
                let skip = if self.rng.chance(20) { self.rng.between(1, 4) } else { 0 };
                self.offset(&pointer, skip)
            }
            _ => {
                let pointer = self.stack_object(16);
                self.offer_pointer(pointer);
                pointer
            }
        }
    }

    /// A length of up to `capacity` bytes, which takes few enough values that runs meet each.
    fn length(&mut self, ty: Ty, capacity: u64) -> Val {
        let capacity = capacity.min(ty.unbounded() - 1);
        let size = |this: &mut Self| {
            let size = this.rng.pick(&[0, 1, 2, 3, 4, 5, 7, 8, 9, 16, 32, 128, 129]).min(capacity);
            this.constant(ty, size)
        };
        match self.rng.below(20) {
            0 => size(self),
            1..=4 => {
                let (condition, then, otherwise) = (self.boolean(false), size(self), size(self));
                self.select(condition, then, otherwise)
            }
            roll => {
                let allow_poison = self.uses(Feature::Undef, 10);
                let val = match self.rng.chance(55).then(|| self.input(Ty::is_int)).flatten() {
                    Some(input) => self.resize(input, ty, false),
                    None => self.operand(ty, allow_poison),
                };
                let span = self.rng.pick(&[1, 3, 3, 4, 7, 8]);
                let val = self.bound(val, span.min(capacity));
                let base = size(self);
                if roll < 8 && base.max + val.max <= capacity {
                    self.binary(BinaryOp::Add, Flags::empty(), val, base)
                } else {
                    val
                }
            }
        }
    }

    /// Perhaps gives the last instruction, a call, a profile of its `length`.
    pub(super) fn profile_length(&mut self, length: &Val) {
        if !self.uses(Feature::Profiles, 92) {
            return;
        }
        let [low, high] = length.edges.map(|edge| edge.min(length.max).min(1 << 16));
        let mut likely: SmallVec<[u64; 12]> = [low, high].into_iter().collect();
        likely.extend((low..high).take(9));
        let honesty = self.honesty();
        let sizes = profile::sizes(&mut self.module.ctx, &mut self.rng, honesty, &likely);
        self.last_inst().metadata.set(Name::PROF, sizes);
    }

    pub(super) fn memop(&mut self) -> Option<()> {
        if self.rng.chance(30) { self.compare_buffers() } else { self.write_buffer() }
    }

    fn write_buffer(&mut self) -> Option<()> {
        let target = self.buffer(ModRef::WRITE);
        let source = self.rng.chance(62).then(|| self.buffer(ModRef::READ));
        let width = match self.rng.pick(&[8, 16]) {
            narrow if self.uses(Feature::OddWidths, 50) && !self.standalone => narrow,
            _ => self.rng.pick(&[32, self.target.pointer_bits]),
        };
        let length = self.length(
            Ty::Int(width),
            source.map_or(target.size, |source| source.size.min(target.size)),
        );
        let (name, second): (_, Value) = match source {
            None => (
                "memset",
                if self.rng.chance(50) {
                    self.operand(Ty::I8, false)
                } else {
                    self.any_constant(Ty::I8)
                }
                .value,
            ),
            // `memcpy` allows its buffers to be the same, but not to overlap otherwise.
            Some(source)
                if source.constant
                    || source.value == target.value
                    || source.is_disjoint_from(&target) =>
            {
                (if self.rng.chance(90) { "memcpy" } else { "memmove" }, source.value)
            }
            Some(source) => ("memmove", source.value),
        };
        let volatile = self.uses(Feature::Volatile, 40) && self.frame.is_free();
        let inline = self.uses(Feature::Intrinsics, 10) && self.llvm >= 22 && !self.standalone;
        let name = match name {
            "memcpy" if inline => "memcpy.inline",
            "memset" if inline => "memset.inline",
            name => name,
        };

        let args = [target.value, second, length.value, ir::Context::bool(volatile).into()];
        self.intrinsic(name, TypeId::VOID, &args);
        self.profile_length(&length);
        if self.uses(Feature::Promises, 40) {
            let aligned = self.module.ctx.intern_attrs([Attr::Int(AttrKind::Align, target.align)]);
            self.last_inst().call_mut()?.attrs.set_param(0, aligned);
        }
        if volatile {
            self.note_volatile();
        }
        if let Some(source) = source {
            self.note_access(&source, ModRef::READ);
        }
        self.note_access(&target, ModRef::WRITE);
        // Later writes could hide the last bytes, which are the ones that a wrong length changes.
        if (target.roots != Roots::GLOBAL || self.rng.chance(50))
            && self.may_access(&target, ModRef::READ)
        {
            let ty = target.widest_word();
            let tail = self.offset(&target, length.max.saturating_sub(ty.bytes()));
            let word = self.load(&tail, ty);
            self.offer(word);
        }
        Some(())
    }

    fn compare_buffers(&mut self) -> Option<()> {
        let name = self.rng.pick(&["memcmp", "bcmp"]);
        self.is_library(name).then_some(())?;
        let (left, mut right) = (self.buffer(ModRef::READ), self.buffer(ModRef::READ));
        if right.value == left.value {
            right = self.buffer(ModRef::READ);
        }
        let length = self.length(self.size_type(), left.size.min(right.size));
        let order = self.call_memcmp(name, [left.value, right.value], &length);
        self.note_access(&left, ModRef::READ);
        self.note_access(&right, ModRef::READ);
        // Only the sign of the result is defined, and for `bcmp` only whether it is zero.
        let predicates = [IntPredicate::Eq, IntPredicate::Ne, IntPredicate::Slt, IntPredicate::Sgt];
        let zero = self.int(Ty::I32, 0);
        for _ in 0..self.rng.weighted(&[(1, 0), (12, 1), (4, 2)]) {
            let predicate = self.rng.pick(&predicates[..if name == "bcmp" { 2 } else { 4 }]);
            let holds = self.builder().icmp(predicate, order, zero);
            self.offer(Val::new(holds, Ty::BOOL).poison_if(length.maybe_poison));
        }
        Some(())
    }

    pub(super) fn call_memcmp(
        &mut self,
        name: &str,
        [left, right]: [Value; 2],
        length: &Val,
    ) -> Value {
        let order = self.external_call(name, TypeId::I32, &[left, right, length.value]);
        self.profile_length(length);
        self.perhaps_no_builtin();
        order.into()
    }
}
