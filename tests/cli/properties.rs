//! The fuzz targets' properties, on random bytes and on the corpus.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use harness::properties;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::project;

fn bytes() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), 0..=generator::INPUT_LEN)
}

fn corpus(folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let files = harness::files::find(Path::new(&project(folder)), |path| {
        path.extension().is_none_or(|extension| extension == "ll")
    })
    .unwrap();
    assert!(!files.is_empty(), "{folder} is empty");
    files.into_iter().map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

fn config() -> Config {
    Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Asserts a property of 200 values, on at least `least` of which the oracle must reach a verdict.
fn mostly_agrees<S: Strategy>(least: u32, values: S, agrees: impl Fn(S::Value) -> bool) {
    let agreed = Cell::new(0);
    let outcome = TestRunner::new(config()).run(&values, |value| {
        agreed.set(agreed.get() + u32::from(agrees(value)));
        Ok(())
    });
    outcome.unwrap();
    assert!(agreed.get() >= least, "only {} cases got a verdict", agreed.get());
}

#[test]
fn the_pipeline_keeps_behaviour() {
    mostly_agrees(190, bytes(), |bytes| properties::pipeline(&bytes, None).unwrap());
}

#[test]
fn the_custom_mutator_gives_valid_modules_that_keep_behaviour() {
    mostly_agrees(160, any::<[u32; 3]>(), |seeds| {
        let (mut buffer, mut size) = (vec![0; 1 << 16], 0);
        for seed in seeds {
            size = properties::mutate_in_place(&mut buffer, size, 1 << 16, seed.into());
        }
        assert!(ir::verify(&ir::read(&buffer[..size]).unwrap()).is_ok());
        properties::module(&buffer[..size], None).unwrap()
    });
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn generated_modules_survive_a_round_trip(bytes in bytes()) {
        properties::round_trip(&bytes).unwrap();
    }

    #[test]
    fn the_reader_survives_damaged_modules(seed: u64, edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut text = optwitness::Case::from_seed(seed).text().as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut text) = byte;
        }
        properties::reader(&text).unwrap();
    }
}

#[test]
fn a_violation_is_a_module_under_its_witness() {
    let fault = optimizer::Fault::named("pgo-memop-opt-size-off-by-one").ok();
    let violation = (0..500)
        .find_map(|seed| {
            properties::pipeline(&harness::Case::bytes_from_seed(seed, None), fault).err()
        })
        .unwrap()
        .to_string();
    assert!(
        violation.starts_with("; counterexample")
            && violation.contains("\n; RUN: optwitness check %s --passes="),
        "{violation}"
    );
    assert!(ir::verify(&ir::read(violation.as_bytes()).unwrap()).is_ok());
}

#[test]
fn the_seeds_hold() {
    for (path, bytes) in corpus("corpus/seeds/bytes") {
        let agrees =
            properties::round_trip(&bytes).and_then(|()| properties::pipeline(&bytes, None));
        // This one breaks an assumption on each of a campaign's few inputs.
        let has_verdict = !path.ends_with("34a8138d1f47bb0a117bed24a3d99ddab2ee0425");
        assert!(agrees.as_ref().ok() == Some(&has_verdict), "{path:?}: {agrees:?}");
    }
    for (path, text) in corpus("corpus/seeds/text") {
        harness::files::read_module(&path).unwrap();
        let agrees = properties::reader(&text).and_then(|()| properties::module(&text, None));
        assert!(matches!(agrees, Ok(true)), "{path:?}: {agrees:?}");
    }
}

#[test]
fn damaged_modules_read_and_those_that_verify_can_be_trusted() {
    const MAX_SIZE: usize = 1 << 14;
    let (mut accepted, mut rejected) = (0, 0);
    for chain in 0..60 {
        let (mut buffer, mut size) = (vec![0; MAX_SIZE], 0);
        for step in 0..5 {
            size = properties::damage_in_place(&mut buffer, size, MAX_SIZE, chain * 5 + step);
            properties::verifier(&buffer[..size]).unwrap();
            match ir::read(&buffer[..size]).map(|module| ir::verify(&module)) {
                Ok(Ok(())) => accepted += 1,
                Ok(Err(_)) => rejected += 1,
                Err(_) => {}
            }
        }
    }
    assert!(accepted >= 75 && rejected >= 75, "{accepted} valid, {rejected} invalid, of 300");
}
