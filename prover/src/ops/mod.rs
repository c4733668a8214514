//! What operations on numbers give, for one lane.

pub(crate) mod float;
pub(crate) mod int;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::term::{PINNED, Term, Terms, UNDEF};

/// Makes the choices of one module.
#[derive(Clone, Copy)]
pub(crate) struct Chooser<'a> {
    pub terms: &'a Terms,
    pub side: usize,
}

impl<'a> Chooser<'a> {
    pub fn pinned(self, origin: &str, width: u32) -> Term<'a> {
        self.terms.choice(PINNED[self.side], FxBuildHasher.hash_one(origin), width)
    }

    pub fn undef(self, origin: &str, width: u32) -> Term<'a> {
        self.terms.choice(UNDEF[self.side], FxBuildHasher.hash_one(origin), width)
    }
}
