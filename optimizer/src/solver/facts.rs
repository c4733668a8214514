//! What a branch, switch or `llvm.assume` says about the values in its condition.
//!
//! Branching on undef or poison is undefined behaviour, so past the branch the condition holds for
//! every value that its operands can take.

use ir::{BinaryOp, CastOp, ConstId, FloatPredicate, FuncId, Function, Op, TypeId, Value};
use smallvec::{SmallVec, smallvec};

use super::graph::{NodeId, User};
use super::scratch::local;
use super::{Lattice, Solver, patience};
use crate::ipsccp::faults;
use crate::range::{Order, Range, Relation};
use crate::types::range_width;

/// How many parts of one condition are looked at.
const MAX_CONDITIONS: usize = 8;

/// `node` is `subject` where `subject relation other` is known to hold.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub node: NodeId,
    /// The value that the fact is about; see [`super::scratch::Scratch`].
    pub local: u32,
    subject: NodeId,
    relation: Relation,
    other: NodeId,
    /// The type of both sides of the relation.
    ty: TypeId,
    /// Set if the relation is about the subject's extension to `ty` from this many bits.
    extended: Option<(Order, u32)>,
}

impl Solver<'_> {
    /// Adds and binds the facts that follow from `condition` having the value `outcome`.
    pub(super) fn add_condition_facts(
        &mut self,
        id: FuncId,
        function: &Function,
        condition: Value,
        outcome: bool,
    ) {
        let mut pending: SmallVec<[(Value, bool); 4]> = smallvec![(condition, outcome)];
        for _ in 0..MAX_CONDITIONS {
            let Some((condition, outcome)) = pending.pop() else { return };
            self.add_range_fact(function, condition, Range::single(1, outcome.into()));
            let Value::Inst(inst) = condition else { continue };
            let is =
                |value: Value, constant: bool| value == Value::Const(ir::Context::bool(constant));
            match (&function[inst].op, &function[inst].operands[..]) {
                (Op::Binary(BinaryOp::And), &[a, b]) if outcome => {
                    pending.extend([(a, true), (b, true)])
                }
                (Op::Binary(BinaryOp::Or), &[a, b])
                    if !outcome || self.run.planted(&faults::OR_SPLIT_LIKE_AND) =>
                {
                    pending.extend([(a, outcome), (b, outcome)]);
                }
                (Op::Select, &[a, b, otherwise]) if outcome && is(otherwise, false) => {
                    pending.extend([(a, true), (b, true)])
                }
                (Op::Select, &[a, then, b]) if !outcome && is(then, true) => {
                    pending.extend([(a, false), (b, false)])
                }
                (Op::Binary(BinaryOp::Xor), &[a, b]) if is(b, true) => pending.push((a, !outcome)),
                (&Op::ICmp(predicate), &[left, right]) => {
                    let tested = Relation::from(predicate);
                    let relation = if outcome { tested } else { tested.negated() };
                    let (left_node, right_node) =
                        (self.resolve(function, left), self.resolve(function, right));
                    self.add_comparison_facts(function, left, relation, right_node);
                    self.add_comparison_facts(function, right, relation.swapped(), left_node);
                }
                (&Op::FCmp(predicate), &[left, right]) if predicate == equality(outcome) => {
                    self.add_float_fact(id, function, left, right.as_const());
                    self.add_float_fact(id, function, right, left.as_const());
                }
                _ => {}
            }
        }
    }

    fn add_float_fact(
        &mut self,
        id: FuncId,
        function: &Function,
        subject: Value,
        constant: Option<ConstId>,
    ) {
        self.folder.float_mode = self.graph.body(id).float_mode;
        if let Some(constant) =
            constant.filter(|&constant| self.folder.equals_only_itself(constant))
        {
            let other = self.constant_node(constant);
            self.add_fact(
                function,
                subject,
                Relation::Equal,
                other,
                self.folder.ctx[constant].ty,
                None,
            );
        }
    }

    /// C compares narrow integers after extending them, so the fact is also applied to what was extended.
    fn add_comparison_facts(
        &mut self,
        function: &Function,
        subject: Value,
        relation: Relation,
        other: NodeId,
    ) {
        let ty = function.type_of(self.folder.ctx, subject);
        self.add_fact(function, subject, relation, other, ty, None);
        if let Value::Inst(inst) = subject
            && let Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) = function[inst].op
            && let narrow = function[inst].operands[0]
            && let Some(width) =
                self.folder.ctx.int_width(function.type_of(self.folder.ctx, narrow))
            && range_width(self.folder.ctx, ty).is_some()
        {
            let order = if op == CastOp::SExt { Order::Signed } else { Order::Unsigned };
            self.add_fact(function, narrow, relation, other, ty, Some((order, width)));
        }
    }

    pub(super) fn add_range_fact(&mut self, function: &Function, subject: Value, range: Range) {
        if self.readable_local(function, subject).is_some() {
            let other = self.graph.add_fixed(Lattice::range(range));
            self.add_fact(
                function,
                subject,
                Relation::Equal,
                other,
                function.type_of(self.folder.ctx, subject),
                None,
            );
        }
    }

    /// The value's number, if a fact about it can have a reader. Its one use may be the condition itself.
    fn readable_local(&self, function: &Function, subject: Value) -> Option<usize> {
        // Some intrinsics accept only an `alloca` itself as their operand.
        let is_alloca =
            matches!(subject, Value::Inst(inst) if matches!(function[inst].op, Op::Alloca { .. }));
        local(function, subject).filter(|&local| self.scratch.uses[local] > 1 && !is_alloca)
    }

    fn add_fact(
        &mut self,
        function: &Function,
        subject: Value,
        relation: Relation,
        other: NodeId,
        ty: TypeId,
        extended: Option<(Order, u32)>,
    ) {
        let Some(local) = self.readable_local(function, subject) else { return };
        let node = self.graph.add_scalar(Lattice::Unknown, patience::DERIVED);
        let subject = self.scratch.current[local];
        self.graph.facts.push(Fact {
            node,
            local: local as u32,
            subject,
            relation,
            other,
            ty,
            extended,
        });
        self.scratch.bind(local, node);
    }

    pub(super) fn activate_fact(&mut self, index: u32) {
        let fact = self.graph.facts[index as usize];
        self.graph.add_user(fact.subject, User::Fact(index));
        self.graph.add_user(fact.other, User::Fact(index));
        self.evaluate_fact(index);
    }

    pub(super) fn evaluate_fact(&mut self, index: u32) {
        let fact = self.graph.facts[index as usize];
        let promise = self.implied(&fact, self.graph[fact.other].value);
        self.raise(fact.node, self.graph[fact.subject].value.meet(promise));
    }

    /// What holds for every value that stands in the fact's relation to `other`.
    fn implied(&self, fact: &Fact, other: Lattice) -> Lattice {
        let ctx = &*self.folder.ctx;
        if other == Lattice::Unknown {
            return Lattice::Unknown;
        }
        if let Some(width) = range_width(ctx, fact.ty) {
            let allowed = Range::satisfying(
                fact.relation,
                other.definite_range().unwrap_or(Range::full(width)),
            );
            let allowed = match fact.extended {
                Some((order, narrow)) => {
                    allowed.and_then(|allowed| allowed.before_extension(narrow, order))
                }
                None => allowed,
            };
            return allowed.map_or(Lattice::Unknown, Lattice::range);
        }
        let is_pointer = ctx.is_pointer(fact.ty);
        match (fact.relation, other) {
            (Relation::Equal, Lattice::Constant { id, non_null, .. })
                if is_pointer && !self.run.planted(&faults::EQUAL_POINTER_REPLACED) =>
            {
                Lattice::Address { id, non_null }
            }
            (Relation::Equal, Lattice::Constant { poison_free, .. })
                if poison_free || is_pointer =>
            {
                other
            }
            (Relation::Equal, Lattice::Address { .. } | Lattice::NonNull) => other,
            (Relation::NotEqual, Lattice::Constant { id, .. } | Lattice::Address { id, .. })
                if is_pointer =>
            {
                if ctx.is_zero(id) {
                    Lattice::NonNull
                } else {
                    Lattice::Not(id)
                }
            }
            _ => Lattice::Overdefined,
        }
    }
}

/// The predicate that has this outcome only for equal operands.
fn equality(outcome: bool) -> FloatPredicate {
    if outcome { FloatPredicate::Oeq } else { FloatPredicate::Une }
}
