//! What the world can see of the two modules: their entries and their visible globals.

use std::cell::OnceCell;

use interpreter::{Machine, Run};
use ir::{AttrKind, FuncId, GlobalId, Linkage, MemoryEffects, Module, Op, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::input::{Call, Input, Sort, Symbol, WorldVersion};
use crate::pair::builtins::allocators_keep_errno;
use crate::pair::names::{counterpart, is_interposable, is_visible, symbol_of};

/// Indices into everything that comes in pairs.
pub(crate) const SOURCE: usize = 0;
pub(crate) const TARGET: usize = 1;

/// The scalars of one value.
pub(crate) type Sorts = SmallVec<[Sort; 1]>;

/// The entry of a module that has constructors or destructors and nothing else to call. Calling it does nothing.
pub(crate) const STARTUP: &str = "llvm.global_ctors";

pub(crate) const DESTRUCTORS: &str = "llvm.global_dtors";

pub(crate) struct Interface<'m> {
    pub modules: [&'m Module; 2],
    pub entries: Vec<Entry>,
    pub shared: Vec<Shared>,
    /// A variable that the source exports and the target does not.
    pub lost_variable: Option<Symbol>,
    /// A variable whose contents the source knows from `available_externally`, and the target does not.
    pub forgotten_variable: Option<Symbol>,
    /// The variables of the source whose alignment within a section has changed.
    pub repacked: Vec<GlobalId>,
    /// Definitions that a linker may replace.
    pub interposable: Vec<[Option<FuncId>; 2]>,
    pub has_constructors: bool,
    /// Whether exiting may run code, and the entries were not named.
    pub has_destructors: bool,
    pub allocators_keep_errno: bool,
    /// The parameters, by callee and index, that some call of the source keeps the address from.
    address_blind: OnceCell<FxHashSet<(FuncId, usize)>>,
    caught_types: OnceCell<Vec<GlobalId>>,
    /// By unknown function: what all the source's calls of it allow it to read and write.
    call_effects: OnceCell<FxHashMap<FuncId, MemoryEffects>>,
    entry_index: FxHashMap<Symbol, usize>,
    shared_index: FxHashMap<Symbol, usize>,
}

pub(crate) struct Entry {
    pub name: Symbol,
    pub source: FuncId,
    /// `None` if the target does not export it with the same type.
    pub target: Option<FuncId>,
    pub params: Vec<Sorts>,
}

/// A visible global that an input may point to. If one module does not even declare a variable, a
/// buffer stands in for it there, so that dropping the last store to it still shows.
pub(crate) struct Shared {
    pub name: Symbol,
    pub ids: [Option<GlobalId>; 2],
    pub role: Role,
    pub size: u64,
    /// The module that `ty` belongs to.
    pub side: usize,
    pub ty: TypeId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A function whose address a module takes.
    Function,
    /// Its first contents are the module's: a constant, or what an alias points to.
    Fixed,
    /// The world may have written to it before any call but that of a constructor or program.
    Mutable,
    /// Its first contents come from outside.
    Foreign,
}

impl<'m> Interface<'m> {
    /// `only` lists the entries, unless it is empty.
    pub fn new(machines: &mut [Machine<'m>; 2], only: &[String]) -> Self {
        let modules = [machines[SOURCE].module(), machines[TARGET].module()];
        let mut interface = Self {
            modules,
            entries: Vec::new(),
            shared: Vec::new(),
            lost_variable: None,
            forgotten_variable: None,
            repacked: super::abi::repacked(modules),
            address_blind: OnceCell::new(),
            caught_types: OnceCell::new(),
            call_effects: OnceCell::new(),
            interposable: Vec::new(),
            has_constructors: modules.into_iter().any(has_constructors),
            has_destructors: only.is_empty() && modules.into_iter().any(has_destructors),
            allocators_keep_errno: allocators_keep_errno(modules[SOURCE]),
            entry_index: FxHashMap::default(),
            shared_index: FxHashMap::default(),
        };
        interface.find_entries(machines, only);
        interface.find_startup(only);
        interface.find_shared();
        interface.entry_index =
            interface.entries.iter().map(|entry| entry.name.clone()).zip(0..).collect();
        interface.shared_index =
            interface.shared.iter().map(|global| global.name.clone()).zip(0..).collect();
        interface
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entry_index.get(name).map(|&index| &self.entries[index])
    }

    pub fn entry_index(&self, name: &str) -> Option<usize> {
        self.entry_index.get(name).copied()
    }

    /// The index of a `main` that a C runtime could call, and the input that runs it as a program.
    pub fn program(&self, world_version: WorldVersion) -> Option<(usize, Input)> {
        let &index = self.entry_index.get("main")?;
        let entry = &self.entries[index];
        let ir::Function { params, result, .. } = &self.modules[SOURCE].functions[entry.source];
        let types = params.iter().map(|param| param.ty);
        let usual = types
            .eq([TypeId::I32, TypeId::PTR, TypeId::PTR].into_iter().take(params.len()))
            && [TypeId::I32, TypeId::VOID].contains(result);
        let call = Call { entry: entry.name.clone(), args: Vec::new(), program: true };
        usual.then(|| (index, Input { world_version, calls: vec![call], ..Input::default() }))
    }

    pub fn shared_index(&self, name: &str) -> Option<usize> {
        self.shared_index.get(name).copied()
    }

    /// Whether the source allows an optimizer to pass an unknown function another object with the same contents.
    pub fn may_pass_a_copy(&self, callee: FuncId, index: usize) -> bool {
        let source = self.modules[SOURCE];
        let is_blind = |attrs| {
            [AttrKind::Captures, AttrKind::ByVal]
                .iter()
                .any(|&kind| source.ctx.has_attr(attrs, kind))
        };
        let at_calls = || {
            let insts = source.functions.values().flat_map(|function| function.instructions());
            let calls = insts
                .filter_map(|(_, inst)| Some((source.callee(inst)?, inst.call()?.attrs.params())));
            calls
                .flat_map(|(callee, params)| {
                    (0..params.len())
                        .filter(|&index| is_blind(params[index]))
                        .map(move |index| (callee, index))
                })
                .collect()
        };
        is_blind(source.functions[callee].attrs.param(index))
            || self.address_blind.get_or_init(at_calls).contains(&(callee, index))
    }

    /// What an unknown function may access without breaking a promise at any call of the source.
    pub fn effects_of(&self, callee: FuncId) -> MemoryEffects {
        let source = self.modules[SOURCE];
        let at_calls = self.call_effects.get_or_init(|| {
            let mut effects = FxHashMap::default();
            for (_, inst) in source.functions.values().flat_map(|function| function.instructions())
            {
                if let (Some(callee), Some(call)) = (source.callee(inst), inst.call()) {
                    let all: &mut MemoryEffects =
                        effects.entry(callee).or_insert(MemoryEffects::ANY);
                    *all = all.intersect(source.ctx.memory_effects(call.attrs.function));
                }
            }
            effects
        });
        let declared = source.ctx.memory_effects(source.functions[callee].attrs.function);
        at_calls.get(&callee).map_or(declared, |&effects| declared.intersect(effects))
    }

    fn find_entries(&mut self, machines: &mut [Machine<'m>; 2], only: &[String]) {
        let [source, target] = self.modules;
        let interposition = source.has_flag("SemanticInterposition");
        for global in source.globals() {
            let linkage = source.symbol(global).linkage;
            let Some(function) = definition(source, global) else { continue };
            if linkage.is_local() && only.is_empty() {
                continue;
            }
            let twin = counterpart(source, global, target);
            let symbol = source.symbol(global);
            let preemptible = interposition
                && linkage == Linkage::External
                && !symbol.dso_local
                && symbol.visibility.is_none();
            if (is_interposable(linkage) || preemptible) && global == function.into() {
                self.interposable
                    .push([Some(function), twin.and_then(|twin| definition(target, twin))]);
            }
            let name = symbol_of(source, global);
            let twin = twin.filter(|&twin| linkage.is_local() || is_visible(target, twin));
            let twin = twin.and_then(|twin| definition(target, twin));
            let wanted = only.is_empty() || only.iter().any(|wanted| **wanted == *name);
            if !wanted
                || linkage == Linkage::AvailableExternally
                || (twin.is_none() && is_discardable(linkage))
            {
                continue;
            }
            let types = signature(&mut machines[SOURCE], function).ok();
            let target = twin.filter(|&twin| signature(&mut machines[TARGET], twin).ok() == types);
            // An entry with a type that is not modelled stays, so that calling it says so.
            let params = types.map_or_else(Vec::new, |(params, _)| params);
            self.entries.push(Entry { name, source: function, target, params });
        }
    }

    fn find_startup(&mut self, only: &[String]) {
        let source = self.modules[SOURCE];
        if self.entries.is_empty() && only.is_empty() {
            let lists =
                [STARTUP, DESTRUCTORS].into_iter().filter_map(|list| source.find_global(list));
            let first =
                source.reachable(lists).into_iter().find_map(|global| definition(source, global));
            self.entries.extend(first.map(|source| Entry {
                name: STARTUP.into(),
                source,
                target: None,
                params: Vec::new(),
            }));
        }
    }

    /// The visible types that the source catches.
    pub fn caught_types(&self) -> &[GlobalId] {
        self.caught_types.get_or_init(|| {
            let source = self.modules[SOURCE];
            let insts = source.functions.values().flat_map(|function| function.instructions());
            let clauses = insts
                .filter(|(_, inst)| matches!(inst.op, Op::LandingPad(_)))
                .flat_map(|(_, inst)| &inst.operands);
            let types = clauses.filter_map(|clause| source.ctx.as_global(clause.as_const()?));
            types.filter(|&ty| is_visible(source, ty)).collect()
        })
    }

    fn find_shared(&mut self) {
        let address_taken = self.modules.map(functions_told_apart);
        for side in [SOURCE, TARGET] {
            let (module, other) = (self.modules[side], self.modules[1 - side]);
            for global in module.globals().filter(|&global| is_visible(module, global)) {
                let twin =
                    counterpart(module, global, other).filter(|&twin| is_visible(other, twin));
                if (side == TARGET && twin.is_some())
                    || module.name_of(global).starts_with(b"llvm.")
                {
                    continue;
                }
                let linkage = module.symbol(global).linkage;
                let (role, ty) = match global {
                    GlobalId::Function(id) => (Role::Function, module.functions[id].signature),
                    GlobalId::Alias(id) => (Role::Fixed, module.aliases[id].ty),
                    GlobalId::Variable(id) => match &module.variables[id] {
                        data if data.init.is_none()
                            || data.externally_initialized
                            || is_interposable(linkage) =>
                        {
                            (Role::Foreign, data.ty)
                        }
                        data => (if data.constant { Role::Fixed } else { Role::Mutable }, data.ty),
                    },
                };
                if role == Role::Function {
                    if !twin.is_some_and(|twin| {
                        address_taken[side].contains(&global)
                            || address_taken[1 - side].contains(&twin)
                    }) {
                        continue;
                    }
                } else if twin.is_none() && !module.is_declaration(global) {
                    if side == SOURCE
                        && !is_discardable(linkage)
                        && definition(module, global).is_none()
                    {
                        self.lost_variable = Some(symbol_of(module, global));
                    }
                    continue;
                }
                if side == SOURCE
                    && linkage == Linkage::AvailableExternally
                    && role != Role::Function
                    && twin.is_some_and(|twin| other.is_declaration(twin))
                {
                    self.forgotten_variable = Some(symbol_of(module, global));
                }
                let ids = if side == SOURCE { [Some(global), twin] } else { [twin, Some(global)] };
                let size = module.layout.alloc_size(&module.ctx, ty).unwrap_or(0);
                self.shared.push(Shared {
                    name: symbol_of(module, global),
                    ids,
                    role,
                    size,
                    side,
                    ty,
                });
            }
        }
    }
}

/// The parameters and the result of a function.
pub(crate) fn signature(machine: &mut Machine<'_>, function: FuncId) -> Run<(Vec<Sorts>, Sorts)> {
    let function = &machine.module().functions[function];
    let params =
        function.params.iter().map(|param| sorts_of(machine, param.ty)).collect::<Run<_>>()?;
    Ok((params, sorts_of(machine, function.result)?))
}

pub(crate) fn sorts_of(machine: &mut Machine<'_>, ty: TypeId) -> Run<Sorts> {
    Ok(machine.lanes(ty)?.into_iter().map(Sort::of_lane).collect())
}

pub(crate) fn has_constructors(module: &Module) -> bool {
    module.find_global("llvm.global_ctors").is_some()
}

fn has_destructors(module: &Module) -> bool {
    [DESTRUCTORS, "atexit", "__cxa_atexit"].iter().any(|name| module.find_global(name).is_some())
}

/// Whether a module may drop the definition once it has no use for it.
fn is_discardable(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
}

/// The defined function that a global is, or is an alias of.
fn definition(module: &Module, global: GlobalId) -> Option<FuncId> {
    let global = match global {
        GlobalId::Alias(id) if !module.aliases[id].ifunc => {
            module.ctx.as_global(module.aliases[id].target)?
        }
        _ => global,
    };
    let GlobalId::Function(id) = global else { return None };
    (!module.functions[id].is_declaration()).then_some(id)
}

/// The globals that a pointer is compared with, or that a `!callees` list has.
fn functions_told_apart(module: &Module) -> FxHashSet<GlobalId> {
    let insts = module.functions.values().flat_map(|function| function.insts.values());
    let (ctx, mut constants) = (&module.ctx, Vec::new());
    let callees = ctx.find_name("callees");
    for inst in insts {
        if let Op::ICmp(_) = inst.op {
            constants.extend(inst.operands.iter().filter_map(|operand| operand.as_const()));
        }
        for &callee in callees
            .and_then(|kind| inst.metadata.get(kind))
            .map_or(&[][..], |list| ctx.tuple_operands(list))
        {
            if let ir::Md::Const(callee) = callee {
                constants.push(callee);
            }
        }
    }
    constants.into_iter().filter_map(|constant| ctx.as_global(constant)).collect()
}
