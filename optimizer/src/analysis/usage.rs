//! How a module uses its functions and variables, which decides how far values can be followed.
//! Metadata does not count as a use.

use ir::{
    BlockId, ConstId, Constant, EntityRef, EntitySet, Flags, FuncId, GlobalId, Inst, InstId,
    Module, Op, Value, VarId,
};
use rustc_hash::FxHashSet;

use crate::ipsccp::faults;
use crate::report::Run;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CallSite {
    pub caller: FuncId,
    pub inst: InstId,
}

#[derive(Default)]
pub(crate) struct Usage {
    /// Used other than as the callee of a call of its own type.
    pub address_taken: EntitySet<FuncId>,
    /// Some call must be left to use the result: it is `musttail`, or feeds the Objective-C runtime.
    pub result_pinned: EntitySet<FuncId>,
    /// Used other than by loads and stores of its own type that are not volatile.
    pub escaped: EntitySet<VarId>,
    /// The blocks that a `blockaddress` names, and their functions.
    pub labels: FxHashSet<(FuncId, BlockId)>,
    pub has_labels: EntitySet<FuncId>,
}

/// Whether the runtime reads the call's result without an operand that says so.
pub(crate) fn has_attached_call(ctx: &ir::Context, inst: &Inst) -> bool {
    inst.call().is_some_and(|call| {
        call.bundles.iter().any(|bundle| ctx[bundle.tag] == "clang.arc.attachedcall")
    })
}

impl Usage {
    /// `on_call` hears of each direct call that uses its callee's own type.
    pub fn of(module: &Module, run: Run, mut on_call: impl FnMut(FuncId, CallSite)) -> Self {
        let mut scan = Scan {
            module,
            usage: Self::default(),
            seen: vec![false; module.ctx.const_count()],
            pending: Vec::new(),
        };
        module
            .variables
            .values()
            .filter_map(|variable| variable.init)
            .for_each(|init| scan.escape(init));
        module.aliases.values().for_each(|alias| scan.escape(alias.target));
        for (caller, function) in module.functions.iter() {
            [function.personality, function.prefix, function.prologue]
                .into_iter()
                .flatten()
                .for_each(|data| scan.escape(data));
            for (id, inst) in function.instructions() {
                let accesses = |pointer: Value, ty| {
                    let plain = !inst.flags.contains(Flags::VOLATILE)
                        || run.planted(&faults::VOLATILE_ACCESS_TRACKED);
                    plain
                        && variable_at(&module.ctx, pointer)
                            .is_some_and(|id| module.variables[id].ty == ty)
                };
                let harmless = match inst.op {
                    Op::Load(_) => accesses(inst.operands[0], inst.ty).then_some(0),
                    Op::Store(_) => {
                        accesses(inst.operands[1], function.type_of(&module.ctx, inst.operands[0]))
                            .then_some(1)
                    }
                    _ => module.callee(inst).map(|callee| {
                        on_call(callee, CallSite { caller, inst: id });
                        if inst.is_musttail() || has_attached_call(&module.ctx, inst) {
                            scan.usage.result_pinned.insert(callee);
                        }
                        0
                    }),
                };
                for (index, &operand) in inst.operands.iter().enumerate() {
                    if let Value::Const(constant) = operand
                        && harmless != Some(index)
                    {
                        scan.escape(constant);
                    }
                }
            }
        }
        scan.usage
    }
}

/// The variable whose address the operand is.
pub(crate) fn variable_at(ctx: &ir::Context, pointer: Value) -> Option<VarId> {
    if let GlobalId::Variable(id) = ctx.as_global(pointer.as_const()?)? { Some(id) } else { None }
}

struct Scan<'m> {
    module: &'m Module,
    usage: Usage,
    seen: Vec<bool>,
    pending: Vec<ConstId>,
}

impl Scan<'_> {
    /// Records that every global in the constant is used in a way that is not followed.
    fn escape(&mut self, constant: ConstId) {
        let mut next = Some(constant);
        while let Some(constant) = next {
            if !std::mem::replace(&mut self.seen[constant.index()], true) {
                match &self.module.ctx[constant].kind {
                    Constant::Global(GlobalId::Function(id)) => {
                        _ = self.usage.address_taken.insert(*id)
                    }
                    Constant::Global(GlobalId::Variable(id)) => _ = self.usage.escaped.insert(*id),
                    Constant::BlockAddress(function, block) => {
                        self.usage.labels.insert((*function, *block));
                        self.usage.has_labels.insert(*function);
                    }
                    kind => self.pending.extend_from_slice(kind.operands()),
                }
            }
            next = self.pending.pop();
        }
    }
}
