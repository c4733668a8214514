//! What is settled about each function before any body is built.

use std::rc::Rc;

use ir::{AttrsId, ConstId, FuncId, Function, Linkage, ModRef};

use super::contract::Contract;
use super::effects::{Effects, Footprint};
use super::globals::is_interposable;
use super::signature::Signature;
use super::{FIRST_FUNCTION_RECORD, FUNCTION_RECORDS, FUNCTIONS, Generator, STATEMENTS};
use crate::features::Feature;

/// Recursion ends because the first parameter counts down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Recursion {
    /// The plan that it calls: its own, or a partner's that calls it back.
    pub callee: usize,
    pub depth: u64,
}

pub(super) struct Plan {
    pub id: FuncId,
    pub address: ConstId,
    /// An alias of the function, and whether that is interposable.
    pub alias: Option<(ConstId, bool)>,
    pub linkage: Linkage,
    /// The first plan with the same signature. The members of a family can stand in for each other.
    pub family: usize,
    pub signature: Rc<Signature>,
    pub result: Option<Contract>,
    /// The memory that the body may touch.
    pub allowed: Footprint,
    pub recursion: Option<Recursion>,
    pub library_name: bool,
    /// The first of its records.
    pub record: usize,
    pub statements: usize,
    pub called: bool,
    // The rest is a safe guess until the body is built.
    pub effects: Effects,
    /// Roughly how many instructions a call runs.
    pub cost: u32,
    /// The function attributes that a call may repeat.
    pub promises: AttrsId,
}

const NAMES: [(&str, &str); FUNCTIONS] = [
    ("f0", "f0.alias"),
    ("f1", "f1.alias"),
    ("f2", "f2.alias"),
    ("f3", "f3.alias"),
    ("f4", "f4.alias"),
    ("entry", ""),
    ("main", ""),
];
const ENTRY: usize = FUNCTIONS - 2;
const MAIN: usize = FUNCTIONS - 1;

impl Generator<'_> {
    pub(super) fn plan_functions(&mut self) {
        for slot in 0..FUNCTIONS {
            // The entry's records come first, so that cutting the input short loses it last.
            let record =
                FIRST_FUNCTION_RECORD + (ENTRY + FUNCTIONS - slot) % FUNCTIONS * FUNCTION_RECORDS;
            self.rng = self.tape.rng(record);
            let present = match slot {
                ENTRY => true,
                MAIN => self.standalone,
                _ => {
                    let percent = self.focus.helpers;
                    // A preset makes each function larger.
                    self.rng.chance(percent - if self.features.has_preset() { 10 } else { 0 })
                        && self.tape.record(record).is_some()
                }
            };
            if present {
                self.plan_function(slot, record);
            }
        }
    }

    fn plan_function(&mut self, slot: usize, record: usize) {
        let index = self.plans.len();
        let helper = slot < ENTRY;
        let statements = if helper {
            self.rng.between(1, 10) as usize
        } else {
            self.rng.between(9, STATEMENTS as u64) as usize
        };
        let mut linkage = if helper { self.function_linkage() } else { Linkage::External };
        let mut allowed = if helper { self.footprint() } else { Footprint::ANY };

        let twins =
            if self.has(Feature::MustTail) || self.has(Feature::FunctionPointers) { 45 } else { 8 };
        let twin = self.rng.find(&self.plans, |plan| plan.signature.can_be_shared());
        let twin = twin.filter(|_| {
            self.rng.chance(twins) && slot != MAIN && (helper || self.has(Feature::MustTail))
        });
        let mut recursion = None;
        let (signature, result) = if let Some(twin) = twin {
            (
                self.plans[twin].signature.clone(),
                self.plans[twin].result.map(|result| self.vary(result)),
            )
        } else if slot == MAIN {
            self.main_signature()
        } else if let Some(lookalike) = self.lookalike().filter(|_| helper) {
            self.lookalike_signature(lookalike)
        } else {
            if helper && self.uses(Feature::Recursion, 40) {
                recursion = Some(Recursion { callee: index, depth: self.rng.between(2, 3) });
            }
            self.fresh_signature(linkage, allowed, recursion, helper)
        };
        // Where most functions recurse, nearly all would otherwise be paired.
        if !self.stresses(Feature::Recursion, 75)
            && let Some(own) = &mut recursion
            && let Some(partner) = self.plans.last_mut()
            && let Some(theirs) =
                partner.recursion.as_mut().filter(|theirs| theirs.callee == index - 1)
            && !is_interposable(linkage)
            && !is_interposable(partner.linkage)
        {
            (theirs.callee, *own) = (index, Recursion { callee: index - 1, ..*theirs });
            allowed = partner.allowed;
        }

        let library_name = signature.lookalike.filter(|_| self.uses(Feature::LibraryNames, 90));
        // It would make the entry internal, and leave nothing to call. Inputs without a preset keep that.
        let library_name = library_name.filter(|_| helper || !self.features.has_preset());
        let library_name = library_name.map(|lookalike| self.library_name(lookalike));
        let library_name = library_name.filter(|name| self.module.find_global(name).is_none());
        if library_name.is_some() {
            // C reserves these names only for functions that other modules can see.
            linkage = Linkage::Internal;
        }
        let symbol = self.symbol(library_name.as_deref().unwrap_or(NAMES[slot].0), linkage);
        let mut function = Function::new(&self.module.ctx, symbol, signature.ty);
        function.conv = signature.conv;
        function.attrs = signature.abi.clone();
        let id = self.module.add_function(function);
        let address = self.module.address_of(id);
        let aliased = helper
            && self.uses(Feature::Aliases, 40)
            && matches!(linkage, Linkage::Internal | Linkage::External);
        let alias = aliased.then(|| {
            let weak = self.uses(Feature::Linkages, 50);
            (self.add_alias(NAMES[slot].1, signature.ty, address, weak), weak)
        });
        self.plans.push(Plan {
            id,
            address,
            alias,
            linkage,
            family: twin.map_or(index, |twin| self.plans[twin].family),
            signature,
            result,
            allowed,
            recursion,
            library_name: library_name.is_some(),
            record,
            statements,
            called: false,
            effects: Effects::worst(allowed),
            cost: 30,
            promises: AttrsId::EMPTY,
        });
    }

    fn function_linkage(&mut self) -> Linkage {
        use Linkage::*;
        let usual = if self.rng.chance(86) { Internal } else { External };
        match self.rng.pick(&[
            Private,
            External,
            Weak,
            Weak,
            LinkOnce,
            WeakOdr,
            LinkOnceOdr,
            AvailableExternally,
        ]) {
            _ if !self.uses(Feature::Linkages, 40) => usual,
            AvailableExternally if self.standalone => usual,
            other => other,
        }
    }

    fn footprint(&mut self) -> Footprint {
        let (none, read, all) = (ModRef::empty(), ModRef::READ, ModRef::all());
        let (arguments, other) = self.rng.pick(&[
            (none, none),
            (read, read),
            (read, none),
            (all, none),
            (all, none),
            (all, read),
        ]);
        if self.uses(Feature::Purity, 55) { Footprint { arguments, other } } else { Footprint::ANY }
    }

    /// The contract of a twin's result: the same promises, but perhaps other constants.
    fn vary(&mut self, mut result: Contract) -> Contract {
        if let Contract::Scalar(flow) = &mut result {
            flow.constants.rotate_left(self.rng.index(2));
        }
        result
    }
}
