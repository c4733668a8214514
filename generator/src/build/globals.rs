//! Global variables: objects, which pointers may lead to, and cells, whose address is never taken.

use ir::{
    Alias, ConstId, Flags, GlobalId, Linkage, ModRef, Op, TypeId, UnnamedAddr, VarId, Variable,
};

use super::contract::{Contract, Passing, PointerFlow, Shape};
use super::kernel::AliasMetadata;
use super::pointer::{Pointer, Roots};
use super::value::Ty;
use super::{CELLS, FIRST_CELL_RECORD, FIRST_OBJECT_RECORD, Generator, OBJECTS};
use crate::features::Feature;

/// A variable, or a constant table, that is only loaded and stored, always under one contract.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub address: ConstId,
    pub contract: Contract,
    /// A table's length, which is a power of two.
    pub len: Option<u64>,
    pub constant: bool,
    /// Whether only this module decides what it holds.
    pub trusted: bool,
}

#[derive(Default)]
pub(super) struct Globals {
    pub objects: Vec<Pointer>,
    pub cells: Vec<Cell>,
    /// The visible array that observations are stored in, and how many of its bytes are taken.
    output: Option<(VarId, ConstId)>,
    pub output_size: u64,
    /// The objects that have been given a number, global or not.
    pub identified: u32,
    pub alias_metadata: Option<AliasMetadata>,
}

/// The largest size that a [`PointerFlow`] asks for.
const LARGEST_FLOW: u64 = 32;

impl Generator<'_> {
    pub(super) fn create_objects(&mut self) {
        const NAMES: [(&str, &str); OBJECTS] =
            [("g0", "g0.alias"), ("g1", "g1.alias"), ("g2", "g2.alias"), ("g3", "g3.alias")];
        if !self.has(Feature::Pointers) && !self.has(Feature::Memops) {
            return;
        }
        for (index, (name, alias)) in NAMES.into_iter().enumerate() {
            // The first object is writable and large, so that every contract can be met.
            let first = index == 0;
            let record = FIRST_OBJECT_RECORD + index;
            if !first && self.tape.record(record).is_none() {
                continue;
            }
            self.rng = self.tape.rng(record);
            let size = if first { LARGEST_FLOW } else { self.rng.pick(self.focus.object_sizes) };
            let constant = !first && self.rng.chance(35);
            let (ty, init) = self.object_contents(size);
            let linkage = self.variable_linkage(if constant { 70 } else { 25 });
            let mut variable = Variable::new(self.symbol(name, linkage), ty, Some(init));
            variable.constant = constant;
            variable.symbol.align = Some(size.min(16));
            if constant && !self.has(Feature::PointerComparisons) && self.uses(Feature::Hints, 50) {
                variable.symbol.unnamed_addr = Some(UnnamedAddr::Global);
            }
            let id = self.module.add_variable(variable);
            let address = self.module.address_of(id);
            let access = if constant { ModRef::READ } else { ModRef::all() };
            let object = Pointer {
                access,
                constant,
                ..self.new_object(address.into(), size, Roots::GLOBAL)
            };
            self.globals.objects.push(object);
            if self.uses(Feature::Aliases, 40) && !is_interposable(linkage) {
                let value = self.add_alias(alias, ty, address, false).into();
                self.globals.objects.push(Pointer { value, ..object });
            }
        }
    }

    /// The type and initializer of an object of `size` bytes without padding.
    fn object_contents(&mut self, size: u64) -> (TypeId, ConstId) {
        if size <= 8 {
            let ty = Ty::Int(size as u32 * 8);
            let number = self.number(ty);
            return (self.type_id(ty), self.constant_id(ty, number));
        }
        let init = if size == 16 && self.rng.chance(60) {
            let record = self.uses(Feature::Structs, 60);
            let fields: &[Ty] = if record { &[Ty::I32, Ty::I32, Ty::I64] } else { &[Ty::I32; 4] };
            let types: Vec<_> = fields.iter().map(|&ty| self.type_id(ty)).collect();
            let values: Vec<_> =
                fields.iter().filter_map(|&ty| self.any_constant(ty).value.as_const()).collect();
            let ctx = &mut self.module.ctx;
            let ty = if record {
                ctx.struct_type(&types, false)
            } else {
                ctx.array_type(4, TypeId::I32)
            };
            ctx.aggregate(ty, &values)
        } else {
            // Objects start alike and then differ, so that comparing and copying depend on the length.
            let (shared, own) = (self.rng.below(9), self.rng.between(1, 200));
            let bytes: Vec<u8> =
                (0..size).map(|at| (97 + at + if at < shared { 0 } else { own }) as u8).collect();
            self.module.ctx.bytes(&bytes)
        };
        (self.module.ctx[init].ty, init)
    }

    fn variable_linkage(&mut self, percent_local: u64) -> Linkage {
        let usual =
            if self.rng.chance(percent_local) { Linkage::Internal } else { Linkage::External };
        let other = self.rng.pick(&[
            Linkage::Private,
            Linkage::Weak,
            Linkage::Weak,
            Linkage::WeakOdr,
            Linkage::LinkOnce,
        ]);
        if self.uses(Feature::Linkages, 30) { other } else { usual }
    }

    pub(super) fn add_alias(
        &mut self,
        name: &str,
        ty: TypeId,
        target: ConstId,
        weak: bool,
    ) -> ConstId {
        let symbol = self.symbol(name, if weak { Linkage::Weak } else { Linkage::Internal });
        let id = self.module.add_alias(Alias { symbol, ty, target, ifunc: false });
        self.module.address_of(id)
    }

    /// A visible global that no statement picks.
    pub(super) fn add_exclusive_object(&mut self, size: u64) -> ConstId {
        let (ty, init) = self.object_contents(size);
        let mut symbol = ir::Symbol::new(self.module.fresh_name("exclusive"), Linkage::External);
        symbol.align = Some(8);
        let id = self.module.add_variable(Variable::new(symbol, ty, Some(init)));
        self.module.address_of(id)
    }

    pub(super) fn create_cells(&mut self) {
        const NAMES: [&str; CELLS] = ["c0", "c1", "c2", "c3", "c4"];
        for (index, name) in NAMES.into_iter().enumerate() {
            let Some(rng) = self.tape.record(FIRST_CELL_RECORD + index) else { continue };
            self.rng = rng;
            let table = index < 2;
            if self.uses(if table { Feature::Tables } else { Feature::Cells }, 70) {
                self.create_cell(name, table);
            }
        }
    }

    fn create_cell(&mut self, name: &str, constant: bool) {
        let escapes = !constant && self.has(Feature::Escapes);
        let mut contract =
            self.contract(self.plans.len().saturating_sub(2), if escapes { 45 } else { 12 });
        let len = (constant && self.rng.chance(60)).then(|| self.rng.pick(&[2, 4]));
        let mut ty = self.contract_type(&contract);
        let init = match len {
            Some(len) => {
                if let Contract::Scalar(flow) = &mut contract
                    && flow.shape == Shape::Same
                {
                    flow.shape = Shape::Few;
                }
                let elements: Vec<_> =
                    (0..len).map(|_| self.contract_constant(&contract)).collect();
                ty = self.module.ctx.array_type(len, ty);
                self.module.ctx.aggregate(ty, &elements)
            }
            None => self.contract_constant(&contract),
        };
        // The world outside could put any address into a visible cell.
        let addresses = matches!(contract, Contract::Pointer(_) | Contract::Callback(_));
        let linkage = if addresses { Linkage::Internal } else { self.variable_linkage(80) };
        let mut variable = Variable::new(self.symbol(name, linkage), ty, Some(init));
        variable.constant = constant;
        variable.symbol.align = Some(16);
        variable.externally_initialized =
            self.uses(Feature::Linkages, 8) && !addresses && !self.standalone;
        let trusted = !variable.externally_initialized
            && (linkage.is_local() || constant && !is_interposable(linkage));
        let id = self.module.add_variable(variable);
        let address = self.module.address_of(id);
        self.globals.cells.push(Cell { address, contract, len, constant, trusted });
    }

    /// A constant pointer that keeps to the flow.
    pub(super) fn global_pointer(&mut self, flow: &PointerFlow) -> Pointer {
        let objects = &self.globals.objects;
        let same = flow.shape == Shape::Same && self.rng.chance(94);
        let start = if same { flow.favourite } else { self.rng.index(objects.len()) };
        let writes = flow.access.contains(ModRef::WRITE) && flow.passing != Passing::ByVal;
        let object = (0..objects.len())
            .map(|step| objects[(start + step) % objects.len()])
            .find(|object| object.size >= flow.size && !(writes && object.constant))
            .expect("the first object meets every contract");
        let offset = self.rng.below((object.size - flow.size) / 8 + 1) * 8;
        if same || offset == 0 || !self.uses(Feature::ConstantExpressions, 70) {
            return object;
        }
        let base = object.value.as_const().expect("a global's address");
        object.advanced(self.offset_constant(base, offset).into(), offset, offset)
    }

    /// The constant address `offset` bytes into a global.
    pub(super) fn offset_constant(&mut self, base: ConstId, offset: u64) -> ConstId {
        if offset == 0 {
            return base;
        }
        let offset = self.constant_id(self.size_type(), offset);
        self.module.ctx.expr(
            TypeId::PTR,
            Op::Gep { source: TypeId::I8, inrange: None },
            Flags::INBOUNDS,
            &[base, offset],
        )
    }

    /// Takes `size` more bytes of the output, aligned to eight.
    pub(super) fn output_slot(&mut self, size: u64) -> ConstId {
        let offset = self.globals.output_size;
        self.globals.output_size += size.next_multiple_of(8);
        let base = self.output();
        self.offset_constant(base, offset)
    }

    pub(super) fn output(&mut self) -> ConstId {
        if let Some((_, address)) = self.globals.output {
            return address;
        }
        let mut symbol = self.symbol("out", Linkage::External);
        symbol.align = Some(8);
        let id = self.module.add_variable(Variable::new(symbol, TypeId::I8, None));
        let address = self.module.address_of(GlobalId::Variable(id));
        self.globals.output = Some((id, address));
        address
    }

    /// Gives the output its type, now that every slot is taken.
    pub(super) fn size_output(&mut self) {
        if let Some((id, _)) = self.globals.output {
            let ty = self.module.ctx.array_type(self.globals.output_size / 8, TypeId::I64);
            let init = self.module.ctx.zero(ty);
            let output = &mut self.module.variables[id];
            (output.ty, output.init) = (ty, Some(init));
        }
    }
}

/// Whether the linker may put a different definition in its place.
pub(super) fn is_interposable(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Weak | Linkage::LinkOnce)
}
