//! What the source does on the witness: the edges that it takes and the values that it computes.

use interpreter::{Content, Machine, Origin, Place, Word};
use ir::{
    BlockId, ConstId, Context, Flags, FuncId, GlobalId, Inst, InstId, Module, Op, Type, TypeId,
    Value,
};
use oracle::{Input, Watcher, Witness};
use rustc_hash::{FxHashMap, FxHashSet};

/// Watching values is many times slower than running, so longer runs show only their edges.
const MOST_FUEL_FOR_VALUES: u64 = 2_000_000;

/// How closely a run is watched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    Edges,
    Values,
}

/// Empty where the fault has no witness, as with a crash.
#[derive(Default)]
pub(super) struct Run {
    entered: FxHashSet<FuncId>,
    edges: FxHashSet<(FuncId, InstId, u32)>,
    /// The last value of each parameter and instruction, where a constant can say it.
    values: FxHashMap<(FuncId, Value), ConstId>,
    /// The instruction of the source at which the two modules differ.
    pub(super) site: Option<(FuncId, InstId)>,
}

enum Seen {
    Bits(u128),
    Address(GlobalId, i64),
}

#[derive(Default)]
struct Recorder {
    run: Run,
    seen: FxHashMap<(FuncId, InstId), Seen>,
}

impl Watcher for Recorder {
    fn enter_block(&mut self, function: FuncId, _block: BlockId, from: Option<(InstId, u32)>) {
        match from {
            None => self.run.entered.insert(function),
            Some((inst, successor)) => self.run.edges.insert((function, inst, successor)),
        };
    }

    fn trace(&mut self, machine: &Machine<'_>, place: Place, value: &[Word]) {
        let seen = match value {
            [Word { content: Content::Bits(bits), .. }] => Seen::Bits((*bits).into()),
            [
                Word { content: Content::Bits(low), .. },
                Word { content: Content::Bits(high), .. },
            ] => Seen::Bits(u128::from(*high) << 64 | u128::from(*low)),
            [Word { content: Content::Pointer(pointer), .. }] => {
                match machine.object(pointer.object).origin {
                    Origin::Variable(id) => Seen::Address(id.into(), pointer.offset),
                    Origin::Function(id) => Seen::Address(id.into(), pointer.offset),
                    _ => return,
                }
            }
            _ => return,
        };
        self.seen.insert((place.function, place.inst), seen);
    }
}

struct Blind;

impl Watcher for Blind {
    fn enter_block(&mut self, _: FuncId, _: BlockId, _: Option<(InstId, u32)>) {}
    fn trace(&mut self, _: &Machine<'_>, _: Place, _: &[Word]) {}
}

/// `None` unless the module is defined on the input, and gets to its end.
pub(super) fn fuel_used(module: &Module, input: &Input, fuel: u64) -> Option<u64> {
    oracle::watch(module, input, fuel, false, &mut Blind)
}

impl Run {
    pub(super) fn observe(
        module: &mut Module,
        witness: &Witness,
        fuel_used: u64,
        detail: Detail,
    ) -> Self {
        let (probed, copies) = with_parameters_copied(module);
        let mut recorder = Recorder::default();
        let values = detail == Detail::Values && fuel_used <= MOST_FUEL_FOR_VALUES;
        let fuel = fuel_used.saturating_mul(8).max(MOST_FUEL_FOR_VALUES);
        oracle::watch(&probed, &witness.input, fuel, values, &mut recorder);

        let mut seen: Vec<_> = recorder.seen.into_iter().collect();
        seen.sort_unstable_by_key(|&(place, _)| place);
        let mut run = Self { site: find_site(module, witness), ..recorder.run };
        for ((function, inst), seen) in seen {
            let value = copies.get(&(function, inst)).copied().unwrap_or(inst.into());
            let constant = constant_for(module, probed.functions[function][inst].ty, seen);
            run.values.extend(constant.map(|constant| ((function, value), constant)));
        }
        run
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entered.is_empty()
    }

    pub(super) fn entered(&self, function: FuncId) -> bool {
        self.entered.contains(&function)
    }

    pub(super) fn took(&self, function: FuncId, terminator: InstId, successor: usize) -> bool {
        self.edges.contains(&(function, terminator, successor as u32))
    }

    pub(super) fn value(&self, function: FuncId, value: Value) -> Option<ConstId> {
        self.values.get(&(function, value)).copied()
    }
}

/// Only instructions report their values, so each parameter gets one that copies it.
fn with_parameters_copied(module: &Module) -> (Module, FxHashMap<(FuncId, InstId), Value>) {
    let (mut probed, mut copies) = (module.clone(), FxHashMap::default());
    for (id, function) in module.functions.iter() {
        let Some(entry) = function.entry() else { continue };
        for (param, index) in function.params.iter().zip(0..) {
            let copy = Inst::new(
                Op::Select,
                param.ty,
                [Context::bool(true).into(), Value::Arg(index), Value::Arg(index)],
            );
            copies.insert((id, probed.functions[id].insert(entry, 0, copy)), Value::Arg(index));
        }
    }
    (probed, copies)
}

fn constant_for(module: &mut Module, ty: TypeId, seen: Seen) -> Option<ConstId> {
    match (seen, &module.ctx[ty]) {
        (Seen::Bits(bits), Type::Int(..=128)) => Some(module.ctx.int(ty, bits)),
        (Seen::Bits(bits), Type::Float(_)) => Some(module.ctx.float_bits(ty, bits)),
        (Seen::Bits(0), Type::Ptr(_)) => Some(module.ctx.zero(ty)),
        (Seen::Address(global, 0), Type::Ptr(_)) => Some(module.address_of(global)),
        (Seen::Address(global, offset), Type::Ptr(_)) => {
            let operands =
                [module.address_of(global), module.ctx.signed_int(TypeId::I64, offset.into())];
            Some(module.ctx.expr(
                ty,
                Op::Gep { source: TypeId::I8, inrange: None },
                Flags::empty(),
                &operands,
            ))
        }
        _ => None,
    }
}

/// A witness names its instruction by text, since it may come from another reading of the module.
fn find_site(module: &Module, witness: &Witness) -> Option<(FuncId, InstId)> {
    /// Printing an instruction takes time in proportion to its function.
    const MOST_COMPARISONS: usize = 200;
    let site = witness.source.instruction.as_ref()?;
    let id = module.find_function(&site.function)?;
    let alike = module.functions[id]
        .instructions()
        .filter(|(_, inst)| site.text.contains(inst.op.keyword()));
    let mut alike = alike.map(|(inst, _)| inst).take(MOST_COMPARISONS);
    alike.find(|&inst| ir::print_inst(module, id, inst) == site.text).map(|inst| (id, inst))
}
