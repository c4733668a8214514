//! Metadata nodes, attachments and debug records.

use std::collections::hash_map::Entry;

use super::lexer::Kind;
use super::parser::{Parser, Result};
use crate::{
    Attachments, DebugOperand, DebugRecord, Md, MdBody, MdField, MdId, MdNode, MdValue, Name,
};

impl Parser<'_> {
    /// `!0 = ...`
    pub(super) fn numbered_metadata(&mut self) -> Result<()> {
        let token = self.token;
        let id = self.node_reference()?;
        let number = self.number_of(token)?;
        if self.nodes.insert(number, (id, None)).is_some_and(|(_, first_use)| first_use.is_none()) {
            return Err(self.redefined(token));
        }
        self.expect(b'=')?;
        let distinct = self.eat_word("distinct");
        *self.module.ctx.metadata_mut(id) = MdNode { distinct, body: self.node_body()? };
        Ok(())
    }

    /// `!name = !{...}`. A name that comes again is printed again, and LLVM joins the lists.
    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let token = self.advance();
        let name = self.intern(token);
        self.expect(b'=')?;
        self.expect(b'!')?;
        self.expect(b'{')?;
        let mut nodes = Vec::new();
        self.list(b'}', |parser| parser.node().map(|node| nodes.push(node)))?;
        self.module.named_metadata.push((name, nodes));
        Ok(())
    }

    fn node_reference(&mut self) -> Result<MdId> {
        let token = self.advance();
        Ok(match self.nodes.entry(self.number_of(token)?) {
            Entry::Occupied(entry) => entry.get().0,
            Entry::Vacant(entry) => {
                entry.insert((self.module.ctx.tuple(Vec::new()), Some(token))).0
            }
        })
    }

    fn node(&mut self) -> Result<MdId> {
        if self.token.kind == Kind::MetadataNumber {
            return self.node_reference();
        }
        let body = self.nested(Self::node_body)?;
        Ok(self.module.ctx.add_metadata(MdNode { distinct: false, body }))
    }

    fn node_body(&mut self) -> Result<MdBody> {
        if self.eat(b'!') {
            return self.operand_list().map(MdBody::Tuple);
        }
        let token = self.take(Kind::MetadataName, "a metadata node")?;
        if !token.text.starts_with(b"DI") && token.text != b"GenericDINode" {
            return Err(
                self.error(token, format!("{} is no kind of metadata node", self.quote(token)))
            );
        }
        let (kind, mut fields) = (self.intern(token), Vec::new());
        self.expect(b'(')?;
        self.list(b')', |parser| parser.field().map(|field| fields.push(field)))?;
        Ok(MdBody::Specialized { kind, fields })
    }

    fn operand_list(&mut self) -> Result<Vec<Md>> {
        let mut operands = Vec::new();
        self.expect(b'{')?;
        self.list(b'}', |parser| parser.metadata().map(|operand| operands.push(operand)))?;
        Ok(operands)
    }

    fn field(&mut self) -> Result<MdField> {
        let key = (self.token.kind == Kind::Label)
            .then(|| self.advance())
            .map(|token| self.intern(token));
        let value = match self.token.kind {
            Kind::String => MdValue::String(self.string()?),
            Kind::Punct(b'{') if key.is_some_and(|key| self.module.ctx[key] == "operands") => {
                MdValue::List(self.operand_list()?)
            }
            Kind::Integer | Kind::Word if self.word != "null" && !self.at_type() => {
                let first = self.advance();
                while self.eat(b'|') {
                    if !matches!(self.token.kind, Kind::Integer | Kind::Word) {
                        return Err(self.expected("a flag"));
                    }
                    self.advance();
                }
                MdValue::Text(self.intern_since(first))
            }
            _ => MdValue::Md(self.metadata()?),
        };
        Ok(MdField { key, value })
    }

    pub(super) fn metadata(&mut self) -> Result<Md> {
        let kind = self.token.kind;
        match kind {
            Kind::Punct(b'!') if self.peek().kind == Kind::String => {
                self.advance();
                self.string().map(Md::String)
            }
            Kind::MetadataNumber | Kind::MetadataName | Kind::Punct(b'!') => {
                self.node().map(Md::Node)
            }
            _ if self.eat_word("null") => Ok(Md::Null),
            _ => self.typed_constant().map(Md::Const),
        }
    }

    /// `!kind !node`
    pub(super) fn attachment(&mut self) -> Result<(Name, MdId)> {
        let token = self.take(Kind::MetadataName, "metadata, such as `!dbg !0`")?;
        Ok((self.intern(token), self.node()?))
    }

    /// The attachments after an instruction, each behind a comma.
    pub(super) fn trailing_attachments(&mut self, attachments: &mut Attachments) -> Result<()> {
        while self.eat(b',') {
            let (kind, node) = self.attachment()?;
            attachments.set(kind, node);
        }
        Ok(())
    }

    /// `#dbg_value(...)`
    pub(super) fn debug_record(&mut self) -> Result<DebugRecord> {
        let token = self.advance();
        let wanted = match token.text {
            b"dbg_label" => 2,
            b"dbg_value" | b"dbg_declare" | b"dbg_declare_value" => 4,
            b"dbg_assign" => 7,
            _ => {
                return Err(
                    self.error(token, format!("{} is no kind of debug record", self.quote(token)))
                );
            }
        };
        let mut operands = Vec::with_capacity(wanted);
        self.expect(b'(')?;
        self.list(b')', |parser| parser.debug_operand().map(|operand| operands.push(operand)))?;
        if operands.len() != wanted {
            return Err(
                self.error_since(token, format!("{} takes {wanted} operands", self.quote(token)))
            );
        }
        Ok(DebugRecord { kind: self.intern(token), operands })
    }

    fn debug_operand(&mut self) -> Result<DebugOperand> {
        match self.token.kind {
            Kind::MetadataName if self.token.text == b"DIArgList" => {
                self.advance();
                let mut values = Vec::new();
                self.expect(b'(')?;
                self.list(b')', |parser| {
                    parser.typed_value().map(|(_, value)| values.push(value))
                })?;
                Ok(DebugOperand::ArgList(values))
            }
            Kind::MetadataNumber | Kind::MetadataName | Kind::Punct(b'!') => {
                self.metadata().map(DebugOperand::Md)
            }
            _ => self.typed_value().map(|(_, value)| DebugOperand::Value(value)),
        }
    }

    /// The rest of a call to `@llvm.dbg.*`, from its callee on, as the record that it has become.
    /// One that LLVM would drop gives none.
    pub(super) fn debug_call(&mut self) -> Result<Option<DebugRecord>> {
        let callee = self.advance();
        let (mut operands, mut has_offset) = (Vec::new(), false);
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.eat_word("metadata") {
                operands.push(parser.debug_operand()?);
            } else {
                let offset = parser.typed_constant()?;
                has_offset = !parser.module.ctx.is_zero(offset);
            }
            Ok(())
        })?;
        self.function_attributes()?;
        let mut attachments = Attachments::default();
        self.trailing_attachments(&mut attachments)?;

        let (kind, wanted) = match callee.text {
            b"llvm.dbg.label" => ("dbg_label", 1),
            b"llvm.dbg.declare" => ("dbg_declare", 3),
            b"llvm.dbg.assign" => ("dbg_assign", 6),
            _ => ("dbg_value", 3),
        };
        if operands.len() != wanted {
            return Err(self.error(
                callee,
                format!("{} takes {wanted} metadata arguments", self.quote(callee)),
            ));
        }
        let Some(location) = attachments.get(Name::DBG).filter(|_| !has_offset) else {
            return Ok(None);
        };
        if callee.text == b"llvm.dbg.addr" {
            operands[2] = DebugOperand::Md(self.dereferencing_expression());
        }
        operands.push(DebugOperand::Md(Md::Node(location)));
        Ok(Some(DebugRecord { kind: self.module.ctx.intern_name(kind), operands }))
    }

    fn dereferencing_expression(&mut self) -> Md {
        let ctx = &mut self.module.ctx;
        let fields =
            vec![MdField { key: None, value: MdValue::Text(ctx.intern_name("DW_OP_deref")) }];
        let body = MdBody::Specialized { kind: ctx.intern_name("DIExpression"), fields };
        Md::Node(ctx.add_metadata(MdNode { distinct: false, body }))
    }
}
