//! Hashes of definitions that mean the same in both modules, whatever their ids.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use ir::support::Support;
use ir::{
    Attachments, Attr, AttrList, AttrsId, BlockId, CallingConv, ConstId, Constant, EntityRef,
    FuncId, GlobalId, Inst, InstId, Md, MdId, Module, Name, Op, Type, TypeId, Value,
};
use rustc_hash::{FxHashMap, FxHasher};

use crate::pair::gaps::{Detail, Gap, loop_properties};

/// How far into nested metadata a fingerprint looks.
const DEEPEST_NODE: u32 = 64;

pub(super) struct Outline {
    pub header: u64,
    /// Those that an edge leads to. Each sees the instructions that its operands are, but neither
    /// what they use in turn, nor what comes into a phi: a block changes only with code that has run
    /// by the time that it has.
    pub blocks: Vec<(BlockId, u64)>,
    /// For each of them: that, and exactly which instructions and blocks its operands are.
    pub wiring: Vec<u64>,
}

pub(super) struct Fingerprints<'m> {
    pub module: &'m Module,
    /// Zero where not worked out yet.
    types: Vec<u64>,
    constants: Vec<u64>,
    /// Of the function in hand, as distinct nodes are told apart by the order in which it uses them.
    nodes: FxHashMap<MdId, u64>,
    distinct_nodes: u64,
}

pub(super) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'m> Fingerprints<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self {
            module,
            types: vec![0; module.ctx.type_count()],
            constants: vec![0; module.ctx.const_count()],
            nodes: FxHashMap::default(),
            distinct_nodes: 0,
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
            &Constant::Metadata(operand) => self.operand(operand, DEEPEST_NODE),
            &Constant::Wrapped { keyword, .. } => self.name(keyword),
            Constant::Asm(asm) => asm
                .keywords
                .iter()
                .chain([&asm.text, &asm.constraints])
                .fold(2, |hash, &text| fingerprint((hash, self.name(text)))),
            &Constant::BlockAddress(function, block) => {
                let layout = &self.module.functions[function].layout;
                fingerprint((
                    self.module.name_of(function),
                    layout.iter().position(|&other| other == block),
                ))
            }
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

    fn attr(&mut self, attr: &Attr) -> u64 {
        match *attr {
            Attr::Type(kind, ty) => fingerprint((kind, self.ty(ty))),
            Attr::Range(low, high) => fingerprint((self.constant(low), self.constant(high))),
            Attr::Other(text) => self.name(text),
            Attr::String(key, value) => fingerprint((self.name(key), self.name(value))),
            _ => fingerprint((1, attr)),
        }
    }

    /// A sum, as the order within a set depends on ids.
    fn attrs(&mut self, set: AttrsId) -> u64 {
        let ctx = &self.module.ctx;
        let meant = ctx[set].iter().filter(|attr| ctx.attr_support(attr) != Support::NoMeaning);
        meant.map(|attr| self.attr(attr)).fold(0, u64::wrapping_add)
    }

    fn convention(&self, conv: CallingConv) -> u64 {
        if let CallingConv::Other(text) = conv { self.name(text) } else { fingerprint(conv) }
    }

    fn operand(&mut self, operand: Md, depth: u32) -> u64 {
        match operand {
            Md::Const(constant) => self.constant(constant),
            Md::String(text) => self.name(text),
            Md::Node(node) if depth > 0 => self.node(node, depth - 1),
            _ => 0,
        }
    }

    fn node(&mut self, node: MdId, depth: u32) -> u64 {
        if let Some(&print) = self.nodes.get(&node) {
            return print;
        }
        let ctx = &self.module.ctx;
        self.distinct_nodes += u64::from(ctx[node].distinct);
        let start = if ctx[node].distinct { self.distinct_nodes } else { 0 };
        self.nodes.insert(node, start);
        let print = ctx
            .tuple_operands(node)
            .iter()
            .fold(start, |hash, &operand| fingerprint((hash, self.operand(operand, depth))));
        self.nodes.insert(node, print);
        print
    }

    fn metadata(&mut self, attachments: &Attachments) -> u64 {
        let ctx = &self.module.ctx;
        let mut sum = 0u64;
        for &(kind, node) in &attachments.0 {
            let nested = (kind == Name::LOOP).then(|| loop_properties(ctx, node));
            let own = (kind != Name::LOOP).then_some((kind, node));
            for (kind, node) in nested.into_iter().flatten().chain(own) {
                if ctx.metadata_support(kind) != Support::NoMeaning {
                    sum = sum.wrapping_add(fingerprint((
                        self.name(kind),
                        self.node(node, DEEPEST_NODE),
                    )));
                }
            }
        }
        sum
    }

    /// What a gap says, wherever it stands.
    pub fn gap(&mut self, gap: &Gap<'_>) -> u64 {
        self.forget_nodes();
        let detail = match gap.detail {
            Detail::None => 0,
            Detail::Attr(place, attr) => fingerprint((place, self.attr(attr))),
            Detail::Node(node) => self.node(node, DEEPEST_NODE),
        };
        let owner = gap
            .owner
            .filter(|_| gap.construct != ir::support::Construct::Intrinsic)
            .map(|owner| self.module.name_of(owner));
        fingerprint((gap.construct, gap.name, gap.inst.is_some(), owner, detail))
    }

    fn forget_nodes(&mut self) {
        self.nodes.clear();
        self.distinct_nodes = 0;
    }

    fn attr_list(&mut self, list: &AttrList) -> u64 {
        let sets = [&list.function, &list.result].into_iter().chain(list.params());
        let prints = sets
            .zip(1u64..)
            .map(|(&set, place)| self.attrs(set).wrapping_mul(fingerprint(place) | 1));
        prints.fold(0, u64::wrapping_add)
    }

    fn access(&self, access: &ir::Access) -> u64 {
        let atomic = access
            .atomic
            .map(|atomic| (atomic.ordering, atomic.scope.map(|scope| self.name(scope))));
        fingerprint((access.align, atomic))
    }

    fn op(&mut self, op: &Op) -> u64 {
        let details = match op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => fingerprint((
                self.ty(call.signature),
                self.attr_list(&call.attrs),
                call.tail,
                self.convention(call.conv),
                call.bundles
                    .iter()
                    .fold(0, |hash, bundle| fingerprint((hash, self.name(bundle.tag), bundle.len))),
            )),
            &Op::Alloca { ty, align } => fingerprint((self.ty(ty), align)),
            Op::Gep { source, inrange } => fingerprint((self.ty(*source), inrange)),
            Op::Load(access) | Op::Store(access) => self.access(access),
            Op::AtomicRmw(op, access) => fingerprint((op, self.access(access))),
            Op::CmpXchg { access, failure } => fingerprint((failure, self.access(access))),
            &Op::Fence(atomic) => self.access(&ir::Access { align: 0, atomic: Some(atomic) }),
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
        if inst.metadata.0.is_empty() {
            hash
        } else {
            hash.wrapping_add(self.metadata(&inst.metadata))
        }
    }

    pub fn inst_with_operands(&mut self, function: FuncId, inst: InstId) -> u64 {
        let function = &self.module.functions[function];
        self.forget_nodes();
        let operands = function[inst].operands.iter().filter_map(|operand| operand.as_inst());
        operands.chain([inst]).fold(0, |hash, inst| fingerprint((hash, self.inst(&function[inst]))))
    }

    pub fn function(&mut self, id: FuncId) -> Outline {
        let function = &self.module.functions[id];
        self.forget_nodes();
        let data = [function.prefix, function.prologue, function.personality];
        let header = fingerprint((
            self.ty(function.signature),
            self.attr_list(&function.attrs),
            self.symbol(id.into()),
            self.convention(function.conv),
            data.map(|data| data.map(|data| self.constant(data))),
        ));
        // The blocks in the order in which edges lead to them, which is blind to their layout.
        let mut block_numbers = vec![0; function.blocks.len()];
        let mut blocks: Vec<_> = function.entry().map(|entry| (entry, 0)).into_iter().collect();
        let mut insts = vec![(0u32, 0); function.insts.len()];
        let (mut next, mut number) = (0, 0);
        while let Some(&(block, _)) = blocks.get(next) {
            next += 1;
            for &id in &function[block].insts {
                number += 1;
                insts[id.index()] = (number, self.inst(&function[id]));
            }
            for &to in function.successors(block) {
                if block_numbers[to.index()] == 0 {
                    block_numbers[to.index()] = blocks.len();
                    blocks.push((to, 0));
                }
            }
        }
        let mut wiring = Vec::with_capacity(blocks.len());
        for (block, print) in &mut blocks {
            let mut body = FxHasher::default();
            for &id in &function[*block].insts {
                let inst = &function[id];
                *print = fingerprint((*print, insts[id.index()].1));
                for operand in inst.operands.iter().filter_map(|operand| operand.as_inst()) {
                    let (number, made) = insts[operand.index()];
                    number.hash(&mut body);
                    *print = fingerprint((*print, if inst.is_phi() { 0 } else { made }));
                }
                inst.blocks.iter().for_each(|to| block_numbers[to.index()].hash(&mut body));
            }
            print.hash(&mut body);
            wiring.push(body.finish());
        }
        Outline { header, blocks, wiring }
    }

    fn symbol(&mut self, global: GlobalId) -> u64 {
        let symbol = self.module.symbol(global);
        let metadata = self.metadata(&symbol.metadata);
        fingerprint((
            symbol.linkage,
            symbol.align,
            symbol.address_space,
            symbol.visibility,
            symbol.thread_local.is_some(),
            metadata,
        ))
    }

    pub fn data(&mut self, global: GlobalId) -> u64 {
        let module = self.module;
        self.forget_nodes();
        let (init, flags) = match global {
            GlobalId::Variable(id) => {
                let variable = &module.variables[id];
                (variable.init, [variable.constant, variable.externally_initialized])
            }
            GlobalId::Alias(id) => (Some(module.aliases[id].target), [module.aliases[id].ifunc; 2]),
            GlobalId::Function(_) => (None, [false; 2]),
        };
        fingerprint((
            discriminant(&global),
            init.map(|init| self.constant(init)),
            flags,
            self.symbol(global),
        ))
    }
}
