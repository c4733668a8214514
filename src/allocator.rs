//! mimalloc, behind a small stack of freed blocks for each thread and size; and for huge blocks, the
//! system.
//!
//! A case makes and drops well over a thousand blocks. Taking the one that was freed last gives
//! memory that is still in the processor's cache.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};

use mimalloc::MiMalloc;

/// Of every block that is recycled, and also the size of the smallest.
const ALIGN: usize = 16;
const LARGEST: usize = 32 << 10;
const CLASSES: usize = Class::of(LARGEST).index + 1;
/// A thread keeps no more blocks of a class once they come to this.
const MOST_BYTES: usize = 128 << 10;

/// The index of the class for each multiple of [`ALIGN`], which is quicker to look up than to work out.
static INDICES: [u8; LARGEST / ALIGN + 1] = {
    let (mut indices, mut multiple) = ([0; _], 0);
    while multiple < indices.len() {
        indices[multiple] = Class::of(multiple * ALIGN).index as u8;
        multiple += 1;
    }
    indices
};

/// Sizes that share blocks: there are two classes to each doubling.
#[derive(Clone, Copy, PartialEq)]
struct Class {
    index: usize,
    size: usize,
}

impl Class {
    #[inline(always)]
    const fn of(size: usize) -> Self {
        let last = size.saturating_sub(1);
        let shift = (last | (2 * ALIGN)).ilog2() - 1;
        let steps = last >> shift;
        Self { index: 2 * (shift - ALIGN.ilog2()) as usize + steps, size: (steps + 1) << shift }
    }

    #[inline(always)]
    fn fitting(size: usize, align: usize) -> Option<Self> {
        let index = usize::from(*INDICES.get(size.div_ceil(ALIGN)).filter(|_| align <= ALIGN)?);
        Some(Self { index, ..Self::of(size) })
    }

    fn all() -> impl Iterator<Item = Self> {
        std::iter::successors(Some(Self::of(1)), |class| Self::fitting(class.size + 1, 1))
    }

    #[inline(always)]
    fn with_stack<T>(self, action: impl FnOnce(&Stack) -> T) -> T {
        STACKS.with(|stacks| action(&stacks[self.index % stacks.len()]))
    }

    fn layout(self) -> Layout {
        Layout::from_size_align(self.size, ALIGN).unwrap_or_else(|_| std::process::abort())
    }
}

/// What a supplier is asked for in place of `layout`.
fn backing(layout: Layout) -> Layout {
    Class::fitting(layout.size(), layout.align()).map_or(layout, Class::layout)
}

/// From this size on, blocks come from the system, which grows one by moving its pages where
/// mimalloc copies it to new ones.
const HUGE: usize = 4 << 20;

/// The allocator that all blocks of this size come from.
#[inline(always)]
fn supplier(size: usize) -> &'static dyn GlobalAlloc {
    if size < HUGE { &MiMalloc } else { &System }
}

/// Free blocks of one class. Each starts with the address of the next.
struct Stack {
    top: Cell<*mut u8>,
    /// How many more it may take: none before [`Keeper`] is set up, and none once that has gone.
    room: Cell<usize>,
}

/// Gives the thread's stacks their room, and frees their blocks when it ends. It is apart from
/// them because each access to a thread's variable with a destructor tests whether that has run.
struct Keeper;

thread_local! {
    static STACKS: [Stack; CLASSES.next_power_of_two()] = const {
        [const { Stack { top: Cell::new(null_mut()), room: Cell::new(0) } }; _]
    };
    static KEEPER: Keeper = {
        Class::all().for_each(|class| class.with_stack(|stack| stack.room.set(MOST_BYTES / class.size)));
        Keeper
    };
}

impl Stack {
    #[inline(always)]
    fn pop(&self) -> Option<*mut u8> {
        let block = Some(self.top.get()).filter(|block| !block.is_null())?;
        // SAFETY: the stack owns the block, and `push` wrote an address at its start.
        self.top.set(unsafe { block.cast::<*mut u8>().read() });
        self.room.set(self.room.get() + 1);
        Some(block)
    }

    /// Says whether there was room.
    ///
    /// # Safety
    /// `block` must come from mimalloc with the layout of this stack's class, and be out of use.
    #[inline(always)]
    unsafe fn push(&self, block: *mut u8) -> bool {
        let Some(room) = self.room.get().checked_sub(1) else { return false };
        // SAFETY: the block is ours now, and is large and aligned enough for an address.
        unsafe { block.cast::<*mut u8>().write(self.top.replace(block)) };
        self.room.set(room);
        true
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        for class in Class::all() {
            while let Some(block) = class.with_stack(Stack::pop) {
                // SAFETY: the block came from mimalloc with this layout.
                unsafe { MiMalloc.dealloc(block, class.layout()) };
            }
            class.with_stack(|stack| stack.room.set(0));
        }
    }
}

/// # Safety
/// As for [`GlobalAlloc::alloc`].
#[inline(never)]
unsafe fn fresh(layout: Layout) -> *mut u8 {
    // SAFETY: the caller's layout is not empty, so neither is its backing.
    unsafe { supplier(layout.size()).alloc(backing(layout)) }
}

/// # Safety
/// As for [`GlobalAlloc::dealloc`].
#[inline(never)]
unsafe fn release(block: *mut u8, layout: Layout) {
    // An error means that the thread is ending, and must keep nothing more.
    _ = KEEPER.try_with(|_| ());
    // SAFETY: the block came from its supplier with the backing of its layout.
    unsafe { supplier(layout.size()).dealloc(block, backing(layout)) };
}

pub struct Recycling;

// SAFETY: every block comes from its `supplier` with the `backing` of its layout, which is at least
// as large and as aligned. A block on a stack has no other owner, and any thread may free it.
unsafe impl GlobalAlloc for Recycling {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = Class::fitting(layout.size(), layout.align());
        let recycled = class.and_then(|class| class.with_stack(Stack::pop));
        // SAFETY: the layout is the caller's.
        recycled.unwrap_or_else(|| unsafe { fresh(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the layout is the caller's, and a block that is not null has its size.
        unsafe {
            if Class::fitting(layout.size(), layout.align()).is_none() {
                return supplier(layout.size()).alloc_zeroed(layout);
            }
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let class = Class::fitting(layout.size(), layout.align());
        // SAFETY: the caller gives up a block that was allocated with this layout.
        unsafe {
            if !class.is_some_and(|class| class.with_stack(|stack| stack.push(block))) {
                release(block, layout);
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let fitting = |size| Class::fitting(size, layout.align());
        // SAFETY: the caller gives a block with this layout, and a size that is valid with its
        // alignment. The copy is between distinct blocks, and fits both.
        unsafe {
            match (fitting(layout.size()), fitting(size)) {
                (None, None) if (layout.size() < HUGE) == (size < HUGE) => {
                    supplier(layout.size()).realloc(block, layout, size)
                }
                (old @ Some(_), new) if old == new => block,
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_index_has_one_size_that_holds_its_members() {
        let mut previous = Class { index: 0, size: ALIGN };
        for size in 1..=LARGEST {
            let class = Class::of(size);
            assert!(Class::fitting(size, 1) == Some(class));
            assert!(class.size >= size && class.size.is_multiple_of(ALIGN));
            assert!(class == previous || class.index == previous.index + 1 && size > previous.size);
            previous = class;
        }
        assert!(previous == Class { index: CLASSES - 1, size: LARGEST });
    }

    #[test]
    fn contents_survive_a_move_between_suppliers() {
        let mut bytes = vec![7u8; 100];
        for capacity in [HUGE - 1, HUGE, 3 * HUGE, HUGE, HUGE - 1, 3 * HUGE, 100] {
            bytes.reserve_exact(capacity - bytes.len());
            bytes.shrink_to(capacity);
            assert_eq!((bytes.capacity(), &bytes[..]), (capacity, &[7; 100][..]));
        }
    }

    #[test]
    fn contents_survive_resizing_and_recycled_blocks_are_zeroed() {
        let mut bytes = Vec::new();
        for length in (1..2 * LARGEST).step_by(397).chain((1..2 * LARGEST).step_by(389).rev()) {
            bytes.extend((bytes.len()..length).map(|index| index as u8));
            bytes.truncate(length);
            bytes.shrink_to_fit();
            assert!(bytes.iter().enumerate().all(|(index, &byte)| byte == index as u8));
            drop(std::hint::black_box(vec![1u8; length]));
            assert!(std::hint::black_box(vec![0u8; length]).iter().all(|&byte| byte == 0));
        }
    }
}
