//! Small changes to an input that went somewhere new.

use interpreter::math;

use super::{Extremity, Inventor};
use crate::coverage::Comparison;
use crate::input::{Datum, Input, Scalar, Sort};
use crate::pair::constraints::Constraints;

impl Inventor<'_> {
    /// Changes a little. `comparisons` are some that the modules made on `input`.
    pub fn vary(&mut self, input: &mut Input, comparisons: &[Comparison]) {
        self.extremity =
            if self.rng.percent(25) { Extremity::Hostile } else { Extremity::Boundary };
        if let Some(&comparison) = self.rng.pick(comparisons)
            && self.rng.percent(60)
            && self.steer(input, comparison)
        {
            return;
        }
        match self.rng.below(16) {
            0 | 1 if input.calls.len() < 6 => self.add_call(input),
            2 if self.dictionary.calls_unknown => self.set_behaviour(input),
            3 => self.set_globals(input),
            4 | 5 if self.target_chooses => self.set_choices(input),
            _ => {
                for _ in 0..self.rng.among([1, 1, 1, 2, 3]) {
                    self.vary_scalar(input);
                }
            }
        }
    }

    fn vary_scalar(&mut self, input: &mut Input) {
        // Arguments come first, and matter more than any one cell of memory.
        let arguments = input.calls.iter().map(|call| call.args.len()).sum();
        let limit = if arguments > 0 && self.rng.percent(60) {
            arguments
        } else {
            input.scalars_mut().count()
        };
        let index = self.rng.below(limit);
        let Some(old) = input.scalars_mut().nth(index).cloned() else { return };
        let new = match (&old.value, old.sort) {
            (&Datum::Bits(bits), Sort::Int(width)) if self.rng.percent(30) => {
                let flipped = bits ^ (1 << self.rng.below(width.min(128) as usize));
                old.sort.with_bits(self.rng.among([
                    flipped,
                    bits.wrapping_add(1),
                    bits.wrapping_sub(1),
                    bits.wrapping_neg(),
                ]))
            }
            _ => self.scalar(old.sort, &Constraints::default(), input),
        };
        if let Some(slot) = input.scalars_mut().nth(index) {
            *slot = new;
        }
    }

    /// Tries to bring one side of a comparison to the other, or next to it: by replacing a scalar
    /// that seems to be that side, else by moving some scalar by the difference.
    fn steer(
        &mut self,
        input: &mut Input,
        Comparison { sort, left, right, .. }: Comparison,
    ) -> bool {
        let (from, to) = if self.rng.percent(80) { (left, right) } else { (right, left) };
        let to = self.nudge(sort, to);
        let as_sort = |bits: u128, other: Sort| match (sort.format(), other.format()) {
            (Some(format), Some(wanted)) => math::convert(format, wanted, bits),
            (Some(format), None) => other.truncate(format.to_f64(bits) as i128 as u128),
            (None, _) => other.truncate(sort.sign_extend(bits) as u128),
        };
        let fits = |scalar: &Scalar| {
            !scalar.sort.is_pointer() && (sort.format().is_some() || scalar.sort.format().is_none())
        };
        let mut scalars: Vec<_> = input.scalars_mut().filter(|scalar| fits(scalar)).collect();
        let copies: Vec<_> = (0..scalars.len())
            .filter(|&at| scalars[at].value == Datum::Bits(as_sort(from, scalars[at].sort)))
            .collect();
        if let Some(&at) = self.rng.pick(&copies) {
            scalars[at].value = Datum::Bits(as_sort(to, scalars[at].sort));
            return true;
        }
        let limit = self.rng.among([3, usize::MAX]).min(scalars.len());
        let Some(Scalar { sort: own, value: Datum::Bits(bits) }) =
            scalars.get_mut(self.rng.below(limit))
        else {
            return false;
        };
        let (from, to) = (as_sort(from, *own), as_sort(to, *own));
        *bits = match own.format() {
            Some(format) => math::add(format, *bits, math::sub(format, to, from)),
            None => {
                let distance = to.wrapping_sub(from);
                own.truncate(self.rng.among([
                    bits.wrapping_add(distance),
                    bits.wrapping_add(distance),
                    bits.wrapping_sub(distance),
                    *bits ^ from ^ to,
                ]))
            }
        };
        true
    }
}
