//! Terms as an SMT-LIB script.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use rustc_hash::FxHashMap;

use super::{Args, Op, Sort, Term, ones};

/// `body` under alternating quantifiers, of which the first is `forall`.
pub(crate) struct Quantified<'a> {
    pub binders: [Vec<Term<'a>>; 3],
    pub body: Term<'a>,
}

impl Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("Bool"),
            Self::Bits(width) => write!(f, "(_ BitVec {width})"),
            Self::Float(exponent, rest) => write!(f, "(_ FloatingPoint {exponent} {rest})"),
        }
    }
}

/// The name by which other terms refer to it.
impl Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.op() {
            Op::Const(_) if self.sort() == Sort::Bool => write!(f, "{}", self.is_true()),
            Op::Const(value) => write!(f, "(_ bv{value} {})", self.width()),
            Op::Input(name) if self.args().is_empty() => f.write_str(&name),
            Op::Choice { serial, .. } => write!(f, "choice{serial}"),
            _ => write!(f, "t{}", self.id),
        }
    }
}

/// Asks whether all of it can hold, and then for the value of each probe. SMT-LIB cannot give the bits
/// of a float, so they are a function with an axiom, unless the solver has z3's `fp.to_ieee_bv`.
pub(crate) fn script(
    assertion: Term<'_>,
    quantified: Option<&Quantified<'_>>,
    probes: &[Term<'_>],
    is_z3: bool,
) -> String {
    let terms = assertion.terms;
    let names = (0..probes.len()).map(|index| format!("probe{index}"));
    let named = names.clone().zip(probes);
    let assertion = assertion
        & terms
            .all(named.map(|(name, &probe)| terms.input(&name, &[], probe.sort()).equals(probe)));
    let assertion = without_divisions(assertion);
    let roots = Vec::from_iter([assertion].into_iter().chain(quantified.map(|q| q.body)));

    let (mut declarations, mut has_floats, mut has_functions) = (BTreeMap::new(), false, false);
    let probed =
        names.clone().zip(probes).map(|(name, probe)| (name, format!("() {}", probe.sort())));
    declarations.extend(probed);
    for term in terms.below(&roots, None) {
        has_floats |= matches!(term.sort(), Sort::Float(..));
        let (name, args) = match term.op() {
            Op::Input(name) => (name.to_string(), term.args()),
            Op::Choice { .. } => (term.to_string(), term.args()),
            Op::Encode if !is_z3 => (encoder(term, is_z3), term.args()[..1].into()),
            _ => continue,
        };
        has_functions |= !args.is_empty();
        let sorts = Vec::from_iter(args.iter().map(|arg| arg.sort().to_string()));
        declarations.insert(name, format!("({}) {}", sorts.join(" "), term.sort()));
    }
    let logic = match (quantified.is_some(), has_functions, has_floats) {
        (false, false, false) => "QF_BV",
        (false, true, false) => "QF_UFBV",
        (false, false, true) => "QF_BVFP",
        (true, false, false) => "BV",
        _ => "ALL",
    };

    let mut out = format!("(set-option :produce-models true)\n(set-logic {logic})\n");
    let mut write = || -> fmt::Result {
        for (name, sorts) in &declarations {
            writeln!(out, "(declare-fun {name} {sorts})")?;
        }
        assert(&mut out, &[], assertion, is_z3)?;
        if let Some(Quantified { binders, body }) = quantified {
            assert(&mut out, binders, *body, is_z3)?;
        }
        writeln!(out, "(check-sat)")?;
        if !probes.is_empty() {
            writeln!(out, "(get-value ({}))", Vec::from_iter(names.clone()).join(" "))?;
        }
        Ok(())
    };
    write().expect("writing to a string");
    out
}

/// Gives each division by a constant a quotient and a remainder, which a product defines. A solver
/// would build a whole divider.
fn without_divisions(assertion: Term<'_>) -> Term<'_> {
    let terms = assertion.terms;
    let (mut new, mut definitions) = (FxHashMap::default(), terms.bool(true));
    for term in terms.below(&[assertion], None).into_iter().filter(|term| !term.args().is_empty()) {
        let args: Args = term.args().iter().map(|arg| *new.get(arg).unwrap_or(arg)).collect();
        let made = match (term.op(), &args[..]) {
            (Op::Binary(name @ ("bvudiv" | "bvurem")), &[a, b])
                if let Some(divisor) = b.value().filter(|it| it.count_ones() > 1) =>
            {
                let [quotient, remainder] = ["quotient", "remainder"]
                    .map(|part| terms.input(&format!("{part}.{}.{}", a.id, b.id), &[], a.sort()));
                // Within these bounds the sum needs one more bit at most.
                let wide = |term| Term::resize(term, a.width() + 1, false);
                definitions &= remainder.ult(b)
                    & quotient.ule(a.like(ones(a.width()) / divisor))
                    & wide(a).equals(wide(quotient) * wide(b) + wide(remainder));
                if name == "bvudiv" { quotient } else { remainder }
            }
            _ if args == term.args() => continue,
            (op, _) => terms.make(op, &args, term.sort()),
        };
        new.insert(term, made);
    }
    *new.get(&assertion).unwrap_or(&assertion) & definitions
}

fn encoder(term: Term<'_>, is_z3: bool) -> String {
    match term.args()[0].sort() {
        Sort::Float(exponent, rest) if !is_z3 => format!("bits.{exponent}.{rest}"),
        _ => "fp.to_ieee_bv".into(),
    }
}

fn decoder(sort: Sort) -> String {
    let Sort::Float(exponent, rest) = sort else { unreachable!("only floats are decoded") };
    format!("(_ to_fp {exponent} {rest})")
}

fn assert(out: &mut String, binders: &[Vec<Term<'_>>], body: Term<'_>, is_z3: bool) -> fmt::Result {
    out.push_str("(assert\n");
    let (mut open, mut axioms) = (1, String::new());
    for (keyword, variables) in ["forall", "exists", "forall"].iter().zip(binders) {
        if !variables.is_empty() {
            let list = variables.iter().map(|variable| format!("({variable} {})", variable.sort()));
            writeln!(out, " ({keyword} ({})", Vec::from_iter(list).join(" "))?;
            open += 1;
        }
    }
    for term in body.terms.below(&[body], None) {
        let args = term.args();
        let Some(first) = args.first() else { continue };
        let logical = |name| format!("{}{name}", if term.sort() == Sort::Bool { "" } else { "bv" });
        let head = match term.op() {
            Op::Not => logical("not"),
            Op::And => logical("and"),
            Op::Or => logical("or"),
            Op::Xor => logical("xor"),
            Op::Ite => "ite".into(),
            Op::Equal => "=".into(),
            Op::Concat => "concat".into(),
            Op::Extract(low) => format!("(_ extract {} {low})", low + term.width() - 1),
            Op::SignExtend => format!("(_ sign_extend {})", term.width() - first.width()),
            Op::Binary(name) => name.into(),
            Op::Input(name) | Op::Builtin(name) => name.to_string(),
            Op::Decode => decoder(term.sort()),
            Op::Encode => {
                let bits = format!("({} {first})", encoder(term, is_z3));
                if !is_z3 {
                    write!(axioms, " (= ({} {bits}) {first})", decoder(first.sort()))?;
                }
                writeln!(out, " (let (({term} (ite (fp.isNaN {first}) {} {bits})))", args[1])?;
                open += 1;
                continue;
            }
            Op::Const(_) | Op::Choice { .. } => unreachable!("it has no operands"),
        };
        write!(out, " (let (({term} ({head}")?;
        args.iter().try_for_each(|arg| write!(out, " {arg}"))?;
        out.push_str(")))\n");
        open += 1;
    }
    writeln!(out, " (and true {body}{axioms}){}", ")".repeat(open))
}
