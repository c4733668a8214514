//! Loads, stores and atomic operations.

use ir::{
    Access, Atomic, Flags, FloatKind, Inst, ModRef, Name, Op, Ordering, RmwOp, TypeId, Value,
};

use super::Generator;
use super::contract::{Contract, Flow, Shape, members};
use super::globals::Cell;
use super::pointer::Pointer;
use super::value::{Ty, Val};
use crate::features::Feature;

impl Generator<'_> {
    pub(super) fn load(&mut self, pointer: &Pointer, ty: Ty) -> Val {
        let id = self.type_id(ty);
        let val =
            Val::new(self.builder().load(id, pointer.value, pointer.align.min(ty.bytes())), ty);
        self.note_access(pointer, ModRef::READ);
        val
    }

    pub(super) fn store(&mut self, pointer: &Pointer, val: Val) {
        self.builder().store(val.value, pointer.value, pointer.align.min(val.ty.bytes()));
        self.note_access(pointer, ModRef::WRITE);
    }

    /// Makes the last instruction volatile, which may have any effect on the world outside.
    pub(super) fn make_volatile(&mut self) {
        self.last_inst().flags |= Flags::VOLATILE;
        self.note_volatile();
    }

    pub(super) fn note_volatile(&mut self) {
        let effects = &mut self.frame.effects;
        effects.footprint.other = ModRef::all();
        effects.may_not_return = true;
        effects.opaque = true;
    }

    /// Perhaps makes the last instruction, a load or store, volatile or (if it `can_be_atomic`) atomic.
    fn qualify_access(&mut self, can_be_atomic: bool) {
        if self.uses(Feature::Volatile, 25) && self.frame.is_free() {
            self.make_volatile();
        } else if self.uses(Feature::Atomics, 40) && can_be_atomic && self.frame.is_free() {
            let ordering =
                self.rng.pick(&[Ordering::Unordered, Ordering::Monotonic, Ordering::SeqCst]);
            if let Op::Load(access) | Op::Store(access) = &mut self.last_inst().op {
                access.atomic = Some(Atomic { ordering, scope: None });
            }
            self.note_volatile();
        }
    }

    pub(super) fn pointer_access(&mut self) -> Option<()> {
        let writes = self.rng.chance(50);
        let base = self.take_pointer(4, if writes { ModRef::WRITE } else { ModRef::READ })?;
        let mut ty = if base.size == 8 { Ty::I64 } else { Ty::I32 };
        if self.uses(Feature::Punning, 60) {
            // A stored NaN has a payload of the implementation's choosing, which a later load could see.
            let float = self.has(Feature::Floats) && !(writes && self.standalone);
            let other = if float { Ty::Float(FloatKind::Float) } else { Ty::I32 };
            ty = self.rng.pick(&[
                Ty::I8,
                Ty::Int(16),
                other,
                if base.size >= 8 { Ty::I64 } else { Ty::I8 },
            ]);
        }
        let offset = if self.rng.chance(55) {
            0
        } else {
            self.rng.below(base.size / ty.bytes()) * ty.bytes()
        };
        let pointer = self.offset(&base, offset);
        let can_be_atomic =
            ty.is_word() && pointer.align >= ty.bytes() && ty.width() <= self.target.pointer_bits;
        if writes {
            let val =
                if self.rng.chance(35) { self.any_constant(ty) } else { self.operand(ty, false) };
            self.store(&pointer, val);
            self.qualify_access(can_be_atomic);
            self.note_access(&base, ModRef::WRITE);
        } else {
            let val = self.load(&pointer, ty);
            self.qualify_access(can_be_atomic);
            let val = self.claim(val);
            self.offer(val);
        }
        Some(())
    }

    pub(super) fn atomic_update(&mut self) -> Option<()> {
        use RmwOp::*;
        self.frame.is_free().then_some(())?;
        let plain = |flow: Flow| {
            flow.ty == Ty::I32 && !flow.maybe_poison && !matches!(flow.shape, Shape::Range { .. })
        };
        let cells = &self.globals.cells;
        let cell = self.rng.find(cells, |cell| {
            !cell.constant && matches!(cell.contract, Contract::Scalar(flow) if plain(flow))
        });
        let address = match cell.filter(|_| self.rng.chance(60)) {
            Some(cell) => cells[cell].address.into(),
            None => {
                let pointer =
                    self.take_pointer(4, ModRef::all()).filter(|pointer| pointer.align >= 4)?;
                self.note_access(&pointer, ModRef::all());
                pointer.value
            }
        };
        let access =
            Access { align: 4, atomic: Some(Atomic { ordering: Ordering::SeqCst, scope: None }) };
        let new = self.operand(Ty::I32, false).value;
        let old: Value = if self.rng.chance(70) {
            let op = self.rng.pick(&[Xchg, Add, Sub, And, Or, Xor, Max, UMin]);
            self.builder()
                .push(Inst::new(Op::AtomicRmw(op, access), TypeId::I32, [address, new]))
                .into()
        } else {
            let (expected, pair) = (
                self.any_constant(Ty::I32).value,
                self.module.ctx.struct_type(&[TypeId::I32, TypeId::I1], false),
            );
            let exchange = Op::CmpXchg { access, failure: Ordering::Monotonic };
            let pair = self.builder().push(Inst::new(exchange, pair, [address, expected, new]));
            self.builder().extract_value(pair.into(), 0)
        };
        self.note_volatile();
        self.offer(Val::new(old, Ty::I32));
        Some(())
    }

    /// Loads from a `constant` cell, or loads from or stores to a mutable one.
    pub(super) fn cell_access(&mut self, constant: bool) -> Option<()> {
        let cells = &self.globals.cells;
        let cell = cells[self.rng.find(cells, |cell| cell.constant == constant)?];
        let writes = !constant && self.rng.chance(55) && self.frame.allowed.other.is_all();
        self.access_cell(cell, writes)
    }

    /// At the end of the entry, loads most mutable cells, so that what was stored there shows.
    pub(super) fn read_cells(&mut self) {
        for index in 0..self.globals.cells.len() {
            let cell = self.globals.cells[index];
            if self.is_entry() && !cell.constant && self.rng.chance(70) {
                self.access_cell(cell, false);
            }
        }
    }

    fn access_cell(&mut self, cell: Cell, writes: bool) -> Option<()> {
        let access = if writes { ModRef::WRITE } else { ModRef::READ };
        // A function can call only those that were built before it.
        let too_early = matches!(cell.contract, Contract::Callback(flow) if members(flow.members).any(|member| member >= self.frame.plan));
        if !self.frame.allowed.other.contains(access) || too_early && !writes {
            return None;
        }
        self.frame.effects.footprint.other |= access;
        let contract = self.punned(&cell);
        let can_be_atomic =
            matches!(contract, Contract::Scalar(Flow { ty: Ty::Int(8 | 16 | 32), .. }));
        if writes {
            let value = self.supply(&contract, None);
            self.builder().store(value, cell.address.into(), 16);
            self.qualify_access(can_be_atomic);
            return Some(());
        }
        let ty = self.contract_type(&contract);
        let (address, align) = match cell.len {
            Some(len) => (self.table_entry(&cell, len), 1),
            None => (cell.address.into(), 16),
        };
        let value = self.builder().load(ty, address, align);
        self.qualify_access(can_be_atomic && cell.len.is_none());
        if cell.trusted {
            self.promise_loaded(&contract);
        }
        self.receive(&contract, value.into(), cell.trusted);
        Some(())
    }

    /// The cell's contract, or with punning perhaps that of a narrower integer at the same address.
    fn punned(&mut self, cell: &Cell) -> Contract {
        match cell.contract {
            Contract::Scalar(flow)
                if self.uses(Feature::Punning, 30)
                    && flow.ty.is_word()
                    && !matches!(flow.shape, Shape::Range { .. }) =>
            {
                let ty = Ty::Int((flow.ty.width() >> self.rng.between(1, 2)).max(8));
                Contract::Scalar(Flow {
                    ty,
                    constants: flow.constants.map(|number| number & ty.unbounded()),
                    ..flow
                })
            }
            contract => contract,
        }
    }

    fn table_entry(&mut self, cell: &Cell, len: u64) -> Value {
        let size_type = self.size_type();
        let index = if self.rng.chance(30) {
            let index = self.rng.below(len);
            self.constant(size_type, index)
        } else {
            let index = self.operand(size_type, false);
            self.bound(index, len - 1)
        };
        let element = self.contract_type(&cell.contract);
        let (table, zero, flags) =
            (self.module.ctx.array_type(len, element), self.int(size_type, 0), self.gep_flags());
        self.builder().gep(table, flags, cell.address.into(), &[zero, index.value])
    }

    /// Gives the last instruction, a load, the metadata that its contract makes true.
    fn promise_loaded(&mut self, contract: &Contract) {
        if !self.uses(Feature::Promises, 50) {
            return;
        }
        match contract {
            Contract::Scalar(flow) => {
                if let Some((low, high)) = self.range_of(flow) {
                    self.annotate_last(Name::RANGE, &[low, high]);
                }
            }
            Contract::Pointer(flow) if !flow.nullable => self.annotate_last(Name::NONNULL, &[]),
            _ => {}
        }
        // A struct's padding is undef.
        if self.llvm >= 12
            && !contract.may_be_poison()
            && !matches!(contract, Contract::Struct(_))
            && self.rng.chance(40)
        {
            self.annotate_last(Name::NOUNDEF, &[]);
        }
    }
}
