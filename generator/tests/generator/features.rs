//! Every feature comes up, and so does every pair of the ones that passes are known to trip over.

use std::sync::LazyLock;

use optwitness_generator::{Config, Edition, from_seed};

const CASES: u64 = 3000;

static TEXTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    (0..CASES)
        .map(|seed| ir::print(&from_seed(seed, Edition::Presets, &Config::default()).module))
        .collect()
});

#[test]
fn every_feature_comes_up_but_none_always() {
    const WORDS: &str = "define weak |define linkonce_odr |define private |define available_externally |= weak |\
        externally_initialized| alias |musttail call|invoke |resume |byval(|sret(|noalias|returned|va_arg|\
        insertvalue|shufflevector|switch |indirectbr|phi |@llvm.assume|undef|poison|freeze| nsw | exact |nneg|\
        noundef|range(|!range|nonnull|captures(none)|readonly|memory(argmem|memory(none)|willreturn|noduplicate|\
        optsize|nobuiltin|fastcc|atomicrmw|load volatile|ptrtoint|icmp eq ptr|@llvm.lifetime.end|@calloc|\
        @llvm.memcpy|@llvm.memmove|@llvm.memset.p0.i8|@memcmp|@bcmp|@pow(|@exp10f(|@logl(|@__errno_location|\
        x86_fp80|fp128|i128|s390x|i386|function_entry_count|branch_weights|!\"VP\"|, null|@unknown.callback";
    for word in WORDS.split('|') {
        let cases = TEXTS.iter().filter(|text| text.contains(word)).count() as u64;
        assert!((5..CASES).contains(&cases), "{cases} of {CASES} cases have `{word}`");
    }
}

#[test]
fn features_meet() {
    let words = [
        "musttail",
        "byval(",
        "invoke ",
        "define weak",
        "noduplicate",
        "memory(argmem",
        " undef",
        "!\"VP\"",
        "@sqrt",
    ];
    for one in words {
        for other in words {
            assert!(
                TEXTS.iter().any(|text| text.contains(one) && text.contains(other)),
                "`{one}` never meets `{other}`"
            );
        }
    }
}

#[test]
fn cases_are_large_enough() {
    let total: usize = (0..500)
        .map(|seed| {
            from_seed(seed, Edition::Presets, &Config::default()).module.instruction_count()
        })
        .sum();
    assert!((155..200).contains(&(total / 500)), "{} instructions on average", total / 500);
}

#[test]
fn some_cases_ask_for_a_measured_profile() {
    let measured = (0..500)
        .filter(|&seed| {
            from_seed(seed, Edition::Presets, &crate::config(&["pgo-memop-opt"])).measure_profile
        })
        .count();
    assert!((20..150).contains(&measured), "{measured} of 500");
}
