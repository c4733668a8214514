//! Many cases in one module, so that one start of the optimizer serves them all.
//!
//! Each case's globals get the prefix `caseN.`, and the output is taken apart by it. Names that mean
//! something to an optimizer stay as they are, and cases that disagree about one go in different
//! modules. A module that breaks the optimizer is split until the case behind it stands alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ir::{Dialect, GlobalId, Importer, Module};
use rustc_hash::FxHashMap;

use super::Clock;
use crate::optimizer::print_for;
use crate::{Breakage, Error, External, Optimized};

/// Takes a case's index, its source as the optimizer saw it, and what came of it.
pub(super) type Deliver<'a> =
    dyn FnMut(usize, &Module, Result<Result<Optimized, Breakage>, Error>) -> Result<(), Error> + 'a;

/// The most instructions in one module, beyond which a larger one saves nothing.
const INSTRUCTIONS: usize = 40_000;
/// How many modules for the same target a case is tried in before it starts a new one. Each case
/// that defines a library's name may leave one that most others do not fit in.
const FITTINGS: usize = 64;

pub(super) struct Batcher<'a, 'b> {
    pub(super) external: &'a External,
    pub(super) sources: &'a [&'a Module],
    pub(super) clock: &'a Clock,
    pub(super) deliver: &'a mut Deliver<'b>,
}

struct Batch {
    module: Module,
    members: Vec<usize>,
    instructions: usize,
    /// The case that defines each name which has no prefix.
    owners: FxHashMap<Vec<u8>, usize>,
}

impl Batcher<'_, '_> {
    /// Delivers each of these cases, in no particular order, unless the time runs out.
    pub(super) fn run(&mut self, cases: &[usize]) -> Result<(), Error> {
        let (mut batches, singles) = self.pack(cases);
        // If the time runs out, it was spent where a start serves the most cases.
        batches.sort_by_key(|batch| Reverse(batch.members.len()));
        batches.into_iter().try_for_each(|batch| self.run_batch(&batch))?;
        singles.into_iter().try_for_each(|case| self.run_alone(case))
    }

    fn pack(&self, cases: &[usize]) -> (Vec<Batch>, Vec<usize>) {
        let mut by_target: BTreeMap<_, Vec<Batch>> = BTreeMap::new();
        let mut singles = Vec::new();
        for &case in cases {
            let source = self.sources[case];
            // Module flags and assembly would apply to the other cases too.
            if cases.len() == 1 || !source.named_metadata.is_empty() || !source.asm.is_empty() {
                singles.push(case);
                continue;
            }
            let batches = by_target
                .entry((source.triple.map(|triple| &source.ctx[triple]), source.layout.text()))
                .or_default();
            let mut open =
                batches.iter_mut().filter(|batch| batch.instructions < INSTRUCTIONS).take(FITTINGS);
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
        (by_target.into_values().flatten().collect(), singles)
    }

    fn run_alone(&mut self, case: usize) -> Result<(), Error> {
        if self.clock.is_over() {
            return Ok(());
        }
        let source = self.sources[case];
        match print_for(source, self.external.dialect()) {
            Ok(text) => {
                let written = self.as_written(&text);
                (self.deliver)(
                    case,
                    written.as_ref().unwrap_or(source),
                    self.external.run(text.as_bytes()),
                )
            }
            Err(error) => (self.deliver)(case, source, Err(error)),
        }
    }

    fn run_batch(&mut self, batch: &Batch) -> Result<(), Error> {
        let members = &batch.members[..];
        if members.len() == 1 || self.clock.is_over() {
            return self.run_alone(members[0]);
        }
        let own = self.external.timeout();
        let timeout =
            (own * (1 + members.len() as u32 / 64)).min(self.clock.left().saturating_add(own));
        let attempt = print_for(&batch.module, self.external.dialect())
            .and_then(|text| Ok((self.external.with_timeout(timeout).run(text.as_bytes())?, text)));
        let (output, text) = match attempt {
            Ok((Ok(optimized), text)) => (optimized.module, text),
            Err(error) if !error.is_mismatch() => return Err(error),
            Ok((Err(_), _)) | Err(_) => {
                log::info!("a module of {} cases failed as a whole; splitting it", members.len());
                let parts = members.len().isqrt().clamp(2, 8);
                return members
                    .chunks(members.len().div_ceil(parts))
                    .try_for_each(|part| self.run(part));
            }
        };

        let written = self.as_written(&text);
        let (sources, targets) =
            (written.as_ref().map(|module| (module, batch.roots(module))), batch.roots(&output));
        for &case in members {
            let source = sources.as_ref().and_then(|(module, roots)| extract(module, roots, case));
            match extract(&output, &targets, case) {
                Some(module) => {
                    let target = Optimized { module, text: None, fired: Vec::new() };
                    (self.deliver)(
                        case,
                        source.as_ref().unwrap_or(self.sources[case]),
                        Ok(Ok(target)),
                    )?;
                }
                None => self.run_alone(case)?,
            }
        }
        Ok(())
    }

    /// An old release's text lacks the promises that it cannot spell, so it is another module.
    fn as_written(&self, text: &str) -> Option<Module> {
        (self.external.dialect() != Dialect::LATEST).then(|| ir::read(text.as_bytes()).ok())?
    }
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
    fn roots(&self, module: &Module) -> FxHashMap<usize, Vec<GlobalId>> {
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

fn prefix(case: usize) -> String {
    format!("case{case}.")
}

/// Whether an optimizer may know the name: an intrinsic, the C library, or the C++ runtime.
fn is_fixed(name: &[u8]) -> bool {
    name.is_empty()
        || name == b"main"
        || name.starts_with(b"llvm.")
        || name.starts_with(b"_")
        || interpreter::is_library_name(name)
}

/// One case as a module of its own, under its old names. `None` if the optimizer has used one of them for something new.
fn extract(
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
