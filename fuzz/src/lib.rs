//! What the targets for single passes share.

use harness::{Case, properties};
use libfuzzer_sys::Corpus;

/// An input says itself which pass it is for, so that an artifact opens without its target's name.
/// The inputs for other passes stay out of this target's corpus.
pub fn one_pass(bytes: &[u8], name: &str) -> Corpus {
    if Case::aim(bytes).is_none_or(|pass| pass.name() != name) {
        return Corpus::Reject;
    }
    properties::pipeline(bytes, properties::injected()).unwrap();
    Corpus::Keep
}
