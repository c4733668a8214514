//! Intrinsics, by their names without `llvm.` and without types.

use ir::support::{Construct, Support};
use ir::{BinaryOp, Flags};

use super::Run;
use super::calls::Site;
use crate::ops::int;
use crate::term::Term;
use crate::value::{Encoded, Kind, Lane, Lanes, kinds};

pub(super) fn does_nothing(name: &str) -> bool {
    // The scopes that it declares are claims of metadata, which only the source may have.
    Construct::Intrinsic.support(name.as_bytes()) == Support::NoMeaning
        || name == "experimental.noalias.scope.decl"
}

impl<'a> Run<'a> {
    /// The fast-math flags have been applied to the arguments, and will be to the result.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        flags: Flags,
        site: &Site<'a>,
    ) -> Encoded<Lanes<'a>> {
        let unknown = || format!("llvm.{name}");
        if !Construct::Intrinsic.support(name.as_bytes()).is_modelled() {
            return Err(unknown());
        }
        let (args, results) = (&site.args, kinds(self.module, site.result)?);
        let first =
            site.types.first().map(|&ty| Kind::of(self.module, ty)).ok_or_else(unknown)??;
        let column = |index: usize| {
            Vec::from_iter(args.iter().map(|lanes| lanes[if lanes.len() == 1 { 0 } else { index }]))
        };
        let each = |lane: &dyn Fn(Term<'a>) -> Term<'a>| {
            args[0].iter().map(|arg| Lane::new(lane(arg.bits), arg.poison)).collect()
        };
        Ok(match (name, first.format(), &args[..]) {
            ("assume", _, [condition]) => {
                let holds = self.well_defined(condition[0]).bits;
                self.undefined_if(holds.is(0));
                Vec::new()
            }
            (
                "expect" | "expect.with.probability" | "ssa.copy" | "arithmetic.fence",
                _,
                [value, ..],
            ) => value.clone(),
            ("lifetime.start" | "lifetime.end", _, [pointer]) => {
                let slot = pointer[0].object.as_u64().filter(|id| {
                    self.objects.get(id).is_some_and(|slot| slot.depth + 1 == self.active.len())
                        && pointer[0].bits.is_false()
                        && pointer[0].poison.is_false()
                });
                self.set_alive(
                    slot.ok_or("the lifetime of what is not plainly a stack slot")?,
                    name == "lifetime.start",
                );
                Vec::new()
            }
            (
                "memset" | "memset.inline" | "memcpy" | "memcpy.inline" | "memmove",
                _,
                [to, from, size, volatile],
            ) => {
                if !volatile[0].bits.is_false() {
                    return Err("a volatile access".into());
                }
                let size = self.byte_count(size[0]);
                match name {
                    "memset" | "memset.inline" => self.fill(to[0], from[0], size)?,
                    _ => self.copy(to[0], from[0], size, name == "memmove")?,
                }
                Vec::new()
            }
            ("vector.reverse", _, [vector]) => vector.iter().rev().copied().collect(),
            ("vector.extract", _, [vector, start]) => {
                let part = start[0]
                    .bits
                    .as_u64()
                    .and_then(|start| vector.get(start as usize..)?.get(..results.len()));
                part.ok_or_else(unknown)?.to_vec()
            }
            ("vector.insert", _, [vector, part, start]) => {
                let mut vector = vector.clone();
                let room = start[0]
                    .bits
                    .as_u64()
                    .and_then(|start| vector.get_mut(start as usize..)?.get_mut(..part.len()));
                room.ok_or_else(unknown)?.copy_from_slice(part);
                vector
            }
            _ if let Some(step) = name.strip_prefix("vector.reduce.") => {
                let mut lanes = args.concat().into_iter();
                let start = lanes.next().ok_or_else(unknown)?;
                vec![
                    lanes
                        .try_fold(start, |a, b| self.reduce(step, flags, first, a, b))
                        .ok_or_else(unknown)?,
                ]
            }
            _ if let Some((op, signed)) =
                name.strip_suffix(".with.overflow").and_then(int::signed_operation) =>
            {
                let pairs = args[0].iter().zip(&args[1]).map(|(a, b)| {
                    let ((result, wraps), poison) =
                        (int::wrapping(op, a.bits, b.bits, signed), a.poison | b.poison);
                    (Lane::new(result, poison), Lane::new(wraps.to_bit(), poison))
                });
                let (values, overflows): (Vec<_>, Vec<_>) = pairs.unzip();
                [values, overflows].concat()
            }
            ("is.fpclass", Some(format), [_, mask]) => {
                let mask = mask[0].bits.as_u64().ok_or_else(unknown)?;
                each(&|bits| format.in_classes(bits, mask).to_bit())
            }
            ("fptosi.sat" | "fptoui.sat", Some(format), [_]) => {
                each(&|bits| format.saturate(bits, results[0].width(), name == "fptosi.sat"))
            }
            (_, Some(_), _) if site.types.iter().all(|&ty| ty == site.result) => {
                self.arithmetic(name, Flags::empty(), site.result, args)?
            }
            _ if matches!((first, results.first()), (Kind::Int(_), Some(Kind::Int(_))))
                && results.len() == args[0].len() =>
            {
                let lanes = (0..results.len())
                    .map(|index| int::intrinsic(name, &column(index), results[0].width()));
                lanes.collect::<Option<_>>().ok_or_else(unknown)?
            }
            _ => return Err(unknown()),
        })
    }

    /// A length, as wide as a pointer.
    pub(super) fn byte_count(&mut self, size: Lane<'a>) -> Term<'a> {
        let (size, width) = (self.well_defined(size).bits, self.world.pointer_bits);
        self.undefined_if(self.terms.bool(size.width() > width) & !int::fits(size, width, false));
        size.resize(width, false)
    }

    /// One step of a reduction.
    fn reduce(
        &self,
        step: &str,
        flags: Flags,
        kind: Kind,
        a: Lane<'a>,
        b: Lane<'a>,
    ) -> Option<Lane<'a>> {
        let Some(format) = kind.format() else {
            return match BinaryOp::from_keyword(step) {
                Some(
                    op @ (BinaryOp::Add
                    | BinaryOp::Mul
                    | BinaryOp::And
                    | BinaryOp::Or
                    | BinaryOp::Xor),
                ) => Some(int::binary(op, Flags::empty(), a, b).0),
                _ => int::intrinsic(step, &[a, b], kind.width()),
            };
        };
        // What the order of a minimum, or a flag on a partial result, does to NaNs is left open.
        let is_plain = matches!(step, "fadd" | "fmul") && flags.is_empty();
        Some(Lane::new(
            format.apply(self.choose, is_plain.then_some(step)?, &[a.bits, b.bits])?,
            a.poison | b.poison,
        ))
    }
}
