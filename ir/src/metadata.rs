//! Metadata nodes, their attachments, and debug records.

use thin_vec::ThinVec;

use crate::{ConstId, Context, MdId, Name, Value};

/// An operand of a metadata node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Md {
    Null,
    String(Name),
    Const(ConstId),
    Node(MdId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MdNode {
    pub distinct: bool,
    pub body: MdBody,
}

impl MdNode {
    /// The operands of a tuple, or those in the fields of a specialized node.
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Md> {
        let (operands, fields) = match &mut self.body {
            MdBody::Tuple(operands) => (operands.as_mut_slice(), &mut [][..]),
            MdBody::Specialized { fields, .. } => (&mut [][..], fields.as_mut_slice()),
        };
        operands.iter_mut().chain(fields.iter_mut().flat_map(|field| match &mut field.value {
            MdValue::Md(operand) => std::slice::from_mut(operand),
            MdValue::List(operands) => operands,
            MdValue::String(_) | MdValue::Text(_) => &mut [],
        }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MdBody {
    /// `!{...}`
    Tuple(Vec<Md>),
    /// `!DILocation(...)` and its kin. The fields are kept, not understood.
    Specialized { kind: Name, fields: Vec<MdField> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MdField {
    /// `None` for the operations of a `!DIExpression`.
    pub key: Option<Name>,
    pub value: MdValue,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MdValue {
    Md(Md),
    /// A quoted string, unescaped.
    String(Name),
    /// A number, keyword or set of flags, as its text.
    Text(Name),
    /// `{...}`
    List(Vec<Md>),
}

/// The metadata attached to an instruction or global, by kind. A global may have a kind many times.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attachments(pub ThinVec<(Name, MdId)>);

impl Attachments {
    pub fn get(&self, kind: Name) -> Option<MdId> {
        self.0.iter().find(|entry| entry.0 == kind).map(|entry| entry.1)
    }

    pub fn set(&mut self, kind: Name, node: MdId) {
        match self.0.iter_mut().find(|entry| entry.0 == kind) {
            Some(entry) => entry.1 = node,
            None => self.0.push((kind, node)),
        }
    }

    pub fn remove(&mut self, kind: Name) {
        self.0.retain(|entry| entry.0 != kind);
    }
}

/// `#dbg_value(...)` and its kin. Its values are not uses: one that is gone prints as poison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    /// The keyword without its `#`: `dbg_value`.
    pub kind: Name,
    pub operands: Vec<DebugOperand>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DebugOperand {
    Md(Md),
    Value(Value),
    /// `!DIArgList(...)`
    ArgList(Vec<Value>),
}

impl DebugRecord {
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.operands.iter_mut().flat_map(|operand| match operand {
            DebugOperand::Md(_) => &mut [],
            DebugOperand::Value(value) => std::slice::from_mut(value),
            DebugOperand::ArgList(values) => values.as_mut_slice(),
        })
    }
}

impl Context {
    /// Adds the node `!{operands}`.
    pub fn tuple(&mut self, operands: Vec<Md>) -> MdId {
        self.add_metadata(MdNode { distinct: false, body: MdBody::Tuple(operands) })
    }

    /// The operands of a tuple; none for a specialized node.
    pub fn tuple_operands(&self, node: MdId) -> &[Md] {
        if let MdBody::Tuple(operands) = &self[node].body { operands } else { &[] }
    }

    /// The operands that follow the string `tag` at the start of a tuple, as in `!{!"VP", ...}`.
    pub fn tagged_operands(&self, node: MdId, tag: &str) -> Option<&[Md]> {
        match self.tuple_operands(node) {
            [Md::String(first), rest @ ..] if self[*first] == tag => Some(rest),
            _ => None,
        }
    }

    /// The value of an operand that is an integer constant, zero-extended, if it fits.
    pub fn md_u64(&self, operand: Md) -> Option<u64> {
        if let Md::Const(constant) = operand { self.as_u64(constant) } else { None }
    }
}
