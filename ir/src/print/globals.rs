//! The top level of a module.

use super::Printer;
use super::locals::Slot;
use crate::{AliasId, Constant, FuncId, Function, Linkage, Op, Symbol, Value, VarId};

impl Printer<'_> {
    pub(super) fn whole_module(&mut self) {
        let module = self.module;
        if let Some(name) = module.source_filename {
            self.put("source_filename = ").string(name).put("\n");
        }
        if !module.layout.text().is_empty() {
            self.out.put("target datalayout = ").string(module.layout.text().as_bytes()).put("\n");
        }
        if let Some(triple) = module.triple {
            self.put("target triple = ").string(triple).put("\n");
        }
        self.section(&module.asm, |printer, &line| _ = printer.put("module asm ").string(line));
        self.section(module.ctx.named_types(), |printer, (ty, body)| {
            printer.ty(ty).put(" = type ");
            match body {
                Some(body) => printer.out.struct_body(printer.ctx, body),
                None => printer.out.put("opaque"),
            };
        });
        self.section(&module.comdats, |printer, comdat| {
            printer
                .out
                .put("$")
                .name(&module.ctx[comdat.name])
                .put(" = comdat ")
                .put(&module.ctx[comdat.selection]);
        });
        self.section(module.variables.ids(), Self::variable);
        self.section(module.aliases.ids(), Self::alias);
        for id in module.functions.ids() {
            self.blank_line();
            self.function(id);
        }
        self.debug_intrinsic_declarations();
        self.attribute_groups();
        self.metadata_definitions();
        if self.out.0.is_empty() {
            // Text with nothing in it is taken for a tool's failure, so an empty module says this much.
            self.put("source_filename = \"<empty>\"\n");
        }
    }

    fn blank_line(&mut self) {
        if !self.out.0.is_empty() {
            self.put("\n");
        }
    }

    /// A line for each item, after a blank one.
    fn section<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.blank_line();
            }
            write(self, item);
            self.put("\n");
        }
    }

    /// From linkage to DLL storage, each with a space before it.
    fn linkage(&mut self, symbol: &Symbol) {
        if symbol.linkage != Linkage::External {
            self.put(" ").put(symbol.linkage.keyword());
        }
        if symbol.dso_local && !symbol.linkage.is_local() {
            self.put(" dso_local");
        }
        if let Some(visibility) = symbol.visibility {
            self.put(" ").put(visibility.keyword());
        }
        for text in [symbol.dll_storage, symbol.thread_local].into_iter().flatten() {
            self.put(" ").verbatim(text);
        }
    }

    fn unnamed_addr(&mut self, symbol: &Symbol) {
        if let Some(unnamed_addr) = symbol.unnamed_addr {
            self.put(" ").put(unnamed_addr.keyword());
        }
    }

    fn placement(&mut self, symbol: &Symbol, separator: &str) {
        for (keyword, name) in [("section ", symbol.section), ("partition ", symbol.partition)] {
            if let Some(name) = name {
                self.put(separator).put(keyword).string(name);
            }
        }
        if let Some(comdat) = symbol.comdat {
            self.put(separator).put("comdat");
            if symbol.name != Some(comdat) {
                self.out.put("($").name(&self.ctx[comdat]).put(")");
            }
        }
        if let Some(align) = symbol.align {
            self.out.put(separator).put("align ").number(align);
        }
    }

    pub(super) fn variable(&mut self, id: VarId) {
        let variable = &self.module.variables[id];
        let symbol = &variable.symbol;
        self.global_name(id.into());
        self.put(if variable.init.is_none() && symbol.linkage == Linkage::External {
            " = external"
        } else {
            " ="
        });
        self.linkage(symbol);
        self.unnamed_addr(symbol);
        if symbol.address_space != 0 {
            self.out.address_space(symbol.address_space);
        }
        if variable.externally_initialized {
            self.put(" externally_initialized");
        }
        self.put(if variable.constant { " constant " } else { " global " }).ty(variable.ty);
        if let Some(init) = variable.init {
            self.put(" ").constant(init);
        }
        variable.clauses.iter().for_each(|&clause| _ = self.put(", ").verbatim(clause));
        self.placement(symbol, ", ");
        self.attachments(&symbol.metadata, ", ");
        self.function_attributes(variable.attrs);
    }

    pub(super) fn alias(&mut self, id: AliasId) {
        let alias = &self.module.aliases[id];
        self.global_name(id.into());
        self.put(" =").linkage(&alias.symbol);
        self.unnamed_addr(&alias.symbol);
        self.put(if alias.ifunc { " ifunc " } else { " alias " }).ty(alias.ty).put(", ");
        match &self.ctx[alias.target].kind {
            // LLVM reads these only without their type.
            Constant::Expr(expr) if matches!(expr.op, Op::Cast(_) | Op::Gep { .. }) => {
                self.constant(alias.target);
            }
            _ => self.typed_constant(alias.target),
        }
        self.placement(&alias.symbol, ", ");
        self.attachments(&alias.symbol.metadata, ", ");
    }

    pub(super) fn function(&mut self, id: FuncId) {
        let function = &self.module.functions[id];
        self.locals.enter(self.ctx, function);
        if function.is_declaration() {
            self.put("declare").attachments(&function.symbol.metadata, " ");
            self.function_header(id, function);
            self.put("\n");
            return;
        }
        self.put("define").function_header(id, function);
        self.attachments(&function.symbol.metadata, " ");
        self.put(" {\n");
        for (index, &block) in function.layout.iter().enumerate() {
            let slot = self.locals.block(block);
            if index > 0 || !matches!(slot, Slot::Number(_)) {
                self.out.put(if index > 0 { "\n" } else { "" }).slot(self.ctx, slot).put(":\n");
            }
            for &inst in &function[block].insts {
                if !self.is_excerpt() {
                    function[inst].debug.iter().for_each(|record| self.debug_record(record));
                }
                self.put("  ").instruction(inst);
                self.put("\n");
            }
        }
        self.put("}\n");
    }

    fn function_header(&mut self, id: FuncId, function: &Function) {
        let symbol = &function.symbol;
        self.linkage(symbol);
        self.calling_convention(function.conv)
            .attributes(function.attrs.result)
            .put(" ")
            .ty(function.result)
            .put(" ");
        self.global_name(id.into());
        self.put("(").list(function.params.iter().enumerate(), |printer, (index, param)| {
            printer.ty(param.ty).attributes(function.attrs.param(index));
            if !function.is_declaration() {
                printer.put(" ").value(Value::Arg(index as u32));
            }
        });
        let variadic =
            self.ctx.signature(function.signature).is_some_and(|signature| signature.variadic);
        self.out.ellipsis(variadic, function.params.is_empty()).put(")");
        self.unnamed_addr(symbol);
        if symbol.address_space != 0 || self.module.layout.program_address_space() != 0 {
            self.out.address_space(symbol.address_space);
        }
        self.function_attributes(function.attrs.function);
        self.placement(symbol, " ");
        if let Some(gc) = function.gc {
            self.put(" gc ").string(gc);
        }
        let data = [
            (" prefix ", function.prefix),
            (" prologue ", function.prologue),
            (" personality ", function.personality),
        ];
        for (keyword, constant) in data {
            if let Some(constant) = constant {
                self.put(keyword).typed_constant(constant);
            }
        }
    }
}
