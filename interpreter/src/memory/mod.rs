//! Objects: where they lie, how long they live, and what they hold.
//!
//! Each byte has a [`Tag`], as each register has, so provenance, poison and undef pass through
//! memory. [`access`] checks a load or a store, and [`bytes`] and [`transfer`] make it.
//!
//! Invariants:
//! - Addresses are never used twice, and objects never touch, so an address near an object belongs
//!   to no other.
//! - Each object is aligned as it asked to be and no more, so an access that claims more is caught.
//! - An access skips the full checks only if [`Object::admit`] and the [`Floors`] both let it.
//! - A reset takes time in proportion to what the run changed.

mod access;
mod address;
mod bytes;
mod exposure;
mod intervals;
mod journal;
mod outside;
mod params;
mod transfer;

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use crate::limits::Limit;
use crate::object::Origin;
use crate::reg::{Kind, Reg, Tag};
use crate::stop::{Run, Stop};

use exposure::Exposure;
pub(crate) use intervals::Intervals;
pub(crate) use journal::Journal;
pub(crate) use params::{Param, Params, Uses};

/// In place of a position in the code.
pub(crate) const NOWHERE: u32 = u32::MAX;
/// The slot of a dead object is used again once this many others have died.
const QUARANTINE: usize = 512;
/// The unused addresses between two objects.
const GAP: u64 = 32;
/// What an object costs besides its bytes.
const OVERHEAD: u64 = size_of::<Object>() as u64;
/// What a byte costs with its tag.
const BYTE_COST: u64 = 1 + size_of::<Tag>() as u64;
/// The addresses set aside for each of the world's first buffers.
const BUFFER_STRIDE: u64 = 1 << 16;
const FIXED_BUFFERS: u32 = 4096;
/// A larger variable is not copied before a run writes to it, but made anew for the next.
const LARGEST_COPIED: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// A variable whose initializer has not been needed yet.
    Pending,
    Live,
    /// A stack object outside its marked lifetime.
    Dormant,
    Dead,
}

/// What a new object holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fill {
    Zero,
    Undef,
}

pub(crate) struct Object {
    pub base: u64,
    pub size: u64,
    /// Empty unless the object is live or dormant, so a bounds check also checks that.
    pub data: Vec<u8>,
    /// One for each byte, or empty if all are plain.
    pub tags: Vec<Tag>,
    /// A load needs no further check if this is at least [`Floors::read`]; see [`Object::admit`].
    pub read_pass: u64,
    pub write_pass: u64,
    /// Its rank among all allocations since the reset, from 1.
    pub birth: u64,
    pub written_at: u32,
    pub allocated_at: u32,
    pub freed_at: u32,
    /// The active `noalias` parameters that point into it.
    pub watchers: u32,
    /// Whether it belongs to a function that is making a `tail` call.
    pub barred: bool,
    pub align: u64,
    pub origin: Origin,
    pub state: State,
    pub constant: bool,
    /// Whether its address is an input and not a choice.
    pub fixed: bool,
    exposure: Exposure,
    /// Whether a reset must restore it, and has not been told so yet.
    pristine: bool,
    /// Whether its slot held another object before, to which pointers may remain.
    pub recycled: bool,
    /// Whether its id was handed out, so that its slot must not be used again.
    pub pinned: Cell<bool>,
}

impl Object {
    fn new(origin: Origin, state: State) -> Object {
        Object {
            base: 0,
            size: 0,
            data: Vec::new(),
            tags: Vec::new(),
            read_pass: 0,
            write_pass: 0,
            birth: 1,
            written_at: NOWHERE,
            allocated_at: NOWHERE,
            freed_at: NOWHERE,
            watchers: 0,
            barred: false,
            align: 1,
            origin,
            state,
            constant: false,
            fixed: false,
            exposure: Exposure::None,
            pristine: false,
            recycled: false,
            pinned: Cell::new(false),
        }
    }

    /// Recomputes which accesses may skip the full checks; call it after any change of state.
    #[inline]
    pub fn admit(&mut self) {
        let open = self.state == State::Live && self.watchers == 0 && !self.barred;
        self.read_pass = match (open, self.constant) {
            (false, _) => 0,
            (true, true) => u64::MAX,
            (true, false) => self.birth,
        };
        self.write_pass = if open && !self.constant && !self.pristine { self.birth } else { 0 };
    }

    /// Whether the address lies in the object or at its end.
    #[inline]
    pub fn spans(&self, address: u64) -> bool {
        address.wrapping_sub(self.base) <= self.size
    }

    /// Whether the address must be that of an earlier object in this slot.
    pub fn predates(&self, address: u64) -> bool {
        self.recycled && address < self.base - GAP
    }

    fn fill(&mut self, fill: Fill) {
        if self.size > LARGEST_COPIED {
            // The host clears such pages only when they are touched.
            self.data = vec![0; self.size as usize];
        } else {
            self.data.clear();
            self.data.resize(self.size as usize, 0);
        }
        self.tags.clear();
        if fill == Fill::Undef {
            self.tags.resize(self.size as usize, Tag::UNDEF_BYTE);
        }
    }

    fn drop_contents(&mut self) {
        // Small buffers stay for the slot's next object, so most allocations allocate nothing.
        if self.data.capacity() > 1024 {
            (self.data, self.tags) = (Vec::new(), Vec::new());
        }
        self.data.clear();
        self.tags.clear();
    }
}

/// Objects born before a floor can only be accessed through the full checks, because an active
/// call has promised to leave some of them alone.
#[derive(Clone, Copy)]
pub(crate) struct Floors {
    pub read: u64,
    pub write: u64,
}

impl Floors {
    pub const NONE: Floors = Floors { read: 1, write: 1 };
}

/// A permanent object's contents at the start of a run.
struct Original {
    slot: u32,
    data: Vec<u8>,
    tags: Vec<Tag>,
}

pub(crate) struct Memory {
    /// The permanent objects, then this run's, then spare ones that are kept for their buffers.
    pub objects: Vec<Object>,
    pub params: Params,
    /// The stack objects of all active calls, oldest first.
    pub stack: Vec<u32>,
    pub floors: Floors,
    pub journal: Option<Journal>,
    pub big_endian: bool,
    /// Of address space 0.
    pub pointer_width: u32,
    /// The bits in which every address fits.
    pub address_width: u32,
    pub limit: u64,
    permanent: usize,
    in_use: usize,
    originals: Vec<Original>,
    changed: usize,
    /// The changed variables that are too large to have an original.
    spoilt: Vec<u32>,
    /// The bytes of such variables that this run has written initializers to.
    initialized: u64,
    graveyard: VecDeque<u32>,
    /// The objects that an integer may turn into a pointer to, by address.
    exposed: BTreeMap<u64, u32>,
    /// The live objects that `ptrtoint` has exposed, by address, each with the tag of that pointer.
    escaped: BTreeMap<u64, Tag>,
    /// The permanent objects that have an [`Exposure`].
    exposed_permanents: Vec<u32>,
    pub outside: outside::Outside,
    next_permanent: u64,
    next_address: u64,
    births: u64,
    deaths: u64,
    permanent_bytes: u64,
    bytes: u64,
}

impl Memory {
    pub fn new([pointer_width, address_width]: [u32; 2], big_endian: bool, limit: u64) -> Memory {
        let mut memory = Memory {
            objects: Vec::new(),
            params: Params::default(),
            stack: Vec::new(),
            floors: Floors::NONE,
            journal: None,
            big_endian,
            pointer_width,
            address_width,
            limit,
            permanent: 0,
            in_use: 0,
            originals: Vec::new(),
            changed: 0,
            spoilt: Vec::new(),
            initialized: 0,
            graveyard: VecDeque::new(),
            exposed: BTreeMap::new(),
            escaped: BTreeMap::new(),
            exposed_permanents: Vec::new(),
            outside: Default::default(),
            next_permanent: 0,
            next_address: 0,
            births: 1,
            deaths: 0,
            permanent_bytes: 0,
            bytes: 0,
        };
        [memory.next_permanent, _, memory.next_address, _] = memory.regions();
        memory
    }

    /// Where permanent objects, fixed buffers and all other objects begin, and where those end.
    fn regions(&self) -> [u64; 4] {
        match self.address_width {
            64.. => [0x1_0000_1000, 0x2000_0000_0000, 0x3000_0000_0000, 1 << 62],
            32.. => [0x0010_0000, 0x3000_0000, 0x4000_1000, 0xffff_0000],
            16.. => [0x0100, 0x6000, 0x6000, 0xff00],
            _ => [0x04, 0x20, 0xc0, 0xff],
        }
    }

    /// Whether there are so few addresses that objects must lie close together.
    pub fn is_cramped(&self) -> bool {
        self.address_width < 16
    }

    fn gap(&self) -> u64 {
        if self.is_cramped() { 1 } else { GAP }
    }

    /// Adds an object that outlasts resets. It is pending until [`Memory::bring_to_life`]. One for
    /// which there is no room has address 0.
    pub fn add_permanent(&mut self, origin: Origin, size: u64, align: u64, constant: bool) -> u32 {
        let object = Object::new(origin, State::Pending);
        self.objects.push(Object { size, align, constant, ..object });
        self.permanent += 1;
        self.in_use += 1;
        self.permanent as u32 - 1
    }

    /// Gives a permanent object the next address.
    pub fn place_permanent(&mut self, slot: u32) {
        let (end, gap) = (self.regions()[1], self.gap());
        let object = &mut self.objects[slot as usize];
        object.base =
            place(&mut self.next_permanent, end, object.size, object.align, gap).unwrap_or(0);
    }

    /// Gives a pending object its bytes, all zero. [`Memory::seal`] follows once they are set.
    pub fn bring_to_life(&mut self, slot: u32) -> Run<()> {
        let cost = self.objects[slot as usize].size.saturating_mul(BYTE_COST);
        self.check_room(cost)?;
        self.permanent_bytes += cost;
        self.objects[slot as usize].fill(Fill::Zero);
        Ok(())
    }

    /// Undoes [`Memory::bring_to_life`].
    pub fn put_back(&mut self, slot: u32) {
        let object = &mut self.objects[slot as usize];
        self.permanent_bytes -= object.size * BYTE_COST;
        object.drop_contents();
        (object.state, object.written_at) = (State::Pending, NOWHERE);
        object.admit();
    }

    /// Takes the object's present contents as those that every run starts with.
    pub fn seal(&mut self, slot: u32, is_zero: bool) {
        let object = &mut self.objects[slot as usize];
        if object.size > LARGEST_COPIED && !is_zero {
            self.initialized += object.size;
        }
        object.state = State::Live;
        object.pristine = true;
        object.admit();
    }

    /// What this run has written to set up large variables, apart from zeros.
    pub fn bytes_set_up(&self) -> u64 {
        let tags = self.spoilt.iter().map(|&slot| size_of_val(&*self.objects[slot as usize].tags));
        self.initialized + tags.sum::<usize>() as u64
    }

    /// Fails unless `bytes` more are within the limit.
    pub fn check_room(&self, bytes: u64) -> Run<()> {
        if (self.permanent_bytes + self.bytes).saturating_add(bytes) > self.limit {
            return Err(Stop::limit(Limit::Memory));
        }
        Ok(())
    }

    pub fn allocate(
        &mut self,
        origin: Origin,
        size: u64,
        align: u64,
        fill: Fill,
        pc: u32,
    ) -> Run<Reg> {
        let cost = size.saturating_mul(BYTE_COST).saturating_add(OVERHEAD);
        self.check_room(cost)?;
        let fixed = self.fixed_address(origin, size, align);
        let (end, gap) = (self.regions()[3], self.gap());
        let base = (fixed.or_else(|| place(&mut self.next_address, end, size, align, gap)))
            .ok_or_else(|| Stop::limit(Limit::Addresses))?;
        let (slot, recycled) = self.take_slot()?;
        self.bytes += cost;
        self.births += 1;
        let object = &mut self.objects[slot as usize];
        let (data, tags) = (std::mem::take(&mut object.data), std::mem::take(&mut object.tags));
        *object = Object {
            base,
            size,
            align,
            data,
            tags,
            recycled,
            birth: self.births,
            allocated_at: pc,
            fixed: fixed.is_some(),
            ..Object::new(origin, State::Live)
        };
        object.fill(fill);
        object.admit();
        match origin {
            Origin::Stack => self.stack.push(slot),
            _ if fixed.is_some() => self.expose(slot),
            _ => {}
        }
        Ok(Reg { bits: base, tag: Tag::new(Kind::Pointer, slot) })
    }

    fn fixed_address(&self, origin: Origin, size: u64, align: u64) -> Option<u64> {
        let Origin::Buffer(key @ ..FIXED_BUFFERS) = origin else { return None };
        let [_, start, end, _] = self.regions();
        let stride = if self.is_cramped() { 32 } else { BUFFER_STRIDE };
        let mut next = start + u64::from(key) * stride;
        let room = next..end.min(next + stride);
        let free = !room.is_empty() && self.exposed.range(room.clone()).next().is_none();
        place(&mut next, room.end, size, align, self.gap()).filter(|_| free)
    }

    fn take_slot(&mut self) -> Run<(u32, bool)> {
        while self.graveyard.len() > QUARANTINE {
            let slot = self.graveyard.pop_front().expect("it is not empty");
            let object = &self.objects[slot as usize];
            if !object.pinned.get() {
                if !self.exposed.is_empty() {
                    self.exposed.remove(&object.base);
                }
                return Ok((slot, true));
            }
            self.bytes += OVERHEAD;
        }
        if self.in_use == Tag::PAYLOADS {
            return Err(Stop::limit(Limit::Objects));
        } else if self.in_use == self.objects.len() {
            self.objects.push(Object::new(Origin::Heap, State::Dead));
        }
        self.in_use += 1;
        Ok((self.in_use as u32 - 1, false))
    }

    pub fn release(&mut self, slot: u32, pc: u32) {
        let object = &mut self.objects[slot as usize];
        if let Some(journal) = &mut self.journal {
            journal.note_death(object);
        }
        if object.exposure == Exposure::Provenance {
            self.escaped.remove(&object.base);
        }
        object.state = State::Dead;
        object.freed_at = pc;
        object.drop_contents();
        object.admit();
        self.bytes -= object.size * BYTE_COST + OVERHEAD;
        self.deaths += 1;
        self.graveyard.push_back(slot);
    }

    /// Releases the stack objects past the first `kept`.
    #[inline]
    pub fn release_stack(&mut self, kept: usize, pc: u32) {
        while self.stack.len() > kept {
            std::hint::cold_path();
            let slot = self.stack.pop().expect("it is not empty");
            self.release(slot, pc);
        }
    }

    /// Forbids or allows access to those of these stack objects that still exist.
    pub fn bar_stack(&mut self, positions: Range<usize>, barred: bool) {
        for &slot in self.stack.iter().take(positions.end).skip(positions.start) {
            let object = &mut self.objects[slot as usize];
            object.barred = barred;
            object.admit();
        }
    }

    /// Starts or ends the marked lifetime of a stack object.
    pub fn set_dormant(&mut self, slot: u32, dormant: bool, pc: u32) {
        let object = &mut self.objects[slot as usize];
        if let Some(journal) = &mut self.journal {
            journal.note_state(slot, object);
        }
        object.state = if dormant { State::Dormant } else { State::Live };
        object.freed_at = if dormant { pc } else { NOWHERE };
        object.admit();
    }

    /// The birth that the next object will have.
    pub fn next_birth(&self) -> u64 {
        self.births + 1
    }

    /// With some that are dead.
    pub fn objects_in_use(&self) -> &[Object] {
        &self.objects[..self.in_use]
    }

    fn population(&self) -> u64 {
        self.births - self.deaths
    }

    /// Notes that the program has seen the bits of the object's address.
    pub fn expose(&mut self, slot: u32) {
        self.exposed.insert(self.objects[slot as usize].base, slot);
    }

    pub fn exposed_at(&self, address: u64) -> Option<u32> {
        let (_, &slot) = self.exposed.range(..=address).next_back()?;
        self.objects[slot as usize].spans(address).then_some(slot)
    }

    /// The object that a tag of kind `Pointer` or `Param` is based on.
    #[inline]
    pub fn slot_of(&self, tag: Tag) -> Option<u32> {
        match tag.kind() {
            Kind::Pointer => Some(tag.payload()),
            Kind::Param => Some(self.params[tag.payload()].object),
            _ => None,
        }
    }

    pub fn pointer_to(&self, slot: u32) -> Reg {
        Reg { bits: self.objects[slot as usize].base, tag: Tag::new(Kind::Pointer, slot) }
    }

    /// Must come before each write to an object that the fast path would not have admitted.
    pub fn prepare_write(&mut self, slot: u32, offset: usize, size: usize, pc: u32) {
        let object = &mut self.objects[slot as usize];
        if object.pristine {
            if object.size > LARGEST_COPIED {
                self.spoilt.push(slot);
            } else {
                if self.changed == self.originals.len() {
                    self.originals.push(Original { slot, data: Vec::new(), tags: Vec::new() });
                }
                let original = &mut self.originals[self.changed];
                original.slot = slot;
                original.data.clone_from(&object.data);
                original.tags.clone_from(&object.tags);
                self.changed += 1;
            }
            object.pristine = false;
            object.admit();
        }
        if let Some(journal) = &mut self.journal {
            journal.note_write(slot, object, offset, size);
        }
        object.written_at = pc;
    }

    /// Undoes everything that the run did.
    pub fn reset(&mut self) {
        self.end_params(0);
        self.params.clear();
        for original in &mut self.originals[..self.changed] {
            let object = &mut self.objects[original.slot as usize];
            std::mem::swap(&mut object.data, &mut original.data);
            std::mem::swap(&mut object.tags, &mut original.tags);
            object.written_at = NOWHERE;
            object.pristine = true;
            object.admit();
        }
        while let Some(slot) = self.spoilt.pop() {
            self.put_back(slot);
        }
        self.initialized = 0;
        self.objects.truncate(self.permanent + 2 * QUARANTINE);
        let used = self.in_use.min(self.objects.len());
        self.objects[self.permanent..used].iter_mut().for_each(Object::drop_contents);
        self.stack.clear();
        self.graveyard.clear();
        self.exposed.clear();
        self.escaped.clear();
        self.outside = Default::default();
        for slot in self.exposed_permanents.drain(..) {
            self.objects[slot as usize].exposure = Exposure::None;
        }
        self.journal = None;
        self.floors = Floors::NONE;
        self.in_use = self.permanent;
        self.next_address = self.regions()[2];
        (self.changed, self.births, self.deaths, self.bytes) = (0, 1, 0, 0);
    }
}

/// The first odd multiple of `align` from `next` on, if the object then ends before `end`.
fn place(next: &mut u64, end: u64, size: u64, align: u64, gap: u64) -> Option<u64> {
    let base = (next.checked_add(align - 1)? & !(align - 1)) | align;
    *next = base.checked_add(size)?.checked_add(gap + 1).filter(|&after| after <= end)?;
    Some(base)
}
