//! Gives the parameters, blocks and results of a function distinct names or numbers.

use std::collections::hash_map::Entry;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::Text;
use crate::{BlockId, Context, Function, InstId, Name, TypeId};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Slot {
    /// Not part of the function.
    #[default]
    Absent,
    Number(u32),
    Name(Name),
    /// A name that was taken, with a number after it.
    Suffixed(Name, u32),
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    pub(super) function: Option<&'a Function>,
    params: Vec<Slot>,
    blocks: Vec<Slot>,
    insts: Vec<Slot>,
    /// For each name, the latest visit to a function that has it. This saves clearing a set.
    taken: SecondaryMap<Name, u32>,
    visit: u32,
}

impl<'a> Locals<'a> {
    pub(super) fn enter(&mut self, ctx: &Context, function: &'a Function) {
        self.function = Some(function);
        self.visit += 1;
        let (mut next_number, mut has_clash) = (0, false);
        let mut slot = |name: Option<Name>| match name {
            None | Some(Name::EMPTY) => {
                next_number += 1;
                Slot::Number(next_number - 1)
            }
            Some(name) if std::mem::replace(&mut self.taken[name], self.visit) == self.visit => {
                has_clash = true;
                Slot::Suffixed(name, 0)
            }
            Some(name) => Slot::Name(name),
        };
        self.params.clear();
        self.params.extend(function.params.iter().map(|param| slot(param.name)));
        self.blocks.clear();
        self.blocks.resize(function.blocks.len(), Slot::Absent);
        self.insts.clear();
        self.insts.resize(function.insts.len(), Slot::Absent);
        for &block in &function.layout {
            self.blocks[block.index()] = slot(function[block].name);
            for &inst in
                function[block].insts.iter().filter(|&&inst| function[inst].ty != TypeId::VOID)
            {
                self.insts[inst.index()] = slot(function[inst].name);
            }
        }
        if has_clash {
            self.choose_suffixes(ctx, function);
        }
    }

    /// Counts through the whole function, as LLVM does, and skips what would clash again.
    fn choose_suffixes(&mut self, ctx: &Context, function: &Function) {
        let (mut counter, mut made) = (0, FxHashMap::default());
        let mut choose = |slot: &mut Slot| {
            while let Slot::Suffixed(name, suffix @ 0) = slot {
                counter += 1;
                let text = suffixed(ctx, *name, counter);
                if ctx.find_name(&text).is_none_or(|other| self.taken[other] != self.visit)
                    && let Entry::Vacant(entry) = made.entry(text)
                {
                    entry.insert(());
                    *suffix = counter;
                }
            }
        };
        self.params.iter_mut().for_each(&mut choose);
        for &block in &function.layout {
            choose(&mut self.blocks[block.index()]);
            function[block].insts.iter().for_each(|inst| choose(&mut self.insts[inst.index()]));
        }
    }

    /// Frees what only [`Locals::enter`] needs.
    pub(super) fn shrink(mut self) -> Self {
        self.taken = SecondaryMap::new();
        self
    }

    pub(super) fn param(&self, index: u32) -> Slot {
        self.params.get(index as usize).copied().unwrap_or_default()
    }

    pub(super) fn block(&self, block: BlockId) -> Slot {
        self.blocks.get(block.index()).copied().unwrap_or_default()
    }

    pub(super) fn inst(&self, inst: InstId) -> Slot {
        self.insts.get(inst.index()).copied().unwrap_or_default()
    }
}

fn suffixed(ctx: &Context, name: Name, suffix: u32) -> Vec<u8> {
    [&ctx[name], suffix.to_string().as_bytes()].concat()
}

impl Text {
    /// A local without its `%`.
    pub(super) fn slot(&mut self, ctx: &Context, slot: Slot) -> &mut Self {
        match slot {
            Slot::Absent => self.put("<badref>"),
            Slot::Number(number) => self.number(number),
            Slot::Name(name) => self.name(&ctx[name]),
            Slot::Suffixed(name, suffix) => self.name(&suffixed(ctx, name, suffix)),
        }
    }
}
