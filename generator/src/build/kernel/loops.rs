//! Loops: their counters, the values that go round, and their exits.

use ir::{
    BinaryOp, BlockId, Flags, Inst, InstId, IntPredicate, Md, MdBody, MdNode, Name, Op, TypeId,
    Value,
};
use smallvec::SmallVec;

use super::Kernel;
use crate::aim::Family;

/// The largest value of a counter that indexes an array.
pub(super) const LAST_INDEX: u64 = 67;

/// A loop whose body is being built.
pub(super) struct Loop {
    /// The values from before it.
    scope: usize,
    /// Its counter as an index, if that stays within `0..=LAST_INDEX`.
    pub index: Option<Value>,
    exit: BlockId,
    /// What is used after the loop, as it is at the start of a round.
    exported: Value,
    exits: SmallVec<[(Value, BlockId); 4]>,
}

/// The loop goes on while the counter and `end` satisfy the predicate.
struct Counter {
    start: Value,
    step: (BinaryOp, u64),
    predicate: IntPredicate,
    end: Value,
    /// The flags that hold for its step, if it is fit to be an index.
    flags: Option<Flags>,
}

/// Hints for a loop, each with the values worth trying.
const HINTS: &[(&str, &[u64])] = &[
    ("llvm.loop.vectorize.width", &[2, 4, 4, 8]),
    ("llvm.loop.vectorize.width", &[2, 4]),
    ("llvm.loop.interleave.count", &[1, 2]),
    ("llvm.loop.unroll.count", &[2, 3, 4]),
];

impl Kernel<'_, '_> {
    /// A number of rounds up to `most`, which is one less than a power of two. It may be zero.
    fn rounds(&mut self, ty: TypeId, most: u64) -> Value {
        if self.chance_of("constant-rounds", 20) {
            let rounds = self.pick(&[1, 2, 3, 4, 5, 8, 16, 17, 32, 63]).min(most);
            return self.int(ty, rounds);
        }
        let input = self.leaf(ty);
        if self.chance(70) {
            return self.plain(BinaryOp::And, input, most);
        }
        let limit = self.int(ty, most);
        let is_small =
            self.push(Inst::new(Op::ICmp(IntPredicate::Ult), TypeId::I1, [input, limit]));
        self.select(is_small, input, limit)
    }

    /// `tests_first` says whether the counter is tested before the first round. One that
    /// `is_regular` goes up by one.
    fn counter(&mut self, tests_first: bool, is_regular: bool) -> Counter {
        use BinaryOp::{Add, LShr, Shl};
        use IntPredicate::*;
        let ty = self.pick(&[TypeId::I64, TypeId::I64, TypeId::I32, TypeId::I32, TypeId::I8]);
        let walks = self.style.family == Family::Loops && self.loops.is_empty();
        let most = if walks { self.pick(&[3, 7, 31, 63, 63]) } else { 3 };
        let zero = self.int(ty, 0);
        match self.g.rng.between(if is_regular { 8 } else { 0 }, 19) {
            // Any bounds at all. With an odd step, a narrow counter soon takes every value.
            0..=1 if walks => {
                let [start, end] = [(); 2].map(|()| {
                    if self.chance(40) {
                        self.constant(TypeId::I8)
                    } else {
                        self.shrub(TypeId::I8, 1)
                    }
                });
                Counter {
                    start,
                    step: (Add, self.pick(&[1, 1, u64::MAX, 3, 5u64.wrapping_neg()])),
                    predicate: self.pick(&IntPredicate::ALL[1..]),
                    end,
                    flags: None,
                }
            }
            // A few rounds from anywhere, so that the counter may wrap.
            2..=3 => {
                let start = if self.chance(40) { self.constant(ty) } else { self.leaf(ty) };
                let rounds = self.rounds(ty, most.min(7));
                let end = self.binary(Add, start, rounds);
                Counter {
                    start,
                    step: (Add, 1),
                    predicate: self.pick(&[Ult, Slt, if tests_first { Ne } else { Slt }]),
                    end,
                    flags: None,
                }
            }
            // A shift, until no bits are left.
            7 if walks => Counter {
                start: self.leaf(ty),
                step: (self.pick(&[LShr, Shl]), self.pick(&[1, 1, 2])),
                predicate: Ne,
                end: zero,
                flags: None,
            },
            4..=6 => {
                let predicate = if tests_first { self.pick(&[Sgt, Sge, Ne, Ugt]) } else { Sgt };
                Counter {
                    start: self.rounds(ty, most),
                    step: (Add, u64::MAX),
                    predicate,
                    end: zero,
                    flags: Some(Flags::NSW),
                }
            }
            _ => {
                let (first, step) = (
                    self.pick(&[0, 0, 0, 0, 1]),
                    self.pick(if is_regular { &[1] } else { &[1, 1, 1, 1, 1, 1, 2, 3] }),
                );
                let exact = tests_first && first == 0 && step == 1;
                let predicate = self.pick(&[
                    Ult,
                    Slt,
                    Slt,
                    Ule,
                    Sle,
                    if exact { Ne } else { Ult },
                    if exact { Ne } else { Slt },
                ]);
                Counter {
                    start: self.int(ty, first),
                    step: (Add, step),
                    predicate,
                    end: self.rounds(ty, most),
                    flags: Some(Flags::NSW | Flags::NUW),
                }
            }
        }
    }

    fn goes_on(&mut self, counter: &Counter, value: Value) -> Value {
        self.push(Inst::new(Op::ICmp(counter.predicate), TypeId::I1, [value, counter.end]))
    }

    /// A loop that tests at its top, or at its bottom with or without a guard.
    pub(super) fn counted_loop(&mut self) -> Option<()> {
        self.g.may_nest().filter(|()| self.loops.len() < 2)?;
        let is_regular = self.chance_of("regular-loops", 0);
        let (at_top, guarded) = self.g.rng.weighted(&[
            (if is_regular { 0 } else { 2 }, (true, false)),
            (5, (false, true)),
            (3, (false, false)),
        ]);
        let (counter, ty) = (self.counter(at_top || guarded, is_regular), self.style.main);
        let starts: SmallVec<[_; 2]> = (0..self.pick(&[0, 0, 1, 1, 1, 2]))
            .map(|_| if self.chance(60) { self.constant(ty) } else { self.leaf(ty) })
            .collect();
        let (header, exit, mut exits) = (self.g.new_block(), self.g.new_block(), SmallVec::new());
        let exports_counter = starts.is_empty() || self.chance(15);
        if guarded {
            let (enters, preheader) = (self.goes_on(&counter, counter.start), self.g.new_block());
            exits.push((
                if exports_counter { counter.start } else { starts[0] },
                self.g.frame.block,
            ));
            self.g.builder().branch(enters, preheader, exit);
            self.g.enter(preheader);
        }
        let (before, scope) = (self.g.frame.block, self.values.len());
        self.g.builder().jump(header);
        self.g.enter(header);
        let mut phi = |start| {
            let ty = self.type_of(start);
            self.g.builder().phi(ty, [(start, before)])
        };
        let (count, carried): (_, SmallVec<[_; 2]>) =
            (phi(counter.start), starts.into_iter().map(&mut phi).collect());
        let exported = if exports_counter { count } else { carried[0] }.into();
        if at_top {
            let (goes_on, body) = (self.goes_on(&counter, count.into()), self.g.new_block());
            exits.push((exported, header));
            self.g.builder().branch(goes_on, body, exit);
            self.g.enter(body);
        }
        self.note(count);
        let index = counter.flags.map(|_| self.convert(count.into(), self.index_type()));
        self.loops.push(Loop { scope, index, exit, exported, exits });
        let updates = self.round(scope, count.into(), &carried);
        // What the last round computes, for use after the loop alone.
        let live_out = (!at_top && self.chance_of("live-out", 15)).then(|| {
            if self.chance(50) {
                self.invariantly(|this| this.tree(ty, 1))
            } else {
                self.tree(ty, 1)
            }
        });

        let (count_type, (op, step)) = (self.type_of(count.into()), counter.step);
        let (step, op) = (self.int(count_type, step), Op::Binary(op));
        let flags = counter.flags.filter(|_| self.chance(70)).unwrap_or_else(|| {
            self.flags_for(&op, count_type) & counter.flags.unwrap_or(Flags::all())
        });
        let next = self.push(Inst::new(op, count_type, [count.into(), step]).with_flags(flags));
        let (mut exits, latch) = (self.loops.pop()?.exits, self.g.frame.block);
        if at_top {
            self.g.builder().jump(header);
        } else {
            let last = if exports_counter { next } else { updates[0] };
            exits.push((if self.chance(80) { last } else { exported }, latch));
            let goes_on = self.goes_on(&counter, next);
            self.g.builder().branch(goes_on, header, exit);
        }
        self.hint_loop();
        for (phi, value) in carried.iter().zip(updates).chain([(&count, next)]) {
            self.g.add_incoming(*phi, value);
        }
        self.values.truncate(scope);
        self.g.enter(exit);
        if let Some(value) = live_out {
            let other = self.constant(ty);
            let arrivals =
                exits.iter().map(|&(_, from)| (if from == latch { value } else { other }, from));
            let result = self.g.builder().phi(ty, arrivals);
            self.owe(result.into());
        }
        // A loop that gives nothing and does nothing can be deleted.
        if self.chance(if carried.is_empty() { 30 } else { 90 }) {
            let ty = self.type_of(exported);
            let result = self.g.builder().phi(ty, exits);
            self.owe(result.into());
        }
        Some(())
    }

    /// Builds the body, and gives the next value of each of the `carried` phis.
    fn round(&mut self, scope: usize, count: Value, carried: &[InstId]) -> SmallVec<[Value; 2]> {
        let (ty, loads) = (self.style.main, self.loads);
        self.loads = if self.style.family == Family::Loops { self.pick(&[0, 40, 70]) } else { 0 };
        if self.lanes(ty).is_none() && self.chance(30) {
            let count = self.convert(count, ty);
            self.owe(count);
        }
        // A reduction is no longer one if the body looks at it.
        for &phi in carried {
            if self.chance(25) {
                self.note(phi);
            }
        }
        let statements =
            self.pick(if carried.is_empty() { &[1, 1, 1, 2, 3] } else { &[0, 0, 0, 1, 2] });
        self.g.frame.nesting += 1;
        self.statements(statements.max(self.wants_statements().into()));
        self.g.frame.nesting -= 1;
        let updates = carried.iter().map(|&phi| self.update(scope, phi.into())).collect();
        if self.values[scope..].iter().any(|known| known.pending)
            && let Some(place) = self.place(ty)
        {
            let value = self.conclude(scope, ty, 0);
            self.store_to(place, value);
        }
        self.loads = loads;
        updates
    }

    /// The next value of an induction, a reduction or a recurrence.
    fn update(&mut self, scope: usize, old: Value) -> Value {
        let (ty, roll, depth) = (self.type_of(old), self.g.rng.below(20), self.pick(&[0, 0, 1, 2]));
        let op = self.reducer(ty);
        let new = if roll < 4 { self.constant(ty) } else { self.conclude(scope, ty, depth) };
        match roll {
            0..=1 | 4..=5 => {
                let condition = self.condition();
                let new = if self.chance(40) { self.binary(op, old, new) } else { new };
                self.select(condition, new, old)
            }
            6..=7 => {
                let condition = self.compare(new, old);
                self.select(condition, new, old)
            }
            8 => new,
            _ => self.binary(op, old, new),
        }
    }

    /// Perhaps gives the branch that closes a loop a hint.
    fn hint_loop(&mut self) {
        if self.chance_of("loop-hints", 20) {
            let (name, values) = self.pick(HINTS);
            let (value, ctx) = (self.g.rng.pick(values), &mut self.g.module.ctx);
            let hint = vec![
                Md::String(ctx.intern_name(name)),
                Md::Const(ctx.int(TypeId::I32, value.into())),
            ];
            let (hint, node) = (ctx.tuple(hint), ctx.tuple(Vec::new()));
            *ctx.metadata_mut(node) = MdNode {
                distinct: true,
                body: MdBody::Tuple(vec![Md::Node(node), Md::Node(hint)]),
            };
            self.g.last_inst().metadata.set(Name::LOOP, node);
        }
    }

    pub(super) fn early_exit(&mut self) -> Option<()> {
        let &Loop { exit, exported, .. } = self.loops.last()?;
        let (leaves, rest) = (self.condition(), self.g.new_block());
        let value = if self.chance(70) { exported } else { self.constant(self.type_of(exported)) };
        self.loops.last_mut()?.exits.push((value, self.g.frame.block));
        self.g.builder().branch(leaves, exit, rest);
        self.g.enter(rest);
        Some(())
    }

    /// Some accesses, each after a check of the index against a length, as in a safe language. Each is expected to pass.
    pub(super) fn bounds_checks(&mut self) -> Option<()> {
        let &Loop { exit, exported, index, .. } = self.loops.last()?;
        let (index, weights) = (index?, self.g.module.ctx.branch_weights_node(&[2000, 1]));
        for _ in 0..self.pick(&[1, 2, 2, 3]) {
            let ty = self.type_of(index);
            let (length, rest) = (self.invariantly(|this| this.leaf(ty)), self.g.new_block());
            let is_within =
                self.push(Inst::new(Op::ICmp(IntPredicate::Ult), TypeId::I1, [index, length]));
            self.loops.last_mut()?.exits.push((exported, self.g.frame.block));
            self.g.builder().branch(is_within, rest, exit);
            self.g.last_inst().metadata.set(Name::PROF, weights);
            self.g.enter(rest);
            if self.chance(50) {
                self.load_statement()
            } else {
                self.store_statement()
            };
        }
        Some(())
    }

    /// A branch on memory that only one of its arms writes, so that it is invariant while the other is taken.
    pub(super) fn flag(&mut self) -> Option<()> {
        let ty = self.loops.last().map(|_| TypeId::I32)?;
        let place = self.invariantly(|this| this.place(ty))?;
        let (old, limit, new) = (self.load_from(place), self.constant(ty), self.constant(ty));
        let (is_set, then, rest) =
            (self.compare(old, limit), self.g.new_block(), self.g.new_block());
        self.g.builder().branch(is_set, then, rest);
        self.g.enter(then);
        let scope = self.values.len();
        self.store_to(place, new);
        self.values.truncate(scope);
        self.g.builder().jump(rest);
        self.g.enter(rest);
        Some(())
    }

    /// Builds something from only what was there before the innermost loop.
    pub(super) fn invariantly<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let Some(inner) = self.loops.pop() else { return build(self) };
        let variant = self.values.split_off(inner.scope);
        let built = build(self);
        self.values.splice(inner.scope..inner.scope, variant);
        self.loops.push(inner);
        built
    }

    /// What could be computed before the loop, if that were safe: a load, a division or any expression.
    pub(super) fn invariant(&mut self) -> Option<()> {
        let ty = self.loops.last().map(|_| self.style.main)?;
        let value = self.invariantly(|this| match this.g.rng.below(3) {
            0 => this.load(ty),
            1 if !this.is_float(ty) => {
                let name = this.pick(&["udiv", "sdiv", "urem", "srem"]);
                this.arithmetic(name, ty, 0)
            }
            _ => Some(this.tree(ty, 1)),
        })?;
        self.owe(value);
        Some(())
    }

    /// Stores one value in each element of an array, or copies another's.
    pub(super) fn fill(&mut self) -> Option<()> {
        let ty = self.loops.last()?.index.map(|_| self.style.main)?;
        let place = self.place(ty)?;
        let value =
            match self.g.rng.below(10) {
                0..=2 => self.g.module.ctx.zero(ty).into(),
                3 if !self.is_float(ty) => {
                    let byte = self.number(8) & 0xff;
                    self.int(ty, byte * (u64::MAX / 0xff))
                }
                4..=5 => self.invariantly(|this| {
                    if this.chance(50) { this.constant(ty) } else { this.leaf(ty) }
                }),
                _ => self.load(ty)?,
            };
        self.store_to(place, value);
        Some(())
    }
}
