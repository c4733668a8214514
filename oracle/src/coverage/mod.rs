//! What is learnt from runs: the blocks that they reached and the values that they compared.
//!
//! Coverage steers the search, and says which changes were looked at. It only watches: a run goes the
//! same way with it and without.

pub(crate) mod counts;

use interpreter::{Content, Lane, LaneKind, Machine, Place, Probes, Word};
use ir::{BinaryOp, BlockId, EntityRef, Flags, FuncId, Inst, InstId, Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::Sort;
use crate::input::rng::mix;
use crate::pair::constraints::bits_of;
use crate::report::Edge;
use counts::Profile;

/// The most comparisons kept of one run, in changed blocks and again elsewhere.
const MOST_COMPARISONS: usize = 16;

/// The marks of an instruction: whether its block changed or was reached, and the outcomes that it has compared.
const CHANGED: u8 = 1;
const LESS: u8 = 2;
const EQUAL: u8 = 4;
const GREATER: u8 = 8;
const REACHED: u8 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Comparison {
    pub side: usize,
    pub place: Place,
    pub sort: Sort,
    pub left: u128,
    pub right: u128,
}

/// Gets the reports of the same names that a [`World`](interpreter::World) gets.
pub trait Watcher {
    fn enter_block(&mut self, function: FuncId, block: BlockId, from: Option<(InstId, u32)>);

    fn trace(&mut self, _machine: &Machine<'_>, _place: Place, _value: &[Word]) {}
}

/// What the runs of one module have reached and compared.
pub(crate) struct Coverage<'m> {
    module: &'m Module,
    side: usize,
    /// Where each function's instructions start in `marks`. A block's marks are its first one's.
    starts: Vec<usize>,
    marks: Vec<u8>,
    /// Likewise: the most leading zeros that the distance between the two sides of a comparison has had.
    closeness: Vec<u8>,
    /// Whether a run has reached a new block or a new outcome since this was last cleared.
    pub novel: bool,
    /// Likewise, in a changed block.
    pub novel_change: bool,
    /// Comparisons that have not yet had every outcome, in changed blocks and in the others.
    pub near: Vec<Comparison>,
    pub far: Vec<Comparison>,
    /// A comparison that is being solved, and its two sides when it was next made.
    pub goal: Option<Place>,
    pub sides: Option<[u64; 2]>,
    /// The switches seen so far, which picks the case to compare with.
    clock: u64,
    /// Whether a changed instruction has `nsw` or `nuw`, and whether the next run is to watch those.
    pub may_overflow: bool,
    pub watches_overflow: bool,
    /// Recorded on request.
    pub path: Option<Path>,
    pub profile: Option<Profile>,
    /// With whether it wants values.
    pub watcher: Option<(&'m mut dyn Watcher, bool)>,
}

/// The way that a run went.
#[derive(Default)]
pub(crate) struct Path {
    pub edges: FxHashSet<Edge>,
    /// The `ret` that each function came to last.
    returns: FxHashMap<FuncId, InstId>,
}

impl<'m> Coverage<'m> {
    pub fn new(modules: [&'m Module; 2], side: usize) -> Self {
        let module = modules[side];
        let (mut starts, mut insts) = (vec![0; module.functions.id_limit()], 0);
        for (id, function) in module.functions.iter() {
            starts[id.index()] = insts;
            insts += function.insts.len();
        }
        Self {
            module,
            side,
            starts,

            marks: vec![0; insts],
            closeness: vec![0; insts],
            novel: false,
            novel_change: false,
            near: Vec::new(),
            far: Vec::new(),
            goal: None,
            sides: None,
            clock: 0,
            may_overflow: false,
            watches_overflow: false,
            path: None,
            profile: None,
            watcher: None,
        }
    }

    pub fn mark_changed(&mut self, blocks: &[(FuncId, BlockId)]) {
        for &(function, block) in blocks {
            for inst in &self.module.functions[function][block].insts {
                self.marks[self.starts[function.index()] + inst.index()] |= CHANGED;
                self.may_overflow |=
                    wrap_flags(&self.module.functions[function][*inst]) != Flags::empty();
            }
        }
    }

    /// Asks the machine for the reports that a run with this much fuel needs.
    pub fn start_run(&mut self, machine: &mut Machine<'_>, fuel: u64) {
        self.near.clear();
        self.far.clear();
        machine.set_probes(Probes {
            blocks: self.path.is_some() || self.profile.is_some() || self.watcher.is_some(),
            // The comparisons of a long run cost much and cannot be steered.
            comparisons: fuel < 1 << 20,
            values: self.watches_overflow || matches!(self.watcher, Some((_, true))),
        });
    }

    /// Takes the blocks that the machine has reached.
    pub fn end_run(&mut self, machine: &Machine<'_>) {
        for &(function, block) in machine.reached_blocks() {
            let index = self.index(function, block);
            let marks = &mut self.marks[index];
            self.novel |= *marks & REACHED == 0;
            self.novel_change |= *marks & (REACHED | CHANGED) == CHANGED;
            *marks |= REACHED;
        }
    }

    pub fn has_reached(&self, function: FuncId, block: BlockId) -> bool {
        self.marks[self.index(function, block)] & REACHED != 0
    }

    fn index(&self, function: FuncId, block: BlockId) -> usize {
        self.starts[function.index()] + self.module.functions[function][block].insts[0].index()
    }

    pub fn enter_block(&mut self, function: FuncId, block: BlockId, from: Option<(InstId, u32)>) {
        if let Some(path) = &mut self.path {
            let body = &self.module.functions[function];
            path.edges.insert((function, from));
            path.returns.extend(
                body.terminator(block)
                    .filter(|&last| body[last].op == Op::Ret)
                    .map(|last| (function, last)),
            );
        }
        if let Some((watcher, _)) = &mut self.watcher {
            watcher.enter_block(function, block, from);
        }
        if let Some(profile) = &mut self.profile {
            profile.enter_block(function, block, from);
        }
    }

    /// While a path is recorded: the instruction that made what `function` returned last.
    pub fn result_of(&self, function: FuncId) -> Option<Place> {
        let ret = *self.path.as_ref()?.returns.get(&function)?;
        let operand = self.module.functions[function][ret]
            .operands
            .first()
            .and_then(|operand| operand.as_inst());
        Some(Place { function, inst: operand.unwrap_or(ret) })
    }

    pub fn memop(&mut self, place: Place, size: u64) {
        if let Some(profile) = &mut self.profile {
            profile.memop(place, size);
        }
    }

    /// Takes a changed instruction's result as compared with the limit past which its flag makes it poison.
    pub fn result(&mut self, place: Place, value: &[Word]) {
        let inst = &self.module.functions[place.function][place.inst];
        let is_changed =
            self.marks[self.starts[place.function.index()] + place.inst.index()] & CHANGED != 0;
        let (flags, width) = (wrap_flags(inst), self.module.ctx.int_width(inst.ty));
        if let ([Word { content: Content::Bits(bits), .. }], Some(width @ 2..=64)) = (value, width)
            && is_changed
            && !flags.is_empty()
        {
            let least = 1u64 << (width - 1);
            let limit = match inst.op {
                _ if flags.contains(Flags::NSW) => {
                    if bits & least == 0 {
                        least - 1
                    } else {
                        least
                    }
                }
                Op::Binary(BinaryOp::Sub) => 0,
                _ => least | (least - 1),
            };
            self.compare(place, Lane::int(width), *bits, limit);
        }
    }

    pub fn was_equal(&self, place: Place) -> bool {
        self.marks[self.starts[place.function.index()] + place.inst.index()] & EQUAL != 0
    }

    pub fn compare(&mut self, place: Place, lane: Lane, left: u64, right: u64) {
        if self.goal == Some(place) {
            (self.goal, self.sides) = (None, Some([left, right]));
        }
        let marks = &mut self.marks[self.starts[place.function.index()] + place.inst.index()];
        if *marks & (LESS | EQUAL | GREATER) == LESS | EQUAL | GREATER
            || lane.kind == LaneKind::Pointer
        {
            return;
        }
        let inst = &self.module.functions[place.function][place.inst];
        let (left, mut right) = (u128::from(left), u128::from(right));
        let outcome = if let Op::Switch = inst.op {
            // A switch stays of interest, against another of its cases each time.
            self.clock += 1;
            let case = 1 + mix(0, self.clock) as usize % (inst.operands.len() - 1).max(1);
            let case = inst
                .operands
                .get(case)
                .and_then(|case| bits_of(&self.module.ctx, case.as_const()?));
            right = case.unwrap_or(right);
            0
        } else {
            [LESS, EQUAL, GREATER][(left.cmp(&right) as isize + 1) as usize]
        };
        if *marks & outcome != outcome {
            self.novel = true;
            self.novel_change |= *marks & CHANGED != 0;
        }
        *marks |= outcome;
        // An input that brings the two sides closer than any before is worth varying.
        let closeness =
            &mut self.closeness[self.starts[place.function.index()] + place.inst.index()];
        let now = (left.abs_diff(right) as u64).leading_zeros() as u8;
        self.novel |= *marks & EQUAL == 0 && outcome != 0 && now > *closeness;
        *closeness = now.max(*closeness);
        let comparisons = if *marks & CHANGED == 0 { &mut self.far } else { &mut self.near };
        if comparisons.len() < MOST_COMPARISONS && lane.width > 1 {
            comparisons.push(Comparison {
                place,
                side: self.side,
                sort: Sort::of_lane(lane),
                left,
                right,
            });
        }
    }
}

fn wrap_flags(inst: &Inst) -> Flags {
    if let Op::Binary(_) = inst.op {
        inst.flags & (Flags::NSW | Flags::NUW)
    } else {
        Flags::empty()
    }
}
