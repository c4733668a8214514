//! No bytes make the reader or the verifier panic.

fn main() {
    afl::fuzz!(|bytes: &[u8]| harness::properties::reader(bytes).unwrap());
}
