//! Taking vectors, structs and arrays apart and putting them together.

use ir::{ConstId, Constant, TypeId};

use super::Folder;

impl Folder<'_> {
    fn length(&self, vector: ConstId) -> Option<u64> {
        self.ctx.element_count(self.ctx[vector].ty)
    }

    /// The lane that `index` names, or `Some(None)` if using it gives poison.
    fn lane_index(&self, index: ConstId, len: u64) -> Option<Option<u64>> {
        match self.ctx[index].kind {
            Constant::Poison => Some(None),
            Constant::Int(_) | Constant::WideInt(_) => {
                Some(self.ctx.as_u64(index).filter(|&lane| lane < len))
            }
            _ => None,
        }
    }

    pub(super) fn extract_element(
        &mut self,
        ty: TypeId,
        vector: ConstId,
        index: ConstId,
    ) -> Option<ConstId> {
        match self.lane_index(index, self.length(vector)?)? {
            Some(lane) => self.ctx.element(vector, lane),
            None => Some(self.ctx.poison(ty)),
        }
    }

    pub(super) fn insert_element(
        &mut self,
        vector: ConstId,
        element: ConstId,
        index: ConstId,
    ) -> Option<ConstId> {
        match self.lane_index(index, self.length(vector)?)? {
            Some(lane) => self.with_element(vector, lane, element),
            None => Some(self.ctx.poison(self.ctx[vector].ty)),
        }
    }

    pub(super) fn shuffle(
        &mut self,
        ty: TypeId,
        left: ConstId,
        right: ConstId,
        mask: ConstId,
    ) -> Option<ConstId> {
        let (len, lane_ty) = (self.length(left)?, self.ctx.scalar_type(ty));
        self.build(ty, |folder, index| {
            let choice = folder.ctx.element(mask, index)?;
            match folder.ctx.as_u64(choice) {
                Some(lane) if lane < len => folder.ctx.element(left, lane),
                Some(lane) => folder.ctx.element(right, lane - len),
                None => Some(folder.ctx.poison(lane_ty)),
            }
        })
    }

    /// The path is no longer than the type is deep, which the reader limits.
    pub fn insert_value(
        &mut self,
        aggregate: ConstId,
        element: ConstId,
        path: &[u32],
    ) -> Option<ConstId> {
        let Some((&index, rest)) = path.split_first() else { return Some(element) };
        let old = self.ctx.element(aggregate, index.into())?;
        let new = self.insert_value(old, element, rest)?;
        self.with_element(aggregate, index.into(), new)
    }

    fn with_element(&mut self, aggregate: ConstId, at: u64, element: ConstId) -> Option<ConstId> {
        self.build(self.ctx[aggregate].ty, |folder, index| {
            if index == at { Some(element) } else { folder.ctx.element(aggregate, index) }
        })
    }
}
