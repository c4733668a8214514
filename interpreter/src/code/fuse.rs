//! Ops that do the work of several, for traces.
//!
//! A fused op stands before the ops that it stands for. If it applies, they are skipped; if not,
//! they run one by one. So it needs to cover only the usual case.

use super::{Op, Slot};

/// `array[index]` for an index from 0 to `i32::MAX`, which has the same bits at 32 and at 64.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub index: u16,
    /// Where the index goes once it is widened; `index` itself if it is not.
    pub wide: u16,
    pub base: u16,
    pub pointer: u16,
    /// What is stored, or the result of the load.
    pub value: u16,
    pub misaligned: u8,
    /// How many ops it stands for.
    pub ops: u8,
    pub scale: u32,
    pub offset: u32,
}

/// The fused op for the first few of `ops`, and how many those are.
pub(super) fn fuse(ops: &[Op]) -> Option<(Op, usize)> {
    let widened = match *ops.first()? {
        Op::WidenInt { to, from } | Op::ZExt { to, from, forbidden: 0 | 0x8000_0000 } => {
            Some((to, from))
        }
        _ => None,
    };
    let first = usize::from(widened.is_some());
    let &[Op::Index { to, base, index, scale, offset, unused: ..=32, .. }, access] =
        ops[first..].first_chunk()?
    else {
        return None;
    };
    let (wide, narrow) = widened.unwrap_or((index, index));
    let (fused, value, pointer, misaligned): (fn(Element) -> Op, _, _, _) = match access {
        Op::Load1 { to, pointer, misaligned } => (Op::LoadElement1, to, pointer, misaligned),
        Op::Load4 { to, pointer, misaligned, is_pointer: false } => {
            (Op::LoadElement4, to, pointer, misaligned)
        }
        Op::Load8 { to, pointer, misaligned, is_pointer: false } => {
            (Op::LoadElement8, to, pointer, misaligned)
        }
        Op::Store1 { from, pointer, misaligned } => (Op::StoreElement1, from, pointer, misaligned),
        Op::Store4 { from, pointer, misaligned } => (Op::StoreElement4, from, pointer, misaligned),
        Op::Store8 { from, pointer, misaligned } => (Op::StoreElement8, from, pointer, misaligned),
        _ => return None,
    };
    let short = |slot: Slot| u16::try_from(slot).ok();
    let element = Element {
        index: short(narrow)?,
        wide: short(wide).filter(|_| wide == index)?,
        base: short(base)?,
        pointer: short(pointer).filter(|_| pointer == to)?,
        value: short(value)?,
        misaligned: misaligned.try_into().ok()?,
        ops: first as u8 + 2,
        scale,
        offset,
    };
    Some((fused(element), first + 2))
}
