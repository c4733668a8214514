//! The point at which two runs part.

use interpreter::{Cause, Content, Origin, Place, Stop, Taint, Undefined, Word};
use ir::Module;

use super::describe;
use crate::pair::interface::{SOURCE, TARGET};
use crate::report::Kind;

/// An observation of the target that this run of the source does not allow.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub kind: Kind,
    /// What went wrong, with no names or values.
    pub cause: String,
    pub observation: String,
    /// What the source and the target did.
    pub parties: [Party; 2],
    /// The choices of the source on which its observation depends.
    pub taint: Taint,
    /// The two words, if both are plain bits.
    pub bits: Option<[u64; 2]>,
    /// The entry that the world was calling, by its index, and how many events had been matched.
    pub entry: Option<usize>,
    pub events: usize,
    /// Whether it only shows if the run of the target is audited.
    pub needs_audit: bool,
    /// Why the target is undefined, if it is.
    pub undefined: Option<Box<Undefined>>,
}

impl Difference {
    /// One that depends on no choice.
    pub(super) fn new(kind: Kind, cause: String, observation: String, parties: [Party; 2]) -> Self {
        Self {
            kind,
            cause,
            observation,
            parties,
            taint: Taint::NONE,
            bits: None,
            entry: None,
            events: 0,
            needs_audit: false,
            undefined: None,
        }
    }

    /// The one for a stop of the target, if that is undefined behaviour.
    pub(crate) fn of_undefined(target: &Module, stop: &Stop) -> Option<Self> {
        let Cause::Undefined(undefined) = &stop.cause else { return None };
        let cause = format!("{} at {}", undefined.rule, describe::operation(target, stop.place()));
        let parties = [
            Party::new("is defined on this input", None),
            Party::new(describe::undefined(target, undefined), stop.place()),
        ];
        let difference =
            Self::new(Kind::NewUb, cause, "whether the run is defined".into(), parties);
        Some(Self { undefined: Some(Box::new(Undefined::clone(undefined))), ..difference })
    }

    pub(super) fn with_taint(self, taint: Taint) -> Self {
        Self { taint, ..self }
    }

    /// One between two words of `what`, such as a result, each with its text and its instruction.
    pub(super) fn of_words(
        kind: Kind,
        what: &str,
        observation: String,
        [ours, theirs]: [String; 2],
        places: [Option<Place>; 2],
        words: [&Word; 2],
        taint: Taint,
    ) -> Self {
        let (how, bits) = match words.map(|word| &word.content) {
            [&Content::Bits(ours), &Content::Bits(theirs)] => ("differs", Some([ours, theirs])),
            [_, Content::Poison] => ("is poison", None),
            [Content::Set(_), Content::Set(_)] => ("differs", None),
            [_, Content::Undef | Content::Set(_)] => ("is more undefined", None),
            _ => ("differs", None),
        };
        let parties = [Party::new(ours, places[SOURCE]), Party::new(theirs, places[TARGET])];
        Self { taint, bits, ..Self::new(kind, format!("{what} {how}"), observation, parties) }
    }
}

/// What one module did, and where.
#[derive(Clone, Debug)]
pub(crate) struct Party {
    pub text: String,
    pub place: Option<Place>,
    /// If it is about bytes of memory: their object, offset and size.
    pub cell: Option<(Origin, u64, u64)>,
}

impl Party {
    pub fn new(text: impl Into<String>, place: Option<Place>) -> Self {
        Self { text: text.into(), place, cell: None }
    }
}
