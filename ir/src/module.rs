//! Modules.

use std::collections::HashMap;

use bstr::BStr;

use crate::hash::Neighbourly;
use crate::mangling::starts_with_type;
use crate::{
    Alias, AliasId, Comdat, ConstId, Constant, Context, DataLayout, FuncId, Function, GlobalId,
    Inst, Md, MdId, Name, Symbol, Table, VarId, Variable,
};

/// One translation unit. A clone shares every function and table until it writes to them.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub ctx: Context,
    pub source_filename: Option<Name>,
    pub triple: Option<Name>,
    pub layout: DataLayout,
    /// The lines of `module asm`.
    pub asm: Vec<Name>,
    pub comdats: Vec<Comdat>,
    pub variables: Table<VarId, Variable>,
    pub aliases: Table<AliasId, Alias>,
    pub functions: Table<FuncId, Function>,
    pub named_metadata: Vec<(Name, Vec<MdId>)>,
    symbols: HashMap<Name, GlobalId, Neighbourly>,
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

    /// Adds a function, whose name must be free.
    pub fn add_function(&mut self, function: Function) -> FuncId {
        let id = self.functions.push(function);
        self.register(id.into());
        id
    }

    /// Adds a variable, whose name must be free.
    pub fn add_variable(&mut self, variable: Variable) -> VarId {
        let id = self.variables.push(variable);
        self.register(id.into());
        id
    }

    /// Adds an alias, whose name must be free.
    pub fn add_alias(&mut self, alias: Alias) -> AliasId {
        let id = self.aliases.push(alias);
        self.register(id.into());
        id
    }

    fn register(&mut self, global: GlobalId) {
        if let Some(name) = self.symbol(global).name {
            let taken = self.symbols.insert(name, global);
            assert!(taken.is_none(), "@{} is defined twice", &self.ctx[name]);
        }
    }

    fn unregister(&mut self, global: GlobalId) {
        if let Some(name) = self.symbol(global).name {
            self.symbols.remove(&name);
        }
    }

    /// Removes a global that nothing uses. Metadata may still mention it, and then prints as null.
    pub fn remove(&mut self, global: GlobalId) {
        self.unregister(global);
        match global {
            GlobalId::Function(id) => self.functions.remove(id),
            GlobalId::Variable(id) => self.variables.remove(id),
            GlobalId::Alias(id) => self.aliases.remove(id),
        }
    }

    /// Whether the global has not been removed.
    pub fn contains(&self, global: GlobalId) -> bool {
        match global {
            GlobalId::Function(id) => self.functions.get(id).is_some(),
            GlobalId::Variable(id) => self.variables.get(id).is_some(),
            GlobalId::Alias(id) => self.aliases.get(id).is_some(),
        }
    }

    /// Gives a global a name that is free, or none.
    pub fn rename(&mut self, global: GlobalId, name: Option<Name>) {
        self.unregister(global);
        self.symbol_mut(global).name = name;
        self.register(global);
    }

    /// `base`, with a number after it if a global has that name.
    pub fn fresh_name(&mut self, base: impl AsRef<[u8]>) -> Name {
        let mut text = base.as_ref().to_vec();
        // Counting from the number of globals ever made keeps many requests for one base linear.
        let mut number =
            self.functions.id_limit() + self.variables.id_limit() + self.aliases.id_limit();
        while self.find_global(&text).is_some() {
            text = [base.as_ref(), format!(".{number}").as_bytes()].concat();
            number += 1;
        }
        self.ctx.intern_name(text)
    }

    pub(crate) fn global_named(&self, name: Name) -> Option<GlobalId> {
        self.symbols.get(&name).copied()
    }

    pub fn find_global(&self, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.global_named(self.ctx.find_name(name)?)
    }

    pub fn find_function(&self, name: impl AsRef<[u8]>) -> Option<FuncId> {
        if let GlobalId::Function(id) = self.find_global(name)? { Some(id) } else { None }
    }

    /// Variables, then aliases, then functions: the order in which they are printed.
    pub fn globals(&self) -> impl Iterator<Item = GlobalId> {
        let variables = self.variables.ids().map(GlobalId::from);
        variables
            .chain(self.aliases.ids().map(GlobalId::from))
            .chain(self.functions.ids().map(GlobalId::from))
    }

    pub fn symbol(&self, global: GlobalId) -> &Symbol {
        match global {
            GlobalId::Function(id) => &self.functions[id].symbol,
            GlobalId::Variable(id) => &self.variables[id].symbol,
            GlobalId::Alias(id) => &self.aliases[id].symbol,
        }
    }

    pub fn symbol_mut(&mut self, global: GlobalId) -> &mut Symbol {
        match global {
            GlobalId::Function(id) => &mut self.functions[id].symbol,
            GlobalId::Variable(id) => &mut self.variables[id].symbol,
            GlobalId::Alias(id) => &mut self.aliases[id].symbol,
        }
    }

    /// The global's name without its `@`; empty if it has only a number.
    pub fn name_of(&self, global: impl Into<GlobalId>) -> &BStr {
        &self.ctx[self.symbol(global.into()).name.unwrap_or(Name::EMPTY)]
    }

    pub fn is_declaration(&self, global: GlobalId) -> bool {
        match global {
            GlobalId::Function(id) => self.functions[id].is_declaration(),
            GlobalId::Variable(id) => self.variables[id].init.is_none(),
            GlobalId::Alias(_) => false,
        }
    }

    /// The constant that is the global's address.
    pub fn address_of(&mut self, global: impl Into<GlobalId>) -> ConstId {
        let global = global.into();
        let ty = self.ctx.ptr_type(self.symbol(global).address_space);
        self.ctx.constant(ty, Constant::Global(global))
    }

    /// The function that a call names directly, if the call uses that function's own type.
    #[inline]
    pub fn callee(&self, inst: &Inst) -> Option<FuncId> {
        let call = inst.call()?;
        let GlobalId::Function(id) = self.ctx.as_global(inst.operands[0].as_const()?)? else {
            return None;
        };
        (self.functions[id].signature == call.signature).then_some(id)
    }

    /// Whether the function is the intrinsic `base`, such as `llvm.memcpy`, at any types.
    /// `llvm.memcpy.inline` is not `llvm.memcpy`.
    pub fn is_intrinsic(&self, function: FuncId, base: &str) -> bool {
        match self.name_of(function).strip_prefix(base.as_bytes()) {
            Some([]) => true,
            Some([b'.', suffix @ ..]) => starts_with_type(suffix),
            _ => false,
        }
    }

    /// Whether `!llvm.module.flags` gives `key` a value other than zero.
    pub fn has_flag(&self, key: &str) -> bool {
        let ctx = &self.ctx;
        let lists = self.named_metadata.iter().filter(|entry| ctx[entry.0] == "llvm.module.flags");
        lists.flat_map(|entry| &entry.1).any(|&flag| match *ctx.tuple_operands(flag) {
            [_, Md::String(name), value] => ctx[name] == key && ctx.md_u64(value) != Some(0),
            _ => false,
        })
    }

    pub fn instruction_count(&self) -> usize {
        self.functions.values().map(Function::instruction_count).sum()
    }
}
