//! Operations on words that are derived from undef, and the places where a word must be defined.

use std::collections::VecDeque;

use ir::Flags;
use smallvec::{SmallVec, smallvec};

use super::set::{Bounds, Extent, MOST_LISTED, Members, Set};
use crate::bits::{mask, sign_bit, word_width};
use crate::choice::ChoiceKind;
use crate::machine::Machine;
use crate::ops::{Arithmetic, Code, Fault, IntOp, Leeway, Number, Operation, Sign, bounds};
use crate::reg::{Kind, Reg, Regs, one};
use crate::stop::{Run, Stop};
use crate::types::Lane;
use crate::value::Taint;

/// The values to try for one word of one operand.
struct Candidates {
    operand: usize,
    word: usize,
    values: Members,
}

/// The latest results of operations on sets. Trying values is slow, and the inputs to one module
/// meet the same few operations again and again.
#[derive(Default)]
pub(super) struct SetResults(VecDeque<SetResult>);

struct SetResult {
    operation: Operation,
    operands: [Reg; 2],
    result: Reg,
    /// Charged again, so that no run depends on those before it.
    fuel: u64,
}

const MOST_REMEMBERED: usize = 32;

impl Machine<'_> {
    pub(crate) fn apply_to_sets(&mut self, operation: &Operation, operands: &[Regs]) -> Run<Regs> {
        let key = match (&operands[0][..], &operands[operands.len() - 1][..]) {
            // A division may leave the run in doubt.
            (&[left], &[right]) if operands.len() < 3 && operation.division().is_none() => {
                [left, right]
            }
            _ => return self.work_out_set(operation, operands),
        };
        let is_same = |known: &&SetResult| known.operands == key && known.operation == *operation;
        if let Some(&SetResult { result, fuel, .. }) = self.shadow.results.0.iter().find(is_same) {
            return self.fuel.charge(fuel).map(|()| one(result));
        }
        let before = self.fuel_used();
        let words = self.work_out_set(operation, operands)?;
        if let [result] = words[..] {
            let fuel = self.fuel_used() - before;
            self.shadow.results.0.truncate(MOST_REMEMBERED - 1);
            self.shadow.results.0.push_front(SetResult {
                operation: *operation,
                operands: key,
                result,
                fuel,
            });
        }
        Ok(words)
    }

    fn work_out_set(&mut self, operation: &Operation, operands: &[Regs]) -> Run<Regs> {
        let narrow = operation.output.words() == 1 && operands.iter().all(|words| words.len() == 1);
        if !narrow && let Some(result) = self.apply_by_words(operation, operands)? {
            return Ok(result);
        }
        operands.iter().try_for_each(|words| self.require_independent(words))?;
        let mut sets = SmallVec::<[(usize, usize, Set); 3]>::new();
        for (operand, words) in operands.iter().enumerate() {
            for (index, (&word, width)) in
                words.iter().zip(operation.operand(operand).word_widths()).enumerate()
            {
                sets.push((operand, index, self.shadow.set_of(word, width)));
            }
        }
        let limits: SmallVec<[Bounds; 3]> = sets.iter().map(|(_, _, set)| set.bounds).collect();
        let safe =
            if narrow { bounds::is_safe(operation, &limits) } else { !operation.can_poison() };
        let whole =
            narrow.then(|| exact_result(operation, &sets[0].2, &sets[sets.len() - 1].2)).flatten();
        if safe && let Some(set) = whole {
            return Ok(smallvec![self.shadow.word_for(set)]);
        }

        let (candidates, complete) = candidates(&sets);
        let mut numbers: SmallVec<[Number; 3]> =
            operands.iter().map(|words| words.iter().map(|word| word.bits).collect()).collect();
        let combinations =
            candidates.iter().try_fold(1usize, |n, each| n.checked_mul(each.values.len()));
        let combinations = combinations.filter(|&count| count <= MOST_LISTED);
        let mut exact = complete && combinations.is_some();
        let mut results = vec![Members::new(); operation.output.words()];
        let mut poison = false;
        let count = combinations.unwrap_or(32);
        self.fuel.charge((count * results.len().max(sets.len()) / 8) as u64)?;
        for combination in 0..count {
            let mut rest = combination;
            for (position, each) in candidates.iter().enumerate() {
                // With too many combinations, the words go through their values in step, then staggered.
                let index = if combinations.is_some() {
                    rest
                } else {
                    combination + position * (combination / 8)
                };
                numbers[each.operand][each.word] = each.values[index % each.values.len()];
                rest /= each.values.len();
            }
            match operation.evaluate(&numbers) {
                Ok((number, leeway)) => {
                    exact &= leeway == Leeway::None;
                    results.iter_mut().zip(number).for_each(|(members, bits)| members.push(bits));
                }
                Err(Fault::Poison) if operation.division().is_some() => poison = true,
                Err(Fault::Poison) => return Ok(smallvec![Reg::POISON; results.len()]),
                Err(Fault::Undefined(rule)) => return Err(Stop::undefined(rule)),
            }
        }
        if let Some(sign) = operation.division().filter(|_| !exact)
            && !(narrow && bounds::is_defined(sign, operation.input.width, &limits[0], &limits[1]))
        {
            self.choices.doubt();
        }
        if poison {
            return Ok(smallvec![Reg::POISON; results.len()]);
        }
        let tried_all = complete && combinations.is_some();
        let taint = if safe || tried_all { Taint::NONE } else { Taint::OPEN | Taint::FRAGILE };
        let result = results.iter().zip(operation.output.word_widths()).map(|(members, width)| {
            // The words of a wide result go together, which their sets cannot say.
            let set = match narrow {
                _ if exact
                    && (results.len() == 1 || members.iter().all(|&bits| bits == members[0])) =>
                {
                    Set::of(width, members)
                }
                true => Set::between(width, members, bounds::of_result(operation, &limits)),
                false => Set::between(width, members, Bounds::any(width)),
            };
            self.shadow.word_for(set).tainted(taint)
        });
        Ok(result.collect())
    }

    /// Bitwise operations and changes of width treat each word of a wide integer by itself, and a sum
    /// with undef is undef in each.
    fn apply_by_words(&mut self, operation: &Operation, operands: &[Regs]) -> Run<Option<Regs>> {
        let is_undef = |words: &Regs| words.iter().all(|&word| word == Reg::UNDEF);
        let sum =
            matches!(operation.code, Code::Int(IntOp::Wrapping(Arithmetic::Add | Arithmetic::Sub)));
        if sum && operation.flags.is_empty() && operands.iter().any(is_undef) {
            return Ok(Some(smallvec![Reg::UNDEF; operation.output.words()]));
        }
        let Code::Int(op @ (IntOp::And | IntOp::Or | IntOp::Xor | IntOp::Resize(Sign::Unsigned))) =
            operation.code
        else {
            return Ok(None);
        };
        if !operation.flags.is_empty() {
            return Ok(None);
        }
        let mut result = Regs::new();
        for (index, width) in operation.output.word_widths().enumerate() {
            if index >= operands[0].len() {
                result.push(Reg::ZERO);
                continue;
            }
            let input = Lane::int(word_width(operation.input.width, index));
            let words: SmallVec<[&[Reg]; 2]> =
                operands.iter().map(|words| &words[index..=index]).collect();
            result.extend(
                self.apply(&Operation::int(op, Flags::empty(), input, Lane::int(width)), &words)?,
            );
        }
        Ok(Some(result))
    }

    pub(crate) fn select(
        &mut self,
        condition: Reg,
        then: &[Reg],
        otherwise: &[Reg],
        widths: impl Iterator<Item = u32>,
    ) -> Regs {
        let mut condition = self.strip(condition);
        let widths: smallvec::SmallVec<[u32; 4]> = widths.collect();
        // The words of a wide number vary together. A set for each would also hold their mixtures,
        // which the number never is, so take one arm and leave the choice open.
        let differing = || then.iter().zip(otherwise).filter(|(then, otherwise)| then != otherwise);
        if condition.kind() == Kind::Mask && widths.contains(&64) && differing().count() > 1 {
            condition = Reg::ZERO.tainted(condition.taint() | Taint::OPEN | Taint::FRAGILE);
        }
        let pick = |((&then, &otherwise), width): ((&Reg, &Reg), u32)| {
            let (chosen, other) =
                if condition.bits != 0 { (then, otherwise) } else { (otherwise, then) };
            let word = match condition.kind() {
                Kind::Poison => Reg::POISON,
                Kind::Mask => self.either(chosen, other, width),
                // An `i1` that has a set has one known member, and may have the other.
                Kind::Set if chosen != other => chosen.tainted(Taint::OPEN),
                _ => chosen,
            };
            let may_differ = !condition.taint().is_none() || condition.kind() == Kind::Set;
            let unsound =
                other.is_poison() || other.varies() || other.taint().contains(Taint::FRAGILE);
            let word = word.tainted(condition.taint());
            match may_differ {
                true if unsound => word.tainted(other.taint() | Taint::FRAGILE),
                true => word.tainted(other.taint()),
                false => word,
            }
        };
        then.iter().zip(otherwise).zip(widths).map(pick).collect()
    }

    /// The word that each use may see as one or the other.
    fn either(&mut self, left: Reg, right: Reg, width: u32) -> Reg {
        let taint = left.taint() | right.taint();
        if left.is_poison() || right.is_poison() {
            return Reg::POISON.tainted(taint);
        } else if (left.bits, left.tag.untainted()) == (right.bits, right.tag.untainted()) {
            return left.tainted(taint);
        } else if left.bits == right.bits && left.is_address() && right.is_address() {
            // A set holds no provenance, so take one of the two and leave the choice open.
            return left.tainted(taint | Taint::OPEN | Taint::FRAGILE);
        }
        let (left, right) = (self.strip(left), self.strip(right));
        let set = self.shadow.set_of(left, width).union(&self.shadow.set_of(right, width));
        self.shadow.word_for(set).tainted(left.taint() | right.taint())
    }

    pub(crate) fn freeze(&mut self, word: Reg, width: u32) -> Reg {
        let kept = Taint(word.taint().0 & !Taint::FRAGILE.0);
        let set = match word.kind() {
            Kind::Poison => Set::all(width),
            Kind::Mask | Kind::Set => self.shadow.set_of(word, width),
            _ => return Reg { bits: word.bits, tag: word.tag.untainted().tainted(kept) },
        };
        let (bits, taint) = match set.all_values(MOST_LISTED) {
            Some(values) => {
                let (option, taint) = self.choose(ChoiceKind::Freeze, Some(values.len() as u32));
                (values[option as usize], taint)
            }
            None => {
                let (wanted, taint) = self.choose(ChoiceKind::Freeze, None);
                let wanted = wanted & set.bounds.free | set.bounds.fixed;
                (if set.contains(wanted) == Some(true) { wanted } else { set.members[0] }, taint)
            }
        };
        Reg::plain(bits).tainted(taint | kept)
    }

    /// Fails if the word is poison or derived from undef.
    pub(crate) fn require_defined(&mut self, word: Reg, rule: &'static str) -> Run<()> {
        match word.kind() {
            Kind::Set if self.shadow.stored_set(word.tag).members.len() == 1 => {
                self.choices.doubt()
            }
            Kind::Poison | Kind::Mask | Kind::Set => {
                self.choices.steered |= word.taint();
                return Err(Stop::undefined(rule));
            }
            _ if word.taint().contains(Taint::FRAGILE) => self.choices.steered |= word.taint(),
            _ => {}
        }
        Ok(())
    }

    /// The bits of a word on which the course of the run depends.
    pub(crate) fn require_bits(&mut self, word: Reg, rule: &'static str) -> Run<u64> {
        self.require_defined(word, rule)?;
        let word = self.strip(word);
        self.choices.steered |= word.taint();
        Ok(word.bits)
    }

    /// The same for an unsigned number of any width; the largest `u64` if it is larger.
    pub(crate) fn require_size(&mut self, words: &[Reg]) -> Run<u64> {
        let mut size = 0;
        for (index, &word) in words.iter().enumerate() {
            let bits = self.require_bits(word, "a size that is poison or undef")?;
            size |= if index > 0 && bits != 0 { u64::MAX } else { bits };
        }
        Ok(size)
    }

    /// Checks a pointer that is about to be followed. Where its object lies makes no difference.
    pub(crate) fn require_pointer(&mut self, pointer: Reg, rule: &'static str) -> Run<()> {
        self.require_defined(pointer, rule)?;
        self.choices.steered |= pointer.taint();
        Ok(())
    }
}

impl Machine<'_> {
    /// Whether to stop where undef would get outcomes that it cannot have. Each word of a wide number has a
    /// set of its own, so picking from each gives mixtures. Only a comparison of two modules is misled by that.
    pub fn set_exact_undef(&mut self, exact: bool) {
        self.choices.exact_undef = exact;
    }

    /// Fails if the words of a wide number vary together, and that matters.
    pub(crate) fn require_independent(&self, words: &[Reg]) -> Run<()> {
        let varying = words.iter().filter(|word| word.varies());
        if self.choices.exact_undef
            && varying.clone().count() > 1
            && varying.clone().any(|word| word.kind() == Kind::Set)
        {
            return Err(Stop::unsupported("a wide number that is computed from undef"));
        }
        Ok(())
    }
}

/// The set of all results, flags aside, where a rule gives it without trying operands.
fn exact_result(operation: &Operation, left: &Set, right: &Set) -> Option<Set> {
    let Code::Int(op) = operation.code else { return None };
    let width = operation.output.width;
    let is_all = |set: &Set| set.is_mask() && set.bounds.free == mask(set.width);
    let is_mask = |set: &Set| set.is_mask() || set.bounds.free == 0;
    let has_odd = |set: &Set| set.members.iter().any(|member| member % 2 == 1);
    match op {
        IntOp::Wrapping(Arithmetic::Add | Arithmetic::Sub) | IntOp::Xor
            if is_all(left) || is_all(right) =>
        {
            Some(Set::all(width))
        }
        IntOp::Wrapping(Arithmetic::Mul)
            if is_all(left) && has_odd(right) || is_all(right) && has_odd(left) =>
        {
            Some(Set::all(width))
        }
        IntOp::Resize(Sign::Signed) if is_all(left) && left.width > 8 => {
            let extend = |&bits: &u64| crate::bits::signed(bits, left.width) as u64 & mask(width);
            let members: Members = left.members.iter().map(extend).collect();
            let bounds = bounds::of_result(operation, &[left.bounds]);
            Some(Set { extent: Extent::Bounds, ..Set::between(width, &members, bounds) })
        }
        _ if is_mask(left) && is_mask(right) => {
            let Bounds { free, fixed, .. } =
                bounds::of_bits(operation, &[left.bounds, right.bounds])?;
            Some(Set::with_free_bits(width, free, fixed))
        }
        _ => None,
    }
}

/// What to try for each word that varies, and whether those are all of its values.
fn candidates(sets: &[(usize, usize, Set)]) -> (SmallVec<[Candidates; 2]>, bool) {
    let varying = || sets.iter().filter(|(_, _, set)| set.bounds.free != 0);
    let each_at_most = if varying().count() == 1 { MOST_LISTED } else { 16 };
    let mut complete = true;
    let all = varying().map(|&(operand, word, ref set)| {
        let values = set.all_values(each_at_most).unwrap_or_else(|| {
            complete = false;
            // The results that stand out come from values near the other operands.
            let others = sets.iter().filter(|other| other.0 != operand && other.1 == word).take(1);
            let near = others.map(|other| other.2.members[0]).flat_map(|bits| {
                [
                    bits,
                    bits.wrapping_add(1),
                    bits.wrapping_sub(1),
                    bits.wrapping_neg(),
                    bits ^ sign_bit(set.width),
                ]
            });
            let near = near.map(|bits| bits & mask(set.width));
            let mut values = Set::between(set.width, &set.members, set.bounds).members;
            values.extend(near.filter(|&bits| set.contains(bits) == Some(true)).take(4));
            values
        });
        Candidates { operand, word, values }
    });
    (all.collect(), complete)
}
