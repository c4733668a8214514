//! Gives a module typed pointers, for releases up to 14.
//!
//! The result is good only for printing: each pointer type is a [`Type::Other`] that holds its text.
//! Every use says which type it needs, and gets a `bitcast` where the value has another.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::pointees::{Pointees, Term, Var, indexed_type, required_pointee};
use crate::intrinsics::Intrinsic;
use crate::{
    Attr, AttrKind, AttrList, CastOp, ConstData, ConstId, Constant, Context, EntityRef, Flags,
    GlobalId, Md, MdId, Module, Op, StructBody, Type, TypeId,
};

/// Inferred types beyond these limits give way to `i8`.
const MAX_INFERRED_DEPTH: u32 = 8;
const MAX_INFERRED_TEXT: usize = 400;

pub(super) fn lower(source: &Module, release: u8) -> Module {
    let mut module = source.clone();
    let mut lowering = Lowering {
        source,
        ctx: &mut module.ctx,
        release,
        pointees: Pointees::infer(source),
        plain_types: FxHashMap::default(),
        pointers: FxHashMap::default(),
        targets: FxHashMap::default(),
        resolved: FxHashMap::default(),
        contents: FxHashMap::default(),
        constants: FxHashMap::default(),
    };
    for (named, body) in source.ctx.named_types() {
        let body = body.map(|body| lowering.plain_body(body));
        lowering.ctx.define_type(named, body);
    }
    for global in source.globals() {
        let content = lowering.content(global);
        lowering.contents.insert(global, content);
    }
    for (id, variable) in source.variables.iter() {
        let ty = lowering.contents[&id.into()];
        (module.variables[id].ty, module.variables[id].init) =
            (ty, variable.init.map(|init| lowering.constant_as(init, ty)));
    }
    for (id, alias) in source.aliases.iter() {
        let ty = lowering.contents[&id.into()];
        let mut wanted = lowering.pointer(ty, alias.symbol.address_space);
        if alias.ifunc {
            let resolver = lowering.ctx.function_type(wanted, &[], false);
            wanted = lowering.pointer(resolver, 0);
        }
        (module.aliases[id].ty, module.aliases[id].target) =
            (ty, lowering.constant_as(alias.target, wanted));
    }
    for id in source.functions.ids() {
        lowering.function(id, &mut module.functions[id]);
    }
    for id in (0..source.ctx.metadata_count()).map(MdId::new) {
        let mut node = source.ctx[id].clone();
        node.operands_mut().for_each(|operand| *operand = lowering.metadata(*operand));
        *lowering.ctx.metadata_mut(id) = node;
    }
    module
}

pub(super) struct Lowering<'a> {
    pub(super) source: &'a Module,
    /// Starts as a copy of the source's, so the source's ids hold in it.
    pub(super) ctx: &'a mut Context,
    release: u8,
    pub(super) pointees: Pointees<'a>,
    plain_types: FxHashMap<TypeId, TypeId>,
    /// Each typed pointer by its pointee and address space, and the reverse.
    pointers: FxHashMap<(TypeId, u32), TypeId>,
    pub(super) targets: FxHashMap<TypeId, (TypeId, u32)>,
    resolved: FxHashMap<Var, TypeId>,
    pub(super) contents: FxHashMap<GlobalId, TypeId>,
    constants: FxHashMap<ConstId, ConstId>,
}

impl Lowering<'_> {
    pub(super) fn pointer(&mut self, pointee: TypeId, space: u32) -> TypeId {
        *self.pointers.entry((pointee, space)).or_insert_with(|| {
            let space_text =
                if space == 0 { String::new() } else { format!(" addrspace({space})") };
            let text = self
                .ctx
                .intern_name(format!("{}{space_text}*", crate::print_type(self.ctx, pointee)));
            let pointer = self.ctx.intern_type(Type::Other(text));
            self.targets.insert(pointer, (pointee, space));
            pointer
        })
    }

    /// An opaque pointer, or a vector of them, with this pointee.
    pub(super) fn pointing_to(&mut self, opaque: TypeId, pointee: TypeId) -> TypeId {
        let space =
            if let Type::Ptr(space) = self.ctx[self.ctx.scalar_type(opaque)] { space } else { 0 };
        let pointer = self.pointer(pointee, space);
        self.ctx.shaped_like(opaque, pointer)
    }

    /// The type with `i8*` for every pointer.
    pub(super) fn plain(&mut self, ty: TypeId) -> TypeId {
        if let Some(&known) = self.plain_types.get(&ty) {
            return known;
        }
        let plain = match self.ctx[ty].clone() {
            Type::Ptr(space) => self.pointer(TypeId::I8, space),
            Type::Vector { element, .. } => {
                let element = self.plain(element);
                self.ctx.shaped_like(ty, element)
            }
            Type::Array { len, element } => {
                let element = self.plain(element);
                self.ctx.array_type(len, element)
            }
            Type::Struct(body) => {
                let body = self.plain_body(&body);
                self.ctx.intern_type(Type::Struct(body))
            }
            Type::Function(signature) => {
                let (result, params) = (
                    self.plain(signature.result),
                    signature.params.iter().map(|&param| self.plain(param)).collect::<Vec<_>>(),
                );
                self.ctx.function_type(result, &params, signature.variadic)
            }
            _ => ty,
        };
        self.plain_types.insert(ty, plain);
        plain
    }

    fn plain_body(&mut self, body: &StructBody) -> StructBody {
        StructBody {
            fields: body.fields.iter().map(|&field| self.plain(field)).collect(),
            packed: body.packed,
        }
    }

    pub(super) fn resolve(&mut self, var: Var, depth: u32) -> TypeId {
        let (var, term) = self.pointees.find(var);
        let term = term.clone();
        if let Some(&known) = self.resolved.get(&var) {
            return known;
        }
        let ty = match term {
            Term::Unknown | Term::Same(_) => TypeId::I8,
            Term::Plain(ty) => self.plain(ty),
            Term::Pointer { space, pointee } => {
                let fallback = self.pointer(TypeId::I8, space);
                // This is what a cycle finds.
                self.resolved.insert(var, fallback);
                let is_plain = matches!(self.pointees.find(pointee).1, Term::Plain(_));
                let pointee = if is_plain || depth < MAX_INFERRED_DEPTH {
                    self.resolve(pointee, depth + 1)
                } else {
                    TypeId::I8
                };
                let pointer = self.pointer(pointee, space);
                if is_plain
                    || matches!(self.ctx[pointer], Type::Other(text) if self.ctx[text].len() <= MAX_INFERRED_TEXT)
                {
                    pointer
                } else {
                    fallback
                }
            }
            Term::Function { variadic, parts } => {
                let parts: Vec<TypeId> =
                    parts.into_iter().map(|part| self.resolve(part, depth)).collect();
                self.ctx.function_type(parts[0], &parts[1..], variadic)
            }
        };
        self.resolved.insert(var, ty);
        ty
    }

    /// The type of what a global holds. LLVM prescribes some.
    fn content(&mut self, global: GlobalId) -> TypeId {
        let (source, name) = (self.source, self.source.name_of(global));
        let inferred = self.resolve(self.pointees.content(global), 0);
        match (global, self.ctx[inferred].clone()) {
            (_, Type::Array { len, element })
                if name == "llvm.global_ctors" || name == "llvm.global_dtors" =>
            {
                let (mut fields, procedure) = (
                    self.ctx.members(element).to_vec(),
                    self.ctx.function_type(TypeId::VOID, &[], false),
                );
                if let Some(field) = fields.get_mut(1) {
                    *field = self.pointer(procedure, source.layout.program_address_space());
                }
                let entry = self.ctx.struct_type(&fields, false);
                self.ctx.array_type(len, entry)
            }
            (GlobalId::Function(id), Type::Function(signature)) if name.starts_with(b"llvm.") => {
                let (mut result, mut params) = (signature.result, signature.params.to_vec());
                let opaque = |index: usize| source.functions[id].params[index].ty;
                let nothing = self.ctx.struct_type(&[], false);
                match (
                    Intrinsic::find(name).map_or("", |intrinsic| intrinsic.name),
                    &*signature.params,
                ) {
                    ("masked.load", [_, ..]) => params[0] = self.pointing_to(opaque(0), result),
                    ("masked.gather", [_, ..]) => {
                        params[0] = self.pointing_to(opaque(0), self.ctx.scalar_type(result))
                    }
                    ("masked.store", [data, _, ..]) => {
                        params[1] = self.pointing_to(opaque(1), *data)
                    }
                    ("masked.scatter", [data, _, ..]) => {
                        params[1] = self.pointing_to(opaque(1), self.ctx.scalar_type(*data))
                    }
                    ("invariant.start", _) => result = self.pointer(nothing, 0),
                    ("invariant.end", [_, ..]) => params[0] = self.pointer(nothing, 0),
                    _ => {}
                }
                self.ctx.function_type(result, &params, signature.variadic)
            }
            _ => inferred,
        }
    }

    /// The constant with the type that comes naturally to it.
    pub(super) fn constant(&mut self, old: ConstId) -> ConstId {
        if let Some(&known) = self.constants.get(&old) {
            return known;
        }
        let source = &self.source.ctx;
        let ConstData { ty, kind } = &source[old];
        let mut new_type = self.plain(*ty);
        let new_kind = match kind {
            Constant::Aggregate(_) => return self.constant_as(old, new_type),
            Constant::Splat(lane) => {
                Constant::Splat(self.constant_as(*lane, self.ctx.scalar_type(new_type)))
            }
            Constant::Global(global) => {
                new_type =
                    self.pointing_to(*ty, self.contents.get(global).copied().unwrap_or(TypeId::I8));
                kind.clone()
            }
            Constant::Wrapped { keyword, operands } => {
                let global = self.constant(operands[0]);
                new_type = self.ctx[global].ty;
                Constant::Wrapped { keyword: *keyword, operands: [global].into() }
            }
            Constant::Expr(expr) => {
                let mut expr = (**expr).clone();
                let mut wanted: Vec<TypeId> =
                    expr.operands.iter().map(|&operand| self.plain(source[operand].ty)).collect();
                if let Op::Gep { source: element, .. } = &mut expr.op {
                    let member = self.plain(indexed_type(
                        source,
                        *element,
                        expr.operands[1..].iter().copied().map(Some),
                    ));
                    *element = self.plain(*element);
                    (new_type, wanted[0]) = (
                        self.pointing_to(*ty, member),
                        self.pointing_to(source[expr.operands[0]].ty, *element),
                    );
                }
                for (operand, wanted) in expr.operands.iter_mut().zip(wanted) {
                    *operand = if matches!(expr.op, Op::Cast(_)) {
                        self.constant(*operand)
                    } else {
                        self.constant_as(*operand, wanted)
                    };
                }
                Constant::Expr(Arc::new(expr))
            }
            Constant::Metadata(operand) => Constant::Metadata(self.metadata(*operand)),
            _ => kind.clone(),
        };
        let new = self.ctx.constant(new_type, new_kind);
        self.constants.insert(old, new);
        new
    }

    pub(super) fn constant_as(&mut self, old: ConstId, wanted: TypeId) -> ConstId {
        let source = &self.source.ctx;
        match &source[old].kind {
            kind @ (Constant::Zero | Constant::Undef | Constant::Poison) => {
                self.ctx.constant(wanted, kind.clone())
            }
            Constant::Aggregate(elements) => {
                let element = |(&element, index)| {
                    self.constant_as(
                        element,
                        self.ctx.element_type(wanted, index).unwrap_or(wanted),
                    )
                };
                let elements = elements.iter().zip(0..).map(element).collect();
                self.ctx.constant(wanted, Constant::Aggregate(elements))
            }
            Constant::Asm(_) => old,
            _ => match self.constant(old) {
                new if self.ctx[new].ty == wanted => new,
                new => self.ctx.expr(wanted, Op::Cast(CastOp::BitCast), Flags::empty(), &[new]),
            },
        }
    }

    fn metadata(&mut self, operand: Md) -> Md {
        if let Md::Const(constant) = operand { Md::Const(self.constant(constant)) } else { operand }
    }

    pub(super) fn attributes(&mut self, attrs: &AttrList) -> AttrList {
        let source = &self.source.ctx;
        attrs.map_sets(|set| {
            if required_pointee(source, set).is_none() {
                return set;
            }
            let lower = |attr: &Attr| match *attr {
                Attr::Type(AttrKind::StructRet, _) if self.release < 12 => {
                    Attr::Flag(AttrKind::StructRet)
                }
                Attr::Type(AttrKind::InAlloca, _) if self.release < 13 => {
                    Attr::Flag(AttrKind::InAlloca)
                }
                Attr::Type(kind, ty) => Attr::Type(kind, self.plain(ty)),
                _ => attr.clone(),
            };
            let attrs: Vec<Attr> = source[set].iter().map(lower).collect();
            self.ctx.intern_attrs(attrs)
        })
    }
}
