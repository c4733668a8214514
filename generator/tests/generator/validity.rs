//! Any bytes give a valid module, and the same bytes the same one.

use arbitrary::Unstructured;
use ir::Dialect;
use optwitness_generator::{Config, Edition, INPUT_LEN, bytes_from_seed, from_seed, generate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_valid, config};

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, max_shrink_iters: 50, ..Default::default() })]

    /// Fuzzers favour short inputs and extreme bytes, which switch nearly all features on or off.
    #[test]
    fn any_bytes_give_a_valid_module(
        bytes in prop::collection::vec(prop_oneof![Just(0), Just(255), Just(255), any::<u8>()], 0..INPUT_LEN + 50),
        standalone: bool,
    ) {
        let case = generate(&mut Unstructured::new(&bytes), &Config { standalone, ..Config::default() });
        assert_valid(&case.module, "the module");
    }
}

#[test]
fn every_release_can_express_its_modules() {
    for llvm in 11..=22 {
        let dialect = Dialect::new(llvm).unwrap();
        for seed in 0..250 {
            let module = from_seed(
                u64::from(llvm) * 1000 + seed,
                Edition::Presets,
                &Config { llvm, ..Config::default() },
            )
            .module;
            assert_valid(&module, &format!("seed {seed} for LLVM {llvm}"));
            assert!(ir::verify_for(&module, dialect).is_ok(), "seed {seed} for LLVM {llvm}");
            ir::print_for(&module, dialect)
                .unwrap_or_else(|error| panic!("seed {seed} for LLVM {llvm}: {error:?}"));
        }
    }
}

#[test]
fn no_input_gives_one_small_function() {
    let case = generate(&mut Unstructured::new(&[]), &Config::default());
    assert_valid(&case.module, "the module");
    assert_eq!(
        case.module.functions.values().filter(|function| !function.is_declaration()).count(),
        1
    );
    assert!(case.module.instruction_count() < 20);
}

#[test]
fn a_seed_gives_the_case_of_its_bytes() {
    for seed in 0..20 {
        let bytes = bytes_from_seed(seed, Edition::Presets);
        let mut input = Unstructured::new(&bytes);
        let (one, other) = (
            generate(&mut input, &Config::default()),
            from_seed(seed, Edition::Presets, &Config::default()),
        );
        assert!(input.is_empty());
        assert_eq!(
            (ir::print(&one.module), one.passes, one.flags),
            (ir::print(&other.module), other.passes, other.flags)
        );
    }
}

#[test]
fn passes_come_from_the_aim() {
    let aim = ["ipsccp", "pgo-memop-opt"];
    let pipelines: Vec<_> =
        (0..100).map(|seed| from_seed(seed, Edition::Presets, &config(&aim)).passes).collect();
    assert!(
        pipelines
            .iter()
            .all(|passes| !passes.is_empty() && passes.iter().all(|pass| aim.contains(pass)))
    );
    for order in [["ipsccp", "pgo-memop-opt"], ["pgo-memop-opt", "ipsccp"]] {
        assert!(pipelines.contains(&order.to_vec()), "no case runs {order:?}");
    }
}

/// Campaigns merge the declarations of many cases into one module.
#[test]
fn a_declared_name_has_one_type_for_a_target() {
    let mut seen = std::collections::BTreeMap::new();
    for seed in 0..1000 {
        let module = from_seed(seed, Edition::Presets, &Config::default()).module;
        let triple = module.triple.map(|triple| module.ctx[triple].to_string());
        for (id, function) in
            module.functions.iter().filter(|(_, function)| function.is_declaration())
        {
            let (name, ty) =
                (module.name_of(id).to_string(), ir::print_type(&module.ctx, function.signature));
            assert_eq!(
                *seen.entry((triple.clone(), name.clone())).or_insert(ty.clone()),
                ty,
                "@{name}"
            );
        }
    }
}
