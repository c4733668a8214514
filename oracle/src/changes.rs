//! Where the target differs from the source, and which functions can get there.
//!
//! This only directs effort. It compares fingerprints that mean the same in both modules.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use ir::{
    Attr, AttrList, AttrsId, BlockId, ConstId, Constant, EntityRef, FuncId, Function, GlobalId,
    Inst, InstId, Md, Module, Name, Op, Type, TypeId, Value,
};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::interface::{Interface, SOURCE, TARGET, counterpart};

pub(crate) struct Changes {
    /// For each module, the blocks that the other's function of the same name does not have.
    pub blocks: [Vec<(FuncId, BlockId)>; 2],
    /// The globals of the source that differ, or refer to one that does.
    affected: FxHashSet<GlobalId>,
}

impl Changes {
    pub fn between(modules: [&Module; 2]) -> Self {
        let [source, target] = modules;
        let mut prints = modules.map(Fingerprints::new);
        let mut blocks = [Vec::new(), Vec::new()];
        let mut changed = Vec::new();
        for global in source.globals() {
            let same = match (global, counterpart(source, global, target)) {
                (GlobalId::Function(old), Some(GlobalId::Function(new))) => {
                    let functions = [&source.functions[old], &target.functions[new]];
                    // A clone of a module shares the functions that nothing has written to.
                    std::ptr::eq(functions[SOURCE], functions[TARGET]) || {
                        let outlines =
                            [SOURCE, TARGET].map(|side| prints[side].function(functions[side]));
                        let same = outlines[SOURCE].whole == outlines[TARGET].whole;
                        for (side, id) in
                            [(SOURCE, old), (TARGET, new)].into_iter().filter(|_| !same)
                        {
                            let layout = functions[side].layout.iter().zip(&outlines[side].blocks);
                            let mut others = outlines[1 - side].blocks.clone();
                            others.sort_unstable();
                            let new =
                                layout.filter(|(_, print)| others.binary_search(print).is_err());
                            blocks[side].extend(new.map(|(&block, _)| (id, block)));
                        }
                        same
                    }
                }
                (_, Some(twin)) => prints[SOURCE].data(global) == prints[TARGET].data(twin),
                (_, None) => false,
            };
            if !same {
                changed.push(global);
            }
        }
        for (id, function) in target.functions.iter() {
            if counterpart(target, id.into(), source).is_none() {
                blocks[TARGET].extend(function.layout.iter().map(|&block| (id, block)));
            }
        }
        Self { blocks, affected: spread(source, changed) }
    }

    /// Forgets the blocks that no entry can lead to.
    pub fn keep_reachable(&mut self, interface: &Interface<'_>) {
        for side in [SOURCE, TARGET] {
            let entries = interface
                .entries
                .iter()
                .filter_map(|entry| [Some(entry.source), entry.target][side]);
            let reachable: FxHashSet<_> = interface.modules[side]
                .reachable(entries.map(GlobalId::from))
                .into_iter()
                .collect();
            self.blocks[side].retain(|&(function, _)| reachable.contains(&function.into()));
        }
    }

    pub fn affects(&self, function: FuncId) -> bool {
        self.affected.contains(&function.into())
    }
}

/// Calls `visit` on each global that the definition of `global` mentions, or with `None` for a
/// call through a pointer. The flag says whether the mention is more than a direct call.
fn each_reference(
    module: &Module,
    global: GlobalId,
    visit: &mut impl FnMut(Option<GlobalId>, bool),
) {
    let mut pending = Vec::new();
    match global {
        GlobalId::Variable(id) => pending.extend(module.variables[id].init),
        GlobalId::Alias(id) => pending.push(module.aliases[id].target),
        GlobalId::Function(id) => {
            for (_, inst) in module.functions[id].instructions() {
                let mut operands = inst.operands.iter();
                if inst.call().is_some() {
                    visit(
                        operands.next().and_then(|callee| module.ctx.as_global(callee.as_const()?)),
                        false,
                    );
                }
                let constants = operands.filter_map(|operand| operand.as_const());
                pending.extend(constants.filter(|&id| {
                    !matches!(module.ctx[id].kind, Constant::Int(_) | Constant::Float(_))
                }));
            }
        }
    }
    let mut seen = FxHashSet::default();
    while let Some(constant) = pending.pop() {
        match &module.ctx[constant].kind {
            Constant::Global(global) => visit(Some(*global), true),
            kind if !kind.operands().is_empty() && seen.insert(constant) => {
                pending.extend(kind.operands())
            }
            _ => {}
        }
    }
}

/// `changed`, and every global that can reach one of them.
fn spread(module: &Module, changed: Vec<GlobalId>) -> FxHashSet<GlobalId> {
    if changed.is_empty() {
        return FxHashSet::default();
    }
    // `None` is a node between the calls through pointers and the functions that they may reach.
    let mut users = FxHashMap::<Option<GlobalId>, Vec<Option<GlobalId>>>::default();
    for global in module.globals() {
        each_reference(module, global, &mut |used, escapes| {
            let users = users.entry(used).or_default();
            users.push(Some(global));
            if escapes && matches!(used, Some(GlobalId::Function(_))) {
                users.push(None);
            }
        });
    }
    let mut affected = FxHashSet::default();
    let mut pending: Vec<_> = changed.into_iter().map(Some).collect();
    while let Some(node) = pending.pop() {
        affected.extend(node);
        pending.extend(users.remove(&node).into_iter().flatten());
    }
    affected
}

struct Outline {
    whole: u64,
    /// In layout order, and blind to which instructions and blocks the operands are.
    blocks: Vec<u64>,
}

struct Fingerprints<'m> {
    module: &'m Module,
    /// Zero where not worked out yet.
    types: Vec<u64>,
    constants: Vec<u64>,
}

fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'m> Fingerprints<'m> {
    fn new(module: &'m Module) -> Self {
        Self {
            module,
            types: vec![0; module.ctx.type_count()],
            constants: vec![0; module.ctx.const_count()],
        }
    }

    fn name(&self, name: Name) -> u64 {
        fingerprint(&self.module.ctx[name])
    }

    fn ty(&mut self, ty: TypeId) -> u64 {
        let ctx = &self.module.ctx;
        if self.types[ty.index()] == 0 {
            let mut all = |start: u64, types: &[TypeId]| {
                types.iter().fold(start, |hash, &ty| fingerprint((hash, self.ty(ty))))
            };
            let print = match (&ctx[ty], ctx.struct_body(ty)) {
                (_, Some(body)) => all(body.packed.into(), &body.fields),
                (&Type::Array { len, element }, _) => all(fingerprint((2, len)), &[element]),
                (&Type::Vector { len, element, scalable }, _) => {
                    all(fingerprint((3, len, scalable)), &[element])
                }
                (Type::Function(signature), _) => {
                    let result = all(4 + u64::from(signature.variadic), &[signature.result]);
                    all(result, &signature.params)
                }
                (&Type::Named { name, .. } | &Type::Other(name), _) => self.name(name),
                (other, _) => fingerprint(other),
            };
            self.types[ty.index()] = print | 1 << 63;
        }
        self.types[ty.index()]
    }

    fn constant(&mut self, id: ConstId) -> u64 {
        let data = &self.module.ctx[id];
        if self.constants[id.index()] == 0 {
            let own = match &data.kind {
                &Constant::Global(global) => fingerprint(self.module.name_of(global)),
                Constant::Expr(expr) => fingerprint((self.op(&expr.op), expr.flags)),
                Constant::Int(_)
                | Constant::WideInt(_)
                | Constant::Float(_)
                | Constant::Bytes(_) => fingerprint(&data.kind),
                other => fingerprint(discriminant(other)),
            };
            let start = fingerprint((own, self.ty(data.ty)));
            let print = data
                .kind
                .operands()
                .iter()
                .fold(start, |hash, &part| fingerprint((hash, self.constant(part))));
            self.constants[id.index()] = print | 1 << 63;
        }
        self.constants[id.index()]
    }

    /// A sum, as the order within a set depends on ids.
    fn attrs(&mut self, set: AttrsId) -> u64 {
        let prints = self.module.ctx[set].iter().map(|attr| match *attr {
            Attr::Type(kind, ty) => fingerprint((kind, self.ty(ty))),
            Attr::Range(low, high) => fingerprint((self.constant(low), self.constant(high))),
            Attr::Other(text) => self.name(text),
            Attr::String(key, value) => fingerprint((self.name(key), self.name(value))),
            _ => fingerprint((1, attr)),
        });
        prints.fold(0, u64::wrapping_add)
    }

    fn attr_list(&mut self, list: &AttrList) -> u64 {
        let sets = [&list.function, &list.result].into_iter().chain(list.params());
        sets.fold(1, |hash, &set| fingerprint((hash, self.attrs(set))))
    }

    fn op(&mut self, op: &Op) -> u64 {
        let details = match op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => fingerprint((
                self.ty(call.signature),
                self.attr_list(&call.attrs),
                call.tail,
                discriminant(&call.conv),
            )),
            &Op::Alloca { ty, align } => fingerprint((self.ty(ty), align)),
            &Op::Gep { source, .. } => self.ty(source),
            _ => fingerprint(op),
        };
        fingerprint((discriminant(op), details))
    }

    fn inst(&mut self, inst: &Inst) -> u64 {
        let mut hash = fingerprint((self.op(&inst.op), self.ty(inst.ty), inst.flags));
        for &operand in &inst.operands {
            let print = match operand {
                Value::Const(constant) => self.constant(constant),
                Value::Arg(index) => u64::from(index) + 1,
                Value::Inst(_) => 0,
            };
            hash = fingerprint((hash, print));
        }
        for &(kind, node) in
            inst.metadata.0.iter().filter(|entry| ![Name::DBG, Name::PROF].contains(&entry.0))
        {
            hash = fingerprint((hash, self.name(kind)));
            for &operand in self.module.ctx.tuple_operands(node) {
                hash = fingerprint((
                    hash,
                    if let Md::Const(constant) = operand { self.constant(constant) } else { 0 },
                ));
            }
        }
        hash
    }

    fn function(&mut self, function: &Function) -> Outline {
        let mut inst_numbers = vec![0; function.insts.len()];
        for (id, number) in function.inst_ids().zip(1u32..) {
            inst_numbers[id.index()] = number;
        }
        let number = |inst: InstId| inst_numbers[inst.index()];
        let header =
            (self.ty(function.signature), self.attr_list(&function.attrs), function.symbol.linkage);
        let mut whole = FxHasher::default();
        (header, discriminant(&function.conv)).hash(&mut whole);
        let mut blocks = Vec::with_capacity(function.layout.len());
        for &block in &function.layout {
            let mut print = 0;
            for inst in function[block].insts.iter().map(|&id| &function[id]) {
                print = fingerprint((print, self.inst(inst)));
                inst.operands
                    .iter()
                    .for_each(|operand| operand.as_inst().map(number).hash(&mut whole));
                inst.blocks.iter().for_each(|&to| {
                    function[to].insts.first().copied().map(number).hash(&mut whole)
                });
            }
            print.hash(&mut whole);
            blocks.push(print);
        }
        Outline { whole: whole.finish(), blocks }
    }

    fn data(&mut self, global: GlobalId) -> u64 {
        let module = self.module;
        let symbol = module.symbol(global);
        let (init, constant) = match global {
            GlobalId::Variable(id) => (module.variables[id].init, module.variables[id].constant),
            GlobalId::Alias(id) => (Some(module.aliases[id].target), false),
            GlobalId::Function(_) => (None, false),
        };
        fingerprint((
            discriminant(&global),
            init.map(|init| self.constant(init)),
            constant,
            symbol.linkage,
            symbol.align,
        ))
    }
}
