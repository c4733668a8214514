//! Which values of a function are used at all.

use ir::{EntitySet, Function, InstId, Value};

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
