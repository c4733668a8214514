//! Pointers, and the contents of buffers and visible globals.

use ir::{AttrKind, TypeId};

use super::{Extremity, Inventor};
use crate::input::{Buffer, Contents, Datum, Fill, Input, Scalar, Sort};
use crate::pair::constraints::Constraints;
use crate::pair::interface::{Entry, Role, SOURCE, Shared};
use crate::search::dictionary::member_offset;
use crate::world::layout::{LARGEST_BUFFER, MOST_BUFFERS};

/// Buffers past this many hold no pointers to new ones, which bounds linked structures.
const LINKED_BUFFERS: usize = 8;
/// The most globals that one input sets.
const MOST_GLOBALS: usize = 12;
/// The most elements of one aggregate that get a value of their own.
const MOST_CELLS: u64 = 16;

impl Inventor<'_> {
    pub(super) fn set_globals(&mut self, input: &mut Input) {
        let shared = &self.interface.shared;
        let settled = self.extremity == Extremity::Ordinary || self.interface.has_constructors;
        input.globals.clear();
        let first = self.rng.below(shared.len());
        for global in shared[first..].iter().chain(&shared[..first]).take(MOST_GLOBALS) {
            if global.role == Role::Foreign
                || (global.role == Role::Mutable && !settled && self.rng.percent(50))
            {
                let contents = self.global_contents(global, input);
                input.globals.push((global.name.clone(), contents));
            }
        }
    }

    fn global_contents(&mut self, global: &Shared, input: &mut Input) -> Contents {
        let module = self.interface.modules[global.side];
        let mut contents = Contents::default();
        let mut budget = 2 * MOST_CELLS;
        let mut pending: Vec<(u64, TypeId)> = vec![(0, global.ty)];
        while let Some((offset, ty)) = pending.pop() {
            if let Some(count) = module.ctx.element_count(ty) {
                let element = module.ctx.element_type(ty, 0);
                if count > 8 && (element == Some(TypeId::I8) || count > MOST_CELLS) {
                    contents.fill = self.fill();
                }
                let count =
                    count.min(if element == Some(TypeId::I8) { 4 } else { MOST_CELLS }).min(budget);
                budget -= count;
                let member = |index| {
                    Some((
                        offset.checked_add(member_offset(module, ty, index)?)?,
                        module.ctx.element_type(ty, index)?,
                    ))
                };
                pending.extend((0..count).filter_map(member));
            } else if let (Some(sort), Ok(offset)) =
                (Sort::of_type(module, ty), u32::try_from(offset))
            {
                contents.cells.push((offset, self.scalar(sort, &Constraints::default(), input)));
            }
        }
        contents
    }

    fn fill(&mut self) -> Fill {
        let seed = self.rng.word() as u32;
        match self.rng.below(12) {
            0 if self.extremity == Extremity::Hostile => Fill::Undef,
            1 if self.extremity == Extremity::Hostile => Fill::Poison,
            2 => Fill::Initial,
            3..=5 if self.dictionary.bulk => Fill::Text(seed % 4),
            _ => Fill::Noise(seed),
        }
    }

    pub(super) fn pointer(&mut self, constraints: &Constraints, input: &mut Input) -> Datum {
        let hostile = self.extremity == Extremity::Hostile;
        let may_alias = self.extremity > Extremity::Ordinary && !constraints.no_alias;
        let full = input.buffers.len() >= MOST_BUFFERS;
        if full || (!constraints.non_null && self.rng.percent([0, 4, 20][self.extremity as usize]))
        {
            return Datum::Bits(0);
        }
        if self.dictionary.calls_pointers && constraints.extent == 0 && self.rng.percent(15) {
            return self.callee();
        }
        if may_alias && !input.buffers.is_empty() && self.rng.percent(25) {
            let offset = self.rng.among([0, 0, 0, 0, 8, 16, 4, 1]);
            return Datum::Buffer(self.rng.below(input.buffers.len()) as u32, offset);
        }
        if let Some(global) = self.rng.pick(&self.interface.shared).filter(|_| may_alias)
            && self.rng.percent(15)
        {
            return Datum::Global(global.name.clone(), 0);
        }
        let roomy = if self.dictionary.bulk { 384 } else { 96 };
        let (mut start, mut extent) = (self.rng.among([0, 0, 32]), constraints.extent.max(roomy));
        if hostile && self.rng.percent(50) {
            start = self.rng.among([0, 1, 2, 4, 8, 16, 28]);
        }
        if hostile && self.rng.percent(50) {
            extent = constraints.extent.max(self.rng.among([0, 1, 2, 4, 8, 16]));
        }
        if self.interface.modules[SOURCE].layout.index_bits(0) < 16 {
            // A few buffers of this size fit in 256 addresses.
            (start, extent) = (start % 8, extent.min(12).max(constraints.extent));
        }
        let start = u64::next_multiple_of(start, constraints.align.max(1)).min(LARGEST_BUFFER / 2);
        Datum::Buffer(
            self.buffer(start as u32, extent.min(LARGEST_BUFFER / 2) as u32, input),
            start as i64,
        )
    }

    /// Perhaps makes a buffer read-only, or an argument an integer address or equal to another pointer.
    pub(super) fn harshen_pointers(&mut self, entry: &Entry, input: &mut Input) {
        let module = self.interface.modules[SOURCE];
        let attrs = &module.functions[entry.source].attrs;
        let Some(call) = input.calls.iter_mut().find(|call| call.entry == entry.name) else {
            return;
        };
        let params = entry
            .params
            .iter()
            .enumerate()
            .flat_map(|(index, sorts)| sorts.iter().map(move |_| attrs.param(index)));
        let pointers: Vec<_> = params
            .zip(&call.args)
            .enumerate()
            .filter_map(|(at, (set, scalar))| match scalar.value {
                Datum::Buffer(buffer, offset) => Some((at, set, buffer, offset)),
                _ => None,
            })
            .collect();
        let Some(&(at, set, buffer, _)) = self.rng.pick(&pointers) else { return };
        let is_free = Constraints::of(module, [set]).extent == 0;
        let known = self.rng.pick(&self.dictionary.addresses).copied().unwrap_or(1 << 16);
        let value = match self.rng.below(10) {
            // The callee may write to an `sret` argument without a store in the source to show it.
            0..=2 if !module.ctx.has_attr(set, AttrKind::StructRet) => {
                return input.buffers[buffer as usize].read_only = true;
            }
            3 | 8 if is_free => {
                // A constant offset from it may be null.
                let opposite = self.known_int().unwrap_or(1).wrapping_neg() as u128;
                call.args[at]
                    .sort
                    .with_bits(self.rng.among([u128::MAX, u128::MAX - 7, known, opposite]))
                    .value
            }
            4..=7 if is_free && self.dictionary.compares_pointers => {
                let other = self.rng.pick(&pointers).filter(|other| {
                    other.2 != buffer
                        && self.rng.percent(if self.dictionary.addresses.is_empty() {
                            95
                        } else {
                            40
                        })
                });
                let address =
                    other.map_or(Datum::Bits(known), |other| Datum::Buffer(other.2, other.3));
                let back = self.rng.pick(&self.dictionary.offsets).filter(|_| self.rng.percent(50));
                Datum::Stray(
                    buffer,
                    Box::new(address),
                    back.map_or(0, |&offset| -i64::from(offset)),
                )
            }
            _ => return,
        };
        call.args[at].value = value;
    }

    /// Adds a buffer with `extent` bytes after `start`, filled with what the modules load.
    fn buffer(&mut self, start: u32, extent: u32, input: &mut Input) -> u32 {
        let index = input.buffers.len();
        input.buffers.push(Buffer {
            size: start + extent,
            contents: Contents::default(),
            read_only: false,
        });
        let mut contents = Contents { fill: self.fill(), cells: Vec::new() };
        let count = self.dictionary.loads.len();
        let first = self.rng.below(count);
        for turn in 0..count.min(6) {
            let (offset, sort) = self.dictionary.loads[(first + turn) % count];
            let stride = sort.size().next_power_of_two();
            // Where the offset is computed, the object is likely an array.
            let offsets = offset.map_or(0..6 * stride, |offset| offset..offset.saturating_add(1));
            for offset in offsets
                .step_by(stride as usize)
                .filter(|offset| offset.saturating_add(sort.size()) <= extent)
            {
                let scalar = if sort.is_pointer() && input.buffers.len() >= LINKED_BUFFERS {
                    let cycle = self.rng.percent(30);
                    Scalar {
                        sort,
                        value: if cycle {
                            Datum::Buffer(self.rng.below(LINKED_BUFFERS) as u32, 0)
                        } else {
                            Datum::Bits(0)
                        },
                    }
                } else {
                    self.scalar(sort, &Constraints::default(), input)
                };
                contents.cells.push((start + offset, scalar));
            }
        }
        input.buffers[index].contents = contents;
        index as u32
    }
}
