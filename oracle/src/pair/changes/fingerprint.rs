//! Hashes of definitions that mean the same in both modules, whatever their ids.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use ir::{
    Attr, AttrList, AttrsId, ConstId, Constant, EntityRef, Function, GlobalId, Inst, InstId, Md,
    Module, Name, Op, Type, TypeId, Value,
};
use rustc_hash::FxHasher;

pub(super) struct Outline {
    pub whole: u64,
    /// In layout order, and blind to which instructions and blocks the operands are.
    pub blocks: Vec<u64>,
}

pub(super) struct Fingerprints<'m> {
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
    pub fn new(module: &'m Module) -> Self {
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

    pub fn function(&mut self, function: &Function) -> Outline {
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

    pub fn data(&mut self, global: GlobalId) -> u64 {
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
