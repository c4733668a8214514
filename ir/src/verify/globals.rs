//! What all globals share, variables, and the headers of functions.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::{Check, Size, Verifier, require};
use crate::{CallingConv, FuncId, Function, GlobalId, Linkage, Name, Type, TypeId, Variable};

impl Verifier<'_> {
    pub(super) fn globals(&mut self) {
        let module = self.module;
        let comdats: FxHashSet<Name> = module.comdats.iter().map(|comdat| comdat.name).collect();
        let mut visits = SecondaryMap::new();
        for global in module.globals() {
            let check = self.symbol(global, &comdats).and_then(|()| match global {
                GlobalId::Variable(id) => self.variable(&module.variables[id]),
                GlobalId::Alias(id) => self.alias(id, &mut visits),
                GlobalId::Function(id) => self.function_header(id, &module.functions[id]),
            });
            self.report_global(global, check);
            if let GlobalId::Function(id) = global
                && !module.is_declaration(global)
            {
                self.body(id);
            }
        }
    }

    fn symbol(&self, global: GlobalId, comdats: &FxHashSet<Name>) -> Check {
        let symbol = self.module.symbol(global);
        let linkage = symbol.linkage.keyword();
        if self.module.is_declaration(global) {
            require!(
                matches!(symbol.linkage, Linkage::External | Linkage::ExternWeak),
                "a declaration cannot be `{linkage}`"
            );
            require!(symbol.comdat.is_none(), "a declaration cannot be in a comdat");
        } else {
            require!(symbol.linkage != Linkage::ExternWeak, "a definition cannot be `extern_weak`");
        }
        let is_elsewhere = self.is_defined_elsewhere(global);
        require!(
            symbol.comdat.is_none() || !is_elsewhere && symbol.linkage != Linkage::Common,
            "what is `{linkage}` cannot be in a comdat"
        );
        require!(
            is_elsewhere || symbol.dll_storage.is_none_or(|word| self.ctx[word] != "dllimport"),
            "only what is defined elsewhere can be `dllimport`"
        );
        if !matches!(global, GlobalId::Variable(_)) {
            require!(
                !matches!(symbol.linkage, Linkage::Common | Linkage::Appending),
                "only a variable can be `{linkage}`"
            );
        }
        require!(
            !symbol.linkage.is_local() || symbol.visibility.is_none(),
            "what is `{linkage}` cannot have a visibility"
        );
        require!(
            symbol.comdat.is_none_or(|comdat| comdats.contains(&comdat)),
            "its comdat is not defined"
        );
        require!(
            symbol.align.is_none_or(u64::is_power_of_two),
            "an alignment must be a power of two"
        );
        Ok(())
    }

    /// Whether the linker takes the global for a declaration.
    pub(super) fn is_defined_elsewhere(&self, global: GlobalId) -> bool {
        self.module.is_declaration(global)
            || self.module.symbol(global).linkage == Linkage::AvailableExternally
    }

    fn variable(&mut self, variable: &Variable) -> Check {
        let ty = &self.ctx[variable.ty];
        let can_hold = !matches!(
            ty,
            Type::Void | Type::Function(_) | Type::Label | Type::Metadata | Type::Token
        );
        require!(
            can_hold && self.size(variable.ty) != Size::Scalable,
            "a global cannot be {}",
            self.show(variable.ty)
        );
        let Some(init) = variable.init else { return Ok(()) };
        self.require_type("the initializer", self.ctx[init].ty, variable.ty)?;
        if self.release >= 21 {
            self.require_sized(variable.ty)?;
        }
        match variable.symbol.linkage {
            Linkage::Common => {
                require!(
                    self.ctx.is_zero(init) && !variable.constant,
                    "a `common` global must be zero, and not constant"
                );
            }
            Linkage::Appending => {
                require!(
                    matches!(ty, Type::Array { .. }),
                    "an `appending` global must be an array"
                );
            }
            _ => {}
        }
        self.reserved_list(variable)?;
        self.constant(init)
    }

    /// The arrays in which a module lists its constructors, or what must be kept.
    fn reserved_list(&self, variable: &Variable) -> Check {
        let ctx = self.ctx;
        let name = &ctx[variable.symbol.name.unwrap_or(Name::EMPTY)];
        let element =
            if let Type::Array { element, .. } = ctx[variable.ty] { element } else { TypeId::VOID };
        let (fits, wanted) = match &**name {
            b"llvm.used" | b"llvm.compiler.used" => (ctx.is_pointer(element), "pointers"),
            b"llvm.global_ctors" | b"llvm.global_dtors" => {
                let fits = match *ctx.members(element) {
                    [TypeId::I32, function, data] => {
                        ctx.is_pointer(function) && ctx.is_pointer(data)
                    }
                    _ => false,
                };
                (fits, "`{ i32, ptr, ptr }`")
            }
            _ => return Ok(()),
        };
        require!(
            fits && variable.symbol.linkage == Linkage::Appending,
            "`@{name}` must be an `appending` array of {wanted}"
        );
        Ok(())
    }

    fn function_header(&mut self, id: FuncId, function: &Function) -> Check {
        let ctx = self.ctx;
        let types = || function.params.iter().map(|param| param.ty);
        let signature = ctx
            .signature(function.signature)
            .filter(|signature| {
                signature.result == function.result && types().eq(signature.params.iter().copied())
            })
            .ok_or("the function's parameters and result are not those of its type")?;
        let is_intrinsic = self.module.name_of(id).starts_with(b"llvm.");
        require!(!is_intrinsic || function.is_declaration(), "an intrinsic cannot be defined");
        require!(types().all(|ty| ty != TypeId::VOID), "a parameter cannot be `void`");
        let is_fixed = matches!(function.conv, CallingConv::Fast | CallingConv::Cold);
        require!(
            !(is_fixed && signature.variadic),
            "this calling convention does not allow variable arguments"
        );
        let kinds = self.header_attributes(function)?;
        if !is_intrinsic {
            self.ordinary_signature(signature)?;
            kinds.require_ordinary()?;
        }
        require!(
            function.personality.is_none() || !function.is_declaration(),
            "a declaration cannot have a personality"
        );
        for constant in
            [function.prefix, function.prologue, function.personality].into_iter().flatten()
        {
            self.constant(constant)?;
        }
        self.function_profile(function)
    }
}
