//! Words to bytes and back. Nothing here checks whether an access is allowed.

use super::{Memory, Object};
use crate::reg::{Kind, Reg, Tag};
use crate::undef::{Shadow, Splice};

impl Object {
    pub fn byte(&self, at: usize) -> (u8, Tag) {
        (self.data[at], self.tags.get(at).copied().unwrap_or(Tag::PLAIN))
    }

    /// Gives the bytes one tag.
    #[inline]
    pub fn set_tags(&mut self, at: usize, size: usize, tag: Tag) {
        if !tag.is_plain() || !self.tags.is_empty() {
            self.tags_mut()[at..at + size].fill(tag);
        }
    }

    fn tags_mut(&mut self) -> &mut [Tag] {
        if self.tags.len() != self.data.len() {
            self.tags.resize(self.data.len(), Tag::PLAIN);
        }
        &mut self.tags
    }
}

impl Memory {
    /// Which byte of a word of `size` bytes lies at `index`, counting from the least significant.
    fn significance(&self, index: usize, size: usize) -> u32 {
        (if self.big_endian { size - 1 - index } else { index }) as u32
    }

    /// The word that was stored in just these bytes, if they hold one with a tag of its own.
    pub fn whole_word(&self, shadow: &Shadow, slot: u32, at: usize, size: usize) -> Option<Reg> {
        let object = &self.objects[slot as usize];
        let bytes = object.data.get(at..at + size)?;
        let bits = match *bytes {
            [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        };
        let bits = if self.big_endian { bits.swap_bytes() >> (64 - 8 * size) } else { bits };
        let Some(tags) = object.tags.get(at..at + size) else { return Some(Reg::plain(bits)) };
        let tag = tags[self.significance(0, size) as usize];
        let width = 8 * size as u32;
        let uniform = || tags.iter().all(|&other| other == tag);
        let whole = match tag.kind() {
            Kind::Plain | Kind::Poison => uniform(),
            Kind::Mask if tag.untainted() == Tag::UNDEF_BYTE && uniform() => {
                return Some(Reg::UNDEF.tainted(tag.taint()));
            }
            Kind::Mask => false,
            Kind::Pointer | Kind::Param | Kind::Linear => width == self.pointer_width && uniform(),
            Kind::Unspecified => {
                let piece = |index| tag.unspecified_byte(self.significance(index, size));
                width == tag.unspecified_width()
                    && (0..size).all(|index| tags[index] == piece(index))
            }
            Kind::Set => {
                let piece = |index| set_byte(tag, self.significance(index, size));
                shadow.stored_set(tag).width == width
                    && (0..size).all(|index| tags[index] == piece(index))
            }
        };
        whole.then_some(Reg { bits, tag })
    }

    /// Reads 1 to 8 bytes.
    pub fn read_word(&mut self, shadow: &mut Shadow, slot: u32, at: usize, size: usize) -> Reg {
        if let Some(word) = self.whole_word(shadow, slot, at, size) {
            return word;
        }
        let mut splice = Splice::default();
        for index in 0..size {
            let (byte, tag) = self.objects[slot as usize].byte(at + index);
            let from = if tag.kind() == Kind::Set { 8 * (tag.payload() & 7) } else { 0 };
            let to = 8 * self.significance(index, size);
            splice.put(shadow, Reg { bits: byte.into(), tag }, from, 8, to);
            if let Some(object) = self.slot_of(tag) {
                self.expose(object);
                self.params.expose(tag);
            }
        }
        splice.finish(shadow, 8 * size as u32)
    }

    /// Writes 1 to 8 bytes.
    pub fn write_word(&mut self, shadow: &Shadow, slot: u32, at: usize, size: usize, word: Reg) {
        self.params.keep(word.tag);
        if !word.varies() && word.kind() != Kind::Unspecified {
            let bits =
                if self.big_endian { word.bits.swap_bytes() >> (64 - 8 * size) } else { word.bits };
            let object = &mut self.objects[slot as usize];
            copy_word(&mut object.data[at..at + size], &bits.to_le_bytes()[..size]);
            return object.set_tags(at, size, word.tag);
        }
        if size == 1 && word.kind() == Kind::Mask && (1..=0xff).contains(&word.tag.payload()) {
            return self.fill(slot, at, 1, word.bits as u8, word.tag);
        }
        for index in 0..size {
            let significance = self.significance(index, size);
            let object = &mut self.objects[slot as usize];
            object.data[at + index] = (word.bits >> (8 * significance)) as u8;
            let tag = match word.kind() {
                Kind::Mask => match (shadow.mask_of(word.tag) >> (8 * significance)) as u8 {
                    0 => Tag::PLAIN.tainted(word.taint()),
                    free => Tag::new(Kind::Mask, free.into()).tainted(word.taint()),
                },
                Kind::Unspecified => word.tag.unspecified_byte(significance),
                _ => set_byte(word.tag, significance),
            };
            object.set_tags(at + index, 1, tag);
        }
    }

    /// Gives all the bytes one value and one tag.
    pub fn fill(&mut self, slot: u32, at: usize, size: usize, byte: u8, tag: Tag) {
        let object = &mut self.objects[slot as usize];
        object.data[at..at + size].fill(byte);
        object.set_tags(at, size, tag);
    }

    /// Copies bytes with their tags. The two stretches may overlap.
    pub fn copy(&mut self, (to, to_at): (u32, usize), (from, from_at): (u32, usize), size: usize) {
        let (source, target) = (from_at..from_at + size, to_at..to_at + size);
        match self.objects.get_disjoint_mut([to as usize, from as usize]) {
            Ok([to, from]) => {
                to.data[target.clone()].copy_from_slice(&from.data[source.clone()]);
                match from.tags.get(source).filter(|tags| tags.iter().any(|tag| !tag.is_plain())) {
                    Some(tags) => to.tags_mut()[target].copy_from_slice(tags),
                    None => to.set_tags(to_at, size, Tag::PLAIN),
                }
            }
            Err(_) => {
                let object = &mut self.objects[to as usize];
                object.data.copy_within(source.clone(), to_at);
                if !object.tags.is_empty() {
                    object.tags.copy_within(source, to_at);
                }
            }
        }
    }
}

/// The usual sizes are not worth a call of `memcpy`.
#[inline(always)]
fn copy_word(to: &mut [u8], from: &[u8]) {
    if let (Some(to), Some(from)) = (to.first_chunk_mut::<8>(), from.first_chunk()) {
        *to = *from;
    } else if let (Some(to), Some(from)) = (to.as_mut_array::<4>(), from.first_chunk()) {
        *to = *from;
    } else if let ([to], [from]) = (&mut *to, from) {
        *to = *from;
    } else {
        to.copy_from_slice(from);
    }
}

/// The tag of one byte of a word that is a set.
fn set_byte(tag: Tag, significance: u32) -> Tag {
    Tag::new(Kind::Set, tag.payload() & !7 | significance).tainted(tag.taint())
}
