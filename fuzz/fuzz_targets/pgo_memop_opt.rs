//! `pgo-memop-opt` alone keeps the behaviour of modules aimed at it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    optwitness_fuzz::one_pass(bytes, "pgo-memop-opt")
});
