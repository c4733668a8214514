//! Who calls each function, whose address is taken, and which values are used at all.

use ir::{
    ConstId, Constant, EntitySet, FuncId, Function, GlobalId, InstId, Module, SecondaryMap, Value,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct CallSite {
    pub(crate) caller: FuncId,
    pub(crate) inst: InstId,
}

/// Every mention of each function in a module. `blockaddress` and metadata do not count.
pub(crate) struct References {
    /// The direct calls that use the function's own type.
    pub(crate) calls: SecondaryMap<FuncId, Vec<CallSite>>,
    /// The functions that are mentioned in any other way.
    pub(crate) address_taken: EntitySet<FuncId>,
}

impl References {
    pub(crate) fn new(module: &Module) -> Self {
        let mut calls: SecondaryMap<_, Vec<_>> =
            SecondaryMap::with_capacity(module.functions.id_limit());
        let mut pending: Vec<ConstId> =
            module.variables.values().filter_map(|variable| variable.init).collect();
        pending.extend(module.aliases.values().map(|alias| alias.target));
        let mut seen = EntitySet::with_capacity(module.ctx.const_count());
        for (caller, function) in module.functions.iter() {
            pending.extend(
                [function.prefix, function.prologue, function.personality].into_iter().flatten(),
            );
            for (id, inst) in function.instructions() {
                let callee = module.callee(inst);
                if let Some(callee) = callee {
                    calls[callee].push(CallSite { caller, inst: id });
                }
                let others = inst.operands[usize::from(callee.is_some())..]
                    .iter()
                    .filter_map(|operand| operand.as_const());
                pending.extend(others.filter(|&constant| seen.insert(constant)));
            }
        }
        let mut address_taken = EntitySet::new();
        while let Some(constant) = pending.pop() {
            match &module.ctx[constant].kind {
                Constant::Global(GlobalId::Function(function)) => {
                    _ = address_taken.insert(*function)
                }
                other => {
                    pending.extend(other.operands().iter().filter(|&&operand| seen.insert(operand)))
                }
            }
        }
        Self { calls, address_taken }
    }
}

/// The parameters and instructions of a function that are an operand of something.
pub(crate) struct Used {
    params: Vec<bool>,
    insts: EntitySet<InstId>,
}

impl Used {
    pub(crate) fn new(function: &Function) -> Self {
        let mut used = Self {
            params: vec![false; function.params.len()],
            insts: EntitySet::with_capacity(function.insts.len()),
        };
        for operand in function.instructions().flat_map(|(_, inst)| &inst.operands) {
            match *operand {
                Value::Inst(inst) => _ = used.insts.insert(inst),
                Value::Arg(index) => used.params[index as usize] = true,
                Value::Const(_) => {}
            }
        }
        used
    }

    pub(crate) fn contains(&self, value: Value) -> bool {
        match value {
            Value::Inst(inst) => self.insts.contains(inst),
            Value::Arg(index) => self.params[index as usize],
            Value::Const(_) => true,
        }
    }
}
