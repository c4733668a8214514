//! The reference passes keep the behaviour of `.ll` files, which a custom mutator keeps valid.

#![no_main]

use harness::properties;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    properties::module(text, properties::injected()).unwrap();
});

libfuzzer_sys::fuzz_mutator!(|text: &mut [u8], size: usize, max_size: usize, seed: u32| {
    properties::mutate_in_place(text, size, max_size, seed.into())
});
