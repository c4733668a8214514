//! One big cut: all that the differing observation does not seem to depend on.
//!
//! The slice follows operands, calls, and memory by the object that an address is based on. It is a
//! guess, which the judge then tests, so it need not be sound where pointers alias.

use ir::{FuncId, Function, GlobalId, InstId, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::instructions::remove;
use super::{Picker, definitions};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Inst(FuncId, InstId),
    /// A function is called, and takes its branches.
    Reached(FuncId),
    /// What a function returns.
    Result(FuncId),
    /// The contents of an object.
    Global(GlobalId),
    Local(FuncId, Value),
}

/// The object that an address is based on, as far as its own function shows.
fn object(module: &Module, id: FuncId, function: &Function, mut address: Value) -> Option<Node> {
    module.ctx.is_pointer(function.type_of(&module.ctx, address)).then_some(())?;
    // Unreachable code may hold a cycle.
    for _ in 0..ir::MAX_DEPTH {
        address = match address {
            Value::Inst(inst) if matches!(function[inst].op, Op::Gep { .. } | Op::Cast(_)) => {
                function[inst].operands[0]
            }
            Value::Const(constant) => match module.ctx[constant].kind.operands().first() {
                Some(&base) => base.into(),
                None => return module.ctx.as_global(constant).map(Node::Global),
            },
            _ => break,
        };
    }
    Some(Node::Local(id, address))
}

/// What each node depends on.
fn dependences(module: &Module) -> FxHashMap<Node, Vec<Node>> {
    let mut needs = FxHashMap::<Node, Vec<Node>>::default();
    let mut add = |from, to| needs.entry(from).or_default().push(to);
    for (id, function) in module.functions.iter() {
        for (inst, data) in function.instructions() {
            let node = Node::Inst(id, inst);
            add(node, Node::Reached(id));
            data.operands
                .iter()
                .filter_map(|operand| operand.as_inst())
                .for_each(|operand| add(node, Node::Inst(id, operand)));
            let object = |address| object(module, id, function, address);
            match data.op {
                Op::Ret => add(Node::Result(id), node),
                Op::Load(_) => {
                    object(data.operands[0]).into_iter().for_each(|read| add(node, read))
                }
                Op::Store(_) => {
                    object(data.operands[1]).into_iter().for_each(|written| add(written, node))
                }
                _ if data.is_terminator() => add(Node::Reached(id), node),
                _ => {}
            }
            for passed in data.args().iter().filter_map(|&arg| object(arg)) {
                add(node, passed);
                add(passed, node);
            }
            if let Some(callee) =
                module.callee(data).filter(|&callee| !module.is_declaration(callee.into()))
            {
                add(Node::Reached(callee), node);
                add(node, Node::Result(callee));
            }
        }
    }
    needs
}

pub(super) fn keep_what_the_difference_needs(module: &mut Module, picker: &mut Picker<'_>) {
    let Some((function, inst)) = picker.run().and_then(|run| run.site).filter(|_| picker.pick())
    else {
        return;
    };
    let needs = dependences(module);
    let (mut pending, mut slice) = (vec![Node::Inst(function, inst)], FxHashSet::default());
    while let Some(node) = pending.pop() {
        if slice.insert(node) {
            pending.extend(needs.get(&node).into_iter().flatten());
        }
    }
    for id in definitions(module) {
        let outside = module.functions[id].instructions().filter(|(inst, data)| {
            !data.is_terminator() && !data.is_pad() && !slice.contains(&Node::Inst(id, *inst))
        });
        let outside: Vec<InstId> = outside.map(|(inst, _)| inst).collect();
        remove(module, id, &outside);
    }
}
