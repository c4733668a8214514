use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;

#[test]
fn limits_are_reported() {
    let nest = |open: &str, middle: &str, close: &str| {
        format!("{}{middle}{}", open.repeat(100_000), close.repeat(100_000))
    };
    let doubling = |leaf: &str| {
        (1..40).map(|n| format!("%t{n} = type {{ %t{0}, %t{0} }}\n", n - 1)).collect::<String>()
            + "%t0 = type "
            + leaf
    };
    let cases = [
        (
            format!("@g = external global {}", nest("[1 x ", "i8", "]")),
            "deeper than the limit of 256",
        ),
        (
            format!("@g = global i8 {}", nest("add (i8 1, i8 ", "1", ")")),
            "deeper than the limit of 256",
        ),
        (format!("!0 = {}", nest("!{", "", "}")), "deeper than the limit of 256"),
        (
            (0..10_000).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)).collect::<String>()
                + "%t10000 = type {}",
            "deeper than the limit of 256",
        ),
        (doubling("{}"), "1048576 empty parts"),
        ("@g = external global i8388609".to_owned(), "from 1 to 8388608 bits"),
        (format!("@g = global i99999 {}", "9".repeat(30_000)), "20000 digits"),
    ];
    for (text, limit) in cases {
        assert_contains(ir::read(text.as_bytes()).unwrap_err().message(), &[limit]);
    }

    let large = module(&(doubling("{ i8 }") + "\n@g = external global %t39"));
    assert_eq!(
        large.layout.alloc_size(&large.ctx, large.variables.values().next().unwrap().ty),
        Some(1 << 39)
    );
}

#[test]
fn long_chains_need_no_stack() {
    let blocks: String = (0..20_000).map(|n| format!("b{n}:\n  br label %b{}\n", n + 1)).collect();
    let nodes: String = (0..20_000).map(|n| format!("!{n} = !{{!{}}}\n", n + 1)).collect();
    let chains = module(&format!(
        "define void @f() !note !0 {{\n{blocks}b20000:\n  ret void\n}}\n{nodes}!20000 = !{{}}"
    ));
    assert_contains(&ir::print(&ir::compact(&chains)), &["br label %b20000", "!19999 = !{!20000}"]);
}

/// Copies, removes or swaps words of a module, which gets much further than damaged bytes do.
fn mutated(edits: &[(u8, Index, Index)]) -> String {
    let mut words: Vec<&str> = EVERYTHING.split_inclusive([' ', '\n', '(']).collect();
    for (kind, left, right) in edits {
        let (left, right) = (left.index(words.len()), right.index(words.len()));
        let alike = |word: &&&str| {
            word.as_bytes()[0] == words[left].as_bytes()[0]
                && word.as_bytes().last() == words[left].as_bytes().last()
        };
        match kind {
            0 => _ = words.remove(left),
            1 => words.swap(left, right),
            _ => words[left] = words[right..].iter().find(alike).copied().unwrap_or(words[left]),
        }
    }
    words.concat()
}

fn config() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 600, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_bytes_give_a_module_or_an_error_that_renders(bytes: Vec<u8>, cut: Index) {
        let text = [&EVERYTHING.as_bytes()[..cut.index(EVERYTHING.len())], &bytes].concat();
        for input in [&bytes, &text] {
            if let Err(error) = ir::read(input) {
                prop_assert!(error.render("x.ll", input, false).starts_with("error: "));
            }
        }
    }
}

#[test]
fn what_verifies_is_still_valid_in_any_dialect() {
    let edits = prop::collection::vec((0..8u8, any::<Index>(), any::<Index>()), 1..3);
    let reached = std::cell::Cell::new(0);
    let outcome = TestRunner::new(config()).run(&(edits, 11..=22u8), |(edits, release)| {
        if let Ok(module) = ir::read(mutated(&edits).as_bytes())
            && ir::verify(&module).is_ok()
            && let Ok(text) =
                ir::print_for(&ir::compact(&module), ir::Dialect::new(release).unwrap())
        {
            let again = ir::read(text.as_bytes()).map_err(|error| vec![error]);
            prop_assert_eq!(again.and_then(|again| ir::verify(&again)), Ok(()));
            reached.set(reached.get() + 1);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(reached.get() >= 150, "only {} of 600 mutants were valid", reached.get());
}
