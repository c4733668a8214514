//! Function bodies: a statement for each record.

use std::sync::LazyLock;

use ir::{BlockId, Builder, Context, Function, Inst, Name, Symbol, TypeId, Value};
use smallvec::SmallVec;

use super::Generator;
use super::call::Callee;
use super::contract::{Contract, Passing, Shape};
use super::effects::{Effects, Footprint};
use super::observe::Sink;
use super::pointer::{Pointer, Roots};
use super::value::Val;
use crate::edition::Edition::{self, Families, Plain};
use crate::features::{Feature, Features};
use crate::pass::Pass;
use crate::profile;

/// The function that is being built.
pub(super) struct Frame {
    pub plan: usize,
    pub function: Function,
    pub block: BlockId,
    /// What the current block can use, oldest first.
    pub values: Vec<Val>,
    pub pointers: Vec<Pointer>,
    pub callees: Vec<Callee>,
    pub allowed: Footprint,
    pub effects: Effects,
    pub sink: Sink,
    /// Everything observed so far, mixed into one integer, if the sink wants that.
    pub checksum: Option<Val>,
    /// The records of the statements still to come.
    pub records: std::ops::Range<usize>,
    pub nesting: u32,
    /// How often the current block runs in one call, at most.
    pub repeats: u32,
    pub cost: u32,
    pub recursive_calls: u32,
    /// Whether some `ret` follows a `musttail` call, whose result keeps fewer promises than the function's own.
    pub tail_called: bool,
    /// Whether a callee can reach the stack through a global just now.
    pub stack_escaped: bool,
}

impl Frame {
    pub fn new(plan: usize, mut function: Function, allowed: Footprint) -> Self {
        Self {
            plan,
            block: function.append_block(None),
            function,
            values: Vec::with_capacity(32),
            pointers: Vec::new(),
            callees: Vec::new(),
            allowed,
            effects: Effects::NONE,
            sink: Sink::Result,
            checksum: None,
            records: 0..0,
            nesting: 0,
            repeats: 1,
            cost: 0,
            recursive_calls: 0,
            tail_called: false,
            stack_escaped: false,
        }
    }

    /// The frame before any function is built.
    pub fn idle(ctx: &mut Context) -> Self {
        let signature = ctx.function_type(TypeId::VOID, &[], false);
        Self::new(0, Function::new(ctx, Symbol::default(), signature), Footprint::NONE)
    }

    /// Whether the function may do anything at all.
    pub fn is_free(&self) -> bool {
        self.allowed == Footprint::ANY
    }
}

/// How much was available when a region of code began.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    pub values: usize,
    pub pointers: usize,
    pub callees: usize,
}

/// Builds one statement. `None` means that it does not fit here, and that another should be tried.
type Statement = fn(&mut Generator) -> Option<()>;

/// Each statement with its weight, the feature that it belongs to, and its first edition.
const STATEMENT_TABLE: &[(u32, Option<Feature>, Edition, Statement)] = &[
    (20, None, Plain, |g| g.arithmetic()),
    (7, None, Plain, |g| g.integer_cast()),
    (7, None, Plain, |g| g.comparison()),
    (7, None, Plain, |g| g.selection()),
    (14, None, Plain, |g| g.call_statement()),
    (8, Some(Feature::Ranges), Plain, |g| g.narrow()),
    (5, Some(Feature::Division), Plain, |g| g.division()),
    (6, Some(Feature::Intrinsics), Plain, |g| g.integer_intrinsic()),
    (3, Some(Feature::Undef), Plain, |g| g.freeze()),
    (3, Some(Feature::Poison), Plain, |g| g.overflow()),
    (4, Some(Feature::Poison), Plain, |g| g.freeze()),
    (8, Some(Feature::Floats), Plain, |g| g.float_operation()),
    (8, Some(Feature::Vectors), Plain, |g| g.vector_operation()),
    (3, Some(Feature::Structs), Plain, |g| g.struct_operation()),
    (14, Some(Feature::Branches), Plain, |g| g.branch()),
    (5, Some(Feature::Switches), Plain, |g| g.switch()),
    (5, Some(Feature::Loops), Plain, |g| g.counted_loop()),
    (4, Some(Feature::Irreducible), Plain, |g| g.irreducible_loop()),
    (10, Some(Feature::EndlessLoops), Plain, |g| g.endless_loop()),
    (4, Some(Feature::Assumptions), Plain, |g| g.assumption()),
    (4, Some(Feature::BlockAddresses), Plain, |g| g.indirect_branch()),
    (14, Some(Feature::Cells), Plain, |g| g.cell_access(false)),
    (6, Some(Feature::Tables), Plain, |g| g.cell_access(true)),
    (14, Some(Feature::Pointers), Plain, |g| g.pointer_access()),
    (5, Some(Feature::Pointers), Plain, |g| g.derive_pointer()),
    (5, Some(Feature::PointerComparisons), Plain, |g| g.pointer_comparison()),
    (2, Some(Feature::Linkages), Plain, |g| g.weak_symbol()),
    (5, Some(Feature::Detours), Plain, |g| g.detour()),
    (6, Some(Feature::Escapes), Plain, |g| g.escape()),
    (3, Some(Feature::Atomics), Plain, |g| g.atomic_update()),
    (3, Some(Feature::Heap), Plain, |g| g.allocate()),
    (5, Some(Feature::FunctionPointers), Plain, |g| g.indirect_call()),
    (4, Some(Feature::UnknownFunctions), Plain, |g| g.unknown_call()),
    (5, Some(Feature::Memops), Plain, |g| g.memop()),
    (7, Some(Feature::Libm), Plain, |g| g.libm_call()),
    (5, None, Families, |g| g.expression()),
];

/// How much more often a statement comes when the focus feeds on it.
const FOCUS_FACTOR: u32 = 4;

/// The rows of the table, each as many times as its weight says.
pub(super) fn menu(edition: Edition, pass: Pass) -> &'static [usize] {
    static MENUS: LazyLock<[[Vec<usize>; Pass::ALL.len()]; Edition::ALL.len()]> =
        LazyLock::new(|| Edition::ALL.map(|edition| Pass::ALL.map(|pass| rows(edition, pass))));
    fn rows(edition: Edition, pass: Pass) -> Vec<usize> {
        let rows = STATEMENT_TABLE.iter().enumerate().filter(|row| row.1.2 <= edition);
        rows.flat_map(|(row, &(weight, feature, ..))| {
            let factor =
                if feature.is_some() && feature == pass.focus().feeds { FOCUS_FACTOR } else { 1 };
            std::iter::repeat_n(row, (weight * factor) as usize)
        })
        .collect()
    }
    &MENUS[edition as usize][pass as usize]
}

/// The percentage of statements that are one of the preset's, if it has any.
const PRESET_STATEMENTS: u64 = 20;

pub(super) fn stressed_statements(features: Features) -> SmallVec<[usize; 8]> {
    let is_stressed = |&row: &usize| STATEMENT_TABLE[row].1.is_some_and(|f| features.stresses(f));
    (0..STATEMENT_TABLE.len()).filter(is_stressed).collect()
}

impl Generator<'_> {
    /// A builder at the end of the current block, for one instruction.
    pub(super) fn builder(&mut self) -> Builder<'_> {
        self.frame.cost += self.frame.repeats;
        Builder::new(&mut self.module.ctx, &mut self.frame.function, self.frame.block)
    }

    /// The instruction that was added last, in whichever block.
    pub(super) fn last_inst(&mut self) -> &mut Inst {
        self.frame.function.insts.last_mut().expect("an instruction was just added").1
    }

    pub(super) fn new_block(&mut self) -> BlockId {
        self.frame.function.create_block(None)
    }

    /// Puts a block at the end of the function and goes on in it.
    pub(super) fn enter(&mut self, block: BlockId) {
        // One allocation then holds most blocks.
        self.frame.function[block].insts.reserve(8);
        self.frame.function.layout.push(block);
        self.frame.block = block;
    }

    pub(super) fn scope(&self) -> Scope {
        Scope {
            values: self.frame.values.len(),
            pointers: self.frame.pointers.len(),
            callees: self.frame.callees.len(),
        }
    }

    /// Forgets what was made since `scope` began.
    pub(super) fn leave(&mut self, scope: Scope) {
        self.frame.values.truncate(scope.values);
        self.frame.pointers.truncate(scope.pointers);
        self.frame.callees.truncate(scope.callees);
    }

    pub(super) fn build_function(&mut self, index: usize) {
        let plan = &self.plans[index];
        let (id, record, statements) = (plan.id, plan.record, plan.statements);
        let mut function = self.module.functions[id].clone();
        function.insts.reserve(16 + 6 * statements);
        function.blocks.reserve(8);
        self.frame = Frame::new(index, function, plan.allowed);
        self.frame.records = record + 3..record + 3 + statements;

        self.rng = self.tape.rng(record + 1);
        self.frame.sink = self.choose_sink();
        self.promise_parameters();
        let mut attribute_rng = self.rng.clone();
        self.receive_parameters();
        self.feed_focus();
        if !self.frame.is_free() && self.uses(Feature::EndlessLoops, 50) {
            // With no effects, never returning is the only thing left for an optimizer to overlook.
            self.endless_loop();
        }
        let recurses_after = attribute_rng.index(statements + 1);
        self.statements(recurses_after);
        self.recurse();
        self.statements(statements);

        self.rng = self.tape.rng(record + 2);
        self.call_the_uncalled();
        self.read_cells();
        self.observe_globals();
        self.second_return();
        self.leave_function(Scope::default());

        self.rng = attribute_rng;
        self.sum_up();
        self.promise_behaviour();
        if self.uses(Feature::Profiles, 97) {
            let honesty = self.honesty();
            let count = profile::entry_count(&mut self.module.ctx, &mut self.rng, honesty);
            self.frame.function.symbol.metadata.set(Name::PROF, count);
        }
        std::mem::swap(&mut self.module.functions[id], &mut self.frame.function);
    }

    fn receive_parameters(&mut self) {
        let plan = &self.plans[self.frame.plan];
        let (signature, trusted) =
            (plan.signature.clone(), plan.linkage.is_local() || self.standalone);
        for (index, param) in signature.params.iter().enumerate() {
            let value = Value::Arg(index as u32);
            if let Contract::Pointer(flow) = param {
                // The copy behind `byval` dies with the call, as the stack does.
                let roots = if flow.passing == Passing::ByVal {
                    Roots::ARGUMENT | Roots::STACK
                } else {
                    Roots::ARGUMENT
                };
                self.offer_pointer(Pointer::received(flow, value, roots));
            } else {
                self.receive(param, value, trusted);
            }
        }
        if self.frame.is_free() {
            self.receive_extras(&signature.extras);
        }
    }

    /// Starts the entry with what the pass in focus works on, so that few cases are lost on it.
    fn feed_focus(&mut self) {
        if !self.is_entry() || self.tape.record(self.plans[self.frame.plan].record + 1).is_none() {
            return;
        }
        if let Some(&(.., build)) = self
            .focus
            .feeds
            .and_then(|fed| STATEMENT_TABLE.iter().find(|row| row.1 == Some(fed) && self.has(fed)))
        {
            build(self);
            build(self);
        }
    }

    /// Builds the next `count` statements, or as many as are left.
    pub(super) fn statements(&mut self, count: usize) {
        let outer = self.rng.clone();
        let end = self.frame.records.start + count;
        while self.frame.records.start < end
            && let Some(record) = self.frame.records.next()
        {
            if let Some(rng) = self.tape.record(record) {
                self.rng = rng;
                self.turn = record;
                self.statement();
            }
        }
        self.rng = outer;
    }

    fn statement(&mut self) {
        // Drawing from all statements, and again on a miss, keeps most choices when a feature is switched.
        for _ in 0..12 {
            let stressed =
                !self.stressed_statements.is_empty() && self.rng.chance(PRESET_STATEMENTS);
            let row = self.rng.pick(if stressed { &self.stressed_statements } else { self.menu });
            let (_, feature, _, build) = STATEMENT_TABLE[row];
            if feature.is_none_or(|feature| self.has(feature)) && build(self).is_some() {
                return;
            }
        }
    }

    /// Perhaps adds a `ret` just before the final one, so that the result is a meeting of two values.
    fn second_return(&mut self) {
        let plan = &self.plans[self.frame.plan];
        let percent =
            if plan.result.is_some_and(|result| result.may_be_poison()) { 85 } else { 30 };
        if !self.uses(Feature::EarlyReturns, percent) || self.is_entry() {
            return;
        }
        let condition = self.boolean(false);
        let (early, rest) = (self.new_block(), self.new_block());
        self.builder().branch(condition.value, early, rest);
        self.weigh();
        self.enter(early);
        let (scope, checksum) = (self.scope(), self.frame.checksum);
        self.leave_function(scope);
        self.leave(scope);
        self.frame.checksum = checksum;
        self.enter(rest);
    }

    /// Whether the function is `entry` or `main`, which between them call all the others.
    pub(super) fn is_entry(&self) -> bool {
        self.frame.plan + 1 + usize::from(self.standalone) >= self.plans.len()
    }

    /// Observes what is unused since `scope` began, and returns.
    pub(super) fn leave_function(&mut self, scope: Scope) {
        if self.uses(Feature::MustTail, 65) && self.tail_call(scope).is_some() {
            return;
        }
        let result = self.plans[self.frame.plan].result;
        let computed = |shape| matches!(shape, Shape::Any | Shape::Mixed | Shape::Range { .. });
        let carries_checksum = self.frame.sink == Sink::Result
            && match result {
                Some(Contract::Scalar(flow)) => computed(flow.shape),
                Some(Contract::Struct(fields)) => fields.iter().any(|field| computed(field.shape)),
                _ => false,
            };
        let value = if carries_checksum {
            self.observe_unused(scope);
            result.map(|result| self.supply(&result, self.frame.checksum))
        } else {
            let value = result.map(|result| self.supply(&result, None));
            self.observe_unused(scope);
            self.flush_checksum();
            value
        };
        self.builder().ret(value);
    }

    /// Records in the plan what calling the finished function does.
    fn sum_up(&mut self) {
        let (frame, plan) = (&self.frame, &mut self.plans[self.frame.plan]);
        let depth = plan.recursion.map_or(0, |recursion| recursion.depth as u32);
        plan.cost = frame.cost.saturating_mul(1 + depth * frame.recursive_calls);
        plan.effects = frame.effects;
    }
}
