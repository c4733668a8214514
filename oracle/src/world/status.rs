//! The floating-point environment at a `strictfp` call, and as a run leaves it.

use interpreter::Status;
use interpreter::math::Exceptions;

use super::difference::{Difference, Party};
use crate::report::Kind;

fn names(flags: Exceptions) -> String {
    let names = flags.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-"));
    if flags.is_empty() { "none".into() } else { names.collect::<Vec<_>>().join(", ") }
}

/// The target must leave the source's rounding mode, raise every status flag that the source must,
/// and raise none that the source does not allow.
pub(crate) fn status_difference(source: Status, target: Status) -> Option<Difference> {
    let (what, texts) = if source.rounding != target.rounding {
        ("the rounding mode", [source, target].map(|status| status.rounding.name().into()))
    } else if source.is_unknown || target.is_unknown {
        return None;
    } else if !target.required.contains(source.required) {
        ("the set of floating-point exceptions", [source.required, target.required].map(names))
    } else if !source.allowed.contains(target.raised) {
        ("the set of floating-point exceptions", [source.raised, target.raised].map(names))
    } else {
        return None;
    };
    let parties = texts.map(|text: String| Party::new(text, None));
    Some(Difference::new(Kind::Events, format!("{what} differs"), what.into(), parties))
}
