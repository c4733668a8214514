//! Which globals can reach which others.

use ir::{BlockId, ConstId, Constant, EntityRef, FuncId, GlobalId, Module};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// `changed`, and every global that can reach one of them.
pub(super) fn spread(module: &Module, changed: Vec<GlobalId>) -> FxHashSet<GlobalId> {
    if changed.is_empty() {
        return FxHashSet::default();
    }
    // `None` is a node between the calls through pointers and the functions that they may reach.
    let (functions, variables) = (module.functions.id_limit(), module.variables.id_limit());
    let number = |node: Option<GlobalId>| match node {
        None => 0,
        Some(GlobalId::Function(id)) => 1 + id.index(),
        Some(GlobalId::Variable(id)) => 1 + functions + id.index(),
        Some(GlobalId::Alias(id)) => 1 + functions + variables + id.index(),
    };
    // A linked list of users for each node.
    let mut heads = vec![None; 1 + functions + variables + module.aliases.id_limit()];
    let mut users = Vec::with_capacity(128);
    let mut references = References::new(module);
    for global in module.globals() {
        references.each(global, |used, escapes| {
            let mut add = |user| users.push((user, heads[number(used)].replace(users.len())));
            add(Some(global));
            if escapes && matches!(used, Some(GlobalId::Function(_))) {
                add(None);
            }
        });
    }
    let mut affected = FxHashSet::with_capacity_and_hasher(heads.len(), FxBuildHasher);
    let mut pending: Vec<_> = changed.into_iter().map(Some).collect();
    while let Some(node) = pending.pop() {
        affected.extend(node);
        while let Some(first) = heads[number(node)] {
            let user;
            (user, heads[number(node)]) = users[first];
            pending.push(user);
        }
    }
    affected
}

/// Finds the globals that definitions mention.
struct References<'m> {
    module: &'m Module,
    pending: Vec<ConstId>,
    /// By constant: the definition in which it was last met.
    met_in: Vec<Option<GlobalId>>,
}

impl<'m> References<'m> {
    fn new(module: &'m Module) -> Self {
        Self {
            module,
            pending: Vec::with_capacity(64),
            met_in: vec![None; module.ctx.const_count()],
        }
    }

    /// Calls `visit` on each global that the definition of `global` mentions, or with `None` for a
    /// call through a pointer. The flag says whether the mention is more than a direct call.
    fn each(&mut self, global: GlobalId, mut visit: impl FnMut(Option<GlobalId>, bool)) {
        let Self { module, pending, met_in } = self;
        let mut meet = |constant: ConstId, pending: &mut Vec<_>| {
            if met_in[constant.index()].replace(global) != Some(global) {
                pending.push(constant);
            }
        };
        match global {
            GlobalId::Variable(id) => pending.extend(module.variables[id].init),
            GlobalId::Alias(id) => pending.push(module.aliases[id].target),
            GlobalId::Function(id) => {
                for (_, inst) in module.functions[id].instructions() {
                    let mut operands = inst.operands.iter();
                    if inst.call().is_some() {
                        let callee = operands.next().and_then(|callee| callee.as_const());
                        visit(callee.and_then(|callee| module.ctx.as_global(callee)), false);
                    }
                    for constant in operands.filter_map(|operand| operand.as_const()) {
                        meet(constant, pending);
                    }
                }
            }
        }
        while let Some(constant) = pending.pop() {
            match &module.ctx[constant].kind {
                Constant::Global(global) => visit(Some(*global), true),
                kind => kind.operands().iter().for_each(|&part| meet(part, pending)),
            }
        }
    }
}

/// The blocks that mention one of `globals`, or a variable or alias that leads to one.
pub(super) fn blocks_that_use(module: &Module, globals: Vec<GlobalId>) -> Vec<(FuncId, BlockId)> {
    if globals.is_empty() {
        return Vec::new();
    }
    let mut references = References::new(module);
    let mut holders = FxHashMap::<_, Vec<_>>::default();
    for global in module.globals().filter(|global| !matches!(global, GlobalId::Function(_))) {
        references.each(global, |used, _| holders.entry(used).or_default().push(global));
    }
    let (mut pending, mut all) = (globals, FxHashSet::default());
    while let Some(global) = pending.pop() {
        if all.insert(global) {
            pending.extend(holders.remove(&Some(global)).unwrap_or_default());
        }
    }
    let mut known = vec![None; module.ctx.const_count()];
    let mut blocks = Vec::new();
    for (id, function) in module.functions.iter() {
        for &block in &function.layout {
            let operands = function[block].insts.iter().flat_map(|&inst| &function[inst].operands);
            let mut constants = operands.filter_map(|operand| operand.as_const());
            if constants.any(|constant| mentions(module, constant, &all, &mut known)) {
                blocks.push((id, block));
            }
        }
    }
    blocks
}

fn mentions(
    module: &Module,
    constant: ConstId,
    globals: &FxHashSet<GlobalId>,
    known: &mut [Option<bool>],
) -> bool {
    let answer = known[constant.index()].unwrap_or_else(|| match &module.ctx[constant].kind {
        Constant::Global(global) => globals.contains(global),
        kind => kind.operands().iter().any(|&part| mentions(module, part, globals, known)),
    });
    *known[constant.index()].insert(answer)
}
