//! Accesses to places that are often the same as earlier ones, next to them, or partly over them.

use ir::{
    Access, Atomic, Attr, AttrKind, BinaryOp, ConstId, Flags, Inst, Linkage, Md, MdBody, MdId,
    MdNode, Op, Ordering, RmwOp, TypeId, Value, Variable,
};

use super::Kernel;
use super::loops::LAST_INDEX;
use crate::aim::Family;
use crate::features::Feature;

/// An object, or a part of one that may overlap another.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Buffer {
    pub base: Value,
    pub size: u64,
    /// Which of two sets it is in, if the case says in metadata that those do not alias.
    side: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    buffer: Buffer,
    offset: u64,
    /// An index, the type whose elements it counts, and its largest value.
    index: Option<(Value, TypeId, u64)>,
    ty: TypeId,
}

impl Place {
    pub fn as_type(self, ty: TypeId) -> Self {
        Self { ty, ..self }
    }
}

/// For each of the two sides, the attachments of its accesses.
pub(in crate::build) type AliasMetadata = [Vec<(&'static str, MdId)>; 2];

const ALIGN: u64 = 8;

impl Kernel<'_, '_> {
    pub(super) fn size_of(&self, ty: TypeId) -> u64 {
        self.g.module.layout.store_size(&self.g.module.ctx, ty).expect("a sized type")
    }

    pub(super) fn index_type(&self) -> TypeId {
        if self.g.target.pointer_bits == 64 { TypeId::I64 } else { TypeId::I32 }
    }

    /// Whether values of the type fill their bytes, so that those can be read at another type.
    fn fills_bytes(&self, ty: TypeId) -> bool {
        matches!(self.width(ty), 8 | 16 | 32 | 64)
            && ty != TypeId::PTR
            && !matches!(self.lanes(ty), Some((_, true)))
    }

    /// An available buffer of at least this size, or a new one.
    pub(super) fn buffer(&mut self, size: u64) -> Buffer {
        let fitting: Vec<_> = self
            .buffers
            .iter()
            .copied()
            .filter(|buffer| buffer.size >= size && self.is_available(buffer.base))
            .collect();
        if !self.chance([100, 45, 20, 5][fitting.len().min(3)]) {
            return self.pick(&fitting);
        }
        let (roll, usual) = (
            self.g.rng.below(20),
            size.max(if self.style.family == Family::Vectors { 64 } else { 32 }),
        );
        let side = self.g.has(Feature::AliasMetadata).then_some(self.buffers.len() % 2);
        let buffer = match roll {
            0..=1
                if size <= 32
                    && self.loops.is_empty()
                    && let Some(local) = self.local().filter(|local| local.size >= size) =>
            {
                return local;
            }
            2..=3 => Buffer { base: self.global(usual), size: usual, side },
            4 if let [one, .., other] = fitting[..] => {
                let condition = self.leaf(TypeId::I1);
                Buffer {
                    base: self.select(condition, one.base, other.base),
                    size: one.size.min(other.size),
                    side: None,
                }
            }
            // Without a promise, loading early is wrong.
            5..=10 if size <= ALIGN => Buffer { base: self.parameter(TypeId::PTR, []), size, side },
            _ => {
                let percent = if matches!(self.style.family, Family::Loops | Family::Vectors) {
                    50
                } else {
                    15
                };
                let noalias = (self.chance(percent) && !self.g.config.without.has("no-alias"))
                    .then_some(Attr::Flag(AttrKind::NoAlias));
                let attrs = [
                    Attr::Int(AttrKind::Dereferenceable, usual),
                    Attr::Int(AttrKind::Align, ALIGN),
                ];
                Buffer {
                    base: self.parameter(TypeId::PTR, attrs.into_iter().chain(noalias)),
                    size: usual,
                    side,
                }
            }
        };
        self.buffers.push(buffer);
        buffer
    }

    fn global(&mut self, size: u64) -> Value {
        let seed = self.g.rng.below(256);
        let bytes: Vec<_> = (0..size).map(|at| (at * seed % 251) as u8).collect();
        let (init, linkage) = (
            self.g.module.ctx.bytes(&bytes),
            self.pick(&[Linkage::External, Linkage::External, Linkage::Internal]),
        );
        self.add_global(init, linkage, false).into()
    }

    pub(super) fn add_global(
        &mut self,
        init: ConstId,
        linkage: Linkage,
        constant: bool,
    ) -> ConstId {
        let module = &mut self.g.module;
        let symbol =
            ir::Symbol { align: Some(ALIGN), ..ir::Symbol::new(module.fresh_name("g"), linkage) };
        let id = module.add_variable(Variable {
            constant,
            ..Variable::new(symbol, module.ctx[init].ty, Some(init))
        });
        module.address_of(id)
    }

    /// A new object on the stack: a scalar, an array or a struct. It is nearly always initialized.
    pub(super) fn local(&mut self) -> Option<Buffer> {
        let element = Some(self.style.main)
            .filter(|&ty| self.fills_bytes(ty) && self.size_of(ty).is_power_of_two())?;
        let (count, ctx) = (self.g.rng.pick(&[1, 1, 2, 4]), &mut self.g.module.ctx);
        let ty = match count {
            1 => element,
            2 => ctx.struct_type(&[element; 2], false),
            _ => ctx.array_type(count, element),
        };
        let base = self.g.alloca(ty, ALIGN);
        let buffer = Buffer { base: self.note(base), size: self.size_of(ty), side: None };
        if self.g.uses(Feature::Lifetimes, 70) {
            self.g.intrinsic("lifetime.start", TypeId::VOID, &[base]);
        }
        let whole = Place { buffer, offset: 0, index: None, ty };
        if count == 1 {
            let value = self.shrub(element, 1);
            self.store_to(whole, value);
        } else if !self.g.uses(Feature::Undef, 20) {
            let (name, length) =
                (self.pick(&["memset", "memcpy"]), self.int(self.index_type(), buffer.size));
            self.write_block(name, whole, length)?;
        }
        self.buffers.push(buffer);
        Some(buffer)
    }

    fn is_usable(&self, place: &Place) -> bool {
        let reach = place.index.map_or(0, |(_, stride, most)| self.size_of(stride) * most);
        place.offset + reach + self.size_of(place.ty) <= place.buffer.size
            && self.is_available(place.buffer.base)
            && place.index.is_none_or(|index| self.is_available(index.0))
    }

    /// The place that many elements further on, if it is within its buffer.
    pub(super) fn shifted(&self, place: Place, elements: u64) -> Option<Place> {
        Some(Place { offset: place.offset + elements * self.size_of(place.ty), ..place })
            .filter(|place| self.is_usable(place))
    }

    pub(super) fn place(&mut self, ty: TypeId) -> Option<Place> {
        (!self.is_guest
            && (self.fills_bytes(ty)
                || self.g.module.ctx.element_count(ty).is_some() && self.lanes(ty).is_none()))
        .then_some(())?;
        let size = self.size_of(ty);
        let walk = self
            .loops
            .last()
            .and_then(|inner| inner.index)
            .filter(|_| size <= 8 && self.chance(88));
        // The lanes of a chain need room behind the first.
        let is_chain = self.loads > 80;
        if !self.places.is_empty() && !is_chain && self.chance(if walk.is_some() { 25 } else { 60 })
        {
            let index = self.g.rng.index(self.places.len());
            let earlier = self.places[index].0;
            let before = self.size_of(earlier.ty);
            let step =
                self.pick(&[0, 0, 0, 0, 0, 0, before, before, size.wrapping_neg(), before / 2, 1]);
            let near = earlier.offset.checked_add_signed(step as i64).map(|offset| Place {
                offset,
                ty,
                ..earlier
            });
            if let Some(near) = near.filter(|near| self.is_usable(near)) {
                return Some(near);
            }
        }
        let (skip, index) = match walk {
            Some(index) => {
                let stride = if size <= 4 && self.chance(10) {
                    self.g.module.ctx.array_type(2, ty)
                } else {
                    ty
                };
                (self.pick(&[0, 0, 0, 0, 1, 2, 4]), Some((index, stride, LAST_INDEX)))
            }
            None if size <= 8 && !is_chain && self.chance(10) => {
                let (input, most) = (self.leaf(self.index_type()), self.pick(&[1, 3]));
                (0, Some((self.plain(BinaryOp::And, input, most), ty, most)))
            }
            None => (if size <= 8 { self.pick(&[0, 0, 0, 0, 1, 2]) } else { 0 }, None),
        };
        let reach = index.map_or(0, |(_, stride, most)| self.size_of(stride) * most);
        let room = if walk.is_some() {
            5
        } else if is_chain {
            skip + 8
        } else {
            skip + 1
        };
        Some(Place { buffer: self.buffer(reach + room * size), offset: skip * size, index, ty })
    }

    /// A `getelementptr`, which is mostly shared with an equal one.
    fn step(&mut self, source: TypeId, base: Value, index: Value) -> Value {
        let (op, function) = (Op::Gep { source, inrange: None }, &self.g.frame.function);
        let is_equal = |value: &Value| matches!(*value, Value::Inst(id) if function[id].op == op && function[id].operands[..] == [base, index]);
        let equal = self.values.iter().map(|known| known.value).find(is_equal);
        equal.filter(|_| self.chance(80)).unwrap_or_else(|| {
            let flags = self.g.gep_flags();
            self.push(Inst::new(op, TypeId::PTR, [base, index]).with_flags(flags))
        })
    }

    /// The place's address and alignment.
    pub(super) fn address(&mut self, place: Place) -> (Value, u64) {
        let (mut address, mut steps) =
            (place.buffer.base, ALIGN | place.offset | self.size_of(place.ty));
        if place.offset > 0 {
            let offset = self.int(self.index_type(), place.offset);
            address = self.step(TypeId::I8, address, offset);
        }
        if let Some((index, stride, _)) = place.index {
            (address, steps) = (self.step(stride, address, index), steps | self.size_of(stride));
        }
        (address, 1 << steps.trailing_zeros())
    }

    /// Gives the last instruction, a load or store, what its place and the case call for.
    fn qualify(&mut self, place: Place, align: u64) {
        if let Some(side) = place.buffer.side {
            for (kind, node) in self.alias_metadata()[side].clone() {
                let kind = self.g.module.ctx.intern_name(kind);
                self.g.last_inst().metadata.set(kind, node);
            }
        }
        if self.style.family == Family::Vectors {
            return;
        }
        let can_be_atomic = self.lanes(place.ty).is_none() && align == self.size_of(place.ty);
        if self.g.uses(Feature::Volatile, 15) {
            self.g.last_inst().flags |= Flags::VOLATILE;
        } else if self.g.uses(Feature::Atomics, 20) && can_be_atomic {
            let ordering = self.pick(&[Ordering::Unordered, Ordering::Monotonic, Ordering::SeqCst]);
            if let Op::Load(access) | Op::Store(access) = &mut self.g.last_inst().op {
                access.atomic = Some(Atomic { ordering, scope: None });
            }
        }
    }

    /// Types or scopes by which the two sides do not alias. As with `noalias`, that binds the caller.
    fn alias_metadata(&mut self) -> &AliasMetadata {
        let (by_type, ctx) = (self.g.rng.chance(50), &mut self.g.module.ctx);
        self.g.globals.alias_metadata.get_or_insert_with(|| {
            if by_type {
                let (zero, root) =
                    (Md::Const(ctx.int(TypeId::I64, 0)), Md::String(ctx.intern_name("types")));
                let root = Md::Node(ctx.tuple(vec![root]));
                return ["one", "other"].map(|name| {
                    let name = Md::String(ctx.intern_name(name));
                    let ty = Md::Node(ctx.tuple(vec![name, root, zero]));
                    vec![("tbaa", ctx.tuple(vec![ty, ty, zero]))]
                });
            }
            let mut distinct = |parent: Option<MdId>| {
                let node = ctx.tuple(Vec::new());
                let operands = [node].into_iter().chain(parent).map(Md::Node).collect();
                *ctx.metadata_mut(node) = MdNode { distinct: true, body: MdBody::Tuple(operands) };
                node
            };
            let domain = distinct(None);
            let [one, other] = [(); 2]
                .map(|()| distinct(Some(domain)))
                .map(|scope| ctx.tuple(vec![Md::Node(scope)]));
            [(one, other), (other, one)]
                .map(|(own, rest)| vec![("alias.scope", own), ("noalias", rest)])
        })
    }

    /// The lanes to access, if the access is to be a masked one.
    fn lane_mask(&mut self, ty: TypeId) -> Option<Value> {
        let shape =
            self.lanes(ty).filter(|_| self.chance(15)).map(|_| self.shaped(ty, TypeId::I1))?;
        Some(if self.chance(60) { self.constant(shape) } else { self.leaf(shape) })
    }

    pub(super) fn load_from(&mut self, place: Place) -> Value {
        let (address, align) = self.address(place);
        if let Some(mask) = self.lane_mask(place.ty) {
            let rest = self.constant(place.ty);
            return self.intrinsic("masked.load", place.ty, &[address, mask, rest]);
        }
        let value = self.g.builder().load(place.ty, address, align);
        self.qualify(place, align);
        self.places.push((place, Some(value.into())));
        self.note(value)
    }

    pub(super) fn store_to(&mut self, place: Place, value: Value) {
        let (address, align) = self.address(place);
        if let Some(mask) = self.lane_mask(place.ty) {
            self.g.intrinsic("masked.store", TypeId::VOID, &[value, address, mask]);
        } else {
            self.g.builder().store(value, address, align);
            self.qualify(place, align);
        }
        self.places.push((place, None));
    }

    pub(super) fn load(&mut self, ty: TypeId) -> Option<Value> {
        // What a place needs must not be loaded in its turn.
        let loads = self.loads;
        self.loads = if loads > 80 { loads } else { 0 };
        let place = self.place(ty);
        self.loads = loads;
        Some(self.load_from(place?))
    }

    /// The kernel's own type, or now and then another.
    fn access_type(&mut self) -> TypeId {
        let Kernel { style, .. } = self;
        let (main, others) = (style.main, [style.other, style.other, TypeId::I8, style.float]);
        if self.fills_bytes(main) && self.chance(if self.loops.is_empty() { 75 } else { 92 }) {
            main
        } else {
            self.pick(&others)
        }
    }

    pub(super) fn load_statement(&mut self) -> Option<()> {
        let ty = self.access_type();
        let value = self.load(ty)?;
        self.owe(value);
        Some(())
    }

    pub(super) fn store_statement(&mut self) -> Option<()> {
        let ty = self.access_type();
        let depth = if self.loops.is_empty() { 1 } else { 2 };
        let value = if self.chance(25) { self.constant(ty) } else { self.shrub(ty, depth) };
        let place = self.place(ty)?;
        self.store_to(place, value);
        Some(())
    }

    /// A word that is loaded or stored piece by piece, in either byte order.
    pub(super) fn bytewise(&mut self) -> Option<()> {
        let (ty, piece, count) = self.pick(&[
            (TypeId::I16, TypeId::I8, 2),
            (TypeId::I32, TypeId::I8, 4),
            (TypeId::I32, TypeId::I16, 2),
            (TypeId::I64, TypeId::I32, 2),
        ]);
        let (first, reversed) = (self.place(ty)?.as_type(piece), self.chance(25));
        let stored = self.chance(35).then(|| self.leaf(ty));
        let mut word = None;
        for index in 0..count {
            let (place, shift) = (
                self.shifted(first, index)?,
                u64::from(self.width(piece)) * if reversed { count - 1 - index } else { index },
            );
            let moved = |this: &mut Self, op, value| {
                if shift == 0 { value } else { this.plain(op, value, shift) }
            };
            if let Some(stored) = stored {
                let part = moved(self, BinaryOp::LShr, stored);
                let part = self.convert(part, piece);
                self.store_to(place, part);
            } else {
                let part = self.load_from(place);
                let part = self.push(Inst::new(Op::Cast(ir::CastOp::ZExt), ty, [part]));
                let part = moved(self, BinaryOp::Shl, part);
                word = Some(word.map_or(part, |word| self.binary(BinaryOp::Or, word, part)));
            }
            if self.chance(8) {
                self.store_statement();
            }
        }
        word.into_iter().for_each(|word| self.owe(word));
        Some(())
    }

    pub(super) fn block_operation(&mut self, name: &'static str) -> Option<()> {
        let size = self.pick(&[1, 2, 3, 4, 4, 7, 8, 8, 12, 16, 16]);
        let ty = self.g.module.ctx.array_type(size, TypeId::I8);
        let (target, index_type) = (self.place(ty)?, self.index_type());
        let length = if self.chance(85) {
            self.int(index_type, size)
        } else {
            let input = self.leaf(index_type);
            self.plain(BinaryOp::And, input, size)
        };
        self.write_block(name, target, length)
    }

    fn write_block(&mut self, mut name: &'static str, target: Place, length: Value) -> Option<()> {
        let second = if name == "memset" {
            if self.chance(75) { self.constant(TypeId::I8) } else { self.leaf(TypeId::I8) }
        } else {
            let mut source = self.place(target.ty)?;
            if source.buffer == target.buffer && self.chance(70) {
                source = self.place(target.ty)?;
            }
            if source.buffer == target.buffer
                && (source.index.or(target.index).is_some()
                    || source.offset.abs_diff(target.offset) < self.size_of(target.ty))
            {
                name = "memmove";
            }
            self.places.push((source, None));
            self.address(source).0
        };
        let args = [
            self.address(target).0,
            second,
            length,
            ir::Context::bool(self.g.uses(Feature::Volatile, 10)).into(),
        ];
        self.g.intrinsic(name, TypeId::VOID, &args);
        self.places.push((target, None));
        Some(())
    }

    pub(super) fn atomic(&mut self, name: &str) -> Option<()> {
        (self.g.has(Feature::Atomics) || self.g.config.aim.favours(name)).then_some(())?;
        let atomic = Atomic {
            ordering: self.pick(&[Ordering::Acquire, Ordering::Release, Ordering::SeqCst]),
            scope: None,
        };
        if name == "fence" {
            self.g.builder().push(Inst::new(Op::Fence(atomic), TypeId::VOID, []));
            return Some(());
        }
        let (ty, place) = (TypeId::I32, self.place(TypeId::I32)?);
        let ((address, 4), operand) = (self.address(place), self.constant(ty)) else { return None };
        let access = Access { align: 4, atomic: Some(atomic) };
        let old = if name == "atomicrmw" {
            let op = self.pick(&RmwOp::ALL[..=RmwOp::UMin as usize]);
            self.push(Inst::new(Op::AtomicRmw(op, access), ty, [address, operand]))
        } else {
            let (new, pair) =
                (self.leaf(ty), self.g.module.ctx.struct_type(&[ty, TypeId::I1], false));
            let pair = self.g.builder().push(Inst::new(
                Op::CmpXchg { access, failure: Ordering::Monotonic },
                pair,
                [address, operand, new],
            ));
            self.g.builder().extract_value(pair.into(), 0)
        };
        self.places.push((place, None));
        self.owe(old);
        Some(())
    }

    /// Starts a function by writing the first bytes of a parameter, and says so.
    pub(super) fn initialize_parameter(&mut self) {
        let attrs = [Attr::Int(AttrKind::Dereferenceable, 16), Attr::Int(AttrKind::Align, ALIGN)];
        let (ty, offset) = (self.pick(&[TypeId::I32, TypeId::I64]), self.pick(&[0, 0, 4]));
        let range = Attr::Initializes(vec![(offset as i64, (offset + self.size_of(ty)) as i64)]);
        let base = self
            .parameter(TypeId::PTR, attrs.into_iter().chain((self.g.llvm >= 19).then_some(range)));
        let (buffer, value) = (Buffer { base, size: 16, side: None }, self.leaf(ty));
        let (address, align) = self.address(Place { buffer, offset, index: None, ty });
        self.g.builder().store(value, address, align);
        self.buffers.push(buffer);
    }
}
