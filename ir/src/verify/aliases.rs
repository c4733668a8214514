//! Aliases and ifuncs.

use cranelift_entity::SecondaryMap;

use super::{Check, Verifier, require};
use crate::{Alias, AliasId, ConstId, Constant, GlobalId, Linkage};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Visit {
    #[default]
    NotYet,
    Open,
    Done,
}

impl Verifier<'_> {
    pub(super) fn alias(
        &mut self,
        id: AliasId,
        visits: &mut SecondaryMap<AliasId, Visit>,
    ) -> Check {
        let alias = &self.module.aliases[id];
        self.require_pointer("what an alias stands for", self.ctx[alias.target].ty)?;
        let is_address =
            matches!(self.ctx[alias.target].kind, Constant::Global(_) | Constant::Expr(_));
        require!(is_address, "an alias must stand for a global or an expression");
        self.constant(alias.target)?;
        if alias.ifunc { self.resolver(alias) } else { self.aliasees(id, visits) }
    }

    /// A resolver behind an alias or an expression is taken on trust.
    fn resolver(&self, ifunc: &Alias) -> Check {
        let fits = match self.ctx.as_global(ifunc.target) {
            Some(global) if !self.module.contains(global) => false,
            Some(global @ GlobalId::Function(id)) => {
                !self.is_defined_elsewhere(global)
                    && self.ctx.is_pointer(self.module.functions[id].result)
            }
            Some(GlobalId::Variable(_)) => false,
            Some(GlobalId::Alias(_)) | None => true,
        };
        require!(
            fits || self.release < 16,
            "a resolver must be a function of this module that returns a pointer"
        );
        Ok(())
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
                    // An alias that is itself `available_externally` may stand for its like.
                    require!(
                        !module.is_declaration(global)
                            && (!self.is_defined_elsewhere(global)
                                || self.is_defined_elsewhere(id.into())),
                        "an alias must stand for a definition"
                    );
                    if let GlobalId::Alias(next) = global {
                        require!(visits[next] != Visit::Open, "aliases cannot form a cycle");
                        let Alias { symbol, ifunc, .. } = &module.aliases[next];
                        require!(
                            *ifunc || !matches!(symbol.linkage, Linkage::Weak | Linkage::LinkOnce),
                            "an alias cannot stand for one that the linker may replace"
                        );
                        stack.push((next, false));
                    }
                }
            }
        }
        Ok(())
    }
}
