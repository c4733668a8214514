//! What cases are aimed at: odds for each family of code, and parts to have much of.
//!
//! A pass is only a name for some families and parts, so there is one mechanism for all three.

use std::fmt;

use crate::build::{function_names, operation_names, statement_names};
use crate::pass::Pass;
use crate::rng::Rng;

/// A kind of module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Functions that call each other and share globals, with profiles.
    Programs,
    Peepholes,
    Vectors,
    Branches,
    Loops,
    Memory,
    Library,
}

impl Family {
    pub const ALL: [Self; 7] = [
        Self::Programs,
        Self::Peepholes,
        Self::Vectors,
        Self::Branches,
        Self::Loops,
        Self::Memory,
        Self::Library,
    ];

    pub fn name(self) -> &'static str {
        ["programs", "peepholes", "vectors", "branches", "loops", "memory", "library"]
            [self as usize]
    }
}

/// The odds of the families where nothing is known. A program costs as much as four other cases.
const EVERYTHING: [u32; Family::ALL.len()] = [10, 36, 10, 14, 11, 15, 4];
/// Their odds for the reference passes, and in a fuzzer's input.
const REFERENCE: [u32; Family::ALL.len()] = [86, 5, 1, 5, 1, 1, 1];

/// LLVM's passes, and what they stand for. A family or statement that is named twice comes twice as often.
#[rustfmt::skip]
const PASSES: &[(&str, &str)] = &[
    ("instcombine instsimplify", "peepholes peepholes peepholes peepholes peepholes peepholes peepholes vectors vectors branches memory library"),
    ("aggressive-instcombine", "peepholes peepholes peepholes peepholes memory library resized bytes"),
    ("reassociate nary-reassociate slsr bdce typepromotion consthoist", "peepholes peepholes branches add mul echo"),
    ("div-rem-pairs", "peepholes branches divrem"),
    ("float2int", "peepholes via-float"),
    ("vector-combine scalarizer expand-reductions scalarize-masked-mem-intrin", "vectors shufflevector compute"),
    ("slp-vectorizer load-store-vectorizer", "vectors chains chains add mul fadd xor"),
    ("simplifycfg jump-threading dfa-jump-threading correlated-propagation sccp speculative-execution sink gvn-hoist gvn-sink \
        flatten-cfg lower-switch callsite-splitting chr", "branches"),
    ("constraint-elimination", "branches icmp echo"),
    ("gvn newgvn early-cse", "memory memory branches branches peepholes loops"),
    ("dce adce codegenprepare reg2mem mergereturn break-crit-edges", "programs branches memory loops"),
    ("dse mergeicmps", "memory"),
    ("memcpyopt", "memory memcpy memcpy memset alloca"),
    ("mldst-motion", "memory diamond"),
    ("sroa mem2reg", "memory alloca"),
    ("indvars loop-deletion", "loops live-out"),
    ("loop-rotate loop-reduce loop-simplify loop-simplifycfg loop-instsimplify lcssa loop-load-elim \
        loop-distribute loop-fusion loop-flatten loop-interchange loop-unroll-and-jam loop-bound-split \
        loop-versioning loop-term-fold loop-sink", "loops"),
    ("irce loop-predication", "loops bounds-checks"),
    ("licm lnicm loop-versioning-licm", "loops invariant live-out"),
    ("simple-loop-unswitch", "loops br break break flag flag bounds-checks bounds-checks bounds-checks bounds-checks bounds-checks \
        bounds-checks invariant-conditions"),
    ("loop-idiom", "loops fill fill fill fill fill fill fill fill regular-loops"),
    ("loop-unroll loop-unroll-full", "loops constant-rounds loop-hints"),
    ("loop-vectorize", "loops loop-hints"),
    ("argpromotion", "memory helper"),
    ("mergefunc", "peepholes branches memory twin"),
    ("inline function-attrs attributor attributor-cgscc attributor-light", "programs memory helper"),
    ("deadargelim", "branches branches programs memory helper helper helper dead-argument"),
    ("globalopt globaldce constmerge called-value-propagation tailcallelim always-inline partial-inliner \
        hotcoldsplit rpo-function-attrs", "programs"),
    ("partially-inline-libcalls expand-memcmp inferattrs", "library"),
];

/// Words of a pipeline that run no pass of their own.
const ADAPTORS: &str = "module cgscc function loop loop-mssa verify require invalidate";

/// Parts that are neither an operation nor a statement of a kernel, and the families that have them.
const OTHER_PARTS: &[(Family, &str)] = &[
    (Family::Programs, "invoke landingpad resume indirectbr va_arg"),
    (Family::Peepholes, "twin debug-info strictfp"),
    (Family::Vectors, "masked.load masked.store"),
    (Family::Branches, "phi ret unreachable"),
    (Family::Loops, "constant-rounds loop-hints live-out invariant-conditions regular-loops"),
    (Family::Memory, "lifetime.start lifetime.end dead-argument"),
];

/// Every part that can be aimed at, with the family that has most of it.
pub(crate) fn parts() -> impl Iterator<Item = (&'static str, Family)> {
    let others = OTHER_PARTS
        .iter()
        .flat_map(|&(family, names)| names.split(' ').map(move |name| (name, family)));
    operation_names()
        .chain(statement_names())
        .chain(others)
        .chain(function_names().map(|name| (name, Family::Library)))
}

fn find_part(word: &str) -> Option<(&'static str, Family)> {
    [Some(word), word.strip_prefix("llvm.")]
        .into_iter()
        .flatten()
        .find_map(|word| parts().find(|part| part.0 == word))
}

/// A word that names nothing.
#[derive(Clone, Debug)]
pub struct UnknownName(String);

impl UnknownName {
    /// `expected` says what the word should have been, and `known` lists all that it could.
    pub(crate) fn new(
        word: &str,
        expected: &str,
        known: impl Iterator<Item = impl AsRef<str>>,
    ) -> Self {
        let likeness = |known: &str| strsim::jaro_winkler(word, known);
        let nearest =
            known.max_by(|one, other| likeness(one.as_ref()).total_cmp(&likeness(other.as_ref())));
        let hint = nearest
            .filter(|known| likeness(known.as_ref()) > 0.8)
            .map(|known| format!("; did you mean `{}`?", known.as_ref()));
        Self(format!(
            "`{word}` is no {expected} that the generator knows{}",
            hint.unwrap_or_default()
        ))
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownName {}

/// By default, the five reference passes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aim {
    /// The reference passes that programs should make fire, and that cases run. All, if empty.
    passes: Vec<Pass>,
    odds: [u32; Family::ALL.len()],
    favoured: Vec<&'static str>,
}

impl Default for Aim {
    fn default() -> Self {
        Self { passes: Vec::new(), odds: REFERENCE, favoured: Vec::new() }
    }
}

impl Aim {
    const NOTHING: Self =
        Self { passes: Vec::new(), odds: [0; Family::ALL.len()], favoured: Vec::new() };

    /// Reads a comma-separated list of passes, families and parts, or `everything`.
    pub fn parse(list: &str) -> Result<Self, UnknownName> {
        let mut aim = Self::NOTHING;
        for word in list.split(',').map(str::trim) {
            aim.add(word).ok_or_else(|| {
                let passes = PASSES
                    .iter()
                    .flat_map(|row| row.0.split_whitespace())
                    .chain(Pass::ALL.map(Pass::name));
                let known = passes
                    .chain(Family::ALL.map(Family::name))
                    .chain(parts().map(|part| part.0))
                    .chain(["everything"]);
                UnknownName::new(word, "pass, family, opcode or intrinsic", known)
            })?;
        }
        if aim.odds == Self::NOTHING.odds {
            aim.favoured
                .iter()
                .filter_map(|name| find_part(name))
                .for_each(|(_, family)| aim.odds[family as usize] = 100);
        }
        Ok(aim)
    }

    /// What the passes that a command names stand for. One that is not known stands for everything.
    pub fn of_command(command: &str) -> Self {
        let mut aim = Self::NOTHING;
        let words = || command.split_whitespace().map(|word| word.trim_matches(['\'', '"']));
        let after_flag = words()
            .zip(words().skip(1))
            .filter(|pair| matches!(pair.0, "-p" | "-passes" | "--passes"))
            .map(|pair| pair.1);
        for pipeline in
            words().filter_map(|word| Some(word.split_once("-passes=")?.1)).chain(after_flag)
        {
            let names = pipeline
                .split([',', '(', ')', '\'', '"'])
                .filter_map(|pass| pass.split('<').next());
            for name in names.filter(|name| {
                !name.is_empty() && !ADAPTORS.split(' ').any(|adaptor| adaptor == *name)
            }) {
                aim.add_pass(name).or_else(|| aim.add("everything"));
            }
        }
        // Old releases name a pass by a flag.
        words()
            .filter_map(|word| word.strip_prefix('-'))
            .for_each(|flag| _ = aim.add_pass(flag.trim_start_matches('-')));
        if aim.odds == Self::NOTHING.odds {
            aim.odds = EVERYTHING;
        }
        aim
    }

    fn add(&mut self, word: &str) -> Option<()> {
        if word == "everything" {
            self.add_odds(EVERYTHING);
        } else if let Some(family) = Family::ALL.into_iter().find(|family| family.name() == word) {
            self.odds[family as usize] += 100;
        } else {
            return self.add_pass(word).or_else(|| self.favour(word));
        }
        Some(())
    }

    fn add_pass(&mut self, name: &str) -> Option<()> {
        if let Some(pass) = Pass::named(name) {
            self.passes.push(pass);
            self.add_odds(REFERENCE);
            return Some(());
        }
        let words =
            PASSES.iter().find(|row| row.0.split_whitespace().any(|known| known == name))?.1;
        let mut own = Self::NOTHING;
        words.split(' ').for_each(|word| own.add(word).expect("a pass stands for known words"));
        // Each pass of a list gets the same share.
        let total: u32 = own.odds.iter().sum();
        self.add_odds(own.odds.map(|odds| odds * 100 / total));
        self.favoured.extend(own.favoured);
        Some(())
    }

    fn add_odds(&mut self, more: [u32; Family::ALL.len()]) {
        self.odds.iter_mut().zip(more).for_each(|(odds, more)| *odds += more);
    }

    /// Has cases contain much of an opcode, an intrinsic or another part. `None` if there is no such part.
    pub fn favour(&mut self, part: &str) -> Option<()> {
        find_part(part).map(|(name, _)| self.favoured.push(name))
    }

    /// Multiplies each family's odds.
    pub fn weigh(&mut self, factor: impl Fn(Family) -> u32) {
        Family::ALL.into_iter().for_each(|family| self.odds[family as usize] *= factor(family));
    }

    /// With these as its reference passes, if there are any.
    #[must_use]
    pub fn with_passes<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let passes: Vec<_> = names.into_iter().filter_map(Pass::named).collect();
        if passes.is_empty() { self } else { Self { passes, ..self } }
    }

    /// Whether it is for reference passes alone, whose needs the generator knows.
    pub fn is_for_reference_passes(&self) -> bool {
        let times = self.odds[0] / REFERENCE[0];
        self.odds == REFERENCE.map(|odds| odds * times)
    }

    pub(crate) fn passes(&self) -> Vec<Pass> {
        Pass::ALL
            .into_iter()
            .filter(|pass| self.passes.is_empty() || self.passes.contains(pass))
            .collect()
    }

    pub(crate) fn favoured(&self) -> &[&'static str] {
        &self.favoured
    }

    pub(crate) fn favours(&self, part: &str) -> bool {
        self.favoured.contains(&part)
    }

    /// How many times the part was named.
    pub(crate) fn emphasis(&self, part: &str) -> u32 {
        self.favoured.iter().filter(|&&name| name == part).count() as u32
    }

    /// One of the families that are `allowed`, by their odds if any has some.
    pub(crate) fn draw(&self, rng: &mut Rng, allowed: impl Fn(Family) -> bool) -> Family {
        let menu = |odds: [u32; Family::ALL.len()]| {
            Family::ALL
                .map(|family| (if allowed(family) { odds[family as usize] } else { 0 }, family))
        };
        let own = menu(self.odds);
        rng.weighted(&if own.iter().any(|row| row.0 > 0) { own } else { menu(EVERYTHING) })
    }
}
