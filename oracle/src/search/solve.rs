//! Making the two sides of a comparison equal, by trial.
//!
//! The sides are taken as an unknown function of one scalar of the input. Three searches each invert a
//! family of functions, in a few runs for each bit:
//!
//! | search | inverts |
//! |---|---|
//! | flip a bit if more low bits then match | sums and products, whose low bits depend on no higher ones |
//! | flip a bit if more bits then match | shifts, masks, swaps and `xor` |
//! | bisect | whatever is monotonic, such as floating-point arithmetic and division |
//!
//! A solution is the start for the next comparison, so that conditions on several scalars hold together.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Continue};

use interpreter::math;
use ir::Op;

use super::{Search, Step};
use crate::coverage::Comparison;
use crate::input::{Datum, Input, Sort};

/// The most comparisons of an entry, and the most scalars for each.
const MOST_GOALS: usize = 8;
const MOST_SCALARS: usize = 8;

/// How well two sides match, from their `xor`.
const SCORES: [fn(u64) -> u32; 2] = [u64::trailing_zeros, u64::count_zeros];

/// A value of the scalar that makes the sides equal, if one was found.
type Found = ControlFlow<(), Option<u64>>;

struct Solver<'s, 'a, 'm> {
    search: &'s mut Search<'a, 'm>,
    entry: usize,
    /// The runs that are left, and the work at which they end anyway.
    runs: usize,
    limit: u64,
    goal: Comparison,
    input: Input,
    /// The index of the scalar that varies.
    scalar: usize,
}

impl Search<'_, '_> {
    /// Works on the comparisons that an entry's corpus has led to, for at most `runs` inputs.
    pub(super) fn solve(&mut self, entry: usize, runs: usize, limit: u64) -> Step {
        let mut goals = Vec::<(Comparison, Input)>::new();
        for (input, comparisons) in &self.progress[entry].corpus {
            for new in comparisons {
                let function =
                    &self.runner.interface.modules[new.side].functions[new.place.function];
                if goals.len() < MOST_GOALS
                    && matches!(function[new.place.inst].op, Op::ICmp(_) | Op::FCmp(_))
                    && goals.iter().all(|(old, _)| (old.side, old.place) != (new.side, new.place))
                {
                    goals.push((*new, input.clone()));
                }
            }
        }
        let goal = match goals[..] {
            [(only, _)] if self.runner.coverage[only.side].was_equal(only.place) => {
                return Continue(());
            }
            [(first, _), ..] => first,
            [] => return Continue(()),
        };
        let input = Input::default();
        let mut solver = Solver { search: self, entry, runs, limit, goal, input, scalar: 0 };
        let mut has_solution = false;
        for (goal, input) in goals {
            solver.goal = goal;
            if !has_solution || solver.sides()?.is_none() {
                solver.input = input;
                [Datum::Undef, Datum::Poison].iter().for_each(|datum| solver.input.avoid(datum));
                has_solution = false;
            }
            has_solution |= solver.solve()?;
        }
        Continue(())
    }
}

impl Solver<'_, '_, '_> {
    /// Leaves the input at a solution, or else as it was.
    fn solve(&mut self) -> ControlFlow<(), bool> {
        let Some(sides) = self.sides()? else { return Continue(false) };
        if sides[0] == sides[1] {
            return Continue(true);
        }
        let numbers = self.input.scalars_mut().enumerate().filter_map(|(index, scalar)| {
            let Datum::Bits(bits) = scalar.value else { return None };
            let fits = !scalar.sort.is_pointer() && (2..=64).contains(&scalar.sort.width());
            fits.then_some((index, scalar.sort, bits as u64))
        });
        for (index, sort, start) in numbers.take(MOST_SCALARS).collect::<Vec<_>>() {
            self.scalar = index;
            let mut found = None;
            if self.depends(sort, start, sides)? {
                let is_float = sort.format().or(self.goal.sort.format()).is_some();
                for score in SCORES.into_iter().filter(|_| !is_float) {
                    if found.is_none() {
                        found =
                            self.climb(sort.width(), start, score(sides[0] ^ sides[1]), score)?;
                    }
                }
                for sign in [0, 1 << (sort.width() - 1)] {
                    if found.is_none() {
                        found = self.bisect(sort.width(), sign)?;
                    }
                }
            }
            self.set(found.unwrap_or(start));
            if found.is_some() {
                return Continue(true);
            }
        }
        Continue(false)
    }

    fn depends(&mut self, sort: Sort, start: u64, sides: [u64; 2]) -> ControlFlow<(), bool> {
        for other in [!start, self.search.inventor.rng.word()] {
            if self
                .sides_at(sort.truncate(other.into()) as u64)?
                .is_some_and(|other| other != sides)
            {
                return Continue(true);
            }
        }
        Continue(false)
    }

    fn climb(&mut self, width: u32, mut value: u64, mut best: u32, score: fn(u64) -> u32) -> Found {
        for bit in 0..width {
            match self.sides_at(value ^ 1 << bit)?.map(|[left, right]| left ^ right) {
                Some(0) => return Continue(Some(value ^ 1 << bit)),
                Some(rest) if score(rest) > best => (value, best) = (value ^ 1 << bit, score(rest)),
                _ => {}
            }
        }
        Continue(None)
    }

    /// Looks for the greatest value of one sign at which the sides are ordered as at its least.
    fn bisect(&mut self, width: u32, sign: u64) -> Found {
        let Some(first) = self.order_at(sign)? else { return Continue(None) };
        if first == Ordering::Equal {
            return Continue(Some(sign));
        }
        let mut value = sign;
        for bit in (0..width - 1).rev() {
            match self.order_at(value | 1 << bit)? {
                Some(Ordering::Equal) => return Continue(Some(value | 1 << bit)),
                Some(order) if order == first => value |= 1 << bit,
                _ => {}
            }
        }
        Continue(None)
    }

    fn order_at(&mut self, value: u64) -> ControlFlow<(), Option<Ordering>> {
        let sort = self.goal.sort;
        Continue(self.sides_at(value)?.and_then(|sides| {
            let [left, right] = sides.map(u128::from);
            match sort.format() {
                Some(format) => math::compare(format, left, right),
                None => Some(sort.sign_extend(left).cmp(&sort.sign_extend(right))),
            }
        }))
    }

    fn set(&mut self, value: u64) {
        if let Some(scalar) = self.input.scalars_mut().nth(self.scalar) {
            scalar.value = Datum::Bits(value.into());
        }
    }

    fn sides_at(&mut self, value: u64) -> ControlFlow<(), Option<[u64; 2]>> {
        self.set(value);
        self.sides()
    }

    /// Tries the input as any other. `None` if it does not get to the goal, or the budget is spent.
    fn sides(&mut self) -> ControlFlow<(), Option<[u64; 2]>> {
        let Self { search, goal, .. } = self;
        if self.runs == 0 || search.runner.work > self.limit {
            return Continue(None);
        }
        self.runs -= 1;
        search.runner.coverage[goal.side].goal = Some(goal.place);
        let step = search.attempt(self.entry, self.input.clone(), search.fuel());
        let coverage = &mut search.runner.coverage[goal.side];
        coverage.goal = None;
        step.map_continue(|()| coverage.sides.take())
    }
}
