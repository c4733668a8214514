//! The table of statements: what a kernel does before it computes its result.

use super::Kernel;
use crate::aim::Family;
use crate::rng::Rng;

/// Builds the statement of this name. `None` means that it does not fit here.
type Build = fn(&mut Kernel, &'static str) -> Option<()>;

/// The families whose weights the table gives. The last column is for the body of any loop.
const COLUMNS: [Family; 6] = [
    Family::Peepholes,
    Family::Vectors,
    Family::Branches,
    Family::Loops,
    Family::Memory,
    Family::Library,
];

#[rustfmt::skip]
const TABLE: &[([u32; COLUMNS.len() + 1], &str, Build)] = &[
    ([ 5,  4,  6,  2,  2,  1,  6], "compute", |k, _| k.compute()),
    ([ 3,  0,  4,  0,  0,  0,  1], "assume", |k, _| k.assumption()),
    ([ 0,  1, 40,  2,  8,  1, 14], "br", |k, _| k.branch(false)),
    ([ 0,  0,  9,  0,  0,  0,  1], "switch", |k, _| k.switch()),
    ([ 0,  0,  1,  0,  3,  0,  1], "diamond", |k, _| k.branch(true)),
    ([ 0,  0,  2, 10,  1,  0,  3], "loop", |k, _| k.counted_loop()),
    ([ 0,  0,  0,  0,  0,  0,  5], "break", |k, _| k.early_exit()),
    ([ 0,  0,  0,  0,  0,  0,  7], "invariant", |k, _| k.invariant()),
    ([ 0,  0,  0,  0,  0,  0,  3], "bounds-checks", |k, _| k.bounds_checks()),
    ([ 0,  0,  0,  0,  0,  0,  3], "flag", |k, _| k.flag()),
    ([ 0,  0,  0,  0,  0,  0,  5], "fill", |k, _| k.fill()),
    ([ 0,  4,  3,  3, 26,  1, 10], "load", |k, _| k.load_statement()),
    ([ 0,  4,  3,  3, 36,  1, 26], "store", |k, _| k.store_statement()),
    ([ 0,  0,  0,  0,  5,  0,  0], "alloca", |k, _| k.local().map(drop)),
    ([ 0,  0,  0,  0,  6,  1,  0], "memcpy", |k, name| k.block_operation(name)),
    ([ 0,  0,  0,  0,  2,  0,  0], "memmove", |k, name| k.block_operation(name)),
    ([ 0,  0,  0,  0,  4,  0,  0], "memset", |k, name| k.block_operation(name)),
    ([ 0,  0,  0,  0,  1,  0,  0], "atomicrmw", |k, name| k.atomic(name)),
    ([ 0,  0,  0,  0,  1,  0,  0], "cmpxchg", |k, name| k.atomic(name)),
    ([ 0,  0,  0,  0,  1,  0,  0], "fence", |k, name| k.atomic(name)),
    ([ 0,  0,  0,  0,  2,  0,  0], "bytes", |k, _| k.bytewise()),
    ([ 0, 12,  0,  0,  1,  0,  0], "chains", |k, _| k.chains()),
    ([ 0,  0,  3,  1,  9,  0,  3], "call", |k, _| k.unknown_call()),
    ([ 0,  0,  2,  0,  4,  0,  0], "helper", |k, _| k.helper_call()),
    ([ 0,  0,  0,  0,  1, 40,  0], "libc", |k, _| k.library_call()),
];

/// The name of each statement, and the family that has most of it.
pub(crate) fn statement_names() -> impl Iterator<Item = (&'static str, Family)> {
    TABLE.iter().map(|(weights, name, _)| {
        let most = COLUMNS
            .into_iter()
            .zip(weights)
            .max_by_key(|column| column.1)
            .filter(|column| *column.1 > 0);
        (*name, most.map_or(Family::Loops, |column| column.0))
    })
}

impl Family {
    /// How many kernels a case has at most.
    pub(super) fn kernels(self) -> usize {
        match self {
            Self::Library => 4,
            Self::Loops => 6,
            _ => 7,
        }
    }

    /// The number of a kernel's statements, and the depth of its result.
    pub(super) fn size(self, rng: &mut Rng) -> (u64, u32) {
        let (statements, depths): (&[u64], &[u32]) = match self {
            Self::Programs | Self::Peepholes => {
                (&[0, 0, 0, 0, 0, 0, 1], &[1, 2, 2, 2, 2, 3, 3, 3, 4])
            }
            Self::Vectors => (&[0, 0, 1], &[2, 2, 3]),
            Self::Branches => (&[1, 1, 2, 2, 3], &[0, 1, 1, 2]),
            Self::Loops => (&[0, 0, 0, 1], &[0, 0, 1]),
            Self::Memory => (&[2, 3, 3, 4, 5, 7], &[0]),
            Self::Library => (&[1, 1, 2, 3], &[0]),
        };
        (rng.pick(statements), rng.pick(depths))
    }
}

impl Kernel<'_, '_> {
    /// Builds the next `count` statements, or as many as there are records for.
    pub(super) fn statements(&mut self, count: u64) {
        let outer = self.g.rng.clone();
        for _ in 0..count {
            if let Some(rng) =
                self.g.frame.records.next().and_then(|record| self.g.tape.record(record))
            {
                self.g.rng = rng;
                (0..8).find_map(|_| self.statement());
            }
        }
        self.g.rng = outer;
    }

    fn statement(&mut self) -> Option<()> {
        let own = COLUMNS.iter().position(|&family| family == self.style.family);
        let column = own.filter(|_| self.loops.is_empty()).unwrap_or(COLUMNS.len());
        let config = self.g.config;
        let total: u32 = TABLE.iter().map(|row| row.0[column]).sum();
        let menu: [_; TABLE.len()] = std::array::from_fn(|row| match TABLE[row] {
            (_, name, _) if config.without.has(name) => (0, row),
            (weights, name, _) => (weights[column] + config.aim.emphasis(name) * total / 2, row),
        });
        let (_, name, build) = TABLE[self.g.rng.weighted(&menu)];
        build(self, name)
    }

    /// Whether some statement is aimed at, so that there should be a place for one.
    pub(super) fn wants_statements(&self) -> bool {
        TABLE.iter().any(|row| self.g.config.aim.favours(row.1))
    }

    fn compute(&mut self) -> Option<()> {
        let depth = self.pick(&[1, 1, 2]);
        let value = self.tree(self.style.main, depth);
        self.owe(value);
        Some(())
    }
}
