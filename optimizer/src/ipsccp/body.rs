//! Rewrites one function: constants replace values, and what only they used goes with them.
//!
//! The edits are planned before the function is touched, so that one with none stays shared with
//! the module's clones.

use ir::{
    AttrKind, ConstId, EntityRef, Flags, FuncId, Function, Inst, InstId, ModRef, Module, Op,
    TypeId, Value,
};

use super::interface::Released;
use super::refine::{Refinement, refine};
use super::{Changes, control, faults};
use crate::Pass;
use crate::attributes::CallAttrs;
use crate::fold::Intrinsic;
use crate::report::Run;
use crate::solver::{Lattice, Solution};
use crate::types::is_address;

pub(super) struct Rewriter<'a> {
    solution: &'a Solution,
    run: Run<'a>,
    insts: Vec<InstState>,
    params: Vec<Option<ConstId>>,
    /// Operands that are constant only where they are used.
    operands: Vec<(InstId, usize, ConstId)>,
    refinements: Vec<(InstId, Refinement)>,
}

#[derive(Clone, Copy, Default)]
struct InstState {
    /// What its uses become.
    replacement: Option<Value>,
    /// It has no effect but its result.
    removable: bool,
    removed: bool,
    was_used: bool,
    uses: u32,
}

impl<'a> Rewriter<'a> {
    pub fn new(solution: &'a Solution, run: Run<'a>) -> Self {
        Self {
            solution,
            run,
            insts: Vec::new(),
            params: Vec::new(),
            operands: Vec::new(),
            refinements: Vec::new(),
        }
    }

    /// Adds the pointer parameters that it replaces to `released`.
    pub fn rewrite(&mut self, module: &mut Module, id: FuncId, released: &mut Released) -> Changes {
        let mut changes = Changes::default();
        let prunes = control::has_dead_code(&module.functions[id], id, self.solution);
        if !self.solution.is_entered(id) {
            if prunes {
                control::remove_dead_blocks(
                    &mut module.functions[id],
                    id,
                    self.solution,
                    None,
                    &mut changes,
                );
            }
            return changes;
        }
        self.plan(module, id, &mut changes);
        for (index, param) in module.functions[id].params.iter().enumerate() {
            if self.params[index].is_some() && is_address(&module.ctx, param.ty) {
                released.entry(id).or_default().push(index);
            }
        }
        if changes == Changes::default() && self.refinements.is_empty() && !prunes {
            return changes;
        }

        let function = &mut module.functions[id];
        for &(inst, index, constant) in &self.operands {
            function[inst].operands[index] = constant.into();
        }
        let mut replaces = changes != Changes::default();
        for (inst, refinement) in self.refinements.drain(..) {
            match refinement {
                Refinement::Flags(flags) => {
                    function[inst].flags |= flags;
                    changes.flagged += 1;
                }
                Refinement::Unsigned(op, flags) => {
                    (function[inst].op, function[inst].flags) = (op, flags);
                    changes.made_unsigned += 1;
                }
                Refinement::Operand(index) => {
                    self.insts[inst.index()].replace(function[inst].operands[index]);
                    replaces = true;
                }
            }
        }
        if prunes {
            for (phi, value) in
                control::prune(&mut module.ctx, function, id, self.solution, self.run, &mut changes)
            {
                self.insts[phi.index()].replace(value);
            }
            self.insts.resize(function.insts.len(), InstState::default());
        }
        if replaces || prunes {
            function.map_values(|value| self.resolve(value));
            changes.removed = self.sweep(function);
        }
        changes
    }

    fn plan(&mut self, module: &mut Module, id: FuncId, changes: &mut Changes) {
        let solution = self.solution;
        self.insts.clear();
        self.insts.resize(module.functions[id].insts.len(), InstState::default());
        self.params.clear();
        self.params.resize(module.functions[id].params.len(), None);
        self.operands.clear();
        module.functions[id].instructions().for_each(|(inst_id, inst)| {
            self.insts[inst_id.index()].removable = self.is_removable(module, inst);
            for used in inst.operands.iter().filter_map(|operand| operand.as_inst()) {
                self.insts[used.index()].was_used = true;
            }
        });

        let Module { ctx, functions, .. } = module;
        let function = &functions[id];
        let is_pinned = |inst: InstId| {
            function[inst].is_musttail() && !self.run.planted(&faults::MUSTTAIL_RESULT_REPLACED)
        };
        let executable = function.layout.iter().filter(|&&block| solution.is_executable(id, block));
        for &inst_id in executable.flat_map(|&block| &function[block].insts) {
            let (inst, state) = (&function[inst_id], &mut self.insts[inst_id.index()]);
            if !is_pinned(inst_id)
                && let Some(constant) = solution.constant(ctx, solution.inst(id, inst_id), inst.ty)
            {
                state.replacement = Some(constant.into());
                state.removed = state.removable;
                changes.removed += usize::from(state.removed);
                changes.uses += usize::from(state.was_used && !state.removed);
            }
            let nodes = solution.operands(id, inst_id, inst.operands.len());
            for (index, (&operand, &node)) in inst.operands.iter().zip(nodes).enumerate() {
                match operand {
                    Value::Const(_) => {}
                    Value::Arg(param)
                        if solution.is_constant(solution.param(id, param as usize)) =>
                    {
                        let (param, ty) = (param as usize, function.params[param as usize].ty);
                        if self.params[param].is_none() {
                            self.params[param] =
                                solution.constant(ctx, solution.param(id, param), ty);
                            changes.arguments += 1;
                        }
                    }
                    Value::Inst(def) if node == solution.inst(id, def) => {}
                    _ if !state.removed && solution.is_constant(node) => {
                        let constant = solution.constant(ctx, node, function.type_of(ctx, operand));
                        self.operands.extend(constant.map(|constant| (inst_id, index, constant)));
                        changes.uses += 1;
                    }
                    _ => {}
                }
            }
            // Specialization by itself needs only the constants.
            if state.replacement.is_none()
                && (self.run.pass == Pass::Ipsccp || matches!(inst.op, Op::Select))
            {
                let operand = |index: usize| solution.value(nodes[index]);
                self.refinements.extend(
                    refine(ctx, function, inst, operand, self.run)
                        .map(|refinement| (inst_id, refinement)),
                );
                if is_true_assumption(ctx, solution, inst, operand) {
                    state.removed = true;
                    changes.removed += 1;
                }
            }
        }
    }

    /// Whether the instruction can go once nothing uses it. Undefined behaviour may go with it.
    fn is_removable(&self, module: &Module, inst: &Inst) -> bool {
        match &inst.op {
            Op::Binary(_)
            | Op::FNeg
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Select
            | Op::Phi
            | Op::Freeze
            | Op::Gep { .. }
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector
            | Op::ExtractValue(_)
            | Op::InsertValue(_) => true,
            Op::Alloca { .. } => !inst.flags.contains(Flags::INALLOCA),
            Op::Load(_) => !inst.flags.contains(Flags::VOLATILE),
            Op::Call(call)
                if call.bundles.is_empty() && !inst.is_musttail() && inst.ty != TypeId::VOID =>
            {
                let callee = module.callee(inst);
                if callee.is_some_and(|callee| self.solution.intrinsic(callee).is_some()) {
                    return true;
                }
                let attrs = CallAttrs::of(module, inst);
                !attrs.access().contains(ModRef::WRITE)
                    && attrs.has(AttrKind::NoUnwind)
                    && (attrs.has(AttrKind::WillReturn)
                        || self.run.planted(&faults::ENDLESS_CALL_REMOVED))
            }
            _ => false,
        }
    }

    /// The end of a value's chain of replacements. Shortens the chain, which may be as long as the function.
    fn resolve(&mut self, start: Value) -> Value {
        let next = |rewriter: &Self, value| match value {
            Value::Inst(inst) => rewriter.insts[inst.index()].replacement,
            Value::Arg(index) => rewriter.params[index as usize].map(Value::Const),
            Value::Const(_) => None,
        };
        let mut end = start;
        while let Some(value) = next(self, end) {
            end = value;
        }
        let mut link = start;
        while let Value::Inst(inst) = link
            && let Some(replacement) = &mut self.insts[inst.index()].replacement
        {
            link = std::mem::replace(replacement, end);
        }
        end
    }

    /// Removes what was replaced, and then whatever has lost its last use. Returns how many went.
    fn sweep(&mut self, function: &mut Function) -> usize {
        let defs =
            |inst: InstId| function[inst].operands.iter().filter_map(|operand| operand.as_inst());
        for inst in function.inst_ids() {
            if !self.insts[inst.index()].removed {
                defs(inst).for_each(|def| self.insts[def.index()].uses += 1);
            }
        }
        // An atomic load orders other accesses, unless it is known to read a value that never changes.
        let is_orphan = |state: InstState, inst: InstId| {
            let orders = matches!(function[inst].op, Op::Load(access) if access.atomic.is_some());
            state.was_used && state.uses == 0 && state.removable && !state.removed && !orders
        };
        let mut orphans: Vec<InstId> =
            function.inst_ids().filter(|&inst| is_orphan(self.insts[inst.index()], inst)).collect();
        while let Some(inst) = orphans.pop() {
            self.insts[inst.index()].removed = true;
            for def in defs(inst) {
                self.insts[def.index()].uses -= 1;
                if is_orphan(self.insts[def.index()], def) {
                    orphans.push(def);
                }
            }
        }
        let before = function.instruction_count();
        for index in 0..function.layout.len() {
            function
                .retain_insts(function.layout[index], |inst, _| !self.insts[inst.index()].removed);
        }
        before - function.instruction_count()
    }
}

impl InstState {
    /// Removes an instruction that has no effect. A constant that already replaces it is kept.
    fn replace(&mut self, value: Value) {
        self.replacement.get_or_insert(value);
        self.removed = true;
    }
}

/// `llvm.assume(i1 true)`, which says nothing.
fn is_true_assumption(
    ctx: &ir::Context,
    solution: &Solution,
    inst: &Inst,
    operand: impl Fn(usize) -> Lattice,
) -> bool {
    matches!((&inst.op, &inst.operands[..]), (Op::Call(_), &[Value::Const(callee), _])
        if operand(1) == Lattice::boolean(true)
            && inst.args().len() == 1
            && inst.ty == TypeId::VOID
            && matches!(ctx.as_global(callee), Some(ir::GlobalId::Function(id)) if solution.intrinsic(id) == Some(Intrinsic::Assume)))
}
