//! Kernels: the small, independent functions that every family but `programs` consists of.
//!
//! A program is built bottom-up and kept defined, since one undefined step would spoil a long run.
//! A kernel is built top-down from its result, so that nearly all that it computes is used once, as
//! most rewrites require. It gets a parameter whenever it needs one, and may be undefined on some
//! inputs: whether a rewrite respects that is the question.
//!
//! Patterns arise from three habits, not from a list. Operands are shared, a constant is often
//! derived from an earlier one, and an expression is often an [echo](Kernel::echo) of another.

mod calls;
mod constants;
mod control;
mod debug;
mod echo;
mod library;
mod loops;
mod memory;
mod operations;
mod scalars;
mod statements;
mod vectors;

use ir::{
    Attr, AttrKind, BinaryOp, CastOp, Flags, FuncId, Function, Inst, Linkage, Op, Param, Type,
    TypeId, Value,
};
use smallvec::SmallVec;

pub(crate) use self::library::function_names;
use self::loops::Loop;
pub(super) use self::memory::AliasMetadata;
use self::memory::{Buffer, Place};
pub(crate) use self::operations::operation_names;
use self::operations::{Operation, Sort};
pub(crate) use self::statements::statement_names;
use super::body::Frame;
use super::effects::Footprint;
use super::value::Val;
use super::{FIRST_FUNCTION_RECORD, FUNCTION_RECORDS, FUNCTIONS, Generator, STATEMENTS};
use crate::aim::Family;
use crate::features::Feature;
use crate::opcodes::possible_flags;

/// What one kernel has much of, so that its parts often happen to agree.
#[derive(Clone)]
struct Style {
    family: Family,
    /// The type that it mostly computes in.
    main: TypeId,
    /// An integer type of another width, and a float type.
    other: TypeId,
    float: TypeId,
    result: TypeId,
    favourites: SmallVec<[Operation; 6]>,
    /// The percentages of the flags that are set, of those for fast-math, and of `noundef` parameters.
    flags: u64,
    fast_math: u64,
    noundef: u64,
}

/// A value that the current block can use.
#[derive(Clone, Copy)]
struct Available {
    value: Value,
    /// Whether it still has to reach the result, or else be observed.
    pending: bool,
}

struct Kernel<'a, 'g> {
    g: &'a mut Generator<'g>,
    style: Style,
    /// Oldest first. A scope is a length of this list.
    values: Vec<Available>,
    numbers: SmallVec<[u64; 8]>,
    floats: SmallVec<[f64; 4]>,
    buffers: Vec<Buffer>,
    /// Each access so far, with its result if it is a load.
    places: Vec<(Place, Option<Value>)>,
    loops: Vec<Loop>,
    /// The percentage of leaves that are loads.
    loads: u64,
    /// Whether it is a part of a program, which can take no more parameters and must stay defined.
    is_guest: bool,
}

impl Generator<'_> {
    pub(super) fn build_kernels(&mut self, family: Family) {
        for slot in 0..FUNCTIONS {
            let record = FIRST_FUNCTION_RECORD + slot * FUNCTION_RECORDS;
            if slot > 0 && self.tape.record(record).is_none() || slot >= family.kernels() {
                continue;
            }
            self.rng = self.tape.rng(record);
            let style = self.style(family);
            let records = record + 3..record + 3 + STATEMENTS;
            let id = self.kernel(style, records, &format!("f{slot}"), |kernel| kernel.body(record));
            if self.rng.chance(if self.config.aim.favours("twin") { 50 } else { 1 }) {
                self.twin(id);
            }
        }
        // Such a module cannot share a start of the optimizer.
        if self.config.aim.favours("debug-info") || self.uses(Feature::DebugInfo, 20) {
            self.add_debug_info();
        }
    }

    /// A statement of a program: an expression over its values.
    pub(super) fn expression(&mut self) -> Option<()> {
        let val =
            self.take(|val| val.ty.is_int() || val.ty.is_float()).filter(|_| !self.standalone)?;
        let main = self.type_id(val.ty);
        let style = Style { main, ..self.style(Family::Peepholes) };
        let mut kernel = Kernel { is_guest: true, ..Kernel::new(self, style) };
        kernel.owe(val.value);
        let value = kernel.conclude(0, main, 2);
        self.offer(Val::new(value, val.ty).poison_if(true));
        Some(())
    }

    /// Adds the function that `build` fills. It learns its type as it goes.
    fn kernel(
        &mut self,
        style: Style,
        records: std::ops::Range<usize>,
        name: &str,
        build: impl FnOnce(&mut Kernel),
    ) -> FuncId {
        let (result, signature) =
            (style.result, self.module.ctx.function_type(style.result, &[], false));
        let function = Function::new(&self.module.ctx, ir::Symbol::default(), signature);
        let outer = std::mem::replace(&mut self.frame, Frame::new(0, function, Footprint::ANY));
        self.frame.records = records;
        build(&mut Kernel::new(self, style));
        let mut function = std::mem::replace(&mut self.frame, outer).function;
        let params: SmallVec<[_; 8]> = function.params.iter().map(|param| param.ty).collect();
        function.signature = self.module.ctx.function_type(result, &params, false);
        function.symbol = ir::Symbol::new(self.module.fresh_name(name), Linkage::External);
        self.module.add_function(function)
    }

    /// Adds a copy of a function, which may differ in one detail.
    fn twin(&mut self, id: FuncId) {
        let mut copy = self.module.functions[id].clone();
        copy.symbol.name = Some(self.module.fresh_name("twin"));
        let copy = self.module.add_function(copy);
        if self.rng.chance(50) {
            crate::mutate::mutate_function(&mut self.module, copy, self.rng.bits(), self.llvm);
        }
    }

    fn style(&mut self, family: Family) -> Style {
        let ((lead, favourites), rng) = (self.favourite_operations(family), &mut self.rng);
        let in_registers = matches!(family, Family::Peepholes | Family::Branches);
        let widths: &[(u32, u32)] = if in_registers {
            &[(32, 8), (36, 32), (12, 64), (8, 16), (5, 4), (1, 2), (1, 5), (1, 33), (1, 128)]
        } else {
            &[(2, 8), (2, 16), (7, 32), (2, 64)]
        };
        let width = rng.weighted(widths);
        let other = Some(rng.pick(&[8, 8, 16, 32, 32, 64])).filter(|&other| other != width);
        let ctx = &mut self.module.ctx;
        let (int, other) =
            (ctx.int_type(width), ctx.int_type(other.unwrap_or(if width == 32 { 8 } else { 32 })));
        let float = rng.weighted(&[(5, TypeId::FLOAT), (5, TypeId::DOUBLE), (1, TypeId::HALF)]);
        let scalar =
            if lead.wants_floats() && (in_registers || rng.chance(60)) { float } else { int };
        let vectors = match family {
            _ if in_registers && lead.sort == Sort::Vector => 100,
            Family::Vectors => 70,
            Family::Peepholes => 8,
            Family::Memory => 5,
            _ => 0,
        };
        let main = if rng.chance(vectors) {
            let len = rng.pick(&[2, 2, 4, 4, 4, 8, 3]);
            let scalable = family == Family::Vectors
                && self.llvm >= 19
                && len != 3
                && self.uses(Feature::Scalable, 50);
            self.module.ctx.intern_type(Type::Vector { len, element: scalar, scalable })
        } else {
            scalar
        };
        let result = match lead.sort {
            Sort::Bool if self.rng.chance(60) => shaped(&mut self.module.ctx, main, TypeId::I1),
            Sort::Pointer if family == Family::Peepholes => TypeId::PTR,
            Sort::Lane => scalar,
            _ => match self.rng.below(20) {
                0..=2 if in_registers => shaped(&mut self.module.ctx, main, TypeId::I1),
                3 => shaped(&mut self.module.ctx, main, other),
                _ => main,
            },
        };
        let fast_math = if self.config.without.has("fast-math") {
            0
        } else {
            self.rng.pick(&[0, 0, 0, 20, 50])
        };
        let (flags, noundef) = (self.rng.pick(&[0, 15, 30, 60]), self.rng.pick(&[0, 0, 50, 100]));
        Style { family, main, other, float, result, favourites, flags, fast_math, noundef }
    }
}

/// `scalar`, or a vector of it if `shape` is a vector.
fn shaped(ctx: &mut ir::Context, shape: TypeId, scalar: TypeId) -> TypeId {
    ctx.lanes(shape).map_or(scalar, |(len, scalable)| {
        ctx.intern_type(Type::Vector { len, element: scalar, scalable })
    })
}

impl<'a, 'g> Kernel<'a, 'g> {
    fn new(g: &'a mut Generator<'g>, style: Style) -> Self {
        let (values, numbers, floats, buffers, places, loops) = Default::default();
        Self {
            g,
            style,
            values,
            numbers,
            floats,
            buffers,
            places,
            loops,
            loads: 0,
            is_guest: false,
        }
    }

    fn body(&mut self, record: usize) {
        self.g.rng = self.g.tape.rng(record + 1);
        let (family, result) = (self.style.family, self.style.result);
        if family == Family::Peepholes
            && self.is_float(result)
            && self.lanes(result).is_none()
            && self.wants_strict()
        {
            return self.strict_body();
        }
        if matches!(family, Family::Vectors | Family::Loops) {
            self.choose_processor();
        }
        let (statements, depth) = family.size(&mut self.g.rng);
        if family == Family::Loops {
            self.counted_loop();
        }
        self.statements(
            statements.max((family != Family::Loops && self.wants_statements()).into()),
        );
        self.g.rng = self.g.tape.rng(record + 2);
        self.leave_function(0, depth);
    }

    fn leave_function(&mut self, scope: usize, depth: u32) {
        let result = self.conclude(scope, self.style.result, depth);
        self.g.builder().ret(Some(result));
    }

    /// Cost models decide what is vectorized, and depend on the processor.
    fn choose_processor(&mut self) {
        if self.g.target.is_usual() && self.chance(50) {
            let (cpu, ctx) =
                (self.g.rng.pick(&["x86-64-v2", "x86-64-v3", "x86-64-v4"]), &mut self.g.module.ctx);
            let attr = Attr::String(ctx.intern_name("target-cpu"), ctx.intern_name(cpu));
            self.g.frame.function.attrs.function = ctx.intern_attrs([attr]);
        }
    }

    fn chance(&mut self, percent: u64) -> bool {
        self.g.rng.chance(percent)
    }

    /// As [`Self::chance`], but mostly true if this part is aimed at, and never if it is left out.
    fn chance_of(&mut self, part: &str, percent: u64) -> bool {
        let config = self.g.config;
        self.chance(if config.aim.favours(part) { 70 } else { percent })
            && !config.without.has(part)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        self.g.rng.pick(items)
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.g.frame.function.type_of(&self.g.module.ctx, value)
    }

    fn lanes(&self, ty: TypeId) -> Option<(u32, bool)> {
        self.g.module.ctx.lanes(ty)
    }

    fn scalar(&self, ty: TypeId) -> TypeId {
        self.g.module.ctx.scalar_type(ty)
    }

    fn shaped(&mut self, shape: TypeId, scalar: TypeId) -> TypeId {
        shaped(&mut self.g.module.ctx, shape, scalar)
    }

    fn is_float(&self, ty: TypeId) -> bool {
        self.g.module.ctx.float_kind(self.scalar(ty)).is_some()
    }

    /// The bits of a scalar or of one lane.
    fn width(&self, ty: TypeId) -> u32 {
        match self.g.module.ctx[self.scalar(ty)] {
            Type::Int(width) => width,
            Type::Float(kind) => kind.bits(),
            _ => self.g.target.pointer_bits,
        }
    }

    /// The kernel's usual integer type, in the shape of `shape`.
    fn int_like(&mut self, shape: TypeId) -> TypeId {
        let Style { main, other, .. } = self.style;
        let scalar = if self.is_float(main) || self.width(main) == 1 || self.chance(12) {
            other
        } else {
            self.scalar(main)
        };
        self.shaped(shape, scalar)
    }

    fn float_like(&mut self, shape: TypeId) -> TypeId {
        self.shaped(shape, self.style.float)
    }

    fn parameter(&mut self, ty: TypeId, attrs: impl IntoIterator<Item = Attr>) -> Value {
        let noundef = self.chance(self.style.noundef).then_some(Attr::Flag(AttrKind::NoUndef));
        let (function, attrs) = (
            &mut self.g.frame.function,
            self.g.module.ctx.intern_attrs(attrs.into_iter().chain(noundef)),
        );
        function.attrs.set_param(function.params.len(), attrs);
        function.params.push(Param { ty, name: None });
        Value::Arg(function.params.len() as u32 - 1)
    }

    fn is_available(&self, value: Value) -> bool {
        !matches!(value, Value::Inst(_)) || self.values.iter().any(|known| known.value == value)
    }

    /// Makes a value available.
    fn note(&mut self, value: impl Into<Value>) -> Value {
        let value = value.into();
        self.values.push(Available { value, pending: false });
        value
    }

    /// Makes a value available, and sees to it that it is used.
    fn owe(&mut self, value: Value) {
        self.values.push(Available { value, pending: true });
    }

    /// Adds an instruction just as it is.
    fn push(&mut self, inst: Inst) -> Value {
        let id = self.g.builder().push(inst);
        self.note(id)
    }

    /// Adds an instruction with some of the flags that it can have.
    fn emit<const N: usize>(&mut self, op: Op, ty: TypeId, operands: [Value; N]) -> Value {
        let flags = self.flags_for(&op, ty);
        self.push(Inst::new(op, ty, operands).with_flags(flags))
    }

    fn flags_for(&mut self, op: &Op, ty: TypeId) -> Flags {
        let possible = match op {
            Op::Select | Op::Call(_) if self.is_float(ty) => Flags::NNAN | Flags::NINF | Flags::NSZ,
            _ => possible_flags(op, self.g.llvm) - Flags::VOLATILE,
        };
        let is_float = possible.intersects(Flags::FAST);
        // These fail on most inputs.
        let rare = possible.intersects(Flags::SAMESIGN | Flags::DISJOINT | Flags::EXACT);
        let percent =
            if is_float { self.style.fast_math } else { self.style.flags / (1 + u64::from(rare)) };
        let flags: Flags = possible.iter().filter(|_| self.g.rng.chance(percent)).collect();
        // The other fast-math flags leave most differences undecided, but a crash shows all the same.
        if is_float && self.chance(percent / 8) {
            flags
                | self.pick(&[
                    Flags::FAST,
                    Flags::REASSOC,
                    Flags::ARCP,
                    Flags::CONTRACT,
                    Flags::AFN,
                ])
        } else {
            flags
        }
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), self.type_of(left), [left, right])
    }

    /// An operation without flags, on an integer and a number.
    fn plain(&mut self, op: BinaryOp, left: Value, number: u64) -> Value {
        let ty = self.type_of(left);
        let right = self.int(ty, number);
        self.push(Inst::new(Op::Binary(op), ty, [left, right]))
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.emit(Op::Select, self.type_of(then), [condition, then, otherwise])
    }

    fn intrinsic(&mut self, name: &'static str, ty: TypeId, args: &[Value]) -> Value {
        let call = self.g.intrinsic(name, ty, args);
        let op = self.g.frame.function[call].op.clone();
        self.g.frame.function[call].flags = self.flags_for(&op, ty);
        self.note(call)
    }

    /// A number in another type of the same shape.
    fn convert(&mut self, value: Value, to: TypeId) -> Value {
        use CastOp::*;
        let from = self.type_of(value);
        let narrows = self.width(to) < self.width(from);
        let op = match (self.is_float(from), self.is_float(to)) {
            _ if from == to => return value,
            (false, false) if narrows => Trunc,
            (false, false) => self.pick(&[ZExt, SExt]),
            (false, true) => self.pick(&[SiToFp, UiToFp]),
            (true, false) => self.pick(&[FpToSi, FpToUi]),
            (true, true) if narrows => FpTrunc,
            (true, true) => FpExt,
        };
        self.push(Inst::new(Op::Cast(op), to, [value]))
    }

    /// An expression of up to `depth` levels of operations.
    fn tree(&mut self, ty: TypeId, depth: u32) -> Value {
        depth
            .checked_sub(1)
            .and_then(|below| self.operation(ty, below))
            .unwrap_or_else(|| self.leaf(ty))
    }

    /// As [`Self::tree`], of any depth up to that.
    fn shrub(&mut self, ty: TypeId, depth: u32) -> Value {
        let depth = self.g.rng.between(0, depth.into()) as u32;
        self.tree(ty, depth)
    }

    /// A value that is there already, a load, or a new parameter.
    fn leaf(&mut self, ty: TypeId) -> Value {
        let has_type = |this: &Self, index: &usize| this.type_of(this.values[*index].value) == ty;
        let pending = (0..self.values.len())
            .rfind(|index| self.values[*index].pending && has_type(self, index));
        if let Some(index) = pending.filter(|_| self.chance(75)) {
            self.values[index].pending = false;
            return self.values[index].value;
        }
        if self.chance(self.loads)
            && let Some(value) = self.load(ty)
        {
            return value;
        }
        let is_lane = self.lanes(ty).is_none() && ty != TypeId::PTR && self.loads == 0;
        if self.style.family == Family::Vectors
            && is_lane
            && self.chance(45)
            && let Some(lane) = self.extraction(ty, 0)
        {
            return lane;
        }
        let computed: SmallVec<[_; 8]> =
            (0..self.values.len()).filter(|index| has_type(self, index)).collect();
        if !computed.is_empty() && (self.is_guest || self.chance(22)) {
            let index = self.pick(&computed);
            return self.values[index].value;
        }
        let params = (0..).zip(&self.g.frame.function.params).filter(|(_, param)| param.ty == ty);
        let params: SmallVec<[_; 4]> = params.map(|(index, _)| Value::Arg(index)).collect();
        match params.len() {
            _ if self.is_guest => self.constant(ty),
            count if self.chance([100, 40, 15, 0][count.min(3)]) => self.new_input(ty),
            _ => self.pick(&params),
        }
    }

    /// A parameter, of which something may be promised.
    fn new_input(&mut self, ty: TypeId) -> Value {
        let promises = self.g.uses(Feature::Claims, 25);
        let promise = match self.g.module.ctx[ty] {
            _ if !promises => None,
            Type::Int(4..=64) if self.g.llvm >= 19 => {
                let (low, span) = (self.number(self.width(ty)), self.pick(&[2, 4, 7, 15]));
                Some(Attr::Range(self.int_id(ty, low), self.int_id(ty, low.wrapping_add(span))))
            }
            Type::Float(_) if self.g.llvm >= 17 => {
                Some(Attr::Int(AttrKind::NoFpClass, self.float_classes().max(1)))
            }
            _ => None,
        };
        self.parameter(ty, promise)
    }

    /// What to combine with `first`: a constant, a leaf, an echo of it, or another expression.
    fn partner(&mut self, first: Value, depth: u32) -> Value {
        let ty = self.type_of(first);
        match self.g.rng.below(20) {
            // Rewrites of vectors mostly want two operands that were made alike.
            0..=5 if self.style.family == Family::Vectors => self.echo(first),
            0..=8 if self.width(ty) > 1 => self.constant(ty),
            0..=3 | 9..=10 if depth > 0 => self.echo(first),
            4..=8 | 11..=13 => self.tree(ty, depth.min(1)),
            14 => self.tree(ty, depth),
            _ => match self.leaf(ty) {
                same if same == first && self.chance(70) => self.leaf(ty),
                other => other,
            },
        }
    }

    /// A value into which all that is pending since `scope` has gone, unless it was stored in the output.
    fn conclude(&mut self, scope: usize, ty: TypeId, depth: u32) -> Value {
        let is_owed = self.values[scope..].iter().any(|known| known.pending);
        let mut sum = (depth > 0 || !is_owed).then(|| self.tree(ty, depth));
        for index in scope..self.values.len() {
            if !std::mem::take(&mut self.values[index].pending) {
                continue;
            }
            let value = self.values[index].value;
            let from = self.type_of(value);
            let fits = self.lanes(from) == self.lanes(ty)
                && self.width(from) <= self.width(ty)
                && (self.is_float(ty) || !self.is_float(from));
            if !fits || [from, ty].contains(&TypeId::PTR) {
                self.observe(value);
                continue;
            }
            let (value, op) = (self.convert(value, ty), self.combiner(ty));
            sum = Some(
                sum.map_or(value, |sum| self.push(Inst::new(Op::Binary(op), ty, [sum, value]))),
            );
        }
        sum.unwrap_or_else(|| self.leaf(ty))
    }

    /// An operation that loses little of either operand.
    fn combiner(&mut self, ty: TypeId) -> BinaryOp {
        use BinaryOp::*;
        self.pick(match self.width(ty) {
            _ if self.is_float(ty) => &[FAdd, FSub],
            1 => &[Xor],
            _ => &[Add, Sub, Xor],
        })
    }

    /// Stores a value in the output.
    fn observe(&mut self, mut value: Value) {
        if let Some((_, true)) = self.lanes(self.type_of(value)) {
            value = self.extract(value);
        }
        let slot = self.g.output_slot(self.size_of(self.type_of(value)));
        self.g.builder().store(value, slot.into(), 8);
    }

    /// Observes what is pending since `scope`, and forgets all that was made since.
    fn close(&mut self, scope: usize) {
        for index in scope..self.values.len() {
            if self.values[index].pending {
                self.observe(self.values[index].value);
            }
        }
        self.values.truncate(scope);
    }
}
