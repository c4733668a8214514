//! Comparisons, and the facts that they give to the code that they guard.

use ir::{BinaryOp, Bundle, ConstId, Flags, FloatPredicate, IntPredicate, ModRef, TypeId, Value};
use smallvec::{SmallVec, smallvec};

use super::Generator;
use super::pointer::Pointer;
use super::value::{Ty, Val};
use crate::features::Feature;

/// Something that an optimizer learns about on the edges of a branch.
#[derive(Clone, Copy)]
pub(super) enum Fact {
    /// The value was compared with this number.
    Compared(Val, u64),
    /// The pointer was compared with another.
    Pointer(Pointer),
    /// The pointer is not null when the condition has this value.
    NotNull(Pointer, bool),
}

pub(super) struct Condition {
    pub val: Val,
    pub facts: SmallVec<[Fact; 2]>,
}

impl Generator<'_> {
    /// An `i1`, which may be poison only if `allow_poison`.
    pub(super) fn boolean(&mut self, allow_poison: bool) -> Val {
        if self.rng.chance(50)
            && let Some(val) =
                self.take(|val| val.ty == Ty::BOOL && (allow_poison || !val.maybe_poison))
        {
            return val;
        }
        self.compare(allow_poison).val
    }

    pub(super) fn comparison(&mut self) -> Option<()> {
        let val = if self.rng.chance(15) { self.condition().val } else { self.compare(true).val };
        self.offer(val);
        Some(())
    }

    /// A condition that can be branched on.
    pub(super) fn condition(&mut self) -> Condition {
        if self.rng.chance(25)
            && let Some(val) = self.take(|val| val.ty == Ty::BOOL && !val.maybe_poison)
        {
            return Condition { val, facts: smallvec![Fact::Compared(val, 1)] };
        }
        let mut first = self.compare(false);
        if self.rng.chance(80) {
            return first;
        }
        let second = self.compare(false);
        let (yes, no) = (self.constant(Ty::BOOL, 1), self.constant(Ty::BOOL, 0));
        // The joint condition implies its parts only when it has this value.
        let (val, implies) = match self.rng.below(9) {
            0..=1 => {
                (self.binary(BinaryOp::And, Flags::empty(), first.val, second.val), Some(true))
            }
            2..=3 => {
                (self.binary(BinaryOp::Or, Flags::empty(), first.val, second.val), Some(false))
            }
            4..=5 => (self.select(first.val, second.val, no), Some(true)),
            6..=7 => (self.select(first.val, yes, second.val), Some(false)),
            _ => (self.binary(BinaryOp::Xor, Flags::empty(), first.val, second.val), None),
        };
        first.facts.extend(second.facts);
        first
            .facts
            .retain(|fact| !matches!(*fact, Fact::NotNull(_, when) if Some(when) != implies));
        Condition { val, facts: first.facts }
    }

    fn compare(&mut self, allow_poison: bool) -> Condition {
        let pointers = if self.frame.pointers.iter().any(|pointer| pointer.needs_comparing()) {
            65
        } else {
            15
        };
        if (self.uses(Feature::PointerComparisons, pointers)
            || self.uses(Feature::Detours, pointers))
            && let Some(condition) = self.compare_pointers()
        {
            return condition;
        }
        if self.uses(Feature::Floats, 20) {
            let ty = self.float_type();
            let val = self.operand(ty, allow_poison);
            return self.compare_float(val);
        }
        let input =
            self.rng.chance(20).then(|| self.input(|ty| matches!(ty, Ty::Int(2..)))).flatten();
        let left = input.unwrap_or_else(|| self.int_operand(allow_poison));
        self.compare_integer(left, allow_poison)
    }

    pub(super) fn compare_integer(&mut self, left: Val, allow_poison: bool) -> Condition {
        let right = if self.rng.chance(22) {
            self.second_operand(&left, allow_poison)
        } else {
            let number = self.near_edge(&left);
            self.constant(left.ty, number)
        };
        let predicate =
            if self.rng.chance(20) { IntPredicate::Eq } else { self.rng.pick(IntPredicate::ALL) };
        let (first, second) = if self.rng.chance(15) { (right, left) } else { (left, right) };
        let mut val = Val::new(self.builder().icmp(predicate, first.value, second.value), Ty::BOOL);
        let samesign = self.flags_since(20, Flags::SAMESIGN);
        if left.is_non_negative() && right.is_non_negative() {
            val = self.add_flags(val, samesign, samesign);
        } else if allow_poison {
            val = self.add_flags(val, samesign, Flags::empty());
        }
        let mut facts = smallvec![Fact::Compared(left, right.edges[0])];
        if right.value.as_const().is_none() {
            facts.push(Fact::Compared(right, left.edges[1]));
        }
        Condition { val: val.poison_if(left.maybe_poison || right.maybe_poison), facts }
    }

    /// A number at which a comparison with the integer is likely to change its mind.
    pub(super) fn near_edge(&mut self, val: &Val) -> u64 {
        if self.rng.chance(20) {
            return self.number(val.ty);
        }
        self.rng.pick(&val.edges).wrapping_add(self.rng.pick(&[0, 0, 0, 1, u64::MAX]))
            & val.ty.unbounded()
    }

    fn compare_float(&mut self, mut left: Val) -> Condition {
        let right = match self.rng.below(4) {
            0 if self.rng.chance(50) => left,
            0 => self.operand(left.ty, left.maybe_poison),
            1 => self.any_constant(left.ty),
            // Zero equals a number that it is not.
            2 => self.constant(left.ty, 0),
            _ => {
                let edge = self.rng.pick(&left.edges);
                self.constant(left.ty, edge)
            }
        };
        if right.value.as_const().is_some() && self.rng.chance(50) {
            // Left alone, a float would hardly ever meet the constant, with either sign.
            let sign = self.rng.pick(&[0, 1 << 63, 1 << 63]);
            let hit = self.constant(left.ty, right.edges[0] ^ sign);
            let integer = self.int_operand(false);
            let condition = self.compare_integer(integer, false).val;
            left = self.select(condition, hit, left);
        }
        let equality = self.rng.pick(&[FloatPredicate::Oeq, FloatPredicate::Une]);
        let predicate =
            if self.rng.chance(55) { equality } else { self.rng.pick(FloatPredicate::ALL) };
        let val = Val::new(self.builder().fcmp(predicate, left.value, right.value), Ty::BOOL);
        Condition {
            val: val.poison_if(left.maybe_poison || right.maybe_poison),
            facts: smallvec![Fact::Compared(left, right.edges[0])],
        }
    }

    pub(super) fn pointer_comparison(&mut self) -> Option<()> {
        let condition = self.compare_pointers()?;
        self.offer(condition.val);
        Some(())
    }

    fn compare_pointers(&mut self) -> Option<Condition> {
        let pointers = &self.frame.pointers;
        let urgent =
            pointers.iter().rposition(Pointer::needs_comparing).filter(|_| self.rng.chance(80));
        let index = urgent.or_else(|| self.rng.find(pointers, |pointer| pointer.capturable))?;
        Some(self.compare_pointer(index))
    }

    /// Tests a pointer for equality, which unlike its order does not depend on where objects lie.
    pub(super) fn compare_pointer(&mut self, index: usize) -> Condition {
        let pointer = self.frame.pointers[index];
        self.frame.pointers[index].compared = true;
        let null = ConstId::NULL.into();
        let other = match pointer.twin {
            _ if pointer.nullable && self.rng.chance(85) => null,
            Some(twin) if self.rng.chance(85) => twin,
            _ => {
                let list =
                    if self.rng.chance(65) { &self.globals.objects } else { &self.frame.pointers };
                self.rng
                    .find(list, |other| other.capturable && other.value != pointer.value)
                    .map_or(null, |other| list[other].value)
            }
        };
        let equal = self.rng.chance(55);
        let predicate = if equal { IntPredicate::Eq } else { IntPredicate::Ne };
        let val = Val::new(self.builder().icmp(predicate, pointer.value, other), Ty::BOOL);
        let fact =
            if other == null { Fact::NotNull(pointer, !equal) } else { Fact::Pointer(pointer) };
        Condition { val, facts: smallvec![fact] }
    }

    /// Offers what the facts are about, in code that runs only if the condition is `outcome`.
    pub(super) fn learn(&mut self, facts: &[Fact], outcome: bool) {
        for &fact in facts {
            match fact {
                Fact::Compared(val, number)
                    if val.value.as_const().is_none() && self.rng.chance(70) =>
                {
                    let beside =
                        number.wrapping_add(self.rng.pick(&[1, u64::MAX])) & val.ty.unbounded();
                    self.offer(Val {
                        edges: if val.ty.is_int() { [number, beside] } else { val.edges },
                        ..val
                    });
                }
                Fact::Compared(..) => {}
                Fact::NotNull(pointer, when) if when == outcome => {
                    self.offer_view(Pointer { nullable: false, ..pointer })
                }
                Fact::Pointer(pointer) | Fact::NotNull(pointer, _) => self.offer_view(pointer),
            }
        }
    }

    pub(super) fn assumption(&mut self) -> Option<()> {
        if self.rng.chance(15) {
            return self.assume_bundle();
        }
        // Only an assumption about an input may fail: that discards some runs, and never all.
        let open = !self.standalone && !self.plans[self.frame.plan].linkage.is_local();
        let is_input = |val: &Val| open && matches!(val.value, Value::Arg(_));
        let val = self.take(|val| {
            matches!(val.ty, Ty::Int(2..))
                && !val.maybe_poison
                && (val.is_bounded() || is_input(val))
        })?;
        let (predicate, number) = if val.is_bounded() {
            self.rng.pick(&[
                (IntPredicate::Ule, val.max),
                (IntPredicate::Ult, val.max + 1),
                (IntPredicate::Ne, val.max + 1),
            ])
        } else {
            let small = self.rng.between(2, 20);
            self.rng.pick(&[
                (IntPredicate::Ne, small),
                (IntPredicate::Slt, small),
                (IntPredicate::Sgt, small.wrapping_neg()),
            ])
        };
        let limit = self.int(val.ty, number);
        let holds = self.builder().icmp(predicate, val.value, limit);
        if self.rng.chance(75) {
            self.intrinsic("assume", TypeId::VOID, &[holds]);
        } else {
            let (rest, never) = (self.new_block(), self.new_block());
            self.builder().branch(holds, rest, never);
            self.enter(never);
            self.builder().unreachable();
            self.enter(rest);
        }
        self.learn(&[Fact::Compared(val, number)], true);
        Some(())
    }

    fn assume_bundle(&mut self) -> Option<()> {
        let pointer = self
            .take_pointer(1, ModRef::empty())
            .filter(|pointer| pointer.capturable && self.llvm >= 12)?;
        let tag = self.module.ctx.intern_name("nonnull");
        self.intrinsic("assume", TypeId::VOID, &[ConstId::TRUE.into()]);
        let assume = self.last_inst();
        assume.operands.push(pointer.value);
        assume.call_mut()?.bundles.push(Bundle { tag, len: 1 });
        Some(())
    }
}
