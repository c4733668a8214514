//! Where the target differs from the source, and which functions can get there.
//!
//! This directs effort, and says what must have run before a function agrees. It has no say in
//! whether a difference counts. Whatever has a meaning is a change; names, hints and blocks that no
//! edge leads to are not.

mod barriers;
mod captures;
mod fingerprint;
mod gains;
mod users;

use ir::support::{Construct, intrinsic_name};
use ir::{BlockId, FuncId, GlobalId, Module};
use rustc_hash::FxHashSet;

use fingerprint::Fingerprints;
use gains::{Gains, Scans};
use users::{blocks_that_use, spread};

use crate::pair::interface::{DESTRUCTORS, Interface, SOURCE, TARGET};
use crate::pair::names::counterpart;

pub(crate) struct Changes {
    /// For each module, the blocks that the other's function of the same name does not have.
    pub blocks: [Vec<(FuncId, BlockId)>; 2],
    /// All changed code: those blocks, the entry of a function whose header differs, and the blocks
    /// of the source that use a declaration or variable that differs.
    pub code: [FxHashSet<(FuncId, BlockId)>; 2],
    /// The definitions of the target that differ or are new, each after the source's.
    pub functions: Vec<(Option<FuncId>, FuncId)>,
    pub gains: Gains,
    /// Whether the list of destructors differs.
    pub destructors: bool,
    /// The globals of the source that differ, or refer to one that does.
    affected: FxHashSet<GlobalId>,
}

impl Changes {
    pub fn between(modules: [&Module; 2]) -> Self {
        let [source, target] = modules;
        let mut prints = modules.map(Fingerprints::new);
        let mut changes = Self {
            blocks: Default::default(),
            code: Default::default(),
            functions: Vec::new(),
            gains: Gains::default(),
            destructors: false,
            affected: FxHashSet::default(),
        };
        let (mut changed, mut data) = (Vec::new(), Vec::new());
        for global in source.globals() {
            let (same, is_code) = match (global, counterpart(source, global, target)) {
                (GlobalId::Function(old), Some(GlobalId::Function(new))) => {
                    let defined =
                        !source.is_declaration(global) && !target.is_declaration(new.into());
                    (changes.compare(&mut prints, [old, new]), defined)
                }
                (_, Some(twin)) => {
                    (prints[SOURCE].data(global) == prints[TARGET].data(twin), false)
                }
                (_, None) => (false, false),
            };
            if !same {
                changed.push(global);
                data.extend((!is_code).then_some(global));
            }
        }
        for (id, function) in
            target.functions.iter().filter(|(_, function)| !function.is_declaration())
        {
            if !matches!(counterpart(target, id.into(), source), Some(GlobalId::Function(_))) {
                changes.blocks[TARGET].extend(function.layout.iter().map(|&block| (id, block)));
                changes.functions.push((None, id));
            }
        }
        let mut scans = Scans::new(modules);
        for &(old, new) in &changes.functions {
            changes.gains.add(&mut prints, &mut scans, old, new);
        }
        // A function gains a promise also through a declaration or variable that it uses.
        let mut seen: FxHashSet<_> = changes.functions.iter().filter_map(|pair| pair.0).collect();
        for (old, block) in blocks_that_use(source, data) {
            changes.code[SOURCE].insert((old, block));
            if seen.insert(old)
                && let Some(GlobalId::Function(new)) = counterpart(source, old.into(), target)
            {
                changes.gains.add(&mut prints, &mut scans, Some(old), new);
            }
        }
        for (code, blocks) in changes.code.iter_mut().zip(&changes.blocks) {
            code.extend(blocks);
        }
        changes.destructors = source
            .find_global(DESTRUCTORS)
            .map_or(target.find_global(DESTRUCTORS).is_some(), |list| changed.contains(&list));
        changes.affected = spread(source, changed);
        changes
    }

    /// Notes how two functions of one name differ, and says whether they are the same.
    fn compare(&mut self, prints: &mut [Fingerprints<'_>; 2], ids: [FuncId; 2]) -> bool {
        let functions = [SOURCE, TARGET].map(|side| &prints[side].module.functions[ids[side]]);
        // A clone of a module shares the functions that nothing has written to.
        if std::ptr::eq(functions[SOURCE], functions[TARGET]) {
            return true;
        }
        // LLVM replaces an intrinsic's attributes with its own when it reads the declaration.
        let is_intrinsic = intrinsic_name(prints[SOURCE].module.name_of(ids[SOURCE]))
            .is_some_and(|name| Construct::Intrinsic.support(name).is_modelled());
        if is_intrinsic && functions.iter().all(|function| function.is_declaration()) {
            return true;
        }
        let outlines = [SOURCE, TARGET].map(|side| prints[side].function(ids[side]));
        let [old, new] = &outlines;
        let same_body = old.wiring == new.wiring;
        if same_body && old.header == new.header {
            return true;
        }
        let before = self.blocks[SOURCE].len() + self.blocks[TARGET].len();
        for side in [SOURCE, TARGET].into_iter().filter(|_| !same_body) {
            let mut others: Vec<_> =
                outlines[1 - side].blocks.iter().map(|block| block.1).collect();
            others.sort_unstable();
            let own = outlines[side]
                .blocks
                .iter()
                .filter(|block| others.binary_search(&block.1).is_err());
            self.blocks[side].extend(own.map(|block| (ids[side], block.0)));
        }
        if !same_body && before == self.blocks[SOURCE].len() + self.blocks[TARGET].len() {
            // The same blocks, put together in another way. Once they are in another order, all later ones
            // seem to differ, so only the first of those counts.
            for (at, pair) in old.blocks.iter().zip(&new.blocks).enumerate() {
                if old.wiring[at] != new.wiring[at] {
                    self.blocks[SOURCE].push((ids[SOURCE], pair.0.0));
                    self.blocks[TARGET].push((ids[TARGET], pair.1.0));
                }
                if pair.0.1 != pair.1.1 {
                    break;
                }
            }
        }
        if let Some(entry) = functions[TARGET].entry() {
            self.functions.push((Some(ids[SOURCE]), ids[TARGET]));
            if old.header != new.header {
                self.code[TARGET].insert((ids[TARGET], entry));
            }
        }
        false
    }

    /// Forgets the code that no entry can lead to.
    pub fn keep_reachable(&mut self, interface: &Interface<'_>) {
        for side in [SOURCE, TARGET] {
            let entries = interface
                .entries
                .iter()
                .filter_map(|entry| [Some(entry.source), entry.target][side]);
            let reachable: FxHashSet<_> = interface.modules[side]
                .reachable(entries.map(GlobalId::from))
                .into_iter()
                .collect();
            self.blocks[side].retain(|&(function, _)| reachable.contains(&function.into()));
            if side == TARGET {
                self.functions.retain(|&(_, function)| reachable.contains(&function.into()));
            }
        }
    }

    pub fn affects(&self, global: GlobalId) -> bool {
        self.affected.contains(&global)
    }
}
