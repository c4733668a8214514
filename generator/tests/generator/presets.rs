//! Presets, which only inputs with the mark have.

use arbitrary::Unstructured;
use ir::Module;
use optwitness_generator::{Config, Edition, bytes_from_seed, generate};

const PRESET_AT: usize = 59;

fn module(seed: u64, edit: impl Fn(&mut [u8])) -> Module {
    let mut bytes = bytes_from_seed(seed, Edition::Presets);
    edit(&mut bytes);
    generate(&mut Unstructured::new(&bytes), &Config::default()).module
}

fn unmark(bytes: &mut [u8]) {
    bytes[PRESET_AT + 1] ^= 1;
}

#[test]
fn a_preset_needs_the_mark_and_a_byte_that_is_not_zero() {
    for seed in 0..50 {
        let [unmarked, zero, with_preset] =
            [(false, 255), (true, 0), (true, 255)].map(|(marked, byte)| {
                ir::print(&module(seed, |bytes| {
                    bytes[PRESET_AT] = byte;
                    if !marked {
                        unmark(bytes);
                    }
                }))
            });
        assert!(unmarked == zero && zero != with_preset, "seed {seed}");
    }
}

#[test]
fn every_preset_leaves_an_entry_to_call() {
    for seed in 0..1500 {
        let module = module(seed, |bytes| bytes[PRESET_AT] = 64 + (seed % 192) as u8);
        assert!(module.find_function("entry").is_some(), "seed {seed}");
    }
}

#[test]
fn a_preset_makes_its_features_meet() {
    let meetings = |byte| {
        let texts = (0..200).map(|seed| ir::print(&module(seed, |bytes| bytes[PRESET_AT] = byte)));
        texts.filter(|text| text.contains(" undef") && text.contains(" poison")).count()
    };
    let [plain, with_preset] = [0, 255].map(meetings);
    assert!(plain < 40 && with_preset > 150, "{plain} without the preset, {with_preset} with it");
}
