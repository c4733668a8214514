//! The table of operations that expressions are made of.

use std::sync::LazyLock;

use ir::{TypeId, Value};
use smallvec::SmallVec;

use super::{Generator, Kernel};
use crate::aim::Family;

/// The results that an operation can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Bool,
    /// An integer of more than one bit.
    Int,
    /// Either of those.
    Bits,
    Float,
    Pointer,
    /// Any scalar, or any vector, but no pointer.
    Lane,
    Vector,
    Any,
}

/// Builds the operation of this name and type, over expressions of this depth. `None` means that
/// it does not fit, and that nothing was built.
type Build = fn(&mut Kernel, &'static str, TypeId, u32) -> Option<Value>;

/// Each row has the weight of each of its names. Those that came after release 11 have their first
/// release after a colon. Names that LLVM does not have stand for a few instructions that belong together.
#[rustfmt::skip]
const TABLE: &[(u32, Sort, &str, Build)] = {
    use Sort::*;
    &[
        (44, Int, "add sub", |k, name, ty, depth| k.arithmetic(name, ty, depth)),
        (26, Int, "mul shl lshr ashr", |k, name, ty, depth| k.arithmetic(name, ty, depth)),
        (32, Bits, "and or xor", |k, name, ty, depth| k.arithmetic(name, ty, depth)),
        (13, Int, "udiv sdiv urem srem", |k, name, ty, depth| k.arithmetic(name, ty, depth)),
        (16, Float, "fadd fsub fmul", |k, name, ty, depth| k.arithmetic(name, ty, depth)),
        (12, Float, "fdiv", |k, name, ty, depth| k.arithmetic(name, ty, depth)),
        (2, Float, "frem", |k, name, ty, depth| k.arithmetic(name, ty, depth)),
        (10, Float, "fneg", |k, _, ty, depth| k.negation(ty, depth)),
        (12, Int, "neg", |k, _, ty, depth| k.negation(ty, depth)),
        (16, Bits, "not", |k, _, ty, depth| k.complement(ty, depth)),
        (160, Bool, "icmp", |k, _, ty, depth| k.comparison(false, ty, depth)),
        (24, Bool, "fcmp", |k, _, ty, depth| k.comparison(true, ty, depth)),
        (24, Bool, "logical", |k, _, ty, depth| k.logical(ty, depth)),
        (20, Any, "select", |k, _, ty, depth| k.selection(ty, depth)),
        (24, Any, "select-compared", |k, _, ty, depth| k.selection_of_compared(ty, depth)),
        (3, Any, "freeze", |k, _, ty, depth| k.freeze(ty, depth)),
        (10, Any, "echo", |k, _, ty, _| k.echo_any(ty)),
        (1, Lane, "extractvalue insertvalue", |k, _, ty, depth| k.field(ty, depth)),
        (22, Int, "zext sext", |k, name, ty, depth| k.cast(name, ty, depth)),
        (14, Bits, "trunc", |k, name, ty, depth| k.cast(name, ty, depth)),
        (3, Int, "fptosi fptoui", |k, name, ty, depth| k.cast(name, ty, depth)),
        (4, Float, "sitofp uitofp fpext fptrunc", |k, name, ty, depth| k.cast(name, ty, depth)),
        (1, Int, "ptrtoint", |k, name, ty, depth| k.cast(name, ty, depth)),
        (1, Pointer, "inttoptr", |k, name, ty, depth| k.cast(name, ty, depth)),
        (4, Any, "bitcast", |k, _, ty, depth| k.bitcast(ty, depth)),
        (8, Pointer, "getelementptr", |k, _, ty, depth| k.displacement(ty, depth)),
        (24, Int, "inverse", |k, _, ty, depth| k.inverse(ty, depth)),
        (36, Int, "fork", |k, _, ty, depth| k.fork(ty, depth)),
        (30, Bool, "compared-twice", |k, _, ty, depth| k.compared_twice(ty, depth)),
        (4, Float, "float-inverse", |k, _, ty, depth| k.inverse(ty, depth)),
        (10, Int, "resized", |k, _, ty, depth| k.resized(ty, depth)),
        (2, Bits, "via-float", |k, _, ty, depth| k.via_float(ty, depth)),
        (6, Int, "mask", |k, _, ty, depth| k.mask(ty, depth)),
        (3, Int, "divrem", |k, _, ty, depth| k.quotient_and_remainder(ty, depth)),
        (6, Int, "smin:12 smax:12 umin:12 umax:12", |k, name, ty, depth| k.uniform::<2>(name, ty, depth)),
        (2, Int, "uadd.sat usub.sat sadd.sat ssub.sat", |k, name, ty, depth| k.uniform::<2>(name, ty, depth)),
        (1, Int, "ushl.sat:12 sshl.sat:12 clmul:22", |k, name, ty, depth| k.uniform::<2>(name, ty, depth)),
        (3, Int, "ctpop bswap bitreverse", |k, name, ty, depth| k.uniform::<1>(name, ty, depth)),
        (3, Int, "fshl fshr", |k, name, ty, depth| k.uniform::<3>(name, ty, depth)),
        (5, Int, "abs:12 ctlz cttz", |k, name, ty, depth| k.flagged(name, ty, depth)),
        (2, Int, "scmp:19 ucmp:19", |k, name, ty, depth| k.three_way(name, ty, depth)),
        (1, Int, "smul.fix umul.fix.sat", |k, name, ty, depth| k.fixed_point(name, ty, depth)),
        (1, Bits, "uadd.with.overflow sadd.with.overflow usub.with.overflow ssub.with.overflow \
            umul.with.overflow smul.with.overflow", |k, name, ty, depth| k.with_overflow(name, ty, depth)),
        (1, Int, "fptosi.sat:12 fptoui.sat:12", |k, name, ty, depth| k.saturating_cast(name, ty, depth)),
        (4, Bool, "is.fpclass:15", |k, name, ty, depth| k.class_test(name, ty, depth)),
        (8, Float, "fabs", |k, name, ty, depth| k.uniform::<1>(name, ty, depth)),
        (1, Float, "sqrt floor ceil llvm.trunc round roundeven rint nearbyint canonicalize exp2 log2 cos",
            |k, name, ty, depth| k.uniform::<1>(name, ty, depth)),
        (2, Float, "copysign minnum maxnum minimum maximum", |k, name, ty, depth| k.uniform::<2>(name, ty, depth)),
        (1, Float, "minimumnum:20 maximumnum:20 pow", |k, name, ty, depth| k.uniform::<2>(name, ty, depth)),
        (1, Float, "fma fmuladd", |k, name, ty, depth| k.uniform::<3>(name, ty, depth)),
        (1, Float, "powi ldexp:17", |k, name, ty, depth| k.scaled(name, ty, depth)),
        (16, Vector, "shufflevector", |k, _, ty, depth| k.shuffle(ty, depth)),
        (8, Vector, "insertelement", |k, _, ty, depth| k.insertion(ty, depth)),
        (3, Vector, "splat", |k, _, ty, depth| k.splat(ty, depth)),
        (1, Vector, "vector.reverse:19", |k, name, ty, depth| k.uniform::<1>(name, ty, depth)),
        (6, Lane, "extractelement", |k, _, ty, depth| k.extraction(ty, depth)),
        (1, Lane, "vector.reduce.add:12 vector.reduce.mul:12 vector.reduce.and:12 vector.reduce.or:12 \
            vector.reduce.xor:12 vector.reduce.smax:12 vector.reduce.smin:12 vector.reduce.umax:12 \
            vector.reduce.umin:12 vector.reduce.fadd:12 vector.reduce.fmul:12 vector.reduce.fmax:12 \
            vector.reduce.fmin:12", |k, name, ty, depth| k.reduction(name, ty, depth)),
    ]
};

#[derive(Clone, Copy)]
pub(super) struct Operation {
    name: &'static str,
    since: u8,
    pub sort: Sort,
    build: Build,
}

impl Operation {
    pub fn wants_floats(self) -> bool {
        self.sort == Sort::Float
            || self.name == "fcmp"
            || self.name == "is.fpclass"
            || self.name.starts_with("vector.reduce.f")
    }
}

/// Each operation, as many times as its weight says.
static WEIGHTED: LazyLock<Vec<Operation>> = LazyLock::new(|| {
    let rows = TABLE.iter().flat_map(|&(weight, sort, names, build)| {
        names.split_whitespace().flat_map(move |entry| {
            let (name, since) = entry.split_once(':').unwrap_or((entry, "11"));
            std::iter::repeat_n(
                Operation { name, since: since.parse().expect("a release"), sort, build },
                weight as usize,
            )
        })
    });
    rows.collect()
});

static DISTINCT: LazyLock<Vec<Operation>> = LazyLock::new(|| {
    WEIGHTED.chunk_by(|one, other| one.name == other.name).map(|run| run[0]).collect()
});

/// The name of each operation, and the family that is most about it.
pub(crate) fn operation_names() -> impl Iterator<Item = (&'static str, Family)> {
    DISTINCT.iter().map(|operation| {
        let on_vectors = operation.sort == Sort::Vector
            || operation.sort == Sort::Lane && !operation.name.ends_with("value");
        (operation.name, if on_vectors { Family::Vectors } else { Family::Peepholes })
    })
}

/// What the family of vectors has more of, whatever the aim.
const LANE_MOVERS: [&str; 6] = [
    "shufflevector",
    "shufflevector",
    "shufflevector",
    "insertelement",
    "extractelement",
    "bitcast",
];

impl Generator<'_> {
    /// A few operations for one kernel to have much of. One of them leads: it decides the types.
    pub(super) fn favourite_operations(
        &mut self,
        family: Family,
    ) -> (Operation, SmallVec<[Operation; 6]>) {
        let named = |name: &str| DISTINCT.iter().find(|operation| operation.name == name).copied();
        let mut favourites = SmallVec::new();
        let aimed = self.config.aim.favoured();
        if !aimed.is_empty() {
            favourites.extend((0..2).filter_map(|_| named(self.rng.pick(aimed))));
        }
        // The rare operations get their turn here.
        let lead = if self.rng.chance(20) { &DISTINCT } else { &WEIGHTED };
        let drawn = [self.rng.pick(lead), self.rng.pick(&WEIGHTED)];
        let lead = favourites.first().copied().unwrap_or(drawn[0]);
        // Where statements matter most, rare operations would only keep passes away.
        if !matches!(family, Family::Loops | Family::Memory | Family::Library)
            || self.rng.chance(25)
        {
            favourites.extend(drawn);
        }
        if family == Family::Vectors {
            favourites.extend((0..3).filter_map(|_| named(self.rng.pick(&LANE_MOVERS))));
        }
        (lead, favourites)
    }
}

impl Kernel<'_, '_> {
    /// One operation with a result of this type, over expressions of this depth.
    pub(super) fn operation(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let own = match self.width(ty) {
            _ if ty == TypeId::PTR => Sort::Pointer,
            _ if self.is_float(ty) => Sort::Float,
            1 => Sort::Bool,
            _ => Sort::Int,
        };
        let is_vector = self.lanes(ty).is_some();
        let fits = |sort| match sort {
            Sort::Any => true,
            Sort::Bits => matches!(own, Sort::Bool | Sort::Int),
            Sort::Lane => !is_vector && own != Sort::Pointer,
            Sort::Vector => is_vector,
            sort => sort == own,
        };
        let favours = if self.style.favourites.is_empty() || self.chance(50) { 0 } else { 3 };
        (0..60).find_map(|attempt| {
            let menu = if attempt < favours { &self.style.favourites[..] } else { &WEIGHTED[..] };
            let Operation { name, since, sort, build } = self.g.rng.pick(menu);
            // Scalar code seldom takes a detour through a vector.
            let strays = sort == Sort::Lane
                && attempt >= favours
                && self.style.family != Family::Vectors
                && self.chance(85);
            let allowed =
                fits(sort) && !strays && since <= self.g.llvm && !self.g.config.without.has(name);
            allowed.then(|| build(self, name, ty, depth))?
        })
    }
}
