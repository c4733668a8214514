//! Copies globals from one module into another.
//!
//! Ids mean nothing outside their module, so whatever a global refers to is copied with it, once.

mod context;
mod functions;

use bstr::BStr;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Alias, AttrsId, Comdat, ConstId, FuncId, Function, GlobalId, MdId, Module, Name, Symbol,
    TypeId, VarId, Variable,
};
use functions::BlockMap;

/// The same module without what it no longer uses: removed instructions and blocks, and types,
/// comdats, constants and metadata that nothing refers to.
pub fn compact(module: &Module) -> Module {
    let mut compacted = module.empty_like();
    let mut importer = Importer::new(module, &mut compacted);
    importer.import(module.globals(), |_, _| None).expect("names are distinct within a module");
    importer.import_named_metadata();
    compacted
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
    fn import_named_metadata(&mut self) {
        for (name, nodes) in &self.source.named_metadata {
            let entry = (self.name(*name), nodes.iter().map(|&node| self.node(node)).collect());
            self.target.named_metadata.push(entry);
        }
        self.finish_nodes();
    }

    /// What a global of the source has become, if it was imported.
    fn imported(&self, global: GlobalId) -> Option<GlobalId> {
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

    fn variable(&mut self, id: VarId) -> Variable {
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
}
