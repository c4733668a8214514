//! The floating-point environment of a function.

use ir::{Attr, AttrKind, Context, Function};

/// How far a function's floating-point environment is the default one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatMode {
    Ieee,
    /// Subnormal operands or results may count as zero.
    Flushing,
    /// `strictfp`: the rounding mode is unknown and exceptions can be seen.
    Strict,
}

impl FloatMode {
    pub fn of(ctx: &Context, function: &Function) -> Self {
        let mut mode = Self::Ieee;
        for attr in &ctx[function.attrs.function] {
            match *attr {
                Attr::Flag(AttrKind::StrictFp) => return Self::Strict,
                Attr::String(key, value)
                    if ctx[key].starts_with(b"denormal-fp-math")
                        && ctx[value] != "ieee"
                        && ctx[value] != "ieee,ieee" =>
                {
                    mode = Self::Flushing;
                }
                _ => {}
            }
        }
        mode
    }
}
