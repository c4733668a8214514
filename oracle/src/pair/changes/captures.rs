//! Whether a function may capture an address that the target newly promises it does not.
//!
//! A comparison or a cast to an integer captures an address only if something of it gets out of the
//! call, which one run cannot show. So a gain of that promise over such a use withholds agreement.

use ir::{Attr, AttrKind, Captures, CastOp, FuncId, Module, Op, Value};
use rustc_hash::FxHashSet;

use crate::pair::interface::{SOURCE, TARGET};

/// What a parameter's attributes allow to be known of its address. Of one that cannot be null,
/// that much is known anyway.
fn allowed(module: &Module, function: FuncId, param: usize) -> Captures {
    let (mut allowed, mut known) = (Captures::ADDRESS, Captures::empty());
    for attr in &module.ctx[module.functions[function].attrs.param(param)] {
        match *attr {
            Attr::Captures { other, .. } => allowed &= other,
            Attr::Flag(AttrKind::NonNull) | Attr::Int(AttrKind::Dereferenceable, _) => {
                known = Captures::ADDRESS_IS_NULL
            }
            _ => {}
        }
    }
    allowed | known
}

/// What comparisons and casts learn of a parameter's address, in the function and in its callees.
fn learnt(module: &Module, function: FuncId, param: usize) -> Captures {
    let (mut pending, mut seen) = (vec![(function, param)], FxHashSet::default());
    let mut learnt = Captures::empty();
    while let Some((id, param)) = pending.pop() {
        if !seen.insert((id, param)) {
            continue;
        }
        let function = &module.functions[id];
        let mut based = FxHashSet::from_iter([Value::Arg(param as u32)]);
        // The second round sees what comes round a loop.
        for (id, inst) in function.instructions().chain(function.instructions()) {
            if let Op::Gep { .. }
            | Op::Phi
            | Op::Select
            | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) = inst.op
                && inst.operands.iter().any(|operand| based.contains(operand))
            {
                based.insert(id.into());
            }
        }
        for (_, inst) in function.instructions() {
            let mut others = inst.operands.iter().filter(|operand| !based.contains(operand));
            match inst.op {
                _ if !inst.operands.iter().any(|operand| based.contains(operand)) => {}
                Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => return Captures::ADDRESS,
                Op::ICmp(_) => match others.next().map(|other| other.as_const()) {
                    Some(Some(null)) if module.ctx.is_zero(null) => {
                        learnt = Captures::ADDRESS_IS_NULL
                    }
                    Some(_) => return Captures::ADDRESS,
                    None => {}
                },
                _ => {
                    let Some(callee) = module.callee(inst) else { continue };
                    let passed = inst.args().iter().enumerate().filter(|arg| based.contains(arg.1));
                    pending.extend(passed.map(|(index, _)| (callee, index)));
                }
            }
        }
    }
    learnt
}

/// Uses that only one side has do not count: the source's may be dead, and the target's may be the
/// run-time checks of a vectorized loop.
pub(super) fn may_break_gain(modules: [&Module; 2], functions: [FuncId; 2]) -> bool {
    let params = [SOURCE, TARGET].map(|side| modules[side].functions[functions[side]].params.len());
    params[SOURCE] == params[TARGET]
        && (0..params[SOURCE]).any(|param| {
            let [old, new] =
                [SOURCE, TARGET].map(|side| allowed(modules[side], functions[side], param));
            let is_learnt =
                |side: usize| !new.contains(old & learnt(modules[side], functions[side], param));
            !new.contains(old) && is_learnt(SOURCE) && is_learnt(TARGET)
        })
}
