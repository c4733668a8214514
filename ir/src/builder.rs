//! Appends instructions to a block, working out their result types.

use crate::{
    Access, BinaryOp, BlockId, Call, CastOp, ConstId, Context, Flags, FloatPredicate, Function,
    Inst, InstId, IntPredicate, Op, TypeId, Value,
};

/// A cursor at the end of a block. It checks nothing: that is the verifier's job.
pub struct Builder<'a> {
    pub ctx: &'a mut Context,
    pub function: &'a mut Function,
    pub block: BlockId,
}

impl<'a> Builder<'a> {
    pub fn new(ctx: &'a mut Context, function: &'a mut Function, block: BlockId) -> Self {
        Self { ctx, function, block }
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.function.type_of(self.ctx, value)
    }

    pub fn push(&mut self, inst: Inst) -> InstId {
        self.function.append(self.block, inst)
    }

    fn value<const N: usize>(&mut self, op: Op, ty: TypeId, operands: [Value; N]) -> Value {
        self.push(Inst::new(op, ty, operands)).into()
    }

    pub fn binary(&mut self, op: BinaryOp, flags: Flags, left: Value, right: Value) -> Value {
        self.push(Inst::new(Op::Binary(op), self.type_of(left), [left, right]).with_flags(flags))
            .into()
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: TypeId) -> Value {
        self.value(Op::Cast(op), to, [value])
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let ty = self.ctx.shaped_like(self.type_of(left), TypeId::I1);
        self.value(Op::ICmp(predicate), ty, [left, right])
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        let ty = self.ctx.shaped_like(self.type_of(left), TypeId::I1);
        self.value(Op::FCmp(predicate), ty, [left, right])
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.value(Op::Select, self.type_of(then), [condition, then, otherwise])
    }

    pub fn freeze(&mut self, value: Value) -> Value {
        self.value(Op::Freeze, self.type_of(value), [value])
    }

    pub fn phi(
        &mut self,
        ty: TypeId,
        incoming: impl IntoIterator<Item = (Value, BlockId)>,
    ) -> InstId {
        let mut phi = Inst::new(Op::Phi, ty, []);
        (phi.operands, phi.blocks) = incoming.into_iter().unzip();
        self.push(phi)
    }

    pub fn alloca(&mut self, ty: TypeId, align: u64) -> Value {
        let one = self.ctx.int(TypeId::I32, 1);
        self.value(Op::Alloca { ty, align }, TypeId::PTR, [one.into()])
    }

    pub fn load(&mut self, ty: TypeId, pointer: Value, align: u64) -> InstId {
        self.push(Inst::new(Op::Load(Access::aligned(align)), ty, [pointer]))
    }

    pub fn store(&mut self, value: Value, pointer: Value, align: u64) -> InstId {
        self.push(Inst::new(Op::Store(Access::aligned(align)), TypeId::VOID, [value, pointer]))
    }

    /// A `getelementptr` whose result has the type of `base`.
    pub fn gep(&mut self, source: TypeId, flags: Flags, base: Value, indices: &[Value]) -> Value {
        let operands = std::iter::once(base).chain(indices.iter().copied());
        self.push(
            Inst::new(Op::Gep { source, inrange: None }, self.type_of(base), operands)
                .with_flags(flags),
        )
        .into()
    }

    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Value {
        let ty = self
            .ctx
            .element_type(self.type_of(aggregate), index.into())
            .expect("an aggregate with that field");
        self.value(Op::ExtractValue([index].into()), ty, [aggregate])
    }

    pub fn insert_value(&mut self, aggregate: Value, element: Value, index: u32) -> Value {
        self.value(Op::InsertValue([index].into()), self.type_of(aggregate), [aggregate, element])
    }

    pub fn call(&mut self, call: Call, callee: Value, args: &[Value]) -> InstId {
        let result = self.ctx.signature(call.signature).expect("a function type").result;
        self.push(Inst::new(
            Op::Call(Box::new(call)),
            result,
            std::iter::once(callee).chain(args.iter().copied()),
        ))
    }

    pub fn jump(&mut self, to: BlockId) -> InstId {
        self.push(Inst::jump(to))
    }

    pub fn branch(&mut self, condition: Value, then: BlockId, otherwise: BlockId) -> InstId {
        self.push(Inst::new(Op::Br, TypeId::VOID, [condition]).with_blocks([then, otherwise]))
    }

    pub fn switch(
        &mut self,
        condition: Value,
        default: BlockId,
        cases: &[(ConstId, BlockId)],
    ) -> InstId {
        let operands = std::iter::once(condition).chain(cases.iter().map(|case| case.0.into()));
        let blocks = std::iter::once(default).chain(cases.iter().map(|case| case.1));
        self.push(Inst::new(Op::Switch, TypeId::VOID, operands).with_blocks(blocks))
    }

    pub fn ret(&mut self, result: Option<Value>) -> InstId {
        self.push(Inst::new(Op::Ret, TypeId::VOID, result))
    }

    pub fn unreachable(&mut self) -> InstId {
        self.push(Inst::new(Op::Unreachable, TypeId::VOID, []))
    }
}
