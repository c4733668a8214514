//! A generated module reads back as it was printed.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| harness::properties::round_trip(bytes).unwrap());
