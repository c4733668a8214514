//! What the two sides of an argument, a result, a global or a phi agree on.
//!
//! One side supplies a value and the other receives it. Since every crossing works this way, a
//! feature of contracts (a shared constant, a narrow range, undef) meets every kind of crossing.

use ir::{BinaryOp, ConstId, Flags, ModRef, TypeId, Value};
use smallvec::SmallVec;

use super::Generator;
use super::call::Callee;
use super::pointer::{Pointer, Roots};
use super::value::{Ty, Val};
use crate::features::Feature;

/// How the values at a crossing vary.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Nearly always the first constant.
    Same,
    /// One of the constants.
    Few,
    /// One of the constants, or anything.
    Mixed,
    /// From `base` to `base + span`, wrapping. This is the only shape that the receiver relies on.
    Range {
        base: u64,
        span: u64,
    },
    Any,
    /// The parameter with this index, for a result.
    Echo(u32),
}

/// The contract for a [`Val`].
#[derive(Clone, Copy)]
pub(super) struct Flow {
    pub ty: Ty,
    pub shape: Shape,
    pub constants: [u64; 3],
    pub maybe_poison: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passing {
    Plain,
    ByVal,
    StructRet,
    /// `noalias`, perhaps with a global that nothing else touches.
    NoAlias(Option<ConstId>),
}

/// The contract for a [`Pointer`].
#[derive(Clone, Copy)]
pub(super) struct PointerFlow {
    /// The bytes that it points to, at least.
    pub size: u64,
    /// What the receiver may do through it.
    pub access: ModRef,
    /// Whether the receiver may compare it or pass it on for keeping.
    pub captured: bool,
    pub nullable: bool,
    pub passing: Passing,
    pub shape: Shape,
    /// Where in the list of global objects to look for its constants.
    pub favourite: usize,
}

impl PointerFlow {
    pub fn align(&self) -> u64 {
        self.size.min(8)
    }
}

/// The contract for the address of a function.
#[derive(Clone, Copy)]
pub(super) struct CallbackFlow {
    /// The plans that it may be, as a set of bits. They have one signature.
    pub members: u32,
    pub shape: Shape,
}

#[derive(Clone, Copy)]
pub(super) enum Contract {
    Scalar(Flow),
    Struct([Flow; 2]),
    Pointer(PointerFlow),
    Callback(CallbackFlow),
}

impl Contract {
    pub fn may_be_poison(&self) -> bool {
        match self {
            Self::Scalar(flow) => flow.maybe_poison,
            Self::Struct(fields) => fields.iter().any(|field| field.maybe_poison),
            Self::Pointer(_) | Self::Callback(_) => false,
        }
    }
}

impl Generator<'_> {
    pub(super) fn shape(&mut self) -> Shape {
        let (same, few) = (self.focus.same, self.focus.few);
        self.rng.weighted(&[
            (same, Shape::Same),
            (few, Shape::Few),
            (few / 2 + 1, Shape::Mixed),
            (5, Shape::Any),
        ])
    }

    pub(super) fn flow(&mut self, ty: Ty) -> Flow {
        let mut shape = self.shape();
        let mut constants = [(); 3].map(|()| self.number(ty));
        if ty.is_float() && self.leans_to(Feature::Floats, 25) {
            // Constants that compare equal need not be the same.
            constants = [0.0, -0.0, 0.0].map(f64::to_bits);
        }
        if self.uses(Feature::Ranges, 30) && matches!(ty, Ty::Int(5..=64)) {
            let base = if self.rng.chance(50) { 0 } else { constants[0] };
            shape = Shape::Range { base, span: self.rng.pick(&[1, 2, 3, 3, 7, 15]) };
        }
        let maybe_poison = self.leans_to(Feature::Undef, 30) && self.makes_poison();
        Flow { ty, shape, constants, maybe_poison }
    }

    pub(super) fn any_flow(&mut self) -> Flow {
        let ty = self.any_type();
        self.flow(ty)
    }

    pub(super) fn pointer_flow(&mut self) -> PointerFlow {
        let nullable = self.uses(Feature::PointerComparisons, 25);
        PointerFlow {
            size: self.rng.pick(self.focus.pointee_sizes),
            access: if self.rng.chance(40) { ModRef::READ } else { ModRef::all() },
            captured: nullable || self.rng.chance(65),
            nullable,
            passing: Passing::Plain,
            shape: self.shape(),
            favourite: self.rng.index(8),
        }
    }

    /// A family of functions among the first `limit` plans.
    pub(super) fn callback_flow(&mut self, limit: usize) -> Option<CallbackFlow> {
        let plans = &self.plans[..limit];
        let twinned = plans.iter().enumerate().rposition(|(index, plan)| plan.family != index);
        let any = self.rng.find(plans, |_| true)?;
        let family = plans[twinned.filter(|_| self.rng.chance(75)).unwrap_or(any)].family;
        let members =
            (0..limit).filter(|&index| plans[index].family == family).map(|index| 1 << index).sum();
        Some(CallbackFlow { members, shape: self.shape() })
    }

    /// A contract of any kind. Its pointers and functions are ones that the first `limit` plans allow.
    pub(super) fn contract(&mut self, limit: usize, pointers: u64) -> Contract {
        if self.uses(Feature::Pointers, pointers) {
            Contract::Pointer(self.pointer_flow())
        } else if self.uses(Feature::FunctionPointers, 22)
            && let Some(flow) = self.callback_flow(limit)
        {
            Contract::Callback(flow)
        } else if self.uses(Feature::Structs, 18) {
            Contract::Struct([self.any_flow(), self.any_flow()])
        } else {
            Contract::Scalar(self.any_flow())
        }
    }

    pub(super) fn contract_type(&mut self, contract: &Contract) -> TypeId {
        match contract {
            Contract::Scalar(flow) => self.type_id(flow.ty),
            Contract::Struct(fields) => {
                let fields = fields.map(|field| self.type_id(field.ty));
                self.module.ctx.struct_type(&fields, false)
            }
            Contract::Pointer(_) | Contract::Callback(_) => TypeId::PTR,
        }
    }

    /// A constant that keeps to the flow.
    pub(super) fn flow_constant(&mut self, flow: &Flow) -> Val {
        if flow.maybe_poison && self.rng.chance(30) {
            return self.indefinite(flow.ty);
        }
        let number = match flow.shape {
            Shape::Same if self.rng.chance(94) => flow.constants[0],
            Shape::Range { base, span } => base.wrapping_add(self.rng.pick(&[0, span, span / 2])),
            Shape::Same => flow.constants[1],
            // Taking turns makes even two uses differ.
            _ => {
                self.turn += self.rng.pick(&[0, 1, 1, 2, 2]);
                flow.constants[self.turn % 3]
            }
        };
        self.constant(flow.ty, number)
    }

    /// A constant that keeps to the contract. Its pointers outlive every call.
    pub(super) fn contract_constant(&mut self, contract: &Contract) -> ConstId {
        let id = |val: Val| val.value.as_const().expect("a constant");
        match contract {
            Contract::Scalar(flow) => id(self.flow_constant(flow)),
            Contract::Struct(fields) => {
                let ty = self.contract_type(contract);
                let fields = fields.map(|field| id(self.flow_constant(&field)));
                self.module.ctx.aggregate(ty, &fields)
            }
            Contract::Pointer(flow) if flow.nullable && self.rng.chance(30) => ConstId::NULL,
            Contract::Pointer(flow) => {
                self.global_pointer(flow).value.as_const().expect("a constant")
            }
            Contract::Callback(flow) => {
                let members: SmallVec<[usize; 8]> = members(flow.members).collect();
                let member =
                    if flow.shape == Shape::Same { members[0] } else { self.rng.pick(&members) };
                self.plans[member].address
            }
        }
    }

    /// A value that keeps to the flow. Unless the flow wants a constant, it is made from `source` if there is one.
    pub(super) fn supply_scalar(&mut self, flow: &Flow, source: Option<Val>) -> Val {
        let computed = |this: &mut Self| match source {
            Some(source) => this.convert(source, flow.ty),
            // Where undef and poison are allowed, values that may be either are preferred.
            None if flow.maybe_poison => {
                if flow.ty.is_int() && this.uses(Feature::Poison, 25) {
                    this.overflow();
                }
                this.take(|val| val.maybe_poison && val.ty == flow.ty)
                    .unwrap_or_else(|| this.operand(flow.ty, true))
            }
            None => this.operand(flow.ty, false),
        };
        match flow.shape {
            Shape::Any | Shape::Range { .. }
                if flow.maybe_poison && self.leans_to(Feature::Undef, 25) =>
            {
                self.indefinite(flow.ty)
            }
            Shape::Echo(_) if flow.maybe_poison && self.rng.chance(45) => self.indefinite(flow.ty),
            Shape::Echo(index) => Val::new(Value::Arg(index), flow.ty).poison_if(flow.maybe_poison),
            Shape::Any if source.is_none() && flow.ty.is_int() && self.rng.chance(30) => {
                match self.input(Ty::is_int) {
                    Some(input) => self.resize(input, flow.ty, false),
                    None => computed(self),
                }
            }
            Shape::Any => computed(self),
            Shape::Mixed if source.is_some() || self.rng.chance(40) => computed(self),
            Shape::Range { base, span } if source.is_some() || self.rng.chance(75) => {
                let val = computed(self);
                let offset = self.bound(val, span);
                if base == 0 {
                    return offset;
                }
                let base = self.constant(flow.ty, base);
                self.binary(BinaryOp::Add, Flags::empty(), offset, base)
            }
            Shape::Few if self.rng.chance(12) => {
                let condition = self.boolean(flow.maybe_poison);
                let (then, otherwise) = (self.flow_constant(flow), self.flow_constant(flow));
                self.select(condition, then, otherwise)
            }
            _ => self.flow_constant(flow),
        }
    }

    /// A value that keeps to the contract. Its pointers outlive every call.
    pub(super) fn supply(&mut self, contract: &Contract, source: Option<Val>) -> Value {
        match contract {
            Contract::Scalar(flow) => self.supply_scalar(flow, source).value,
            Contract::Struct(fields) => self.supply_struct(fields, source),
            Contract::Pointer(PointerFlow { shape: Shape::Echo(index), .. }) => Value::Arg(*index),
            Contract::Callback(flow) if matches!(flow.shape, Shape::Any | Shape::Mixed) => {
                let known = self
                    .frame
                    .callees
                    .iter()
                    .find(|callee| callee.members & !flow.members == 0 && !callee.foreign);
                match known {
                    Some(callee) => callee.value,
                    None => {
                        let [then, otherwise] =
                            [(); 2].map(|()| self.contract_constant(contract).into());
                        let condition = self.boolean(false);
                        self.builder().select(condition.value, then, otherwise)
                    }
                }
            }
            Contract::Pointer(_) | Contract::Callback(_) => self.contract_constant(contract).into(),
        }
    }

    /// What is known of a value from the flow. If the supplier is not `trusted`, it may be anything.
    pub(super) fn received(flow: &Flow, value: Value, trusted: bool) -> Val {
        let mut val = Val::new(value, flow.ty).poison_if(flow.maybe_poison);
        val.edges = match flow.shape {
            Shape::Same => [flow.constants[0]; 2],
            Shape::Range { base, span } => {
                if trusted {
                    val.max = val.max.min(base.saturating_add(span));
                }
                [base, base.wrapping_add(span) & flow.ty.unbounded()]
            }
            _ => [flow.constants[0], flow.constants[1]],
        };
        val
    }

    /// Makes a value that keeps to the contract available. A pointer counts as one to global memory.
    pub(super) fn receive(&mut self, contract: &Contract, value: Value, trusted: bool) {
        match contract {
            Contract::Scalar(flow) => self.offer(Self::received(flow, value, trusted)),
            Contract::Struct(fields) => self.receive_struct(fields, value, trusted),
            Contract::Pointer(flow) => {
                self.offer_pointer(Pointer::received(flow, value, Roots::GLOBAL))
            }
            Contract::Callback(flow) => {
                self.frame.callees.push(Callee {
                    value,
                    members: flow.members,
                    foreign: !trusted,
                    used: false,
                });
            }
        }
    }
}

/// The indices in a set of plans.
pub(super) fn members(set: u32) -> impl Iterator<Item = usize> {
    (0..super::FUNCTIONS).filter(move |index| set >> index & 1 != 0)
}
