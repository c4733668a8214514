//! Calls to libm at the edges of its domains and ranges, with errno read afterwards.

use std::f64::consts::{LN_2, LOG10_2};

use ir::{FloatKind, InstId, Location, MemoryEffects, ModRef, TypeId, Value};

use super::Generator;
use super::signature::Lookalike;
use super::value::{Ty, Val};
use crate::features::Feature;
use crate::numbers;

/// Where a function begins to set errno.
#[derive(Clone, Copy)]
enum Edges {
    /// At these arguments, in every format.
    Fixed(&'static [f64]),
    /// Where `2^(x / scale)` leaves the format.
    Exponential { scale: f64 },
    /// Where `e^|x| / 2` overflows.
    Hyperbolic,
}

const UNIT: Edges = Edges::Fixed(&[1.0, -1.0]);
const ZERO: Edges = Edges::Fixed(&[0.0, -0.0]);
const INFINITE: Edges = Edges::Fixed(&[f64::INFINITY, f64::NEG_INFINITY]);

/// The functions of one argument.
const FUNCTIONS: &[(&str, Edges)] = &[
    ("acos", UNIT),
    ("asin", UNIT),
    ("acosh", UNIT),
    ("atanh", UNIT),
    ("log1p", UNIT),
    ("cos", INFINITE),
    ("sin", INFINITE),
    ("tan", INFINITE),
    ("sqrt", ZERO),
    ("log", ZERO),
    ("log2", ZERO),
    ("log10", ZERO),
    ("logb", Edges::Fixed(&[0.0, -0.0, f64::INFINITY])),
    ("exp", Edges::Exponential { scale: LN_2 }),
    ("exp2", Edges::Exponential { scale: 1.0 }),
    ("exp10", Edges::Exponential { scale: LOG10_2 }),
    ("expm1", Edges::Exponential { scale: LN_2 }),
    ("cosh", Edges::Hyperbolic),
    ("sinh", Edges::Hyperbolic),
];

/// The powers of two at which a result of the format overflows, becomes subnormal, and rounds to zero.
fn exponent_limits(ty: Ty) -> [f64; 3] {
    match ty {
        Ty::Float(FloatKind::Float) => [128.0, -126.0, -150.0],
        Ty::Float(FloatKind::X86Fp80) => [16384.0, -16382.0, -16446.0],
        Ty::Float(FloatKind::Fp128) => [16384.0, -16382.0, -16495.0],
        _ => [1024.0, -1022.0, -1075.0],
    }
}

/// Bases for `pow`, each with its binary logarithm.
const BASES: &[(f64, f64)] = &[
    (1.0, 0.0),
    (2.0, 1.0),
    (2.0, 1.0),
    (10.0, 1.0 / LOG10_2),
    (255.0, 7.994353436858858),
    (256.0, 8.0),
    (300.0, 8.228818690495881),
    (0.5, -1.0),
    (-2.0, 1.0),
    (0.0, 1.0),
];

impl Generator<'_> {
    /// The name of a function at that precision.
    fn libm_name(&mut self, base: &str, ty: Ty) -> String {
        let long =
            Ty::Float(self.target.long_double) == ty && (ty != Ty::DOUBLE || self.rng.chance(50));
        let suffix = match ty {
            _ if long => "l",
            Ty::DOUBLE => "",
            _ => "f",
        };
        [base, suffix].concat()
    }

    /// A name from the library that has this type.
    pub(super) fn library_name(&mut self, lookalike: Lookalike) -> String {
        match lookalike {
            Lookalike::Libm(ty) => {
                let base = self.rng.pick(FUNCTIONS).0;
                self.libm_name(base, ty)
            }
            Lookalike::Memcmp => self.rng.pick(&["memcmp", "bcmp"]).to_owned(),
        }
    }

    /// A constant at, or close to, a point where errno changes.
    fn edge_constant(&mut self, ty: Ty, edges: Edges) -> Val {
        let Ty::Float(kind) = ty else { unreachable!("libm works on floats") };
        let [overflow, subnormal, underflow] = exponent_limits(ty);
        let edge = match edges {
            _ if self.rng.chance(12) => numbers::float(&mut self.rng),
            Edges::Fixed(points) => self.rng.pick(points),
            Edges::Exponential { scale } => {
                self.rng.pick(&[
                    overflow,
                    overflow,
                    underflow,
                    underflow + 1.0,
                    underflow + 0.75,
                    subnormal,
                ]) * scale
            }
            Edges::Hyperbolic => (overflow + 1.0) * self.rng.pick(&[LN_2, -LN_2]),
        };
        // A guard is likely to use a round number, and to be wrong between that and the edge.
        let number = match self.rng.below(10) {
            0..=1 => edge.floor(),
            2..=3 => edge.ceil(),
            4 => edge + self.rng.pick(&[0.01, -0.01, 0.5, -0.5]),
            5 => edge * self.rng.pick(&[1.001, 2.0]),
            _ => edge,
        };
        let (id, step) = (self.type_id(ty), self.rng.pick(&[0, 0, 1, -1]));
        let constant = self.module.ctx.float_bits(id, numbers::float_bits(kind, number, step));
        Val { edges: [number.to_bits(); 2], ..Val::new(constant, ty) }
    }

    fn libm_argument(&mut self, ty: Ty, edges: Edges) -> Val {
        let allow_poison = self.rng.chance(15);
        let roll = self.rng.below(10);
        if roll < 3
            && let Some(input) = self.input(Ty::is_float)
        {
            return self.convert(input, ty);
        }
        match roll {
            0 | 3 => self.operand(ty, allow_poison),
            4..=5 => self.edge_constant(ty, edges),
            _ => {
                let (then, otherwise) =
                    (self.edge_constant(ty, edges), self.edge_constant(ty, edges));
                let condition = self.boolean(allow_poison);
                self.select(condition, then, otherwise)
            }
        }
    }

    /// A base, constant or converted from an integer, and an exponent that takes it out of range.
    fn pow_arguments(&mut self, ty: Ty) -> [Val; 2] {
        let (base, logarithm) = match self.rng.below(10) {
            0..=3 => {
                let (base, logarithm) = self.rng.pick(BASES);
                (self.constant(ty, base.to_bits()), logarithm)
            }
            4 => (self.operand(ty, false), 1.0),
            _ => {
                let (width, signed) =
                    (self.rng.pick(&[8, 8, 16, 16, 32, 32, 64]), self.rng.chance(50));
                let from = Ty::Int(width);
                let mut integer = self.operand(from, false);
                if self.rng.chance(65) {
                    let largest = from.unbounded() >> u32::from(signed);
                    let extreme = self.rng.pick(&[largest, largest, 0, u64::MAX]);
                    let extreme = self.constant(from, extreme);
                    let condition = self.boolean(false);
                    integer = self.select(condition, extreme, integer);
                }
                (self.int_to_float(integer, ty, signed), f64::from(width - u32::from(signed)))
            }
        };
        let edges = if logarithm == 0.0 || self.rng.chance(15) {
            Edges::Fixed(&[0.5, -1.0, -0.5])
        } else {
            Edges::Exponential { scale: 1.0 / logarithm }
        };
        [base, self.libm_argument(ty, edges)]
    }

    pub(super) fn libm_call(&mut self) -> Option<()> {
        self.frame.is_free().then_some(())?;
        let any = self.c_float_type();
        let ty = if self.rng.chance(40) { self.float_type() } else { any };
        // Edges that differ from format to format give more room for mistakes.
        let (base, edges) = match self.rng.pick(FUNCTIONS) {
            (_, Edges::Fixed(_)) if self.rng.chance(70) => self.rng.pick(FUNCTIONS),
            function => function,
        };
        let is_pow = self.leans_to(Feature::Libm, 22);
        let name = self.libm_name(if is_pow { "pow" } else { base }, ty);
        self.is_library(&name).then_some(())?;
        let args = if is_pow {
            self.pow_arguments(ty).to_vec()
        } else {
            vec![self.libm_argument(ty, edges)]
        };

        // Other parts of the C library may change errno too, so a program always clears it first.
        let errno = (self.standalone || self.rng.chance(75))
            .then(|| self.library_call("__errno_location", TypeId::PTR, &[]).into());
        if let Some(errno) = errno
            && (self.standalone || self.rng.chance(80))
        {
            let zero = self.int(Ty::I32, 0);
            self.builder().store(zero, errno, 4);
        }
        let values: Vec<_> = args.iter().map(|arg| arg.value).collect();
        let (result, errno_is_open) = self.call_libm(&name, ty, &values);
        let maybe_poison = args.iter().any(|arg| arg.maybe_poison);
        // The last bit of most results is the library's choice.
        let exact = !is_pow && matches!(base, "sqrt" | "logb") && self.last_inst().flags.is_empty();
        if self.rng.chance(15) && (exact || !self.standalone) {
            self.offer(Val::new(result, ty).poison_if(maybe_poison || !exact));
        }
        if let Some(errno) = errno {
            let code = Val::new(self.builder().load(TypeId::I32, errno, 4), Ty::I32);
            self.observe(code.poison_if(maybe_poison || errno_is_open));
        }
        Some(())
    }

    /// Returns the call, and whether its attributes leave open what it does to errno.
    pub(super) fn call_libm(&mut self, name: &str, ty: Ty, args: &[Value]) -> (InstId, bool) {
        let (result, flags) = (self.type_id(ty), self.fast_math_flags());
        let call = self.library_call(name, result, args);
        self.last_inst().flags = flags;
        let leaves_errno = self.uses(Feature::FastMath, 15);
        if leaves_errno || self.uses(Feature::Promises, 30) {
            let memory = match self.llvm {
                _ if leaves_errno => MemoryEffects::NONE,
                21.. => MemoryEffects::NONE.with(Location::Errno, ModRef::WRITE),
                _ => MemoryEffects::everywhere(ModRef::WRITE),
            };
            let attrs = self.well_behaved(memory);
            self.last_inst().call_mut().expect("a call").attrs.function = attrs;
        }
        self.perhaps_no_builtin();
        (call, leaves_errno || !flags.is_empty())
    }
}
