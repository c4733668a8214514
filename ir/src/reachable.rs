//! The globals that others lead to.

use rustc_hash::FxHashSet;

use crate::{Constant, GlobalId, Module};

impl Module {
    /// The given globals and all that their code and initializers lead to, in the module's order.
    /// What only metadata mentions is not included.
    pub fn reachable(&self, roots: impl IntoIterator<Item = GlobalId>) -> Vec<GlobalId> {
        let mut globals: Vec<GlobalId> = roots.into_iter().collect();
        let (mut seen, mut seen_constants, mut constants) =
            (FxHashSet::default(), FxHashSet::default(), Vec::new());
        while let Some(global) = globals.pop() {
            if !self.contains(global) || !seen.insert(global) {
                continue;
            }
            match global {
                GlobalId::Variable(id) => constants.extend(self.variables[id].init),
                GlobalId::Alias(id) => constants.push(self.aliases[id].target),
                GlobalId::Function(id) => {
                    let function = &self.functions[id];
                    constants.extend(
                        [function.prefix, function.prologue, function.personality]
                            .into_iter()
                            .flatten(),
                    );
                    let operands = function.instructions().flat_map(|(_, inst)| &inst.operands);
                    constants.extend(operands.filter_map(|operand| operand.as_const()));
                }
            }
            while let Some(constant) = constants.pop() {
                match &self.ctx[constant].kind {
                    Constant::Global(global) => globals.push(*global),
                    Constant::BlockAddress(function, _) => globals.push((*function).into()),
                    Constant::Metadata(_) => {}
                    kind if !kind.operands().is_empty() && seen_constants.insert(constant) => {
                        constants.extend(kind.operands())
                    }
                    _ => {}
                }
            }
        }
        let mut reached: Vec<GlobalId> = seen.into_iter().collect();
        reached.sort_unstable();
        reached
    }
}
