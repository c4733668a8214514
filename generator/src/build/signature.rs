//! The parameters and results of functions, as contracts.

use std::rc::Rc;

use ir::{AttrList, CallingConv, Linkage, ModRef, TypeId};
use smallvec::SmallVec;

use super::Generator;
use super::contract::{Contract, Flow, Passing, PointerFlow, Shape};
use super::effects::Footprint;
use super::plan::Recursion;
use super::value::Ty;
use crate::features::Feature;

/// The part of the C library whose type a signature has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lookalike {
    /// A libm function of one argument.
    Libm(Ty),
    Memcmp,
}

/// How a family of functions is called.
pub(super) struct Signature {
    pub ty: TypeId,
    pub conv: CallingConv,
    pub params: Vec<Contract>,
    /// The arguments that every call passes for `...`.
    pub extras: Vec<Flow>,
    /// The attributes that a call must repeat.
    pub abi: AttrList,
    pub lookalike: Option<Lookalike>,
}

impl Signature {
    /// Twins call each other, which would pass a `noalias` parameter's global while it is in use.
    pub fn can_be_shared(&self) -> bool {
        self.extras.is_empty()
            && !self.params.iter().any(|param| {
                matches!(param, Contract::Pointer(PointerFlow { passing: Passing::NoAlias(_), .. }))
            })
    }
}

impl Generator<'_> {
    pub(super) fn main_signature(&mut self) -> (Rc<Signature>, Option<Contract>) {
        let status = Flow {
            ty: Ty::I32,
            shape: Shape::Range { base: 0, span: 63 },
            constants: [0; 3],
            maybe_poison: false,
        };
        let result = Some(Contract::Scalar(status));
        (self.signature(Vec::new(), Vec::new(), result, CallingConv::C, None), result)
    }

    pub(super) fn lookalike(&mut self) -> Option<Lookalike> {
        let libm = Lookalike::Libm(self.float_type());
        if !self.uses(Feature::LibraryNames, 50) && !self.uses(Feature::MustTail, 25) {
            None
        } else if self.has(Feature::Libm)
            && (self.focus.feeds == Some(Feature::Libm) || !self.has(Feature::Memops))
        {
            Some(libm)
        } else {
            self.has(Feature::Memops).then_some(Lookalike::Memcmp)
        }
    }

    pub(super) fn lookalike_signature(
        &mut self,
        lookalike: Lookalike,
    ) -> (Rc<Signature>, Option<Contract>) {
        let (params, result) = match lookalike {
            Lookalike::Libm(ty) => (vec![Contract::Scalar(self.flow(ty))], self.flow(ty)),
            Lookalike::Memcmp => {
                let buffer = PointerFlow {
                    size: 16,
                    nullable: false,
                    shape: Shape::Any,
                    ..self.pointer_flow()
                };
                let length = Flow {
                    shape: Shape::Range { base: 0, span: 7 },
                    maybe_poison: false,
                    ..self.flow(self.size_type())
                };
                let result = Flow { shape: Shape::Any, ..self.flow(Ty::I32) };
                (
                    vec![
                        Contract::Pointer(buffer),
                        Contract::Pointer(buffer),
                        Contract::Scalar(length),
                    ],
                    result,
                )
            }
        };
        let result = Some(Contract::Scalar(result));
        (self.signature(params, Vec::new(), result, CallingConv::C, Some(lookalike)), result)
    }

    pub(super) fn fresh_signature(
        &mut self,
        linkage: Linkage,
        allowed: Footprint,
        recursion: Option<Recursion>,
        helper: bool,
    ) -> (Rc<Signature>, Option<Contract>) {
        let params = self.parameters(allowed, recursion, helper);
        let by_sret = matches!(
            params.first(),
            Some(Contract::Pointer(PointerFlow { passing: Passing::StructRet, .. }))
        );
        // Without a result, a function can show what it computed only by writing.
        let void = match (allowed.other.is_all(), recursion) {
            (true, Some(_)) => 50,
            (true, None) => 15,
            (false, _) => 8,
        };
        let result = (!by_sret && !self.rng.chance(void))
            .then(|| self.result_contract(&params, allowed, helper));

        let mut extras = Vec::new();
        if self.uses(Feature::Varargs, 40) && linkage.is_local() {
            for _ in 0..self.rng.between(1, 2) {
                let ty = self.rng.pick(&[Ty::I32, Ty::I64]);
                extras.push(self.flow(ty));
            }
        }
        let fast = self.uses(Feature::Hints, 30) && linkage.is_local() && extras.is_empty();
        let conv = if fast { CallingConv::Fast } else { CallingConv::C };
        (self.signature(params, extras, result, conv, None), result)
    }

    fn parameters(
        &mut self,
        allowed: Footprint,
        recursion: Option<Recursion>,
        helper: bool,
    ) -> Vec<Contract> {
        let mut params = Vec::with_capacity(5);
        if let Some(Recursion { depth, .. }) = recursion {
            let shape = self.rng.pick(&[
                Shape::Range { base: 0, span: depth },
                Shape::Mixed,
                Shape::Few,
                Shape::Same,
                Shape::Any,
                Shape::Any,
            ]);
            params.push(Contract::Scalar(Flow {
                ty: Ty::I32,
                shape,
                constants: [depth, 1, 2],
                maybe_poison: false,
            }));
        } else if !helper {
            let ty = self.palette.ints[0];
            params.push(Contract::Scalar(Flow { maybe_poison: false, ..self.flow(ty) }));
        }
        let by_argument = allowed.other != allowed.arguments;
        let single = if recursion.is_some() { 2 } else { 5 };
        for _ in 0..self.rng.weighted(&[(u32::from(helper), 0), (single, 1), (8, 2), (5, 3)]) {
            let alike = if recursion.is_some() { 65 } else { 25 };
            let param = match params.last().copied() {
                // Parameters that are alike can be swapped, and pointers that are alike can alias.
                Some(Contract::Scalar(flow)) if params.len() > 1 && self.rng.chance(alike) => {
                    Contract::Scalar(flow)
                }
                // A parameter like the depth, which differs from call to call, can be given it.
                Some(Contract::Scalar(flow))
                    if recursion.is_some() && self.stresses(Feature::Recursion, 40) =>
                {
                    Contract::Scalar(self.flow(flow.ty))
                }
                Some(Contract::Pointer(flow)) if self.rng.chance(55) => {
                    let mut other = PointerFlow { size: flow.size, ..self.pointer_flow() };
                    if self.rng.chance(65) {
                        // One is a source and one a destination, and neither is a constant.
                        other.shape = Shape::Any;
                        other.access =
                            if flow.access.is_all() { ModRef::READ } else { ModRef::all() };
                        *params.last_mut().expect("just seen") =
                            Contract::Pointer(PointerFlow { shape: Shape::Any, ..flow });
                    }
                    Contract::Pointer(other)
                }
                _ => self.contract(
                    if helper { self.plans.len() } else { 0 },
                    if by_argument { 55 } else { 28 },
                ),
            };
            params.push(param);
        }
        for (index, param) in params.iter_mut().enumerate() {
            match param {
                Contract::Pointer(flow) => self.choose_passing(flow, index, allowed),
                // The world outside may pass poison anywhere, but the run stays defined only where
                // the parameter expects it.
                Contract::Scalar(flow) if !helper && index > 0 && !self.standalone => {
                    flow.maybe_poison |= self.rng.chance(10)
                }
                _ => {}
            }
        }
        params
    }

    fn choose_passing(&mut self, flow: &mut PointerFlow, index: usize, allowed: Footprint) {
        flow.access &= allowed.arguments;
        if flow.nullable {
            return;
        }
        // Passing a pointer on to a `byval` parameter reads through it.
        if self.uses(Feature::PassInMemory, 55) && !flow.access.is_empty() {
            let sret = index == 0 && flow.access.is_all() && self.rng.chance(25);
            flow.passing = if sret { Passing::StructRet } else { Passing::ByVal };
        } else if self.uses(Feature::NoAlias, 60) {
            flow.passing =
                Passing::NoAlias(self.rng.chance(60).then(|| self.add_exclusive_object(flow.size)));
        }
    }

    fn result_contract(
        &mut self,
        params: &[Contract],
        allowed: Footprint,
        helper: bool,
    ) -> Contract {
        if !helper {
            return Contract::Scalar(Flow { shape: Shape::Any, ..self.any_flow() });
        }
        let echoed = self
            .rng
            .find(params, Contract::may_be_poison)
            .or_else(|| self.rng.find(params, |_| true));
        let echoed = echoed.filter(|_| self.leans_to(Feature::Undef, self.focus.echoes));
        let echo = echoed.map(|index| (Shape::Echo(index as u32), params[index]));
        let pair = self.uses(Feature::Structs, 40);
        let mut first = match echo {
            Some((shape, Contract::Pointer(flow)))
                if flow.captured && (flow.passing != Passing::ByVal || !self.standalone) =>
            {
                return Contract::Pointer(PointerFlow { shape, ..flow });
            }
            Some((shape, Contract::Scalar(flow))) => Flow {
                shape,
                maybe_poison: flow.maybe_poison || self.rng.chance(35) && self.makes_poison(),
                ..flow
            },
            _ if pair => self.any_flow(),
            _ => match self.contract(self.plans.len(), 12) {
                Contract::Scalar(flow) => flow,
                other => return other,
            },
        };
        // A function that writes nothing can show what it computed only through its result.
        if !allowed.other.is_all() && echo.is_none() && self.rng.chance(45) {
            first.shape = Shape::Any;
        }
        if !pair {
            return Contract::Scalar(first);
        }
        let mut fields = [first, self.any_flow()];
        fields.rotate_left(self.rng.index(2));
        Contract::Struct(fields)
    }

    fn signature(
        &mut self,
        params: Vec<Contract>,
        extras: Vec<Flow>,
        result: Option<Contract>,
        conv: CallingConv,
        lookalike: Option<Lookalike>,
    ) -> Rc<Signature> {
        let types: SmallVec<[TypeId; 6]> =
            params.iter().map(|param| self.contract_type(param)).collect();
        let result = result.map_or(TypeId::VOID, |result| self.contract_type(&result));
        let ty = self.module.ctx.function_type(result, &types, !extras.is_empty());
        Rc::new(Signature {
            ty,
            conv,
            abi: self.abi_attributes(&params),
            params,
            extras,
            lookalike,
        })
    }
}
