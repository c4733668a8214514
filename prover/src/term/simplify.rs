//! The identities that the encoder relies on to end loops and to tell addresses apart. The rest is
//! left to the solver.

use num_bigint::BigUint;

use super::{Args, Op, Sort, Term, Terms, ones};

const ADD: Op = Op::Binary("bvadd");

impl Terms {
    pub fn make<'a>(&'a self, op: Op, args: &[Term<'a>], sort: Sort) -> Term<'a> {
        let mut args = Args::from_slice(args);
        if op.is_commutative() {
            args.sort_by_key(|arg| (arg.value().is_some(), arg.id));
        }
        let values: Option<Vec<_>> = args.iter().map(|arg| arg.value()).collect();
        match (values.and_then(|values| fold(&op, &values, &args)), sort) {
            (Some(value), Sort::Bool) => self.bool(value.bit(0)),
            (Some(value), Sort::Bits(width)) => self.int(width, value),
            _ => rewrite(&op, &args, sort).unwrap_or_else(|| self.intern(op, &args, sort)),
        }
    }
}

/// The result may have bits above its width.
fn fold(op: &Op, values: &[BigUint], args: &[Term<'_>]) -> Option<BigUint> {
    let width = args.first()?.width();
    let modulus = || BigUint::from(1u8) << width;
    let negative = |value: &BigUint| value.bit((width - 1).into());
    let negate = |value: &BigUint, on: bool| if on { modulus() - value } else { value.clone() };
    let magnitude = |value: &BigUint| negate(value, negative(value));
    let amount = |value: &BigUint| u32::try_from(value).map_or(width, |amount| amount.min(width));
    let truth = |holds: bool| BigUint::from(u8::from(holds));
    Some(match (op, values) {
        (Op::Not, [a]) => a ^ ones(width),
        (Op::And, [a, b]) => a & b,
        (Op::Or, [a, b]) => a | b,
        (Op::Xor, [a, b]) => a ^ b,
        (Op::Equal, [a, b]) => truth(a == b),
        (Op::Extract(low), [a]) => a >> low,
        (Op::Concat, [a, b]) => a << args[1].width() | b,
        (Op::Binary(name), [a, b]) => match *name {
            "bvadd" => a + b,
            "bvsub" => a + modulus() - b,
            "bvmul" => a * b,
            "bvshl" => a << amount(b),
            "bvlshr" => a >> amount(b),
            "bvashr" if negative(a) => (a | ones(width) << width) >> amount(b),
            "bvashr" => a >> amount(b),
            "bvult" => truth(a < b),
            "bvslt" => truth((!negative(a), a) < (!negative(b), b)),
            _ if b.bits() == 0 => return None,
            "bvudiv" => a / b,
            "bvurem" => a % b,
            "bvsdiv" => negate(&(magnitude(a) / magnitude(b)), negative(a) != negative(b)),
            "bvsrem" => negate(&(magnitude(a) % magnitude(b)), negative(a)),
            _ => return None,
        },
        _ => return None,
    })
}

fn is_full(term: Term<'_>) -> bool {
    term.value().is_some_and(|value| value.count_ones() == term.width().into())
}

fn are_opposite<'a>(a: Term<'a>, b: Term<'a>) -> bool {
    a.parts(&Op::Not) == Some([b]) || b.parts(&Op::Not) == Some([a])
}

/// A sum as its variable and its constant part.
fn split(term: Term<'_>) -> (Term<'_>, Term<'_>) {
    match term.parts(&ADD) {
        Some([rest, constant]) if constant.value().is_some() => (rest, constant),
        _ => (term, term.like(0u8)),
    }
}

/// The constant operand of a commutative operation comes last.
fn rewrite<'a>(op: &Op, args: &[Term<'a>], sort: Sort) -> Option<Term<'a>> {
    let terms = args.first()?.terms;
    Some(match (op, args) {
        (Op::Not, &[a]) => a.parts::<1>(op)?[0],
        (Op::And | Op::Or, &[a, b]) if a == b => a,
        (Op::And, &[a, b]) if is_full(b) => a,
        (Op::And | Op::Binary("bvmul"), &[_, b]) if b.is_false() => b,
        (Op::Or, &[_, b]) if is_full(b) => b,
        (Op::Or | Op::Xor, &[a, b]) if b.is_false() => a,
        (Op::Xor, &[a, b]) if is_full(b) => !a,
        (Op::And | Op::Or, &[a, b]) if sort == Sort::Bool && are_opposite(a, b) => {
            terms.bool(*op == Op::Or)
        }
        // The two arms of a branch meet again.
        (Op::Or, &[a, b]) => {
            let ([p, q], [r, s]) = (a.parts(&Op::And)?, b.parts(&Op::And)?);
            let pairings = [[p, q, r, s], [p, q, s, r], [q, p, r, s], [q, p, s, r]];
            pairings.into_iter().find(|&[p, q, r, s]| p == r && are_opposite(q, s))?[0]
        }
        (Op::Ite, &[c, a, b]) => return choose(c, a, b),
        (Op::Equal, &[a, b]) => return equal(a, b),
        (&Op::Extract(low), &[a]) => {
            let Sort::Bits(width) = sort else { return None };
            match a.op() {
                _ if width == a.width() => a,
                Op::Extract(first) => a.args()[0].extract(first + low, width),
                Op::Concat => {
                    let [upper, lower] = a.parts(&Op::Concat)?;
                    match low.checked_sub(lower.width()) {
                        Some(low) => upper.extract(low, width),
                        None if low + width <= lower.width() => lower.extract(low, width),
                        None => return None,
                    }
                }
                _ => return None,
            }
        }
        (Op::Concat, &[a, b]) => match (a.op(), b.op()) {
            (Op::Extract(high), Op::Extract(low))
                if a.args() == b.args() && high == low + b.width() =>
            {
                a.args()[0].extract(low, a.width() + b.width())
            }
            _ => return None,
        },
        (Op::SignExtend, &[a]) => {
            let (Sort::Bits(width), true) = (sort, a.value().is_some()) else { return None };
            let zeros = terms.zero(width - a.width());
            a.is_negative().ite(!zeros, zeros).concat(a)
        }
        (Op::Binary("bvadd" | "bvsub" | "bvshl" | "bvlshr" | "bvashr"), &[a, b])
            if b.is_false() =>
        {
            a
        }
        (Op::Binary("bvmul"), &[a, b]) if b.is_true() => a,
        (Op::Binary("bvadd"), &[a, b]) if b.value().is_some() && split(a).0 != a => {
            split(a).0 + (split(a).1 + b)
        }
        (Op::Binary("bvsub"), &[a, b]) if split(a).0 == split(b).0 => split(a).1 - split(b).1,
        (Op::Binary("bvsub"), &[a, b]) => match a.parts(&ADD)? {
            [same, rest] | [rest, same] if same == b => rest,
            _ => return None,
        },
        // Only an unsigned division by a constant is printed in a form that solvers are quick with.
        (&Op::Binary(name @ ("bvsdiv" | "bvsrem")), &[a, b])
            if b.value().is_some() && !b.is_false() =>
        {
            let negate = |term: Term<'a>, on: Term<'a>| on.ite(term.like(0u8) - term, term);
            let [x, y] = [a, b].map(|term| negate(term, term.is_negative()));
            match name {
                "bvsdiv" => negate(x.binary("bvudiv", y), a.is_negative() ^ b.is_negative()),
                _ => negate(x.binary("bvurem", y), a.is_negative()),
            }
        }
        (Op::Binary("bvult"), &[_, b]) if b.is_false() => terms.bool(false),
        (Op::Binary("bvult" | "bvslt"), &[a, b]) if a == b => terms.bool(false),
        (Op::Decode, &[a]) => a.parts::<2>(&Op::Encode).filter(|parts| parts[0].sort() == sort)?[0],
        _ => return None,
    })
}

fn choose<'a>(c: Term<'a>, a: Term<'a>, b: Term<'a>) -> Option<Term<'a>> {
    let inner = |arm: Term<'a>| arm.parts::<3>(&Op::Ite).filter(|parts| parts[0] == c);
    Some(match (inner(a), inner(b)) {
        _ if c.is_true() || a == b => a,
        _ if c.is_false() => b,
        _ if a.sort() == Sort::Bool && a.value().is_some() => {
            if a.is_true() {
                c | b
            } else {
                !c & b
            }
        }
        _ if a.sort() == Sort::Bool && b.value().is_some() => {
            if b.is_true() {
                !c | a
            } else {
                c & a
            }
        }
        (Some([_, a, _]), _) => c.ite(a, b),
        (_, Some([_, _, b])) => c.ite(a, b),
        _ => c.parts::<1>(&Op::Not)?[0].ite(b, a),
    })
}

fn equal<'a>(a: Term<'a>, b: Term<'a>) -> Option<Term<'a>> {
    if a == b {
        return Some(a.terms.bool(true));
    }
    if a.sort() == Sort::Bool {
        return b.value().map(|_| b.ite(a, !a));
    }
    if split(a).0 == split(b).0 {
        return Some(split(a).1.equals(split(b).1));
    }
    b.value()?;
    if let Some([upper, lower]) = a.parts(&Op::Concat)
        && upper.value().or(lower.value()).is_some()
    {
        let top = b.extract(lower.width(), upper.width());
        return Some(upper.equals(top) & lower.equals(b.extract(0, lower.width())));
    }
    let [c, then, otherwise] = a.parts(&Op::Ite)?;
    then.value().and(otherwise.value()).map(|_| c.ite(then.equals(b), otherwise.equals(b)))
}
