//! What an unobservable call depends on, as a number that no legal change of the module alters.

use interpreter::{Content, Machine, Origin, Pointer, Taint, Word};
use ir::ModRef;

use super::layout::InputLayout;
use crate::input::rng::{Rng, mix};
use crate::pair::interface::Role;

/// Larger objects are not copied to be read.
const LARGEST_READ: u64 = 1 << 16;

/// Whether an optimizer may put a larger object in the place of this one, or a part of another.
pub(super) fn has_no_fixed_size(machine: &Machine<'_>, pointer: Pointer) -> bool {
    match machine.object(pointer.object).origin {
        Origin::Buffer(_) => false,
        Origin::Variable(id) => {
            let variable = &machine.module().variables[id];
            variable.constant || variable.symbol.linkage.is_local()
        }
        _ => true,
    }
}

/// The stretch after a pointer that one callee accesses. It is the same for every object, and over many
/// inputs it covers every byte.
pub(super) fn stretch(rng: &mut Rng) -> std::ops::Range<u64> {
    let scale = rng.among([1, 2, 4, 4, 8, 8, 16, 32, 128, 1024, 8192]);
    let end = if rng.percent(50) { scale } else { 1 + rng.below(scale) } as u64;
    let start = if rng.percent(70) { 0 } else { rng.below(end as usize) as u64 };
    start..end
}

pub(super) fn in_bounds(machine: &Machine<'_>, pointer: Pointer) -> bool {
    let object = machine.object(pointer.object);
    object.live && (pointer.offset as u64) < object.size
}

/// A number for a pointer that no legal change of the module alters. Only the objects that the world
/// can write are told apart: constants may be merged, and internal objects renamed or split.
fn identity(machine: &Machine<'_>, layout: &InputLayout<'_>, pointer: Pointer) -> u64 {
    let is_variable =
        |index: usize| matches!(layout.interface.shared[index].role, Role::Mutable | Role::Foreign);
    let shared = layout.shared.iter().enumerate().find(|&(index, start)| {
        is_variable(index) && start.is_some_and(|start| start.object == pointer.object)
    });
    let object = machine.object(pointer.object);
    let base = match (shared, object.origin) {
        (Some((index, _)), _) => mix(1 << 42, index as u64),
        (None, Origin::Buffer(_)) => object.address,
        _ => 1 << 40,
    };
    base.wrapping_add(pointer.offset as u64)
}

/// A hash of what a call depends on, which is the same in both modules if that is.
pub(super) struct Digest {
    pub hash: u64,
    pub taint: Taint,
    /// The bytes that it took to read all that.
    pub copied: u64,
}

impl Digest {
    /// Without `layout`, all pointers to objects are alike.
    pub fn add(&mut self, machine: &Machine<'_>, layout: Option<&InputLayout<'_>>, word: &Word) {
        self.taint |= word.taint;
        let print = match word.content {
            Content::Bits(bits) => bits,
            Content::Pointer(pointer) => {
                layout.map_or(1 << 40, |layout| identity(machine, layout, pointer))
            }
            // The target may put any value in its place, and get any result.
            _ => {
                self.taint |= Taint::OPEN | Taint::FRAGILE;
                1 << 41
            }
        };
        self.hash = mix(self.hash, print);
    }

    /// The first byte, which is all that is read in version 1 of the world.
    pub fn read(&mut self, machine: &mut Machine<'_>, layout: &InputLayout<'_>, pointer: Pointer) {
        if in_bounds(machine, pointer) {
            let byte = machine
                .may_access(pointer, 1, ModRef::READ)
                .then(|| machine.load(pointer, 1).ok())
                .flatten();
            self.add(machine, Some(layout), &byte.unwrap_or(Word::UNDEF));
        }
    }

    /// Reads a stretch of the object, and `depth` times on through the pointers in it.
    pub fn read_stretch(
        &mut self,
        machine: &mut Machine<'_>,
        layout: &InputLayout<'_>,
        pointer: Pointer,
        rng: &mut Rng,
        depth: u32,
    ) {
        let (wanted, mut next) = (stretch(rng), Rng::new(rng.word()));
        let object = machine.object(pointer.object);
        let at = |distance: u64| (pointer.offset as u64).saturating_add(distance);
        let (start, end) = (at(wanted.start), at(wanted.end).min(object.size));
        if end < at(wanted.end) && has_no_fixed_size(machine, pointer) {
            self.taint |= Taint::OPEN;
        }
        if !in_bounds(machine, pointer) || start >= end {
            return;
        }
        let is_readable = object.size <= LARGEST_READ
            && machine.may_access(pointer.at(start as i64), end - start, ModRef::READ);
        let Some(image) = is_readable.then(|| machine.image(pointer.object).ok()).flatten() else {
            return self.add(machine, None, &Word::UNDEF);
        };
        self.copied += image.size();
        let mut followed = 0;
        for offset in (start..end).step_by(8) {
            let word = image.word(offset, (end - offset).min(8));
            self.add(machine, Some(layout), &word);
            if let Content::Pointer(inner) = word.content
                && depth > 0
                && followed < 4
            {
                followed += 1;
                self.read_stretch(machine, layout, inner, &mut next, depth - 1);
            }
        }
    }
}
