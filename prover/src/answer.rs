//! Asking a solver, and reading what it says.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::Solver;
use crate::term::{Quantified, Term, script};

/// The value of each term that was asked for, if the formula can hold. Fails with why there is no answer.
pub(crate) type Answer<'a> = Result<Option<Values<'a>>, String>;

#[derive(Default)]
pub(crate) struct Values<'a>(FxHashMap<Term<'a>, BigUint>);

impl<'a> Values<'a> {
    pub fn get(&self, term: Term<'a>) -> BigUint {
        term.value().unwrap_or_else(|| self.0[&term].clone())
    }

    pub fn holds(&self, term: Term<'a>) -> bool {
        self.get(term).bit(0)
    }

    /// The low bits.
    pub fn word(&self, term: Term<'a>) -> u64 {
        self.get(term).iter_u64_digits().next().unwrap_or(0)
    }
}

pub(crate) fn ask<'a>(
    solver: &mut dyn Solver,
    assertion: Term<'a>,
    quantified: Option<&Quantified<'a>>,
    probes: &[Term<'a>],
) -> Answer<'a> {
    if assertion.is_true() && quantified.is_none() && probes.is_empty() {
        return Ok(Some(Values::default()));
    } else if assertion.is_false() {
        return Ok(None);
    }
    let mut probes = Vec::from_iter(probes.iter().copied().filter(|probe| probe.value().is_none()));
    probes.sort_by_key(|probe| probe.id);
    probes.dedup();
    let output = solver.solve(&script(assertion, quantified, &probes, solver.is_z3()))?;
    let (verdict, rest) = output.trim_start().split_once('\n').unwrap_or((output.trim(), ""));
    let failure = |text: &str| {
        format!(
            "the solver answered `{}`",
            text.trim().chars().take(200).collect::<String>().escape_debug()
        )
    };
    match verdict.trim() {
        // All that may follow is a complaint that there are no values.
        "unsat" if rest.trim().is_empty() || !probes.is_empty() && is_one_error(rest) => Ok(None),
        "unsat" => Err(failure(&output)),
        "sat" => {
            let values = values(rest)
                .filter(|values| values.len() == probes.len())
                .ok_or_else(|| failure(rest))?;
            Ok(Some(Values(probes.into_iter().zip(values).collect())))
        }
        other => Err(failure(other)),
    }
}

fn is_one_error(text: &str) -> bool {
    text.trim_start().starts_with("(error")
        && text.matches("(error").count() == 1
        && text.trim_end().ends_with(')')
}

/// The values in the answer to `get-value`.
fn values(text: &str) -> Option<Vec<BigUint>> {
    let mut words = text
        .split(|c: char| c.is_whitespace() || "()_".contains(c))
        .filter(|word| !word.is_empty());
    let mut values = Vec::new();
    while words.any(|word| word == format!("probe{}", values.len())) {
        let word = words.next()?;
        values.push(match word.split_at_checked(2)? {
            ("#x", digits) => BigUint::parse_bytes(digits.as_bytes(), 16)?,
            ("#b", digits) => BigUint::parse_bytes(digits.as_bytes(), 2)?,
            ("bv", digits) => BigUint::parse_bytes(digits.as_bytes(), 10)?,
            _ => u8::from(word.parse::<bool>().ok()?).into(),
        });
    }
    Some(values)
}
