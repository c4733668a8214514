//! The reference passes, in any order and with any flags, keep the behaviour of generated modules.

use harness::properties;

fn main() {
    afl::fuzz!(|bytes: &[u8]| {
        properties::pipeline(bytes, properties::injected()).unwrap();
    });
}
