//! Variables, aliases and the headers of functions.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::{Check, Verifier, require};
use crate::{
    Alias, AliasId, AttrKind, CallingConv, ConstId, Constant, FuncId, Function, GlobalId, Linkage,
    Name, Type, TypeId, Variable,
};

#[derive(Clone, Copy, Default, PartialEq)]
enum Visit {
    #[default]
    NotYet,
    Open,
    Done,
}

impl Verifier<'_> {
    pub(super) fn globals(&mut self) {
        let module = self.module;
        let comdats: FxHashSet<Name> = module.comdats.iter().map(|comdat| comdat.name).collect();
        let mut visits = SecondaryMap::new();
        for global in module.globals() {
            let check = self.symbol(global, &comdats).and_then(|()| match global {
                GlobalId::Variable(id) => self.variable(&module.variables[id]),
                GlobalId::Alias(id) => {
                    self.alias(&module.aliases[id]).and_then(|()| self.aliasees(id, &mut visits))
                }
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

    fn variable(&mut self, variable: &Variable) -> Check {
        let ty = &self.ctx[variable.ty];
        let can_hold = !matches!(
            ty,
            Type::Void | Type::Function(_) | Type::Label | Type::Metadata | Type::Token
        );
        require!(
            can_hold && !matches!(ty, Type::Vector { scalable: true, .. }),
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
        self.constant(init)
    }

    fn alias(&mut self, alias: &Alias) -> Check {
        self.require_pointer("what an alias stands for", self.ctx[alias.target].ty)?;
        let is_address =
            matches!(self.ctx[alias.target].kind, Constant::Global(_) | Constant::Expr(_));
        require!(is_address, "an alias must stand for a global or an expression");
        self.constant(alias.target)
    }

    /// The globals that a constant mentions.
    fn mentioned(&self, constant: ConstId) -> Vec<GlobalId> {
        let (mut pending, mut globals) = (vec![constant], Vec::new());
        while let Some(constant) = pending.pop() {
            pending.extend(self.ctx[constant].kind.operands());
            globals.extend(
                self.ctx.as_global(constant).filter(|&global| self.module.contains(global)),
            );
        }
        globals
    }

    /// Follows aliases to what they stand for, which must be a definition and not themselves.
    fn aliasees(&self, root: AliasId, visits: &mut SecondaryMap<AliasId, Visit>) -> Check {
        let module = self.module;
        let mut stack = vec![(root, false)];
        while let Some((id, is_leaving)) = stack.pop() {
            if is_leaving || module.aliases[id].ifunc {
                visits[id] = Visit::Done;
            } else if visits[id] == Visit::NotYet {
                visits[id] = Visit::Open;
                stack.push((id, true));
                for global in self.mentioned(module.aliases[id].target) {
                    require!(
                        !module.is_declaration(global),
                        "an alias must stand for a definition"
                    );
                    if let GlobalId::Alias(next) = global {
                        require!(visits[next] != Visit::Open, "aliases cannot form a cycle");
                        stack.push((next, false));
                    }
                }
            }
        }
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
        if !is_intrinsic {
            let odd = types()
                .chain([function.result])
                .find(|ty| [TypeId::METADATA, TypeId::TOKEN, TypeId::LABEL].contains(ty));
            require!(
                odd.is_none(),
                "only an intrinsic can take or return {}",
                self.show(odd.unwrap_or(TypeId::VOID))
            );
            let has = |kind| function.attrs.params().iter().any(|&set| ctx.has_attr(set, kind));
            require!(!has(AttrKind::ImmArg), "only an intrinsic can have `immarg`");
        }
        require!(types().all(|ty| ty != TypeId::VOID), "a parameter cannot be `void`");
        let is_fixed = matches!(function.conv, CallingConv::Fast | CallingConv::Cold);
        require!(
            !(is_fixed && signature.variadic),
            "this calling convention does not allow variable arguments"
        );
        require!(
            !ctx.has_attr(function.attrs.function, AttrKind::Builtin),
            "only a call can be `builtin`"
        );
        self.attribute_list(&function.attrs, function.result, &signature.params)?;
        let has_sret =
            function.attrs.params().iter().any(|&set| ctx.has_attr(set, AttrKind::StructRet));
        require!(
            !has_sret || function.result == TypeId::VOID,
            "a function with an `sret` parameter must return `void`"
        );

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
