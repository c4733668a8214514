//! Guesses what each pointer points to, by unification.
//!
//! Old passes see through no casts: a call through a cast is not direct, and a cast global is no
//! global. So pointers that flow into each other get the same pointee wherever they can. A conflict
//! only costs a cast. Pointers inside aggregates and vectors, which cannot be cast, are all `i8*`.

use rustc_hash::FxHashMap;

use crate::{
    Attr, AttrsId, ConstId, Constant, Context, FuncId, Function, GlobalId, Inst, Module, Op, Type,
    TypeId, Value,
};

/// Enough for a function that takes a callback that takes a pointer. Terms may form cycles.
const MAX_UNIFY_DEPTH: u32 = 6;

/// A type that is being inferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Var(usize);

#[derive(Clone)]
pub(super) enum Term {
    Unknown,
    Same(Var),
    /// Any type but a pointer or function.
    Plain(TypeId),
    Pointer {
        space: u32,
        pointee: Var,
    },
    /// The result, then each parameter.
    Function {
        variadic: bool,
        parts: Vec<Var>,
    },
}

pub(super) struct Pointees<'a> {
    module: &'a Module,
    terms: Vec<Term>,
    /// What each global holds.
    contents: FxHashMap<GlobalId, Var>,
    /// The types of the parameters and instructions that are pointers.
    locals: FxHashMap<(FuncId, Value), Var>,
    results: FxHashMap<FuncId, Var>,
}

/// The type in `byval(T)` and its kin, which must be the pointee.
pub(super) fn required_pointee(ctx: &Context, set: AttrsId) -> Option<TypeId> {
    ctx[set].iter().find_map(|attr| if let Attr::Type(_, ty) = *attr { Some(ty) } else { None })
}

/// What the result of a `getelementptr` points to.
pub(super) fn indexed_type(
    ctx: &Context,
    source: TypeId,
    indices: impl Iterator<Item = Option<ConstId>>,
) -> TypeId {
    indices.skip(1).fold(source, |ty, index| {
        let lane = index.map(|index| ctx[index].kind.operands().first().copied().unwrap_or(index));
        ctx.element_type(ty, lane.and_then(|lane| ctx.as_u64(lane)).unwrap_or(0)).unwrap_or(ty)
    })
}

impl<'a> Pointees<'a> {
    pub(super) fn infer(module: &'a Module) -> Self {
        let mut pointees = Self {
            module,
            terms: Vec::new(),
            contents: FxHashMap::default(),
            locals: FxHashMap::default(),
            results: FxHashMap::default(),
        };
        module.globals().for_each(|global| pointees.declare(global));
        for (id, alias) in module.aliases.iter().filter(|(_, alias)| !alias.ifunc) {
            let target = pointees.of_constant(alias.target);
            pointees.point_to(target, pointees.contents[&id.into()]);
        }
        for (id, variable) in module.variables.iter() {
            let init = variable.init.and_then(|init| pointees.of_constant(init));
            pointees.unify(init, Some(pointees.contents[&id.into()]));
        }
        // Earlier constraints win, and what passes look for is the flow of values through calls.
        for constrain in [Self::flow, Self::accesses] {
            for (id, function) in module.functions.iter() {
                function
                    .instructions()
                    .for_each(|(inst, data)| constrain(&mut pointees, id, inst.into(), data));
            }
        }
        pointees
    }

    pub(super) fn content(&self, global: GlobalId) -> Var {
        self.contents[&global]
    }

    pub(super) fn local(&self, function: FuncId, value: Value) -> Option<Var> {
        self.locals.get(&(function, value)).copied()
    }

    /// The variable that stands for all that were unified with this one, and what is known of it.
    pub(super) fn find(&mut self, mut var: Var) -> (Var, &Term) {
        while let Term::Same(next) = self.terms[var.0] {
            if let Term::Same(beyond) = self.terms[next.0] {
                self.terms[var.0] = Term::Same(beyond);
            }
            var = next;
        }
        (var, &self.terms[var.0])
    }

    fn add(&mut self, term: Term) -> Var {
        self.terms.push(term);
        Var(self.terms.len() - 1)
    }

    /// A type whose pointees are still open, or else `i8`.
    fn of_type(&mut self, ty: TypeId, is_open: bool) -> Var {
        let term = match &self.module.ctx[ty] {
            &Type::Ptr(space) => Term::Pointer {
                space,
                pointee: self.add(if is_open { Term::Unknown } else { Term::Plain(TypeId::I8) }),
            },
            Type::Function(signature) => {
                let parts = [signature.result].into_iter().chain(signature.params.iter().copied());
                Term::Function {
                    variadic: signature.variadic,
                    parts: parts.map(|part| self.of_type(part, is_open)).collect(),
                }
            }
            _ => Term::Plain(ty),
        };
        self.add(term)
    }

    /// A pointer of type `ty` to exactly `pointee`.
    fn pointer_to(&mut self, ty: TypeId, pointee: Var) -> Option<Var> {
        let Type::Ptr(space) = self.module.ctx[ty] else { return None };
        Some(self.add(Term::Pointer { space, pointee }))
    }

    fn declare(&mut self, global: GlobalId) {
        let module = self.module;
        let content = match global {
            GlobalId::Variable(id) => self.of_type(module.variables[id].ty, true),
            GlobalId::Alias(id) => match module.aliases[id].ty {
                // No typed pointer can point to these.
                TypeId::LABEL | TypeId::METADATA | TypeId::TOKEN => self.of_type(TypeId::I8, true),
                ty => self.of_type(ty, true),
            },
            GlobalId::Function(id) => self.declare_function(id, &module.functions[id]),
        };
        self.contents.insert(global, content);
    }

    fn declare_function(&mut self, id: FuncId, function: &Function) -> Var {
        let ctx = &self.module.ctx;
        // Passes know the C library and intrinsics by their prototypes, which take `i8*`.
        let is_open = !function.is_declaration();
        let mut parts = vec![self.of_type(function.result, is_open)];
        self.results.insert(id, parts[0]);
        for (index, param) in function.params.iter().enumerate() {
            let pointee = required_pointee(ctx, function.attrs.param(index))
                .map(|ty| self.of_type(ty, false));
            let var = pointee
                .and_then(|pointee| self.pointer_to(param.ty, pointee))
                .unwrap_or_else(|| self.of_type(param.ty, is_open));
            self.locals.insert((id, Value::Arg(index as u32)), var);
            parts.push(var);
        }
        for (inst, Inst { op, ty, operands, .. }) in
            function.instructions().filter(|(_, inst)| ctx.is_pointer(inst.ty))
        {
            let pointee = match *op {
                Op::Alloca { ty, .. } => self.of_type(ty, true),
                Op::Gep { source, .. } => self.of_type(
                    indexed_type(ctx, source, operands[1..].iter().map(|index| index.as_const())),
                    false,
                ),
                Op::ExtractValue(_) | Op::ExtractElement | Op::AtomicRmw(..) => {
                    self.add(Term::Plain(TypeId::I8))
                }
                _ => self.add(Term::Unknown),
            };
            let pointer = self.pointer_to(*ty, pointee);
            self.locals.extend(pointer.map(|pointer| ((id, inst.into()), pointer)));
        }
        self.add(Term::Function {
            variadic: ctx.signature(function.signature).is_some_and(|signature| signature.variadic),
            parts,
        })
    }

    /// `None` for what is no pointer, or takes any pointer type as it is.
    fn of_constant(&mut self, constant: ConstId) -> Option<Var> {
        let ctx = &self.module.ctx;
        let pointee = match &ctx[constant].kind {
            Constant::Global(global) => *self.contents.get(global)?,
            Constant::Expr(expr) => {
                let Op::Gep { source, .. } = expr.op else { return None };
                self.of_type(
                    indexed_type(ctx, source, expr.operands[1..].iter().copied().map(Some)),
                    false,
                )
            }
            _ => return None,
        };
        self.pointer_to(ctx[constant].ty, pointee)
    }

    fn of_value(&mut self, function: FuncId, value: Value) -> Option<Var> {
        match value {
            Value::Const(constant) => self.of_constant(constant),
            _ => self.local(function, value),
        }
    }

    /// Only what is unknown is ever bound, so a global or parameter keeps the type that it must have.
    fn unify(&mut self, left: Option<Var>, right: Option<Var>) {
        if let Some((left, right)) = left.zip(right) {
            self.unify_within(left, right, MAX_UNIFY_DEPTH);
        }
    }

    fn unify_within(&mut self, left: Var, right: Var, depth: u32) {
        let (left, right) = (self.find(left).0, self.find(right).0);
        match (self.terms[left.0].clone(), self.terms[right.0].clone()) {
            _ if left == right || depth == 0 => {}
            (Term::Unknown, _) => self.terms[left.0] = Term::Same(right),
            (_, Term::Unknown) => self.terms[right.0] = Term::Same(left),
            (Term::Pointer { pointee: left, .. }, Term::Pointer { pointee: right, .. }) => {
                self.unify_within(left, right, depth - 1)
            }
            (Term::Function { parts: left, .. }, Term::Function { parts: right, .. })
                if left.len() == right.len() =>
            {
                left.into_iter()
                    .zip(right)
                    .for_each(|(left, right)| self.unify_within(left, right, depth - 1));
            }
            _ => {}
        }
    }

    fn point_to(&mut self, pointer: Option<Var>, wanted: Var) {
        if let Some(&Term::Pointer { pointee, .. }) = pointer.map(|pointer| self.find(pointer).1) {
            self.unify(Some(pointee), Some(wanted));
        }
    }

    /// A value's type as a variable, whether or not it is a pointer.
    fn type_of(&mut self, function: FuncId, value: Value) -> Var {
        let ty = self.module.functions[function].type_of(&self.module.ctx, value);
        self.of_value(function, value).unwrap_or_else(|| self.of_type(ty, true))
    }

    fn flow(&mut self, function: FuncId, result: Value, inst: &Inst) {
        match &inst.op {
            Op::Ret => {
                let returned =
                    inst.operands.first().and_then(|&value| self.of_value(function, value));
                self.unify(returned, Some(self.results[&function]));
            }
            Op::Phi | Op::Select | Op::Freeze => {
                for &operand in &inst.operands {
                    let operand = self.of_value(function, operand);
                    self.unify(operand, self.local(function, result));
                }
            }
            _ if self
                .module
                .callee(inst)
                .is_some_and(|callee| !self.module.functions[callee].is_declaration()) =>
            {
                self.call(function, result, inst);
            }
            _ => {}
        }
    }

    fn call(&mut self, function: FuncId, result: Value, inst: &Inst) {
        let Some(signature) =
            inst.call().and_then(|call| self.module.ctx.signature(call.signature))
        else {
            return;
        };
        let values =
            [result].into_iter().chain(inst.args()[..signature.params.len()].iter().copied());
        let parts = values.map(|value| self.type_of(function, value)).collect();
        let (wanted, callee) = (
            self.add(Term::Function { variadic: signature.variadic, parts }),
            self.of_value(function, inst.operands[0]),
        );
        self.point_to(callee, wanted);
    }

    fn accesses(&mut self, function: FuncId, result: Value, inst: &Inst) {
        let (pointer, content) = match inst.op {
            Op::Load(_) => (inst.operands[0], self.type_of(function, result)),
            Op::Store(_) => (inst.operands[1], self.type_of(function, inst.operands[0])),
            Op::Gep { source, .. } => (inst.operands[0], self.of_type(source, false)),
            _ => return self.call(function, result, inst),
        };
        let pointer = self.of_value(function, pointer);
        self.point_to(pointer, content);
    }
}
