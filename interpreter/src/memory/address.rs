//! Addresses as numbers: `getelementptr`, comparisons, and arithmetic after `ptrtoint`.
//!
//! Where objects lie is a choice. A word that comes from addresses carries its linear form, so
//! that a result which is the same in every layout, such as a difference within one object, stays
//! untainted. Any other use of the bits is open.

use ir::{Flags, IntPredicate, Type, TypeId};
use smallvec::{SmallVec, smallvec};

use crate::bits::{mask, signed};
use crate::machine::{Machine, Operand};
use crate::memory::{Exposure, Object, State};
use crate::object::Origin;
use crate::ops::{Arithmetic, Code, Fault, IntOp, Number, Operation, Sign};
use crate::reg::{Kind, Reg, Regs, Tag};
use crate::undef::{Bounds, Linear, MOST_LISTED, Set, Terms};

use crate::stop::{Run, Stop};
use crate::types::{Lane, Shape};
use crate::value::Taint;

const MOST_TERMS: usize = 4;

impl Machine<'_> {
    /// The untainted tag of the pointer that the word is based on; plain if there is none.
    pub(crate) fn provenance(&self, word: Reg) -> Tag {
        match word.kind() {
            Kind::Pointer | Kind::Param => word.tag.untainted(),
            Kind::Linear => self.shadow.form_of(word.tag).provenance,
            _ => Tag::PLAIN,
        }
    }

    pub(crate) fn with_provenance(&mut self, word: Reg, provenance: Tag) -> Reg {
        match word.kind() {
            Kind::Linear => {
                self.address(word.bits, provenance, self.terms(word)).tainted(word.taint())
            }
            _ => Reg { bits: word.bits, tag: provenance.tainted(word.taint()) },
        }
    }

    fn terms(&self, word: Reg) -> Terms {
        match self.memory.slot_of(word.tag) {
            Some(slot) if !self.memory.objects[slot as usize].fixed => smallvec![(slot, 1)],
            None if word.kind() == Kind::Linear => self.shadow.form_of(word.tag).terms.clone(),
            _ => Terms::new(),
        }
    }

    /// The terms of `left + times * right`.
    fn combine(&self, mut left: Terms, right: &Terms, times: i64) -> Terms {
        let width = self.memory.pointer_width;
        for &(slot, multiple) in right {
            let at = left.binary_search_by_key(&slot, |term| term.0).unwrap_or_else(|at| {
                left.insert(at, (slot, 0));
                at
            });
            left[at].1 =
                signed(left[at].1.wrapping_add(multiple.wrapping_mul(times)) as u64, width);
        }
        left.retain(|term| term.1 != 0);
        left
    }

    /// The simplest word with this provenance and linear form.
    fn address(&mut self, bits: u64, provenance: Tag, terms: Terms) -> Reg {
        let word = Reg { bits, tag: provenance };
        match terms[..] {
            _ if self.terms(word) == terms => word,
            [(slot, 1)] if provenance.is_plain() && !self.is_withheld(slot) => {
                Reg { bits, tag: Tag::new(Kind::Pointer, slot) }
            }
            _ if terms.len() > MOST_TERMS => word.tainted(Taint::OPEN),
            _ => {
                self.memory.params.keep(provenance);
                self.shadow.linear(bits, Linear { provenance, terms })
            }
        }
    }

    /// Whether the program has the address of the object from `ptrtoaddr` alone.
    fn is_withheld(&self, slot: u32) -> bool {
        self.memory.objects[slot as usize].exposure == Exposure::Address
    }

    /// `ptrtoaddr`: the same bits and linear form, based on nothing.
    pub(crate) fn without_provenance(&mut self, word: Reg) -> Reg {
        match self.terms(word) {
            _ if !word.is_address() => word,
            terms if terms.is_empty() => Reg::plain(word.bits).tainted(word.taint()),
            terms => {
                let form = Linear { provenance: Tag::PLAIN, terms };
                self.shadow.linear(word.bits, form).tainted(word.taint())
            }
        }
    }

    /// A pointer with these plain bits that is based on `pointer`, wherever it lies.
    pub(crate) fn based_on(&mut self, word: Reg, pointer: Reg) -> Reg {
        let provenance = self.provenance(pointer);
        match self.memory.slot_of(provenance) {
            None => word,
            Some(slot) if self.memory.objects[slot as usize].spans(word.bits) => {
                self.with_provenance(word, provenance)
            }
            Some(_) => self.address(word.bits, provenance, Terms::new()).tainted(word.taint()),
        }
    }

    /// The bits of an address as a plain number.
    pub(crate) fn address_bits(&mut self, word: Reg) -> Reg {
        let terms = self.terms(word);
        self.memory.params.expose(self.provenance(word));
        terms.iter().for_each(|&(slot, _)| self.memory.expose(slot));
        Reg::plain(word.bits)
            .tainted(word.taint() | if terms.is_empty() { Taint::NONE } else { Taint::OPEN })
    }

    /// `inttoptr`.
    pub(crate) fn pointer_from_integer(&mut self, word: Reg) -> Reg {
        let object = |slot: u32| &self.memory.objects[slot as usize];
        let own = self.memory.slot_of(self.provenance(word));
        if own.is_some_and(|slot| object(slot).spans(word.bits)) {
            return word;
        }
        let found = match (word.kind(), &self.terms(word)[..]) {
            (Kind::Poison | Kind::Mask | Kind::Set, _) => None,
            (Kind::Linear, &[(slot, 1)]) => Some(slot),
            // Bits that depend on no address can only meet one that is not fixed by luck.
            (_, []) => self
                .memory
                .exposed_at(word.bits)
                .filter(|&slot| object(slot).fixed || word.taint().is_open()),
            _ => None,
        };
        // Other modules may expose a global, but not what only this run knows.
        let is_local = |slot: u32| matches!(object(slot).origin, Origin::Stack | Origin::Heap);
        let found = found.filter(|&slot| !(self.is_withheld(slot) && is_local(slot)));
        found.map_or(word, |slot| Reg {
            bits: word.bits,
            tag: Tag::new(Kind::Pointer, slot).tainted(word.taint()),
        })
    }

    /// A word from memory as a pointer. What was stored as one stays as it is.
    pub(crate) fn pointer_from_memory(&mut self, word: Reg) -> Reg {
        if word.is_address() {
            self.note_outliving(word);
            return word;
        }
        let pointer = self.pointer_from_integer(word);
        self.based_on_exposed(pointer)
    }

    /// The low bits that are the same in every layout.
    pub(crate) fn known_low_bits(&self, word: Reg) -> u64 {
        let terms = self.terms(word);
        terms
            .iter()
            .map(|&(slot, _)| self.memory.objects[slot as usize].align - 1)
            .min()
            .unwrap_or(u64::MAX)
    }

    /// The object that the word points into or just past, in every layout.
    fn pointee(&self, word: Reg) -> Option<&Object> {
        let slot = match self.terms(word)[..] {
            [(slot, 1)] => slot,
            [] => self.memory.slot_of(word.tag)?,
            _ => return None,
        };
        Some(&self.memory.objects[slot as usize]).filter(|object| object.spans(word.bits))
    }

    /// The result of an operation on addresses, if it can be had without looking at their bits.
    pub(crate) fn apply_to_addresses(
        &mut self,
        operation: &Operation,
        operands: &[&[Reg]],
    ) -> Option<Reg> {
        let Code::Int(op) = operation.code else { return None };
        let (left, right) = (operands[0][0], operands[operands.len() - 1][0]);
        let usable = |word: Reg| word.is_address() || word.kind() == Kind::Plain;
        let is_pointer =
            operation.input.kind == crate::LaneKind::Pointer && matches!(op, IntOp::Compare(_));
        if operation.input.width != self.memory.pointer_width && !is_pointer
            || operation.output.words() > 1
            || !usable(left)
            || !usable(right)
        {
            return None;
        }
        let numbers: smallvec::SmallVec<[Number; 3]> =
            operands.iter().map(|words| smallvec![words[0].bits]).collect();
        let bits = operation.evaluate(&numbers).ok()?.0[0];
        let (address, number) = if left.is_address() { (left, right) } else { (right, left) };
        let number = (!number.is_address()).then_some(number.bits);
        let within_known =
            |bits: u64| bits & mask(operation.input.width) & !self.known_low_bits(address) == 0;
        let same_form = Reg { bits, tag: address.tag.untainted() };
        let result = match op {
            IntOp::Compare(predicate) => {
                let certain = self.compares_alike_in_every_layout(predicate, left, right);
                Reg::plain(bits).tainted(if certain { Taint::NONE } else { Taint::OPEN })
            }
            IntOp::Wrapping(arithmetic @ (Arithmetic::Add | Arithmetic::Sub)) => {
                let times = if arithmetic == Arithmetic::Add { 1 } else { -1 };
                let terms = self.combine(self.terms(left), &self.terms(right), times);
                let based = number.is_some() && (times == 1 || left.is_address());
                // The distance between two buffers is a plain number, which leads from one into the other.
                let moved = self.memory.exposed_at(bits).filter(|&slot| {
                    based
                        && terms.is_empty()
                        && self.memory.objects[slot as usize].fixed
                        && self.memory.slot_of(self.provenance(address)) != Some(slot)
                });
                let provenance = match moved {
                    Some(slot) => Tag::new(Kind::Pointer, slot),
                    None if based => self.provenance(address),
                    None => Tag::PLAIN,
                };
                self.address(bits, provenance, terms)
            }
            IntOp::And if within_known(number?) => Reg::plain(bits),
            IntOp::And if within_known(!number?) => same_form,
            IntOp::Or | IntOp::Xor if within_known(number?) => same_form,
            IntOp::Rem(Sign::Unsigned)
                if left.is_address() && number?.is_power_of_two() && within_known(number? - 1) =>
            {
                Reg::plain(bits)
            }
            IntOp::Resize(_) if within_known(mask(operation.output.width)) => Reg::plain(bits),
            _ => return None,
        };
        // Nothing wraps between the ends of one object, but it may straddle the sign.
        let inside = |word| self.pointee(word).is_some();
        let safe = matches!(op, IntOp::Or)
            || operation.flags == Flags::NUW
                && inside(address)
                && (inside(result) || inside(right));
        let taint = left.taint() | right.taint();
        Some(match operation.flags.is_empty() {
            true => result.tainted(taint),
            false if safe || !result.is_address() && self.terms(left) == self.terms(right) => {
                result.tainted(taint).fragile()
            }
            false => result.tainted(taint | Taint::OPEN | Taint::FRAGILE),
        })
    }

    fn compares_alike_in_every_layout(
        &self,
        predicate: IntPredicate,
        left: Reg,
        right: Reg,
    ) -> bool {
        use IntPredicate::*;
        let (equality, unsigned) =
            (matches!(predicate, Eq | Ne), matches!(predicate, Ult | Ule | Ugt | Uge));
        let (left_terms, right_terms) = (self.terms(left), self.terms(right));
        let (a, b) = (self.pointee(left), self.pointee(right));
        if left_terms == right_terms {
            return equality
                || left_terms.is_empty()
                || left.bits == right.bits
                || a.is_some() && b.is_some();
        }
        let is_null = |word: Reg| word.kind() == Kind::Plain && word.bits == 0;
        if (a.is_some() && is_null(right) || b.is_some() && is_null(left)) && (equality || unsigned)
        {
            return true;
        }
        let low_bits_differ =
            (left.bits ^ right.bits) & self.known_low_bits(left) & self.known_low_bits(right) != 0;
        let apart = matches!((a, b), (Some(a), Some(b)) if self.never_meet((a, left.bits), (b, right.bits)));
        equality && (low_bits_differ || apart)
    }

    /// Whether two addresses in distinct objects differ in every layout.
    fn never_meet(&self, (a, in_a): (&Object, u64), (b, in_b): (&Object, u64)) -> bool {
        let symbol = |object: &Object| match object.origin {
            Origin::Variable(id) => Some(self.module.symbol(id.into())),
            Origin::Function(id) => Some(self.module.symbol(id.into())),
            _ => None,
        };
        let is_code =
            |object: &Object| matches!(object.origin, Origin::Function(_) | Origin::Callback(_));
        let at_end =
            |object: &Object, address| address == object.base + object.size && !is_code(object);
        let touch = at_end(a, in_a) && in_b == b.base || at_end(b, in_b) && in_a == a.base;
        let empty = |object: &Object| object.size == 0 && !is_code(object);
        let unnamed = |object| {
            symbol(object)
                .is_some_and(|symbol| symbol.unnamed_addr == Some(ir::UnnamedAddr::Global))
        };
        let merged =
            a.constant && b.constant && is_code(a) == is_code(b) && (unnamed(a) || unnamed(b));
        let gone = |object: &Object| matches!(object.state, State::Dead | State::Dormant);
        let reused = (gone(a) || gone(b)) && symbol(a).is_none() && symbol(b).is_none();
        !(touch || empty(a) || empty(b) || merged || reused)
    }

    pub(crate) fn gep(
        &mut self,
        source: TypeId,
        flags: Flags,
        shape: Shape,
        operands: &[Operand],
    ) -> Run<Regs> {
        let ctx = &self.module.ctx;
        let space =
            if let Type::Ptr(space) = ctx[ctx.scalar_type(operands[0].ty)] { space } else { 0 };
        let pointer = Lane::int(self.module.layout.index_bits(space));
        let nusw = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
        let wraps = flags & Flags::NUW | if nusw { Flags::NSW } else { Flags::empty() };
        let mut result = Regs::new();
        for lane in 0..shape.lanes as usize {
            let (mut ty, mut steps, mut all_zero) = (source, Regs::new(), true);
            for (position, index) in operands[1..].iter().enumerate() {
                let words = index.lane(lane);
                all_zero &= words.iter().all(|word| word.bits == 0 && word.kind() == Kind::Plain);
                if position > 0 && ctx.struct_body(ty).is_some() {
                    steps.push(Reg::signed(
                        self.types.offset_of(ty, words[0].bits)? as i64,
                        pointer.width,
                    ));
                    ty = ctx.element_type(ty, words[0].bits).expect("a verified field");
                    continue;
                }
                let is_lane = position > 0 && matches!(ctx[ty], Type::Vector { .. });
                if position > 0 {
                    ty = ctx.element_type(ty, 0).expect("a verified index");
                }
                // The lanes of a vector are packed, whatever the alignment of their type.
                let size = match is_lane {
                    true if self.types.shape(ty)?.lane.width % 8 != 0 => {
                        return Err(Stop::unsupported("getelementptr into a vector of part bytes"));
                    }
                    true => self.types.footprint(ty)?.store_size,
                    false => self.types.footprint(ty)?.alloc_size,
                };
                // A small index times a small size wraps in no way.
                if let [word] = *words
                    && word.tag.is_plain()
                    && word.bits >> (index.width() - 1).min(15) == 0
                    && pointer.width >= 32
                    && size < 0x8000
                {
                    steps.push(Reg::plain(word.bits * size));
                    continue;
                }
                let mut step = Regs::from_slice(words);
                if index.width() != pointer.width {
                    let flags = if index.width() > pointer.width { wraps } else { Flags::empty() };
                    step = self.apply(
                        &Operation::int(
                            IntOp::Resize(Sign::Signed),
                            flags,
                            index.shape.lane,
                            pointer,
                        ),
                        &[words],
                    )?;
                }
                let scale = Reg::signed(size as i64, pointer.width);
                if scale.bits != 1 {
                    step = self.apply(
                        &Operation::int(IntOp::Wrapping(Arithmetic::Mul), wraps, pointer, pointer),
                        &[&step, &[scale]],
                    )?;
                }
                steps.push(step[0]);
            }
            let flags = if all_zero { Flags::empty() } else { flags };
            let base = operands[0].lane(lane)[0];
            result.push(match pointer.width == self.memory.pointer_width {
                true => self.take_steps(base, &steps, flags),
                false => self.take_narrow_steps(base, &steps, flags, pointer)?,
            });
        }
        Ok(result)
    }

    /// [`Self::take_steps`] where the offsets are narrower than an address of space 0. They change
    /// only as many low bits of the pointer as they have.
    fn take_narrow_steps(
        &mut self,
        base: Reg,
        steps: &[Reg],
        flags: Flags,
        index: Lane,
    ) -> Run<Reg> {
        let is_signed = flags != Flags::NUW;
        let extend = IntOp::Resize(if is_signed { Sign::Signed } else { Sign::Unsigned });
        let mut wide = Regs::new();
        for &step in steps {
            wide.extend(self.apply_int(
                extend,
                index,
                Lane::int(self.memory.pointer_width),
                &[&[step]],
            )?);
        }
        if base.varies() || wide.iter().any(|step| step.varies()) {
            return Err(Stop::unsupported("getelementptr on undef with a narrow index"));
        }
        let result = self.take_steps(base, &wide, flags);
        if result.is_poison() || [base, result].iter().all(|&word| self.pointee(word).is_some()) {
            return Ok(result);
        }
        let bits = base.bits & !mask(index.width) | result.bits & mask(index.width);
        let taint = match (flags.is_empty(), self.terms(result).is_empty()) {
            (true, true) => Taint::NONE,
            (true, false) => Taint::OPEN,
            (false, _) => Taint::OPEN | Taint::FRAGILE,
        };
        Ok(Reg { bits, ..result }.tainted(taint))
    }

    /// Adds byte offsets to a pointer, under the flags of a `getelementptr`.
    fn take_steps(&mut self, base: Reg, steps: &[Reg], flags: Flags) -> Reg {
        let width = self.memory.pointer_width;
        if let Some(inside) = self.steps_within_object(base, steps) {
            return inside;
        }
        let mut words = SmallVec::<[Reg; 4]>::from_buf_and_len([base; 4], 1);
        steps.iter().for_each(|&step| words.push(step));
        let mut taint = crate::reg::taint_of(&words);
        if words.iter().any(|word| word.is_poison()) {
            return Reg::POISON.tainted(taint);
        }
        if let Some(position) = words.iter().position(|word| word.varies()) {
            // A set has no provenance, and nothing may be accessed through one anyway.
            let set = self.shadow.set_of(words[position], width);
            if flags.is_empty() && words[position].tag.untainted() == Reg::UNDEF.tag {
                return Reg::UNDEF.tainted(taint);
            }
            let several = words[position + 1..].iter().any(|word| word.varies());
            let all = set.all_values(if several { 1 } else { MOST_LISTED });
            let mut members = Vec::new();
            for &bits in all.as_deref().unwrap_or(set.members()).iter().take(if several {
                2
            } else {
                MOST_LISTED
            }) {
                words[position] = Reg::plain(bits);
                let result = self.take_steps(words[0], &words[1..], flags);
                if result.is_poison() {
                    return result.tainted(taint);
                }
                taint |= self.strip(result).taint();
                members.push(result.bits);
            }
            let fragile = if all.is_none() && !flags.is_empty() {
                Taint::OPEN | Taint::FRAGILE
            } else {
                Taint::NONE
            };
            let set = if all.is_some() {
                Set::of(width, &members)
            } else {
                Set::between(width, &members, Bounds::any(width))
            };
            return self.shadow.word_for(set).tainted(taint | fragile);
        }

        let (provenance, mut terms) = (self.provenance(base), self.terms(base));
        for &step in steps {
            terms = self.combine(terms, &self.terms(step), 1);
        }
        if words.iter().any(|word| word.kind() == Kind::Unspecified) {
            taint |= Taint::OPEN;
        }
        let bits =
            steps.iter().fold(base.bits, |bits, step| bits.wrapping_add(step.bits)) & mask(width);
        let result = match terms.len() {
            // An index gives an address, but never provenance.
            1 if provenance.is_plain() => self.shadow.linear(bits, Linear { provenance, terms }),
            _ => self.address(bits, provenance, terms),
        };
        let result = result.tainted(taint);
        if flags.is_empty() {
            return result;
        }
        let by_layout =
            base.kind() == Kind::Linear || steps.iter().any(|&step| !self.terms(step).is_empty());
        match self.check_steps(base, steps, flags) {
            Err(_) => Reg::POISON.tainted(taint),
            Ok(true) if !by_layout => result.fragile(),
            Ok(_) => result.tainted(Taint::OPEN | Taint::FRAGILE),
        }
    }

    /// The usual case, which keeps every flag: plain steps forward that stay in the pointer's object.
    fn steps_within_object(&self, base: Reg, steps: &[Reg]) -> Option<Reg> {
        let object = self.memory.objects.get(base.tag.slot_or_beyond())?;
        let small = |step: &Reg| step.tag.is_plain() && step.bits < 1 << 15;
        if self.memory.pointer_width < 32 || steps.len() > 8 || !steps.iter().all(small) {
            return None;
        }
        let result = base.offset(steps.iter().map(|step| step.bits).sum());
        (object.spans(base.bits) && object.spans(result.bits)).then_some(result)
    }

    /// Fails if the steps break a flag; says whether they keep it in every layout.
    fn check_steps(&self, base: Reg, steps: &[Reg], flags: Flags) -> Result<bool, Fault> {
        let width = self.memory.pointer_width;
        let object = self
            .memory
            .slot_of(self.provenance(base))
            .map(|slot| &self.memory.objects[slot as usize]);
        let nusw = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
        let is_address = |sum: i128| (0..=mask(width).into()).contains(&sum);
        let (mut signed_sum, mut unsigned_sum) = (0i128, i128::from(base.bits));
        let mut inside = object.is_some_and(|object| object.spans(base.bits));
        let mut stays_outside = self.memory.is_outside(base.bits);
        for step in steps {
            signed_sum += i128::from(signed(step.bits, width));
            unsigned_sum += i128::from(step.bits);
            let address = i128::from(base.bits) + signed_sum;
            let offset_fits = i128::from(signed(signed_sum as u64, width)) == signed_sum;
            if nusw && !(offset_fits && is_address(address))
                || flags.contains(Flags::NUW) && !is_address(unsigned_sum)
            {
                return Err(Fault::Poison);
            }
            stays_outside &= self.memory.is_outside(address as u64);
            inside &= object.is_some_and(|object| object.spans(address as u64));
        }
        match object {
            _ if inside => Ok(true),
            Some(object) if !flags.contains(Flags::INBOUNDS) => Ok(object.fixed),
            None if !flags.contains(Flags::INBOUNDS) || stays_outside => Ok(true),
            // The bounds of an object that is forgotten, only declared, or not ours are unknown.
            Some(object) if object.predates(base.bits) || self.may_be_larger(object) => Ok(false),
            None if base.bits != 0 || self.null_is_valid() => Ok(false),
            None if signed_sum == 0 => Ok(false),
            _ => Err(Fault::Poison),
        }
    }

    /// Whether the object is a declared variable, whose definition may have another type.
    pub(crate) fn may_be_larger(&self, object: &Object) -> bool {
        matches!(object.origin, Origin::Variable(id) if self.module.variables[id].init.is_none() && object.size == 0)
    }

    pub(crate) fn null_is_valid(&self) -> bool {
        self.place().is_some_and(|place| {
            let attrs = self.module.functions[place.function].attrs.function;
            self.module.ctx.has_attr(attrs, ir::AttrKind::NullPointerIsValid)
        })
    }
}
