//! Calls: who the callee is, and what happens around a body, an intrinsic or a function of the C library.

use std::collections::BTreeSet;

use ir::{
    Attr, AttrKind, BlockId, CallingConv, Constant, FuncId, GlobalId, Inst, Module, Tail, TypeId,
};

use super::attributes::{Position, Role, Signature};
use super::control::Frame;
use super::promises::Active;
use super::{Gap, Return, Run};
use crate::globals::is_exact;
use crate::value::{Encoded, Lane, Lanes, kinds};

const DEEPEST_CALL: usize = 40;

/// One call, with its arguments.
pub(super) struct Site<'a> {
    pub signature: Signature<'a>,
    pub is_tail: bool,
    pub result: TypeId,
    pub types: Vec<TypeId>,
    pub args: Vec<Lanes<'a>>,
}

pub(crate) fn convention(module: &Module, conv: CallingConv) -> String {
    match conv {
        CallingConv::Other(text) => module.ctx[text].to_string(),
        _ => format!("{conv:?}"),
    }
}

/// The attributes that forbid taking a function for the C library's. None of them may be dropped.
pub(crate) fn builtin_bans<'m>(
    module: &Module,
    attrs: impl IntoIterator<Item = &'m Attr>,
) -> Vec<String> {
    let bans = attrs.into_iter().filter(|attr| {
        attr.kind() == Some(AttrKind::NoBuiltin)
            || module.ctx.attr_name(attr).1.starts_with(b"no-builtin")
    });
    BTreeSet::from_iter(bans.map(|attr| ir::print_attr(module, attr))).into_iter().collect()
}

impl<'a> Run<'a> {
    /// The world calls an entry. What the source's entry says of it is `known`.
    pub fn enter(
        &mut self,
        id: FuncId,
        args: Vec<Lanes<'a>>,
        known: &Signature<'_>,
        keeps_state: bool,
    ) -> Encoded<Return<'a>> {
        self.inherited =
            known.listed(&[Role::Given, Role::Checked, Role::Abi])?.into_iter().collect();
        let function = &self.module.functions[id];
        let types = function.params.iter().map(|param| param.ty).collect();
        let site = Site {
            signature: Signature::of(self.module, id),
            is_tail: false,
            result: function.result,
            types,
            args,
        };
        let value = self.inline(id, site)?;
        if keeps_state {
            self.keep_state()?;
        }
        value.iter().for_each(|&lane| self.keep_private(lane, self.terms.bool(true)));
        let point = self.point();
        // Reading an initializer for a comparison may still meet a gap.
        self.path = self.terms.bool(true);
        Ok(Return { point, value })
    }

    pub(super) fn call(
        &mut self,
        frame: &mut Frame<'a>,
        block: BlockId,
        inst: &'a Inst,
    ) -> Encoded<Lanes<'a>> {
        let (module, call) = (self.module, inst.call().expect("a call"));
        let intrinsic =
            module.callee(inst).and_then(|id| ir::support::intrinsic_name(module.name_of(id)));
        let intrinsic = intrinsic.map(String::from_utf8_lossy);
        if intrinsic.as_deref().is_some_and(super::intrinsics::does_nothing)
            && inst.ty == TypeId::VOID
        {
            let promises = Signature { module, lists: vec![&call.attrs] }.listed(&[Role::Exact])?;
            for promise in
                promises.iter().filter(|promise| !matches!(&***promise, "nounwind" | "willreturn"))
            {
                self.unchecked(promise);
            }
            return Ok(Vec::new());
        }
        self.check_flags(inst.flags)?;
        for (tag, _) in inst.bundles() {
            match intrinsic.as_deref() {
                Some("assume") => self.unchecked(&format!("the bundle \"{}\"", &module.ctx[tag])),
                _ => return Err(format!("the bundle \"{}\"", &module.ctx[tag])),
            }
        }
        let (mut types, mut args) = (Vec::new(), Vec::new());
        for &arg in inst.args() {
            let (ty, lanes) =
                (frame.function.type_of(&module.ctx, arg), self.operand(frame, block, arg)?);
            types.push(ty);
            args.push(self.fast_math(inst.flags, ty, lanes)?);
        }
        let site = |callee: Option<FuncId>| {
            let lists =
                [&call.attrs].into_iter().chain(callee.map(|id| &module.functions[id].attrs));
            Site {
                signature: Signature { module, lists: lists.collect() },
                is_tail: matches!(call.tail, Some(Tail::Tail | Tail::MustTail)),
                result: inst.ty,
                types: types.clone(),
                args: args.clone(),
            }
        };
        if let Some(name) = intrinsic.filter(|name| !matches!(&**name, "trap" | "ubsantrap")) {
            // LLVM replaces whatever the declaration of an intrinsic says.
            let result =
                self.builtin(site(None), |run, site| run.intrinsic(&name, inst.flags, site))?;
            return self.fast_math(inst.flags, inst.ty, result);
        }

        if inst.operands[0]
            .as_const()
            .is_some_and(|id| matches!(module.ctx[id].kind, Constant::Asm(_)))
        {
            return Err("inline assembly".into());
        }
        let pointer = self.operand(frame, block, inst.operands[0])?[0];
        let pointer = self.well_defined(pointer);
        let (mut rest, calls, mut edges) = (self.path, self.calls, Vec::new());
        let mut callees = Vec::new();
        pointer.object.by_cases(|leaf| callees.extend(leaf.as_u64()), |_, (), ()| ());
        let function = |object: u64| {
            self.globals.iter().find_map(|(global, id)| match (global, id) {
                (GlobalId::Function(function), Ok(id)) if *id == object => {
                    Some((object, *function))
                }
                _ => None,
            })
        };
        let callees = Vec::from_iter(callees.into_iter().filter_map(function).map(Some));
        for callee in callees.into_iter().chain([None]) {
            let hit = callee.map_or(self.terms.bool(true), |callee| {
                pointer.object.is(callee.0) & pointer.bits.is(0)
            });
            (self.path, self.calls, rest) = (rest & hit, calls, rest & !hit);
            if self.path.is_false() {
                continue;
            }
            let id = callee.map(|callee| callee.1);
            let result = self.dispatch(
                frame.function,
                call,
                id,
                site(id),
                callee.map_or(pointer, |callee| self.pointer_to(callee.0)),
            );
            match result {
                Ok(_) if self.path.is_false() => {}
                Ok(result) => edges.push(self.edge(vec![result])),
                Err(what) => self.give_up(what),
            }
        }
        let result = self.join(edges).and_then(|mut values| values.pop()).unwrap_or_default();
        self.fast_math(inst.flags, inst.ty, result)
    }

    fn dispatch(
        &mut self,
        caller: &ir::Function,
        call: &ir::Call,
        callee: Option<FuncId>,
        site: Site<'a>,
        pointer: Lane<'a>,
    ) -> Encoded<Lanes<'a>> {
        let module = self.module;
        let attrs = site.signature.at(Position::Function).chain(&module.ctx[caller.attrs.function]);
        let bans = builtin_bans(module, attrs);
        let Some(id) = callee else { return self.call_unknown(pointer, call, site, bans) };
        let function = &module.functions[id];
        let own = Signature::of(module, id).abi()?;
        if function.signature != call.signature
            || function.conv != call.conv
            || site.signature.abi()? != own
        {
            return Err("a call that disagrees with its callee about a type or the ABI".into());
        } else if is_exact(module, id.into()) {
            return self.inline(id, site);
        }
        let is_builtin = function.is_declaration() && bans.is_empty();
        match self.library_function(id, &site)? {
            Some(known) if is_builtin => {
                self.builtin(site, |run, site| run.call_library(known, site))
            }
            _ => self.call_unknown(pointer, call, site, bans),
        }
    }

    fn inline(&mut self, id: FuncId, site: Site<'a>) -> Encoded<Lanes<'a>> {
        let function = &self.module.functions[id];
        if function.gc.is_some() || function.prefix.is_some() || function.prologue.is_some() {
            return Err("`gc`, `prefix` or `prologue`".into());
        }
        self.globals[&id.into()].clone()?;
        if let Some(first) = self.active.iter().position(|call| call.function == Some(id)) {
            let cycle = &self.active[first..];
            let open = cycle
                .iter()
                .filter(|call| call.function == Some(id) && call.path != self.path)
                .count();
            let promises = |call: &Active<'a>| call.handed_on.contains(&AttrKind::NoRecurse);
            if cycle.iter().any(promises)
                || site.signature.has(Position::Function, AttrKind::NoRecurse)
            {
                self.unchecked("norecurse");
            }
            if open as u32 >= self.strategy.bound {
                self.give_up(Gap::Bound);
                return Ok(Vec::new());
            }
        }
        if self.active.iter().any(|call| call.handed_on.contains(&AttrKind::NoCallback)) {
            self.unchecked("nocallback");
        }
        if self.active.len() >= DEEPEST_CALL {
            return Err("so deep a recursion".into());
        }
        self.within(Some(id), site, |run, site| {
            Ok(run.run_body(id, site.args.clone()).unwrap_or_default())
        })
    }

    /// A call that keeps no pointer, so that the marks of its parameters can be used again.
    fn builtin(
        &mut self,
        site: Site<'a>,
        body: impl FnOnce(&mut Self, &Site<'a>) -> Encoded<Lanes<'a>>,
    ) -> Encoded<Lanes<'a>> {
        let (parameters, accesses) = (self.parameters, self.accesses.len());
        let mut result = self.within(None, site, body)?;
        let older = self.terms.int(crate::value::BASED_BITS, (1u64 << parameters) - 1);
        result.iter_mut().for_each(|lane| lane.based &= older);
        self.accesses[accesses..].iter_mut().for_each(|access| access.pointer.based &= older);
        self.parameters = parameters;
        Ok(result)
    }

    /// Passes the arguments through their attributes.
    pub(super) fn pass(&mut self, site: &mut Site<'a>) -> Encoded<()> {
        for (index, (arg, &ty)) in site.args.iter_mut().zip(&site.types).enumerate() {
            *arg =
                self.constrain(site.signature.at(Position::Param(index)), ty, std::mem::take(arg))?;
        }
        Ok(())
    }

    /// Runs `body` as a call that makes the promises of `site`.
    fn within(
        &mut self,
        function: Option<FuncId>,
        mut site: Site<'a>,
        body: impl FnOnce(&mut Self, &Site<'a>) -> Encoded<Lanes<'a>>,
    ) -> Encoded<Lanes<'a>> {
        use AttrKind::*;
        let is_entry = self.active.is_empty();
        let mut unchecked = site.signature.listed(&[Role::Given, Role::Abi])?;
        // What an entry is given, the target is given too. `sret` is a promise as well as a part of the ABI.
        let is_harmless = |attr: &String| {
            ["signext", "zeroext", "inreg", "noext", "nobuiltin"]
                .iter()
                .any(|word| attr.starts_with(word))
        };
        unchecked.retain(|attr| {
            !is_harmless(attr)
                && !((is_entry || !attr.contains(" on ")) && self.inherited.contains(attr))
        });
        unchecked.extend(site.signature.listed(&[Role::Unchecked])?);
        unchecked.iter().for_each(|promise| self.unchecked(promise));

        self.pass(&mut site)?;
        let ctx = &self.module.ctx;
        let pointers = Vec::from_iter(
            (0..site.types.len())
                .filter(|&index| ctx.is_pointer(ctx.scalar_type(site.types[index]))),
        );
        let params = self.mark(&site.signature, &pointers, &mut site.args)?;
        let signature = &site.signature;
        let has = |kind| signature.has(Position::Function, kind);
        let inherits = |attr: &Attr| {
            is_entry && self.inherited.contains(&signature.spell(Position::Function, attr))
        };
        // The same calls of unknown functions keep the same promises, but another body may recurse.
        let handed_on = [NoFree, NoSync, NoRecurse, NoCallback]
            .into_iter()
            .filter(|&kind| has(kind) && !inherits(&Attr::Flag(kind)));
        self.active.push(Active {
            function,
            path: self.path,
            will_return: has(WillReturn),
            no_unwind: has(NoUnwind),
            must_progress: has(MustProgress),
            is_tail: site.is_tail,
            handed_on: handed_on.collect(),
            effects: signature.effects(),
            inherits_effects: inherits(&Attr::Memory(signature.effects())),
            params,
            calls: self.calls,
            accesses: self.accesses.len(),
        });
        let (depth, first_object) = (self.active.len(), self.objects.len());
        let result = body(self, &site);
        if let Ok(result) = &result {
            self.check_returned(result);
        }
        self.active.pop();
        let mut result = result?;
        if self.path.is_false() {
            return Ok(Vec::new());
        }
        for index in first_object..self.objects.len() {
            let (&id, object) = self.objects.get_index(index).expect("an index below the length");
            if object.depth == depth && !super::pointers::is_private(id) {
                self.set_alive(id, false);
            }
            self.objects[index].alive = self.terms.bool(false);
        }
        self.undefined_if(self.terms.bool(has(NoReturn)));
        result = self.constrain(signature.at(Position::Result), site.result, result)?;
        for (index, arg) in site.args.iter().enumerate() {
            if signature.has(Position::Param(index), Returned) {
                let is_comparable =
                    kinds(self.module, site.types[index])? == kinds(self.module, site.result)?;
                let same =
                    arg.iter().zip(&result).filter(|_| is_comparable).map(|(arg, result)| {
                        result.poison
                            | !arg.poison
                                & arg.bits.equals(result.bits)
                                & arg.object.equals(result.object)
                                & (arg.tag.equals(result.tag)
                                    | self.terms.bool(!pointers.contains(&index)))
                    });
                self.unchecked_if(
                    !(self.terms.bool(is_comparable) & self.terms.all(same)),
                    "returned",
                );
            }
        }
        Ok(result)
    }
}
