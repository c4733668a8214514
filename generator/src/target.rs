//! The targets that modules are generated for. All use glibc, whose errno we model.

use std::sync::LazyLock;

use ir::{DataLayout, FloatKind};

use crate::rng::Rng;

pub(crate) struct Target {
    pub triple: Option<&'static str>,
    pub layout: DataLayout,
    pub pointer_bits: u32,
    pub long_double: FloatKind,
}

/// Triple, data layout and the format of `long double`. The first is the usual one.
const TABLE: [(&str, &str, FloatKind); 7] = [
    (
        "x86_64-unknown-linux-gnu",
        "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
        FloatKind::X86Fp80,
    ),
    ("", "", FloatKind::X86Fp80),
    (
        "aarch64-unknown-linux-gnu",
        "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
        FloatKind::Fp128,
    ),
    (
        "i386-unknown-linux-gnu",
        "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128",
        FloatKind::X86Fp80,
    ),
    (
        "armv7-unknown-linux-gnueabihf",
        "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
        FloatKind::Double,
    ),
    (
        "s390x-unknown-linux-gnu",
        "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64",
        FloatKind::Fp128,
    ),
    ("mips-unknown-linux-gnu", "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64", FloatKind::Double),
];

static TARGETS: LazyLock<[Target; TABLE.len()]> = LazyLock::new(|| {
    TABLE.map(|(triple, layout, long_double)| {
        let layout = DataLayout::parse(layout).expect("the table's layouts are valid");
        let pointer_bits = layout.pointer_bits(0);
        Target {
            triple: Some(triple).filter(|triple| !triple.is_empty()),
            layout,
            pointer_bits,
            long_double,
        }
    })
});

impl Target {
    /// The target of most modules, and of every standalone program: x86-64.
    pub fn usual() -> &'static Self {
        &TARGETS[0]
    }

    pub fn is_usual(&self) -> bool {
        self.triple == Self::usual().triple
    }

    /// One of the others: the one with this number, or else any.
    pub fn foreign(rng: &mut Rng, number: Option<usize>) -> &'static Self {
        let drawn = rng.index(TARGETS.len() - 1);
        &TARGETS[1 + number.unwrap_or(drawn) % (TARGETS.len() - 1)]
    }
}
