//! The fast path's use of pointers and memory. `None` leaves the instruction to the general path.

use crate::code::Transfer;
use crate::memory::Memory;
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

#[inline(always)]
pub(super) fn load<const SIZE: usize>(memory: &Memory, op: &Transfer, pointer: Reg) -> Option<Reg> {
    let object = memory.objects.get(pointer.tag.slot_or_beyond())?;
    let at = pointer.bits.wrapping_sub(object.base) as usize;
    let bytes = object.data.get(at..)?.first_chunk::<SIZE>()?;
    let is_aligned = (pointer.bits | object.base) as u32 & op.misaligned == 0;
    if !is_aligned || object.read_pass < memory.floors.read {
        return None;
    }
    let mut word = [0; 8];
    word[..SIZE].copy_from_slice(bytes);
    let bits = in_order::<SIZE>(u64::from_le_bytes(word), memory.big_endian);
    let mut tag = Tag::PLAIN;
    if !object.tags.is_empty() {
        let tags = object.tags.get(at..)?.first_chunk::<SIZE>()?;
        tag = tags[0];
        let whole = tag.is_plain() || op.is_pointer && tag.is_simple();
        if !whole || *tags != [tag; SIZE] {
            return None;
        }
    }
    // Plain bits that are loaded as a pointer may find an object.
    (!op.is_pointer || !tag.is_plain() || bits == 0).then_some(Reg { bits, tag })
}

#[inline(always)]
pub(super) fn store<const SIZE: usize>(
    memory: &mut Memory,
    op: &Transfer,
    pointer: Reg,
    word: Reg,
    pc: u32,
) -> Option<()> {
    let object = memory.objects.get_mut(pointer.tag.slot_or_beyond())?;
    let at = pointer.bits.wrapping_sub(object.base) as usize;
    let bytes = object.data.get_mut(at..)?.first_chunk_mut::<SIZE>()?;
    let is_aligned = (pointer.bits | object.base) as u32 & op.misaligned == 0;
    if !is_aligned || object.write_pass < memory.floors.write {
        return None;
    }
    if !object.tags.is_empty() && word.tag.is_simple() {
        *object.tags.get_mut(at..)?.first_chunk_mut()? = [word.tag; SIZE];
    } else if !word.tag.is_plain() {
        return None;
    }
    bytes.copy_from_slice(&in_order::<SIZE>(word.bits, memory.big_endian).to_le_bytes()[..SIZE]);
    object.written_at = pc;
    Some(())
}

/// Converts between a value and its bytes read as a little-endian number.
#[inline(always)]
fn in_order<const SIZE: usize>(bits: u64, big_endian: bool) -> u64 {
    if SIZE > 1 && big_endian { bits.swap_bytes() >> (64 - 8 * SIZE) } else { bits }
}
