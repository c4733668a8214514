//! The shape of a function's body: blocks, edges, phis, exception pads and dominance.

use cranelift_entity::EntityRef;

use super::{Check, Verifier, require};
use crate::{BlockId, Dominators, FuncId, Function, Inst, InstId, Op, Predecessors, Value};

/// An instruction's block and its index there.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    pub(super) block: BlockId,
    pub(super) index: u32,
}

const NOWHERE: Place = Place { block: BlockId(u32::MAX), index: 0 };

struct Flow<'a> {
    function: &'a Function,
    places: Vec<Place>,
    predecessors: Predecessors,
    dominators: Dominators,
    /// For the phi being checked: each predecessor's edges that lack an entry, and its value.
    edges: Vec<(u32, Option<Value>)>,
}

impl Verifier<'_> {
    pub(super) fn body(&mut self, id: FuncId) {
        let function = &self.module.functions[id];
        let places = match self.places(id, function) {
            Ok(places) => places,
            Err((Some(inst), message)) => return self.report_inst(id, inst, Err(message)),
            Err((None, message)) => return self.report_global(id.into(), Err(message)),
        };
        let predecessors = Predecessors::new(function);
        let mut flow = Flow {
            function,
            places,
            dominators: Dominators::new(function, &predecessors),
            predecessors,
            edges: Vec::new(),
        };
        for &block in &function.layout {
            for (&inst_id, index) in function[block].insts.iter().zip(0..) {
                let (inst, place) = (&function[inst_id], Place { block, index });
                let check = flow
                    .operands_exist(inst)
                    .and_then(|()| self.instruction(function, inst, place))
                    .and_then(|()| flow.position(inst, place))
                    .and_then(|()| self.dominance(&flow, id, inst, place));
                if check.is_err() {
                    self.report_inst(id, inst_id, check);
                }
            }
        }
    }

    /// Where each instruction is, if the blocks are sound enough to build a graph of.
    fn places(
        &self,
        id: FuncId,
        function: &Function,
    ) -> Result<Vec<Place>, (Option<InstId>, String)> {
        let mut in_layout = vec![false; function.blocks.len()];
        for block in &function.layout {
            match in_layout.get_mut(block.index()) {
                Some(seen @ false) => *seen = true,
                _ => {
                    return Err((
                        None,
                        "a block is in the function twice, or does not exist".to_owned(),
                    ));
                }
            }
        }
        let mut places = vec![NOWHERE; function.insts.len()];
        for &block in &function.layout {
            let insts = &function[block].insts;
            let Some(&last) = insts.last() else {
                return Err((
                    None,
                    format!("the block {} is empty", crate::print_block(self.module, id, block)),
                ));
            };
            for (&inst, index) in insts.iter().zip(0..) {
                let fault = if std::mem::replace(&mut places[inst.index()], Place { block, index })
                    != NOWHERE
                {
                    "this instruction is in the function twice"
                } else if function[inst].is_terminator() != (inst == last) {
                    if inst == last {
                        "a block must end in a terminator"
                    } else {
                        "a terminator must end its block"
                    }
                } else if function[inst]
                    .blocks
                    .iter()
                    .any(|block| in_layout.get(block.index()) != Some(&true))
                {
                    "this names a block that is not in the function"
                } else {
                    continue;
                };
                return Err((Some(inst), fault.to_owned()));
            }
        }
        Ok(places)
    }

    fn dominance(&self, flow: &Flow<'_>, function: FuncId, inst: &Inst, place: Place) -> Check {
        for (index, &operand) in inst.operands.iter().enumerate() {
            if let Value::Inst(definition) = operand {
                let edge = inst.is_phi().then(|| inst.blocks[index]);
                require!(
                    flow.dominates(definition, place, edge),
                    "{} is not defined on every path to this use",
                    if self.errors.len() < super::MAX_ERRORS {
                        crate::print_value(self.module, function, operand)
                    } else {
                        String::new()
                    },
                );
            }
        }
        Ok(())
    }
}

impl Flow<'_> {
    fn operands_exist(&self, inst: &Inst) -> Check {
        let exists = |operand: &Value| match *operand {
            Value::Inst(id) => self.places.get(id.index()).is_some_and(|&place| place != NOWHERE),
            Value::Arg(index) => (index as usize) < self.function.params.len(),
            Value::Const(_) => true,
        };
        require!(inst.operands.iter().all(exists), "this uses a value that is not in the function");
        Ok(())
    }

    /// A phi uses its operand at the end of the block that it comes from.
    fn dominates(&self, definition: InstId, user: Place, incoming: Option<BlockId>) -> bool {
        let (own, block) = (self.places[definition.index()], incoming.unwrap_or(user.block));
        if !self.dominators.is_reachable(block) {
            return true;
        }
        if let Inst { op: Op::Invoke(_), blocks, .. } = &self.function[definition]
            && let Some(&normal) = blocks.first()
        {
            // The result exists only along the normal edge.
            let comes_back =
                |&from: &BlockId| from == own.block || self.dominators.dominates(normal, from);
            return incoming == Some(own.block) && user.block == normal
                || self.dominators.dominates(normal, block)
                    && self.predecessors.of(normal).iter().all(comes_back);
        }
        if own.block == block {
            incoming.is_some() || own.index < user.index
        } else {
            self.dominators.dominates(own.block, block)
        }
    }

    /// The rules for what may stand first in a block, and for the edges that lead there.
    fn position(&mut self, inst: &Inst, Place { block, index }: Place) -> Check {
        let function = self.function;
        let follows_phis =
            || index == 0 || function[function[block].insts[index as usize - 1]].is_phi();
        if inst.is_phi() {
            require!(follows_phis(), "a phi must come before all other instructions of its block");
            return self.phi(inst, block);
        }
        if inst.is_pad() {
            require!(
                follows_phis() && function.entry() != Some(block),
                "a pad must be the first instruction of a block that is not the entry"
            );
            let is_unwind_edge = |&from: &BlockId| {
                function.terminator(from).is_some_and(|terminator| {
                    match (&function[terminator], &inst.op) {
                        (Inst { op: Op::Invoke(_), blocks, .. }, _) => {
                            blocks.first() != Some(&block)
                        }
                        (_, Op::LandingPad(_)) => false,
                        (other, _) => matches!(other.op, Op::CatchSwitch { .. } | Op::CleanupRet),
                    }
                })
            };
            require!(
                self.predecessors.of(block).iter().all(is_unwind_edge),
                "only unwinding may lead to a pad"
            );
        }
        require!(
            !inst.blocks.contains(&function.layout[0]),
            "nothing may branch to the entry block"
        );
        if let (Op::Invoke(_), &[_, unwind]) = (&inst.op, &*inst.blocks) {
            let first = function[unwind].insts.get(function.phis(unwind).len());
            require!(
                first.is_some_and(|&first| function[first].is_pad()),
                "an `invoke` must unwind to a pad"
            );
        }
        Ok(())
    }

    fn phi(&mut self, phi: &Inst, block: BlockId) -> Check {
        let predecessors = self.predecessors.of(block);
        let (entries, edges) = (phi.blocks.len(), predecessors.len());
        require!(
            entries == edges,
            "this phi has {entries} entries, but {edges} edges lead to its block"
        );
        self.edges.resize(self.function.blocks.len(), (0, None));
        predecessors.iter().for_each(|from| self.edges[from.index()].0 += 1);
        let check = phi.incoming().try_for_each(|(value, from)| {
            let (open, earlier) = &mut self.edges[from.index()];
            require!(*open > 0, "the blocks of this phi are not the predecessors of its own");
            require!(
                *earlier.get_or_insert(value) == value,
                "this phi has two values for one predecessor"
            );
            *open -= 1;
            Ok(())
        });
        predecessors.iter().for_each(|from| self.edges[from.index()] = (0, None));
        check
    }
}
