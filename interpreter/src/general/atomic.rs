//! `cmpxchg` and `atomicrmw`, on one thread.

use ir::{Access, Flags, Inst, IntPredicate, Op, RmwOp};

use crate::choice::ChoiceKind;
use crate::machine::{Machine, Operand};
use crate::math::MinMax;
use crate::ops::{Arithmetic, Code, FloatOp, IntOp, Operation, Sign};
use crate::reg::{Reg, Regs, taint_of};
use crate::stop::{Run, Stop};
use crate::types::Lane;
use crate::world::World;

impl Machine<'_> {
    #[inline]
    pub(super) fn report_atomic(
        &mut self,
        world: &mut dyn World,
        inst: &Inst,
        operands: &[Operand],
    ) {
        let pointer = match inst.op {
            Op::Load(Access { atomic: Some(_), .. }) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => {
                operands.first()
            }
            Op::Store(Access { atomic: Some(_), .. }) => operands.get(1),
            Op::Fence(_) => None,
            _ => return,
        };
        let pointer = pointer.map(|pointer| self.export(pointer.words[0], pointer.width()));
        if let Some(place) = self.place() {
            world.atomic(self, place, pointer.as_ref());
        }
    }

    pub(crate) fn compare_exchange(
        &mut self,
        world: &mut dyn World,
        inst: &Inst,
        access: Access,
        operands: &[Operand],
    ) -> Run<Regs> {
        let (pointer, expected, new) = (operands[0].words[0], &operands[1], &operands[2]);
        let mut words = self.load_for(world, inst, access, pointer, new.ty)?;
        let equals = Operation::int(
            IntOp::Compare(IntPredicate::Eq),
            Flags::empty(),
            new.shape.lane,
            Lane::BOOL,
        );
        let mut success = self.apply(&equals, &[&words, &expected.words])?[0];
        if success.is_poison() || success.varies() {
            return Err(Stop::unsupported("cmpxchg on poison or undef"));
        }
        if success.bits != 0 && inst.flags.contains(Flags::WEAK) {
            let (fails, taint) = self.choose(ChoiceKind::Unspecified, Some(2));
            success = Reg::plain(1 - fails).tainted(taint | success.taint());
        }
        self.choices.steered |= success.taint() | taint_of(&words);
        if success.bits != 0 {
            self.store_for(world, inst, access, pointer, new)?;
        }
        words.push(success);
        Ok(words)
    }

    /// What `atomicrmw` stores.
    pub(crate) fn modify(&mut self, op: RmwOp, old: &Operand, value: &Operand) -> Run<Regs> {
        use IntPredicate::{Eq, Uge, Ugt};
        use {Arithmetic::Add, Arithmetic::Sub, Sign::Signed, Sign::Unsigned};
        let lane = old.shape.lane;
        let number = |number: i64| -> Regs {
            let low =
                |(index, width)| Reg::signed(if index == 0 { number } else { number >> 63 }, width);
            lane.word_widths().enumerate().map(low).collect()
        };
        let int = |machine: &mut Self, op, left: &[Reg], right: &[Reg]| {
            let output = if matches!(op, IntOp::Compare(_)) { Lane::BOOL } else { lane };
            machine.apply(&Operation::int(op, Flags::empty(), lane, output), &[left, right])
        };
        let (x, y, widths) = (&old.words[..], &value.words[..], || lane.word_widths());
        let code = match op {
            RmwOp::Xchg => return Ok(value.words.clone()),
            RmwOp::Nand => {
                let both = int(self, IntOp::And, x, y)?;
                return int(self, IntOp::Xor, &both, &number(-1));
            }
            RmwOp::UIncWrap => {
                let wraps = int(self, IntOp::Compare(Uge), x, y)?[0];
                let next = int(self, IntOp::Wrapping(Add), x, &number(1))?;
                return Ok(self.select(wraps, &number(0), &next, widths()));
            }
            RmwOp::UDecWrap => {
                let is_zero = int(self, IntOp::Compare(Eq), x, &number(0))?[0];
                let is_above = int(self, IntOp::Compare(Ugt), x, y)?[0];
                let next = int(self, IntOp::Wrapping(Sub), x, &number(1))?;
                let next = self.select(is_above, y, &next, widths());
                return Ok(self.select(is_zero, y, &next, widths()));
            }
            RmwOp::USubCond => {
                let fits = int(self, IntOp::Compare(Uge), x, y)?[0];
                let difference = int(self, IntOp::Wrapping(Sub), x, y)?;
                return Ok(self.select(fits, &difference, x, widths()));
            }
            RmwOp::Add => Code::Int(IntOp::Wrapping(Add)),
            RmwOp::Sub => Code::Int(IntOp::Wrapping(Sub)),
            RmwOp::USubSat => Code::Int(IntOp::Saturating(Sub, Unsigned)),
            RmwOp::And => Code::Int(IntOp::And),
            RmwOp::Or => Code::Int(IntOp::Or),
            RmwOp::Xor => Code::Int(IntOp::Xor),
            RmwOp::Max => Code::Int(IntOp::Max(Signed)),
            RmwOp::Min => Code::Int(IntOp::Min(Signed)),
            RmwOp::UMax => Code::Int(IntOp::Max(Unsigned)),
            RmwOp::UMin => Code::Int(IntOp::Min(Unsigned)),
            RmwOp::FAdd => Code::Float(FloatOp::Add),
            RmwOp::FSub => Code::Float(FloatOp::Sub),
            RmwOp::FMax => Code::Float(FloatOp::MinMax(MinMax::MaxNum)),
            RmwOp::FMin => Code::Float(FloatOp::MinMax(MinMax::MinNum)),
            RmwOp::FMaximum => Code::Float(FloatOp::MinMax(MinMax::Maximum)),
            RmwOp::FMinimum => Code::Float(FloatOp::MinMax(MinMax::Minimum)),
        };
        self.map_lanes(code, Flags::empty(), &[old.clone(), value.clone()], lane)
    }
}
