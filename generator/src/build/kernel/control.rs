//! Branches, switches and assumptions.

use ir::{BinaryOp, BlockId, TypeId, Value};
use smallvec::SmallVec;

use super::Kernel;
use super::memory::Place;
use crate::features::Feature;

/// A block where paths meet, and what each brings to its phi.
struct Join {
    block: BlockId,
    ty: TypeId,
    /// The percentage of arms that bring a constant.
    constants: u64,
    /// Where every arm stores its value, if anywhere.
    place: Option<Place>,
    arrivals: SmallVec<[(Value, BlockId); 4]>,
}

impl Kernel<'_, '_> {
    /// An `i1` to branch on, often one that has to do with an earlier one.
    pub(super) fn condition(&mut self) -> Value {
        if !self.loops.is_empty() && self.chance_of("invariant-conditions", 40) {
            let depth = self.pick(&[0, 0, 1]);
            return self.invariantly(|this| this.tree(TypeId::I1, depth));
        }
        let (echo, depth) = (
            self.chance(35).then(|| self.echo_any(TypeId::I1)).flatten(),
            self.pick(&[0, 1, 1, 1, 1, 2, 2]),
        );
        echo.unwrap_or_else(|| self.tree(TypeId::I1, depth))
    }

    pub(super) fn assumption(&mut self) -> Option<()> {
        let holds = self.tree(TypeId::I1, 1);
        self.g.intrinsic("assume", TypeId::VOID, &[holds]);
        Some(())
    }

    fn plan_join(&mut self) -> Option<Join> {
        self.g.may_nest()?;
        let ty = if self.style.family == crate::aim::Family::Branches && self.chance(25) {
            TypeId::I1
        } else {
            self.style.main
        };
        Some(Join {
            block: self.g.new_block(),
            ty,
            constants: self.pick(&[10, 40, 90]),
            place: None,
            arrivals: SmallVec::new(),
        })
    }

    /// Notes an edge from the current block straight to the join, with a value that needs no code.
    fn skip_to(&mut self, join: &mut Join) {
        let value =
            if self.chance(join.constants) { self.constant(join.ty) } else { self.leaf(join.ty) };
        join.arrivals.push((value, self.g.frame.block));
    }

    /// Fills an arm. It ends at the join or, if another path has got there, perhaps returns.
    fn arm(&mut self, block: BlockId, join: &mut Join, statements: u64) {
        self.g.enter(block);
        let scope = self.values.len();
        self.g.frame.nesting += 1;
        self.statements(statements);
        self.g.frame.nesting -= 1;
        let depth = self.pick(&[0, 1, 1, 2]);
        if !join.arrivals.is_empty()
            && join.place.is_none()
            && self.loops.is_empty()
            && self.g.uses(Feature::EarlyReturns, 25)
        {
            self.leave_function(scope, depth);
        } else {
            let value = match join.arrivals.last() {
                _ if self.chance(join.constants) => self.constant(join.ty),
                Some(&(other, _)) if self.chance(35) => self.echo(other),
                _ => self.conclude(scope, join.ty, depth),
            };
            if let Some(place) = join.place {
                self.store_to(place, value);
            }
            self.close(scope);
            join.arrivals.push((value, self.g.frame.block));
            self.g.builder().jump(join.block);
        }
        self.values.truncate(scope);
    }

    fn finish_join(&mut self, join: Join) {
        self.g.enter(join.block);
        if join.place.is_none() {
            let phi = self.g.builder().phi(join.ty, join.arrivals);
            self.owe(phi.into());
        }
    }

    /// A triangle or a diamond. If it `stores`, both arms end with a store to one place.
    pub(super) fn branch(&mut self, stores: bool) -> Option<()> {
        let mut join = self.plan_join()?;
        if stores {
            join.place = Some(self.place(join.ty)?);
        }
        let (condition, first) = (self.condition(), self.g.new_block());
        let second = (stores || self.chance(50)).then(|| self.g.new_block());
        if second.is_none() {
            self.skip_to(&mut join);
        }
        let other = second.unwrap_or(join.block);
        let (then, otherwise) = if self.chance(65) { (first, other) } else { (other, first) };
        self.g.builder().branch(condition, then, otherwise);
        self.g.weigh();
        for block in [first].into_iter().chain(second) {
            let statements = self.pick(&[0, 0, 1, 1, 2]);
            self.arm(block, &mut join, statements);
        }
        self.finish_join(join);
        Some(())
    }

    pub(super) fn switch(&mut self) -> Option<()> {
        let (mut join, ty) = (self.plan_join()?, self.int_like(TypeId::I1));
        let (mut value, width) = (self.shrub(ty, 1), self.width(ty));
        let covered = self.chance(20);
        let (count, start, step) = if covered {
            (4, 0, 1)
        } else {
            (self.g.rng.between(1, 6), self.number(width), self.pick(&[1, 1, 1, 2, 4, 0]))
        };
        if covered {
            value = self.plain(BinaryOp::And, value, 3);
        }
        self.skip_to(&mut join);
        let direct = join.arrivals.pop()?;
        let (mut cases, mut arms) = (SmallVec::<[_; 6]>::new(), SmallVec::<[_; 6]>::new());
        let mut target = |this: &mut Self| match this.g.rng.below(10) {
            0..=1 if !arms.is_empty() => this.pick(&arms),
            2 => {
                join.arrivals.push(direct);
                join.block
            }
            _ => {
                arms.push(this.g.new_block());
                arms[arms.len() - 1]
            }
        };
        for index in 0..count {
            let number =
                if step == 0 { self.number(width) } else { start.wrapping_add(index * step) };
            let case = self.int_id(ty, number);
            if cases.iter().all(|&(other, _)| other != case) {
                cases.push((case, target(self)));
            }
        }
        let never = (covered && self.chance(50)).then(|| self.g.new_block());
        let default = never.unwrap_or_else(|| target(self));
        self.g.builder().switch(value, default, &cases);
        self.g.weigh();
        if let Some(never) = never {
            self.g.enter(never);
            self.g.builder().unreachable();
        }
        for block in arms {
            let statements = self.chance(15).into();
            self.arm(block, &mut join, statements);
        }
        self.finish_join(join);
        Some(())
    }
}
