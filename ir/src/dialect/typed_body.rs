//! The bodies of functions with typed pointers: the type of each result, then a cast at each use that needs one.

use rustc_hash::FxHashMap;

use super::insert_before;
use super::pointees::{indexed_type, required_pointee};
use super::typed::Lowering;
use crate::{BlockId, CastOp, FuncId, Function, Inst, InstId, Op, Signature, Type, TypeId, Value};

/// One function on its way. `new` has the same ids as `old`, and the casts after them.
struct Body<'a> {
    old: &'a Function,
    new: &'a mut Function,
    /// The casts, by the instruction that they go before.
    casts: FxHashMap<InstId, Vec<InstId>>,
    /// A phi must have one value for each predecessor, however many edges come from it.
    edge_casts: FxHashMap<(BlockId, Value, TypeId), Value>,
}

impl Lowering<'_> {
    pub(super) fn function(&mut self, id: FuncId, new: &mut Function) {
        let old = &self.source.functions[id];
        new.signature = self.contents[&id.into()];
        let signature =
            self.ctx.signature(new.signature).expect("a function holds a function").clone();
        (new.result, new.attrs) = (signature.result, self.attributes(&old.attrs));
        new.params.iter_mut().zip(signature.params.iter()).for_each(|(param, &ty)| param.ty = ty);
        for constant in
            [&mut new.prefix, &mut new.prologue, &mut new.personality].into_iter().flatten()
        {
            *constant = self.constant(*constant);
        }
        for (inst, data) in old.insts.iter() {
            new[inst].ty = match self.pointees.local(id, inst.into()) {
                Some(var) => self.resolve(var, 0),
                None => self.plain(data.ty),
            };
        }
        let mut body =
            Body { old, new, casts: FxHashMap::default(), edge_casts: FxHashMap::default() };
        old.inst_ids().for_each(|inst| self.fix_result(&mut body, inst));
        old.inst_ids().for_each(|inst| self.fix_operands(&mut body, inst));
        insert_before(body.new, body.casts);
    }

    fn type_of(&mut self, body: &Body<'_>, value: Value) -> TypeId {
        let value = value.as_const().map_or(value, |constant| self.constant(constant).into());
        body.new.type_of(self.ctx, value)
    }

    /// Sets the types in an operation, and its result where that follows from them.
    fn fix_result(&mut self, body: &mut Body<'_>, id: InstId) {
        let old = &body.old[id];
        match old.op {
            Op::Alloca { align, .. } => {
                body.new[id].op = Op::Alloca { ty: self.targets[&body.new[id].ty].0, align }
            }
            Op::Gep { source, .. } => {
                let member = self.plain(indexed_type(
                    &self.source.ctx,
                    source,
                    old.operands[1..].iter().map(|index| index.as_const()),
                ));
                (body.new[id].op, body.new[id].ty) = (
                    Op::Gep { source: self.plain(source), inrange: None },
                    self.pointing_to(old.ty, member),
                );
            }
            Op::ExtractValue(_) | Op::ExtractElement | Op::AtomicRmw(..) => {
                body.new[id].ty = self.plain(old.ty)
            }
            _ => {
                let Some(call) = old.call() else { return };
                let signature = self.call_signature(body, id);
                let attrs = self.attributes(&call.attrs);
                let new = &mut body.new[id];
                new.ty = signature.result;
                if let Some(call) = new.call_mut() {
                    (call.signature, call.attrs) =
                        (self.ctx.intern_type(Type::Function(signature)), attrs);
                }
            }
        }
    }

    /// The callee's own type if it differs from the call's only in pointees, so that no cast hides the callee.
    fn call_signature(&mut self, body: &Body<'_>, id: InstId) -> Signature {
        let (source, old) = (&self.source.ctx, &body.old[id]);
        let call = old.call().expect("a call");
        let plain = self.plain(call.signature);
        let mut signature = self.ctx.signature(plain).expect("a verified call").clone();
        let callee = self.type_of(body, old.operands[0]);
        if let Some(own) =
            self.targets.get(&callee).and_then(|&(pointee, _)| self.ctx.signature(pointee))
        {
            let erased = |ty: &TypeId| {
                (
                    self.ctx.lanes(*ty),
                    self.targets.get(&self.ctx.scalar_type(*ty)).map(|target| target.1).ok_or(*ty),
                )
            };
            let shape = |signature: &Signature| {
                (
                    signature.variadic,
                    signature
                        .params
                        .iter()
                        .chain([&signature.result])
                        .map(erased)
                        .collect::<Vec<_>>(),
                )
            };
            if shape(own) == shape(&signature) {
                signature = own.clone();
            }
        }
        let mut params = signature.params.to_vec();
        for (index, param) in params.iter_mut().enumerate() {
            if let Some(pointee) = required_pointee(source, call.attrs.param(index)) {
                let pointee = self.plain(pointee);
                *param = self.pointing_to(body.old.type_of(source, old.args()[index]), pointee);
            }
        }
        Signature { params: params.into(), ..signature }
    }

    /// The type that an operand must have; `None` if any will do.
    fn wanted(&mut self, body: &Body<'_>, id: InstId, index: usize) -> Option<TypeId> {
        let (source, old, new) = (&self.source.ctx, &body.old[id], &body.new[id]);
        let opaque = body.old.type_of(source, old.operands[index]);
        let pointee = match (&new.op, index) {
            (Op::Cast(_) | Op::VaArg | Op::CatchPad | Op::CleanupPad, _) => return None,
            (Op::Ret, _) => return Some(body.new.result),
            (Op::Phi | Op::Freeze, _) | (Op::Select, 1..) => return Some(new.ty),
            (Op::ICmp(_), _) => {
                return Some(self.type_of(
                    body,
                    old.operands[usize::from(old.operands[0].as_const().is_some())],
                ));
            }
            (Op::Store(_), 0) => return Some(self.stored_type(body, old)),
            (Op::Store(_), _) => self.stored_type(body, old),
            (Op::Load(_) | Op::AtomicRmw(..), 0) => new.ty,
            (Op::CmpXchg { .. }, 0) => self.ctx.members(new.ty)[0],
            (Op::Gep { source, .. }, 0) => *source,
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), 0) => call.signature,
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), _) => {
                if let Some(&param) = self.ctx.signature(call.signature)?.params.get(index - 1) {
                    return Some(param);
                }
                let pointee = required_pointee(source, old.call()?.attrs.param(index - 1))?;
                self.plain(pointee)
            }
            _ => return Some(self.plain(opaque)),
        };
        Some(self.pointing_to(opaque, pointee))
    }

    /// Casts a pointer that is stored rather than the address, which is more often a global.
    fn stored_type(&mut self, body: &Body<'_>, store: &Inst) -> TypeId {
        let (value, address) =
            (self.type_of(body, store.operands[0]), self.type_of(body, store.operands[1]));
        let (content, space) =
            (self.targets[&address].0, |ty| self.targets.get(&ty).map(|target| target.1));
        if space(value).is_some() && space(value) == space(content) { content } else { value }
    }

    fn fix_operands(&mut self, body: &mut Body<'_>, id: InstId) {
        for (index, &operand) in body.old[id].operands.iter().enumerate() {
            body.new[id].operands[index] = match (operand, self.wanted(body, id, index)) {
                (Value::Const(constant), Some(wanted)) => self.constant_as(constant, wanted).into(),
                (Value::Const(constant), None) => self.constant(constant).into(),
                (_, Some(wanted)) if wanted != body.new.type_of(self.ctx, operand) => {
                    body.cast(id, index, wanted)
                }
                _ => operand,
            };
        }
        for value in body.new[id].debug.iter_mut().flat_map(|record| record.values_mut()) {
            *value = value.as_const().map_or(*value, |constant| self.constant(constant).into());
        }
    }
}

impl Body<'_> {
    fn cast(&mut self, user: InstId, index: usize, to: TypeId) -> Value {
        let value = self.old[user].operands[index];
        let cast = Inst::new(Op::Cast(CastOp::BitCast), to, [value]);
        if !self.old[user].is_phi() {
            return self.add_before(user, cast);
        }
        let mut from = self.new[user].blocks[index];
        if self.new.terminator(from) == value.as_inst() {
            from = self.split_normal_edge(from);
        }
        if let Some(&earlier) = self.edge_casts.get(&(from, value, to)) {
            return earlier;
        }
        let cast = self.add_before(self.new.terminator(from).expect("a verified block"), cast);
        *self.edge_casts.entry((from, value, to)).or_insert(cast)
    }

    fn add_before(&mut self, next: InstId, inst: Inst) -> Value {
        let id = self.new.insts.push(inst);
        self.casts.entry(next).or_default().push(id);
        id.into()
    }

    /// Makes room to cast the result of an `invoke` on its way to a phi.
    fn split_normal_edge(&mut self, from: BlockId) -> BlockId {
        let invoke = self.new.terminator(from).expect("a verified block");
        let between = self.new.append_block(None);
        let to = std::mem::replace(&mut self.new[invoke].blocks[0], between);
        self.new.append(between, Inst::jump(to));
        for phi in self.new.phis(to).to_vec() {
            self.new[phi]
                .blocks
                .iter_mut()
                .filter(|block| **block == from)
                .for_each(|block| *block = between);
        }
        between
    }
}
