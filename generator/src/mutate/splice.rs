//! Splicing: a function, a block or an expression of one module goes into another.

use ir::{Attachments, Call, FuncId, Importer, Inst, Module, Op, TypeId, Value};

use super::{ATTEMPTS, Mutator, Site};
use crate::rng::Rng;

/// Gives some operand in `host` a value that code from `donor` computes: the result of a call, of
/// the start of a block, or of an expression. If none fits, the donor's function is only added.
/// `host` stays valid. Tells whether it changed.
pub fn splice(host: &mut Module, donor: &Module, seed: u64) -> bool {
    let mut spliced = host.clone();
    let mut mutator =
        Mutator { module: &mut spliced, rng: Rng::new(seed), llvm: u8::MAX, only: None };
    // A donor may hold anything, and the verifier knows what can stand where.
    let fits = mutator.splice(donor).is_some() && ir::verify(&spliced).is_ok();
    if fits {
        *host = spliced;
    }
    fits
}

impl Mutator<'_> {
    fn splice(&mut self, donor: &Module) -> Option<()> {
        self.only = self.definition();
        let id = self.import(donor)?;
        let whole = self.rng.chance(25);
        let grafted = self.only.and_then(|_| {
            (0..ATTEMPTS).find_map(|_| if whole { self.call(id) } else { self.graft(id) })
        });
        let module = &*self.module;
        let is_used = module
            .reachable(module.globals().filter(|&global| global != id.into()))
            .contains(&id.into());
        if grafted.is_some() && !is_used {
            self.module.remove(id.into());
        }
        Some(())
    }

    /// Copies one of the donor's functions, and all that it refers to.
    fn import(&mut self, donor: &Module) -> Option<FuncId> {
        let defined = donor
            .functions
            .iter()
            .filter(|(id, function)| !function.is_declaration() && !donor.name_of(*id).is_empty());
        let root = self.pick(&defined.map(|entry| entry.0).collect::<Vec<_>>())?;
        let (old, prefix): (Vec<_>, _) =
            (self.module.globals().collect(), format!("s{}.", self.module.functions.id_limit()));
        let renamed = |name: &[u8]| [prefix.as_bytes(), name].concat();
        Importer::new(donor, self.module)
            .import([root.into()], |global, name| {
                (!donor.is_declaration(global) && !name.is_empty()).then(|| renamed(name))
            })
            .ok()?;
        // Debug info means nothing without the donor's list of compilation units.
        for global in self
            .module
            .globals()
            .filter(|global| !donor.named_metadata.is_empty() && !old.contains(global))
            .collect::<Vec<_>>()
        {
            self.module.symbol_mut(global).metadata = Attachments::default();
            if let ir::GlobalId::Function(id) = global {
                self.module.functions[id]
                    .insts
                    .values_mut()
                    .for_each(|inst| (inst.metadata, inst.debug) = Default::default());
            }
        }
        self.module.find_function(renamed(donor.name_of(root)))
    }

    /// What stands in for an input of the donor's code: first the operand that it replaces.
    fn input(&mut self, site: Site, ty: TypeId, replaced: &mut Option<(Value, TypeId)>) -> Value {
        let own = replaced.take_if(|replaced| replaced.1 == ty).map(|replaced| replaced.0);
        let known = own
            .or_else(|| self.earlier_value(site, ty))
            .or_else(|| self.number(ty, None).map(Value::from));
        known.unwrap_or_else(|| self.module.ctx.zero(ty).into())
    }

    fn call(&mut self, id: FuncId) -> Option<()> {
        let (mut site, place, old, ty) = self.free_operand()?;
        let callee =
            Some(self.module.functions[id].clone()).filter(|callee| callee.result == ty)?;
        let (mut call, mut replaced) = (Call::new(callee.signature), Some((old, ty)));
        (call.conv, call.attrs) = (callee.conv, callee.attrs);
        call.attrs.function = ir::AttrsId::EMPTY;
        let address = self.module.address_of(id).into();
        let args: Vec<_> =
            callee.params.iter().map(|param| self.input(site, param.ty, &mut replaced)).collect();
        let result = self.insert(
            &mut site,
            Inst::new(Op::Call(Box::new(call)), ty, [address].into_iter().chain(args)),
        );
        self.inst_mut(site).operands[place] = result;
        Some(())
    }

    /// Copies a block up to one of its instructions, or only what that one is computed from.
    fn graft(&mut self, id: FuncId) -> Option<()> {
        let (mut site, place, old, ty) = self.free_operand()?;
        let donor = self.module.functions[id].clone();
        let is_movable = |inst: &Inst| {
            !(inst.is_phi() || inst.is_pad() || inst.is_terminator() || inst.is_musttail())
        };
        let roots = donor.instructions().filter(|(_, inst)| inst.ty == ty && is_movable(inst));
        let root = self.pick(&roots.map(|entry| entry.0).collect::<Vec<_>>())?;
        let block = &donor[donor.parents()[root]?].insts;
        let takes_all = self.rng.chance(40);
        let mut wanted = vec![root];
        for &inst in block.iter().rev().skip_while(|&&inst| inst != root).skip(1) {
            if is_movable(&donor[inst])
                && (takes_all
                    || wanted.iter().any(|&user| donor[user].operands.contains(&inst.into())))
                && wanted.len() < 32
            {
                wanted.push(inst);
            }
        }
        let (mut copies, mut replaced) = (Vec::<(Value, Value)>::new(), Some((old, ty)));
        for inst in wanted.into_iter().rev() {
            let mut copy = donor[inst].clone();
            for operand in copy.operands.iter_mut().filter(|operand| operand.as_const().is_none()) {
                let known = copies.iter().find(|entry| entry.0 == *operand).map(|entry| entry.1);
                let new = known.unwrap_or_else(|| {
                    self.input(site, donor.type_of(&self.module.ctx, *operand), &mut replaced)
                });
                copies.push((std::mem::replace(operand, new), new));
            }
            let copy = self.insert(&mut site, copy);
            copies.push((inst.into(), copy));
        }
        self.inst_mut(site).operands[place] = copies.last()?.1;
        Some(())
    }
}
