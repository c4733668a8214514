//! Objects, and pointers as an object and an offset.
//!
//! A term for an object is a tree of `ite`s. A leaf that is no constant comes from the world, and is
//! a shared object. A private object has no address: its base counts as 0, and whatever could show
//! that is a gap.

use ir::{ConstId, Flags, Function, Inst, InstId, IntPredicate, Op, Type, TypeId, Value};

use super::memory::Source;
use super::{Gap, Run};
use crate::globals::{ERRNO, MOST_OBJECTS, PRIVATE, Placement, Placements, SLOTS, is_small};
use crate::ops::int;
use crate::term::Term;
use crate::value::{Encoded, Lane, OBJECT_BITS};

#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    pub size: Term<'a>,
    pub base: Term<'a>,
    pub alive: Term<'a>,
    pub align: u64,
    pub writable: bool,
    pub contents: Option<ConstId>,
    pub distinct: bool,
    pub is_function: bool,
    /// For a stack slot, how many calls were in progress when it was made. Otherwise 0.
    pub depth: usize,
}

pub(super) fn is_private(id: u64) -> bool {
    id >= PRIVATE[0]
}

impl<'a> Run<'a> {
    pub(super) fn place(&mut self, placements: &Placements) {
        let errno = Placement {
            id: ERRNO,
            size: 4,
            may_be_larger: false,
            align: 4,
            writable: true,
            contents: None,
            distinct: true,
            is_function: false,
        };
        self.add_object(errno, 0);
        for (global, placement) in placements {
            let id = placement.clone().map(|placement| self.add_object(placement, 0));
            self.globals.insert(*global, id);
        }
    }

    /// A pointer from the world may lead to a variable that only the other module names.
    pub fn place_others(&mut self, placements: &Placements) {
        for &placement in placements.iter().flat_map(|entry| &entry.1) {
            if !is_private(placement.id)
                && !placement.is_function
                && !self.objects.contains_key(&placement.id)
            {
                self.add_object(Placement { contents: None, ..placement }, 0);
            }
        }
    }

    fn add_object(&mut self, placement: Placement, depth: usize) -> u64 {
        let Placement { id, align, writable, contents, distinct, is_function, .. } = placement;
        let (world, object) = (self.world, self.terms.int(OBJECT_BITS, id));
        let size = match placement.may_be_larger {
            true => world.size(object, placement.size),
            false => self.terms.int(world.pointer_bits, placement.size),
        };
        let base = if is_private(id) { size.like(0u8) } else { world.base(object, size, align) };
        let alive = self.terms.bool(true);
        self.objects.insert(
            id,
            Object { size, base, alive, align, writable, contents, distinct, is_function, depth },
        );
        id
    }

    pub(super) fn pointer_to(&self, id: u64) -> Lane<'a> {
        let start = Lane::defined(self.terms.zero(self.world.pointer_bits));
        Lane { object: self.terms.int(OBJECT_BITS, id), ..start }
    }

    pub(super) fn allocate(
        &mut self,
        function: &Function,
        slot: InstId,
        ty: TypeId,
        count: Lane<'a>,
        mut align: u64,
    ) -> Encoded<Lane<'a>> {
        let count = count.bits.as_u64().filter(|_| count.poison.is_false());
        let size = count.zip(self.module.layout.alloc_size(&self.module.ctx, ty));
        let size = size
            .and_then(|(count, size)| count.checked_mul(size))
            .filter(|&size| is_small(self.module, size.max(align)));
        let size = size.ok_or("a stack slot whose size is not a small constant")?;
        if self.objects.len() >= MOST_OBJECTS {
            return Err("so many stack slots".into());
        }
        self.spend(function.insts.len() as u32)?;
        let mut id = PRIVATE[self.choose.side] + (MOST_OBJECTS + self.objects.len()) as u64;
        if self.strategy.shares_slots && self.may_leave(function, slot) {
            let number = self.shared_slots().count();
            if self.is_target() {
                self.slots.push((size, align));
            }
            // The source could have had the target's address, and may be taken to.
            if let Some(&slot) =
                self.slots.get(number).filter(|slot| slot.0 == size && slot.1 >= align)
            {
                (id, align) = (SLOTS + 2 * number as u64, slot.1);
            }
        }
        let placement = Placement {
            id,
            size,
            may_be_larger: false,
            align,
            writable: true,
            contents: None,
            distinct: true,
            is_function: false,
        };
        self.add_object(placement, self.active.len());
        let starts_later = function.instructions().any(|(_, inst)| {
            inst.args().contains(&slot.into()) && self.calls_intrinsic(inst, "llvm.lifetime.start")
        });
        self.objects[&id].alive = self.terms.bool(false);
        if !starts_later {
            self.set_alive(id, true);
        }
        Ok(self.pointer_to(id))
    }

    /// The id of each shared stack slot, and whether it is alive.
    pub(super) fn shared_slots(&self) -> impl Iterator<Item = (u64, Term<'a>)> {
        let slots =
            self.objects.iter().filter(|(id, object)| object.depth > 0 && !is_private(**id));
        slots.map(|(&id, object)| (id, object.alive))
    }

    fn calls_intrinsic(&self, inst: &Inst, name: &str) -> bool {
        self.module.callee(inst).is_some_and(|callee| self.module.is_intrinsic(callee, name))
    }

    /// A guess, as a proof is sound whichever slots are shared.
    fn may_leave(&self, function: &Function, slot: InstId) -> bool {
        let mut derived = vec![Value::from(slot)];
        function.instructions().any(|(id, inst)| {
            let position = inst.operands.iter().position(|operand| derived.contains(operand));
            match (&inst.op, position) {
                (_, None) | (Op::Load(_), _) | (Op::Store(_), Some(1)) => false,
                (Op::Gep { .. }, _) => {
                    derived.push(id.into());
                    false
                }
                _ => self
                    .module
                    .callee(inst)
                    .is_none_or(|callee| !self.module.name_of(callee).starts_with(b"llvm.")),
            }
        })
    }

    /// Starts or ends the lifetime of a stack slot.
    pub(super) fn set_alive(&mut self, id: u64, alive: bool) {
        let (path, object) = (self.path, &mut self.objects[&id]);
        object.alive = if alive { object.alive | path } else { object.alive & !path };
        let size = object.size;
        let dead = Lane::new(self.terms.zero(8), self.terms.bool(true));
        self.log(self.pointer_to(id), size, if alive { Source::Undef } else { Source::Fill(dead) });
    }

    /// A property of an object: `known` of one that the module has, and `other` of one of the world's.
    pub(super) fn property(
        &self,
        object: Term<'a>,
        nothing: Term<'a>,
        known: impl Fn(u64, &Object<'a>) -> Term<'a>,
        other: impl Fn(Term<'a>) -> Term<'a>,
    ) -> Term<'a> {
        let leaf = |leaf: Term<'a>| match leaf.as_u64() {
            Some(0) => nothing,
            Some(id) => {
                self.objects.get(&id).map_or_else(|| other(leaf), |object| known(id, object))
            }
            None => {
                let shared = self
                    .objects
                    .iter()
                    .filter(|entry| !is_private(*entry.0) && !entry.1.is_function);
                shared.fold(other(leaf), |rest, (&id, object)| {
                    leaf.is(id).ite(known(id, object), rest)
                })
            }
        };
        object.by_cases(leaf, Term::ite)
    }

    /// Whether it is an object of the module for which `holds` does.
    pub(super) fn is_such(
        &self,
        object: Term<'a>,
        holds: impl Fn(u64, &Object<'a>) -> bool,
    ) -> Term<'a> {
        let no = self.terms.bool(false);
        self.property(object, no, |id, object| self.terms.bool(holds(id, object)), |_| no)
    }

    pub fn is_private(&self, object: Term<'a>) -> Term<'a> {
        object.by_cases(|leaf| self.terms.bool(leaf.as_u64().is_some_and(is_private)), Term::ite)
    }

    pub fn size(&self, object: Term<'a>) -> Term<'a> {
        let zero = self.terms.zero(self.world.pointer_bits);
        self.property(object, zero, |_, object| object.size, |object| self.world.size(object, 0))
    }

    pub(super) fn base(&self, object: Term<'a>) -> Term<'a> {
        let (world, zero) = (self.world, self.terms.zero(self.world.pointer_bits));
        self.property(
            object,
            zero,
            |_, object| object.base,
            |object| world.base(object, world.size(object, 0), 1),
        )
    }

    pub(super) fn is_alive(&self, object: Term<'a>) -> Term<'a> {
        let known = |_, object: &Object<'a>| match self.path.includes(object.alive) {
            true => self.terms.bool(true),
            false => object.alive,
        };
        self.property(object, self.terms.bool(false), known, |object| {
            self.world.is_alive(object, self.calls)
        })
    }

    pub fn address(&self, pointer: Lane<'a>) -> Term<'a> {
        self.base(pointer.object) + pointer.bits
    }

    pub(super) fn is_null(&mut self, pointer: Lane<'a>) -> Term<'a> {
        let (private, inside) =
            (self.is_private(pointer.object), pointer.bits.ule(self.size(pointer.object)));
        self.keep_private(pointer, !inside);
        !private & self.address(pointer).is(0)
    }

    pub(super) fn is_misaligned(&mut self, pointer: Lane<'a>, align: u64) -> Term<'a> {
        let is_known = self.is_such(pointer.object, |_, object| object.align >= align);
        self.keep_private(pointer, !is_known);
        !(is_known.ite(pointer.bits, self.address(pointer)) & pointer.bits.like(align - 1)).is(0)
    }

    /// Where `condition` holds, the address of a pointer, or of a byte of one, makes a difference.
    pub(super) fn keep_private(&mut self, pointer: Lane<'a>, condition: Term<'a>) {
        let seen = condition & !pointer.poison & self.is_private(pointer.object);
        if !seen.is_false() {
            let is_slot = self.is_such(pointer.object, |_, object| object.depth > 0);
            self.gap_if(seen & is_slot, Gap::Slot);
            self.gap_if(seen & !is_slot, "the address of an internal global");
        }
    }

    /// The address is turned into a number.
    pub(super) fn reveal(&mut self, pointer: Lane<'a>) {
        self.keep_private(pointer, self.terms.bool(true));
        self.exposes |= !pointer.object.is_false() && !pointer.poison.is_true();
        self.capture(pointer, ir::Captures::all());
        self.revealed |= (self.path & !pointer.poison).ite(pointer.based, pointer.based.like(0u8));
    }

    /// With the two addresses.
    pub(super) fn compare_pointers(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        a: Lane<'a>,
        b: Lane<'a>,
    ) -> (Term<'a>, [Term<'a>; 2]) {
        use IntPredicate::*;
        let is_null = |pointer: Lane<'a>| pointer.object.is(0) & pointer.bits.is(0);
        let within = |pointer: Lane<'a>| pointer.bits.ule(self.size(pointer.object));
        let owns_address = |pointer: Lane<'a>| {
            let distinct = self.is_such(pointer.object, |_, object| object.distinct);
            distinct & self.is_alive(pointer.object) & pointer.bits.ult(self.size(pointer.object))
        };
        let (same, addresses) =
            (a.object.equals(b.object), [a, b].map(|pointer| self.address(pointer)));
        let mut holds = int::compare(predicate, addresses[0], addresses[1]);
        let is_decided = match predicate {
            _ if flags.contains(Flags::SAMESIGN) => self.terms.bool(false),
            Eq | Ne => {
                let apart = owns_address(a) & owns_address(b)
                    | is_null(a) & within(b)
                    | is_null(b) & within(a);
                let apart = !same & apart;
                holds = apart.ite(self.terms.bool(predicate == Ne), holds);
                same | apart
            }
            Ult | Ule | Ugt | Uge => same & within(a) & within(b),
            Slt | Sle | Sgt | Sge => self.terms.bool(false),
        };
        for (pointer, other) in [(a, b), (b, a)] {
            self.keep_private(pointer, !is_decided & !other.poison);
            let only_null = matches!(predicate, Eq | Ne) && is_null(other).is_true();
            self.capture(
                pointer,
                if only_null { ir::Captures::ADDRESS_IS_NULL } else { ir::Captures::ADDRESS },
            );
        }
        (holds, addresses)
    }

    /// `getelementptr`.
    pub(super) fn offset_pointer(
        &mut self,
        source: TypeId,
        flags: Flags,
        base: Lane<'a>,
        indices: &[Lane<'a>],
    ) -> Encoded<Lane<'a>> {
        let (ctx, layout, terms) = (&self.module.ctx, &self.module.layout, self.terms);
        let (width, size) = (base.bits.width(), self.size(base.object));
        let in_bounds = flags.contains(Flags::INBOUNDS);
        let promised = [(Flags::NUW, false), (Flags::NUSW | Flags::INBOUNDS, true)];
        let promised = promised.into_iter().filter(|row| flags.intersects(row.0)).map(|row| row.1);
        let (mut pointer, mut total, mut ty) = (base, terms.zero(width), None);
        let (mut moves, mut leaves) = (terms.bool(false), size.ult(base.bits));
        let (mut wraps, mut descends) = (terms.bool(false), terms.bool(false));
        pointer.tag = (base.object.is(0) & base.bits.is(0)).ite(base.tag.like(1u8), base.tag);
        for index in indices {
            let field =
                ty.filter(|&ty| !matches!(ctx[ty], Type::Array { .. } | Type::Vector { .. }));
            let number = field.and(index.bits.as_u64()).unwrap_or(0);
            let element = ty
                .map_or(Some(source), |ty| ctx.element_type(ty, number))
                .ok_or("such an index")?;
            let (count, stride) = match field {
                Some(ty) => (terms.int(width, 1u8), layout.field_offset(ctx, ty, number as usize)),
                None if ty.is_some_and(|ty| ctx.lanes(ty).is_some()) => {
                    return Err("an index into a vector".into());
                }
                None => (index.bits, layout.alloc_size(ctx, element)),
            };
            let stride = stride.filter(|&stride| stride < 1 << (width - 1));
            let stride =
                terms.int(width, stride.ok_or("an index into a type without a fixed size")?);
            let (narrow, address) = (count.resize(width, true), self.address(pointer));
            let step = narrow * stride;
            for signed in promised.clone() {
                if count.width() > width {
                    pointer.poison |= !int::fits(count, width, signed);
                }
                pointer.poison |= int::wrapping(ir::BinaryOp::Mul, narrow, stride, signed).1
                    | int::wrapping(ir::BinaryOp::Add, total, step, signed).1;
                let backward = terms.bool(signed) & step.is_negative();
                wraps |= backward.ite(address.ult(address + step), (address + step).ult(address));
                descends |= terms.bool(!signed) & step.is_negative();
            }
            (ty, total, pointer.bits) = (Some(element), total + step, pointer.bits + step);
            pointer.poison |= index.poison;
            moves |= !index.bits.is(0);
            leaves |= size.ult(pointer.bits);
        }
        if !in_bounds {
            self.keep_private(pointer, terms.bool(promised.count() > 0) & moves & leaves);
            return Ok(pointer.poison_if(wraps));
        }
        // Within one object no address wraps. One that was made from an integer may lie in an object
        // or not, and each module is given the case that is worse for a proof.
        let unknown = base.object.is(0) & !base.bits.is(0) & terms.bool(!self.is_target());
        Ok(pointer.poison_if(unknown.ite(wraps, moves & leaves | descends)))
    }
}
