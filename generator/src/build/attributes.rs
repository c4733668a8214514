//! Attributes that hold, because contracts and recorded effects say so.

use ir::{
    Attr, AttrKind, AttrList, AttrsId, Call, Captures, ConstId, Location, Md, MemoryEffects,
    ModRef, Name,
};
use smallvec::SmallVec;

use super::Generator;
use super::contract::{Contract, Flow, Passing, PointerFlow, Shape};
use super::effects::Footprint;
use super::globals::is_interposable;
use super::value::{Ty, Val};
use crate::features::Feature;

type Attrs = SmallVec<[Attr; 8]>;

/// Attributes that steer optimizers and leave the meaning alone. Each entry is one consistent set.
const HINTS: &[&[AttrKind]] = &[
    &[AttrKind::NoInline],
    &[AttrKind::NoInline],
    &[AttrKind::AlwaysInline],
    &[AttrKind::Cold],
    &[AttrKind::NoDuplicate],
    &[AttrKind::NoDuplicate],
    &[AttrKind::Convergent],
    &[AttrKind::OptSize],
    &[AttrKind::OptSize, AttrKind::MinSize],
    &[AttrKind::OptNone, AttrKind::NoInline],
    &[AttrKind::NullPointerIsValid],
];

fn dereferenceable(flow: &PointerFlow) -> Attr {
    let kind =
        if flow.nullable { AttrKind::DereferenceableOrNull } else { AttrKind::Dereferenceable };
    Attr::Int(kind, flow.size)
}

impl Generator<'_> {
    /// The attributes that say how arguments are passed.
    pub(super) fn abi_attributes(&mut self, params: &[Contract]) -> AttrList {
        let mut list = AttrList::default();
        for (index, param) in params.iter().enumerate() {
            let Contract::Pointer(flow) = param else { continue };
            let kind = match flow.passing {
                Passing::ByVal => AttrKind::ByVal,
                Passing::StructRet => AttrKind::StructRet,
                Passing::Plain | Passing::NoAlias(_) => continue,
            };
            let attrs = [
                Attr::Type(kind, self.object_type(flow.size)),
                Attr::Int(AttrKind::Align, flow.align()),
            ];
            list.set_param(index, self.module.ctx.intern_attrs(attrs));
        }
        list
    }

    /// The half-open range that the flow's values lie in, if it has one.
    pub(super) fn range_of(&mut self, flow: &Flow) -> Option<(ConstId, ConstId)> {
        let Shape::Range { base, span } = flow.shape else { return None };
        Some((
            self.constant_id(flow.ty, base),
            self.constant_id(flow.ty, base.wrapping_add(span + 1)),
        ))
    }

    /// Attaches a tuple of constants to the last instruction.
    pub(super) fn annotate_last(&mut self, kind: Name, operands: &[ConstId]) {
        let node = self.module.ctx.tuple(operands.iter().copied().map(Md::Const).collect());
        self.last_inst().metadata.set(kind, node);
    }

    /// The attributes of a function that always returns and touches only this memory.
    pub(super) fn well_behaved(&mut self, memory: MemoryEffects) -> AttrsId {
        let attrs = [
            Attr::Memory(memory),
            Attr::Flag(AttrKind::NoUnwind),
            Attr::Flag(AttrKind::WillReturn),
        ];
        self.module.ctx.intern_attrs(attrs)
    }

    /// Adds `attr` to `attrs`, `percent` times in a hundred, if it `holds` and the case makes promises.
    fn promise(&mut self, attrs: &mut Attrs, holds: bool, percent: u64, attr: Attr) {
        if self.uses(Feature::Promises, percent) && holds {
            attrs.push(attr);
        }
    }

    fn extend_set(&mut self, set: AttrsId, mut attrs: Attrs) -> AttrsId {
        if attrs.is_empty() {
            return set;
        }
        attrs.extend(self.module.ctx[set].iter().cloned());
        self.module.ctx.intern_attrs(attrs)
    }

    /// What can be said of any value that keeps to the contract.
    fn value_promises(&mut self, contract: &Contract) -> Attrs {
        let mut attrs = Attrs::new();
        self.promise(&mut attrs, !contract.may_be_poison(), 45, Attr::Flag(AttrKind::NoUndef));
        match contract {
            Contract::Scalar(flow) if self.llvm >= 19 => {
                if let Some((low, high)) = self.range_of(flow) {
                    self.promise(&mut attrs, true, 50, Attr::Range(low, high));
                }
            }
            Contract::Pointer(flow) if flow.passing != Passing::ByVal => {
                self.promise(&mut attrs, true, 40, dereferenceable(flow));
                self.promise(&mut attrs, !flow.nullable, 35, Attr::Flag(AttrKind::NonNull));
                self.promise(&mut attrs, true, 25, Attr::Int(AttrKind::Align, flow.align()));
            }
            Contract::Callback(_) => {
                self.promise(&mut attrs, true, 30, Attr::Flag(AttrKind::NonNull))
            }
            _ => {}
        }
        attrs
    }

    fn pointer_promises(&mut self, attrs: &mut Attrs, flow: &PointerFlow, visible: bool) {
        if let Passing::NoAlias(_) = flow.passing {
            attrs.push(Attr::Flag(AttrKind::NoAlias));
        }
        if visible && flow.passing != Passing::ByVal && self.rng.chance(80) {
            // Otherwise most buffers that the world outside passes would be too short.

            attrs.extend([dereferenceable(flow), Attr::Int(AttrKind::Align, flow.align())]);
        }
        let kind = if flow.access.is_empty() { AttrKind::ReadNone } else { AttrKind::ReadOnly };
        self.promise(attrs, !flow.access.contains(ModRef::WRITE), 80, Attr::Flag(kind));
        self.promise(
            attrs,
            !flow.captured,
            70,
            Attr::Captures { other: Captures::empty(), result: Captures::empty() },
        );
    }

    pub(super) fn promise_parameters(&mut self) {
        let plan = &self.plans[self.frame.plan];
        let (signature, visible) = (plan.signature.clone(), !plan.linkage.is_local());
        for (index, param) in signature.params.iter().enumerate() {
            let mut attrs = self.value_promises(param);
            if let Contract::Pointer(flow) = param {
                self.pointer_promises(&mut attrs, flow, visible);
            }
            let set = self.extend_set(self.frame.function.attrs.param(index), attrs);
            self.frame.function.attrs.set_param(index, set);
        }
    }

    /// Gives the finished function the attributes that its body has earned.
    pub(super) fn promise_behaviour(&mut self) {
        let plan = &self.plans[self.frame.plan];
        let (result, interposable, effects) =
            (plan.result, is_interposable(plan.linkage), self.frame.effects);
        if let Some(result) = result {
            self.promise_result(&result);
        }
        let mut attrs = Attrs::new();
        if !interposable {
            let memory = self.memory_attribute(effects.footprint);
            self.promise(&mut attrs, memory != MemoryEffects::ANY, 80, Attr::Memory(memory));
            self.promise(&mut attrs, !effects.may_unwind, 70, Attr::Flag(AttrKind::NoUnwind));
            self.promise(&mut attrs, !effects.may_not_return, 50, Attr::Flag(AttrKind::WillReturn));
            self.promise(
                &mut attrs,
                !effects.may_not_return && self.llvm >= 12,
                20,
                Attr::Flag(AttrKind::MustProgress),
            );
            self.promise(&mut attrs, !effects.opaque, 15, Attr::Flag(AttrKind::NoSync));
            self.promise(&mut attrs, !effects.opaque, 15, Attr::Flag(AttrKind::NoFree));
        }
        let promises = self.extend_set(AttrsId::EMPTY, attrs);
        self.plans[self.frame.plan].promises = promises;
        let hints = self.rng.pick(HINTS).iter().map(|&kind| Attr::Flag(kind)).collect();
        self.frame.function.attrs.function =
            if self.uses(Feature::Hints, 45) { self.extend_set(promises, hints) } else { promises };
    }

    fn promise_result(&mut self, result: &Contract) {
        let mut attrs = self.value_promises(result);
        let echoed = match *result {
            Contract::Scalar(Flow { shape: Shape::Echo(index), maybe_poison: false, .. }) => {
                Some(index)
            }
            Contract::Pointer(PointerFlow {
                shape: Shape::Echo(_),
                passing: Passing::ByVal,
                ..
            }) => None,
            Contract::Pointer(PointerFlow { shape: Shape::Echo(index), .. }) => Some(index),
            _ => None,
        };
        if let Some(index) =
            echoed.filter(|_| !self.frame.tail_called && self.uses(Feature::Promises, 60))
        {
            let attrs = &mut self.frame.function.attrs;
            let set = attrs.param(index as usize);
            if !self.module.ctx.has_attr(set, AttrKind::StructRet) {
                attrs.set_param(
                    index as usize,
                    self.module.ctx.with_attr(set, Attr::Flag(AttrKind::Returned)),
                );
            }
        }
        if self.frame.tail_called {
            // What another function returns is only as good as the contract that both keep to.
            attrs.retain(|attr| attr.kind() == Some(AttrKind::NoUndef));
        }
        self.frame.function.attrs.result = self.extend_set(AttrsId::EMPTY, attrs);
    }

    fn memory_attribute(&self, Footprint { arguments, other }: Footprint) -> MemoryEffects {
        if self.llvm < 16 && !other.is_empty() {
            // Before `memory(...)` there was one kind of access for all the memory that a function touches.
            return MemoryEffects::everywhere(arguments | other);
        }
        MemoryEffects::everywhere(other).with(Location::Argument, arguments)
    }

    /// Perhaps says of the last instruction, a call or load that made `val`, something that need not be
    /// true. Where it is false the value is poison.
    pub(super) fn claim(&mut self, val: Val) -> Val {
        let last = self.frame.function.insts.last();
        let fits = last.is_some_and(|(id, inst)| val.value == id.into() && !inst.is_phi());
        if !self.uses(Feature::Claims, 35) || !fits {
            return val;
        }
        let low = self.near_edge(&val);
        let flow = Flow {
            ty: val.ty,
            shape: Shape::Range { base: low, span: self.rng.pick(&[0, 1, 7]) },
            constants: [0; 3],
            maybe_poison: true,
        };
        let attr = match val.ty {
            Ty::Int(5..=64) => {
                let (low, high) = self.range_of(&flow).expect("the flow is a range");
                if self.llvm < 19 || self.last_inst().call().is_none() || self.rng.chance(30) {
                    self.annotate_last(Name::RANGE, &[low, high]);
                    return val.poison_if(true);
                }
                Attr::Range(low, high)
            }
            // NaNs, infinities, zeros, or negative zero.
            Ty::Float(_) if self.llvm >= 17 => {
                Attr::Int(AttrKind::NoFpClass, self.rng.pick(&[0x3, 0x204, 0x60, 0x20]))
            }
            _ => return val,
        };
        let Some(old) = self.last_inst().call().map(|call| call.attrs.result) else { return val };
        let new = self.module.ctx.with_attr(old, attr);
        self.last_inst().call_mut().expect("a call").attrs.result = new;
        val.poison_if(true)
    }

    /// Repeats some of a finished function's attributes at a call, or adds others that its contracts make true.
    pub(super) fn promise_call(&mut self, call: &mut Call, callee: usize) {
        let plan = &self.plans[callee];
        let (id, promises, result) = (plan.id, plan.promises, plan.result);
        if self.uses(Feature::Promises, 40) {
            call.attrs = self.module.functions[id].attrs.clone();
            call.attrs.function = if self.rng.chance(60) { promises } else { AttrsId::EMPTY };
        } else if let Some(result) = result.filter(|_| self.uses(Feature::Promises, 30)) {
            let attrs = self.value_promises(&result);
            call.attrs.result = self.extend_set(AttrsId::EMPTY, attrs);
        }
    }
}
