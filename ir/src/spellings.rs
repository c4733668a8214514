//! Words of the text format that the reader, the printer and the verifier all need as tables.

use crate::{Captures, Flags, ModRef};

/// In the order in which they are printed. `fast` stands for all fast-math flags.
pub(crate) const FLAGS: &[(&str, Flags)] = &[
    ("inbounds", Flags::INBOUNDS),
    ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("nneg", Flags::NNEG),
    ("samesign", Flags::SAMESIGN),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
    ("weak", Flags::WEAK),
    ("volatile", Flags::VOLATILE),
    ("inalloca", Flags::INALLOCA),
    ("swifterror", Flags::SWIFTERROR),
];

pub(crate) const ALL_FLOAT_CLASSES: u64 = 0x3FF;

/// The classes of `nofpclass`, each group before its members.
pub(crate) const FLOAT_CLASSES: &[(&str, u64)] = &[
    ("all", ALL_FLOAT_CLASSES),
    ("nan", 0x3),
    ("snan", 0x1),
    ("qnan", 0x2),
    ("inf", 0x204),
    ("ninf", 0x4),
    ("pinf", 0x200),
    ("zero", 0x60),
    ("nzero", 0x20),
    ("pzero", 0x40),
    ("sub", 0x90),
    ("nsub", 0x10),
    ("psub", 0x80),
    ("norm", 0x108),
    ("nnorm", 0x8),
    ("pnorm", 0x100),
];

pub(crate) const ACCESSES: &[(&str, ModRef)] = &[
    ("none", ModRef::empty()),
    ("read", ModRef::READ),
    ("write", ModRef::WRITE),
    ("readwrite", ModRef::all()),
];

/// The stronger of each pair first.
pub(crate) const CAPTURES: &[(&str, Captures)] = &[
    ("address", Captures::ADDRESS),
    ("address_is_null", Captures::ADDRESS_IS_NULL),
    ("provenance", Captures::PROVENANCE),
    ("read_provenance", Captures::READ_PROVENANCE),
];

pub(crate) fn lookup<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == word).map(|entry| entry.1)
}

bitflags::bitflags! {
    /// Where an attribute may stand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Places: u8 {
        const FUNCTION = 1;
        const PARAM = 2;
        const RESULT = 4;
    }
}

/// Where the attribute with this keyword may stand, and the first release from 11 on that has it.
pub(crate) fn attribute(keyword: &str) -> Option<(Places, u8)> {
    const FUNCTION: Places = Places::FUNCTION;
    const PARAM: Places = Places::PARAM;
    const VALUE: Places = Places::PARAM.union(Places::RESULT);
    Some(match keyword {
        "align"
        | "dereferenceable"
        | "dereferenceable_or_null"
        | "inreg"
        | "noalias"
        | "nonnull"
        | "noundef"
        | "signext"
        | "zeroext" => (VALUE, 11),
        "nofpclass" => (VALUE, 17),
        "range" => (VALUE, 19),
        "noext" => (VALUE, 20),

        "byval" | "immarg" | "inalloca" | "nest" | "readnone" | "readonly" | "returned"
        | "sret" | "swifterror" | "swiftself" | "writeonly" => (PARAM, 11),
        "byref" => (PARAM, 12),
        "elementtype" | "swiftasync" => (PARAM, 13),
        "allocalign" | "allocptr" => (PARAM, 15),
        "dead_on_unwind" | "writable" => (PARAM, 18),
        "initializes" => (PARAM, 19),
        "captures" | "dead_on_return" => (PARAM, 21),

        "nofree" | "preallocated" => (FUNCTION.union(PARAM), 11),
        "alignstack" => (Places::all(), 11),

        "allocsize"
        | "alwaysinline"
        | "builtin"
        | "cold"
        | "convergent"
        | "inlinehint"
        | "jumptable"
        | "minsize"
        | "naked"
        | "nobuiltin"
        | "nocf_check"
        | "noduplicate"
        | "noimplicitfloat"
        | "noinline"
        | "nomerge"
        | "nonlazybind"
        | "norecurse"
        | "noredzone"
        | "noreturn"
        | "nosync"
        | "nounwind"
        | "null_pointer_is_valid"
        | "optforfuzzing"
        | "optnone"
        | "optsize"
        | "returns_twice"
        | "safestack"
        | "sanitize_address"
        | "sanitize_hwaddress"
        | "sanitize_memory"
        | "sanitize_memtag"
        | "sanitize_thread"
        | "shadowcallstack"
        | "speculatable"
        | "speculative_load_hardening"
        | "ssp"
        | "sspreq"
        | "sspstrong"
        | "strictfp"
        | "uwtable"
        | "willreturn" => (FUNCTION, 11),
        "hot" | "mustprogress" | "nocallback" | "noprofile" => (FUNCTION, 12),
        "nosanitize_coverage" | "vscale_range" => (FUNCTION, 13),
        "disable_sanitizer_instrumentation" => (FUNCTION, 14),
        "allockind" | "fn_ret_thunk_extern" | "nosanitize_bounds" | "presplitcoroutine" => {
            (FUNCTION, 15)
        }
        "memory" | "skipprofile" => (FUNCTION, 16),
        "coro_only_destroy_when_complete" | "optdebug" => (FUNCTION, 18),
        "hybrid_patchable" | "sanitize_numerical_stability" => (FUNCTION, 19),
        "coro_elide_safe"
        | "nodivergencesource"
        | "sanitize_realtime"
        | "sanitize_realtime_blocking"
        | "sanitize_type" => (FUNCTION, 20),
        "nocreateundeforpoison" | "sanitize_alloc_token" => (FUNCTION, 22),
        _ => return None,
    })
}

/// Whether the word names a calling convention. Targets keep adding theirs, in a few patterns.
pub(crate) fn is_calling_convention(word: &str) -> bool {
    word.ends_with("cc")
        || word.len() > 8
            && ["amdgpu_", "aarch64_", "ptx_", "spir_"]
                .iter()
                .any(|prefix| word.starts_with(prefix))
}

/// The keyword that starts the text of an [`Attr::Other`](crate::Attr::Other).
pub(crate) fn attribute_keyword(text: &[u8]) -> &str {
    let length =
        text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    std::str::from_utf8(&text[..length]).unwrap_or_default()
}
