//! Copies globals from one module into another.

use std::sync::Arc;

use bstr::BStr;
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Alias, Attachments, Attr, AttrList, AttrsId, Block, BlockId, Call, CallingConv, Comdat,
    ConstExpr, ConstId, Constant, DebugOperand, FuncId, Function, GlobalId, InlineAsm, Inst,
    InstId, Md, MdBody, MdId, MdValue, Module, Name, Op, Signature, StructBody, Symbol, Type,
    TypeId, Value, Variable,
};

/// The same module without what it no longer uses: removed instructions and blocks, and types,
/// comdats, constants and metadata that nothing refers to.
pub fn compact(module: &Module) -> Module {
    let mut compacted = module.empty_like();
    let mut importer = Importer::new(module, &mut compacted);
    importer.import(module.globals(), |_, _| None).expect("names are distinct within a module");
    importer.import_named_metadata();
    compacted
}

impl Module {
    /// A module for the same target, with the same file name and assembly, and nothing else.
    pub fn empty_like(&self) -> Module {
        let mut module = Module::default();
        let mut copy = |name: Name| module.ctx.intern_name(&self.ctx[name]);
        (module.source_filename, module.triple, module.asm) = (
            self.source_filename.map(&mut copy),
            self.triple.map(&mut copy),
            self.asm.iter().copied().map(copy).collect(),
        );
        module.layout = self.layout.clone();
        module
    }

    /// The given globals and all that their code and initializers lead to, in the module's order.
    /// What only metadata mentions is not included.
    pub fn reachable(&self, roots: impl IntoIterator<Item = GlobalId>) -> Vec<GlobalId> {
        let mut globals: Vec<GlobalId> = roots.into_iter().collect();
        let (mut seen, mut seen_constants, mut constants) =
            (FxHashSet::default(), FxHashSet::default(), Vec::new());
        while let Some(global) = globals.pop() {
            if !self.contains(global) || !seen.insert(global) {
                continue;
            }
            match global {
                GlobalId::Variable(id) => constants.extend(self.variables[id].init),
                GlobalId::Alias(id) => constants.push(self.aliases[id].target),
                GlobalId::Function(id) => {
                    let function = &self.functions[id];
                    constants.extend(
                        [function.prefix, function.prologue, function.personality]
                            .into_iter()
                            .flatten(),
                    );
                    let operands = function.instructions().flat_map(|(_, inst)| &inst.operands);
                    constants.extend(operands.filter_map(|operand| operand.as_const()));
                }
            }
            while let Some(constant) = constants.pop() {
                match &self.ctx[constant].kind {
                    Constant::Global(global) => globals.push(*global),
                    Constant::BlockAddress(function, _) => globals.push((*function).into()),
                    Constant::Metadata(_) => {}
                    kind if !kind.operands().is_empty() && seen_constants.insert(constant) => {
                        constants.extend(kind.operands())
                    }
                    _ => {}
                }
            }
        }
        let mut reached: Vec<GlobalId> = seen.into_iter().collect();
        reached.sort_unstable();
        reached
    }
}

/// A global of the source whose new name the target already has for something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash(pub GlobalId);

/// Takes time in proportion to what it copies, whatever the size of either module.
///
/// Named structs are merged with those of the same name and body, and else get a new name.
pub struct Importer<'a> {
    source: &'a Module,
    target: &'a mut Module,
    globals: FxHashMap<GlobalId, GlobalId>,
    types: FxHashMap<TypeId, TypeId>,
    constants: FxHashMap<ConstId, ConstId>,
    attrs: FxHashMap<AttrsId, AttrsId>,
    nodes: FxHashMap<MdId, MdId>,
    /// Nodes that have their new id but not yet their body. They may form long chains and cycles.
    pending_nodes: Vec<MdId>,
    /// The selection kind of each of the source's comdats, and the names of the target's.
    comdats: Option<(FxHashMap<Name, Name>, FxHashSet<Name>)>,
    addressed_blocks: FxHashMap<FuncId, BlockMap>,
}

type BlockMap = SecondaryMap<BlockId, Option<BlockId>>;

/// Blocks are renumbered in layout order.
fn block_map(function: &Function) -> BlockMap {
    let mut blocks = SecondaryMap::with_capacity(function.blocks.len());
    function
        .layout
        .iter()
        .enumerate()
        .for_each(|(index, &block)| blocks[block] = Some(BlockId::new(index)));
    blocks
}

impl<'a> Importer<'a> {
    pub fn new(source: &'a Module, target: &'a mut Module) -> Self {
        Self {
            source,
            target,
            globals: FxHashMap::default(),
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            attrs: FxHashMap::default(),
            nodes: FxHashMap::default(),
            pending_nodes: Vec::new(),
            comdats: None,
            addressed_blocks: FxHashMap::default(),
        }
    }

    /// Copies `roots` and all that is [reachable](Module::reachable) from them, in the source's order.
    ///
    /// `rename` gets each global with its name, which is empty if it has none, and gives a new name
    /// or `None` to keep it. The new names must differ from each other. A comdat takes the new name
    /// of the global that it is named after. A declaration that the target already has, with the
    /// same name, type and attributes, is shared. Any other name that is taken is a [`Clash`], and
    /// then no global is added.
    pub fn import(
        &mut self,
        roots: impl IntoIterator<Item = GlobalId>,
        mut rename: impl FnMut(GlobalId, &BStr) -> Option<Vec<u8>>,
    ) -> Result<(), Clash> {
        let source = self.source;
        let (mut new, mut shared) = (Vec::new(), Vec::new());
        for global in source.reachable(roots) {
            if self.globals.contains_key(&global) {
                continue;
            }
            let name = match rename(global, source.name_of(global)) {
                Some(text) => {
                    Some(self.target.ctx.intern_name(text)).filter(|&name| name != Name::EMPTY)
                }
                None => self.optional(source.symbol(global).name),
            };
            match name.and_then(|name| self.target.global_named(name)) {
                None => new.push((global, name)),
                Some(existing) if self.is_same_declaration(global, existing) => {
                    shared.push((global, existing))
                }
                Some(_) => return Err(Clash(global)),
            }
        }
        self.globals.extend(shared);
        for &(global, name) in &new {
            self.reserve(global, name);
        }
        for &(global, _) in &new {
            match (global, self.globals[&global]) {
                (GlobalId::Function(old), GlobalId::Function(id)) => {
                    self.target.functions[id] = self.function(old)
                }
                (GlobalId::Variable(old), GlobalId::Variable(id)) => {
                    self.target.variables[id] = self.variable(old)
                }
                (GlobalId::Alias(old), GlobalId::Alias(id)) => {
                    let Alias { ty, target, ifunc, .. } = source.aliases[old];
                    self.target.aliases[id] = Alias {
                        symbol: self.symbol(global),
                        ty: self.ty(ty),
                        target: self.constant(target),
                        ifunc,
                    };
                }
                _ => unreachable!("a global keeps its sort"),
            }
        }
        self.finish_nodes();
        Ok(())
    }

    /// Copies `!llvm.module.flags` and the like. Call it last: globals that are not imported yet become null.
    pub fn import_named_metadata(&mut self) {
        for (name, nodes) in &self.source.named_metadata {
            let entry = (self.name(*name), nodes.iter().map(|&node| self.node(node)).collect());
            self.target.named_metadata.push(entry);
        }
        self.finish_nodes();
    }

    /// What a global of the source has become, if it was imported.
    pub fn imported(&self, global: GlobalId) -> Option<GlobalId> {
        self.globals.get(&global).copied()
    }

    fn is_same_declaration(&mut self, global: GlobalId, existing: GlobalId) -> bool {
        let source = self.source;
        if !source.is_declaration(global) || !self.target.is_declaration(existing) {
            return false;
        }
        let essentials = |symbol: &Symbol| {
            (
                symbol.linkage,
                symbol.address_space,
                symbol.align,
                symbol.unnamed_addr,
                symbol.thread_local.is_some(),
            )
        };
        essentials(source.symbol(global)) == essentials(self.target.symbol(existing))
            && match (global, existing) {
                (GlobalId::Function(old), GlobalId::Function(id)) => {
                    let old = &source.functions[old];
                    let (signature, conv, attrs) =
                        (self.ty(old.signature), self.conv(old.conv), self.attr_list(&old.attrs));
                    let existing = &self.target.functions[id];
                    (signature, conv, &attrs)
                        == (existing.signature, existing.conv, &existing.attrs)
                }
                (GlobalId::Variable(old), GlobalId::Variable(id)) => {
                    let old = &source.variables[old];
                    (self.ty(old.ty), old.constant)
                        == (self.target.variables[id].ty, self.target.variables[id].constant)
                }
                _ => false,
            }
    }

    /// Adds a stand-in, so that every global has its id before any is copied.
    fn reserve(&mut self, global: GlobalId, name: Option<Name>) {
        let symbol = Symbol { name, ..Symbol::default() };
        let id = match global {
            GlobalId::Function(old) => {
                let signature = self.ty(self.source.functions[old].signature);
                self.target.add_function(Function::new(&self.target.ctx, symbol, signature)).into()
            }
            GlobalId::Variable(_) => {
                self.target.add_variable(Variable::new(symbol, TypeId::I8, None)).into()
            }
            GlobalId::Alias(_) => self
                .target
                .add_alias(Alias { symbol, ty: TypeId::I8, target: ConstId::NULL, ifunc: false })
                .into(),
        };
        self.globals.insert(global, id);
    }

    fn name(&mut self, name: Name) -> Name {
        self.target.ctx.intern_name(&self.source.ctx[name])
    }

    fn optional(&mut self, name: Option<Name>) -> Option<Name> {
        name.map(|name| self.name(name))
    }

    fn symbol(&mut self, global: GlobalId) -> Symbol {
        let old = self.source.symbol(global);
        Symbol {
            name: self.target.symbol(self.globals[&global]).name,
            dll_storage: self.optional(old.dll_storage),
            thread_local: self.optional(old.thread_local),
            section: self.optional(old.section),
            partition: self.optional(old.partition),
            comdat: old.comdat.map(|comdat| self.comdat(comdat)),
            metadata: self.attachments(&old.metadata),
            ..*old
        }
    }

    fn comdat(&mut self, old: Name) -> Name {
        let source = self.source;
        let (selections, present) = self.comdats.get_or_insert_with(|| {
            let selections = source.comdats.iter().map(|comdat| (comdat.name, comdat.selection));
            (selections.collect(), self.target.comdats.iter().map(|comdat| comdat.name).collect())
        });
        let namesake = source
            .global_named(old)
            .and_then(|global| self.target.symbol(*self.globals.get(&global)?).name);
        let name = namesake.unwrap_or_else(|| self.target.ctx.intern_name(&source.ctx[old]));
        if let Some(&selection) = selections.get(&old)
            && present.insert(name)
        {
            let selection = self.name(selection);
            self.target.comdats.push(Comdat { name, selection });
        }
        name
    }

    fn variable(&mut self, id: crate::VarId) -> Variable {
        let old = &self.source.variables[id];
        Variable {
            symbol: self.symbol(id.into()),
            ty: self.ty(old.ty),
            init: old.init.map(|init| self.constant(init)),
            attrs: self.attr_set(old.attrs),
            clauses: old.clauses.iter().map(|&clause| self.name(clause)).collect(),
            ..*old
        }
    }

    fn function(&mut self, id: FuncId) -> Function {
        let old = &self.source.functions[id];
        let (symbol, signature) = (self.symbol(id.into()), self.ty(old.signature));
        let mut new = Function::new(&self.target.ctx, symbol, signature);
        (new.conv, new.attrs, new.gc) =
            (self.conv(old.conv), self.attr_list(&old.attrs), self.optional(old.gc));
        [new.prefix, new.prologue, new.personality] = [old.prefix, old.prologue, old.personality]
            .map(|constant| constant.map(|constant| self.constant(constant)));
        for (param, old) in new.params.iter_mut().zip(&old.params) {
            param.name = self.optional(old.name);
        }

        let blocks = block_map(old);
        let mut insts = SecondaryMap::with_capacity(old.insts.len());
        old.inst_ids().enumerate().for_each(|(index, inst)| insts[inst] = Some(InstId::new(index)));
        new.insts.reserve(old.instruction_count());
        for &block in &old.layout {
            let Block { name, insts: members } = &old[block];
            let members = members
                .iter()
                .map(|&inst| new.insts.push(self.inst(old, &old[inst], &insts, &blocks)))
                .collect();
            new.layout.push(new.blocks.push(Block { name: self.optional(*name), insts: members }));
        }
        new
    }

    fn inst(
        &mut self,
        function: &Function,
        old: &Inst,
        insts: &SecondaryMap<InstId, Option<InstId>>,
        blocks: &BlockMap,
    ) -> Inst {
        let mut new = Inst {
            op: self.op(&old.op),
            ty: self.ty(old.ty),
            name: self.optional(old.name),
            debug: old.debug.clone(),
            ..Inst::new(Op::Ret, old.ty, [])
        };
        (new.flags, new.pos, new.metadata) = (old.flags, old.pos, self.attachments(&old.metadata));
        new.blocks =
            old.blocks.iter().map(|&block| blocks[block].unwrap_or(MISSING_BLOCK)).collect();
        let value = |importer: &mut Self, value: Value| match value {
            Value::Arg(_) => value,
            Value::Const(constant) => importer.constant(constant).into(),
            Value::Inst(inst) => insts[inst].map(Value::Inst).unwrap_or_else(|| {
                let ty = importer.ty(function[inst].ty);
                importer.target.ctx.poison(ty).into()
            }),
        };
        new.operands = old.operands.iter().map(|&operand| value(self, operand)).collect();
        for record in &mut new.debug {
            record.kind = self.name(record.kind);
            record.values_mut().for_each(|slot| *slot = value(self, *slot));
            for operand in &mut record.operands {
                if let DebugOperand::Md(operand) = operand {
                    *operand = self.metadata(*operand);
                }
            }
        }
        new
    }

    fn op(&mut self, op: &Op) -> Op {
        let mut op = op.clone();
        match &mut op {
            Op::Alloca { ty, .. } | Op::Gep { source: ty, .. } => *ty = self.ty(*ty),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                let Call { signature, conv, attrs, bundles, .. } = &mut **call;
                (*signature, *conv, *attrs) =
                    (self.ty(*signature), self.conv(*conv), self.attr_list(attrs));
                bundles.iter_mut().for_each(|bundle| bundle.tag = self.name(bundle.tag));
            }
            Op::Load(access)
            | Op::Store(access)
            | Op::CmpXchg { access, .. }
            | Op::AtomicRmw(_, access) => {
                access
                    .atomic
                    .iter_mut()
                    .for_each(|atomic| atomic.scope = self.optional(atomic.scope));
            }
            Op::Fence(atomic) => atomic.scope = self.optional(atomic.scope),
            _ => {}
        }
        op
    }

    fn conv(&mut self, conv: CallingConv) -> CallingConv {
        if let CallingConv::Other(text) = conv { CallingConv::Other(self.name(text)) } else { conv }
    }

    fn ty(&mut self, old: TypeId) -> TypeId {
        if old <= TypeId::TOKEN {
            return old;
        }
        if let Some(&new) = self.types.get(&old) {
            return new;
        }
        let ty = match self.source.ctx[old].clone() {
            Type::Array { len, element } => Type::Array { len, element: self.ty(element) },
            Type::Vector { len, element, scalable } => {
                Type::Vector { len, element: self.ty(element), scalable }
            }
            Type::Struct(body) => Type::Struct(self.struct_body(&body)),
            Type::Named { name, numbered } => self.named_struct(old, name, numbered),
            Type::Function(Signature { result, params, variadic }) => Type::Function(Signature {
                result: self.ty(result),
                params: params.iter().map(|&param| self.ty(param)).collect(),
                variadic,
            }),
            Type::Other(text) => Type::Other(self.name(text)),
            simple => simple,
        };
        let new = self.target.ctx.intern_type(ty);
        self.types.insert(old, new);
        new
    }

    fn struct_body(&mut self, body: &StructBody) -> StructBody {
        StructBody {
            fields: body.fields.iter().map(|&field| self.ty(field)).collect(),
            packed: body.packed,
        }
    }

    fn named_struct(&mut self, old: TypeId, name: Name, numbered: bool) -> Type {
        let source = &self.source.ctx;
        let body = source.struct_body(old).map(|body| self.struct_body(body));
        let mut named = Type::Named { name: self.name(name), numbered };
        let ctx = &mut self.target.ctx;
        loop {
            let id = ctx.intern_type(named.clone());
            match ctx.named_types.get(&id) {
                Some(existing) if *existing == body => return named,
                Some(_) => {
                    let suffix = format!(".{}", ctx.type_count() + id.index());
                    named = Type::Named {
                        name: ctx.intern_name([&source[name], suffix.as_bytes()].concat()),
                        numbered: false,
                    };
                }
                None => {
                    ctx.define_type(id, body);
                    return named;
                }
            }
        }
    }

    fn constant(&mut self, old: ConstId) -> ConstId {
        if let Some(&new) = self.constants.get(&old) {
            return new;
        }
        let source = self.source;
        let data = &source.ctx[old];
        let kind = match &data.kind {
            Constant::Aggregate(elements) => Constant::Aggregate(self.each_constant(elements)),
            Constant::Splat(lane) => Constant::Splat(self.constant(*lane)),
            // Only metadata and debug records can mention a global that is not imported.
            Constant::Global(global) => {
                self.imported(*global).map_or(Constant::Poison, Constant::Global)
            }
            Constant::BlockAddress(function, block) => match self.imported((*function).into()) {
                Some(GlobalId::Function(new)) => {
                    let blocks = self
                        .addressed_blocks
                        .entry(*function)
                        .or_insert_with(|| block_map(&source.functions[*function]));
                    Constant::BlockAddress(new, blocks[*block].unwrap_or(MISSING_BLOCK))
                }
                _ => Constant::BlockAddress(MISSING_FUNCTION, MISSING_BLOCK),
            },
            Constant::Expr(expr) => Constant::Expr(Arc::new(ConstExpr {
                op: self.op(&expr.op),
                flags: expr.flags,
                operands: self.each_constant(&expr.operands),
            })),
            Constant::Wrapped { keyword, operands } => Constant::Wrapped {
                keyword: self.name(*keyword),
                operands: self.each_constant(operands),
            },
            Constant::Asm(asm) => Constant::Asm(Arc::new(InlineAsm {
                keywords: asm.keywords.iter().map(|&keyword| self.name(keyword)).collect(),
                text: self.name(asm.text),
                constraints: self.name(asm.constraints),
            })),
            Constant::Metadata(operand) => Constant::Metadata(self.metadata(*operand)),
            plain => plain.clone(),
        };
        let ty = self.ty(data.ty);
        let new = self.target.ctx.constant(ty, kind);
        self.constants.insert(old, new);
        new
    }

    fn each_constant<List: FromIterator<ConstId>>(&mut self, constants: &[ConstId]) -> List {
        constants.iter().map(|&constant| self.constant(constant)).collect()
    }

    fn attr_list(&mut self, old: &AttrList) -> AttrList {
        old.map_sets(|set| self.attr_set(set))
    }

    fn attr_set(&mut self, old: AttrsId) -> AttrsId {
        if old == AttrsId::EMPTY {
            return old;
        }
        if let Some(&new) = self.attrs.get(&old) {
            return new;
        }
        let source = self.source;
        let copy = |attr: &Attr| match *attr {
            Attr::Type(kind, ty) => Attr::Type(kind, self.ty(ty)),
            Attr::Range(low, high) => Attr::Range(self.constant(low), self.constant(high)),
            Attr::Other(text) => Attr::Other(self.name(text)),
            Attr::String(key, value) => Attr::String(self.name(key), self.name(value)),
            _ => attr.clone(),
        };
        let attrs: Vec<Attr> = source.ctx[old].iter().map(copy).collect();
        let new = self.target.ctx.intern_attrs(attrs);
        self.attrs.insert(old, new);
        new
    }

    fn attachments(&mut self, old: &Attachments) -> Attachments {
        Attachments(old.0.iter().map(|&(kind, node)| (self.name(kind), self.node(node))).collect())
    }

    fn metadata(&mut self, old: Md) -> Md {
        match old {
            Md::Null => Md::Null,
            Md::String(text) => Md::String(self.name(text)),
            Md::Node(node) => Md::Node(self.node(node)),
            Md::Const(constant) => match self.source.ctx.as_global(constant) {
                Some(global) if self.imported(global).is_none() => Md::Null,
                _ => Md::Const(self.constant(constant)),
            },
        }
    }

    fn node(&mut self, old: MdId) -> MdId {
        *self.nodes.entry(old).or_insert_with(|| {
            self.pending_nodes.push(old);
            self.target.ctx.tuple(Vec::new())
        })
    }

    fn finish_nodes(&mut self) {
        while let Some(old) = self.pending_nodes.pop() {
            let mut node = self.source.ctx[old].clone();
            if let MdBody::Specialized { kind, fields } = &mut node.body {
                *kind = self.name(*kind);
                for field in fields {
                    field.key = self.optional(field.key);
                    if let MdValue::String(text) | MdValue::Text(text) = &mut field.value {
                        *text = self.name(*text);
                    }
                }
            }
            node.operands_mut().for_each(|operand| *operand = self.metadata(*operand));
            *self.target.ctx.metadata_mut(self.nodes[&old]) = node;
        }
    }
}

/// What a `blockaddress` of deleted code refers to. No function has such ids.
const MISSING_BLOCK: BlockId = BlockId(u32::MAX - 1);
const MISSING_FUNCTION: FuncId = FuncId(u32::MAX - 1);
