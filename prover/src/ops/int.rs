//! Integers.

use ir::{BinaryOp, CastOp, Flags, IntPredicate};

use crate::term::Term;
use crate::value::Lane;

/// The result of `add`, `sub` or `mul`, and whether it wraps.
pub(crate) fn wrapping<'a>(
    op: BinaryOp,
    a: Term<'a>,
    b: Term<'a>,
    signed: bool,
) -> (Term<'a>, Term<'a>) {
    let apply = |a: Term<'a>, b: Term<'a>| match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        _ => a * b,
    };
    let wide = if op == BinaryOp::Mul { 2 * a.width() } else { a.width() + 1 };
    let (result, exact) = (apply(a, b), apply(a.resize(wide, signed), b.resize(wide, signed)));
    (result, !fits(exact, a.width(), signed))
}

/// Whether truncation keeps the number.
pub(crate) fn fits(value: Term<'_>, width: u32, signed: bool) -> Term<'_> {
    value.resize(width, signed).resize(value.width(), signed).equals(value)
}

/// Whether `fails` holds for a signedness for which a flag rules out wrapping.
fn breaks<'a>(like: Term<'a>, flags: Flags, fails: impl Fn(bool) -> Term<'a>) -> Term<'a> {
    let promised = [(Flags::NUW, false), (Flags::NSW, true)].into_iter();
    like.terms.any(promised.filter(|row| flags.contains(row.0)).map(|row| fails(row.1)))
}

fn shift_right<'a>(a: Term<'a>, b: Term<'a>, signed: bool) -> Term<'a> {
    a.binary(if signed { "bvashr" } else { "bvlshr" }, b)
}

fn shifts_too_far(amount: Term<'_>) -> Term<'_> {
    amount.like(amount.width() - 1).ult(amount)
}

/// The result, and whether the operation is undefined.
pub(crate) fn binary<'a>(
    op: BinaryOp,
    flags: Flags,
    left: Lane<'a>,
    right: Lane<'a>,
) -> (Lane<'a>, Term<'a>) {
    use BinaryOp::*;
    let (a, b) = (left.bits, right.bits);
    let flag = |flag| a.terms.bool(flags.contains(flag));
    let (never, signed) = (a.terms.bool(false), matches!(op, SDiv | SRem | AShr));
    let mut undefined = never;
    let (bits, poison) = match op {
        Add | Sub | Mul => {
            (wrapping(op, a, b, false).0, breaks(a, flags, |signed| wrapping(op, a, b, signed).1))
        }
        UDiv | SDiv | URem | SRem => {
            undefined = right.poison | b.is(0);
            if signed {
                undefined |= (left.poison | a.equals(a.sign_mask())) & (!b).is(0);
            }
            let [divide, remain] = if signed { ["bvsdiv", "bvsrem"] } else { ["bvudiv", "bvurem"] };
            let bits = a.binary(if matches!(op, UDiv | SDiv) { divide } else { remain }, b);
            (bits, flag(Flags::EXACT) & !a.binary(remain, b).is(0))
        }
        Shl => {
            let bits = a.binary("bvshl", b);
            let loses = breaks(a, flags, |signed| !shift_right(bits, b, signed).equals(a));
            (bits, shifts_too_far(b) | loses)
        }
        LShr | AShr => {
            let bits = shift_right(a, b, signed);
            (bits, shifts_too_far(b) | flag(Flags::EXACT) & !bits.binary("bvshl", b).equals(a))
        }
        And => (a & b, never),
        Or => (a | b, flag(Flags::DISJOINT) & !(a & b).is(0)),
        Xor => (a ^ b, never),
        FAdd | FSub | FMul | FDiv | FRem => unreachable!("an operation on floats"),
    };
    (Lane::new(bits, left.poison | right.poison | poison), undefined)
}

pub(crate) fn compare<'a>(predicate: IntPredicate, a: Term<'a>, b: Term<'a>) -> Term<'a> {
    use IntPredicate::*;
    let signed = matches!(predicate, Sgt | Sge | Slt | Sle);
    match predicate {
        Eq => a.equals(b),
        Ne => !a.equals(b),
        Ult | Slt => a.less(b, signed),
        Ugt | Sgt => b.less(a, signed),
        Uge | Sge => !a.less(b, signed),
        Ule | Sle => !b.less(a, signed),
    }
}

/// `trunc`, `zext` or `sext`.
pub(crate) fn cast(op: CastOp, flags: Flags, lane: Lane<'_>, width: u32) -> Lane<'_> {
    let a = lane.bits;
    let negative = a.terms.bool(flags.contains(Flags::NNEG)) & a.is_negative();
    let poison = negative | breaks(a, flags, |signed| !fits(a, width, signed));
    Lane::new(a.resize(width, op == CastOp::SExt), lane.poison | poison)
}

/// Whether a number lies in a half-open range that may wrap.
pub(crate) fn in_range<'a>(value: Term<'a>, low: Term<'a>, high: Term<'a>) -> Term<'a> {
    (value - low).ult(high - low)
}

/// The operation and signedness in a name such as `sadd`.
pub(crate) fn signed_operation(name: &str) -> Option<(BinaryOp, bool)> {
    let op = BinaryOp::from_keyword(name.strip_prefix(['s', 'u'])?)?;
    Some((op, name.starts_with('s')))
}

/// An intrinsic that works lane by lane, and whose result has `width` bits.
pub(crate) fn intrinsic<'a>(name: &str, args: &[Lane<'a>], width: u32) -> Option<Lane<'a>> {
    let (a, signed) = (args.first()?.bits, name.starts_with('s'));
    let terms = a.terms;
    let mut poison = terms.any(args.iter().map(|arg| arg.poison));
    let pieces = |size: u32| (0..a.width() / size).map(move |at| a.extract(at * size, size));
    let bits = match (name, &Vec::from_iter(args.iter().map(|arg| arg.bits))[1..]) {
        ("bswap", []) => pieces(8).reduce(Term::concat)?,
        ("bitreverse", []) => pieces(1).reduce(Term::concat)?,
        ("ctpop", []) => {
            let narrow = width.ilog2() + 1;
            pieces(1)
                .map(|bit| bit.resize(narrow, false))
                .reduce(|a, b| a + b)?
                .resize(width, false)
        }
        ("ctlz" | "cttz", &[flag]) => {
            poison |= flag.is(1) & a.is(0);
            (0..width).rev().fold(a.like(width), |rest, count| {
                let index = if name == "ctlz" { width - 1 - count } else { count };
                a.bit(index).ite(a.like(count), rest)
            })
        }
        ("abs", &[flag]) => {
            poison |= flag.is(1) & a.equals(a.sign_mask());
            a.is_negative().ite(a.like(0u8) - a, a)
        }
        ("smin" | "umin", &[b]) => a.less(b, signed).ite(a, b),
        ("smax" | "umax", &[b]) => a.less(b, signed).ite(b, a),
        ("scmp" | "ucmp", &[b]) => {
            let zero = terms.zero(width);
            a.less(b, signed).ite(!zero, a.equals(b).ite(zero, zero.like(1u8)))
        }
        ("fshl" | "fshr", &[b, amount]) => {
            let (both, wide) = (a.concat(b), 2 * width);
            let amount = amount.resize(wide, false).binary("bvurem", terms.int(wide, width));
            match name {
                "fshl" => both.binary("bvshl", amount).extract(width, width),
                _ => both.binary("bvlshr", amount).extract(0, width),
            }
        }
        ("sadd.sat" | "ssub.sat" | "uadd.sat" | "usub.sat" | "sshl.sat" | "ushl.sat", &[b]) => {
            let (op, _) = signed_operation(name.strip_suffix(".sat")?)?;
            let (result, wraps) = if op == BinaryOp::Shl {
                poison |= shifts_too_far(b);
                let result = a.binary("bvshl", b);
                (result, !shift_right(result, b, signed).equals(a))
            } else {
                wrapping(op, a, b, signed)
            };
            let limit = match op {
                _ if signed => a.is_negative().ite(a.sign_mask(), !a.sign_mask()),
                BinaryOp::Sub => a.like(0u8),
                _ => !a.like(0u8),
            };
            wraps.ite(limit, result)
        }
        _ => return None,
    };
    Some(Lane::new(bits, poison))
}
