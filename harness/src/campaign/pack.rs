//! Many cases in one module, and that module taken apart again.
//!
//! Each case's globals get the prefix `caseN.`. Names that mean something to an optimizer stay as
//! they are, and cases that disagree about one go in different modules.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ir::{GlobalId, Importer, Module};
use rustc_hash::FxHashMap;

/// How many modules for the same target a case is tried in before it starts a new one. Each case
/// that defines a library's name may leave one that most others do not fit in.
const FITTINGS: usize = 64;

pub(crate) struct Batch {
    pub(crate) module: Module,
    pub(crate) members: Vec<usize>,
    instructions: usize,
    /// The case that defines each name which has no prefix.
    owners: FxHashMap<Vec<u8>, usize>,
}

/// Packs these of the `sources` into batches of about `instructions` at most, the fullest first.
/// Also gives the cases that can share a module with no other.
pub(crate) fn pack(
    sources: &[&Module],
    cases: &[usize],
    instructions: usize,
) -> (Vec<Batch>, Vec<usize>) {
    let mut by_target: BTreeMap<_, Vec<Batch>> = BTreeMap::new();
    let mut singles = Vec::new();
    for &case in cases {
        let source = sources[case];
        // Module flags and assembly would apply to the other cases too.
        if cases.len() == 1 || !source.named_metadata.is_empty() || !source.asm.is_empty() {
            singles.push(case);
            continue;
        }
        let batches = by_target
            .entry((source.triple.map(|triple| &source.ctx[triple]), source.layout.text()))
            .or_default();
        let mut open =
            batches.iter_mut().filter(|batch| batch.instructions < instructions).take(FITTINGS);
        if !open.any(|batch| batch.admit(case, source)) {
            let mut batch = Batch {
                module: source.empty_like(),
                members: Vec::new(),
                instructions: 0,
                owners: FxHashMap::default(),
            };
            if batch.admit(case, source) { batches.push(batch) } else { singles.push(case) }
        }
    }
    let mut batches: Vec<_> = by_target.into_values().flatten().collect();
    // If the time runs out, it was spent where a start serves the most cases.
    batches.sort_by_key(|batch| Reverse(batch.members.len()));
    (batches, singles)
}

impl Batch {
    fn admit(&mut self, case: usize, source: &Module) -> bool {
        let prefix = prefix(case);
        let rename = |name: &[u8]| (!is_fixed(name)).then(|| [prefix.as_bytes(), name].concat());
        if Importer::new(source, &mut self.module)
            .import(source.globals(), |_, name| rename(name))
            .is_err()
        {
            return false;
        }
        let defined = source
            .globals()
            .filter(|&global| !source.is_declaration(global))
            .map(|global| source.name_of(global));
        self.owners.extend(
            defined
                .filter(|name| !name.is_empty() && is_fixed(name))
                .map(|name| (name.to_vec(), case)),
        );
        self.members.push(case);
        self.instructions += source.instruction_count();
        true
    }

    /// The globals that belong to each case, in this batch's module or in what was made of it.
    pub(crate) fn roots(&self, module: &Module) -> FxHashMap<usize, Vec<GlobalId>> {
        let mut roots: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for global in module.globals() {
            let name: &[u8] = module.name_of(global);
            let by_prefix = || {
                str::from_utf8(name.strip_prefix(b"case")?.split(|&byte| byte == b'.').next()?)
                    .ok()?
                    .parse()
                    .ok()
            };
            if let Some(case) = by_prefix().or_else(|| self.owners.get(name).copied()) {
                roots.entry(case).or_default().push(global);
            }
        }
        roots
    }
}

pub(super) fn prefix(case: usize) -> String {
    format!("case{case}.")
}

/// Whether an optimizer may know the name: an intrinsic, the C library, or the C++ runtime.
fn is_fixed(name: &[u8]) -> bool {
    name.is_empty()
        || name == b"main"
        || name.starts_with(b"llvm.")
        || name.starts_with(b"_")
        || interpreter::is_library_name(name)
        || oracle::is_known_to_optimizers(name)
}

/// One case as a module of its own, under its old names. `None` if the optimizer has used one of them for something new.
pub(crate) fn extract(
    module: &Module,
    roots: &FxHashMap<usize, Vec<GlobalId>>,
    case: usize,
) -> Option<Module> {
    let (mut single, prefix) = (module.empty_like(), prefix(case));
    let roots = roots.get(&case).map_or(&[][..], Vec::as_slice);
    let old_name = |name: &[u8]| name.strip_prefix(prefix.as_bytes()).map(<[u8]>::to_vec);
    let is_taken = |&global: &GlobalId| {
        old_name(module.name_of(global)).is_some_and(|name| module.find_global(name).is_some())
    };
    if roots.iter().any(is_taken) {
        return None;
    }
    Importer::new(module, &mut single)
        .import(roots.iter().copied(), |_, name| old_name(name))
        .ok()?;
    Some(single)
}
