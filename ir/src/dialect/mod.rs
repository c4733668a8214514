//! The spellings of older releases.
//!
//! A module is written for a release by rewriting a copy until it holds only what that release
//! has. A promise that the release cannot state is dropped, and release 11 gets `undef` for
//! `poison`. So the text may be more defined than the module: to judge what an old optimizer makes
//! of it, read the text back and take that as the source.

mod attributes;
mod detect;
mod instructions;
mod intrinsics;
mod metadata;
mod pointees;
mod typed;
mod typed_body;

use rustc_hash::FxHashMap;

use crate::{Diagnostic, Function, InstId, Module};

/// The text format of one LLVM release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Dialect(u8);

impl Dialect {
    pub const OLDEST: Self = Self(11);
    pub const LATEST: Self = Self(22);

    /// `None` for a release outside 11 to 22.
    pub fn new(release: u8) -> Option<Self> {
        (Self::OLDEST.0..=Self::LATEST.0).contains(&release).then_some(Self(release))
    }

    pub fn release(self) -> u8 {
        self.0
    }

    fn has_typed_pointers(self) -> bool {
        self.0 <= 14
    }
}

impl Default for Dialect {
    fn default() -> Self {
        Self::LATEST
    }
}

/// A valid module as text that the given release reads. Fails if it needs something that the
/// release has no way to say.
pub fn print_for(module: &Module, dialect: Dialect) -> Result<String, Diagnostic> {
    let release = dialect.release();
    let lacks = |what: String| Diagnostic::new(format!("LLVM {release} has no {what}"));
    if dialect == Dialect::LATEST && !instructions::has_dropped_expressions(&module.ctx, release) {
        return Ok(crate::print(module));
    }
    // The rewrites trust the shapes of instructions, and a finding must be able to show invalid IR.
    if crate::verify_for(module, Dialect::OLDEST).is_err() {
        return Ok(crate::print(module));
    }
    let mut module = module.clone();
    instructions::downgrade(&mut module, release).map_err(lacks)?;
    intrinsics::downgrade(&mut module, dialect);
    attributes::downgrade(&mut module, release);
    metadata::downgrade(&mut module, release);
    if dialect.has_typed_pointers() {
        module = typed::lower(&module, release);
    }
    Ok(crate::print::print_as(&module, dialect))
}

/// Puts instructions that are in no block yet before those that they are listed under.
fn insert_before(function: &mut Function, mut new: FxHashMap<InstId, Vec<InstId>>) {
    if !new.is_empty() {
        for block in function.blocks.values_mut() {
            block.insts = block
                .insts
                .iter()
                .flat_map(|&inst| new.remove(&inst).into_iter().flatten().chain([inst]))
                .collect();
        }
    }
}
