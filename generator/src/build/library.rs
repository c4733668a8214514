//! Calls to what the module only declares: intrinsics, the C library, and unknown functions.
//!
//! A name has one type and one set of attributes in all modules for a target, so that modules can
//! be merged.

use ir::{
    Attr, AttrKind, Call, FuncId, Function, Inst, InstId, Linkage, MemoryEffects, ModRef, Op,
    TypeId, Value, Variable,
};
use smallvec::SmallVec;

use super::Generator;
use super::contract::Flow;
use super::effects::{Effects, Footprint};
use super::value::{Ty, Val};
use crate::features::Feature;

impl Generator<'_> {
    /// Whether the name is free to mean the library's function.
    pub(super) fn is_library(&self, name: &str) -> bool {
        let planned = |id: FuncId| self.plans.iter().any(|plan| plan.id == id);
        !self.has(Feature::LibraryNames) || !self.module.find_function(name).is_some_and(planned)
    }

    pub(super) fn declare(
        &mut self,
        name: &str,
        result: TypeId,
        params: &[TypeId],
        variadic: bool,
    ) -> FuncId {
        self.module.find_function(name).unwrap_or_else(|| {
            let (symbol, ty) = (
                self.symbol(name, Linkage::External),
                self.module.ctx.function_type(result, params, variadic),
            );
            self.module.add_function(Function::new(&self.module.ctx, symbol, ty))
        })
    }

    pub(super) fn call_declared(&mut self, callee: FuncId, args: &[Value]) -> InstId {
        let (call, address) =
            (Call::new(self.module.functions[callee].signature), self.module.address_of(callee));
        self.builder().call(call, address.into(), args)
    }

    fn declare_for(&mut self, name: &str, result: TypeId, args: &[Value]) -> FuncId {
        let params = self.types_of(args);
        self.declare(name, result, &params, false)
    }

    /// Calls a function that is declared with the types of `args`. Its effects are the caller's to note.
    pub(super) fn external_call(&mut self, name: &str, result: TypeId, args: &[Value]) -> InstId {
        let callee = self.declare_for(name, result, args);
        self.call_declared(callee, args)
    }

    /// Calls a function of the C library that has state of its own.
    pub(super) fn library_call(&mut self, name: &str, result: TypeId, args: &[Value]) -> InstId {
        self.frame.effects.footprint.other = ModRef::all();
        self.frame.effects.opaque = true;
        self.external_call(name, result, args)
    }

    /// Calls `llvm.NAME`, at the types of `args`.
    pub(super) fn intrinsic(
        &mut self,
        name: &'static str,
        result: TypeId,
        args: &[Value],
    ) -> InstId {
        let params = self.types_of(args);
        let known = self.intrinsics.iter().find(|&&(known, id)| {
            let function = &self.module.functions[id];
            known == name
                && function.result == result
                && function.params.iter().map(|param| &param.ty).eq(&params)
        });
        let callee = known.map(|known| known.1).unwrap_or_else(|| {
            let signature = self.module.ctx.function_type(result, &params, false);
            let id = self
                .module
                .declare_intrinsic(name, signature)
                .expect("an intrinsic, at types that it has");
            self.intrinsics.push((name, id));
            id
        });
        self.call_declared(callee, args)
    }

    fn types_of(&self, args: &[Value]) -> SmallVec<[TypeId; 4]> {
        args.iter().map(|&arg| self.frame.function.type_of(&self.module.ctx, arg)).collect()
    }

    /// Perhaps marks the last instruction, a call to the library, as one that optimizers must not recognize.
    pub(super) fn perhaps_no_builtin(&mut self) {
        if self.uses(Feature::Hints, 10) {
            let old = self.last_inst().call().expect("a call").attrs.function;
            let new = self.module.ctx.with_attr(old, Attr::Flag(AttrKind::NoBuiltin));
            self.last_inst().call_mut().expect("a call").attrs.function = new;
        }
    }

    pub(super) fn print(&mut self, val: Val) {
        let format = self.module.find_global("format").unwrap_or_else(|| {
            let (text, symbol) =
                (self.module.ctx.bytes(b"%llx\n\0"), self.symbol("format", Linkage::Private));
            let format = Variable {
                constant: true,
                ..Variable::new(symbol, self.module.ctx[text].ty, Some(text))
            };
            self.module.add_variable(format).into()
        });
        let (printf, format) = (
            self.declare("printf", TypeId::I32, &[TypeId::PTR], true),
            self.module.address_of(format),
        );
        self.call_declared(printf, &[format.into(), val.value]);
        self.frame.effects.include(Effects::worst(Footprint::ANY));
    }

    /// Hands a value to an unknown function.
    pub(super) fn report(&mut self, val: Val) {
        let name = match val.ty {
            Ty::Int(width) => format!("report.i{width}"),
            Ty::Float(kind) => format!("report.{}", kind.keyword()),
            Ty::Vector { lanes, width } => format!("report.v{lanes}i{width}"),
        };
        self.external_call(&name, TypeId::VOID, &[val.value]);
        self.frame.effects.include(Effects::worst(Footprint::ANY));
    }

    /// Ends the block with a call that never returns.
    pub(super) fn stop(&mut self) {
        let status = self.operand(Ty::I32, false);
        self.external_call("exit", TypeId::VOID, &[status.value]);
        self.builder().unreachable();
        self.frame.effects.include(Effects::worst(Footprint::ANY));
    }

    pub(super) fn unknown_call(&mut self) -> Option<()> {
        let roll = self.rng.below(10);
        if roll < 3 {
            let arg = self.operand(Ty::I32, false).value;
            let callee = self.declare_for("unknown.pure", TypeId::I32, &[arg]);
            self.module.functions[callee].attrs.function = self.well_behaved(MemoryEffects::NONE);
            let result = self.call_declared(callee, &[arg]);
            self.frame.effects.opaque = true;
            self.offer(Val::new(result, Ty::I32));
            return Some(());
        }
        self.frame.is_free().then_some(())?;
        let (name, arg) = match roll {
            3..=5 => ("unknown.value", self.operand(Ty::I32, false).value),
            6..=7 => {
                let pointer =
                    self.take_pointer(4, ModRef::all()).filter(|pointer| pointer.capturable)?;
                self.note_access(&pointer, ModRef::all());
                ("unknown.pointer", pointer.value)
            }
            _ => {
                // The world outside may call it back, with arguments that no call here passes.
                let index = self.rng.find(&self.plans[..self.frame.plan], |plan| {
                    plan.signature.extras.is_empty()
                })?;
                ("unknown.callback", self.plans[index].address.into())
            }
        };
        let callee = self.declare_for(name, TypeId::I32, &[arg]);
        let (call, address) =
            (Call::new(self.module.functions[callee].signature), self.module.address_of(callee));
        let result = self.call_or_invoke(call, address.into(), &[arg], true);
        self.frame.effects.include(Effects::worst(Footprint::ANY));
        self.offer(Val::new(result, Ty::I32));
        Some(())
    }

    /// Reads the arguments that callers pass for `...`.
    pub(super) fn receive_extras(&mut self, extras: &[Flow]) {
        if extras.is_empty() {
            return;
        }
        // No target has a larger `va_list`.
        let ty = self.object_type(32);
        let list = self.alloca(ty, 16);
        self.intrinsic("va_start", TypeId::VOID, &[list]);
        for flow in extras {
            let ty = self.type_id(flow.ty);
            let value = self.builder().push(Inst::new(Op::VaArg, ty, [list]));
            self.offer(Self::received(flow, value.into(), true));
        }
        self.intrinsic("va_end", TypeId::VOID, &[list]);
        self.frame.effects.footprint = Footprint::ANY;
    }
}
