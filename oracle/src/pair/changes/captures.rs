//! Whether a function may capture an address that the target newly promises it does not.
//!
//! A comparison or a cast to an integer captures an address only if something of it gets out of the
//! call, which one run cannot show. So a gain of that promise over such a use withholds agreement.

use ir::{Attr, AttrKind, Captures, CastOp, FuncId, GlobalId, Inst, Module, Op, Value};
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
    let mut is_stored = false;
    let mut learnt = follow(module, vec![(function, Some(param))], Reach::Values, &mut is_stored);
    learnt |= follow(module, vec![(function, Some(param))], Reach::Results, &mut is_stored);
    if is_stored {
        let all =
            module.reachable([function.into()]).into_iter().filter_map(|global| match global {
                GlobalId::Function(id) => Some((id, None)),
                _ => None,
            });
        learnt |= follow(module, all.collect(), Reach::Memory, &mut is_stored);
    }
    learnt
}

/// How far a pointer is followed. Each finds more copies than the one before, and is less sure of them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    Values,
    /// Also to the result of a call that may return it.
    Results,
    /// Also to whatever is loaded.
    Memory,
}

fn may_return(module: &Module, call: &Inst, index: usize) -> bool {
    let declared = module.callee(call).map(|callee| &module.functions[callee].attrs);
    let lists = call.call().map(|call| &call.attrs).into_iter().chain(declared);
    let mut attrs = lists.flat_map(|list| &module.ctx[list.param(index)]);
    module.ctx.is_pointer(call.ty)
        && !attrs.any(
            |attr| matches!(*attr, Attr::Captures { other, result } if (other | result).is_empty()),
        )
}

/// What is learnt in the `pending` functions, each with the parameter that has the pointer.
fn follow(
    module: &Module,
    mut pending: Vec<(FuncId, Option<usize>)>,
    reach: Reach,
    is_stored: &mut bool,
) -> Captures {
    let (mut learnt, mut seen) = (Captures::empty(), FxHashSet::default());
    while let Some((id, param)) = pending.pop() {
        if !seen.insert((id, param)) {
            continue;
        }
        let function = &module.functions[id];
        let mut based = FxHashSet::from_iter(param.map(|param| Value::Arg(param as u32)));
        // The second round sees what comes round a loop.
        for (id, inst) in function.instructions().chain(function.instructions()) {
            let is_copy = match inst.op {
                Op::Gep { .. }
                | Op::Phi
                | Op::Select
                | Op::Freeze
                | Op::InsertValue(_)
                | Op::ExtractValue(_)
                | Op::InsertElement
                | Op::ExtractElement
                | Op::ShuffleVector
                | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => {
                    inst.operands.iter().any(|operand| based.contains(operand))
                }
                Op::Call(_) if reach >= Reach::Results => {
                    let mut args = inst.args().iter().enumerate();
                    args.any(|(index, arg)| based.contains(arg) && may_return(module, inst, index))
                }
                // To load it as a number is to cast it.
                Op::Load(_) if reach == Reach::Memory && !module.ctx.is_pointer(inst.ty) => {
                    return Captures::ADDRESS;
                }
                Op::Load(_) => reach == Reach::Memory,
                _ => false,
            };
            based.extend(is_copy.then_some(Value::from(id)));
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
                    None if reach == Reach::Memory => return Captures::ADDRESS,
                    None => {}
                },
                Op::Store(_) => *is_stored |= based.contains(&inst.operands[0]),
                _ => {
                    let Some(callee) = module.callee(inst) else { continue };
                    let passed = inst.args().iter().enumerate().filter(|arg| based.contains(arg.1));
                    pending.extend(passed.map(|(index, _)| (callee, Some(index))));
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
