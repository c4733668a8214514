//! The instructions that only compute, which constant expressions share.

use ir::{BinaryOp, CastOp, Flags, Op, TypeId};
use smallvec::smallvec;

use crate::bits::mask;
use crate::machine::{Machine, Operand};
use crate::ops::{Arithmetic, Code, FloatOp, IntOp, Sign};
use crate::reg::{Reg, Regs, copy_of, one, taint_of};
use crate::stop::{Run, Stop};
use crate::types::{Form, LaneKind, Shape};
use crate::value::Taint;

impl Machine<'_> {
    pub(crate) fn evaluate(
        &mut self,
        op: &Op,
        flags: Flags,
        ty: TypeId,
        operands: &[Operand],
    ) -> Run<Regs> {
        let shape = self.types.shape(ty)?;
        let code = match *op {
            Op::Binary(op) => binary(op),
            Op::FNeg => Code::Float(FloatOp::Neg),
            Op::ICmp(predicate) => Code::Int(IntOp::Compare(predicate)),
            Op::FCmp(predicate) => Code::Float(FloatOp::Compare(predicate)),
            Op::Cast(op) => return self.cast(op, flags, shape, operands),
            Op::Gep { source, .. } => return self.gep(source, flags, shape, operands),
            Op::Select => {
                let mut value = Operand { ty, shape, words: self.select_value(operands)? };
                self.apply_fast_math(&mut value, flags)?;
                return Ok(value.words);
            }
            Op::Freeze => {
                if let Some(lane) = shape.single() {
                    return Ok(one(self.freeze(operands[0].words[0], lane.width)));
                }
                if shape.lane.words() > 1 {
                    operands[0]
                        .words
                        .chunks(shape.lane.words())
                        .try_for_each(|words| self.require_independent(words))?;
                }
                let words = operands[0].words.iter().zip(self.word_widths(ty)?);
                return Ok(words.map(|(&word, width)| self.freeze(word, width)).collect());
            }
            Op::ExtractValue(ref indices) => {
                let first = self.types.first_word_of(operands[0].ty, indices)? as usize;
                return Ok(copy_of(&operands[0].words[first..][..shape.words as usize]));
            }
            Op::InsertValue(ref indices) => {
                let first = self.types.first_word_of(ty, indices)? as usize;
                let (mut words, member) = (copy_of(&operands[0].words), &operands[1].words);
                words[first..][..member.len()].copy_from_slice(member);
                return Ok(words);
            }
            Op::ExtractElement => {
                let vector = &operands[0];
                return self.with_index(&operands[1], vector.shape.lanes, ty, |lane| {
                    copy_of(vector.lane(lane))
                });
            }
            Op::InsertElement => {
                let element = &operands[1].words;
                return self.with_index(&operands[2], shape.lanes, ty, |lane| {
                    let mut words = copy_of(&operands[0].words);
                    words[lane * element.len()..][..element.len()].copy_from_slice(element);
                    words
                });
            }
            Op::ShuffleVector => {
                return Ok(shuffle(&operands[0], &operands[1], &operands[2].words));
            }
            _ => return Err(Stop::unsupported("this kind of constant expression")),
        };
        self.map_lanes(code, flags, operands, shape.lane)
    }

    pub(crate) fn cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        shape: Shape,
        operands: &[Operand],
    ) -> Run<Regs> {
        use Sign::{Signed, Unsigned};
        let value = &operands[0];
        let code = match op {
            CastOp::BitCast if value.shape.lane.width == shape.lane.width => {
                return Ok(copy_of(&value.words));
            }
            CastOp::BitCast => return Ok(self.repack(&value.words, value.shape, shape)),
            // What the bits become is the target's business, but the object stays the same.
            CastOp::AddrSpaceCast => {
                let mut words = Regs::new();
                for &word in &value.words {
                    let is_kept = word.is_address() && word.bits <= mask(shape.lane.width);
                    let resize = IntOp::Resize(Unsigned);
                    words.push(match is_kept {
                        true => word,
                        false if value.width() == shape.lane.width => word.tainted(Taint::OPEN),
                        false => {
                            self.apply_int(resize, value.shape.lane, shape.lane, &[&[word]])?[0]
                                .tainted(Taint::OPEN)
                        }
                    });
                }
                return Ok(words);
            }
            CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr => {
                let mut value = value.clone();
                if op == CastOp::PtrToAddr {
                    value.words.iter_mut().for_each(|word| *word = self.without_provenance(*word));
                }
                let mut words = match value.width() == shape.lane.width {
                    true => copy_of(&value.words),
                    false => self.map_lanes(
                        Code::Int(IntOp::Resize(Unsigned)),
                        flags,
                        &[value],
                        shape.lane,
                    )?,
                };
                if shape.lane.kind == LaneKind::Pointer {
                    words.iter_mut().for_each(|word| *word = self.pointer_from_integer(*word));
                }
                return Ok(words);
            }
            CastOp::Trunc | CastOp::ZExt => Code::Int(IntOp::Resize(Unsigned)),
            CastOp::SExt => Code::Int(IntOp::Resize(Signed)),
            CastOp::FpTrunc | CastOp::FpExt => Code::Float(FloatOp::Convert),
            CastOp::FpToUi => Code::Float(FloatOp::ToInt(Unsigned)),
            CastOp::FpToSi => Code::Float(FloatOp::ToInt(Signed)),
            CastOp::UiToFp => Code::Float(FloatOp::FromInt(Unsigned)),
            CastOp::SiToFp => Code::Float(FloatOp::FromInt(Signed)),
        };
        self.map_lanes(code, flags, operands, shape.lane)
    }

    fn select_value(&mut self, operands: &[Operand]) -> Run<Regs> {
        let [condition, then, otherwise] = operands else {
            unreachable!("select has three operands")
        };
        if condition.shape.form == Form::Scalar {
            let widths = self.word_widths(then.ty)?;
            return Ok(self.select(
                condition.words[0],
                &then.words,
                &otherwise.words,
                widths.into_iter(),
            ));
        }
        let mut words = Regs::new();
        for (lane, &condition) in condition.words.iter().enumerate() {
            words.extend(self.select(
                condition,
                then.lane(lane),
                otherwise.lane(lane),
                then.shape.lane.word_widths(),
            ));
        }
        Ok(words)
    }

    /// The value of type `ty` that `pick` gives for a lane; poison if the index may be out of range.
    fn with_index(
        &mut self,
        index: &Operand,
        lanes: u32,
        ty: TypeId,
        pick: impl Fn(usize) -> Regs,
    ) -> Run<Regs> {
        let widths = self.word_widths(ty)?;
        let (low, taint) = (self.strip(index.words[0]), taint_of(&index.words));
        let set = self.shadow.set_of(low, index.width().min(64));
        let values = set.all_values(crate::undef::MOST_LISTED);
        let members = values.as_deref().unwrap_or(set.members());
        let too_large = index.words[1..].iter().any(|word| *word != Reg::ZERO);
        if low.is_poison() || too_large || members.iter().any(|&lane| lane >= lanes.into()) {
            return Ok(smallvec![Reg::POISON.tainted(taint); widths.len()]);
        }
        let mut words = pick(members[0] as usize);
        for &lane in &members[1..] {
            words = self.select(Reg::UNDEF, &words, &pick(lane as usize), widths.iter().copied());
        }
        let taint = taint | low.taint() | if values.is_some() { Taint::NONE } else { Taint::OPEN };
        let taint = if taint.is_none() { taint } else { taint | Taint::FRAGILE };
        Ok(words.into_iter().map(|word| word.tainted(taint)).collect())
    }
}

pub(crate) fn binary(op: BinaryOp) -> Code {
    use Sign::{Signed, Unsigned};
    match op {
        BinaryOp::Add => Code::Int(IntOp::Wrapping(Arithmetic::Add)),
        BinaryOp::Sub => Code::Int(IntOp::Wrapping(Arithmetic::Sub)),
        BinaryOp::Mul => Code::Int(IntOp::Wrapping(Arithmetic::Mul)),
        BinaryOp::Shl => Code::Int(IntOp::Wrapping(Arithmetic::Shl)),
        BinaryOp::UDiv => Code::Int(IntOp::Div(Unsigned)),
        BinaryOp::SDiv => Code::Int(IntOp::Div(Signed)),
        BinaryOp::URem => Code::Int(IntOp::Rem(Unsigned)),
        BinaryOp::SRem => Code::Int(IntOp::Rem(Signed)),
        BinaryOp::LShr => Code::Int(IntOp::Shr(Unsigned)),
        BinaryOp::AShr => Code::Int(IntOp::Shr(Signed)),
        BinaryOp::And => Code::Int(IntOp::And),
        BinaryOp::Or => Code::Int(IntOp::Or),
        BinaryOp::Xor => Code::Int(IntOp::Xor),
        BinaryOp::FAdd => Code::Float(FloatOp::Add),
        BinaryOp::FSub => Code::Float(FloatOp::Sub),
        BinaryOp::FMul => Code::Float(FloatOp::Mul),
        BinaryOp::FDiv => Code::Float(FloatOp::Div),
        BinaryOp::FRem => Code::Float(FloatOp::Rem),
    }
}

fn shuffle(left: &Operand, right: &Operand, mask: &[Reg]) -> Regs {
    let (lanes, words) = (left.shape.lanes as usize, left.shape.lane.words());
    let mut result = Regs::new();
    for selector in mask {
        match selector.bits as usize {
            // An undef selector is the old spelling of poison.
            _ if !selector.tag.is_plain() => result.extend(std::iter::repeat_n(Reg::POISON, words)),
            lane if lane < lanes => result.extend_from_slice(left.lane(lane)),
            lane if lane < 2 * lanes => result.extend_from_slice(right.lane(lane - lanes)),
            _ => result.extend(std::iter::repeat_n(Reg::POISON, words)),
        }
    }
    result
}
