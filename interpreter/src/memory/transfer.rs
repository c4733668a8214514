//! Typed values to bytes and back, and from one type's bits to another's. Nothing here checks
//! whether an access is allowed.

use ir::TypeId;
use smallvec::SmallVec;

use crate::bits::mask;
use crate::machine::Machine;
use crate::reg::{Kind, Reg, Regs};
use crate::stop::{Run, Stop};
use crate::types::{Form, Lane, LaneKind, Shape};
use crate::undef::Splice;
use crate::value::Taint;

impl Machine<'_> {
    /// The width of each word of a value.
    pub(crate) fn word_widths(&mut self, ty: TypeId) -> Run<SmallVec<[u32; 4]>> {
        if let Some(lane) = self.types.shape(ty)?.single() {
            return Ok(SmallVec::from_buf_and_len([lane.width; 4], 1));
        }
        let mut widths = SmallVec::new();
        self.types.each_lane(ty, &mut |lane| widths.extend(lane.word_widths()))?;
        Ok(widths)
    }

    /// Appends the words of the value at `at`.
    pub(crate) fn read_value(
        &mut self,
        slot: u32,
        at: usize,
        ty: TypeId,
        words: &mut Regs,
    ) -> Run<()> {
        let shape = self.types.shape(ty)?;
        if shape.form == Form::Aggregate {
            let ctx = &self.module.ctx;
            for index in (0..ctx.element_count(ty).unwrap_or(0)).filter(|_| shape.words > 0) {
                let at = at + self.types.offset_of(ty, index)? as usize;
                self.read_value(
                    slot,
                    at,
                    ctx.element_type(ty, index).expect("an aggregate"),
                    words,
                )?;
            }
        } else if let Some(packed) = packed(shape) {
            let mut bits = Regs::new();
            self.read_scalar(slot, at, packed.lane, false, &mut bits);
            words.extend(self.repack(&bits, packed, shape));
        } else {
            for lane in 0..shape.lanes as usize {
                self.read_scalar(
                    slot,
                    at + lane * shape.lane.size() as usize,
                    shape.lane,
                    true,
                    words,
                );
            }
        }
        Ok(())
    }

    /// With `as_one`, poison in any byte makes every word poison.
    fn read_scalar(&mut self, slot: u32, at: usize, lane: Lane, as_one: bool, words: &mut Regs) {
        let first = words.len();
        for (index, width) in lane.word_widths().enumerate() {
            let (offset, size) = self.place_of_word(lane, index, width);
            let mut word = self.memory.read_word(&mut self.shadow, slot, at + offset, size);
            if width % 8 != 0 {
                // Only what a store of this type left has a meaning. It leaves the spare bits undef.
                let spare = if word.kind() == Kind::Set { 0 } else { word.bits & !mask(width) };
                let mut splice = Splice::default();
                splice.put(&self.shadow, word, 0, width, 0);
                word = splice.finish(&mut self.shadow, width).tainted(if spare == 0 {
                    Taint::NONE
                } else {
                    Taint::OPEN
                });
            }
            words.push(if lane.kind == LaneKind::Pointer {
                self.pointer_from_memory(word)
            } else {
                word
            });
        }
        if as_one {
            spread_poison(&mut words[first..]);
        }
    }

    /// Padding stays as it is.
    pub(crate) fn write_value(
        &mut self,
        slot: u32,
        at: usize,
        ty: TypeId,
        mut words: &[Reg],
    ) -> Run<()> {
        let shape = self.types.shape(ty)?;
        if shape.form == Form::Aggregate {
            let ctx = &self.module.ctx;
            for index in (0..ctx.element_count(ty).unwrap_or(0)).filter(|_| shape.words > 0) {
                let member = ctx.element_type(ty, index).expect("an aggregate");
                let (own, rest) = words.split_at(self.types.shape(member)?.words as usize);
                let at = at + self.types.offset_of(ty, index)? as usize;
                self.write_value(slot, at, member, own)?;
                words = rest;
            }
        } else if let Some(packed) = packed(shape) {
            // Memory holds poison by the byte, so it would spread to the other lanes.
            if words.iter().any(|word| word.is_poison() != words[0].is_poison()) {
                return Err(Stop::unsupported(
                    "a store of poison in some lanes that are not whole bytes",
                ));
            }
            let bits = self.repack(words, shape, packed);
            self.write_scalar(slot, at, packed.lane, &bits);
        } else {
            for (lane, words) in words.chunks(shape.lane.words()).enumerate() {
                self.write_scalar(slot, at + lane * shape.lane.size() as usize, shape.lane, words);
            }
        }
        Ok(())
    }

    fn write_scalar(&mut self, slot: u32, at: usize, lane: Lane, words: &[Reg]) {
        for (index, width) in lane.word_widths().enumerate() {
            let (offset, size) = self.place_of_word(lane, index, width);
            let mut word = words[index];
            if width % 8 != 0 {
                let mut splice = Splice::default();
                splice.put(&self.shadow, word, 0, width, 0);
                splice.put(&self.shadow, Reg::UNDEF, 0, 8 - width % 8, width);
                word = splice.finish(&mut self.shadow, 8 * size as u32);
                // LangRef does not say which end the spare bits are at.
                if self.memory.big_endian && lane.width > 8 {
                    word = word.tainted(Taint::OPEN);
                }
            }
            self.memory.write_word(&self.shadow, slot, at + offset, size, word);
        }
    }

    /// The offset and size of a word within a scalar in memory.
    fn place_of_word(&self, lane: Lane, index: usize, width: u32) -> (usize, usize) {
        let size = width.div_ceil(8) as usize;
        (
            if self.memory.big_endian {
                lane.size() as usize - 8 * index - size
            } else {
                8 * index
            },
            size,
        )
    }

    /// `bitcast` between scalars and vectors of one total width.
    pub(crate) fn repack(&mut self, words: &[Reg], from: Shape, to: Shape) -> Regs {
        // Lane 0 is at the low end on a little-endian target, and at the high end otherwise.
        let big_endian = self.memory.big_endian;
        let rank = |lane: u32, shape: Shape| if big_endian { shape.lanes - 1 - lane } else { lane };
        let mut result = Regs::new();
        for lane in 0..to.lanes {
            let mut position = rank(lane, to) * to.lane.width;
            for width in to.lane.word_widths() {
                let (mut splice, mut whole, mut filled) = (Splice::default(), None, 0);
                while filled < width {
                    let (source, bit) =
                        (rank(position / from.lane.width, from), position % from.lane.width);
                    let word = words[source as usize * from.lane.words() + bit as usize / 64];
                    let available = crate::bits::word_width(from.lane.width, bit as usize / 64);
                    let count = (available - bit % 64).min(width - filled);
                    whole = (count == width && count == available).then_some(word);
                    if whole.is_none() {
                        let word = self.strip(word);
                        splice.put(&self.shadow, word, bit % 64, count, filled);
                    }
                    (filled, position) = (filled + count, position + count);
                }
                result.push(whole.unwrap_or_else(|| splice.finish(&mut self.shadow, width)));
            }
            spread_poison(&mut result[lane as usize * to.lane.words()..]);
        }
        result
    }
}

/// The integer as which a vector lies in memory, if its lanes are not whole bytes.
fn packed(shape: Shape) -> Option<Shape> {
    (shape.form == Form::Vector && !shape.lane.width.is_multiple_of(8)).then(|| {
        let lane = Lane::int(shape.lanes * shape.lane.width);
        Shape { form: Form::Scalar, lane, lanes: 1, words: lane.words() as u32 }
    })
}

/// A scalar is poison as a whole.
fn spread_poison(words: &mut [Reg]) {
    if let Some(&poison) = words.iter().find(|word| word.is_poison()) {
        words.fill(poison);
    }
}
