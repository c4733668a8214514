//! An estimate of the code that a clone sheds, for the flags that ask for a least saving.
//!
//! It follows which values become constant, not what they become. So of a branch on such a value it
//! counts the successor that saves least.

use ir::{BlockId, Cfg, EntitySet, FuncId, InstId, Module, Op, Value};

use super::flags::Flags;
use super::signature::Signature;
use super::summary::instruction_size;
use crate::analysis::block_frequencies;

/// The flag whose least saving the clone would miss, if there is one. `size` is the function's.
pub(super) fn shortfall(
    module: &Module,
    signature: &Signature,
    size: u64,
    flags: &Flags,
) -> Option<&'static str> {
    if flags.min_codesize_savings == 0 && flags.min_latency_savings == 0 {
        return None;
    }
    let (code, latency) = estimate(module, signature, flags);
    let share = |percent: u32| size as f64 * f64::from(percent) / 100.0;
    let missed = [
        ((code as f64) < share(flags.min_codesize_savings), "-funcspec-min-codesize-savings"),
        (latency < share(flags.min_latency_savings), "-funcspec-min-latency-savings"),
    ];
    missed.into_iter().find_map(|(is_missed, flag)| is_missed.then_some(flag))
}

/// The size of what goes, and that of what folds weighted by how often it runs.
fn estimate(module: &Module, signature: &Signature, flags: &Flags) -> (u64, f64) {
    let function = &module.functions[signature.function];
    let (cfg, frequencies) = (Cfg::new(function), block_frequencies(&module.ctx, function));
    let mut known =
        Known { module, function: signature.function, signature, flags, insts: EntitySet::new() };
    let block_size = |block: BlockId| {
        function[block]
            .insts
            .iter()
            .map(|&inst| instruction_size(module, &function[inst]))
            .sum::<u64>()
    };
    let (mut code, mut latency) = (0, 0.0);
    for &block in cfg.reverse_postorder() {
        for &id in &function[block].insts {
            let inst = &function[id];
            let folds = match inst.op {
                Op::Phi => known.merges_only_constants(id),
                Op::Ret | Op::Store(_) | Op::Alloca { .. } => false,
                _ => {
                    inst.call().is_none() && inst.operands.iter().all(|&operand| known.has(operand))
                }
            };
            if !folds || inst.operands.iter().all(|operand| operand.as_const().is_some()) {
                continue;
            }
            known.insts.insert(id);
            let size = instruction_size(module, inst);
            let dying = inst.blocks.iter().filter(|_| inst.is_terminator()).map(|&to| {
                let predecessors = cfg.predecessors.of(to);
                let dies = predecessors.len() <= flags.max_block_predecessors as usize
                    && predecessors.iter().all(|&from| from == block || from == to);
                if dies { block_size(to) } else { 0 }
            });
            code += size + dying.min().unwrap_or(0);
            latency += size as f64 * frequencies[block];
        }
    }
    (code, latency)
}

struct Known<'a> {
    module: &'a Module,
    function: FuncId,
    signature: &'a Signature,
    flags: &'a Flags,
    insts: EntitySet<InstId>,
}

impl Known<'_> {
    fn has(&self, value: Value) -> bool {
        match value {
            Value::Const(_) => true,
            Value::Arg(index) => self.signature.bindings.iter().any(|binding| binding.0 == index),
            Value::Inst(inst) => self.insts.contains(inst),
        }
    }

    /// Whether one constant is all that reaches a phi, also through other phis.
    fn merges_only_constants(&self, phi: InstId) -> bool {
        let function = &self.module.functions[self.function];
        let (mut phis, mut next, mut only) = (vec![phi], 0, None);
        while let Some(&phi) = phis.get(next) {
            let operands = &function[phi].operands;
            if next > self.flags.max_discovery_iterations as usize
                || operands.len() > self.flags.max_incoming_phi_values as usize
            {
                return false;
            }
            for &operand in operands {
                match operand
                    .as_inst()
                    .filter(|&inst| function[inst].is_phi() && !self.has(operand))
                {
                    Some(other) => phis.extend((!phis.contains(&other)).then_some(other)),
                    None if self.has(operand) && *only.get_or_insert(operand) == operand => {}
                    None => return false,
                }
            }
            next += 1;
        }
        only.is_some()
    }
}
