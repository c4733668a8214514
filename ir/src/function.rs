//! Functions and their blocks.

use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, SecondaryMap};

use crate::{
    AttrList, BlockId, CallingConv, ConstId, Context, Inst, InstId, Name, Symbol, TypeId, Value,
};

/// A definition or declaration. Index it by [`InstId`] or [`BlockId`].
///
/// The arenas only grow. A block is part of the function while it is in `layout`, and an
/// instruction while it is in such a block.
#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: Symbol,
    /// Its function type, which `params` and `result` repeat.
    pub signature: TypeId,
    pub result: TypeId,
    pub params: Vec<Param>,
    pub conv: CallingConv,
    pub attrs: AttrList,
    pub gc: Option<Name>,
    pub prefix: Option<ConstId>,
    pub prologue: Option<ConstId>,
    pub personality: Option<ConstId>,
    /// The blocks in order, the entry first. Empty for a declaration.
    pub layout: Vec<BlockId>,
    pub blocks: PrimaryMap<BlockId, Block>,
    pub insts: PrimaryMap<InstId, Inst>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    pub ty: TypeId,
    pub name: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// Need not be unique: the printer makes it so.
    pub name: Option<Name>,
    /// Phis first, the terminator last.
    pub insts: Vec<InstId>,
}

impl Function {
    /// A declaration, until it is given blocks.
    pub fn new(ctx: &Context, symbol: Symbol, signature: TypeId) -> Self {
        let types = ctx.signature(signature).expect("a function type");
        Self {
            symbol,
            signature,
            result: types.result,
            params: types.params.iter().map(|&ty| Param { ty, name: None }).collect(),
            conv: CallingConv::C,
            attrs: AttrList::default(),
            gc: None,
            prefix: None,
            prologue: None,
            personality: None,
            layout: Vec::new(),
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::new(),
        }
    }

    pub fn is_declaration(&self) -> bool {
        self.layout.is_empty()
    }

    pub fn entry(&self) -> Option<BlockId> {
        self.layout.first().copied()
    }

    pub fn type_of(&self, ctx: &Context, value: Value) -> TypeId {
        match value {
            Value::Inst(inst) => self[inst].ty,
            Value::Arg(index) => self.params[index as usize].ty,
            Value::Const(constant) => ctx[constant].ty,
        }
    }

    /// Makes an empty block that is not in the layout yet.
    pub fn create_block(&mut self, name: Option<Name>) -> BlockId {
        self.blocks.push(Block { name, insts: Vec::new() })
    }

    /// Makes an empty block at the end of the layout.
    pub fn append_block(&mut self, name: Option<Name>) -> BlockId {
        let block = self.create_block(name);
        self.layout.push(block);
        block
    }

    pub fn append(&mut self, block: BlockId, inst: Inst) -> InstId {
        let id = self.insts.push(inst);
        self.blocks[block].insts.push(id);
        id
    }

    pub fn insert(&mut self, block: BlockId, index: usize, inst: Inst) -> InstId {
        let id = self.insts.push(inst);
        self.blocks[block].insts.insert(index, id);
        id
    }

    /// The block's last instruction, if that is a terminator.
    pub fn terminator(&self, block: BlockId) -> Option<InstId> {
        self[block].insts.last().copied().filter(|&inst| self[inst].is_terminator())
    }

    /// One entry for each edge, so a block may come more than once.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.terminator(block).map_or(&[], |inst| &self[inst].blocks)
    }

    pub fn phis(&self, block: BlockId) -> &[InstId] {
        let insts = &self[block].insts;
        &insts[..insts.iter().take_while(|&&inst| self[inst].is_phi()).count()]
    }

    /// The instructions of the function, in order.
    pub fn inst_ids(&self) -> impl Iterator<Item = InstId> {
        self.layout.iter().flat_map(|&block| self[block].insts.iter().copied())
    }

    /// The instructions of the function, in order.
    pub fn instructions(&self) -> impl Iterator<Item = (InstId, &Inst)> {
        self.inst_ids().map(|id| (id, &self[id]))
    }

    pub fn instruction_count(&self) -> usize {
        self.layout.iter().map(|&block| self[block].insts.len()).sum()
    }

    /// The block of each instruction that is part of the function.
    pub fn parents(&self) -> SecondaryMap<InstId, Option<BlockId>> {
        let mut parents = SecondaryMap::with_capacity(self.insts.len());
        for &block in &self.layout {
            for &inst in &self[block].insts {
                parents[inst] = Some(block);
            }
        }
        parents
    }

    /// Rewrites every operand, and every value in a debug record, in one sweep.
    pub fn map_values(&mut self, mut map: impl FnMut(Value) -> Value) {
        for &block in &self.layout {
            for &id in &self.blocks[block].insts {
                let Inst { operands, debug, .. } = &mut self.insts[id];
                for value in operands
                    .iter_mut()
                    .chain(debug.iter_mut().flat_map(|record| record.values_mut()))
                {
                    *value = map(*value);
                }
            }
        }
    }

    /// Removes the block's instructions for which `keep` is false. Their debug records move to the
    /// next instruction that stays and is no phi.
    pub fn retain_insts(&mut self, block: BlockId, mut keep: impl FnMut(InstId, &Inst) -> bool) {
        let mut orphans = Vec::new();
        self.blocks[block].insts.retain(|&id| {
            let inst = &mut self.insts[id];
            let kept = keep(id, inst);
            if !kept {
                orphans.extend(std::mem::take(&mut inst.debug));
            } else if !orphans.is_empty() && !inst.is_phi() {
                inst.debug.splice(0..0, orphans.drain(..));
            }
            kept
        });
    }

    /// Drops the body, leaving a declaration. Linkage and metadata are the caller's to mend.
    pub fn clear_body(&mut self) {
        self.layout.clear();
        self.blocks.clear();
        self.insts.clear();
    }
}

macro_rules! arenas {
    ($($id:ty => $entry:ty, $arena:ident;)*) => {$(
        impl Index<$id> for Function {
            type Output = $entry;

            #[inline]
            fn index(&self, id: $id) -> &$entry {
                &self.$arena[id]
            }
        }

        impl IndexMut<$id> for Function {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $entry {
                &mut self.$arena[id]
            }
        }
    )*};
}

arenas! {
    InstId => Inst, insts;
    BlockId => Block, blocks;
}
