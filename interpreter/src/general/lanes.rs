//! Applies an operation to words with all that their tags say: poison, addresses, NaNs, taint.

use ir::Flags;
use smallvec::{SmallVec, smallvec};

use crate::bits::mask;
use crate::choice::ChoiceKind;
use crate::floats::nan_words;
use crate::machine::{Machine, Operand};
use crate::math::Format;
use crate::ops::{
    Code, Fault, FloatOp, IntOp, Leeway, Number, Operation, Sign, bounds, from_u128, to_u128,
};
use crate::reg::{Kind, Reg, Regs, Tag, copy_of, one, taint_of};
use crate::stop::{Run, Stop};
use crate::types::{Lane, LaneKind};
use crate::undef::Bounds;
use crate::value::Taint;

impl Machine<'_> {
    /// Applies an operation to each lane of scalars or vectors.
    pub(crate) fn map_lanes(
        &mut self,
        code: Code,
        flags: Flags,
        operands: &[Operand],
        output: Lane,
    ) -> Run<Regs> {
        let operation = Operation { code, flags, input: operands[0].shape.lane, output };
        match operands {
            [a] if a.shape.lanes == 1 => return self.apply(&operation, &[&a.words]),
            [a, b] if a.shape.lanes == 1 => return self.apply(&operation, &[&a.words, &b.words]),
            _ => {}
        }
        let mut words = Regs::new();
        let mut scalars = SmallVec::<[&[Reg]; 3]>::new();
        for lane in 0..operands[0].shape.lanes as usize {
            scalars.clear();
            operands.iter().for_each(|operand| scalars.push(operand.lane(lane)));
            self.apply(&operation, &scalars)?.iter().for_each(|&word| words.push(word));
        }
        Ok(words)
    }

    /// Applies an operation to scalars.
    pub(crate) fn apply(&mut self, operation: &Operation, operands: &[&[Reg]]) -> Run<Regs> {
        let words = || operands.iter().flat_map(|words| words.iter());
        let size = operation.input.words().max(operation.output.words()) as u64;
        if size > 2 {
            self.fuel.charge(size * size / 16 + 4 * size)?;
        }
        if operands.iter().all(|words| words.iter().all(|word| word.tag.is_plain())) {
            return self.apply_to_bits(operation, operands);
        }
        let is_bypassed = matches!(operation.code, Code::Float(_))
            && words().any(|word| word.is_poison() || word.varies())
            && self.skips_float_rules();
        if words().any(|word| word.is_poison()) {
            return self.apply_to_poison(operation, operands);
        }
        if words().any(|word| word.is_address())
            && let Some(word) = self.apply_to_addresses(operation, operands)
        {
            return Ok(smallvec![word]);
        }

        if words().any(|word| word.kind() == Kind::Unspecified)
            && let Some(word) = apply_to_magnitudes(operation, operands)
        {
            return Ok(smallvec![word]);
        }

        let mut stripped = SmallVec::<[Regs; 3]>::new();
        for (index, words) in operands.iter().enumerate() {
            // A NaN's bits do not matter to a float operation, unless it reads its sign.
            let reads_sign = operation.code == Code::Float(FloatOp::CopySign) && index == 1;
            let format = operation.operand(index).format();
            let is_nan = |word: Reg, at| {
                word.tag.nan().is_some_and(|nan| nan.has_sign || !reads_sign)
                    && word.tag.nan_word() == format.map(|format| (format, at))
            };
            let mut words = copy_of(words);
            for (at, word) in words.iter_mut().enumerate() {
                if !is_nan(*word, at) {
                    *word = self.strip(*word);
                }
            }
            stripped.push(words);
        }
        let mut taint = stripped.iter().fold(Taint::NONE, |taint, words| taint | taint_of(words));
        if is_bypassed {
            taint |= Taint::OPEN;
        }
        if let Some(sign) = operation.division() {
            // Another dividend can only overflow.
            let by_minus_one =
                sign == Sign::Signed && stripped[1][0].bits == mask(operation.input.width);
            self.choices.steered |= if by_minus_one { taint } else { taint_of(&stripped[1]) };
        }
        if !taint.is_none() && operation.can_poison() {
            taint |= Taint::FRAGILE;
        }
        let mut result = match stripped.iter().flatten().any(|word| word.varies()) {
            true => self.apply_to_sets(operation, &stripped)?,
            false => self.apply_to_bits(operation, &stripped)?,
        };
        result.iter_mut().for_each(|word| *word = word.tainted(taint));
        Ok(result)
    }

    fn apply_to_poison(&mut self, operation: &Operation, operands: &[&[Reg]]) -> Run<Regs> {
        if let Some(sign) = operation.division() {
            if operands[1].iter().any(|word| word.is_poison()) {
                return Err(Stop::undefined("division by poison"));
            }
            // Poison may be any dividend, so the least one must be safe.
            let mut least: Regs = smallvec![Reg::ZERO; operands[0].len()];
            if sign == Sign::Signed {
                least[operands[0].len() - 1].bits = 1 << ((operation.input.width - 1) % 64);
            }
            self.apply(operation, &[&least, operands[1]])?;
        }
        // Poison that is certain in one operand is certain in the result.
        let poisoned =
            operands.iter().flat_map(|words| words.iter()).filter(|word| word.is_poison());
        let taint =
            poisoned.map(|word| word.taint()).min_by_key(|taint| taint.0).unwrap_or_default();
        Ok(smallvec![Reg::POISON.tainted(taint); operation.output.words()])
    }

    fn apply_to_bits(
        &mut self,
        operation: &Operation,
        operands: &[impl AsRef<[Reg]>],
    ) -> Run<Regs> {
        let mut numbers = <[Number; 3]>::default();
        for (number, words) in numbers.iter_mut().zip(operands) {
            words.as_ref().iter().for_each(|word| number.push(word.bits));
        }
        let numbers = &numbers[..operands.len()];
        if let Code::Float(FloatOp::Libm(_) | FloatOp::Rem | FloatOp::Powi(_)) = operation.code {
            self.fuel.surcharge(if operation.input.width > 64 { 512 } else { 32 })?;
        }
        let result = match operation.code {
            Code::Float(op) => self.evaluate_float(op, operation, operands, numbers),
            Code::Int(_) => operation.evaluate(numbers),
        };
        let (mut number, leeway) = match result {
            Ok(result) => result,
            Err(Fault::Poison) => return Ok(smallvec![Reg::POISON; operation.output.words()]),
            Err(Fault::Undefined(rule)) => return Err(Stop::undefined(rule)),
        };
        let mut taint = Taint::NONE;
        match (leeway, operation.output.format()) {
            (Leeway::None, _) => {}
            (Leeway::AnyNan, Some(format)) if let Code::Float(op) = operation.code => {
                return Ok(nan_words(self, (op, operation), operands, (format, &number)));
            }
            (Leeway::Within(steps), Some(format)) => {
                let option;
                (option, taint) = self.choose(ChoiceKind::LastBit, Some(2 * steps + 1));
                number = from_u128(nudge(format, to_u128(&number), option), operation.output);
            }
            (Leeway::Or(kind, other), _) => {
                let option;
                (option, taint) = self.choose(kind, Some(2));
                if option == 1 {
                    number = from_u128(other, operation.output);
                }
            }
            _ if operation.can_poison() => taint = Taint::OPEN | Taint::FRAGILE,
            _ => taint = Taint::OPEN,
        }
        let word = |&bits: &u64| Reg::plain(bits).tainted(taint);
        Ok(if let [bits] = &number[..] {
            one(word(bits))
        } else {
            number.iter().map(word).collect()
        })
    }

    /// The word as mere bits, which are open if they are an address or a NaN's.
    pub(crate) fn strip(&mut self, word: Reg) -> Reg {
        match word.kind() {
            Kind::Unspecified => Reg::plain(word.bits).tainted(word.taint() | Taint::OPEN),
            Kind::Pointer | Kind::Param | Kind::Linear => self.address_bits(word),
            _ => word,
        }
    }

    /// Applies the fast-math flags of a `select`, `phi` or call to its result.
    pub(crate) fn apply_fast_math(&mut self, value: &mut Operand, flags: Flags) -> Run<()> {
        if !flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ) {
            return Ok(());
        }
        self.for_each_scalar(value, |machine, lane, words| {
            if let LaneKind::Float(_) = lane.kind {
                let operation = Operation {
                    code: Code::Float(FloatOp::Identity),
                    flags,
                    input: lane,
                    output: lane,
                };
                let result = machine.apply(&operation, &[words])?;
                words.copy_from_slice(&result);
            }
            Ok(())
        })
    }

    pub(crate) fn for_each_scalar(
        &mut self,
        value: &mut Operand,
        mut visit: impl FnMut(&mut Self, Lane, &mut [Reg]) -> Run<()>,
    ) -> Run<()> {
        if value.shape.lanes == 1 {
            return visit(self, value.shape.lane, &mut value.words);
        }
        let mut first = 0;
        for lane in self.lanes(value.ty)? {
            visit(self, lane, &mut value.words[first..first + lane.words()])?;
            first += lane.words();
        }
        Ok(())
    }

    /// An integer operation without flags on words of one width.
    pub(crate) fn apply_int(
        &mut self,
        op: IntOp,
        input: Lane,
        output: Lane,
        operands: &[&[Reg]],
    ) -> Run<Regs> {
        self.apply(&Operation::int(op, Flags::empty(), input, output), operands)
    }
}

/// The result of an operation on what `memcmp` or `llvm.objectsize` returned, if every allowed
/// magnitude gives the same.
fn apply_to_magnitudes(operation: &Operation, operands: &[&[Reg]]) -> Option<Reg> {
    let width = operation.input.width;
    if operation.input != Lane::int(width)
        || width > 64
        || operation.output.words() > 1
        || operation.division().is_some()
    {
        return None;
    }
    let limits = operands.iter().map(|words| match words[0] {
        word if word.kind() == Kind::Plain => Some(Bounds::from_bits(width, 0, word.bits)),
        word if word.kind() != Kind::Unspecified => None,
        word if let Some(at_least) = word.tag.is_lower_bound() => {
            let unsigned = if at_least { (word.bits, mask(width)) } else { (0, word.bits) };
            Some(Bounds { unsigned, ..Bounds::any(width) })
        }
        word if word.tag.untainted() == Tag::magnitude(true) && word.bits >> 31 == 1 => {
            Some(Bounds::from_bits(32, mask(31), 1 << 31))
        }
        word if word.tag.untainted() == Tag::magnitude(true) => Some(Bounds {
            unsigned: (1, mask(31)),
            signed: (1, mask(31) as i64),
            ..Bounds::from_bits(32, mask(31), 0)
        }),
        word if word.tag.untainted() == Tag::magnitude(false) => {
            Some(Bounds { unsigned: (1, mask(32)), ..Bounds::any(32) })
        }
        _ => None,
    });
    let limits: SmallVec<[Bounds; 3]> = limits.collect::<Option<_>>()?;
    let result = bounds::of_result(operation, &limits);
    let taint = operands.iter().fold(Taint::NONE, |taint, words| taint | words[0].taint());
    (result.free == 0 && bounds::is_safe(operation, &limits))
        .then(|| Reg::plain(result.fixed).tainted(taint))
}

/// The float, or a neighbour above or below if that is finite and not zero.
fn nudge(format: Format, x: u128, option: u64) -> u128 {
    let step = if option % 2 == 1 { Format::next_up } else { Format::next_down };
    let nudged = (0..option.div_ceil(2)).fold(x, |x, _| step(format, x));
    if format.is_finite(nudged) && !format.is_zero(nudged) { nudged } else { x }
}
