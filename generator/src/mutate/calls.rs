//! Mutations of call sites.

use ir::{Builder, Call, CallingConv, Function, Linkage, Name, Op, Symbol, Type, TypeId, Value};

use super::{Mutator, Site, is_plain_call, is_reserved, restricts_argument};

impl Mutator<'_> {
    /// Puts a copy of a call before it, if possible with one argument changed.
    pub(super) fn repeat_call(&mut self) -> Option<()> {
        let site = self
            .site(|module, inst| matches!(inst.op, Op::Call(_)) && is_plain_call(module, inst))?;
        let mut copy = self.inst(site).clone();
        (copy.name, copy.debug) = Default::default();
        let arguments = copy.args().len();
        let inst = self.module.functions[site.function].insert(site.block, site.index, copy);
        if arguments > 0 {
            let place = 1 + self.rng.index(arguments);
            self.replace_operand(Site { inst, ..site }, place);
        }
        Some(())
    }

    /// Makes a call go to another function that is called in the same way.
    pub(super) fn redirect_call(&mut self) -> Option<()> {
        let site = self.site(is_plain_call)?;
        let (module, inst) = (&*self.module, self.inst(site));
        let old = module.callee(inst)?;
        // Between functions with debug info, a call needs a location.
        let located = inst.metadata.get(Name::DBG).is_some()
            || module.functions[site.function].symbol.metadata.get(Name::DBG).is_none();
        let was = &module.functions[old];
        let alike = module.functions.iter().filter(|&(id, other)| {
            (other.signature, other.conv, other.symbol.address_space)
                == (was.signature, was.conv, was.symbol.address_space)
                && other.attrs.params() == was.attrs.params()
                && ![old, site.function].contains(&id)
                && !is_reserved(module, id)
        });
        let alike: Vec<_> = alike.map(|(id, _)| id).filter(|_| located).collect();
        let new = self.pick(&alike)?;
        let address = self.module.address_of(new);
        let inst = self.inst_mut(site);
        inst.operands[0] = address.into();
        // What the call promised of the old function says nothing of the new one.
        inst.call_mut()?.attrs.function = ir::AttrsId::EMPTY;
        Some(())
    }

    /// Replaces the uses of a call's result by a constant, and keeps the call.
    pub(super) fn ignore_result(&mut self) -> Option<()> {
        let site =
            self.site(|module, inst| inst.ty != TypeId::VOID && is_plain_call(module, inst))?;
        let constant = self.number(self.inst(site).ty, None)?.into();
        self.module.functions[site.function]
            .map_values(|value| if value == site.inst.into() { constant } else { value });
        Some(())
    }

    /// Adds an entry that calls a function with constants for some of its arguments.
    pub(super) fn add_caller(&mut self) -> Option<()> {
        let id = self.definition()?;
        let (callee, ctx) = (&self.module.functions[id], &self.module.ctx);
        let simple = |ty: TypeId| {
            matches!(
                ctx[ty],
                Type::Void | Type::Int(_) | Type::Float(_) | Type::Ptr(0) | Type::Struct(_)
            )
        };
        let callable = matches!(callee.conv, CallingConv::C | CallingConv::Fast)
            && callee.symbol.address_space == 0
            && simple(callee.result)
            && callee.params.iter().all(|param| simple(param.ty))
            && !callee.attrs.params().iter().any(|&set| restricts_argument(ctx, set));
        callable.then_some(())?;
        let (mut call, result) = (Call::new(callee.signature), callee.result);
        (call.conv, call.attrs) = (callee.conv, callee.attrs.clone());
        call.attrs.function = ir::AttrsId::EMPTY;
        let types: Vec<_> = callee.params.iter().map(|param| param.ty).collect();

        let args: Vec<_> = (0..)
            .zip(&types)
            .map(|(index, &ty)| {
                self.number(ty, None)
                    .filter(|_| self.rng.chance(60))
                    .map_or(Value::Arg(index), Value::from)
            })
            .collect();
        let (name, address) = (self.module.fresh_name("caller"), self.module.address_of(id));
        let ctx = &mut self.module.ctx;
        let signature = ctx.function_type(result, &types, false);
        let mut caller = Function::new(ctx, Symbol::new(name, Linkage::External), signature);
        let block = caller.append_block(None);
        let mut builder = Builder::new(ctx, &mut caller, block);
        let value = builder.call(call, address.into(), &args);
        builder.ret((result != TypeId::VOID).then_some(value.into()));
        self.module.add_function(caller);
        Some(())
    }
}
