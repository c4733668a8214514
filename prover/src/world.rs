//! The inputs: all that the world decides, which is the same for both modules.
//!
//! Each is an uninterpreted function, shaped so that whatever it gives is possible. So there are no
//! axioms, and an input that a formula does not mention costs nothing.

use crate::ops::Chooser;
use crate::term::{Sort, Term, Terms};
use crate::value::{Kind, Lane, OBJECT_BITS};

/// The width of the number of a call to an unknown function. The first has the number 0.
pub(crate) const CALL_BITS: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub terms: &'a Terms,
    pub pointer_bits: u32,
    /// Whether arguments and results may be poison, and undef.
    pub values: Allowed,
    pub memory: Allowed,
    /// Whether a call that leaves a byte alone is a case of its own. Otherwise that is writing the
    /// same again, which takes a world that may write whatever a module can.
    pub may_keep: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Allowed {
    pub poison: bool,
    pub undef: bool,
}

impl Allowed {
    pub const ALL: Self = Self { poison: true, undef: true };
}

/// A scalar that the world provides.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    pub lane: Lane<'a>,
    pub undef: Term<'a>,
}

impl<'a> Given<'a> {
    pub fn seen_by(self, choose: Chooser<'a>, origin: &str) -> Lane<'a> {
        let any = choose.undef(origin, self.lane.bits.width());
        Lane { bits: self.undef.ite(any, self.lane.bits), ..self.lane }
    }
}

impl<'a> World<'a> {
    fn given(self, name: &str, key: &[Term<'a>], width: u32, allowed: Allowed) -> Given<'a> {
        let flag = |what, allowed| match allowed {
            true => self.terms.input(&format!("{name}.{what}"), key, Sort::Bool),
            false => self.terms.bool(false),
        };
        let bits = self.terms.input(name, key, Sort::Bits(width));
        Given {
            lane: Lane::new(bits, flag("poison", allowed.poison)),
            undef: flag("undef", allowed.undef),
        }
    }

    /// Any shared object; with `is_old`, any that is older than the call.
    fn object(self, name: &str, key: &[Term<'a>], is_old: bool) -> Term<'a> {
        let width = OBJECT_BITS - 2 - u32::from(is_old);
        let number = self.terms.input(&format!("{name}.object"), key, Sort::Bits(width));
        number.concat(self.terms.int(1, 1u8)).resize(OBJECT_BITS, false)
    }

    /// An argument, which has no key, or a result.
    pub fn scalar(self, name: &str, key: &[Term<'a>], kind: Kind, noundef: bool) -> Given<'a> {
        let allowed = if noundef { Allowed::default() } else { self.values };
        let mut given = self.given(name, key, kind.width(), allowed);
        if kind.is_pointer() {
            let is_null = !given.undef & self.terms.input(&format!("{name}.null"), key, Sort::Bool);
            let pointer = Lane { object: self.object(name, key, key.is_empty()), ..given.lane };
            given.lane =
                Lane::select(is_null, Lane::new(pointer.bits.like(0u8), pointer.poison), pointer);
        }
        given
    }

    /// A byte of shared memory, at the start or after a call. `address` is that of the byte.
    pub fn byte(
        self,
        call: Option<Term<'a>>,
        object: Term<'a>,
        offset: Term<'a>,
        address: Term<'a>,
    ) -> Given<'a> {
        let name = if call.is_some() { "later" } else { "initial" };
        let key = |place| Vec::from_iter([object, place].into_iter().chain(call));
        let mut given = self.given(name, &key(offset), 8, self.memory);
        // Each aligned word may be a pointer. Integers act like pointers to what has their address.
        let low = (self.pointer_bits / 8).ilog2();
        given.lane.object =
            self.object(name, &key(address.extract(low, self.pointer_bits - low)), call.is_none());
        given
    }

    pub fn keeps(self, call: Term<'a>, object: Term<'a>, offset: Term<'a>) -> Term<'a> {
        self.terms.bool(self.may_keep)
            & self.terms.input("keeps", &[call, object, offset], Sort::Bool)
    }

    /// No object covers half of the addresses.
    pub fn size(self, object: Term<'a>, least: u64) -> Term<'a> {
        let size = self.terms.input("size", &[object], Sort::Bits(self.pointer_bits - 1));
        let size = size.resize(self.pointer_bits, false);
        size.ult(size.like(least)).ite(size.like(least), size)
    }

    /// An object neither starts at null nor wraps around.
    pub fn base(self, object: Term<'a>, size: Term<'a>, align: u64) -> Term<'a> {
        let any = self.terms.input("base", &[object], Sort::Bits(self.pointer_bits));
        let base = any & !any.like(align - 1);
        (base.is(0) | (!size).ult(base)).ite(base.like(align), base)
    }

    pub fn is_writable(self, object: Term<'a>) -> Term<'a> {
        self.terms.input("writable", &[object], Sort::Bool)
    }

    /// After this many calls, any of which may allocate and free.
    pub fn is_alive(self, object: Term<'a>, calls: Term<'a>) -> Term<'a> {
        self.terms.input("alive", &[object, calls], Sort::Bool)
    }

    /// Whether a call returns, and whether it unwinds if not.
    pub fn ending(self, call: Term<'a>) -> [Term<'a>; 2] {
        ["returns", "unwinds"].map(|name| self.terms.input(name, &[call], Sort::Bool))
    }
}

/// The name of the input for a scalar of the results of unknown functions.
pub(crate) fn result_name(index: usize, kind: Kind) -> String {
    match kind {
        Kind::Int(width) => format!("result{index}.i{width}"),
        Kind::Float(kind) => format!("result{index}.{}", kind.keyword()),
        Kind::Pointer(_) => format!("result{index}.ptr"),
    }
}

/// The kind of number for which an input stands, if it is such a result.
pub(crate) fn result_kind(name: &str, width: u32) -> Option<Kind> {
    let (_, ty) = name.strip_prefix("result")?.split_once('.')?;
    ir::FloatKind::from_keyword(ty)
        .map(Kind::Float)
        .or((ty == format!("i{width}")).then_some(Kind::Int(width)))
}
