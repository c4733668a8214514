//! What the text of the two modules says about inputs that are worth trying.

use interpreter::math::{Format, Libm};
use ir::{
    Attr, AttrKind, AttrList, AttrsId, CastOp, ConstId, Constant, EntityRef, Flags, FuncId,
    Function, Inst, InstId, Module, Name, Op, TypeId, Value,
};

use crate::input::Sort;
use crate::pair::changes::Changes;
use crate::pair::interface::{SOURCE, TARGET};
use crate::pair::names::is_interposable;
use crate::search::invent::Visible;

/// The most elements of one aggregate constant that are looked at.
const MOST_ELEMENTS: usize = 16;

#[derive(Default)]
pub(crate) struct Constants {
    pub ints: Vec<i128>,
    pub floats: Vec<(Format, u128)>,
    /// By constant of the module being read: whether it was added as an operand.
    added: Vec<bool>,
}

#[derive(Default)]
pub(crate) struct Dictionary {
    pub anywhere: Constants,
    /// Those of the changed blocks.
    pub near: Constants,
    /// What is loaded through pointers that may come from outside, with the offset if it is plain.
    pub loads: Vec<(Option<u32>, Sort)>,
    /// What unknown functions return.
    pub results: Vec<Sort>,
    /// The parameters of the source that are called.
    pub called_params: Vec<(FuncId, u32)>,
    pub visible: Visible,
    pub calls_pointers: bool,
    pub calls_unknown: bool,
    pub compares_pointers: bool,
    /// The integer constants that pointers are compared with.
    pub addresses: Vec<u128>,
    /// The constant offsets of `getelementptr`s.
    pub offsets: Vec<u32>,
    /// What `va_arg` reads.
    pub variadic: Vec<Sort>,
    /// The formats that integers are converted to.
    pub roundings: Vec<Format>,
    pub has_volatile: bool,
    /// Something is said to be dereferenceable, which LLVM takes to hold even past a call that may free.
    pub has_dereferenceable: bool,
    /// Some function works on many bytes at once.
    pub bulk: bool,
}

impl Dictionary {
    /// With `changes`, profiles count too. Without, the dictionary do not depend on any profile.
    pub fn new(modules: [&Module; 2], changes: Option<&Changes>) -> Self {
        let source = modules[SOURCE];
        let mut dictionary = Self::default();
        dictionary.anywhere.begin(source);
        for (id, function) in source.functions.iter() {
            dictionary.anywhere.add_attrs(source, &function.attrs);
            dictionary.has_dereferenceable |= says_dereferenceable(source, &function.attrs);
            for (inst_id, inst) in function.instructions() {
                dictionary.anywhere.add_inst(source, inst, changes.is_some());
                dictionary.add_use(source, function, inst);
                dictionary.add_traits(source, function, inst_id);
                if let (Some(_), Some(&Value::Arg(index))) = (inst.call(), inst.operands.first()) {
                    dictionary.called_params.push((id, index));
                }
            }
        }
        for init in source.variables.values().filter_map(|variable| variable.init) {
            dictionary.anywhere.add(source, init, 2);
        }
        if let Some(changes) = changes {
            dictionary.visible = Visible::of(modules, changes);
            for side in [SOURCE, TARGET] {
                let module = modules[side];
                dictionary.near.begin(module);
                for &(function, block) in &changes.blocks[side] {
                    let function = &module.functions[function];
                    for inst in function[block].insts.iter().map(|&id| &function[id]) {
                        dictionary.near.add_inst(module, inst, true);
                        if side == TARGET {
                            dictionary.add_use(module, function, inst);
                        }
                    }
                }
            }
            for function in modules[TARGET].functions.values() {
                dictionary.near.add_attrs(modules[TARGET], &function.attrs);
            }
        }
        dictionary.anywhere.dedup();
        dictionary.near.dedup();
        dedup(&mut dictionary.loads);
        dedup(&mut dictionary.results);
        dedup(&mut dictionary.called_params);
        dictionary
    }

    /// Adds the arguments at which the libm functions of `module` start to report range errors.
    pub fn add_range_edges(&mut self, module: &Module) {
        for (id, function) in
            module.functions.iter().filter(|(_, function)| function.is_declaration())
        {
            let libm = str::from_utf8(module.name_of(id)).ok().and_then(Libm::by_name);
            let format = Sort::of_type(module, function.result).and_then(Sort::format);
            if let (Some(libm), Some(format)) = (libm, format) {
                let edges =
                    [20000.0, -20000.0].into_iter().filter_map(|far| range_edge(libm, format, far));
                self.near.floats.extend(edges.map(|edge| (format, edge)));
            }
        }
    }

    #[inline]
    fn add_traits(&mut self, module: &Module, function: &Function, id: InstId) {
        let inst = &function[id];
        self.has_volatile |= inst.flags.contains(Flags::VOLATILE);
        self.has_dereferenceable |= [Name::DEREFERENCEABLE, Name::DEREFERENCEABLE_OR_NULL]
            .iter()
            .any(|&kind| inst.metadata.get(kind).is_some());
        let sort = || Sort::of_type(module, inst.ty);
        match &inst.op {
            Op::ICmp(_)
                if Sort::of_type(module, function.type_of(&module.ctx, inst.operands[0]))
                    .is_some_and(Sort::is_pointer) =>
            {
                self.compares_pointers = true;
                let mut constants = Constants::default();
                inst.operands
                    .iter()
                    .filter_map(|operand| operand.as_const())
                    .for_each(|id| constants.add(module, id, 2));
                self.addresses.extend(constants.ints.iter().map(|&address| address as u128));
            }
            Op::Gep { .. } if self.offsets.len() < MOST_ELEMENTS => {
                self.offsets.extend(base_and_offset(module, function, id.into()).1)
            }
            Op::VaArg => self.variadic.extend(sort()),
            Op::Cast(CastOp::SiToFp | CastOp::UiToFp | CastOp::FpTrunc) => {
                self.roundings.extend(sort().and_then(Sort::format))
            }
            Op::Call(call) | Op::Invoke(call) => {
                self.has_dereferenceable |=
                    !call.bundles.is_empty() || says_dereferenceable(module, &call.attrs)
            }
            _ => {}
        }
    }

    #[inline]
    fn add_use(&mut self, module: &Module, function: &Function, inst: &Inst) {
        if inst.call().is_some() {
            let callee = module.callee(inst);
            let name: &[u8] = callee.map_or(&[], |callee| module.name_of(callee));
            let is_bulk = |prefix: &&[u8]| name.starts_with(prefix);
            let exact = |callee: FuncId| {
                let callee = &module.functions[callee];
                !callee.is_declaration() && !is_interposable(callee.symbol.linkage)
            };
            self.bulk =
                self.bulk || [&b"llvm.mem"[..], b"mem", b"bcmp", b"str"].iter().any(is_bulk);
            self.calls_pointers |= callee.is_none();
            if !name.starts_with(b"llvm.") && !callee.is_some_and(exact) {
                self.calls_unknown = true;
                each_sort(module, inst.ty, 2, &mut |sort| self.results.push(sort));
            }
        } else if let Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } = inst.op {
            let (base, offset) = base_and_offset(module, function, inst.operands[0]);
            if !base.as_inst().is_some_and(|base| matches!(function[base].op, Op::Alloca { .. }))
                && base.as_const().is_none()
            {
                each_sort(module, inst.ty, 2, &mut |sort| self.loads.push((offset, sort)));
            }
        }
    }
}

/// The first argument between zero and `far` at which errno is set. `pow` gets the base 2.
fn range_edge(libm: Libm, format: Format, far: f64) -> Option<u128> {
    use interpreter::math::{ERANGE, add, ldexp};
    let fails = |x: u128| {
        let args = [format.from_f64(2.0), format.from_f64(2.0), x];
        libm.call(format, &args[3 - libm.arity()..]).errno == Some(ERANGE)
    };
    let (mut passing, mut failing) = (0, format.from_f64(far));
    if fails(passing) || !fails(failing) {
        return None;
    }
    for _ in 0..format.precision() + 16 {
        let middle = ldexp(format, add(format, passing, failing), -1);
        *(if fails(middle) { &mut failing } else { &mut passing }) = middle;
    }
    Some(failing)
}

fn says_dereferenceable(module: &Module, attrs: &AttrList) -> bool {
    let mut all = attrs.params().iter().chain([&attrs.result]).flat_map(|&set| &module.ctx[set]);
    all.any(|attr| {
        matches!(
            attr,
            Attr::Int(AttrKind::Dereferenceable | AttrKind::DereferenceableOrNull, _)
                | Attr::Type(..)
        )
    })
}

fn each_sort(module: &Module, ty: TypeId, depth: u32, visit: &mut impl FnMut(Sort)) {
    match Sort::of_type(module, ty) {
        Some(sort) => visit(sort),
        None if depth > 0 => {
            let count = module.ctx.element_count(ty).unwrap_or(0).min(MOST_ELEMENTS as u64);
            for element in (0..count).filter_map(|index| module.ctx.element_type(ty, index)) {
                each_sort(module, element, depth - 1, visit);
            }
        }
        None => {}
    }
}

/// Looks through one `getelementptr`.
fn base_and_offset(module: &Module, function: &Function, pointer: Value) -> (Value, Option<u32>) {
    let Module { ctx, layout, .. } = module;
    let Some(inst) = pointer.as_inst().map(|id| &function[id]) else { return (pointer, Some(0)) };
    let Op::Gep { source, .. } = inst.op else { return (pointer, Some(0)) };
    let offset = || {
        let mut indices = inst.operands[1..].iter().map(|index| ctx.as_u64(index.as_const()?));
        let mut offset = indices.next()??.checked_mul(layout.alloc_size(ctx, source)?)?;
        let mut ty = source;
        for index in indices {
            offset = offset.checked_add(member_offset(module, ty, index?)?)?;
            ty = ctx.element_type(ty, index?)?;
        }
        u32::try_from(offset).ok()
    };
    (inst.operands[0], offset())
}

/// The offset of a field or element.
pub(crate) fn member_offset(module: &Module, ty: TypeId, index: u64) -> Option<u64> {
    let Module { ctx, layout, .. } = module;
    match ctx.struct_body(ty) {
        Some(_) => layout.field_offset(ctx, ty, index.try_into().ok()?),
        None if ctx.lanes(ty).is_some() => {
            layout.store_size(ctx, ctx.scalar_type(ty))?.checked_mul(index)
        }
        None => layout.alloc_size(ctx, ctx.element_type(ty, index)?)?.checked_mul(index),
    }
}

fn dedup<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

impl Constants {
    /// Gets ready for the instructions of `module`.
    fn begin(&mut self, module: &Module) {
        self.added = vec![false; module.ctx.const_count()];
        self.ints.reserve(self.added.len().min(128));
    }

    fn add(&mut self, module: &Module, constant: ConstId, depth: u32) {
        let data = &module.ctx[constant];
        match &data.kind {
            Constant::Int(_) => {
                if let Some(value) = module.ctx.as_signed(constant) {
                    self.ints.push(value);
                }
            }
            Constant::WideInt(value) => {
                self.ints.extend(value.iter_u64_digits().next().map(|low| i128::from(low as i64)))
            }
            &Constant::Float(bits) => {
                self.floats.extend(
                    Sort::of_type(module, data.ty)
                        .and_then(Sort::format)
                        .map(|format| (format, bits)),
                );
            }
            kind if depth > 0 => {
                kind.operands()
                    .iter()
                    .take(MOST_ELEMENTS)
                    .for_each(|&part| self.add(module, part, depth - 1));
            }
            _ => {}
        }
    }

    fn add_attrs(&mut self, module: &Module, attrs: &AttrList) {
        let add_set = |set: AttrsId| {
            for attr in &module.ctx[set] {
                if let Attr::Range(low, high) = *attr {
                    self.add(module, low, 0);
                    self.add(module, high, 0);
                }
            }
        };
        let sets = attrs.params().iter().chain([&attrs.result]);
        sets.filter(|&&set| set != AttrsId::EMPTY).copied().for_each(add_set);
    }

    #[inline(always)]
    fn add_inst(&mut self, module: &Module, inst: &Inst, profiles: bool) {
        for constant in inst.operands.iter().filter_map(|operand| operand.as_const()) {
            if !std::mem::replace(&mut self.added[constant.index()], true) {
                self.add(module, constant, 1);
            }
        }
        if let Some(call) = inst.call() {
            self.add_attrs(module, &call.attrs);
            if profiles && let Some(profile) = module.ctx.value_profile(inst) {
                self.ints.extend(profile.entries.iter().map(|entry| i128::from(entry.0)));
            }
        }
    }

    fn dedup(&mut self) {
        dedup(&mut self.ints);
        self.floats.sort_unstable_by_key(|&(format, bits)| (format as u8, bits));
        self.floats.dedup();
    }
}
