//! The blocks of one call: branches, phis and loops.

use std::rc::Rc;

use ir::{
    BlockId, Cfg, Dominators, FuncId, Function, Inst, InstId, LoopId, Loops, Op, SecondaryMap,
    Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Gap, Run};
use crate::term::{PINNED, Term};
use crate::value::{Encoded, Lanes, renew, select};

/// What an instruction counts for, against a step of a read of memory.
const STEPS_PER_INSTRUCTION: u32 = 40;

pub(super) struct Shape {
    cfg: Cfg,
    loops: Loops,
    parents: SecondaryMap<InstId, Option<BlockId>>,
    /// For each loop and for the function: its own blocks and the headers of its loops, in order.
    members: FxHashMap<Option<LoopId>, Vec<BlockId>>,
    /// The instructions of each loop that are used outside it.
    outputs: FxHashMap<LoopId, Vec<InstId>>,
}

impl Shape {
    fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let loops = Loops::new(&cfg, &Dominators::new(function, &cfg.predecessors));
        let (members, outputs) = Default::default();
        let mut shape = Self { parents: function.parents(), cfg, loops, members, outputs };
        let mut seen = FxHashSet::default();
        for block in shape.cfg.reverse_postorder().to_vec() {
            let home = shape.loops.innermost(block);
            shape.members.entry(home).or_default().push(block);
            if let Some(id) = home.filter(|_| shape.loops.is_header(block)) {
                shape.members.entry(shape.loops[id].parent).or_default().push(block);
            }
            for inst in function[block].insts.iter().map(|&id| &function[id]) {
                for (index, operand) in inst.operands.iter().enumerate() {
                    let place = if inst.is_phi() { inst.blocks[index] } else { block };
                    if let Value::Inst(id) = *operand
                        && let Some(left) = shape.loop_left(id, place)
                        && seen.insert(id)
                    {
                        shape.outputs.entry(left).or_default().push(id);
                    }
                }
            }
        }
        shape
    }

    /// The instruction's loop, if `place` is outside it.
    fn loop_left(&self, inst: InstId, place: BlockId) -> Option<LoopId> {
        self.loops.innermost(self.parents[inst]?).filter(|&id| !self.loops.contains(id, place))
    }
}

/// A way into a block, with the values of its phis; or out of the function, with its result.
#[derive(Clone)]
pub(super) struct Edge<'a> {
    pub path: Term<'a>,
    pub calls: Term<'a>,
    pub values: Vec<Lanes<'a>>,
}

pub(super) struct Frame<'a> {
    pub function: &'a Function,
    shape: Rc<Shape>,
    /// Each value, also as it is after its loop, with whether it has been used.
    values: FxHashMap<(Value, bool), (Lanes<'a>, bool)>,
    pending: FxHashMap<BlockId, Vec<Edge<'a>>>,
    returns: Vec<Edge<'a>>,
    /// How many edges have left each loop.
    exits: SecondaryMap<LoopId, u32>,
}

impl<'a> Run<'a> {
    /// Leaves the path as that on which the function returns.
    pub(super) fn run_body(&mut self, id: FuncId, args: Vec<Lanes<'a>>) -> Option<Lanes<'a>> {
        let function = &self.module.functions[id];
        let shape = self.shapes.entry(id).or_insert_with(|| Rc::new(Shape::new(function))).clone();
        let values =
            (0..).zip(args).map(|(index, lanes)| ((Value::Arg(index), false), (lanes, false)));
        let entry = (function.layout[0], vec![self.edge(Vec::new())]);
        let mut frame = Frame {
            function,
            shape,
            values: values.collect(),
            pending: FxHashMap::from_iter([entry]),
            returns: Vec::new(),
            exits: SecondaryMap::new(),
        };
        self.run_region(&mut frame, None);
        self.join(frame.returns)?.pop()
    }

    pub(super) fn edge(&self, values: Vec<Lanes<'a>>) -> Edge<'a> {
        Edge { path: self.path, calls: self.calls, values }
    }

    /// Goes on where the edges meet, if there are any.
    pub(super) fn join(&mut self, edges: Vec<Edge<'a>>) -> Option<Vec<Lanes<'a>>> {
        self.path = self.terms.bool(false);
        // The latest edges are the likeliest to be the two arms of one branch.
        let joined = edges.into_iter().rev().reduce(|rest, edge| {
            let values = edge.values.iter().zip(&rest.values);
            Edge {
                path: edge.path | rest.path,
                calls: edge.path.ite(edge.calls, rest.calls),
                values: values.map(|(own, rest)| select(edge.path, own, rest)).collect(),
            }
        })?;
        (self.path, self.calls) = (joined.path, joined.calls);
        Some(joined.values)
    }

    fn run_region(&mut self, frame: &mut Frame<'a>, region: Option<LoopId>) {
        let shape = frame.shape.clone();
        for &block in &shape.members[&region] {
            match shape.loops.innermost(block) {
                Some(inner) if Some(inner) != region => self.run_loop(frame, inner),
                _ => {
                    if let Err(what) = self.run_block(frame, block) {
                        self.give_up(what);
                    }
                }
            }
        }
    }

    fn run_loop(&mut self, frame: &mut Frame<'a>, id: LoopId) {
        let header = frame.shape.loops[id].header;
        let (mut open_rounds, mut last) = (0, None);
        while let Some(values) = frame.pending.remove(&header).and_then(|edges| self.join(edges)) {
            let state = Some((values.clone(), self.writes.len(), self.events.len()));
            // A round that changes nothing is repeated for ever, unless a choice steers it.
            if state == last && self.path.classes() & PINNED[self.choose.side] == 0 {
                return self.hang(frame, id);
            } else if open_rounds >= self.strategy.bound {
                return self.give_up(Gap::Bound);
            }
            last = state;
            let before = (frame.exits[id], self.events.len());
            frame.pending.insert(header, vec![self.edge(values)]);
            self.run_region(frame, Some(id));
            open_rounds += u32::from(before != (frame.exits[id], self.events.len()));
        }
    }

    fn hang(&mut self, frame: &Frame<'a>, id: LoopId) {
        let (function, Shape { cfg, loops, .. }) = (frame.function, &*frame.shape);
        let latches = cfg.predecessors.of(loops[id].header).iter().copied();
        let mut latches = latches
            .filter(|&block| loops.contains(id, block))
            .filter_map(|block| function.terminator(block));
        let innermost = self.active.last().expect("a call is in progress");
        if innermost.must_progress
            || self.active.iter().any(|call| call.will_return)
            || latches.all(|latch| self.must_progress(&function[latch]))
        {
            return self.undefined_if(self.terms.bool(true));
        }
        // Whether the promise of another loop covers this one is left open.
        let functions = self.active.iter().filter_map(|call| call.function);
        if functions
            .flat_map(|id| self.module.functions[id].instructions())
            .any(|(_, inst)| self.must_progress(inst))
        {
            self.unchecked("mustprogress");
        }
        self.hangs.push(self.point());
    }

    fn run_block(&mut self, frame: &mut Frame<'a>, block: BlockId) -> Encoded<()> {
        let function = frame.function;
        let edges = frame.pending.remove(&block).unwrap_or_default();
        let mut phis = self.join(edges).unwrap_or_default().into_iter();
        for &id in &function[block].insts {
            if self.path.is_false() {
                break;
            }
            self.spend(STEPS_PER_INSTRUCTION)?;
            let inst = &function[id];
            let value = match inst.op {
                Op::Phi => {
                    let value = phis.next().expect("an edge has a value for each phi");
                    self.check_flags(inst.flags)?;
                    self.fast_math(inst.flags, inst.ty, value)?
                }
                _ if inst.is_terminator() => {
                    self.metadata(inst, Vec::new())?;
                    return self.terminate(frame, block, inst);
                }
                _ => self.instruction(frame, block, id)?,
            };
            if !self.path.is_false() {
                let value = self.metadata(inst, value)?;
                frame.values.insert((id.into(), false), (value, false));
            }
        }
        Ok(())
    }

    /// A use of a value in a block.
    pub(super) fn operand(
        &mut self,
        frame: &mut Frame<'a>,
        place: BlockId,
        value: Value,
    ) -> Encoded<Lanes<'a>> {
        let is_after_loop = match value {
            Value::Const(constant) => return self.constant(constant),
            Value::Inst(id) => frame.shape.loop_left(id, place).is_some(),
            Value::Arg(_) => false,
        };
        Ok(frame.take((value, is_after_loop)).expect("a definition dominates its uses"))
    }

    fn terminate(&mut self, frame: &mut Frame<'a>, block: BlockId, inst: &Inst) -> Encoded<()> {
        let mut conditions = vec![self.terms.bool(true)];
        match (&inst.op, &inst.operands[..]) {
            (Op::Unreachable, _) => self.undefined_if(self.terms.bool(true)),
            (Op::Ret, operands) => {
                let value = operands.first().map(|&value| self.operand(frame, block, value));
                frame.returns.push(self.edge(vec![value.transpose()?.unwrap_or_default()]));
            }
            (Op::Br, []) => {}
            (Op::Br | Op::Switch, &[condition, ref cases @ ..]) => {
                let condition = self.operand(frame, block, condition)?[0];
                let condition = self.well_defined(condition).bits;
                conditions.clear();
                for &case in cases {
                    conditions.push(condition.equals(self.operand(frame, block, case)?[0].bits));
                }
                if inst.op == Op::Br {
                    conditions = vec![condition.is(1), !condition.is(1)];
                } else {
                    conditions.insert(0, !self.terms.any(conditions.clone()));
                }
            }
            (op, _) => return Err(format!("`{}`", op.keyword())),
        }
        let path = self.path;
        for (&to, condition) in inst.blocks.iter().zip(conditions) {
            self.path = path & condition;
            if !self.path.is_false()
                && let Err(what) = self.follow(frame, block, to)
            {
                self.give_up(what);
            }
        }
        Ok(())
    }

    fn follow(&mut self, frame: &mut Frame<'a>, from: BlockId, to: BlockId) -> Encoded<()> {
        let (function, shape) = (frame.function, frame.shape.clone());
        let Shape { cfg, loops, .. } = &*shape;
        let is_latch =
            loops.is_header(to) && loops.innermost(to).is_some_and(|id| loops.contains(id, from));
        if cfg.rank(to) <= cfg.rank(from) && !is_latch {
            return Err("a loop with two ways in".into());
        }
        let mut values = Vec::new();
        for &phi in function.phis(to) {
            let incoming = function[phi].incoming().find(|entry| entry.1 == from);
            values.push(self.operand(frame, from, incoming.expect("a phi covers its edges").0)?);
        }
        let around = std::iter::successors(loops.innermost(from), |&id| loops[id].parent);
        for left in around.take_while(|&id| !loops.contains(id, to)) {
            frame.exits[left] += 1;
            for &output in shape.outputs.get(&left).into_iter().flatten() {
                let Some(mut value) = frame.take((output.into(), false)) else { continue };
                if let Some(earlier) = frame.take((output.into(), true)) {
                    value = select(self.path, &value, &earlier);
                }
                frame.values.insert((output.into(), true), (value, false));
            }
        }
        frame.pending.entry(to).or_default().push(self.edge(values));
        Ok(())
    }
}

impl<'a> Frame<'a> {
    fn take(&mut self, key: (Value, bool)) -> Option<Lanes<'a>> {
        let (lanes, used) = self.values.get_mut(&key)?;
        Some(if std::mem::replace(used, true) { renew(lanes, None) } else { lanes.clone() })
    }
}
