//! Whatever the verifier accepts, of modules that a custom mutator damages, can be trusted.

#![no_main]

use harness::properties;

libfuzzer_sys::fuzz_target!(|text: &[u8]| properties::verifier(text).unwrap());

libfuzzer_sys::fuzz_mutator!(|text: &mut [u8], size: usize, max_size: usize, seed: u32| {
    properties::damage_in_place(text, size, max_size, seed.into())
});
