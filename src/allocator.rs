//! mimalloc, behind a small stack of freed blocks for each thread and size.
//!
//! A case makes and drops well over a thousand blocks. Taking the one that was freed last gives
//! memory that is still in the processor's cache.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::{self, null_mut};

use mimalloc::MiMalloc;

/// Of every block that is recycled, and also the size of the smallest.
const ALIGN: usize = 16;
const LARGEST: usize = 32 << 10;
const CLASSES: usize = Class::of(LARGEST).index + 1;
/// A thread keeps no more blocks of a class once they come to this.
const MOST_BYTES: usize = 128 << 10;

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
        (size <= LARGEST && align <= ALIGN).then(|| Self::of(size))
    }

    fn layout(self) -> Layout {
        Layout::from_size_align(self.size, ALIGN).unwrap_or_else(|_| std::process::abort())
    }
}

/// What mimalloc is asked for in place of `layout`.
fn backing(layout: Layout) -> Layout {
    Class::fitting(layout.size(), layout.align()).map_or(layout, Class::layout)
}

/// Free blocks of one class. Each starts with the address of the next.
struct Stack {
    top: Cell<*mut u8>,
    bytes: Cell<usize>,
}

struct Stacks([Stack; CLASSES]);

thread_local! {
    static STACKS: Stacks = const {
        Stacks([const { Stack { top: Cell::new(null_mut()), bytes: Cell::new(0) } }; CLASSES])
    };
}

impl Stacks {
    #[inline(always)]
    fn pop(&self, class: Class) -> Option<*mut u8> {
        let stack = self.0.get(class.index)?;
        let block = Some(stack.top.get()).filter(|block| !block.is_null())?;
        // SAFETY: the stack owns the block, and `push` wrote an address at its start.
        stack.top.set(unsafe { block.cast::<*mut u8>().read() });
        stack.bytes.set(stack.bytes.get() - class.size);
        Some(block)
    }

    /// Says whether there was room.
    ///
    /// # Safety
    /// `block` must come from mimalloc with the class's layout, and be out of use.
    #[inline(always)]
    unsafe fn push(&self, class: Class, block: *mut u8) -> bool {
        let Some(stack) = self.0.get(class.index).filter(|stack| stack.bytes.get() < MOST_BYTES)
        else {
            return false;
        };
        // SAFETY: the block is ours now, and is large and aligned enough for an address.
        unsafe { block.cast::<*mut u8>().write(stack.top.replace(block)) };
        stack.bytes.set(stack.bytes.get() + class.size);
        true
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        let mut class = Class::of(1);
        while class.index < CLASSES {
            while let Some(block) = self.pop(class) {
                // SAFETY: the block came from mimalloc with this layout.
                unsafe { MiMalloc.dealloc(block, class.layout()) };
            }
            class = Class::of(class.size + 1);
        }
    }
}

pub struct Recycling;

// SAFETY: every block comes from mimalloc with the `backing` of its layout, which is at least as
// large and as aligned. A block on a stack has no other owner, and any thread may free it.
unsafe impl GlobalAlloc for Recycling {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = Class::fitting(layout.size(), layout.align());
        let recycled = class.and_then(|class| STACKS.try_with(|stacks| stacks.pop(class)).ok()?);
        // SAFETY: the caller's layout is not empty, so neither is its backing.
        recycled.unwrap_or_else(|| unsafe { MiMalloc.alloc(backing(layout)) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the layout is the caller's, and a block that is not null has its size.
        unsafe {
            if Class::fitting(layout.size(), layout.align()).is_none() {
                return MiMalloc.alloc_zeroed(layout);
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
            let keep = |class| STACKS.try_with(|stacks| stacks.push(class, block)) == Ok(true);
            if !class.is_some_and(keep) {
                MiMalloc.dealloc(block, backing(layout));
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let fitting = |size| Class::fitting(size, layout.align());
        // SAFETY: the caller gives a block with this layout, and a size that is valid with its
        // alignment. The copy is between distinct blocks, and fits both.
        unsafe {
            match (fitting(layout.size()), fitting(size)) {
                (None, None) => MiMalloc.realloc(block, layout, size),
                (old, new) if old == new => block,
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
            assert!(class.size >= size && class.size.is_multiple_of(ALIGN));
            assert!(class == previous || class.index == previous.index + 1 && size > previous.size);
            previous = class;
        }
        assert!(previous == Class { index: CLASSES - 1, size: LARGEST });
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
