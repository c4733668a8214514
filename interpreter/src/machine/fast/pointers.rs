//! The shortcuts' use of pointers and memory. `None` leaves the instruction to the general path.

use crate::code::Element;
use crate::memory::{Floors, Memory, Object};
use crate::reg::{Reg, Tag};

#[inline]
pub(super) fn both_in_bounds(memory: &Memory, left: Reg, right: Reg) -> bool {
    let object = memory.objects.get(left.tag.slot_or_beyond());
    object.is_some_and(|object| object.spans(left.bits) && object.spans(right.bits))
}

/// False if one side is null and the other points into an object.
#[inline]
pub(super) fn equals_null(memory: &Memory, left: Reg, right: Reg) -> Option<bool> {
    let (pointer, null) = if left.tag.is_plain() { (right, left) } else { (left, right) };
    (null == Reg::ZERO && both_in_bounds(memory, pointer, pointer)).then_some(false)
}

#[inline(always)]
pub(super) fn unknown(_: &Memory, _: Reg, _: Reg) -> Option<bool> {
    None
}

#[inline(always)]
pub(super) fn step_in_bounds(memory: &Memory, base: Reg, offset: i64) -> Option<Reg> {
    let object = match memory.objects.get(base.tag.slot_or_beyond()) {
        Some(object) => object,
        None if base.taint().is_none() => &memory.objects[memory.slot_of(base.tag)? as usize],
        None => return None,
    };
    let result = base.offset(offset as u64);
    (object.spans(base.bits) && object.spans(result.bits)).then_some(result)
}

/// The pointer to an element of `object`, from a base that is in bounds. The access must show that
/// the element is too.
#[inline(always)]
pub(super) fn element_at(object: &Object, element: &Element, base: Reg, index: Reg) -> Option<Reg> {
    (index.tag.is_plain() && index.bits <= i32::MAX as u64 && object.spans(base.bits))
        .then(|| base.offset(index.bits * u64::from(element.scale) + u64::from(element.offset)))
}

/// What a shortcut needs to access one object.
pub(super) struct Accessor<'a> {
    pub object: &'a mut Object,
    floors: &'a Floors,
    big_endian: &'a bool,
}

impl<'a> Accessor<'a> {
    /// For the object of an untainted, unrestricted pointer.
    #[inline(always)]
    pub fn of(memory: &'a mut Memory, pointer: Reg) -> Option<Self> {
        let object = memory.objects.get_mut(pointer.tag.slot_or_beyond())?;
        Some(Self { object, floors: &memory.floors, big_endian: &memory.big_endian })
    }

    #[inline(always)]
    pub fn load<const SIZE: usize>(
        self,
        address: u64,
        misaligned: u32,
        is_pointer: bool,
    ) -> Option<Reg> {
        let (object, at) = (&*self.object, address.wrapping_sub(self.object.base) as usize);
        let bytes = object.data.get(at..)?.first_chunk::<SIZE>()?;
        if (address | object.base) as u32 & misaligned != 0 || object.read_pass < self.floors.read {
            return None;
        }
        let mut word = [0; 8];
        word[..SIZE].copy_from_slice(bytes);
        let bits = in_order::<SIZE>(u64::from_le_bytes(word), *self.big_endian);
        let mut tag = Tag::PLAIN;
        if !object.tags.is_empty() {
            let tags = object.tags.get(at..)?.first_chunk::<SIZE>()?;
            tag = tags[0];
            let whole = tag.is_plain() || is_pointer && tag.is_simple();
            if !whole || *tags != [tag; SIZE] {
                return None;
            }
        }
        // Plain bits that are loaded as a pointer may find an object.
        (!is_pointer || !tag.is_plain() || bits == 0).then_some(Reg { bits, tag })
    }

    #[inline(always)]
    pub fn store<const SIZE: usize>(
        self,
        address: u64,
        misaligned: u32,
        word: Reg,
        pc: u32,
    ) -> Option<()> {
        let Self { object, floors, big_endian } = self;
        let at = address.wrapping_sub(object.base) as usize;
        let bytes = object.data.get_mut(at..)?.first_chunk_mut::<SIZE>()?;
        if (address | object.base) as u32 & misaligned != 0 || object.write_pass < floors.write {
            return None;
        }
        if !object.tags.is_empty() && word.tag.is_simple() {
            *object.tags.get_mut(at..)?.first_chunk_mut()? = [word.tag; SIZE];
        } else if !word.tag.is_plain() {
            return None;
        }
        bytes.copy_from_slice(&in_order::<SIZE>(word.bits, *big_endian).to_le_bytes()[..SIZE]);
        object.written_at = pc;
        Some(())
    }
}

/// Converts between a value and its bytes read as a little-endian number.
#[inline(always)]
fn in_order<const SIZE: usize>(bits: u64, big_endian: bool) -> u64 {
    if SIZE > 1 && big_endian { bits.swap_bytes() >> (64 - 8 * SIZE) } else { bits }
}
