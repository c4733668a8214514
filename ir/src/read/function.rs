//! The bodies of functions: blocks, and the names of local values.

use std::collections::hash_map::Entry;

use cranelift_entity::{EntityRef, PrimaryMap};

use super::lexer::{Kind, Token};
use super::parser::{Key, KeyMap, Parser, Result};
use crate::{
    Block, BlockId, Constant, DebugRecord, FuncId, Function, Inst, InstId, Name, Pos, TypeId, Value,
};

/// Until its definition is known, the `n`th forward reference is the instruction `FORWARD + n`.
const FORWARD: usize = 1 << 31;

/// The blocks of one function by name. A block has its id from its first mention on.
#[derive(Default)]
pub(super) struct Labels<'a> {
    ids: KeyMap<BlockId>,
    /// The first mention of each block that has no definition yet.
    undefined: PrimaryMap<BlockId, Option<Token<'a>>>,
}

impl<'a> Labels<'a> {
    fn mention(&mut self, key: Key, token: Token<'a>) -> BlockId {
        *self.ids.entry(key).or_insert_with(|| self.undefined.push(Some(token)))
    }

    pub(super) fn first_undefined(&self) -> Option<Token<'a>> {
        self.undefined.values().find_map(|&token| token)
    }
}

/// What is known of the function that is being read.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub(super) function: Option<FuncId>,
    /// The id that the instruction being read will get.
    pub(super) next_inst: usize,
    /// The records that wait for the next instruction.
    pub(super) records: Vec<DebugRecord>,
    values: KeyMap<(TypeId, Value)>,
    labels: Labels<'a>,
    forward: Vec<(Key, TypeId, Token<'a>)>,
    next_number: u32,
}

impl<'a> Parser<'a> {
    pub(super) fn body(
        &mut self,
        id: FuncId,
        function: &mut Function,
        params: &[Option<Token<'a>>],
    ) -> Result<()> {
        let labels = self.labels.as_mut().and_then(|labels| labels.remove(&id)).unwrap_or_default();
        self.scope = Scope { function: Some(id), labels, ..Scope::default() };
        for (index, (param, &token)) in function.params.iter_mut().zip(params).enumerate() {
            param.name = self.define_value(token, param.ty, Value::Arg(index as u32))?;
        }
        if !self.eat(b'{') {
            return Err(self.expected("an attribute or the `{` of the function's body"));
        }
        self.block(function)?;
        while !self.eat(b'}') {
            if self.word == "uselistorder" {
                self.skip_use_list_order()?;
            } else {
                self.block(function)?;
            }
        }
        self.resolve_forward_references(function)?;
        let labels = std::mem::take(&mut self.scope).labels;
        if let Some(kept) = &mut self.labels {
            kept.insert(id, labels);
        }
        Ok(())
    }

    fn block(&mut self, function: &mut Function) -> Result<()> {
        let first = self.token;
        let label = matches!(first.kind, Kind::Label | Kind::LabelNumber).then(|| self.advance());
        let key = self.defining_key(label)?;
        let id = self.scope.labels.mention(key, first);
        if self.scope.labels.undefined[id].take().is_none() || self.scope.values.contains_key(&key)
        {
            return Err(self.redefined(first));
        }
        let first_inst = function.insts.len();
        loop {
            self.scope.next_inst = function.insts.len();
            if let Some(inst) = self.statement()? {
                let ends_block = inst.is_terminator();
                function.insts.push(inst);
                if ends_block {
                    break;
                }
            }
        }
        while function.blocks.len() <= id.index() {
            function.create_block(None);
        }
        function[id] = Block {
            name: key.name(),
            insts: (first_inst..function.insts.len()).map(InstId::new).collect(),
        };
        function.layout.push(id);
        Ok(())
    }

    /// An instruction with its name and attachments, or else a debug record.
    fn statement(&mut self) -> Result<Option<Inst>> {
        let first = self.token;
        let name = match first.kind {
            Kind::Record => {
                let record = self.debug_record()?;
                self.scope.records.push(record);
                return Ok(None);
            }
            Kind::Local | Kind::LocalNumber => {
                self.advance();
                self.expect(b'=')?;
                Some(first)
            }
            Kind::Label | Kind::LabelNumber | Kind::Punct(b'}') => {
                return Err(self
                    .expected("an instruction")
                    .with_help("a block must end in a terminator, such as `br` or `ret`"));
            }
            _ => None,
        };
        let Some(mut inst) = self.instruction()? else { return Ok(None) };
        self.trailing_attachments(&mut inst.metadata)?;
        inst.pos = Pos::at(first.start as usize);
        if !self.scope.records.is_empty() && !inst.is_phi() {
            inst.debug = self.scope.records.drain(..).collect();
        }
        if inst.ty != TypeId::VOID {
            inst.name =
                self.define_value(name, inst.ty, Value::Inst(InstId::new(self.scope.next_inst)))?;
        } else if name.is_some() {
            return Err(self.error(first, "an instruction without a result cannot have a name"));
        }
        Ok(Some(inst))
    }

    /// The name or number that a definition gets. Numbers must rise, but may leave gaps.
    fn defining_key(&mut self, token: Option<Token<'_>>) -> Result<Key> {
        let next = self.scope.next_number;
        let number = match token.map(|token| self.key(token)).transpose()? {
            None | Some(Key::Name(Name::EMPTY)) => next,
            Some(Key::Number(number)) if number >= next => number,
            Some(Key::Number(_)) => {
                return Err(self
                    .error(
                        token.unwrap_or(self.token),
                        format!("this must be numbered {next} or higher"),
                    )
                    .with_help(
                        "parameters, blocks and results that have no name all take a number",
                    ));
            }
            Some(key) => return Ok(key),
        };
        self.scope.next_number = number.saturating_add(1);
        Ok(Key::Number(number))
    }

    fn define_value(
        &mut self,
        token: Option<Token<'_>>,
        ty: TypeId,
        value: Value,
    ) -> Result<Option<Name>> {
        let key = self.defining_key(token)?;
        match self.scope.values.entry(key) {
            Entry::Vacant(entry) if !self.scope.labels.ids.contains_key(&key) => {
                entry.insert((ty, value));
                Ok(key.name())
            }
            Entry::Vacant(_) => {
                Err(self.error(token.unwrap_or(self.token), "a block has this name too"))
            }
            Entry::Occupied(_) => Err(self.redefined(token.unwrap_or(self.token))),
        }
    }

    fn resolve_forward_references(&mut self, function: &mut Function) -> Result<()> {
        if let Some(token) = self.scope.labels.first_undefined() {
            return Err(
                self.error(token, format!("the function has no block {}", self.quote(token)))
            );
        }
        let resolve =
            |&(key, ty, token): &(Key, TypeId, Token<'_>)| match self.scope.values.get(&key) {
                Some(&definition) => self.check_type(token, definition, ty),
                None => Err(self.error(token, format!("{} is not defined", self.quote(token)))),
            };
        let values = self.scope.forward.iter().map(resolve).collect::<Result<Vec<Value>>>()?;
        if !values.is_empty() {
            function.map_values(|value| match value {
                Value::Inst(inst) if inst.index() >= FORWARD => values[inst.index() - FORWARD],
                _ => value,
            });
        }
        Ok(())
    }

    fn check_type(
        &self,
        token: Token<'_>,
        (actual, value): (TypeId, Value),
        wanted: TypeId,
    ) -> Result<Value> {
        if actual == wanted {
            return Ok(value);
        }
        Err(self.error(
            token,
            format!("{} is {}, not {}", self.quote(token), self.show(actual), self.show(wanted)),
        ))
    }

    pub(super) fn typed_value(&mut self) -> Result<(TypeId, Value)> {
        let ty = self.ty()?;
        Ok((ty, self.value(ty)?))
    }

    pub(super) fn value(&mut self, ty: TypeId) -> Result<Value> {
        if ty == TypeId::METADATA {
            let operand = self.metadata()?;
            return Ok(self.module.ctx.constant(ty, Constant::Metadata(operand)).into());
        }
        if !matches!(self.token.kind, Kind::Local | Kind::LocalNumber) {
            return self.constant(ty).map(Value::Const);
        }
        let token = self.advance();
        let key = self.key(token)?;
        if let Some(&definition) = self.scope.values.get(&key) {
            return self.check_type(token, definition, ty);
        }
        self.scope.forward.push((key, ty, token));
        Ok(Value::Inst(InstId::new(FORWARD + self.scope.forward.len() - 1)))
    }

    pub(super) fn local_name(&mut self, what: &str) -> Result<Token<'a>> {
        if matches!(self.token.kind, Kind::Local | Kind::LocalNumber) {
            Ok(self.advance())
        } else {
            Err(self.expected(what))
        }
    }

    /// `%block`
    pub(super) fn block_name(&mut self) -> Result<BlockId> {
        let token = self.local_name("a block, such as `%entry`")?;
        let key = self.key(token)?;
        Ok(self.scope.labels.mention(key, token))
    }

    /// `label %block`
    pub(super) fn label(&mut self) -> Result<BlockId> {
        self.expect_word("label")?;
        self.block_name()
    }

    /// The block of a `blockaddress`, whose function may come before, after or around it.
    pub(super) fn addressed_block(
        &mut self,
        function: FuncId,
        token: Token<'a>,
    ) -> Result<BlockId> {
        let key = self.key(token)?;
        Ok(if self.scope.function == Some(function) {
            self.scope.labels.mention(key, token)
        } else {
            self.labels.get_or_insert_default().entry(function).or_default().mention(key, token)
        })
    }
}
