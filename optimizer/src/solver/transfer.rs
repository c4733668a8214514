//! What an instruction computes, given what is known about its operands.

use ir::{BinaryOp, CastOp, ConstId, Flags, FuncId, Function, Inst, InstId, Op, TypeId};
use smallvec::SmallVec;

use super::graph::{NodeId, Site, materialize};
use super::{Lattice, Solver};
use crate::fold::Intrinsic;
use crate::ipsccp::faults;
use crate::range::{NoWrap, Order, Range, Relation};
use crate::types::range_width;

/// One evaluation of an instruction.
#[derive(Clone, Copy)]
struct Visit<'m> {
    function_id: FuncId,
    function: &'m Function,
    id: InstId,
    inst: &'m Inst,
    site: Site,
    /// Nothing else is left to do, so an operand that is still undef or unknown is taken as it is.
    forced: bool,
}

impl<'m> Solver<'m> {
    pub(super) fn evaluate(&mut self, function_id: FuncId, id: InstId, forced: bool) {
        let function = &self.folder.functions()[function_id];
        let (inst, site) = (&function[id], self.graph.site(function_id, id));
        if !inst.blocks.is_empty() {
            return self.evaluate_branch(function_id, inst, site);
        }
        if self.graph[site.node].value == Lattice::Overdefined {
            return;
        }
        let visit = Visit { function_id, function, id, inst, site, forced };
        let value = match &inst.op {
            Op::Select => return self.select(visit),
            Op::InsertValue(path) if self.graph[site.node].fields > 0 => {
                return self.insert_field(visit, path);
            }
            Op::ExtractValue(path) => self.extract(self.graph.operand(site, 0), path),
            Op::Alloca { .. } => self.non_null_if(visit, true),
            Op::Binary(_)
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::FNeg
            | Op::Gep { .. }
            | Op::Load(_) => self.strict(visit),
            Op::Freeze
                if self.run.planted(&faults::FREEZE_KEEPS_RANGE)
                    && self.operand(visit, 0).definite_range().is_some() =>
            {
                self.operand(visit, 0)
            }
            Op::Freeze
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector
            | Op::InsertValue(_) => self.fold(visit),
            Op::Call(_) => match self.intrinsic(inst) {
                Some(intrinsic) => self.call_intrinsic(visit, intrinsic),
                None => Lattice::Overdefined,
            },
            _ => Lattice::Overdefined,
        };
        self.raise(site.node, value);
    }

    fn operand(&self, visit: Visit, index: usize) -> Lattice {
        self.graph[self.graph.operand(visit.site, index)].value
    }

    fn operand_type(&self, visit: Visit, index: usize) -> TypeId {
        visit.function.type_of(self.folder.ctx, visit.inst.operands[index])
    }

    fn operand_range(&self, visit: Visit, index: usize, width: u32) -> Range {
        self.operand(visit, index).definite_range().unwrap_or(Range::full(width))
    }

    /// Puts the instruction off if an operand is undef or unknown now and may become a constant later.
    /// A result computed from it now could never be taken back.
    fn waits(&mut self, visit: Visit) -> bool {
        let is_open = |node: NodeId| {
            !self.graph[node].fixed
                && self
                    .graph
                    .parts(node)
                    .any(|part| matches!(self.graph[part].value, Lattice::Unknown | Lattice::Undef))
        };
        let waits = !visit.forced
            && (0..visit.inst.operands.len())
                .any(|index| is_open(self.graph.operand(visit.site, index)));
        if waits {
            self.waiting.push((visit.function_id, visit.id));
        }
        waits
    }

    /// An operation that is poison, or undefined behaviour, if any operand is poison.
    fn strict(&mut self, visit: Visit) -> Lattice {
        let inst = visit.inst;
        if inst.flags.contains(Flags::VOLATILE) {
            return Lattice::Overdefined;
        }
        let mut undef = false;
        for index in 0..inst.operands.len() {
            match self.operand(visit, index) {
                Lattice::Unknown => return Lattice::Unknown,
                value => undef |= value == Lattice::Undef,
            }
        }
        if undef && self.waits(visit) {
            return Lattice::Unknown;
        }
        match (&inst.op, range_width(self.folder.ctx, inst.ty)) {
            (&Op::Binary(op), Some(width)) => {
                let (left, right) =
                    (self.operand_range(visit, 0, width), self.operand_range(visit, 1, width));
                binary(op, inst.flags, left, right).map_or(Lattice::Unknown, Lattice::range)
            }
            (&Op::Binary(BinaryOp::And | BinaryOp::Mul), None) => {
                let is_zero = |value: &Lattice| matches!(*value, Lattice::Constant { id, .. } if self.folder.ctx.is_zero(id));
                [self.operand(visit, 0), self.operand(visit, 1)]
                    .into_iter()
                    .find(is_zero)
                    .unwrap_or_else(|| self.fold(visit))
            }
            (&Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), Some(to)) => {
                let Some(from) = range_width(self.folder.ctx, self.operand_type(visit, 0)) else {
                    return self.fold(visit);
                };
                let value = self.operand_range(visit, 0, from);
                let result = match op {
                    CastOp::Trunc => value.trunc(to, no_wrap(inst.flags)),
                    CastOp::SExt => Some(value.extend(to, Order::Signed)),
                    _ if inst.flags.contains(Flags::NNEG) => {
                        value.non_negative_part().map(|value| value.extend(to, Order::Unsigned))
                    }
                    _ => Some(value.extend(to, Order::Unsigned)),
                };
                result.map_or(Lattice::Unknown, Lattice::range)
            }
            (&Op::ICmp(predicate), Some(_)) => {
                self.compare(visit, predicate.into()).map_or(Lattice::Overdefined, Lattice::boolean)
            }
            (Op::Gep { .. }, _) => match self.fold(visit) {
                // An offset that stays inside an object, or does not wrap, cannot lead from there to null.
                Lattice::Overdefined => self.non_null_if(
                    visit,
                    self.operand(visit, 0).is_non_null()
                        && inst.flags.intersects(Flags::INBOUNDS | Flags::NUW),
                ),
                folded => folded,
            },
            (Op::Load(_), _) => self.load(visit),
            _ => self.fold(visit),
        }
    }

    /// Whether no object can be at the null pointer of type `ty`.
    fn null_is_invalid(&self, visit: Visit, ty: TypeId) -> bool {
        ty == TypeId::PTR && !self.graph.body(visit.function_id).null_is_valid
    }

    fn non_null_if(&self, visit: Visit, inside_object: bool) -> Lattice {
        if inside_object && self.null_is_invalid(visit, visit.inst.ty) {
            Lattice::NonNull
        } else {
            Lattice::Overdefined
        }
    }

    fn compare(&mut self, visit: Visit, relation: Relation) -> Option<bool> {
        let (left, right) = (self.operand(visit, 0), self.operand(visit, 1));
        if let Some(width) = range_width(self.folder.ctx, self.operand_type(visit, 0)) {
            let range = |value: Lattice| value.possible_range().unwrap_or(Range::full(width));
            return range(left).compare(relation, range(right));
        }
        if let (Some(left), Some(right)) = (left.address(), right.address()) {
            return self.folder.compare(relation, left, right);
        }
        let differs = |value: Lattice, other: Lattice| {
            other.address().is_some_and(|id| {
                value == Lattice::Not(id)
                    || value == Lattice::NonNull && self.folder.ctx.is_zero(id)
            })
        };
        (relation.order().is_none() && (differs(left, right) || differs(right, left)))
            .then_some(relation == Relation::NotEqual)
    }

    fn load(&mut self, visit: Visit) -> Lattice {
        let Lattice::Constant { id: pointer, .. } = self.operand(visit, 0) else {
            return Lattice::Overdefined;
        };
        // A load of an aggregate may have no bytes, and then needs no object.
        if pointer == ConstId::NULL
            && self.null_is_invalid(visit, TypeId::PTR)
            && self.folder.ctx.element_count(visit.inst.ty).is_none()
        {
            return Lattice::Unknown;
        }
        let loaded = self.folder.load(visit.inst.ty, pointer);
        self.classify_folded(loaded)
    }

    /// Gives the operands from `first` on to `folder`, if they are all constants.
    fn fold_with(
        &mut self,
        visit: Visit,
        first: usize,
        folder: impl FnOnce(&mut Self, &[ConstId]) -> Option<ConstId>,
    ) -> Lattice {
        let indices = first..visit.inst.operands.len();
        if !indices
            .clone()
            .all(|index| self.graph.is_constant(self.graph.operand(visit.site, index)))
        {
            return Lattice::Overdefined;
        }
        if self.waits(visit) {
            return Lattice::Unknown;
        }
        let operands = indices.map(|index| {
            let ty = self.operand_type(visit, index);
            visit.inst.operands[index].as_const().or_else(|| {
                self.graph.constant(self.folder.ctx, self.graph.operand(visit.site, index), ty)
            })
        });
        let operands: Option<SmallVec<[ConstId; 4]>> = operands.collect();
        self.folder.float_mode = self.graph.body(visit.function_id).float_mode;
        let folded = operands.and_then(|operands| folder(self, &operands));
        self.classify_folded(folded)
    }

    fn fold(&mut self, visit: Visit) -> Lattice {
        let inst = visit.inst;
        self.fold_with(visit, 0, |solver, operands| {
            solver.folder.operation(&inst.op, inst.flags, inst.ty, operands)
        })
    }

    fn select(&mut self, visit: Visit) {
        let arms = match self.operand(visit, 0) {
            Lattice::Unknown => return,
            Lattice::Range { range, .. } if range.contains(1) => 1..=1,
            Lattice::Range { .. } => 2..=2,
            Lattice::Constant { .. } if self.operand_type(visit, 0) != TypeId::I1 => {
                match self.fold(visit) {
                    Lattice::Overdefined => 1..=2,
                    folded => return self.raise(visit.site.node, folded),
                }
            }
            _ => 1..=2,
        };
        arms.for_each(|arm| self.copy(self.graph.operand(visit.site, arm), visit.site.node));
    }

    fn extract(&mut self, aggregate: NodeId, path: &[u32]) -> Lattice {
        let (outer, path) = match path.split_first() {
            Some((&field, rest)) if self.graph[aggregate].fields > 0 => {
                (aggregate.field(field), rest)
            }
            _ => (aggregate, path),
        };
        path.iter().fold(self.graph[outer].value, |whole, &index| self.element(whole, index))
    }

    /// `insertvalue` into a struct. Only its own fields are tracked one by one, not those nested in them.
    fn insert_field(&mut self, visit: Visit, path: &[u32]) {
        let (aggregate, element) =
            (self.graph.operand(visit.site, 0), self.graph.operand(visit.site, 1));
        let node = visit.site.node;
        for index in 0..self.graph[node].fields.into() {
            let mut value = self.extract(aggregate, &[index]);
            if index == path[0] {
                value = if path.len() == 1 && self.graph[element].fields == 0 {
                    self.graph[element].value
                } else {
                    self.insert_nested(visit, value, path)
                };
            }
            self.raise_part(node, node.field(index), value);
        }
    }

    /// The field `old` after inserting a struct at `path`, or anything deeper inside the field.
    fn insert_nested(&mut self, visit: Visit, old: Lattice, path: &[u32]) -> Lattice {
        // The rest of the struct may never be replaced, so a choice made for undef would not hold.
        let old = match old {
            _ if path.len() == 1 => Lattice::Unknown,
            Lattice::Constant { undef: true, .. } => Lattice::Overdefined,
            _ => old,
        };
        self.fold_with(visit, 1, |solver, element| {
            let ty = solver.folder.ctx.element_type(visit.inst.ty, path[0].into())?;
            let old = materialize(solver.folder.ctx, old, ty)?;
            solver.folder.insert_value(old, element[0], &path[1..])
        })
    }

    fn call_intrinsic(&mut self, visit: Visit, intrinsic: Intrinsic) -> Lattice {
        let (inst, node) = (visit.inst, visit.site.node);
        let count = inst.args().len();
        if count == 0 || count + 1 != inst.operands.len() {
            return Lattice::Overdefined;
        }
        let ty = self.operand_type(visit, 1);
        if intrinsic == Intrinsic::Expect && ty == inst.ty {
            self.copy(self.graph.operand(visit.site, 1), node);
            return Lattice::Unknown;
        }
        let folded = self
            .fold_with(visit, 1, |solver, args| solver.folder.intrinsic(intrinsic, inst.ty, args));
        let Some(width) =
            range_width(self.folder.ctx, ty).filter(|_| folded == Lattice::Overdefined)
        else {
            return folded;
        };
        if self.waits(visit) {
            return Lattice::Unknown;
        }
        let a = self.operand_range(visit, 1, width);
        let b = (count > 1 && self.operand_type(visit, 2) == ty)
            .then(|| self.operand_range(visit, 2, width));
        if let (Intrinsic::WithOverflow(op, order), Some(b)) = (intrinsic, b)
            && self
                .folder
                .ctx
                .struct_body(inst.ty)
                .is_some_and(|body| *body.fields == [ty, TypeId::I1])
        {
            let flags = a.flags_of(op, b);
            let fits = if order == Order::Signed { flags.signed } else { flags.unsigned };
            self.raise_part(
                node,
                node.field(0),
                binary(op, Flags::empty(), a, b).map_or(Lattice::Unknown, Lattice::range),
            );
            self.raise_part(
                node,
                node.field(1),
                if fits { Lattice::boolean(false) } else { Lattice::Overdefined },
            );
            return Lattice::Unknown;
        }
        intrinsic_range(intrinsic, a, b)
            .filter(|_| inst.ty == ty)
            .map_or(Lattice::Overdefined, Lattice::range)
    }
}

fn no_wrap(flags: Flags) -> NoWrap {
    NoWrap { unsigned: flags.contains(Flags::NUW), signed: flags.contains(Flags::NSW) }
}

/// `None` if the result is always poison or undefined behaviour.
fn binary(op: BinaryOp, flags: Flags, left: Range, right: Range) -> Option<Range> {
    match op {
        _ if left.is_full() && right.is_full() => Some(left),
        BinaryOp::Add => left.add(right, no_wrap(flags)),
        BinaryOp::Sub => left.sub(right, no_wrap(flags)),
        BinaryOp::Mul => left.mul(right, no_wrap(flags)),
        BinaryOp::Shl => left.shl(right, no_wrap(flags)),
        BinaryOp::UDiv => left.div(right, Order::Unsigned),
        BinaryOp::SDiv => left.div(right, Order::Signed),
        BinaryOp::URem => left.rem(right, Order::Unsigned),
        BinaryOp::SRem => left.rem(right, Order::Signed),
        BinaryOp::LShr => left.shift_right(right, Order::Unsigned),
        BinaryOp::AShr => left.shift_right(right, Order::Signed),
        BinaryOp::And => left.and(right),
        BinaryOp::Or => left.or(right),
        BinaryOp::Xor => left.xor(right),
        _ => Some(Range::full(left.width())),
    }
}

/// `None` if nothing is known. `second` is the second argument if it has the type of the first.
fn intrinsic_range(intrinsic: Intrinsic, first: Range, second: Option<Range>) -> Option<Range> {
    Some(match intrinsic {
        Intrinsic::Min(order) => first.min(second?, order),
        Intrinsic::Max(order) => first.max(second?, order),
        Intrinsic::Saturating(BinaryOp::Add, order) => first.saturating_add(second?, order),
        Intrinsic::Saturating(BinaryOp::Sub, order) => first.saturating_sub(second?, order),
        Intrinsic::Abs => first.abs(),
        Intrinsic::CountOnes => first.count_ones(),
        Intrinsic::LeadingZeros => first.leading_zeros(),
        Intrinsic::TrailingZeros => first.trailing_zeros(),
        _ => return None,
    })
}
