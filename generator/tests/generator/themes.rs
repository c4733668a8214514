//! Themes, and that the inputs which fuzzers have stored keep their modules.

use arbitrary::Unstructured;
use ir::Module;
use optwitness_generator::{Config, bytes_from_seed, generate};

const THEME_AT: usize = 59;

fn module(seed: u64, edit: impl Fn(&mut [u8])) -> Module {
    let mut bytes = bytes_from_seed(seed);
    edit(&mut bytes);
    generate(&mut Unstructured::new(&bytes), &Config::default()).module
}

fn unmark(bytes: &mut [u8]) {
    bytes[THEME_AT + 1] ^= 1;
}

/// One roll more or less in any part changes these sums. Such a change needs a mark of its own.
#[test]
fn stored_inputs_give_the_modules_that_they_gave() {
    let sums = |edit: fn(&mut [u8])| {
        (0..1000).map(|seed| module(seed, edit)).fold((0, 0), |sums, module| {
            (sums.0 + module.instruction_count(), sums.1 + module.globals().count())
        })
    };
    assert_eq!([sums(unmark), sums(|_| ())], [(171_707, 17_191), (168_356, 16_957)]);
}

#[test]
fn a_theme_needs_the_mark_and_a_byte_that_is_not_zero() {
    for seed in 0..50 {
        let [unmarked, zero, themed] =
            [(false, 255), (true, 0), (true, 255)].map(|(marked, byte)| {
                ir::print(&module(seed, |bytes| {
                    bytes[THEME_AT] = byte;
                    if !marked {
                        unmark(bytes);
                    }
                }))
            });
        assert!(unmarked == zero && zero != themed, "seed {seed}");
    }
}

#[test]
fn every_theme_leaves_an_entry_to_call() {
    for seed in 0..1500 {
        let module = module(seed, |bytes| bytes[THEME_AT] = 64 + (seed % 192) as u8);
        assert!(module.find_function("entry").is_some(), "seed {seed}");
    }
}

#[test]
fn a_theme_makes_its_features_meet() {
    let meetings = |byte| {
        let texts = (0..200).map(|seed| ir::print(&module(seed, |bytes| bytes[THEME_AT] = byte)));
        texts.filter(|text| text.contains(" undef") && text.contains(" poison")).count()
    };
    let [plain, themed] = [0, 255].map(meetings);
    assert!(plain < 40 && themed > 150, "{plain} without the theme, {themed} with it");
}
