//! The math functions that can be wrapped, and where glibc sets errno for each.

use ir::FloatKind;
use ir::FloatPredicate::{self, Oeq, Oge, Ogt, Ole, Olt};

bitflags::bitflags! {
    /// The kinds of error that a function has. Each has a switch.
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Errors: u8 {
        const DOMAIN = 1;
        const RANGE = 2;
        const POLE = 4;
    }
}

/// A bound for `float`, `double` and `x86_fp80`. All are whole numbers or infinite, so exact in each.
pub(super) type Bounds = [f32; 3];

pub(super) struct MathFunction {
    pub(super) name: &'static str,
    pub(super) errors: Errors,
    /// errno is set only if one of these holds for the argument. Empty for `pow`.
    pub(super) conditions: &'static [(FloatPredicate, Bounds)],
}

impl MathFunction {
    pub(super) fn is_pow(&self) -> bool {
        self.conditions.is_empty()
    }
}

const DOMAIN_OR_POLE: Errors = Errors::DOMAIN.union(Errors::POLE);
const INFINITE: &[(FloatPredicate, Bounds)] =
    &[(Oeq, [f32::INFINITY; 3]), (Oeq, [f32::NEG_INFINITY; 3])];
const BEYOND_ONE: &[(FloatPredicate, Bounds)] = &[(Olt, [-1.0; 3]), (Ogt, [1.0; 3])];
const HYPERBOLIC: &[(FloatPredicate, Bounds)] =
    &[(Ogt, [89.0, 710.0, 11357.0]), (Olt, [-89.0, -710.0, -11357.0])];
const NOT_POSITIVE: &[(FloatPredicate, Bounds)] = &[(Ole, [0.0; 3])];
const EXP_OVERFLOW: (FloatPredicate, Bounds) = (Ogt, [88.0, 709.0, 11356.0]);

const fn row(
    name: &'static str,
    errors: Errors,
    conditions: &'static [(FloatPredicate, Bounds)],
) -> MathFunction {
    MathFunction { name, errors, conditions }
}

const FUNCTIONS: &[MathFunction] = &[
    row("acos", Errors::DOMAIN, BEYOND_ONE),
    row("asin", Errors::DOMAIN, BEYOND_ONE),
    row("cos", Errors::DOMAIN, INFINITE),
    row("sin", Errors::DOMAIN, INFINITE),
    row("acosh", Errors::DOMAIN, &[(Olt, [1.0; 3])]),
    row("sqrt", Errors::DOMAIN, &[(Olt, [0.0; 3])]),
    row("cosh", Errors::RANGE, HYPERBOLIC),
    row("sinh", Errors::RANGE, HYPERBOLIC),
    row("exp", Errors::RANGE, &[EXP_OVERFLOW, (Olt, [-103.0, -745.0, -11399.0])]),
    // exp10f reports underflow from about -44.85 down.
    row("exp10", Errors::RANGE, &[(Ogt, [38.0, 308.0, 4932.0]), (Olt, [-44.0, -323.0, -4950.0])]),
    row(
        "exp2",
        Errors::RANGE,
        &[(Ogt, [127.0, 1023.0, 16383.0]), (Olt, [-149.0, -1074.0, -16445.0])],
    ),
    row("expm1", Errors::RANGE, &[EXP_OVERFLOW]),
    row("atanh", DOMAIN_OR_POLE, &[(Ole, [-1.0; 3]), (Oge, [1.0; 3])]),
    row("log", DOMAIN_OR_POLE, NOT_POSITIVE),
    row("log10", DOMAIN_OR_POLE, NOT_POSITIVE),
    row("log2", DOMAIN_OR_POLE, NOT_POSITIVE),
    row("logb", DOMAIN_OR_POLE, NOT_POSITIVE),
    row("log1p", DOMAIN_OR_POLE, &[(Ole, [-1.0; 3])]),
    row("pow", Errors::all(), &[]),
];

/// For a base from 1 to 255: the least and greatest exponents that give a normal result.
pub(super) const POW_CONSTANT_BASE: (Bounds, Bounds) =
    ([-15.0, -127.0, -2047.0], [15.0, 127.0, 2047.0]);

/// The same for a positive base converted from an integer of this width.
pub(super) fn pow_integer_base(width: u32) -> Option<(Bounds, Bounds)> {
    match width {
        8 => Some(([-15.0, -127.0, -2047.0], [16.0, 128.0, 2048.0])),
        16 => Some(([-7.0, -63.0, -1023.0], [8.0, 64.0, 1024.0])),
        // As a float the largest base rounds up to 2^32, whose fourth power overflows.
        32 => Some(([-3.0, -31.0, -511.0], [3.0, 32.0, 512.0])),
        _ => None,
    }
}

/// The function with this C name, if it can work in this format, and the format's index into [`Bounds`].
pub(super) fn lookup(name: &[u8], format: FloatKind) -> Option<(&'static MathFunction, usize)> {
    let (stem, precision) = match format {
        FloatKind::Float => (name.strip_suffix(b"f")?, 0),
        // On some targets `long double` is `double`.
        FloatKind::Double => (name.strip_suffix(b"l").unwrap_or(name), 1),
        FloatKind::X86Fp80 => (name.strip_suffix(b"l")?, 2),
        _ => return None,
    };
    Some((FUNCTIONS.iter().find(|function| function.name.as_bytes() == stem)?, precision))
}
