//! No bytes make the reader or the verifier panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| harness::properties::reader(bytes).unwrap());
