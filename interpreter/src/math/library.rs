//! The C math library: results, and errno as glibc sets it on x86-64.
//!
//! errno follows from the result. A NaN out of numbers is a domain error. An infinity out of
//! finite numbers is a pole or an overflow, and a zero that should not be one is an underflow:
//! all three are range errors. The few places where glibc departs from that are noted below.

use super::arithmetic::{self as exact, MinMax, Rounding};
use super::elementary::{self as series, LN_2, LN_10};
use super::format::Format;
use super::wide::Wide;

pub const EDOM: i32 = 33;
pub const ERANGE: i32 = 34;

/// A libm function whose arguments and result all have one float type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Libm(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LibmResult {
    pub bits: u128,
    /// `None` if the call leaves errno alone.
    pub errno: Option<i32>,
    /// Whether every libm gives this result. If not, its last bits are a choice.
    pub exact: bool,
}

enum Rule {
    /// Exactly specified, with this many arguments, and never an error.
    Infallible(usize, fn(Format, &[u128]) -> u128),
    /// Exactly specified, with domain errors and overflow.
    Checked(usize, fn(Format, &[u128]) -> u128),
    /// Approximated: in `f64`, and for the formats that are wider.
    Unary(fn(f64) -> f64, fn(Wide) -> Wide),
    /// Like `Unary`, and can underflow.
    Exponential(fn(f64) -> f64, fn(Wide) -> Wide),
    Binary(fn(f64, f64) -> f64, fn(Wide, Wide) -> Wide),
    Pow,
}

use Rule::{Binary, Checked, Exponential, Infallible, Pow, Unary};

const TABLE: &[(&str, Rule)] = &[
    ("acos", Unary(libm::acos, series::acos)),
    ("acosh", Unary(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, series::acosh)),
    ("asin", Unary(libm::asin, series::asin)),
    ("asinh", Unary(libm::asinh, series::asinh)),
    ("atan", Unary(libm::atan, series::atan)),
    ("atan2", Binary(libm::atan2, series::atan2)),
    ("atanh", Unary(libm::atanh, series::atanh)),
    ("cbrt", Unary(libm::cbrt, series::cbrt)),
    ("ceil", Infallible(1, |f, x| exact::round(f, x[0], Rounding::Ceil))),
    ("copysign", Infallible(2, |f, x| exact::copysign(f, x[0], x[1]))),
    ("cos", Unary(libm::cos, series::cos)),
    ("cosh", Unary(libm::cosh, series::cosh)),
    ("exp", Exponential(libm::exp, series::exp)),
    ("exp10", Exponential(libm::exp10, |x| series::exp(x * LN_10))),
    ("exp2", Exponential(libm::exp2, series::exp2)),
    ("expm1", Unary(libm::expm1, series::expm1)),
    ("fabs", Infallible(1, |f, x| exact::abs(f, x[0]))),
    ("fdim", Checked(2, fdim)),
    ("floor", Infallible(1, |f, x| exact::round(f, x[0], Rounding::Floor))),
    ("fma", Infallible(3, |f, x| exact::fma(f, x[0], x[1], x[2]))),
    ("fmax", Infallible(2, |f, x| exact::min_max(f, MinMax::MaxNum, x[0], x[1]))),
    ("fmin", Infallible(2, |f, x| exact::min_max(f, MinMax::MinNum, x[0], x[1]))),
    ("fmod", Checked(2, |f, x| exact::rem(f, x[0], x[1]))),
    ("hypot", Binary(libm::hypot, |x, y| (x * x + y * y).sqrt())),
    ("log", Unary(libm::log, series::log)),
    ("log10", Unary(libm::log10, |x| series::log(x) / LN_10)),
    ("log1p", Unary(libm::log1p, series::log1p)),
    ("log2", Unary(libm::log2, |x| series::log(x) / LN_2)),
    // glibc does not report the pole of logb.
    ("logb", Infallible(1, logb)),
    ("nearbyint", Infallible(1, |f, x| exact::round(f, x[0], Rounding::NearestEven))),
    ("pow", Pow),
    ("rint", Infallible(1, |f, x| exact::round(f, x[0], Rounding::NearestEven))),
    ("round", Infallible(1, |f, x| exact::round(f, x[0], Rounding::NearestAway))),
    ("roundeven", Infallible(1, |f, x| exact::round(f, x[0], Rounding::NearestEven))),
    ("sin", Unary(libm::sin, series::sin)),
    ("sinh", Unary(libm::sinh, series::sinh)),
    ("sqrt", Checked(1, |f, x| exact::sqrt(f, x[0]))),
    ("tan", Unary(libm::tan, series::tan)),
    ("tanh", Unary(libm::tanh, series::tanh)),
    ("trunc", Infallible(1, |f, x| exact::round(f, x[0], Rounding::Trunc))),
];

impl Libm {
    /// Finds a function by its C name. The suffixes `f` and `l` name the same function, since it
    /// works in the format of its arguments.
    pub fn by_name(name: &str) -> Option<Self> {
        let find = |name| TABLE.binary_search_by_key(&name, |row| row.0).ok();
        find(name).or_else(|| find(name.strip_suffix(['f', 'l'])?)).map(|row| Self(row as u8))
    }

    /// The name of the `double` version.
    pub fn name(self) -> &'static str {
        TABLE[usize::from(self.0)].0
    }

    pub fn arity(self) -> usize {
        match TABLE[usize::from(self.0)].1 {
            Infallible(arity, _) | Checked(arity, _) => arity,
            Unary(..) | Exponential(..) => 1,
            Binary(..) | Pow => 2,
        }
    }

    /// Calls the function on [`arity`](Self::arity) arguments.
    pub fn call(self, format: Format, args: &[u128]) -> LibmResult {
        let rule = &TABLE[usize::from(self.0)].1;
        let (bits, is_exact) = match *rule {
            Infallible(_, function) => {
                return LibmResult { bits: function(format, args), errno: None, exact: true };
            }
            Checked(_, function) => (function(format, args), true),
            Unary(narrow, wide) | Exponential(narrow, wide) => unary(format, args[0], narrow, wide),
            Binary(narrow, wide) => binary(format, args[0], args[1], narrow, wide),
            Pow => pow(format, args[0], args[1]),
        };
        let bits = if bits == 0 && self.name() == "exp10" {
            exp10_near_zero(format, args[0])
        } else {
            bits
        };
        let errno = if format.is_nan(bits) {
            args.iter().all(|&x| !format.is_nan(x)).then_some(EDOM)
        } else {
            let can_underflow =
                matches!(rule, Exponential(..) | Binary(..) | Pow) && !format.is_zero(args[0]);
            let out_of_range =
                format.is_inf(bits) || (can_underflow && self.underflows(format, args, bits));
            (out_of_range && args.iter().all(|&x| format.is_finite(x))).then_some(ERANGE)
        };
        LibmResult { bits, errno, exact: is_exact }
    }

    fn underflows(self, format: Format, args: &[u128], result: u128) -> bool {
        if format != Format::Single || exact::abs(format, result) != 1 {
            return format.is_zero(result);
        }
        // Three `float` functions also report a result that rounds up to the least subnormal.
        let argument = |index: usize| format.to_f64(args[index]);
        let unrounded = match self.name() {
            "exp" => libm::exp(argument(0)),
            "exp2" => libm::exp2(argument(0)),
            "exp10" => libm::exp10(argument(0)),
            "pow" => libm::pow(argument(0), argument(1)),
            _ => return false,
        };
        unrounded.abs() < format.to_f64(1)
    }
}

/// glibc computes `exp10` as a product of two exponentials. In two formats the double rounding
/// keeps the least subnormal a little past the argument at which the true result rounds to zero.
fn exp10_near_zero(format: Format, x: u128) -> u128 {
    let first_zero = match format {
        Format::Double => 0xc074_39b7_5000_0000,
        Format::Quad => 0xc00b_3657_d621_f4e9_6a00_0000_0000_0000,
        _ => 0,
    };
    u128::from(x < first_zero)
}

/// An `f64` on the same side of 0, 1, -1 and the infinities as `x`, and equal to it if `x` fits.
fn stand_in(format: Format, x: u128) -> f64 {
    let nearest = format.to_f64(x);
    let landmark = nearest == 0.0 || nearest.abs() == 1.0 || nearest.is_infinite();
    match landmark.then(|| exact::compare(format, x, format.from_f64(nearest))).flatten() {
        Some(std::cmp::Ordering::Less) => nearest.next_down(),
        Some(std::cmp::Ordering::Greater) => nearest.next_up(),
        _ => nearest,
    }
}

/// Whether C fixes `result`, given that an argument is one of the values that it singles out.
fn is_special(result: f64) -> bool {
    result == 0.0 || result.abs() == 1.0 || !result.is_finite()
}

/// Rounds the result of a function that was not called on special values.
fn approximate(format: Format, narrow: f64, wide: impl FnOnce() -> Wide) -> (u128, bool) {
    let bits =
        if format.bits() <= 64 { format.from_f64(narrow) } else { format.nearest(wide().parts()) };
    (bits, format.is_inf(bits) || format.is_zero(bits))
}

fn unary(format: Format, x: u128, narrow: fn(f64) -> f64, wide: fn(Wide) -> Wide) -> (u128, bool) {
    let argument = stand_in(format, x);
    let result = narrow(argument);
    if result.is_nan() || (is_special(argument) && is_special(result)) {
        return (format.from_f64(result), true);
    }
    approximate(format, result, || wide(Wide::of(format, x)))
}

fn binary(
    format: Format,
    x: u128,
    y: u128,
    narrow: fn(f64, f64) -> f64,
    wide: fn(Wide, Wide) -> Wide,
) -> (u128, bool) {
    let (a, b) = (stand_in(format, x), stand_in(format, y));
    let result = narrow(a, b);
    if a.is_nan() || b.is_nan() {
        return (format.from_f64(result), true);
    }
    approximate(format, result, || wide(Wide::of(format, x), Wide::of(format, y)))
}

fn pow(format: Format, x: u128, y: u128) -> (u128, bool) {
    let (base, power) = (stand_in(format, x), stand_in(format, y));
    if power == 0.0 || base.is_nan() || !power.is_finite() {
        return (format.from_f64(libm::pow(base, power)), true);
    }
    // The parity of a wide exponent is lost in an `f64`, so the sign is settled here.
    let parts = format.parts(y);
    let lowest_bit = parts.exponent + parts.significand.trailing_zeros() as i32;
    if base < 0.0 && base.is_finite() && lowest_bit < 0 {
        return (format.quiet_nan(), true);
    }
    let result = libm::pow(base.abs(), power);
    let (magnitude, is_exact) = if is_special(base) {
        (format.from_f64(result), true)
    } else if y == format.one() {
        (exact::abs(format, x), true)
    } else {
        approximate(format, result, || {
            let (base, power) = (Wide::of(format, x).abs(), Wide::of(format, y));
            // Taking out the power of two keeps a result such as 2^-16446, a tie, exact.
            let twos = (base + base.scale(-1)).magnitude();
            let logarithm = Wide::integer(twos) + series::log(base.scale(-twos)) / LN_2;
            series::exp2(power * logarithm)
        })
    };
    (format.signed(format.is_negative(x) && lowest_bit == 0, magnitude), is_exact)
}

fn fdim(format: Format, args: &[u128]) -> u128 {
    match exact::compare(format, args[0], args[1]) {
        Some(order) if order.is_le() => 0,
        _ => exact::sub(format, args[0], args[1]),
    }
}

fn logb(format: Format, args: &[u128]) -> u128 {
    let x = args[0];
    if format.is_zero(x) {
        return format.signed(true, format.infinity());
    }
    if !format.is_finite(x) {
        return exact::mul(format, x, x);
    }
    let exponent = exact::frexp(format, x).1 - 1;
    exact::from_u128(format, exponent < 0, exponent.unsigned_abs().into())
}

#[test]
fn the_table_is_sorted_for_binary_search() {
    assert!(TABLE.is_sorted_by_key(|row| row.0));
}
