//! Allocated objects as the outside sees them.

use ir::{BlockId, FuncId, VarId};

use crate::stop::Place;
use crate::value::{Content, Taint, Word};

/// What made an object. Two machines' objects correspond by this, never by id or address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Variable(VarId),
    Function(FuncId),
    /// The target of a `blockaddress`.
    Block(FuncId, BlockId),
    /// A buffer that the world made, with its key.
    Buffer(u32),
    /// A function that the world made, with its key.
    Callback(u32),
    Errno,
    /// Something else of the C library's: a stream, `argv`, an exception.
    Library(&'static str),
    /// An `alloca`, a `byval` copy, or the variadic arguments of a call.
    Stack,
    /// From `malloc` or its kin.
    Heap,
    /// A page of the memory at integer addresses.
    Outside,
}

#[derive(Clone, Copy, Debug)]
pub struct ObjectInfo {
    pub origin: Origin,
    pub size: u64,
    pub align: u64,
    /// Where this run put it. Only for a buffer is that the same in every run.
    pub address: u64,
    pub live: bool,
    pub writable: bool,
    /// Whether anything has been stored in it since it was made or the machine was reset.
    pub written: bool,
    pub allocated_at: Option<Place>,
    pub freed_at: Option<Place>,
    /// The instruction that wrote to it last.
    pub written_at: Option<Place>,
}

/// A copy of an object's contents.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Image {
    /// Zero wherever a cell lies.
    pub bytes: Vec<u8>,
    /// Whatever is not plain untainted bits, in order and without overlap.
    pub cells: Vec<Cell>,
    pub(crate) big_endian: bool,
}

/// A stretch of an [`Image`]: one stored word, or a run of any length of undef or poison bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub offset: u64,
    pub size: u64,
    pub word: Word,
}

/// The words that two images hold in the same bytes.
#[derive(Clone, Debug)]
pub struct CellPair {
    pub offset: u64,
    pub size: u64,
    pub left: Word,
    pub right: Word,
}

impl Image {
    /// The bytes that it takes on the host.
    pub fn size(&self) -> u64 {
        (self.bytes.len() + size_of_val(&*self.cells)) as u64
    }

    /// The pointers stored in it.
    pub fn pointers(&self) -> impl Iterator<Item = crate::Pointer> {
        self.cells.iter().filter_map(|cell| match cell.word.content {
            Content::Pointer(pointer) => Some(pointer),
            _ => None,
        })
    }

    /// What the `size` bytes at `offset` hold; at most 8, unless they lie in one run.
    /// A part of a pointer or NaN, or a mixture with one, is [`Taint::OPEN`].
    pub fn word(&self, offset: u64, size: u64) -> Word {
        let end = offset + size;
        let first = self.cells.partition_point(|cell| cell.offset + cell.size <= offset);
        let count = self.cells[first..].iter().take_while(|cell| cell.offset < end).count();
        let cells = &self.cells[first..first + count];
        if let [cell] = cells {
            let covers = cell.offset <= offset && end <= cell.offset + cell.size;
            if covers && (cell.size == size || cell.is_run()) {
                return cell.word.clone();
            }
        }
        let shift = |at: u64, start: u64, size: u64| {
            8 * if self.big_endian { start + size - 1 - at } else { at - start }
        };
        let (mut bits, mut free, mut taint, mut poison) = (0, 0, Taint::NONE, false);
        for at in offset..end {
            let to = shift(at, offset, size);
            bits |= u64::from(self.bytes[at as usize]) << to;
            let Some(cell) = cells.iter().find(|cell| cell.holds(at)) else { continue };
            let byte_of = |word: u64| (word >> shift(at, cell.offset, cell.size) & 0xff) << to;
            taint |= cell.word.taint;
            match &cell.word.content {
                Content::Poison => poison = true,
                Content::Undef => free |= 0xff << to,
                Content::Bits(word) => bits |= byte_of(*word),
                Content::Set(set) if set.is_mask() => {
                    free |= byte_of(set.bounds.free);
                    bits |= byte_of(set.bounds.fixed);
                }
                Content::Set(set) => {
                    bits |= byte_of(set.members[0]);
                    taint |= Taint::OPEN;
                }
                Content::Unspecified(partial) => {
                    bits |= byte_of(partial.bits);
                    taint |= Taint::OPEN;
                }
                Content::Pointer(_) => taint |= Taint::OPEN,
            }
        }
        let content = match (poison, free) {
            (true, _) => Content::Poison,
            (false, 0) => Content::Bits(bits),
            _ => Content::Set(crate::Set::with_free_bits(8 * size as u32, free, bits).into()),
        };
        Word { content, taint }
    }

    /// Cuts two images into matching pieces, over the length of the shorter, and gives every
    /// piece but those in which both hold the same plain bytes.
    pub fn zip<'a>(&'a self, right: &'a Image) -> impl Iterator<Item = CellPair> + 'a {
        let length = self.bytes.len().min(right.bytes.len()) as u64;
        let mut offset = 0;
        std::iter::from_fn(move || {
            let next_cell = self.next_special(offset).min(right.next_special(offset)).min(length);
            let plain = offset.min(next_cell) as usize..next_cell as usize;
            let pairs = self.bytes[plain.clone()].iter().zip(&right.bytes[plain]);
            offset += pairs.take_while(|(left, right)| left == right).count() as u64;
            if offset >= length {
                return None;
            }
            let size = match (self.cell_at(offset), right.cell_at(offset)) {
                (Some(a), Some(b)) if a.is_run() && b.is_run() => {
                    (a.offset + a.size).min(b.offset + b.size) - offset
                }
                (a, b) => {
                    let words = [a, b].into_iter().flatten().filter(|cell| !cell.is_run());
                    let whole = words.filter(|cell| cell.offset == offset).map(|cell| cell.size);
                    let size = whole.max().unwrap_or(1).min(length - offset);
                    // Poison in some bytes must not hide a difference in the others.
                    let partly_poison = |image: &Image| {
                        let poison = |at| image.cell_at(at).is_some_and(Cell::is_poison);
                        (offset..offset + size).any(poison) && !(offset..offset + size).all(poison)
                    };
                    if partly_poison(self) || partly_poison(right) { 1 } else { size }
                }
            };
            let (left, right) = (self.word(offset, size), right.word(offset, size));
            offset += size;
            Some(CellPair { offset: offset - size, size, left, right })
        })
    }

    fn cell_after(&self, offset: u64) -> Option<&Cell> {
        self.cells.get(self.cells.partition_point(|cell| cell.offset + cell.size <= offset))
    }

    fn cell_at(&self, offset: u64) -> Option<&Cell> {
        self.cell_after(offset).filter(|cell| cell.holds(offset))
    }

    fn next_special(&self, offset: u64) -> u64 {
        self.cell_after(offset).map_or(u64::MAX, |cell| cell.offset.max(offset))
    }
}

impl Cell {
    fn holds(&self, offset: u64) -> bool {
        (self.offset..self.offset + self.size).contains(&offset)
    }

    fn is_poison(&self) -> bool {
        self.word.content == Content::Poison
    }

    fn is_run(&self) -> bool {
        matches!(self.word.content, Content::Undef | Content::Poison)
    }
}
