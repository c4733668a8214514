//! Adds and removes attributes.

use ir::{Attr, AttrKind, AttrsId, Location, MemoryEffects, ModRef, Type, TypeId};

use super::{Mutator, is_plain_call};

/// Function attributes, each with those that it cannot stand beside, or be removed from.
const FUNCTION_ATTRIBUTES: &[(AttrKind, &[AttrKind])] = {
    use AttrKind::*;
    &[
        (NoInline, &[AlwaysInline, OptNone]),
        (AlwaysInline, &[NoInline]),
        (Cold, &[Hot]),
        (NoDuplicate, &[]),
        (NoBuiltin, &[]),
        (OptSize, &[OptNone]),
        (MinSize, &[OptNone]),
        (NoUnwind, &[]),
        (WillReturn, &[]),
        (NoRecurse, &[]),
        (NullPointerIsValid, &[]),
    ]
};

impl Mutator<'_> {
    /// The set without the attribute's kind if it has that, or else with the attribute.
    fn toggled(&mut self, set: AttrsId, attr: Attr, conflicts: &[AttrKind]) -> Option<AttrsId> {
        let (ctx, kind) = (&mut self.module.ctx, attr.kind()?);
        if conflicts.iter().any(|&conflict| ctx.has_attr(set, conflict)) {
            return None;
        }
        Some(if ctx.has_attr(set, kind) {
            ctx.without_attrs(set, &[kind])
        } else {
            ctx.with_attr(set, attr)
        })
    }

    pub(super) fn function_attribute(&mut self) -> Option<()> {
        let id = self.definition()?;
        let (attrs, ctx) = (self.module.functions[id].attrs.clone(), &self.module.ctx);
        // Attributes that we only keep, such as `optdebug`, may have conflicts that we do not know.
        let unknown_conflict =
            |attr: &Attr| matches!(*attr, Attr::Other(name) if ctx[name] == "optdebug");
        (!ctx[attrs.function].iter().any(unknown_conflict)).then_some(())?;
        let set = if self.rng.chance(25) {
            let writable = attrs.params().iter().any(|&set| ctx.has_attr(set, AttrKind::Writable));
            let access = self.rng.pick(&[ModRef::READ, ModRef::all(), ModRef::all()]);
            let memory = self.rng.pick(&[
                MemoryEffects::NONE.with(Location::Argument, access),
                MemoryEffects::everywhere(ModRef::READ),
            ]);
            (!writable).then(|| self.toggled(attrs.function, Attr::Memory(memory), &[]))??
        } else {
            let (kind, conflicts) = self.rng.pick(FUNCTION_ATTRIBUTES);
            self.toggled(attrs.function, Attr::Flag(kind), conflicts)?
        };
        self.module.functions[id].attrs.function = set;
        Some(())
    }

    /// Toggles an attribute of a parameter or the result, on a function or on a call.
    pub(super) fn value_attribute(&mut self) -> Option<()> {
        let site = self.site(is_plain_call).filter(|_| self.rng.chance(40));
        let id = match site {
            Some(site) => self.module.callee(self.inst(site))?,
            None => self.definition()?,
        };
        let function = &self.module.functions[id];
        let index = self.rng.index(function.params.len() + 1);
        let param = function.params.get(index).map(|param| param.ty);
        let ty = param.unwrap_or(function.result);
        let mut attrs = match site {
            Some(site) => self.inst(site).call()?.attrs.clone(),
            None => function.attrs.clone(),
        };
        let (attr, conflicts) = self.attribute_for(ty, param.is_some())?;
        match param {
            Some(_) => attrs.set_param(index, self.toggled(attrs.param(index), attr, conflicts)?),
            None => attrs.result = self.toggled(attrs.result, attr, conflicts)?,
        }
        match site {
            Some(site) => self.inst_mut(site).call_mut()?.attrs = attrs,
            None => self.module.functions[id].attrs = attrs,
        }
        Some(())
    }

    /// An attribute that a value of the type can have, with those that it conflicts with.
    fn attribute_for(&mut self, ty: TypeId, is_param: bool) -> Option<(Attr, &'static [AttrKind])> {
        use AttrKind::*;
        let attr = match (self.module.ctx[ty].clone(), self.rng.below(7)) {
            (Type::Ptr(_), 0) => Attr::Flag(NonNull),
            (Type::Ptr(_), 1) => Attr::Flag(NoAlias),
            (Type::Ptr(_), 2) => Attr::Int(Dereferenceable, self.rng.pick(&[1, 4, 8])),
            (Type::Ptr(_), 3) if is_param => {
                Attr::Captures { other: ir::Captures::empty(), result: ir::Captures::empty() }
            }
            (Type::Ptr(_), 4..=5) if is_param => {
                return Some((Attr::Flag(ReadOnly), &[ReadNone, WriteOnly, Writable, InAlloca]));
            }
            (Type::Int(_), 0..=2) if self.llvm >= 19 => {
                let (low, high) = (self.number(ty, None)?, self.number(ty, None)?);
                (low != high).then_some(Attr::Range(low, high))?
            }
            (Type::Int(_) | Type::Float(_) | Type::Ptr(_), _) => Attr::Flag(NoUndef),
            _ => return None,
        };
        Some((attr, &[]))
    }
}
