//! Where the target differs from the source, and which functions can get there.
//!
//! This only directs effort. It compares fingerprints that mean the same in both modules.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use ir::{
    Attr, AttrList, AttrsId, BlockId, ConstId, Constant, EntityRef, FuncId, Function, GlobalId,
    Inst, InstId, Md, Module, Name, Op, Type, TypeId, Value,
};
use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};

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
                            blocks[side].reserve(functions[side].layout.len());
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

/// Finds the globals that definitions mention.
struct References<'m> {
    module: &'m Module,
    pending: Vec<ConstId>,
    /// By constant: the definition in which it was last met.
    met_in: Vec<Option<GlobalId>>,
}

impl References<'_> {
    /// Calls `visit` on each global that the definition of `global` mentions, or with `None` for a
    /// call through a pointer. The flag says whether the mention is more than a direct call.
    fn each(&mut self, global: GlobalId, mut visit: impl FnMut(Option<GlobalId>, bool)) {
        let Self { module, pending, met_in } = self;
        let mut meet = |constant: ConstId, pending: &mut Vec<_>| {
            if met_in[constant.index()].replace(global) != Some(global) {
                pending.push(constant);
            }
        };
        match global {
            GlobalId::Variable(id) => pending.extend(module.variables[id].init),
            GlobalId::Alias(id) => pending.push(module.aliases[id].target),
            GlobalId::Function(id) => {
                for (_, inst) in module.functions[id].instructions() {
                    let mut operands = inst.operands.iter();
                    if inst.call().is_some() {
                        let callee = operands.next().and_then(|callee| callee.as_const());
                        visit(callee.and_then(|callee| module.ctx.as_global(callee)), false);
                    }
                    for constant in operands.filter_map(|operand| operand.as_const()) {
                        meet(constant, pending);
                    }
                }
            }
        }
        while let Some(constant) = pending.pop() {
            match &module.ctx[constant].kind {
                Constant::Global(global) => visit(Some(*global), true),
                kind => kind.operands().iter().for_each(|&part| meet(part, pending)),
            }
        }
    }
}

/// `changed`, and every global that can reach one of them.
fn spread(module: &Module, changed: Vec<GlobalId>) -> FxHashSet<GlobalId> {
    if changed.is_empty() {
        return FxHashSet::default();
    }
    // `None` is a node between the calls through pointers and the functions that they may reach.
    let (functions, variables) = (module.functions.id_limit(), module.variables.id_limit());
    let number = |node: Option<GlobalId>| match node {
        None => 0,
        Some(GlobalId::Function(id)) => 1 + id.index(),
        Some(GlobalId::Variable(id)) => 1 + functions + id.index(),
        Some(GlobalId::Alias(id)) => 1 + functions + variables + id.index(),
    };
    // A linked list of users for each node.
    let mut heads = vec![None; 1 + functions + variables + module.aliases.id_limit()];
    let mut users = Vec::with_capacity(128);
    let met_in = vec![None; module.ctx.const_count()];
    let mut references = References { module, pending: Vec::with_capacity(64), met_in };
    for global in module.globals() {
        references.each(global, |used, escapes| {
            let mut add = |user| users.push((user, heads[number(used)].replace(users.len())));
            add(Some(global));
            if escapes && matches!(used, Some(GlobalId::Function(_))) {
                add(None);
            }
        });
    }
    let mut affected = FxHashSet::with_capacity_and_hasher(heads.len(), FxBuildHasher);
    let mut pending: Vec<_> = changed.into_iter().map(Some).collect();
    while let Some(node) = pending.pop() {
        affected.extend(node);
        while let Some(first) = heads[number(node)] {
            let user;
            (user, heads[number(node)]) = users[first];
            pending.push(user);
        }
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

    #[inline]
    fn ty(&mut self, ty: TypeId) -> u64 {
        match self.types[ty.index()] {
            0 => self.new_type(ty),
            print => print,
        }
    }

    #[inline(never)]
    fn new_type(&mut self, ty: TypeId) -> u64 {
        let ctx = &self.module.ctx;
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
        self.types[ty.index()]
    }

    #[inline]
    fn constant(&mut self, id: ConstId) -> u64 {
        match self.constants[id.index()] {
            0 => self.new_constant(id),
            print => print,
        }
    }

    #[inline(never)]
    fn new_constant(&mut self, id: ConstId) -> u64 {
        let data = &self.module.ctx[id];
        let own = match &data.kind {
            &Constant::Global(global) => fingerprint(self.module.name_of(global)),
            Constant::Expr(expr) => fingerprint((self.op(&expr.op), expr.flags)),
            Constant::Int(bits) | Constant::Float(bits) => fingerprint((1, bits)),
            Constant::WideInt(_) | Constant::Bytes(_) => fingerprint(&data.kind),
            other => fingerprint(discriminant(other)),
        };
        let start = fingerprint((own, self.ty(data.ty)));
        let print = data
            .kind
            .operands()
            .iter()
            .fold(start, |hash, &part| fingerprint((hash, self.constant(part))));
        self.constants[id.index()] = print | 1 << 63;
        self.constants[id.index()]
    }

    /// A sum, as the order within a set depends on ids.
    fn attrs(&mut self, set: AttrsId) -> u64 {
        if set == AttrsId::EMPTY {
            return 0;
        }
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
            Op::Ret | Op::Br | Op::Phi | Op::Select | Op::Freeze => 0,
            &Op::Binary(op) => op as u64,
            &Op::Cast(op) => op as u64,
            &Op::ICmp(predicate) => predicate as u64,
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
        function.inst_ids().fold(1u32, |number, id| {
            inst_numbers[id.index()] = number;
            number + 1
        });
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
