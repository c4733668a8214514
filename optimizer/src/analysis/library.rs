//! When a call may be treated as a call of the C library, and moved under a branch.

use ir::{AttrKind, Constant, EntitySet, FuncId, Function, Inst, InstId, Module, Op, Value};

use crate::attributes::CallAttrs;
use crate::report::Run;

/// Why a pass that adds branches must leave the whole function alone, if it must.
pub(crate) fn function_obstacle(module: &Module, function: &Function) -> Option<&'static str> {
    let has = |kind| module.ctx.has_attr(function.attrs.function, kind);
    // These must stay in the entry block, or first in theirs.
    let pinned = |inst: &Inst| {
        module.callee(inst).is_some_and(|callee| {
            let name = module.name_of(callee);
            name == "llvm.localescape" || name.starts_with(b"llvm.experimental.convergence.")
        })
    };
    if has(AttrKind::OptSize) {
        Some("the function is optimized for size")
    } else if has(AttrKind::OptNone) {
        Some("the function is optnone")
    } else if function.instructions().any(|(_, inst)| pinned(inst)) {
        Some("the function has an intrinsic that cannot change its block")
    } else {
        None
    }
}

/// Why the call does not have the meaning that its callee's name has in C, if it does not.
pub(crate) fn builtin_obstacle(
    module: &Module,
    caller: &Function,
    inst: &Inst,
    callee: FuncId,
    run: Run,
) -> Option<&'static str> {
    if run.options.disabled_builtins.iter().any(|name| module.name_of(callee) == name.as_str()) {
        return Some("-disable-builtin names the callee");
    }
    let ctx = &module.ctx;
    let disabled = |key: &[u8]| ctx.string_attr(caller.attrs.function, key).is_some();
    let by_name = || disabled(&[b"no-builtin-", &**module.name_of(callee)].concat());
    let attrs = CallAttrs::of(module, inst);
    let by_attribute = attrs.has(AttrKind::NoBuiltin) && !attrs.has(AttrKind::Builtin);
    (by_attribute || disabled(b"no-builtins") || by_name()).then_some("the call is nobuiltin")
}

/// Why the call cannot be put in a block of its own, if it cannot. `musttail` is left to the caller.
pub(crate) fn motion_obstacle(module: &Module, inst: &Inst) -> Option<&'static str> {
    let attrs = CallAttrs::of(module, inst);
    if inst.bundles().next().is_some() {
        Some("the call has operand bundles")
    } else if attrs.has(AttrKind::Convergent) || attrs.has(AttrKind::NoDuplicate) {
        Some("the call is convergent or noduplicate")
    } else {
        None
    }
}

/// Whether an argument is neither undef nor poison wherever the call is defined.
pub(crate) fn argument_is_defined(
    module: &Module,
    caller: &Function,
    inst: &Inst,
    callee: FuncId,
    index: usize,
) -> bool {
    let noundef =
        |attrs: &ir::AttrList, index| module.ctx.has_attr(attrs.param(index), AttrKind::NoUndef);
    noundef(&module.functions[callee].attrs, index)
        || inst.call().is_some_and(|call| noundef(&call.attrs, index))
        || match inst.args()[index] {
            Value::Const(constant) => {
                matches!(module.ctx[constant].kind, Constant::Int(_) | Constant::Float(_))
            }
            Value::Arg(param) => noundef(&caller.attrs, param as usize),
            Value::Inst(definition) => caller[definition].op == Op::Freeze,
        }
}

/// When the run looks for leftovers, the calls that count as wrapped or versioned already, by
/// whichever optimizer: each is the only work in a block that a branch or switch may skip.
pub(crate) fn finished_calls(function: &Function, run: Run) -> EntitySet<InstId> {
    let mut finished = EntitySet::new();
    if run.wants_leftovers {
        let successors = function.layout.iter().map(|&block| function.successors(block));
        for &block in successors.filter(|all| all.len() > 1).flatten() {
            if let [call, _] = function[block].insts[..] {
                finished.insert(call);
            }
        }
    }
    finished
}
