//! Loops: counted, irreducible and endless.

use ir::{BinaryOp, Flags, InstId, IntPredicate, TypeId, Value};

use super::Generator;
use super::contract::Shape;
use super::value::{Ty, Val};

impl Generator<'_> {
    pub(super) fn add_incoming(&mut self, phi: InstId, value: Value) {
        let (from, phi) = (self.frame.block, &mut self.frame.function[phi]);
        phi.operands.push(value);
        phi.blocks.push(from);
    }

    /// A loop of a few rounds, with a counter and another value that goes round.
    pub(super) fn counted_loop(&mut self) -> Option<()> {
        self.may_nest().filter(|()| self.frame.repeats <= 3)?;
        let ty = Some(self.int_type()).filter(|ty| ty.width() >= 8)?;
        // A range analysis gives up after some rounds, so a few loops without a body outlast it.
        let long = self.frame.repeats == 1 && self.rng.chance(12);
        let most = if long { 14 } else { self.rng.between(2, 3) };
        let (start, step) = (
            self.rng.pick(&[0, 0, 0, 1, u64::MAX - 1, ty.unbounded() / 2 - 1]),
            self.rng.pick(&[1, 1, 1, 2, u64::MAX]),
        );
        let last = start.wrapping_add(step.wrapping_mul(most - 1)) & ty.unbounded();
        let end = if step == 1 && self.rng.chance(40) {
            let rounds = self.operand(ty, false);
            let (rounds, base) =
                (self.bound(rounds, most - 1), self.constant(ty, start.wrapping_add(1)));
            self.binary(BinaryOp::Add, Flags::empty(), rounds, base)
        } else {
            self.constant(ty, last.wrapping_add(step))
        };
        let counts_up = start <= 1 && step <= 2;
        let predicate = if counts_up {
            self.rng.pick(&[IntPredicate::Ult, IntPredicate::Slt, IntPredicate::Ne])
        } else {
            IntPredicate::Ne
        };
        let flow = self.any_flow();
        let (initial, first) = (self.supply_scalar(&flow, None), self.constant(ty, start));
        let sum_type = self.checksum_type();
        let sum = self
            .keeps_checksum()
            .then(|| self.frame.checksum.unwrap_or_else(|| self.constant(sum_type, 0)));

        let (before, header, exit) = (self.frame.block, self.new_block(), self.new_block());
        self.builder().jump(header);
        self.enter(header);
        let mut phi = |val: Val| {
            let id = self.type_id(val.ty);
            self.builder().phi(id, [(val.value, before)])
        };
        let (counter_phi, carried_phi, sum_phi) = (phi(first), phi(initial), sum.map(&mut phi));
        self.frame.checksum = sum_phi.map(|phi| Val::new(phi, sum_type));
        let max = if counts_up { last } else { ty.unbounded() };
        let counter = Val { max, edges: [first.edges[0], last], ..Val::new(counter_phi, ty) };
        let carried = Self::received(&flow, carried_phi.into(), true);

        let scope = self.scope();
        self.frame.repeats *= most as u32;
        self.frame.nesting += 1;
        self.offer(carried);
        self.offer(counter);
        let statements = if long { 0 } else { self.rng.between(1, 3) as usize };
        self.statements(statements);
        let again = match flow.shape {
            Shape::Same if self.rng.chance(50) => carried,
            Shape::Few | Shape::Mixed | Shape::Any if flow.ty.is_int() && self.rng.chance(50) => {
                let (op, change) = (
                    self.rng.pick(&[BinaryOp::Add, BinaryOp::Mul, BinaryOp::Xor]),
                    self.any_constant(flow.ty),
                );
                self.binary(op, Flags::empty(), carried, change)
            }
            _ => self.supply_scalar(&flow, None),
        };
        self.observe_unused(scope);
        self.leave(scope);
        let step = self.constant(ty, step);
        let next = self.binary(BinaryOp::Add, Flags::empty(), counter, step);
        let goes_on = self.builder().icmp(predicate, next.value, end.value);
        self.builder().branch(goes_on, header, exit);
        self.weigh();
        self.add_incoming(counter_phi, next.value);
        self.add_incoming(carried_phi, again.value);
        if let Some((phi, sum)) = sum_phi.zip(self.frame.checksum) {
            self.add_incoming(phi, sum.value);
        }
        self.frame.nesting -= 1;
        self.frame.repeats /= most as u32;
        self.enter(exit);
        let result = self.rng.pick(&[again, again, carried, next]);
        self.offer(result);
        Some(())
    }

    /// Two blocks that lead to each other, either of which may be entered first.
    pub(super) fn irreducible_loop(&mut self) -> Option<()> {
        let flow = self.any_flow();
        let (ty, condition) = (self.type_id(flow.ty), self.boolean(false));
        let initial = [(); 2].map(|()| self.supply_scalar(&flow, None).value);
        let (before, blocks, exit) =
            (self.frame.block, [self.new_block(), self.new_block()], self.new_block());
        let (zero, one, rounds) = (self.int(Ty::I8, 0), self.int(Ty::I8, 1), self.int(Ty::I8, 3));
        self.builder().branch(condition.value, blocks[0], blocks[1]);
        self.weigh();

        self.enter(blocks[0]);
        let first_count = self.builder().phi(TypeId::I8, [(zero, before)]);
        let first_value = self.builder().phi(ty, [(initial[0], before)]);
        let next = self.builder().binary(BinaryOp::Add, Flags::empty(), first_count.into(), one);
        let passed =
            if self.rng.chance(60) { first_value.into() } else { self.flow_constant(&flow).value };
        self.builder().jump(blocks[1]);

        self.enter(blocks[1]);
        let count = self.builder().phi(TypeId::I8, [(one, before), (next, blocks[0])]).into();
        let value = self.builder().phi(ty, [(initial[1], before), (passed, blocks[0])]).into();
        let goes_on = self.builder().icmp(IntPredicate::Ult, count, rounds);
        self.builder().branch(goes_on, blocks[0], exit);
        self.weigh();
        self.add_incoming(first_count, count);
        self.add_incoming(first_value, value);
        self.enter(exit);
        self.offer(Self::received(&flow, value, true));
        Some(())
    }

    /// A loop that, for one value of an integer, repeats its state for ever.
    pub(super) fn endless_loop(&mut self) -> Option<()> {
        let val = self.take(|val| matches!(val.ty, Ty::Int(_)) && !val.maybe_poison)?;
        let number = self.near_edge(&val);
        let (spin, rest, trigger) = (self.new_block(), self.new_block(), self.int(val.ty, number));
        let stuck = self.builder().icmp(IntPredicate::Eq, val.value, trigger);
        if self.rng.chance(50) {
            self.builder().jump(spin);
            self.enter(spin);
            self.builder().branch(stuck, spin, rest);
        } else {
            self.builder().branch(stuck, spin, rest);
            self.enter(spin);
            self.builder().jump(spin);
        }
        self.enter(rest);
        self.frame.effects.may_not_return = true;
        Some(())
    }
}
