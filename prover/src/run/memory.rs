//! Memory, as the list of all writes. A read looks back through it.

use ir::{ModRef, TypeId};

use super::pointers::is_private;
use super::{Gap, Point, Run};
use crate::globals::is_small;
use crate::term::{PLACE, Term};
use crate::value::{Encoded, Lane, Lanes, regroup, renew};

/// Up to this many bytes are copied and compared one by one.
const SHORT: u64 = 128;
/// The largest initializer that is read at an offset which depends on the input.
const LARGEST_TABLE: u64 = 1024;

#[derive(Clone)]
pub(crate) struct Write<'a> {
    path: Term<'a>,
    at: Lane<'a>,
    size: Term<'a>,
    source: Source<'a>,
}

#[derive(Clone)]
pub(super) enum Source<'a> {
    Bytes(Lanes<'a>),
    Fill(Lane<'a>),
    Undef,
    Copy(Lane<'a>),
    /// The call with this number writes all the shared memory that can be written.
    Call(Term<'a>),
}

/// A byte that is written if `condition` holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Place<'a> {
    pub condition: Term<'a>,
    pub object: Term<'a>,
    pub offset: Term<'a>,
}

impl<'a> Run<'a> {
    pub(super) fn log(&mut self, at: Lane<'a>, size: Term<'a>, source: Source<'a>) {
        self.writes.push(Write { path: self.path, at, size, source });
    }

    /// Whether the bytes lie in an object that is alive.
    pub(super) fn is_dereferenceable(&mut self, pointer: Lane<'a>, size: Term<'a>) -> Term<'a> {
        self.gap_if(pointer.object.is(0) & !pointer.bits.is(0), "an access at an integer address");
        let (room, alive) = (self.size(pointer.object), self.is_alive(pointer.object));
        let is_slot = self.is_such(pointer.object, |_, object| object.depth > 0);
        self.gap_if(is_slot & !alive, "an access to a stack slot outside its lifetime");
        alive & size.ule(room) & pointer.bits.ule(room - size)
    }

    /// Checks an access, which is none if it has no bytes. Gives the pointer without its undef.
    pub(super) fn access(
        &mut self,
        pointer: Lane<'a>,
        size: Term<'a>,
        align: u64,
        how: ModRef,
    ) -> Encoded<Lane<'a>> {
        let path = self.path;
        self.path &= !size.is(0);
        let pointer = self.well_defined(pointer);
        let valid = self.is_dereferenceable(pointer, size) & !self.is_misaligned(pointer, align);
        self.undefined_if(!valid);
        if how == ModRef::WRITE {
            let (terms, world) = (self.terms, self.world);
            let writable = self.property(
                pointer.object,
                terms.bool(false),
                |_, object| terms.bool(object.writable),
                |object| world.is_writable(object),
            );
            self.undefined_if(!writable);
        }
        self.check_access(pointer, size, how);
        self.path = path;
        self.spend(self.accesses.len() as u32).map(|()| pointer)
    }

    pub(super) fn length(&self, bytes: u64) -> Term<'a> {
        self.terms.int(self.world.pointer_bits, bytes)
    }

    fn size_of(&self, ty: TypeId) -> Encoded<u64> {
        let size = self.module.layout.store_size(&self.module.ctx, ty);
        Ok(size
            .filter(|&size| size <= 4096 && is_small(self.module, size))
            .ok_or("so large a type in memory")?)
    }

    /// The bytes at a pointer, as they are now.
    pub(super) fn read(&mut self, pointer: Lane<'a>, size: u64) -> Encoded<Lanes<'a>> {
        let bytes = (0..size).map(|at| {
            self.byte(pointer.object, pointer.bits + self.length(at), self.writes.len(), self.path)
        });
        Ok(renew(&bytes.collect::<Encoded<Vec<_>>>()?, None))
    }

    pub(super) fn load(&mut self, ty: TypeId, pointer: Lane<'a>, align: u64) -> Encoded<Lanes<'a>> {
        let (scalars, size) = (self.scalars(ty)?, self.size_of(ty)?);
        let pointer = self.access(pointer, self.length(size), align, ModRef::READ)?;
        let bytes = self.read(pointer, size)?;
        let lanes = scalars.into_iter().map(|(start, kind)| {
            let bytes = &bytes[start..][..kind.width() as usize / 8];
            let number = regroup(bytes, kind.width(), self.module.layout.is_big_endian())[0];
            let Lane { object, based, tag, .. } = bytes[0];
            let number =
                if kind.is_pointer() { number } else { Lane { tag: bytes[0].origin(), ..number } };
            // A private object has no address that its pointers' bytes could be recombined to.
            let in_order = (0u8..)
                .zip(bytes)
                .take(8)
                .map(|(at, byte)| byte.tag.equals(tag & !tag.like(7u8) | tag.like(at)));
            let is_whole = self.is_private(object).implies(self.terms.all(in_order));
            let same =
                bytes.iter().map(|byte| byte.object.equals(object) & byte.based.equals(based));
            let is_pointer = self.terms.bool(kind.is_pointer()) & self.terms.all(same) & is_whole;
            for &byte in bytes {
                self.reveal(Lane { poison: number.poison | is_pointer, ..byte });
            }
            Lane::select(
                is_pointer,
                Lane { bits: number.bits - self.base(object), object, based, ..number },
                number,
            )
        });
        Ok(lanes.collect())
    }

    pub(super) fn bytes_of(&mut self, ty: TypeId, value: &[Lane<'a>]) -> Encoded<Lanes<'a>> {
        let padding = (0..self.size_of(ty)?).map(|_| Lane::defined(self.choose.undef("memory", 8)));
        let mut bytes = Vec::from_iter(padding);
        for ((start, kind), &lane) in self.scalars(ty)?.into_iter().zip(value) {
            let bits = if kind.is_pointer() { self.address(lane) } else { lane.bits };
            if kind.is_pointer() {
                self.gap_if(
                    lane.object.is(0) & !bits.is(0) & !lane.poison,
                    "an integer address in memory",
                );
            }
            let parts = regroup(&[Lane { bits, ..lane }], 8, self.module.layout.is_big_endian());
            for ((byte, part), at) in bytes[start..].iter_mut().zip(parts).zip(0..) {
                let mut tag = lane.tag;
                if kind.is_pointer() {
                    let place = tag.like(8 * u64::from(bits.id) + at);
                    tag = self.is_private(lane.object).ite(place, tag.like(0u8));
                }
                *byte = Lane { bits: part.bits, tag, ..lane };
            }
        }
        Ok(bytes)
    }

    pub(super) fn store(
        &mut self,
        ty: TypeId,
        value: &[Lane<'a>],
        pointer: Lane<'a>,
        align: u64,
    ) -> Encoded<()> {
        let bytes = self.bytes_of(ty, value)?;
        self.write(pointer, bytes, align)
    }

    pub(super) fn write(&mut self, pointer: Lane<'a>, bytes: Lanes<'a>, align: u64) -> Encoded<()> {
        let size = self.length(bytes.len() as u64);
        let pointer = self.access(pointer, size, align, ModRef::WRITE)?;
        for &byte in &bytes {
            self.keep_private(byte, !self.is_private(pointer.object));
            self.check_stored(byte, pointer);
        }
        if !bytes.is_empty() {
            self.log(pointer, size, Source::Bytes(bytes));
        }
        Ok(())
    }

    pub(super) fn fill(
        &mut self,
        pointer: Lane<'a>,
        byte: Lane<'a>,
        size: Term<'a>,
    ) -> Encoded<()> {
        let pointer = self.access(pointer, size, 1, ModRef::WRITE)?;
        self.log(pointer, size, Source::Fill(byte));
        Ok(())
    }

    pub(super) fn copy(
        &mut self,
        to: Lane<'a>,
        from: Lane<'a>,
        size: Term<'a>,
        may_overlap: bool,
    ) -> Encoded<()> {
        let from = self.access(from, size, 1, ModRef::READ)?;
        if !may_overlap {
            let to = to.settle().1;
            self.undefined_if(overlap((to, size), (from, size)) & !to.bits.equals(from.bits));
        }
        if let Some(size @ ..=SHORT) = size.as_u64() {
            let bytes = self.read(from, size)?;
            return self.write(to, bytes, 1);
        }
        let to = self.access(to, size, 1, ModRef::WRITE)?;
        let anywhere = self.terms.choice(PLACE, 0, size.width());
        let byte = self.byte(from.object, from.bits + anywhere, self.writes.len(), self.path)?;
        // A gap must not depend on a choice of place, so any byte that might be one counts.
        let may = |condition: Term<'a>| self.terms.bool(!condition.is_false());
        self.gap_if(
            may(self.is_private(byte.object)),
            "a long copy of the address of a private object",
        );
        self.check_stored(
            Lane {
                based: may(!byte.based.is(0)).ite(!byte.based.like(0u8), byte.based.like(0u8)),
                ..self.pointer_to(0)
            },
            to,
        );
        self.log(to, size, Source::Copy(from));
        Ok(())
    }

    /// A byte after the first `writes` writes, given that `path` holds.
    pub fn byte(
        &mut self,
        object: Term<'a>,
        offset: Term<'a>,
        writes: usize,
        path: Term<'a>,
    ) -> Encoded<Lane<'a>> {
        let (mut newer, mut oldest) = (Vec::new(), None);
        for index in (0..writes).rev() {
            self.spend(1)?;
            let Write { at, size, .. } = self.writes[index];
            let within = offset - at.bits;
            let mut hit = match self.writes[index].source {
                Source::Call(call) => {
                    !self.is_such(object, |id, object| is_private(id) || !object.writable)
                        & !self.world.keeps(call, object, offset)
                }
                _ if object.equals(at.object).is_false() => continue,
                _ => object.equals(at.object) & within.ult(size),
            };
            if hit.is_false() {
                continue;
            } else if !path.includes(self.writes[index].path) {
                hit &= self.writes[index].path;
            }
            let byte = match self.writes[index].source {
                Source::Bytes(ref bytes) => pick(within, bytes),
                Source::Fill(byte) => renew(&[byte], None)[0],
                Source::Undef => Lane::defined(self.choose.undef("memory", 8)),
                Source::Copy(from) => {
                    renew(&[self.byte(from.object, from.bits + within, index, path)?], None)[0]
                }
                Source::Call(call) => self.world_byte(Some(call), object, offset),
            };
            if hit.is_true() {
                oldest = Some(byte);
                break;
            }
            newer.push((hit, byte));
        }
        let oldest = oldest.map_or_else(|| self.initial_byte(object, offset), Ok)?;
        Ok(newer.into_iter().rfold(oldest, |older, (hit, byte)| Lane::select(hit, byte, older)))
    }

    fn world_byte(&self, call: Option<Term<'a>>, object: Term<'a>, offset: Term<'a>) -> Lane<'a> {
        self.world
            .byte(call, object, offset, self.base(object) + offset)
            .seen_by(self.choose, "memory")
    }

    fn initial_byte(&mut self, object: Term<'a>, offset: Term<'a>) -> Encoded<Lane<'a>> {
        let (mut failure, filler) = (None, Lane::defined(self.terms.zero(8)));
        let leaf = |leaf: Term<'a>| {
            let known = leaf.as_u64().and_then(|id| Some((id, *self.objects.get(&id)?)));
            let byte = match known {
                Some((_, object)) if let Some(contents) = object.contents => {
                    match offset.as_u64() {
                        Some(offset) => self.constant_byte(contents, offset),
                        None if self.module.ctx.is_zero(contents)
                            && object.size.as_u64()
                                == self
                                    .module
                                    .layout
                                    .store_size(&self.module.ctx, self.module.ctx[contents].ty) =>
                        {
                            Ok(filler)
                        }
                        None => match object.size.as_u64() {
                            Some(size @ 1..=LARGEST_TABLE) => {
                                let bytes = (0..size).map(|at| self.constant_byte(contents, at));
                                bytes.collect::<Encoded<Vec<_>>>().map(|bytes| pick(offset, &bytes))
                            }
                            _ => {
                                Err("a large initializer at an offset that depends on the input"
                                    .into())
                            }
                        },
                    }
                }
                // A slot is written when its lifetime starts.
                Some((_, object)) if object.depth > 0 => Ok(filler),
                Some((id, _)) if is_private(id) => Err("the bytes of a function".into()),
                _ => Ok(self.world_byte(None, leaf, offset)),
            };
            byte.map_err(|what| failure = Some(what)).unwrap_or(filler)
        };
        let byte = object.by_cases(leaf, Lane::select);
        failure.map_or(Ok(byte), Err)
    }

    /// The bytes that may have been written since the world last had control, before this point.
    pub fn written(&self, point: Point<'a>) -> Vec<Place<'a>> {
        let mut places = Vec::new();
        for &Write { path, at, size, ref source } in self.writes[..point.writes].iter().rev() {
            let place = |condition: Term<'a>, within| Place {
                condition: path & condition,
                object: at.object,
                offset: at.bits + within,
            };
            match (source, size.as_u64()) {
                (Source::Call(_), _) if point.path.includes(path) => break,
                (Source::Call(_), _) => {}
                (_, Some(size @ ..=SHORT)) => {
                    places.extend(
                        (0..size).map(|within| place(self.terms.bool(true), self.length(within))),
                    );
                }
                _ => {
                    let within = self.terms.choice(PLACE, 0, size.width());
                    places.push(place(within.ult(size), within));
                }
            }
        }
        places
    }

    /// Whether a byte is one of those that [`Self::written`] lists.
    pub fn has_written(&self, place: Place<'a>, point: Point<'a>) -> Term<'a> {
        let is_call = |write: &Write<'a>| matches!(write.source, Source::Call(_));
        let recent = self.writes[..point.writes].iter().rev();
        let recent = recent.take_while(|write| !is_call(write) || !point.path.includes(write.path));
        self.terms.any(recent.filter(|write| !is_call(write)).map(
            |&Write { path, at, size, .. }| {
                path & place.object.equals(at.object) & (place.offset - at.bits).ult(size)
            },
        ))
    }

    /// The world gets control, so the private variables must have their initial values again.
    pub(super) fn keep_state(&mut self) -> Encoded<()> {
        let point = Point { path: self.path, calls: self.calls, writes: self.writes.len() };
        for Place { condition, object, offset } in self.written(point) {
            let mut changed =
                condition & self.is_such(object, |id, object| is_private(id) && object.depth == 0);
            if changed.is_false() {
                continue;
            } else if changed.classes() & PLACE != 0 {
                changed = self.terms.bool(true);
            } else {
                let (now, start) = (
                    self.byte(object, offset, point.writes, point.path)?,
                    self.initial_byte(object, offset)?,
                );
                let ((now_open, now), (start_open, start)) = (now.settle(), start.settle());
                // The source must not get away with a choice for its undef.
                let has_undef = self.terms.bool((now_open | start_open).has_undef());
                changed &= has_undef
                    | now_open
                    | start_open
                    | !now.bits.equals(start.bits)
                    | !now.object.equals(start.object);
            }
            self.gap_if(changed, Gap::State);
        }
        Ok(())
    }
}

/// Whether two stretches of bytes, each within its object, have one in common.
pub(super) fn overlap<'a>(
    (a, a_size): (Lane<'a>, Term<'a>),
    (b, b_size): (Lane<'a>, Term<'a>),
) -> Term<'a> {
    a.object.equals(b.object) & ((b.bits - a.bits).ult(a_size) | (a.bits - b.bits).ult(b_size))
}

/// The byte with this index, if there is one.
fn pick<'a>(index: Term<'a>, bytes: &[Lane<'a>]) -> Lane<'a> {
    if let Some(&byte) = index.as_u64().and_then(|index| bytes.get(index as usize)) {
        return byte;
    }
    let mut level = bytes.to_vec();
    for bit in 0..bytes.len().next_power_of_two().ilog2() {
        level = level
            .chunks(2)
            .map(|pair| Lane::select(index.bit(bit), pair[pair.len() - 1], pair[0]))
            .collect();
    }
    level[0]
}
