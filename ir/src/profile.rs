//! The forms of `!prof` metadata. A node that is malformed reads as no profile.

use crate::{Context, Function, Inst, Md, MdId, Name, TypeId};

/// `!{!"VP", i32 kind, i64 total, i64 value, i64 count, ...}`: the values seen at one site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueProfile {
    pub kind: u32,
    pub total: u64,
    /// Each value with its count. Nothing says that they are sorted, distinct or add up.
    pub entries: Vec<(u64, u64)>,
}

impl ValueProfile {
    /// The kind whose values are the sizes of a memory operation.
    pub const MEMOP_SIZE: u32 = 1;
}

impl Context {
    /// How often the profile says that the function was entered.
    pub fn entry_count(&self, function: &Function) -> Option<u64> {
        let operands = self
            .tagged_operands(function.symbol.metadata.get(Name::PROF)?, "function_entry_count")?;
        // Sample profiles write -1 for a function that has no samples.
        self.md_u64(*operands.first()?).filter(|&count| count != u64::MAX)
    }

    pub fn branch_weights(&self, inst: &Inst) -> Option<Vec<u64>> {
        let weights =
            match self.tagged_operands(inst.metadata.get(Name::PROF)?, "branch_weights")? {
                // A string first says where the weights came from.
                [Md::String(_), weights @ ..] | weights => weights,
            };
        weights.iter().map(|&weight| self.md_u64(weight)).collect()
    }

    pub fn value_profile(&self, inst: &Inst) -> Option<ValueProfile> {
        let operands = self.tagged_operands(inst.metadata.get(Name::PROF)?, "VP")?;
        let ([[kind, total], entries @ ..], []) = operands.as_chunks() else { return None };
        Some(ValueProfile {
            kind: self.md_u64(*kind)?.try_into().ok()?,
            total: self.md_u64(*total)?,
            entries: entries
                .iter()
                .map(|&[value, count]| self.md_u64(value).zip(self.md_u64(count)))
                .collect::<Option<_>>()?,
        })
    }

    pub fn entry_count_node(&mut self, count: u64) -> MdId {
        self.profile_node("function_entry_count", [(TypeId::I64, count)])
    }

    /// Scales the counts down, all alike, until they fit the 32 bits that a weight has.
    pub fn branch_weights_node(&mut self, counts: &[u64]) -> MdId {
        let largest = counts.iter().copied().max().unwrap_or(0);
        let scale = if largest <= u32::MAX.into() { 1 } else { largest / u64::from(u32::MAX) + 1 };
        self.profile_node("branch_weights", counts.iter().map(|count| (TypeId::I32, count / scale)))
    }

    pub fn value_profile_node(&mut self, profile: &ValueProfile) -> MdId {
        let entries = profile
            .entries
            .iter()
            .flat_map(|&(value, count)| [(TypeId::I64, value), (TypeId::I64, count)]);
        self.profile_node(
            "VP",
            [(TypeId::I32, profile.kind.into()), (TypeId::I64, profile.total)]
                .into_iter()
                .chain(entries),
        )
    }

    fn profile_node(
        &mut self,
        tag: &str,
        numbers: impl IntoIterator<Item = (TypeId, u64)>,
    ) -> MdId {
        let mut operands = vec![Md::String(self.intern_name(tag))];
        operands
            .extend(numbers.into_iter().map(|(ty, number)| Md::Const(self.int(ty, number.into()))));
        self.tuple(operands)
    }
}
