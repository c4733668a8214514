//! Isolation: an expression becomes a function of its own, free of what constrained its inputs.

use ir::{
    Flags, FuncId, Function, Inst, InstId, Linkage, Module, Op, Param, Symbol, TypeId, Value,
};

use crate::opcodes::is_pure;
use crate::rng::Rng;

/// The percentage of operands that are copied too, by their distance from the root.
const COPIED: [u64; 3] = [85, 45, 25];
/// The percentage of constants that do not become parameters.
const KEPT_CONSTANTS: u64 = 70;

/// Adds a function that returns what `root` computes, from some of the instructions before it and
/// from parameters in place of the others. `None` if `root` is no pure operation.
pub fn isolate(module: &mut Module, function: FuncId, root: InstId, seed: u64) -> Option<FuncId> {
    let old = module.functions[function].clone();
    let result = Some(old[root].ty).filter(|_| is_pure(module, &old[root]))?;
    let signature = module.ctx.function_type(result, &[], false);
    let symbol = Symbol::new(module.fresh_name("isolated"), Linkage::External);
    let mut new = Function::new(&module.ctx, symbol, signature);
    let block = new.append_block(None);
    let mut rng = Rng::new(seed);
    let (unshares, drops_flags) = (rng.chance(25), rng.chance(25));
    let mut copier =
        Copier { module, old: &old, new, rng, unshares, drops_flags, copies: Vec::new() };
    let value = copier.copy(root, 0);
    let mut new = copier.new;
    new.append(block, Inst::new(Op::Ret, TypeId::VOID, [value]));
    let params: Vec<_> = new.params.iter().map(|param| param.ty).collect();
    new.signature = module.ctx.function_type(result, &params, false);
    Some(module.add_function(new))
}

struct Copier<'a> {
    module: &'a Module,
    old: &'a Function,
    new: Function,
    rng: Rng,
    /// Whether a value's uses are divided between two copies.
    unshares: bool,
    drops_flags: bool,
    copies: Vec<((Value, bool), Value)>,
}

impl Copier<'_> {
    fn copy(&mut self, id: InstId, depth: usize) -> Value {
        let mut inst = self.old[id].clone();
        (inst.metadata, inst.debug) = Default::default();
        if self.drops_flags {
            inst.flags = Flags::empty();
        }
        // The others may need a constant where they have one.
        let is_free = matches!(
            inst.op,
            Op::Binary(_)
                | Op::ICmp(_)
                | Op::FCmp(_)
                | Op::Select
                | Op::ExtractElement
                | Op::InsertElement
        );
        for operand in inst.operands.iter_mut().filter(|old| is_free || old.as_const().is_none()) {
            *operand = self.operand(*operand, depth);
        }
        self.new.append(self.new.layout[0], inst).into()
    }

    fn operand(&mut self, value: Value, depth: usize) -> Value {
        let key = (value, self.unshares && self.rng.chance(50));
        if let Some(known) = self.copies.iter().find(|entry| entry.0 == key) {
            return known.1;
        }
        let goes_on = self.rng.chance(COPIED.get(depth).copied().unwrap_or(0));
        let copy = match value {
            Value::Const(_) if self.rng.chance(KEPT_CONSTANTS) => value,
            Value::Inst(id) if goes_on && is_pure(self.module, &self.old[id]) => {
                self.copy(id, depth + 1)
            }
            _ => {
                let ty = self.old.type_of(&self.module.ctx, value);
                self.new.params.push(Param { ty, name: None });
                Value::Arg(self.new.params.len() as u32 - 1)
            }
        };
        self.copies.push((key, copy));
        copy
    }
}
