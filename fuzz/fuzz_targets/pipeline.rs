//! The reference passes, in any order and with any flags, keep the behaviour of generated modules.

#![no_main]

use harness::properties;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    properties::pipeline(bytes, properties::injected()).unwrap();
});
