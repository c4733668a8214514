//! Values, as the scalars that they are made of.
//!
//! A value that depends on undef stands for a set: its terms hold `UNDEF` choices, and each use of
//! the value gets new ones.

use ir::{FloatKind, Module, Type, TypeId, print_type};

use crate::ops::float::Format;
use crate::term::{ANY_UNDEF, Classes, Op, Term};

/// Fails with what is not encoded.
pub(crate) type Encoded<T> = Result<T, String>;

pub(crate) const OBJECT_BITS: u32 = 16;
pub(crate) const BASED_BITS: u32 = 32;
const TAG_BITS: u32 = 32;
const MOST_LANES: usize = 512;
const WIDEST_INTEGER: u32 = 1024;

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int(u32),
    Float(FloatKind),
    /// With this many bits.
    Pointer(u32),
}

impl Kind {
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Pointer(width) => width,
            Self::Float(kind) => kind.bits(),
        }
    }

    pub(crate) fn is_pointer(self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    pub(crate) fn format(self) -> Option<Format> {
        if let Self::Float(kind) = self { Format::of(kind) } else { None }
    }

    /// That of a scalar type, or of the elements of a vector.
    pub(crate) fn of(module: &Module, ty: TypeId) -> Encoded<Self> {
        let pointer = module.layout.pointer_bits(0);
        match module.ctx[module.ctx.scalar_type(ty)] {
            Type::Int(width @ ..=WIDEST_INTEGER) => Ok(Self::Int(width)),
            Type::Float(kind) if Format::of(kind).is_some() => Ok(Self::Float(kind)),
            Type::Ptr(0)
                if matches!(pointer, 8 | 16 | 32 | 64)
                    && module.layout.index_bits(0) == pointer =>
            {
                Ok(Self::Pointer(pointer))
            }
            _ => Err(format!("the type {}", print_type(&module.ctx, ty))),
        }
    }
}

/// The scalars of a type, in order.
pub(crate) fn kinds(module: &Module, ty: TypeId) -> Encoded<Vec<Kind>> {
    let (mut kinds, mut pending) = (Vec::new(), vec![ty]);
    for _ in 0..2 * MOST_LANES {
        let Some(part) = pending.pop() else { return Ok(kinds) };
        match module.ctx.element_count(part) {
            _ if part == TypeId::VOID => {}
            None if module.ctx.lanes(part).is_none() => kinds.push(Kind::of(module, part)?),
            Some(count) if count <= MOST_LANES as u64 => {
                pending.extend((0..count).rev().filter_map(|at| module.ctx.element_type(part, at)));
            }
            _ => break,
        }
    }
    Err(format!("the type {}", print_type(&module.ctx, ty)))
}

/// A scalar, or a byte of memory.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lane<'a> {
    /// Of a pointer, its offset in its object. Of a byte of a pointer, a part of its address.
    pub bits: Term<'a>,
    pub poison: Term<'a>,
    /// A pointer's provenance; 0 for none, and for what is no pointer.
    pub object: Term<'a>,
    /// A bit for each parameter that a pointer is based on.
    pub based: Term<'a>,
    /// Where it comes from, or 0:
    ///
    /// - Of a pointer: 1 if it is an offset from null, which unlike an integer address gives no access.
    /// - Of a byte of a private pointer: which pointer, and in the low three bits which byte.
    /// - Of a number or a byte of one: the object of the pointer that it was loaded or cast from.
    pub tag: Term<'a>,
}

pub(crate) type Lanes<'a> = Vec<Lane<'a>>;

impl<'a> Lane<'a> {
    pub fn new(bits: Term<'a>, poison: Term<'a>) -> Self {
        let [object, based, tag] =
            [OBJECT_BITS, BASED_BITS, TAG_BITS].map(|width| bits.terms.zero(width));
        Self { bits, poison, object, based, tag }
    }

    pub fn defined(bits: Term<'a>) -> Self {
        Self::new(bits, bits.terms.bool(false))
    }

    pub fn poison_if(self, condition: Term<'a>) -> Self {
        Self { poison: self.poison | condition, ..self }
    }

    pub fn terms(self) -> [Term<'a>; 5] {
        [self.bits, self.poison, self.object, self.based, self.tag]
    }

    fn from_terms([bits, poison, object, based, tag]: [Term<'a>; 5]) -> Self {
        Self { bits, poison, object, based, tag }
    }

    /// The tag of a number that is made from this pointer or byte.
    pub fn origin(self) -> Term<'a> {
        self.object.is(0).ite(self.tag, self.object.resize(TAG_BITS, false))
    }

    pub fn select(condition: Term<'a>, then: Self, otherwise: Self) -> Self {
        let (then, otherwise) = (then.terms(), otherwise.terms());
        Self::from_terms(std::array::from_fn(|at| condition.ite(then[at], otherwise[at])))
    }

    /// Whether it is poison or may have more than one value, and its value if neither.
    pub fn settle(self) -> (Term<'a>, Self) {
        let [bits, object, based, tag] = [self.bits, self.object, self.based, self.tag].map(settle);
        let settled =
            Self { object: object.1, based: based.1, tag: tag.1, ..Self::defined(bits.1) };
        (self.poison | bits.0 | object.0, settled)
    }
}

/// Whether undef can change the term, and one value that it has.
fn settle(term: Term<'_>) -> (Term<'_>, Term<'_>) {
    let terms = term.terms;
    // The exact answer for the usual forms of an input spares the solver a quantifier.
    let leaf = |term| match term {
        _ if !Term::has_undef(term) => (terms.bool(false), term),
        _ if term.origin().is_some() => (terms.bool(true), term.like(0u8)),
        _ if let Some([upper, lower]) = term.parts(&Op::Concat) => {
            let (upper, lower) = (settle(upper), settle(lower));
            (upper.0 | lower.0, upper.1.concat(lower.1))
        }
        _ => against_zero(term),
    };
    match term.parts(&Op::Ite) {
        Some([condition, then, otherwise]) if !condition.has_undef() => {
            let (then, otherwise) = (leaf(then), leaf(otherwise));
            let settled = then.0.ite(otherwise.1, then.1);
            (condition.ite(then.0, otherwise.0), condition.ite(settled, otherwise.1))
        }
        _ => leaf(term),
    }
}

fn against_zero(term: Term<'_>) -> (Term<'_>, Term<'_>) {
    let mut settled = [term];
    term.terms.substitute(&mut settled, ANY_UNDEF, |choice| choice.like(0u8));
    (!term.equals(settled[0]), settled[0])
}

/// The same lanes with new choices for their undef: of the class given, or else undef again.
pub(crate) fn renew<'a>(lanes: &[Lane<'a>], class: Option<Classes>) -> Lanes<'a> {
    let mut parts = Vec::from_iter(lanes.iter().flat_map(|lane| lane.terms()));
    if let Some(first) = lanes.first() {
        let again = |choice: Term<'a>| choice.again(class.unwrap_or(choice.classes()));
        first.bits.terms.substitute(&mut parts, ANY_UNDEF, again);
    }
    parts.as_chunks().0.iter().copied().map(Lane::from_terms).collect()
}

pub(crate) fn select<'a>(condition: Term<'a>, then: &[Lane<'a>], other: &[Lane<'a>]) -> Lanes<'a> {
    then.iter().zip(other).map(|(&then, &other)| Lane::select(condition, then, other)).collect()
}

/// The same bits in lanes of another width, as if through memory. They carry no provenance.
pub(crate) fn regroup<'a>(lanes: &[Lane<'a>], width: u32, big_endian: bool) -> Lanes<'a> {
    let (mut lanes, old) = (lanes.to_vec(), lanes[0].bits.width());
    if big_endian {
        lanes.reverse();
    }
    let regrouped = (0..lanes.len() as u32 * old / width).map(|index| {
        let (start, end) = (index * width, (index + 1) * width);
        let pieces = (start / old..end.div_ceil(old)).map(|at| {
            let (low, high) = (start.max(at * old), end.min((at + 1) * old));
            let lane = lanes[at as usize];
            Lane::new(lane.bits.extract(low - at * old, high - low), lane.poison)
        });
        pieces
            .reduce(|low, high| Lane::new(high.bits.concat(low.bits), low.poison | high.poison))
            .expect("a lane has bits")
    });
    if big_endian { regrouped.rev().collect() } else { regrouped.collect() }
}
