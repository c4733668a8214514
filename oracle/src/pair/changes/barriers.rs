//! Whether accesses may have crossed an instruction that orders them.
//!
//! On one thread, no run shows a plain access that has moved past an acquire or a release. So the two
//! functions are cut at those instructions, and what lies between the cuts is counted.

use ir::{FuncId, Function, Inst, Module, Op, Ordering, Value};

use crate::pair::interface::{SOURCE, TARGET};

const LOADS: usize = 0;
const STORES: usize = 1;

fn is_on_stack(function: &Function, mut pointer: Value) -> bool {
    for _ in 0..16 {
        match pointer.as_inst().map(|id| &function[id]) {
            Some(Inst { op: Op::Alloca { .. }, .. }) => return true,
            Some(Inst { op: Op::Gep { .. }, operands, .. }) => pointer = operands[0],
            _ => break,
        }
    }
    false
}

/// For each stretch between two barriers, in the order of the text: the counts, and what the barrier
/// after it stores or orders on failure.
fn stretches(module: &Module, function: FuncId) -> Vec<([u32; 2], Option<Ordering>, Option<u64>)> {
    let function = &module.functions[function];

    let (mut all, mut counts) = (Vec::new(), [0; 2]);
    for (_, inst) in function.instructions() {
        let (atomic, class, pointer) = match inst.op {
            Op::Load(access) => (access.atomic, LOADS, inst.operands.first()),
            Op::Store(access) => (access.atomic, STORES, inst.operands.get(1)),
            Op::AtomicRmw(_, access) | Op::CmpXchg { access, .. } => {
                (access.atomic, STORES, inst.operands.first())
            }
            Op::Fence(atomic) => (Some(atomic), LOADS, None),
            _ => continue,
        };
        if pointer.is_some_and(|&pointer| is_on_stack(function, pointer)) {
            continue;
        } else if atomic.is_none_or(|atomic| atomic.ordering <= Ordering::Monotonic) {
            counts[class] += 1;
            continue;
        }
        let failure = if let Op::CmpXchg { failure, .. } = inst.op { Some(failure) } else { None };
        let stored = inst.operands.first().filter(|_| matches!(inst.op, Op::Store(_)));
        all.push((
            std::mem::take(&mut counts),
            failure,
            stored.and_then(|value| module.ctx.as_u64(value.as_const()?)),
        ));
    }
    if !all.is_empty() {
        all.push((counts, None, None));
    }
    all
}

/// Where the barriers themselves differ in number, the runs' atomics are compared instead.
pub(super) fn may_be_crossed(modules: [&Module; 2], functions: [FuncId; 2]) -> bool {
    let before = stretches(modules[SOURCE], functions[SOURCE]);
    if before.is_empty() {
        return false;
    }
    let after = stretches(modules[TARGET], functions[TARGET]);
    let total = |class: usize| after.iter().map(|stretch| stretch.0[class]).sum::<u32>();
    before.len() == after.len()
        && before.iter().zip(&after).any(|(old, new)| {
            let has_arrived = (0..2).any(|class| new.0[class] > old.0[class]);
            let has_left = [LOADS, STORES]
                .into_iter()
                .any(|class| new.0[class] == 0 && old.0[class] > 0 && total(class) > 0);
            has_arrived
                || has_left
                || new.1 < old.1
                || old.2.zip(new.2).is_some_and(|(old, new)| old != new)
        })
}
