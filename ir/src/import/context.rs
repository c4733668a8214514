//! What the context holds: types, constants, attributes and metadata. Each is copied once.

use std::sync::Arc;

use cranelift_entity::EntityRef;

use super::Importer;
use crate::{
    Attachments, Attr, AttrList, AttrsId, ConstExpr, ConstId, Constant, InlineAsm, Md, MdBody,
    MdId, MdValue, Name, Signature, StructBody, Type, TypeId,
};

impl Importer<'_> {
    pub(super) fn ty(&mut self, old: TypeId) -> TypeId {
        // These have the same id in every module.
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

    pub(super) fn constant(&mut self, old: ConstId) -> ConstId {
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
            Constant::BlockAddress(function, block) => self.block_address(*function, *block),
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

    pub(super) fn attr_list(&mut self, old: &AttrList) -> AttrList {
        old.map_sets(|set| self.attr_set(set))
    }

    pub(super) fn attr_set(&mut self, old: AttrsId) -> AttrsId {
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

    pub(super) fn attachments(&mut self, old: &Attachments) -> Attachments {
        Attachments(old.0.iter().map(|&(kind, node)| (self.name(kind), self.node(node))).collect())
    }

    pub(super) fn metadata(&mut self, old: Md) -> Md {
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

    pub(super) fn node(&mut self, old: MdId) -> MdId {
        *self.nodes.entry(old).or_insert_with(|| {
            self.pending_nodes.push(old);
            self.target.ctx.tuple(Vec::new())
        })
    }

    pub(super) fn finish_nodes(&mut self) {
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
