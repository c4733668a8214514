//! Everything that the world outside a module decides, in a form that can be stored and replayed.
//!
//! - An input names functions and globals by their symbols, so it applies to any module that has
//!   them. Whatever it names that a module lacks is ignored, and missing arguments are zero.
//! - It does not list what each unknown function does: it holds a seed, from which the world decides.
//!   Findings and corpus files depend on those decisions, so they are fixed for each [`WorldVersion`].

mod invocation;
pub(crate) mod rng;
mod sort;
pub(crate) mod text;

use std::sync::Arc;

use interpreter::Environment;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

pub use invocation::{Bytes, Invocation};

/// The name of a global without its `@`, with `\XX` for each byte that is not printable.
pub(crate) type Symbol = Arc<str>;

/// One experiment: the state of the world, and the calls that it makes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Input {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) world_version: WorldVersion,
    /// The entries to call, in order.
    pub(crate) calls: Vec<Call>,
    /// After those the process exits, which runs the exit handlers and the destructors.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) exits: bool,
    /// What a call that is a program gets.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) program: Invocation,
    /// The objects that the world owns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) buffers: Vec<Buffer>,
    /// What the world wrote to visible globals before the first call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) globals: Vec<(Symbol, Contents)>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) errno: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) world: WorldBehaviour,
    /// Only the target makes its rewrites.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Map<String, serde_json::Value>"))]
    pub(crate) environment: Environment,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) allocations_fail_after: Option<u32>,
    /// The functions of the C library that the world plays, like any unknown function.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) replaced: Vec<Symbol>,
    /// The modules are linked in the other way that `pair::linking` describes.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) relinked: bool,
    /// The options that the target takes at its choices, in order; 0 after the last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) target_choices: Vec<u64>,
}

/// The rules by which inputs are made up and the world acts on them. A change to either takes a
/// new version, and leaves the rules of the earlier ones in place.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "u32", into = "u32")]
pub(crate) enum WorldVersion {
    /// Also that of a stored input which names none, and of the workload of a measured profile.
    #[default]
    V1 = 1,
    /// Unknown functions may read and write any byte, have hidden state, allocate and free, and rely on
    /// the ABI and on alignment. Volatile loads may give anything, and atomics are compared.
    V2 = 2,
}

impl WorldVersion {
    /// What a search uses.
    pub const LATEST: Self = Self::V2;
}

impl TryFrom<u32> for WorldVersion {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        match number {
            1 => Ok(Self::V1),
            2 => Ok(Self::V2),
            _ => Err(format!("world version {number} needs a later release of optwitness")),
        }
    }
}

impl From<WorldVersion> for u32 {
    fn from(version: WorldVersion) -> Self {
        version as Self
    }
}

impl Input {
    /// The entries that it calls, in order.
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.calls.iter().map(|call| &*call.entry)
    }

    /// The part that a run depends on until its first call ends, calls the world or makes a choice.
    pub(crate) fn start(&self) -> Self {
        let mut start = self.clone();
        start.target_choices.clear();
        // Which definitions are replaced depends on all the calls.
        if !self.world.interposes {
            start.calls.truncate(1);
        }
        start.world = WorldBehaviour { interposes: self.world.interposes, ..Default::default() };
        start
    }

    /// Whether it can run no entry but one.
    pub(crate) fn is_alone(&self) -> bool {
        !self.world.calls_back && self.calls.iter().all(|call| call.entry == self.calls[0].entry)
    }

    /// Whether it has two ways to one object, or lets unknown functions write.
    pub(crate) fn may_break_claims(&self) -> bool {
        let mut buffers = FxHashSet::default();
        self.world.touches_memory
            || self.clone().scalars_mut().any(|scalar| match scalar.value {
                Datum::Buffer(buffer, _) => !buffers.insert(buffer),
                Datum::Global(..) => true,
                _ => false,
            })
    }

    pub(crate) fn is_v2(&self) -> bool {
        self.world_version >= WorldVersion::V2
    }

    /// Whether it holds `datum`, which is undef or poison.
    pub(crate) fn holds(&self, datum: &Datum) -> bool {
        let mut without = self.clone();
        without.avoid(datum);
        without != *self
    }

    /// Puts zeros in place of `datum`, which is undef or poison.
    pub(crate) fn avoid(&mut self, datum: &Datum) {
        let fill = if *datum == Datum::Undef { Fill::Undef } else { Fill::Poison };
        let buffers = self.buffers.iter_mut().map(|buffer| &mut buffer.contents);
        let contents = buffers.chain(self.globals.iter_mut().map(|(_, contents)| contents));
        contents
            .filter(|contents| contents.fill == fill)
            .for_each(|contents| contents.fill = Fill::Initial);
        self.scalars_mut()
            .filter(|scalar| scalar.value == *datum)
            .for_each(|scalar| scalar.value = Datum::Bits(0));
    }

    /// Every scalar that the input spells out.
    pub(crate) fn scalars_mut(&mut self) -> impl Iterator<Item = &mut Scalar> {
        let buffers = self.buffers.iter_mut().map(|buffer| &mut buffer.contents);
        let contents = buffers.chain(self.globals.iter_mut().map(|(_, contents)| contents));
        (self.calls.iter_mut().flat_map(|call| &mut call.args))
            .chain(&mut self.world.answers)
            .chain(contents.flat_map(|contents| &mut contents.cells).map(|(_, scalar)| scalar))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Call {
    pub entry: Symbol,
    /// The scalars of all arguments, with aggregates and vectors flattened. Those past the parameters
    /// are variadic arguments.
    #[serde(default)]
    pub args: Vec<Scalar>,
    /// Whether this is `main`, called as a C runtime does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub program: bool,
}

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Sort {
    Int(#[serde(deserialize_with = "width")] u32),
    Half,
    Bfloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    /// A pointer of this many bits.
    Ptr(#[serde(deserialize_with = "width")] u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Scalar {
    #[serde(rename = "type")]
    pub sort: Sort,
    pub value: Datum,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Datum {
    /// A bit pattern, sign-extended if the type has more than 128 bits. As a pointer, 0 is null.
    Bits(
        #[serde(with = "hex")]
        #[cfg_attr(feature = "schema", schemars(with = "String"))]
        u128,
    ),
    Undef,
    Poison,
    /// A pointer at an offset in one of [`Input::buffers`].
    Buffer(u32, i64),
    /// A pointer at an offset in a visible global.
    Global(Symbol, i64),
    /// A pointer to a function of the world's own.
    Callback(u32),
    /// A pointer that is based on one of [`Input::buffers`], and has the address of another pointer plus
    /// an offset. It compares equal to pointers through which it cannot access.
    Stray(u32, Box<Datum>, i64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Buffer {
    pub size: u32,
    pub contents: Contents,
    #[serde(default, skip_serializing_if = "is_default")]
    pub read_only: bool,
}

/// The bytes of an object: a background, and scalars at offsets over it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Contents {
    pub fill: Fill,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<(u32, Scalar)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fill {
    /// A global's initializer; zeros where there is none.
    #[default]
    Initial,
    /// Pseudo-random bytes from this seed.
    Noise(u32),
    /// Short C strings from this seed, over so few letters that they often share a prefix.
    Text(u32),
    Undef,
    Poison,
}

/// How unknown functions behave. By default they return zero and do nothing else.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct WorldBehaviour {
    /// Seeds which of the allowed things each call does.
    pub seed: u32,
    /// The values that calls return, pass and store, each where its type fits.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Scalar>,
    /// They write errno and the memory that they can reach, and results may depend on memory.
    #[serde(skip_serializing_if = "is_default")]
    pub touches_memory: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub calls_back: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub unwinds: bool,
    /// From this many calls on, the first that is allowed to never returns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub halts_after: Option<u32>,
    /// They may free the objects that they are passed.
    #[serde(skip_serializing_if = "is_default")]
    pub frees: bool,
    /// One whose calls are unobservable is undefined for a null or zero argument, unless it is
    /// `speculatable`.
    #[serde(skip_serializing_if = "is_default")]
    pub picky: bool,
    /// After how many calls the run is cut short, if not after the usual number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patience: Option<u32>,
    /// Interposable definitions are replaced by unknown functions.
    #[serde(skip_serializing_if = "is_default")]
    pub interposes: bool,
}

fn width<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        width @ 1..=0x80_0000 => Ok(width),
        width => Err(serde::de::Error::custom(format!("no type has {width} bits"))),
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Bit patterns are strings, as most readers of JSON lose the low bits of a large number.
mod hex {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bits: &u128, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{bits:#x}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u128, D::Error> {
        let text = String::deserialize(deserializer)?;
        let bits = text.strip_prefix("0x").and_then(|digits| u128::from_str_radix(digits, 16).ok());
        bits.ok_or_else(|| {
            D::Error::custom(format!("expected bits such as \"0x2a\", found {text:?}"))
        })
    }
}
