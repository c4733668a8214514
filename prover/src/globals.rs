//! Which globals the two modules share, and what is known of each at the start of a call.
//!
//! A *shared* object has the same id, address and contents in both modules, and the world can reach
//! it. A *private* one belongs to one module, and a proof fails if its address leaves.

use indexmap::IndexSet;
use ir::support::Support;
use ir::{
    Cfg, ConstId, Constant, GlobalId, Linkage, Module, Op, UnnamedAddr, Value, VarId, print_const,
    print_global,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::linking::{is_linked_alike, is_repacked};
use crate::value::Encoded;
use crate::{SOURCE, TARGET};

/// The ids of shared objects are odd. Below `SLOTS` are those that are older than the call.
pub(crate) const ERRNO: u64 = 1;
pub(crate) const SLOTS: u64 = 0x4001;
pub(crate) const PRIVATE: [u64; 2] = [0x8000, 0xc000];
pub(crate) const MOST_OBJECTS: usize = 0x1000;

/// What holds of the internal variables that code writes, whenever the world has control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Invariant {
    /// Those that both modules have are equal. The others have their initial values.
    Equal,
    Initial,
    /// None is needed: this is the first call, and visible variables have their initial values too.
    FirstCall,
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub id: u64,
    pub size: u64,
    /// The definition is elsewhere, and may be larger.
    pub may_be_larger: bool,
    pub align: u64,
    pub writable: bool,
    pub contents: Option<ConstId>,
    /// No other object has one of its addresses.
    pub distinct: bool,
    pub is_function: bool,
}

pub(crate) type Placements = Vec<(GlobalId, Encoded<Placement>)>;

pub(crate) struct Globals<'m> {
    modules: [&'m Module; 2],
    /// The internal variables that may be written.
    written: [FxHashSet<VarId>; 2],
    /// What the world can reach without calling an entry.
    exposed: [Vec<GlobalId>; 2],
}

impl<'m> Globals<'m> {
    pub fn new(modules: [&'m Module; 2]) -> Self {
        let exposed = modules.map(|module| {
            module.reachable(module.globals().filter(|&global| {
                !matches!(global, GlobalId::Function(_)) && !is_local(module, global)
            }))
        });
        Self { modules, written: modules.map(written), exposed }
    }

    pub fn is_exposed(&self, side: usize, global: GlobalId) -> bool {
        self.exposed[side].binary_search(&global).is_ok()
    }

    /// Whether one call can leave something in it for the next.
    pub fn is_state(&self, side: usize, global: GlobalId) -> bool {
        matches!(global, GlobalId::Variable(id) if self.written[side].contains(&id))
    }

    /// Places the globals that each module reaches.
    pub fn place(&self, reached: [&[GlobalId]; 2], invariant: Invariant) -> [Placements; 2] {
        let mut names = IndexSet::new();
        [SOURCE, TARGET].map(|side| {
            let module = self.modules[side];
            let placed = reached[side].iter().enumerate().map(|(index, &global)| {
                let mut place = || {
                    let (mut placement, is_shared) = self.describe(side, global, invariant)?;
                    let number =
                        if is_shared { names.insert_full(module.name_of(global)).0 } else { index };
                    placement.id = match number as u64 {
                        _ if number >= MOST_OBJECTS => return Err("is one of too many"),
                        number if is_shared => ERRNO + 2 + 2 * number,
                        number => PRIVATE[side] + number,
                    };
                    Ok(placement)
                };
                let named = |why| format!("{}, which {why}", print_global(module, global));
                (global, place().map_err(named))
            });
            placed.collect()
        })
    }

    /// With whether it is shared.
    fn describe(
        &self,
        side: usize,
        global: GlobalId,
        invariant: Invariant,
    ) -> Result<(Placement, bool), &'static str> {
        let (module, other) = (self.modules[side], self.modules[1 - side]);
        let (mut own, local) = (alone(module, global)?, is_local(module, global));
        let name = module.symbol(global).name;
        let twin = name.and_then(|name| other.find_global(&module.ctx[name]));
        let twin = twin.filter(|&twin| is_local(other, twin) == local);
        if name.is_none() && !local {
            return Err("has no name");
        }
        let GlobalId::Variable(id) = global else {
            // Each module knows an alignment of its own, so neither is used.
            return Ok((Placement { align: 1, ..own }, !local));
        };
        let variable = &module.variables[id];
        if invariant == Invariant::FirstCall {
            return Ok((Placement { contents: variable.init, ..own }, variable.init.is_none()));
        }
        if let Some(twin) = twin {
            let twins = if side == SOURCE { [global, twin] } else { [twin, global] };
            if is_repacked(self.modules, twins) || !local && !is_linked_alike(self.modules, twins) {
                return Err("differs between the modules");
            }
        }
        if local && !variable.constant && (self.is_exposed(side, global) || !module.asm.is_empty())
        {
            return Err("code outside the entries can reach");
        }
        let leads_inside = |module: &Module, global| {
            module.reachable([global]).into_iter().any(|to| to != global && is_local(module, to))
        };
        // The source may have the alignment that the target gave a variable which it defines.
        let align = twin.and_then(|twin| {
            let (GlobalId::Variable(twin_id), Ok(theirs)) = (twin, alone(other, twin)) else {
                return None;
            };
            let facts = |module: &Module, id: VarId, it: Placement| {
                let variable = &module.variables[id];
                let init = variable.init.map(|init| print_const(module, init));
                (it.size, it.writable, it.distinct, variable.symbol.linkage, init)
            };
            let [old, new] = if side == SOURCE { [own, theirs] } else { [theirs, own] };
            let is_same = facts(module, id, own) == facts(other, twin_id, theirs)
                && !leads_inside(module, global)
                && !leads_inside(other, twin);
            let may_move = old.align == new.align || old.align < new.align && !own.may_be_larger;
            (is_same && may_move).then_some(new.align)
        });
        let is_shared = match (local, align) {
            (false, Some(_)) => true,
            (false, None) if twin.is_none() && side == SOURCE => true,
            (false, None) if leads_inside(module, global) => {
                return Err("points to an internal global");
            }
            (false, None) => return Err("differs between the modules"),
            (true, None) => false,
            (true, Some(_)) => {
                let is_state = self.is_state(side, global)
                    && twin.is_some_and(|twin| {
                        self.is_state(1 - side, twin) && !self.is_exposed(1 - side, twin)
                    });
                variable.constant || is_state && invariant == Invariant::Equal
            }
        };
        if is_shared {
            own.align = align.unwrap_or(own.align);
        } else {
            own.contents = variable.init;
        }
        Ok((own, is_shared))
    }
}

fn is_local(module: &Module, global: GlobalId) -> bool {
    module.symbol(global).linkage.is_local()
}

/// Whether this very definition is the one that a program has.
pub(crate) fn is_exact(module: &Module, global: GlobalId) -> bool {
    let symbol = module.symbol(global);
    let is_fixed = symbol.dso_local || !module.has_flag("SemanticInterposition");
    !module.is_declaration(global)
        && (symbol.linkage.is_local() || symbol.linkage == Linkage::External && is_fixed)
}

/// Whether an object can have this size or alignment, and leave room for others.
pub(crate) fn is_small(module: &Module, bytes: u64) -> bool {
    bytes < 1 << (module.layout.pointer_bits(0).clamp(1, 31) - 1)
}

/// What one module says of a global.
fn alone(module: &Module, global: GlobalId) -> Result<Placement, &'static str> {
    let (ctx, symbol) = (&module.ctx, module.symbol(global));
    if symbol.linkage == Linkage::ExternWeak {
        return Err("may be null");
    } else if symbol.thread_local.is_some() {
        return Err("is thread-local");
    } else if symbol
        .metadata
        .0
        .iter()
        .any(|entry| ctx.metadata_support(entry.0) != Support::NoMeaning)
    {
        return Err("has metadata with a meaning");
    }
    let may_be_larger = !is_exact(module, global);
    let distinct = !may_be_larger && symbol.unnamed_addr != Some(UnnamedAddr::Global);
    let function = Placement {
        id: 0,
        size: 1,
        may_be_larger,
        align: 1,
        writable: false,
        contents: None,
        distinct,
        is_function: true,
    };
    let variable = match global {
        GlobalId::Function(_) => return Ok(function),
        GlobalId::Alias(_) => return Err("is an alias"),
        GlobalId::Variable(id) => &module.variables[id],
    };
    if variable.externally_initialized {
        return Err("is externally initialized");
    } else if ctx[variable.attrs].iter().any(|attr| ctx.attr_support(attr) != Support::NoMeaning) {
        return Err("has attributes");
    }
    let align = symbol.align.or(module.layout.abi_align(ctx, variable.ty)).unwrap_or(1);
    let size = module
        .layout
        .alloc_size(ctx, variable.ty)
        .filter(|&size| is_small(module, size.max(align)));
    let is_final =
        !may_be_larger || matches!(symbol.linkage, Linkage::LinkOnceOdr | Linkage::WeakOdr);
    Ok(Placement {
        size: size.ok_or("has no size, or is too large")?,
        align,
        writable: !variable.constant,
        contents: variable.init.filter(|_| variable.constant && is_final),
        is_function: false,
        ..function
    })
}

/// The internal variables whose address is used for more than to load, directly or at an offset.
fn written(module: &Module) -> FxHashSet<VarId> {
    let ctx = &module.ctx;
    let mut pending =
        Vec::from_iter(module.variables.values().filter_map(|variable| variable.init));
    pending.extend(module.aliases.values().map(|alias| alias.target));
    for function in module.functions.values() {
        let mut bases = FxHashMap::default();
        let cfg = Cfg::new(function);
        let insts = || cfg.reverse_postorder().iter().flat_map(|&block| &function[block].insts);
        // Only a phi can come before its operand, so the phis are looked at again.
        for &id in insts().chain(insts().filter(|&&id| function[id].is_phi())) {
            for (index, operand) in function[id].operands.iter().enumerate() {
                let base = match operand {
                    Value::Const(constant) => Some(*constant),
                    Value::Inst(inst) => bases.get(inst).copied(),
                    Value::Arg(_) => None,
                };
                let Some(mut base) = base else { continue };
                while let Constant::Expr(expr) = &ctx[base].kind
                    && matches!(expr.op, Op::Gep { .. })
                {
                    pending.extend(&expr.operands[1..]);
                    base = expr.operands[0];
                }
                match (&function[id].op, index, ctx.as_global(base)) {
                    (Op::Load(_), _, Some(_)) => {}
                    (Op::Gep { .. }, 0, Some(_)) => drop(bases.insert(id, base)),
                    _ => pending.push(base),
                }
            }
        }
    }
    let (mut seen, mut written) = (FxHashSet::default(), FxHashSet::default());
    while let Some(constant) = pending.pop() {
        match ctx[constant].kind {
            Constant::Global(global @ GlobalId::Variable(id))
                if module.contains(global)
                    && is_local(module, global)
                    && !module.variables[id].constant =>
            {
                written.insert(id);
            }
            ref kind if seen.insert(constant) => pending.extend(kind.operands()),
            _ => {}
        }
    }
    written
}
