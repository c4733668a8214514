//! No mutant that the oracle refutes is proved. It needs a solver on the PATH.

#![no_main]

use harness::properties;
use harness::prove::Solver;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut solver = Solver::find(None, None).unwrap_or_else(|error| panic!("{error}"));
    properties::twin_proofs(bytes, &mut solver).unwrap();
});
