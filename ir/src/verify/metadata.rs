//! The attachments that passes and the interpreter act on: profiles, and promises about values.

use super::typing::is_floating;
use super::{Check, Verifier, require};
use crate::{CastOp, Constant, Function, Inst, Md, MdId, Name, Op, TypeId};

impl Verifier<'_> {
    fn is_integer(&self, operand: &Md) -> bool {
        matches!(*operand, Md::Const(value) if matches!(self.ctx[value].kind, Constant::Int(_) | Constant::WideInt(_)))
    }

    pub(super) fn attachment(&self, inst: &Inst, kind: Name, node: MdId) -> Check {
        let (ctx, name) = (self.ctx, &self.ctx[kind]);
        let operands = ctx.tuple_operands(node);
        let loads_pointer = matches!(inst.op, Op::Load(_)) && ctx.is_pointer(inst.ty);
        match kind {
            Name::PROF => self.profile(inst, operands)?,
            Name::RANGE => self.range(inst, operands)?,
            Name::NONNULL => {
                require!(loads_pointer, "only the load of a pointer can have `!nonnull`");
                require!(operands.is_empty() || self.release < 16, "`!nonnull` must be empty");
            }
            Name::ALIGN | Name::DEREFERENCEABLE | Name::DEREFERENCEABLE_OR_NULL => {
                let makes_pointer = kind != Name::ALIGN && inst.op == Op::Cast(CastOp::IntToPtr);
                require!(
                    loads_pointer || makes_pointer,
                    "only the load of a pointer can have `!{name}`"
                );
                let number = match *operands {
                    [Md::Const(number)] if ctx[number].ty == TypeId::I64 => ctx.as_u64(number),
                    _ => None,
                };
                require!(number.is_some(), "`!{name}` takes one `i64`");
                require!(
                    kind != Name::ALIGN || number.is_some_and(u64::is_power_of_two),
                    "an alignment must be a power of two"
                );
            }
            _ if name == "fpmath" => {
                require!(is_floating(ctx, inst.ty), "`!fpmath` needs a floating-point result");
            }
            _ => {}
        }
        Ok(())
    }

    fn range(&self, inst: &Inst, operands: &[Md]) -> Check {
        require!(
            matches!(inst.op, Op::Load(_) | Op::Call(_) | Op::Invoke(_)),
            "only loads and calls can have `!range`"
        );
        let lane = self.ctx.scalar_type(inst.ty);
        let is_bound = |bound: &Md| {
            self.is_integer(bound)
                && matches!(*bound, Md::Const(value) if self.ctx[value].ty == lane)
        };
        let (pairs, odd) = operands.as_chunks::<2>();
        require!(
            !pairs.is_empty() && odd.is_empty() && operands.iter().all(is_bound),
            "`!range` takes pairs of {}",
            self.show(lane)
        );
        require!(pairs.iter().all(|[low, high]| low != high), "a pair of `!range` cannot be empty");
        require!(
            pairs.len() == 1 || self.are_ordered_and_apart(pairs, lane).unwrap_or(true),
            "the pairs of `!range` must be in signed order, and neither overlap nor touch"
        );
        Ok(())
    }

    /// `None` for integers of more than 128 bits.
    fn are_ordered_and_apart(&self, pairs: &[[Md; 2]], ty: TypeId) -> Option<bool> {
        let number =
            |bound| if let Md::Const(bound) = bound { self.ctx.as_signed(bound) } else { None };
        let ranges = pairs.iter().map(|&[low, high]| number(low).zip(number(high)));
        let ranges: Vec<(i128, i128)> = ranges.collect::<Option<_>>()?;
        let mask = u128::MAX >> (128 - self.ctx.int_width(ty)?);
        let distance = |from: i128, to: i128| to.wrapping_sub(from) as u128 & mask;
        // The ranges lie on a circle, so the last one is followed by the first.
        let mut neighbours = ranges.iter().zip(ranges.iter().cycle().skip(1));
        Some(
            ranges.is_sorted_by_key(|range| range.0)
                && neighbours
                    .all(|(&(low, high), next)| distance(low, high) < distance(low, next.0)),
        )
    }

    fn profile(&self, inst: &Inst, operands: &[Md]) -> Check {
        let [Md::String(tag), rest @ ..] = operands else {
            return Err("`!prof` must start with a string".to_owned());
        };
        require!(!rest.is_empty(), "`!prof` needs more than its name");
        match &self.ctx[*tag] {
            tag if tag == "branch_weights" => {
                let ([Md::String(_), weights @ ..] | weights) = rest;
                let wanted = match inst.op {
                    Op::Invoke(_) => weights.len().clamp(1, 2),
                    Op::Br | Op::Switch | Op::IndirectBr | Op::CallBr(_) => inst.blocks.len(),
                    Op::Call(_) => 1,
                    Op::Select => 2,
                    _ => return Err(format!("`{}` cannot have branch weights", inst.op.keyword())),
                };
                require!(
                    weights.len() == wanted,
                    "there must be {wanted} branch weights, not {}",
                    weights.len()
                );
                require!(
                    weights.iter().all(|weight| self.is_integer(weight)),
                    "a branch weight must be an integer"
                );
            }
            _ if self.release < 21 => {}
            tag if tag == "VP" => {
                require!(
                    rest.len() >= 4 && rest.len() % 2 == 0,
                    "a value profile needs a kind, a total and at least one value with its count"
                );
                let kind = self.ctx.md_u64(rest[0]);
                require!(kind.is_some_and(|kind| kind <= 2), "this is no kind of value profile");
                require!(
                    kind == Some(2) || inst.call().is_some(),
                    "only a call can have a profile of callees or sizes"
                );
            }
            tag => {
                require!(tag == "unknown", "`!prof` must be `branch_weights` or `VP`");
            }
        }
        Ok(())
    }

    pub(super) fn function_profile(&self, function: &Function) -> Check {
        let mut nodes = function.symbol.metadata.0.iter().filter(|(kind, _)| *kind == Name::PROF);
        let Some(&(_, node)) = nodes.next() else { return Ok(()) };
        require!(!function.is_declaration(), "a declaration cannot have `!prof`");
        require!(nodes.next().is_none(), "a function can have only one `!prof`");
        let fits = match self.ctx.tuple_operands(node) {
            [Md::String(tag), _, ..] if self.ctx[*tag] == "unknown" => true,
            [Md::String(tag), Md::Const(_), ..] => {
                self.ctx[*tag] == "function_entry_count"
                    || self.ctx[*tag] == "synthetic_function_entry_count"
            }
            _ => false,
        };
        require!(fits, "a function's `!prof` must be `function_entry_count` with a number");
        Ok(())
    }
}
