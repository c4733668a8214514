//! The verifier: a subset of LLVM's rules, large enough that a module which passes can be trusted
//! to have the operands, types and control flow that [`Op`](crate::Op) describes.
//!
//! It must never reject what LLVM accepts, since invalid output counts against an optimizer. So
//! rules that LLVM only warns about, such as those for debug information, are left out.

mod aliases;
mod attributes;
mod calls;
mod constants;
mod exceptions;
mod flow;
mod globals;
mod instructions;
mod intrinsics;
mod metadata;
mod sizes;
mod typing;

use cranelift_entity::SecondaryMap;

use crate::diagnostic::shortened;
use crate::intrinsics::Intrinsic;
use crate::{
    AttrsId, ConstId, Context, Diagnostic, Dialect, FuncId, Function, GlobalId, InstId, Module,
    TypeId,
};
use sizes::Size;

/// After this many, more errors tell nothing new, and each takes time to describe.
const MAX_ERRORS: usize = 50;

/// Checks a module by the rules of LLVM 22, though it may hold the constant expressions of older releases.
pub fn verify(module: &Module) -> Result<(), Vec<Diagnostic>> {
    verify_for(module, Dialect::LATEST)
}

/// Checks a module, without the rules that came after the given release.
pub fn verify_for(module: &Module, dialect: Dialect) -> Result<(), Vec<Diagnostic>> {
    let mut verifier = Verifier::new(module, dialect);
    verifier.seen_constants = vec![false; module.ctx.const_count()];
    verifier.globals();
    if verifier.errors.is_empty() { Ok(()) } else { Err(verifier.errors) }
}

/// Whether the attributes in a function's header keep the rules.
pub(crate) fn has_valid_attributes(module: &Module, function: &Function) -> bool {
    Verifier::new(module, Dialect::LATEST).header_attributes(function).is_ok()
}

/// A rule's verdict: nothing, or what is wrong.
type Check = Result<(), String>;

/// Fails the enclosing check with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}
use require;

struct Verifier<'a> {
    module: &'a Module,
    ctx: &'a Context,
    release: u8,
    errors: Vec<Diagnostic>,
    // What many instructions share is checked once.
    seen_constants: Vec<bool>,
    pending_constants: Vec<ConstId>,
    seen_function_attrs: SecondaryMap<AttrsId, bool>,
    sizes: SecondaryMap<TypeId, Option<Size>>,
    seen_intrinsics: SecondaryMap<FuncId, Option<Option<Intrinsic>>>,
}

impl<'a> Verifier<'a> {
    /// One that has no room for constants yet.
    fn new(module: &'a Module, dialect: Dialect) -> Self {
        Self {
            module,
            ctx: &module.ctx,
            release: dialect.release(),
            errors: Vec::new(),
            seen_constants: Vec::new(),
            pending_constants: Vec::new(),
            seen_function_attrs: SecondaryMap::new(),
            sizes: SecondaryMap::new(),
            seen_intrinsics: SecondaryMap::new(),
        }
    }

    fn report_global(&mut self, global: GlobalId, check: Check) {
        if let Err(message) = check
            && self.errors.len() < MAX_ERRORS
        {
            let subject = format!("in {}", shortened(crate::print_global(self.module, global)));
            self.errors.push(
                Diagnostic::new(message).with_subject(subject, self.module.symbol(global).pos),
            );
        }
    }

    #[inline]
    fn report_inst(&mut self, function: FuncId, inst: InstId, check: Check) {
        if let Err(message) = check {
            self.add_inst_error(function, inst, message);
        }
    }

    #[cold]
    fn add_inst_error(&mut self, function: FuncId, inst: InstId, message: String) {
        if self.errors.len() < MAX_ERRORS {
            let module = self.module;
            let (name, text) =
                (crate::print_global(module, function), crate::print_inst(module, function, inst));
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let subject = format!("in {}: {}", shortened(name), shortened(text));
            self.errors.push(
                Diagnostic::new(message)
                    .with_subject(subject, module.functions[function][inst].pos),
            );
        }
    }

    fn show(&self, ty: TypeId) -> String {
        format!("`{}`", shortened(crate::print_type(self.ctx, ty)))
    }

    #[inline]
    fn require_type(&self, what: &str, actual: TypeId, wanted: TypeId) -> Check {
        require!(
            actual == wanted,
            "{what} must be {}, but is {}",
            self.show(wanted),
            self.show(actual)
        );
        Ok(())
    }

    fn require_pointer(&self, what: &str, ty: TypeId) -> Check {
        require!(self.ctx.is_pointer(ty), "{what} must be a pointer, but is {}", self.show(ty));
        Ok(())
    }
}
