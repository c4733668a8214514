//! Metadata and debug records. Only nodes that something refers to are printed.

use super::Printer;
use super::locals::Slot;
use crate::read::is_name_byte;
use crate::support::Support;
use crate::{
    Attachments, ConstId, Constant, DebugOperand, DebugRecord, Md, MdBody, MdId, MdValue, Name,
    TypeId, Value,
};

impl Printer<'_> {
    /// `!name`
    fn metadata_name(&mut self, name: Name) -> &mut Self {
        let text = &self.ctx[name];
        let (first, rest) = text.split_at(text.len().min(1));
        self.out
            .put("!")
            .escaped(first, |byte| is_name_byte(byte) && !byte.is_ascii_digit())
            .escaped(rest, is_name_byte);
        self
    }

    pub(super) fn attachments(&mut self, attachments: &Attachments, separator: &str) {
        for &(kind, node) in &attachments.0 {
            // In an excerpt a number would mean nothing, but a tuple in place does.
            if !self.is_excerpt() {
                self.put(separator).metadata_name(kind).put(" ").node(node);
            } else if let MdBody::Tuple(operands) = &self.ctx[node].body
                && operands.iter().all(|operand| !matches!(operand, Md::Node(_)))
            {
                self.put(separator).metadata_name(kind).put(" ").node_body(node);
            } else if self.ctx.metadata_support(kind) != Support::NoMeaning {
                self.put(separator)
                    .metadata_name(kind)
                    .put(" ")
                    .node_in_place(node, &mut Vec::new());
            }
        }
    }

    /// A tuple with its first levels of tuples in place. `outer` holds those around it.
    fn node_in_place(&mut self, node: MdId, outer: &mut Vec<MdId>) {
        let operands = self.ctx.tuple_operands(node);
        if outer.len() == 3
            || outer.contains(&node)
            || !matches!(self.ctx[node].body, MdBody::Tuple(_))
        {
            self.put("...");
            return;
        }
        outer.push(node);
        self.put("!{").list(operands.iter().take(8), |printer, &operand| match operand {
            Md::Node(inner) => printer.node_in_place(inner, outer),
            _ => printer.metadata(operand),
        });
        self.put(if operands.len() > 8 { ", ...}" } else { "}" });
        outer.pop();
    }

    fn node(&mut self, node: MdId) {
        if let MdBody::Specialized { kind, fields } = &self.ctx[node].body
            && self.ctx[*kind] == "DIExpression"
            && fields.iter().all(|field| matches!(field.value, MdValue::Text(_)))
        {
            return self.node_body(node);
        }
        if self.node_numbers[node] == 0 {
            self.nodes.push(node);
            self.node_numbers[node] = self.nodes.len() as u32;
        }
        self.out.put("!").number(self.node_numbers[node] - 1);
    }

    fn mentions_removed_global(&self, constant: ConstId) -> bool {
        match &self.ctx[constant].kind {
            Constant::Global(global) => !self.module.contains(*global),
            kind => kind.operands().iter().any(|&operand| self.mentions_removed_global(operand)),
        }
    }

    pub(super) fn metadata(&mut self, operand: Md) {
        match operand {
            Md::Const(constant) if !self.mentions_removed_global(constant) => {
                self.typed_constant(constant)
            }
            Md::Null | Md::Const(_) => _ = self.put("null"),
            Md::String(text) => _ = self.put("!").string(text),
            Md::Node(node) => self.node(node),
        }
    }

    fn operand_list(&mut self, operands: &[Md]) {
        self.put("{").list(operands.iter().copied(), Self::metadata).put("}");
    }

    fn node_body(&mut self, node: MdId) {
        match &self.ctx[node].body {
            MdBody::Tuple(operands) => self.put("!").operand_list(operands),
            MdBody::Specialized { kind, fields } => {
                self.metadata_name(*kind).put("(").list(fields, |printer, field| {
                    if let Some(key) = field.key {
                        printer.out.name(&printer.ctx[key]).put(": ");
                    }
                    match &field.value {
                        MdValue::Md(operand) => printer.metadata(*operand),
                        MdValue::String(text) => _ = printer.string(*text),
                        MdValue::Text(text) => _ = printer.verbatim(*text),
                        MdValue::List(operands) => printer.operand_list(operands),
                    }
                });
                self.put(")");
            }
        }
    }

    pub(super) fn metadata_definitions(&mut self) {
        for (index, (name, nodes)) in self.module.named_metadata.iter().enumerate() {
            self.put(if index == 0 { "\n" } else { "" }).metadata_name(*name).put(" = !{");
            self.list(nodes.iter().copied(), Self::node).put("}\n");
        }
        // Printing a node numbers those that it refers to, so the list grows meanwhile.
        let mut number = 0;
        while let Some(&node) = self.nodes.get(number) {
            self.out.put(if number == 0 { "\n!" } else { "!" }).number(number as u64);
            self.put(if self.ctx[node].distinct { " = distinct " } else { " = " }).node_body(node);
            self.put("\n");
            number += 1;
        }
    }

    /// One line: a record, or before release 19 the call that it was.
    pub(super) fn debug_record(&mut self, record: &DebugRecord) {
        if self.dialect.release() >= 19 {
            self.put("    #")
                .verbatim(record.kind)
                .put("(")
                .list(&record.operands, Self::debug_operand)
                .put(")\n");
        } else if let Some((location, operands)) = record.operands.split_last() {
            if !self.debug_intrinsics.contains(&record.kind) {
                self.debug_intrinsics.push(record.kind);
            }
            self.put("  call void ").debug_intrinsic(record.kind).put("(");
            self.list(operands, |printer, operand| printer.put("metadata ").debug_operand(operand));
            self.put("), !dbg ").debug_operand(location);
            self.put("\n");
        }
    }

    fn debug_intrinsic(&mut self, kind: Name) -> &mut Self {
        let kind = &self.ctx[kind];
        self.put("@llvm.dbg.").put(kind.strip_prefix(b"dbg_").unwrap_or(kind))
    }

    pub(super) fn debug_intrinsic_declarations(&mut self) {
        for kind in std::mem::take(&mut self.debug_intrinsics) {
            let arity = match &*self.ctx[kind] {
                b"dbg_label" => 1,
                b"dbg_assign" => 6,
                _ => 3,
            };
            self.put("\ndeclare void ").debug_intrinsic(kind).put("(");
            self.list(0..arity, |printer, _| _ = printer.put("metadata")).put(")\n");
        }
    }

    fn debug_operand(&mut self, operand: &DebugOperand) {
        match operand {
            DebugOperand::Md(operand) => self.metadata(*operand),
            DebugOperand::Value(value) => self.debug_value(*value),
            DebugOperand::ArgList(values) => {
                _ = self.put("!DIArgList(").list(values.iter().copied(), Self::debug_value).put(")")
            }
        }
    }

    fn debug_value(&mut self, value: Value) {
        let is_gone = match value {
            Value::Inst(inst) => self.locals.inst(inst) == Slot::Absent,
            Value::Arg(index) => self.locals.param(index) == Slot::Absent,
            Value::Const(constant) => self.mentions_removed_global(constant),
        };
        if is_gone {
            let ty = self.type_of(value).filter(|&ty| ty != TypeId::VOID).unwrap_or(TypeId::I1);
            let nothing = if self.dialect.release() >= 12 { " poison" } else { " undef" };
            self.ty(ty).put(nothing);
        } else {
            self.typed_value(value);
        }
    }
}
