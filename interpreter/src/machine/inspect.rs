//! The machine's values and memory in the terms of the outside.

use std::sync::Arc;

use ir::{GlobalId, ModRef, TypeId};

use super::{Machine, Operand};
use crate::bits::{mask, signed};
use crate::limits::Limit;
use crate::memory::{Fill, NOWHERE, State};
use crate::object::{Cell, Image, ObjectInfo, Origin};
use crate::reg::{Kind, Reg, Regs, Tag, one};
use crate::stop::{Run, Stop};
use crate::types::Lane;
use crate::undef::Set;
use crate::value::{Content, ObjectId, Pointer, Taint, Unspecified, Value, Word};

/// A cell is many times larger than the bytes that it stands for.
const MOST_CELLS: usize = 1 << 21;

impl Machine<'_> {
    /// The scalars of a value of the type, in order; an error if no register can hold one.
    pub fn lanes(&mut self, ty: TypeId) -> Run<Vec<Lane>> {
        let mut lanes = Vec::new();
        self.types.each_lane(ty, &mut |lane| lanes.push(lane))?;
        Ok(lanes)
    }

    pub fn pointer_width(&self) -> u32 {
        self.memory.pointer_width
    }

    pub(crate) fn export(&self, word: Reg, width: u32) -> Word {
        let mut taint = word.taint();
        let content = match word.kind() {
            Kind::Plain => Content::Bits(word.bits),
            Kind::Poison => Content::Poison,
            Kind::Mask if !self.shadow.mask_of(word.tag) & mask(width) == 0 => Content::Undef,
            Kind::Mask => Content::Set(Arc::new(self.shadow.set_of(word, width))),
            Kind::Set => Content::Set(self.shadow.stored_set(word.tag).clone()),
            Kind::Unspecified => Content::Unspecified(unspecified(word)),
            Kind::Pointer | Kind::Param | Kind::Linear => {
                if word.kind() == Kind::Linear {
                    taint |= Taint::OPEN;
                }
                self.export_pointer(word).map_or(Content::Bits(word.bits), Content::Pointer)
            }
        };
        Word { content, taint }
    }

    pub(crate) fn export_pointer(&self, word: Reg) -> Option<Pointer> {
        let provenance = self.provenance(word);
        let slot = self.memory.slot_of(provenance)?;
        let object = &self.memory.objects[slot as usize];
        object.pinned.set(true);
        self.memory.params.keep(provenance);
        Some(Pointer {
            object: ObjectId(slot),
            offset: signed(word.bits.wrapping_sub(object.base), self.memory.pointer_width),
            param: self.memory.params.chain(provenance).next(),
        })
    }

    pub(crate) fn export_value(&mut self, ty: TypeId, words: &[Reg]) -> Run<Value> {
        if let Some(lane) = self.types.shape(ty)?.single() {
            return Ok(Value::from_buf([self.export(words[0], lane.width)]));
        }
        let mut value = Value::with_capacity(words.len());
        for (&word, &width) in words.iter().zip(&self.word_widths(ty)?) {
            value.push(self.export(word, width));
        }
        Ok(value)
    }

    pub(crate) fn import_pointer(&self, pointer: Pointer) -> Reg {
        let start = self.memory.pointer_to(pointer.object.0);
        let bits = start.bits.wrapping_add_signed(pointer.offset) & mask(self.memory.pointer_width);
        Reg { bits, tag: pointer.param.map_or(start.tag, |param| Tag::new(Kind::Param, param)) }
    }

    fn import(&mut self, word: &Word, width: u32) -> Reg {
        let open = |bits: u64| Reg::plain(bits & mask(width)).tainted(Taint::OPEN);
        let imported = match word.content {
            Content::Bits(bits) => Reg::plain(bits & mask(width)),
            Content::Pointer(pointer) if width >= self.memory.address_width => {
                let pointer = self.import_pointer(pointer);
                Reg { bits: pointer.bits & mask(width), ..pointer }
            }
            Content::Pointer(pointer) => open(self.import_pointer(pointer).bits),
            Content::Unspecified(partial) => open(partial.bits),
            Content::Set(ref set) if set.width == width => self.shadow.word_for(Set::clone(set)),
            Content::Set(ref set) => open(set.members[0]),
            Content::Undef => Reg::UNDEF,
            Content::Poison => Reg::POISON,
        };
        imported.tainted(word.taint)
    }

    pub(crate) fn import_value(&mut self, ty: TypeId, value: &[Word]) -> Run<Operand> {
        let shape = self.types.shape(ty)?;
        if let (Some(lane), [word]) = (shape.single(), value) {
            return Ok(Operand { ty, shape, words: one(self.import(word, lane.width)) });
        }
        let widths = self.word_widths(ty)?;
        if value.len() != widths.len() {
            return Err(Stop::unsupported("a value from outside that does not fit its type"));
        }
        let words: Regs =
            value.iter().zip(widths).map(|(word, width)| self.import(word, width)).collect();
        Ok(Operand { ty, shape, words })
    }

    fn pointer_for_outside(&self, pointer: Reg) -> Run<Pointer> {
        self.export_pointer(pointer)
            .ok_or_else(|| Stop::unsupported("an alias of what is no object"))
    }

    /// The address of a function, variable or alias.
    pub fn address_of(&mut self, global: GlobalId) -> Run<Pointer> {
        let pointer = self.address_of_global(global)?;
        self.pointer_for_outside(pointer)
    }

    /// Makes a writable buffer of zeros that `free` accepts, aligned to `align` and no more. Its
    /// address follows from `key` and `align` alone, so it is an input, not a choice, provided
    /// that the key is under 4096 and not in use, and the size under 32 KiB.
    pub fn create_buffer(&mut self, key: u32, size: u64, align: u64) -> Run<Pointer> {
        let align = if self.memory.is_cramped() { align.min(8) } else { align };
        let pointer =
            self.memory.allocate(Origin::Buffer(key), size, align, Fill::Zero, NOWHERE)?;
        self.pointer_for_outside(pointer)
    }

    /// Makes a buffer read-only for the rest of the run.
    pub fn protect(&mut self, buffer: Pointer) {
        let object = &mut self.memory.objects[buffer.object.index()];
        object.constant = true;
        object.admit();
    }

    /// Makes an object as `malloc` or `calloc` would.
    pub fn create_heap_object(&mut self, size: u64, align: u64, zeroed: bool) -> Run<Pointer> {
        let pointer = self.allocate(
            Origin::Heap,
            size,
            align,
            if zeroed { Fill::Zero } else { Fill::Undef },
        )?;
        self.pointer_for_outside(pointer)
    }

    /// The name of the type information that the world's exceptions have until the reset.
    pub fn set_exception_type(&mut self, name: &[u8]) {
        self.library.exceptions.foreign_type = name.into();
    }

    /// Makes a function of any type whose calls go to the world.
    pub fn create_callback(&mut self, key: u32) -> Run<Pointer> {
        let pointer = self.memory.allocate(Origin::Callback(key), 0, 16, Fill::Zero, NOWHERE)?;
        self.pointer_for_outside(pointer)
    }

    /// The 4-byte object that holds errno; 0 after a reset.
    pub fn errno_location(&self) -> Pointer {
        Pointer::to(ObjectId(self.errno_pointer().tag.payload()))
    }

    pub fn errno(&mut self) -> Word {
        let slot = self.errno_pointer().tag.payload();
        match self.memory.objects[slot as usize].state {
            State::Pending => Word::bits(0),
            _ => {
                let word = self.memory.read_word(&mut self.shadow, slot, 0, 4);
                self.export(word, 32)
            }
        }
    }

    #[inline]
    pub fn object(&self, object: ObjectId) -> ObjectInfo {
        self.info(object.0)
    }

    #[inline]
    pub(crate) fn info(&self, slot: u32) -> ObjectInfo {
        let object = &self.memory.objects[slot as usize];
        ObjectInfo {
            origin: object.origin,
            size: object.size,
            align: object.align,
            address: object.base,
            live: matches!(object.state, State::Live | State::Pending),
            writable: !object.constant,
            written: object.written_at != NOWHERE,
            allocated_at: self.place_at(object.allocated_at),
            freed_at: self.place_at(object.freed_at),
            written_at: self.place_at(object.written_at),
        }
    }

    /// A copy of the contents; empty if the object is dead.
    pub fn image(&mut self, id: ObjectId) -> Run<Image> {
        self.materialize(id.0)?;
        let (memory, object) = (&self.memory, &self.memory.objects[id.index()]);
        let big_endian = memory.big_endian;
        if object.state != State::Live {
            return Ok(Image { bytes: Vec::new(), cells: Vec::new(), big_endian });
        }
        let mut image = Image { bytes: object.data.clone(), cells: Vec::new(), big_endian };
        let (mut at, mut bound) = (0, Regs::new());
        while let Some(skipped) = first_tagged(&object.tags[at..]) {
            at += skipped;
            let tag = object.tags[at];
            let is_run = [Tag::UNDEF_BYTE, Tag::POISON].contains(&tag.untainted());
            let word_size = match tag.kind() {
                Kind::Pointer | Kind::Param | Kind::Linear => memory.pointer_width,
                Kind::Unspecified => tag.unspecified_width(),
                Kind::Set => self.shadow.stored_set(tag).width,
                _ => 8,
            } as usize
                / 8;
            let byte = Reg { bits: object.data[at].into(), tag };
            let (size, word) = match memory.whole_word(&self.shadow, id.0, at, word_size) {
                _ if is_run => {
                    (object.tags[at..].iter().take_while(|&&other| other == tag).count(), byte)
                }
                _ if word_size == 1 => (1, byte),
                Some(word) => (word_size, word),
                None => {
                    (1, Reg::plain(byte.bits).tainted(tag.taint() | Taint::OPEN | Taint::FRAGILE))
                }
            };
            bound.extend((word.kind() == Kind::Param).then_some(word));
            let word = self.export(word, 8 * if is_run { 1 } else { size as u32 });
            image.bytes[at..at + size].fill(0);
            if image.cells.len() == MOST_CELLS {
                return Err(Stop::limit(Limit::Memory));
            }
            image.cells.push(Cell { offset: at as u64, size: size as u64, word });
            at += size;
        }
        bound.into_iter().for_each(|word| self.note_outliving(word));
        Ok(image)
    }

    /// A byte of the pointer's object, if that is live and the byte is plain.
    pub fn byte(&self, start: Pointer, at: usize) -> Option<u8> {
        let object = &self.memory.objects[start.object.index()];
        let (bits, tag) = (at < object.data.len()).then(|| object.byte(at))?;
        (tag == Tag::PLAIN).then_some(bits)
    }

    /// Whether the object is live and holds just these plain bytes.
    pub fn holds(&self, id: ObjectId, bytes: &[u8]) -> bool {
        let object = &self.memory.objects[id.index()];
        object.state == State::Live && object.data == bytes && first_tagged(&object.tags).is_none()
    }

    /// Makes ready to set as many of `size` bytes as lie in the object; gives their number.
    fn prepare_input(&mut self, at: Pointer, size: usize) -> Run<usize> {
        self.materialize(at.object.0)?;
        let length = self.memory.objects[at.object.index()].data.len();
        let size =
            usize::try_from(at.offset).map_or(0, |offset| size.min(length.saturating_sub(offset)));
        if size > 0 {
            self.memory.prepare_write(at.object.0, at.offset as usize, size, NOWHERE);
        }
        Ok(size)
    }

    /// Sets `size` bytes (1 to 8) as part of an input: bound by no promise, and allowed on a
    /// constant. A variable that is only declared starts as zeros. A word that does not lie wholly
    /// in the object is left out.
    pub fn set_word(&mut self, at: Pointer, size: u64, word: &Word) -> Run<()> {
        if self.prepare_input(at, size as usize)? == size as usize {
            let word = self.import(word, 8 * size as u32);
            self.memory.write_word(
                &self.shadow,
                at.object.0,
                at.offset as usize,
                size as usize,
                word,
            );
        }
        Ok(())
    }

    /// Likewise, for as many plain bytes as lie in the object.
    pub fn set_bytes(&mut self, at: Pointer, bytes: &[u8]) -> Run<()> {
        let size = self.prepare_input(at, bytes.len())?;
        if size > 0 {
            let object = &mut self.memory.objects[at.object.index()];
            object.data[at.offset as usize..][..size].copy_from_slice(&bytes[..size]);
            object.set_tags(at.offset as usize, size, Tag::PLAIN);
        }
        Ok(())
    }

    /// Whether the access is in bounds of a live object and keeps every promise now in force,
    /// whatever is accessed later.
    pub fn may_access(&mut self, at: Pointer, size: u64, access: ModRef) -> bool {
        let pointer = self.import_pointer(at);
        if !access.is_all() && self.admitted(pointer, size, 1, access).is_some() {
            return true;
        }
        let steered = std::mem::take(&mut self.choices.steered);
        let allowed = (access.iter()).all(|access| {
            self.check_access(pointer, size, 1, access).is_ok_and(|reach| !reach.poison)
        });
        let doubtful = std::mem::replace(&mut self.choices.steered, steered).is_open();
        let params = &self.memory.params;
        let bypassed = |&index: &u32| {
            params[index].object == at.object.0
                && params[index].uses.as_ref().is_some_and(|uses| uses.no_alias)
                && !params.chain(pointer.tag).any(|param| param == index)
        };
        allowed && !doubtful && !params.active.iter().any(bypassed)
    }

    /// Loads `size` bytes (1 to 8) as the running function would.
    pub fn load(&mut self, at: Pointer, size: u64) -> Run<Word> {
        let word = self.load_word(self.import_pointer(at), size)?;
        Ok(self.export(word, 8 * size as u32))
    }

    /// Stores `size` bytes (1 to 8) as the running function would. On an error nothing has changed.
    pub fn store(&mut self, at: Pointer, size: u64, word: &Word) -> Run<()> {
        let word = self.import(word, 8 * size as u32);
        self.store_word(self.import_pointer(at), size, word)
    }

    /// Frees a buffer or heap object as `free` would. On an error nothing has changed.
    pub fn free(&mut self, at: Pointer) -> Run<()> {
        let slot = self.check_free(self.import_pointer(at))?;
        self.memory.release(slot, self.stack.pc);
        Ok(())
    }

    /// Whether the function that was passed this copy of the pointer may keep its provenance.
    pub fn may_capture(&self, pointer: Pointer) -> bool {
        let params = &self.memory.params;
        params.chain(self.import_pointer(pointer).tag).all(|index| params[index].after.is_all())
    }
}

/// The position of the first tag that is not plain.
fn first_tagged(tags: &[Tag]) -> Option<usize> {
    // Without an early exit, a chunk is tested in a few vector instructions.
    let is_plain = |chunk: &&[Tag; 8]| chunk.iter().fold(true, |plain, tag| plain & tag.is_plain());
    let skipped = 8 * tags.as_chunks().0.iter().take_while(is_plain).count();
    Some(skipped + tags[skipped..].iter().position(|tag| !tag.is_plain())?)
}

fn unspecified(word: Reg) -> Unspecified {
    let (bits, negative) = (word.bits, 1 << 31);
    let any = Unspecified {
        bits,
        set: 0,
        clear: 0,
        some: 0,
        range: (0, u64::MAX),
        sign: 0,
        is_float: false,
    };
    if let (Some((format, index)), Some(nan)) = (word.tag.nan_word(), word.tag.nan()) {
        let own = |bits: u128| (bits >> (64 * index)) as u64;
        let sign = own(format.sign_mask());
        let known = if nan.has_sign { sign } else { 0 };
        let set = own(if nan.may_signal { format.infinity() } else { format.quiet_nan() });
        // In a wide format, the other word may have the fraction's one bit.
        let some = if format.bits() <= 64 { own(2 * format.quiet_bit() - 1) } else { 0 };
        return Unspecified {
            set: set | bits & known,
            clear: !bits & known,
            some,
            sign,
            is_float: true,
            ..any
        };
    }
    match word.tag.is_lower_bound() {
        Some(true) => Unspecified { range: (bits, mask(word.tag.unspecified_width())), ..any },
        Some(false) => Unspecified { range: (0, bits), ..any },
        None if word.tag.untainted() == Tag::magnitude(false) => {
            Unspecified { some: mask(32), ..any }
        }
        None if bits & negative != 0 => Unspecified { set: negative, ..any },
        None => Unspecified { clear: negative, some: mask(31), ..any },
    }
}
