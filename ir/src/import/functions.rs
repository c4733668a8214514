//! Functions. Only the blocks and instructions that are part of one are copied.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::Importer;
use crate::{
    Block, BlockId, Call, CallingConv, Constant, DebugOperand, FuncId, Function, GlobalId, Inst,
    InstId, Op, Value,
};

/// What a `blockaddress` of deleted code refers to. No function has such ids.
const MISSING_BLOCK: BlockId = BlockId(u32::MAX - 1);
const MISSING_FUNCTION: FuncId = FuncId(u32::MAX - 1);

pub(super) type BlockMap = SecondaryMap<BlockId, Option<BlockId>>;

/// Blocks are renumbered in layout order.
fn block_map(function: &Function) -> BlockMap {
    let mut blocks = SecondaryMap::with_capacity(function.blocks.len());
    function
        .layout
        .iter()
        .enumerate()
        .for_each(|(index, &block)| blocks[block] = Some(BlockId::new(index)));
    blocks
}

impl Importer<'_> {
    pub(super) fn function(&mut self, id: FuncId) -> Function {
        let old = &self.source.functions[id];
        let (symbol, signature) = (self.symbol(id.into()), self.ty(old.signature));
        let mut new = Function::new(&self.target.ctx, symbol, signature);
        (new.conv, new.attrs, new.gc) =
            (self.conv(old.conv), self.attr_list(&old.attrs), self.optional(old.gc));
        [new.prefix, new.prologue, new.personality] = [old.prefix, old.prologue, old.personality]
            .map(|constant| constant.map(|constant| self.constant(constant)));
        for (param, old) in new.params.iter_mut().zip(&old.params) {
            param.name = self.optional(old.name);
        }

        let blocks = block_map(old);
        let mut insts = SecondaryMap::with_capacity(old.insts.len());
        old.inst_ids().enumerate().for_each(|(index, inst)| insts[inst] = Some(InstId::new(index)));
        new.insts.reserve(old.instruction_count());
        for &block in &old.layout {
            let Block { name, insts: members } = &old[block];
            let members = members
                .iter()
                .map(|&inst| new.insts.push(self.inst(old, &old[inst], &insts, &blocks)))
                .collect();
            new.layout.push(new.blocks.push(Block { name: self.optional(*name), insts: members }));
        }
        new
    }

    fn inst(
        &mut self,
        function: &Function,
        old: &Inst,
        insts: &SecondaryMap<InstId, Option<InstId>>,
        blocks: &BlockMap,
    ) -> Inst {
        let mut new = Inst {
            op: self.op(&old.op),
            ty: self.ty(old.ty),
            name: self.optional(old.name),
            debug: old.debug.clone(),
            ..Inst::new(Op::Ret, old.ty, [])
        };
        (new.flags, new.pos, new.metadata) = (old.flags, old.pos, self.attachments(&old.metadata));
        new.blocks =
            old.blocks.iter().map(|&block| blocks[block].unwrap_or(MISSING_BLOCK)).collect();
        let value = |importer: &mut Self, value: Value| match value {
            Value::Arg(_) => value,
            Value::Const(constant) => importer.constant(constant).into(),
            Value::Inst(inst) => insts[inst].map(Value::Inst).unwrap_or_else(|| {
                let ty = importer.ty(function[inst].ty);
                importer.target.ctx.poison(ty).into()
            }),
        };
        new.operands = old.operands.iter().map(|&operand| value(self, operand)).collect();
        for record in &mut new.debug {
            record.kind = self.name(record.kind);
            record.values_mut().for_each(|slot| *slot = value(self, *slot));
            for operand in &mut record.operands {
                if let DebugOperand::Md(operand) = operand {
                    *operand = self.metadata(*operand);
                }
            }
        }
        new
    }

    pub(super) fn op(&mut self, op: &Op) -> Op {
        let mut op = op.clone();
        match &mut op {
            Op::Alloca { ty, .. } | Op::Gep { source: ty, .. } => *ty = self.ty(*ty),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                let Call { signature, conv, attrs, bundles, .. } = &mut **call;
                (*signature, *conv, *attrs) =
                    (self.ty(*signature), self.conv(*conv), self.attr_list(attrs));
                bundles.iter_mut().for_each(|bundle| bundle.tag = self.name(bundle.tag));
            }
            Op::Load(access)
            | Op::Store(access)
            | Op::CmpXchg { access, .. }
            | Op::AtomicRmw(_, access) => {
                access
                    .atomic
                    .iter_mut()
                    .for_each(|atomic| atomic.scope = self.optional(atomic.scope));
            }
            Op::Fence(atomic) => atomic.scope = self.optional(atomic.scope),
            _ => {}
        }
        op
    }

    pub(super) fn conv(&mut self, conv: CallingConv) -> CallingConv {
        if let CallingConv::Other(text) = conv { CallingConv::Other(self.name(text)) } else { conv }
    }

    pub(super) fn block_address(&mut self, function: FuncId, block: BlockId) -> Constant {
        let Some(GlobalId::Function(new)) = self.imported(function.into()) else {
            return Constant::BlockAddress(MISSING_FUNCTION, MISSING_BLOCK);
        };
        let old = &self.source.functions[function];
        let blocks = self.addressed_blocks.entry(function).or_insert_with(|| block_map(old));
        Constant::BlockAddress(new, blocks[block].unwrap_or(MISSING_BLOCK))
    }
}
