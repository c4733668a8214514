//! The points at which LangRef allows more than one behaviour.
//!
//! The machine takes the n-th choice of a run from a script and logs what it was offered, so a
//! caller can enumerate behaviours depth first: run, advance the last choice that has an option
//! left, run again.

use crate::machine::Machine;
use crate::stop::Place;
use crate::value::Taint;

/// Choices past this many are not logged; they take option 0 and count as open.
const MOST_LOGGED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChoiceKind {
    /// `freeze` of one word that is poison or derived from undef. If the choice is open, the
    /// scripted number is the frozen value itself (where the operand has it, else one that it has).
    Freeze,
    /// The sign of a zero under `nsz`.
    SignedZero,
    /// The same for a minimum or maximum that has no zeros of both signs to choose from. By the general
    /// rule the sign is free, and by LangRef's words on `minnum` it is not.
    ExtremeZero,
    /// Whether `llvm.fmuladd` rounds once or twice.
    Fusion,
    /// Which of the results allowed for a signaling NaN or two zeros `minnum` and its kin give.
    MinMax,
    /// Whether a subnormal number is flushed to zero, where the denormal mode leaves that open.
    Flush,
    /// The last bits of an inexact libm result, or under `!fpmath`: unchanged, one up, one down,
    /// two up, and so on.
    LastBit,
    /// The magnitude of what `memcmp`, `bcmp` or `strcmp` returns. Always open; a scripted number
    /// other than 0 is the result itself, if its sign is right.
    Magnitude,
    /// Whether a libm call that is declared not to write errno does: no, yes.
    Errno,
    /// Whether an allocation that can fail goes as the run's [`Failures`](crate::Failures) and its
    /// size say, or the other way.
    Allocation,
    /// An answer that is the compiler's to give: `llvm.is.constant`, `llvm.objectsize`, a weak
    /// `cmpxchg` failing, whether two mergeable constants have one address.
    Unspecified,
}

/// A choice that a run made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub kind: ChoiceKind,
    /// The options are `0..n`, and what depends on them is [`Taint::LISTED`]. `None` if there are
    /// too many to list: then any number may be scripted, and the result is [`Taint::OPEN`].
    pub options: Option<u32>,
    pub taken: u64,
    pub place: Option<Place>,
}

/// The choices of one run.
#[derive(Default)]
pub(crate) struct Choices {
    /// See [`Machine::set_exact_undef`]. It outlasts resets.
    pub exact_undef: bool,
    script: Vec<u64>,
    log: Vec<Choice>,
    /// See [`Machine::steered`].
    pub steered: Taint,
}

impl Choices {
    pub fn reset(&mut self) {
        self.script.clear();
        self.log.clear();
        self.steered = Taint::NONE;
    }

    /// Notes that the run goes on although it may be undefined, or may go another way.
    pub fn doubt(&mut self) {
        self.steered |= Taint::OPEN;
    }
}

impl Machine<'_> {
    /// The options to take at the coming choices, in order; past its end, option 0.
    pub fn script_choices(&mut self, options: &[u64]) {
        let Choices { script, log, .. } = &mut self.choices;
        script.clear();
        script.resize(log.len(), 0);
        script.extend_from_slice(options);
    }

    /// The choices made since the reset.
    pub fn choices(&self) -> &[Choice] {
        &self.choices.log
    }

    /// What the course of the run has depended on since the reset: branches, addresses accessed,
    /// callees, sizes, and whether it stayed defined. If [`Taint::OPEN`], then another
    /// behaviour, undefined ones included, may exist that no script reaches.
    pub fn steered(&self) -> Taint {
        self.choices.steered
    }

    /// The option to take, and the taint of what follows from it.
    pub(crate) fn choose(&mut self, kind: ChoiceKind, options: Option<u32>) -> (u64, Taint) {
        let (place, Choices { script, log, .. }) = (self.place(), &mut self.choices);
        if log.len() >= MOST_LOGGED {
            return (0, Taint::OPEN);
        }
        let wanted = script.get(log.len()).copied().unwrap_or(0);
        let taken = options.map_or(wanted, |options| wanted % u64::from(options));
        log.push(Choice { kind, options, taken, place });
        (taken, if options.is_some() { Taint::LISTED } else { Taint::OPEN })
    }
}
