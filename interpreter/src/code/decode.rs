//! Lays out a function's frame, its edges and its ops.

use ir::{AttrKind, BlockId, ConstId, EntityRef, FuncId, Function, Inst, InstId, Value};
use rustc_hash::FxHashMap;

use super::{Body, Edge, EdgeSite, Op, Site, Slot, Span};
use crate::limits::Limit;
use crate::machine::Machine;
use crate::reg::Reg;
use crate::stack::WINDOW;
use crate::stop::{Run, Stop};

pub(super) struct Decoder<'a, 'm> {
    pub machine: &'a mut Machine<'m>,
    pub id: FuncId,
    pub function: &'m Function,
    pub has_stack_objects: bool,
    body: Body,
    /// For each phi with many predecessors, the operand that comes from each.
    wide_phis: FxHashMap<(InstId, BlockId), Value>,
}

/// Up to this many predecessors, searching a phi beats indexing it.
const NARROW_PHI: usize = 16;
const MOST_SLOTS: u32 = 1 << 28;

/// The fuel for copying registers. Only very many cost more than their instructions do.
fn cost_of_copying(words: usize) -> u32 {
    (words / 256 * 64) as u32
}

impl Machine<'_> {
    /// The body of a definition, decoded if it was not yet.
    #[inline]
    pub(crate) fn body(&mut self, id: FuncId) -> Run<Body> {
        if !self.code.bodies[id.index()].decoded {
            let function = &self.module.functions[id];
            let is_byval = |&set: &_| self.module.ctx.has_attr(set, AttrKind::ByVal);
            let has_stack_objects = function.attrs.params().iter().any(is_byval);
            let (body, wide_phis) = Default::default();
            let decoder =
                Decoder { machine: self, id, function, has_stack_objects, body, wide_phis };
            self.code.bodies[id.index()] = decoder.decode()?;
        }
        Ok(self.code.bodies[id.index()])
    }
}

impl Decoder<'_, '_> {
    #[inline(never)]
    fn decode(mut self) -> Run<Body> {
        let function = self.function;
        self.assign_slots()?;
        let code = &self.machine.code;
        let (first_constant, first_edge) = (code.constants.len(), code.edges.len());
        (self.body.entry, self.body.edge) = (code.ops.len() as u32, first_edge as u32);
        self.add_edge(function.layout[0], None, Vec::new());
        let dormant = if self.has_stack_objects { self.marked_allocas() } else { Vec::new() };
        let mut starts = vec![0; function.blocks.len()];
        for &block in &function.layout {
            starts[block.index()] = self.machine.code.ops.len() as u32;
            let insts = &function[block].insts;
            for &id in insts {
                let inst = &function[id];
                if inst.is_phi() && self.moves_suffice(inst) {
                    continue;
                }
                let edge = self.machine.code.edges.len() as u32;
                if inst.is_terminator() {
                    self.add_edges(block, id);
                }
                let result = self.slot_of_result(id);
                let dormant = dormant.binary_search(&id).is_ok();
                let site = Site { function: self.id, inst: id, result, edge, dormant };

                let op = self.shortcut(inst, site).unwrap_or(Op::General);
                self.machine.code.ops.push(op);
                self.machine.code.sites.push(site);
            }
        }
        let code = &mut self.machine.code;
        for (edge, site) in code.edges[first_edge..].iter_mut().zip(&code.edge_sites[first_edge..])
        {
            edge.target = starts[site.block.index()];
        }
        for op in &mut code.ops[self.body.entry as usize..] {
            let target_of = |edge: u32| code.edges[edge as usize].target;
            match op {
                _ if self.body.frame_size as usize > WINDOW => *op = Op::General,
                Op::Jump { edge, target } => *target = target_of(*edge),
                Op::Branch { edge, targets, .. } => *targets = [*edge, *edge + 1].map(target_of),
                _ => {}
            }
        }
        self.body.constants = Span::since(first_constant, &code.constants);

        // Each call copies the constants.
        let constants = self.body.constants.of(&code.constants).len();
        code.edges[first_edge].cost += cost_of_copying(constants);
        self.body.key = self.machine.direct_key(self.id);
        Ok(Body { decoded: true, ..self.body })
    }

    /// A value that no register can hold gets no words: whatever makes or uses it stops the run.
    fn assign_slots(&mut self) -> Run<()> {
        let (function, Machine { code, types, .. }) = (self.function, &mut *self.machine);
        let first = code.slots.len();
        code.slots.resize(first + function.params.len() + function.insts.len(), 0);
        let params = function.params.iter().map(|param| param.ty).enumerate();
        let results = function.instructions().map(|(id, inst)| {
            self.has_stack_objects |= matches!(inst.op, ir::Op::Alloca { .. });
            (function.params.len() + id.index(), inst.ty)
        });
        let mut next = 0;
        for (index, ty) in params.chain(results) {
            code.slots[first + index] = next;
            next += types.try_shape(ty).map_or(0, |shape| shape.words);
            if next > MOST_SLOTS {
                code.slots.truncate(first);
                return Err(Stop::limit(Limit::Registers));
            }
        }
        self.body.slots = first as u32;
        self.body.frame_size = next;
        Ok(())
    }

    fn slot_of_result(&self, inst: InstId) -> Slot {
        self.machine.code.slots
            [self.body.slots as usize + self.function.params.len() + inst.index()]
    }

    /// The first slot of an operand; `None` for a constant that cannot be evaluated.
    #[inline]
    pub fn slot(&mut self, value: Value) -> Option<Slot> {
        match value {
            Value::Inst(inst) => Some(self.slot_of_result(inst)),
            Value::Arg(index) => Some(self.machine.code.slots[(self.body.slots + index) as usize]),
            Value::Const(constant) => self.slot_of_constant(constant),
        }
    }

    fn slot_of_constant(&mut self, constant: ConstId) -> Option<Slot> {
        let owner = self.body.entry + 1;
        let (last_owner, slot) = self.machine.code.constant_slots[constant.index()];
        if last_owner == owner {
            return Some(slot);
        }
        let slot = match self.machine.known_word(constant) {
            Some(word) => self.extend_frame(&[word])?,
            None => {
                let words = self.machine.constant(constant).ok()?;
                self.extend_frame(&words)?
            }
        };
        self.machine.code.constant_slots[constant.index()] = (owner, slot);
        Some(slot)
    }

    #[inline]
    fn extend_frame(&mut self, words: &[Reg]) -> Option<Slot> {
        let slot = self.body.frame_size;
        (slot < 2 * MOST_SLOTS).then(|| {
            self.body.frame_size += words.len() as u32;
            self.machine.code.constants.extend_from_slice(words);
            slot
        })
    }

    /// Whether the moves on the edges do all that the phi does. If not, it has an op as well.
    fn moves_suffice(&mut self, phi: &Inst) -> bool {
        phi.flags.is_empty()
            && self.machine.types.try_shape(phi.ty).is_some()
            && phi.operands.iter().all(|&value| self.slot(value).is_some())
    }

    fn incoming(&mut self, id: InstId, from: BlockId) -> Option<Value> {
        let phi = &self.function[id];
        if phi.blocks.len() <= NARROW_PHI {
            return phi.incoming().find(|&(_, block)| block == from).map(|(value, _)| value);
        }
        if !self.wide_phis.contains_key(&(id, phi.blocks[0])) {
            self.wide_phis.extend(phi.incoming().map(|(value, block)| ((id, block), value)));
        }
        self.wide_phis.get(&(id, from)).copied()
    }

    fn add_edges(&mut self, from: BlockId, terminator: InstId) {
        for (successor, &block) in (0..).zip(&self.function[terminator].blocks) {
            let moves = self.moves(from, block);
            self.add_edge(block, Some((terminator, successor)), moves);
        }
    }

    fn add_edge(&mut self, block: BlockId, from: Option<(InstId, u32)>, moves: Vec<(Slot, Slot)>) {
        let (code, cost) = (&mut self.machine.code, self.function[block].insts.len() as u32);
        let cost = cost + cost_of_copying(moves.len());
        code.edges.push(Edge { target: 0, cost, moves: moves.into(), covered: false.into() });
        code.edge_sites.push(EdgeSite { function: self.id, block, from });
    }

    fn moves(&mut self, from: BlockId, to: BlockId) -> Vec<(Slot, Slot)> {
        let mut moves = Vec::new();
        for &phi in self.function.phis(to) {
            let words = self.machine.types.try_shape(self.function[phi].ty).map_or(0, |s| s.words);
            let result = self.slot_of_result(phi);
            if let Some(source) = self.incoming(phi, from).and_then(|value| self.slot(value)) {
                let each = (0..words).map(|word| (result + word, source + word));
                moves.extend(each.filter(|(to, from)| to != from));
            }
        }
        // Phis act all at once. Their slots ascend, so a move reads one that was already
        // written if its source lies between the first destination and its own.
        let (first, mut saves) = (moves.first().map_or(0, |first| first.0), Vec::new());
        for (to, from) in &mut moves {
            if (first..*to).contains(from)
                && let Some(spare) = self.extend_frame(&[Reg::ZERO])
            {
                saves.push((spare, std::mem::replace(from, spare)));
            }
        }
        moves.splice(..0, saves);
        moves
    }

    /// The allocas that `llvm.lifetime.start` names, sorted.
    fn marked_allocas(&self) -> Vec<InstId> {
        let (module, function) = (self.machine.module, self.function);
        if !self.machine.code.marks_lifetimes {
            return Vec::new();
        }
        let starts_lifetime = |inst: &Inst| {
            module.callee(inst).is_some_and(|f| module.is_intrinsic(f, "llvm.lifetime.start"))
        };
        let is_zero = |index: &Value| index.as_const().is_some_and(|c| module.ctx.is_zero(c));
        let same_address = |&id: &InstId| match function[id].op {
            ir::Op::Cast(ir::CastOp::BitCast | ir::CastOp::AddrSpaceCast) | ir::Op::Gep { .. }
                if function[id].operands[1..].iter().all(is_zero) =>
            {
                function[id].operands[0].as_inst()
            }
            _ => None,
        };
        let mut marked: Vec<InstId> = (function.instructions())
            .filter(|(_, inst)| starts_lifetime(inst))
            .filter_map(|(_, inst)| {
                std::iter::successors(inst.args().last()?.as_inst(), same_address).take(8).last()
            })
            .collect();
        marked.sort_unstable();
        marked
    }
}
