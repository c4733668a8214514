//! The attributes and metadata that promise something about one value.
//!
//! Breaking `nonnull`, `align`, `range` or `nofpclass` makes the value poison. Breaking `noundef`
//! or `dereferenceable` is undefined, so those are checked last.

use ir::{Attr, AttrKind, AttrsId, ConstId, Flags, Inst, IntPredicate, Md, Name};

use crate::machine::{Machine, Operand};
use crate::ops::{Arithmetic, Code, FloatOp, IntOp, Operation};
use crate::reg::{Kind, Reg};
use crate::stop::{Cause, Run, Stop};
use crate::types::{Lane, LaneKind};
use crate::value::Taint;

const NOUNDEF: &str = "a noundef value is poison or undef";

impl Machine<'_> {
    /// Applies the attributes of a call and of its callee, in the order in which the value meets
    /// them. The metadata of `call` goes with the second.
    #[inline]
    pub(crate) fn apply_attributes(
        &mut self,
        value: &mut Operand,
        sets: [AttrsId; 2],
        call: Option<&Inst>,
    ) -> Run<()> {
        let is_bare = |call: &Inst| call.flags.is_empty() && call.metadata.0.is_empty();
        if sets == [AttrsId::EMPTY; 2] && call.is_none_or(is_bare) {
            return Ok(());
        }
        self.apply_promises_in_order(value, sets, call)
    }

    #[inline(never)]
    fn apply_promises_in_order(
        &mut self,
        value: &mut Operand,
        [first, second]: [AttrsId; 2],
        call: Option<&Inst>,
    ) -> Run<()> {
        if first != AttrsId::EMPTY {
            self.poison_by_attributes(value, first)?;
            self.require_attributes(value, first)?;
        }
        if second != first && second != AttrsId::EMPTY {
            self.poison_by_attributes(value, second)?;
        }
        if let Some(call) = call {
            self.apply_fast_math(value, call.flags & (Flags::NNAN | Flags::NINF))?;
            self.apply_metadata(value, call)?;
        }
        self.require_attributes(value, second)?;
        // LangRef does not say whether the first set sees what the second did, though LLVM may take it so.
        if value.words.iter().any(|word| word.is_poison())
            && self.require_attributes(value, first).is_err()
        {
            return Err(Stop::unsupported(
                "a value that is noundef on one side of a call and made poison on the other",
            ));
        }
        Ok(())
    }

    fn poison_by_attributes(&mut self, value: &mut Operand, set: AttrsId) -> Run<()> {
        for attr in &self.module.ctx[set] {
            match *attr {
                Attr::Flag(AttrKind::NonNull) => self.poison_if_null(value)?,
                Attr::Int(AttrKind::Align, align) => self.poison_if_misaligned(value, align)?,
                Attr::Int(AttrKind::NoFpClass, classes) => {
                    self.poison_if_in_class(value, classes as u32)?
                }
                Attr::Range(low, high) => self.poison_if_outside(value, &[(low, high)])?,
                _ => {}
            }
        }
        Ok(())
    }

    fn require_attributes(&mut self, value: &Operand, set: AttrsId) -> Run<()> {
        for attr in &self.module.ctx[set] {
            match *attr {
                Attr::Flag(AttrKind::NoUndef) => self.require_all_defined(value)?,
                Attr::Int(AttrKind::Dereferenceable, size) => {
                    self.require_dereferenceable(value.words[0], size, false)?
                }
                Attr::Int(AttrKind::DereferenceableOrNull, size) => {
                    self.require_dereferenceable(value.words[0], size, true)?
                }
                Attr::Type(AttrKind::StructRet | AttrKind::ByRef, ty) => {
                    let size = self.types.footprint(ty)?.store_size;
                    self.require_dereferenceable(value.words[0], size, false)?;
                }
                Attr::Type(AttrKind::InAlloca | AttrKind::Preallocated, _) => {
                    return Err(Stop::unsupported("inalloca and preallocated arguments"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Applies the metadata of a load, a call or an `inttoptr` to its result.
    pub(crate) fn apply_metadata(&mut self, value: &mut Operand, inst: &Inst) -> Run<()> {
        if inst.metadata.0.is_empty() {
            return Ok(());
        }
        let applied = self.apply_each_metadata(value, inst);
        // A call is blamed together with its attributes.
        applied.map_err(|stop| {
            if inst.call().is_some() { stop } else { self.blame_metadata(stop, super::OF_A_VALUE) }
        })
    }

    fn apply_each_metadata(&mut self, value: &mut Operand, inst: &Inst) -> Run<()> {
        let ctx = &self.module.ctx;
        let number =
            |node| ctx.tuple_operands(node).first().and_then(|&operand| ctx.md_u64(operand));
        let is_pointer = value.shape.lane.kind == LaneKind::Pointer;
        for &(kind, node) in &inst.metadata.0 {
            match kind {
                Name::NONNULL => self.poison_if_null(value)?,
                Name::ALIGN => self.poison_if_misaligned(value, number(node).unwrap_or(1))?,
                Name::RANGE => {
                    let ranges =
                        ctx.tuple_operands(node).chunks(2).filter_map(|pair| match *pair {
                            [Md::Const(low), Md::Const(high)] => Some((low, high)),
                            _ => None,
                        });
                    self.poison_if_outside(value, &ranges.collect::<Vec<_>>())?;
                }
                _ => {}
            }
        }
        for &(kind, node) in &inst.metadata.0 {
            match kind {
                _ if is_pointer && ctx[kind] == "nofree" => {
                    let slot = self.memory.slot_of(self.provenance(value.words[0]));
                    if let Some(slot) = slot {
                        self.promises
                            .never_freed
                            .insert(self.memory.objects[slot as usize].birth, self.stack.pc);
                    }
                }
                Name::NOUNDEF => self.require_all_defined(value)?,
                Name::DEREFERENCEABLE | Name::DEREFERENCEABLE_OR_NULL if is_pointer => {
                    let or_null = kind == Name::DEREFERENCEABLE_OR_NULL;
                    self.require_dereferenceable(
                        value.words[0],
                        number(node).unwrap_or(0),
                        or_null,
                    )?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(crate) fn require_all_defined(&mut self, value: &Operand) -> Run<()> {
        value.words.iter().try_for_each(|&word| self.require_defined(word, NOUNDEF))
    }

    pub(crate) fn require_dereferenceable(
        &mut self,
        pointer: Reg,
        size: u64,
        or_null: bool,
    ) -> Run<()> {
        self.require_pointer(pointer, "a dereferenceable pointer is poison or undef")?;
        if size == 0 || or_null && pointer.bits == 0 {
            return Ok(());
        }
        self.find_bytes(pointer, size).map(drop).map_err(|mut stop| {
            if let Cause::Undefined(undefined) = &mut stop.cause {
                undefined.rule = "a pointer is not as dereferenceable as promised";
            }
            stop
        })
    }

    /// Makes each scalar poison for which `breaks` may give true.
    fn poison_where(
        &mut self,
        value: &mut Operand,
        mut breaks: impl FnMut(&mut Self, Lane, &[Reg]) -> Run<Reg>,
    ) -> Run<()> {
        self.for_each_scalar(value, |machine, lane, words| {
            let broken = breaks(machine, lane, words)?;
            let taint =
                broken.taint() | if broken.kind() == Kind::Set { Taint::OPEN } else { Taint::NONE };
            for word in words {
                if broken.bits != 0 || matches!(broken.kind(), Kind::Poison | Kind::Mask) {
                    *word = Reg::POISON.tainted(taint);
                } else if !taint.is_none() {
                    *word = word.tainted(taint | Taint::FRAGILE);
                }
            }
            Ok(())
        })
    }

    fn compare(
        &mut self,
        predicate: IntPredicate,
        lane: Lane,
        left: &[Reg],
        right: &[Reg],
    ) -> Run<Reg> {
        Ok(self.apply_int(IntOp::Compare(predicate), lane, Lane::BOOL, &[left, right])?[0])
    }

    pub(crate) fn poison_if_null(&mut self, value: &mut Operand) -> Run<()> {
        self.poison_where(value, |machine, lane, words| {
            match machine.memory.slot_of(words[0].tag) {
                _ if lane.kind != LaneKind::Pointer => Ok(Reg::ZERO),
                Some(slot) if machine.memory.objects[slot as usize].spans(words[0].bits) => {
                    Ok(Reg::ZERO.tainted(words[0].taint()))
                }
                _ => machine.compare(IntPredicate::Eq, lane, words, &[Reg::ZERO]),
            }
        })
    }

    pub(crate) fn poison_if_misaligned(&mut self, value: &mut Operand, align: u64) -> Run<()> {
        self.poison_where(value, |machine, lane, words| {
            let (word, low) = (words[0], align.saturating_sub(1) & crate::bits::mask(lane.width));
            if lane.kind != LaneKind::Pointer || low == 0 {
                Ok(Reg::ZERO)
            } else if word.is_address() {
                // As for an access, an object is taken to be aligned no better than it asked.
                let lucky = word.bits & low == 0 && low > machine.known_low_bits(word);
                let taint = word.taint() | if lucky { Taint::OPEN } else { Taint::NONE };
                Ok(Reg::plain((word.bits & low != 0).into()).tainted(taint))
            } else {
                let low =
                    machine.apply_int(IntOp::And, lane, lane, &[words, &[Reg::plain(low)]])?;
                machine.compare(IntPredicate::Ne, lane, &low, &[Reg::ZERO])
            }
        })
    }

    fn poison_if_in_class(&mut self, value: &mut Operand, classes: u32) -> Run<()> {
        self.poison_where(value, |machine, lane, words| match lane.kind {
            LaneKind::Float(_) => {
                let code = Code::Float(FloatOp::IsClass(classes));
                Ok(machine.apply(
                    &Operation { code, flags: Flags::empty(), input: lane, output: Lane::BOOL },
                    &[words],
                )?[0])
            }
            _ => Ok(Reg::ZERO),
        })
    }

    /// Each range is half open and may wrap.
    fn poison_if_outside(&mut self, value: &mut Operand, ranges: &[(ConstId, ConstId)]) -> Run<()> {
        self.poison_where(value, |machine, lane, words| {
            let mut outside = Reg::plain(u64::from(!ranges.is_empty()));
            for &(low, high) in ranges {
                let (low, high) = (machine.constant(low)?, machine.constant(high)?);
                if low.len() != words.len() || high.len() != words.len() {
                    return Err(Stop::unsupported("a range of another type than its value"));
                }
                let past = match (&low[..], &high[..], words) {
                    (&[low], &[high], &[word]) if word.kind() == Kind::Plain => {
                        let from_low =
                            |bits: u64| bits.wrapping_sub(low.bits) & crate::bits::mask(lane.width);
                        Reg::plain((from_low(word.bits) >= from_low(high.bits)).into())
                            .tainted(word.taint())
                    }
                    _ => {
                        let subtract = IntOp::Wrapping(Arithmetic::Sub);
                        let offset = machine.apply_int(subtract, lane, lane, &[words, &low])?;
                        let length = machine.apply_int(subtract, lane, lane, &[&high, &low])?;
                        machine.compare(IntPredicate::Uge, lane, &offset, &length)?
                    }
                };
                outside = match ranges.len() {
                    1 => past,
                    // One value must be outside all of them, and each test may have seen another.
                    _ if past.varies() => return Ok(Reg::ZERO.tainted(Taint::OPEN)),
                    _ => machine.apply_int(
                        IntOp::And,
                        Lane::BOOL,
                        Lane::BOOL,
                        &[&[outside], &[past]],
                    )?[0],
                };
            }
            Ok(outside)
        })
    }
}
