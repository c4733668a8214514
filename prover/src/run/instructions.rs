//! The instructions that neither branch nor call.

use ir::support::Support;
use ir::{BlockId, CastOp, Flags, InstId, Op, TypeId};

use super::Run;
use super::control::Frame;
use crate::ops::{float, int};
use crate::term::{PINNED, Term};
use crate::value::{Encoded, Kind, Lane, Lanes, kinds, regroup, renew};

/// A lane of a vector; a scalar stands for any.
pub(super) fn lane_of<'a>(lanes: &[Lane<'a>], index: usize) -> Lane<'a> {
    match lanes {
        [_] if index > 0 => renew(lanes, None)[0],
        _ => lanes[index],
    }
}

impl<'a> Run<'a> {
    pub(super) fn instruction(
        &mut self,
        frame: &mut Frame<'a>,
        block: BlockId,
        id: InstId,
    ) -> Encoded<Lanes<'a>> {
        let function = frame.function;
        let inst = &function[id];
        if let Op::Call(_) = inst.op {
            return self.call(frame, block, inst);
        }
        let types = Vec::from_iter(
            inst.operands.iter().map(|&value| function.type_of(&self.module.ctx, value)),
        );
        let args = inst.operands.iter().map(|&value| self.operand(frame, block, value));
        let args = args.collect::<Encoded<Vec<_>>>()?;
        if let Op::Alloca { ty, align } = inst.op {
            self.check_flags(inst.flags)?;
            kinds(self.module, inst.ty)?;
            return Ok(vec![self.allocate(function, id, ty, args[0][0], align)?]);
        }
        self.operate(&inst.op, inst.flags, inst.ty, &types, args)
    }

    pub(super) fn check_flags(&mut self, flags: Flags) -> Encoded<()> {
        if flags.contains(Flags::VOLATILE) {
            return Err("a volatile access".into());
        }
        for (name, support) in flags.unmodelled() {
            match support {
                // The exact result is one of those that a rewrite flag allows.
                Support::Tolerated if !self.is_target() => {}
                _ => return Err(format!("the flag {name}")),
            }
        }
        Ok(())
    }

    /// `nnan`, `ninf` and `nsz`, on an argument or a result.
    pub(super) fn fast_math(
        &self,
        flags: Flags,
        ty: TypeId,
        lanes: Lanes<'a>,
    ) -> Encoded<Lanes<'a>> {
        if !flags.intersects(Flags::FAST) {
            return Ok(lanes);
        }
        let flagged = |(lane, kind): (Lane<'a>, Kind)| {
            kind.format().map_or(lane, |format| format.flagged(self.choose, flags, lane))
        };
        Ok(lanes.into_iter().zip(kinds(self.module, ty)?).map(flagged).collect())
    }

    /// A use that is undefined for undef and poison.
    pub(super) fn well_defined(&mut self, lane: Lane<'a>) -> Lane<'a> {
        let (is_not, settled) = lane.settle();
        self.undefined_if(is_not);
        settled
    }

    /// An instruction or a constant expression, with operands of these types.
    pub(super) fn operate(
        &mut self,
        op: &Op,
        flags: Flags,
        ty: TypeId,
        types: &[TypeId],
        mut args: Vec<Lanes<'a>>,
    ) -> Encoded<Lanes<'a>> {
        self.check_flags(flags)?;
        let (module, results) = (self.module, kinds(self.module, ty)?);
        let count = results.len();
        Ok(match op {
            Op::Load(ir::Access { align, atomic: None }) => self.load(ty, args[0][0], *align)?,
            Op::Store(ir::Access { align, atomic: None }) => {
                self.store(types[0], &args[0], args[1][0], *align)?;
                Vec::new()
            }
            Op::Load(_) | Op::Store(_) => return Err("an atomic access".into()),
            Op::Select => {
                let picks = (0..count).map(|index| {
                    let condition = args[0][if args[0].len() == 1 { 0 } else { index }];
                    let picked = Lane::select(condition.bits.is(1), args[1][index], args[2][index]);
                    picked.poison_if(condition.poison)
                });
                self.fast_math(flags, ty, picks.collect())?
            }
            Op::Freeze => {
                let pinned = renew(&args[0], Some(PINNED[self.choose.side])).into_iter();
                let any =
                    |lane: Lane<'a>| Lane::defined(self.choose.pinned("freeze", lane.bits.width()));
                let sound = |lane| Lane { poison: self.terms.bool(false), ..lane };
                pinned.map(|lane| Lane::select(lane.poison, any(lane), sound(lane))).collect()
            }
            Op::Cast(CastOp::BitCast) if results[0].is_pointer() => args.remove(0),
            Op::Cast(CastOp::BitCast) => {
                regroup(&args[0], results[0].width(), module.layout.is_big_endian())
            }
            Op::ExtractElement => {
                let (hits, poison) = positions(args[1][0], args[0].len());
                let lanes = hits.into_iter().zip(&args[0]);
                vec![
                    lanes
                        .fold(args[0][0], |rest, (hit, &lane)| Lane::select(hit, lane, rest))
                        .poison_if(poison),
                ]
            }
            Op::InsertElement => {
                let (hits, poison) = positions(args[2][0], count);
                let lanes = hits.into_iter().zip(&args[0]);
                lanes
                    .map(|(hit, &old)| Lane::select(hit, args[1][0], old).poison_if(poison))
                    .collect()
            }
            Op::ShuffleVector => {
                let (both, mut taken) = (args[..2].concat(), Vec::new());
                let picks = args[2].iter().map(|mask| match mask.bits.as_u64() {
                    Some(index) if mask.poison.is_false() => {
                        let lane = both[index as usize];
                        let is_first = !taken.contains(&index);
                        taken.push(index);
                        if is_first { lane } else { renew(&[lane], None)[0] }
                    }
                    _ => Lane::new(both[0].bits.like(0u8), self.terms.bool(true)),
                });
                picks.collect()
            }
            Op::ExtractValue(path) => args[0][self.first_lane(types[0], path)?..][..count].to_vec(),
            Op::InsertValue(path) => {
                let first = self.first_lane(ty, path)?;
                [&args[0][..first], &args[1], &args[0][first + args[1].len()..]].concat()
            }
            Op::Binary(binary) if binary.is_float() => {
                self.arithmetic(op.keyword(), flags, ty, &args)?
            }
            Op::FNeg => self.arithmetic(op.keyword(), flags, ty, &args)?,
            Op::Binary(_)
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Gep { inrange: None, .. } => {
                let from = Kind::of(module, types[0])?;
                let lanes = (0..count).map(|index| {
                    let args = Vec::from_iter(args.iter().map(|lanes| lane_of(lanes, index)));
                    self.operate_on_lane(op, flags, [from, results[0]], &args)
                });
                lanes.collect::<Encoded<_>>()?
            }
            Op::Gep { .. } => return Err("inrange".into()),
            _ => return Err(format!("`{}`", op.keyword())),
        })
    }

    fn operate_on_lane(
        &mut self,
        op: &Op,
        flags: Flags,
        [from, to]: [Kind; 2],
        args: &[Lane<'a>],
    ) -> Encoded<Lane<'a>> {
        Ok(match (op, args) {
            (&Op::Binary(op), &[a, b]) => {
                let (result, undefined) = int::binary(op, flags, a, b);
                self.undefined_if(undefined);
                result
            }
            (&Op::ICmp(predicate), &[a, b]) => {
                let (holds, [x, y]) = match from {
                    Kind::Pointer(_) => self.compare_pointers(predicate, flags, a, b),
                    _ => (int::compare(predicate, a.bits, b.bits), [a.bits, b.bits]),
                };
                let signs =
                    self.terms.bool(flags.contains(Flags::SAMESIGN)) & (x ^ y).is_negative();
                Lane::new(holds.to_bit(), a.poison | b.poison | signs)
            }
            (&Op::FCmp(predicate), &[a, b]) => {
                let format = from.format().expect("a float");
                let poison = format.promised(flags, a).poison | format.promised(flags, b).poison;
                Lane::new(format.compare(predicate, a.bits, b.bits).to_bit(), poison)
            }
            (&Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), &[a]) => {
                int::cast(op, flags, a, to.width())
            }
            (Op::Cast(op @ (CastOp::PtrToInt | CastOp::PtrToAddr)), &[a]) => {
                let exposed = self.exposes;
                self.reveal(a);
                let mut number = Lane::new(self.address(a).resize(to.width(), false), a.poison);
                if *op == CastOp::PtrToAddr {
                    (self.exposes, self.takes_address) = (exposed, true);
                } else {
                    number.tag = a.object.resize(a.tag.width(), false);
                }
                number
            }
            (Op::Cast(CastOp::IntToPtr), &[a]) => {
                Lane::new(a.bits.resize(to.width(), false), a.poison)
            }
            (Op::Cast(CastOp::AddrSpaceCast), _) => return Err("`addrspacecast`".into()),
            (&Op::Cast(op), &[a]) => float::cast(self.choose, op, flags, a, [from, to]),
            (&Op::Gep { source, .. }, [base, indices @ ..]) => {
                self.offset_pointer(source, flags, *base, indices)?
            }
            _ => unreachable!("the verifier checks the operands"),
        })
    }

    /// An operation whose operands and result are floats of one type.
    pub(super) fn arithmetic(
        &self,
        name: &str,
        flags: Flags,
        ty: TypeId,
        args: &[Lanes<'a>],
    ) -> Encoded<Lanes<'a>> {
        let unknown = || format!("llvm.{name}");
        let format = Kind::of(self.module, ty)?.format().ok_or_else(unknown)?;
        let lanes = (0..args[0].len()).map(|index| {
            let args = args.iter().map(|lanes| format.flagged(self.choose, flags, lanes[index]));
            let (bits, poison): (Vec<_>, Vec<_>) =
                args.map(|lane| (lane.bits, lane.poison)).unzip();
            let result = format.apply(self.choose, name, &bits).ok_or_else(unknown)?;
            Ok(format.flagged(self.choose, flags, Lane::new(result, self.terms.any(poison))))
        });
        lanes.collect()
    }

    /// Where the member that the indices lead to starts among the lanes of an aggregate.
    fn first_lane(&self, mut ty: TypeId, path: &[u32]) -> Encoded<usize> {
        let mut first = 0;
        for &index in path {
            let member =
                |at: u32| self.module.ctx.element_type(ty, at.into()).expect("a valid index");
            for earlier in 0..index {
                first += kinds(self.module, member(earlier))?.len();
            }
            ty = member(index);
        }
        Ok(first)
    }
}

/// Whether an index names each lane, and whether it makes the result poison.
fn positions(index: Lane<'_>, count: usize) -> (Vec<Term<'_>>, Term<'_>) {
    let wide = index.bits.resize(index.bits.width().max(32), false);
    ((0..count as u64).map(|at| wide.is(at)).collect(), index.poison | !wide.ult(wide.like(count)))
}
