//! Branches and switches, and the joins where their arms meet.

use ir::{BlockId, Constant, Inst, Name, Op, TypeId, Value};
use smallvec::SmallVec;

use super::Generator;
use super::body::Scope;
use super::condition::Fact;
use super::contract::Contract;
use super::value::Val;
use crate::features::Feature;
use crate::profile;

const MAX_NESTING: u32 = 3;

/// A block where paths meet, and what each brings.
struct Join {
    block: BlockId,
    /// The contract of its phi, if it has one.
    contract: Option<Contract>,
    /// The checksum where the paths parted.
    checksum: Option<Val>,
    arrivals: SmallVec<[Arrival; 4]>,
}

#[derive(Clone, Copy)]
struct Arrival {
    from: BlockId,
    value: Option<Value>,
    checksum: Option<Val>,
}

impl Generator<'_> {
    pub(super) fn may_nest(&self) -> Option<()> {
        (self.frame.nesting < MAX_NESTING).then_some(())
    }

    /// Perhaps gives the terminator that was just added branch weights.
    pub(super) fn weigh(&mut self) {
        if self.uses(Feature::Profiles, 50) {
            let (honesty, edges) = (self.honesty(), self.last_inst().blocks.len());
            let weights =
                profile::branch_weights(&mut self.module.ctx, &mut self.rng, honesty, edges);
            self.last_inst().metadata.set(Name::PROF, weights);
        }
    }

    fn plan_join(&mut self) -> Join {
        let contract = self.rng.chance(80).then(|| self.contract(self.frame.plan, 10));
        Join {
            block: self.new_block(),
            contract,
            checksum: self.frame.checksum,
            arrivals: SmallVec::new(),
        }
    }

    /// What the current block brings to the join.
    fn arrival(&mut self, join: &Join) -> Arrival {
        let value = join.contract.map(|contract| self.supply(&contract, None));
        Arrival { from: self.frame.block, value, checksum: self.frame.checksum }
    }

    /// Ends an arm. Observing may add blocks and change the checksum, so those are read afterwards.
    fn jump_to_join(&mut self, join: &mut Join, scope: Scope) {
        let value = self.arrival(join).value;
        self.observe_unused(scope);
        join.arrivals.push(Arrival {
            from: self.frame.block,
            value,
            checksum: self.frame.checksum,
        });
        self.builder().jump(join.block);
    }

    /// Fills one arm, which ends at the join or, if it `may_leave`, perhaps leaves the function.
    fn arm(
        &mut self,
        block: BlockId,
        join: &mut Join,
        facts: &[Fact],
        outcome: bool,
        may_leave: bool,
    ) {
        self.enter(block);
        self.frame.checksum = join.checksum;
        self.frame.nesting += 1;
        let scope = self.scope();
        self.learn(facts, outcome);
        let statements = self.rng.weighted(&[(3, 0), (5, 1), (3, 2), (1, 3)]);
        self.statements(statements);
        // Leaving the entry early would keep runs from most of the module.
        let leaves = if self.is_entry() { 8 } else { 40 };
        if may_leave && self.uses(Feature::EarlyReturns, leaves) && !self.is_main() {
            if self.uses(Feature::UnknownFunctions, 8) && self.frame.is_free() {
                self.observe_unused(scope);
                self.stop();
            } else {
                self.leave_function(scope);
            }
        } else {
            self.jump_to_join(join, scope);
        }
        self.leave(scope);
        self.frame.nesting -= 1;
    }

    fn finish_join(&mut self, mut join: Join) {
        if self.uses(Feature::Orphans, 40) {
            let orphan = self.new_block();
            self.enter(orphan);
            let value = join.contract.map(|contract| self.contract_constant(&contract).into());
            join.arrivals.push(Arrival { from: orphan, value, checksum: None });
            self.builder().jump(join.block);
        }
        self.enter(join.block);
        let same = |arrival: &Arrival| {
            arrival.checksum.map(|sum| sum.value) == join.checksum.map(|sum| sum.value)
        };
        self.frame.checksum = join.checksum;
        if !join.arrivals.iter().all(same) {
            let ty = self.checksum_type();
            let (id, zero) = (self.type_id(ty), self.int(ty, 0));
            let sums = join
                .arrivals
                .iter()
                .map(|arrival| (arrival.checksum.map_or(zero, |sum| sum.value), arrival.from));
            self.frame.checksum = Some(Val::new(self.builder().phi(id, sums), ty));
        }
        if let Some(contract) = join.contract {
            let ty = self.contract_type(&contract);
            let incoming =
                join.arrivals.iter().filter_map(|arrival| Some((arrival.value?, arrival.from)));
            let phi = self.builder().phi(ty, incoming);
            self.receive(&contract, phi.into(), true);
        }
    }

    pub(super) fn branch(&mut self) -> Option<()> {
        self.may_nest()?;
        let condition = self.condition();
        let mut join = self.plan_join();
        let (first, outcome) = (self.new_block(), self.rng.chance(60));
        // Without a second arm, the edge to the join is a critical one.
        let second = self.rng.chance(55).then(|| self.new_block());
        if second.is_none() {
            let arrival = self.arrival(&join);
            join.arrivals.push(arrival);
        }
        let other = second.unwrap_or(join.block);
        let (then, otherwise) = if outcome { (first, other) } else { (other, first) };
        self.builder().branch(condition.val.value, then, otherwise);
        self.weigh();
        self.arm(first, &mut join, &condition.facts, outcome, true);
        if let Some(second) = second {
            self.arm(second, &mut join, &condition.facts, !outcome, false);
        }
        self.finish_join(join);
        if self.rng.chance(40) {
            // Where the paths have met again, the facts no longer hold.
            let facts = condition.facts.iter().filter(|fact| matches!(fact, Fact::Compared(..)));
            self.learn(&facts.copied().collect::<SmallVec<[_; 2]>>(), outcome);
        }
        Some(())
    }

    pub(super) fn switch(&mut self) -> Option<()> {
        self.may_nest()?;
        let mut val = self.int_operand(false);
        if self.rng.chance(50) {
            let max = self.rng.pick(&[2, 3, 3, 7]);
            val = self.bound(val, max);
        }
        let covered = val.max <= 3 && self.rng.chance(50);
        let mut numbers: SmallVec<[u64; 5]> = SmallVec::new();
        for index in 0..if covered { val.max + 1 } else { self.rng.between(1, 4) } {
            let number = if covered { index } else { self.near_edge(&val) };
            if !numbers.contains(&number) {
                numbers.push(number);
            }
        }

        // Cases may share a block with each other or the default, or go straight to the join.
        let mut join = self.plan_join();
        let direct = self.arrival(&join);
        let mut arms: SmallVec<[(BlockId, u64); 5]> = SmallVec::new();
        let mut targets: SmallVec<[BlockId; 6]> = SmallVec::new();
        let never = (covered && self.rng.chance(50)).then(|| self.new_block());
        for &number in numbers.iter().chain(never.is_none().then_some(&numbers[0])) {
            targets.push(match self.rng.below(10) {
                0..=1 if !arms.is_empty() => self.rng.pick(&arms).0,
                2..=3 => {
                    join.arrivals.push(direct);
                    join.block
                }
                _ => {
                    arms.push((self.new_block(), number));
                    arms[arms.len() - 1].0
                }
            });
        }
        let cases: SmallVec<[_; 5]> = numbers
            .iter()
            .zip(&targets)
            .map(|(&number, &target)| (self.constant_id(val.ty, number), target))
            .collect();
        self.builder().switch(val.value, never.unwrap_or(targets[targets.len() - 1]), &cases);
        self.weigh();
        if let Some(never) = never {
            self.enter(never);
            self.builder().unreachable();
        }
        for (block, number) in arms {
            let may_leave = !join.arrivals.is_empty();
            self.arm(block, &mut join, &[Fact::Compared(val, number)], true, may_leave);
        }
        self.finish_join(join);
        Some(())
    }

    pub(super) fn indirect_branch(&mut self) -> Option<()> {
        self.may_nest()?;
        let plan = &self.plans[self.frame.plan];
        if plan.linkage == ir::Linkage::AvailableExternally {
            return None;
        }
        let (id, blocks) = (plan.id, [self.new_block(), self.new_block()]);
        let [first, second] = blocks.map(|block| {
            self.module.ctx.constant(TypeId::PTR, Constant::BlockAddress(id, block)).into()
        });
        let condition = self.boolean(false);
        let address = self.builder().select(condition.value, first, second);
        let mut join = self.plan_join();
        self.builder().push(Inst::new(Op::IndirectBr, TypeId::VOID, [address]).with_blocks(blocks));
        self.arm(blocks[0], &mut join, &[], true, true);
        self.arm(blocks[1], &mut join, &[], true, false);
        self.finish_join(join);
        Some(())
    }

    /// Builds code that runs only if `holds`. `guarded` builds it, and returns whether it left the function.
    pub(super) fn guard(&mut self, holds: Value, guarded: impl FnOnce(&mut Self) -> bool) {
        let mut join = self.plan_join();
        let skipped = self.arrival(&join);
        join.arrivals.push(skipped);
        let block = self.new_block();
        self.builder().branch(holds, block, join.block);
        self.weigh();
        self.enter(block);
        let scope = self.scope();
        if !guarded(self) {
            self.jump_to_join(&mut join, scope);
        }
        self.leave(scope);
        self.finish_join(join);
    }
}
