//! Mutations of globals: linkage and initializers.

use ir::{GlobalId, Linkage};

use super::{Mutator, is_reserved};

impl Mutator<'_> {
    pub(super) fn linkage(&mut self) -> Option<()> {
        use Linkage::*;
        let module = &*self.module;
        let free = |&global: &GlobalId| {
            let symbol = module.symbol(global);
            // These have rules of their own, or tie the linkage to that of other globals.
            !matches!(global, GlobalId::Alias(_))
                && !module.is_declaration(global)
                && !matches!(symbol.linkage, Common | Appending | AvailableExternally)
                && symbol.comdat.is_none()
                && symbol.dll_storage.is_none()
                && !is_reserved(module, global)
                && module.name_of(global) != "main"
        };
        let globals: Vec<_> = module.globals().filter(free).collect();
        let global = self.pick(&globals)?;
        let linkage = self.rng.pick(&[
            Internal,
            Internal,
            Internal,
            Private,
            External,
            External,
            Weak,
            LinkOnce,
            WeakOdr,
            LinkOnceOdr,
        ]);
        let symbol = self.module.symbol_mut(global);
        (symbol.linkage != linkage).then_some(())?;
        (symbol.linkage, symbol.visibility, symbol.dso_local) = (linkage, None, false);
        Some(())
    }

    pub(super) fn initializer(&mut self) -> Option<()> {
        let module = &*self.module;
        let variables = module.variables.iter().filter(|&(id, variable)| {
            variable.init.is_some()
                && variable.symbol.linkage != Linkage::Common
                && !is_reserved(module, id)
        });
        let ids: Vec<_> = variables.map(|(id, _)| id).collect();
        let id = self.pick(&ids)?;
        let (ty, old) = (self.module.variables[id].ty, self.module.variables[id].init?);
        if self.rng.chance(15) {
            self.module.variables[id].constant ^= true;
            return Some(());
        }
        let new = match self.module.ctx.element_count(ty) {
            None => self.number(ty, Some(old))?,
            Some(len @ 1..=256) => {
                let mut elements: Vec<_> = (0..len)
                    .map(|index| self.module.ctx.element(old, index))
                    .collect::<Option<_>>()?;
                let element = &mut elements[self.rng.index(len as usize)];
                *element = self.number(self.module.ctx[*element].ty, Some(*element))?;
                self.module.ctx.aggregate(ty, &elements)
            }
            Some(_) => return None,
        };
        (new != old).then(|| self.module.variables[id].init = Some(new))
    }
}
