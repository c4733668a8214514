//! Floating point, in the default environment. A float is held as its bits, so NaNs keep their payloads.

use ir::{CastOp, Flags, FloatKind, FloatPredicate};

use super::Chooser;
use crate::term::{Op, Sort, Term, ones};
use crate::value::{Kind, Lane};

/// Masks of classes, as for `llvm.is.fpclass`.
const SIGNALING: u64 = 1;
const INFINITE: u64 = 1 << 2 | 1 << 9;
const ZERO: u64 = 1 << 5 | 1 << 6;

/// Functions of which a proof may only use that equal arguments give equal results.
const OPAQUE: &str = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp exp10 exp2 expm1 frem log log10 \
    log1p log2 logb pow sin sinh tan tanh";

pub(crate) fn is_opaque(name: &str) -> bool {
    OPAQUE.split(' ').any(|opaque| opaque == name)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Format {
    exponent: u32,
    /// Without the hidden bit.
    fraction: u32,
}

impl Format {
    pub fn of(kind: FloatKind) -> Option<Self> {
        let exponent = match kind {
            FloatKind::Half => 5,
            FloatKind::BFloat | FloatKind::Float => 8,
            FloatKind::Double => 11,
            FloatKind::Fp128 => 15,
            FloatKind::X86Fp80 | FloatKind::PpcFp128 => return None,
        };
        Some(Self { exponent, fraction: kind.bits() - exponent - 1 })
    }

    fn width(self) -> u32 {
        1 + self.exponent + self.fraction
    }

    fn sort(self) -> Sort {
        Sort::Float(self.exponent, self.fraction + 1)
    }

    fn decode(self, bits: Term<'_>) -> Term<'_> {
        bits.terms.make(Op::Decode, &[bits], self.sort())
    }

    fn convert<'a>(self, function: &str, value: Term<'a>) -> Term<'a> {
        let head = format!("(_ {function} {} {}) RNE", self.exponent, self.fraction + 1);
        value.terms.builtin(&head, &[value], self.sort())
    }

    pub fn is_nan(self, bits: Term<'_>) -> Term<'_> {
        match bits.parts::<2>(&Op::Encode) {
            Some([float, _]) if float.sort() == self.sort() => test("fp.isNaN", &[float]),
            _ => self.in_classes(bits, 3),
        }
    }

    pub fn in_classes(self, bits: Term<'_>, mask: u64) -> Term<'_> {
        let exponent = bits.extract(self.fraction, self.exponent);
        let (low, high) = (exponent.is(0), (!exponent).is(0));
        let (whole, quiet) = (bits.extract(0, self.fraction).is(0), bits.bit(self.fraction - 1));
        let has = |index: usize| bits.terms.bool(mask >> index & 1 != 0);
        let magnitudes = [high & whole, !high & !low, low & !whole, low & whole];
        let numbers = magnitudes
            .into_iter()
            .enumerate()
            .map(|(index, holds)| holds & bits.is_negative().ite(has(2 + index), has(9 - index)));
        bits.terms.any(numbers) | high & !whole & quiet.ite(has(1), has(0))
    }

    pub fn compare<'a>(self, predicate: FloatPredicate, a: Term<'a>, b: Term<'a>) -> Term<'a> {
        let unordered = self.is_nan(a) | self.is_nan(b);
        let (a, b) = (self.decode(a), self.decode(b));
        let outcomes =
            [test("fp.eq", &[a, b]), test("fp.lt", &[b, a]), test("fp.lt", &[a, b]), unordered];
        let listed = (0..4).filter(|index| predicate as u8 >> index & 1 != 0);
        a.terms.any(listed.map(|index| outcomes[index]))
    }

    /// `nnan` and `ninf`, on an argument or a result.
    pub fn promised(self, flags: Flags, lane: Lane<'_>) -> Lane<'_> {
        let flag = |flag| lane.bits.terms.bool(flags.contains(flag));
        lane.poison_if(flag(Flags::NNAN) & self.is_nan(lane.bits))
            .poison_if(flag(Flags::NINF) & self.in_classes(lane.bits, INFINITE))
    }

    /// The same with `nsz`.
    pub fn flagged<'a>(self, choose: Chooser<'a>, flags: Flags, lane: Lane<'a>) -> Lane<'a> {
        let (mut lane, bits) = (self.promised(flags, lane), lane.bits);
        if flags.contains(Flags::NSZ) {
            let flips = self.in_classes(bits, ZERO) & choose.pinned("nsz", 1).is(1);
            lane.bits = flips.ite(bits ^ bits.sign_mask(), bits);
        }
        lane
    }

    /// The NaN that an operation gives: any quiet one, or a signaling operand with either sign.
    fn nan<'a>(self, choose: Chooser<'a>, operands: &[Term<'a>], from: Self) -> Term<'a> {
        let choice = choose.pinned("nan", self.width());
        let any = choice.extract(0, self.fraction);
        let mut fraction = any | any.sign_mask();
        for &operand in operands {
            let payload = operand.extract(0, from.fraction);
            let payload = match self.fraction.checked_sub(from.fraction) {
                Some(more @ 1..) => payload.concat(choose.terms.zero(more)),
                _ => payload.extract(from.fraction - self.fraction, self.fraction),
            };
            let passes = from.in_classes(operand, SIGNALING) & !payload.is(0) & any.equals(payload);
            fraction = passes.ite(payload, fraction);
        }
        let exponent = choose.terms.int(self.exponent, ones(self.exponent));
        choice.extract(self.width() - 1, 1).concat(exponent).concat(fraction)
    }

    fn encode<'a>(self, float: Term<'a>, nan: Term<'a>) -> Term<'a> {
        float.terms.make(Op::Encode, &[float, nan], Sort::Bits(self.width()))
    }

    /// An instruction or an intrinsic, by its name, whose operands and result have this format.
    pub fn apply<'a>(self, choose: Chooser<'a>, name: &str, args: &[Term<'a>]) -> Option<Term<'a>> {
        let terms = choose.terms;
        let floats = Vec::from_iter(args.iter().map(|&arg| self.decode(arg)));
        let builtin = |head, args: &[Term<'a>]| terms.builtin(head, args, self.sort());
        let float = match (name, args) {
            ("fneg", &[a]) => return Some(a ^ a.sign_mask()),
            ("fabs", &[a]) => return Some(a & !a.sign_mask()),
            ("copysign", &[a, b]) => return Some(a & !a.sign_mask() | b & a.sign_mask()),
            (
                "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum",
                &[a, b],
            ) => {
                return Some(self.extreme(choose, name, a, b));
            }
            ("fadd", [_, _]) => builtin("fp.add RNE", &floats),
            ("fsub", [_, _]) => builtin("fp.sub RNE", &floats),
            ("fmul", [_, _]) => builtin("fp.mul RNE", &floats),
            ("fdiv", [_, _]) => builtin("fp.div RNE", &floats),
            ("sqrt", [_]) => builtin("fp.sqrt RNE", &floats),
            ("fma", [_, _, _]) => builtin("fp.fma RNE", &floats),
            ("fmuladd", [_, _, _]) => {
                let apart =
                    builtin("fp.add RNE", &[builtin("fp.mul RNE", &floats[..2]), floats[2]]);
                choose.pinned("fuse", 1).is(1).ite(builtin("fp.fma RNE", &floats), apart)
            }
            ("floor", [_]) => builtin("fp.roundToIntegral RTN", &floats),
            ("ceil", [_]) => builtin("fp.roundToIntegral RTP", &floats),
            ("trunc", [_]) => builtin("fp.roundToIntegral RTZ", &floats),
            ("round", [_]) => builtin("fp.roundToIntegral RNA", &floats),
            ("rint" | "nearbyint" | "roundeven", [_]) => builtin("fp.roundToIntegral RNE", &floats),
            _ if is_opaque(name) => {
                let name = format!("{name}.{}.{}.{}", self.exponent, self.fraction, args.len());
                self.decode(terms.input(&name, args, Sort::Bits(self.width())))
            }
            _ => return None,
        };
        Some(self.encode(float, self.nan(choose, args, self)))
    }

    fn extreme<'a>(self, choose: Chooser<'a>, name: &str, a: Term<'a>, b: Term<'a>) -> Term<'a> {
        // As signed numbers these are in the order of the floats, with -0 below +0.
        let key = |bits: Term<'a>| bits.is_negative().ite(bits ^ !bits.sign_mask(), bits);
        let is_first =
            if name.starts_with("min") { key(a).slt(key(b)) } else { key(b).slt(key(a)) };
        // Most releases leave the order of zeros open for `minnum` and `maxnum`, so a proof holds for both.
        let swaps =
            a.terms.bool(&name[3..] == "num") & a.terms.input("zeros.swapped", &[], Sort::Bool);
        let is_first = is_first ^ (swaps & self.in_classes(a | b, ZERO));
        let (a_nan, b_nan) = (self.is_nan(a), self.is_nan(b));
        let gives_nan = match &name[3..] {
            "imum" => a_nan | b_nan,
            "imumnum" => a_nan & b_nan,
            // Any operation may take a signaling NaN for a quiet one.
            _ => {
                let signals = self.in_classes(a, SIGNALING) | self.in_classes(b, SIGNALING);
                a_nan & b_nan | signals & choose.pinned("signal", 1).is(1)
            }
        };
        gives_nan.ite(self.nan(choose, &[a, b], self), (b_nan | !a_nan & is_first).ite(a, b))
    }

    /// Toward zero: the integer if it fits, and whether the float is too low and too high for that.
    fn to_int(self, bits: Term<'_>, width: u32, signed: bool) -> [Term<'_>; 3] {
        let terms = bits.terms;
        let whole = terms.builtin("fp.roundToIntegral RTZ", &[self.decode(bits)], self.sort());
        // A power of two beyond the format becomes an infinity.
        let power = self
            .convert("to_fp_unsigned", terms.int(width + 1, ones(width - u32::from(signed)) + 1u8));
        let least = match signed {
            true => terms.builtin("fp.neg", &[power], self.sort()),
            false => self.decode(bits.like(0u8)),
        };
        let head = format!("(_ fp.to_{}bv {width}) RTZ", if signed { 's' } else { 'u' });
        let low = test("fp.lt", &[whole, least]) | self.in_classes(bits, 1 << 2);
        let high = test("fp.leq", &[power, whole]);
        let fits = !(low | high | self.is_nan(bits));
        [fits.ite(terms.builtin(&head, &[whole], Sort::Bits(width)), terms.zero(width)), low, high]
    }

    /// `llvm.fptosi.sat` and `llvm.fptoui.sat`.
    pub fn saturate(self, bits: Term<'_>, width: u32, signed: bool) -> Term<'_> {
        let [value, low, high] = self.to_int(bits, width, signed);
        let least = if signed { value.sign_mask() } else { value.like(0u8) };
        low.ite(least, high.ite(!least, value))
    }
}

fn test<'a>(head: &str, floats: &[Term<'a>]) -> Term<'a> {
    floats[0].terms.builtin(head, floats, Sort::Bool)
}

/// A conversion from or to a float.
pub(crate) fn cast<'a>(
    choose: Chooser<'a>,
    op: CastOp,
    flags: Flags,
    lane: Lane<'a>,
    [from, to]: [Kind; 2],
) -> Lane<'a> {
    let (a, signed) = (lane.bits, matches!(op, CastOp::FpToSi | CastOp::SiToFp));
    match (from.format(), to.format()) {
        (Some(from), Some(to)) => {
            let lane = from.flagged(choose, flags, lane);
            let nan = to.nan(choose, &[lane.bits], from);
            let bits = to.encode(to.convert("to_fp", from.decode(lane.bits)), nan);
            to.flagged(choose, flags, Lane::new(bits, lane.poison))
        }
        (Some(from), None) => {
            let [value, low, high] = from.to_int(a, to.width(), signed);
            Lane::new(value, lane.poison | low | high | from.is_nan(a))
        }
        (None, Some(to)) => {
            let float = to.convert("to_fp", a.resize(a.width() + 1, signed));
            let negative = a.terms.bool(flags.contains(Flags::NNEG)) & a.is_negative();
            Lane::new(to.encode(float, !a.terms.zero(to.width())), lane.poison | negative)
        }
        (None, None) => unreachable!("a cast between integers"),
    }
}
