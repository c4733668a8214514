//! Laws of refinement, on random straight-line functions full of undef, poison and `freeze`.

use optwitness_oracle::Options;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{module, summary};

const OPERATIONS: [&str; 12] = [
    "add",
    "add nsw",
    "sub nuw",
    "mul",
    "and",
    "or",
    "or disjoint",
    "xor",
    "shl",
    "lshr exact",
    "freeze",
    "select",
];

#[derive(Clone, Debug)]
struct Program {
    width: u32,
    /// An operation, and three numbers that pick its operands.
    steps: Vec<(usize, [u8; 3])>,
}

fn programs() -> impl Strategy<Value = Program> {
    let steps = prop::collection::vec((0..OPERATIONS.len(), any::<[u8; 3]>()), 1..8);
    (prop::sample::select(vec![2, 8, 32]), steps)
        .prop_map(|(width, steps)| Program { width, steps })
}

impl Program {
    /// The module, with `hole` for some of the operands and in a visible global at the end.
    fn text(&self, hole: &str) -> String {
        let ty = format!("i{}", self.width);
        let mut values = vec!["%x".to_owned(), "%y".into(), hole.into(), hole.into(), "1".into()];
        let mut body = String::new();
        for (index, &(operation, picks)) in self.steps.iter().enumerate() {
            let [a, b, c] = picks
                .map(|pick| values[values.len() - 1 - usize::from(pick) % values.len()].clone());
            body += &match OPERATIONS[operation] {
                "freeze" => format!("%v{index} = freeze {ty} {a}\n"),
                "select" => format!(
                    "%c{index} = icmp slt {ty} {a}, {b}\n%v{index} = select i1 %c{index}, {ty} {b}, {ty} {c}\n"
                ),
                name => format!("%v{index} = {name} {ty} {a}, {b}\n"),
            };
            values.push(format!("%v{index}"));
        }
        let last = &values[values.len() - 1];
        format!(
            "@g = global {ty} 0\ndefine {ty} @f({ty} %x, {ty} %y) {{\n{body}store {ty} {hole}, ptr @g\nret {ty} {last}\n}}"
        )
    }

    fn verdict(&self, source: &str, target: &str) -> &'static str {
        let mut options = Options::default();
        options.inputs = 40;
        summary(&optwitness_oracle::check(
            &module(&self.text(source)),
            &module(&self.text(target)),
            &options,
        ))
    }
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_module_refines_itself(program in programs()) {
        for hole in ["1", "undef", "poison"] {
            prop_assert_eq!(program.verdict(hole, hole), "agree");
        }
    }

    #[test]
    fn a_value_refines_undef_and_undef_refines_poison(program in programs()) {
        for (source, target) in [("undef", "1"), ("undef", "-2"), ("poison", "1"), ("poison", "undef")] {
            let verdict = program.verdict(source, target);
            prop_assert!(["agree", "open-choice"].contains(&verdict), "{} to {}: {}", source, target, verdict);
        }
    }

    #[test]
    fn the_reverse_is_caught(program in programs()) {
        for (source, target) in [("1", "undef"), ("1", "poison"), ("undef", "poison")] {
            let verdict = program.verdict(source, target);
            prop_assert!(["value", "memory"].contains(&verdict), "{} to {}: {}", source, target, verdict);
        }
    }

    #[test]
    fn the_default_finds_what_a_campaign_finds(program in programs()) {
        let [source, target] = ["1", "-1"].map(|hole| module(&program.text(hole)));
        let [quick, thorough] = [Options::campaign(), Options::default()].map(|options| optwitness_oracle::check(&source, &target, &options));
        prop_assert_eq!(&quick.verdict.witness().unwrap().input, &thorough.verdict.witness().unwrap().input);
    }
}
