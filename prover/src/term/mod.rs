//! SMT-LIB terms, shared and simplified as they are built.
//!
//! Equal terms have equal ids, and a term's operands have lower ids than it has. Nothing here knows
//! of LLVM: an operation means what SMT-LIB says.

mod print;
mod simplify;

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::ops;
use std::rc::Rc;

use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use print::{Quantified, script};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Sort {
    Bool,
    Bits(u32),
    /// The bits of the exponent, and of the significand with its hidden bit.
    Float(u32, u32),
}

/// A set of the sorts of variable that are no inputs.
pub(crate) type Classes = u8;
/// For the source and the target: choices that are made once, such as that of a `freeze`.
pub(crate) const PINNED: [Classes; 2] = [1, 2];
/// Those that each use of a value makes anew.
pub(crate) const UNDEF: [Classes; 2] = [4, 8];
pub(crate) const ANY_UNDEF: Classes = UNDEF[0] | UNDEF[1];
/// The place at which two stretches of memory are compared.
pub(crate) const PLACE: Classes = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// A boolean is 0 or 1.
    Const(BigUint),
    /// Choices with the same `origin` are made for the same reason, in either module.
    Choice {
        class: Classes,
        origin: u64,
        serial: u32,
    },
    /// An uninterpreted constant or function.
    Input(Rc<str>),
    /// These four are for booleans and bit-vectors alike.
    Not,
    And,
    Or,
    Xor,
    Ite,
    Equal,
    /// From this bit up.
    Extract(u32),
    Concat,
    SignExtend,
    /// A binary operation or comparison on bit-vectors, by its name.
    Binary(&'static str),
    /// The float with these bits.
    Decode,
    /// The bits of a float, or those of the second operand if it is a NaN.
    Encode,
    /// Any other function, as the text that starts its application.
    Builtin(Rc<str>),
}

impl Op {
    pub fn is_commutative(&self) -> bool {
        matches!(
            self,
            Self::And | Self::Or | Self::Xor | Self::Equal | Self::Binary("bvadd" | "bvmul")
        ) || matches!(self, Self::Builtin(name) if matches!(&**name, "fp.add RNE" | "fp.mul RNE"))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node {
    op: Op,
    args: SmallVec<[u32; 3]>,
    sort: Sort,
    /// Of the choices in it.
    classes: Classes,
}

#[derive(Default)]
pub(crate) struct Terms {
    nodes: RefCell<IndexSet<Node, FxBuildHasher>>,
    serial: Cell<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Term<'a> {
    pub id: u32,
    pub terms: &'a Terms,
}

pub(crate) type Args<'a> = SmallVec<[Term<'a>; 3]>;

impl Terms {
    pub fn len(&self) -> usize {
        self.nodes.borrow().len()
    }

    fn intern(&self, op: Op, args: &[Term<'_>], sort: Sort) -> Term<'_> {
        let own = if let Op::Choice { class, .. } = op { class } else { 0 };
        let classes = args.iter().fold(own, |classes, arg| classes | arg.classes());
        let node = Node { op, args: args.iter().map(|arg| arg.id).collect(), sort, classes };
        Term { id: self.nodes.borrow_mut().insert_full(node).0 as u32, terms: self }
    }

    pub fn bool(&self, value: bool) -> Term<'_> {
        self.intern(Op::Const(u8::from(value).into()), &[], Sort::Bool)
    }

    /// The low `width` bits of a number.
    pub fn int(&self, width: u32, value: impl Into<BigUint>) -> Term<'_> {
        let mut value = value.into();
        if value.bits() > width.into() {
            value &= ones(width);
        }
        self.intern(Op::Const(value), &[], Sort::Bits(width))
    }

    pub fn zero(&self, width: u32) -> Term<'_> {
        self.int(width, 0u8)
    }

    pub fn choice(&self, class: Classes, origin: u64, width: u32) -> Term<'_> {
        let serial = self.serial.replace(self.serial.get() + 1);
        self.intern(Op::Choice { class, origin, serial }, &[], Sort::Bits(width))
    }

    /// One name must always have the same sorts.
    pub fn input<'a>(&'a self, name: &str, args: &[Term<'a>], sort: Sort) -> Term<'a> {
        self.intern(Op::Input(name.into()), args, sort)
    }

    pub fn builtin<'a>(&'a self, head: &str, args: &[Term<'a>], sort: Sort) -> Term<'a> {
        self.make(Op::Builtin(head.into()), args, sort)
    }

    pub fn all<'a>(&'a self, terms: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        terms.into_iter().fold(self.bool(true), ops::BitAnd::bitand)
    }

    pub fn any<'a>(&'a self, terms: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        terms.into_iter().fold(self.bool(false), ops::BitOr::bitor)
    }

    /// The subterms that hold a choice of these classes, or all for `None`. Operands come first.
    pub fn below<'a>(&'a self, roots: &[Term<'a>], classes: Option<Classes>) -> Vec<Term<'a>> {
        let nodes = self.nodes.borrow();
        let (mut seen, mut pending) =
            (FxHashSet::default(), Vec::from_iter(roots.iter().map(|root| root.id)));
        while let Some(id) = pending.pop() {
            let node = &nodes[id as usize];
            if classes.is_none_or(|classes| node.classes & classes != 0) && seen.insert(id) {
                pending.extend(&node.args);
            }
        }
        let mut ids = Vec::from_iter(seen);
        ids.sort_unstable();
        ids.into_iter().map(|id| Term { id, terms: self }).collect()
    }

    pub fn choices<'a>(&'a self, roots: &[Term<'a>], classes: Classes) -> Vec<Term<'a>> {
        let mut below = self.below(roots, Some(classes));
        below.retain(|term| term.origin().is_some());
        below
    }

    /// Replaces each choice of these classes, throughout the terms by the same.
    pub fn substitute<'a>(
        &'a self,
        roots: &mut [Term<'a>],
        classes: Classes,
        mut replace: impl FnMut(Term<'a>) -> Term<'a>,
    ) {
        let mut new = FxHashMap::default();
        for term in self.below(roots, Some(classes)) {
            let args: Args = term.args().iter().map(|arg| *new.get(arg).unwrap_or(arg)).collect();
            let made = if args.is_empty() {
                replace(term)
            } else {
                self.make(term.op(), &args, term.sort())
            };
            new.insert(term, made);
        }
        for root in roots {
            *root = *new.get(root).unwrap_or(root);
        }
    }
}

pub(crate) fn ones(width: u32) -> BigUint {
    (BigUint::from(1u8) << width) - 1u8
}

impl<'a> Term<'a> {
    fn node<T>(self, read: impl FnOnce(&Node) -> T) -> T {
        read(&self.terms.nodes.borrow()[self.id as usize])
    }

    pub fn op(self) -> Op {
        self.node(|node| node.op.clone())
    }

    pub fn args(self) -> Args<'a> {
        self.node(|node| node.args.iter().map(|&id| Term { id, ..self }).collect())
    }

    /// Its operands, if it is this operation.
    pub fn parts<const N: usize>(self, op: &Op) -> Option<[Self; N]> {
        self.node(|node| {
            (node.op == *op).then(|| std::array::from_fn(|at| Term { id: node.args[at], ..self }))
        })
    }

    pub fn sort(self) -> Sort {
        self.node(|node| node.sort)
    }

    pub fn classes(self) -> Classes {
        self.node(|node| node.classes)
    }

    pub fn has_undef(self) -> bool {
        self.classes() & ANY_UNDEF != 0
    }

    pub fn origin(self) -> Option<u64> {
        self.node(|node| if let Op::Choice { origin, .. } = node.op { Some(origin) } else { None })
    }

    /// Another choice like this one.
    pub fn again(self, class: Classes) -> Self {
        self.terms.choice(class, self.origin().expect("a choice"), self.width())
    }

    pub fn width(self) -> u32 {
        match self.sort() {
            Sort::Bool => 1,
            Sort::Bits(width) => width,
            Sort::Float(exponent, significand) => exponent + significand,
        }
    }

    pub fn value(self) -> Option<BigUint> {
        self.node(|node| if let Op::Const(value) = &node.op { Some(value.clone()) } else { None })
    }

    pub fn as_u64(self) -> Option<u64> {
        self.node(|node| if let Op::Const(value) = &node.op { value.try_into().ok() } else { None })
    }

    pub fn is_true(self) -> bool {
        self.as_u64() == Some(1)
    }

    pub fn is_false(self) -> bool {
        self.as_u64() == Some(0)
    }

    /// A constant of the same width.
    pub fn like(self, value: impl Into<BigUint>) -> Self {
        self.terms.int(self.width(), value)
    }

    /// The least signed number of the same width.
    pub fn sign_mask(self) -> Self {
        self.like(BigUint::from(1u8) << (self.width() - 1))
    }

    pub fn ite(self, then: Self, otherwise: Self) -> Self {
        self.terms.make(Op::Ite, &[self, then, otherwise], then.sort())
    }

    pub fn equals(self, other: Self) -> Self {
        self.terms.make(Op::Equal, &[self, other], Sort::Bool)
    }

    pub fn is(self, value: u64) -> Self {
        self.equals(self.like(value))
    }

    pub fn implies(self, other: Self) -> Self {
        !self | other
    }

    pub fn binary(self, name: &'static str, other: Self) -> Self {
        self.terms.make(Op::Binary(name), &[self, other], self.sort())
    }

    pub fn ult(self, other: Self) -> Self {
        self.terms.make(Op::Binary("bvult"), &[self, other], Sort::Bool)
    }

    pub fn ule(self, other: Self) -> Self {
        !other.ult(self)
    }

    pub fn slt(self, other: Self) -> Self {
        self.terms.make(Op::Binary("bvslt"), &[self, other], Sort::Bool)
    }

    pub fn less(self, other: Self, signed: bool) -> Self {
        if signed { self.slt(other) } else { self.ult(other) }
    }

    pub fn extract(self, low: u32, width: u32) -> Self {
        self.terms.make(Op::Extract(low), &[self], Sort::Bits(width))
    }

    pub fn bit(self, index: u32) -> Self {
        self.extract(index, 1).is(1)
    }

    pub fn is_negative(self) -> Self {
        self.bit(self.width() - 1)
    }

    /// A boolean as one bit.
    pub fn to_bit(self) -> Self {
        self.ite(self.terms.int(1, 1u8), self.terms.zero(1))
    }

    pub fn concat(self, low: Self) -> Self {
        self.terms.make(Op::Concat, &[self, low], Sort::Bits(self.width() + low.width()))
    }

    /// Truncated or extended.
    pub fn resize(self, width: u32, signed: bool) -> Self {
        match width.checked_sub(self.width()) {
            None | Some(0) => self.extract(0, width),
            Some(_) if signed => self.terms.make(Op::SignExtend, &[self], Sort::Bits(width)),
            Some(more) => self.terms.zero(more).concat(self),
        }
    }

    /// Whether this conjunction has `other` among its parts.
    pub fn includes(self, other: Self) -> bool {
        let mut pending = vec![self];
        // A part that is missed only leaves a formula larger.
        for _ in 0..256 {
            match pending.pop() {
                Some(term) if term == other => return true,
                Some(term) if term.id > other.id => {
                    pending.extend(term.parts::<2>(&Op::And).into_iter().flatten());
                }
                Some(_) => {}
                None => break,
            }
        }
        other.is_true()
    }

    /// Applies `leaf` under all the `ite`s at the top of the term, and joins the results by `merge`.
    pub fn by_cases<T: Copy>(
        self,
        mut leaf: impl FnMut(Self) -> T,
        merge: impl Fn(Self, T, T) -> T,
    ) -> T {
        let (mut done, mut pending) = (FxHashMap::default(), vec![self]);
        while let Some(&term) = pending.last() {
            let result = match term.parts(&Op::Ite) {
                _ if done.contains_key(&term) => done[&term],
                None => leaf(term),
                Some([condition, then, otherwise]) => match (done.get(&then), done.get(&otherwise))
                {
                    (Some(&then), Some(&otherwise)) => merge(condition, then, otherwise),
                    _ => {
                        pending.extend([then, otherwise]);
                        continue;
                    }
                },
            };
            done.insert(term, result);
            pending.pop();
        }
        done[&self]
    }
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Term<'_> {}

impl Hash for Term<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.terms.make(Op::Not, &[self], self.sort())
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:expr;)*) => {$(
        impl ops::$trait for Term<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.terms.make($op, &[self, other], self.sort())
            }
        }
    )*};
}

operators! {
    BitAnd bitand Op::And;
    BitOr bitor Op::Or;
    BitXor bitxor Op::Xor;
    Add add Op::Binary("bvadd");
    Sub sub Op::Binary("bvsub");
    Mul mul Op::Binary("bvmul");
}

impl ops::BitOrAssign for Term<'_> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl ops::BitAndAssign for Term<'_> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}
