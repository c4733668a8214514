//! The fuzz targets' properties, on random bytes and on the corpus.

use std::path::{Path, PathBuf};

use harness::properties;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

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

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_pipeline_keeps_behaviour(bytes in bytes()) {
        properties::pipeline(&bytes, None).unwrap();
    }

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

    #[test]
    fn the_custom_mutator_gives_valid_modules_that_keep_behaviour(seeds: [u32; 3]) {
        let (mut buffer, mut size) = (vec![0; 1 << 16], 0);
        for seed in seeds {
            size = properties::mutate_in_place(&mut buffer, size, 1 << 16, seed.into());
        }
        prop_assert!(ir::verify(&ir::read(&buffer[..size]).unwrap()).is_ok());
        properties::module(&buffer[..size], None).unwrap();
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
        properties::pipeline(&bytes, None)
            .and_then(|()| properties::round_trip(&bytes))
            .unwrap_or_else(|violation| panic!("{path:?}{violation:?}"));
    }
    for (path, text) in corpus("corpus/seeds/text") {
        harness::files::read_module(&path).unwrap();
        properties::reader(&text)
            .and_then(|()| properties::module(&text, None))
            .unwrap_or_else(|violation| panic!("{path:?}{violation:?}"));
    }
}
