//! Attributes: their places, the types that they fit, and those that exclude each other.

use super::typing::{can_cast, holds_pointers, is_floating};
use super::{Check, Verifier, require};
use crate::AttrKind::{self, *};
use crate::spellings::{self, Places};
use crate::{Attr, AttrList, AttrsId, CastOp, Function, Location, ModRef, TypeId};

/// The kinds in a set, as a bit each.
#[derive(Clone, Copy, Default)]
pub(super) struct Kinds(u128);

impl Kinds {
    pub(super) fn has(self, kind: AttrKind) -> bool {
        self.0 >> kind as u32 & 1 == 1
    }

    /// For the parameters of what is no intrinsic.
    pub(super) fn require_ordinary(self) -> Check {
        for kind in [ImmArg, ElementType] {
            require!(!self.has(kind), "only an intrinsic can have `{}`", kind.keyword());
        }
        Ok(())
    }

    fn exclude(self, groups: &[&[AttrKind]]) -> Check {
        if self.0.count_ones() > 1 {
            for group in groups {
                let mut present = group.iter().filter(|&&kind| self.has(kind));
                if let (Some(first), Some(second)) = (present.next(), present.next()) {
                    return Err(format!(
                        "`{}` and `{}` exclude each other",
                        first.keyword(),
                        second.keyword()
                    ));
                }
            }
        }
        Ok(())
    }
}

const EXCLUSIVE_ON_VALUES: &[&[AttrKind]] = &[
    &[ZeroExt, SignExt],
    &[ReadNone, ReadOnly, WriteOnly],
    &[ReadNone, ReadOnly, Writable],
    &[ByVal, InAlloca, Preallocated, StructRet, Nest, ByRef],
    &[ByVal, InAlloca, Preallocated, InReg, Nest, ByRef],
];

const EXCLUSIVE_ON_FUNCTIONS: &[&[AttrKind]] =
    &[&[NoInline, AlwaysInline], &[OptNone, OptSize], &[OptNone, MinSize]];

impl Verifier<'_> {
    /// Gives the kinds that any parameter has.
    pub(super) fn header_attributes(&mut self, function: &Function) -> Result<Kinds, String> {
        let ctx = self.ctx;
        require!(!ctx.has_attr(function.attrs.function, Builtin), "only a call can be `builtin`");
        let signature =
            ctx.signature(function.signature).ok_or("a function needs a function type")?;
        let kinds = self.attribute_list(&function.attrs, function.result, &signature.params)?;
        require!(
            !kinds.has(StructRet) || function.result == TypeId::VOID,
            "a function with an `sret` parameter must return `void`"
        );
        Ok(kinds)
    }

    /// `params` are the types of a function's parameters, or of all arguments of a call.
    /// Gives the kinds that any of them has.
    pub(super) fn attribute_list(
        &mut self,
        attrs: &AttrList,
        result: TypeId,
        params: &[TypeId],
    ) -> Result<Kinds, String> {
        if attrs.function != AttrsId::EMPTY && !self.seen_function_attrs[attrs.function] {
            self.function_attributes(attrs.function)?;
            self.seen_function_attrs[attrs.function] = true;
        }
        if attrs.result != AttrsId::EMPTY {
            self.value_attributes(attrs.result, result, Places::RESULT)?;
        }
        require!(
            attrs.params().len() <= params.len(),
            "there are attributes for a parameter that does not exist"
        );
        let mut earlier = Kinds::default();
        for (index, (&set, &ty)) in attrs
            .params()
            .iter()
            .zip(params)
            .enumerate()
            .filter(|(_, (set, _))| **set != AttrsId::EMPTY)
        {
            let kinds = self.value_attributes(set, ty, Places::PARAM)?;
            for kind in [Returned, StructRet, Nest, SwiftSelf, SwiftError] {
                require!(
                    !(kinds.has(kind) && earlier.has(kind)),
                    "only one parameter can be `{}`",
                    kind.keyword()
                );
            }
            earlier.0 |= kinds.0;
            require!(
                !kinds.has(StructRet) || index < 2,
                "only the first or second parameter can be `sret`"
            );
            require!(
                !kinds.has(InAlloca) || index + 1 == params.len(),
                "only the last parameter can be `inalloca`"
            );
            if kinds.has(Returned) {
                let fits = ty == result
                    || can_cast(self.ctx, CastOp::BitCast, ty, result)
                        && self.ctx.lanes(ty).and(self.ctx.lanes(result)).is_some();
                require!(
                    fits,
                    "a `returned` parameter is {}, but the result is {}",
                    self.show(ty),
                    self.show(result)
                );
            }
            if kinds.has(Writable) {
                let can_write = self
                    .ctx
                    .memory_effects(attrs.function)
                    .get(Location::Argument)
                    .contains(ModRef::WRITE);
                require!(
                    can_write,
                    "`writable` needs a function that may write to its arguments' memory"
                );
            }
        }
        Ok(earlier)
    }

    fn placed(&self, set: AttrsId, place: Places, description: &str) -> Result<Kinds, String> {
        let mut kinds = Kinds::default();
        for attr in &self.ctx[set] {
            let keyword = match (attr, attr.kind()) {
                (_, Some(kind)) => {
                    kinds.0 |= 1 << kind as u32;
                    kind.keyword()
                }
                (Attr::Other(text), _) => spellings::attribute_keyword(&self.ctx[*text]),
                _ => continue,
            };
            let fits =
                spellings::attribute(keyword).is_none_or(|(places, _)| places.contains(place));
            require!(fits, "{description} cannot be `{keyword}`");
        }
        Ok(kinds)
    }

    fn function_attributes(&self, set: AttrsId) -> Check {
        let kinds = self.placed(set, Places::FUNCTION, "a function")?;
        require!(!kinds.has(OptNone) || kinds.has(NoInline), "`optnone` needs `noinline`");
        kinds.exclude(EXCLUSIVE_ON_FUNCTIONS)
    }

    fn value_attributes(
        &mut self,
        set: AttrsId,
        ty: TypeId,
        place: Places,
    ) -> Result<Kinds, String> {
        let ctx = self.ctx;
        let kinds = self.placed(
            set,
            place,
            if place == Places::RESULT { "a result" } else { "a parameter" },
        )?;
        for attr in &ctx[set] {
            let Some(kind) = attr.kind() else { continue };
            let fits = match kind {
                ZeroExt | SignExt => ctx.int_width(ty).is_some(),
                NoAlias
                | NonNull
                | ReadNone
                | ReadOnly
                | Dereferenceable
                | DereferenceableOrNull
                | Writable
                | DeadOnUnwind
                | DeadOnReturn
                | Initializes
                | Captures
                | Nest
                | SwiftError
                | Preallocated
                | InAlloca
                | ByVal
                | StructRet
                | ByRef
                | ElementType => ctx.is_pointer(ty),
                Align => holds_pointers(ctx, ty),
                NoFpClass => is_floating(ctx, ty),
                // Releases up to 12 let it stand on a `void` result.
                NoUndef => ty != TypeId::VOID || self.release < 13,
                _ => true,
            };
            require!(fits, "`{}` does not apply to {}", kind.keyword(), self.show(ty));
            match *attr {
                Attr::Type(ByVal | ByRef | InAlloca | Preallocated, pointee) => {
                    self.require_sized(pointee)?;
                    let size = self.module.layout.alloc_size(ctx, pointee).unwrap_or(0);
                    require!(
                        size < 1 << 32 || self.release < 19,
                        "`{}` cannot pass 4 GiB or more",
                        kind.keyword()
                    );
                }
                Attr::Int(Align, align) => {
                    require!(align.is_power_of_two(), "an alignment must be a power of two");
                }
                Attr::Range(low, high) => {
                    let lane = ctx.scalar_type(ty);
                    let fits = ctx.int_width(lane).is_some()
                        && ctx[low].ty == lane
                        && ctx[high].ty == lane;
                    require!(
                        fits,
                        "a `range` of {} does not apply to {}",
                        self.show(ctx[low].ty),
                        self.show(ty)
                    );
                    require!(
                        low != high || ctx.is_zero(low),
                        "an empty `range` must be written with zeros"
                    );
                }
                Attr::Initializes(ref ranges) => {
                    let is_sorted = ranges.iter().all(|range| range.0 < range.1)
                        && ranges.is_sorted_by(|left, right| left.1 < right.0);
                    require!(
                        is_sorted && !ranges.is_empty(),
                        "the ranges of `initializes` must be in order, apart and not empty"
                    );
                }
                _ => {}
            }
        }
        kinds.exclude(EXCLUSIVE_ON_VALUES).map(|()| kinds)
    }
}
