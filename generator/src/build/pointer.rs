//! Pointers: where they come from, and what may be done through them.

use ir::{BinaryOp, CastOp, ConstId, Flags, Inst, ModRef, Op, TypeId, Value};

use super::Generator;
use super::contract::{Contract, PointerFlow};
use super::value::{Ty, Val};
use crate::features::Feature;

bitflags::bitflags! {
    /// The kinds of memory that a pointer may lead to, as its own function sees them.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Roots: u8 {
        const STACK = 1;
        const ARGUMENT = 2;
        /// Globals and the heap.
        const GLOBAL = 4;
    }
}

/// What ends an object when its scope is left.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Lifetime,
    Free,
}

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub value: Value,
    /// The bytes from here on, all initialized, at least.
    pub size: u64,
    pub align: u64,
    pub access: ModRef,
    pub roots: Roots,
    /// The number of its object, if that is known.
    pub object: Option<u32>,
    /// Whether nothing ever writes to its object.
    pub constant: bool,
    pub capturable: bool,
    pub nullable: bool,
    /// If it has left its object, the offset that leads back to what the other fields describe.
    pub way_back: Option<Value>,
    /// Another pointer that may well have the same address.
    pub twin: Option<Value>,
    pub ending: Option<Ending>,
    /// Whether what it points to has been loaded since it was made or last written.
    pub used: bool,
    pub compared: bool,
}

impl Pointer {
    fn plain(value: Value, size: u64, roots: Roots) -> Self {
        Self {
            value,
            size,
            align: size.min(8),
            access: ModRef::all(),
            roots,
            object: None,
            constant: false,
            capturable: true,
            nullable: false,
            way_back: None,
            twin: None,
            ending: None,
            used: false,
            compared: false,
        }
    }

    pub fn received(flow: &PointerFlow, value: Value, roots: Roots) -> Self {
        Self {
            align: flow.align(),
            access: flow.access,
            capturable: flow.captured,
            nullable: flow.nullable,
            ..Self::plain(value, flow.size, roots)
        }
    }

    /// The pointer `value`, which lies up to `most` bytes further on, in steps of `stride`.
    pub fn advanced(self, value: Value, most: u64, stride: u64) -> Self {
        let align =
            if stride == 0 { self.align } else { self.align.min(1 << stride.trailing_zeros()) };
        Self { value, size: self.size - most, align, twin: Some(self.value), ending: None, ..self }
    }

    /// The widest integer, of up to 64 bits, that can be loaded through it.
    pub fn widest_word(&self) -> Ty {
        Ty::Int(8 << self.size.min(8).ilog2())
    }

    /// Whether only a comparison can show what it is.
    pub fn needs_comparing(&self) -> bool {
        self.capturable && !self.compared && (self.nullable || self.way_back.is_some())
    }

    pub fn is_disjoint_from(&self, other: &Self) -> bool {
        let own_stack = |one: &Self, other: &Self| {
            one.roots == Roots::STACK && !other.roots.contains(Roots::STACK)
        };
        self.object.zip(other.object).is_some_and(|(one, other)| one != other)
            || own_stack(self, other)
            || own_stack(other, self)
    }
}

impl Generator<'_> {
    pub(super) fn new_object(&mut self, value: Value, size: u64, roots: Roots) -> Pointer {
        self.globals.identified += 1;
        Pointer { object: Some(self.globals.identified), ..Pointer::plain(value, size, roots) }
    }

    pub(super) fn offer_pointer(&mut self, pointer: Pointer) {
        self.frame.pointers.push(Pointer { used: false, ..pointer });
    }

    /// Offers a pointer to an object that another pointer is responsible for ending.
    pub(super) fn offer_view(&mut self, pointer: Pointer) {
        self.offer_pointer(Pointer { ending: None, ..pointer });
    }

    /// Whether the pointer allows the access, and the function's footprint does too.
    pub(super) fn may_access(&self, pointer: &Pointer, access: ModRef) -> bool {
        let allowed = self.frame.allowed;
        !pointer.nullable
            && pointer.way_back.is_none()
            && pointer.access.contains(access)
            && (!pointer.roots.contains(Roots::ARGUMENT) || allowed.arguments.contains(access))
            && (!pointer.roots.contains(Roots::GLOBAL) || allowed.other.contains(access))
    }

    pub(super) fn note_access(&mut self, pointer: &Pointer, access: ModRef) {
        let footprint = &mut self.frame.effects.footprint;
        if pointer.roots.contains(Roots::ARGUMENT) {
            footprint.arguments |= access;
        }
        if pointer.roots.contains(Roots::GLOBAL) {
            footprint.other |= access;
        }
        // A write may be seen through any pointer, so those it may have reached are read again.
        let writes = access.contains(ModRef::WRITE);
        for other in &mut self.frame.pointers {
            if other.value == pointer.value && (!writes || other.roots != Roots::GLOBAL) {
                other.used = !writes;
            } else if writes && other.roots == Roots::ARGUMENT && self.rng.chance(30) {
                other.used = false;
            }
        }
    }

    /// An available pointer, or a global, with at least `size` bytes that allow the access.
    pub(super) fn take_pointer(&mut self, size: u64, access: ModRef) -> Option<Pointer> {
        let mut rng = self.rng.clone();
        let fits = |pointer: &Pointer| pointer.size >= size && self.may_access(pointer, access);
        let (local, global) = (&self.frame.pointers, &self.globals.objects);
        let local = rng.find(local, fits).map(|index| local[index]);
        let global = rng.find(global, fits).map(|index| global[index]);
        let pointer = if rng.chance(70) { local.or(global) } else { global.or(local) };
        self.rng = rng;
        pointer
    }

    pub(super) fn alloca(&mut self, ty: TypeId, align: u64) -> Value {
        let one = self.int(Ty::I32, 1);
        let function = &mut self.frame.function;
        function
            .insert(function.layout[0], 0, Inst::new(Op::Alloca { ty, align }, TypeId::PTR, [one]))
            .into()
    }

    /// The type of an object of that size that has no other.
    pub(super) fn object_type(&mut self, size: u64) -> TypeId {
        match size {
            4 => TypeId::I32,
            8 => TypeId::I64,
            16 => self.module.ctx.struct_type(&[TypeId::I64; 2], false),
            _ => self.module.ctx.array_type(size / 8, TypeId::I64),
        }
    }

    /// An initialized object on the stack. It is not on offer yet.
    pub(super) fn stack_object(&mut self, size: u64) -> Pointer {
        let ty = self.object_type(size);
        let value = self.alloca(ty, size.min(8));
        let mut pointer = self.new_object(value, size, Roots::STACK);
        if self.uses(Feature::Lifetimes, 60) {
            self.intrinsic("lifetime.start", TypeId::VOID, &[value]);
            pointer.ending = Some(Ending::Lifetime);
        }
        if size > 8 {
            self.fill(&pointer);
        }
        let ty = Ty::Int(size.min(8) as u32 * 8);
        let first =
            if self.rng.chance(70) { self.any_constant(ty) } else { self.operand(ty, false) };
        self.builder().store(first.value, value, pointer.align);
        pointer
    }

    pub(super) fn allocate(&mut self) -> Option<()> {
        self.frame.is_free().then_some(())?;
        let (size_type, size) = (self.size_type(), self.rng.pick(&[8, 16]));
        let args = [self.int(size_type, 1), self.int(size_type, size)];
        let value = self.library_call("calloc", TypeId::PTR, &args).into();
        let pointer =
            Pointer { ending: Some(Ending::Free), ..self.new_object(value, size, Roots::GLOBAL) };
        let first = self.operand(Ty::I32, false);
        self.store(&pointer, first);
        self.offer_pointer(pointer);
        Some(())
    }

    /// Frees the object of an available pointer, or ends its lifetime, if that is up to this pointer.
    pub(super) fn end_object(&mut self, index: usize) {
        let Pointer { value, ending, .. } = self.frame.pointers[index];
        match ending {
            Some(Ending::Lifetime) => _ = self.intrinsic("lifetime.end", TypeId::VOID, &[value]),
            Some(Ending::Free) => _ = self.library_call("free", TypeId::VOID, &[value]),
            None => {}
        }
    }

    /// Often stores through an available pointer that is a parameter, which shows if it aliases another.
    pub(super) fn write_parameter(&mut self, index: usize) {
        let pointer = self.frame.pointers[index];
        if matches!(pointer.value, Value::Arg(_))
            && !pointer.used
            && self.may_access(&pointer, ModRef::WRITE)
            && self.rng.chance(65)
        {
            let val = self.operand(Ty::I32, false);
            self.store(&pointer, val);
        }
    }

    /// Shows what an available pointer is, or leads to, unless something already has.
    pub(super) fn use_up_pointer(&mut self, index: usize) {
        let pointer = self.frame.pointers[index];
        if pointer.used {
            return;
        }
        let home = self.come_back(pointer);
        let loads = self.may_access(&home, ModRef::READ);
        if loads {
            let ty = home.widest_word();
            let val = self.load(&home, ty);
            self.offer(val);
        }
        if pointer.capturable
            && !pointer.compared
            && (!loads || self.uses(Feature::PointerComparisons, 50))
        {
            let same = self.compare_pointer(index).val;
            self.offer(same);
        }
    }

    /// The pointer some bytes further on.
    pub(super) fn offset(&mut self, pointer: &Pointer, bytes: u64) -> Pointer {
        if bytes == 0 {
            return *pointer;
        }
        let value = match pointer.value.as_const() {
            Some(base) if self.rng.chance(50) => self.offset_constant(base, bytes).into(),
            _ => {
                let (source, stride) = if bytes.is_multiple_of(4) && self.rng.chance(50) {
                    (TypeId::I32, 4)
                } else {
                    (TypeId::I8, 1)
                };
                let (flags, index) = (self.gep_flags(), self.int(self.size_type(), bytes / stride));
                self.builder().gep(source, flags, pointer.value, &[index])
            }
        };
        pointer.advanced(value, bytes, bytes)
    }

    /// Flags that hold for a step forwards within an object.
    pub(super) fn gep_flags(&mut self) -> Flags {
        let nuw = self.flags_since(19, Flags::NUW);
        self.rng.pick(&[Flags::empty(), Flags::INBOUNDS, Flags::INBOUNDS, Flags::INBOUNDS | nuw])
    }

    pub(super) fn derive_pointer(&mut self) -> Option<()> {
        let roll = self.rng.below(10);
        if roll < 3 {
            let size = self.rng.pick(&[4, 4, 8, 16]);
            let pointer = self.stack_object(size);
            self.offer_pointer(pointer);
            return Some(());
        }
        let base = self.take_pointer(if roll < 7 { 8 } else { 4 }, ModRef::READ)?;
        let pointer = match roll {
            3..=4 => {
                let bytes = self.rng.between(1, base.size / 4 - 1) * 4;
                self.offset(&base, bytes)
            }
            5..=6 => {
                let index = self.int_operand(false);
                // An index is signed, whatever its width.
                let index = self.bound(index, (base.size / 4 - 1).min(index.ty.unbounded() / 2));
                let flags = self.gep_flags();
                base.advanced(
                    self.builder().gep(TypeId::I32, flags, base.value, &[index.value]),
                    index.max * 4,
                    4,
                )
            }
            _ => {
                let other = self.take_pointer(4, ModRef::READ)?;
                let condition = self.boolean(false);
                Pointer {
                    value: self.builder().select(condition.value, base.value, other.value),
                    size: base.size.min(other.size),
                    align: base.align.min(other.align),
                    access: base.access & other.access,
                    roots: base.roots | other.roots,
                    object: None,
                    constant: base.constant && other.constant,
                    capturable: base.capturable && other.capturable,
                    twin: other.capturable.then_some(other.value),
                    ..base
                }
            }
        };
        self.offer_view(pointer);
        Some(())
    }

    /// Moves a pointer out of its object: just past its end, to another object's address, or to null.
    /// It keeps its provenance, so it is good for accesses once it has come back.
    pub(super) fn detour(&mut self) -> Option<()> {
        let base = self.take_pointer(4, ModRef::READ).filter(|pointer| pointer.capturable)?;
        let ty = self.size_type();
        let objects = &self.globals.objects;
        let other = objects[self.rng.find(objects, |object| object.object != base.object)?].value;
        let (there, back, twin) = if self.rng.chance(25) {
            (self.int(ty, base.size), self.int(ty, base.size.wrapping_neg()), other)
        } else {
            let twin = if self.rng.chance(25) { ConstId::NULL.into() } else { other };
            let [from, to] = [base.value, twin]
                .map(|pointer| self.cast(CastOp::PtrToInt, Val::new(pointer, ty), ty).value);
            let mut difference =
                |left, right| self.builder().binary(BinaryOp::Sub, Flags::empty(), left, right);
            (difference(to, from), difference(from, to), twin)
        };
        let value = self.builder().gep(TypeId::I8, Flags::empty(), base.value, &[there]);
        self.offer_view(Pointer {
            value,
            way_back: Some(back),
            twin: Some(twin),
            compared: false,
            ..base
        });
        if self.rng.chance(60) {
            self.branch();
        }
        Some(())
    }

    fn come_back(&mut self, pointer: Pointer) -> Pointer {
        let Some(back) = pointer.way_back else { return pointer };
        let value = self.builder().gep(TypeId::I8, Flags::empty(), pointer.value, &[back]);
        Pointer { value, way_back: None, ..pointer }
    }

    /// Tests whether a symbol that no module need define is there.
    pub(super) fn weak_symbol(&mut self) -> Option<()> {
        (!self.standalone).then_some(())?;
        let symbol = self.module.find_global("optional").unwrap_or_else(|| {
            let symbol =
                ir::Symbol { align: Some(4), ..self.symbol("optional", ir::Linkage::ExternWeak) };
            self.module.add_variable(ir::Variable::new(symbol, TypeId::I32, None)).into()
        });
        let address = self.module.address_of(symbol).into();
        let object = self.new_object(address, 4, Roots::GLOBAL);
        self.offer_pointer(Pointer { nullable: true, object: None, ..object });
        Some(())
    }

    /// Leaves the address of a stack object in a global for the length of a call.
    pub(super) fn escape(&mut self) -> Option<()> {
        self.frame.is_free().then_some(())?;
        let cells = &self.globals.cells;
        let cell = cells[self
            .rng
            .find(cells, |cell| !cell.constant && matches!(cell.contract, Contract::Pointer(_)))?];
        let Contract::Pointer(flow) = cell.contract else { return None };
        let local = self.stack_object(flow.size);
        self.offer_pointer(local);
        self.builder().store(local.value, cell.address.into(), 8);
        self.frame.effects.footprint.other |= ModRef::WRITE;
        self.frame.stack_escaped = true;
        self.call_statement();
        self.frame.stack_escaped = false;
        let lasting = self.contract_constant(&cell.contract);
        self.builder().store(lasting.into(), cell.address.into(), 8);
        Some(())
    }
}
