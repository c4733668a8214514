//! Mutations of single instructions: operands, operations, flags and profiles.

use ir::{CastOp, Flags, Inst, Name, Op, Value};

use super::{Mutator, Site, is_memop, is_plain_call};
use crate::opcodes::{possible_flags, sibling};
use crate::profile::{self, Honesty};

impl Mutator<'_> {
    /// Replaces a number by a constant, undef, poison or a parameter, all of which dominate every use.
    pub(super) fn operand(&mut self) -> Option<()> {
        let site = self.site(|module, inst| match inst.op {
            Op::Binary(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Select
            | Op::Store(_)
            | Op::Phi
            | Op::Ret => true,
            _ => is_plain_call(module, inst) || is_memop(module, inst) && !inst.is_musttail(),
        })?;
        let (function, inst) = (&self.module.functions[site.function], self.inst(site));
        // What follows a `musttail` call or a deoptimization must return its result.
        let before = &function[site.block].insts[site.index.saturating_sub(2)..site.index];
        let binds = |inst: &Inst| inst.call().is_some() && !is_plain_call(self.module, inst);
        if inst.op == Op::Ret && before.iter().any(|&inst| binds(&function[inst])) {
            return None;
        }
        let places = match inst.call() {
            Some(_) if is_memop(self.module, inst) => 2..4,
            Some(_) => 1..inst.operands.len(),
            None => 0..inst.operands.len(),
        };
        let constants: Vec<_> =
            places.clone().filter(|&place| inst.operands[place].as_const().is_some()).collect();
        let places: Vec<_> =
            if constants.is_empty() || self.rng.chance(25) { places.collect() } else { constants };
        let place = self.pick(&places)?;
        self.replace_operand(site, place)
    }

    pub(super) fn replace_operand(&mut self, site: Site, place: usize) -> Option<()> {
        let function = &self.module.functions[site.function];
        let old = function[site.inst].operands[place];
        let ty = function.type_of(&self.module.ctx, old);
        let params: Vec<_> = (0..)
            .zip(&function.params)
            .filter(|(_, param)| param.ty == ty)
            .map(|(index, _)| index)
            .collect();
        let number = self.number(ty, old.as_const())?;
        let new = match self.rng.below(20) {
            0 if self.llvm >= 12 => self.module.ctx.poison(ty).into(),
            0..=1 if self.only.is_none() => self.module.ctx.undef(ty).into(),
            2..=5 if !params.is_empty() => Value::Arg(self.rng.pick(&params)),
            _ => number.into(),
        };
        (new != old).then_some(())?;
        let inst = self.inst_mut(site);
        for other in 0..inst.operands.len() {
            // A phi must have one value for all the edges from a block.
            if other == place || inst.is_phi() && inst.blocks[other] == inst.blocks[place] {
                inst.operands[other] = new;
            }
        }
        Some(())
    }

    pub(super) fn switch_case(&mut self) -> Option<()> {
        let site = self.site(|_, inst| inst.op == Op::Switch && inst.operands.len() > 1)?;
        let place = 1 + self.rng.index(self.inst(site).operands.len() - 1);
        let old = self.inst(site).operands[place].as_const()?;
        let new = self.number(self.module.ctx[old].ty, Some(old))?.into();
        (!self.inst(site).operands[1..].contains(&new))
            .then(|| self.inst_mut(site).operands[place] = new)
    }

    pub(super) fn operation(&mut self) -> Option<()> {
        use CastOp::{SExt, SiToFp, UiToFp, ZExt};
        let site = self.site(|_, inst| {
            matches!(
                inst.op,
                Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(SExt | ZExt | SiToFp | UiToFp)
            )
        })?;
        let old = self.inst(site).op.clone();
        let new = sibling(&mut self.rng, &old)?;
        (new != self.inst(site).op).then_some(())?;
        let inst = self.inst_mut(site);
        inst.flags &= possible_flags(&new, u8::MAX);
        inst.op = new;
        Some(())
    }

    pub(super) fn flags(&mut self) -> Option<()> {
        let llvm = self.llvm;
        let site = self.site(|_, inst| !possible_flags(&inst.op, llvm).is_empty())?;
        let possible = possible_flags(&self.inst(site).op, llvm).bits();
        let bits: Vec<u32> =
            (0..u32::BITS).map(|bit| 1 << bit).filter(|bit| possible & bit != 0).collect();
        let flag = Flags::from_bits_truncate(self.pick(&bits)?);
        self.inst_mut(site).flags.toggle(flag);
        Some(())
    }

    fn honesty(&mut self) -> Honesty {
        self.rng.weighted(&[
            (20, Honesty::Plausible),
            (19, Honesty::False),
            (1, Honesty::Malformed),
        ])
    }

    pub(super) fn entry_count(&mut self) -> Option<()> {
        let (function, honesty) = (self.definition()?, self.honesty());
        let count = profile::entry_count(&mut self.module.ctx, &mut self.rng, honesty);
        self.module.functions[function].symbol.metadata.set(Name::PROF, count);
        Some(())
    }

    pub(super) fn branch_weights(&mut self) -> Option<()> {
        let site =
            self.site(|_, inst| matches!(inst.op, Op::Br | Op::Switch) && inst.blocks.len() > 1)?;
        let (honesty, edges) = (self.honesty(), self.inst(site).blocks.len());
        let weights = profile::branch_weights(&mut self.module.ctx, &mut self.rng, honesty, edges);
        self.inst_mut(site).metadata.set(Name::PROF, weights);
        Some(())
    }

    pub(super) fn size_profile(&mut self) -> Option<()> {
        let (site, honesty) = (self.site(is_memop)?, self.honesty());
        let sizes =
            profile::sizes(&mut self.module.ctx, &mut self.rng, honesty, &[0, 1, 2, 3, 4, 8, 16]);
        self.inst_mut(site).metadata.set(Name::PROF, sizes);
        // Without an entry count, the sizes would be ignored.
        if self.module.functions[site.function].symbol.metadata.get(Name::PROF).is_none() {
            let count =
                profile::entry_count(&mut self.module.ctx, &mut self.rng, Honesty::Plausible);
            self.module.functions[site.function].symbol.metadata.set(Name::PROF, count);
        }
        Some(())
    }
}
