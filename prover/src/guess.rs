//! Guesses at the choices by which the source can do what the target does.
//!
//! A counterexample must defeat every choice of the source, and solvers are slow with a quantifier.
//! But if none defeats a few guesses, there is none. So a bad guess only costs time.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::term::{ANY_UNDEF, Args, Op, PINNED, PLACE, Quantified, Term, UNDEF};
use crate::{SOURCE, TARGET};

pub(crate) const SOURCE_CHOICES: u8 = PINNED[SOURCE] | UNDEF[SOURCE];
const TARGET_CHOICES: u8 = PINNED[TARGET] | UNDEF[TARGET];
/// What is chosen against the source once it has made its pinned choices, and before those for undef.
const LATE: u8 = UNDEF[TARGET] | PLACE;

/// A term without choices of the source for each such choice. One that is missing is 0.
type Guess<'a> = FxHashMap<Term<'a>, Term<'a>>;

pub(crate) struct Guesses<'a> {
    fails: Term<'a>,
    /// The likeliest comes first.
    guesses: Vec<Guess<'a>>,
}

impl<'a> Guesses<'a> {
    pub fn new(fails: Term<'a>, pairs: &[[Term<'a>; 2]]) -> Self {
        let terms = fails.terms;
        let mut matcher =
            Matcher { shapes: shapes(fails), guess: Guess::default(), seen: FxHashSet::default() };
        pairs.iter().for_each(|&[old, new]| matcher.unify(old, new));
        matcher.match_shapes(fails);

        let (own, theirs) =
            (terms.choices(&[fails], SOURCE_CHOICES), terms.choices(&[fails], TARGET_CHOICES));
        let varied = |guess: &dyn Fn(Term<'a>) -> Option<Term<'a>>| {
            let likeliest = |choice| matcher.guess.get(&choice).copied();
            own.iter()
                .filter_map(|&choice| Some((choice, guess(choice).or_else(|| likeliest(choice))?)))
                .collect()
        };
        let kin = |choice: Term<'a>| {
            theirs.iter().copied().filter(move |other| {
                (other.origin(), other.sort()) == (choice.origin(), choice.sort())
            })
        };
        let observed = |choice: Term<'a>| {
            let fits = |[old, new]: &&[Term<'a>; 2]| {
                new.sort() == choice.sort()
                    && new.classes() & SOURCE_CHOICES == 0
                    && terms.choices(&[*old], choice.classes()).contains(&choice)
            };
            pairs.iter().take(64).find(fits).map(|pair| pair[1])
        };
        let guesses = vec![
            varied(&|_| None),
            varied(&|choice| kin(choice).next()),
            varied(&|choice| kin(choice).next_back()),
            varied(&observed),
            // The sign of a NaN, where a negation has moved.
            varied(&|choice| {
                let twin =
                    matcher.guess.get(&choice).filter(|_| choice.classes() == PINNED[SOURCE])?;
                Some(*twin ^ twin.sign_mask())
            }),
            Guess::default(),
            varied(&|choice| Some(!choice.like(0u8))),
        ];
        Self { fails, guesses }
    }

    /// The terms under the likeliest guess.
    pub fn apply(&self, roots: &mut [Term<'a>]) {
        let guess = &self.guesses[0];
        self.fails.terms.substitute(roots, SOURCE_CHOICES, |choice| guessed(guess, choice));
    }

    /// Every guess is defeated.
    pub fn all_fail(&self) -> Term<'a> {
        let terms = self.fails.terms;
        let substituted = |term, guess: &Guess<'a>, class| {
            let mut roots = [term];
            terms.substitute(&mut roots, class, |choice| guessed(guess, choice));
            roots[0]
        };
        let (mut seen, mut all) = (FxHashSet::default(), terms.bool(true));
        for first in &self.guesses {
            let pinned = substituted(self.fails, first, PINNED[SOURCE]);
            if seen.insert(pinned) {
                let mut fail = [terms.all(
                    self.guesses.iter().map(|second| substituted(pinned, second, UNDEF[SOURCE])),
                )];
                if seen.len() > 1 {
                    terms.substitute(&mut fail, LATE, |choice| choice.again(choice.classes()));
                }
                all &= fail[0];
            }
        }
        all
    }

    /// Every choice is defeated. With the likeliest guess, this is exact.
    pub fn quantified(&self) -> Quantified<'a> {
        let choices = |classes| self.fails.terms.choices(&[self.fails], classes);
        let pinned = choices(PINNED[SOURCE]);
        let late = if pinned.is_empty() { Vec::new() } else { choices(LATE) };
        Quantified { binders: [pinned, late, choices(UNDEF[SOURCE])], body: self.fails }
    }
}

fn guessed<'a>(guess: &Guess<'a>, choice: Term<'a>) -> Term<'a> {
    let mut term = [guess.get(&choice).copied().unwrap_or_else(|| choice.like(0u8))];
    if choice.classes() == PINNED[SOURCE] {
        choice.terms.substitute(&mut term, LATE, |late| late.like(0u8));
    }
    term[0]
}

/// A hash of each subterm that holds a choice, which does not depend on whose choice that is.
fn shapes(root: Term<'_>) -> FxHashMap<Term<'_>, u64> {
    let mut shapes = FxHashMap::default();
    for term in root.terms.below(&[root], Some(SOURCE_CHOICES | TARGET_CHOICES)) {
        let mut args = Vec::from_iter(
            term.args().iter().map(|arg| shapes.get(arg).copied().unwrap_or(arg.id.into())),
        );
        let shape = match term.op() {
            Op::Choice { class, origin, .. } => {
                FxBuildHasher.hash_one((class & ANY_UNDEF != 0, origin, term.sort()))
            }
            op => {
                if op.is_commutative() {
                    args.sort_unstable();
                }
                FxBuildHasher.hash_one((op, args, term.sort()))
            }
        };
        shapes.insert(term, shape);
    }
    shapes
}

/// Chooses for the source so that its terms become the target's.
struct Matcher<'a> {
    shapes: FxHashMap<Term<'a>, u64>,
    guess: Guess<'a>,
    seen: FxHashSet<Term<'a>>,
}

impl<'a> Matcher<'a> {
    fn shape(&self, term: Term<'a>) -> u64 {
        self.shapes.get(&term).copied().unwrap_or(term.id.into())
    }

    fn unify(&mut self, old: Term<'a>, new: Term<'a>) {
        let mut pending = vec![(old, new)];
        while let Some((old, new)) = pending.pop() {
            if old.classes() & SOURCE_CHOICES == 0
                || old.sort() != new.sort()
                || self.seen.contains(&old)
            {
                continue;
            }
            let (ours, mut theirs): (Args, Args) = (old.args(), new.args());
            if old.origin().is_some() && new.classes() & SOURCE_CHOICES == 0 {
                self.guess.insert(old, new);
            } else if old.op() != new.op() {
                continue;
            } else if old.op().is_commutative() {
                let likeness = |a: Term<'a>, b: Term<'a>| {
                    2 * u8::from(self.shape(a) == self.shape(b)) + u8::from(a.op() == b.op())
                };
                let score = |first: usize| {
                    likeness(ours[0], theirs[first]) + likeness(ours[1], theirs[1 - first])
                };
                if score(1) > score(0) {
                    theirs.swap(0, 1);
                }
            }
            self.seen.insert(old);
            pending.extend(ours.into_iter().zip(theirs));
        }
    }

    /// Unifies the n-th term of each shape in the source with the n-th in the target, large ones first.
    fn match_shapes(&mut self, root: Term<'a>) {
        let (mut ours, mut by_shape) = (Vec::new(), FxHashMap::<_, (usize, Vec<_>)>::default());
        for term in root.terms.below(&[root], Some(SOURCE_CHOICES | TARGET_CHOICES)) {
            let (count, theirs) = by_shape.entry(self.shape(term)).or_default();
            if term.classes() & SOURCE_CHOICES == 0 {
                theirs.push(term);
            } else if term.classes() & TARGET_CHOICES == 0 {
                ours.push((term, *count));
                *count += 1;
            }
        }
        for (term, number) in ours.into_iter().rev() {
            let theirs = &by_shape[&self.shape(term)].1;
            if let Some(&twin) = theirs.get(number).or(theirs.last()) {
                self.unify(term, twin);
            }
        }
    }
}
