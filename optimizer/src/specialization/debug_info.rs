//! Gives a clone debug info of its own: a `DISubprogram` may describe only one function.

use ir::{Context, DebugOperand, Function, Md, MdBody, MdId, Name};
use rustc_hash::FxHashMap;

/// The kinds of node that belong to one function's body. Types, files and other subprograms are shared.
const LOCAL_KINDS: [&str; 7] = [
    "DILocation",
    "DILexicalBlock",
    "DILexicalBlockFile",
    "DILocalVariable",
    "DILabel",
    "DIImportedEntity",
    "DIAssignID",
];

pub(super) fn give_own_scopes(ctx: &mut Context, function: &mut Function) {
    let Some(subprogram) = function.symbol.metadata.get(Name::DBG) else { return };
    let kinds = [Some(Name::DBG), Some(Name::LOOP), ctx.find_name("DIAssignID")];
    let mut copier = Copier { ctx, subprogram, copies: FxHashMap::default(), pending: Vec::new() };
    function.symbol.metadata.set(Name::DBG, copier.copy(subprogram));
    for inst in function.insts.values_mut() {
        for (_, node) in inst.metadata.0.iter_mut().filter(|(kind, _)| kinds.contains(&Some(*kind)))
        {
            *node = copier.copy(*node);
        }
        for operand in inst.debug.iter_mut().flat_map(|record| &mut record.operands) {
            if let DebugOperand::Md(operand) = operand {
                copier.remap(operand);
            }
        }
    }
    while let Some(copy) = copier.pending.pop() {
        copier.remap_operands(copy);
    }
}

struct Copier<'a> {
    ctx: &'a mut Context,
    subprogram: MdId,
    copies: FxHashMap<MdId, MdId>,
    /// Copies whose operands still name the originals.
    pending: Vec<MdId>,
}

impl Copier<'_> {
    /// The node that the clone uses in place of `node`.
    fn copy(&mut self, node: MdId) -> MdId {
        let is_local = match &self.ctx[node].body {
            // An empty tuple is an access group, which instructions name too.
            MdBody::Tuple(operands) => !operands.is_empty(),
            MdBody::Specialized { kind, .. } => {
                node == self.subprogram || LOCAL_KINDS.iter().any(|local| self.ctx[*kind] == *local)
            }
        };
        if !is_local {
            return node;
        }
        *self.copies.entry(node).or_insert_with(|| {
            let copy = self.ctx.add_metadata(self.ctx[node].clone());
            self.pending.push(copy);
            copy
        })
    }

    fn remap(&mut self, operand: &mut Md) {
        if let Md::Node(node) = operand {
            *node = self.copy(*node);
        }
    }

    fn remap_operands(&mut self, copy: MdId) {
        let mut node = self.ctx[copy].clone();
        node.operands_mut().for_each(|operand| self.remap(operand));
        *self.ctx.metadata_mut(copy) = node;
    }
}
