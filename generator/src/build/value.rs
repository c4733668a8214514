//! The values that a body can use, and what is known about them.

use ir::{CastOp, ConstId, FloatKind, TypeId, Value};

use super::Generator;
use crate::features::{Feature, Features};
use crate::numbers::{self, mask};
use crate::rng::Rng;
use crate::target::Target;

/// The type of a [`Val`]. Pointers and structs are kept apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ty {
    Int(u32),
    Float(FloatKind),
    /// A vector of integers.
    Vector {
        lanes: u32,
        width: u32,
    },
}

impl Ty {
    pub const BOOL: Self = Self::Int(1);
    pub const I8: Self = Self::Int(8);
    pub const I32: Self = Self::Int(32);
    pub const I64: Self = Self::Int(64);
    pub const DOUBLE: Self = Self::Float(FloatKind::Double);

    /// The bits of a scalar or of one lane.
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Vector { width, .. } => width,
            Self::Float(kind) => kind.bits(),
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Self::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Whether it is an integer that fills its bytes, so that they can be read at another type.
    pub fn is_word(self) -> bool {
        matches!(self, Self::Int(8 | 16 | 32 | 64))
    }

    pub fn bytes(self) -> u64 {
        let lanes = if let Self::Vector { lanes, .. } = self { lanes } else { 1 };
        (self.width() * lanes).div_ceil(8).into()
    }

    /// The bound of an integer about which nothing is known.
    pub fn unbounded(self) -> u64 {
        mask(self.width())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Val {
    pub value: Value,
    pub ty: Ty,
    /// An integer is at most this, unsigned. Above 64 bits, `u64::MAX` stands for no bound.
    pub max: u64,
    /// Two values that it is likely to take, at the ends of its range. They are guesses, used to
    /// compare it with constants that matter. For a float they are the bits of an `f64`.
    pub edges: [u64; 2],
    /// Whether it may be undef or poison, or depend on another choice. Such a value is kept from
    /// whatever would make that undefined behaviour.
    pub maybe_poison: bool,
    pub used: bool,
}

impl Val {
    /// A value about which nothing is known.
    pub fn new(value: impl Into<Value>, ty: Ty) -> Self {
        let edges = if ty.is_float() { [0, 1f64.to_bits()] } else { [0, ty.unbounded()] };
        let (value, max) = (value.into(), ty.unbounded());
        Self { value, ty, max, edges, maybe_poison: false, used: false }
    }

    pub fn poison_if(self, maybe_poison: bool) -> Self {
        Self { maybe_poison: self.maybe_poison || maybe_poison, ..self }
    }

    pub fn is_bounded(&self) -> bool {
        self.ty.is_int() && self.max < self.ty.unbounded()
    }

    pub fn is_non_negative(&self) -> bool {
        self.ty.is_int() && self.max <= self.ty.unbounded() / 2
    }
}

/// The few types and numbers that one module favours, so that its parts often happen to agree.
pub(super) struct Palette {
    pub ints: [Ty; 3],
    pub floats: [Ty; 2],
    pub vector: Ty,
    numbers: [u64; 3],
}

impl Palette {
    pub fn draw(rng: &mut Rng, features: Features, target: &Target) -> Self {
        let odd = rng.pick(&[2, 3, 4, 7, 13, 24, 33, 63, 65, 128]);
        let third = rng.pick(&[8, 16, 32, 64]);
        let floats = [FloatKind::Float, FloatKind::Double, FloatKind::Double, target.long_double];
        Self {
            ints: [
                rng.pick(&[32, 32, 32, 64, 64, 8]),
                rng.pick(&[8, 8, 16, 32, 64]),
                if features.has(Feature::OddWidths) { odd } else { third },
            ]
            .map(Ty::Int),
            floats: [rng.pick(&floats), rng.pick(&floats)].map(Ty::Float),
            vector: Ty::Vector { lanes: rng.pick(&[2, 4]), width: rng.pick(&[8, 16, 32]) },
            numbers: [rng.below(4), numbers::integer(rng, 8), numbers::integer(rng, 64)],
        }
    }
}

impl Generator<'_> {
    pub(super) fn type_id(&mut self, ty: Ty) -> TypeId {
        let ctx = &mut self.module.ctx;
        match ty {
            Ty::Int(width) => ctx.int_type(width),
            Ty::Float(FloatKind::Double) => TypeId::DOUBLE,
            Ty::Float(kind) => ctx.intern_type(ir::Type::Float(kind)),
            Ty::Vector { lanes, width } => {
                let element = ctx.int_type(width);
                ctx.vector_type(lanes, element)
            }
        }
    }

    pub(super) fn int_type(&mut self) -> Ty {
        self.palette.ints[self.rng.pick(&[0, 0, 0, 1, 2])]
    }

    pub(super) fn float_type(&mut self) -> Ty {
        self.rng.pick(&self.palette.floats)
    }

    /// `float`, `double` or `long double`, whatever the palette has.
    pub(super) fn c_float_type(&mut self) -> Ty {
        Ty::Float(self.rng.pick(&[FloatKind::Float, FloatKind::Double, self.target.long_double]))
    }

    pub(super) fn any_type(&mut self) -> Ty {
        if self.uses(Feature::Floats, self.focus.floats) {
            self.float_type()
        } else if self.uses(Feature::Vectors, 20) {
            self.palette.vector
        } else if self.rng.chance(10) {
            Ty::BOOL
        } else {
            self.int_type()
        }
    }

    /// The type of `size_t`.
    pub(super) fn size_type(&self) -> Ty {
        Ty::Int(self.target.pointer_bits)
    }

    /// A number for [`Self::constant`].
    pub(super) fn number(&mut self, ty: Ty) -> u64 {
        match ty {
            Ty::Float(_) => numbers::float(&mut self.rng).to_bits(),
            _ if self.rng.chance(30) => self.rng.pick(&self.palette.numbers) & ty.unbounded(),
            _ => numbers::integer(&mut self.rng, ty.width()),
        }
    }

    /// The constant for a number: the bits of an integer or of an `f64`, or a vector's first lane.
    pub(super) fn constant_id(&mut self, ty: Ty, number: u64) -> ConstId {
        let id = self.type_id(ty);
        match ty {
            Ty::Int(_) => self.module.ctx.signed_int(id, (number as i64).into()),
            Ty::Float(kind) => {
                self.module.ctx.float_bits(id, numbers::float_bits(kind, f64::from_bits(number), 0))
            }
            Ty::Vector { lanes, width } => {
                // Odd numbers count up from lane to lane; even ones make a splat.
                let lane = |index: u32| number.wrapping_add(u64::from(index) * (number & 1));
                let lanes: Vec<_> =
                    (0..lanes).map(|index| self.constant_id(Ty::Int(width), lane(index))).collect();
                self.module.ctx.aggregate(id, &lanes)
            }
        }
    }

    pub(super) fn constant(&mut self, ty: Ty, number: u64) -> Val {
        let val = Val::new(self.constant_id(ty, number), ty);
        match ty {
            Ty::Int(65..) if (number as i64) < 0 => Val { edges: [number; 2], ..val },
            Ty::Int(width) => {
                Val { max: number & mask(width), edges: [number & mask(width); 2], ..val }
            }
            _ => Val { edges: [number; 2], ..val },
        }
    }

    pub(super) fn int(&mut self, ty: Ty, number: u64) -> Value {
        self.constant_id(ty, number).into()
    }

    pub(super) fn any_constant(&mut self, ty: Ty) -> Val {
        let number = self.number(ty);
        self.constant(ty, number)
    }

    /// Whether the case has undef or poison at all.
    pub(super) fn makes_poison(&self) -> bool {
        self.has(Feature::Undef) || self.has(Feature::Poison) || self.has(Feature::Claims)
    }

    /// `undef` or `poison`, whichever the case has.
    pub(super) fn indefinite_id(&mut self, ty: TypeId) -> ConstId {
        let poison = self.rng.chance(35) || !self.has(Feature::Undef);
        if poison && (self.has(Feature::Poison) || self.has(Feature::Claims)) && self.llvm >= 12 {
            self.module.ctx.poison(ty)
        } else {
            self.module.ctx.undef(ty)
        }
    }

    pub(super) fn indefinite(&mut self, ty: Ty) -> Val {
        let id = self.type_id(ty);
        Val::new(self.indefinite_id(id), ty).poison_if(true)
    }

    /// Makes a value available to later statements, and to be observed if none uses it.
    pub(super) fn offer(&mut self, val: Val) {
        self.frame.values.push(Val { used: false, ..val });
    }

    /// Uses an available value that is `wanted`. The newest unused one is the favourite, which
    /// makes chains of operations.
    pub(super) fn take(&mut self, wanted: impl Fn(&Val) -> bool) -> Option<Val> {
        let values = &mut self.frame.values;
        let any = self.rng.find(values, &wanted)?;
        let fresh =
            self.rng.chance(60).then(|| values.iter().rposition(|val| !val.used && wanted(val)));
        let val = &mut values[fresh.flatten().unwrap_or(any)];
        // Using a value can lose most of it, so some are observed whole as well.
        val.used |= self.rng.chance(85);
        Some(*val)
    }

    /// A value of that type, converted from another if need be. It may be poison only if `allow_poison`.
    pub(super) fn operand(&mut self, ty: Ty, allow_poison: bool) -> Val {
        let usable = |val: &Val| allow_poison || !val.maybe_poison;
        if self.rng.chance(85)
            && let Some(val) = self.take(|val| val.ty == ty && usable(val))
        {
            return val;
        }
        match self
            .take(|val| usable(val) && (val.ty.is_int() || val.ty.is_float() && ty.is_float()))
        {
            Some(val) => self.convert(val, ty),
            None => self.any_constant(ty),
        }
    }

    /// An operand to go with `left`. It is rarely `left` itself, which makes most operations trivial.
    pub(super) fn second_operand(&mut self, left: &Val, allow_poison: bool) -> Val {
        let right = self.operand(left.ty, allow_poison);
        if right.value == left.value && self.rng.chance(85) {
            self.any_constant(left.ty)
        } else {
            right
        }
    }

    /// A parameter, whose value is the most likely of all to differ from run to run.
    pub(super) fn input(&mut self, wanted: impl Fn(Ty) -> bool) -> Option<Val> {
        self.take(|val| matches!(val.value, Value::Arg(_)) && !val.maybe_poison && wanted(val.ty))
    }

    /// An integer of any width above one.
    pub(super) fn int_operand(&mut self, allow_poison: bool) -> Val {
        self.take(|val| matches!(val.ty, Ty::Int(2..)) && (allow_poison || !val.maybe_poison))
            .unwrap_or_else(|| {
                let ty = self.int_type();
                self.operand(ty, allow_poison)
            })
    }

    /// Turns an integer into any type, or a float into another float.
    pub(super) fn convert(&mut self, val: Val, to: Ty) -> Val {
        let signed = self.rng.chance(45);
        match (val.ty, to) {
            _ if val.ty == to => val,
            (_, Ty::Int(_)) => self.resize(val, to, signed),
            (_, Ty::Vector { .. }) => self.vector_from(val, to),
            (Ty::Float(_), _) => {
                let op = if to.width() < val.ty.width() { CastOp::FpTrunc } else { CastOp::FpExt };
                Val { edges: val.edges, ..self.cast(op, val, to) }
            }
            _ => self.int_to_float(val, to, signed),
        }
    }

    pub(super) fn cast(&mut self, op: CastOp, val: Val, to: Ty) -> Val {
        let id = self.type_id(to);
        Val::new(self.builder().cast(op, val.value, id), to).poison_if(val.maybe_poison)
    }

    pub(super) fn select(&mut self, condition: Val, then: Val, otherwise: Val) -> Val {
        let value = self.builder().select(condition.value, then.value, otherwise.value);
        let edges = match (then.maybe_poison, otherwise.maybe_poison) {
            (true, false) => otherwise.edges,
            (false, true) => then.edges,
            _ => [then.edges[0], otherwise.edges[1]],
        };
        let maybe_poison = condition.maybe_poison || then.maybe_poison || otherwise.maybe_poison;
        Val { value, max: then.max.max(otherwise.max), edges, maybe_poison, ..then }
    }
}
