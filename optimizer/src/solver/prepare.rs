//! Adds a function to the solver's tables, with a node for each of its values.

use ir::{AttrKind, BlockId, EntityRef, FuncId, Function, InstId, Op, TypeId};

use super::graph::{Body, NONE, NodeId, Site};
use super::promise::attribute_promise;
use super::scratch::{PhiEntry, local};
use super::{Lattice, Solver, patience};
use crate::analysis::FloatMode;
use crate::attributes::is_special_parameter;
use crate::ipsccp::faults;
use crate::types::is_opaque;

impl Solver<'_> {
    /// Makes a function executable.
    pub(super) fn enter(&mut self, id: FuncId) {
        if self.graph.functions[id.index()].body.is_some() {
            return;
        }
        let function = &self.folder.functions()[id];
        self.add_values(id, function);
        self.link_blocks(id, function);
        self.mark_executable(id, function.layout[0]);
    }

    fn add_values(&mut self, id: FuncId, function: &Function) {
        let state = self.graph.functions[id.index()];
        let ctx = &*self.folder.ctx;
        let mut body = Body {
            sites: self.graph.sites.len() as u32,
            blocks: self.graph.executable.len() as u32,
            params: self.graph.operands.len() as u32,
            result: NodeId::OVERDEFINED,
            float_mode: FloatMode::of(ctx, function),
            null_is_valid: ctx.has_attr(function.attrs.function, AttrKind::NullPointerIsValid),
        };
        self.scratch.reset(function);
        let unreached = Site { node: NodeId::OVERDEFINED, operands: NONE, successors: NONE };
        self.graph.sites.resize(body.sites as usize + function.insts.len(), unreached);
        self.graph.executable.resize(body.blocks as usize + function.blocks.len(), false);

        if state.tracks_result {
            let promise = attribute_promise(ctx, function.attrs.result, function.result, &body);
            body.result = self.add_value(function.result, patience::INTERPROCEDURAL, promise);
        }
        for (index, param) in function.params.iter().enumerate() {
            let attrs = function.attrs.param(index);
            let promise = attribute_promise(self.folder.ctx, attrs, param.ty, &body);
            let node = self.add_value(param.ty, patience::INTERPROCEDURAL, promise);
            if !state.tracks_arguments
                || (is_special_parameter(self.folder.ctx, attrs)
                    && !self.run.planted(&faults::BYVAL_TRACKED))
            {
                self.raise(node, Lattice::Overdefined);
            }
            self.graph.operands.push(node);
            self.scratch.current[function.insts.len() + index] = node;
        }
        for &block in &function.layout {
            for &inst in &function[block].insts {
                self.add_inst(function, &body, block, inst);
            }
        }
        self.graph.functions[id.index()].body = Some(body);
    }

    fn add_inst(&mut self, function: &Function, body: &Body, block: BlockId, id: InstId) {
        let inst = &function[id];
        let node = match inst.op {
            _ if inst.ty == TypeId::VOID => NodeId::OVERDEFINED,
            // Each further predecessor may bring a value of its own.
            Op::Phi => {
                let patience = inst
                    .blocks
                    .len()
                    .saturating_add(1)
                    .clamp(patience::PHI.into(), patience::INTERPROCEDURAL.into());
                self.add_value(inst.ty, patience as u8, Lattice::Overdefined)
            }
            _ => self.add_value(inst.ty, patience::DERIVED, self.promise(inst, body)),
        };
        let operands = self.graph.operands.len();
        self.graph.operands.resize(operands + inst.operands.len(), NodeId::OVERDEFINED);
        self.graph.sites[body.sites as usize + id.index()] =
            Site { node, operands: operands as u32, successors: NONE };
        self.scratch.current[id.index()] = node;
        for local in inst.operands.iter().filter_map(|&operand| local(function, operand)) {
            self.scratch.uses[local] = self.scratch.uses[local].saturating_add(1);
        }
        if inst.is_phi() {
            for (operand, predecessor) in inst.blocks.iter().enumerate() {
                let head = &mut self.scratch.blocks[predecessor.index()].first_phi_entry;
                let next = std::mem::replace(head, self.scratch.phi_entries.len() as u32);
                self.scratch.phi_entries.push(PhiEntry {
                    block,
                    phi: id,
                    operand: operand as u32,
                    next,
                });
            }
        }
    }

    fn add_value(&mut self, ty: TypeId, patience: u8, promise: Lattice) -> NodeId {
        if is_opaque(self.folder.ctx, ty) {
            return NodeId::OVERDEFINED;
        }
        let node = self.graph.add_node(self.folder.ctx, ty, patience);
        if promise != Lattice::Overdefined {
            self.graph[node].promise = self.graph.promises.len() as u32;
            self.graph.promises.push(promise);
        }
        node
    }
}
